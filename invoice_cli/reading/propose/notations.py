"""How a table writes its amounts and dates. Tables of one file, or with the same header, vouch for each other."""

import re
from collections import Counter

from invoice_cli.ledger.money import minor_digits
from invoice_cli.reading.cells.amounts import MAY_BE_THOUSANDS, currency_shown, marks_shown, try_amount
from invoice_cli.reading.cells.dates import ORDER_LABELS, orders_that_fit, read_date
from invoice_cli.reading.doubts import Choice, examples
from invoice_cli.reading.fields import AMOUNT_FIELDS, DATE_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError, Column, Number, Table
from invoice_cli.reading.inquiry import Inquiry, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.vocabulary import currency_in_title, key, read_header

_MARK_LABELS = {"point": "1,234.56", "comma": "1.234,56"}
_FINER_THAN_CENTS = re.compile(r"[.,]\d{4}|(?:\d{4}|\b0)[.,]\d{3}|[.,]\d{3}[.,]\d{3}(?![.,\d])")


def _columns(mapping: Mapping, fields: tuple[str, ...]) -> list[Column]:
    return [mapping.table.column(header) for field in fields for header in mapping.columns.get(field, ())]


def _texts(mapping: Mapping, fields: tuple[str, ...]) -> list[Cell]:
    return [cell for column in _columns(mapping, fields) for cell in column.values if isinstance(cell, str)]


def _relatives(mapping: Mapping, mappings: list[Mapping]) -> list[Mapping]:
    table = mapping.table
    return [other for other in mappings if other.table.file == table.file or other.table.header == table.header]


def _place_of(mapping: Mapping, fields: tuple[str, ...], cell: Cell) -> str:
    for column in _columns(mapping, fields):
        if cell in column.cells:
            return f"{mapping.place(column.cells.index(cell))}, {column.header}"
    return mapping.table.place


def settle_decimals(mappings: list[Mapping], inquiry: Inquiry) -> None:
    """Only an amount like 1.234 needs a decimal mark. Any other speaks for itself."""
    for mapping in mappings:
        shapes = (shape for column in _columns(mapping, AMOUNT_FIELDS) for shape in column.shapes)
        if not any(map(MAY_BE_THOUSANDS.search, shapes)):
            continue
        cells = _texts(mapping, AMOUNT_FIELDS)
        unclear = [cell for cell in cells if (written := try_amount(cell)) and written.is_ambiguous]
        if not unclear:
            continue
        shown, stated = marks_shown(cells), inquiry.choices.decimal
        mapping.decimal = inquiry.table_answer("decimal", mapping.table)
        if not mapping.decimal and stated and (stated in shown or not shown):
            mapping.decimal = stated
        if not mapping.decimal and not stated:
            others = (cell for other in _relatives(mapping, mappings) for cell in _texts(other, AMOUNT_FIELDS))
            mapping.decimal = _mark_proved(mapping, shown or marks_shown(others), cells, unclear)
        if not mapping.decimal:
            _ask_decimal(mapping, unclear, inquiry)


def _mark_proved(mapping: Mapping, shown: set[str], cells: list[Cell], unclear: list[Cell]) -> str | None:
    as_thousands = {"comma" if "." in str(cell) else "point" for cell in unclear}
    has_thousandths = any(minor_digits(str(cell).upper()) > 2 for cell in mapping.column("currency").values)
    if len(shown) == 1:
        # Among prices in cents, 1.234 is more likely a slip for a thousand than a tenth of a cent.
        is_fine = has_thousandths or any(_FINER_THAN_CENTS.search(str(cell)) for cell in cells)
        return shown.pop() if as_thousands == shown or is_fine else None
    if shown or len(as_thousands) > 1 or has_thousandths:
        return None
    # $1,200 beside $300: with three decimals, the second would have them too, or the first would drop its zeros.
    has_whole = any(re.fullmatch(r"\D*[1-9]\d{0,2}\D*", str(cell)) for cell in cells)
    has_whole |= any(currency_shown(cell) and re.fullmatch(r"\D+0|0\D+", str(cell)) for cell in cells)
    is_grouped = any(currency_shown(cell) or re.search(r"0\D*$", str(cell)) for cell in unclear)
    return as_thousands.pop() if has_whole and is_grouped else None


