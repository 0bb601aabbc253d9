"""One table's rows as invoices, with each row's amounts, statuses and dates held to each other.

Each step goes down only the columns that it needs, and only if the table has them.
"""

from functools import cache
from typing import Any, NamedTuple

from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import Entry, Instalment, Invoice
from invoice_cli.reading.cells.terms import Terms
from invoice_cli.reading.checks.sums import ROUNDING, balance_gap
from invoice_cli.reading.doubts import examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.fields import CHASING_MEANINGS
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reconcile.listing import Listing
from invoice_cli.reading.reconcile.paid import amount_to_pay, debit, implied_paid, set_payments, sum_of
from invoice_cli.reading.reconcile.taxes import add_tax
from invoice_cli.text import excerpt

_STATUS_ORDER = ("void", "draft", "uncollectible", "paid", "partial", "open")
_LATER = ("last_reminder", "reminder_level", "order_number", "payment_reference")
# For each way in which a row can contradict itself, the field whose cell is quoted.
_FAULTS = {
    "no-total": "total",
    "negative-total": "total",
    "negative-paid": "paid",
    "negative-payments": "payments",
    "wrong-paid": "paid",
    "wrong-balance": "balance",
    "negative-balances": "balance",
    "overpaid-at-zero": "paid",
    "dated-but-due": "paid_date",
    "dated-but-unpaid": "paid_date",
    "part-used-credit": "payment_status",
    "overused-credit": "paid",
    "paid-in-other-currency": "paid",
}


class _Standing(NamedTuple):
    status: Any
    chasing: Any
    is_credit: bool


def list_invoices(rows: Rows, inquiry: Inquiry) -> Listing:
    """Each stage needs the one before: the total, what comes off it, what was paid, and what a balance adds to that.

    Only then is an unstated payment implied, dated or undone. Faults gather by a key of `_FAULTS`, to be asked last.
    """
    listing = Listing(rows, _as_written(rows))
    _require_totals(listing)
    _turn_negative_balances(listing, inquiry)
    _add_details(listing)
    add_tax(listing, inquiry)
    _finish_totals(listing, inquiry)
    _add_due_dates(listing)
    _split_off_first_instalments(listing)
    _add_credits(listing)
    _add_paid(listing)
    _hold_to_balance(listing, inquiry)
    _fill_in_paid(listing)
    _date_payments(listing)
    _undo_payments(listing)
    _use_part_used_credits(listing, inquiry)
    _keep_out_of_sales(listing)
    _hold_payments_to_totals(listing, inquiry)
    _ask_about_faults(listing, inquiry)
    return listing


def _ask_about_faults(listing: Listing, inquiry: Inquiry) -> None:
    """One doubt for each kind, at its first row."""
    view = listing.view
    headers = {field: view.header(field) for field in view.reading.columns if view.has(field)}
    for kind, found in listing.faults.items():
        rows = [row for row in map(listing.rows.origins.__getitem__, found) if row not in listing.rows.in_doubt]
        if not rows:
            continue
        field = next(filter(view.has, (_FAULTS[kind], "status" if "credit" in kind else "", view.amount_field)))
        cell, numbers = excerpt(str(view.cell(field, rows[0]))), [view.cell("number", row) for row in rows[1:]]
        details: dict[str, Any] = headers | {"cell": repr(cell) if cell else "the value", "word": cell}
        details["also"] = f", and so is that of {examples(numbers)}" if any(numbers) else ""
        details["row"] = view.row_text(rows[0])
        details["rows"] = view.row_text(rows[0]) if len(rows) == 1 else f"blank {headers[field]}"
        inquiry.ask(kind, view, view.place(rows[0], headers[field]), count=len(rows), **details)


@cache
def _standing(meanings: tuple[str, ...] | None, has_paid_date: bool) -> _Standing:
    found = set(meanings or ())
    chasing = next((meaning for meaning in CHASING_MEANINGS if meaning in found), None)
    # "Sent" and "Chased" mean unpaid, unless a payment date says otherwise.
    if (chasing or "sent" in found) and not has_paid_date:
        found.add("open")
    status = next((status for status in _STATUS_ORDER if status in found), None)
    return _Standing(status, chasing, bool(found & {"credit_note", "payment", "refund"}))


def _as_written(rows: Rows) -> list[Invoice]:
    meanings = rows.get("meanings")
    standings = {found: _standing(found, rows.view.has("paid_date")) for found in set(meanings)}
    statuses = map({found: standing.status for found, standing in standings.items()}.__getitem__, meanings)
    columns = (rows.get(name) for name in ("paid", "currency", "customer", "issue_date", "due_date"))
    invoices = list(map(Invoice, rows.get("total"), rows.get("number"), statuses, *columns))
    if any(standing.chasing or standing.is_credit for standing in standings.values()):
        for invoice, found in zip(invoices, meanings, strict=True):
            invoice.chasing = standings[found].chasing
            invoice.type = "credit_note" if standings[found].is_credit else None
    return invoices


