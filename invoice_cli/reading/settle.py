"""One row's amounts, statuses and dates, reconciled into an invoice."""

from datetime import date
from typing import Literal

from msgspec import Struct

from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import Entry, Invoice, Status
from invoice_cli.reading.rules import implied_paid
from invoice_cli.reading.table import CellError


class Row(Struct, gc=False):
    number: str
    customer: str | None
    currency: str | None
    type: Literal["credit_note"] | None
    status: Status | None
    payment_status: Status | None
    voided: Status | None  # "paid" is how a yes reads
    issue_date: date | None
    due_date: date | None
    paid_date: date | None
    total: int
    paid: int | None
    deposit: int | None  # paid in advance, and not included in `paid`
    balance: int | None
    payable: int | None  # the total less credits, before any payment
    credited: int | None
    base: int | None
    tax: int | None
    withholding: int | None
    payments: tuple[Entry, ...] | None
    credits: tuple[Entry, ...] | None


class RowError(CellError):
    def __init__(self, field: str, problem: str, advice: str = "") -> None:
        super().__init__(problem, advice or f"Correct it, or ignore the column with --column {field}=")
        self.field = field


def make_invoice(row: Row, tracked: bool, is_vendor: bool) -> Invoice:
    """A vendor's balance is taken on trust; an ordinary table's has to agree with its other columns."""
    if row.type or row.total < 0:
        # Exports disagree on a credit note's sign, so only its kind gives the direction.
        row.type, row.total = "credit_note", abs(row.total)
        row.paid, row.balance, row.payable = (a and abs(a) for a in (row.paid, row.balance, row.payable))
    if row.paid is not None and row.paid < 0:
        if row.balance != row.total + row.paid:
            raise RowError("paid", "is negative")
        row.paid = -row.paid  # written as a deduction
    status = _status(row) if row.payment_status else row.status
    if row.voided in ("paid", "void"):
        status = "void"
    if row.deposit and (row.paid is not None or (status != "paid" and row.balance is None and not row.paid_date)):
        row.paid = (row.paid or 0) + row.deposit
    # A written-off invoice's balance is often zeroed, which says nothing of what was paid.
    zeroed = status == "uncollectible" and row.balance == 0
    paid, credited = _paid_and_credited(row, None if zeroed or status in NOT_ISSUED else row.balance, is_vendor)
    invoice = Invoice(
        row.total,
        row.number,
        status,
        paid,
        row.currency,
        row.customer,
        row.issue_date,
        row.due_date,
        row.base and abs(row.base),
        row.tax and abs(row.tax),
        row.withholding and abs(row.withholding),
        row.payments,
        (Entry(credited),) if credited else row.credits,
        row.type,
    )
    if row.payments:
        # Xero lists only some kinds of payment, so the rest of the amount paid has no date.
        if row.balance is not None and (rest := (paid or 0) - sum(p.amount_cents for p in row.payments)):
            invoice.payments = (*row.payments, Entry(rest))
        return invoice

    if paid is None or row.balance is not None:
        invoice.payments = None
    if paid is None:
        if row.paid_date and status == "open":
            raise RowError("paid_date", "is a payment date on an invoice marked unpaid")
        if row.paid_date and status is None:
            invoice.status = "paid"
        paid = invoice.paid_cents = implied_paid(invoice, tracked=tracked and not zeroed)
    elif row.paid_date and row.paid is None and row.balance == row.total > 0 and not is_vendor:
        advice = 'If the amount due is really the total, say so with --column "total=Header".'
        raise RowError("paid_date", "is a payment date, but the whole total is still due", advice)
    if paid and row.paid_date:
        early = min(paid, max(0, row.deposit or 0))
        invoice.payments = (Entry(early), Entry(paid - early, row.paid_date))[not early :]
    return invoice


def _paid_and_credited(row: Row, balance: int | None, is_vendor: bool) -> tuple[int | None, int]:
    """What the balance leaves unexplained was paid or, where the amount paid is given, credited."""
    credited = abs(row.credited or 0) if row.payable is None else row.total - row.payable
    if balance is None:
        return row.paid, credited
    unexplained = row.total - credited - balance - (row.paid or 0)
    if unexplained < 0 < balance and not is_vendor:
        raise RowError("balance", "is more than the total less what was paid")
    paid = row.paid
    if paid is None:
        paid, unexplained = max(0, unexplained), min(0, unexplained)
    # An overpaid invoice often shows a balance of zero.
    return paid, credited + (unexplained if balance > 0 else max(0, unexplained))


def _status(row: Row) -> Status | None:
    if row.status in ("draft", "void", "uncollectible"):
        return row.status
    if row.status == "paid" and row.payment_status != "paid":
        raise RowError("payment_status", "contradicts the status, paid")
    return row.status if row.status == "partial" and row.payment_status == "open" else row.payment_status
