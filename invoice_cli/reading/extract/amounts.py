"""Amounts in minor units, each in its row's currency."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from itertools import repeat
from operator import attrgetter
from typing import Any

from invoice_cli import limits
from invoice_cli.ledger.money import minor_digits
from invoice_cli.notation import SHARED_CURRENCY_NAMES, currencies_agree, is_currency_code
from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.amounts import currency_shown, parse_amount, read_currency, to_units
from invoice_cli.reading.extract.columns import ColumnReader
from invoice_cli.reading.extract.row_words import said_meanings
from invoice_cli.reading.extract.rows import UNREADABLE, Currencies
from invoice_cli.reading.fields import TAX_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError, Column, Nested, Number

_IN_CENTS = re.compile(rf"-?9{{1,{limits.AMOUNT_DIGITS - 2}}}[.,]99")  # a cell's shape, with 9 for any digit
_PLAIN_AMOUNT = re.compile(rf"(\d{{1,{limits.AMOUNT_DIGITS - 2}}})(?:[.,](\d\d?))?", re.ASCII)
_NOT_KNOWN = ("null", "nan", "\\n")  # as databases write it; unlike a dash, it does not mean no tax


def read_currencies(reader: ColumnReader) -> Currencies:
    """From the currency column, else the amount itself, else the table, else --currency."""
    view = reader.view
    found: Currencies = [None] * len(view.table)
    if view.has("currency"):
        found = _stated_currencies(reader)
    if _amounts_show_currency(reader):
        amounts = view.column(view.amount_field)
        shown = {cell: currency_shown(cell) for cell in amounts.values}
        found = [own or shown.get(cell) for own, cell in zip(found, amounts.cells, strict=True)]
    stated = reader.inquiry.choices.currency
    named = {currency: _named(_named(currency, view.reading.currency), stated) for currency in set(found)}
    return found if all(own == name for own, name in named.items()) else [named[currency] for currency in found]


def _stated_currencies(reader: ColumnReader) -> Currencies:
    said = said_meanings(reader.view, reader.view.header("currency"), reader.inquiry)

    def read(cell: Cell) -> str | None:
        return next(filter(is_currency_code, said(cell) or ()), None) or read_currency(cell)

    return reader.read("currency", read)


def _amounts_show_currency(reader: ColumnReader) -> bool:
    """By a sign, or by their format. One format for every amount may be no more than the spreadsheet's default."""
    view = reader.view
    amounts = view.column(view.amount_field)
    if not view.column("currency").has_blanks or (view.table.is_plain_text and amounts.is_all_numbers):
        return False
    shown = set(map(currency_shown, amounts.values))
    is_stated = reader.inquiry.choices.currency or view.reading.currency
    return any(shown) and not (len(shown) == 1 and isinstance(amounts.values[0], Number) and is_stated)


def _named(currency: str | None, stated: str | None) -> str | None:
    """A stated currency names one that is left out, or given only as a sign that several share."""
    if stated and (currency is None or stated in SHARED_CURRENCY_NAMES.get(currency, ())):
        return stated
    return currency


