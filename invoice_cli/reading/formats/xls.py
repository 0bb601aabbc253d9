"""The appearance of an XLS workbook, and the cells of the oldest kind."""

import io
from typing import Any

import xlrd

from invoice_cli.reading.formats.appearance import PLAIN, Appearance, Style, style_of

_UNFILLED = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)


def xls_appearances(raw: bytes) -> dict[str, Appearance]:
    book = xlrd.open_workbook(
        file_contents=raw,
        logfile=io.StringIO(),
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    codes = {key: number_format.format_str or "" for key, number_format in book.format_map.items()}
    struck = {font.font_index for font in book.font_list if font.struck_out}
    styles = [style_of(codes.get(style.format_key, ""), is_struck=style.font_index in struck) for style in book.xf_list]
    return {sheet.name: _scan(sheet, styles) for sheet in book.sheets()}


def _scan(cells: Any, styles: list[Style]) -> Appearance:
    sheet = Appearance(counts_from_1904=bool(cells.book.datemode))
    sheet.merges = [(top, bottom - 1, left) for top, bottom, left, _ in cells.merged_cells]
    for row in range(cells.nrows):
        for column, kind in enumerate(cells.row_types(row)):
            if kind not in _UNFILLED:
                sheet.height, sheet.width = row + 1, max(sheet.width, column + 1)
                if (style := styles[cells.cell_xf_index(row, column)]) != PLAIN:
                    sheet.styled.append((row, column, style))
    return sheet


def excel_2_rows(raw: bytes) -> list[list[Any]]:
    """Some programs still export a bare Excel 2 sheet, which calamine does not read."""
    sheet = xlrd.open_workbook(file_contents=raw, logfile=io.StringIO()).sheet_by_index(0)
    return [[_value(cell, sheet.book.datemode) for cell in row] for row in sheet.get_rows()]


def _value(cell: Any, date_mode: int) -> Any:
    if cell.ctype == xlrd.XL_CELL_DATE:
        return xlrd.xldate_as_datetime(cell.value, date_mode)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
