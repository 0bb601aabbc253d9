"""A table and its mapping to typed values, a column at a time. Nothing here guesses."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import accumulate
from typing import Any

from invoice_cli import limits
from invoice_cli.ledger.money import minor_digits
from invoice_cli.ledger.records import Entry
from invoice_cli.notation import SHARED_CURRENCY_NAMES
from invoice_cli.reading.cells import is_blank, read_name, read_text
from invoice_cli.reading.cells.amounts import currency_shown, is_same_currency, parse_amount, read_currency, to_units
from invoice_cli.reading.cells.dates import read_date
from invoice_cli.reading.cells.people import names_for_bare_details, read_customer
from invoice_cli.reading.cells.terms import Terms, read_terms
from invoice_cli.reading.doubts import Choice, answer
from invoice_cli.reading.fields import AMOUNT_FIELDS, CONTACT_FIELDS, DATE_FIELDS, SUMMED_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError, Column, Nested, Number
from invoice_cli.reading.inquiry import Inquiry, ignore_column, ignore_row, rows_text
from invoice_cli.reading.mapping import ORDINARY, Mapping
from invoice_cli.reading.propose.vocabulary import key, meanings, read_header
from invoice_cli.text import excerpt

Currencies = list[str | None]
UNREADABLE = object()  # stands for terms that are given but not understood
# One of these that cannot be read makes its own figure unknown, and stops nothing.
_OPTIONAL_FIELDS = {"base", "tax", "withholding", "tax_percent", "terms", "promised_date", "notes", *CONTACT_FIELDS}
# Shapes of cells, with 9 for any digit.
_IN_CENTS = re.compile(rf"-?9{{1,{limits.AMOUNT_DIGITS - 2}}}[.,]99")
_PLAIN_NAME = re.compile(rf"(?=.*9)(?!#[A-Z]).{{1,{limits.NAME_CHARS}}}")
_PLAIN_AMOUNT = re.compile(rf"(\d{{1,{limits.AMOUNT_DIGITS - 2}}})(?:[.,](\d\d?))?", re.ASCII)
_MOST_VALUE_DOUBTS = 10


@dataclass
class Rows:
    """For each field, a value a row. None is a blank."""

    mapping: Mapping
    values: dict[str, list[Any]]
    origins: range | list[int]  # each row's position in the table

    def __len__(self) -> int:
        return len(self.origins)

    def get(self, field: str) -> list[Any]:
        if field not in self.values:
            return self._blanks
        return self.values[field]

    def __post_init__(self) -> None:
        self._blanks = [None] * len(self.origins)

    def place(self, row: int) -> str:
        return self.mapping.place(self.origins[row])


def extract(mapping: Mapping, inquiry: Inquiry, implied_currencies: Callable[[Rows], Currencies] | None = None) -> Rows:
    """`implied_currencies` gives those of the invoices that the rows belong to, for rows that name none."""
    reader = _Reader(mapping, inquiry)
    rows = Rows(mapping, {}, range(len(mapping.table)))
    rows.values |= reader.names() | reader.dates() | reader.details()
    currencies = reader.currencies()
    if implied_currencies:
        currencies = [own or implied for own, implied in zip(currencies, implied_currencies(rows), strict=True)]
    rows.values["currency"] = currencies
    for field in filter(mapping.has, AMOUNT_FIELDS):
        rows.values[field] = reader.amounts(field, currencies)
    if mapping.amount_field in rows.values and mapping.role in ("invoices", "credits"):
        rows.values.setdefault("total", list(rows.values[mapping.amount_field]))
    if len(mapping.columns.get("paid", ())) > 1 and mapping.role == "invoices" and mapping.has("paid_date"):
        rows.values["payments"] = reader.numbered_payments(currencies)
        del rows.values["paid_date"]
    if mapping.words:
        rows.values["meanings"] = reader.meanings()
    return rows


class _Reader:
    def __init__(self, mapping: Mapping, inquiry: Inquiry) -> None:
        self._mapping, self._inquiry = mapping, inquiry

    def _read(self, field: str, read: Callable[[Cell], Any], column: Column | None = None) -> list[Any]:
        """Reads each different value once."""
        column = column or self._mapping.column(field)
        values: dict[Cell, Any] = {"": None}
        faults = {}
        for cell in column.values:
            try:
                values[cell] = read(cell)
            except CellError as fault:
                values[cell], faults[cell] = UNREADABLE if field in _OPTIONAL_FIELDS else None, fault
        if faults:
            self._report(field, column, faults)
        return list(map(values.__getitem__, column.cells))

    def _report(self, field: str, column: Column, faults: dict[Cell, CellError]) -> None:
        mapping, inquiry = self._mapping, self._inquiry
        if field in _OPTIONAL_FIELDS and not (mapping.is_store and field in AMOUNT_FIELDS):
            if field in ("tax", "withholding", "terms"):
                inquiry.warn(f"Some values under {excerpt(column.header)!r} cannot be read, so they count as unknown.")
            return
        if field in DATE_FIELDS and mapping.date_order is None and mapping.is_provisional:
            return  # the order of day and month is being asked already
        unsettled = [cell for cell in faults if inquiry.choices.answer("value", excerpt(str(cell))) != "blank"]
        if len(unsettled) > _MOST_VALUE_DOUBTS:
            self._ask(field, column, unsettled[0], f"{faults[unsettled[0]]}{rows_text(len(unsettled))}")
            return
        for cell in unsettled:
            self._ask(field, column, cell, f"{faults[cell]}{rows_text(column.cells.count(cell))}")

    def _ask(self, field: str, column: Column, cell: Cell, problem: str) -> None:
        mapping, row, text = self._mapping, column.cells.index(cell), excerpt(str(cell))
        choices = [answer("take it as blank", f"value:{text}", "blank"), ignore_column(column.header)]
        if field == mapping.amount_field:
            choices = [ignore_row(mapping, row), choices[1]]
        place = f"{mapping.place(row)}, {column.header}"
        self._inquiry.doubt(place, f"{text!r} {problem}", *choices, advice="Correct it in the file.")
        mapping.is_provisional = True

    def names(self) -> dict[str, list[Any]]:
        mapping = self._mapping
        names = {f: self._names(f) for f in ("number", "customer_id", "applies_to", "payment_id") if mapping.has(f)}
        if mapping.has("series") and mapping.has("number"):
            pairs = zip(self._names("series"), names["number"], strict=True)
            names["number"] = [f"{s}-{n}" if s and n and n.isdigit() else n for s, n in pairs]
        reference = "applies_to" if mapping.role == "credits" else "number"
        if mapping.numbers_by_id and reference in names:
            names[reference] = [mapping.numbers_by_id.get(name or "", name) for name in names[reference]]
        if mapping.has("customer"):
            names["customer"] = self._customers()
        return names

    def _names(self, field: str) -> list[Any]:
        column = self._mapping.column(field)
        # A column of invoice numbers seldom needs any work, and has too many values to look at each.
        if self._mapping.table.is_plain_text and all(map(_PLAIN_NAME.fullmatch, column.shapes)):
            return list(column.cells)
        return self._read(field, lambda cell: None if is_blank(cell) or cell == "/" else read_name(cell))

    def _customers(self) -> list[str | None]:
        header = read_header(self._mapping.header("customer"))
        may_hold_address = bool(header.notions & {"bill_to", "contact", "address"}) and "name" not in header.notions
        names = self._read("customer", partial(read_customer, may_hold_address=may_hold_address))
        if self._mapping.has("given_name"):
            pairs = zip(self._read("given_name", read_name), names, strict=True)
            names = [" ".join(filter(None, pair)) or None for pair in pairs]
        if dittos := {name for name in set(names) if name and _is_ditto(name)}:
            names = list(accumulate(names, lambda above, name: above if name in dittos else name))
        stand_ins = names_for_bare_details([name for name in set(names) if name])
        return [stand_ins.get(name, name) for name in names] if stand_ins else names

    def dates(self) -> dict[str, list[Any]]:
        mapping = self._mapping
        return {field: self._read(field, partial(self._date, field)) for field in DATE_FIELDS if mapping.has(field)}

    def _date(self, field: str, cell: Cell) -> date | Terms | None:
        try:
            return read_date(cell, self._mapping.date_order, self._mapping.layout.zone)
        except CellError as fault:
            if meanings("labels").get(key(str(cell))) == "no_date":
                return None
            if field != "due_date" or self._mapping.is_store:
                raise
            try:
                return read_terms(cell, meanings("terms"))
            except CellError:
                raise fault from None

    def details(self) -> dict[str, list[Any]]:
        readers: dict[str, Callable[[Cell], Any]] = dict.fromkeys(("notes", *CONTACT_FIELDS), _read_detail)
        readers |= {"terms": partial(read_terms, vocabulary=meanings("terms")), "tax_percent": _read_percent}
        return {field: self._read(field, read) for field, read in readers.items() if self._mapping.has(field)}

    def meanings(self) -> list[tuple[str, ...]]:
        columns = []
        for header, words in self._mapping.words.items():
            column = self._mapping.table.column(header)
            known = dict.fromkeys(["", *column.values], ()) | words
            columns.append(list(map(known.__getitem__, column.cells)))
        return columns[0] if len(columns) == 1 else [sum(row, ()) for row in zip(*columns, strict=True)]

    def currencies(self) -> Currencies:
        """From the currency column, else the amount itself, else the table, else --currency."""
        mapping, stated = self._mapping, self._inquiry.choices.currency
        found = self._read("currency", read_currency) if mapping.has("currency") else [None] * len(mapping.table)
        if None in found and mapping.amount_field:
            amounts = mapping.column(mapping.amount_field)
            if mapping.table.name or not amounts.is_all_numbers:
                shown = {cell: currency_shown(cell) for cell in amounts.values}
                if stated and len(set(shown.values())) == 1 and isinstance(amounts.values[0], Number):
                    shown = {}  # one format for all may be no more than the spreadsheet's default
                found = [own or shown.get(cell) for own, cell in zip(found, amounts.cells, strict=True)]
        named = {currency: _named(_named(currency, mapping.currency), stated) for currency in set(found)}
        return found if all(own == name for own, name in named.items()) else [named[currency] for currency in found]

    def amounts(self, field: str, currencies: Currencies) -> list[Any]:
        mapping = self._mapping
        if field not in SUMMED_FIELDS or mapping.layout is not ORDINARY or len(mapping.columns[field]) == 1:
            return self._amounts(field, mapping.column(field), currencies)
        columns = [self._amounts(field, mapping.table.column(header), currencies) for header in mapping.columns[field]]
        return list(map(_added, zip(*columns, strict=True)))

    def numbered_payments(self, currencies: Currencies) -> list[tuple[Entry, ...]]:
        """From columns such as Payment 1 and Payment 2, which are dated only if each has a date of its own."""
        paid, days = ([self._mapping.table.column(h) for h in self._mapping.columns[f]] for f in ("paid", "paid_date"))
        columns = []
        for position, column in enumerate(paid):
            amounts = self._amounts("paid", column, currencies)
            dated = days[position] if len(days) == len(paid) else self._mapping.column("")
            columns.append(zip(amounts, self._read("paid_date", partial(self._date, ""), dated), strict=True))
        return [tuple(Entry(amount, day) for amount, day in row if amount) for row in zip(*columns, strict=True)]

    def _amounts(self, field: str, column: Column, currencies: Currencies) -> list[Any]:
        distinct = set(currencies)
        self._check_header_currency(field, column, distinct)
        in_minor_units = self._mapping.layout.minor_units or key(column.header).endswith("cents")
        is_in_cents = not in_minor_units and all(minor_digits(currency) == 2 for currency in distinct)
        if is_in_cents and self._mapping.table.is_plain_text and all(map(_IN_CENTS.fullmatch, column.shapes)):
            return list(map(int, column.text.replace(".", "").replace(",", "").split("\n")))
        amounts: list[Any] = [None] * len(currencies)
        words = self._mapping.words.get(column.header, {})
        for currency in distinct:
            pairs = zip(column.cells, currencies, strict=True)
            cells = [cell if own == currency and cell not in words else "" for cell, own in pairs]
            read = partial(self._amount, currency=currency, in_minor_units=in_minor_units)
            part = self._read(field, read, Column(column.header, cells))
            amounts = [earlier if new is None else new for earlier, new in zip(amounts, part, strict=True)]
        return amounts

    def _check_header_currency(self, field: str, column: Column, currencies: set[str | None]) -> None:
        headed = read_header(column.header).currency
        others = [currency for currency in currencies if headed and currency and not is_same_currency(headed, currency)]
        if others and not is_same_currency(others[0], headed) and field not in _OPTIONAL_FIELDS:
            problem = f"{column.header!r} is headed {headed}, but there are invoices in {', '.join(sorted(others))}"
            choices = ignore_column(column.header), Choice("no column is the currency", "column", "", "currency")
            self._inquiry.doubt(self._mapping.table.place, problem, *choices)
            self._mapping.is_provisional = True

    def _amount(self, cell: Cell, *, currency: str | None, in_minor_units: bool) -> int | None:
        digits = minor_digits(currency)
        if isinstance(cell, str) and digits == 2 and not in_minor_units and (plain := _PLAIN_AMOUNT.fullmatch(cell)):
            return int(plain[1] + (plain[2] or "").ljust(2, "0"))
        if isinstance(cell, Number) and cell.currency in (None, currency) and not in_minor_units:
            return to_units(cell.value, digits)
        if is_blank(cell):
            return None
        value = self._value(cell, currency)
        if (in_minor_units or (digits == 0 and isinstance(cell, str))) and value != value.to_integral_value():
            raise CellError(f"has a fraction of {currency or 'the currency'}'s smallest unit")
        written_digits = self._mapping.layout.digits.get(currency or "", digits)
        return to_units(value, digits - written_digits if in_minor_units else digits)

    def _value(self, cell: Cell, currency: str | None) -> Decimal:
        if isinstance(cell, Nested) and isinstance(cell.items, list) and self._mapping.layout.minor_units:
            parts = [item.get("amount") if isinstance(item, dict) else None for item in cell.items]
            amounts = [part for part in parts if isinstance(part, Decimal)]
            if amounts == parts and not self._mapping.is_store:
                return sum(amounts, Decimal(0))  # as Stripe lists taxes
        written = parse_amount(cell)
        shown = written.currency
        if (
            isinstance(cell, Number)
            and cell.value
            and not self._mapping.has("currency")
            and not self._inquiry.choices.currency
        ):
            shown = cell.currency
        if shown and currency and not is_same_currency(shown, currency) and not is_same_currency(currency, shown):
            raise CellError(f"is not in the invoice's currency ({currency})")
        return written.value(self._mapping.decimal or self._inquiry.choices.decimal)


def _is_ditto(name: str) -> bool:
    return name in ('"', "''", "”", "〃") or (name.islower() and meanings("labels").get(key(name)) == "ditto")


def _named(currency: str | None, stated: str | None) -> str | None:
    """A stated currency names one that is left out, or given only as a sign that several share."""
    if stated and (currency is None or stated in SHARED_CURRENCY_NAMES.get(currency, ())):
        return stated
    return currency


def _added(amounts: tuple[Any, ...]) -> Any:
    known = [amount for amount in amounts if amount is not None]
    if UNREADABLE in known:
        return UNREADABLE
    return sum(known) if known else None


def _read_detail(cell: Cell) -> str | None:
    return None if is_blank(cell) else read_text(cell)


def _read_percent(cell: Cell) -> Decimal | None:
    if is_blank(cell):
        return None
    text = read_text(cell)
    rate = parse_amount(text.rstrip("% ")).value("point")
    if not 0 <= rate <= 100:
        raise CellError("is not a rate")
    return (rate * 100 if rate < 1 and "%" not in text else rate).normalize() + 0
