"""A table, made into a ledger."""

from typing import Any

from invoice_cli.errors import DataError
from invoice_cli.ledger.records import Ledger, Reading
from invoice_cli.reading import Source
from invoice_cli.reading.columns import likely_typos, map_columns
from invoice_cli.reading.impressions import unused
from invoice_cli.reading.layouts import ORDINARY, STORE
from invoice_cli.reading.repeats import merge_repeats
from invoice_cli.reading.rules import tracks_payment
from invoice_cli.reading.settle import Row, RowError, make_invoice
from invoice_cli.reading.sieve import rows_left_out, unlabelled_totals
from invoice_cli.reading.table import CellError, Table
from invoice_cli.reading.values import AMOUNT_FIELDS, DATE_FIELDS, Values, gather
from invoice_cli.reading.vocabulary import CANCELADA, INVOICE_TOTAL_HEADERS, header_key
from invoice_cli.text import excerpt

_PAYMENT_FIELDS = {"paid", "deposit", "payments", "paid_date", "payment_status"}


def build_ledger(table: Table, source: Source) -> Ledger:
    layout, columns = map_columns(table, source.columns)
    reading = Reading(layout.name, warnings=likely_typos(table, layout, columns))
    reading.columns = {field: table.header[indexes[0]].strip() for field, indexes in columns.items()}
    reading.unused_columns = [name for i in unused(table, columns, set()) if (name := excerpt(table.header[i]))]
    if not table.rows:
        return Ledger([], reading)
    amount_field = next(field for field in ("total", "line_total", "balance") if field in columns)
    reading.has_totals = amount_field != "balance" or "paid" in columns

    cells = gather(table, columns)
    left_out = rows_left_out(table, cells, amount_field, only_receivables=layout.open_items_only)
    rows = [row for row in range(len(table.rows)) if row not in left_out]
    if left_out:
        cells = {field: [column[row] for row in rows] for field, column in cells.items()}
    values = Values(table, layout, columns, cells, rows, source)
    typed = _read_values(values, amount_field, reading)

    is_report = layout.open_items_only and 0 not in typed["balance"]
    reading.open_items_only = is_report or not reading.has_totals

    sums = unlabelled_totals(table, cells, rows, typed["total"])
    left_out |= {rows[position]: "a total" for position in sums}
    reading.left_out = [(table.place(row), reason) for row, reason in sorted(left_out.items()) if reason]
    total_is_settled = "total" in source.columns or header_key(values.header(amount_field)) in INVOICE_TOTAL_HEADERS
    doubt = layout.repeats == "doubt" and not total_is_settled
    dropped = merge_repeats(values, typed, reading, doubt=doubt) | set(sums)

    # In a file whose only word on payment is a balance, a blank balance tells nothing.
    tracking = _PAYMENT_FIELDS - ({"paid_date"} if "balance" in cells else set())
    tracked = bool(tracking & cells.keys()) or any(map(tracks_payment, set(typed["status"])))
    invoices = []
    for position, row in enumerate(map(Row, *(typed[field] for field in Row.__struct_fields__))):
        if position not in dropped:
            row.number = row.number or f"({table.place(rows[position])})"
            try:
                invoices.append(make_invoice(row, tracked, layout is not ORDINARY))
            except RowError as error:
                raise values.error(position, error.field, error) from None
    if reading.left_out:
        copies = f", {len(reading.duplicates)} of them duplicates" if reading.duplicates else ""
        count = len(reading.left_out)
        reading.warnings.append(f"Rows left out: {count}{copies}. `invoice run describe_ledger` says why.")
    return Ledger(invoices, reading)


def _read_values(values: Values, amount_field: str, reading: Reading) -> dict[str, list[Any]]:
    currencies = values.currencies(amount_field)
    typed: dict[str, list[Any]] = {
        "currency": currencies,
        "type": values.kinds(),
        "number": values.numbers(),
        "customer": values.names("customer"),
        **{field: values.amounts(field, currencies) for field in AMOUNT_FIELDS},
        **{field: values.dates(field) for field in DATE_FIELDS},
        **{field: values.statuses(field) for field in ("status", "payment_status", "voided")},
        **{field: values.entries(field, currencies) for field in ("payments", "credits")},
    }
    typed["total"] = typed[amount_field]
    del typed["line_total"]
    if None in typed["total"]:
        raise values.error(typed["total"].index(None), amount_field, CellError("is missing"))
    if amount_field == "balance" and "paid" in values.cells:
        typed["total"] = [left + (paid or 0) for left, paid in zip(typed["balance"], typed["paid"], strict=True)]
    if "void" in typed["status"] and "paid" not in typed["status"] and "payment_status" not in values.cells:
        _settle_cancelada(values, typed)
    if values.layout is STORE:
        _require_store_values(values, typed)
    elif not values.table.is_json:
        _settle_tax(values, typed, reading)
    return typed


def _settle_cancelada(values: Values, typed: dict[str, list[Any]]) -> None:
    """In a file with no other word for paid, the payment columns have to tell which it means."""
    for position, cell in enumerate(values.cells["status"]):
        if header_key(cell) in CANCELADA:
            if not values.cells.keys() & {"paid", "paid_date"}:
                raise values.error(position, "status", CellError("could mean paid or void", "Write Pagada or Anulada."))
            if typed["paid"][position] or typed["paid_date"][position]:
                typed["status"][position] = "paid"


def _require_store_values(values: Values, typed: dict[str, list[Any]]) -> None:
    """An export marks a credit note with a minus sign. In the store that is a slip."""
    if None in typed["number"]:
        raise DataError(f"{values.place(typed['number'].index(None))} has no invoice_number.", "Give it one.")
    for field in values.cells.keys() & AMOUNT_FIELDS:
        for position, amount in enumerate(typed[field]):
            if amount and amount < 0 and not typed["type"][position]:
                advice = 'A credit note has "type": "credit_note".'
                raise values.error(position, field, CellError("is negative", advice))


def _settle_tax(values: Values, typed: dict[str, list[Any]], reading: Reading) -> None:
    for field in values.cells.keys() & {"tax", "withholding"}:
        if any(values.cells[field]):
            typed[field] = [amount or 0 for amount in typed[field]]
    if {"base", "tax"} <= values.cells.keys():
        rows = zip(typed["base"], typed["tax"], typed["withholding"], typed["total"], strict=True)
        adds_up = [abs(abs((b or 0) + (tax or 0)) - abs(held or 0) - abs(total)) <= 1 for b, tax, held, total in rows]
        taxed = [fits for fits, base, tax in zip(adds_up, typed["base"], typed["tax"], strict=True) if base and tax]
        if taxed and not any(taxed):
            typed["tax"] = typed["withholding"] = [None] * len(values.rows)
            reading.warnings.append("Base, tax and withholding never add up to the total, so tax is unknown.")
        elif not header_key(values.header("base")).startswith(("base", "tax")):
            # A subtotal may come before a discount, so it is the base only where it adds up.
            typed["base"] = [base if fits else None for base, fits in zip(typed["base"], adds_up, strict=True)]
