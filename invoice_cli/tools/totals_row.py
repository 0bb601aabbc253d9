"""Sums as a row of a result. A sum with an unknown term is unknown."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from operator import attrgetter

from msgspec import UNSET, UnsetType

from invoice_cli.ledger.money import Money, known, percent, ratio, rounded
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.records import Entry
from invoice_cli.ledger.totals import Totals, add_up, collected, grouped, unapplied_credit
from invoice_cli.tools.results import AFTER, SALES, Row
from invoice_cli.tools.selection import Selection

Sum = Money | UnsetType | None
Ratio = Decimal | UnsetType | None

# What a report of open items cannot tell, whatever its rows add up to.
_NEEDS_EVERY_INVOICE = ("paid", "credited", "average_invoice", *SALES, *(name + AFTER for name in SALES))


class TotalsRow(Row, kw_only=True):
    # A group has one of these four.
    customer: str | UnsetType | None = UNSET
    period: Period | UnsetType | None = UNSET
    state: str | UnsetType = UNSET
    tax_rate: Ratio = UNSET

    currency: str | None
    count: int
    invoiced: Money | None
    paid: Money | None = None
    credited: Money | None
    open_count: int | None = None
    outstanding: Money | None = None
    overdue_count: int | None = None
    overdue: Money | None = None
    overdue_percent: Decimal | None = None
    no_due_date: Money
    overpaid: Money | None = None
    unapplied_credit: Money
    net: Money | None = None
    written_off: Money | None = None
    paid_short: Money
    draft_count: int
    draft_total: Money
    void_count: int
    void_total: Money
    unknown_count: int | UnsetType = UNSET
    known_outstanding: Sum = UNSET
    known_overdue: Sum = UNSET

    # In a summary.
    base: Sum = UNSET
    tax: Sum = UNSET
    withholding: Sum = UNSET
    settled_count: int | UnsetType = UNSET
    average_days_to_pay: Ratio = UNSET
    weighted_days_to_pay: Ratio = UNSET
    average_days_late: Ratio = UNSET
    last_payment_date: date | UnsetType | None = UNSET
    invoiced_less_credit_notes: Sum = UNSET
    base_less_credit_notes: Sum = UNSET
    tax_less_credit_notes: Sum = UNSET
    withholding_less_credit_notes: Sum = UNSET

    # With the `paid` filter.
    collected: Sum = UNSET
    payment_count: int | UnsetType = UNSET
    collected_less_credit_notes: Sum = UNSET

    # With groups.
    group_count: int | UnsetType = UNSET
    tied_count: int | UnsetType = UNSET  # groups that share the first place
    has_other_currencies: bool | UnsetType = UNSET  # so that its days and counts are not all of the customer's
    invoiced_percent: Ratio = UNSET
    outstanding_percent: Ratio = UNSET
    running_outstanding: Sum = UNSET
    running_percent: Ratio = UNSET

    disputed: Money | None = None
    average_invoice: Sum = UNSET
    dso: Ratio = UNSET
    dso_receivables: Sum = UNSET
    dso_invoiced: Sum = UNSET

    # In a summary, of the paid invoices that have a due date and a payment date.
    late_count: int | UnsetType = UNSET
    on_time_count: int | UnsetType = UNSET
    late_percent: Ratio = UNSET
    on_time_percent: Ratio = UNSET

    # Where there are any.
    credit_note_count: int | UnsetType = UNSET
    credit_note_total: Sum = UNSET

    share_percent: Ratio = UNSET  # one customer's part of the measure


class Overall(Row, kw_only=True):
    """Counts and days, which unlike amounts can be taken over every currency."""

    count: int
    settled_count: int
    average_days_to_pay: Decimal | None
    average_days_late: Decimal | None
    late_count: int
    on_time_count: int
    late_percent: Decimal | None
    on_time_percent: Decimal | None


def overall(chosen: Selection) -> Overall:
    return Overall.like(totals_row(chosen, None, add_up(chosen.positions)))


def totals_by_currency(chosen: Selection, *, detailed: bool = True) -> list[TotalsRow]:
    return [
        totals_row(chosen, currency, add_up(members), members, credit, detailed=detailed)
        for currency, members, credit in chosen.currencies()
    ]


def totals_row(
    chosen: Selection,
    currency: str | None,
    sums: Totals,
    members: Sequence[Position] = (),
    credit: Sequence[Position] = (),
    *,
    detailed: bool = True,
) -> TotalsRow:
    """The members are needed only for the cash of a `paid` period. The credit beside them is added to the sums."""
    ledger = chosen.books.ledger
    if credit:
        sums.unapplied_credit += unapplied_credit(credit)
    row = TotalsRow(
        currency=currency,
        count=sums.count,
        invoiced=known(sums.invoiced, currency),
        credited=known(sums.credited, currency),
        no_due_date=known(sums.no_due_date, currency),
        unapplied_credit=known(sums.unapplied_credit, currency),
        paid_short=known(sums.paid_short, currency),
        draft_count=sums.draft_count,
        draft_total=known(sums.draft_total, currency),
        void_count=sums.void_count,
        void_total=known(sums.void_total, currency),
    )
    _add_balances(row, sums)
    if sums.credit_note_count:
        row.credit_note_count, row.credit_note_total = sums.credit_note_count, known(sums.credit_note_total, currency)
        row.invoiced_less_credit_notes = known(sums.invoiced - sums.credit_note_total, currency)
    if detailed:
        _add_tax(row, sums, has_withholding=ledger.has_withholding)
        _add_averages(row, sums)
    if period := chosen.paid_period:
        row.collected, row.payment_count = cash(collected(members, period), currency)
        if used := sum(entry.amount_cents for entry in collected(members, period, credit_notes=True)):
            row.collected_less_credit_notes = Money(row.collected.units - used, currency)
    if ledger.reading.open_items_only:
        for name in _NEEDS_EVERY_INVOICE:
            if getattr(row, name) is not UNSET:
                setattr(row, name, None)
    return row


def _add_balances(row: TotalsRow, sums: Totals) -> None:
    currency = row.currency
    outstanding, overdue = known(sums.outstanding, currency), known(sums.overdue, currency)
    if not sums.unknown_paid_count:
        row.paid, row.written_off = known(sums.paid, currency), known(sums.written_off, currency)
    if sums.unknown_balance_count:
        row.unknown_count, row.known_outstanding, row.known_overdue = sums.unknown_balance_count, outstanding, overdue
        return
    row.open_count, row.outstanding, row.net = sums.open_count, outstanding, known(sums.net, currency)
    row.disputed, row.overpaid = known(sums.disputed, currency), known(sums.overpaid, currency)
    if sums.knows_overdue:
        row.overdue_count, row.overdue = sums.overdue_count, overdue
        row.overdue_percent = percent(sums.overdue, sums.outstanding)


def _add_tax(row: TotalsRow, sums: Totals, *, has_withholding: bool) -> None:
    def less(whole: Money | None, credited: int) -> Money | None:
        return None if whole is None or sums.unknown_credit_note_tax_count else Money(whole.units - credited, currency)

    currency = row.currency
    row.base = None if sums.unknown_tax_count else known(sums.base, currency)
    row.tax = None if sums.unknown_tax_count else known(sums.tax, currency)
    row.withholding = known(sums.withholding, currency) if has_withholding else None
    if sums.credit_note_count:
        row.base_less_credit_notes = less(row.base, sums.credit_note_base)
        row.tax_less_credit_notes = less(row.tax, sums.credit_note_tax)
        row.withholding_less_credit_notes = less(row.withholding, sums.credit_note_withholding)


def _add_averages(row: TotalsRow, sums: Totals) -> None:
    row.average_invoice = Money(rounded(sums.invoiced, sums.count), row.currency) if sums.count else None
    row.settled_count = sums.settled_count
    row.average_days_to_pay = ratio(sums.days_to_pay, sums.settled_count, 1)
    row.weighted_days_to_pay = ratio(sums.weighted_days_to_pay, sums.settled_total, 1)
    row.average_days_late = ratio(sums.days_late, sums.settled_with_due_count, 1)
    row.late_count, row.on_time_count = sums.late_count, sums.settled_with_due_count - sums.late_count
    row.late_percent = percent(row.late_count, sums.settled_with_due_count)
    row.on_time_percent = percent(row.on_time_count, sums.settled_with_due_count)
    row.last_payment_date = sums.last_payment


class Credit(Row, kw_only=True):
    customer: str | None
    currency: str | None
    unapplied_credit: Money


def credit_of(customers: set[str | None], positions: list[Position]) -> list[Credit]:
    notes = (p for p in positions if p.state == "credit_note" and p.balance and p.invoice.customer in customers)
    return [
        Credit(customer=customer, currency=currency, unapplied_credit=Money(unapplied_credit(own), currency))
        for (customer, currency), own in grouped(notes, attrgetter("invoice.customer", "invoice.currency")).items()
    ]


def cash(entries: Iterable[Entry], currency: str | None) -> tuple[Money, int]:
    """What came in, net of refunds, and in how many payments."""
    amounts = [entry.amount_cents for entry in entries]
    return Money(sum(amounts), currency), sum(amount >= 0 for amount in amounts)
