"""The cells of a statement's table, typed as its reading says. What cannot be read is gathered as a fault."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from typing import TypeVar

from invoice_cli.notation import is_same_currency
from invoice_cli.reading.bank.bank_words import meaning_of
from invoice_cli.reading.bank.signs import BLANK, SIGNS
from invoice_cli.reading.bank.statement import units
from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.amounts import currency_shown, read_amount, read_currency, try_amount
from invoice_cli.reading.cells.dates import is_date, read_date
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.fields import BANK_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError
from invoice_cli.reading.looks import ZERO, is_inert
from invoice_cli.reading.view import View
from invoice_cli.reading.words import key, without_currency
from invoice_cli.text import excerpt

Value = TypeVar("Value")

# On a statement, a credit is money in. The books' reader takes it the other way.
_SIDE = re.compile(r"(.*\d) ?(cr|dr|db|[cdhs])\.?", re.IGNORECASE)


class Cells:
    def __init__(self, view: View, choices: Choices, book_currencies: Sequence[str | None]) -> None:
        self._view, self._choices, self._book_currencies = view, choices, book_currencies
        self.of = {field: view.column(field).cells for field in BANK_FIELDS if field not in ("reference", "ignore")}
        self.faults: dict[str, list[tuple[int, str]]] = defaultdict(list)  # by field: each row, and its problem
        self.is_one_column = view.has("amount") or (view.has("direction") and not view.has("money_out"))
        self.has_both_ways = self.is_one_column or view.has("money_out")
        if not self.has_both_ways or is_inert(view.column("balance")):
            self.of["balance"] = [""] * len(view.table)
        self.directions, self.statuses = self._meanings("direction"), self._meanings("status")
        self._amounts = view.columns("amount") or view.columns("money_in", "money_out")
        outs = view.column("money_out").values
        self._is_out_negative = sum("-" in str(cell) or "(" in str(cell) for cell in outs) * 2 >= len(outs)
        self._read_date = cache(lambda cell: read_date(_without_colons(cell), view.date_order))
        self.signed, self._read_currency = cache(self._read_signed), cache(_currency_in)
        self._currency_for, self._shown = cache(self._fitting_currency), cache(currency_shown)
        self._currency = (
            view.reading.currency or _only_currency([self._amounts[0].header]) or _only_currency(view.table.titles)
        )

    def figures(self, row: int) -> list[Cell]:
        return [column.cells[row] for column in self._amounts if column.cells[row]]

    def is_dated(self, row: int) -> bool:
        try:
            return self._read_date(self.of["date"][row]) is not None
        except CellError:
            return is_date(self.of["date"][row])

    def day(self, row: int) -> date | None:
        return self._read("date", row, self._read_date)

    def figure(self, field: str, row: int) -> Decimal | None:
        return self._read(field, row, self.signed)

    def amount(self, row: int) -> Decimal | None:
        if self.is_one_column:
            return self._read("amount" if self._view.has("amount") else "money_in", row, self._stated_amount)
        money_in, money_out = (self.figure(field, row) or ZERO for field in ("money_in", "money_out"))
        return money_in - (abs(money_out) if self._is_out_negative else money_out)

    def currency(self, row: int) -> str | None:
        shown = (self._shown(_without_side(cell)[0]) for cell in self.figures(row))
        written = self._read("currency", row, self._read_currency) or next(filter(None, shown), None)
        return self._currency_for(written or self._currency)

    def sent(self, row: int, booked_in: str | None) -> tuple[int, str | None]:
        """It is only a further sign, so one that cannot be read stops nothing."""
        try:
            currency = self._read_currency(self.of["sent_currency"][row])
            sent = currency not in (None, booked_in) and self.signed(self.of["sent_amount"][row])
        except CellError:
            return 0, None
        return (units(abs(sent), currency), currency) if sent else (0, None)

    def words_in(self, row: int) -> list[str]:
        return [str(cell) for cell in self._view.table.row(row) if cell and not try_amount(_without_side(cell)[0])]

    def direction(self, row: int) -> int:
        """The sign that its word gives, or 0."""
        return SIGNS.get(self.directions.get(self.of["direction"][row]) or "", 0)

    def has_side(self, row: int) -> bool:
        """Whether its amount ends in CR or DR, which leaves no doubt about its sign."""
        return bool(_without_side(self._amounts[0].cells[row])[1])

    def _stated_amount(self, cell: Cell) -> Decimal | None:
        """With one column of amounts, `n/a` is a lost figure and not an unused side."""
        if is_blank(cell) and str(cell)[:1].isalpha():
            raise CellError("is not an amount")
        return self.signed(cell)

    def _read_signed(self, cell: Cell) -> Decimal | None:
        figure, side = _without_side(cell)
        amount = read_amount(figure, self._view.decimal)
        return abs(amount) * SIGNS[side] if amount and side else amount

    def _fitting_currency(self, written: str | None) -> str | None:
        """For a sign such as `$`, or no currency at all: the one given, or the only one of the books' that fits."""
        for known in ([self._choices.currency], self._book_currencies):
            fitting = [one for one in known if one and (written is None or is_same_currency(written, one))]
            if len(fitting) == 1:
                return fitting[0]
        return written

    def _meanings(self, field: str) -> dict[Cell, str | None]:
        """Of each word in its column: by the reading, an answer or the banks' usual words."""
        column = self._view.column(field)
        given = {
            key(word): found[0] for word, found in self._view.reading.words.get(column.header, {}).items() if found
        }
        fitting = (*SIGNS, "ignore") if field == "direction" else ("booked", "not_booked", "ignore")
        usual = {cell: meaning_of(cell) for cell in column.values}
        if None in usual.values():  # D is a debit beside C, but a deposit beside W
            usual = {cell: meaning for cell, meaning in usual.items() if len(key(str(cell))) > 1}
        found: dict[Cell, str | None] = {}
        for cell in [*column.values, ""] if self._view.has(field) else []:
            said = self._choices.answer("bank-word", str(cell) or BLANK)
            found[cell] = next(
                (one for one in (given.get(key(str(cell))), said, usual.get(cell)) if one in fitting), None
            )
        self._view.words[column.header] = {cell: (meaning,) for cell, meaning in found.items() if meaning}
        return found

    def _read(self, field: str, row: int, reader: Callable[[Cell], Value | None]) -> Value | None:
        cell = self.of[field][row]
        try:
            return reader(cell) if cell else None
        except CellError as error:
            self.faults[field].append((row, f"{excerpt(str(cell))!r} under {self._view.header(field)!r} {error}"))
            return None


def _only_currency(texts: list[str]) -> str | None:
    named = {without_currency(f" {text}")[1] for text in texts} - {None}
    return named.pop() if len(named) == 1 else None


def _currency_in(cell: Cell) -> str | None:
    """An old statement may be in one that the standard has withdrawn."""
    return str(cell) if re.fullmatch("[A-Z]{3}", str(cell)) else read_currency(cell)


def _without_colons(cell: Cell) -> Cell:
    """Danske Bank writes a date as 2012:03:01."""
    return cell.replace(":", "-") if isinstance(cell, str) and re.fullmatch(r"\d{4}:\d\d:\d\d", cell) else cell


def _without_side(cell: Cell) -> tuple[Cell, str | None]:
    found = _SIDE.fullmatch(cell) if isinstance(cell, str) and not cell[-1:].isdigit() else None
    return (found[1], meaning_of(found[2])) if found else (cell, None)
