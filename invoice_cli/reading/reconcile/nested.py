"""What JSON holds inside an invoice: its payments and credits, and the store's later fields."""

from typing import Any

import msgspec
from msgspec.structs import replace

from invoice_cli.ledger.records import Entry, Invoice
from invoice_cli.notation import currencies_agree
from invoice_cli.reading.extract import Rows, extract
from invoice_cli.reading.fields import LATER_STORE_FIELDS
from invoice_cli.reading.formats.table import Cell, Nested, Number
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reconcile.payments import PaymentRow, read_payments, standing_entries

_TYPES = {field.name: field.type for field in msgspec.structs.fields(Invoice)}


def add_nested_values(rows: Rows, inquiry: Inquiry) -> None:
    for name in rows.view.lists:
        _add_entries(rows, name, inquiry)
    if rows.view.is_store:
        _add_later_fields(rows, inquiry)


def _add_entries(rows: Rows, name: str, inquiry: Inquiry) -> None:
    view, parents = rows.view.lists[name]
    currencies = rows.values["currency"]
    # An entry is in its invoice's currency, whichever --currency names for the rest.
    unstated = replace(inquiry, choices=replace(inquiry.choices, currency=None))
    entries = extract(view, unstated, lambda _: [currencies[row] for row in parents])
    by_parent: list[list[PaymentRow]] = [[] for _ in range(len(rows))]
    for payment in read_payments(entries, inquiry):
        row = parents[payment.row]
        by_parent[row].append(payment)
        if not currencies_agree(payment.currency, currencies[row]):
            inquiry.ask(
                "entry-currency", view, rows.place(row), name=name, own=payment.currency, currency=currencies[row]
            )
    if name == "payments":
        _move_write_offs(rows, by_parent)
    listed: list[tuple[Entry, ...] | None] = [standing_entries(found) if found else None for found in by_parent]
    rows.values[name] = listed
    if name == "payments":
        rows.values["undone"] = [any(payment.has_bounced for payment in found) for found in by_parent]


def _move_write_offs(rows: Rows, by_parent: list[list[PaymentRow]]) -> None:
    for row, found in enumerate(by_parent):
        if given_up := sum(payment.amount for payment in found if payment.kind == "write_off"):
            rows.values.setdefault("written_off", [None] * len(rows))[row] = given_up
            found[:] = [payment for payment in found if payment.kind != "write_off"]


def _add_later_fields(rows: Rows, inquiry: Inquiry) -> None:
    for column in rows.view.table.columns:
        if column.header in LATER_STORE_FIELDS:
            values = [_if_it_fits(cell, _TYPES[column.header]) for cell in column.cells]
            rows.values[column.header.removesuffix("_cents")] = values
    for row, parts in enumerate(rows.values.get("instalments", ())):
        if parts and sum(part.amount_cents for part in parts) != rows.values["total"][row]:
            rows.values["instalments"][row] = None
            inquiry.warn("Instalments that do not add up to their invoice's total are ignored.")


def _if_it_fits(cell: Cell, kind: Any) -> Any:
    if not cell:
        return None
    value = cell.items if isinstance(cell, Nested) else cell.value if isinstance(cell, Number) else str(cell)
    try:
        return msgspec.json.decode(msgspec.json.Encoder(decimal_format="number").encode(value), type=kind)
    except (ValueError, TypeError, RecursionError):
        return None
