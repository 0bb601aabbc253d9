"""Credit notes. One that names an invoice comes off it; any other is the customer's unapplied credit."""

from collections import Counter
from collections.abc import Iterator

from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import Entry, Invoice
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reconcile.index import Index
from invoice_cli.reading.reconcile.joining import sort_unjoined
from invoice_cli.reading.reconcile.listing import Listing
from invoice_cli.reading.reconcile.paid import left_to_pay, sum_of, take_off_inferred_paid
from invoice_cli.reading.reconcile.payments import PaymentRow


def apply_credit_notes(
    listings: list[Listing], invoices: list[Invoice], index: Index, inferred: set[int], inquiry: Inquiry
) -> None:
    notes = list(_open_notes(listings, invoices))
    if not notes:
        return
    already_taken = Counter(
        (invoice.customer, entry.amount_cents) for invoice in invoices for entry in invoice.credits or ()
    )
    unjoined: list[PaymentRow] = []
    notes_of: dict[int, Invoice] = {}
    for listing, row, note in notes:
        named = listing.rows.get("applies_to")[row]
        has_own_series = listing.view.role == "credits"
        invoice = index.find(named or (None if has_own_series else note.invoice_number), note.customer, note.issue_date)
        if invoice is not None and invoice.type is None and not index.is_another_customer(note.customer, invoice):
            note.customer = note.customer or invoice.customer
            _apply(note, invoice, is_inferred=id(invoice) in inferred)
        elif named and not note.customer:
            unjoined.append(PaymentRow(listing.rows, row, note.total_cents, False, "credit"))
            notes_of[id(unjoined[-1])] = note
        elif already_taken[note.customer, note.total_cents]:
            already_taken[note.customer, note.total_cents] -= 1
            _use(note, note.total_cents)
    if ignored := {id(notes_of[id(credit)]) for credit in sort_unjoined(unjoined, inquiry)["ignore"]}:
        invoices[:] = [invoice for invoice in invoices if id(invoice) not in ignored]


def _open_notes(listings: list[Listing], invoices: list[Invoice]) -> Iterator[tuple[Listing, int, Invoice]]:
    """Those whose own row does not say what has become of them."""
    counted = {id(invoice) for invoice in invoices if invoice.type}
    for listing in listings:
        if not counted or listing.view.is_store:
            continue
        for row, note in enumerate(listing.invoices):
            if id(note) not in counted or note.status in NOT_ISSUED or listing.rows.get("balance")[row] is not None:
                continue
            is_marked_applied = id(note) in listing.inferred and listing.rows.get("applies_to")[row]
            if is_marked_applied:
                note.status, note.paid_cents, note.payments = None, 0, None
            if not note.paid_cents:
                yield listing, row, note


def _use(note: Invoice, amount: int) -> None:
    if amount:
        note.credits = (Entry(amount, note.issue_date),)


def _apply(note: Invoice, invoice: Invoice, *, is_inferred: bool) -> None:
    if note.currency != invoice.currency:
        return
    is_told_twice = sum_of(entry for entry in invoice.credits or () if entry.date is None) >= note.total_cents
    if is_told_twice or invoice.status == "void":
        _use(note, note.total_cents)
        return
    if is_inferred:
        take_off_inferred_paid(invoice, note.total_cents)
    amount = min(note.total_cents, max(0, left_to_pay(invoice)))
    if amount:
        invoice.credits = (*(invoice.credits or ()), Entry(amount, note.issue_date))
    _use(note, amount)
