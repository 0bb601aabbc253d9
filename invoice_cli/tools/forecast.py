"""The cash to expect."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from msgspec import UNSET, UnsetType

from invoice_cli.ledger.forecast import Expectation, expectations, usual_lateness
from invoice_cli.ledger.money import Money
from invoice_cli.ledger.periods import Period, containing
from invoice_cli.tools.base import Arguments, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.lookup import require
from invoice_cli.tools.results import Row, ToolError
from invoice_cli.tools.selection import Scoped, Selection, Span
from invoice_cli.tools.totals_row import Credit, credit_of

_Days = list[tuple[date, int]]  # what is expected on each, earliest first


class Forecast(Arguments):
    until: Text | None = None
    customer: Text | None = None
    invoice_number: Text | None = None
    currency: Text | None = None


class ExpectedInvoice(Row, kw_only=True):
    invoice_number: str
    customer: str | None
    currency: str | None
    outstanding: Money
    due_date: date | None
    expected_on: date | None  # None where it is doubtful, and today where its day has passed
    basis: str
    usual_days_late: int | UnsetType
    is_behind: bool


class Week(Row, kw_only=True):
    period: Period
    currency: str | None
    expected: Money


class ForecastTotals(Row, kw_only=True):
    currency: str | None
    expected: Money
    behind: Money  # the part of it whose day has passed
    within: Money  # the part of it that falls in the `until` period itself
    later: Money
    later_from: date | None
    doubtful: Money


class CashForecast(Scoped, kw_only=True):
    until: Span | UnsetType
    matched: int
    truncated: bool
    totals: list[ForecastTotals]
    weeks: list[Week]
    invoices: list[ExpectedInvoice]
    credit: list[Credit]

    def table(self) -> tuple[type[Row], Sequence[Row]]:
        return ExpectedInvoice, self.invoices


@tool(example="until=this_month")
def forecast(books: OpenBooks, args: Forecast) -> CashForecast:
    """Cash to expect, and when a customer or an invoice will be paid."""
    today, until = books.today, books.period(args.until) if args.until and not args.invoice_number else Period()
    if until.end < today:
        raise ToolError("invalid_arguments", "until has passed. For what came in, use summarize with paid.")
    numbers = [args.invoice_number] if args.invoice_number else None
    chosen = select(books, Filters(numbers=numbers, customer=args.customer, currency=args.currency))
    require(books, "paid_cents")
    chosen.undecided += [position for position in chosen.positions if position.outstanding is None]
    totals, weeks, found = cash_expected(chosen, until)
    rows = [_row(expected, today) for expected in found if (expected.day or today) <= until.end]
    rows.sort(key=lambda row: (row.expected_on or date.max, row.due_date or date.max, row.invoice_number))
    shown = [row for row in rows if row.expected_on][: books.rows()]
    shown += [row for row in rows if not row.expected_on][: books.rows()]
    return CashForecast(
        **chosen.context(),
        until=UNSET if until.end == date.max else Span.of(until),
        matched=len(rows),
        truncated=len(shown) < len(rows),
        totals=totals,
        weeks=weeks,
        invoices=shown,
        credit=credit_of({row.customer for row in shown}, chosen.positions),
    )


def cash_expected(chosen: Selection, until: Period) -> tuple[list[ForecastTotals], list[Week], list[Expectation]]:
    books, usual = chosen.books, usual_lateness(chosen.books.positions())
    totals, weeks, found = [], [], []
    for currency, members, _ in chosen.currencies():
        by_day: Counter[date | None] = Counter()
        for expected in expectations(members, usual, books.today):
            by_day[expected.day] += expected.position.outstanding or 0
            found.append(expected)
        if by_day:
            doubtful = by_day.pop(None, 0)
            behind = sum(by_day.pop(day) for day in list(by_day) if day and day < books.today)
            days = sorted((day, units) for day, units in [*by_day.items(), (books.today, behind)] if day and units)
            totals.append(_totals(currency, days, until, behind, doubtful))
            weeks += _weeks(currency, days, until)[: books.rows()]
    return totals, weeks, found


def _row(expected: Expectation, today: date) -> ExpectedInvoice:
    position, invoice = expected.position, expected.position.invoice
    return ExpectedInvoice(
        invoice_number=invoice.invoice_number,
        customer=invoice.customer,
        currency=invoice.currency,
        outstanding=Money(position.outstanding or 0, invoice.currency),
        due_date=position.due_date,
        expected_on=expected.day and max(expected.day, today),
        basis=expected.basis,
        usual_days_late=UNSET if expected.usual_days_late is None else expected.usual_days_late,
        is_behind=(expected.day or today) < today,
    )


def _totals(currency: str | None, days: _Days, until: Period, behind: int, doubtful: int) -> ForecastTotals:
    return ForecastTotals(
        currency=currency,
        expected=Money(sum(units for day, units in days if day <= until.end), currency),
        behind=Money(behind, currency),
        within=Money(sum(units for day, units in days if until.holds(day)), currency),
        later=Money(sum(units for day, units in days if day > until.end), currency),
        later_from=next((day for day, _ in days if day > until.end), None),
        doubtful=Money(doubtful, currency),
    )


def _weeks(currency: str | None, days: _Days, until: Period) -> list[Week]:
    sums: Counter[Period] = Counter()
    for day, units in days:
        if day <= until.end:
            sums[containing("week", day)] += units
    return [Week(period=week, currency=currency, expected=Money(units, currency)) for week, units in sums.items()]
