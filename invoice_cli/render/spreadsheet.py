"""Rows as CSV, in which no cell can start a formula."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence

import msgspec

from invoice_cli.render import terminal
from invoice_cli.text import compact_json
from invoice_cli.tools.results import Json, Row

_is_formula = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[-=+@＝＋－＠]|\t)").match
# What a result says of rows that are not among its rows. A spreadsheet gets each as a column.
_CAVEATS = {
    "undecided_count": "may match, but the books cannot tell",
    "dated_after_today_count": "dated after today, and not counted",
    "held_count": "held back",
    "left_out_count": "left out in reading the books",
}


def write_result(result: Row) -> None:
    kind, typed_rows = result.table()
    rows: list[Json] = msgspec.to_builtins(typed_rows, enc_hook=str)
    header = list(dict.fromkeys([*result.leading_columns(), *_header(kind, rows)]))
    caveats = {name: count for name in _CAVEATS if name not in header and (count := getattr(result, name, 0))}
    write_csv([*header, *caveats], ([*map(row.get, header), *caveats.values()] for row in rows))
    for name, count in caveats.items():
        terminal.warn(f"{count} more: {_CAVEATS[name]}.")
    if getattr(result, "truncated", False):
        terminal.warn("The rows are cut short by limit=.")


def _header(kind: type[Row], rows: list[Json]) -> list[str]:
    """In the order of the row's own fields. One that does not always apply is there only if some row has it."""
    present = dict.fromkeys(name for shape in dict.fromkeys(map(tuple, rows)) for name in shape)
    declared = [
        field.encode_name
        for field in msgspec.structs.fields(kind)
        if field.encode_name in present or field.default is not msgspec.UNSET
    ]
    return [*declared, *present]


def write_csv(header: list[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file keeps every name, whatever the terminal can show
    terminal.write(text.getvalue(), end="")


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet set to semicolons would start a new cell after one.
        text = re.sub(r"([;\t\n] *)(?=[-=+@])", r"\1'", value) if ";" in value or not value.isprintable() else value
        return f"'{text}" if _is_formula(text) else text
    return _cell(compact_json(value)) if isinstance(value, list | dict) else value
