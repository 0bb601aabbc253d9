"""Which invoice each payment is for. One told twice counts once, and one that joins to nothing is a doubt."""

from collections import defaultdict
from datetime import date

from msgspec.structs import replace

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import Entry, Invoice
from invoice_cli.notation import currencies_agree
from invoice_cli.reading.doubts import examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import AS_CHOSEN
from invoice_cli.reading.reconcile.index import Index
from invoice_cli.reading.reconcile.paid import amount_to_pay, debit, left_to_pay, set_payments
from invoice_cli.reading.reconcile.payments import PaymentRow, read_payments
from invoice_cli.reading.view import table_pattern

_MOST_SINGLE_DOUBTS = 3
_DAYS_APART = 5
OPENING = "(opening balance)"
_OTHER_PAYER = "paid by another customer"

Joined = list[tuple[Invoice, list[PaymentRow]]]


def join(tables: list[Rows], index: Index, inquiry: Inquiry) -> tuple[Joined, list[Invoice], list[PaymentRow]]:
    """Each invoice with its payments. The rest is, as the user has said, credit or for the oldest invoices."""
    invoices: dict[int, Invoice] = {}
    by_invoice: dict[int, list[PaymentRow]] = defaultdict(list)
    rest: dict[str | None, list[PaymentRow]] = defaultdict(list)
    for rows in tables:
        unjoined, by_others = [], []
        for payment in read_payments(rows, inquiry):
            shares = _shares(payment, index, inquiry)
            if any(index.is_another_customer(payment.value("customer"), invoice) for invoice, _ in shares):
                choice = inquiry.choices.answer("row", payment.text) or inquiry.choices.answer("row", _OTHER_PAYER)
                by_others += [payment] * (choice is None)
                if choice == "ignore":
                    payment.leave_out(AS_CHOSEN)
                    continue
            for invoice, share in shares:
                invoices[id(invoice)] = invoice
                by_invoice[id(invoice)].append(share)
            if not shares and not payment.has_bounced:
                unjoined.append(payment)
        if by_others:
            subject = by_others[0].text if len(by_others) == 1 else _OTHER_PAYER
            inquiry.ask("other-payer", rows.view, by_others[0].place, count=len(by_others), row=subject)
        for choice, payments in sort_unjoined(unjoined, inquiry).items():
            rest[choice] += payments
    joined = [(invoices[key], _once_each(payments, inquiry)) for key, payments in by_invoice.items()]
    return joined, [_as_credit(payment, payment.amount) for payment in rest["credit"]], rest["oldest"]


def _shares(payment: PaymentRow, index: Index, inquiry: Inquiry) -> list[tuple[Invoice, PaymentRow]]:
    view = payment.rows.view
    invoice = index.find(payment.value("number"), payment.value("customer"), payment.day)
    found = [invoice] if invoice else index.find_in_text(payment.value("number"))
    if any(invoice.status in NOT_ISSUED for invoice in found) and view.role != "deposits":
        return []
    for invoice in found:
        if not currencies_agree(payment.currency, invoice.currency):
            currencies = {"own": payment.currency, "currency": invoice.currency}
            inquiry.ask("payment-currency", view, payment.place, row=payment.text, **currencies)  # type: ignore[arg-type]
    if len(found) == 1:
        return [(found[0], payment)]
    # One transfer for several invoices can be shared out only if it is the whole of each.
    if sum(map(amount_to_pay, found)) == payment.amount:
        return [(invoice, replace(payment, amount=amount_to_pay(invoice))) for invoice in found]
    return []


def sort_unjoined(payments: list[PaymentRow], inquiry: Inquiry) -> dict[str | None, list[PaymentRow]]:
    by_choice = defaultdict(list)
    for payment in payments:
        choice = inquiry.choices.answer("unjoined", _subject(payment)) or inquiry.answer("unjoined", payment.rows.view)
        by_choice[choice if choice != "credit" or payment.amount > 0 else None].append(payment)
        if choice == "ignore":
            payment.leave_out("money for no invoice in the books")
    for is_received in (True, False):
        alike = [p for p in by_choice[None] if (p.amount > 0 and p.kind != "write_off") == is_received]
        is_one_kind = len(alike) > _MOST_SINGLE_DOUBTS and (is_received or len(alike) == len(payments))
        for payment in alike[:1] if is_one_kind else alike:
            view = payment.rows.view
            subject = table_pattern(view.table) if is_one_kind else _subject(payment)
            inquiry.ask(
                "unjoined",
                view,
                view.table.place if is_one_kind else payment.place,
                what=f"{len(alike):,} payments are" if is_one_kind else f"{Money(payment.amount, payment.currency)} is",
                which=f": {examples(map(_subject, alike))}" if is_one_kind else "",
                subject=subject,
                credit=subject if is_received else None,
                oldest=subject if is_received and payment.value("customer") else None,
            )
    return by_choice