def _add_details(listing: Listing) -> None:
    for name in ("notes", "promised_date", "tax_percent", "instalments", "chasing", *_LATER):
        for _, invoice, value in listing.having(name):
            setattr(invoice, name, value)
    for row, invoice in listing.meaning("paid_or_void"):
        invoice.status = "paid" if invoice.paid_cents or listing.rows.get("paid_date")[row] else "void"


def _require_totals(listing: Listing) -> None:
    totals = listing.rows.get("total")
    if set(map(type, totals)) == {int}:
        return
    for row, total in enumerate(totals):
        if total is None:
            listing.faults["no-total"].append(row)
            listing.invoices[row].total_cents = 0


def _turn_negative_balances(listing: Listing, inquiry: Inquiry) -> None:
    """Where no invoice has a positive balance, a minus may mean owed rather than overpaid."""
    view, choice = listing.view, inquiry.answer("balance", listing.view)
    if not view.has("balance") or view.amount_field == "balance":
        return
    balances = listing.rows.get("balance")
    if choice == "reversed":
        balances[:] = [balance and -balance for balance in balances]
    elif not (choice or view.has("paid") or inquiry.answer("overpaid", view)):
        rows = [row for row, own, left in listing.having("balance") if left and own.total_cents > 0 and not own.type]
        if rows and all(balances[row] < 0 for row in rows):
            listing.faults["negative-balances"] += rows


def _finish_totals(listing: Listing, inquiry: Inquiry) -> None:
    view = listing.view
    if view.amount_field == "balance" and view.has("paid"):
        for invoice in listing.invoices:
            invoice.total_cents += invoice.paid_cents or 0
    for _, invoice, added in listing.having("added"):
        invoice.total_cents += added
    _find_debits_on_credits(listing, inquiry)
    are_all_credits = view.role == "credits"
    for row, invoice in enumerate(listing.invoices):
        if invoice.total_cents < 0 or invoice.type or are_all_credits:
            _make_credit_note(listing, row, invoice)
    if inquiry.answer("withholding", view) == "deduct":
        for invoice in listing.invoices:
            invoice.total_cents = max(0, invoice.total_cents - (invoice.withholding_cents or 0))


def _find_debits_on_credits(listing: Listing, inquiry: Inquiry) -> None:
    """Where what is left of a credit is written negative, a positive balance on one is owed by the customer."""
    balances = listing.rows.get("balance")
    rows = [row for row, invoice, left in listing.having("balance") if invoice.total_cents < 0 and left]
    if not any(balances[row] < 0 for row in rows):
        return
    for row in [row for row in rows if balances[row] > 0]:
        if inquiry.answer("balance", listing.view) != "trust":
            listing.faults["wrong-balance"].append(row)
        note = listing.invoices[row]
        listing.debits.append(debit(balances[row], note.currency, note.customer, note.issue_date, note.invoice_number))
        listing.debits[-1].due_date, balances[row] = note.due_date, 0


def _make_credit_note(listing: Listing, row: int, invoice: Invoice) -> None:
    """Exports disagree on a credit note's sign, so only its kind gives the direction."""
    if listing.view.is_store and invoice.total_cents < 0:
        listing.faults["negative-total"].append(row)
    invoice.type, invoice.total_cents = "credit_note", abs(invoice.total_cents)
    invoice.paid_cents = invoice.paid_cents and abs(invoice.paid_cents)
    if (invoice.paid_cents or 0) > invoice.total_cents + ROUNDING and not (
        listing.view.is_store or listing.view.has("balance")
    ):
        listing.faults["overused-credit"].append(row)
    for name in listing.rows.values.keys() & {"balance", "payable"}:
        column = listing.rows.values[name]
        column[row] = column[row] and abs(column[row])


def _add_due_dates(listing: Listing) -> None:
    if Terms in set(map(type, listing.rows.get("due_date"))):
        for _, invoice, due in listing.having("due_date"):
            if isinstance(due, Terms):
                invoice.due_date = due.due(invoice.issue_date)
    for _, invoice, terms in listing.having("terms"):
        if invoice.due_date is None and invoice.type is None:
            invoice.due_date = terms.due(invoice.issue_date)


