"""A table and its view to typed values, a column at a time.

No column is chosen here. Fixed rules do run on every load, saved reading or not, for what new rows may bring: which
rows are totals or headings (row_shapes), and what known status words and series mean (row_words, series).
"""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial

from invoice_cli.ledger.records import Entry
from invoice_cli.reading.cells import is_blank, read_name, read_text
from invoice_cli.reading.cells.amounts import parse_amount
from invoice_cli.reading.cells.dates import read_date
from invoice_cli.reading.cells.terms import Terms, read_terms
from invoice_cli.reading.extract.amounts import AmountReader, read_currencies
from invoice_cli.reading.extract.columns import ColumnReader
from invoice_cli.reading.extract.names import read_names
from invoice_cli.reading.extract.rows import UNREADABLE, Currencies, Rows
from invoice_cli.reading.fields import AMOUNT_FIELDS, CONTACT_FIELDS, DATE_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError
from invoice_cli.reading.notations import MIXED
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import Meanings
from invoice_cli.reading.view import View
from invoice_cli.reading.words import key, meanings, phrases, status_word
from invoice_cli.text import excerpt

__all__ = ["UNREADABLE", "Currencies", "Rows", "extract"]

_BETWEEN_PARTS = {"notes": "; ", "address": "\n"}


def extract(view: View, inquiry: Inquiry, implied_currencies: Callable[[Rows], Currencies] | None = None) -> Rows:
    """`implied_currencies` gives those of the invoices that the rows belong to, for rows that name none."""
    reader = ColumnReader(view, inquiry)
    rows = Rows(view, read_names(reader), range(len(view.table)), reader.rows_in_doubt)
    for field, read in _cell_readers(view).items():
        if view.has(field):
            rows.values[field] = reader.read(field, read)
    for field in (field for field in _BETWEEN_PARTS if len(view.headers(field)) > 1):
        rows.values[field] = _joined(reader, field)
    _read_reminders(reader, rows)
    if view.words or view.reading.all_rows:
        rows.values["meanings"] = _row_meanings(view)

    currencies = read_currencies(reader)
    if implied_currencies:
        currencies = [own or implied for own, implied in zip(currencies, implied_currencies(rows), strict=True)]
    rows.values["currency"] = currencies
    amounts = AmountReader(reader, currencies)
    for field in filter(view.has, AMOUNT_FIELDS):
        rows.values[field] = amounts.of_field(field)
    if view.amount_field and not view.is_of_payments and not view.has("total"):
        rows.values["total"] = list(rows.values[view.amount_field])
    if view.role == "invoices" and len(view.headers("paid")) > 1 and view.has("paid_date"):
        rows.values["payments"] = _numbered_payments(reader, amounts)
        del rows.values["paid_date"]
    for column in view.table.columns:
        column.forget_text()
    return rows


def _joined(reader: ColumnReader, field: str) -> list[str | None]:
    rows = zip(*(reader.read(field, _read_detail, column) for column in reader.view.columns(field)), strict=True)
    join = _BETWEEN_PARTS[field].join
    return [join(part for part in dict.fromkeys(row) if isinstance(part, str)) or None for row in rows]


def _read_reminders(reader: ColumnReader, rows: Rows) -> None:
    """Of several columns of dates, each is a round: the last that is filled gives the day and the level."""
    view = reader.view
    if len(view.headers("last_reminder")) > 1:
        columns = (reader.read("last_reminder", partial(_read_day, view), c) for c in view.columns("last_reminder"))
        sent = [
            {at: day for at, day in enumerate(row, 1) if isinstance(day, date)} for row in zip(*columns, strict=True)
        ]
        rows.values["last_reminder"] = [max(days.values(), default=None) for days in sent]
        rows.values["reminder_level"] = [max(days, default=None) for days in sent]
    if view.has("reminder_level"):
        column = view.column("reminder_level")
        levels = {cell: _level(cell, view, reader.inquiry) for cell in column.values}
        counted = zip(column.cells, rows.get("reminder_level"), strict=True)
        rows.values["reminder_level"] = [levels.get(cell, count) for cell, count in counted]


