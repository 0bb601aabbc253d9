"""Sums over positions of one currency. A sum with an unknown term is unknown."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from msgspec import Struct
from msgspec.structs import astuple

from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import NOT_ISSUED, Position
from invoice_cli.ledger.records import Entry

BUCKETS = ("current", "days_1_30", "days_31_60", "days_61_90", "days_over_90", "no_due_date")
BUCKET_EDGES = (0, 30, 60, 90)


class Totals(Struct, gc=False):
    """Sums of what is known, with counts of what is not. `count` and `invoiced` are of issued invoices."""

    count: int = 0
    invoiced: int = 0
    paid: int = 0
    credited: int = 0
    unknown_paid_count: int = 0
    open_count: int = 0
    outstanding: int = 0
    unknown_balance_count: int = 0
    overdue_count: int = 0
    overdue: int = 0
    no_due_date: int = 0
    overpaid: int = 0
    unapplied_credit: int = 0
    written_off: int = 0
    paid_short: int = 0
    draft_count: int = 0
    draft_total: int = 0
    void_count: int = 0
    void_total: int = 0
    base: int = 0
    tax: int = 0
    unknown_tax_count: int = 0
    withholding: int = 0
    credit_note_count: int = 0
    credit_note_total: int = 0
    credit_note_base: int = 0
    credit_note_tax: int = 0
    credit_note_withholding: int = 0
    unknown_credit_note_tax_count: int = 0
    settled_count: int = 0
    settled_total: int = 0
    days_to_pay: int = 0
    weighted_days_to_pay: int = 0
    settled_with_due_count: int = 0
    days_late: int = 0
    last_payment: date | None = None

    @property
    def net(self) -> int:
        return self.outstanding - self.overpaid - self.unapplied_credit


def by_currency(positions: Iterable[Position]) -> dict[str | None, list[Position]]:
    groups = defaultdict(list)
    for position in positions:
        groups[position.invoice.currency].append(position)
    return groups


def add_up(positions: Iterable[Position]) -> Totals:
    sums = Totals()
    for position in positions:
        invoice, state, balance = position.invoice, position.state, position.balance
        total = invoice.total_cents
        if state == "draft":
            sums.draft_count += 1
            sums.draft_total += total
            continue
        if state == "void":
            sums.void_count += 1
            sums.void_total += total
            continue
        if state == "credit_note":
            sums.unapplied_credit += balance or 0
            sums.credit_note_count += 1
            sums.credit_note_total += total
            sums.credit_note_base += invoice.base()
            sums.credit_note_tax += invoice.tax_cents or 0
            sums.credit_note_withholding += invoice.withholding_cents or 0
            sums.unknown_credit_note_tax_count += invoice.tax_cents is None
            continue

        sums.count += 1
        sums.invoiced += total
        if position.paid:
            sums.paid += position.paid
        if position.credited:
            sums.credited += position.credited
        if invoice.tax_cents is None:
            sums.unknown_tax_count += 1
        else:
            sums.tax += invoice.tax_cents
            sums.base += invoice.base()
        if invoice.withholding_cents:
            sums.withholding += invoice.withholding_cents

        if balance is None:
            sums.unknown_paid_count += 1
            sums.unknown_balance_count += position.outstanding is None
        elif position.outstanding:
            sums.open_count += 1
            sums.outstanding += balance
            if position.days_overdue:
                sums.overdue_count += 1
                sums.overdue += balance
            elif position.days_overdue is None:
                sums.no_due_date += balance
        elif balance < 0:
            sums.overpaid -= balance
        elif state == "uncollectible":
            sums.written_off += balance
        elif balance:
            sums.paid_short += balance

        if (paid_on := position.last_payment) is not None:
            if sums.last_payment is None or paid_on > sums.last_payment:
                sums.last_payment = paid_on
            if state == "paid" and invoice.issue_date is not None:
                days = (paid_on - invoice.issue_date).days
                sums.settled_count += 1
                sums.settled_total += total
                sums.days_to_pay += days
                sums.weighted_days_to_pay += days * total
                if invoice.due_date is not None:
                    sums.settled_with_due_count += 1
                    if paid_on > invoice.due_date:
                        sums.days_late += (paid_on - invoice.due_date).days
    return sums


def combine(parts: list[Totals]) -> Totals:
    """The totals of several disjoint groups."""
    *columns, last_payments = zip(*map(astuple, parts), strict=True)
    return Totals(*map(sum, columns), last_payment=max(filter(None, last_payments), default=None))  # type: ignore[misc, arg-type]


def age(positions: Iterable[Position]) -> list[int]:
    """The outstanding amount in each of BUCKETS."""
    amounts = [0] * len(BUCKETS)
    for position in positions:
        if position.outstanding:
            days = position.days_overdue
            amounts[-1 if days is None else bisect_left(BUCKET_EDGES, days)] += position.outstanding
    return amounts


def collected(positions: Iterable[Position], period: Period, *, credit_notes: bool = False) -> Iterator[Entry]:
    """The cash received in the period, or what was refunded or applied of credit notes."""
    for position in positions:
        if position.last_payment and position.state not in NOT_ISSUED:
            is_wanted = (position.state == "credit_note") == credit_notes
            yield from (e for e in position.invoice.payments or () if is_wanted and period.holds(e.date))
