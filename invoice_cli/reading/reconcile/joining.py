"""Which invoice each payment is for. One told twice counts once, and one that joins to nothing is a doubt."""

from collections import defaultdict
from dataclasses import replace

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import Invoice
from invoice_cli.notation import currencies_agree
from invoice_cli.reading.doubts import answer, examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.inquiry import Inquiry, ignore_row, keep_row, row_text, table_choice
from invoice_cli.reading.reconcile.index import Index
from invoice_cli.reading.reconcile.paid import amount_to_pay
from invoice_cli.reading.reconcile.payments import Payment, read_payments

_MOST_SINGLE_DOUBTS = 10
_DAYS_APART = 5
_TOLD_TWICE = "a payment told twice, counted once"


def join(
    tables: list[Rows], index: Index, inquiry: Inquiry
) -> tuple[list[tuple[Invoice, list[Payment]]], list[Invoice]]:
    """Each invoice with its payments, and the money that the user has said is a customer's credit."""
    invoices: dict[int, Invoice] = {}
    by_invoice: dict[int, list[Payment]] = defaultdict(list)
    credit: list[Invoice] = []
    for rows in tables:
        unjoined = []
        for payment in read_payments(rows, inquiry):
            shares = _shares(payment, index, inquiry)
            for invoice, share in shares:
                invoices[id(invoice)] = invoice
                by_invoice[id(invoice)].append(share)
            if not shares and not payment.has_bounced:
                unjoined.append(payment)
        credit += _settle_unjoined(unjoined, inquiry)
    return [
        (invoices[key], _once_each(payments, invoices[key], inquiry)) for key, payments in by_invoice.items()
    ], credit


def _shares(payment: Payment, index: Index, inquiry: Inquiry) -> list[tuple[Invoice, Payment]]:
    invoice = index.find(payment.value("number"), payment.value("customer"), payment.day)
    found = [invoice] if invoice else index.find_in_text(payment.value("number"))
    if any(invoice.status in NOT_ISSUED for invoice in found) and payment.rows.mapping.role != "deposits":
        return []
    for invoice in found:
        _check_against(invoice, payment, index, inquiry)
    if len(found) == 1:
        return [(found[0], payment)]
    # One transfer for several invoices can be shared out only if it is the whole of each.
    if sum(map(amount_to_pay, found)) == payment.amount:
        return [(invoice, replace(payment, amount=amount_to_pay(invoice))) for invoice in found]
    return []


def _check_against(invoice: Invoice, payment: Payment, index: Index, inquiry: Inquiry) -> None:
    mapping, row = payment.rows.mapping, payment.row
    if not currencies_agree(payment.currency, invoice.currency):
        problem = f"this payment is in {payment.currency}, but its invoice is in {invoice.currency}"
        inquiry.doubt(
            mapping.place(row), problem, ignore_row(mapping, row), advice="Give it in the invoice's currency."
        )
    is_anothers = index.is_another_customer(payment.value("customer"), invoice)
    if is_anothers and inquiry.choices.answer("row", row_text(mapping, row)) != "keep":
        problem = "this payment is from one customer, but its invoice is another's"
        inquiry.doubt(mapping.place(row), problem, keep_row(mapping, row), ignore_row(mapping, row))


def _settle_unjoined(payments: list[Payment], inquiry: Inquiry) -> list[Invoice]:
    credit, unsettled = [], []
    for payment in payments:
        mapping = payment.rows.mapping
        choice = inquiry.choices.answer("unjoined", _subject(payment)) or inquiry.table_answer(
            "unjoined", mapping.table
        )
        if choice == "credit" and payment.amount > 0:
            customer = payment.value("customer")
            credit.append(
                Invoice(payment.amount, "", None, 0, payment.currency, customer, payment.day, type="credit_note")
            )
        elif choice == "ignore":
            payment.leave_out("money for no invoice in the books")
        elif not mapping.is_provisional:
            unsettled.append(payment)
    if len(unsettled) > _MOST_SINGLE_DOUBTS:
        table = unsettled[0].rows.mapping.table
        problem = (
            f"{len(unsettled):,} payments are for no issued invoice in the books: {examples(map(_subject, unsettled))}"
        )
        choices = [
            table_choice(label, "unjoined", table, value) for value, label in _unjoined_labels(unsettled).items()
        ]
        inquiry.doubt(table.place, problem, *choices)
        return credit
    for payment in unsettled:
        problem = f"{Money(payment.amount, payment.currency)} is for no one issued invoice in the books"
        choices = [
            answer(label, f"unjoined:{_subject(payment)}", v) for v, label in _unjoined_labels([payment]).items()
        ]
        inquiry.doubt(payment.rows.place(payment.row), problem, *choices)
    return credit


