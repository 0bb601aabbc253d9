"""Totals, grouped totals and the comparison of two periods."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict, replace

from invoice_cli.ledger.money import percent
from invoice_cli.ledger.totals import Totals
from invoice_cli.tools import dso
from invoice_cli.tools.base import Limit, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.comparison import Change, GroupChange, change_between, figure_in, group_changes
from invoice_cli.tools.customers import CustomerSpan, customers_by_period
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.grouping import CashRow, GroupBy, Grouping
from invoice_cli.tools.lookup import OPTIONAL_FIELDS, customer_named, require
from invoice_cli.tools.measures import COUNTED_APART, Measure, Ranking, field_for_states, field_of
from invoice_cli.tools.results import AFTER, SALES, Json, Row, ToolError
from invoice_cli.tools.selection import BOUNDS, Scoped, Selection, Span
from invoice_cli.tools.totals_row import Overall, TotalsRow, overall, totals_by_currency, totals_row

_PERIODS = ("month", "quarter", "year")
_SHARED = ("outstanding", "invoiced", "base")
_OF_CUSTOMERS = ("not_invoiced", "new_customers")


class Summarize(Filters, kw_only=True):
    customer: Annotated[Text | None, Meta(description="Or several, as A;B")] = None
    measure: Measure | None = None
    group_by: GroupBy | None = None
    rank: Literal["highest", "lowest"] | None = None
    sort: Annotated[Ranking | None, Meta(description="Ranks groups by this, and not by the measure")] = None
    compare_with: Annotated[Text | None, Meta(description="Another period. Groups then rank by their change")] = None
    as_of: Text | None = None
    limit: Limit | None = None


class Summary(Scoped, kw_only=True):
    measure: str  # a field of the rows
    group_by: GroupBy | UnsetType = UNSET
    grouped_on: str | UnsetType = UNSET
    sort: str | UnsetType = UNSET
    lowest_first: bool | UnsetType = UNSET
    matched: int  # groups, or without them invoices
    customer_count: int | UnsetType = UNSET  # that have some of the measure, in any currency
    truncated: bool = False
    totals: list[TotalsRow]
    groups: list[TotalsRow | CashRow]
    dso_formula: str | UnsetType = UNSET
    dso_period: Span | UnsetType = UNSET
    dso_days: int | UnsetType = UNSET
    compared_period: Span | UnsetType = UNSET
    compared_totals: list[TotalsRow] | UnsetType = UNSET
    changes: list[Change] | UnsetType = UNSET
    group_changes: list[GroupChange] | UnsetType = UNSET  # in the measure
    risen_count: int | UnsetType = UNSET
    fallen_count: int | UnsetType = UNSET
    compared_count: int | UnsetType = UNSET
    overall: Overall | UnsetType = UNSET  # where the measure is not an amount
    compared_overall: Overall | UnsetType = UNSET
    not_invoiced: list[CustomerSpan] | UnsetType = UNSET
    new_customers: list[CustomerSpan] | UnsetType = UNSET

    @property
    def group_field(self) -> str:
        """The field that names each group, if there are groups."""
        return "period" if self.grouped_on else self.group_by or ""

    @property
    def leading_field(self) -> str:
        """The measure after credit notes, where there are any and the books tell that."""
        rows, after = [*self.totals, *(self.compared_totals or ())], self.measure + AFTER
        values = [getattr(row, after) for row in rows] if self.measure in SALES else []
        return after if None not in values and any(value is not UNSET for value in values) else self.measure

    def table(self) -> tuple[type[Row], Sequence[Row | Json]]:
        if self.measure in _OF_CUSTOMERS:
            return CustomerSpan, getattr(self, self.measure)
        if self.group_by:
            return CashRow if self.grouped_on == "payment_date" else TotalsRow, self.groups
        if not self.changes:
            return TotalsRow, self.totals
        by_currency: dict[object, Json] = {row.currency: asdict(row) for row in self.totals}
        return TotalsRow, [by_currency.get(c["currency"], {}) | c for c in self.changes]


# `list_invoices` gives the totals for the rarer filters.
@tool("group_by=customer limit=5", rarely_needed=("sort", "numbers", *BOUNDS))
def summarize(books: OpenBooks, args: Summarize) -> Summary:
    """Totals, by group or not. invoiced: with tax, less withholding; no drafts, voids or credit notes.
    base: before tax. net: outstanding less credit and overpayments. paid: to date. collected: cash in the paid
    period. on_time: share paid on time, and late. not_invoiced, new_customers: who had no invoice, or their
    first, in the issued period."""
    customers = _side_by_side(books, args.customer)
    if customers:
        args = replace(args, customer=None, group_by=args.group_by or "customer")
    if args.measure == "collected" and args.group_by in _PERIODS and not (args.issued or args.due or args.paid):
        args = replace(args, paid="..")  # cash goes by when it came, and not by when it was invoiced
    chosen = select(books, args, books.day(args.as_of), customers)
    result = Summary(**chosen.context(), measure=_measure(args), matched=0, totals=[], groups=[])
    if args.measure in _OF_CUSTOMERS:
        found = customers_by_period(chosen, are_new=args.measure == "new_customers")
        shown = found[: books.rows(args.limit)]
        return replace(result, **{result.measure: shown}, matched=len(found), truncated=len(shown) < len(found))
    if result.measure in Overall.__struct_fields__:
        result.overall = overall(chosen)
    receivables = _receivables(chosen, args)
    if args.group_by:
        _add_groups(result, _grouping(chosen, args, args.group_by, receivables))
    else:
        result.matched, result.totals = len(chosen.positions), totals_by_currency(chosen)
        if args.customer and args.measure in _SHARED and not args.compare_with:
            _add_shares(result, select(books, replace(args, customer=None), chosen.as_of))
    if receivables:
        result.dso_formula, result.dso_period = dso.FORMULA, Span.of(receivables.period)
        result.dso_days = receivables.days
        receivables.fill_totals(result.totals)
    if args.compare_with:
        _add_comparison(result, chosen, args)
    return result


def _side_by_side(books: OpenBooks, typed: str | None) -> list[str]:
    if not typed or ";" not in typed or typed in books.ledger.customers:
        return []
    return list(dict.fromkeys(customer_named(books, name.strip()) for name in typed.split(";") if name.strip()))


def _measure(args: Summarize) -> str:
    """Where none is named, the one that the filters and groups suggest."""
    if args.measure == "count" and args.state and set(args.state) <= COUNTED_APART.keys():
        return COUNTED_APART[args.state[0]]
    if named := args.measure or args.sort:
        return field_of(named, has_paid_period=bool(args.paid))
    if args.group_by in ("tax_rate", "state"):
        return "tax" if args.group_by == "tax_rate" else "outstanding"
    if args.paid:
        return "collected"
    if of_states := field_for_states(list(args.state or ())):
        return of_states
    is_about_sales = args.group_by in _PERIODS or (args.issued and args.group_by is None)
    return "invoiced" if is_about_sales and not args.due else "outstanding"


def _add_shares(result: Summary, everyone: Selection) -> None:
    """The customer's part of what all customers come to."""
    field = result.measure + AFTER
    wholes = {row.currency: figure_in(row, field) for row in totals_by_currency(everyone)}
    for row in result.totals:
        own, whole = figure_in(row, field), wholes[row.currency]
        if own and whole and 0 < own.units < whole.units:
            row.share_percent = percent(own.units, whole.units)


