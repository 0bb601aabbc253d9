"""XLSX and ODS workbooks, as they look when opened."""

import datetime as dt
import io
import zipfile
from decimal import Decimal
from typing import Any

from msgspec.structs import replace
from python_calamine import CalamineWorkbook, SheetTypeEnum
from python_calamine import CellError as ErrorValue

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.reading.formats.appearance import Appearance, ods_appearances, xlsx_appearances
from invoice_cli.reading.formats.table import Cell, Fault, Number, Sheet

_NEVER_CALCULATED = Fault("=", "is a formula that was never calculated; open the workbook and save it again")


def read_workbook(raw: bytes, file: str) -> list[Sheet]:
    """Hidden sheets and rows are read like any other."""
    try:
        appearances = _appearances(raw)
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            return [_read_sheet(book, file, name, appearances[name]) for name in names]
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a damaged file can also surface as a panic in the Rust reader
        advice = "Open it in a spreadsheet and save it again, or save it as CSV."
        raise DataError(f"this is not a readable XLSX or ODS workbook ({type(error).__name__}).", advice) from error


def _appearances(raw: bytes) -> dict[str, Appearance]:
    """Also refuses what the cell reader would run out of memory on."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
            raise DataError(f"the workbook unpacks to over {limits.FILE_BYTES >> 20} MB.", "Save it as CSV.")
        is_ods = "content.xml" in archive.namelist()
        appearances = ods_appearances(archive) if is_ods else xlsx_appearances(archive)
    # The reader lays out every cell up to the farthest one, however few are filled.
    if sum(sheet.height * sheet.width for sheet in appearances.values()) > limits.WORKBOOK_CELLS:
        advice = "Clear stray cells far from the tables, or save it as CSV."
        raise DataError(f"the workbook spans more than {limits.WORKBOOK_CELLS:,} cells.", advice)
    return appearances


def _read_sheet(book: CalamineWorkbook, file: str, name: str, appearance: Appearance) -> Sheet:
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False, preserve_errors=True)
    columns = [list(map(_as_cell, values)) for values in zip(*rows, strict=True)]
    sheet = Sheet(file, name, columns, frozenset(row + 1 for row in appearance.struck_rows))
    for row, column in appearance.uncalculated:
        if column < len(columns) and row < len(rows):
            columns[column][row] = _NEVER_CALCULATED
    for row, column, currency in appearance.currencies:
        if column < len(columns) and row < len(rows) and isinstance(cell := columns[column][row], Number):
            columns[column][row] = Number(cell.value, currency)
    for top, bottom, column in appearance.merges:
        if column < len(columns) and top < len(rows):
            _fill_down(columns[column], top, min(bottom, len(rows) - 1))
    return sheet


def _fill_down(cells: list[Cell], top: int, bottom: int) -> None:
    shown = cells[top]
    if isinstance(shown, Number):
        shown = replace(shown, is_continued=True)
    cells[top + 1 : bottom + 1] = [shown] * (bottom - top)


def _as_cell(value: Any) -> Cell:
    kind = type(value)
    if kind is str:
        return str.strip(value)
    if kind is float or kind is int:
        return Number(Decimal(f"{value:.15g}"))  # the precision a spreadsheet works to
    if isinstance(value, dt.date):
        return dt.date(value.year, value.month, value.day)
    if isinstance(value, ErrorValue):
        return Fault(value.value, "is a spreadsheet error")
    return str(value).lower()
