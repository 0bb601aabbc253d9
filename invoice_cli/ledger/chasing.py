"""Whom to chase, for what, and what must be left alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from invoice_cli.ledger.position import NOT_INVOICED, Position, days_paid_late
from invoice_cli.ledger.totals import unapplied_credit


@dataclass
class Debt:
    """What one customer can be chased for in one currency."""

    customer: str | None
    currency: str | None
    overdue: list[Position] = field(default_factory=list)  # and not held
    credit_notes: list[Position] = field(default_factory=list)
    overpaid: list[Position] = field(default_factory=list)
    held: list[tuple[Position, str]] = field(default_factory=list)  # each with the reason
    overdue_amount: int = 0
    days_overdue: int = 0  # of the invoice that is longest overdue

    @property
    def unapplied_credit(self) -> int:
        return unapplied_credit(self.credit_notes)

    @property
    def overpaid_amount(self) -> int:
        return sum(position.overpaid or 0 for position in self.overpaid)

    @property
    def to_chase(self) -> int:
        return max(0, self.overdue_amount - self.unapplied_credit)


@dataclass
class Habits:
    """How a customer has paid, in any currency."""

    settled_count: int = 0  # paid invoices with a due date and a payment date
    days_late: int = 0  # over all of those
    last_payment: date | None = None
    has_undated_payment: bool = False  # which may be the latest


def habits_of(customers: Iterable[str | None], positions: Iterable[Position]) -> dict[str | None, Habits]:
    found = {customer: Habits() for customer in customers}
    for position in positions:
        habits, paid_on = found.get(position.invoice.customer), position.last_payment
        if habits is None or not position.paid or position.state in NOT_INVOICED:
            continue
        if paid_on is None:
            habits.has_undated_payment = True
            continue
        if habits.last_payment is None or paid_on > habits.last_payment:
            habits.last_payment = paid_on
        if position.state == "paid" and (days := days_paid_late(position.invoice, paid_on)) is not None:
            habits.settled_count += 1
            habits.days_late += days
    return found


def debts(positions: Iterable[Position], today: date, at_bank: Mapping[str, str]) -> list[Debt]:
    """Most urgent first: by the invoice that is longest overdue, since amounts in two currencies cannot be ranked.

    `at_bank` gives the verdict for each invoice that a deposit seems to pay.
    """
    found: dict[tuple[str | None, str | None], Debt] = {}
    for position in positions:
        if position.balance != 0:
            owner = position.invoice.customer, position.invoice.currency
            if owner not in found:
                found[owner] = Debt(*owner)
            _file_under(found[owner], position, today, at_bank)
    return sorted(found.values(), key=lambda debt: (-debt.days_overdue, debt.customer or "", debt.currency or ""))


def longest_overdue_first(positions: list[Position]) -> list[Position]:
    return sorted(positions, key=lambda position: (-(position.days_overdue or 0), position.invoice.invoice_number))


def _file_under(debt: Debt, position: Position, today: date, at_bank: Mapping[str, str]) -> None:
    if position.state == "credit_note":
        debt.credit_notes.append(position)
    elif position.outstanding == 0:
        if position.overpaid:
            debt.overpaid.append(position)
    elif reason := _reason_to_hold(position, today, at_bank):
        debt.held.append((position, reason))
    elif position.days_overdue:
        debt.overdue.append(position)
        debt.overdue_amount += position.overdue
        debt.days_overdue = max(debt.days_overdue, position.days_overdue)


def _reason_to_hold(position: Position, today: date, at_bank: Mapping[str, str]) -> str | None:
    invoice = position.invoice
    if invoice.invoice_number in at_bank:
        return f"{at_bank[invoice.invoice_number]}_deposit"
    if invoice.chasing in ("disputed", "on_hold"):
        return invoice.chasing
    if invoice.chasing == "promised" and (invoice.promised_date or today) >= today:  # a broken promise holds nothing
        return "promised"
    if position.outstanding is None:
        return "unknown_balance"
    return "no_due_date" if position.days_overdue is None else None
