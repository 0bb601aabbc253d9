"""How a customer has paid, in any currency."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from invoice_cli.ledger.position import NOT_INVOICED, Position, days_paid_late


@dataclass
class Habits:
    settled_count: int = 0  # paid invoices with a due date and a payment date
    days_late: int = 0  # over all of those
    last_payment: date | None = None
    has_undated_payment: bool = False  # which may be the latest


def habits_of(customers: Iterable[str | None], standing: Iterable[Position]) -> dict[str | None, Habits]:
    found = {customer: Habits() for customer in customers}
    for position in standing:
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
