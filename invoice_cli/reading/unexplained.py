"""Columns of unknown meaning that may change what is owed. Passing over one would be a guess."""

from invoice_cli.errors import DataError
from invoice_cli.reading.amounts import rough_amount
from invoice_cli.reading.impressions import amount_rows, amounts, header_words, is_date, sample, unused
from invoice_cli.reading.table import Columns, Table
from invoice_cli.reading.vocabulary import (
    BEARS_ON_BALANCE,
    DESCRIBES_ONLY,
    FIELD_OF_HEADER,
    PART_OF_A_PRICE,
    SENT,
    STATUSES,
    YES_OR_NO,
    header_key,
)

_AMOUNT_FIELDS = ("paid", "balance", "total", "deposit", "credited")


def refuse_unexplained(table: Table, columns: Columns, chosen: set[str], ignored: set[int]) -> None:
    for index in unused(table, columns, ignored):
        header = table.header[index].strip()
        if FIELD_OF_HEADER.get(header_key(header)) not in chosen and (fields := _may_hold(table, columns, index)):
            flags = ", ".join(f'"{field}={header}"' for field in fields if field not in chosen)
            raise DataError(
                f"the column {header!r} may change what is owed, and its meaning is not clear.",
                f'Say what it holds with --column and one of {flags}, or pass over it with --column "ignore={header}".',
            )


def _may_hold(table: Table, columns: Columns, index: int) -> tuple[str, ...]:
    header, cells = table.header[index], sample(table, index)
    keys, parts = set(map(header_key, cells)), header_words(header)
    is_named = bool(BEARS_ON_BALANCE.search(header_key(header)))
    gives_amounts = bool(columns.keys() & {"paid", "balance"})
    if keys and keys <= STATUSES.keys() - YES_OR_NO - SENT and "status" not in columns:
        # Open and closed alone could be said of anything, such as a job.
        says_paid = "paid" in map(STATUSES.get, keys - {"closed"})
        is_needed = not gives_amounts and not columns.keys() & {"paid_date", "payment_status"}
        return ("status",) if (says_paid and is_needed) or {"draft", "void"} & set(map(STATUSES.get, keys)) else ()
    if cells and all(map(is_date, cells)):
        may_settle = is_named and not parts & {"due", "expected", "next", "prevista", "limite", "reminder"}
        return ("paid_date", "due_date") if may_settle and not gives_amounts and "paid_date" not in columns else ()
    if {"paid", "balance"} <= columns.keys() or parts & DESCRIBES_ONLY or "%" in header:
        return ()  # with both, each row is held to its own balance
    if is_named:
        filled = set(table.column(index))
        if any(STATUSES.get(header_key(cell)) == "paid" and not cell.isdigit() for cell in filled):
            return ("payment_status", "voided")
        return _AMOUNT_FIELDS if any(map(rough_amount, filled)) and not _is_the_balance(table, columns, index) else ()
    return _AMOUNT_FIELDS if _acts_like_money_owed(table, columns, index) else ()


def _is_the_balance(table: Table, columns: Columns, index: int) -> bool:
    """Beside an amount paid, a column that only repeats the total less that amount changes nothing."""
    rows = amount_rows(table, columns | {"own": [index]}, "total paid own")
    rows_apart = [(total - paid, own) for total, paid, own in rows]
    return "paid" in columns and len(set(rows_apart)) > 1 and all(left == own for left, own in rows_apart)


def _acts_like_money_owed(table: Table, columns: Columns, index: int) -> bool:
    """Whatever its name: it closes the gap between total and paid, or moves between nothing and the total."""
    if "total" not in columns or not any(amounts(table, [index])):
        return False
    rows = [row for row in amount_rows(table, columns | {"own": [index]}, "own total paid balance") if row[1]]
    if "paid" in columns:
        closes_gap = any(value and received and value + received == total for value, total, received, _ in rows)
        return closes_gap and not _is_the_balance(table, columns, index)
    if "balance" in columns:
        gaps = [value + left == total for value, total, _, left in rows if value]
        return bool(gaps) and all(gaps)  # it is what was paid, or what was credited
    if header_words(table.header[index]) & PART_OF_A_PRICE or any(value > total for value, total, *_ in rows):
        return False
    shares = {value / total for value, total, *_ in rows}
    return len(shares) > 1 and bool(shares & {0, 1}) and max(shares) * 10 > 1
