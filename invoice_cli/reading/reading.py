"""How one table is read. It is the same value as a `[[tables]]` entry, whoever proposed it."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from invoice_cli.errors import did_you_mean, one_of
from invoice_cli.notation import SHARED_CURRENCY_NAMES, is_currency_code
from invoice_cli.reading.choices import ANSWERS, field_named, meaning_named
from invoice_cli.reading.fields import BANK_FIELDS, FIELDS, MEANINGS, ROLES

Meanings = tuple[str, ...]
Columns = dict[str, tuple[str, ...]]

STORE_LAYOUT = "invoice store"
# Why a table is ignored, where that shows it to hold nothing that is owed.
COSTS, NO_AMOUNTS, RESTATED = "not money owed to you", "it holds no amounts", "it only repeats the invoices"
AS_CHOSEN = "left out, as you chose"  # of a table, or of a row
ANY = "*"  # in `words` and `series`, whatever is not listed


class Reading(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str = ""  # of the tables that it is for, with * for any text
    role: str = ""
    why: str = ""  # it is ignored
    draft: bool = False  # it holds only what the user has said so far, and the rest is still proposed
    layout: str = ""  # the vendor's
    # Where the table is
    header_row: Annotated[int, Meta(ge=0)] | None = None  # from 1, and 0 for none
    two_row_header: bool = False  # `header_row` is then the lower
    span: Annotated[str, Meta(pattern=r"^([A-Z]{1,3}:[A-Z]{1,3})?$")] = ""  # beside another table, as in "G:K"
    requires: tuple[str, ...] = ()  # a row that lacks one of these columns is a heading or a total
    # What it holds
    columns: Columns = {}  # by field. Amounts are added up; of anything else, a row takes the first that it has
    words: dict[str, dict[str, Meanings]] = {}  # by column
    series: dict[str, str] = {}  # the meaning of the letters in a number
    all_rows: Meanings = ()  # as on a sheet of paid invoices
    open_items: bool = False  # it lists only what is still owed
    debits_and_credits: bool = False  # a row with an amount paid and no total is a payment
    whole_totals: bool = False  # a total on each of an invoice's rows is that of the whole invoice
    customer_has_details: bool = False  # its cells may go on with an address
    # How it is written
    currency: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    zone: str = "UTC"  # where a count of seconds since 1970 was taken
    in_cents: tuple[str, ...] = ()  # columns of whole minor units
    minor_digits: dict[str, Annotated[int, Meta(ge=0, le=6)]] = {}  # what those stand for, where not ISO 4217's
    negative_payments: bool = False
    # As in --answer
    scale: str | None = None
    workbook_dates: str | None = None
    repeats: str | None = None
    differing_totals: str | None = None
    total_on_lines: str | None = None
    paid_on_lines: str | None = None
    blank_names: str | None = None
    balance: str | None = None
    overpaid: str | None = None
    tax: str | None = None
    withholding: str | None = None
    totals: str | None = None
    opening: str | None = None
    unjoined: str | None = None
    part_used: str | None = None
    pages: str | None = None
    signs: str | None = None
    headers: tuple[str, ...] = ()  # all that were seen

    @property
    def says_where(self) -> bool:
        return self.header_row is not None or self.two_row_header or bool(self.span)

    def with_changes(self, changes: "Reading") -> "Reading":
        """A column that the changes name leaves the field that it had."""
        named = {header for headers in changes.columns.values() for header in headers}
        kept = {name: tuple(h for h in headers if h not in named) for name, headers in self.columns.items()}
        if changes.columns.get("total") or changes.columns.get("line_total"):
            kept = {name: headers for name, headers in kept.items() if name not in ("total", "line_total")}
        # One more kind of credit, or one more column to pass over, takes nothing from another.
        added = {
            name: kept.get(name, ()) + headers
            for name, headers in changes.columns.items()
            if name in ("credited", "ignore") and headers
        }
        values = {name: getattr(changes, name) for name in msgspec.to_builtins(changes)}
        values |= {
            "name": self.name,
            "draft": self.draft,
            "columns": {name: h for name, h in kept.items() if h or not self.columns[name]} | changes.columns | added,
            "words": self.words | {h: self.words.get(h, {}) | words for h, words in changes.words.items()},
            "series": self.series | changes.series,
        }
        return replace(self, **values)

    def as_entry(self) -> dict[str, Any]:
        """A list of one is written as its item."""

        def plain(values: tuple[str, ...]) -> str | list[str]:
            return values[0] if len(values) == 1 else list(values)

        entry: dict[str, Any] = msgspec.to_builtins(self)
        entry["columns"] = {name: plain(headers) for name, headers in self.columns.items()}
        entry["words"] = {h: {word: plain(found) for word, found in words.items()} for h, words in self.words.items()}
        entry["all_rows"] = plain(self.all_rows)
        return {name: value for name, value in entry.items() if value not in ({}, [], ())}


# The kinds of --answer that are about a whole table, and so are also a reading's own.
TABLE_ANSWERS = {
    kind: field.name
    for field in msgspec.structs.fields(Reading)
    if (kind := field.name.replace("_", "-")) in ANSWERS and field.default is None
}


def from_entry(entry: Any) -> Reading:
    """Takes the words of the flags, too. Raises ValueError with advice."""
    if not isinstance(entry, dict):
        raise ValueError("Write each table under its own [[tables]].")
    for name in entry.keys() - set(Reading.__struct_fields__):
        raise ValueError(f"There is no setting {name!r}. {did_you_mean(name, Reading.__struct_fields__)}")
    try:
        reading = msgspec.convert({name: _spelt_out(name, value) for name, value in entry.items()}, Reading)
    except msgspec.ValidationError as error:
        raise ValueError(f"{str(error).replace('- at `$.', 'for `')}.") from None
    return _checked(reading)


def _spelt_out(name: str, value: Any) -> Any:
    def listed(item: Any) -> Any:
        return [item] * bool(item) if isinstance(item, str) else item

    def each_listed(items: Any) -> Any:
        return {key: listed(item) for key, item in items.items()} if isinstance(items, dict) else items

    if name == "words" and isinstance(value, dict):
        return {header: each_listed(words) for header, words in value.items()}
    if name == "scale":
        return str(value)
    return each_listed(value) if name == "columns" else listed(value) if name in ("requires", "all_rows") else value


def _require_zone(name: str) -> None:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise ValueError("Give a name such as Europe/Madrid.") from None


def _checked(reading: Reading) -> Reading:
    def part(what: str, check: Any, *arguments: Any) -> Any:
        try:
            return check(*arguments)
        except ValueError as error:
            raise ValueError(f"{what} cannot be {arguments[0]!r}. {error}") from None

    role = part("role", one_of, reading.role, ROLES) if reading.role else ""
    fields: tuple[str, ...] = (*FIELDS, "ignore")
    meanings: tuple[str, ...] = MEANINGS
    if role == "bank":
        fields, meanings = BANK_FIELDS, ANSWERS["bank-word"]

    def meant(found: Meanings) -> Meanings:
        return tuple(part("A meaning", meaning_named, meaning, meanings) for meaning in found)

    if reading.zone != "UTC":
        part("zone", _require_zone, reading.zone)
    answers = {name: getattr(reading, name) for name in TABLE_ANSWERS.values()}
    currency = reading.currency if reading.currency in SHARED_CURRENCY_NAMES else (reading.currency or "").upper()
    if currency and currency not in SHARED_CURRENCY_NAMES and not is_currency_code(currency):
        raise ValueError("Give the currency as a code, such as EUR.")
    return replace(
        reading,
        role=role,
        currency=currency or None,
        columns={part("A field", field_named, name, fields): headers for name, headers in reading.columns.items()},
        words={h: {word: meant(found) for word, found in words.items()} for h, words in reading.words.items()},
        series={letters.upper(): meant((meaning,))[0] for letters, meaning in reading.series.items()},
        all_rows=meant(reading.all_rows),
        **{
            name: part(name, one_of, answers[name], ANSWERS[kind])
            for kind, name in TABLE_ANSWERS.items()
            if answers[name] is not None
        },
    )
