"""Bank statements to entries. A format's library is loaded only when a file needs it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from invoice_cli.errors import DataError
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.bank.archives import unpacked
from invoice_cli.reading.bank.overlap import merged, note_gaps_between
from invoice_cli.reading.bank.proof import Proof
from invoice_cli.reading.bank.qif import qif_as_csv
from invoice_cli.reading.bank.statement import EXPORT_AGAIN, Statement
from invoice_cli.reading.bank.tables import find_notations, is_complete, statement_views
from invoice_cli.reading.doubts import Doubt, Doubts
from invoice_cli.reading.formats import read_bytes
from invoice_cli.reading.formats.detect import WORKBOOK_STARTS
from invoice_cli.reading.formats.table import Table
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.source import Source
from invoice_cli.reading.view import View, table_name, table_pattern
from invoice_cli.text import decode

_OPENING_BYTES = 4096
_YEARS = range(1900, 2200)
_MARKS = {
    "ofx": rb"(?is).*(?:OFXHEADER|<OFX>)",
    "mt940": rb"(?s)(?:.*(?:[\r\n]|\{4:))?\W{0,9}:20:.{0,999}[\r\n]:(?:25|60F|61):",
    "camt": rb"(?is)(?!.*<table)\W*<",
    "qif": rb"(?i)\W*!(?:type|account|option)",
    "norma43": rb"\W*(?:00.*\s+)?11\d{30}[12]\d{17}",
    "coda": rb"\W*00000\d{9}05",
    "bai2": rb"\W*01,.*\s+(?:88,.*\s+)?02,",
    "cfonb": rb"\W*01\d{5}.{4}\d{5}.{18}\d{6}.{50}\d{13}[{}A-R]",
}
# Files that claim one of the usual encodings are often in another of them, so only other claims are believed.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf|[\w-]*(?:ascii|1252|8859-1\b))([\w-]+)""", re.IGNORECASE)


@dataclass
class StatementStudy:
    views: list[View]  # of the statements that are tables
    doubts: list[Doubt]
    statements: list[Statement]

    def entries(self) -> list[BankEntry]:
        """Every booked entry, once. Raises Doubts with those of all the files."""
        if self.doubts:
            can_be_asked = any(doubt.choices for doubt in self.doubts)
            raise Doubts(
                self.doubts, "`invoice setup --bank STATEMENT` asks once and saves the answers." * can_be_asked
            )
        return merged(self.statements)


def study_statements(paths: Sequence[Path], source: Source, books: Ledger, chosen: Mapping[str, str]) -> StatementStudy:
    """`chosen` has a field for a header."""
    inquiry = Inquiry(source.choices, source.flags)
    read: list[tuple[Statement, View]] = []
    views: list[View] = []
    for path in paths:
        with _naming(str(path)):
            files = unpacked(str(path), read_bytes(path))
        for file, raw in files:
            with _naming(file):
                kind = _format_of(raw)
                if kind == "qif":
                    kind, raw = None, qif_as_csv(_as_text(raw, source)).encode(source.choices.encoding or "utf-8")
                if kind is None:
                    views += statement_views(raw, file, source, chosen, inquiry)
                    continue
                whole = View(Table(file, "", [], ()), Reading(role="bank"))
                read.append((_read_text(kind, _as_text(raw, source), whole, inquiry), whole))
    complete = list(filter(is_complete, views))
    find_notations(views, inquiry)
    for view in complete:
        with _naming(view.table.file):
            read.append((Proof(view, books, inquiry).statement(), view))
    statements = [statement for statement, _ in read]
    if not inquiry.doubts:
        note_gaps_between(statements)
    for statement, view in read:
        with _naming(view.table.file):
            _check(statement, view, inquiry)
    return StatementStudy(views, inquiry.doubts, statements)


def is_statement(raw: bytes) -> bool:
    """Whether it is in a format that only banks use, or is a zip of such files. A table is told by its columns."""
    try:
        return any(_format_of(one) not in (None, "camt") or b"BkToCstmr" in one for _, one in unpacked("", raw))
    except DataError:
        return False


def _format_of(raw: bytes) -> str | None:
    opening = raw[:_OPENING_BYTES].replace(b"\0", b"")  # so that UTF-16 is told by the same marks
    is_workbook = raw.startswith(WORKBOOK_STARTS)
    return None if is_workbook else next((name for name, mark in _MARKS.items() if re.match(mark, opening)), None)


@contextmanager
def _naming(file: str) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise DataError(f"{file}: {error.cause}", error.advice) from error


def _check(statement: Statement, view: View, inquiry: Inquiry) -> None:
    """One file's gap excuses no other's, unless the user says that all such files leave entries out."""
    for entry in statement.entries:
        if entry.date.year not in _YEARS:
            raise DataError(f"an entry is dated {entry.date}, which no bank has booked.", EXPORT_AGAIN)
    if statement.gaps and not inquiry.answer("totals", view):
        name, pattern = table_name(view.table), table_pattern(view.table)
        names = {"name": name, "pattern": None if pattern == name else pattern}
        inquiry.ask("statement-gap", view, "", count=len(statement.gaps), problem=statement.gaps[0], **names)


def _read_text(kind: str, text: str, whole: View, inquiry: Inquiry) -> Statement:
    match kind:
        case "ofx":
            from invoice_cli.reading.bank.ofx import read_ofx

            return read_ofx(text, whole, inquiry)
        case "camt":
            from invoice_cli.reading.bank.camt import read_camt as read
        case "mt940":
            from invoice_cli.reading.bank.mt940 import read_mt940 as read
        case "norma43":
            from invoice_cli.reading.bank.norma43 import read_norma43 as read
        case "coda":
            from invoice_cli.reading.bank.coda import read_coda as read
        case "bai2":
            from invoice_cli.reading.bank.bai2 import read_bai2 as read
        case _:
            raise DataError("this is a CFONB statement, which is not read.", "Download it as CAMT.053, OFX or CSV.")
    return read(text)


def _as_text(raw: bytes, source: Source) -> str:
    declared = _DECLARED.match(raw)
    try:
        return decode(raw, declared[1].decode() if declared else source.choices.encoding)
    except (ValueError, LookupError):
        raise DataError(
            "this is not UTF-8, UTF-16 or Windows-1252 text.", "Name its encoding with --encoding."
        ) from None
