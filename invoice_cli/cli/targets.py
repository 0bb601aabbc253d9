"""Whom `note` and `log` are about."""

from datetime import date

from invoice_cli.errors import UsageError
from invoice_cli.ledger import search
from invoice_cli.ledger.position import positions
from invoice_cli.log.notes import Target
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.lookup import customer_named, invoice_named
from invoice_cli.tools.results import ToolError


def target_named(books: OpenBooks, typed: str) -> Target:
    if not typed.strip():
        raise UsageError("The invoice or customer is empty.")
    ledger = books.ledger
    has_digit = any(character.isdigit() for character in typed)
    invoice = search.resolve_invoice(ledger, typed) if has_digit else search.find_invoice(ledger, typed)
    customers = ledger.names.matching(typed)
    if invoice and customers and invoice.invoice_number != typed:
        choices = [invoice.invoice_number, *customers[: search.MOST_CANDIDATES]]
        raise ToolError("ambiguous_customer", "An invoice and a customer both match.", candidates=choices)
    if invoice or (has_digit and not customers):
        invoice = invoice or invoice_named(books, typed)
        found = positions([invoice], books.today, books.today) or positions([invoice], date.max, date.max)
        return Target(ledger, invoice.customer, found, is_customer=False)
    name = customer_named(books, typed)
    unpaid = [one for one in books.positions() if one.invoice.customer == name and one.outstanding != 0]
    return Target(ledger, name, unpaid, is_customer=True)
