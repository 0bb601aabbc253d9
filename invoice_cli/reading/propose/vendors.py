"""Finds a table's layout in vendors.toml."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from invoice_cli.reading.choices import fits
from invoice_cli.reading.fields import AMOUNT_FIELDS
from invoice_cli.reading.formats.table import Table
from invoice_cli.reading.propose.headers import UNDOING, notions
from invoice_cli.reading.reading import Reading, from_entry
from invoice_cli.reading.words import key

Layout = dict[str, Any]
_NOT_OF_THE_READING = ("signature", "unless", "json", "minor_units", "statuses", "unused", "columns")


@cache
def _layouts() -> list[Layout]:
    text = Path(__file__).with_name("vendors.toml").read_text(encoding="utf-8")
    return [{"layout": name, **details} for name, details in tomllib.loads(text).items()]


def vendor_layout(header: Iterable[str], *, is_json: bool) -> Layout | None:
    present = set(map(key, header))
    for layout in _layouts():
        needs = (need.split("|") for need in layout["signature"].split(","))
        is_ruled_out = (layout.get("json") and not is_json) or key(layout.get("unless", "\0")) in present
        if not is_ruled_out and all(present.intersection(key(name.strip()) for name in names) for names in needs):
            return layout
    return None


def vendor_reading(layout: Layout, table: Table) -> Reading:
    """It also names the columns that this table lacks, which a later reply of an API may have."""
    by_key = {key(name): name for name in reversed(table.header)}
    columns = {}
    for field, names in layout.get("columns", {}).items():
        present = [by_key[key(name)] for name in names.split("|") if key(name) in by_key]
        headers = [by_key.get(key(name), name) for name in names.split("|")] if table.is_json else present
        columns[field] = present[:1] if field in AMOUNT_FIELDS and present else headers
    entry = {"role": "invoices", "balance": "trust", "tax": "unknown", "whole_totals": True, "columns": columns}
    if layout.get("minor_units"):
        entry["in_cents"] = [header for field in AMOUNT_FIELDS for header in columns.get(field, ())]
    entry["words"] = {h: layout.get("statuses", {}) for f in ("status", "payment_status") for h in columns.get(f, ())}
    return from_entry(entry | {name: value for name, value in layout.items() if name not in _NOT_OF_THE_READING})


def known_to_vendor(layout: Layout, table: Table) -> set[str]:
    """The headers that the layout has, and does not use. What is inside a JSON object is known if the object is."""
    patterns = [name.strip() for name in layout.get("unused", "").split("|")]
    patterns += [name.partition(".")[0] for names in layout.get("columns", {}).values() for name in names.split("|")]
    outer = {header: header.partition(".")[0] if table.is_json else header for header in table.header}
    fitting = {header: name for header, name in outer.items() if any(fits(name, pattern) for pattern in patterns)}
    # A pattern such as `*Date` does not vouch for a Void Date.
    return {header for header, name in fitting.items() if name in patterns or not notions(name) & UNDOING}