def _receivables(chosen: Selection, args: Summarize) -> dso.Receivables | None:
    """DSO comes unasked with plain totals, where the books can tell it."""
    if args.measure == "dso":
        if not dso.applies_to(args) or args.group_by not in (None, "customer"):
            raise ToolError("invalid_arguments", "dso takes only customer, currency, issued and group_by=customer.")
        return dso.Receivables(chosen)
    if args.group_by or not dso.applies_to(args):
        return None
    try:
        return dso.Receivables(chosen)
    except ToolError:
        return None


def _dated_by(args: Summarize) -> str | None:
    if args.group_by in ("customer", "state", "tax_rate"):
        return None
    if args.group_by == "due_week" or (args.due and not args.issued and not args.paid):
        return "due_date"
    return "payment_date" if args.paid and not args.issued else "issue_date"


def _grouping(chosen: Selection, args: Summarize, group_by: GroupBy, receivables: dso.Receivables | None) -> Grouping:
    dated_by = _dated_by(args)
    needed = {"customer": "customer", "tax_rate": "tax_cents"}.get(group_by, dated_by)
    if needed in OPTIONAL_FIELDS:
        require(chosen.books, needed)
    sort = None
    if args.sort:
        sort = field_of(args.sort, has_paid_period=bool(args.paid))
    elif group_by in ("customer", "state") or args.rank:
        sort = _measure(args)
    limit = chosen.books.rows(args.limit)
    return Grouping(chosen, group_by, dated_by, sort, args.rank == "lowest", limit, receivables)


