"""Invoice numbers, ids and customers."""

import re
from collections import Counter
from functools import partial
from itertools import accumulate
from typing import Any

from invoice_cli import limits
from invoice_cli.reading.cells import is_blank, read_name
from invoice_cli.reading.cells.people import read_customer
from invoice_cli.reading.extract.columns import ColumnReader
from invoice_cli.reading.fields import ID_FIELDS
from invoice_cli.reading.formats.table import Cell

# The shape of a cell, with 9 for any digit, that can be taken as it is.
_PLAIN_NUMBER = re.compile(rf"(?=.*9)(?!#[A-Z]).{{1,{limits.NAME_CHARS}}}")
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")  # what Excel makes of long ids, which several customers may then share
_DITTO_MARKS = {'"', "''", "”", "〃", "ditto", "idem"}


def read_names(reader: ColumnReader) -> dict[str, list[Any]]:
    view = reader.view
    fields = filter(view.has, ("number", "series", "customer_id", "applies_to", "payment_id", *ID_FIELDS))
    names = {field: _numbers(reader, field) for field in fields}
    if "series" in names and "number" in names:
        names["number"] = list(map(_in_series, names.pop("series"), names["number"]))
    if view.has("customer"):
        names["customer"] = _customers(reader)
        has_rounded_ids = view.has("customer_id") and any(map(_ROUNDED_ID.fullmatch, view.column("customer_id").shapes))
        if has_rounded_ids and view.role != "customers":  # a list's may be all that ties it to invoices with no names
            names["customer_id"] = _without_rounded_ids(names["customer_id"], names["customer"])
    return names


def _without_rounded_ids(ids: list[str | None], names: list[str | None]) -> list[str | None]:
    """Equal ones prove nothing, and another export may have them in full. Unequal ones still tell namesakes apart."""
    rounded = {(id_, name) for id_, name in set(zip(ids, names, strict=True)) if _ROUNDED_ID.fullmatch(id_ or "")}
    names_of, ids_of = Counter(id_ for id_, _ in rounded), Counter(name for _, name in rounded)
    instead: dict[tuple[str | None, str | None], str | None] = dict.fromkeys(rounded)
    for id_, name in rounded:
        if name and ids_of[name] > 1:
            instead[id_, name] = id_ if names_of[id_] == 1 else f"{id_} {name}"
    return [instead.get((id_, name), id_) for id_, name in zip(ids, names, strict=True)]


def _numbers(reader: ColumnReader, field: str) -> list[Any]:
    column = reader.view.column(field)
    # A column of invoice numbers seldom needs any work, and has too many values to look at each.
    is_plain = reader.view.table.is_plain_text or (
        column.kinds == {str} and column.text.count("\n") < len(column.cells)
    )
    if is_plain and all(map(_PLAIN_NUMBER.fullmatch, column.shapes)):
        return list(column.cells)
    return reader.read(field, _read_number)


def _read_number(cell: Cell) -> str | None:
    return None if is_blank(cell) or cell == "/" else read_name(cell)  # Odoo numbers its drafts /


def _in_series(series: str | None, number: str | None) -> str | None:
    return f"{series}-{number}" if series and number and number.isdigit() else number


def _customers(reader: ColumnReader) -> list[str | None]:
    view = reader.view
    names = reader.read("customer", partial(read_customer, may_hold_address=view.reading.customer_has_details))
    if view.has("given_name"):
        pairs = zip(reader.read("given_name", read_name), names, strict=True)
        names = [" ".join(filter(None, pair)) or None for pair in pairs]
    if _DITTO_MARKS.intersection(view.column("customer").values):
        names = list(accumulate(names, lambda above, name: above if name in _DITTO_MARKS else name))
    if reader.inquiry.answer("blank-names", view) == "above":
        names = list(accumulate(names, lambda above, name: name or above))
    return names
