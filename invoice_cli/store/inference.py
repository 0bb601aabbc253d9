"""What the values in an ordinary table's columns say, where the headers alone do not."""

import re
from collections import defaultdict
from decimal import Decimal

from invoice_cli.errors import DataError
from invoice_cli.notation import is_currency_code
from invoice_cli.store.amounts import rough_amount
from invoice_cli.store.table import Columns, Nested, Table
from invoice_cli.store.vocabulary import (
    BEARS_ON_BALANCE,
    DESCRIBES_ONLY,
    DUE_HEADERS,
    FIELD_OF_HEADER,
    SENT,
    STATUSES,
    YES_OR_NO,
    header_key,
)
from invoice_cli.text import words

_SAMPLE_ROWS, _MOST_COLUMNS = 2000, 200
_is_date = re.compile(r"\w+([-/.])\w+\1\d{4}|\d+([-/])\w+\2\d|\d+ [^\W\d]{3}.* \d{4}|[^\W\d]{3}\S* \d+,? \d{4}").match
_HIGHEST_RATE = 30


def settle_by_values(table: Table, columns: Columns, chosen: set[str], ignored: set[int]) -> None:
    def key_of(field: str) -> str:
        return header_key(table.header[columns[field][0]]) if field in columns and field not in chosen else ""

    def sample(field: str) -> set[str]:
        return _sample(table, columns[field][0])

    if "total" in columns:
        columns.pop("line_total", None)
    if key_of("status") == "state" and not any(header_key(cell) in STATUSES for cell in sample("status")):
        del columns["status"]
    if key_of("voided") and not all(map(_says_whether, sample("voided"))):
        del columns["voided"]
    for field in ("tax", "withholding"):
        if key_of(field) and _holds_rates(table, columns, field):
            del columns[field]
    if key_of("due_date") == "due" and "balance" not in columns and (cells := sample("due_date")):
        # Five digits may be a spreadsheet's date.
        is_amounts = all(rough_amount(cell) is not None and not re.fullmatch(r"\d{5,}", cell) for cell in cells)
        columns["balance" if is_amounts else "due_date"] = columns.pop("due_date")
    if "paid" in columns:
        _settle_paid(table, columns)
    if key_of("deposit") and "paid" in columns:
        del columns["deposit"]  # the amount paid may or may not include it, so the user is asked
    if key_of("balance") in DUE_HEADERS and not columns.keys() & {"total", "line_total"}:
        _settle_amount_due(table, columns)

    for index in _unused(table, columns, ignored):
        cells = _sample(table, index)
        if cells and "currency" not in chosen and all(c.isupper() and is_currency_code(c) for c in cells):
            columns.setdefault("currency", [index])
        elif cells and "status" not in chosen and _names_statuses(cells):
            columns.setdefault("status", [index])


def total_by_arithmetic(table: Table, pair: list[int], keys: dict[int, str]) -> list[int]:
    """Of two columns that could be the total, the one that is the other plus tax or less withholding."""
    taxes, held = ([i for i, key in keys.items() if FIELD_OF_HEADER.get(key) == f][:1] for f in ("tax", "withholding"))
    one, other, *extras = (_amounts(table, index) for index in (*pair, *taxes, *held))
    signs = [1] * len(taxes) + [-1] * len(held)
    for index, total, part in ((pair[0], one, other), (pair[1], other, one)):
        rows = [row for row in zip(total, part, *extras, strict=True) if row[0] != row[1]]
        if rows and all(t == p + sum(s * e for s, e in zip(signs, more, strict=True)) for t, p, *more in rows):
            return [index]
    return pair


