"""Finds a table's layout in vendors.toml."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from invoice_cli.reading.mapping import Layout
from invoice_cli.reading.propose.vocabulary import key


@cache
def _layouts() -> list[Layout]:
    text = Path(__file__).with_name("vendors.toml").read_text(encoding="utf-8")
    return [Layout(name, **details) for name, details in tomllib.loads(text).items()]


def vendor_layout(header: Iterable[str], *, is_json: bool) -> Layout | None:
    present = set(map(key, header))
    for layout in _layouts():
        needs = (need.split("|") for need in layout.signature.split(","))
        is_ruled_out = (layout.json and not is_json) or (layout.unless is not None and key(layout.unless) in present)
        if not is_ruled_out and all(present.intersection(map(key, names)) for names in needs):
            return layout
    return None


def vendor_columns(layout: Layout, header: list[str]) -> dict[str, list[str]]:
    by_key = {key(name): name for name in reversed(header)}
    columns = {}
    for field, names in layout.columns.items():
        if found := [by_key[key(name)] for name in names.split("|") if key(name) in by_key]:
            columns[field] = found
    return columns
