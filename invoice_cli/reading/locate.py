"""Finds the table that a reading is for: by its name, and then by its place in the sheet."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import PurePath

from msgspec.structs import replace

from invoice_cli.reading.checks.damage import ask_about_damage
from invoice_cli.reading.choices import fits
from invoice_cli.reading.formats.table import Cell, Sheet, Table, column_number
from invoice_cli.reading.looks import is_amount
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.view import View, table_name
from invoice_cli.reading.words import key

_HEADER_SEARCH_ROWS = 1000


def reading_for(table: Table, readings: Iterable[Reading]) -> Reading | None:
    """The first that fits. A file's name alone fits each of its sheets. A second table needs a name with /2."""
    names = [table_name(table), PurePath(table.file).name]
    for reading in readings:
        is_for_this_block = table.block == 1 or reading.name.endswith(f"/{table.block}")
        if is_for_this_block and any(fits(name, reading.name) for name in names):
            return reading
    return None


def saved_views(part: Sheet | Table, readings: Sequence[Reading], inquiry: Inquiry) -> list[View]:
    """Of each table in a sheet or list. None at all if the first has no reading."""
    if isinstance(part, Table):
        reading = reading_for(part, readings)
        return [View(part, reading, is_saved=True)] if reading else []
    found: list[Reading] = []
    for block in count(1):
        reading = reading_for(Table(part.file, part.name, [], (), block=block), readings)
        if reading is None:
            break
        above = [other.header_row or 0 for other in found if other.span == reading.span]
        found.append(replace(reading, header_row=_header_row(side_of(part, reading.span), reading, above[-1:])))
    known = {header for reading in found for header in (*reading.headers, *named_headers(reading))}
    views = views_at(part, found, lambda upper, lower: f"{upper} {lower}" in known, inquiry)
    return [replace(view, is_saved=True) for view in views]


def named_headers(reading: Reading) -> list[str]:
    return [header for headers in reading.columns.values() for header in headers]


def _header_row(sheet: Sheet, reading: Reading, above: list[int]) -> int:
    """Titles come and go, and a table above grows, so the row that has the headers comes before the row's number."""
    wanted = {key(header) for header in reading.headers or named_headers(reading)}
    if reading.header_row == 0 or not len(sheet):
        return 0

    def share(row: int) -> int:
        tiers = (row - 2, row - 1) if reading.two_row_header else (row - 1,)
        cells = (cell for tier in tiers if tier >= 0 for cell in sheet.row(tier) if isinstance(cell, str))
        return len(wanted.intersection(map(key, cells)))

    stated = min(reading.header_row or 0, len(sheet))
    if stated and (not reading.headers or (share(stated) == len(wanted) and stated > max(above, default=0))):
        return stated
    rows = range(above[0] + 1, len(sheet) + 1) if above else range(1, min(len(sheet), _HEADER_SEARCH_ROWS) + 1)
    filled = (row for row in rows if any(sheet.row(row - 1)))
    best = max(filled, key=lambda row: (share(row), row == stated), default=stated)
    return best if 2 * share(best) > len(wanted) or not stated else stated


def side_of(sheet: Sheet, span: str) -> Sheet:
    if not span:
        return sheet
    first, last = map(column_number, span.split(":"))
    return replace(sheet, columns=sheet.columns[first : last + 1] or [[""] * len(sheet)], separator="")


def views_at(sheet: Sheet, places: list[Reading], joins: Callable[[str, str], bool], inquiry: Inquiry) -> list[View]:
    """Each table runs from its header to the titles of the next. `joins` says when two tiers make one name."""
    views, tops = [], dict.fromkeys((place.span for place in places), 0)
    for block, place in enumerate(places, 1):
        side, start = side_of(sheet, place.span), place.header_row or 0
        below = next((other for other in places[block:] if other.span == place.span), None)
        end = len(side) if below is None else _top_of_titles(side, below, start)
        table = side.table(_header(side, place, joins), start, end)
        titles = (filter(None, side.row(row)) for row in range(tops[place.span], start - 1))
        table.block, table.titles, tops[place.span] = block, [" ".join(map(str, cells)) for cells in titles], end
        views.append(View(table, place))
        if place.role != "ignore":
            ask_about_damage(side, views[-1], inquiry)
    return views


def _header(sheet: Sheet, place: Reading, joins: Callable[[str, str], bool]) -> list[Cell]:
    """With two tiers, "Paid" over "Date" and "Amount" makes "Paid Date" and "Paid Amount"."""
    row = (place.header_row or 0) - 1
    if row < 1 or not place.two_row_header:
        return sheet.row(row) if row >= 0 else [""] * len(sheet.columns)
    names: list[Cell] = []
    group = ""
    for upper, lower in zip(map(str, sheet.row(row - 1)), map(str, sheet.row(row)), strict=True):
        group = upper or group
        names.append(f"{group} {lower}" if lower and group != lower and joins(group, lower) else lower or upper)
        if not lower or upper == lower:
            group = ""
    return names


def _top_of_titles(sheet: Sheet, place: Reading, floor: int) -> int:
    row = (place.header_row or 0) - 1 - place.two_row_header
    while row > floor and sum(map(bool, sheet.row(row - 1))) <= 1 and not any(map(is_amount, sheet.row(row - 1))):
        row -= 1
    return max(row, floor)
