"""Where each invoice stands on a given day."""

from collections.abc import Iterable
from datetime import date
from operator import attrgetter

from msgspec import Struct

from invoice_cli.ledger.records import Invoice

NOT_ISSUED = ("draft", "void")
_date_of = attrgetter("date")


class Position(Struct, gc=False):
    invoice: Invoice
    state: str  # a status, "credit_note", or "unknown" where the file says nothing of payment
    paid: int | None
    credited: int
    balance: int | None  # total less payments and credits, whether or not anyone owes it
    outstanding: int | None
    days_overdue: int | None
    last_payment: date | None

    @property
    def overpaid(self) -> int | None:
        if self.state in NOT_ISSUED or self.state == "credit_note":
            return 0
        return None if self.balance is None else max(0, -self.balance)


def positions(invoices: Iterable[Invoice], today: date, aged_on: date) -> list[Position]:
    """Leaves out whatever is dated after either day. One flat loop, because every tool waits for it."""
    found, known_until = [], min(today, aged_on)
    for invoice in invoices:
        if invoice.issue_date is not None and invoice.issue_date > known_until:
            # An invoice that has already fallen due exists, even if its issue date is still to come.
            has_fallen_due = invoice.due_date is not None and invoice.due_date <= known_until
            if not has_fallen_due or invoice.issue_date <= today:
                continue
        status, paid, credited, last_payment = invoice.status, invoice.paid_cents, 0, None
        more_to_come = False
        if invoice.payments:
            paid = 0
            for entry in invoice.payments:
                if entry.date is not None:
                    if entry.date > known_until:
                        more_to_come = True
                        continue
                    if last_payment is None or entry.date > last_payment:
                        last_payment = entry.date
                paid += entry.amount_cents
        if invoice.credits:
            for entry in invoice.credits:
                if entry.date is not None and entry.date > known_until:
                    more_to_come = True
                else:
                    credited += entry.amount_cents
        balance = None if paid is None else invoice.total_cents - paid - credited

        state: str
        outstanding: int | None = 0
        days_overdue: int | None = 0
        if status == "draft" or status == "void":
            state = status
        elif invoice.type == "credit_note":
            state = "credit_note"
            is_spent = status == "paid" and not more_to_come
            balance = 0 if is_spent else max(0, invoice.total_cents - (paid or 0) - credited)
        # These two marks carry no date, so they take effect with the invoice's last dated entry.
        elif (status == "paid" or status == "uncollectible") and not more_to_come:
            state = status
        elif balance is None:
            state, outstanding, days_overdue = status or "unknown", None, None
            if status == "partial" and invoice.due_date is not None:
                days_overdue = max(0, (aged_on - invoice.due_date).days)
        elif balance <= 0:
            state = "paid"
        else:
            state, outstanding = "partial" if paid else "open", balance
            if invoice.due_date is None:
                days_overdue = None
            elif invoice.due_date < aged_on:
                days_overdue = (aged_on - invoice.due_date).days
        found.append(Position(invoice, state, paid, credited, balance, outstanding, days_overdue, last_payment))
    return found


def has_dated_payments(invoice: Invoice) -> bool:
    if invoice.status in NOT_ISSUED:
        return True
    if invoice.payments:
        return all(map(_date_of, invoice.payments))
    return invoice.paid_cents == 0


def has_history(invoice: Invoice) -> bool:
    """Whether the invoice's balance on a past day can be rebuilt."""
    return invoice.status in NOT_ISSUED or (
        invoice.issue_date is not None
        and has_dated_payments(invoice)
        and (not invoice.credits or all(map(_date_of, invoice.credits)))
    )
