"""Which column holds which field: by its header, and then by what it turns out to hold."""

from datetime import date

from invoice_cli.notation import COMMON_CURRENCIES
from invoice_cli.reading.cells.amounts import read_currency
from invoice_cli.reading.cells.dates import is_date, read_date
from invoice_cli.reading.cells.terms import read_terms
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.doubts import column_choice
from invoice_cli.reading.fields import AMOUNT_FIELDS, CONTACT_FIELDS, DATE_FIELDS, FLAG_FIELDS, SUMMED_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError, Column, Nested, Table
from invoice_cli.reading.inquiry import Inquiry
from invoice_cli.reading.mapping import ORDINARY, Mapping
from invoice_cli.reading.propose.impressions import (
    all_cells,
    field_notions,
    has_digit,
    is_amount,
    is_mark,
    is_yes_or_no,
    notions,
    size,
    status_word,
)
from invoice_cli.reading.propose.vendors import vendor_columns, vendor_layout
from invoice_cli.reading.propose.vocabulary import key, meanings, read_header

# Rivals for one of these cannot change a figure, so the first is taken.
_NEVER_IN_DOUBT = {*CONTACT_FIELDS, "notes", "description", "quantity", "supplier", "payer", "customer_id"}
_NEVER_IN_DOUBT |= {"payment_id", "bank_reference", "promised_date", "tax_percent", "terms", "chased"}
_SMALLEST_DATE_SERIAL = 20_000


def name_columns(table: Table, choices: Choices) -> Mapping:
    """Where several headers have an equal claim to a field, it keeps them all for now."""
    mapping = Mapping(table, vendor_layout(table.header, is_json=table.is_json) or ORDINARY)
    chosen = _chosen_fields(table, choices)
    free = [header for header in table.header[table.has_keys :] if header not in chosen]
    if mapping.layout is ORDINARY:
        mapping.columns = _best_claims([table.column(header) for header in free])
        _settle_personal_names(mapping)
    else:
        mapping.columns, mapping.trusts_balance = vendor_columns(mapping.layout, free), True
    if table.has_keys and (mapping.is_store or not mapping.has("number")):
        mapping.columns.setdefault("number", []).append(table.header[0])
    _apply_choices(mapping, chosen, choices.without)
    return mapping


def _settle_personal_names(mapping: Mapping) -> None:
    """Beside a company, they are a contact's. Alone, they are the customer's."""
    family_name = mapping.columns.pop("family_name", None)
    if family_name and not mapping.has("customer"):
        mapping.columns["customer"] = family_name
    elif field_notions(mapping, "customer") != {"name"}:
        mapping.columns.pop("given_name", None)


def _apply_choices(mapping: Mapping, chosen: dict[str, str], without: tuple[str, ...]) -> None:
    mapping.chosen = set(chosen)
    if {"total", "line_total"} & set(chosen.values()):
        mapping.columns.pop("total", None)
        mapping.columns.pop("line_total", None)
    for field in without:
        mapping.chosen.update(mapping.columns.pop(field, ()))
    for field in set(chosen.values()) - {"credited"}:  # one more kind of credit takes nothing from another
        mapping.explained.update(mapping.columns.pop(field, ()))
    for header, field in chosen.items():
        if field in SUMMED_FIELDS:
            mapping.columns.setdefault(field, []).append(header)
        elif field != "ignore":
            mapping.columns[field] = [header]


def _chosen_fields(table: Table, choices: Choices) -> dict[str, str]:
    chosen = {}
    for name, field in choices.columns.items():
        alike = [header for header in table.header if key(header) == key(name)]
        if alike:
            chosen[name if name in alike else alike[0]] = field
    return chosen


def _best_claims(columns: list[Column]) -> dict[str, list[str]]:
    claims: dict[str, list[tuple[tuple[bool, int], str]]] = {}
    for column in columns:
        header = read_header(column.header)
        if field := _field_for_shape(header.field, column):
            claims.setdefault(field, []).append(((column.is_empty, header.rank), column.header))
    best = {field: min(strength for strength, _ in found) for field, found in claims.items()}
    return {field: [name for strength, name in found if strength == best[field]] for field, found in claims.items()}


def _field_for_shape(field: str | None, column: Column) -> str | None:
    """A JSON list can only be payments or credits, and an object is no field at all."""
    first = next(filter(None, column.cells), "")
    if not isinstance(first, Nested):
        return field
    return {"paid": "payments", "credited": "credits"}.get(field or "") if isinstance(first.items, list) else None


