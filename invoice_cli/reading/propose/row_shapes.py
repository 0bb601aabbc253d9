"""What a row looks like: a record, or a blank, a heading, a total or something odd."""

import re
from collections.abc import Callable

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.fields import PRICE_FIELDS, SETTLEMENT_FIELDS
from invoice_cli.reading.formats.table import Cell, Column, written_header
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import SMALLEST_DATE_SERIAL, amount_in, has_digit, is_amount, status_word
from invoice_cli.reading.propose.totals import is_bare_total_label, is_total_label, may_hold_total_labels

TOTAL, NOTE, BLANK = "a total", "a heading or note", ""
# Until it is known whether they add up the rows above. If not, the first is a doubt and the second a record.
ODD, MAYBE_TOTAL = "odd", "maybe a total"
_NUMBERS_COMPARED = 50


def rows_unlike_records(mapping: Mapping) -> dict[int, str]:
    """Each with what it is instead."""
    reader = _RowReader(mapping)
    return {row: reason for row in reader.unusual() if (reason := reader.reason(row)) is not None}


class _RowReader:
    def __init__(self, mapping: Mapping) -> None:
        self.mapping, self.table = mapping, mapping.table
        self.amounts = mapping.column(mapping.amount_field or "")
        self.numbers = mapping.column("number")
        self.customers = mapping.column("customer")
        self.days = [mapping.column(field) for field in ("issue_date", "due_date", "paid_date") if mapping.has(field)]
        self.headers = set(map(written_header, self.table.header))

    def unusual(self) -> list[int]:
        """Those that need a closer look. In a large export there are few, and often none."""
        if not self.mapping.has("number", "customer") and not self.days:
            return list(range(len(self.table)))
        rows = set()
        if not self.amounts.is_all_numbers:
            rows |= _rows_where(self.amounts, lambda cell: isinstance(cell, str) and not has_digit(cell))
        if self.mapping.has("number") and not all(map(_is_usual_number, self.numbers.shapes)):
            rows |= _rows_where(self.numbers, lambda cell: not _is_usual_number(str(cell)))
        if self.mapping.has("customer") and (self.customers.has_blanks or may_hold_total_labels(self.customers)):
            rows |= _rows_where(self.customers, is_total_label)
        if self.days:
            rows |= _rows_where(self.days[0], _is_words)
        return sorted(rows)

    def reason(self, row: int) -> str | None:
        """None for a record."""
        filled = [cell for cell in self.table.row(row) if cell]
        if not filled:
            return BLANK
        if len(filled) > 1 and self.headers.issuperset(filled):
            return "the header again"
        if self._is_labelled_total(row, filled):
            return TOTAL
        return self._with_amount(row) if amount_in(self.amounts.cells[row]) else self._without_amount(row, filled)

    def _is_dated(self, row: int) -> bool:
        cells = [column.cells[row] for column in self.days]
        return any(is_date(cell) or (amount_in(cell) or 0) > SMALLEST_DATE_SERIAL for cell in cells)

    def _is_numbered(self, row: int) -> bool:
        """Whether it has a number such as "SUM 001" beside "ACM 002", and not a label such as "Total 2026"."""
        number, customer = str(self.numbers.cells[row]), self.customers.cells[row]
        if not has_digit(number):
            return False
        if " " not in number or (customer and not is_total_label(customer)):
            return True
        others = [str(other) for other in self.numbers.values[:_NUMBERS_COMPARED] if not is_total_label(other)]
        return _shape(number) in map(_shape, others)

    def _is_identified(self, row: int) -> bool:
        """Some people's invoices are known by words alone."""
        others = self.numbers.values[:_NUMBERS_COMPARED]
        most_have_digits = 2 * sum(1 for other in others if has_digit(str(other))) > len(others)
        return self._is_numbered(row) or (bool(self.numbers.cells[row]) and not most_have_digits)

    def _is_labelled_total(self, row: int, filled: list[Cell]) -> bool:
        number = str(self.numbers.cells[row])
        bare_labels = [str(cell).lower() for cell in filled if isinstance(cell, str) and is_bare_total_label(cell)]
        if is_bare_total_label(number) or (bare_labels and not number):
            return True
        if self._is_dated(row) or not any(map(is_total_label, filled)):
            return False
        # Beside a number, "Total Wine" or "Suma" may be a customer. Beside "Total for Acme", the number is a count.
        is_count = number.isdigit() and any("total" in label for label in bare_labels)
        return is_count or not self._is_numbered(row)

    def _with_amount(self, row: int) -> str | None:
        has_customer = bool(self.customers.cells[row])
        lacks_customer = not has_customer and not self.customers.is_empty
        if self._is_numbered(row):
            return MAYBE_TOTAL if lacks_customer else None
        if has_customer and status_word(self.mapping.cell("status", row)) in ("draft", "void"):
            return None  # it was never given a number or a date
        if self._is_dated(row):
            return None if has_customer or (self.numbers.is_empty and not lacks_customer) else MAYBE_TOTAL
        is_like_the_rest = self._is_identified(row) if self.mapping.has("number") else not self.days
        return None if is_like_the_rest and not lacks_customer else ODD

    def _without_amount(self, row: int, filled: list[Cell]) -> str | None:
        amount, customer = self.amounts.cells[row], self.customers.cells[row]
        is_numbered, is_dated = self._is_numbered(row), self._is_dated(row)
        if is_numbered and is_amount(amount) and (customer or is_dated):
            return None  # an invoice for nothing
        if any(amount_in(self.mapping.cell(field, row)) for field in (*PRICE_FIELDS, *SETTLEMENT_FIELDS)):
            return None if is_numbered or is_dated else ODD
        if len(filled) == 1:
            return "a number and nothing else" if is_numbered else NOTE
        if {"draft", "void", "paid_or_void"} & set(map(status_word, filled)):
            return "a draft or void with no amount"
        is_unreadable = not is_blank(amount) and not is_amount(amount)
        if (is_dated and (is_numbered or customer)) or (self._is_identified(row) and (customer or is_unreadable)):
            return None  # a record, whose amount is then asked about
        return ODD if is_unreadable and has_digit(str(amount)) and not is_date(amount) else "no number or amount"


def _rows_where(column: Column, is_odd: Callable[[Cell], bool]) -> set[int]:
    """The rows with an odd value, or with none."""
    odd = set(filter(is_odd, column.values))
    if not odd and not column.has_blanks:
        return set()
    return {row for row, cell in enumerate(column.cells) if not cell or cell in odd}


def _is_words(cell: Cell) -> bool:
    return isinstance(cell, str) and not cell[0].isdigit() and not is_date(cell)


def _is_usual_number(number: str) -> bool:
    return number[-1:].isdigit() and " " not in number


def _shape(number: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]", "a", number))
