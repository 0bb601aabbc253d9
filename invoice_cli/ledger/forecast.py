"""When each open invoice is likely to be paid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from statistics import median

from msgspec import Struct

from invoice_cli.ledger.position import Position, by_instalment, last_due_date

DOUBTFUL_AFTER_DAYS = 60  # past the day on which it was expected
_PAYMENTS_TO_COUNT_ON_EARLY = 5
_LAST_DAY = date.max.toordinal()
_DOUBTFUL_MARKS = ("disputed", "with_agency")


class Expectation(Struct, gc=False):
    position: Position
    basis: str  # promise, usual_lateness or due_date; or why it is doubtful
    day: date | None = None  # None where it is doubtful. It may have passed
    usual_days_late: int | None = None


def usual_lateness(positions: Iterable[Position]) -> dict[str | None, int]:
    """The median, so that one forgotten invoice does not move a customer's every date. Below zero is early."""
    days = defaultdict(list)
    for position in positions:
        invoice, paid_on = position.invoice, position.last_payment
        if position.state == "paid" and paid_on and invoice.customer and (due := last_due_date(invoice)):
            days[invoice.customer].append((paid_on - due).days)
    return {customer: _usual(own) for customer, own in days.items()}


def _usual(days_late: list[int]) -> int:
    usual = round(median(days_late))
    return usual if len(days_late) >= _PAYMENTS_TO_COUNT_ON_EARLY else max(0, usual)


def expectations(positions: list[Position], usual: dict[str | None, int], today: date) -> Iterator[Expectation]:
    """One for each open invoice or instalment."""
    for position in by_instalment(positions):
        if position.outstanding:
            yield _expectation(position, usual.get(position.invoice.customer), today)


def _expectation(position: Position, usual: int | None, today: date) -> Expectation:
    invoice, due = position.invoice, position.due_date
    if invoice.chasing in _DOUBTFUL_MARKS:
        return Expectation(position, invoice.chasing)
    if invoice.chasing == "promised" and invoice.promised_date and invoice.promised_date >= today:
        return Expectation(position, "promise", invoice.promised_date)
    if due is None:
        return Expectation(position, "no_due_date")
    day = due
    if usual:
        day = date.fromordinal(max(1, min(due.toordinal() + usual, _LAST_DAY)))
        day = max(day, min(today, due)) if usual < 0 else day  # an early payer is not behind until the due date
    if (today - day).days > DOUBTFUL_AFTER_DAYS:
        return Expectation(position, "long_overdue", None, usual)
    return Expectation(position, "due_date" if usual is None else "usual_lateness", day, usual)
