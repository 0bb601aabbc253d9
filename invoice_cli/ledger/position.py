"""Where each invoice stands on a given day."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.ledger.records import Instalment, Invoice

NOT_ISSUED = ("draft", "void")
NOT_INVOICED = frozenset({*NOT_ISSUED, "credit_note"})


class Position(Struct, gc=False):
    invoice: Invoice
    state: str  # a status, "credit_note", or "unknown" where the books say nothing of payment
    paid: int | None
    credited: int
    balance: int | None  # total less payments and credits, whether or not anyone owes it
    outstanding: int | None
    days_overdue: int | None
    last_payment: date | None
    written_off: int = 0
    instalments: "tuple[Position, ...]" = ()  # each as if it were an invoice of its own

    @property
    def overpaid(self) -> int | None:
        if self.state in NOT_INVOICED:
            return 0
        return None if self.balance is None else max(0, -self.balance)

    @property
    def overdue(self) -> int:
        """The part of what is outstanding that is known to be late."""
        if self.instalments:
            return sum(part.overdue for part in self.instalments)
        return (self.outstanding or 0) if self.days_overdue else 0

    @property
    def due_date(self) -> date | None:
        """With instalments, that of the earliest one still open."""
        for part in self.instalments:
            if part.outstanding:
                return part.invoice.due_date
        return self.invoice.due_date


def positions(invoices: Iterable[Invoice], today: date, aged_on: date) -> list[Position]:  # noqa: C901
    """Leaves out whatever is dated after either day.

    Every tool waits for this loop, and summing the entries in calls of their own would add a third to it.
    """
    found, known_until = [], min(today, aged_on)
    for invoice in invoices:
        if invoice.issue_date is not None and invoice.issue_date > known_until:
            # An invoice that has already fallen due exists, even if its issue date is still to come.
            has_fallen_due = invoice.due_date is not None and invoice.due_date <= known_until
            if not has_fallen_due or invoice.issue_date <= today:
                continue
        paid, credited, last_payment, more_to_come = invoice.paid_cents, 0, None, False
        if invoice.payments:
            paid = 0
            for entry in invoice.payments:
                if entry.date is not None:
                    if entry.date > known_until:
                        more_to_come = True
                        continue
                    if entry.amount_cents > 0 and (last_payment is None or entry.date > last_payment):
                        last_payment = entry.date
                paid += entry.amount_cents
        if invoice.credits:
            for entry in invoice.credits:
                if entry.date is not None and entry.date > known_until:
                    more_to_come = True
                else:
                    credited += entry.amount_cents
        balance = None if paid is None else invoice.total_cents - paid - credited
        position = Position(invoice, "paid", paid, credited, balance, 0, 0, last_payment)
        is_simply_paid = balance == 0 and invoice.status == "paid" and invoice.type is None
        if not is_simply_paid:
            _decide_state(position, aged_on, more_to_come)
        found.append(position)
    return found


def _decide_state(position: Position, aged_on: date, more_to_come: bool) -> None:
    """A mark of paid or written off carries no date, so it takes effect with the invoice's last dated entry."""
    invoice, balance = position.invoice, position.balance
    status = invoice.status
    if status == "draft" or status == "void":
        position.state = status
    elif invoice.type == "credit_note":
        is_spent = status == "paid" and not more_to_come
        left = invoice.total_cents - (position.paid or 0) - position.credited
        position.state, position.balance = "credit_note", 0 if is_spent else max(0, left)
    elif status == "uncollectible" and not more_to_come:
        position.state, position.written_off = status, max(0, balance or 0)
    elif balance is None:
        _leave_unknown(position, aged_on, more_to_come)
    elif balance > 0:
        if invoice.written_off_cents and not more_to_come:
            position.written_off = min(balance, invoice.written_off_cents)
        if status != "paid" or more_to_come:
            _leave_open(position, balance - position.written_off, aged_on)


def _leave_unknown(position: Position, aged_on: date, more_to_come: bool) -> None:
    invoice = position.invoice
    if invoice.status != "paid" or more_to_come:
        position.state, position.outstanding = invoice.status or "unknown", None
        position.days_overdue = _days_late(invoice, aged_on) if invoice.status == "partial" else None


def _leave_open(position: Position, outstanding: int, aged_on: date) -> None:
    if not outstanding:
        position.state = "uncollectible"
        return
    position.state = "partial" if position.paid else "open"
    position.outstanding, position.days_overdue = outstanding, _days_late(position.invoice, aged_on)
    if schedule := position.invoice.instalments:
        position.instalments = _split(position, schedule, aged_on)
        position.days_overdue = max(part.days_overdue or 0 for part in position.instalments)


def _days_late(invoice: Invoice, aged_on: date) -> int | None:
    if invoice.due_date is None:
        return None
    return (aged_on - invoice.due_date).days if invoice.due_date < aged_on else 0


def last_due_date(invoice: Invoice) -> date | None:
    return invoice.instalments[-1].due_date if invoice.instalments else invoice.due_date


def days_paid_late(invoice: Invoice, paid_on: date) -> int | None:
    """Zero if it was on time. With instalments, counted from the last."""
    due = last_due_date(invoice)
    if due is None:
        return None
    return (paid_on - due).days if paid_on > due else 0


def covered(schedule: tuple[Instalment, ...], money: int) -> list[int]:
    """How much of each instalment this money covers: first what the books tie to it, then earliest first."""
    shares = []
    for instalment in schedule:
        shares.append(max(0, min(instalment.paid_cents, instalment.amount_cents, money)))
        money -= shares[-1]
    for index, instalment in enumerate(schedule):
        more = min(instalment.amount_cents - shares[index], money)
        shares[index] += more
        money -= more
    return shares


def _split(position: Position, schedule: tuple[Instalment, ...], aged_on: date) -> tuple[Position, ...]:
    whole = position.invoice
    bare = replace(whole, instalments=None, payments=None, credits=None, tax_cents=None, withholding_cents=None)
    paid_shares = covered(schedule, position.paid or 0)
    closed_shares = covered(schedule, whole.total_cents - (position.outstanding or 0))
    parts = []
    for instalment, paid, closed in zip(schedule, paid_shares, closed_shares, strict=True):
        invoice = replace(bare, total_cents=instalment.amount_cents, due_date=instalment.due_date, paid_cents=paid)
        left = instalment.amount_cents - closed
        part = Position(invoice, "paid", paid, closed - paid, left, 0, 0, None)
        if left:
            _leave_open(part, left, aged_on)
        parts.append(part)
    return tuple(parts)


def by_instalment(found: list[Position]) -> list[Position]:
    """For questions about due dates, to which each instalment has its own answer."""
    return [part for position in found for part in position.instalments or (position,)]


def unknown(position: Position) -> Position:
    """For a past day, on which an undated entry may or may not have been made."""
    return Position(position.invoice, "unknown", None, position.credited, None, None, None, None)


def has_dated_payments(invoice: Invoice) -> bool:
    if invoice.status in NOT_ISSUED:
        return True
    if invoice.payments:
        return all(payment.date for payment in invoice.payments)
    return invoice.paid_cents == 0


def has_dated_entries(invoice: Invoice) -> bool:
    return has_dated_payments(invoice) and (not invoice.credits or all(credit.date for credit in invoice.credits))


def has_history(invoice: Invoice) -> bool:
    """Whether the invoice's balance on a past day can be rebuilt."""
    return invoice.status in NOT_ISSUED or (invoice.issue_date is not None and has_dated_entries(invoice))
