"""A list of transactions, in which payments stand among the invoices."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from invoice_cli.reading.formats.table import Cell, Number
from invoice_cli.reading.looks import amount_in
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import View

_NOT_OF_A_PAYMENT = ("deposit", "added", "written_off", "refunded")


def split_off_payments(view: View, inquiry: Inquiry) -> View | None:
    """Where no column gives balances. A refund with a number of its own is a credit note instead."""
    is_ledger = view.reading.debits_and_credits or view.has("running_balance") or view.has_meaning("payment", "refund")
    if view.role != "invoices" or view.has("balance") or not is_ledger:
        return None
    numbers, totals, paid = view.column("number").cells, view.amounts(view.amount_field), view.amounts("paid")
    counts = Counter(filter(None, numbers))
    only_paid = {row for row in range(len(numbers)) if paid[row] and not totals[row]}
    credit_notes = {row for row in only_paid if "credit_note" in view.meanings(row)}
    if inquiry.answer("unjoined", view) == "oldest":
        credit_notes = set()  # they come off the oldest invoices, along with the payments

    def is_payment(row: int) -> bool:
        found = view.meanings(row)
        if "payment" in found or ("refund" in found and counts[numbers[row]] > 1):
            return True
        return row in only_paid and row not in credit_notes and (view.reading.debits_and_credits or not numbers[row])

    rows = list(filter(is_payment, range(len(numbers))))
    words = {header: view.words[header] for header in view.headers("type") if header in view.words}
    payments = replace(view, words=words, left_out=[], lists={}, is_split_off=True)
    if credit_notes:
        _move_to_totals(view, credit_notes)
    if not rows:
        return None
    payments.keep_rows(rows)
    view.keep_rows(sorted(set(range(len(numbers))) - set(rows)))
    for column in payments.columns(*_NOT_OF_A_PAYMENT):
        if others := [row for row, amount in enumerate(payments.amounts_under(column)) if amount]:
            inquiry.ask("mixed-row", view, payments.place(others[0]), count=len(others), header=column.header)
    _ask_about_amounts_told_twice(payments, inquiry)
    payments.reading = replace(view.reading, role="payments", all_rows=(), **_as_payments(payments))
    return payments


def _ask_about_amounts_told_twice(payments: View, inquiry: Inquiry) -> None:
    """A credit beside a payment is a discount taken, unless it is that payment again."""
    for column in payments.columns("credited"):
        pairs = enumerate(zip(payments.amounts_under(column), payments.amounts(payments.amount_field), strict=True))
        if rows := [row for row, (credit, amount) in pairs if credit and abs(credit) == abs(amount)]:
            inquiry.ask("credit-is-payment", payments, payments.place(rows[0]), count=len(rows), header=column.header)


def _paid_cells(view: View) -> list[Cell]:
    if len(view.headers("paid")) > 1:
        return [Number(amount) if amount else "" for amount in view.amounts("paid")]
    return view.column("paid").cells


def _move_to_totals(view: View, rows: set[int]) -> None:
    """A credit note's amount stands on the side of the payments."""
    pairs = enumerate(zip(view.column(view.amount_field).cells, _paid_cells(view), strict=True))
    view.add_column(view.header(view.amount_field), [paid if row in rows else total for row, (total, paid) in pairs])
    for column in view.columns("paid"):
        view.add_column(column.header, ["" if row in rows else cell for row, cell in enumerate(column.cells)])


def _as_payments(view: View) -> dict[str, Any]:
    """Where payments have a column of their own, one that stands among the totals went the other way."""
    header, amounts = view.header(view.amount_field), view.amounts(view.amount_field)
    has_own_column = any(paid and not amount for paid, amount in zip(view.amounts("paid"), amounts, strict=True))
    rows = zip(_paid_cells(view), view.column(view.amount_field).cells, amounts, strict=True)
    cells = [paid if amount_in(paid) else Number(-amount) if has_own_column else total for paid, total, amount in rows]
    written = view.amounts("paid") if has_own_column else amounts
    view.add_column(header, cells)
    columns = {
        field: tuple(view.headers(field)) for field in ("customer", "customer_id", "currency", "type", "credited")
    }
    columns |= {"number": tuple(view.headers("applies_to", "number")), "paid": (header,)}
    columns["paid_date"] = tuple(view.headers("paid_date", "issue_date"))
    signs = Counter(amount < 0 for row, amount in enumerate(written) if amount and "refund" not in view.meanings(row))
    return {"columns": columns, "negative_payments": signs[True] >= max(1, signs[False])}
