"""Tables that only restate invoices listed elsewhere, and so cannot change a figure."""

from collections.abc import Sequence
from decimal import Decimal

from invoice_cli.reading.fields import DATE_FIELDS
from invoice_cli.reading.formats.table import Cell
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    ZERO,
    amount_in,
    field_amounts,
    field_notions,
    is_amount,
    status_word,
)
from invoice_cli.reading.propose.references import share_known
from invoice_cli.reading.propose.totals import is_total_label
from invoice_cli.reading.propose.vocabulary import phrases

_SUMMED = ("total", "paid", "balance", "base", "tax")


def is_summary(mapping: Mapping, named: str | None, invoice_lists: list[Mapping]) -> bool:
    """`named` is what the table's name says that it is."""
    if not invoice_lists:
        return False
    if named == "lines" or (mapping.has("quantity") and not mapping.has("customer")):
        return share_known(mapping, invoice_lists) == 1
    if mapping.has("number"):
        is_by_customer = named == "customers" and "invoice" not in field_notions(mapping, "number")
        return is_by_customer and not mapping.has("due_date", "issue_date", "total")
    if named in ("summary", "customers"):
        return True
    is_box_of_totals = len(mapping.table) == 1 and all(is_amount(cell) for cell in mapping.table.row(0) if cell)
    return is_box_of_totals or (not mapping.has(*DATE_FIELDS) and _adds_up_to_them(mapping, invoice_lists))


def has_opening_balance(mapping: Mapping) -> bool:
    """As a column beside customers, or as a labelled row. It is owed, though no invoice has it."""
    table = mapping.table
    if mapping.has("customer"):
        openings = (column for column in table.columns if "opening" in phrases("signs", column.header))
        if any(amount_in(cell) for column in openings for cell in column.values):
            return True
    rows: list[Sequence[Cell]] = [table.header, *map(table.row, range(len(table)))]
    for cells in rows:
        if len(cells) > 1 and "opening" in phrases("signs", str(cells[0])) and amount_in(cells[1]):
            return True
    return False


def restates(mapping: Mapping, invoice_lists: list[Mapping]) -> bool:
    """Whether its own figures prove it a summary, or the lines of invoices that are listed elsewhere."""
    if mapping.has("number"):
        return mapping.has("quantity", "description", "line_total") and share_known(mapping, invoice_lists) == 1
    return _adds_up_to_them(mapping, invoice_lists)


def _adds_up_to_them(mapping: Mapping, invoice_lists: list[Mapping]) -> bool:
    """As a table by month or by customer does."""
    if not mapping.has("total", "paid", "balance"):
        return mapping.has("tax")
    known: set[Decimal] = set()
    for skipped in ((), ("void", "draft")):
        sums = {field: sum((_sum(other, field, skipped) for other in invoice_lists), ZERO) for field in _SUMMED}
        known |= {*sums.values(), sums["total"] - sums["paid"]}
    return all(_sum(mapping, field, ()) in known for field in _SUMMED if mapping.has(field))


def _sum(mapping: Mapping, field: str, skipped_statuses: tuple[str, ...]) -> Decimal:
    labels, statuses = mapping.table.columns[0].cells, mapping.column("status").cells
    total = ZERO
    for value, label, status in zip(field_amounts(mapping, field), labels, statuses, strict=True):
        if not is_total_label(label) and status_word(status) not in skipped_statuses:
            total += value
    return total
