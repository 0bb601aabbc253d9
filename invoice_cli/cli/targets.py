"""Whom `note` and `log` are about."""

from datetime import date

from invoice_cli.cli.arguments import names_an_invoice
from invoice_cli.errors import UsageError
from invoice_cli.ledger.position import positions
from invoice_cli.log.notes import Target
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.lookup import customer_named, invoice_named


def target_named(books: OpenBooks, typed: str) -> Target:
    if not typed.strip():
        raise UsageError("The invoice or customer is empty.")
    if names_an_invoice(books.ledger, typed):
        invoice = invoice_named(books, typed)
        found = positions([invoice], books.today, books.today) or positions([invoice], date.max, date.max)
        return Target(books.ledger, invoice.customer, found, is_customer=False)
    name = customer_named(books, typed)
    unpaid = [one for one in books.positions() if one.invoice.customer == name and one.outstanding != 0]
    return Target(books.ledger, name, unpaid, is_customer=True)
