"""The invoice, customer or currency that an argument names, or the error that says what else is needed."""

from collections.abc import Callable

from invoice_cli.ledger import search
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import Invoice
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.results import ToolError

# The fields that books may lack, as people call them.
OPTIONAL_FIELDS = {
    "customer": "customers",
    "currency": "currency",
    "issue_date": "issue dates",
    "due_date": "due dates",
    "paid_cents": "amounts paid",
    "tax_cents": "tax",
    "withholding_cents": "withholding",
}
_WAYS_TO_GIVE = {"currency": " Name it with --currency.", "due_date": " Give your payment terms with --terms."}


def require(books: OpenBooks, field: str) -> None:
    if books.ledger.invoices and not books.ledger.has(field):
        missing = OPTIONAL_FIELDS[field]
        raise ToolError("not_in_file", f"The books give no {missing}.{_WAYS_TO_GIVE.get(field, '')}", missing=missing)


def require_every_invoice(books: OpenBooks) -> None:
    if books.ledger.reading.open_items_only:
        raise ToolError("history_unavailable", "The books list only what was open on the day they were saved.")


def require_history(books: OpenBooks, found: list[Position], is_dated: Callable[[Invoice], bool]) -> None:
    require_every_invoice(books)
    undated = [position for position in found if not is_dated(position.invoice)]
    _refuse_if_any(undated, "undated", "This needs dates. A payment, a credit or the issue date has none on")


def require_balances(found: list[Position]) -> None:
    unknown = [position for position in found if position.outstanding is None]
    _refuse_if_any(unknown, "unknown", "The books do not say how much was paid on")


def _refuse_if_any(found: list[Position], fact: str, opening: str) -> None:
    if named := sorted(position.invoice.invoice_number for position in found)[: search.MOST_CANDIDATES]:
        message = f"{opening} {', '.join(named)}{' and others' if len(found) > len(named) else ''}."
        raise ToolError("history_unavailable", message, **{f"{fact}_count": len(found), fact: named})


def invoice_named(books: OpenBooks, typed: str) -> Invoice:
    if invoice := search.resolve_invoice(books.ledger, typed):
        return invoice
    near = search.near_numbers(books.ledger, typed)
    raise ToolError("invoice_not_found", "No single invoice has this number.", requested=typed, near_matches=near)


def position_named(books: OpenBooks, typed: str) -> Position:
    invoice = invoice_named(books, typed)
    if found := positions([invoice], books.today, books.today):
        return found[0]
    message = "This invoice is dated after today, so it does not count yet."
    raise ToolError("invoice_not_found", message, invoice_number=invoice.invoice_number, issue_date=invoice.issue_date)


def customer_named(books: OpenBooks, typed: str) -> str:
    require(books, "customer")
    names = books.ledger.names.matching(typed)
    if len(names) == 1:
        return names[0]
    if names:
        shown = names[: search.MOST_CANDIDATES]
        message = "Several customers match. Name one."
        raise ToolError("ambiguous_customer", message, matched=len(names), candidates=shown)
    similar = search.similar_customers(books.ledger, typed)
    raise ToolError("customer_not_found", "No customer has this name.", candidates=similar)


def currency_named(books: OpenBooks, typed: str) -> str:
    require(books, "currency")
    for currency in books.ledger.currencies:
        if currency and currency.upper() == typed.strip().upper():
            return currency
    raise ToolError("currency_not_found", "No invoice is in this currency.", currencies=books.ledger.currencies)
