"""Rows as CSV, in which no cell can start a formula."""

import io
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice, repeat
from operator import attrgetter, is_
from types import NoneType
from typing import Any

import msgspec
from msgspec import UNSET, UnsetType

from invoice_cli.ledger.money import Money
from invoice_cli.render import terminal
from invoice_cli.text import compact_json
from invoice_cli.tools.results import Row

_is_formula = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[-=+@＝＋－＠]|\t)").match
_needs_care = re.compile(r"""[,";\t\r\n]|\0\s*[-=+@＝＋－＠]""").search  # in cells that each follow a NUL
_ROWS_AT_ONCE = 200
# What a result says of rows that are not among its rows. A spreadsheet gets each as a column.
_CAVEATS = {
    "undecided_count": "may match, but the books cannot tell",
    "dated_after_today_count": "dated after today, and not counted",
    "held_count": "held back",
    "left_out_count": "left out in reading the books",
}


def write_result(result: Row, *, for_excel: bool = False) -> None:
    kind, rows = result.table()
    columns = _columns(kind, rows, getattr(result, "group_field", ""))
    caveats = {name: count for name in _CAVEATS if name not in columns and (count := getattr(result, name, 0))}
    if rows and isinstance(rows[0], dict):
        cells: Iterable[Sequence[object]] = (tuple(map(row.get, columns)) for row in rows if isinstance(row, dict))
    else:
        cells = map(attrgetter(*columns.values()), rows)
    if caveats:
        cells = ((*row, *caveats.values()) for row in cells)
    write_csv([*columns, *caveats], cells, for_excel=for_excel)
    for name, count in caveats.items():
        terminal.warn(f"{count} more: {_CAVEATS[name]}.")
    if getattr(result, "truncated", False):
        terminal.warn("The rows are cut short by limit=.")


def _columns(kind: type[Row], rows: Sequence[Any], first: str) -> dict[str, str]:
    """Each heading and its field. A field that does not always apply is there only if some row has it."""
    fields = msgspec.structs.fields(kind)
    if rows and isinstance(rows[0], dict):
        present = [name for row in rows for name, value in row.items() if value is not UNSET]
    else:
        present = [f.name for f in fields if not all(map(is_, map(attrgetter(f.name), rows), repeat(UNSET)))]
    own = [f.name for f in fields if f.name in present or f.default is not UNSET]
    headings = {f.name: f.encode_name for f in fields}
    return {headings.get(name, name): name for name in (first, *own, *present) if name}


def write_csv(header: list[str], rows: Iterable[Sequence[object]], *, for_excel: bool = False) -> None:
    """A column of a few rows at a time, which is several times faster than the csv module's cell at a time."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file keeps every name, whatever the terminal can show
    # Excel shows accents rightly only after a byte order mark, which a script would take for part of a header.
    is_read = terminal.write(("\ufeff" if for_excel else "") + ",".join(header))
    rest, texts = iter(rows), _Texts()
    while is_read and (some := list(islice(rest, _ROWS_AT_ONCE))):
        columns = (_cells(values, texts) for values in zip(*some, strict=True))
        is_read = terminal.write("\n".join(map(",".join, zip(*columns, strict=True))))


class _Texts(dict[object, str]):
    def __missing__(self, value: object) -> str:
        self[value] = text = _cell(value)
        return text


def _cells(values: Sequence[Any], texts: _Texts) -> Iterable[str]:
    kinds = set(map(type, values))
    if kinds == {Money}:
        # Most are a currency's one zero. For the rest, `str` would take half as long again.
        return [amount.__str__() if amount.units else texts[amount] for amount in values]
    if kinds == {str} and not _needs_care("\0" + "\0".join(values)):
        return values
    return map(texts.__getitem__ if kinds <= {str, int, date, NoneType, UnsetType} else _cell, values)


def _cell(value: object) -> str:
    if type(value) is not str:
        if value is None or value is UNSET:
            return ""
        plain = msgspec.to_builtins(value, enc_hook=str)
        value = compact_json(plain) if isinstance(plain, list | tuple | dict) else str(plain)
    if not _needs_care("\0" + value):
        return value
    # A spreadsheet set to semicolons would start a new cell after one.
    text = re.sub(r"([;\t\n] *)(?=[-=+@])", r"\1'", value)
    text = f"'{text}" if _is_formula(text) else text
    return '"{}"'.format(text.replace('"', '""')) if re.search('[,"\r\n]', text) else text
