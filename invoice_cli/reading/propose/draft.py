"""A reading while it is being proposed, on a view of its own. `Reading.draft` is instead what a user has said."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec import field
from msgspec.structs import replace

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.fields import FIELDS
from invoice_cli.reading.formats.table import Column
from invoice_cli.reading.looks import all_cells
from invoice_cli.reading.propose.headers import notions
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.view import SECTION_CURRENCY, View
from invoice_cli.reading.words import status_word


class Draft(View):
    said: Reading = Reading()  # by the user, which nothing here may overrule
    chosen: set[str] = field(default_factory=set)  # the headers that it speaks of
    explained: set[str] = field(default_factory=set)  # headers that fill no field, for a known reason

    def change(self, **values: Any) -> None:
        self.reading = replace(self.reading, **values)

    def assign(self, name: str, *headers: str) -> None:
        """Makes these the field's columns."""
        columns = self.reading.columns | {name: headers}
        self.change(columns={other: held for other, held in columns.items() if held})

    def drop(self, name: str) -> list[str]:
        headers = self.headers(name)
        self.assign(name)
        return headers

    def set_aside(self, name: str) -> None:
        self.explained.update(self.drop(name))

    def move(self, header: str, name: str | None) -> None:
        """Takes a column from whatever fields it had, and makes it this one's."""
        for other in [other for other, headers in self.reading.columns.items() if header in headers]:
            self.assign(other, *(kept for kept in self.headers(other) if kept != header))
        if name:
            self.assign(name, header)

    def rename(self, name: str, actual: str) -> None:
        if self.has(name) and not self.has(actual):
            self.assign(actual, *self.drop(name))

    def offer(self, name: str, header: str) -> None:
        if not self.has(name) and name not in self.said.columns:
            self.assign(name, header)

    def notions(self, name: str) -> frozenset[str]:
        """Those of the field's header. It has none if the user chose it, since then there is nothing to infer."""
        return frozenset() if not self.has(name) or self.header(name) in self.chosen else notions(self.header(name))

    def free_columns(self) -> list[Column]:
        return [column for column in self.unnamed_columns() if column.header not in self.chosen]

    def rows(self, *fields: str) -> Iterator[tuple[Decimal, ...]]:
        return zip(*map(self.amounts, fields), strict=True)

    def marked_paid(self) -> list[bool]:
        """For each row, whether a status, a yes or a payment date says that it was paid."""
        rows = zip(*(self.column(name).cells for name in ("status", "payment_status", "paid_date")), strict=True)
        return [
            status_word(status) == "paid" or status_word(payment) in ("paid", "yes", "cleared") or is_date(day)
            for status, payment, day in rows
        ]

    def holds_fractions(self, name: str) -> bool:
        """A workbook stores 21% as 0.21."""
        if not all_cells(self.column(name), lambda cell: re.fullmatch(r"0?[.,]\d+|[01]|1[.,]0+", str(cell))):
            return False
        rows = [row for row in self.rows(name, "total") if row[0]]
        return bool(rows) and all(total >= 50 for _, total in rows) and min(rows)[0] < 1

    def finished(self) -> Reading:
        if self.role == "bank":
            return self.reading
        columns = {name: headers for name, headers in self.reading.columns.items() if name in FIELDS}
        if columns.get("currency") == (SECTION_CURRENCY,):
            del columns["currency"]
        proposed = replace(self.reading, columns=columns if self.role != "ignore" else {})
        return proposed.with_changes(replace(self.said, columns={}, role=""))
