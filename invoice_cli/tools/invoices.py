"""Tools that return invoices."""

from collections.abc import Callable, Sequence
from datetime import date
from operator import attrgetter
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from invoice_cli import limits
from invoice_cli.ledger.money import Money, known
from invoice_cli.ledger.position import NOT_INVOICED, Position, days_paid_late
from invoice_cli.ledger.records import Entry
from invoice_cli.ledger.totals import collected
from invoice_cli.notation import is_currency_code
from invoice_cli.tools.base import Arguments, Limit, Text, tool
from invoice_cli.tools.books import OpenBooks, last
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.lookup import position_named
from invoice_cli.tools.results import Row, ToolError
from invoice_cli.tools.selection import Scoped
from invoice_cli.tools.totals_row import Credit, TotalsRow, cash, credit_of, totals_by_currency


class InvoiceRow(Row, kw_only=True):
    invoice_number: str
    customer: str | None
    status: str | None
    issue_date: date | None
    due_date: date | None
    currency: str | None
    total: Money | None = None
    paid: Money | None = None
    credited: Money | None = None
    outstanding: Money | None
    days_overdue: int | None
    days_until_due: int | None = None
    overpaid: Money | None
    unapplied_credit: Money
    written_off: Money | None
    paid_short: Money
    last_payment_date: date | None
    collected: Money | UnsetType = UNSET
    payment_count: int | UnsetType = UNSET
    overdue: Money | UnsetType = UNSET  # with instalments, of which only some may be late
    chasing: str | UnsetType = UNSET
    days_late: int | None = None  # with which it was paid


def invoice_row(books: OpenBooks, position: Position) -> InvoiceRow:
    invoice, state = position.invoice, position.state
    currency, zero = invoice.currency, known(0, invoice.currency)
    row = InvoiceRow(
        invoice_number=invoice.invoice_number,
        customer=invoice.customer,
        status=None if state == "unknown" else state,
        issue_date=invoice.issue_date,
        due_date=invoice.due_date,
        currency=currency,
        outstanding=zero,
        days_overdue=position.days_overdue,
        overpaid=zero,
        unapplied_credit=zero,
        written_off=zero,
        paid_short=zero,
        last_payment_date=position.last_payment,
    )
    if books.ledger.reading.has_totals:
        row.total = Money(invoice.total_cents, currency)
        row.paid = row.total if position.paid == invoice.total_cents else known(position.paid, currency)
        row.credited = Money(position.credited, currency) if position.credited else zero
    if state == "paid" and position.last_payment:
        row.days_late = days_paid_late(invoice, position.last_payment)
    if position.balance != 0:
        _add_balance(row, position, books.today)
    return row


def _add_balance(row: InvoiceRow, position: Position, today: date) -> None:
    currency, balance = row.currency, position.balance
    if position.outstanding != 0:
        row.outstanding, row.chasing = known(position.outstanding, currency), position.invoice.chasing or UNSET
    if position.instalments:
        row.due_date, row.overdue = position.due_date, Money(position.overdue, currency)
    if position.outstanding and row.due_date and row.due_date >= today:
        row.days_until_due = (row.due_date - today).days
    if position.state == "uncollectible" or position.written_off:
        row.written_off = None if balance is None else Money(position.written_off, currency)
    if balance is None or balance < 0:
        row.overpaid = known(position.overpaid, currency)
    elif position.state == "credit_note":
        row.unapplied_credit = Money(balance, currency)
    elif position.state == "paid":
        row.paid_short = Money(balance - position.written_off, currency)


class GetInvoice(Arguments):
    invoice_number: Text


class DatedAmount(Row, kw_only=True):
    date: date | None
    amount: Money


class InvoiceDetail(InvoiceRow, kw_only=True):
    total_cents: int | None
    paid_cents: int | None
    tax: Money | None
    withholding: Money | None
    payments: list[DatedAmount] | None
    credits: list[DatedAmount]
    instalments: list[DatedAmount] | UnsetType  # what is left of each, by due date
    requested: str | UnsetType  # what was typed, where that was only the end of the number
    truncated: bool | UnsetType


@tool(example="FAC-2026-0042")
def get_invoice(books: OpenBooks, args: GetInvoice) -> InvoiceDetail:
    """One invoice, by its number or the end of it."""
    position = position_named(books, args.invoice_number)
    invoice, has_totals, most = position.invoice, books.ledger.reading.has_totals, books.rows()
    currency = invoice.currency
    payments, credits = _so_far(books, invoice.all_payments()), _so_far(books, invoice.credits or ())
    instalments = [
        DatedAmount(date=part.due_date, amount=Money(part.outstanding, currency))
        for part in position.instalments
        if part.outstanding
    ]

    def latest(entries: list[Entry]) -> list[DatedAmount]:
        return [DatedAmount(date=e.date, amount=Money(e.amount_cents, currency)) for e in last(entries, most)]

    return InvoiceDetail.like(
        invoice_row(books, position),
        total_cents=invoice.total_cents if has_totals else None,
        paid_cents=position.paid if has_totals else None,
        tax=known(invoice.tax_cents, currency),
        withholding=known(invoice.withholding_cents, currency),
        payments=None if position.paid is None else latest(payments),
        credits=latest(credits),
        instalments=instalments[:most] or UNSET,
        requested=UNSET if args.invoice_number == invoice.invoice_number else args.invoice_number,
        truncated=True if most and max(len(payments), len(credits), len(instalments)) > most else UNSET,
    )


