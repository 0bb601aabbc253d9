"""One pass over the books, from files to a ledger, that gathers every doubt on the way."""

from dataclasses import dataclass
from pathlib import Path

from invoice_cli.errors import DataError, did_you_mean
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.doubts import Doubt
from invoice_cli.reading.formats import read_bytes
from invoice_cli.reading.formats.detect import parse
from invoice_cli.reading.formats.table import Sheet, Table
from invoice_cli.reading.inquiry import Inquiry, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.blocks import tables_in
from invoice_cli.reading.propose.columns import name_columns
from invoice_cli.reading.propose.mappings import propose_mappings
from invoice_cli.reading.propose.roles import holds_amounts
from invoice_cli.reading.propose.vocabulary import key
from invoice_cli.reading.reconcile.books import reconcile
from invoice_cli.reading.source import Source


@dataclass
class Study:
    mappings: list[Mapping]
    ledger: Ledger  # not to be relied on while there are doubts
    doubts: list[Doubt]


def study_books(source: Source, contents: dict[Path, bytes]) -> Study:
    """`contents` hands over the bytes of files already read, since a pipe gives them only once."""
    inquiry = Inquiry(source.choices)
    tables, passed_over = _read_tables(source, contents, inquiry)
    _require_sheets(source, tables, passed_over)
    mappings = propose_mappings(tables, inquiry) + passed_over
    _require_headers(source, mappings)
    del tables  # those that lost rows were copied, and a large one is worth freeing
    if not inquiry.doubts and not any(mapping.role in ("invoices", "credits") for mapping in mappings):
        raise DataError(f"{source.name}: no table of invoices was found.", "Name your books with --data.")
    ledger = reconcile(mappings, inquiry)
    return Study(mappings, ledger, inquiry.doubts)


def _read_tables(source: Source, contents: dict[Path, bytes], inquiry: Inquiry) -> tuple[list[Table], list[Mapping]]:
    tables: list[Table] = []
    passed_over = []
    files, wanted = source.files(), source.choices.sheets
    for path in files:
        try:
            parts = parse(contents.pop(path) if path in contents else read_bytes(path), str(path))
        except DataError as error:
            passed_over.append(_unreadable(path, error, inquiry, is_only_file=len(files) == 1))
            continue
        for part in parts:
            if isinstance(part, Table):
                tables.append(part)
            elif wanted and part.name and part.name not in wanted:
                passed_over += _not_chosen(part, source.choices)
            else:
                tables += tables_in(part, inquiry)
    return tables, passed_over


def _unreadable(path: Path, error: DataError, inquiry: Inquiry, *, is_only_file: bool) -> Mapping:
    if is_only_file or not path.exists():
        raise DataError(f"{path}: {error.cause}", error.advice) from error
    table = Table(str(path), "", [], ())
    if inquiry.table_answer("table", table) != "ignore":
        choice = table_choice("it is no part of the books", "table", table, "ignore")
        inquiry.doubt(str(path), error.cause.rstrip("."), choice, advice=error.advice)
    return Mapping(table, why_unused="not readable", may_hold_receivables=True)


def _not_chosen(sheet: Sheet, choices: Choices) -> list[Mapping]:
    unasked = Inquiry(choices)  # what is wrong with such a sheet stops nothing
    return [
        Mapping(
            table,
            why_unused="not chosen with --sheet",
            may_hold_receivables=holds_amounts(name_columns(table, choices)),
        )
        for table in tables_in(sheet, unasked)
    ]


def _require_sheets(source: Source, tables: list[Table], passed_over: list[Mapping]) -> None:
    sheets = [table.name for table in (*tables, *(mapping.table for mapping in passed_over)) if table.name]
    for sheet in source.choices.sheets:
        if sheets and sheet not in sheets:
            raise DataError(f"{source.name}: there is no sheet {sheet!r}.", did_you_mean(sheet, sheets))


def _require_headers(source: Source, mappings: list[Mapping]) -> None:
    nested = [child for mapping in mappings for child, _ in mapping.lists.values()]
    headers = [header for mapping in mappings + nested for header in mapping.table.header]
    for header in source.named_headers:
        if key(header) not in map(key, headers):
            raise DataError(f"{source.name}: there is no column {header!r}.", did_you_mean(header, headers[:100]))