def correct_by_values(mapping: Mapping) -> None:
    """A header such as Paid, Due or State says little until its values are seen."""
    for field, headers in list(mapping.columns.items()):
        for header in [header for header in headers if header not in mapping.chosen]:
            actual = _field_by_values(mapping, field, mapping.table.column(header))
            if actual != field:
                _move(mapping, header, field, actual)
    _take_unnamed_currency(mapping)
    _take_unnamed_clearing(mapping)
    if mapping.has("customer"):
        people = [column.header for column in mapping.unmapped() if notions(column.header) - {"name"} == {"contact"}]
        if people:
            mapping.columns.setdefault("person", people[:1])


def _move(mapping: Mapping, header: str, field: str, actual: str | None) -> None:
    mapping.columns[field].remove(header)
    if not mapping.columns[field]:
        del mapping.columns[field]
        _promote_runner_up(mapping, field, header)
    if actual and not mapping.has(actual):
        mapping.columns[actual] = [header]


def _promote_runner_up(mapping: Mapping, field: str, loser: str) -> None:
    others = [c for c in mapping.unmapped() if c.header != loser and c.header not in mapping.chosen]
    for header in _best_claims(others).get(field, ()):
        if _field_by_values(mapping, field, mapping.table.column(header)) == field:
            mapping.columns.setdefault(field, []).append(header)


def _field_by_values(mapping: Mapping, field: str, column: Column) -> str | None:
    if column.is_empty:
        return field
    if field == "paid":
        return _what_paid_holds(mapping, column)
    if field in DATE_FIELDS:
        return _what_a_date_holds(mapping, field, column)
    if field in AMOUNT_FIELDS:
        return _what_an_amount_holds(field, column)
    if field == "terms" and all_cells(column, is_date):
        return "due_date"
    return field if _suits(field, column) else None


def _suits(field: str, column: Column) -> bool:
    if field in FLAG_FIELDS:
        return any(map(is_mark, column.values))
    if field == "status" and "state" in notions(column.header):
        return any(status_word(cell) not in (None, "yes", "no", "aside") for cell in column.values)
    if field == "currency":
        return not all_cells(column, is_amount)
    if field == "customer":
        return not all_cells(column, is_yes_or_no) or all_cells(column, lambda cell: len(str(cell)) == 1)
    return True


def _what_paid_holds(mapping: Mapping, column: Column) -> str | None:
    """Amounts, a yes or no, dates, or the way to pay."""
    if all_cells(column, lambda cell: size(cell) == 0):
        return "paid"
    if all_cells(column, lambda cell: status_word(cell) not in (None, "aside")):
        is_one_paid = mapping.role != "invoices" and all_cells(column, is_amount)
        return "paid" if is_one_paid else "payment_status"
    if all_cells(column, is_mark) and any(map(is_date, column.values)):
        return "paid_date"
    is_method = "payment" in notions(column.header) and all_cells(column, lambda cell: not is_amount(cell))
    if is_method:
        return "terms" if all_cells(column, _is_terms) else None
    return "paid"


def _what_a_date_holds(mapping: Mapping, field: str, column: Column) -> str | None:
    is_named_a_date = "date" in notions(column.header)
    if not is_named_a_date and all_cells(column, is_yes_or_no) and not all_cells(column, is_amount):
        return None
    if field == "due_date" and not is_named_a_date and all_cells(column, _is_no_serial_date):
        return "balance"
    if field == "paid_date" and all_cells(column, lambda cell: not has_digit(str(cell)) and not status_word(cell)):
        return None  # "F. pago" is as often the way to pay
    if field == "paid_date" and _may_be_when_to_pay(mapping, column):
        return None
    if field == "paid_date" and "received" in notions(column.header) and mapping.role == "invoices":
        is_of_money = notions(column.header) & {"payment", "paid"} or mapping.has("paid", "balance")
        return field if is_of_money else None  # it may be the invoice that was received
    return field


def _may_be_when_to_pay(mapping: Mapping, column: Column) -> bool:
    """A "payment date" that every invoice has, always the same time after its issue or still to come."""
    is_all_there_is = mapping.role == "invoices" and not mapping.has("due_date", "paid", "balance", "status")
    if not is_all_there_is or "paid" in notions(column.header) or not all(column.cells):
        return False
    for order in ("dmy", "mdy"):
        try:
            days = [
                (read_date(a, order), read_date(b, order))
                for a, b in zip(mapping.column("issue_date").cells, column.cells, strict=True)
            ]
        except CellError:
            continue
        waits = {(paid - issued).days for issued, paid in days if issued and paid}
        return (len(days) > 1 and len(waits) == 1 and waits != {0}) or any(
            paid and paid > date.today() for _, paid in days
        )
    return False


