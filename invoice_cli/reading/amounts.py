"""Amounts as people write them, read into minor units."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

from invoice_cli import limits
from invoice_cli.ledger.money import minor_digits
from invoice_cli.notation import CURRENCY_NAMES, SHARED_CURRENCY_NAMES, is_currency_code, number_readings
from invoice_cli.reading.table import CellError, Computed, Number
from invoice_cli.text import fold

_SIGN = r"(?:[^\W\d_]|[$€£¥₹]){1,7}"
_AMOUNT = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<prefix>{_SIGN})? ?(?P<inside>[-(]?) ?(?P<number>[.,]?\d[\d.,'’ ]*?|-)"
    rf"(?P<exponent>[eE][-+]?\d{{1,2}})?(?P<closed>\)?) ?(?P<suffix>{_SIGN})? ?(?P<after>[-)]?)"
)
# What most cells hold, and what needs no deciding.
_plain_amount = re.compile(rf"(\d{{1,{limits.AMOUNT_DIGITS - 2}}})(?:([.,])(\d\d?))?", re.ASCII).fullmatch
_FLOAT_NOISE = Decimal("0.0001")


def read_currency(cell: str) -> str | None:
    name = fold(cell).rpartition(" - ")[2].strip(" .")  # as in "Euro - EUR"
    if not name:
        return None
    if name in CURRENCY_NAMES:
        return CURRENCY_NAMES[name]
    if name in SHARED_CURRENCY_NAMES and len(name) <= 2:
        return name
    if is_currency_code(name.upper()):
        return name.upper()
    raise CellError("is not a currency", "Use a code such as EUR.")


def currency_sign(cell: str) -> str | None:
    """The currency written beside an amount, if any."""
    match = _parts(cell)
    return _sign(match) if match else None


def rough_amount(cell: str) -> Decimal | None:
    """Some reading of an amount's size, for telling columns apart. No figure is ever made from it."""
    match = _parts(cell)
    return next(iter(number_readings(match["number"]).values()), None) if match else None


def _parts(cell: str) -> re.Match[str] | None:
    if not cell.isascii():
        cell = re.sub("[–—−]", "-", unicodedata.normalize("NFKC", cell))
    return _AMOUNT.fullmatch(" ".join(cell.split())) if len(cell) < 100 else None


def _sign(match: re.Match[str]) -> str | None:
    try:
        signs = [read_currency(sign) for sign in (match["prefix"], match["suffix"]) if sign]
    except CellError:
        raise CellError("is not an amount") from None
    return max(filter(None, signs), key=len, default=None)


def is_same_currency(written: str, currency: str | None) -> bool:
    return written == currency or currency in SHARED_CURRENCY_NAMES.get(written, ())


class AmountReader:
    """Each value is read by itself. Only one like `1.234` needs the rest of the file, or the user."""

    def __init__(self, decimal: str | None, all_cells: Callable[[], Iterable[str]]) -> None:
        self._stated = decimal
        self._all_cells = all_cells
        self._other_mark = {"point": ",", "comma": "."}.get(decimal or "")

    def major(self, cell: str, currency: str | None) -> int | None:
        digits = minor_digits(currency)
        if digits == 2 and (plain := _plain_amount(cell)):
            whole, mark, cents = plain.groups("")
            if mark != self._other_mark:
                return int(whole + cents.ljust(2, "0"))
        return self._units(cell, currency, digits)

    def minor(self, cell: str, currency: str | None) -> int | None:
        if cell.isdecimal() and len(cell) <= limits.AMOUNT_DIGITS:
            return int(cell)
        return self._units(cell, currency, 0)

    def _units(self, cell: str, currency: str | None, digits: int) -> int | None:
        if not cell:
            return None
        match = _parts(cell)
        if not match:
            raise CellError("is not an amount")
        if (written := _sign(match)) and not is_same_currency(written, currency):
            raise CellError(f"is not in the invoice's currency ({currency or 'none is given'})")
        marks = match["before"].strip("+") + match["inside"] + match["closed"] + match["after"]
        if marks not in ("", "-", "()"):
            raise CellError("is not an amount")
        if match["number"] == "-":  # how accounting formats show zero
            return 0

        is_number = isinstance(cell, Number) or bool(match["exponent"])
        value = self._value(match["number"], is_number=is_number, is_price=bool(written) and digits < 3)
        exact = value.scaleb(digits + int((match["exponent"] or "e0")[1:]))
        if exact and exact.adjusted() >= limits.AMOUNT_DIGITS:
            raise CellError(f"has more than {limits.AMOUNT_DIGITS} digits")
        units = exact.to_integral_value(ROUND_HALF_UP)
        if abs(exact - units) > _FLOAT_NOISE and not isinstance(cell, Computed):
            raise CellError(f"has a fraction of {currency or 'the currency'}'s smallest unit", self._fraction_advice)
        return -int(units) if marks else int(units)

    _fraction_advice = "Round it in the file, or check --currency and --decimal."

    def _value(self, number: str, *, is_number: bool, is_price: bool) -> Decimal:
        readings = number_readings(number)
        if is_number and "point" in readings:
            return readings["point"]
        if not readings:
            raise CellError("is not an amount")
        if self._stated and self._stated not in readings:
            raise CellError(f"does not fit --decimal {self._stated}")
        if len(set(readings.values())) == 1:
            return readings.popitem()[1]
        if mark := self._stated or self._mark_in_file:
            return readings[mark]
        if is_price and self._has_whole_prices:  # $1,200 beside $300
            return max(readings.values())
        options = " or ".join(f"{value:f}" for value in readings.values())
        raise CellError(f"could be {options}", "Say which with --decimal point or --decimal comma.")

    @cached_property
    def _has_whole_prices(self) -> bool:
        matches = map(_parts, set(self._all_cells()))
        return any(m and (m["prefix"] or m["suffix"]) and re.fullmatch(r"[1-9]\d*", m["number"]) for m in matches)

    @cached_property
    def _mark_in_file(self) -> str | None:
        marks: set[str] = set()
        for cell in set(self._all_cells()):
            match = None if isinstance(cell, Number) else _parts(cell)
            if match and len(readings := number_readings(match["number"])) == 1:
                marks |= readings.keys()
        return marks.pop() if len(marks) == 1 else None