def _level(cell: Cell, view: View, inquiry: Inquiry) -> int | None:
    """Of 2, 2.0, "Level 2" or "Second"."""
    text = excerpt(str(cell))
    digits = "".join(filter(str.isdecimal, re.sub(r"(?<=\d)[.,]0+$", "", text)))
    named = max((meaning for meaning in phrases("chasing", text) if meaning in ("1", "2", "3")), default="")
    if level := inquiry.choices.answer("level", text) or (digits if len(digits) == 1 else named):
        return int(level)
    if not (is_blank(cell) or view.is_store or status_word(cell) == "no" or key(text) == "none"):
        inquiry.ask("reminder-level", view, text=text, header=view.header("reminder_level"))
    return None


def _cell_readers(view: View) -> dict[str, Callable[[Cell], object]]:
    return {
        **dict.fromkeys(DATE_FIELDS, partial(_read_day, view)),
        "due_date": partial(_read_due_date, view),
        "terms": partial(read_terms, vocabulary=meanings("terms")),
        "tax_percent": _read_percent,
        **dict.fromkeys(("order_number", "payment_reference"), _read_reference),
        **dict.fromkeys(("notes", *CONTACT_FIELDS), _read_detail),
    }


def _read_day(view: View, cell: Cell) -> date | None:
    try:
        day = read_date(cell, None if view.date_order == MIXED else view.date_order, view.reading.zone)
    except CellError:
        if meanings("labels").get(key(str(cell))) == "no_date":
            return None
        raise
    if day and day.year < 1900 and not view.is_store:
        raise CellError("is before 1900, so it may be in another calendar")
    return day


def _read_due_date(view: View, cell: Cell) -> date | Terms | None:
    """People write "On receipt" or "Net 30" there too."""
    try:
        return _read_day(view, cell)
    except CellError as not_a_date:
        try:
            return read_terms(cell, meanings("terms"))
        except CellError:
            raise not_a_date from None


def _read_detail(cell: Cell) -> str | None:
    return None if is_blank(cell) else read_text(cell)


def _read_reference(cell: Cell) -> str | None:
    return None if is_blank(cell) else read_name(cell)


def _read_percent(cell: Cell) -> Decimal | None:
    if is_blank(cell):
        return None
    text = read_text(cell)
    rate = parse_amount(text.rstrip("% ")).value("point")
    if not 0 <= rate <= 100:
        raise CellError("is not a rate")
    is_fraction = rate < 1 and "%" not in text  # a workbook stores 21% as 0.21
    return Decimal(f"{(rate * 100 if is_fraction else rate).normalize():f}")


def _row_meanings(view: View) -> list[Meanings]:
    columns = [[view.reading.all_rows] * len(view.table)] if view.reading.all_rows else []
    for header, words in view.words.items():
        column = view.table.column(header)
        known = dict.fromkeys(["", *column.values], ()) | words
        columns.append(list(map(known.__getitem__, column.cells)))
    return columns[0] if len(columns) == 1 else [sum(row, ()) for row in zip(*columns, strict=True)]


def _numbered_payments(reader: ColumnReader, amounts: AmountReader) -> list[tuple[Entry, ...]]:
    """From columns such as Payment 1 and Payment 2, which are dated only if each has a date of its own."""
    view = reader.view
    paid_headers, day_headers = view.headers("paid"), view.headers("paid_date")
    columns = []
    for position, header in enumerate(paid_headers):
        days = [None] * len(view.table)
        if len(day_headers) == len(paid_headers):
            days = reader.read("paid_date", partial(_read_day, view), view.table.column(day_headers[position]))
        columns.append(zip(amounts.of_column("paid", view.table.column(header)), days, strict=True))
    return [tuple(Entry(amount, day) for amount, day in row if amount) for row in zip(*columns, strict=True)]
