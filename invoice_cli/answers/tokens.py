"""A model's text, cut into names, figures and words. Nothing is skipped: what is none of these is a token too."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache

from msgspec import Struct

from invoice_cli import language
from invoice_cli.language.lexicon import Lexicon, holds_figure, plain
from invoice_cli.text import fold

_NUMBER = r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
_SIGN = r"(?:[a-z]{1,2})?[$€£¥₹]"
_END = r"(?![^\W_]|[.,/-]\d)"
PADDED_ENDING = re.compile(r"(?<!\d)0\d{2,}$")


class Token(Struct):
    kind: str  # invoice, customer, date, days, amount, label, filler, clause_end, sentence_end or other
    text: str  # as written
    meaning: str = ""  # the invoice, the customer or the label
    parts: dict[str, str] = {}  # of a figure


def meanings(tokens: list[Token], kind: str) -> set[str]:
    return {token.meaning for token in tokens if token.kind == kind}


def scan(
    text: str, lexicon: Lexicon, invoices: Collection[str], customers: Sequence[str], currencies: set[str]
) -> list[Token]:
    written = plain(text)
    folded, said = _folded(written), fold(written)
    # A name that is itself a figure, such as "100 EUR", would hide one, so it is not taken for a name.
    names = {_folded(n): ("customer", n) for n in customers if fold(n) in said and _is_a_name(n, lexicon)}
    endings = [(found[0], number) for number in invoices if (found := PADDED_ENDING.search(number))]
    if len(dict(endings)) == len(endings):
        names |= {ending: ("invoice", number) for ending, number in endings}
    names |= {_folded(number): ("invoice", number) for number in invoices}
    patterns, tokens, at = _patterns(lexicon, list(names), currencies), [], 0
    while at < len(folded):
        kind, match = next((kind, match) for kind, pattern in patterns if (match := pattern.match(folded, at)))
        kind, meaning = names[match[0]] if kind == "name" else _kind_and_meaning(kind, match[0], lexicon)
        if kind != "space":
            parts = {name: part for name, part in match.groupdict().items() if part}
            tokens.append(Token(kind, written[at : match.end()], meaning, parts))
        at = match.end()
    return tokens


def _kind_and_meaning(kind: str, word: str, lexicon: Lexicon) -> tuple[str, str]:
    if kind != "word":
        return kind, lexicon.labels[word] if kind == "label" else ""
    if word in lexicon.conjunctions:
        return "clause_end", word
    return "filler" if word in lexicon.fillers | lexicon.part_of else "other", word


def _folded(text: str) -> str:
    """Character for character, so that a position in it is a position in the text."""
    return "".join(fold(character)[:1] or character for character in plain(text))


def _is_a_name(name: str, lexicon: Lexicon) -> bool:
    used = re.findall(r"[^\W\d_]+", _folded(name))
    known = lexicon.units | lexicon.fillers | lexicon.labels.keys() | {"k", "m", "bn"}
    return any(word not in known and not holds_figure(word, lexicon) for word in used)


def _either(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


@cache
def month_numbers(code: str) -> dict[str, int]:
    months = language.load(code).locale.months["format"]
    return {fold(name).rstrip("."): n for width in ("abbreviated", "wide") for n, name in months[width].items()}


def _patterns(lexicon: Lexicon, names: list[str], currencies: set[str]) -> list[tuple[str, re.Pattern[str]]]:
    """In order of precedence. A figure with a unit comes before an invoice number that is only digits."""
    month = rf"(?P<month>{_either(month_numbers(lexicon.code))})(?![a-z])"
    day, year = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o|\.)?", r"(?:\.?,? (?:de )?(?P<year>\d{4}))?"
    currency = rf"{_SIGN}|(?:{_either(currencies)})(?![a-z])"
    with_letters = [name for name in names if not name.isdigit()]
    sources = [
        ("space", r"[ \t*]+|(?<=:)\n|(?<![^\n])- (?!\d)"),
        ("name", rf"(?:{_either(with_letters)}){_END}"),
        ("date", rf"(?P<year>\d{{4}})-(?P<month>\d\d)-(?P<day>\d\d){_END}"),
        ("date", rf"{day} (?:de |of )?{month}{year}{_END}"),
        ("date", rf"{month}\.? (?P<day>\d\d?)(?:st|nd|rd|th)?{year}{_END}"),
        ("days", rf"(?P<number>\d+) (?:{_either(lexicon.days)}){_END}"),
        ("amount", rf"(?P<currency>{currency}) ?(?P<number>{_NUMBER}){_END}"),
        ("amount", rf"(?P<number>{_NUMBER}) ?(?P<currency>{currency})"),
        ("name", rf"(?:{_either(names)}){_END}"),
        ("amount", rf"(?P<number>{_NUMBER}){_END}"),
        ("label", rf"(?:{_either(lexicon.labels)}){_END}"),
        ("word", r"[^\W_]+"),
        ("sentence_end", r"[.!\n]"),
        ("clause_end", r"[,;()]"),
        ("filler", r"[:'’#]"),
        ("other", r"(?s:.)"),
    ]
    return [(kind, re.compile(source)) for kind, source in sources]
