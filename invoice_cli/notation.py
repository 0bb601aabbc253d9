"""How people write numbers, months and currencies. File readers and the figure check share it."""

import re
from decimal import Decimal
from functools import cache

from invoice_cli.text import fold

_NUMBERS = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?", re.ASCII),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?", re.ASCII),
}


def number_readings(text: str) -> dict[str, Decimal]:
    """The value of an unsigned number under each decimal mark that fits it: `1.234` fits both."""
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if text and (match := pattern.fullmatch(text)):
            whole = re.sub(r"\D", "", match[1]) or "0"
            readings[mark] = Decimal(f"{whole}.{match[2]}" if match[2] else whole)
    return readings


_MONTH_LOCALES = ("en", "es", "fr", "de", "pt", "it", "nl", "ca", "es_PE", "de_AT")


@cache
def _months_in(locale: str) -> dict[str, int]:
    from babel.dates import get_month_names

    months = {"mrz": 3}  # as Excel has it in German
    for width in ("wide", "abbreviated"):
        for number, name in get_month_names(width, "stand-alone", locale).items():
            months[fold(name).rstrip(".")] = number
    return months


def month_named(word: str) -> int | None:
    """The month that a word without case or accents names or abbreviates. Languages load as they are needed."""
    for locale in _MONTH_LOCALES:
        if word in _months_in(locale):
            return _months_in(locale)[word]
    return None


# Signs and words that name one currency.
CURRENCY_NAMES = {
    name: code
    for code, names in {
        "EUR": "€ euro euros",
        "GBP": "£ pound pounds sterling libra libras",
        "JPY": "jp¥ yen yens yenes",
        "INR": "₹",
        "PEN": "s/",
        "KRW": "₩",
        "TRY": "₺",
        "NGN": "₦",
        "PHP": "₱",
        "ILS": "₪",
        "THB": "฿",
        "RUB": "₽",
        "CZK": "kc",
        "BGN": "лв",
        "UAH": "₴ грн",
        "RON": "lei",
        "USD": "us$ $us",
        "CAD": "ca$ c$",
        "AUD": "au$ a$",
        "NZD": "nz$",
        "MXN": "mx$",
        "BRL": "r$",
        "KWD": "kd",
        "PLN": "zł",
    }.items()
    for name in names.split()
}
# Signs and words that several currencies share. A file that has only the sign keeps it as its currency.
_DOLLARS = frozenset({"$", "USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD"})
_PESOS = frozenset({"$", "MXN", "ARS", "CLP", "COP", "UYU", "DOP", "PHP"})
SHARED_CURRENCY_NAMES = {
    "$": _DOLLARS | _PESOS,
    "¥": frozenset({"¥", "JPY", "CNY"}),
    "kr": frozenset({"kr", "SEK", "NOK", "DKK", "ISK"}),
    "rs": frozenset({"rs", "INR", "PKR", "LKR", "NPR", "MUR"}),
    "fr": frozenset({"fr", "CHF", "XOF", "XAF"}),
    **dict.fromkeys(["dollar", "dollars", "dolar", "dolares"], _DOLLARS),
    **dict.fromkeys(["peso", "pesos"], _PESOS),
    **dict.fromkeys(["dinar", "dinars", "dinares"], frozenset({"KWD", "BHD", "JOD", "TND", "IQD", "LYD"})),
    **dict.fromkeys(["franc", "francs", "francos"], frozenset({"CHF", "XOF", "XAF", "XPF"})),
}
COMMON_CURRENCIES = frozenset(CURRENCY_NAMES.values())


def is_currency_code(code: str) -> bool:
    if code in COMMON_CURRENCIES:
        return True
    if len(code) != 3:
        return False
    from iso4217 import raw_table  # parses the whole standard, so only uncommon codes wait for it

    return code in raw_table


def currency_named(text: str) -> str | None:
    """The code that a code, sign or word stands for, or the sign itself if several currencies share it."""
    name = fold(text).strip(" .")
    if name in CURRENCY_NAMES:
        return CURRENCY_NAMES[name]
    if name in SHARED_CURRENCY_NAMES and len(name) <= 2:
        return name
    return name.upper() if name.isalpha() and is_currency_code(name.upper()) else None


def is_same_currency(written: str, currency: str | None) -> bool:
    return written == currency or currency in SHARED_CURRENCY_NAMES.get(written, ())


def currencies_agree(one: str | None, other: str | None) -> bool:
    """Whether they could be the same, as $ and USD could, or anything and an unknown one."""
    return one is None or other is None or is_same_currency(one, other) or is_same_currency(other, one)
