"""What the reader will not guess, and the choices that settle it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from invoice_cli.errors import DataError
from invoice_cli.reading.formats.table import Table
from invoice_cli.text import excerpt

_MOST_EXAMPLES = 5


class Choice(Struct, frozen=True):
    """One way to settle a doubt: an option with its value and, if it takes pairs, the name before the `=`."""

    label: str
    option: str
    value: str
    name: str | None = None

    @property
    def flag(self) -> str:
        if self.name is None:
            return f"--{self.option} {self.value}"
        pair = f"{self.name}={self.value}"
        if any(sign in pair for sign in '"$`\\!'):
            return "--{} '{}'".format(self.option, pair.replace("'", "'\\''"))
        return f'--{self.option} "{pair}"'


class Doubt(Struct, frozen=True):
    kind: str  # in questions.toml
    table: Table  # that it is about
    place: str
    problem: str
    choices: Sequence[Choice]
    advice: str  # what else the user can do
    header: str
    count: int  # of the rows that it is about

    def __eq__(self, other: object) -> bool:
        """Each pass over the books makes its tables anew."""
        return isinstance(other, Doubt) and self.lines() == other.lines()

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}. {self.advice}".strip()

    def lines(self) -> list[str]:
        return [str(self), *(f"    {choice.flag}  ({choice.label})" for choice in self.choices)]


class Doubts(DataError):
    """Every doubt of one reading."""

    def __init__(self, doubts: Sequence[Doubt], advice: str = "") -> None:
        lines = [f"{len(doubts):,} things need settling."] if len(doubts) > 1 else []
        lines += [line for doubt in doubts for line in doubt.lines()]
        super().__init__(lines[0], advice)
        self.details = lines[1:]
        self.doubts = doubts


def examples(values: Iterable[object]) -> str:
    """The first few, quoted."""
    texts = list(dict.fromkeys(map(str, values)))
    shown = ", ".join(repr(excerpt(text)) for text in texts[:_MOST_EXAMPLES])
    return shown if len(texts) <= _MOST_EXAMPLES else f"{shown} and {len(texts) - _MOST_EXAMPLES:,} more"
