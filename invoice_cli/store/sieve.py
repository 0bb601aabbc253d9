"""Which rows of a table are not invoices, and why."""

import re

from invoice_cli.errors import DataError
from invoice_cli.store.table import Table
from invoice_cli.store.vocabulary import TOTAL_LABEL, TYPES, header_key
from invoice_cli.text import excerpt

Cells = dict[str, list[str]]  # for each field, one cell a row
_DESCRIBING = ("customer", "issue_date", "due_date", "status")


def rows_left_out(table: Table, cells: Cells, amount_field: str) -> dict[int, str]:
    """The reason for each row to leave out. A blank row has an empty reason."""
    numbers, amounts = cells["number"], cells[amount_field]
    reasons = {}
    if "type" in cells:
        kinds = {cell: TYPES.get(header_key(cell), "invoice") for cell in set(cells["type"])}
        others = {cell for cell, kind in kinds.items() if kind not in ("invoice", "credit_note", "payment")}
        reasons = {row: kinds[cell] for row, cell in enumerate(cells["type"]) if cell in others}
    if table.is_json:
        return reasons

    headers = {header.strip() for header in table.header}
    customers = cells.get("customer", numbers)
    labels = {name for name in set(customers) if TOTAL_LABEL.fullmatch(name.rstrip(":"))}
    is_label = TOTAL_LABEL.match
    for row, (number, amount, customer) in enumerate(zip(numbers, amounts, customers, strict=True)):
        usual = number and amount and amount not in headers and customer not in labels and not is_label(number)
        if not usual and (reason := _reason(table, cells, row, amount, headers)) is not None:
            reasons[row] = reason
    return reasons


def _reason(table: Table, cells: Cells, row: int, amount: str, headers: set[str]) -> str | None:
    filled = [cell for cell in table.cells(row) if cell]
    number = cells["number"][row]
    described = {field for field in _DESCRIBING if field in cells and cells[field][row]}
    if not filled:
        return ""
    if len(filled) > 1 and headers.issuperset(filled):
        return "the header again"
    dated = any(re.search(r"\d[-/. ]\w+[-/., ]+\d|\d{5}", cells[f][row]) for f in described - {"customer"})
    numbered = re.search(r"\D\d", number) and not TOTAL_LABEL.match(number) and " " not in number
    if not dated and not numbered and any(map(TOTAL_LABEL.match, filled)):
        return "a total"
    if amount:
        return None
    # A lone F-003 is an invoice that lacks its amount; any other lone cell is a heading or a footer.
    if len(filled) == 1 and not re.fullmatch(r"\S*\d\S*", number):
        return "a heading or note"
    return None if number or (dated and "customer" in described) else "no number or amount"


def unlabelled_totals(table: Table, cells: Cells, rows: list[int], totals: list[int]) -> list[int]:
    """Rows with only an amount. Each must be the sum of the rows just above it, or of all rows above it."""
    found, overall, starts = [], 0, {0}
    numbers = cells["number"]
    for position, total in enumerate(totals if not all(numbers) and not table.is_json else ()):
        if numbers[position] or any(cells[f][position] for f in _DESCRIBING if f in cells):
            starts.add(overall)
            overall += total
        elif overall - total in starts or not total:
            found.append(position)
        else:
            raise DataError(
                f"{table.place(rows[position])} has an amount but no invoice number, and it is not the sum of "
                f"the rows above: {excerpt(', '.join(filter(None, table.cells(rows[position]))))!r}.",
                "Give it a number, or label it Total.",
            )
    return found
