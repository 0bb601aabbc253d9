"""A statement of account."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from msgspec import UNSET, UnsetType

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.movements import Movement, movements, order
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import has_dated_payments, has_history
from invoice_cli.tools.base import Arguments, Limit, Text, tool
from invoice_cli.tools.books import OpenBooks, last
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.lookup import require_balances, require_history
from invoice_cli.tools.results import Row
from invoice_cli.tools.selection import Scoped, Span


class Statement(Arguments):
    customer: Text | None = None
    period: Text | None = None
    payments_only: bool | None = None
    limit: Limit | None = None


class Line(Row, kw_only=True):
    date: dt.date | None
    kind: str
    invoice_number: str | None
    customer: str | None
    currency: str | None
    amount: Money | None
    balance: Money
    due_date: dt.date | None = None


class StatementTotals(Row, kw_only=True):
    currency: str | None
    opening_balance: Money
    count: int
    invoiced: Money
    payment_count: int
    collected: Money
    credited: Money
    credit_notes_used: Money
    written_off: Money
    closing_balance: Money
    last_payment_date: dt.date | None


class StatementResult(Scoped, kw_only=True):
    payments_only: bool | UnsetType
    matched: int
    truncated: bool
    totals: list[StatementTotals]
    entries: list[Line]

    def lines_in(self, currency: str | None) -> list[Line]:
        return [line for line in self.entries if line.currency == currency]

    def brought_forward(self, totals: StatementTotals) -> Money:
        """The balance before the first line shown, which is not the opening one if earlier lines were cut."""
        lines = self.lines_in(totals.currency)
        if self.payments_only or not lines or lines[0].amount is None:
            return totals.opening_balance
        return Money(lines[0].balance.units - lines[0].amount.units, totals.currency)

    def table(self) -> tuple[type[Row], Sequence[Row]]:
        """Each currency starts from its opening balance, so that the amounts add up to the closing one."""
        rows: list[Line] = []
        for totals in self.totals:
            if not self.payments_only and (self.filters.period or self.truncated):
                rows.append(self._opening_line(totals))
            rows += self.lines_in(totals.currency)
        return Line, rows

    def _opening_line(self, totals: StatementTotals) -> Line:
        period = self.filters.period
        return Line(
            date=period.start if period and not self.truncated else None,
            kind="opening_balance",
            invoice_number=None,
            customer=self.filters.customer or None,
            currency=totals.currency,
            amount=None,
            balance=self.brought_forward(totals),
        )


@tool(example="customer=Acme period=2026")
def statement(books: OpenBooks, args: Statement) -> StatementResult:
    """Invoices, payments and running balance; the latest if limited."""
    chosen = select(books, Filters(customer=args.customer))
    period = books.period(args.period) if args.period else Period()
    if args.period and args.payments_only:
        chosen.note_undated(has_dated_payments)
    elif args.period or books.ledger.reading.open_items_only:
        require_history(books, chosen.positions, has_history)
    chosen.scope.period = Span.of(period) if args.period else UNSET
    require_balances(chosen.positions)

    totals, entries, matched = [], [], 0
    for currency, members, _ in chosen.currencies():
        lines = movements(members, books.today)
        opening = 0
        if args.period:  # what has no date is in the opening balance, so that no later one leaves it out
            opening = sum(line.amount for line in lines if line.date is None or line.date < period.start)
            lines = [line for line in lines if period.holds(line.date)]
        lines.sort(key=order)
        totals.append(_totals(currency, opening, lines))
        listed = list(zip(lines, accumulate(line.amount for line in lines), strict=True))
        if args.payments_only:
            listed = [(line, change) for line, change in listed if line.kind in ("payment", "refund")]
        matched += len(listed)
        entries += [_line(line, opening + change) for line, change in last(listed, books.rows(args.limit))]
    return StatementResult(
        **chosen.context(),
        payments_only=args.payments_only or UNSET,
        matched=matched,
        truncated=len(entries) < matched,
        totals=totals,
        entries=entries,
    )


def _totals(currency: str | None, opening: int, lines: list[Movement]) -> StatementTotals:
    sums: Counter[str] = Counter()
    for line in lines:
        sums[line.kind] += line.amount
    payment_dates = [line.date for line in lines if line.kind == "payment"]
    return StatementTotals(
        currency=currency,
        opening_balance=Money(opening, currency),
        count=sum(line.kind == "invoice" for line in lines),
        invoiced=Money(sums["invoice"], currency),
        payment_count=len(payment_dates),
        collected=Money(-sums["payment"] - sums["refund"], currency),
        credited=Money(-sums["credit"] - sums["credit_note"] - sums["debit"], currency),
        credit_notes_used=Money(sums["credit_note_used"], currency),
        written_off=Money(-sums["write_off"], currency),
        closing_balance=Money(opening + sums.total(), currency),
        last_payment_date=payment_dates[-1] if payment_dates else None,  # an undated one sorts last: unknown
    )


def _line(movement: Movement, balance: int) -> Line:
    invoice = movement.invoice
    return Line(
        # A write-off has a place in the order, but the books never give its date.
        date=None if movement.kind == "write_off" else movement.date,
        kind=movement.kind,
        invoice_number=invoice.invoice_number,
        customer=invoice.customer,
        currency=invoice.currency,
        amount=Money(movement.amount, invoice.currency),
        balance=Money(balance, invoice.currency),
        due_date=invoice.due_date if movement.kind == "invoice" else None,
    )
