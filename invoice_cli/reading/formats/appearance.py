"""What a workbook shows that its values do not tell. The cell reader gives none of it, so it comes from the XML."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from invoice_cli import limits
from invoice_cli.notation import currency_named

_ADDRESS = rb"""<c (?:[^>]* )?r=["']([A-Za-z]+)(\d+)["']"""
_FILLED_CELL = re.compile(rb"""<c (?:[^>r][^>]* )?r=["']([A-Za-z]+)(\d+)[^>]*[^/]>""")
_FORMULA_CELL = re.compile(_ADDRESS + rb"([^>]*)>\s*<f\b(?:[^>]*/>|[^<]*</f>)\s*(?:<v>([^<]*))?")
_STYLED_CELL = re.compile(rb"""<c (?=[^>]*\bs=["'](\d+))""" + _ADDRESS.removeprefix(b"<c ") + rb"[^>]*(?<!/)>")
_NAMESPACE_PREFIX = re.compile(rb"(</?)\w+:")
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_FORMAT_TEXTS = re.compile(r'\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|((?:\\[^ ])+)|([$€£¥₹])')
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Appearance:
    """Of one sheet. Rows and columns count from 0."""

    height: int = 0
    width: int = 0
    merges: list[tuple[int, int, int]] = field(default_factory=list)  # top row, bottom row, column
    currencies: list[tuple[int, int, str]] = field(default_factory=list)  # row, column, currency
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    zero_formulas: list[tuple[int, int]] = field(default_factory=list)
    has_calculated_formula: bool = False
    struck_rows: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class _Style:
    currency: str | None
    is_struck: bool


def xlsx_appearances(archive: ZipFile) -> dict[str, Appearance]:
    book = fromstring(archive.read("xl/workbook.xml"))
    styles = _notable_styles(archive)
    sheets = {name: _scan(archive.read(path), styles) for name, path in _sheet_paths(archive, book)}
    # Some libraries save 0 for every formula, and leave a note to calculate on opening.
    awaits_calculation = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    if awaits_calculation and not any(sheet.has_calculated_formula for sheet in sheets.values()):
        for sheet in sheets.values():
            sheet.uncalculated += sheet.zero_formulas
    return sheets


def _sheet_paths(archive: ZipFile, book: Element) -> Iterator[tuple[str, str]]:
    targets = {
        link.get("Id"): link.get("Target", "") for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next(value for name, value in sheet.items() if name.endswith("}id"))
        if targets.get(link):
            yield sheet.get("name", ""), posixpath.join("/xl", targets[link]).lstrip("/")


def _scan(xml: bytes, styles: dict[bytes, _Style]) -> Appearance:
    if b"<sheetData" not in xml:
        xml = _NAMESPACE_PREFIX.sub(rb"\1", xml)
    sheet = Appearance(*_extent(xml))
    for letters, row, attributes, value in _FORMULA_CELL.findall(xml) if b"<f" in xml else ():
        _note_formula(sheet, int(row) - 1, _column_index(letters), value, gives_text=b't="str"' in attributes)
    for number, letters, row in _STYLED_CELL.findall(xml) if styles else ():
        style = styles.get(number)
        if style and style.currency:
            sheet.currencies.append((int(row) - 1, _column_index(letters), style.currency))
        if style and style.is_struck:
            sheet.struck_rows.add(int(row) - 1)
    merges = _MERGE.findall(xml)
    sheet.merges = [(int(top) - 1, int(bottom) - 1, _column_index(letters)) for letters, top, bottom in merges]
    return sheet


def _extent(xml: bytes) -> tuple[int, int]:
    """Height and width. Some writers leave addresses out, and then each cell follows the one before."""
    if addresses := _FILLED_CELL.findall(xml):
        letters, rows = (set(part) for part in zip(*addresses, strict=True))
        return max(map(int, rows)), max(map(_column_index, letters)) + 1
    lines = xml.split(b"<row")[1:]
    numbered = re.findall(rb'<row [^>]*?\br="(\d+)', xml)
    return max([len(lines), *map(int, numbered)]), max((line.count(b"<c") for line in lines), default=0)


def _note_formula(sheet: Appearance, row: int, column: int, value: bytes, *, gives_text: bool) -> None:
    if value == b"0":
        sheet.zero_formulas.append((row, column))
    elif value:
        sheet.has_calculated_formula = True
    elif not gives_text:
        sheet.uncalculated.append((row, column))


@cache
def _column_index(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def _notable_styles(archive: ZipFile) -> dict[bytes, _Style]:
    """The styles that show a currency or strike the text through, by number."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = fromstring(archive.read("xl/styles.xml"))
    codes = {code.get("numFmtId"): code.get("formatCode", "") for code in root.iterfind("{*}numFmts/{*}numFmt")}
    strikes = [font.find("{*}strike") for font in root.iterfind("{*}fonts/{*}font")]
    struck = {
        str(n) for n, strike in enumerate(strikes) if strike is not None and strike.get("val") not in ("0", "false")
    }
    notable = {}
    for number, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
        currency, is_struck = _format_currency(codes.get(style.get("numFmtId"), "")), style.get("fontId") in struck
        if currency or is_struck:
            notable[b"%d" % number] = _Style(currency, is_struck)
    return notable


def _format_currency(code: str) -> str | None:
    for texts in _FORMAT_TEXTS.findall(code):
        if currency := currency_named("".join(texts).replace("\\", "")):
            return currency
    return None


def ods_appearances(archive: ZipFile) -> dict[str, Appearance]:
    tables = fromstring(archive.read("content.xml")).iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): _scan_ods(table) for table in tables}


def _scan_ods(table: Element) -> Appearance:
    sheet, row = Appearance(), 0
    for line in table.iter(f"{_TABLE}table-row"):
        rows = range(row, row + int(line.get(f"{_TABLE}number-rows-repeated", 1)))
        column = 0
        for cell in line:
            columns = range(column, column + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
            if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
                sheet.height, sheet.width = rows.stop, max(sheet.width, columns.stop)
                if sheet.height * sheet.width > limits.WORKBOOK_CELLS:
                    return sheet
                _note_ods_cell(sheet, cell, rows, columns)
            column = columns.stop
        row = rows.stop
    return sheet


def _note_ods_cell(sheet: Appearance, cell: Element, rows: range, columns: range) -> None:
    if currency := cell.get(f"{_OFFICE}currency"):
        sheet.currencies += [(row, column, currency) for row in rows for column in columns]
    if cell.get(f"{_TABLE}formula") and not len(cell) and not cell.get(f"{_OFFICE}value-type"):
        sheet.uncalculated.append((rows.start, columns.start))
    if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
        sheet.merges.append((rows.start, rows.start + span - 1, columns.start))