def _subject(payment: PaymentRow) -> str:
    return payment.value("number" if payment.rows.view.is_of_payments else "applies_to") or payment.text


def _as_credit(payment: PaymentRow, amount: int) -> Invoice:
    credit = Invoice(amount, "", None, 0, payment.currency, payment.value("customer"), payment.day)
    return replace(credit, type="credit_note", is_on_account=True)


def pay_oldest_first(payments: list[PaymentRow], invoices: list[Invoice]) -> list[Invoice]:
    """None that was issued later. Returns what is over, as credit, and what was paid back, as owed."""
    unpaid: dict[object, list[Invoice]] = defaultdict(list)
    for invoice in (
        sorted(invoices, key=lambda invoice: invoice.issue_date or date.min, reverse=True) if payments else ()
    ):
        if not invoice.type and invoice.status not in (*NOT_ISSUED, "paid") and invoice.paid_cents is not None:
            unpaid[invoice.customer, invoice.currency].append(invoice)
    credit = []
    for payment in sorted(payments, key=lambda payment: payment.day or date.max):
        left = payment.amount
        if left < 0:
            credit.append(debit(-left, payment.currency, payment.value("customer"), payment.day))
            continue
        # What their own invoices leave over was for what was owed before the books begin.
        opening = [invoice for invoice in unpaid[None, payment.currency][-1:] if invoice.invoice_number == OPENING]
        for queue in (unpaid[payment.value("customer"), payment.currency], opening):
            while left and queue and (queue[-1].issue_date or date.min) <= (payment.day or date.max):
                share = max(0, min(left, left_to_pay(queue[-1])))
                if share:
                    set_payments(queue[-1], (*queue[-1].all_payments(), Entry(share, payment.day)))
                if left := left - share:
                    queue.pop()
        credit += [_as_credit(payment, left)] * bool(left)
    return credit


def _once_each(payments: list[PaymentRow], inquiry: Inquiry) -> list[PaymentRow]:
    """Of one invoice's. Each that is kept stands for at most one row of any other table."""
    kept: dict[object, list[list[PaymentRow]]] = defaultdict(list)  # by amount, each with its copies
    for payment in payments:
        alike = kept[payment.amount, payment.has_bounced, payment.kind]
        nearest = sorted(alike, key=lambda same: same[0].day != payment.day)
        if same := next((same for same in nearest if _is_copy(payment, same, inquiry)), None):
            same.append(payment)
            payment.leave_out("a payment told twice, counted once")
        else:
            alike.append([payment])
    firsts = {id(same[0]) for alike in kept.values() for same in alike}
    return [payment for payment in payments if id(payment) in firsts]


def _is_copy(payment: PaymentRow, same: list[PaymentRow], inquiry: Inquiry) -> bool:
    """On one day, a reference tells, or its being in another table. Otherwise only the user can."""
    first, view = same[0], payment.rows.view
    references = first.value("payment_id"), payment.value("payment_id")
    is_same_day, is_elsewhere = first.day == payment.day, all(other.rows is not payment.rows for other in same)
    if is_same_day and None not in references:
        return references[0] == references[1]
    if view.role == "deposits" or (is_same_day and is_elsewhere):
        return is_same_day and is_elsewhere
    choice = inquiry.answer("repeats", view)
    if is_elsewhere and not (first.day and payment.day and abs((first.day - payment.day).days) > _DAYS_APART):
        if choice is None:
            inquiry.ask("payment-elsewhere", view, payment.place, elsewhere=first.place)
        return choice != "separate"
    if first.rows is not payment.rows or not is_same_day or first.text != payment.text:
        return False
    if not (choice := inquiry.choices.answers.get(f"repeats:{payment.text}") or choice):
        inquiry.ask("payment-twice", view, payment.place, subject=payment.text)
    return choice != "separate"
