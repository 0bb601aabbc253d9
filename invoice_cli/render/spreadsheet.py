"""A tool's rows as CSV, in which no cell can start a formula."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Sequence

from invoice_cli.render import terminal
from invoice_cli.text import compact_json
from invoice_cli.tools.base import Json

_is_formula = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:\s*[-=+@＝＋－＠]|\t)").match


def print_csv(result: Json, rows_key: str | None) -> None:
    rows = _rows(result, rows_key)
    names = list(dict.fromkeys(name for shape in dict.fromkeys(map(tuple, rows)) for name in shape))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([names] if rows else [])
    writer.writerows([_cell(row.get(name)) for name in names] for row in rows)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file keeps every name, whatever the terminal can show
    terminal.write(text.getvalue(), end="")
    if rows_key and result["truncated"]:
        terminal.warn(f"Showing {len(rows)} of {result['matched']}.")


def _rows(result: Json, rows_key: str | None) -> list[Json]:
    if rows_key is None:
        return [{name: value for name, value in result.items() if name != "ok"}]
    if rows_key != "groups" or result["groups"]:
        return list(result[rows_key])
    by_currency: dict[str | None, Json] = {}
    for row in (*result["totals"], *result.get("changes", ())):
        by_currency.setdefault(row["currency"], {}).update(row)
    return list(by_currency.values())


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet set to semicolons would start a new cell after one.
        text = re.sub(r"([;\t\n] *)(?=[-=+@])", r"\1'", value) if ";" in value or not value.isprintable() else value
        return f"'{text}" if _is_formula(text) else text
    return compact_json(value) if isinstance(value, list | dict) else value


def write_csv(header: list[str], rows: Iterable[Sequence[object]]) -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # a file keeps every name, whatever the terminal can show
    terminal.write(text.getvalue(), end="")
