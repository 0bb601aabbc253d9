"""The words of words.toml, and how a header or a cell is matched to them."""

import re
import tomllib
from functools import cache
from pathlib import Path

from invoice_cli.notation import currency_named
from invoice_cli.reading.formats.table import Cell, written_header
from invoice_cli.text import words

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_LONGEST = 80
_CURRENCY_MARK = re.compile(r"(?:US|CA|AU|NZ|MX|R)?[$€£¥₹]|(?<=[\W_])(?:[A-Z]{3}|[Ee]uros?|eur)(?![^\W_])")
_SIGNS = {"+": "in", "-": "out"}


def _listed(entries: str) -> list[str]:
    return entries.replace("_", "").split()


_RANKS = {
    field: {word: rank for rank, line in enumerate(lines) for word in _listed(line)}
    for field, lines in _WORDS["headers"].items()
}
_HEADER_WORDS = {notion: frozenset(_listed(entries)) for notion, entries in _WORDS["words"].items()}
_CELLS = {meaning: tuple(_listed(entries)) for meaning, entries in _WORDS["cells"].items()}
_MEANINGS = {word: meaning for meaning, listed in _CELLS.items() for word in listed}
_OPENINGS = frozenset(word[:3] for word in _MEANINGS)


def key(text: str) -> str:
    return "".join(words(text[:_LONGEST]))


def header_rank(field: str, header: str) -> int | None:
    """Lower is a better claim to the field, and None is no claim."""
    ranks = _RANKS[field]
    return next((ranks[spelling] for spelling in _header_keys(header) if spelling in ranks), None)


@cache
def _header_keys(header: str) -> tuple[str, ...]:
    """As written, then without its currency or what is in brackets."""
    text = written_header(header)[:_LONGEST]
    bare = _CURRENCY_MARK.sub(lambda mark: "" if currency_named(mark[0]) else mark[0], text)
    return key(text), key(re.sub(r"\b(?:in|en|em) *$", "", bare)), key(bare), key(re.sub(r"\(.*\)", "", bare))


def has_word_for(notion: str, header: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", written_header(header)[:_LONGEST])
    return not _HEADER_WORDS[notion].isdisjoint(words(spaced))


def currency_in(text: str) -> str | None:
    """The one currency that a header or a preamble names."""
    named = {currency_named(mark) for mark in _CURRENCY_MARK.findall(text)} - {None}
    return named.pop() if len(named) == 1 else None


@cache
def meaning_of(cell: Cell) -> str | None:
    """Which of the lists under [cells] has this cell."""
    return _SIGNS.get(str(cell)) or _MEANINGS.get(key(str(cell)))


def opens_with(meaning: str, text: str) -> bool:
    return text[:3].lower() in _OPENINGS and key(text).startswith(_CELLS[meaning])
