"""Where a statement's table starts, and what each of its columns holds. All the guessing is here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from invoice_cli.reading.bank.settings import SINGLE_FIELDS
from invoice_cli.reading.bank.vocabulary import has_word_for, header_rank, key, meaning_of
from invoice_cli.reading.cells.amounts import try_amount
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.doubts import Choice, Doubt
from invoice_cli.reading.formats.table import Cell, Column, Sheet, Table, written_header

_HEADER_FIELDS = (*SINGLE_FIELDS, "balance", "id", "account")
_PREAMBLE_ROWS = 60
_SAMPLE = 50
_STATUSES = {"booked", "not_booked"}


@dataclass
class StatementColumns:
    single: dict[str, Column] = field(default_factory=dict)  # by field
    references: list[Column] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def amounts(self) -> list[Column]:
        return [self.single[name] for name in ("amount", "money_in", "money_out") if name in self.single]


def header_row(sheet: Sheet) -> int | None:
    """The row that names a date and an amount, or else the one above the first transaction, which may be -1."""
    rows = [sheet.row(index) for index in range(min(len(sheet), _PREAMBLE_ROWS))]
    for index, row in enumerate(rows):
        if _has_header(row, "date") and (_has_header(row, "amount") or _has_header(row, "money_in")):
            return index
    for index, row in enumerate(rows):
        has_amount = any(cell and not is_date(cell) and try_amount(cell) for cell in row)
        if has_amount and any(map(is_date, row)) and sum(map(bool, row)) >= 3:
            return index - 1
    return None


def _has_header(row: list[Cell], name: str) -> bool:
    return any(isinstance(cell, str) and header_rank(name, cell) is not None for cell in row)


def is_list_of_invoices(table: Table) -> bool:
    """Read as a statement, the books would seem to pay themselves."""
    header: list[Cell] = list(table.header)
    if _has_header(header, "money_in") and _has_header(header, "money_out"):
        return False
    if _has_header(header, "books"):
        return True
    has_number = _has_header(header, "invoice_number")
    is_signed = any(str(cell).startswith("-") for column in table.columns for cell in column.values[:_SAMPLE])
    return has_number and not (is_signed and any(has_word_for("reference", name) for name in table.header))


def map_columns(table: Table, chosen: Mapping[str, str]) -> StatementColumns:
    """`chosen` is what the user has settled: a field for a header."""
    columns = StatementColumns()
    fields = {key(header): name for header, name in chosen.items()}
    free = []
    for column in table.columns:
        name = fields.get(key(column.header))
        if name is None:
            free.append(column)
        elif name == "reference":
            columns.references.append(column)
        elif name != "ignore":
            columns.single[name] = column
    _map_by_header(table, columns, free)
    _map_by_values(columns, free)
    _map_references(columns, free)
    _ask_for_missing(table, columns, free)
    return columns


def _map_by_header(table: Table, columns: StatementColumns, free: list[Column]) -> None:
    for name in _HEADER_FIELDS:
        ranks = {column: rank for column in free if (rank := header_rank(name, column.header)) is not None}
        if name in columns.single or not ranks:
            continue
        best = sorted(ranks, key=lambda column: (column.is_empty, ranks[column]))
        equals = [column for column in best if ranks[column] == ranks[best[0]] and not column.is_empty]
        if name in ("amount", "money_in") and any(one.cells != other.cells for one, other in pairwise(equals)):
            choices = [_choice("the money that arrived", name, column) for column in equals]
            columns.doubts.append(Doubt(table.place, "several columns could be the amount", choices))
        columns.single[name] = best[0]
        free.remove(best[0])
    # Beside a debit and a credit column, an amount has no sign or is in another currency.
    if "money_in" in columns.single and "money_out" in columns.single:
        columns.single.pop("amount", None)


def _map_by_values(columns: StatementColumns, free: list[Column]) -> None:
    """A direction or a status matters too much to be missed for its header."""
    single = columns.single
    dated = [column for column in free if _holds_dates(column)]
    if len(dated) == 1:
        single.setdefault("date", dated[0])
    signed = [column for column in free if _holds_amounts(column) and _has_negatives(column)]
    if len(signed) == 1 and not written_header(signed[0].header) and "money_in" not in single:
        single.setdefault("amount", signed[0])
    is_unsigned = "amount" in single and not _has_negatives(single["amount"])
    for column in [*free, *filter(None, [single.get("kind")])]:
        meanings = set(map(meaning_of, column.values)) if len(column.values) <= _SAMPLE else set()
        if is_unsigned and ("out" in meanings or meanings == {"in"}):
            single.setdefault("direction", column)
        elif meanings and meanings <= _STATUSES:
            single.setdefault("status", column)
    free[:] = [column for column in free if column not in single.values()]


def _map_references(columns: StatementColumns, free: list[Column]) -> None:
    """Where no header says so, any text may hold a name or a number."""
    notions = ["reference"] if "payer" in columns.single else ["reference", "name"]
    named = [column for column in free if any(has_word_for(notion, column.header) for notion in notions)]
    named += [column for column in free if header_rank("invoice_number", column.header) is not None]
    if not named and not columns.references:
        named = [column for column in free if _holds_text(column)]
    # One bank's word for the kind of entry is another's for its whole text.
    kind = columns.single.get("kind")
    if kind and has_word_for("reference", kind.header) and (not named or re.search(r"\d", kind.text)):
        named.insert(0, columns.single.pop("kind"))
    columns.references += named


def _ask_for_missing(table: Table, columns: StatementColumns, free: list[Column]) -> None:
    if "date" not in columns.single:
        choices = [_choice("the day it was booked", "date", column) for column in free if _holds_dates(column)]
        columns.doubts.append(Doubt(table.place, "no column is headed as a bank statement's date", choices))
    if "amount" not in columns.single and "money_in" not in columns.single:
        numeric = [column for column in free if _holds_amounts(column)]
        choices = [_choice("negative for money out", "amount", column) for column in numeric]
        choices += [_choice("money in alone", "money_in", column) for column in numeric]
        columns.doubts.append(Doubt(table.place, "no column is headed as a bank statement's amount", choices))
    if "payer" not in columns.single and not columns.references:
        columns.doubts.append(Doubt(table.place, "it has no payer or description, so it is no bank statement"))


def _choice(label: str, name: str, column: Column) -> Choice:
    return Choice(label, "bank-column", column.header, name)


def _has_negatives(column: Column) -> bool:
    return "-" in column.text or "(" in column.text or "−" in column.text


def _holds_dates(column: Column) -> bool:
    return not column.is_empty and all(map(is_date, column.values[:_SAMPLE]))


def _holds_amounts(column: Column) -> bool:
    return not column.is_empty and all(map(try_amount, column.values[:_SAMPLE])) and not _holds_dates(column)


def _holds_text(column: Column) -> bool:
    return any(isinstance(cell, str) and not is_date(cell) and not try_amount(cell) for cell in column.values[:_SAMPLE])
