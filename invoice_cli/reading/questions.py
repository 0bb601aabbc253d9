"""The doubts of one pass over the books, as they gather. Every kind of doubt is worded in questions.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from msgspec import Struct

from invoice_cli.errors import listed
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.doubts import Choice, Doubt, examples
from invoice_cli.reading.reading import TABLE_ANSWERS
from invoice_cli.reading.view import View, table_name, table_pattern
from invoice_cli.text import excerpt

_UNCONFIRMED = "Some columns or codes in the books are passed over unconfirmed. `invoice setup` asks about them once."
_LONGEST_QUOTE, _MOST_SINGLE_DOUBTS = 400, 3


class Names(tuple[str, ...]):
    """A list that the user has to see more of than a few examples."""

    def __str__(self) -> str:
        return listed([repr(excerpt(name)) for name in self], most=40)


class Inquiry(Struct):
    """The user's answers are looked up in three ways, by what a doubt is about.

    `answer`: a whole table. A flag comes first, then the table's reading, then invoice.toml's [answers].
    `choices.answer`: a row, a word or a customer, which no reading holds. A pattern, or the bare kind, will do.
    `choices.answers`: the same, where only an answer that names its very subject may count.
    """

    choices: Choices
    flags: Choices = Choices()  # those of the choices that come before a saved reading
    is_format_1: bool = False  # the books were confirmed by a setup that asked less
    warnings: list[str] = []  # these reach models, so they quote no cell
    _doubts: dict[object, Doubt] = {}

    @property
    def doubts(self) -> list[Doubt]:
        return list(self._doubts.values())

    def answer(self, kind: str, view: View) -> str | None:
        """What has been said of a whole table."""
        name = table_name(view.table)
        # A reading's `repeats` is about its own invoices, and says nothing of their copies in other tables.
        is_own = kind in TABLE_ANSWERS and (kind != "repeats" or view.is_of_payments)
        own = getattr(view.reading, TABLE_ANSWERS[kind]) if is_own else None
        return self.flags.answer(kind, name) or own or self.choices.answer(kind, name)

    def ask(self, kind: str, view: View, place: str = "", *, count: int = 1, **details: Any) -> None:
        """`count` is how many rows it is about. The details fill in its text and its choices."""
        question = _questions()[kind]
        if self.is_format_1 and (question.get("to_confirm") or details.get("to_confirm")):
            self.warn(_UNCONFIRMED)
            return
        details |= {"table": table_pattern(view.table), "more": rows_text(count)}
        quoted = {name: _quoted(value) for name, value in details.items()}
        choices = tuple(
            choice for flag, label in question.get("choices", ()) for choice in _choices(flag, label, details)
        )
        problem, advice = (question.get(part, "").format_map(quoted) for part in ("text", "advice"))
        doubt = Doubt(
            kind, view.table, place or view.table.place, problem, choices, advice, details.get("header") or "", count
        )
        # One that the same choices answer is asked once, however many exports raise it.
        self._doubts.setdefault((kind, choices) if choices else (doubt.place, problem), doubt)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


@cache
def _questions() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("questions.toml").read_text(encoding="utf-8"))


def label_of(name: str) -> str:
    """What a field or a meaning stands for."""
    return str(_questions()["labels"].get(name, f"the {name.replace('_', ' ')}"))


def _quoted(value: Any) -> Any:
    if isinstance(value, list):
        return examples(value)
    return value[:_LONGEST_QUOTE] if isinstance(value, str) else value


def singly_or_as_one(rows: dict[Any, list[int]]) -> list[tuple[Any, int, int, bool]]:
    """A few values get a question each, and many share the first's.

    For each question: its value, its first row, how many rows it is about, and whether it stands for them all.
    """
    if len(rows) <= _MOST_SINGLE_DOUBTS:
        return [(value, alike[0], len(alike), False) for value, alike in rows.items()]
    value, alike = next(iter(rows.items()))
    return [(value, alike[0], sum(map(len, rows.values())), True)]


def rows_text(count: int) -> str:
    """To follow the first of several rows that have the same fault."""
    return f" ({count - 1:,} more row{'s' if count > 2 else ''} like it)" if count > 1 else ""


def _choices(flag: str, label: str, details: dict[str, Any]) -> Iterator[Choice]:
    """None if a detail that it needs is missing, and one for each item if a detail is a list."""
    names = [name for _, name, _, _ in Formatter().parse(flag) if name]
    if any(details.get(name) is None for name in names):
        return
    many = next((name for name in names if isinstance(details[name], list | tuple)), "")
    option, _, argument = flag.removeprefix("--").partition(" ")
    name, _, value = argument.rpartition("=")
    for item in details[many] if many else [None]:
        filled = details | {many: item, "label": item and label_of(item)}
        yield Choice(label.format_map(filled), option, value.format_map(filled), name.format_map(filled) or None)
