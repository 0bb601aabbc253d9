"""XLSX workbooks."""

import datetime as dt
import io
import re
import zipfile
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from invoice_cli import limits
from invoice_cli.errors import DataError, did_you_mean
from invoice_cli.reading import Source
from invoice_cli.reading.columns import HEADER_ROWS, find_header, names_a_currency
from invoice_cli.reading.table import Computed, Table

_ADVICE = "Open it in a spreadsheet and save it again, or save it as CSV."


def read_workbook(raw: bytes, source: Source) -> Table:
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            _check_sheets(archive)
            currencies = _format_currencies(archive)
        sheets = _read_sheets(raw, source.sheet)
    except (DataError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a damaged file can also surface as a panic in the Rust reader
        raise DataError(f"this is not a readable XLSX workbook ({type(error).__name__}).", _ADVICE) from error

    headers = {name: find_header(rows[:HEADER_ROWS], source.columns) for name, rows in sheets.items() if rows}
    if not headers:
        raise DataError("the workbook is empty.", "Export it again.")
    lists = [name for name, (score, _) in headers.items() if score[0]]
    if len(lists) > 1:
        raise DataError(f"several sheets list invoices: {', '.join(lists)}.", "Choose one with --sheet.")
    name = max(headers, key=lambda sheet: headers[sheet][0])
    rows, start = sheets[name], headers[name][1]
    if len(currencies) > 1 and not names_a_currency(rows[start], source.columns):
        raise DataError(
            f"only the cells' formats tell {' from '.join(sorted(currencies))}.",
            "Add a Currency column, or save the sheet as CSV, which keeps the signs.",
        )
    return Table(rows[start], rows[start + 1 :], lambda index: f"sheet {name}, row {start + index + 2}")


def _read_sheets(raw: bytes, wanted: str | None) -> dict[str, list[list[str]]]:
    with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
        if wanted and wanted not in book.sheet_names:
            raise DataError(f"there is no sheet {wanted!r}.", did_you_mean(wanted, book.sheet_names))
        shown = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        return {
            name: [
                [cell if type(cell) is str else _as_text(cell) for cell in row]
                for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
            ]
            for name in ([wanted] if wanted else shown)
        }


def _as_text(cell: Any) -> str:
    if type(cell) is float:
        return Computed(f"{cell:.15g}")  # the precision a spreadsheet works to
    if type(cell) is int:
        return Computed(cell)
    if isinstance(cell, dt.date):
        return cell.isoformat()[:10]
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_sheets(archive: zipfile.ZipFile) -> None:
    """Refuses what the reader would run out of memory on, or would read as blank."""
    if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
        raise DataError(f"the workbook unpacks to over {limits.FILE_BYTES >> 20} MB.", "Save it as CSV.")
    for name in archive.namelist():
        xml = archive.read(name)
        if b"sheetData" not in xml:
            continue
        # The reader lays out every cell up to the farthest one, however few are filled.
        last_row = max(map(int, re.findall(rb'row [^>]*?\br="(\d+)', xml)), default=0)
        far_columns = set(re.findall(rb' r="([A-Z]{2,3})\d+"[^>/]*>', xml))
        width = max((sum((c - 64) * 26**i for i, c in enumerate(s[::-1])) for s in far_columns), default=26)
        if last_row * width > limits.WORKBOOK_CELLS:
            advice = "Clear stray cells far from the table, or save it as CSV."
            raise DataError(f"a sheet spans more than {limits.WORKBOOK_CELLS:,} cells.", advice)
        uncalculated = rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
        if b"</f>" in xml and (cell := re.search(uncalculated, xml)):
            raise DataError(f"the formula in cell {cell[1].decode()} was never calculated.", _ADVICE)


def _format_currencies(archive: zipfile.ZipFile) -> set[str]:
    """The currency signs in the number formats that cells use."""
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = archive.read("xl/styles.xml").decode()
    used = set(re.findall(r'numFmtId="(\d+)"', styles.partition("<cellXfs")[2].partition("</cellXfs>")[0]))
    formats = re.findall(r'<numFmt numFmtId="(\d+)" formatCode="([^"]*)"', styles)
    signs = r"[€£¥₹]|(?<!\[)\$|\b(?:EUR|USD|GBP|CHF|MXN|CAD|AUD)\b"
    return {sign for number, code in formats if number in used for sign in re.findall(signs, code)[:1]}
