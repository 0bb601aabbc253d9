"""A summary's groups: how invoices are split, ranked and cut short."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import cache
from operator import attrgetter
from typing import Any, Literal

from msgspec import UNSET, Struct

from invoice_cli.ledger import periods
from invoice_cli.ledger.money import Money, percent
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import Position, by_instalment
from invoice_cli.ledger.tax import tax_rate
from invoice_cli.ledger.totals import Totals, add_up, add_up_by, by_customer, collected, combine, grouped
from invoice_cli.tools.dso import Receivables
from invoice_cli.tools.measures import AVERAGES, size_of
from invoice_cli.tools.results import Row
from invoice_cli.tools.selection import Selection
from invoice_cli.tools.totals_row import TotalsRow, cash, totals_row

GroupBy = Literal["customer", "month", "quarter", "year", "state", "due_week", "tax_rate"]


class CashRow(Row, kw_only=True):
    """An invoice can be paid over several periods, so this holds cash and nothing of the invoices."""

    period: Period
    currency: str | None
    collected: Money
    payment_count: int


class Groups(Struct):
    """Of one currency."""

    whole: TotalsRow
    shown: dict[Any, TotalsRow | CashRow]  # by name
    sizes: dict[Any, Any]  # of all, where they are ranked


class Grouping(Struct):
    chosen: Selection
    group_by: GroupBy
    dated_by: str | None  # the date that puts an invoice or a payment in a period
    sort: str | None  # a field of the rows; without one, groups go in their own order
    lowest_first: bool
    limit: int | None
    receivables: Receivables | None

    def groups(self) -> list[Groups]:
        split = self._split_cash if self.dated_by == "payment_date" else self._split
        return [split(*part) for part in self.chosen.currencies()]

    def _split(self, currency: str | None, members: list[Position], credit: list[Position]) -> Groups:
        counted, name_of = by_instalment(members) if self.dated_by == "due_date" else members, self._name_of()
        sums = add_up_by(map(name_of, counted), counted)
        whole = add_up(members) if self.dated_by == "due_date" else combine(sums.values())
        for note in credit:
            if self.group_by == "customer" and (own := sums.get(note.invoice.customer)):
                own.unapplied_credit += note.balance or 0
        payers = grouped(counted if self.chosen.paid_period else (), name_of)
        accounts = by_customer(self.receivables.by_currency[currency] if self.receivables else ())

        def row_of(name: Any) -> TotalsRow:
            row = totals_row(self.chosen, currency, sums[name], payers[name])
            setattr(row, "period" if self.dated_by else self.group_by, name)
            if self.receivables:
                self.receivables.fill(row, accounts[name])
            return row

        sizes = {name: self._size(name, sums[name], row_of) for name in sums} if self.sort else {}
        rows = {name: row_of(name) for name in self._shown(sums, sizes)}  # only these rows get made
        self._add_shares(rows.values(), whole)
        total = totals_row(self.chosen, currency, whole, members, credit)
        total.group_count = len(sums)
        level = [*sizes.values()].count(sizes[next(iter(rows))]) if sizes else 0
        total.tied_count = level if level > 1 else UNSET
        return Groups(total, {**rows}, sizes)

    def _split_cash(self, currency: str | None, members: list[Position], credit: list[Position]) -> Groups:
        period_of, rows = self._period_of(), {}
        entries = collected(members, self.chosen.paid_period or Period())
        for name, own in grouped(entries, lambda entry: period_of(entry.date)).items():
            amount, count = cash(own, currency)
            rows[name] = CashRow(period=name, currency=currency, collected=amount, payment_count=count)
        total = totals_row(self.chosen, currency, add_up(members), members, credit)
        total.group_count = len(rows)
        sizes = {name: row.collected.units for name, row in rows.items()}
        return Groups(total, {name: rows[name] for name in self._shown(rows, sizes)}, sizes)

    def _name_of(self) -> Callable[[Position], Any]:
        if self.group_by == "tax_rate":
            return lambda position: tax_rate(position.invoice)
        if not self.dated_by:
            return attrgetter("state" if self.group_by == "state" else "invoice.customer")
        period_of, day_of = self._period_of(), attrgetter(f"invoice.{self.dated_by}")
        return lambda position: period_of(day_of(position))

    def _period_of(self) -> Callable[[date | None], Any]:
        unit = self.group_by.removeprefix("due_")
        return cache(lambda day: day and periods.containing(unit, day))

    def _size(self, name: Any, sums: Totals, row_of: Callable[[Any], TotalsRow]) -> Any:
        if self.sort == "collected":
            return getattr(row_of(name).collected, "units", 0)
        return row_of(name).dso if self.sort == "dso" else size_of(str(self.sort), sums)

    def _shown(self, groups: Iterable[Any], sizes: dict[Any, Any]) -> list[Any]:
        """Those with nothing to rank come last. Who owes least is someone who owes something."""
        names = sorted(groups, key=lambda name: (name is None, name.start if isinstance(name, Period) else name))
        if not self.sort:  # where periods must be cut short, the latest matter most
            return names[-self.limit :] if self.limit and self.dated_by else names[: self.limit]
        skips_zero = self.lowest_first and self.sort not in AVERAGES
        unranked = {name for name in names if sizes[name] is None or (skips_zero and not sizes[name])}
        ranked = sorted((n for n in names if n not in unranked), key=sizes.__getitem__, reverse=not self.lowest_first)
        return [*ranked, *(name for name in names if name in unranked)][: self.limit]

    def _add_shares(self, rows: Iterable[TotalsRow], whole: Totals) -> None:
        running = 0
        for row in rows:
            row.invoiced_percent = None if row.invoiced is None else percent(row.invoiced.units, whole.invoiced)
            row.outstanding_percent = None
            if row.outstanding is None or whole.unknown_balance_count:
                continue
            row.outstanding_percent = percent(row.outstanding.units, whole.outstanding)
            if self.sort == "outstanding":
                running += row.outstanding.units
                row.running_outstanding = Money(running, row.currency)
                row.running_percent = percent(running, whole.outstanding)
