"""Statements as CSV or in a workbook. They get their readings as the books do, but with a bank's fields."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from invoice_cli.errors import DataError
from invoice_cli.reading.checks.damage import ask_about_damage
from invoice_cli.reading.downloads import numbered, unnumbered
from invoice_cli.reading.follow import changes_for, follow_saved
from invoice_cli.reading.formats.detect import parse
from invoice_cli.reading.formats.table import Column, Sheet, Table
from invoice_cli.reading.locate import reading_for, saved_views, views_at
from invoice_cli.reading.notations import find_date_orders, find_decimal_marks
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.source import Source
from invoice_cli.reading.view import View, table_name

_ADVICE = "Export a statement from your bank as CSV, XLSX, CAMT.053, OFX or MT940."
_DOTTED_DATE = re.compile(r"9?9\. ?9?9\. ?99")


def statement_views(raw: bytes, file: str, source: Source, chosen: Mapping[str, str], inquiry: Inquiry) -> list[View]:
    """Of each sheet that is a statement, with every row below its header. `chosen` is from --bank-column."""
    try:
        sheets = [sheet for sheet in parse(raw, file, source.choices.encoding) if isinstance(sheet, Sheet)]
    except DataError as error:
        raise DataError(error.cause, error.advice.replace("Save it as CSV, XLSX or JSON.", _ADVICE)) from error
    found = [(sheet, view) for sheet in sheets for view in _views_in(sheet, source)]
    if not all(view.is_saved for _, view in found):
        from invoice_cli.reading.bank.mapping import is_list_of_invoices, is_of_transactions

        found = [(sheet, view) for sheet, view in found if view.is_saved or is_of_transactions(view.table)]
        if found and not (found := [one for one in found if one[1].is_saved or not is_list_of_invoices(one[1].table)]):
            raise DataError(
                "this is a list of invoices or payments, not a bank statement.", "Name your books with --data."
            )
    if not found:
        raise DataError("this is not a bank statement: it has no table of dates and amounts.", _ADVICE)
    for sheet, view in found:
        header_row = max((view.reading.header_row or 0) - 1, 0)
        view.table.titles = [str(cell) for row in range(header_row) for cell in sheet.row(row) if cell]
        ask_about_damage(_with_last_text_joined(sheet, view, header_row), view, inquiry)
        _name_columns(view, source, chosen, inquiry)
    return [view for _, view in found]


def is_complete(view: View) -> bool:
    return view.has("date") and view.has("amount", "money_in") and view.has("payer", "reference")


def _views_in(sheet: Sheet, source: Source) -> list[View]:
    unasked = Inquiry(source.choices)  # damage is judged once the sheet is known to be a statement
    readings = [one for one in source.readings if one.role == "bank" and one.columns]
    path = Path(sheet.file)
    for other_download in numbered(path, "1") if unnumbered(path) == path else [unnumbered(path)]:
        if own := reading_for(Table(str(other_download), sheet.name, [], ()), readings):
            readings.append(replace(own, name=table_name(Table(sheet.file, sheet.name, [], ()))))
            break
    if views := saved_views(sheet, readings, unasked):
        return views
    from invoice_cli.reading.bank.mapping import better_header_row
    from invoice_cli.reading.propose.blocks import tables_in

    views = tables_in(sheet, source, unasked, is_bank=True)
    said = reading_for(views[0].table, source.drafts)
    if not (said and said.says_where) and (row := better_header_row(views[0].table)):
        return views_at(sheet, [Reading(header_row=row)], lambda _upper, _lower: False, unasked)
    return views


def _with_last_text_joined(sheet: Sheet, view: View, header_row: int) -> Sheet:
    """Some banks let the last column's text run on in more fields. With commas, that could be a split amount."""
    columns, width = view.table.columns, sheet.row_lengths[header_row] if sheet.separator not in ("", ",") else 0
    rows = (
        list(zip(*(column.cells for column in columns[width - 1 :]), strict=True)) if 0 < width < len(columns) else []
    )
    if not rows or not all(re.search(r"[^\W\d]", str(row[0])) for row in rows if any(row[1:])):
        return sheet
    columns[width - 1 :] = [Column(columns[width - 1].header, ["; ".join(map(str, filter(None, row))) for row in rows])]
    return replace(sheet, row_lengths=[min(length, width) for length in sheet.row_lengths])


def _name_columns(view: View, source: Source, chosen: Mapping[str, str], inquiry: Inquiry) -> None:
    said = changes_for(view, chosen, source.drafts)
    if view.is_saved:
        follow_saved(view, said, inquiry)
    if not (view.is_saved and is_complete(view)):
        from invoice_cli.reading.bank.mapping import ask_for_missing, propose_columns

        if not view.is_saved:
            propose_columns(view, said, inquiry)
        ask_for_missing(view, inquiry)


def find_notations(views: list[View], inquiry: Inquiry) -> None:
    """A statement's own values come first, as --date-order and --decimal may be there for the books."""

    def is_unclear(find: Callable[[list[View], Inquiry], None], view: View) -> bool:
        alone = Inquiry(replace(inquiry.choices, date_order=None, decimal=None), inquiry.flags)
        find([view], alone)
        return bool(alone.doubts)

    # Where nothing is stated, the other months' statements may tell.
    if unclear := [view for view in views if is_unclear(find_decimal_marks, view)]:
        find_decimal_marks(unclear if inquiry.choices.decimal else views, inquiry)
    unclear = [view for view in views if is_unclear(find_date_orders, view) and not _takes_day_first(view)]
    if unclear:
        others = [] if inquiry.choices.date_order else [view for view in views if not _takes_day_first(view)]
        find_date_orders(others or unclear, inquiry)


def _takes_day_first(view: View) -> bool:
    """No bank writes the month first with dots."""
    return view.date_order == "dmy" and any(map(_DOTTED_DATE.match, view.column("date").shapes))
