"""JSON in any shape: keyed records, a list, one record, JSON Lines, or saved API pages. Each list is a table."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from msgspec import Struct

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.reading.formats.json_pages import PAGING_NAMES, page_of, plain_name
from invoice_cli.reading.formats.table import Cell, Column, Fault, Nested, Number, Page, Table
from invoice_cli.text import excerpt

KEY_HEADER = "(key)"
_SPACE = re.compile(r"\s*")
_MOST_INNER_FIELDS = 500
_DEEPEST_LIST = 3
_CONFLICT = Fault("", "has two different values")
_LIST_NAMES = set("invoices invoice data queryresponse facturas items results records rows value content".split())


class _Repeats(dict[str, Any]):
    """An object that gives some key more than once."""

    pairs: list[tuple[str, Any]]


class _List(Struct):
    records: list[Any] = []
    keys: list[str] = []
    pages: list[Page] = []


def read_json(text: str, file: str) -> list[Table]:
    lists: dict[str, _List] = {}
    for document in _documents(text):
        if not isinstance(document, dict | list):
            raise DataError("the JSON holds a single value, not records.", "Give an object or a list.")
        _collect(document, "", [], lists)
    return [_as_table(file, name, found) for name, found in lists.items()]


def nested_table(parent: Table, column: Column) -> tuple[Table, list[int]]:
    """The lists in a column as one table. Each of its rows takes its parent's number, and is given its position."""
    found, parents = _List(), []
    for row, cell in enumerate(column.cells):
        if not cell:
            continue
        records = cell.items if isinstance(cell, Nested) else None
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise DataError(f"{parent.row_place(row)}: {column.header} is not a list of objects.")
        found.records += records
        parents += [row] * len(records)
    found.keys = [""] * len(parents)
    table = _as_table(parent.file, column.header, found)
    table.row_numbers = [parent.row_numbers[row] for row in parents]
    return table, parents


def pairs_of(value: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    return value.pairs if isinstance(value, _Repeats) else value.items()


def as_cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Decimal):
        return Number(value)
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else Nested(value)


def _documents(text: str) -> Iterator[Any]:
    # No amount or long id passes through a float.
    decoder = json.JSONDecoder(
        object_pairs_hook=_object, parse_float=Decimal, parse_int=Decimal, parse_constant=str, strict=False
    )
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        try:
            document, end = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}, at {excerpt(text[error.pos :], 20)!r}"
            advice = "JSON allows no comments and no comma after the last item."
            raise DataError(f"not valid JSON: {error.msg} ({where}).", advice) from None
        except RecursionError:
            raise DataError("the JSON is nested too deeply.", "Is it a list of records?") from None
        except ArithmeticError:
            raise DataError("the JSON holds a number too large to read.", "Correct it in the file.") from None
        yield document


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    repeats = _Repeats(plain)
    repeats.pairs = pairs
    return repeats


def _collect(value: Any, name: str, around: list[dict[str, Any]], lists: dict[str, _List]) -> None:
    """Adds the records in `value` to the lists. `around` holds the objects that enclose it."""
    if isinstance(value, dict) and len(around) < _DEEPEST_LIST and _holds_lists(value):
        for key, inner in pairs_of(value):
            is_wrapper = isinstance(inner, dict) and (plain_name(key) in _LIST_NAMES or _is_only_lists(inner))
            if _is_records(inner) or is_wrapper or inner == []:
                _collect(inner, key, [*around, value], lists)
            elif _names_closed_invoices(key, inner):
                _collect([{"invoice": number, "status": key} for number in inner], key, [], lists)
        return
    if isinstance(value, list) and value and all(isinstance(item, dict) and _is_page(item) for item in value):
        for page in value:
            _collect(page, name, around, lists)
        return
    found = lists.setdefault(name, _List())
    keys, records = _keys_and_records(value)
    found.keys += keys
    found.records += _with_shared_currency(records, around)
    found.pages.append(page_of(around, records))