def _what_an_amount_holds(field: str, column: Column) -> str | None:
    if field == "written_off" and all_cells(column, is_mark) and not all_cells(column, lambda cell: size(cell) == 0):
        return "uncollectible"
    if field == "balance" and all_cells(column, is_yes_or_no) and any(map(_is_yes, column.values)):
        return "unpaid"
    if field == "total" and all_cells(column, is_date):
        return "issue_date"
    if field == "tax" and "%" in column.text:
        return "tax_percent"
    if all_cells(column, lambda cell: not has_digit(str(cell)) and isinstance(cell, str) and not is_amount(cell)):
        is_paid_in_words = field == "balance" and all_cells(column, status_word)
        return (
            field if field in ("tax", "line_total") or is_paid_in_words or "total" in notions(column.header) else None
        )
    if field == "instalment" and "/" in column.text:
        return None
    return field


def _is_yes(cell: Cell) -> bool:
    return status_word(cell) == "yes"


def _is_no_serial_date(cell: Cell) -> bool:
    value = size(cell)
    return value is not None and not (str(cell).isdigit() and value >= _SMALLEST_DATE_SERIAL)


def _is_terms(cell: Cell) -> bool:
    try:
        return read_terms(cell, meanings("terms")) is not None
    except CellError:
        return False


def is_currency(cell: Cell) -> bool:
    try:
        return read_currency(cell) is not None
    except CellError:
        return False


def _take_unnamed_currency(mapping: Mapping) -> None:
    """MAD may be an office and ALL a category, so under an unknown header only the common codes count."""

    def is_common(cell: Cell) -> bool:
        return cell in COMMON_CURRENCIES or cell in ("$", "€", "£", "¥")

    for column in mapping.unmapped():
        if notions(column.header) & {"topic", "measure"} and "currency" not in notions(column.header):
            continue
        test = is_currency if "currency" in notions(column.header) else is_common
        if not mapping.has("currency") and column.header not in mapping.chosen and all_cells(column, test):
            mapping.columns["currency"] = [column.header]


def _take_unnamed_clearing(mapping: Mapping) -> None:
    """Where a column about the payment says Cleared of some, its other words have to be understood too."""
    for column in mapping.unmapped():
        named = notions(column.header)
        is_about_payment = named & {"payment", "cheque", "bank", "debit"} and not named & {"measure", "deposit", "type"}
        if is_about_payment and column.header not in mapping.chosen and mapping.has("paid"):
            words = {status_word(cell) for cell in column.values if not is_amount(cell)}
            if words & {"cleared", "paid", "yes"} and None in words:
                mapping.columns.setdefault("clearing", [column.header])


def ask_about_rivals(mapping: Mapping, inquiry: Inquiry) -> None:
    """Leaves each field one column, or those to add up."""
    for field, headers in mapping.columns.items():
        if len(headers) == 1 or mapping.chosen.intersection(headers) or _are_parts(mapping, field, headers):
            continue
        rivals = _that_differ(mapping, headers)
        if field == "number" and all(len(mapping.table.column(h).values) == len(mapping.table) for h in rivals):
            # Either would tell the invoices apart. The one with letters is the one that customers see.
            rivals = [min(rivals, key=lambda header: mapping.table.column(header).is_all_numbers)]
        mapping.columns[field] = rivals[:1]
        if len(rivals) == 1 or field in _NEVER_IN_DOUBT or field in ("status", "type", *FLAG_FIELDS):
            continue  # the others are judged like any column that is left over
        mapping.explained.update(rivals)
        mapping.is_provisional = True
        problem = f"{' and '.join(map(repr, rivals))} could each be the {field.replace('_', ' ')}"
        inquiry.doubt(mapping.table.place, problem, *(column_choice(f"it is {h}", field, h) for h in rivals))


def _are_parts(mapping: Mapping, field: str, headers: list[str]) -> bool:
    """Such as Payment 1 and Payment 2, or two taxes."""
    if field == "paid" and mapping.role != "invoices":
        return not any(all(mapping.table.column(header).cells) for header in headers)
    if field == "tax":
        return not any("total" in notions(header) for header in headers)
    is_numbered = all(read_header(header).is_numbered for header in headers[1:])
    return is_numbered and field in (*SUMMED_FIELDS, "paid_date")


def _that_differ(mapping: Mapping, headers: list[str]) -> list[str]:
    distinct: dict[str, str] = {}
    for header in headers:
        distinct.setdefault(mapping.table.column(header).text, header)
    return list(distinct.values())