def refuse_unexplained(table: Table, columns: Columns, chosen: set[str], ignored: set[int]) -> None:
    if {"paid", "balance"} <= columns.keys():
        return  # each row is held to its own balance
    for index in _unused(table, columns, ignored):
        key, header = header_key(table.header[index]), table.header[index].strip()
        field, parts = FIELD_OF_HEADER.get(key, ""), words(re.sub("(?<=[a-z])(?=[A-Z])", " ", header))
        if not BEARS_ON_BALANCE.search(key) or DESCRIBES_ONLY.intersection(parts) or "%" in header or field in chosen:
            continue
        if any(rough_amount(cell) or STATUSES.get(header_key(cell)) == "paid" for cell in set(table.column(index))):
            field = field or ("deposit" if "paid" in columns else "paid")
            raise DataError(
                f"the column {header!r} may change what is owed, and its meaning is not clear.",
                f'Say what it holds, as with --column "{field}={header}", or pass over it with '
                f'--column "ignore={header}".',
            )


def _settle_paid(table: Table, columns: Columns) -> None:
    """`Paid` heads amounts, a yes or no, dates, or in JSON a list."""
    cells = set(table.column(columns["paid"][0])) - {""}
    if any(type(cell) is Nested for cell in cells):
        columns["payments"] = columns.pop("paid")
    elif cells - {"0"} and all(map(_says_whether, cells)) and "payment_status" not in columns:
        columns["payment_status"] = columns.pop("paid")
    elif cells and all(map(_is_date, cells)) and "paid_date" not in columns:
        columns["paid_date"] = columns.pop("paid")


def _settle_amount_due(table: Table, columns: Columns) -> None:
    """It is the balance if it falls to zero once an invoice is paid, and the total if it stays."""

    def cells(field: str) -> list[str]:
        return table.column(columns[field][0]) if field in columns else [""] * len(table.rows)

    due_when_paid, part_paid = set(), False
    for due, paid, day, *marks in zip(
        *map(cells, ("balance", "paid", "paid_date", "status", "payment_status")), strict=True
    ):
        is_marked = any(STATUSES.get(header_key(mark)) == "paid" for mark in marks)
        owed, received = rough_amount(due), rough_amount(paid)
        if is_marked or (received and owed in (received, 0, None)) or (_is_date(day) and not received):
            due_when_paid.add(bool(owed))
        else:
            part_paid |= bool(received)
    if due_when_paid == {True}:
        columns["total"] = columns.pop("balance")
    elif len(due_when_paid) == 2 or (part_paid and not due_when_paid):
        header = table.header[columns["balance"][0]].strip()
        raise DataError(
            f"{header!r} could be each invoice's total, or what is left of it.",
            f'Choose with --column "total={header}" or --column "balance={header}".',
        )


def _holds_rates(table: Table, columns: Columns, field: str) -> bool:
    """A rate stays the same whatever the total. An amount does not."""
    if any("%" in cell for cell in _sample(table, columns[field][0])):
        return True
    totals_of = defaultdict(list)
    if "total" in columns:
        for value, total in zip(_amounts(table, columns[field][0]), _amounts(table, columns["total"][0]), strict=True):
            if value and total:
                totals_of[value].append(total)
    return max(totals_of, default=0) <= _HIGHEST_RATE and any(
        max(ts) > min(ts) * Decimal("1.2") for ts in totals_of.values()
    )


def _unused(table: Table, columns: Columns, ignored: set[int]) -> list[int]:
    used = ignored.union(*columns.values())
    return [index for index in range(min(len(table.header), _MOST_COLUMNS)) if index not in used]


def _sample(table: Table, index: int) -> set[str]:
    return {row[index].strip() for row in table.rows[:_SAMPLE_ROWS]} - {"", table.header[index].strip()}


def _amounts(table: Table, index: int) -> list[Decimal]:
    return [rough_amount(row[index]) or Decimal(0) for row in table.rows[:_SAMPLE_ROWS]]


def _says_whether(cell: str) -> bool:
    return cell in ("✓", "✔") or (header_key(cell) in STATUSES and not set(cell) & set(".,$€£"))


def _names_statuses(cells: set[str]) -> bool:
    """Open and closed alone could be said of anything, such as a job."""
    keys = set(map(header_key, cells))
    return keys <= STATUSES.keys() - YES_OR_NO - SENT and not keys <= {"open", "closed", "pending", "current"}
