"""A table's cells as typed values, a column at a time. Every error names the row, column and value."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from functools import cache
from typing import Any, TypeVar

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.ledger.records import Entry, Status
from invoice_cli.reading import Source
from invoice_cli.reading.amounts import AmountReader, currency_sign, is_same_currency, read_currency
from invoice_cli.reading.dates import DateReader
from invoice_cli.reading.json_records import pairs_of
from invoice_cli.reading.layouts import STORE, Layout
from invoice_cli.reading.rules import stated_currency
from invoice_cli.reading.sieve import Cells
from invoice_cli.reading.table import CellError, Columns, Conflict, Nested, Table
from invoice_cli.reading.vocabulary import (
    SENT,
    STATUSES,
    YES_OR_NO,
    document_kind,
    header_key,
    header_parts,
    status_key,
)
from invoice_cli.text import excerpt

T = TypeVar("T")
AMOUNT_FIELDS = (
    "total",
    "line_total",
    "paid",
    "deposit",
    "balance",
    "payable",
    "credited",
    "base",
    "tax",
    "withholding",
)
DATE_FIELDS = ("issue_date", "due_date", "paid_date")
_LIST_FIELDS = ("payments", "credits")
_ON_RECEIPT = re.compile(r"(?:due )?(?:up)?on receipt|(?:al )?contado|a la vista", re.IGNORECASE).fullmatch


def gather(table: Table, columns: Columns) -> Cells:
    cells = {}
    for field, (first, *others) in columns.items():
        column = table.column(first)
        for index in others:
            column = [cell or other for cell, other in zip(column, table.column(index), strict=True)]
        cells[field] = column
    if {"due_date", "issue_date"} <= cells.keys() and (at_once := set(filter(_ON_RECEIPT, set(cells["due_date"])))):
        cells["due_date"] = [
            i if due in at_once else due for i, due in zip(cells["issue_date"], cells["due_date"], strict=True)
        ]
    return cells


class Values:
    def __init__(
        self, table: Table, layout: Layout, columns: Columns, cells: Cells, rows: list[int], source: Source
    ) -> None:
        self.table, self.layout, self.columns, self.cells, self.rows = table, layout, columns, cells, rows
        self._source = source
        self._amounts = AmountReader(source.decimal, lambda: self._all_cells(AMOUNT_FIELDS))
        self._date = cache(DateReader(source.date_order, layout.zone, self._all_dates).read)

    def place(self, position: int) -> str:
        place, number = self.table.place(self.rows[position]), self.cells["number"][position]
        return place if place.startswith("invoice") or not number else f"{place} ({excerpt(number)})"

    def error(self, position: int, field: str, problem: CellError) -> DataError:
        cell = self.cells[field][position]
        if isinstance(cell, Conflict):
            problem = CellError("has two different values", "Keep one.")
        value = "" if isinstance(cell, Nested) else f"{excerpt(cell)!r} " if cell else "the value "
        return DataError(f"{self.place(position)}, {self.header(field)}: {value}{problem}.", problem.advice)

    def header(self, field: str) -> str:
        return excerpt(self.table.header[self.columns[field][0]])

    def convert(self, field: str, read: Callable[..., T], *others: list[Any]) -> list[T | None]:
        if field not in self.cells:
            return [None] * len(self.rows)
        values: list[T | None] = []
        try:
            values.extend(map(read, self.cells[field], *others))
        except CellError as problem:
            raise self.error(len(values), field, problem) from None
        return values

    def names(self, field: str) -> list[str | None]:
        cells = self.cells.get(field)
        if cells and self.table.is_plain_text and max(map(len, cells)) <= limits.NAME_CHARS:
            return [cell or None for cell in cells]
        return self.convert(field, _name)

    def numbers(self) -> list[str | None]:
        numbers = self.names("number")
        if "/" in numbers:  # Odoo's drafts
            numbers = [None if number == "/" else number for number in numbers]
        if "series" not in self.cells:
            return numbers
        pairs = zip(self.names("series"), numbers, strict=True)
        return [f"{series}-{n}" if series and n and n.isdigit() else n for series, n in pairs]

    def dates(self, field: str) -> list[date | None]:
        return self.convert(field, self._date)

    def statuses(self, field: str) -> list[Status | None]:
        return self.convert(field, cache(lambda cell: self._status(cell, field)))

    def kinds(self) -> list[str | None]:
        names = set(self.cells.get("type", ()))
        # Beside "Cash", "Credit" is how a sale is paid for. Beside "Invoice", any other word is a kind of document.
        by_terms = any(re.search("cash|contado", header_key(name)) for name in names)
        by_kind = not by_terms and "invoice" in map(document_kind, names) and not self.layout.open_items_only
        return self.convert("type", cache(lambda cell: self._kind(cell, by_terms=by_terms, by_kind=by_kind)))

    def currencies(self, amount_field: str) -> list[str | None]:
        """From the currency column, else the sign on the amount, else the header, else --currency."""
        currencies = self.convert("currency", cache(read_currency))
        in_header = header_parts(self.header(amount_field))[1]
        if not all(currencies) and "".join(self.cells[amount_field]).strip("0123456789.,- "):
            signs = self.convert(amount_field, currency_sign)
            currencies = [currency or sign for currency, sign in zip(currencies, signs, strict=True)]
        named = {c: stated_currency(c or in_header, self._source.currency) for c in set(currencies)}
        return [named[currency] for currency in currencies]

    def amounts(self, field: str, currencies: list[str | None]) -> list[int | None]:
        if field not in self.cells:
            return [None] * len(self.rows)
        key, in_header = header_parts(self.header(field))
        for currency in set(currencies) if in_header else ():
            if in_header and not is_same_currency(in_header, currency):
                problem = CellError(
                    f"is headed {in_header}, but the invoice is in {currency}",
                    f'Choose another column with --column "{field}=Header", or ignore one with --column currency=',
                )
                raise self.error(currencies.index(currency), field, problem)
        in_minor_units = self.layout.minor_units or key.endswith("cents")
        amounts = self.convert(field, self._amounts.minor if in_minor_units else self._amounts.major, currencies)
        if hundredths := self.layout.hundredths:
            return [a and a // 100 if c in hundredths else a for a, c in zip(amounts, currencies, strict=True)]
        return amounts

    def entries(self, field: str, currencies: list[str | None]) -> list[tuple[Entry, ...] | None]:
        return self.convert(field, self._entries, currencies)

    def _entries(self, cell: str, currency: str | None) -> tuple[Entry, ...] | None:
        if not cell:
            return None
        if type(cell) is not Nested or not isinstance(cell.items, list):
            raise CellError("is not a list", 'Write it as [{"date": "2026-12-31", "amount_cents": 5000}].')
        return tuple(self._entry(item, currency) for item in cell.items)

    def _entry(self, item: Any, currency: str | None) -> Entry:
        name, read = ("amountcents", self._amounts.minor) if self.layout is STORE else ("amount", self._amounts.major)
        pairs = [(header_key(key), value) for key, value in pairs_of(item)] if isinstance(item, dict) else []
        amounts, days = ([value for key, value in pairs if key == wanted] for wanted in (name, "date"))
        day = days[0] or "" if days else ""
        if len(amounts) != 1 or len(days) > 1 or not isinstance(amounts[0], str) or not isinstance(day, str):
            raise CellError("has an entry without one amount and one date", "Give each a date and amount_cents.")
        try:
            amount = read(amounts[0], currency)
            if amount is None or amount < 0:
                raise CellError("is not an amount of zero or more")
        except CellError as problem:
            raise CellError(f"{excerpt(amounts[0])!r} {problem}", problem.advice) from None
        try:
            return Entry(amount, self._date(day))
        except CellError as problem:
            raise CellError(f"{excerpt(day)!r} {problem}", problem.advice) from None

    def _status(self, cell: str, field: str) -> Status | None:
        key = status_key(cell)
        if key in self.layout.statuses:
            return self.layout.statuses[key]
        # "Sent" means unpaid, unless a payment date says otherwise.
        if cell in ("", "-") or key == "na" or (key in SENT and "paid_date" in self.cells):
            return None
        if key not in STATUSES or (field == "status" and key in YES_OR_NO):
            raise CellError(
                "is not a status we know",
                f"Use draft, open, partial, paid, void or uncollectible, or ignore the column with --column {field}=",
            )
        return STATUSES[key]  # type: ignore[return-value]

    def _kind(self, cell: str, *, by_terms: bool, by_kind: bool) -> str | None:
        kind = None if by_terms and header_key(cell) == "credit" else document_kind(_name(cell) or "")
        if cell and self.layout is STORE and kind not in ("invoice", "credit_note"):
            raise CellError("is neither invoice nor credit_note")
        if cell and by_kind and kind is None:
            raise CellError("is not a kind of document we know", "If all are invoices, ignore it with --column type=")
        if kind == "payment" and "balance" not in self.cells:
            raise CellError("makes this a list of transactions, not of invoices", "Export the invoice list instead.")
        return "credit_note" if kind in ("credit_note", "payment") else None

    def _all_cells(self, fields: tuple[str, ...]) -> Iterator[str]:
        return (cell for field in fields for cell in self.cells.get(field, ()))

    def _all_dates(self) -> Iterator[str]:
        yield from self._all_cells(DATE_FIELDS)
        for cell in self._all_cells(_LIST_FIELDS):
            for item in cell.items if isinstance(cell, Nested) else ():
                pairs = item.items() if isinstance(item, dict) else ()
                yield from (v for k, v in pairs if header_key(k) == "date" and isinstance(v, str))


def _name(cell: str) -> str | None:
    if isinstance(cell, Nested):
        raise CellError("is not text")
    if len(cell) > limits.NAME_CHARS:
        raise CellError(f"is longer than {limits.NAME_CHARS} characters")
    return str(cell) or None
