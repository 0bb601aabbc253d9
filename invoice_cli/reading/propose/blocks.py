"""Where a sheet's headers are, and so where each of its tables starts and ends."""

from dataclasses import replace

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.fields import PRICE_FIELDS
from invoice_cli.reading.formats.delimited import damage
from invoice_cli.reading.formats.table import Cell, Sheet, Table
from invoice_cli.reading.inquiry import Inquiry
from invoice_cli.reading.propose.impressions import has_digit, is_amount
from invoice_cli.reading.propose.vendors import vendor_layout
from invoice_cli.reading.propose.vocabulary import key, read_header

_OPENING_ROWS, _WIDEST_HEADER = 50, 1000
_AMOUNTS = (*PRICE_FIELDS, "balance", "paid", "base")


def tables_in(sheet: Sheet, inquiry: Inquiry) -> list[Table]:
    first = _first_header(sheet, inquiry.choices)
    if first is None:
        return [Table(sheet.file, sheet.name, [], ())]
    tables = [table for side in _sides(sheet, first, inquiry.choices) for table in _stacked(side, first, inquiry)]
    for position, table in enumerate(tables, 1):
        table.block = position
    return tables


def _fields(cells: list[Cell], choices: Choices) -> list[str | None]:
    chosen = {key(header): field for header, field in choices.columns.items()}
    texts = [cell if isinstance(cell, str) else "" for cell in cells[:_WIDEST_HEADER]]
    return [chosen.get(key(text)) or read_header(text).field if text else None for text in texts]


def _header_strength(cells: list[Cell], choices: Choices) -> int:
    """How many fields the row names, or 0 if it looks more like a record or a title."""
    filled = [cell for cell in cells[:_WIDEST_HEADER] if cell]
    value_count = sum(1 for cell in filled if is_amount(cell) or is_date(cell))
    if len(filled) < 2 or 3 * value_count > len(filled):
        return 0
    count = len(set(_fields(filled, choices)) - {None})
    if count < 4 and value_count:
        return 0
    return count + (_WIDEST_HEADER if vendor_layout(map(str, filled), is_json=False) else 0)


def _first_header(sheet: Sheet, choices: Choices) -> int | None:
    opening = [row for row in range(min(len(sheet), 20 * _OPENING_ROWS)) if any(sheet.row(row))][:_OPENING_ROWS]
    best = 0
    for row in opening:
        strength = _header_strength(sheet.row(row), choices)
        if strength >= 2:
            return row + _is_upper_tier(sheet, row, choices)
        best = max(best, strength)
    named = [row for row in opening if _header_strength(sheet.row(row), choices) == best]
    return max(named[:10], key=lambda row: sum(map(bool, sheet.row(row))), default=None)


def _is_upper_tier(sheet: Sheet, row: int, choices: Choices) -> bool:
    """Whether the header goes on in the row below."""
    below = sheet.row(row + 1) if row + 1 < len(sheet) else []
    if any(has_digit(str(cell)) and "%" not in str(cell) for cell in below):
        return False
    return _header_strength(below, choices) >= 2 and below != sheet.row(row)


def _header(sheet: Sheet, row: int, choices: Choices) -> list[Cell]:
    """With two tiers, "Paid" over "Date" and "Amount" makes "Paid Date" and "Paid Amount"."""
    lower = sheet.row(row)
    upper = sheet.row(row - 1) if row else []
    if _header_strength(upper, choices) < 1 or any(has_digit(str(cell)) for cell in upper):
        return lower
    names: list[Cell] = []
    group = ""
    for above, below in zip(map(str, upper), map(str, lower), strict=True):
        group = above or group
        both = f"{group} {below}"
        # "Amount" over "Paid" or "Net" adds nothing, and "Invoice" over "Customer" only obscures.
        is_clearer = below and group != below and read_header(both).field and read_header(group).field != "total"
        names.append(both if is_clearer else below or above)
        if not below or above == below:
            group = ""
    return names


