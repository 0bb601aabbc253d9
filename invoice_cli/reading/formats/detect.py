"""Tells formats apart by their content, since exports are often misnamed."""

from collections.abc import Sequence
from pathlib import PurePath

from invoice_cli.errors import DataError
from invoice_cli.reading.formats.delimited import read_delimited
from invoice_cli.reading.formats.table import Sheet, Table
from invoice_cli.text import decode

_EXPORT_ADVICE = "Save it as CSV, XLSX or JSON."
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x09\x00\x04\x00")  # a zip, Excel 5 to 2003, and Excel 2
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed file",
}


def parse(raw: bytes, file: str, encoding: str | None = None) -> Sequence[Sheet | Table]:
    """JSON names its own columns, so it gives tables. In a sheet, the header has still to be found."""
    if raw.startswith(WORKBOOK_STARTS):
        from invoice_cli.reading.formats.workbook import read_workbook

        return read_workbook(raw, file)
    text = _as_text(raw, encoding)
    start = text[:4096].lstrip()[:1]
    if start == "<":
        from invoice_cli.reading.formats.html_tables import read_html

        return [read_html(text, file)]
    if start in ("{", "[") or PurePath(file).suffix.lower() in _JSON_SUFFIXES:
        from invoice_cli.reading.formats.json_lists import read_json

        return read_json(text, file)
    return [read_delimited(text, file)]


def _as_text(raw: bytes, encoding: str | None) -> str:
    for start, name in _OTHER_FORMATS.items():
        if raw.startswith(start):
            raise DataError(f"this is {name}.", _EXPORT_ADVICE)
    try:
        text = decode(raw, encoding)
    except ValueError:
        problem = f"this is not {encoding or 'UTF-8, UTF-16 or Windows-1252'} text."
        raise DataError(problem, "Save it as UTF-8, or name its encoding with --encoding.") from None
    if not text or text.isspace():
        raise DataError("the file is empty.", "Export it again.")
    return text
