"""How the books were read. This reaches models, so it holds no cell's contents and no folder."""

from pathlib import PurePath

from invoice_cli.ledger.records import Invoice, ReadingReport, TableReport
from invoice_cli.reading.extract.row_shapes import INCOMPLETE, NOTE, TOTAL
from invoice_cli.reading.formats.table import written_header
from invoice_cli.reading.looks import is_amount
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import AS_CHOSEN, COSTS, NO_AMOUNTS, RESTATED
from invoice_cli.reading.reconcile.listing import Listing
from invoice_cli.reading.view import View
from invoice_cli.text import excerpt

_ROLE_NAMES = {
    "bank": "a bank statement",
    "credits": "credit notes",
    "write_offs": "write-offs",
    "deposits": "payments seen at the bank",
}
_UNREPORTED_FIELDS = ("description", "quantity", "unit_price", "remarks", "id", "ignore")


def describe_reading(
    views: list[View], listings: list[Listing], counted: list[Invoice], duplicates: list[str], inquiry: Inquiry
) -> ReadingReport:
    reading = ReadingReport((listings and listings[0].view.reading.layout) or "table", duplicates=duplicates)
    reading.tables = [_table_report(view) for view in views]
    if listings:
        reading.columns = columns_used(listings[0].view)
        unused = (header for listing in listings for header in unused_columns(listing.view))
        reading.unused_columns = list(dict.fromkeys(unused))
    for view in views:
        nested = [row for child, _ in view.lists.values() for row in child.left_out]
        reading.left_out += [(row_label(view, row, views), why) for row, why in view.left_out + nested]
        if view.is_saved:
            reading.headings_and_totals += sum(why in (TOTAL, NOTE, INCOMPLETE) for _, why in view.left_out)
        if _may_hold_receivables(view):
            reading.left_out += _unused_rows(view, views)
    # A list of open items that only repeats invoices from a full list takes nothing from what is known.
    sales = [listing for listing in listings if listing.view.role == "invoices" and listing.invoices]
    if len(listings) > 1:
        ids = set(map(id, counted))
        sales = [listing for listing in sales if not ids.isdisjoint(map(id, listing.invoices))]
    reading.has_totals = all(listing.has_totals for listing in sales)
    reading.open_items_only = any(listing.is_open_items for listing in sales)
    reading.warnings = inquiry.warnings + _warnings(reading, views)
    return reading


def _may_hold_receivables(view: View) -> bool:
    """A name such as Summary is reason to leave a table out, but until `setup` confirms that, it is no proof."""
    if (
        view.role != "ignore"
        or view.is_saved
        or view.reading.why in (COSTS, NO_AMOUNTS, RESTATED)
        or view.reading.layout
    ):
        return False
    return not view.table.columns or any(
        is_amount(cell) for column in view.table.columns for cell in column.values[:100]
    )


def _unused_rows(view: View, views: list[View]) -> list[tuple[str, str]]:
    """A file that could not be read counts as one row."""
    table, why = view.table, f"its table is {taken_for(view)}"
    if not table.columns:
        return [(PurePath(table.file).name, why)]
    return [(row_label(view, table.row_name(row), views), why) for row in range(len(table)) if any(table.row(row))]


def _warnings(reading: ReadingReport, views: list[View]) -> list[str]:
    """What `setup` has shown is not said again each morning."""
    warnings = []
    if reading.duplicates or (reading.left_out and not all(view.is_saved for view in views)):
        copies = f", {len(reading.duplicates)} of them duplicates" if reading.duplicates else ""
        warnings.append(f"Rows left out: {len(reading.left_out)}{copies}. `invoice run describe_ledger` says why.")
    if count := sum(view.role == "ignore" and not view.is_saved and len(view.table) > 0 for view in views):
        warnings.append(f"Tables not used: {count}. `invoice run describe_ledger` says why.")
    return warnings


def row_label(view: View, row_name: str, views: list[View]) -> str:
    is_only_file = views[0].table.file == views[-1].table.file == view.table.file
    return row_name if is_only_file else f"{PurePath(view.table.file).name}, {row_name}"


def columns_used(view: View) -> dict[str, str]:
    used = {
        field: headers for field, headers in view.reading.columns.items() if headers and field not in _UNREPORTED_FIELDS
    }
    return {field: excerpt(headers[0]) for field, headers in used.items()} if view.role != "ignore" else {}


def unused_columns(view: View) -> list[str]:
    used = {
        header
        for field, headers in view.reading.columns.items()
        if field not in _UNREPORTED_FIELDS
        for header in headers
    }
    headers = (header for header in view.table.header[:200] if header not in used and header not in view.words)
    return [excerpt(header) for header in headers if written_header(header)]


def taken_for(view: View) -> str:
    return (
        f"not used: {view.reading.why or AS_CHOSEN}" if view.role == "ignore" else _ROLE_NAMES.get(view.role, view.role)
    )


def _rows_used(view: View) -> int:
    """Copies and the like are found only once all tables are read, so they are still in the table."""
    table = view.table
    kept = set(map(table.row_name, range(len(table)))) if view.left_out else set()
    return len(table) - sum(row in kept for row, _ in view.left_out)


def _table_report(view: View) -> TableReport:
    table = view.table
    place = PurePath(table.file).name + table.place.removeprefix(table.file)
    if view.role in ("ignore", "bank"):
        return TableReport(place, taken_for(view), 0, len(table))
    return TableReport(place, taken_for(view), _rows_used(view), len(view.left_out), columns_used(view))