def _add_groups(result: Summary, grouping: Grouping) -> None:
    result.group_by, result.grouped_on = grouping.group_by, grouping.dated_by or UNSET
    result.sort, result.lowest_first = grouping.sort or UNSET, grouping.lowest_first or UNSET
    if grouping.dated_by == "payment_date":
        result.measure, result.sort = "collected", "collected" if grouping.sort else UNSET
        result.overall = UNSET  # which was of the measure that was asked for
    parts = grouping.groups()
    result.totals = [part.whole for part in parts]
    result.groups = [row for part in parts for row in part.shown.values()]
    result.matched = sum(row.group_count or 0 for row in result.totals)
    result.truncated = len(result.groups) < result.matched
    if grouping.group_by == "customer" and all(getattr(row, str(grouping.sort)) is not None for row in result.totals):
        result.customer_count = len({name for part in parts for name, size in part.sizes.items() if size} - {None})
    if grouping.group_by == "customer" and len(result.totals) > 1 and (result.overall or result.measure == "dso"):
        billed = {(position.invoice.customer, position.invoice.currency) for position in grouping.chosen.positions}
        currencies = Counter(customer for customer, _ in billed)
        for row in result.groups:
            if isinstance(row, TotalsRow) and currencies[row.customer or None] > 1:
                row.has_other_currencies = True


def _add_comparison(result: Summary, chosen: Selection, args: Summarize) -> None:
    filtered = [name for name in ("issued", "due", "paid") if getattr(args, name)]
    customers = chosen.scope.customers or ()
    if len(filtered) == 1:
        other = select(chosen.books, replace(args, **{filtered[0]: args.compare_with}), chosen.as_of, customers)
        result.compared_period = getattr(other.scope, filtered[0])
    elif not filtered and result.measure in ("outstanding", "overdue", "net"):
        other = select(chosen.books, args, chosen.books.day(args.compare_with), customers)
        result.compared_period = Span(start=other.as_of, end=other.as_of)
    else:
        raise ToolError("invalid_arguments", "compare_with needs exactly one of issued, due and paid.")
    if result.overall:
        result.compared_overall = overall(other)
    result.undated = max(
        result.undated, other.context()["undated"], key=lambda undated: undated.count if undated else 0
    )
    result.compared_totals = totals_by_currency(other)
    if receivables := _receivables(other, args) if args.measure == "dso" else None:
        receivables.fill_totals(result.compared_totals)
    now, then = ({row.currency: row for row in rows} for rows in (result.totals, result.compared_totals))
    result.changes = []
    for currency in chosen.books.ledger.currencies:
        if currency in now or currency in then:
            nothing = totals_row(other, currency, Totals())
            old, new = then.get(currency, nothing), now.get(currency, nothing)
            result.changes.append(change_between(old, new, result.measure))
    if args.group_by:
        sides = [_grouping(side, args, args.group_by, _receivables(side, args)) for side in (chosen, other)]
        _add_group_changes(result, *sides, is_ranked=bool(args.rank))


def _add_group_changes(result: Summary, now: Grouping, then: Grouping, *, is_ranked: bool) -> None:
    """Periods go in their order, and other groups by the size of their change, unless a direction is asked for."""
    changes, result.group_changes = [], []
    for own in group_changes(now, then, result.leading_field):
        if is_ranked:
            own.sort(key=lambda change: change.size, reverse=not now.lowest_first)
        elif not now.dated_by:
            own.sort(key=lambda change: max(change.size, -change.size), reverse=True)
        changes += own
        result.group_changes += own[: now.limit]
    result.risen_count = sum(change.size > 0 for change in changes)
    result.fallen_count = sum(change.size < 0 for change in changes)
    result.compared_count = len(changes)
