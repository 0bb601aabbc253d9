"""JSON in any of its shapes: keyed, a list, one record, JSON Lines or a saved API page."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from invoice_cli.errors import DataError
from invoice_cli.reading.table import Conflict, Nested, Number, Table
from invoice_cli.reading.vocabulary import FIELD_OF_HEADER, header_key
from invoice_cli.text import excerpt

_WRAPPERS = {"invoices", "invoice", "data", "queryresponse", "facturas", "items", "results", "records", "rows"}
_MORE_PAGES = {"hasmore", "hasmorepage", "next", "nextpage", "nextcursor", "nextpagetoken"}
_ITEM_COUNTS = {"totalcount", "itemcount", "totalitems", "startposition"}
_SPACE = re.compile(r"\s*")
_MOST_KEYS = 100_000


class _Repeats(dict[str, Any]):
    """An object that gives some key more than once."""

    pairs: list[tuple[str, Any]]


class _Row(dict[int, str]):
    def __missing__(self, index: int) -> str:
        return ""


def read_json(text: str) -> Table:
    numbers: list[str | None] = []
    records: list[Any] = []
    last_document = None
    for last_document in _documents(text):
        for number, record in _unwrap(last_document):
            numbers.append(number)
            records.append(record)
    if isinstance(last_document, dict) and not (records and last_document is records[-1]):
        _refuse_partial_list(last_document, len(records))

    def place(index: int) -> str:
        return f"record {index + 1}" if numbers[index] is None else f"invoice {excerpt(numbers[index] or '')}"

    header: list[str] = []
    indexes: dict[str, int] = {}

    @cache
    def index_of(key: str) -> int:
        if len(header) > _MOST_KEYS:
            raise DataError(f"the records have over {_MOST_KEYS:,} different fields.", "Is it an invoice list?")
        index = indexes.setdefault(header_key(key), len(header))
        if index == len(header):
            header.append(key)
        return index

    rows = []
    for position, (number, record) in enumerate(zip(numbers, records, strict=True)):
        if not isinstance(record, dict):
            raise DataError(f"{place(position)} is not an object.", "Give each invoice as {...}.")
        row = _Row() if number is None else _Row({index_of("invoice_number"): number})
        for key, value in pairs_of(record):
            if value is not None:
                cell, index = _as_cell(value), index_of(key)
                if row.setdefault(index, cell) is not cell and _content(row[index]) != _content(cell):
                    row[index] = Conflict.of([])
        for key, value in record.items():
            for name, inner in value.items() if isinstance(value, dict) else ():
                if inner is not None:
                    row.setdefault(index_of(f"{key}.{name}"), _as_cell(inner))
        rows.append(row)
    return Table(header, rows, place, is_json=True)


def _documents(text: str) -> Iterator[Any]:
    # Numbers stay as they were written, so that no amount or long id passes through a float.
    decoder = json.JSONDecoder(
        object_pairs_hook=_object, parse_float=Number, parse_int=Number, parse_constant=Number, strict=False
    )
    end = 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}, at {excerpt(text[error.pos :], 20)!r}"
            advice = "JSON allows no comments and no comma after the last item."
            raise DataError(f"not valid JSON: {error.msg} ({where}).", advice) from None
        except RecursionError:
            raise DataError("the JSON is nested too deeply.", "Is it an invoice list?") from None
        yield document


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    repeats = _Repeats(plain)
    repeats.pairs = pairs
    return repeats


def pairs_of(value: dict[str, Any]) -> Any:
    return value.pairs if isinstance(value, _Repeats) else value.items()


def _unwrap(document: Any, depth: int = 0) -> list[tuple[str | None, Any]]:
    """The records in a document, each with its number where the number is its key."""
    if isinstance(document, list):
        return [(None, record) for record in document]
    if not isinstance(document, dict):
        raise DataError("the JSON holds a single value, not invoices.", "Give an object or a list.")
    if len(document) < 200 or not all(isinstance(value, dict) for value in document.values()):
        if _is_record(document):
            return [(None, document)]
        wrapped = [v for k, v in pairs_of(document) if header_key(k) in _WRAPPERS and isinstance(v, list | dict)]
        if len(wrapped) > 1:
            raise DataError("the JSON holds more than one list of records.", "Keep only the invoices.")
        if wrapped and depth < 3:
            records = _unwrap(wrapped[0], depth + 1)
            for _, record in records if isinstance(document.get("currency"), str) else ():
                if type(record) is dict and "currency" not in map(header_key, record):
                    record["currency"] = document["currency"]
            return records
        # A line of JSON Lines whose fields have names of their own, for --column to settle.
        if len(document) > 1 and not any(isinstance(value, dict) for value in document.values()):
            return [(None, document)]
    return [(number, record) for number, record in pairs_of(document)]


def _is_record(document: dict[str, Any]) -> bool:
    fields = {FIELD_OF_HEADER.get(header_key(k)) for k, v in document.items() if not isinstance(v, dict | list)}
    return bool(fields & {"total", "balance"}) and bool(fields & {"number", "currency", "status"})


def _refuse_partial_list(page: dict[str, Any], found: int) -> None:
    for key, value in page.items() if len(page) < 50 else ():
        name = header_key(key)
        if name in ("pagination", "pagecontext", "meta", "links", "queryresponse") and isinstance(value, dict):
            _refuse_partial_list(value, found)
        counts_more = name in _ITEM_COUNTS and isinstance(value, Number) and float(value) > found
        if counts_more or (name in _MORE_PAGES and value and value != "false"):
            raise DataError(
                f"this is one page of a longer list ({key} is {excerpt(str(value).lower(), 20)}).",
                "Save every page into one file, one after another, so that totals are whole.",
            )


def _as_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return str(value).lower() if isinstance(value, bool) else Nested.of(value)


def _content(cell: str) -> object:
    return cell.items if isinstance(cell, Nested) else cell.strip()
