"""Date and Amount mean one thing among invoices, and another among payments or credit notes."""

from collections.abc import Sequence

from invoice_cli.reading.fields import CHASING_MEANINGS, CONTACT_FIELDS, STATUS_FIELDS
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions, read_header
from invoice_cli.reading.view import View

_OF_A_CUSTOMER = {"customer", "given_name", "customer_id", "terms", "notes", *CONTACT_FIELDS, *CHASING_MEANINGS}
_OF_A_CUSTOMER |= {"status", "chasing", "promised_date", "last_reminder", "reminder_level", "may_chase"}
_OF_A_PAYMENT = {"number", "invoice_id", "paid", "credited", "paid_date", "customer", "customer_id", "currency"}
_OF_A_PAYMENT |= {"payment_id", "paid_to_date", "type", "voided", "active", "bounced", "notes", *STATUS_FIELDS}
_MAY_CHANGE_A_PAYMENT = {"refunded", "written_off", "withholding", "deposit"}


def share_known(draft: Draft, invoice_lists: Sequence[View]) -> float:
    """How many of its numbers, from 0 to 1, are those of invoices elsewhere."""
    numbers = set(map(str, draft.column("number").values))
    fields = ("number", "id") if "id" in draft.notions("number") else ("number",)
    known = (str(cell) for view in invoice_lists for column in view.columns(*fields) for cell in column.values)
    return len(numbers.intersection(known)) / max(1, len(numbers))


def is_laid_out_like(draft: Draft, invoice_lists: Sequence[View]) -> bool:
    return any(other.table.header == draft.table.header for other in invoice_lists)


def fit_columns_to_role(draft: Draft, invoice_lists: Sequence[View]) -> None:
    if draft.notions("total") == {"price"}:
        # Beside a quantity or a number of days it may be the price of each, so the user has to say.
        counts = [draft.column("quantity"), *(c for c in draft.free_columns() if notions(c.header) == {"days"})]
        if any(count not in (0, 1) for column in counts for count in draft.amounts_under(column)):
            draft.drop("total")
    if draft.role == "customers":
        draft.rename("number", "customer_id")
        _keep_only(draft, _OF_A_CUSTOMER, set(draft.reading.columns))
    elif draft.role == "credits":
        _fit_credits(draft, invoice_lists)
    elif draft.is_of_payments:
        _fit_payments(draft, invoice_lists)
    elif not draft.reading.layout:
        _fit_debits_and_credits(draft)
        for column in draft.free_columns():
            is_of_each = len(column.values) >= len(draft.column("number").values)
            if (
                notions(column.header) - {"invoice"} == {"id"}
                and read_header(column.header).is_understood
                and is_of_each
            ):
                draft.offer("id", column.header)


def _fit_debits_and_credits(draft: Draft) -> None:
    """A customers' ledger, once the user has said that it holds the invoices."""
    sides = {notions(header) - {"amount"}: header for header in reversed(draft.table.header)}
    debit, credit = sides.get(frozenset({"debit"})), sides.get(frozenset({"credit"}))
    if debit and credit and draft.headers("total") in ([], [debit]) and draft.headers("paid") in ([], [credit]):
        # A day book of sales has the column too, with nothing in it, and that says nothing of payment.
        has_credits = any(draft.amounts_under(draft.table.column(credit)))
        for header, field in ((debit, "total"), (credit, "paid" if has_credits else None)):
            if header not in draft.chosen:
                draft.move(header, field)
        draft.explained.add(credit)
        draft.change(debits_and_credits=has_credits)


def _keep_only(draft: Draft, fields: set[str], to_be_judged: set[str]) -> None:
    for field in draft.reading.columns.keys() - fields - {"ignore"}:
        headers = draft.drop(field)
        if field not in to_be_judged:
            draft.explained.update(headers)


def _fit_credits(draft: Draft, invoice_lists: Sequence[View]) -> None:
    """Its "invoice number" may be the credit note's own, or that of the invoice which it comes off."""
    for header in draft.table.header:
        is_its_number = notions(header) - {"number", "id", "ref"} == {"credit_note"}
        if (is_its_number or notions(header) == {"deduction", "number"}) and draft.has("total"):  # as Nº abono
            draft.move(header, "credit_number")
    draft.rename("credited", "total")
    if not is_laid_out_like(draft, invoice_lists):
        if "invoice" in draft.notions("number") and (draft.has("credit_number") or share_known(draft, invoice_lists)):
            draft.rename("number", "invoice_id" if _names_by_id(draft, invoice_lists) else "applies_to")
        if not draft.has("applies_to", "invoice_id"):
            _find_references(draft, invoice_lists, "applies_to")
    if draft.has("credit_number"):
        draft.move(draft.header("credit_number"), "number")


def _names_by_id(draft: Draft, invoice_lists: Sequence[View]) -> bool:
    return {"id", "invoice"} <= draft.notions("number") and any(view.has("id") for view in invoice_lists)


def _fit_payments(draft: Draft, invoice_lists: Sequence[View]) -> None:
    if draft.has("applies_to"):
        draft.move(draft.header("applies_to"), "number")
    draft.rename({"refunds": "refunded", "write_offs": "written_off"}.get(draft.role, "total"), "paid")
    renamed = {"total": "paid", "issue_date": "paid_date", "payer": "customer", "bank_reference": "payment_id"}
    for field, actual in renamed.items():
        draft.rename(field, actual)
    # A payment for several invoices may show its whole amount on each row, so this is a rival to that.
    if draft.notions("paid"):
        for column in draft.free_columns():
            if notions(column.header) - {"payment"} == {"applied", "amount"}:
                draft.assign("paid", *draft.headers("paid"), column.header)
    number = draft.notions("number")
    if _names_by_id(draft, invoice_lists):
        draft.rename("number", "invoice_id")
    elif invoice_lists and number in ({"id"}, {"number"}):
        draft.rename("number", "payment_id")
    if number <= {"id", "number", "ref"}:
        _find_references(draft, invoice_lists, "number")
    _keep_only(draft, _OF_A_PAYMENT, _MAY_CHANGE_A_PAYMENT)


def _find_references(draft: Draft, invoice_lists: Sequence[View], field: str) -> None:
    """Whatever its header, a column of the invoices' numbers names them. Bare digits could be anything."""
    known = {cell for view in invoice_lists for cell in view.column("number").values if not str(cell).isdigit()}
    if field not in draft.said.columns:
        for column in draft.table.columns:
            if column.header not in draft.chosen and 2 * len(known.intersection(column.values)) > len(column.values):
                draft.move(column.header, field)
                return