def _ask_decimal(mapping: Mapping, unclear: list[Cell], inquiry: Inquiry) -> None:
    written = try_amount(unclear[0])
    readings = " or ".join(f"{value:f}" for value in written.readings.values()) if written else ""
    problem = f"{examples(unclear[:1])} could be {readings}"
    choices = [Choice(f"as in {label}", "decimal", mark) for mark, label in _MARK_LABELS.items()]
    if inquiry.choices.decimal:
        problem += f", and this table does not fit --decimal {inquiry.choices.decimal}"
        choices = [table_choice(choice.label, "decimal", mapping.table, choice.value) for choice in choices]
    inquiry.doubt(_place_of(mapping, AMOUNT_FIELDS, unclear[0]), problem, *choices)
    mapping.decimal, mapping.is_provisional = "comma" if "." in str(unclear[0]) else "point", True


def settle_date_orders(mappings: list[Mapping], inquiry: Inquiry) -> None:
    fitting = {mapping: orders_that_fit(_texts(mapping, DATE_FIELDS)) for mapping in mappings}
    asked: set[Mapping] = set()
    for mapping, (orders, dates) in fitting.items():
        if not dates:
            continue
        stated = inquiry.table_answer("date-order", mapping.table) or inquiry.choices.date_order
        relatives = _relatives(mapping, mappings)
        if len(orders) > 1 and not stated:
            orders = orders_that_fit([cell for other in relatives for cell in fitting[other][1]])[0] or orders
        mapping.proves_date_order = len(orders) == 1 and not (_fits(dates, "dmy") and _fits(dates, "mdy"))
        if stated and (stated in orders or not orders or _fits(dates, stated)):
            orders = [stated]
        mapping.date_order = orders[0] if orders else None
        if (len(orders) != 1 or stated not in (None, orders[0])) and mapping not in asked:
            _ask_date_order(mapping, orders, dates, stated, inquiry)
            asked.update(relatives)


def _fits(dates: list[str], order: str) -> bool:
    try:
        return all(read_date(text, order) for text in dates)
    except CellError:
        return False


def _ask_date_order(
    mapping: Mapping, orders: list[str], dates: list[str], stated: str | None, inquiry: Inquiry
) -> None:
    place = _place_of(mapping, DATE_FIELDS, dates[0])
    if stated:
        choices = [table_choice(ORDER_LABELS[order], "date-order", mapping.table, order) for order in orders]
        odd = [text for text in dates if not _fits([text], stated)]
        inquiry.doubt(
            _place_of(mapping, DATE_FIELDS, odd[0]), f"{examples(odd)} does not fit --date-order {stated}", *choices
        )
    elif orders:
        problem = f"{examples(dates)} could be {' or '.join(ORDER_LABELS[order] for order in orders)}"
        inquiry.doubt(place, problem, *(Choice(ORDER_LABELS[order], "date-order", order) for order in orders))
    else:
        day_first, month_first = ([text for text in dates if not _fits([text], other)] for other in ("mdy", "dmy"))
        problem = (
            f"there are both day-first ({examples(day_first[:1])}) and month-first ({examples(month_first[:1])}) dates"
        )
        inquiry.doubt(mapping.table.place, problem, advice="Correct the odd ones; --date-order dmy or mdy finds them.")
        mapping.has_mixed_dates = True


def settle_units(mapping: Mapping, stated_currency: str | None) -> None:
    """Which amounts are in cents, and where their currency is to be found."""
    for column in _columns(mapping, AMOUNT_FIELDS):
        if mapping.layout.minor_units or key(column.header).endswith("cents"):
            mapping.in_minor_units.add(column.header)
        if currency := read_header(column.header).currency:
            mapping.header_currencies[column.header] = currency
    if mapping.amount_field and mapping.column("currency").has_blanks:
        _settle_currency(mapping, mapping.column(mapping.amount_field), stated_currency)


def currency_of_titles(table: Table) -> str | None:
    return next(filter(None, map(currency_in_title, [table.name, *reversed(table.titles)])), None)


def _settle_currency(mapping: Mapping, amounts: Column, stated: str | None) -> None:
    """Amounts that show no currency are in the header's, the title's, or that of most of the others."""
    table = mapping.table
    in_a_title = None if mapping.has("currency") else currency_of_titles(table)
    mapping.currency = mapping.header_currencies.get(amounts.header) or in_a_title
    if amounts.is_empty or (table.is_plain_text and amounts.is_all_numbers):
        return
    shown = Counter(currency_shown(cell) for cell in amounts.cells if cell)
    # One format for every amount may be no more than the spreadsheet's default.
    is_overruled = len(shown) == 1 and isinstance(amounts.values[0], Number) and bool(stated or mapping.currency)
    mapping.amounts_show_currency = any(shown) and not is_overruled
    commonest, count = shown.most_common(1)[0]
    if not mapping.currency and not stated and len(shown) == 2 and count >= 2 * shown[None] > 0:
        mapping.currency = commonest
