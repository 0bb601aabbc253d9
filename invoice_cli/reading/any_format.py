"""Tells formats apart by their content, since exports are often misnamed."""

from invoice_cli.errors import DataError
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading import Source
from invoice_cli.reading.build import build_ledger
from invoice_cli.reading.delimited import read_delimited
from invoice_cli.reading.json_records import read_json
from invoice_cli.text import decode

_EXPORT_ADVICE = "Save the invoice list as CSV, XLSX or JSON."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed file",
    b"<": "HTML or XML",
}


def read_any_format(raw: bytes, source: Source) -> Ledger:
    if raw.startswith(b"PK\x03\x04"):
        from invoice_cli.reading.workbook import read_workbook

        return build_ledger(read_workbook(raw, source), source)
    for start, name in _OTHER_FORMATS.items():
        if raw.startswith(start):
            raise DataError(f"this is {name}.", _EXPORT_ADVICE)
    try:
        text = decode(raw)
    except ValueError:
        raise DataError("this is not UTF-8, UTF-16 or Windows-1252 text.", _EXPORT_ADVICE) from None
    first = text[:4096].lstrip()[:1]
    if not text or text.isspace():
        raise DataError("the file is empty.", "Export it again.")
    is_json = first in ("{", "[") or source.path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    return build_ledger(read_json(text) if is_json else read_delimited(text, source), source)
