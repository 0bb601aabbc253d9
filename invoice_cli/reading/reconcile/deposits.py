"""Payments seen at the bank. They come on top of the books' own, until the books catch up."""

from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import Entry, Invoice
from invoice_cli.reading.reconcile.paid import amount_to_pay, set_payments, sum_of
from invoice_cli.reading.reconcile.payments import Payment

_DAYS_APART = 10  # between the bank's date and the one in the books


def apply_deposits(joined: list[tuple[Invoice, list[Payment]]]) -> None:
    for invoice, deposits in joined:
        if invoice.status in NOT_ISSUED:
            continue
        deposits = sorted(deposits, key=lambda deposit: (deposit.day is None, deposit.day))
        new = _new_entries(invoice, deposits)
        held = _dated_by(invoice.all_payments(), deposits, sum(deposit.amount for deposit in deposits) - sum_of(new))
        # Part paid by an unknown amount stays unknown, unless the bank shows all of it.
        is_unknown = invoice.paid_cents is None and invoice.status == "partial"
        if (held or new) and not (is_unknown and sum_of(new) < amount_to_pay(invoice)):
            set_payments(invoice, (*held, *new))


def _new_entries(invoice: Invoice, deposits: list[Payment]) -> list[Entry]:
    if invoice.status == "paid":
        return []
    has_running_total = all(deposit.value("paid_to_date") is not None for deposit in deposits)
    return _beyond_the_books(invoice, deposits) if has_running_total else _not_yet_held(invoice, deposits)


def _dated_by(own: tuple[Entry, ...], deposits: list[Payment], caught_up: int) -> list[Entry]:
    """Where the books hold the earliest deposits as one undated sum, the bank gives those parts their dates."""
    if len(own) != 1 or own[0].date is not None or not 0 < caught_up <= own[0].amount_cents:
        return list(own)
    entries = [Entry(own[0].amount_cents - caught_up)]
    for deposit in deposits:
        entries.append(Entry(min(deposit.amount, caught_up), deposit.day))
        caught_up -= entries[-1].amount_cents
    return [entry for entry in entries if entry.amount_cents]


def _beyond_the_books(invoice: Invoice, deposits: list[Payment]) -> list[Entry]:
    """Each row says what had been paid once it was counted, so the books lack only the newest."""
    lacking = max(int(deposit.value("paid_to_date") or 0) for deposit in deposits) - (invoice.paid_cents or 0)
    entries: list[Entry] = []
    for deposit in reversed(deposits):
        if lacking > 0:
            entries.insert(0, Entry(min(deposit.amount, lacking), deposit.day))
            lacking -= deposit.amount
    return entries


def _not_yet_held(invoice: Invoice, deposits: list[Payment]) -> list[Entry]:
    own, paid = list(invoice.all_payments()), invoice.paid_cents or 0
    new = []
    for deposit in deposits:
        twin = next((entry for entry in own if _holds(entry, deposit)), None)
        if twin is None:
            new.append(deposit.entry())
        else:
            own[own.index(twin)] = Entry(twin.amount_cents - deposit.amount, twin.date)
    if paid == sum(deposit.amount for deposit in deposits) and not invoice.payments:
        return []
    while new and paid and paid + sum_of(new) > amount_to_pay(invoice):
        new.pop(0)  # the books' lump sum must include it
    return new


def _holds(entry: Entry, deposit: Payment) -> bool:
    if entry.date is None or deposit.day is None:
        return entry.amount_cents == deposit.amount
    if entry.amount_cents == deposit.amount:
        return abs((entry.date - deposit.day).days) <= _DAYS_APART
    return entry.amount_cents > deposit.amount and entry.date >= deposit.day
