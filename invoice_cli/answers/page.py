"""An account being written. Every value is formatted here, and so is listed among the figures."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import TypeVar

from msgspec import UNSET

from invoice_cli import layout
from invoice_cli.answers.figure import Figure, Value, kind_of
from invoice_cli.language.formats import Language
from invoice_cli.ledger.money import Money
from invoice_cli.ledger.periods import Period
from invoice_cli.tools.results import Private, value_in

# Fields that hold one of our own words, and the section of phrases that translates it.
_WORDS = {name: name for name in ("status", "kind", "reason", "basis")} | {"state": "status", "chasing": "reason"}
# Beside an answer, each of these reads as all that a customer or the firm has, unless it says otherwise.
STANDINGS = ("outstanding", "overdue", "overdue_now", "net", "paid", "written_off", "disputed")
_NUMBER_FIELDS = ("invoice_number", "after", "before")
MOST_NAMED = 6
T = TypeVar("T")


def any_in(rows: Iterable[object], *fields: str) -> bool:
    return any(value_in(row, field) for row in rows for field in fields)


def is_unknown(rows: Iterable[object], field: str) -> bool:
    return any(value_in(row, field) is None for row in rows)


def count_in(rows: Iterable[object], *fields: str) -> int:
    return sum(value_in(row, field) or 0 for row in rows for field in fields)


class Page:
    def __init__(self, language: Language, today: date, width: int) -> None:
        self.language = language
        self.listed = language.listed
        self.today = today
        self.width = width
        self.lines: list[str] = []
        self.figures: list[Figure] = []
        self.source = ""  # the tool whose result is being written
        self.customer: str | None = None  # whose figures they are, where a row does not say
        self.invoice_number: str | None = None
        self.is_filtered = False  # the figures are of some invoices only

    def text(self) -> str:
        return "\n".join(self.lines).strip("\n")

    def write(self, *sentences: str, indent: str = "") -> None:
        """One paragraph."""
        if paragraph := " ".join(filter(None, sentences)):
            self.lines += layout.wrap(paragraph, self.width, indent)

    def skip_line(self) -> None:
        if self.lines and self.lines[-1]:
            self.lines.append("")

    def word(self, key: str) -> str:
        return self.language.phrase(key)

    def label(self, field: str) -> str:
        return self.language.phrase(f"field.{field}")

    def side_label(self, field: str) -> str:
        is_partial = self.is_filtered and field in STANDINGS
        return self.say("word.on_these", label=self.label(field)) if is_partial else self.label(field)

    def say(self, key: str, row: object = None, count: int | None = None, /, **texts: str) -> str:
        """A phrase, with each `{field}` taken from the row. `{count:invoices}` adds a unit. `count` picks the form."""
        phrase = self.language.phrase(key, count)
        return self.language.fill(
            phrase, lambda name, style: texts[name] if name in texts else self.cite(row, name, style)
        )

    def say_each(self, section: str, row: object, *fields: str) -> list[str]:
        """The phrase that is named for each field, if the field holds something."""
        return [self.say(f"{section}.{field}", row) for field in fields if value_in(row, field)]

    def pair(self, label: str, text: str) -> str:
        return self.say("word.labelled", label=label, value=text)

    def labelled(self, field: str, text: str) -> str:
        """A whole sentence, or none without a text."""
        return text and self.pair(self.side_label(field), text) + "."

    def among(self, row: object, is_needed: object = True) -> str:
        """As in " in EUR", for where no amount shows the currency."""
        currency = value_in(row, "currency")
        if not is_needed or currency is UNSET:
            return ""
        return " " + self.say("scope.currency" if currency else "word.no_currency", row)

    def few(self, items: Sequence[T], text_of: Callable[[T], str], count: int = 0, most: int = MOST_NAMED) -> str:
        """As in "A, B and 7 more". `count` is how many there are, if `items` is not all of them."""
        shown = list(map(text_of, items[:most]))
        more = max(count, len(items)) - len(shown)
        return f"{', '.join(shown)} {self.say('word.and_more', {'more_count': more})}" if more else self.listed(shown)

    def numbers(self, numbers: Sequence[str], count: int = 0) -> str:
        return self.few(numbers, lambda number: self.cite_value("invoice_number", number), count)

    def named(self, row: object) -> str:
        """An invoice, with its customer."""
        number = self.cite(row, "invoice_number")
        return f"{number} ({self.cite(row, 'customer')})" if value_in(row, "customer") else number

    def cite_value(self, field: str, value: object) -> str:
        return self.cite({field: value}, field)

    def cite(self, row: object, field: str, style: str = "") -> str:
        """The styles are `cell`, a unit to count in, `nothing` for a zero, and `size` where words give the sign."""
        value = value_in(row, field)
        if value is UNSET:
            return ""
        if value is None:
            return self.word("word.no_name" if field == "customer" else "word.unknown")
        if field in _WORDS:
            return self.word(f"{_WORDS[field]}.{value}")
        if isinstance(value, str | Private) and field not in _NUMBER_FIELDS:
            return layout.one_line(str(value))
        text = self._format(abs(value), field, "") if style == "size" else self._format(value, field, style)
        self.record(text, row, field)
        return layout.tied(text)

    def record(self, text: str, row: object, field: str) -> None:
        number = value_in(row, "invoice_number") or self.invoice_number
        customer = value_in(row, "customer") or self.customer
        self.figures.append(Figure(text, value_in(row, field), field, self.source, number, customer))

    def _format(self, value: Value, field: str, style: str) -> str:
        language, in_cell = self.language, style in ("cell", "cell_with_currency")
        if isinstance(value, str):
            return layout.one_line(value)
        if isinstance(value, date):
            return language.date(value, short=in_cell)
        if isinstance(value, Period):
            return language.period(value, short=in_cell)
        if style == "nothing":
            return self.word("word.nothing")
        if isinstance(value, Money):
            return language.number(value) if style == "cell" else language.amount(value)
        kind = kind_of(field, value)
        if kind == "percent":
            return language.percent(Decimal(value))
        unit = "" if in_cell else style or ("days" if kind == "days" else "")
        return language.counted(value, unit) if unit else language.number(value)

    def each(self, rows: Iterable[object], field: str) -> str:
        return self.listed([self.cite(row, field) for row in rows])

    def amounts(self, rows: Iterable[object], field: str) -> str:
        """One for each currency that has any, since they cannot be added."""
        return self.each((row for row in rows if value_in(row, field)), field)

    def sums(self, rows: Sequence[object], *fields: str) -> str:
        """A sentence for each field that holds something."""
        return " ".join(filter(None, (self.labelled(field, self.amounts(rows, field)) for field in fields)))

    def write_cut(self, shown: int, matched: int, key: str = "note.cut") -> None:
        if shown < matched:
            self.write(self.say(key, {"shown": shown, "matched": matched}))

    def grid(self, headings: Sequence[str], rows: Sequence[Sequence[str]], right: Iterable[int], name: int) -> None:
        self.lines += layout.table_lines(headings, rows, set(right), self.width, name_column=name)
