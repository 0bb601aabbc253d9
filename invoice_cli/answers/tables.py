"""Rows as a table. Empty columns and zeros are left out, and so are extra columns that do not fit."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec import Struct

from invoice_cli import layout
from invoice_cli.answers.page import STANDINGS, Page
from invoice_cli.ledger.money import Money
from invoice_cli.tools.results import value_in

_BAR_WIDTH = 16
_NULL_MEANS_NONE = {
    *("currency", "amount", "invoice_number", "last_payment_date", "average_days_to_pay", "average_days_late"),
    *("overdue_percent", "outstanding_percent", "invoiced_percent", "average_invoice", "withholding"),
    *("days_late", "on_time_percent", "due_date", "change_percent"),
}
_ZERO_IS_SAID = {
    *("balance", "net", "tax_rate", "dso", "days_late", "average_days_late", "average_days_to_pay", "on_time_percent")
}


class Total(NamedTuple):
    """A row whose name stands in for its first column."""

    row: object
    name: str


class Table(Struct):
    page: Page
    rows: Sequence[object]  # a text among them runs across the columns
    columns: Sequence[str]  # fields that are always shown; the first names the row
    extras: Sequence[str] = ()  # shown, in this order, where they hold something and there is room
    with_currency: str = ""  # the column whose amounts carry their currency's code
    bars: str = ""  # the field to draw
    headed_as: Mapping[str, str] = {}  # a field, and another whose label is shorter

    def write(self) -> None:
        if not self.rows:
            return
        page, fields = self.page, list(self.columns)
        for extra in self.extras:
            holds_something = any(value or (value == 0 and extra == "days_late") for value in self._values(extra))
            if extra not in fields and holds_something and self._fits([*fields, extra]):
                fields.append(extra)
        headings, cells = self._texts(fields)
        if self.bars:
            self._add_bars(headings, cells)
        numeric = {name for name in fields[1:] for own in self._values(name) if isinstance(own, Money | Decimal | int)}
        page.skip_line()
        page.grid(headings, cells, map(fields.index, numeric), _wrapping(fields))
        page.skip_line()
        partial = [page.label(name) for name in fields[len(self.columns) :] if name in STANDINGS]
        if partial and page.is_filtered and "invoice_number" not in fields:
            page.write(page.say("note.these_only", list=page.listed(partial)))

    def _values(self, name: str) -> list[object]:
        return [value_in(row.row if isinstance(row, Total) else row, name) for row in self.rows]

    def _fits(self, fields: list[str]) -> bool:
        cited, name = len(self.page.figures), _wrapping(fields)
        widths = layout.column_widths(*self._texts(fields))
        del self.page.figures[cited:]  # this was only a trial
        widths[name] = min(widths[name], 24)
        return layout.table_width(widths) + (_BAR_WIDTH if self.bars else 0) <= self.page.width

    def _texts(self, fields: list[str]) -> tuple[list[str], list[list[str]]]:
        headings = [self.page.label(self.headed_as.get(name, name)) for name in fields]
        return headings, [self._cells(row, fields) for row in self.rows]

    def _cells(self, row: object, fields: list[str]) -> list[str]:
        if isinstance(row, Total):
            return [row.name, *self._cells(row.row, fields[1:])]
        return [row] if isinstance(row, str) else [self._cell(row, name) for name in fields]

    def _cell(self, row: object, name: str) -> str:
        if name == self.with_currency:
            return self.page.cite(row, name, "cell_with_currency")
        if (value := value_in(row, name)) is None:
            return "" if name in _NULL_MEANS_NONE else self.page.cite(row, name)
        return self.page.cite(row, name, "cell") if value or name in _ZERO_IS_SAID or "compared_" in name else ""

    def _add_bars(self, headings: list[str], cells: list[list[str]]) -> None:
        """Each currency has its own scale. Totals get no bar."""
        room = self.page.width - layout.table_width(layout.column_widths(headings, cells)) - 2
        amounts = [value_in(row, self.bars) for row in self.rows]
        drawn = [amount for amount in amounts if amount and amount.units > 0]
        largest = {amount.currency: amount.units for amount in sorted(drawn, key=lambda amount: amount.units)}
        if room < _BAR_WIDTH // 2:
            return
        for line, amount in zip(cells, amounts, strict=True):
            if len(line) == len(headings):
                line.append(bar(amount.units, largest[amount.currency], room) if amount and amount.units > 0 else "")
        headings.append("")


def _wrapping(fields: list[str]) -> int:
    return fields.index("customer") if "customer" in fields else 0


def naming_columns(rows: Sequence[object], name: str, field: str) -> list[str]:
    """The currency needs a column where no amount shows it."""
    return [name] if any(isinstance(value_in(row, field), Money) for row in rows) else [name, "currency"]


def bar(size: int, largest: int, room: int) -> str:
    return layout.BAR * max(1, min(room, _BAR_WIDTH) * size // largest)


def write_fields(page: Page, row: object, fields: Sequence[str], headed_as: Mapping[str, str] | None = None) -> None:
    """One row as a short list of the fields that hold something."""
    labels = {name: page.side_label((headed_as or {}).get(name, name)) for name in fields if value_in(row, name)}
    if labels:
        page.grid(["", ""], [["  " + label, page.cite(row, name)] for name, label in labels.items()], [1], 0)
