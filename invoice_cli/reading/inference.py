"""What the values in an ordinary table's columns say, where the headers alone do not."""

import re
from collections import defaultdict
from decimal import Decimal

from invoice_cli.errors import DataError
from invoice_cli.notation import is_currency_code
from invoice_cli.reading.amounts import rough_amount
from invoice_cli.reading.impressions import (
    amount_rows,
    amounts,
    header_words,
    is_date,
    marked_paid,
    sample,
    says_whether,
    unused,
)
from invoice_cli.reading.table import Columns, Nested, Table
from invoice_cli.reading.vocabulary import DUE_HEADERS, FIELD_OF_HEADER, STATUSES, header_key

_HIGHEST_RATE, _MOST_DAYS = 30, 365
_is_bucket = re.compile(
    r"current|(?:[01]30|3[01]60|6[01]90|91120|(?:over)?(?:9[01]|120))(?:days|dias|andover)?"
).fullmatch


def settle_by_values(table: Table, columns: Columns, chosen: set[str], ignored: set[int]) -> None:
    """Changes the columns in place. A column found to repeat another is added to the ignored."""

    def key_of(field: str) -> str:
        return header_key(table.header[columns[field][0]]) if field in columns and field not in chosen else ""

    def cells(field: str) -> set[str]:
        return sample(table, columns[field][0])

    if "total" in columns:
        columns.pop("line_total", None)
    buckets = [i for i in unused(table, columns, ignored) if _is_bucket(header_key(table.header[i]))]
    if len(buckets) > 2 and key_of("total") == "total" and not columns.keys() & {"paid", "balance"}:
        columns["balance"] = columns.pop("total")  # an aging report's total is of what is owed
    ignored.update(buckets)
    if key_of("status") == "state" and not any(header_key(cell) in STATUSES for cell in cells("status")):
        del columns["status"]
    if key_of("voided") and not all(map(says_whether, cells("voided"))):
        del columns["voided"]
    for field in ("tax", "withholding"):
        if key_of(field) and _holds_rates(table, columns, field):
            ignored.update(columns.pop(field))
    for field in ("paid", "paid_date"):
        if key_of(field) in ("payment", "fpago") and not any(
            says_whether(c) or re.search(r"\d", c) for c in cells(field)
        ):
            del columns[field]  # the way to pay
    if key_of("due_date") == "due" and "balance" not in columns and cells("due_date"):
        # Five digits may be a spreadsheet's date.
        is_money = all(rough_amount(c) is not None and not re.fullmatch(r"\d{5,}", c) for c in cells("due_date"))
        columns["balance" if is_money else "due_date"] = columns.pop("due_date")
    if key_of("balance") in ("due", "remaining") and _may_be_days(table, columns):
        raise _doubt(table, columns["balance"], "could be money or days", "balance", "ignore")
    if "paid" in columns:
        _settle_paid(table, columns)
    if key_of("balance") in DUE_HEADERS and not columns.keys() & {"total", "line_total"}:
        _settle_amount_due(table, columns)
    if key_of("total") and "tax" in columns:
        _settle_total_before_tax(table, columns, ignored)
    if key_of("balance") and "total" in columns and _never_falls(table, columns):
        ignored.update(columns.pop("balance"))
    if key_of("deposit") and "paid" in columns and not _deposit_adds_up(table, columns):
        del columns["deposit"]  # the amount paid may or may not include it, so the user is asked
    if key_of("paid_date") == "datereceived" and not columns.keys() & {"paid", "balance"}:
        del columns["paid_date"]  # it may be the invoice that was received, so the user is asked
    for index in unused(table, columns, ignored) if "currency" not in chosen else ():
        if _holds_currencies(table, index):
            columns.setdefault("currency", [index])


def total_by_arithmetic(table: Table, pair: list[int], keys: dict[int, str]) -> list[int]:
    """Of two columns that could be the total, the one that is the other plus tax or less withholding."""
    tax, held = ([i for i, key in keys.items() if FIELD_OF_HEADER.get(key) == f] for f in ("tax", "withholding"))
    for total, part in (pair, pair[::-1]):
        rows = zip(*(amounts(table, indexes) for indexes in ([total], [part], tax, held)), strict=True)
        fits = [whole == base + added - taken for whole, base, added, taken in rows if whole != base]
        if fits and all(fits):
            return [total]
    return pair


def _doubt(table: Table, indexes: list[int], problem: str, *fields: str) -> DataError:
    header = table.header[indexes[0]].strip()
    flags = " or ".join(f'--column "{field}={header}"' for field in fields)
    return DataError(f"{header!r} {problem}.", f"Choose with {flags}.")


