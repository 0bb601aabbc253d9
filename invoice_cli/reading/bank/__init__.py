"""Bank statements to entries. A format's library is loaded only when a file needs it."""

import re
from collections.abc import Sequence
from pathlib import Path

from invoice_cli.errors import DataError
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.reading.bank.entries import EXPORT_AGAIN
from invoice_cli.reading.bank.overlap import Statement, merged
from invoice_cli.reading.bank.settings import StatementSettings
from invoice_cli.reading.doubts import Doubt, Doubts
from invoice_cli.reading.formats import read_bytes
from invoice_cli.text import decode

_OPENING_BYTES = 4096
_YEARS = range(1900, 2200)
_OFX = re.compile(rb"OFXHEADER|<OFX>", re.IGNORECASE)
_XML = re.compile(rb"\W*<")
_MT940 = re.compile(rb"(?:^|[\r\n]|\{4:)\W*:20:.*[\r\n]:(?:25|60F|61):", re.DOTALL)


def read_statements(paths: Sequence[Path], settings: StatementSettings) -> list[BankEntry]:
    """Every booked entry, once. One run lists the doubts of all the files."""
    statements: list[Statement] = []
    doubts: list[Doubt] = []
    for path in paths:
        try:
            statements += map(_with_sound_dates, _read_file(path, settings))
        except Doubts as error:
            doubts += error.doubts
        except DataError as error:
            raise DataError(f"{path}: {error.cause}", error.advice) from error
    if doubts:
        raise Doubts(doubts)
    return merged(statements)


def _read_file(path: Path, settings: StatementSettings) -> list[Statement]:
    raw = read_bytes(path)
    opening = raw[:_OPENING_BYTES].replace(b"\0", b"")  # so that UTF-16 is told by the same marks
    if _OFX.search(opening):
        from invoice_cli.reading.bank.ofx import read_ofx

        return [Statement("ofx", read_ofx(_as_text(raw)))]
    if _XML.match(opening):
        from invoice_cli.reading.bank.camt import read_camt

        return [Statement("camt", read_camt(_as_text(raw)))]
    if _MT940.search(opening):
        from invoice_cli.reading.bank.swift import read_mt940

        return [Statement("mt940", read_mt940(_as_text(raw)))]
    from invoice_cli.reading.bank.tables import read_tables

    return [Statement("table", entries) for entries in read_tables(raw, str(path), settings)]


def _with_sound_dates(statement: Statement) -> Statement:
    for entry in statement.entries:
        if entry.date.year not in _YEARS:
            raise DataError(f"an entry is dated {entry.date}, which no bank has booked.", EXPORT_AGAIN)
    return statement


def _as_text(raw: bytes) -> str:
    try:
        return decode(raw)
    except ValueError:
        raise DataError("this is not UTF-8, UTF-16 or Windows-1252 text.", EXPORT_AGAIN) from None
