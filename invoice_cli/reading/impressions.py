"""First impressions of a column, for telling what it holds. No figure is ever made from them."""

import re
from decimal import Decimal

from invoice_cli.reading.amounts import rough_amount
from invoice_cli.reading.table import Columns, Table
from invoice_cli.reading.vocabulary import STATUSES, header_key, status_key
from invoice_cli.text import words

_SAMPLE_ROWS, _MOST_COLUMNS = 2000, 200
is_date = re.compile(
    r"\w+([-/.])\w+\1\d{4}|\d+([-/])\w+\2\d|\d+ [^\W\d]{3}.* \d{4}|[^\W\d]{3}\S* \d+,? \d{4}",
).match


def unused(table: Table, columns: Columns, ignored: set[int]) -> list[int]:
    used = ignored.union(*columns.values())
    return [index for index in range(min(len(table.header), _MOST_COLUMNS)) if index not in used]


def header_words(header: str) -> set[str]:
    return set(words(re.sub("(?<=[a-z])(?=[A-Z])", " ", header)))


def sample(table: Table, index: int) -> set[str]:
    return {row[index].strip() for row in table.rows[:_SAMPLE_ROWS]} - {"", table.header[index].strip()}


def amounts(table: Table, indexes: list[int] | None) -> list[Decimal]:
    """Zeros for a column that the table lacks."""
    return [(indexes and rough_amount(row[indexes[0]])) or Decimal(0) for row in table.rows[:_SAMPLE_ROWS]]


def amount_rows(table: Table, columns: Columns, fields: str) -> list[tuple[Decimal, ...]]:
    return list(zip(*(amounts(table, columns.get(field)) for field in fields.split()), strict=True))


def marked_paid(table: Table, columns: Columns) -> list[bool]:
    """For each row, whether a status, a yes or a payment date says that it was paid."""
    marks = [columns[field][0] for field in ("status", "payment_status") if field in columns]
    days = columns.get("paid_date", ())
    return [
        any(STATUSES.get(status_key(row[i])) == "paid" for i in marks) or any(is_date(row[i].strip()) for i in days)
        for row in table.rows[:_SAMPLE_ROWS]
    ]


def says_whether(cell: str) -> bool:
    return (status_key(cell) in STATUSES or header_key(cell) in ("", "na")) and not set(cell) & set(".,$€£")