def _unjoined_labels(payments: list[Payment]) -> dict[str, str]:
    can_be_credit = all(payment.amount > 0 and payment.kind != "write_off" for payment in payments)
    return ({"credit": "count it as the customer's credit"} if can_be_credit else {}) | {"ignore": "leave it out"}


def _subject(payment: Payment) -> str:
    return payment.value("number") or row_text(payment.rows.mapping, payment.row)


def _once_each(payments: list[Payment], invoice: Invoice, inquiry: Inquiry) -> list[Payment]:
    """Two tables may both hold a payment. Within one table, two equal rows need a reference to tell."""
    alike: dict[object, list[Payment]] = defaultdict(list)
    for payment in payments:
        alike[payment.amount, payment.day, payment.has_bounced, payment.kind].append(payment)
    kept = []
    for same in alike.values():
        by_table: dict[int, list[Payment]] = defaultdict(list)
        for payment in same:
            by_table[id(payment.rows)].append(payment)
        references = {payment.value("payment_id") for payment in same}
        if None not in references:
            distinct = list({payment.value("payment_id"): payment for payment in reversed(same)}.values())
        else:
            distinct = _unless_copied(max(by_table.values(), key=len), _is_confirmed(payments, invoice), inquiry)
        kept += distinct
        for payment in same:
            if not any(payment is other for other in distinct):
                payment.leave_out(_TOLD_TWICE)
    return kept if _is_confirmed(kept, invoice) else _unless_told_elsewhere(kept, inquiry)


def _is_confirmed(payments: list[Payment], invoice: Invoice) -> bool:
    return sum(payment.amount for payment in payments) in (invoice.paid_cents, invoice.total_cents)


def _unless_told_elsewhere(payments: list[Payment], inquiry: Inquiry) -> list[Payment]:
    """Another kind of table may have the same payment a few days off, or with no date."""
    kept: list[Payment] = []
    for payment in payments:
        twin = next((other for other in kept if _may_be_one(other, payment)), None)
        table = payment.rows.mapping.table
        choice = inquiry.table_answer("repeats", table) if twin else "separate"
        if choice == "separate":
            kept.append(payment)
            continue
        payment.leave_out(_TOLD_TWICE)
        choices = (
            table_choice("it is the same", "repeats", table, "copies"),
            table_choice("it is another", "repeats", table, "separate"),
        )
        if twin and choice is None and not any(doubt.choices == choices for doubt in inquiry.doubts):
            inquiry.doubt(
                payment.rows.place(payment.row), f"this may be the payment in {twin.rows.place(twin.row)}", *choices
            )
    return kept


def _may_be_one(one: Payment, other: Payment) -> bool:
    if (
        one.rows is other.rows
        or (one.amount, one.kind) != (other.amount, other.kind)
        or one.rows.mapping.role == "deposits"
    ):
        return False
    return one.day is None or other.day is None or 0 < abs((one.day - other.day).days) <= _DAYS_APART


def _unless_copied(same: list[Payment], is_confirmed: bool, inquiry: Inquiry) -> list[Payment]:
    mapping = same[0].rows.mapping
    is_identical = len(same) > 1 and len({row_text(mapping, payment.row) for payment in same}) == 1
    if not is_identical or is_confirmed or mapping.role == "deposits":
        return same
    question = f"repeats:{row_text(mapping, same[0].row)}"
    choice = inquiry.choices.answers.get(question) or inquiry.table_answer("repeats", mapping.table)
    if choice is None:
        choices = answer("it is one payment", question, "copies"), answer("it is two", question, "separate")
        inquiry.doubt(same[1].rows.place(same[1].row), "this payment is the same as one above", *choices)
    return same if choice == "separate" else same[:1]
