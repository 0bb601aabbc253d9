"""Corrects what the headers seemed to say by what their columns hold."""

from invoice_cli.notation import COMMON_CURRENCIES
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.cells.terms import read_terms
from invoice_cli.reading.fields import (
    AMOUNT_FIELDS,
    DATE_FIELDS,
    FLAG_FIELDS,
    HOLDING_FIELDS,
)
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.looks import (
    SMALLEST_DATE_SERIAL,
    all_cells,
    amount_in,
    has_digit,
    is_amount,
    is_inert,
    is_read_by,
)
from invoice_cli.reading.propose.columns import best_claims
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions, read_header
from invoice_cli.reading.propose.kinds import counts_rows, is_currency, is_yes_or_no
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.words import key, meanings, phrases, status_word


def correct_by_values(draft: Draft) -> None:
    """A header such as Paid, Due or State says little until its values are seen."""
    for field, headers in draft.reading.columns.items():
        for header in [header for header in headers if header not in draft.chosen]:
            if (actual := _field_by_values(draft, field, draft.table.column(header))) != field:
                draft.move(header, None)
                rivals = best_claims([column for column in draft.free_columns() if column.header != header])
                for rival in rivals.get(field, ()):
                    if _field_by_values(draft, field, draft.table.column(rival)) == field:
                        draft.offer(field, rival)
                if actual:
                    draft.offer(actual, header)
    _add_implied_fields(draft)


def _add_implied_fields(draft: Draft) -> None:
    if draft.has("first_due_date") and draft.notions("deposit"):
        draft.rename("deposit", "first_instalment")
    if "ref" in draft.notions("payment_id") and draft.role == "invoices":
        draft.offer("payment_reference", draft.header("payment_id"))
    if draft.has("chased") and all_cells(draft.column("chased"), is_date):
        draft.offer("last_reminder", draft.header("chased"))
    for column in draft.free_columns():
        if unnamed := _field_unnamed(draft, column):
            draft.offer(unnamed, column.header)
    if draft.notions("number") == {"number"} and counts_rows(draft.column("number")):  # a No. beside a V.No.
        rivals = [c.header for c in draft.free_columns() if notions(c.header) == {"number"} and not c.has_blanks]
        draft.assign("number", *draft.headers("number"), *rivals)
    _gather_address(draft)
    _set_aside_sellers(draft)
    if draft.has("customer"):
        named = notions(draft.header("customer"))
        draft.change(customer_has_details=bool(named & {"bill_to", "contact", "address"}) and "name" not in named)


def _set_aside_sellers(draft: Draft) -> None:
    """In a group's books, a few "company" codes beside many names are its own companies."""
    is_few = 3 * len(draft.column("customer_id").values) < len(draft.column("customer").values)
    if is_few and "company" in draft.notions("customer_id") and not draft.column("customer_id").has_blanks:
        draft.set_aside("customer_id")


def _gather_address(draft: Draft) -> None:
    """The street, town, postcode and so on, in the table's order. Without a street there is no address."""
    free = {column.header for column in draft.free_columns()}.union(draft.headers("address"))
    named = {header: set(phrases("address", header)) for header in draft.table.header if header in free}
    parts = [header for header, found in named.items() if None not in found and found & {"street", "place"}]
    if "address" not in draft.said.columns and any("street" in named[header] for header in parts):
        draft.assign("address", *parts)


def ask_about_ones(draft: Draft, inquiry: Inquiry) -> None:
    """Under Paid, a 1 may be a yes or a payment of 1.00. Taken for a yes, it would hide a debt."""
    for column in draft.columns("payment_status"):
        is_asked = column.header.endswith("?") or key(column.header).startswith("is") or column.header in draft.chosen
        is_ones = read_header(column.header).field == "paid" and all_cells(column, is_amount) and not is_inert(column)
        if is_ones and not is_asked and not draft.has("paid", "balance"):
            inquiry.ask("yes-or-amount", draft, header=column.header)


def _is_mark(cell: Cell) -> bool:
    """Whether it says that something happened, or did not, without saying how much."""
    return status_word(cell) is not None or is_date(cell)


def _field_by_values(draft: Draft, field: str, column: Column) -> str | None:
    if column.is_empty:
        return field
    if field == "paid":
        return _what_paid_holds(draft, column)
    if field in DATE_FIELDS:
        return _what_a_date_holds(draft, field, column)
    if field in AMOUNT_FIELDS:
        return _what_an_amount_holds(field, column)
    if field == "terms" and all_cells(column, is_date):
        return "due_date"
    if field in HOLDING_FIELDS and not all_cells(column, is_amount):
        return field
    is_unsuited = (
        (field in FLAG_FIELDS and not any(map(_is_mark, column.values)))
        or (field == "currency" and all_cells(column, is_amount))
        or (field == "customer" and all_cells(column, lambda cell: is_yes_or_no(cell) and len(str(cell)) > 1))
        or ("state" in notions(column.header) and set(map(status_word, column.values)) <= {None, "yes", "no", "aside"})
    )
    return None if is_unsuited and field not in ("payment_status", "clearing", "chasing", "reminder_level") else field