def _settle_paid(table: Table, columns: Columns) -> None:
    """`Paid` heads amounts, a yes or no, dates, shares, or in JSON a list."""
    cells = set(table.column(columns["paid"][0])) - {""}
    if any(type(cell) is Nested for cell in cells):
        columns["payments"] = columns.pop("paid")
    elif cells - {"0", "-"} and all(map(says_whether, cells)) and "payment_status" not in columns:
        columns["payment_status"] = columns.pop("paid")
    elif all(is_date(c) or says_whether(c) for c in cells) and any(map(is_date, cells)) and "paid_date" not in columns:
        columns["paid_date"] = columns.pop("paid")
    elif _holds_fractions(table, columns, "paid"):
        raise _doubt(table, columns["paid"], "looks like shares, not amounts", "ignore")


def _settle_amount_due(table: Table, columns: Columns) -> None:
    """It is the balance if it falls to zero once an invoice is paid, and the total if it stays."""
    due_when_paid, part_paid = set(), False
    for (owed, received), is_marked in zip(
        amount_rows(table, columns, "balance paid"), marked_paid(table, columns), strict=True
    ):
        if owed in (received, 0) if received else is_marked:
            due_when_paid.add(bool(owed))
        else:
            part_paid |= bool(received)
    if due_when_paid == {True}:
        columns["total"] = columns.pop("balance")
    elif len(due_when_paid) == 2 or (part_paid and not due_when_paid):
        raise _doubt(
            table, columns["balance"], "could be each invoice's total, or what is left of it", "total", "balance"
        )


def _settle_total_before_tax(table: Table, columns: Columns, ignored: set[int]) -> None:
    """`Amount` is not the total where another column, whatever its name, is that amount plus tax."""
    rows = amount_rows(table, columns, "total tax withholding paid")
    if not any(tax for _, tax, *_ in rows):
        return
    with_tax = [total + tax - held for total, tax, held, _ in rows]
    for index in (*unused(table, columns, ignored), *columns.get("balance", ())):
        if amounts(table, [index]) == with_tax:
            if columns.get("balance") == [index]:
                del columns["balance"]
            columns["base"], columns["total"] = columns["total"], [index]
            return
    if any(paid == whole != total for (total, *_, paid), whole in zip(rows, with_tax, strict=True)):
        header = table.header[columns["total"][0]].strip()
        raise DataError(f"{header!r} seems to be before tax, since what was paid includes it.", "Add a Total column.")


def _never_falls(table: Table, columns: Columns) -> bool:
    """A "balance" that stands on every paid invoice is only the total less any deposit."""
    if "paid" in columns or not any(marked_paid(table, columns)):
        return False
    return all(left == total - early for total, early, left in amount_rows(table, columns, "total deposit balance"))


def _deposit_adds_up(table: Table, columns: Columns) -> bool:
    rows = amount_rows(table, columns, "total deposit paid balance")
    return "balance" in columns and all(total - early - paid == left for total, early, paid, left in rows)


def _may_be_days(table: Table, columns: Columns) -> bool:
    is_whole = all(re.fullmatch(r"-?\d+", cell) for cell in sample(table, columns["balance"][0]))
    rows = [row for row in amount_rows(table, columns, "total balance paid") if row[1]]
    return is_whole and bool(rows) and all(left <= _MOST_DAYS and left != total - paid for total, left, paid in rows)


def _holds_fractions(table: Table, columns: Columns, field: str) -> bool:
    """A workbook stores 21% as 0.21."""
    rows = [row for row in amount_rows(table, columns, f"{field} total") if row[0]]
    is_bare = all(re.fullmatch(r"[\d.,]+", cell) for cell in sample(table, columns[field][0]))
    return is_bare and bool(rows) and all(value <= 1 and total >= 50 for value, total in rows) and min(rows)[0] < 1


def _holds_rates(table: Table, columns: Columns, field: str) -> bool:
    """A rate stays the same whatever the total. An amount does not."""
    if any("%" in cell for cell in sample(table, columns[field][0])) or _holds_fractions(table, columns, field):
        return True
    totals_of = defaultdict(list)
    for value, total in amount_rows(table, columns, f"{field} total"):
        if value and total:
            totals_of[value].append(total)
    varies = any(max(totals) > min(totals) * Decimal("1.2") for totals in totals_of.values())
    return varies and max(totals_of) <= _HIGHEST_RATE


def _holds_currencies(table: Table, index: int) -> bool:
    cells = sample(table, index)
    is_named = header_words(table.header[index]) & {"currency", "cur", "moneda", "divisa"}
    if is_named and not any(re.search(r"\d", cell) for cell in cells):
        return bool(cells)
    return bool(cells) and all(cell in tuple("$€£¥") or (cell.isupper() and is_currency_code(cell)) for cell in cells)
