"""Rows that are lines of an invoice, each with a quantity and a price."""

from dataclasses import replace

from invoice_cli.reading.cells.amounts import currency_shown, parse_amount
from invoice_cli.reading.formats.table import Cell, CellError, Column, Fault, Number
from invoice_cli.reading.mapping import LINE_AMOUNT, ORDINARY, Mapping
from invoice_cli.reading.propose.impressions import amount_in, field_notions, is_close, notions

# With a column of one of these, an invoice may come to more or less than its lines.
_BEYOND_THE_LINES = {"total", "amount", "net", "base", "tax", "price_part", "deduction", "withholding", "cost"}


def add_line_amounts(mapping: Mapping) -> None:
    """Where no column is the amount, quantity times price becomes one."""
    if mapping.layout is not ORDINARY or not mapping.has("quantity"):
        return
    if mapping.amount_field or not mapping.has("unit_price") or "invoice" not in field_notions(mapping, "number"):
        return
    known = {mapping.header(field) for field in ("unit_price", "paid") if mapping.has(field)}
    is_one_pair = len(mapping.columns["quantity"]) == len(mapping.columns["unit_price"]) == 1
    if not is_one_pair or any(notions(header) & _BEYOND_THE_LINES for header in set(mapping.table.header) - known):
        return
    amounts = list(map(_product, mapping.column("quantity").cells, mapping.column("unit_price").cells))
    columns = [*mapping.table.columns, Column(LINE_AMOUNT, amounts)]
    mapping.table = replace(mapping.table, columns=columns, is_plain_text=False)
    mapping.columns["line_total"] = [LINE_AMOUNT]


def _product(quantity: Cell, price: Cell) -> Cell:
    if not quantity and not price:
        return ""
    try:
        return Number(parse_amount(quantity).value(None) * parse_amount(price).value(None), currency_shown(price))
    except CellError:
        return Fault(f"{quantity} x {price}", "cannot be multiplied")


def is_quantity_times_price(mapping: Mapping, row: int) -> bool:
    """Then the row's total is that of a line, not of the whole invoice."""
    quantity, price, total = (amount_in(mapping.cell(field, row)) for field in ("quantity", "unit_price", "total"))
    return bool(quantity and price and total and is_close(quantity * price, total))