class AmountReader:
    def __init__(self, reader: ColumnReader, currencies: Currencies) -> None:
        self.reader, self.currencies, self._view = reader, currencies, reader.view
        self._distinct_currencies = list(dict.fromkeys(self.currencies))
        self._shows_currency = not self._view.table.is_plain_text and _amounts_show_currency(self.reader)
        scale = self.reader.inquiry.answer("scale", self._view) or "1"
        self._scale = 0 if scale == "cents" else int(scale)

    def of_field(self, field: str) -> list[Any]:
        columns = [self.of_column(field, column) for column in self._view.columns(field)]
        if len(columns) == 1:
            return columns[0]
        return list(map(add_amounts, zip(*columns, strict=True)))

    def of_column(self, field: str, column: Column) -> list[Any]:
        in_minor_units = column.header in self._view.reading.in_cents or not self._scale
        if not in_minor_units and self._scale == 1 and (cents := self._at_one_stroke(column)):
            return cents
        amounts: list[Any] = [None] * len(self.currencies)
        words = self._view.words.get(column.header, {})
        for currency in self._distinct_currencies:
            pairs = zip(column.cells, self.currencies, strict=True)
            cells = [cell if own == currency and cell not in words else "" for cell, own in pairs]
            read = partial(self._read_minor_units if in_minor_units else self._read_major_units, field, currency)
            in_this_currency = self.reader.read(field, read, Column(column.header, cells))
            amounts = [old if new is None else new for old, new in zip(amounts, in_this_currency, strict=True)]
        return amounts

    def _at_one_stroke(self, column: Column) -> list[int] | None:
        """For a column of nothing but plain amounts with cents, as most exports have."""
        if self._shows_currency or any(minor_digits(currency) != 2 for currency in self._distinct_currencies):
            return None
        if self._view.table.is_plain_text and all(map(_IN_CENTS.fullmatch, column.shapes)):
            return list(map(int, column.text.replace(".", "").replace(",", "").split("\n")))
        if column.kinds != {Number} or column.header in self._view.words:
            return None
        values = list(map(attrgetter("value"), column.cells))
        if max(map(Decimal.adjusted, values)) >= limits.AMOUNT_DIGITS - 2:
            return None
        exact = Context(rounding=ROUND_HALF_UP)
        return list(map(int, map(exact.to_integral_value, map(exact.multiply, values, repeat(Decimal(100))))))

    def _read_major_units(self, field: str, currency: str | None, cell: Cell) -> int | None:
        digits, scale = minor_digits(currency), self._scale
        if isinstance(cell, Number):
            if cell.value and self._shows_currency:
                _require_currency(cell.currency, currency)
            return to_units(cell.value * scale, digits)
        if isinstance(cell, str) and digits == 2 and scale == 1 and (plain := _PLAIN_AMOUNT.fullmatch(cell)):
            return int(plain[1] + (plain[2] or "").ljust(2, "0"))
        value = self._value(field, currency, cell)
        if value is None:
            return None
        if digits == 0:
            _require_whole(value * scale, currency)
        return to_units(value * scale, digits)

    def _read_minor_units(self, field: str, currency: str | None, cell: Cell) -> int | None:
        if isinstance(cell, Nested) and field == "tax":
            cell = Number(_sum_of_parts(cell))
        value = self._value(field, currency, cell)
        if value is None:
            return None
        _require_whole(value, currency)
        digits = minor_digits(currency)
        return to_units(value, digits - self._view.reading.minor_digits.get(currency or "", digits))

    def _value(self, field: str, currency: str | None, cell: Cell) -> Decimal | None:
        if is_blank(cell) and not (field in TAX_FIELDS and str(cell).lower() in _NOT_KNOWN):
            return None
        written = parse_amount(cell)
        _require_currency(written.currency, currency)
        return written.value(self._view.decimal or self.reader.inquiry.choices.decimal)


def add_amounts(amounts: tuple[Any, ...] | list[Any]) -> Any:
    """Blank if all are, and unreadable if any is."""
    known = [amount for amount in amounts if amount is not None]
    if UNREADABLE in known:
        return UNREADABLE
    return sum(known) if known else None


def _require_currency(shown: str | None, currency: str | None) -> None:
    if not currencies_agree(shown, currency):
        raise CellError(f"is not in the invoice's currency ({currency})")


def _require_whole(value: Decimal, currency: str | None) -> None:
    if value != value.to_integral_value():
        raise CellError(f"has a fraction of {currency or 'the currency'}'s smallest unit")


def _sum_of_parts(cell: Nested) -> Decimal:
    """Stripe lists an invoice's taxes one by one."""
    try:
        return sum((Decimal(part["amount"]) for part in cell.items), Decimal(0))
    except (TypeError, KeyError, ValueError, ArithmeticError):
        raise CellError("is not an amount") from None
