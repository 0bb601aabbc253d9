import pytest

from invoice_cli.ledger.records import Invoice, Ledger, ReadingReport
from invoice_cli.reading import Source
from invoice_cli.reading.bank import study_statements
from invoice_cli.reading.choices import Choices

CUSTOMERS = ("Acme Ltd", "Beta Ltd")


@pytest.fixture
def read(file):
    """Beside books that have Acme and Beta for customers."""

    def entries(*contents, book_currencies=(None,), columns=None, readings=(), **choices):
        paths = [file(content, f"statement-{index}") for index, content in enumerate(contents)]
        invoices = [Invoice(1, "INV-7", currency=one, customer=name) for one in book_currencies for name in CUSTOMERS]
        source = Source(choices=Choices(**choices), readings=readings)
        return study_statements(paths, source, Ledger(invoices, ReadingReport("test")), columns or {}).entries()

    return entries
