"""Signs that the rows of a CSV are not as they were written."""

import re

from invoice_cli.reading.formats.table import Cell, Sheet, Table
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import View


def ask_about_damage(sheet: Sheet, view: View, inquiry: Inquiry) -> None:
    table = view.table
    if not sheet.separator or not len(table):
        return
    width = sheet.row_lengths[max((view.reading.header_row or 0) - 1, 0)]
    if (row := _overlong_row(sheet, table, width)) is not None:
        length = sheet.row_lengths[table.row_numbers[row] - 1]
        inquiry.ask("overlong-row", view, table.row_place(row), length=length, width=width, separator=sheet.separator)
    if sheet.has_line_breaks_in_cells and (found := _swallowed_rows(sheet, table, width)):
        inquiry.ask("swallowed-rows", view, table.row_place(found[0]), header=found[1])
    if sheet.ends_mid_line and table.row_numbers[-1] == len(sheet) and _is_cut_off(sheet, table, width):
        inquiry.ask("cut-off", view, table.row_place(len(table) - 1))


def _overlong_row(sheet: Sheet, table: Table, width: int) -> int | None:
    lengths = sheet.row_lengths[table.row_numbers[0] - 1 : table.row_numbers[-1]]
    if max(lengths) <= width:
        return None
    # Some programs end every row, but not the header, with a separator.
    filled = [length for length in lengths if length > 1]
    usual = max(width, min(filled[:-1] or filled))  # the last may be a short row of totals
    for row, length in enumerate(lengths):
        cells = table.row(row) if length > width else []
        if any(cells[width:]) or (length > usual and any(cells)):
            return row
    return None


def _swallowed_rows(sheet: Sheet, table: Table, width: int) -> tuple[int, str] | None:
    """Two stray quotation marks make one cell of all the rows between them. Gives its row and header."""
    unspaced_separator = re.compile(rf"{re.escape(sheet.separator)}(?![ \r\n])")
    for column in table.columns:
        if column.text.count("\n") >= len(table) or "\r" in column.text:
            for row, cell in enumerate(map(str, column.cells)):
                if len(cell.splitlines()) > 1 and len(unspaced_separator.findall(cell)) >= max(2, width - 1):
                    return row, column.header
    return None


def _is_cut_off(sheet: Sheet, table: Table, width: int) -> bool:
    *earlier, last = sheet.row_lengths[table.row_numbers[0] - 1 :]
    if last >= width:
        return _lost_its_decimals(table.columns[width - 1].cells)
    is_remark = last == 1 and (" " in str(sheet.columns[0][-1]) or not sheet.columns[0][-1])
    return not is_remark and all(length >= width for length in earlier if length > 1)


def _lost_its_decimals(cells: list[Cell]) -> bool:
    has_decimals = re.compile(r".*\d[.,]\d\d").fullmatch
    last = str(cells[-1])
    if len(cells) < 4 or last == "0" or has_decimals(last) or not re.fullmatch(r"[\d.,]+", last):
        return False
    return all(has_decimals(str(cell)) for cell in cells[:-1])
