"""The readings of a study as they are to be saved, with all that was found or answered on the way."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from invoice_cli.reading.choices import fits
from invoice_cli.reading.fields import STATUS_FIELDS
from invoice_cli.reading.looks import has_digit, is_inert
from invoice_cli.reading.notations import proves_date_order
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import ANY, TABLE_ANSWERS, Meanings, Reading
from invoice_cli.reading.study import NOT_CHOSEN
from invoice_cli.reading.view import MADE_HEADERS, SECTION_CURRENCY, View, table_name, table_pattern

_MOST_WORDS, _MOST_SERIES = 20, 8


def entries_for(views: Sequence[View], inquiry: Inquiry) -> list[Reading]:
    """Exports that differ only in their dates share one. A JSON store says for itself how it is read."""
    views = [one for view in views for one in (view, *(child for child, _ in view.lists.values()))]
    views = [view for view in views if not (view.is_split_off or view.is_store or view.reading.why == NOT_CHOSEN)]
    by_name = defaultdict(list)
    for view, name in zip(views, entry_names(views), strict=True):
        by_name[name].append((view, _entry(view, inquiry)))
    entries = []
    for name, found in by_name.items():
        shared = {
            repr(replace(entry, name="", words={}, series={}, date_order=None, decimal=None, header_row=None))
            for _, entry in found
        }
        notations = {(entry.date_order, entry.decimal) for _, entry in found}
        if len(shared) > 1 or any(len(set(ways) - {None}) > 1 for ways in zip(*notations, strict=True)):
            entries += [replace(entry, name=table_name(view.table)) for view, entry in found]
            continue
        merged = replace(found[0][1], name=name)
        for _, entry in found[1:]:
            merged = merged.with_changes(
                Reading(words=entry.words, series=entry.series, date_order=entry.date_order, decimal=entry.decimal)
            )
        entries.append(merged)
    return sorted(entries, key=lambda entry: ANY in entry.name)


def entry_names(views: Sequence[View]) -> list[str]:
    """A pattern, unless it would also fit a table with other columns."""
    headers = {table_name(view.table): tuple(h for h in view.table.header if h not in MADE_HEADERS) for view in views}
    patterns = [table_pattern(view.table) for view in views]
    is_safe = {
        pattern: len({own for name, own in headers.items() if fits(name, pattern)}) == 1 for pattern in set(patterns)
    }
    return [
        pattern if is_safe[pattern] else table_name(view.table) for view, pattern in zip(views, patterns, strict=True)
    ]


def _entry(view: View, inquiry: Inquiry) -> Reading:
    reading = view.reading
    if view.role == "ignore":
        return Reading(
            role="ignore", why=reading.why, header_row=reading.header_row, span=reading.span, headers=_place_marks(view)
        )
    columns = {field: headers for field, headers in reading.columns.items() if headers and field != "ignore"}
    if columns.get("currency") == (SECTION_CURRENCY,):
        del columns["currency"]
    if view.full_layout and view.table.is_json:
        taken = set(view.table.header) - set(view.headers(*columns))  # by the user, from the field that it had
        for field, names in view.full_layout.columns.items():
            if set(columns.get(field, ())) <= set(names) and taken.isdisjoint(names):
                columns[field] = names
    answers = {name: inquiry.answer(kind, view) for kind, name in TABLE_ANSWERS.items() if kind != "repeats"}
    if view.role == "bank":
        answers["totals"] = reading.totals  # what one month's statement lacks says nothing of the next
    answers["date_order"] = answers["date_order"] or (view.date_order if proves_date_order(view) else None)
    answers["decimal"] = answers["decimal"] or (view.decimal if view.decimal != inquiry.choices.decimal else None)
    # A column that has held nothing yet is not yet explained.
    whole = View(view.whole or view.table, reading)
    unseen = {column.header for column in whole.unnamed_columns() if is_inert(column) and not reading.layout}
    return replace(
        reading,
        draft=False,
        columns=columns,
        in_cents=view.full_layout.in_cents if view.full_layout and view.table.is_json else reading.in_cents,
        words={header: words for header, words in _words(view, inquiry).items() if words},
        series=_series(view),
        headers=tuple(header for header in view.table.header if header not in (*MADE_HEADERS, *unseen)),
        **answers,
    )


def _place_marks(view: View) -> tuple[str, ...]:
    """A table below another is found again by its headers."""
    return tuple(view.table.header) if view.table.block > 1 else ()


def _words(view: View, inquiry: Inquiry) -> dict[str, dict[str, Meanings]]:
    """Whether a payment bounced depends on the row, so that is not kept unless the user said it."""
    words = {header: dict(own) for header, own in view.reading.words.items()}
    for header in view.headers("type", *STATUS_FIELDS):
        found = {
            str(cell): meant for cell, meant in view.words.get(header, {}).items() if meant and "bounced" not in meant
        }
        if rest := inquiry.choices.answer("words", header):
            found = {word: meant for word, meant in found.items() if meant != (rest,)} | {ANY: (rest,)}
        found = {word: meant for word, meant in found.items() if len(word) < 4 or not has_digit(word)}
        words[header] = words.get(header, {}) | (found if len(found) <= _MOST_WORDS else {})
    return words


def _series(view: View) -> dict[str, str]:
    """Many are saved as one rule and its exceptions."""
    series = view.reading.series | view.series
    if len(series) <= _MOST_SERIES and ANY not in series:
        return series
    usual = series.get(ANY, "invoice")
    return {letters: meaning for letters, meaning in series.items() if meaning != usual} | {ANY: usual}
