"""What the user has settled, whether by flags or in invoice.toml."""

import re
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.errors import one_of
from invoice_cli.notation import is_currency_code
from invoice_cli.reading.fields import CHOOSABLE_FIELDS, MEANINGS
from invoice_cli.reading.words import key
from invoice_cli.text import text_encoding

_FIELD_ALIASES = {"invoice_number": "number", "outstanding": "balance", "amount": "total"}
_MEANING_ALIASES = {"unpaid": "open", "overdue": "open", "written_off": "uncollectible", "cancelled": "void"}
_LONGEST_TERMS = 999
_ONE_OF = {"date-order": ("dmy", "mdy", "ymd"), "decimal": ("point", "comma"), "payments": ("all", "extra")}
SINGLE_OPTIONS = ("currency", "date-order", "decimal", "terms", "payments", "encoding")
# For each kind of question that `--answer` settles, its answers. `prefer` also takes a table's name.
ANSWERS = {
    "table": ("invoices", "payments", "credits", "customers", "bank", "ignore"),
    "row": ("keep", "ignore", "above"),
    "value": ("blank", "paid", "void"),
    "level": ("0", "1", "2", "3"),
    "remark": ("apply", "ignore"),
    "date-order": _ONE_OF["date-order"],
    "decimal": _ONE_OF["decimal"],
    "workbook-dates": ("swapped", "right"),
    "repeats": ("lines", "instalments", "payments", "copies", "separate"),
    "differing-totals": ("first", "smallest", "largest"),
    "total-on-lines": ("sum", "once"),
    "paid-on-lines": ("sum", "once"),
    "totals": ("ignore",),
    "balance": ("trust", "reversed"),
    "overpaid": ("credit", "settled"),
    "tax": ("unknown", "trust"),
    "withholding": ("deduct", "deducted"),
    "unjoined": ("credit", "ignore", "oldest"),
    "scale": ("1", "1000", "100000", "1000000", "cents"),
    "blank-names": ("above", "unknown"),
    "customer": ("same", "separate"),
    "pages": ("complete",),
    "opening": ("keep", "ignore"),
    "part-used": ("used", "unused"),
    "signs": ("as_written", "reversed", "direction"),
    "bank-word": ("in", "out", "booked", "not_booked", "ignore"),
    "unused": ("ignore", "ask"),
    "missing": ("paid",),
    "headers": ("accept",),
    "series": MEANINGS,
    "words": MEANINGS,
    "prefer": (),
}


class Choices(Struct, frozen=True, dict=True):
    currency: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    terms: int | None = None
    payments: str | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    columns: dict[str, str] = {}  # header: a field, or "ignore"
    without: tuple[str, ...] = ()  # fields that no column is to fill
    statuses: dict[str, str] = {}  # word: meaning
    answers: dict[str, str] = {}

    def with_option(self, option: str, value: str, name: str | None = None) -> "Choices":
        """These choices and one more, given as on the command line. Raises ValueError with advice."""
        if option == "sheet":
            return replace(self, sheets=(*self.sheets, value))
        if name is None:
            return replace(self, **{option.replace("-", "_"): _single(option, value)})
        if option == "column":
            return self._with_column(field_named(name, (*CHOOSABLE_FIELDS, "ignore")), value)
        if option == "status":
            return replace(self, statuses=self.statuses | {name: meaning_named(value, MEANINGS)})
        allowed = ANSWERS[one_of(name.partition(":")[0], tuple(ANSWERS))]
        return replace(self, answers=self.answers | {name: one_of(value, allowed) if allowed else value})

    def _with_column(self, name: str, header: str) -> "Choices":
        if not header:
            return replace(self, without=(*self.without, name))
        without = tuple(other for other in self.without if other != name)
        return replace(self, columns=self.columns | {header: name}, without=without)

    def status(self, word: str) -> str | None:
        """What the user has said that a word means, however it is spelt."""
        return self._statuses_by_key.get(key(word))

    @cached_property
    def _statuses_by_key(self) -> dict[str, str]:
        return {key(word): meaning for word, meaning in self.statuses.items()}

    def answer(self, kind: str, subject: str) -> str | None:
        """The answer for this subject, else for a pattern with `*` that fits it, else for all of its kind."""
        question = f"{kind}:{subject}"
        if question in self.answers:
            return self.answers[question]
        for pattern, value in self.answers.items():
            if "*" in pattern and fits(question, pattern):
                return value
        return self.answers.get(kind)


def field_named(text: str, fields: tuple[str, ...]) -> str:
    name = text.lower()
    return one_of(name if name in fields else _FIELD_ALIASES.get(name, name), fields)


def meaning_named(text: str, meanings: tuple[str, ...]) -> str:
    if "invoice" in meanings and text.isupper() and is_currency_code(text):  # of a word in a column of currencies
        return text
    meaning = re.sub("[ -]", "_", text.lower())
    return one_of(_MEANING_ALIASES.get(meaning, meaning), meanings)


def fits(text: str, pattern: str) -> bool:
    if "*" not in pattern:
        return text == pattern
    from fnmatch import fnmatchcase

    return fnmatchcase(text, pattern.replace("[", "[[]").replace("?", "[?]"))


def _single(option: str, text: str) -> str | int:
    if option == "currency":
        if not is_currency_code(text.upper()):
            raise ValueError("Give a code such as EUR.")
        return text.upper()
    if option == "encoding":
        return text_encoding(text)
    if option == "terms":
        if not text.isdecimal() or int(text) > _LONGEST_TERMS:
            raise ValueError(f"Give a number of days from 0 to {_LONGEST_TERMS}.")
        return int(text)
    return one_of(text, _ONE_OF[option])
