"""Amounts are integers in a currency's minor unit; this turns them into exact decimal text."""

from collections.abc import Callable
from functools import cache

_NO_DECIMALS = "BIF CLP DJF GNF ISK JPY KMF KRW MGA PYG RWF UGX VND VUV XAF XOF XPF"
_THREE_DECIMALS = "BHD IQD JOD KWD LYD OMR TND"
_DIGITS: dict[str | None, int] = {
    code: digits for digits, codes in ((0, _NO_DECIMALS), (3, _THREE_DECIMALS)) for code in codes.split()
}

Money = Callable[[int | None], str | None]


def minor_digits(currency: str | None) -> int:
    return _DIGITS.get(currency, 2)


def decimal_text(units: int, digits: int) -> str:
    if units < 0:
        return "-" + decimal_text(-units, digits)
    text = str(units).zfill(digits + 1)
    return f"{text[:-digits]}.{text[-digits:]}" if digits else text


@cache
def money_in(currency: str | None) -> Money:
    """A formatter for one currency's amounts, which leaves an unknown amount unknown."""
    digits = minor_digits(currency)
    zero = decimal_text(0, digits)
    return lambda units: decimal_text(units, digits) if units else None if units is None else zero


def ratio(numerator: int | None, denominator: int | None, digits: int) -> str | None:
    """The quotient rounded half away from zero, or None where there is none."""
    if numerator is None or not denominator:
        return None
    size = (2 * abs(numerator) * 10**digits + abs(denominator)) // (2 * abs(denominator))
    return decimal_text(size if numerator * denominator >= 0 else -size, digits)


def percent(part: int | None, whole: int | None) -> str | None:
    return ratio(None if part is None else part * 100, whole, 2)
