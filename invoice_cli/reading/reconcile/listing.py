"""One table's invoices, beside the rows that they came from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from invoice_cli.ledger.records import Invoice
from invoice_cli.notation import month_named
from invoice_cli.reading.extract import UNREADABLE, Rows
from invoice_cli.reading.view import View, table_pattern


class Listing(Struct, eq=False, dict=True):
    """A table's invoices, in the order of its rows."""

    rows: Rows
    invoices: list[Invoice]
    inferred: set[int] = set()  # ids of invoices whose amount paid is worked out, not written
    debits: list[Invoice] = []  # what is owed on rows that are themselves credit notes
    faults: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # rows, by the kind of doubt

    @property
    def view(self) -> View:
        return self.rows.view

    @cached_property
    def has_totals(self) -> bool:
        return self.view.amount_field != "balance" or self.view.has("paid")

    @cached_property
    def is_open_items(self) -> bool:
        """Whether it lists only what is still owed, and so cannot say what was invoiced or paid."""
        is_report = self.view.reading.open_items and 0 not in self.rows.get("balance")
        return self.view.role == "invoices" and (is_report or not self.has_totals)

    @cached_property
    def pattern(self) -> str:
        return table_pattern(self.view.table)

    @cached_property
    def last_day(self) -> date:
        days = [invoice.issue_date for invoice in self.invoices]
        days += [payment.date for invoice in self.invoices for payment in invoice.payments or ()]
        return max(filter(None, days), default=date.min)

    @cached_property
    def day_in_name(self) -> date | None:
        found = re.search(r"(20\d\d)[-_. ]?([01]\d|[a-z]{3})[-_. ]?([0-3]\d)", Path(self.view.table.file).stem.lower())
        try:
            return found and date(
                int(found[1]), int(found[2]) if found[2].isdigit() else month_named(found[2]) or 0, int(found[3])
            )
        except ValueError:
            return None

    @cached_property
    def recency(self) -> tuple[date, float]:
        """By the last day that it records or is named for, since copying a file changes its date."""
        return max(self.last_day, self.day_in_name or date.min), Path(self.view.table.file).stat().st_mtime

    def is_later_export_of(self, other: "Listing") -> bool:
        """The names of the two differ only in their dates, and this one's days are later."""
        is_same_list = self.pattern == other.pattern and self.view.table.header == other.view.table.header
        return is_same_list and self.recency[0] > other.recency[0]

    def is_merged(self, row: int) -> bool:
        return self.rows.origins[row] in self.rows.merged

    def having(self, name: str) -> Iterator[tuple[int, Invoice, Any]]:
        """The rows with a value for this field."""
        for row, value in enumerate(self.rows.values.get(name, ())):
            if value is not None and value is not UNREADABLE:
                yield row, self.invoices[row], value

    def meaning(self, wanted: str) -> list[tuple[int, Invoice]]:
        if not self.view.has_meaning(wanted):
            return []
        column = self.rows.get("meanings")
        return [(row, self.invoices[row]) for row, meanings in enumerate(column) if wanted in (meanings or ())]