def _split_off_first_instalments(listing: Listing) -> None:
    """A deposit with its own due date."""
    for row, invoice, amount in listing.having("first_instalment"):
        day = listing.rows.get("first_due_date")[row]
        if day and invoice.due_date and day < invoice.due_date and 0 < amount < invoice.total_cents:
            invoice.instalments = Instalment(amount, day), Instalment(invoice.total_cents - amount, invoice.due_date)
            invoice.due_date = day


def _credit(invoice: Invoice, amount: int) -> None:
    if amount:
        invoice.credits = (*(invoice.credits or ()), Entry(amount))


def _add_credits(listing: Listing) -> None:
    for _, invoice, credits in listing.having("credits"):
        invoice.credits = credits or None
    for _, invoice, amount in listing.having("credited"):
        if not invoice.credits:
            _credit(invoice, abs(amount))
    for _, invoice, payable in listing.having("payable"):
        _credit(invoice, invoice.total_cents - payable)
    for _, invoice, amount in listing.having("written_off"):
        invoice.written_off_cents = abs(amount) or None
    for row, invoice in listing.meaning("credited"):
        if invoice.type is None and invoice.status not in NOT_ISSUED:
            invoice.status, invoice.paid_cents = None, 0
            _credit(invoice, amount_to_pay(invoice) - (listing.rows.get("balance")[row] or 0))


def _add_paid(listing: Listing) -> None:
    if min(filter(None, listing.rows.get("paid")), default=0) < 0:
        _turn_negative_paid(listing)
    for row, invoice, payments in listing.having("payments"):
        _take_payments(listing, row, invoice, payments)
    balances, days = listing.rows.get("balance"), listing.rows.get("paid_date")
    for row, invoice, deposit in listing.having("deposit"):
        is_told_otherwise = invoice.status == "paid" or balances[row] is not None or days[row]
        if deposit and (invoice.paid_cents is not None or not is_told_otherwise):
            invoice.paid_cents = (invoice.paid_cents or 0) + abs(deposit)


def _turn_negative_paid(listing: Listing) -> None:
    for row, invoice in enumerate(listing.invoices):
        if invoice.paid_cents and invoice.paid_cents < 0:
            if not listing.view.reading.negative_payments:
                listing.faults["negative-paid"].append(row)
            invoice.paid_cents = -invoice.paid_cents


def _take_payments(listing: Listing, row: int, invoice: Invoice, payments: tuple[Entry, ...]) -> None:
    rest = 0 if invoice.paid_cents is None else invoice.paid_cents - sum_of(payments)
    if sum_of(payments) < 0:
        listing.faults["negative-payments"].append(row)
    elif rest > 0 and listing.rows.get("balance")[row] is not None:
        payments = (*payments, Entry(rest))  # Xero lists only some kinds of payment
    elif rest and not listing.rows.get("undone")[row]:
        listing.faults["wrong-paid"].append(row)
    if payments or listing.rows.get("undone")[row]:
        set_payments(invoice, payments, was_undone=bool(listing.rows.get("undone")[row]))


def _hold_to_balance(listing: Listing, inquiry: Inquiry) -> None:
    """What a balance leaves unexplained was paid or, where the amount paid is written, credited."""
    is_trusted, overpaid = inquiry.answer("balance", listing.view) == "trust", inquiry.answer("overpaid", listing.view)
    for row, invoice, balance in listing.having("balance"):
        # A written-off invoice's balance is often zeroed, which says nothing of what was paid.
        if invoice.status in NOT_ISSUED or (invoice.status == "uncollectible" and not balance):
            continue
        gap = balance_gap(invoice, balance, abs(listing.rows.get("refunded")[row] or 0))
        if invoice.paid_cents is None or _is_paid_elsewhere(listing, invoice, balance):
            invoice.paid_cents, gap = max(0, gap), min(0, gap)
            listing.inferred.add(id(invoice))
        # An overpaid invoice often shows a balance of zero. Where the sums are known to be off, it may be no credit.
        if is_trusted and not (balance or overpaid or listing.view.reading.layout) and gap < -ROUNDING:
            listing.faults["overpaid-at-zero"].append(row)
        gap = gap if balance > 0 or (not balance and overpaid == "settled") else max(0, gap)
        is_closed = invoice.status == "paid" and not balance
        if abs(gap) > ROUNDING and not (is_trusted or is_closed or (gap < 0 and not balance)):
            listing.faults["wrong-balance"].append(row)
        _credit(invoice, gap)


def _is_paid_elsewhere(listing: Listing, invoice: Invoice, balance: int) -> bool:
    """Marked paid with nothing left, though the amount paid stayed at zero."""
    is_explained = not listing.view.reading.layout or listing.view.has("payable")
    return is_explained and invoice.status == "paid" and not invoice.paid_cents and not balance