def _sides(sheet: Sheet, header_row: int, choices: Choices) -> list[Sheet]:
    """Tables side by side have an empty column between them, and each has an amount or a customer of its own."""
    fields = _fields(sheet.row(header_row), choices)
    for gap in range(1, len(fields) - 1):
        left, right = set(fields[:gap]) - {None}, set(fields[gap:]) - {None}
        is_table = len(right) > 1 and bool(left & set(_AMOUNTS)) and bool(left & right & {"number", "customer"})
        if is_table and not any(sheet.columns[gap][header_row:]):
            rest = replace(sheet, columns=sheet.columns[gap + 1 :], separator="")
            return [replace(sheet, columns=sheet.columns[:gap], separator=""), *_sides(rest, header_row, choices)]
    return [sheet]


def _stacked(sheet: Sheet, first: int, inquiry: Inquiry) -> list[Table]:
    _ask_about_rows_above(sheet, first, inquiry)
    tables: list[Table] = []
    top, choices = 0, inquiry.choices
    row: int | None = first
    while row is not None:
        header = _header(sheet, row, choices)
        table, end = sheet.table(header, row + 1, len(sheet)), len(sheet)
        if (next_row := _next_header(sheet, table, row, choices)) is not None:
            end = _start_of_titles(sheet, next_row, row, choices)
            table = sheet.table(header, row + 1, end)
        table.titles = [" ".join(map(str, filter(None, sheet.row(above)))) for above in range(top, row)]
        inquiry.doubts += damage(sheet, table, row)
        tables.append(table)
        top, row = end, next_row
    return tables


def _next_header(sheet: Sheet, rest: Table, current: int, choices: Choices) -> int | None:
    header = sheet.row(current)
    fields = _fields(header, choices)
    anchor = next((fields.index(field) for field in _AMOUNTS if field in fields), None)
    # Where the amounts stand, a header has no number. Without amounts, only a gap can tell a new table.
    if anchor is not None and rest.columns[anchor].is_all_numbers:
        return None
    cells = sheet.columns[anchor or 0]
    for row in range(current + 1, len(sheet)):
        cell = cells[row]
        if not isinstance(cell, str) or cell[-1:].isdigit():
            continue
        if anchor is None and row > current + 3 and sum(map(bool, sheet.row(row - 1))) > 1:
            continue
        if _is_new_header(sheet.row(row), header, choices):
            return row + _is_upper_tier(sheet, row, choices)
    return None


def _is_new_header(cells: list[Cell], current: list[Cell], choices: Choices) -> bool:
    if cells == current or any(str(cell)[:1].isdigit() and (is_amount(cell) or is_date(cell)) for cell in cells):
        return False
    strength = _header_strength(cells, choices)
    return strength >= 3 or (strength == 2 and sum(map(bool, cells)) <= 4)


def _start_of_titles(sheet: Sheet, header_row: int, floor: int, choices: Choices) -> int:
    row = header_row
    if row - 1 > floor and _is_upper_tier(sheet, row - 1, choices) and _header_strength(sheet.row(row - 1), choices):
        row -= 1
    while row - 1 > floor and sum(map(bool, sheet.row(row - 1))) <= 1 and not any(map(is_amount, sheet.row(row - 1))):
        row -= 1
    return row


def _ask_about_rows_above(sheet: Sheet, header_row: int, inquiry: Inquiry) -> None:
    """Sorting a sheet can carry its header down among the records."""
    fields = _fields(sheet.row(header_row), inquiry.choices)
    if "number" not in fields or "total" not in fields:
        return
    for row in range(header_row):
        cells = sheet.row(row)
        number, total = str(cells[fields.index("number")]), cells[fields.index("total")]
        if has_digit(number) and " " not in number and is_amount(total) and sum(map(bool, cells)) > 2:
            place = sheet.table(cells, row, row + 1).row_place(0)
            inquiry.doubt(place, "this looks like an invoice, but stands above the header", advice="Move it below.")
            return
