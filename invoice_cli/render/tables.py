"""A tool's result as rich tables. A figure is never cut: where room is short, whole columns are left out."""

import re
import sys
from collections.abc import Iterator
from decimal import Decimal

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table

from invoice_cli.ledger.totals import BUCKETS
from invoice_cli.render.terminal import cell, make_console, write_raw
from invoice_cli.tools.base import Json

_ALWAYS = {
    *("invoice_number", "customer", "period", "state", "date", "kind", "currency"),
    *("amount", "balance", "outstanding", "collected", *BUCKETS[:-1]),
}
# Shown, in this order of preference, where they hold something and there is room.
_PREFERRED = (
    *("no_due_date", "known_outstanding", "due_date", "days_overdue", "invoiced", "total", "overdue"),
    *("unapplied_credit", "overpaid", "count", "status", "paid", "outstanding_percent", "written_off"),
)
_RANKED_BY = {"days_to_pay": "average_days_to_pay", "days_late": "average_days_late", "largest_total": "total"}
_UNSAID = {"ok", "matched", "truncated", "total_cents", "paid_cents", "grouped_on"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_TEXT_COLUMNS = {"invoice_number", "customer", "period", "after", "before", "numbers", "file", "place"}
_PIPED_WIDTH, _BAR_WIDTH, _NAME_WIDTH, _GAP = 120, 16, 24, 2


def print_result(result: Json, rows_key: str | None, sort: str | None) -> None:
    console = make_console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    parts = _parts(result, rows_key, _RANKED_BY.get(sort or "", sort), console)
    with console.capture() as captured:
        for index, part in enumerate(parts):
            if index:
                console.line()
            console.print(part, crop=False, soft_wrap=not isinstance(part, Table))
    write_raw(re.sub(r" +$", "", captured.get(), flags=re.MULTILINE))


def _parts(result: Json, rows_key: str | None, ranked: str | None, console: Console) -> Iterator[RenderableType]:
    lists = {k: v for k, v in result.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    plain = {k: v for k, v in result.items() if k not in lists and k not in _UNSAID and v not in ([], {})}
    if plain:
        yield _fields(plain)
    for key, rows in lists.items():
        if key.endswith("totals") or key == "changes":
            yield _by_currency(key, rows, console)
        else:
            yield _rows(key if key != rows_key else "", rows, ranked, console)
    if result.get("totals") == []:
        yield cell("Nothing matches.")
    if result.get("truncated"):
        shown = f"Showing {len(result[rows_key])} of {result['matched']}" if rows_key else "Lists are cut short"
        yield cell(f"{shown}; totals cover every match. Without limit=, --json and --csv list all.", "yellow")


def _fields(fields: Json) -> Table:
    table = Table.grid(padding=(0, _GAP))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in fields.items():
        table.add_row(_label(name), cell(_text(name, value)))
    return table


def _by_currency(title: str, rows: list[Json], console: Console) -> Table:
    """Totals have many fields and few rows, so each currency is a column. Aging gets a line a bucket."""
    if BUCKETS[0] in rows[0]:
        lines = [
            {"currency": row["currency"], "bucket": _label(name), "amount": row[name]}
            | {"percent": row.get(f"{name}_percent") or ""}
            for row in rows
            for name in (*BUCKETS, "overdue", "outstanding", "known_outstanding", "written_off")
            if name in row and (name not in ("no_due_date", "written_off") or _holds_something(row[name]))
        ]
        bars = _bars([line | {"amount": line["percent"] and line["amount"]} for line in lines], "amount", console)
        return _table({name: _column(name, lines) for name in lines[0]} | {"": bars}, console)
    names = [
        name
        for name in dict.fromkeys(name for row in rows for name in row if name != "currency")
        if name in ("count", "outstanding", "overdue", "opening_balance", "closing_balance")
        or any(row.get(name, 0) is None or _holds_something(row.get(name)) for row in rows)
    ]
    columns = {title: list(map(_label, names))}
    columns |= {row["currency"] or "amount": [_text(name, row.get(name, "")) for name in names] for row in rows}
    return _table(columns, console)


def _rows(title: str, rows: list[Json], ranked: str | None, console: Console) -> Table:
    names = list(dict.fromkeys(name for row in rows for name in row))
    is_ledger = "currency" in names
    columns = {name: _column(name, rows) for name in names if name in _ALWAYS or name == ranked or not is_ledger}
    if "period" in columns:
        measure = next(name for name in ("collected", "invoiced", "outstanding") if name in names)
        measure = "outstanding" if ".." in str(rows[0]["period"]) else measure
        columns |= {measure: _column(measure, rows), "": _bars(rows, measure, console)}
    dropped = []
    for name in dict.fromkeys((*_PREFERRED, *names)):
        if name not in columns and any(_holds_something(row.get(name)) for row in rows):
            wider = columns | {name: _column(name, rows)}
            if name == "no_due_date" or (name in _PREFERRED and _width(wider) <= console.width):
                columns = wider
            else:
                dropped.append(name)
    table = _table({name: columns[name] for name in (*names, "") if name in columns}, console)
    table.title, table.title_justify = _label(title) or None, "left"
    table.caption, table.caption_justify = "--csv has more columns." if dropped else None, "left"
    return table


def _table(columns: dict[str, list[str]], console: Console) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, texts in columns.items():
        is_figure = name not in _TEXT_COLUMNS and any(_NUMBER.fullmatch(text.replace(",", "")) for text in texts)
        table.add_column(cell(_label(name)), justify="right" if is_figure else "left", overflow="fold")
    if (least := _width(columns)) + sum(map(_slack, columns, columns.values())) > console.width:
        # Rich would shrink every column alike. Names may wrap; figures keep their width, on screen or off it.
        spare = max(0, console.width - least)
        for column, (name, texts) in zip(table.columns, columns.items(), strict=True):
            column.width = _least_width(name, texts) + (extra := min(spare, _slack(name, texts)))
            spare -= extra
        table.width = max(least, console.width - spare)
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(cell, row))
    return table


def _least_width(name: str, texts: list[str]) -> int:
    widest = max(cell_len(cell(text).plain) for text in (*texts, *_label(name).split()))
    return min(widest, _NAME_WIDTH) if name in ("customer", "reason", "numbers") else widest


def _slack(name: str, texts: list[str]) -> int:
    return max(cell_len(cell(text).plain) for text in (*texts, _label(name))) - _least_width(name, texts)


def _width(columns: dict[str, list[str]]) -> int:
    return sum(_least_width(name, texts) + _GAP for name, texts in columns.items())


def _column(name: str, rows: list[Json]) -> list[str]:
    return [_text(name, row.get(name, "")) for row in rows]


def _bars(rows: list[Json], name: str, console: Console) -> list[str]:
    """Each currency has its own scale."""
    sizes = [(row["currency"], max(Decimal(row[name] or 0), Decimal(0))) for row in rows]
    largest = dict(sorted(sizes, key=lambda size: size[1]))
    block = "█" if console.encoding.startswith("utf") else "#"
    return [block * max(1, round(_BAR_WIDTH * size / largest[code])) if size else "" for code, size in sizes]


def _holds_something(value: object) -> bool:
    return value is not None and bool(str(value).strip("0."))


def _label(name: str) -> str:
    name = re.sub(r"days_(\d+)_(\d+)", r"\1-\2", name).replace("days_over_90", "91+")
    return name.replace("percent", "%").replace("invoice_number", "invoice").replace("_", " ")


def _text(name: str, value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key} {_text(key, inner)}" for key, inner in value.items() if inner is not None)
    if isinstance(value, list):
        return ", ".join(_text("numbers", item) for item in value)
    if value is None:
        return "-" if "date" in name or "days" in name or "percent" in name else "unknown"
    is_number = name not in _TEXT_COLUMNS and _NUMBER.fullmatch(str(value))
    return f"{Decimal(str(value)):,}" if is_number else str(value)
