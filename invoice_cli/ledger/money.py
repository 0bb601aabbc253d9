"""Exact amounts. The ledger adds integers of a currency's minor unit; a result carries them as `Money`."""

from decimal import Decimal
from functools import cache
from typing import overload

# Loading the whole standard takes longer than reading a small file, so the commonest codes are known without it.
_TWO_DIGITS = frozenset({"EUR", "USD", "GBP", "CHF", "CAD", "AUD", "NZD", "MXN", "BRL", "INR"})
_HUNDREDTHS = [f".{cents:02}" for cents in range(100)]
_STEPS = [Decimal(1).scaleb(-digits) for digits in range(5)]


@cache
def minor_digits(currency: str | None) -> int:
    """As ISO 4217 has it. Two where it gives none, and for a sign such as `$`."""
    if currency is None or currency in _TWO_DIGITS or len(currency) != 3:
        return 2
    from iso4217 import raw_table

    digits = str(raw_table.get(currency, {}).get("CcyMnrUnts"))
    return int(digits) if digits.isdigit() else 2


def decimal_text(units: int, digits: int) -> str:
    if units < 0:
        return "-" + decimal_text(-units, digits)
    text = str(units).zfill(digits + 1)
    return f"{text[:-digits]}.{text[-digits:]}" if digits else text


class Money:
    """An amount with its currency. As text it is a plain decimal, such as 999.00."""

    __slots__ = ("currency", "units")

    def __init__(self, units: int, currency: str | None) -> None:
        self.units = units
        self.currency = currency

    def __str__(self) -> str:
        units = self.units
        if units >= 0 and self.currency in _TWO_DIGITS:  # a result may hold a million of these
            return f"{units // 100}{_HUNDREDTHS[units % 100]}" if units else "0.00"
        return decimal_text(units, minor_digits(self.currency))

    def __bool__(self) -> bool:
        return self.units != 0

    def __abs__(self) -> "Money":
        return Money(abs(self.units), self.currency)

    def grouped(self) -> str:
        """With commas between the thousands."""
        digits = minor_digits(self.currency)
        whole, fraction = divmod(abs(self.units), 10**digits)
        text = f"{whole:,}.{str(fraction).zfill(digits)}" if digits else f"{whole:,}"
        return "-" + text if self.units < 0 else text

    def with_currency(self) -> str:
        return f"{self.grouped()} {self.currency or ''}".rstrip()

    def decimal(self) -> Decimal:
        return Decimal(str(self))


@overload
def known(units: int, currency: str | None) -> Money: ...
@overload
def known(units: int | None, currency: str | None) -> Money | None: ...
def known(units: int | None, currency: str | None) -> Money | None:
    """An unknown amount stays unknown. A currency's zeros are all one object."""
    if units:
        return Money(units, currency)
    return None if units is None else _zero(currency)


@cache
def _zero(currency: str | None) -> Money:
    return Money(0, currency)


def rounded(numerator: int, denominator: int) -> int:
    """The quotient, with a half going away from zero."""
    if numerator >= 0 and denominator >= 0:
        return (2 * numerator + denominator) // (2 * denominator)
    size = rounded(abs(numerator), abs(denominator))
    return size if numerator * denominator >= 0 else -size


def ratio(numerator: int, denominator: int, digits: int) -> Decimal | None:
    """The rounded quotient, or None where there is none."""
    return _STEPS[digits] * rounded(numerator * 10**digits, denominator) if denominator else None


def percent(part: int, whole: int) -> Decimal | None:
    return ratio(part * 100, whole, 2)