def _fill_in_paid(listing: Listing) -> None:
    view, rows = listing.view, listing.rows
    unstated = [row for row, invoice in enumerate(listing.invoices) if invoice.paid_cents is None]
    if not unstated:
        return
    # Where the only word on payment is a balance, a blank balance tells nothing.
    is_tracked = view.has("paid", "deposit", "payments", "payment_status", "unpaid") or view.role == "credits"
    is_tracked |= view.has("paid_date") and not view.has("balance")
    is_tracked |= any(
        _standing(found, False).status in ("open", "partial", "paid") for found in set(rows.get("meanings"))
    )
    for row in unstated:
        invoice = listing.invoices[row]
        if rows.get("paid_date")[row] and invoice.status == "open":
            listing.faults["dated-but-unpaid"].append(row)
        elif rows.get("paid_date")[row] and invoice.status is None:
            invoice.status = "paid"
        is_zeroed = invoice.status == "uncollectible" and rows.get("balance")[row] == 0
        invoice.paid_cents = implied_paid(invoice, is_tracked=(is_tracked or bool(invoice.type)) and not is_zeroed)
        listing.inferred.add(id(invoice))


def _date_payments(listing: Listing) -> None:
    """A payment date dates the whole amount paid, less any deposit."""
    if "paid_date" not in listing.rows.values:
        return
    for invoice, day in zip(listing.invoices, listing.rows.values["paid_date"], strict=True):
        if day and invoice.paid_cents and not invoice.payments:
            invoice.payments = (Entry(invoice.paid_cents, day),)
    for _, invoice, deposit in listing.having("deposit"):
        if invoice.payments and 0 < deposit < invoice.payments[0].amount_cents and len(invoice.payments) == 1:
            invoice.payments = (
                Entry(deposit),
                Entry(invoice.payments[0].amount_cents - deposit, invoice.payments[0].date),
            )
    if not listing.view.reading.layout and not listing.view.has("paid"):
        for row, invoice, balance in listing.having("balance"):
            if (
                listing.rows.values["paid_date"][row]
                and balance == invoice.total_cents > 0
                and invoice.status not in NOT_ISSUED
            ):
                listing.faults["dated-but-due"].append(row)


def _use_part_used_credits(listing: Listing, inquiry: Inquiry) -> None:
    for row, invoice in listing.meaning("partial"):
        if invoice.type and invoice.paid_cents is None and not listing.view.is_store:
            choice = inquiry.answer("part-used", listing.view)
            invoice.paid_cents = invoice.total_cents if choice == "used" else 0
            inquiry.warn("The books do not say what is left of some credit notes, so unapplied credit is not exact.")
            if choice is None:
                listing.faults["part-used-credit"].append(row)


def _undo_payments(listing: Listing) -> None:
    for _, invoice, refunded in listing.having("refunded"):
        if refunded and invoice.paid_cents:
            set_payments(invoice, (*invoice.all_payments(), Entry(-min(abs(refunded), invoice.paid_cents))))
    for _, invoice in listing.meaning("bounced"):
        set_payments(invoice, (), was_undone=True)
    for _, invoice, amount in listing.having("credited_later"):
        _credit(invoice, amount)


def _keep_out_of_sales(listing: Listing) -> None:
    """Money on account and opening balances change what is owed, but nothing was invoiced or credited."""
    for _, invoice in (*listing.meaning("payment"), *listing.meaning("opening")):
        if invoice.type:
            invoice.is_on_account = True
        elif invoice.status not in NOT_ISSUED:
            invoice.credits = (*(invoice.credits or ()), Entry(-invoice.total_cents, invoice.issue_date))
            invoice.total_cents, invoice.base_cents, invoice.tax_cents = 0, None, None


def _hold_payments_to_totals(listing: Listing, inquiry: Inquiry) -> None:
    """Far more paid than invoiced, in one currency of several, shows a column that is in another."""
    view, rows = listing.view, listing.rows
    if not view.has("paid") or view.is_store or inquiry.answer("overpaid", view):
        return
    paid, totals, currencies = map(rows.get, ("paid", "total", "currency"))
    suspects = [row for row, amount in enumerate(paid) if amount and amount > 2 * (totals[row] or 0) > 0]
    if not suspects or len(set(currencies)) < 2:
        return
    for currency in {currencies[row] for row in suspects}:
        own = [row for row in suspects if currencies[row] == currency]
        if 2 * len(own) > sum(1 for amount, its in zip(paid, currencies, strict=True) if amount and its == currency):
            listing.faults["paid-in-other-currency"] += own
