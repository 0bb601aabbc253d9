"""Telling which deposits the books already hold. Each payment in the books explains one deposit.

This is for deposits that are not yet kept. Once one is, `ledger.catching_up` counts it, and it comes here as claimed.
The rules stand in the order that they are tried, the surest first.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from functools import cache

from invoice_cli.ledger.catching_up import USUAL_LAG, is_close
from invoice_cli.ledger.records import Invoice
from invoice_cli.matching.clues import Clues
from invoice_cli.matching.combinations import adding_up_to
from invoice_cli.matching.proposal import Proposal, equal_balances, equal_payments, may_include, with_excess
from invoice_cli.matching.receivables import AmountIndex, Payment, Receivable, sets_making
from invoice_cli.matching.tolerances import LATE_PAYMENT, LATEST_ENTRY, MOST_SEARCHED, is_less_a_fee, is_round

SAME_DAY = timedelta(0)


def on_named_invoices(clues: Clues, lag: timedelta) -> Sequence[Payment]:
    """Dated payments, on the invoices that the deposit names, that add up to it."""
    near = [one for one in _paid_on(clues.quoted + clues.hinted, clues) if one.is_within(lag, clues.entry)]
    return _adding_up(clues.entry.amount, near)


def on_payers_account(clues: Clues, lag: timedelta) -> Sequence[Payment]:
    """Dated payments by the same customer: one of this amount, or one day's that add up to it."""
    deposit = clues.entry
    if not clues.accounts or clues.quotes_open_invoice():
        return ()
    for day in _days_around(deposit.date, lag):
        entered = _entered_on(day, clues)
        if entered and (found := _adding_up(deposit.amount, entered)):
            return found
    return ()


def in_one_sum(payment: Payment, deposits: list[Clues], statement_start: date) -> list[Clues]:
    """Which of the deposits that quote an invoice are in a payment on it.

    They are the earliest few that add up to it, or one equal to it, or the one that gave it its date.
    """
    eligible = [clues for clues in deposits if payment.could_hold(clues.entry)]
    if payment.date is not None:
        eligible = [clues for clues in eligible if clues.entry.date - payment.date <= USUAL_LAG]
    total = 0
    for count, clues in enumerate(eligible, 1):
        total += clues.entry.amount
        if total == payment.unclaimed and count > 1:
            return eligible[:count]
    equal = [clues for clues in eligible if clues.entry.amount == payment.unclaimed]
    if payment.date is None and len(equal) == 1 and _may_be_next_instalment(equal[0], payment, statement_start):
        return []
    last = [one for one in eligible if one.entry.date == payment.date and one.entry.amount < payment.unclaimed]
    return (equal or last)[:1]


def on_settled_invoices(clues: Clues) -> Sequence[Payment]:
    """The quoted invoices need nothing more, so the books may differ by a fee or an excess, or give no date."""
    deposit = clues.entry
    if not clues.quoted or clues.quotes_open_invoice():
        return ()
    payments = _paid_on(clues.quoted, clues)
    held = sum(payment.unclaimed for payment in payments)
    if not payments:
        return ()
    if deposit.amount > held and (rest := _adding_up(deposit.amount - held, _paid_on(clues.hinted, clues))):
        return payments + rest
    if deposit.amount != held and equal_balances(clues):
        return ()
    is_closed_that_day = all(one.date == deposit.date and clues.is_payer_of(one.receivable) for one in payments)
    is_overpaid = is_closed_that_day and deposit.amount <= 2 * held  # and the books left the excess out
    return payments if deposit.amount < held or is_close(deposit.amount, held) or is_overpaid else ()


def with_nothing_open_to_fit(clues: Clues, quotes: Mapping[Receivable, int]) -> Sequence[Payment]:
    """Where no open invoice has this amount, a payment with a distant date or none is explanation enough.

    Not one on an invoice that a waiting deposit `quotes`, which would then pass for new money.
    """
    if clues.quoted or not clues.payer.is_sure or equal_balances(clues):
        return ()
    payments = [one for one in plausible_payments(clues) if not (one.receivable.balance and quotes[one.receivable])]
    hinted = [payment for payment in payments if payment.receivable in clues.hinted]
    return (hinted or payments)[-1:]


def by_day_and_amount(clues: Clues, everyone: AmountIndex) -> Sequence[Payment]:
    """The only payment of this amount around this day, for a deposit that names nobody in the books."""
    if clues.accounts or clues.quoted or clues.payer.is_processor:
        return ()
    lag = SAME_DAY if clues.payer.is_named else USUAL_LAG
    is_common = len(everyone.payments.get(clues.entry.amount, ())) >= MOST_SEARCHED
    equal = [] if is_common else everyone.payments_equal_to(clues.entry)
    near = [payment for payment in equal if payment.is_within(lag, clues.entry)]
    return near if len(near) == 1 else ()


