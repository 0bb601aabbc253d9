"""Which field a header names, by the notions of its words and the patterns in fields.toml."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from invoice_cli.reading.formats.table import written_header
from invoice_cli.reading.words import LONGEST_TEXT, meanings, phrases, without_currency
from invoice_cli.text import words

UNDOING = {"write_off", "refund", "void", "bounced", "draft"}  # notions
_RATE = re.compile(r"\d+(?:[.,]\d+)? ?%")


class Header(NamedTuple):
    notions: frozenset[str]
    is_understood: bool  # every word has a notion
    field: str | None
    rank: int  # lower is a better claim to the field
    currency: str | None
    is_numbered: bool  # as in "Payment 2" or "VAT 21%"


@lru_cache(maxsize=2**15)
def read_header(name: str) -> Header:
    text, currency = without_currency(written_header(name)[:LONGEST_TEXT])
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


def notions(header: str) -> frozenset[str]:
    return read_header(header).notions


def _respelt(text: str) -> str:
    return re.sub(r"[^\W\d_]+", lambda word: meanings("respellings").get(word[0].lower(), word[0]), text)


class _Pattern(NamedTuple):
    field: str
    rank: int
    required: list[set[str]]
    allowed: set[str]


@cache
def _patterns() -> list[_Pattern]:
    patterns = []
    for field, lines in tomllib.loads(Path(__file__).with_name("fields.toml").read_text(encoding="utf-8")).items():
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
