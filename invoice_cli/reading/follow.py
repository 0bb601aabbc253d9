"""Holds a reading to the columns that its table has now, and lays the user's changes over it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from invoice_cli.reading.doubts import examples
from invoice_cli.reading.fields import SUMMED_FIELDS
from invoice_cli.reading.locate import named_headers, reading_for
from invoice_cli.reading.looks import is_amount, is_inert
from invoice_cli.reading.questions import Inquiry, label_of
from invoice_cli.reading.reading import Columns, Reading
from invoice_cli.reading.view import LINE_AMOUNT, MADE_HEADERS, View
from invoice_cli.reading.words import key

_MOST_CHOICES = 6
_AMONG_PAYMENTS = {"total": "paid", "issue_date": "paid_date", "applies_to": "number"}


def header_finder(view: View) -> Callable[[str], str | None]:
    """Gives a table's own header for one that is typed, or for `@` and a column's letter."""
    headers, by_letter = view.table.header, {f"@{letter}": header for header, letter in view.letters.items()}
    exact, loose = {*headers, *MADE_HEADERS}, {key(header): header for header in reversed(headers)}

    def find(name: str) -> str | None:
        if name not in exact and re.fullmatch("@[A-Za-z]{1,3}", name):
            return by_letter.get(name.upper())
        return name if name in exact else loose.get(key(name))

    return find


def changes_for(
    view: View, chosen: Mapping[str, str], drafts: Sequence[Reading], without: Iterable[str] = ()
) -> Reading:
    """What the flags, and any draft of a reading, say of this table's columns."""
    columns: Columns = dict.fromkeys(without, ())
    find = header_finder(view)
    for typed, field in chosen.items():
        if header := find(typed):
            columns[field] = (
                *(
                    columns.get(field, ())
                    if field in (*SUMMED_FIELDS, "notes", "address", "reference", "ignore")
                    else ()
                ),
                header,
            )
    changes, draft = Reading(columns=columns), reading_for(view.table, drafts)
    if draft is None:
        return changes
    # Where the table is has been heeded in finding it.
    return changes.with_changes(replace(in_own_headers(draft, find), header_row=None, two_row_header=False, span=""))


def in_own_headers(reading: Reading, find: Callable[[str], str | None]) -> Reading:
    """Leaves out the columns that the table lacks."""

    def found(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(None, map(find, names)))

    return replace(
        reading,
        columns={field: found(names) for field, names in reading.columns.items() if found(names) or not names},
        words={header: words for name, words in reading.words.items() for header in found([name])},
        requires=found(reading.requires),
        in_cents=found(reading.in_cents),
    )


def follow_saved(view: View, changes: Reading, inquiry: Inquiry) -> None:
    """Holds a saved reading to the table as it is now."""
    find, saved = header_finder(view), view.reading
    view.reading = in_own_headers(saved, find).with_changes(changes)
    view.full_layout = saved if saved.layout else None
    if view.role == "ignore" or not len(view.table):
        return
    seen = set(map(find, saved.headers))
    new = [column.header for column in view.unnamed_columns() if column.header not in seen and not is_inert(column)]
    # A vendor's API leaves out a field that no record has.
    is_whole = not (view.table.is_json and saved.layout)
    if is_whole:
        for field, names in (saved.columns | {"": saved.requires}).items():
            for name in names:
                if not find(name) and field not in changes.columns:
                    what, others = label_of(field) if field else "required", new[:_MOST_CHOICES]
                    inquiry.ask("missing-column", view, header=name, field=field or None, what=what, others=others)
    gone = [name for name in saved.headers if not find(name) and name not in named_headers(saved)] if is_whole else []
    if saved.headers and (new or gone) and inquiry.answer("headers", view) != "accept":
        parts = [f"{examples(names)} {said}" for names, said in ((new, "came"), (gone, "went")) if names]
        inquiry.ask("changed-headers", view, changes=", and ".join(parts))


def fit_to_role(view: View, inquiry: Inquiry) -> None:
    """A table with nothing to count is a doubt, and is then passed over."""
    columns = dict(view.reading.columns)
    if view.is_of_payments:
        for field, actual in _AMONG_PAYMENTS.items():
            if columns.get(field) and not columns.get(actual):
                columns[actual] = columns.pop(field)
    view.reading = replace(view.reading, columns=columns)
    if view.role in ("customers", "bank", "ignore") or view.amount_field or not len(view.table):
        return
    if inquiry.answer("table", view) != "ignore":
        named = view.headers("number", "quantity", "customer_id")
        numeric = [c.header for c in view.table.columns if c.header not in named and any(map(is_amount, c.values[:50]))]
        field = "paid" if view.is_of_payments else "total"
        what = "the amount" if view.is_of_payments else "the invoice total, so this may not be an invoice list"
        header = ", ".join(view.table.header[:100])
        product = LINE_AMOUNT if view.has("quantity") and view.has("unit_price") and field == "total" else None
        candidates = numeric[: 2 * _MOST_CHOICES]
        inquiry.ask("no-amount", view, what=what, field=field, candidates=candidates, headers=header, product=product)
    view.reading = replace(view.reading, role="ignore", why="no column is the amount")
