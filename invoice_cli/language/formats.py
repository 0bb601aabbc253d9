"""One language's phrases, and its way of writing numbers and dates."""

import datetime as dt
import re
import tomllib
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from babel import Locale, dates, numbers

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.periods import Period, unit_of

_SKELETONS = {"year": "y", "quarter": "yQQQ", "month": "yMMMM"}
# Sections that most answers do without have a folder of their own, which is read when first needed.
_FOLDERS = {"chase": "chasing", "letter": "letters", "interest": "letters"}


@cache
def _read_phrases(folder: str, code: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "phrases" / folder / f"{code}.toml").read_text("utf-8"))


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._phrases = _read_phrases("", code)
        self.locale = Locale.parse(self._phrases["locale"])
        # Babel takes 30 microseconds a number, and a report may hold 100,000. Its two marks are all that differs.
        group, decimal = numbers.get_group_symbol(self.locale), numbers.get_decimal_symbol(self.locale)
        self._marks = str.maketrans({usual: own for usual, own in ((",", group), (".", decimal)) if usual != own})
        self._percent = self.locale.percent_formats[None].suffix[0]
        self._date = cache(self._format_date)

    def phrase(self, key: str, count: Decimal | int | None = None) -> str:
        """`key` is `section.name`. A phrase that is a pair has a form for one and a form for several."""
        section, name = key.split(".")
        phrase: str | list[str] = self._section(section)[name]
        if isinstance(phrase, str):
            return phrase
        is_singular = count == 1 or (count is not None and 0 <= count < self._phrases.get("singular_below", 0))
        return phrase[0] if is_singular else phrase[1]

    def fill(self, phrase: str, blank: Callable[[str, str], str]) -> str:
        """`blank` gives the text for a name and its style. The word before it may elide, as in "d'Acme"."""
        pieces = []
        for literal, name, style, _ in Formatter().parse(phrase):
            text = blank(name, style or "") if name else ""
            for word, start, elided in self._phrases.get("elisions", ()):
                if re.match(start, text):
                    literal = re.sub(rf"\b{word} $", elided, literal)
            pieces += [literal, text]
        return "".join(pieces)

    def listed(self, items: Sequence[str]) -> str:
        """As in "A, B and C"."""
        if len(items) < 2:
            return "".join(items)
        parts = {"head": self.phrase("word.comma").join(items[:-1]), "last": items[-1]}
        return self.fill(self.phrase("word.and"), lambda name, _: parts[name])

    def has(self, key: str) -> bool:
        section, name = key.split(".")
        return name in self._section(section)

    def _section(self, name: str) -> Any:
        return _read_phrases(_FOLDERS.get(name, ""), self.code)[name]

    def number(self, value: Money | Decimal | int) -> str:
        text = value.grouped() if isinstance(value, Money) else f"{Decimal(value):,f}"
        return text.translate(self._marks) if self._marks else text

    def amount(self, money: Money) -> str:
        """With its code and not its sign, which several currencies may share."""
        return money.with_currency().translate(self._marks)

    def percent(self, value: Decimal) -> str:
        return self.number(value) + str(self._percent)

    def counted(self, count: Decimal | int, unit: str) -> str:
        whole = int(count) if count == int(count) else count
        return f"{self.number(whole)} {self.phrase(f'unit.{unit}', count)}"

    def date(self, day: dt.date, *, short: bool = False) -> str:
        return self._date(day, short)

    def _format_date(self, day: dt.date, short: bool) -> str:
        text = dates.format_date(day, self._phrases["short_date"] if short else "long", locale=self.locale)
        return text if short or day.day > 1 else text.replace("1", self._phrases["first_of_month"], 1)

    def period(self, period: Period, *, short: bool = False) -> str:
        if unit := unit_of(period):
            return str(dates.format_skeleton(_SKELETONS[unit], period.start, locale=self.locale))
        if period.start == period.end:
            return self.date(period.start, short=short)
        return f"{self._end(period.start)} – {self._end(period.end)}"

    def _end(self, day: dt.date) -> str:
        return "…" if day in (dt.date.min, dt.date.max) else self.date(day, short=True)
