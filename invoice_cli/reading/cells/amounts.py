"""Amounts as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from invoice_cli import limits
from invoice_cli.notation import currency_named, number_readings
from invoice_cli.reading.cells import is_blank, read_text
from invoice_cli.reading.formats.table import Cell, CellError, Number

_SIGN = r"(?:[^\W\d_]|[$€£¥₹₩₺₦₱₪฿₽]){1,7}\.?|S/\.?"
_AMOUNT = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<prefix>{_SIGN})?? ?(?P<inside>[-(]?) ?(?P<number>[.,]?\d[\d.,'’ ]*?|-)"
    rf"(?P<exponent>[eE][-+]?\d{{1,2}})?(?:[.,]--?|/-)? ?(?P<closed>[-)]?) ?(?P<suffix>{_SIGN})? ?(?P<after>[-)]?)"
)
_SIDE = re.compile(r"(.*?[\d ])(dr|cr)\.?", re.IGNORECASE)
_PLAIN = re.compile(r"-?\d+(?:([.,])\d\d?)?", re.ASCII)
_LONGEST = 100
MAY_BE_THOUSANDS = re.compile(r"[.,]\d{3}(?!\d|[.,]\d)")


class Written(NamedTuple):
    """An amount's value under each decimal mark that fits it, and the currency written beside it."""

    readings: dict[str, Decimal]
    currency: str | None = None

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1

    def value(self, decimal: str | None) -> Decimal:
        """The decimal mark is needed only where the amount could be either."""
        if decimal in self.readings:
            return self.readings[decimal]
        if self.is_ambiguous:
            raise CellError(f"could be {' or '.join(f'{value:f}' for value in self.readings.values())}")
        return next(iter(self.readings.values()))


def parse_amount(cell: Cell) -> Written:
    if isinstance(cell, Number) and abs(cell.value.adjusted()) > _LONGEST:
        raise CellError("is not an amount")
    if isinstance(cell, Number):
        return Written({"point": cell.value, "comma": cell.value})
    text = read_text(cell)
    if len(text) > _LONGEST:
        raise CellError("is not an amount")
    if plain := _PLAIN.fullmatch(text):
        marks = {".": ["point"], ",": ["comma"], None: ["point", "comma"]}[plain[1]]
        return Written(dict.fromkeys(marks, Decimal(text.replace(",", "."))))
    text = " ".join(re.sub("[–—−]", "-", unicodedata.normalize("NFKC", text)).split())
    if side := _SIDE.fullmatch(text):
        return _parse_text(side[1].strip(), is_credit=side[2].lower() == "cr")
    return _parse_text(text, is_credit=False)


def _parse_text(text: str, *, is_credit: bool) -> Written:
    match = _AMOUNT.fullmatch(text)
    if not match:
        raise CellError("is not an amount")
    marks = match["before"].strip("+") + match["inside"] + match["closed"] + match["after"]
    # Accounting formats show zero as a dash.
    readings = number_readings("0" if match["number"] == "-" else match["number"])
    currencies = [currency_named(sign) for sign in (match["prefix"], match["suffix"]) if sign]
    if marks not in ("", "-", "()") or not readings or None in currencies:
        raise CellError("is not an amount")
    factor = Decimal(f"{'-' if marks or is_credit else ''}1{match['exponent'] or ''}")
    currency = max(filter(None, currencies), key=len, default=None)
    return Written({mark: value * factor for mark, value in readings.items()}, currency)


def try_amount(cell: Cell) -> Written | None:
    try:
        return parse_amount(cell)
    except CellError:
        return None


def read_amount(cell: Cell, decimal: str | None) -> Decimal | None:
    """`decimal` is "point" or "comma". With None, each value has to speak for itself."""
    if is_blank(cell):
        return None
    written = parse_amount(cell)
    if decimal and decimal not in written.readings:
        raise CellError(f"does not fit --decimal {decimal}")
    return written.value(decimal)


def to_units(value: Decimal, digits: int) -> int:
    """The amount in a minor unit with this many decimals, rounded half up."""
    if not value.is_finite():
        raise CellError("is not an amount")
    if value and value.adjusted() + digits >= limits.AMOUNT_DIGITS:
        raise CellError(f"has more than {limits.AMOUNT_DIGITS} digits")
    return int(value.scaleb(digits).to_integral_value(ROUND_HALF_UP))


def marks_shown(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks that these cells prove."""
    amounts = filter(None, map(try_amount, cells))
    return {mark for amount in amounts if len(amount.readings) == 1 for mark in amount.readings}


def currency_shown(cell: Cell) -> str | None:
    """The currency written beside an amount, or shown by its format."""
    if isinstance(cell, Number):
        return cell.currency
    written = try_amount(cell)
    return written.currency if written else None


def read_currency(cell: Cell) -> str | None:
    if is_blank(cell):
        return None
    text = read_text(cell)
    # As in "Euro - EUR" or "USD ($)".
    named = [currency_named(part) for part in (text, *re.split(r" - |[() ]+", text))]
    if currency := max(filter(None, named), key=len, default=None):
        return currency
    raise CellError("is not a currency, such as EUR")
