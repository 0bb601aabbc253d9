"""Whether a row is a record. One that has an amount, but not the marks of a record, has to prove itself a total."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.fields import PRICE_FIELDS, SETTLEMENT_FIELDS
from invoice_cli.reading.formats.table import Cell, Column, written_header
from invoice_cli.reading.looks import SMALLEST_DATE_SERIAL, amount_in, has_digit, is_amount
from invoice_cli.reading.view import MADE_HEADERS, View
from invoice_cli.reading.words import is_bare_total_label, is_total_label, meanings, status_word
from invoice_cli.text import fold

TOTAL, NOTE, BLANK = "a total", "a heading or note", ""
INCOMPLETE = "a heading or a total, by its reading"
# Until it is known whether they add up other rows. If not, the first is a doubt and the second a record.
ODD, MAYBE_TOTAL = "odd", "maybe a total"
_NUMBERS_COMPARED = 50
_LONGEST_MARK = 8  # such as #VALUE! or VOID, which may fill a record


def rows_unlike_records(view: View) -> dict[int, str]:
    """Each with what it is instead."""
    reader = _RowReader(view)
    return {row: reason for row in reader.unusual() if (reason := reader.reason(row)) is not None}


class _RowReader:
    def __init__(self, view: View) -> None:
        self.view, self.table = view, view.table
        self.amounts, self.numbers = view.column(view.amount_field), view.column("number")
        self.customers = view.column("customer" if view.has("customer") else "customer_id")
        self.days = view.columns("paid_date" if view.is_of_payments else "issue_date", "due_date")
        self.required = list(map(self.table.column, view.reading.requires))
        self.header = list(map(written_header, self.table.header))

    def unusual(self) -> list[int]:
        """Those that need a closer look. In a large export there are few, and often none."""
        if self.numbers.is_empty and self.customers.is_empty and not self.days:
            return list(range(len(self.table)))
        rows = set().union(*(_rows_where(column, is_blank) for column in self.required))
        if not self.amounts.is_all_numbers:
            rows |= _rows_where(
                self.amounts, lambda cell: isinstance(cell, str) and not (has_digit(cell) and len(cell) < 25)
            )
        if not self.numbers.is_empty and not all(map(_is_usual_number, self.numbers.shapes)):
            rows |= _rows_where(self.numbers, lambda cell: not _is_usual_number(str(cell)))
        if not self.customers.is_empty and (self.customers.has_blanks or _may_hold_total_labels(self.customers)):
            rows |= _rows_where(self.customers, is_total_label)
        if self.days:
            rows |= _rows_where(
                self.days[0], lambda cell: isinstance(cell, str) and not cell[0].isdigit() and not is_date(cell)
            )
        return sorted(rows)

    def reason(self, row: int) -> str | None:
        """None for a record."""
        cells = [(name, cell) for name, cell in zip(self.header, self.table.row(row), strict=True) if cell]
        filled = [cell for name, cell in cells if name not in MADE_HEADERS]
        if not filled:
            return BLANK
        if len(filled) > 1 and all(name == cell for name, cell in cells if name not in MADE_HEADERS):
            return "the header again"
        spread = self.amounts.cells[row] or filled[0]
        if (
            isinstance(spread, str)
            and filled.count(spread) > 2
            and not is_date(spread)
            and not is_amount(spread)
            and len(str(spread)) > _LONGEST_MARK
        ):
            # A text that is merged across the page may be saved in each of its cells.
            return NOTE if len(set(filled)) == 1 else "a note"
        if self._is_labelled_total(row, filled):
            return TOTAL
        if self.required:
            is_complete = not any(is_blank(column.cells[row]) for column in self.required)
            if not is_complete:
                return NOTE if len(filled) == 1 and not self.amounts.cells[row] else INCOMPLETE
            return MAYBE_TOTAL if amount_in(self.amounts.cells[row]) and self._with_amount(row) == ODD else None
        return self._with_amount(row) if amount_in(self.amounts.cells[row]) else self._without_amount(row, filled)

    def _is_in_the_series(self, row: int) -> bool:
        """It has a date, and a number of its own with the letters that most have. Bare digits may be a count."""
        number, (counts, usual) = str(self.numbers.cells[row]), self._counts_and_usual_letters
        return bool(usual) and _letters(number) == usual and counts[number] == 1 and self._is_dated(row)

    @cached_property
    def _counts_and_usual_letters(self) -> tuple[Counter[str], str]:
        counts = Counter(map(str, self.numbers.cells))
        [(usual, _)] = Counter(map(_letters, filter(None, counts))).most_common(1)
        return counts, usual

    def _is_dated(self, row: int) -> bool:
        cells = [column.cells[row] for column in self.days]
        return any(is_date(cell) or (amount_in(cell) or 0) > SMALLEST_DATE_SERIAL for cell in cells)

    def _is_numbered(self, row: int) -> bool:
        """Whether it has a number such as "SUM 001" beside "ACM 002", and not a label such as "Total 2026"."""
        number, customer = str(self.numbers.cells[row]), self.customers.cells[row]
        if not has_digit(number) or " " not in number or (customer and not is_total_label(customer)):
            return bool(has_digit(number))
        others = [str(other) for other in self.numbers.values[:_NUMBERS_COMPARED] if not is_total_label(other)]
        return _shape(number) in map(_shape, others)

    def _is_identified(self, row: int) -> bool:
        """Some people's invoices are known by words alone."""
        others = self.numbers.values[:_NUMBERS_COMPARED]
        most_have_digits = 2 * sum(1 for other in others if has_digit(str(other))) > len(others)
        return self._is_numbered(row) or (bool(self.numbers.cells[row]) and not most_have_digits)

    def _is_labelled_total(self, row: int, filled: list[Cell]) -> bool:
        if not any(map(is_total_label, filled)):
            return False
        number = str(self.numbers.cells[row])
        bare_labels = [str(cell).lower() for cell in filled if isinstance(cell, str) and is_bare_total_label(cell)]
        if is_bare_total_label(number) or (bare_labels and not number):
            return True
        # Beside a number, "Total Wine" or "Suma" may be a customer. Beside "Total for Acme", the number is a count.
        is_count = number.isdigit() and any("total" in label for label in bare_labels)
        return not self._is_dated(row) and (is_count or not self._is_numbered(row))

    def _with_amount(self, row: int) -> str | None:
        has_customer = bool(self.customers.cells[row])
        lacks_customer = not has_customer and not self.customers.is_empty
        if self._is_numbered(row):
            return MAYBE_TOTAL if lacks_customer and not self._is_in_the_series(row) else None
        if has_customer and status_word(self.view.cell("status", row)) in ("draft", "void"):
            return None  # it was never given a number or a date
        if self._is_dated(row):
            return None if has_customer or (self.numbers.is_empty and not lacks_customer) else MAYBE_TOTAL
        is_like_the_rest = self._is_identified(row) if self.view.has("number") else not self.days
        return None if is_like_the_rest and not lacks_customer else ODD

    def _without_amount(self, row: int, filled: list[Cell]) -> str | None:
        amount, customer = self.amounts.cells[row], self.customers.cells[row]
        is_numbered, is_dated = self._is_numbered(row), self._is_dated(row)
        if is_numbered and is_amount(amount) and (customer or is_dated):
            return None  # an invoice for nothing
        if any(amount_in(self.view.cell(field, row)) for field in (*PRICE_FIELDS, *SETTLEMENT_FIELDS)):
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


def _may_hold_total_labels(column: Column) -> bool:
    """One search of the whole column, which spares thousands of names a look each."""
    text = fold("\n".join(map(str, column.values)))
    return any(label in text for label, meaning in meanings("labels").items() if meaning == "total")


def _is_usual_number(number: str) -> bool:
    return number[-1:].isdigit() and " " not in number


def _letters(number: str) -> str:
    return "".join(filter(str.isalpha, number))


def _shape(number: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]", "a", number))
