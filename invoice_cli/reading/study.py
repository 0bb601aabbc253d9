"""One pass over the books, from files to a ledger, that gathers every doubt on the way."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.errors import DataError, did_you_mean
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.checks.pages import require_all_pages
from invoice_cli.reading.doubts import Doubt
from invoice_cli.reading.extract.records import add_made_columns, read_records
from invoice_cli.reading.fields import LIST_FIELDS
from invoice_cli.reading.follow import changes_for, fit_to_role, follow_saved, header_finder
from invoice_cli.reading.formats import read_bytes
from invoice_cli.reading.formats.detect import parse
from invoice_cli.reading.formats.table import Sheet, Table
from invoice_cli.reading.locate import reading_for, saved_views
from invoice_cli.reading.notations import find_date_orders, find_decimal_marks
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.reconcile.books import reconcile
from invoice_cli.reading.reconcile.finish import finish
from invoice_cli.reading.source import Source
from invoice_cli.reading.view import View, table_name

Parts = Sequence[Sheet | Table]
NOT_READABLE, NOT_CHOSEN = "not readable", "not chosen with --sheet"


class Study(Struct):
    views: list[View]
    ledger: Ledger  # not to be relied on while there are doubts
    doubts: list[Doubt]

    @property
    def has_invoices(self) -> bool:
        return any(view.role in ("invoices", "credits") for view in self.views)


def parts_of(path: Path, source: Source, raw: bytes | None = None) -> Parts:
    return parse(read_bytes(path) if raw is None else raw, str(path), source.choices.encoding)


def study_books(source: Source, open_file: Callable[[Path], Parts]) -> Study:
    """One pass, which gathers every doubt and stops for none.

    1. Find the tables. One with a saved reading is held to it, and the others are proposed one. That is done on
       a copy of each view, so only its reading is kept.
    2. Find the decimal marks, since telling a total from a record needs amounts.
    3. Leave each table with its records, and their meanings. Payments among invoices become a table of their own.
    4. Find the order of dates, from records alone.
    5. Read the cells and make one ledger.
    """
    inquiry = Inquiry(source.choices, source.flags, source.is_format_1)
    views = find_tables(source, open_file, inquiry)
    _require_sheets(source, views)
    if not all(view.role for view in views):
        from invoice_cli.reading.propose import propose

        propose(views, source, inquiry)
    for view in views:
        add_made_columns(view)
        fit_to_role(view, inquiry)
    used = [view for view in views if view.role not in ("ignore", "bank")]
    require_all_pages(used, inquiry)
    find_decimal_marks(used, inquiry)
    split_off = list(filter(None, [read_records(view, inquiry) for view in used]))
    nested = [child for view in used for child in _nested_lists(view, source, inquiry)]
    _require_headers(source, views + nested)
    find_date_orders(used + nested + split_off, inquiry)
    views += split_off
    ledger = reconcile(views, inquiry)
    finish(ledger)
    return Study(views, ledger, inquiry.doubts)


def find_tables(source: Source, open_file: Callable[[Path], Parts], inquiry: Inquiry) -> list[View]:
    """Those with no saved reading have no role yet."""
    views, files = [], source.files()
    for path in files:
        try:
            parts = open_file(path)
        except DataError as error:
            if len(files) == 1 or not path.exists():
                raise DataError(f"{path}: {error.cause}", error.advice) from error
            views.append(_unreadable(path, error, source, inquiry))
            continue
        for part in parts:
            is_chosen = isinstance(part, Table) or not part.name or part.name in (source.choices.sheets or [part.name])
            found = tables_of(part, source, inquiry if is_chosen else Inquiry(source.choices))
            views += (
                found if is_chosen else [View(view.table, Reading(role="ignore", why=NOT_CHOSEN)) for view in found]
            )
    return sorted(views, key=lambda view: view.reading.why == NOT_CHOSEN)


def tables_of(part: Sheet | Table, source: Source, inquiry: Inquiry) -> list[View]:
    views = saved_views(part, source.readings, inquiry)
    for view in views:
        role = source.flags.answers.get(f"table:{table_name(view.table)}", view.role)
        changes = changes_for(view, source.flags.columns, source.drafts, source.flags.without)
        if view.role == role == (changes.role or role):
            follow_saved(view, changes, inquiry)
        else:  # its columns mean something else now
            place = view.reading
            view.reading = Reading(header_row=place.header_row, two_row_header=place.two_row_header, span=place.span)
            view.is_saved = False
    if views:
        return views
    if isinstance(part, Table):
        return [View(part, Reading())]
    from invoice_cli.reading.propose.blocks import tables_in

    return tables_in(part, source, inquiry)


def _unreadable(path: Path, error: DataError, source: Source, inquiry: Inquiry) -> View:
    view = View(Table(str(path), "", [], ()), Reading(role="ignore", why=NOT_READABLE))
    saved = reading_for(view.table, source.readings)
    if (saved.role if saved else inquiry.answer("table", view)) not in ("ignore", "bank"):
        inquiry.ask("unreadable-file", view, problem=error.cause.rstrip("."), advice=error.advice)
    return view


def _nested_lists(parent: View, source: Source, inquiry: Inquiry) -> list[View]:
    """Payments and credits that JSON lists inside each invoice are read like any table of payments."""
    for name in filter(parent.has, LIST_FIELDS):
        from invoice_cli.reading.formats.json_lists import nested_table

        try:
            table, rows = nested_table(parent.table, parent.column(name))
        except DataError as error:
            inquiry.ask("bad-list", parent, problem=error.cause.removeprefix(f"{parent.table.file}, ").rstrip("."))
            continue
        table = replace(table, name="/".join(filter(None, [parent.table.name, table.name])))
        named = replace(source, readings=tuple(r for r in source.readings if r.name.endswith(f"/{table.name}")))
        [child] = tables_of(table, named, inquiry)
        if not child.role:
            from invoice_cli.reading.propose import propose_list

            propose_list(child, parent, source, inquiry)
        add_made_columns(child)
        if rows and not child.has("paid"):
            problem = f"an entry lacks {'amount_cents' if parent.is_store else 'an amount'}"
            inquiry.ask("bad-list", parent, table.row_place(0), problem=problem)
        elif rows:
            find_decimal_marks([parent, child], inquiry)
            read_records(child, inquiry)
            positions = {number: row for row, number in enumerate(parent.table.row_numbers)}
            parent.lists[name] = child, [positions[number] for number in child.table.row_numbers]
    return [child for child, _ in parent.lists.values()]


def _require_sheets(source: Source, views: list[View]) -> None:
    sheets = [view.table.name for view in views if view.table.name]
    for sheet in source.choices.sheets:
        if sheets and sheet not in sheets:
            raise DataError(f"{source.name}: there is no sheet {sheet!r}.", did_you_mean(sheet, sheets))


def _require_headers(source: Source, views: list[View]) -> None:
    """One given just now that the books lack is a slip. A saved one may be for another month's file."""
    finders = list(map(header_finder, views)) if source.flags.columns else []
    for header in source.flags.columns:
        if not any(find(header) for find in finders):
            headers = [header for view in views for header in view.table.header]
            raise DataError(f"{source.name}: there is no column {header!r}.", did_you_mean(header, headers[:100]))