def open_invoices_it_fits(clues: Clues) -> list[Receivable]:
    """What a deposit could as well be paying, where the books' payment has a distant date or none."""
    amount, owing = clues.entry.amount, clues.owing()
    if clues.quoted:
        # A standing order may go on quoting an invoice that was paid long ago.
        is_stale = all(_lateness(one, clues) > LATEST_ENTRY for one in clues.quoted)
        return [one for one in clues.quoted if one.balance] or (equal_balances(clues) if is_stale else [])
    fitting = [one for one in owing if is_less_a_fee(amount, one.balance) or one.may_take_as_a_part(amount)]
    return next(iter(sets_making(amount, owing)), fitting)


def invoices_that_may_hold(clues: Clues, proposal: Proposal) -> tuple[Invoice, ...]:
    """Those with a payment that no deposit explains, and that this one may be."""
    shares = with_excess(proposal.shares, clues)
    payments = [one for owed, share in shares for one in _paid_on([owed], clues) if may_include(one, share, clues)]
    if not clues.quotes_open_invoice():
        that_day = [one for one in _entered_on(clues.entry.date, clues) if is_close(clues.entry.amount, one.unclaimed)]
        payments += plausible_payments(clues)[-1:] or that_day[-1:] or undated_sum(clues)
    holders = [payment.receivable for payment in payments]
    holders += [owed for owed, share in shares if owed.may_have_had(share)]
    return tuple(receivable.invoice for receivable in dict.fromkeys(holders))


def plausible_payments(clues: Clues) -> list[Payment]:
    """The payer's payments of this amount that could be this deposit by their dates, oldest invoice first."""
    return [payment for payment in equal_payments(clues) if _is_plausible(payment, clues)]


def undated_payments(clues: Clues) -> list[Payment]:
    """Newest invoice first, as old ones were more likely paid before the statement starts."""
    return [payment for payment in reversed(_entered_on(None, clues)) if _is_plausible(payment, clues)]


def larger_payments(clues: Clues) -> list[Payment]:
    """The payer's that may be this deposit and others in one sum, which has the last one's date or none."""
    deposit = clues.entry
    days = [day for day in _days_around(deposit.date, LATEST_ENTRY) if deposit.date - day <= USUAL_LAG]
    payments = [one for account in clues.accounts for day in days for one in account.entered_on(day, deposit)]
    payments += undated_payments(clues) if is_round(deposit.amount) else []
    return [payment for payment in payments if payment.unclaimed > deposit.amount]


def undated_sum(clues: Clues) -> list[Payment]:
    return _adding_up(clues.entry.amount, undated_payments(clues))


@cache
def _days_around(day: date, lag: timedelta) -> list[date]:
    """The nearest first."""
    return [day + timedelta(days) for days in sorted(range(-lag.days, lag.days + 1), key=abs)]


def _entered_on(day: date | None, clues: Clues) -> list[Payment]:
    payments = []
    for account in clues.accounts:
        payments += account.entered_on(day, clues.entry)
    return payments


def _paid_on(receivables: Iterable[Receivable], clues: Clues) -> list[Payment]:
    return [payment for receivable in receivables for payment in receivable.able_to_hold(clues.entry)]


def _may_be_next_instalment(clues: Clues, payment: Payment, statement_start: date) -> bool:
    """What is left is a multiple of what was paid, and that may have come before the statement starts."""
    receivable = payment.receivable
    if any(other.date and other.date >= clues.entry.date for other in receivable.payments):
        return False  # the books have got past this deposit's day
    left = receivable.balance + receivable.allocated
    return receivable.balance > 0 and left % payment.unclaimed == 0 and receivable.is_issued_by(statement_start)


def _is_plausible(payment: Payment, clues: Clues) -> bool:
    if not payment.receivable.could_be_paid_by(clues.entry):
        return False
    if payment.date is not None:
        return payment.date - clues.entry.date <= LATEST_ENTRY
    return _lateness(payment.receivable, clues) <= LATE_PAYMENT


def _lateness(receivable: Receivable, clues: Clues) -> timedelta:
    return clues.entry.date - (receivable.invoice.due_date or receivable.invoice.issue_date or clues.entry.date)


def _adding_up(amount: int, payments: list[Payment]) -> list[Payment]:
    if not payments:
        return []
    equal = [payment for payment in payments if payment.unclaimed == amount]
    if equal:
        return equal[:1]
    found = adding_up_to(amount, [payment.unclaimed for payment in payments])
    return [payments[index] for index in found[0]] if found else []