def _names_closed_invoices(key: str, value: Any) -> bool:
    """As `"voided": ["A-1"]` does, beside the list of invoices."""
    is_plain_list = isinstance(value, list) and all(isinstance(item, str | Decimal) for item in value)
    return is_plain_list and bool(re.match("void|cancel|deleted|paid|writtenoff", plain_name(key)))


def _is_records(value: Any) -> bool:
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], dict)
    return isinstance(value, dict) and bool(value) and all(isinstance(inner, dict) for inner in value.values())


def _is_page(value: dict[str, Any]) -> bool:
    names = set(map(plain_name, value))
    return bool(names & _LIST_NAMES) and bool(names & PAGING_NAMES)


def _holds_lists(value: dict[str, Any]) -> bool:
    """Whether an object wraps lists of records, rather than being a record with lists inside it."""
    names = {plain_name(key) for key, inner in value.items() if not isinstance(inner, dict | list)}
    has_amount = any(re.search("total$|amount|amt|cents|importe|balance", name) for name in names)
    has_identity = any(re.search("number|numero|^id$|invoiceid|invoiceno|^customer|^client", name) for name in names)
    if has_amount and has_identity:
        return False
    for key, inner in value.items():
        if isinstance(inner, dict | list) and plain_name(key) in _LIST_NAMES:
            return True
        if isinstance(inner, list) and _is_records(inner) and not has_amount:
            return True
    return bool(value) and all(isinstance(inner, dict) and _is_only_lists(inner) for inner in value.values())


def _is_only_lists(value: dict[str, Any]) -> bool:
    return bool(value) and all(isinstance(inner, list) and _is_records(inner) for inner in value.values())


def _keys_and_records(value: Any) -> tuple[list[str], list[Any]]:
    if isinstance(value, list):
        return [""] * len(value), value
    objects = [inner for inner in value.values() if isinstance(inner, dict)]
    if 2 * len(objects) <= len(value) and len(value) > 1:
        return [""], [value]
    pairs = list(pairs_of(value))
    return [key.strip() for key, _ in pairs], [record for _, record in pairs]


def _with_shared_currency(records: list[Any], around: list[dict[str, Any]]) -> list[Any]:
    for outer in reversed(around):
        if isinstance(outer.get("currency"), str):
            for record in records:
                if type(record) is dict and "currency" not in map(plain_name, record):
                    record["currency"] = outer["currency"]
    return records


def _as_table(file: str, name: str, found: _List) -> Table:
    columns: dict[str, Column] = {}
    height = len(found.records)
    if has_keys := any(found.keys):
        columns[KEY_HEADER] = Column(KEY_HEADER, list(found.keys))
    for row, record in enumerate(found.records):
        if not isinstance(record, dict):
            raise DataError(f"record {excerpt(found.keys[row]) or row + 1} is not an object.", "Give each as {...}.")
        for key, value in _fields(record, with_inner=len(columns) < _MOST_INNER_FIELDS):
            column = columns.get(plain_name(key)) or _add_column(columns, key, height)
            cell, earlier = as_cell(value), column.cells[row]
            column.cells[row] = cell if not earlier or _content(earlier) == _content(cell) else _CONFLICT
    rows = range(1, height + 1)
    return Table(file, name, list(columns.values()), rows, is_json=True, has_keys=has_keys, pages=found.pages)


def _fields(record: dict[str, Any], *, with_inner: bool) -> Iterator[tuple[str, Any]]:
    for key, value in pairs_of(record):
        if value is not None:
            yield key, value
    for key, value in record.items():
        if with_inner and isinstance(value, dict):
            names = set(map(plain_name, record))
            for name, inner in value.items():
                if inner is not None and plain_name(key + name) not in names:
                    yield f"{key}.{name}", inner


def _add_column(columns: dict[str, Column], key: str, height: int) -> Column:
    if len(columns) >= limits.COLUMNS or len(columns) * height > limits.DELIMITED_CELLS:
        raise DataError(f"the records have too many different fields ({len(columns):,}).", "Is it a list of records?")
    columns[plain_name(key)] = Column(key, [""] * height)
    return columns[plain_name(key)]


def _content(cell: Cell) -> object:
    return cell.items if isinstance(cell, Nested) else str(cell)
