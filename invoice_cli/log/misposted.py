"""A kept deposit that the books lack may have been entered on another customer's invoice."""

from collections import defaultdict
from functools import cached_property
from itertools import chain

from invoice_cli.ledger.catching_up import USUAL_LAG
from invoice_cli.ledger.records import Entry, Invoice, Ledger
from invoice_cli.log.entries import LogEntry
from invoice_cli.notation import currencies_agree

_MOST_EQUAL = 12  # an amount that was paid more often is a price, and points to no one invoice


class EqualPayments:
    """The books' payments that equal a deposit, or its share of one invoice."""

    def __init__(self, books: Ledger) -> None:
        self._books = books

    def numbers(self, kept: LogEntry) -> tuple[str, ...] | None:
        """Of the invoices that have one. The log keeps them, as a payment with no date cannot show that it is new."""
        found = self._of_others(kept, kept.customer)
        return None if found is None else tuple(dict.fromkeys(invoice.invoice_number for invoice, _ in found))

    def that_may_be(self, kept: LogEntry, customer: str | None) -> list[tuple[Invoice, Entry]]:
        """Those that are dated like the deposit, or that have appeared since it was kept."""
        day, before = kept.bank_entry().date, kept.equally_paid
        found = []
        for invoice, payment in self._of_others(kept, customer) or ():
            is_near = payment.date is not None and abs(payment.date - day) <= USUAL_LAG
            is_new = before is not None and invoice.invoice_number not in before
            if is_near or (is_new and (payment.date or day) >= day):
                found.append((invoice, payment))
        return found

    def _of_others(self, kept: LogEntry, customer: str | None) -> list[tuple[Invoice, Entry]] | None:
        """None where there are too many to mean anything."""
        deposit = kept.bank_entry()
        amounts = sorted({deposit.amount, *(share.amount for share in kept.subjects)})
        equal = [self._by_amount.get(amount, []) for amount in amounts]
        if any(len(some) > _MOST_EQUAL for some in equal):
            return None
        return [
            (invoice, payment)
            for invoice, payment in chain(*equal)
            if invoice.customer != customer and currencies_agree(invoice.currency, deposit.currency)
        ]

    @cached_property
    def _by_amount(self) -> dict[int, list[tuple[Invoice, Entry]]]:
        payments = defaultdict(list)
        for invoice in self._books.invoices:
            for payment in invoice.all_payments() if invoice.type != "credit_note" else ():
                payments[payment.amount_cents].append((invoice, payment))
        return payments