def _so_far(books: OpenBooks, entries: tuple[Entry, ...]) -> list[Entry]:
    past = [entry for entry in entries if entry.date is None or entry.date <= books.today]
    return sorted(past, key=lambda entry: entry.date or date.max)


_MinorUnits = Annotated[int, Meta(lt=10**limits.AMOUNT_DIGITS)]


class CalculateOutstanding(Arguments):
    total_cents: _MinorUnits
    paid_cents: _MinorUnits
    currency: Text | None = None


class Difference(Row, kw_only=True):
    outstanding: Money
    currency: str | None
    total: Money
    paid: Money


@tool(example="total_cents=149900 paid_cents=50000 currency=EUR")
def calculate_outstanding(books: OpenBooks, args: CalculateOutstanding) -> Difference:
    """Total less paid, in minor units. Ignores credits."""
    if args.total_cents < 0 or args.paid_cents < 0:
        raise ToolError("amounts_must_be_non_negative", "Neither amount may be negative.")
    if args.paid_cents > args.total_cents:
        raise ToolError("paid_exceeds_total", "More was paid than the total.")
    currency = (args.currency or "").strip().upper() or None
    if currency and not is_currency_code(currency) and args.currency not in books.ledger.currencies:
        raise ToolError("invalid_arguments", "The currency must be a code such as EUR.")
    return Difference(
        outstanding=Money(args.total_cents - args.paid_cents, currency),
        currency=currency,
        total=Money(args.total_cents, currency),
        paid=Money(args.paid_cents, currency),
    )


Order = Literal["oldest_due", "oldest", "newest", "largest_outstanding", "largest_total", "smallest_total", "number"]
_SORT_KEYS: dict[Order, Callable[[Position], Any]] = {
    "oldest_due": lambda p: p.due_date or date.max,
    "oldest": lambda p: p.invoice.issue_date or date.max,
    "newest": lambda p: -(p.invoice.issue_date or date.min).toordinal(),
    "largest_outstanding": lambda p: -(p.outstanding or 0),
    "largest_total": lambda p: -p.invoice.total_cents,
    "smallest_total": lambda p: p.invoice.total_cents,
    "number": lambda p: len(p.invoice.invoice_number),
}
RANKED_BY_AMOUNT = ("largest_outstanding", "largest_total", "smallest_total")


class ListInvoices(Filters, kw_only=True):
    sort: Order | None = None
    limit: Limit | None = None


class InvoiceList(Scoped, kw_only=True):
    sort: Order
    is_ranked: bool  # the first few were asked for
    matched: int
    truncated: bool
    totals: list[TotalsRow]
    invoices: list[InvoiceRow]
    credit: list[Credit]  # of the customers in the list

    def table(self) -> tuple[type[Row], Sequence[Row]]:
        return InvoiceRow, self.invoices


@tool("state=overdue min_days_overdue=61", rarely_needed=("max_days_overdue",))
def list_invoices(books: OpenBooks, args: ListInvoices) -> InvoiceList:
    """Invoices, their totals, and how late each was paid. For the first, last or largest: sort and limit."""
    chosen = select(books, args)
    sort = args.sort or "oldest_due"
    rankings = [members for _, members, _ in chosen.currencies()] if sort in RANKED_BY_AMOUNT else [chosen.positions]
    is_ranked = bool(args.limit == 1 or (args.limit and args.sort)) and sort != "number"
    shown: list[Position] = []
    for ranking in rankings:
        by_number = sorted(ranking, key=attrgetter("invoice.invoice_number"))
        ordered = sorted(by_number, key=_SORT_KEYS[sort])
        if is_ranked:  # the latest or the largest invoice is one that was issued
            ordered.sort(key=lambda position: position.state in NOT_INVOICED)
        shown += ordered[: books.rows(args.limit)]
    rows = [invoice_row(books, position) for position in shown]
    if period := chosen.paid_period:
        for row, position in zip(rows, shown, strict=True):
            row.collected, row.payment_count = cash(collected([position], period), row.currency)
    return InvoiceList(
        **chosen.context(),
        sort=sort,
        is_ranked=is_ranked,
        credit=credit_of({row.customer for row in rows}, chosen.positions + chosen.credit_beside),
        matched=len(chosen.positions),
        truncated=len(shown) < len(chosen.positions),
        totals=totals_by_currency(chosen, detailed=False),
        invoices=rows,
    )
