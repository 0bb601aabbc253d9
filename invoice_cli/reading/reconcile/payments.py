"""Tables of payments, joined to their invoices. A payment told twice counts once."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.records import Entry, Invoice
from invoice_cli.reading.cells.amounts import is_same_currency
from invoice_cli.reading.doubts import Choice, answer, examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.inquiry import Inquiry, ignore_row, row_text, table_choice
from invoice_cli.reading.reconcile.index import Index
from invoice_cli.reading.reconcile.paid import amount_to_pay, set_payments, sum_of

_MOST_SINGLE_DOUBTS = 10


@dataclass
class Payment:
    rows: Rows
    row: int
    amount: int
    has_bounced: bool
    is_credit: bool

    @property
    def day(self) -> date | None:
        return self.value("paid_date")  # type: ignore[return-value]

    @property
    def currency(self) -> str | None:
        return self.value("currency")

    def value(self, field: str) -> str | None:
        return self.rows.get(field)[self.row]  # type: ignore[no-any-return]

    def entry(self) -> Entry:
        return Entry(self.amount, self.day)

    def leave_out(self, reason: str) -> None:
        mapping = self.rows.mapping
        mapping.left_out.append((mapping.table.row_name(self.row), reason))


def read_payments(rows: Rows, inquiry: Inquiry) -> list[Payment]:
    mapping, payments = rows.mapping, []
    for row, (amount, meanings) in enumerate(zip(rows.get("paid"), rows.get("meanings"), strict=True)):
        found = set(meanings or ())
        if amount is None and not mapping.is_provisional:
            leave_out = ignore_row(mapping, row)
            inquiry.doubt(rows.place(row), "this payment has no amount", leave_out)
        if not amount:
            continue
        if mapping.role == "refunds" or "refund" in found:
            amount = -abs(amount)
        elif mapping.is_negated:
            amount = -amount
        has_bounced = amount > 0 and bool(found & {"bounced", "void", "draft", "credited", "open"})
        payments.append(Payment(rows, row, amount, has_bounced, "credit_note" in found))
    return payments


def standing_entries(payments: list[Payment]) -> tuple[Entry, ...]:
    """One marked as bounced is dropped, unless a negative row takes it back already."""
    reversals = Counter(-payment.amount for payment in payments if payment.amount < 0)
    entries = []
    for payment in payments:
        if payment.has_bounced and not reversals[payment.amount]:
            payment.leave_out("a payment that failed")
            continue
        if payment.has_bounced:
            reversals[payment.amount] -= 1
        entries.append(payment.entry())
    return tuple(entries)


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
    if any(invoice.status in ("void", "draft") for invoice in found) and payment.rows.mapping.role != "deposits":
        return []
    for invoice in found:
        if payment.currency and invoice.currency and not _agree(payment.currency, invoice.currency):
            problem = f"this payment is in {payment.currency}, but its invoice is in {invoice.currency}"
            leave_out = ignore_row(payment.rows.mapping, payment.row)
            inquiry.doubt(
                payment.rows.place(payment.row), problem, leave_out, advice="Give it in the invoice's currency."
            )
    if len(found) == 1:
        return [(found[0], payment)]
    # One transfer for several invoices can be shared out only if it is the whole of each.
    if sum(map(amount_to_pay, found)) == payment.amount:
        return [(invoice, replace(payment, amount=amount_to_pay(invoice))) for invoice in found]
    return []


def _agree(one: str, other: str) -> bool:
    return is_same_currency(one, other) or is_same_currency(other, one)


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
    can_be_credit = all(payment.amount > 0 for payment in payments)
    return ({"credit": "count it as the customer's credit"} if can_be_credit else {}) | {"ignore": "leave it out"}


def _subject(payment: Payment) -> str:
    return payment.value("number") or row_text(payment.rows.mapping, payment.row)


def _once_each(payments: list[Payment], invoice: Invoice, inquiry: Inquiry) -> list[Payment]:
    """Two tables may both hold a payment. Within one table, two equal rows need a reference to tell."""
    alike: dict[object, list[Payment]] = defaultdict(list)
    for payment in payments:
        alike[payment.amount, payment.day, payment.has_bounced].append(payment)
    kept = []
    for same in alike.values():
        by_table: dict[int, list[Payment]] = defaultdict(list)
        for payment in same:
            by_table[id(payment.rows)].append(payment)
        references = {payment.value("payment_id") for payment in same}
        if None not in references:
            distinct = list({payment.value("payment_id"): payment for payment in reversed(same)}.values())
        else:
            is_confirmed = sum(payment.amount for payment in payments) in (invoice.paid_cents, invoice.total_cents)
            distinct = _unless_copied(max(by_table.values(), key=len), is_confirmed, inquiry)
        kept += distinct
        for payment in same:
            if not any(payment is other for other in distinct):
                payment.leave_out("a payment told twice, counted once")
    return kept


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


def apply_payments(joined: list[tuple[Invoice, list[Payment]]], inferred: set[int], inquiry: Inquiry) -> None:
    disagreeing = []
    for invoice, found in joined:
        _add_credits(invoice, [payment for payment in found if payment.is_credit])
        payments = [payment for payment in found if not payment.is_credit]
        entries, own = standing_entries(payments), invoice.paid_cents or 0
        if not payments:
            continue
        received = sum(payment.amount for payment in payments if payment.amount > 0)
        is_marked_paid = id(invoice) in inferred and own >= amount_to_pay(invoice)
        is_told_twice = own in (0, sum_of(entries), received) or (is_marked_paid and received >= own)
        if not is_told_twice and inquiry.choices.payments != "all":
            if received and inquiry.choices.payments is None:
                disagreeing.append((invoice, payments[0], sum_of(entries)))
                continue
            rest = (Entry(own - received),) if is_marked_paid else invoice.all_payments()
            entries = (*rest, *entries)
        if sum_of(entries) < 0:
            inquiry.doubt(payments[0].rows.place(payments[0].row), "more is paid back than was ever paid")
        set_payments(invoice, entries, was_undone=any(payment.has_bounced for payment in payments))
    if disagreeing:
        _ask_which_record(disagreeing, inquiry)


def _add_credits(invoice: Invoice, credits: list[Payment]) -> None:
    if credits and sum_of(invoice.credits) != sum(abs(credit.amount) for credit in credits):
        invoice.credits = (*(invoice.credits or ()), *(Entry(abs(credit.amount), credit.day) for credit in credits))


def _ask_which_record(disagreeing: list[tuple[Invoice, Payment, int]], inquiry: Inquiry) -> None:
    invoice, payment, listed = disagreeing[0]
    own, table = Money(invoice.paid_cents or 0, invoice.currency), Money(listed, invoice.currency)
    problem = f"the payments here come to {table}, but the invoice shows {own} paid"
    if len(disagreeing) > 1:
        problem += f". They also disagree on {examples(other.invoice_number for other, *_ in disagreeing[1:])}"
    whole = Choice("this table is the whole record of payment", "payments", "all")
    extra = Choice("it comes on top of the invoices' own", "payments", "extra")
    inquiry.doubt(payment.rows.place(payment.row), problem, whole, extra)
