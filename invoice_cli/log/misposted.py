"""A kept deposit that the books lack may have been entered on another customer's invoice."""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property

from invoice_cli.ledger.catching_up import EARLIEST_ENTRY, USUAL_LAG, is_close
from invoice_cli.ledger.records import Entry, Invoice, Ledger
from invoice_cli.log.entries import LogEntry, Subject, invoices_in
from invoice_cli.notation import currencies_agree

_MOST_EQUAL = 12  # an amount that was paid more often is a price, and points to no one invoice
Paid = tuple[Invoice, Entry]


class EqualPayments:
    """Other customers' payments that equal a deposit, or its share of one invoice."""

    def __init__(self, books: Ledger) -> None:
        self._books = books

    def numbers(self, kept: LogEntry) -> tuple[str, ...] | None:
        """The invoice of each. The log keeps these, as a payment with no date cannot show that it is new."""
        found = self._equal_to(kept, kept.subjects)
        return None if found is None else tuple(invoice.invoice_number for invoice, _ in found)

    def that_may_be(self, kept: LogEntry, lacking: Collection[Subject]) -> list[Paid]:
        """Those that are dated like the deposit, or that have appeared since it was kept."""
        if not (equal := self._equal_to(kept, lacking)):
            return []
        day, now, before = kept.bank_entry().date, self.numbers(kept), kept.equally_paid
        gained = Counter() if now is None or before is None else Counter(now) - Counter(before)
        found = []
        for invoice, payment in equal:
            is_near = payment.date is not None and abs(payment.date - day) <= USUAL_LAG
            is_new = invoice.invoice_number in gained and day - (payment.date or day) <= EARLIEST_ENTRY
            if is_near or is_new:
                found.append((invoice, payment))
        return found

    def _equal_to(self, kept: LogEntry, shares: Collection[Subject]) -> list[Paid] | None:
        """None where there are too many to mean anything."""
        deposit, own = kept.bank_entry(), invoices_in(kept, self._books)
        wanted = [(deposit.amount, deposit.currency)] if len(shares) == len(kept.subjects) else []
        for share, invoice in own:
            if share in shares:
                wanted.append((share.amount, invoice.currency))
                if is_close(share.amount, share.total):  # a bookkeeper may enter it before the bank's fee
                    wanted.append((share.total, invoice.currency))
        if any(len(self._by_amount.get(amount, ())) > _MOST_EQUAL for amount, _ in wanted):
            return None
        customers = {invoice.customer for _, invoice in own}
        return [
            (invoice, payment)
            for amount in dict(wanted)
            for invoice, payment in self._by_amount.get(amount, ())
            if invoice.customer not in customers
            and any(units == amount and currencies_agree(invoice.currency, code) for units, code in wanted)
        ]

    @cached_property
    def _by_amount(self) -> dict[int, list[Paid]]:
        payments = defaultdict(list)
        for invoice in self._books.invoices:
            for payment in invoice.all_payments() if invoice.type != "credit_note" else ():
                payments[payment.amount_cents].append((invoice, payment))
        return payments
