"""Reads a column by its different values, and asks about those that cannot be read."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from invoice_cli.reading.extract.rows import UNREADABLE
from invoice_cli.reading.fields import CONTACT_FIELDS, DATE_FIELDS, REFERENCE_FIELDS, TAX_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError, Column
from invoice_cli.reading.notations import MIXED
from invoice_cli.reading.questions import Inquiry, singly_or_as_one
from invoice_cli.reading.view import View
from invoice_cli.text import excerpt

# One of these that cannot be read makes its own figure unknown, and stops nothing.
_OPTIONAL_FIELDS = {*TAX_FIELDS, *CONTACT_FIELDS, *REFERENCE_FIELDS, "tax_percent", "terms", "notes", "description"}
_OPTIONAL_FIELDS |= {"promised_date", "last_reminder", "reminder_level"}
_CURRENCY_ADVICE = 'Give its code, as in --status "{0}=EUR", or in `setup` as `currency: {0}=EUR`.'


class ColumnReader(Struct):
    view: View
    inquiry: Inquiry
    rows_in_doubt: set[int] = set()

    def read(self, name: str, read_cell: Callable[[Cell], Any], column: Column | None = None) -> list[Any]:
        column = column or self.view.column(name)
        values: dict[Cell, Any] = {"": None}
        faults = {}
        for cell in column.values:
            try:
                values[cell] = read_cell(cell)
            except CellError as fault:
                faults[cell] = fault
                values[cell] = UNREADABLE if self._is_optional(name) else None
        if faults and not self._is_optional(name):
            self._ask_about(faults, name, column)
        elif faults and name in ("tax", "withholding", "terms"):
            self.inquiry.warn(f"Some values under {excerpt(column.header)!r} cannot be read, so they count as unknown.")
        return list(map(values.__getitem__, column.cells))

    def _is_optional(self, name: str) -> bool:
        view = self.view
        is_deducted = name == "withholding" and self.inquiry.answer("withholding", view) == "deduct"
        is_required = name in (*TAX_FIELDS, "tax_percent") and (view.is_store or view.amount_field == "base")
        return name in _OPTIONAL_FIELDS and not (is_required or is_deducted)

    def _ask_about(self, faults: dict[Cell, CellError], name: str, column: Column) -> None:
        view, answer, everywhere = self.view, self.inquiry.choices.answer, f"under {column.header}"
        if (name in DATE_FIELDS and view.date_order == MIXED) or answer("value", everywhere):
            return
        meant = view.words.get(column.header, {}) if name in DATE_FIELDS else {}
        rows: dict[Cell, list[int]] = {
            cell: [] for cell in faults if cell not in meant and not answer("value", excerpt(str(cell)))
        }
        for row, cell in enumerate(column.cells):
            if cell in rows:
                rows[cell].append(row)
                self.rows_in_doubt.add(row)
        is_the_amount = name == view.amount_field
        for cell, row, count, is_one_kind in singly_or_as_one(rows):
            text = excerpt(str(cell))
            self.inquiry.ask(
                "unreadable-value",
                view,
                view.place(row, column.header),
                count=count,
                text=text,
                advice=_CURRENCY_ADVICE.format(text) if name == "currency" else "Correct it in the file.",
                problem=str(faults[cell]),
                word=text if name in DATE_FIELDS and text.isalpha() and not is_one_kind else None,
                blank=None if is_the_amount else everywhere if is_one_kind else text,
                header=column.header if is_one_kind or not is_the_amount else None,
                row=view.row_text(row) if is_the_amount else None,
            )
