"""Sums over positions of one currency."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import repeat
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import astuple

from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import NOT_INVOICED, NOT_ISSUED, Position, last_due_date
from invoice_cli.ledger.records import Entry

Item = TypeVar("Item")
Key = TypeVar("Key")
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
    disputed: int = 0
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
    late_count: int = 0
    days_late: int = 0
    last_payment: date | None = None

    @property
    def knows_overdue(self) -> bool:
        """Where no open invoice has a due date, nothing is known to be either late or on time."""
        return not self.unknown_balance_count and (self.outstanding == 0 or self.outstanding != self.no_due_date)

    @property
    def net(self) -> int:
        return self.outstanding - self.overpaid - self.unapplied_credit


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """A name with no members gives an empty list."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def by_currency(positions: Iterable[Position]) -> dict[str | None, list[Position]]:
    return grouped(positions, attrgetter("invoice.currency"))


def by_customer(positions: Iterable[Position]) -> dict[str | None, list[Position]]:
    return grouped(positions, attrgetter("invoice.customer"))


def add_up(positions: Iterable[Position]) -> Totals:
    sums = Totals()
    _add_each(repeat(sums), positions)
    return sums


def add_up_by(names: Iterable[Key], positions: list[Position]) -> dict[Key, Totals]:
    """Each position goes to the totals of its own name. In the books' order, which is kinder to the cache."""
    sums: dict[Key, Totals] = defaultdict(Totals)
    _add_each(map(sums.__getitem__, names), positions)
    return dict(sums)


def _add_each(totals: Iterable[Totals], positions: Iterable[Position]) -> None:
    for position, sums in zip(positions, totals, strict=False):
        invoice, state = position.invoice, position.state
        if state in NOT_INVOICED:
            _add_other_document(sums, position)
            continue
        sums.count += 1
        sums.invoiced += invoice.total_cents
        if position.paid:
            sums.paid += position.paid
        if position.credited:
            sums.credited += position.credited
        if not invoice.total_cents and invoice.is_debit:  # asking every invoice would slow this loop
            sums.count -= 1
        elif invoice.tax_cents is None:
            sums.unknown_tax_count += 1
        else:
            sums.tax += invoice.tax_cents
            sums.base += invoice.base()
        if invoice.withholding_cents:
            sums.withholding += invoice.withholding_cents
        if position.balance != 0:
            _add_balance(sums, position)
        if position.last_payment is not None:
            _add_payment_day(sums, position, position.last_payment)


def _add_other_document(sums: Totals, position: Position) -> None:
    invoice = position.invoice
    if position.state == "draft":
        sums.draft_count += 1
        sums.draft_total += invoice.total_cents
    elif position.state == "void":
        sums.void_count += 1
        sums.void_total += invoice.total_cents
    else:
        sums.unapplied_credit += position.balance or 0
        if invoice.is_on_account:
            return
        sums.credit_note_count += 1
        sums.credit_note_total += invoice.total_cents
        sums.credit_note_base += invoice.base()
        sums.credit_note_tax += invoice.tax_cents or 0
        sums.credit_note_withholding += invoice.withholding_cents or 0
        sums.unknown_credit_note_tax_count += invoice.tax_cents is None


def _add_balance(sums: Totals, position: Position) -> None:
    balance, outstanding = position.balance, position.outstanding
    sums.written_off += position.written_off
    if balance is None:
        sums.unknown_paid_count += 1
        sums.unknown_balance_count += outstanding is None
    elif outstanding:
        sums.open_count += 1
        sums.outstanding += outstanding
        if position.days_overdue:
            sums.overdue_count += 1
            sums.overdue += position.overdue if position.instalments else outstanding
        elif position.days_overdue is None:
            sums.no_due_date += outstanding
        if position.invoice.chasing == "disputed":
            sums.disputed += outstanding
    elif balance < 0:
        sums.overpaid -= balance
    else:
        sums.paid_short += balance - position.written_off


def _add_payment_day(sums: Totals, position: Position, paid_on: date) -> None:
    invoice = position.invoice
    if sums.last_payment is None or paid_on > sums.last_payment:
        sums.last_payment = paid_on
    if position.state != "paid":
        return
    if invoice.issue_date is not None:
        days = (paid_on - invoice.issue_date).days
        sums.settled_count += 1
        sums.settled_total += invoice.total_cents
        sums.days_to_pay += days
        sums.weighted_days_to_pay += days * invoice.total_cents
    if due := last_due_date(invoice):
        sums.settled_with_due_count += 1
        if paid_on > due:
            sums.late_count += 1
            sums.days_late += (paid_on - due).days


def combine(parts: Iterable[Totals]) -> Totals:
    """The totals of several disjoint groups."""
    *columns, last_payments = zip(astuple(Totals()), *map(astuple, parts), strict=True)
    return Totals(*map(sum, columns), last_payment=max(filter(None, last_payments), default=None))  # type: ignore[misc, arg-type]


def unapplied_credit(positions: Iterable[Position]) -> int:
    return sum(position.balance or 0 for position in positions if position.state == "credit_note")


def age(positions: Iterable[Position]) -> dict[str, int]:
    """The outstanding amount in each of BUCKETS."""
    amounts = [0] * len(BUCKETS)
    for position in positions:
        for part in position.instalments or (position,):
            if part.outstanding:
                days = part.days_overdue
                amounts[-1 if days is None else bisect_left(BUCKET_EDGES, days)] += part.outstanding
    return dict(zip(BUCKETS, amounts, strict=True))


def collected(positions: Iterable[Position], period: Period, *, credit_notes: bool = False) -> Iterator[Entry]:
    """The cash received or refunded in the period, or what was refunded or applied of credit notes."""
    for position in positions:
        payments, state = position.invoice.payments, position.state
        if payments and state not in NOT_ISSUED and (state == "credit_note") == credit_notes:
            for entry in payments:
                if period.holds(entry.date):
                    yield entry
