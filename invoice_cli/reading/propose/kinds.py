"""What kind of values a column holds."""

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.amounts import read_currency
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.formats.table import Cell, Column, Nested
from invoice_cli.reading.looks import is_amount, is_read_by
from invoice_cli.reading.words import status_word

_SAMPLE = 200
MOST_CODES, _LONGEST_CODE = 12, 24


def kind_of(column: Column) -> str:
    """empty, lists, flags, dates, numbers, codes or text, by most of its values."""
    values = [cell for cell in column.values[:_SAMPLE] if not is_blank(cell)]
    if not values:
        return "empty"
    if any(isinstance(cell, Nested) for cell in values):
        return "lists"
    if all(map(is_yes_or_no, values)) and not all(str(cell) == "0" for cell in values):
        return "flags"
    if 2 * sum(map(is_date, values)) > len(values):
        return "dates"
    if 2 * sum(is_amount(cell) or is_amount(str(cell).rstrip("% ")) for cell in values) >= len(values):
        return "numbers"
    is_short = all(len(str(cell)) <= _LONGEST_CODE for cell in values)
    repeats = len(values) < sum(map(bool, column.cells)) or all(" " not in str(cell) for cell in values)
    return "codes" if len(values) <= MOST_CODES and is_short and repeats else "text"


def is_yes_or_no(cell: Cell) -> bool:
    return status_word(cell) in ("yes", "no")


def is_currency(cell: Cell) -> bool:
    return is_read_by(read_currency, cell)


def counts_rows(column: Column) -> bool:
    """From 0 or 1, as a spreadsheet's or a data frame's own counter does."""
    cells = column.cells
    first = 0 if cells and str(cells[0]) == "0" else 1
    return len(cells) > 2 and all(str(cell) == str(number) for number, cell in enumerate(cells, first))
