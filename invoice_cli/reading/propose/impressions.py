"""What cells look like, for telling what a column or a row is. No figure is ever made from these."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import pairwise, repeat

from invoice_cli.notation import month_named
from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.amounts import try_amount
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.formats.table import Cell, Column, Number
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.vocabulary import key, meanings, read_header

ZERO = Decimal(0)
CENT = Decimal("0.011")  # what rounding can explain
SMALLEST_DATE_SERIAL = 20_000  # a spreadsheet's number for a day in 1954
_MOST_DIGITS = 20
_PLAIN_SHAPE = re.compile(r"(?:-?9{1,20}(?:[.,]99?)?)?")  # with 9 for any digit
has_letter = re.compile(r"[^\d\s.,-]").search
has_digit = re.compile(r"\d").search


def is_close(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) <= CENT


def amount_in(cell: Cell, decimal: str | None = None) -> Decimal | None:
    if isinstance(cell, Number):
        value = cell.value
    elif written := try_amount(cell) if cell else None:
        value = written.readings.get(decimal or "", max(written.readings.values(), key=abs))
    else:
        return None
    return value if value.adjusted() <= _MOST_DIGITS else None


def column_amounts(mapping: Mapping, column: Column) -> list[Decimal]:
    """Zero for a cell that is not an amount."""
    return list(_each_amount(mapping, column))


def _each_amount(mapping: Mapping, column: Column) -> Iterator[Decimal]:
    if mapping.table.is_plain_text and all(map(_PLAIN_SHAPE.fullmatch, column.shapes)):
        return (Decimal(str(cell).replace(",", ".")) if cell else ZERO for cell in column.cells)
    known = {cell: amount_in(cell, mapping.decimal) or ZERO for cell in column.values}
    return (known.get(cell, ZERO) for cell in column.cells)


def _each_field_amount(mapping: Mapping, field: str) -> Iterator[Decimal]:
    columns = [_each_amount(mapping, mapping.table.column(header)) for header in mapping.columns.get(field, ())]
    if len(columns) == 1:
        return columns[0]
    return (sum(row, ZERO) for row in zip(*columns, strict=True)) if columns else repeat(ZERO, len(mapping.table))


def field_amounts(mapping: Mapping, field: str) -> list[Decimal]:
    """Several columns are added up, and a field that has none is all zeros."""
    return list(_each_field_amount(mapping, field))


def amount_rows(mapping: Mapping, *fields: str) -> Iterator[tuple[Decimal, ...]]:
    """A row at a time, so that a test which fails early costs little, and a large table is not held twice."""
    return zip(*(_each_field_amount(mapping, field) for field in fields), strict=True)


def all_cells(column: Column, test: Callable[[Cell], object]) -> bool:
    """Whether it has values, and all pass. It stops at the first that fails, so large columns cost little."""
    passed: set[Cell] = set()
    for cell in column.cells:
        if cell not in passed and not is_blank(cell):
            if not test(cell):
                return False
            passed.add(cell)
    return bool(passed)


def is_amount(cell: Cell) -> bool:
    return amount_in(cell) is not None


def is_month(cell: Cell) -> bool:
    return month_named(key(str(cell))) is not None


def status_word(cell: Cell) -> str | None:
    """What the whole cell means in the word lists."""
    text = str(cell)
    if isinstance(cell, Number) or has_digit(text):
        return {"0": "no", "1": "yes"}.get(text)
    return meanings("statuses").get(key(text))


def is_yes_or_no(cell: Cell) -> bool:
    return status_word(cell) in ("yes", "no")


def is_mark(cell: Cell) -> bool:
    """Whether it says that something happened, or did not, without saying how much."""
    return status_word(cell) is not None or is_date(cell)


def notions(header: str) -> frozenset[str]:
    return read_header(header).notions


def field_notions(mapping: Mapping, field: str) -> frozenset[str]:
    """Those of the field's header. It has none if the user chose it, since then there is nothing to infer."""
    if not mapping.has(field) or mapping.header(field) in mapping.chosen:
        return frozenset()
    return notions(mapping.header(field))


def marked_paid(mapping: Mapping) -> list[bool]:
    """For each row, whether a status, a yes or a payment date says that it was paid."""
    rows = zip(*(mapping.column(field).cells for field in ("status", "payment_status", "paid_date")), strict=True)
    return [
        status_word(status) == "paid" or status_word(payment) in ("paid", "yes", "cleared") or is_date(day)
        for status, payment, day in rows
    ]


def settled_rows(mapping: Mapping) -> list[bool]:
    """For each row, whether a mark or its amounts say that it was paid."""
    balances = mapping.column("balance").cells
    rows = zip(marked_paid(mapping), amount_rows(mapping, "total", "paid"), balances, strict=True)
    return [is_marked or 0 < total <= paid or amount_in(left) == 0 for is_marked, (total, paid), left in rows]


def is_running_total(mapping: Mapping, column: Column) -> bool:
    """Whether it moves, from row to row, by what each row adds or leaves unpaid."""
    if len(mapping.table) < 3:
        return False
    opening = mapping.table.take(range(min(len(mapping.table), 50)))
    sample = Mapping(opening, columns=mapping.columns, decimal=mapping.decimal)
    running = column_amounts(sample, opening.column(column.header))
    own = [abs(total - paid) for total, paid in amount_rows(sample, "total", "paid")]
    steps = [abs(after - before) for before, after in pairwise(running)]
    return any(steps) and steps in (own[1:], own[:-1]) and list(map(abs, running)) != own and all(running[1:-1])


def holds_fractions(mapping: Mapping, field: str) -> bool:
    """A workbook stores 21% as 0.21."""
    if not all_cells(mapping.column(field), lambda cell: re.fullmatch(r"0?[.,]\d+|[01]|1[.,]0+", str(cell))):
        return False
    rows = [row for row in amount_rows(mapping, field, "total") if row[0]]
    return bool(rows) and all(total >= 50 for _, total in rows) and min(rows)[0] < 1
