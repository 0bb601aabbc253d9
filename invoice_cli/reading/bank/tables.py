"""Statements as CSV or in a workbook."""

from dataclasses import replace

from invoice_cli.errors import DataError
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.reading.bank.mapping import header_row, is_list_of_invoices, map_columns
from invoice_cli.reading.bank.rows import RowReader
from invoice_cli.reading.bank.settings import StatementSettings
from invoice_cli.reading.doubts import Doubts
from invoice_cli.reading.formats.delimited import damage
from invoice_cli.reading.formats.detect import parse
from invoice_cli.reading.formats.table import Sheet, Table

FORMATS_ADVICE = "Export a statement from your bank as CSV, XLSX, CAMT.053, OFX or MT940."


def read_tables(raw: bytes, file: str, settings: StatementSettings) -> list[list[BankEntry]]:
    """The entries of each sheet that is a statement."""
    try:
        sheets = [sheet for sheet in parse(raw, file) if isinstance(sheet, Sheet)]
    except DataError as error:
        raise DataError(error.cause, error.advice.replace("Save it as CSV, XLSX or JSON.", FORMATS_ADVICE)) from error
    tables = [found for sheet in sheets if (found := _table_in(sheet)) is not None]
    if not tables:
        raise DataError("this is not a bank statement: it has no table of dates and amounts.", FORMATS_ADVICE)
    tables = [table for table in tables if not is_list_of_invoices(table)]
    if not tables:
        raise DataError("this is a list of invoices or payments, not a bank statement.", "Name your books with --data.")
    mapped = [(table, map_columns(table, settings.columns)) for table in tables]
    if doubts := [doubt for _, columns in mapped for doubt in columns.doubts]:
        raise Doubts(doubts)
    return [RowReader(table, columns, settings).entries() for table, columns in mapped]


def _table_in(sheet: Sheet) -> Table | None:
    row = header_row(sheet)
    if row is None:
        return None
    header = sheet.row(row) if row >= 0 else [""] * len(sheet.columns)
    table = sheet.table(header, row + 1, len(sheet))
    if doubts := damage(sheet, table, max(row, 0)):
        raise Doubts(doubts)
    return replace(table, titles=[str(cell) for above in range(row) for cell in sheet.row(above) if cell])
