"""The change from one period to another: in each figure, and in each of a summary's groups."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from invoice_cli.ledger.money import Money, percent
from invoice_cli.ledger.periods import Period, containing
from invoice_cli.ledger.totals import Totals
from invoice_cli.tools.grouping import Grouping
from invoice_cli.tools.results import AFTER, Row, ToolError, value_in
from invoice_cli.tools.totals_row import TotalsRow, totals_row

Quantity = Money | Decimal | int
Change = dict[str, Quantity | str | None]  # `currency`, and two fields for each figure
_COMPARED = (
    *("count", "invoiced", "paid", "collected", "outstanding", "overdue", "base", "tax"),
    *("average_days_to_pay", "average_days_late"),
)
_FILTER_ON = {"issue_date": "issued", "due_date": "due", "payment_date": "paid"}


class GroupChange(Row, kw_only=True):
    group: Any  # a customer, a period, a state or a tax rate
    compared_group: Any  # the same, or the period in the same place
    currency: str | None
    value: Quantity | None
    compared_value: Quantity | None
    difference: Quantity | None = None
    change_percent: Decimal | None = None

    @property
    def size(self) -> Decimal | int:
        return magnitude(self.difference or 0)


def magnitude(value: Quantity) -> Decimal | int:
    return value.units if isinstance(value, Money) else value


def difference(old: Any, new: Any) -> tuple[Quantity, Decimal | None]:
    """And what percentage of the old figure that is."""
    change = magnitude(new) - magnitude(old)
    growth = percent(int(change * 100), abs(int(magnitude(old) * 100)))  # no figure has over two decimals
    return Money(int(change), new.currency) if isinstance(new, Money) else change, growth


def figure_in(row: Row, name: str) -> Any:
    value = value_in(row, name)
    return None if value is UNSET else value


def change_between(then: TotalsRow, now: TotalsRow, measure: str) -> Change:
    change: Change = {"currency": now.currency}
    for name in (*_COMPARED, measure, measure + AFTER):
        old, new = figure_in(then, name), figure_in(now, name)
        if old is not None and new is not None and any(getattr(row, name, UNSET) is not UNSET for row in (then, now)):
            change[f"{name}_difference"], change[f"{name}_change_percent"] = difference(old, new)
    return change


def group_changes(now: Grouping, then: Grouping, field: str) -> Iterator[list[GroupChange]]:
    """A list for each currency, in the groups' own order. A group that one side lacks has nothing there."""
    sides = [{g.whole.currency: g.shown for g in replace(side, limit=None, sort=None).groups()} for side in (now, then)]
    for currency in now.chosen.books.ledger.currencies:
        new, old = (side.get(currency, {}) for side in sides)
        nothing, changes = totals_row(now.chosen, currency, Totals()), []
        for name, other in _pairs(now, then, [*new, *old]):
            value, was = figure_in(new.get(name, nothing), field), figure_in(old.get(other, nothing), field)
            change = GroupChange(group=name, compared_group=other, currency=currency, value=value, compared_value=was)
            if value is not None and was is not None:
                change.difference, change.change_percent = difference(was, value)
            if value or was:
                changes.append(change)
        yield changes


def _pairs(now: Grouping, then: Grouping, names: list[Any]) -> list[tuple[Any, Any]]:
    """Each group with itself. Or else the first month of one period with the first of the other, and so on."""
    dated_by = _FILTER_ON.get(now.dated_by or "")
    if not dated_by or not getattr(now.chosen.scope, dated_by):
        return [(name, name) for name in dict.fromkeys(names)]
    spans = [getattr(side.chosen.scope, dated_by) for side in (now, then)]
    if not all(span.start and span.end for span in spans):
        raise ToolError("invalid_arguments", "To compare period by period, give both periods a start and an end.")
    pairs = zip(*(_divided(now.group_by.removeprefix("due_"), span.period()) for span in spans), strict=False)
    return [(part, other) for part, other in pairs if dated_by == "due" or part.start <= now.chosen.as_of]


def _divided(unit: str, whole: Period) -> Iterator[Period]:
    part = containing(unit, whole.start)
    yield part
    while part.end < whole.end:
        part = containing(unit, part.end + timedelta(1))
        yield part