def _what_paid_holds(draft: Draft, column: Column) -> str | None:
    """Amounts, a yes or no, dates, or the way to pay."""
    if all_cells(column, lambda cell: amount_in(cell) == 0):
        return "paid"
    if all_cells(column, lambda cell: status_word(cell) not in (None, "aside")):
        return "paid" if draft.role != "invoices" and all_cells(column, is_amount) else "payment_status"
    if all_cells(column, _is_mark) and any(map(is_date, column.values)):
        return "paid_date"
    if "payment" in notions(column.header) and all_cells(column, lambda cell: not is_amount(cell)):
        return "terms" if all_cells(column, _is_terms) else None
    return "paid"


def _what_a_date_holds(draft: Draft, field: str, column: Column) -> str | None:
    named = notions(column.header)
    if field == "last_reminder" and not all_cells(column, is_date):
        return "reminder_level" if all_cells(column, is_amount) else None
    if "date" not in named and all_cells(column, is_yes_or_no) and not all_cells(column, is_amount):
        return None
    if field == "due_date" and "date" not in named and all_cells(column, _is_no_serial_date):
        return "balance"
    if field != "paid_date":
        return field
    is_way_to_pay = all_cells(column, lambda cell: not has_digit(str(cell)) and not status_word(cell))
    # It may be the invoice that was received.
    is_of_money = "received" not in named or named & {"payment", "paid"} or draft.has("paid", "balance")
    # A Payment Date on every invoice, with nothing else on payment, may be the day that it falls due.
    may_be_due = not (draft.has("due_date", "paid", "balance", "status") or "paid" in named or column.has_blanks)
    is_unclear = draft.role == "invoices" and (not is_of_money or may_be_due)
    return None if is_way_to_pay or is_unclear else field


def _what_an_amount_holds(field: str, column: Column) -> str | None:
    is_flag = all_cells(column, is_yes_or_no) and "yes" in map(status_word, column.values)
    if field == "written_off" and all_cells(column, _is_mark) and any(amount_in(cell) != 0 for cell in column.values):
        return "uncollectible"
    if is_flag and field in ("credited", "balance"):
        return "unpaid" if field == "balance" else "is_credit_note" if key(column.header).startswith("is") else None
    if field == "total" and all_cells(column, is_date):
        return "issue_date"
    if field == "tax" and "%" in column.text:
        return "tax_percent"
    if all_cells(column, lambda cell: isinstance(cell, str) and not has_digit(cell) and not is_amount(cell)):
        is_paid_in_words = field == "balance" and all_cells(column, status_word)
        return (
            field if field in ("tax", "line_total") or "total" in notions(column.header) or is_paid_in_words else None
        )
    return None if field == "instalment" and "/" in column.text else field


def _is_no_serial_date(cell: Cell) -> bool:
    value = amount_in(cell)
    return value is not None and not (str(cell).isdigit() and value >= SMALLEST_DATE_SERIAL)


def _is_terms(cell: Cell) -> bool:
    return is_read_by(lambda cell: read_terms(cell, meanings("terms")), cell)


def _field_unnamed(draft: Draft, column: Column) -> str | None:
    """The field of a column whose header names none, where its values or its neighbours tell."""
    named = notions(column.header)
    if named - {"name"} == {"contact"} and draft.has("customer"):
        return "person"
    if named == {"invoice"} and draft.amount_field == "balance" and read_header(column.header).is_understood:
        has_cents = any(shape.endswith((".99", ",99")) for shape in column.shapes)
        return "total" if has_cents and all_cells(column, is_amount) else None
    if "currency" in named:
        return "currency" if all_cells(column, is_currency) else None
    # MAD may be an office and ALL a category, so under another header only the common codes count.
    if not named & {"topic", "measure"} and all_cells(column, {*COMMON_CURRENCIES, *"$€£¥"}.__contains__):
        return "currency"
    is_of_payment = named & {"payment", "cheque", "bank", "debit"} and not named & {"measure", "deposit", "type"}
    if is_of_payment and draft.has("paid"):
        words = {status_word(cell) for cell in column.values if not is_amount(cell)}
        return "clearing" if words & {"cleared", "paid", "yes"} and None in words else None
    return None
