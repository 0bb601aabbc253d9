"""The rows of a table of payments, and how they stand to what the invoices themselves say was paid."""

from collections import Counter
from datetime import date
from typing import Literal

from msgspec import Struct

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.records import Entry, Invoice
from invoice_cli.reading.doubts import examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reconcile.paid import amount_to_pay, set_payments, sum_of, take_off_inferred_paid


class PaymentRow(Struct):
    rows: Rows
    row: int
    amount: int
    has_bounced: bool
    kind: Literal["money", "credit", "write_off"]

    @property
    def day(self) -> date | None:
        return self.value("paid_date")  # type: ignore[return-value]

    @property
    def currency(self) -> str | None:
        return self.value("currency")

    @property
    def place(self) -> str:
        return self.rows.place(self.row)

    @property
    def text(self) -> str:
        return self.rows.view.row_text(self.rows.origins[self.row])

    def value(self, field: str) -> str | None:
        return self.rows.get(field)[self.row]  # type: ignore[no-any-return]

    def entry(self) -> Entry:
        return Entry(self.amount, self.day)

    def leave_out(self, reason: str) -> None:
        self.rows.leave_out(self.row, reason)


def read_payments(rows: Rows, inquiry: Inquiry) -> list[PaymentRow]:
    view, payments = rows.view, []
    if blank := [row for row, amount in enumerate(rows.get("paid")) if amount is None and row not in rows.in_doubt]:
        subject = view.row_text(blank[0]) if len(blank) == 1 else f"blank {view.header('paid')}"
        inquiry.ask("no-payment-amount", view, rows.place(blank[0]), count=len(blank), rows=subject)
    for row, (amount, meanings) in enumerate(zip(rows.get("paid"), rows.get("meanings"), strict=True)):
        found = set(meanings or ())
        if credited := rows.get("credited")[row]:
            payments.append(PaymentRow(rows, row, abs(credited), has_bounced=False, kind="credit"))
        if not amount:
            continue
        if view.role == "write_offs" or "uncollectible" in found:
            payments.append(PaymentRow(rows, row, abs(amount), has_bounced="void" in found, kind="write_off"))
            continue
        if view.role == "refunds" or "refund" in found:
            amount = -abs(amount)
        elif view.reading.negative_payments:
            amount = -amount
        has_bounced = amount > 0 and bool(found & {"bounced", "void", "draft", "credited", "open"})
        payments.append(PaymentRow(rows, row, amount, has_bounced, "credit" if "credit_note" in found else "money"))
    return payments


def standing_entries(payments: list[PaymentRow]) -> tuple[Entry, ...]:
    """One marked as bounced is dropped, unless a negative row takes it back already."""
    reversals = Counter(-payment.amount for payment in payments if payment.amount < 0)
    entries = []
    for payment in payments:
        if payment.has_bounced and not reversals[payment.amount]:
            payment.leave_out("a payment that failed")
            continue
        if payment.has_bounced:
            reversals[payment.amount] -= 1
        entries.append(payment.entry())
    return tuple(entries)


def apply_payments(joined: list[tuple[Invoice, list[PaymentRow]]], inferred: set[int], inquiry: Inquiry) -> None:
    disagreeing = []
    for invoice, found in joined:
        _add_credits(invoice, [payment for payment in found if payment.kind == "credit"])
        write_offs = [payment for payment in found if payment.kind == "write_off"]
        _add_write_offs(invoice, sum_of(standing_entries(write_offs)), is_inferred=id(invoice) in inferred)
        payments = [payment for payment in found if payment.kind == "money"]
        entries, own = standing_entries(payments), invoice.paid_cents or 0
        if not payments:
            continue
        received = sum(payment.amount for payment in payments if payment.amount > 0)
        is_marked_paid = id(invoice) in inferred and own >= amount_to_pay(invoice)
        is_told_twice = own in (0, sum_of(entries), received) or (is_marked_paid and received >= own)
        if not is_told_twice and inquiry.choices.payments != "all":
            if received and inquiry.choices.payments is None:
                disagreeing.append((invoice, payments[0], sum_of(entries)))
                continue
            rest = (Entry(own - received),) if is_marked_paid else invoice.all_payments()
            entries = (*rest, *entries)
        if sum_of(entries) < 0:
            inquiry.ask("paid-back", payments[0].rows.view, payments[0].place)
        set_payments(invoice, entries, was_undone=any(payment.has_bounced for payment in payments))
    if disagreeing:
        _ask_which_record(disagreeing, inquiry)


def _add_credits(invoice: Invoice, credits: list[PaymentRow]) -> None:
    if credits and sum_of(invoice.credits) != sum(abs(credit.amount) for credit in credits):
        invoice.credits = (*(invoice.credits or ()), *(Entry(abs(credit.amount), credit.day) for credit in credits))


def _add_write_offs(invoice: Invoice, amount: int, *, is_inferred: bool) -> None:
    if not amount or amount == invoice.written_off_cents:
        return
    invoice.written_off_cents = (invoice.written_off_cents or 0) + amount
    if is_inferred:
        take_off_inferred_paid(invoice, amount)


def _ask_which_record(disagreeing: list[tuple[Invoice, PaymentRow, int]], inquiry: Inquiry) -> None:
    invoice, payment, listed = disagreeing[0]
    own, table = Money(invoice.paid_cents or 0, invoice.currency), Money(listed, invoice.currency)
    others = [other.invoice_number for other, *_ in disagreeing[1:]]
    also = f". They also disagree on {examples(others)}" if others else ""
    inquiry.ask("which-payments", payment.rows.view, payment.place, listed=table, own=own, also=also)
