"""One table's invoices, beside the rows that they came from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from invoice_cli.ledger.records import Invoice
from invoice_cli.reading.extract import UNREADABLE, Rows
from invoice_cli.reading.mapping import Mapping

ROUNDING = 3  # the minor units by which a sum may be out


@dataclass(eq=False)
class Listing:
    """A table's invoices, in the order of its rows."""

    rows: Rows
    invoices: list[Invoice]
    inferred: set[int] = field(default_factory=set)  # ids of invoices whose amount paid is worked out, not written
    faults: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # rows, by a name in faults.py

    @property
    def mapping(self) -> Mapping:
        return self.rows.mapping

    @property
    def has_totals(self) -> bool:
        return self.mapping.amount_field != "balance" or self.mapping.has("paid")

    @cached_property
    def is_open_items(self) -> bool:
        """Whether it lists only what is still owed, and so cannot say what was invoiced or paid."""
        is_report = self.mapping.layout.open_items and 0 not in self.rows.get("balance")
        return self.mapping.role == "invoices" and (is_report or not self.has_totals)

    @cached_property
    def last_day(self) -> date:
        days = [invoice.issue_date for invoice in self.invoices]
        days += [payment.date for invoice in self.invoices for payment in invoice.payments or ()]
        return max(filter(None, days), default=date.min)

    def having(self, name: str) -> Iterator[tuple[int, Invoice, Any]]:
        """The rows with a value for this field."""
        for row, value in enumerate(self.rows.values.get(name, ())):
            if value is not None and value is not UNREADABLE:
                yield row, self.invoices[row], value

    def meaning(self, wanted: str) -> list[tuple[int, Invoice]]:
        if not any(wanted in found for words in self.mapping.words.values() for found in words.values()):
            return []
        column = self.rows.get("meanings")
        return [(row, self.invoices[row]) for row, meanings in enumerate(column) if wanted in (meanings or ())]
