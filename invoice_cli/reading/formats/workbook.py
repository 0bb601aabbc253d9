"""XLSX, XLS and ODS workbooks, as they look when opened."""

import datetime as dt
import io
import zipfile
from collections.abc import Sequence
from decimal import Decimal
from itertools import repeat
from typing import Any

from msgspec.structs import replace
from python_calamine import CalamineWorkbook, SheetTypeEnum
from python_calamine import CellError as ErrorValue

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.reading.formats.appearance import Appearance, Style, currencies_shown
from invoice_cli.reading.formats.ods import ods_appearances
from invoice_cli.reading.formats.table import Cell, Fault, Number, Sheet
from invoice_cli.reading.formats.xlsx import xlsx_appearances

_NEVER_CALCULATED = Fault("=", "is a formula that was never calculated; open the workbook and save it again")


def read_workbook(raw: bytes, file: str) -> list[Sheet]:
    """Hidden sheets and rows are read like any other."""
    try:
        if raw.startswith(b"\x09"):
            from invoice_cli.reading.formats.xls import excel_2_rows

            return [Sheet(file, "", [_as_cells(values, False) for values in zip(*excel_2_rows(raw), strict=True)])]
        appearances = _appearances(raw)
        # The cell reader lays out every cell up to the farthest one, however few are filled.
        if sum(sheet.height * sheet.width for sheet in appearances.values()) > limits.WORKBOOK_CELLS:
            advice = "Clear stray cells far from the tables, or save it as CSV."
            raise DataError(f"the workbook spans more than {limits.WORKBOOK_CELLS:,} cells.", advice)
        currencies = currencies_shown({style for sheet in appearances.values() for *_, style in sheet.styled})
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
            names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            return [_read_sheet(book, file, name, appearances[name], currencies) for name in names]
    except (DataError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a damaged file can also surface as a panic in the Rust reader
        problem = f"this is not a readable XLSX, XLS or ODS workbook ({type(error).__name__})."
        raise DataError(problem, "Open it in a spreadsheet and save it again with no password, or as CSV.") from error


def _appearances(raw: bytes) -> dict[str, Appearance]:
    if not raw.startswith(b"PK"):
        from invoice_cli.reading.formats.xls import xls_appearances

        return xls_appearances(raw)
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
            raise DataError(f"the workbook unpacks to over {limits.FILE_BYTES >> 20} MB.", "Save it as CSV.")
        return ods_appearances(archive) if "content.xml" in archive.namelist() else xlsx_appearances(archive)


def _read_sheet(
    book: CalamineWorkbook, file: str, name: str, appearance: Appearance, currencies: dict[Style, str | None]
) -> Sheet:
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False, preserve_errors=True)
    columns = [_as_cells(values, appearance.counts_from_1904) for values in zip(*rows, strict=True)]
    for row, column in appearance.uncalculated:
        if column < len(columns) and row < len(rows):
            columns[column][row] = _NEVER_CALCULATED
    for row, column, style in appearance.styled:
        if column < len(columns) and row < len(rows) and isinstance(cell := columns[column][row], Number):
            columns[column][row] = replace(cell, currency=currencies[style])
    for top, bottom, column in appearance.merges:
        if column < len(columns) and top < len(rows):
            _fill_down(columns[column], top, min(bottom, len(rows) - 1))
    struck_rows = frozenset(row + 1 for row, _, style in appearance.styled if style.is_struck)
    return Sheet(file, name, columns, struck_rows, has_merged_cells=bool(appearance.merges))


def _fill_down(cells: list[Cell], top: int, bottom: int) -> None:
    shown = cells[top]
    if isinstance(shown, Number):
        shown = replace(shown, is_continued=True)
    cells[top + 1 : bottom + 1] = [shown] * (bottom - top)


def _as_cells(values: Sequence[Any], counts_from_1904: bool) -> list[Cell]:
    """Amounts are converted all at once, and any other value once for all the cells that have it."""
    kinds = set(map(type, values))
    if kinds == {str}:
        return list(map(str.strip, values))
    if bool in kinds or ErrorValue in kinds:  # as a key, True is 1
        values = [_as_cell(value) if type(value) in (bool, ErrorValue) else value for value in values]
    if kinds.isdisjoint((float, int)):
        return list(map({value: _as_cell(value) for value in set(values)}.__getitem__, values))
    # To the precision that a spreadsheet works to.
    decimals = map(Decimal, map(format, (value for value in values if type(value) in (float, int)), repeat(".15g")))
    numbers = map(Number, decimals, repeat(None), repeat(False), repeat(counts_from_1904))
    return [next(numbers) if type(value) in (float, int) else _as_cell(value) for value in values]


def _as_cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dt.date):
        return dt.date(value.year, value.month, value.day)
    if isinstance(value, ErrorValue):
        return Fault(value.value, "is a spreadsheet error")
    return value if isinstance(value, Fault) else str(value).lower()
