"""Finds the invoice that a payment or a credit note names."""

import re
from collections import Counter, defaultdict
from datetime import date
from functools import cached_property

from invoice_cli.ledger.identity import number_parts, split_name
from invoice_cli.ledger.records import Invoice
from invoice_cli.reading.extract import Currencies, Rows


class Index:
    def __init__(self, invoices: list[Invoice]) -> None:
        self._invoices = invoices

    @cached_property
    def _by_number(self) -> dict[str, list[Invoice]]:
        found = defaultdict(list)
        for invoice in self._invoices:
            if invoice.invoice_number:
                found[invoice.invoice_number].append(invoice)
        return dict(found)

    @cached_property
    def _by_loose_number(self) -> dict[tuple[str, ...], list[Invoice]]:
        found: dict[tuple[str, ...], list[Invoice]] = defaultdict(list)
        for number, invoices in self._by_number.items():
            found[number_parts(number)] += invoices
        return dict(found)

    def find(self, number: str | None, customer: str | None = None, day: date | None = None) -> Invoice | None:
        """None unless exactly one fits. Where numbers restart, the customer and the day tell which."""
        if not number:
            return None
        found = self._by_number.get(number) or self._by_loose_number.get(number_parts(number), [])
        tests = (
            lambda invoice: invoice.type is None,
            lambda invoice: invoice.status != "void",
            lambda invoice: customer and invoice.customer == customer,
            lambda invoice: day and invoice.issue_date and invoice.issue_date <= day,
            lambda invoice: day and invoice.issue_date and (day - invoice.issue_date).days < 300,
        )
        for test in tests:
            if len(found) > 1:
                found = list(filter(test, found)) or found
        return found[0] if len(found) == 1 else None

    def find_in_text(self, text: str | None) -> list[Invoice]:
        """The invoices in a cell such as "A-1, A-2" or "Payment of A-1". None at all if any number is unknown."""
        parts = [part for part in re.split(r"[\s,;&+]+", text or "") if re.search(r"\d", part)]
        found = [self.find(part.strip("#.()")) for part in parts]
        return [] if None in found else list({id(invoice): invoice for invoice in found if invoice}.values())

    @cached_property
    def _currencies_by_customer(self) -> dict[str | None, set[str | None]]:
        found = defaultdict(set)
        for customer, currency in Counter((invoice.customer, invoice.currency) for invoice in self._invoices):
            found[customer and split_name(customer)[0]].add(currency)
            found[None].add(currency)
        return dict(found)

    def is_another_customer(self, name: str | None, invoice: Invoice) -> bool:
        """A name that no invoice has may be the same customer, as a bank writes it."""
        if not name or not invoice.customer:
            return False
        bare = split_name(name)[0]
        return bare != split_name(invoice.customer)[0] and bare in self._billed

    @cached_property
    def _billed(self) -> set[str]:
        names = {invoice.customer for invoice in self._invoices if invoice.type is None}
        return {split_name(name)[0] for name in names if name}

    def implied_currencies(self, rows: Rows) -> Currencies:
        """For each row: its invoice's, else its customer's only one, else the books' only one."""
        numbers = rows.get("applies_to" if rows.view.role == "credits" else "number")
        currencies = []
        for number, customer in zip(numbers, rows.get("customer"), strict=True):
            if invoice := self.find(number, customer):
                currencies.append(invoice.currency)
                continue
            by_customer = self._currencies_by_customer
            known = by_customer.get(customer and split_name(customer)[0]) or by_customer.get(None, set())
            currencies.append(next(iter(known)) if len(known) == 1 else None)
        return currencies
