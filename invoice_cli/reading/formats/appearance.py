"""What a workbook shows that its values do not tell. The cell reader gives none of it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from invoice_cli.notation import SHARED_CURRENCY_NAMES, currency_named

_FORMAT_TEXTS = re.compile(r'\[\$([^\]-]*)-?([^\]]*)\]|"([^"]*)"|((?:\\[^ ])+)|([$€£¥₹])')


class Style(NamedTuple):
    currency: str | None = None
    locale: str = ""  # that the currency's sign was chosen from
    is_struck: bool = False


PLAIN = Style()


class Appearance(Struct):
    """Of one sheet. Rows and columns count from 0."""

    height: int = 0  # at most
    width: int = 0
    counts_from_1904: bool = False
    styled: list[tuple[int, int, Style]] = []  # row, column, style
    merges: list[tuple[int, int, int]] = []  # top row, bottom row, column
    uncalculated: list[tuple[int, int]] = []


def style_of(number_format: str, *, is_struck: bool) -> Style:
    for sign, locale, *texts in _FORMAT_TEXTS.findall(number_format):
        if currency := currency_named("".join((sign, *texts)).replace("\\", "")):
            return Style(currency, locale, is_struck)
    return Style(is_struck=is_struck)


def currencies_shown(styles: Iterable[Style]) -> dict[Style, str | None]:
    """People pick any $ that looks right, so its locale counts only where a workbook uses more than one."""
    found = {style: style.currency for style in styles}
    for sign in SHARED_CURRENCY_NAMES.keys() & found.values():
        sharing = [style for style in found if style.currency == sign]
        if len({style.locale for style in sharing}) > 1:
            named = {style: _local_currency(style.locale, sign) for style in sharing}
            if len({"USD" if code == "$" else code for code in named.values()}) > 1:
                found |= named
    return found


def _local_currency(locale: str, sign: str) -> str:
    """A locale is a name such as en-CA, or a number of Windows' in hexadecimal."""
    from locale import windows_locale

    from babel.numbers import get_territory_currencies

    if re.fullmatch("[0-9A-Fa-f]+", locale):
        locale = windows_locale.get(int(locale, 16) & 0xFFFF, "")
    codes = get_territory_currencies(locale[-2:]) if locale else []
    return next((code for code in codes if code in SHARED_CURRENCY_NAMES[sign]), sign)
