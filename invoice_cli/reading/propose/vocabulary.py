"""The words in words/ and the patterns in fields.toml, and how a header or a cell is matched to them.

A word matches whole or not at all. A compound matches only if listed words make up all of it.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from invoice_cli.notation import COMMON_CURRENCIES, currency_named
from invoice_cli.reading.formats.table import written_header
from invoice_cli.text import words

_HERE = Path(__file__).parent
_LONGEST_PHRASE, _LONGEST_TEXT, _SHORTEST_PART = 4, 200, 3
_SHORT_PARTS = ("nr", "no", "id")
_MARKS = {"✓": "yes", "✔": "yes", "✅": "yes", "☑": "yes", "√": "yes", "✗": "no", "✘": "no", "❌": "no", "☐": "no"}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z][a-zA-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")
_RATE = re.compile(r"\d+(?:[.,]\d+)? ?%")
_CURRENCY_MARK = re.compile(
    r"(?:US|CA|AU|NZ|MX|R)?[$€£¥₹]|(?<=\()[^\W\d]{2,3}(?=\.?\))|(?<=[\W_])(?:[A-Z]{3}|(?i:euros?|eur|usd|gbp|inr|chf))(?![^\W_])"
)


class Header(NamedTuple):
    notions: frozenset[str]
    is_understood: bool  # every word has a notion
    field: str | None
    rank: int  # lower is a better claim to the field
    currency: str | None
    is_numbered: bool  # as in "Payment 2" or "VAT 21%"


@cache
def _languages() -> list[dict[str, dict[str, str]]]:
    paths = sorted((_HERE / "words").glob("*.toml"), key=lambda path: (path.stem != "en", path.stem))
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]


@cache
def meanings(section: str) -> dict[str, str]:
    """Each word or phrase of a section, run together, with its meaning. English has the first say."""
    found: dict[str, str] = {}
    for language in reversed(_languages()):
        for meaning, entries in language.get(section, {}).items():
            found |= dict.fromkeys(entries.replace("_", "").split(), meaning)
    return found


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """The text without case, accents, spacing or punctuation. A tick is a yes."""
    return "".join(words(text[:_LONGEST_TEXT].replace("#", "number"))) or _MARKS.get(text[:1], "")


def phrases(section: str, text: str) -> list[str | None]:
    """The meaning of each word or phrase in the text, longest first, or None for a word that has none."""
    known, left = meanings(section), words(_WORD_BREAK.sub(" ", text[:_LONGEST_TEXT]))
    found: list[str | None] = []
    while left:
        lengths = range(min(len(left), _LONGEST_PHRASE), 0, -1)
        length = next((n for n in lengths if "".join(left[:n]) in known), 1)
        word, left = "".join(left[:length]), left[length:]
        if word in known:
            found.append(known[word])
        elif word.isdigit():
            found.append("numeral")
        else:
            found += (section == "headers" and _compound(word)) or [None]
    return found


@lru_cache(maxsize=4096)
def _compound(word: str) -> list[str | None]:
    known = meanings("headers")
    for end in range(len(word), 1, -1):
        part, rest = word[:end], word[end:]
        if part in known and (end >= _SHORTEST_PART or part in _SHORT_PARTS):
            if not rest:
                return [known[part]]
            if others := _compound(rest):
                return [known[part], *others]
    return []


@lru_cache(maxsize=4096)
def read_header(name: str) -> Header:
    text, currency = _without_currency(written_header(name)[:_LONGEST_TEXT])
    text = _RATE.sub(" 0 ", text).replace("#", " number ").replace("%", " percent ")
    found = phrases("headers", _respelt(text))
    notions = frozenset(" ".join(filter(None, found)).split()) - {"filler", "numeral"}
    if "paid" in notions and words(text)[-1] in ("on", "at", "el", "le", "am", "em", "il", "op"):
        notions |= {"date"}
    is_understood = None not in found
    field, rank = _field_named(notions) if is_understood else (None, 0)
    if "numeral" in found and field not in ("tax", "base", "withholding", "paid", "paid_date", "address", "terms"):
        rank += 10
    return Header(notions, is_understood, field, rank, currency, "numeral" in found)


def _respelt(text: str) -> str:
    return re.sub(r"[^\W\d_]+", lambda word: meanings("respellings").get(word[0].lower(), word[0]), text)


def _without_currency(text: str) -> tuple[str, str | None]:
    """Takes the currency out of `Total (EUR)`."""
    for match in _CURRENCY_MARK.finditer(text):
        if match[0].lower() not in meanings("headers") and (currency := currency_named(match[0])):
            return f"{text[: match.start()]} {text[match.end() :]}", currency
    return text, None


def currency_in_title(text: str) -> str | None:
    named = {word for word in re.findall(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])", text) if word in COMMON_CURRENCIES}
    return named.pop() if len(named) == 1 else _currency_in_words(text)


def _currency_in_words(text: str) -> str | None:
    """Of "Dollar invoices", but not of "Dollar General"."""
    senses = {word: meanings("headers").get(word) for word in words(text[:_LONGEST_TEXT]) if not word.isdigit()}
    if "invoice" not in senses.values():
        return None
    name = "".join(word for word, sense in senses.items() if sense not in ("invoice", "filler"))
    return meanings("currencies").get(name)


class _Pattern(NamedTuple):
    field: str
    rank: int
    required: list[set[str]]
    allowed: set[str]


@cache
def _patterns() -> list[_Pattern]:
    patterns = []
    for field, lines in tomllib.loads((_HERE / "fields.toml").read_text(encoding="utf-8")).items():
        for rank, line in enumerate(lines):
            for pattern in line.split(","):
                required = [set(slot.split("|")) for slot in pattern.split() if not slot.endswith("?")]
                patterns.append(_Pattern(field, rank, required, set(re.findall(r"\w+", pattern))))
    return patterns


def _field_named(notions: frozenset[str]) -> tuple[str | None, int]:
    for pattern in _patterns():
        if notions <= pattern.allowed and all(notions & slot for slot in pattern.required):
            return pattern.field, pattern.rank
    return None, 0
