"""Kept deposits as payments, and the ways in which the books may have come to disagree with them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from invoice_cli.ledger.catching_up import EARLIEST_ENTRY, Banked, count_once, is_close, received
from invoice_cli.ledger.history import Conflict, Entered, Trouble
from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import Entry, Invoice, Ledger
from invoice_cli.ledger.totals import grouped
from invoice_cli.log.database import Log
from invoice_cli.log.entries import LogEntry, Subject, customer_in, handles_of, invoices_in
from invoice_cli.log.misposted import EqualPayments
from invoice_cli.log.reissues import maybe_reissued
from invoice_cli.reading.reconcile.paid import sum_of


class _Share(NamedTuple):
    entry: LogEntry
    subject: Subject
    invoice: Invoice


class KeptPayments:
    def __init__(self, entries: Iterable[LogEntry], books: Ledger, log: Log) -> None:
        self._books, self._log = books, log
        self.changed: dict[str, Invoice] = {}  # by number, with the payments that the log adds or dates
        self.claimed: dict[str, list[Entry]] = {}  # by number, the payments that have their deposit
        self.equal_payments = EqualPayments(books)
        self._lacking: list[_Share] = []  # which the books do not hold yet
        self._assumed: list[_Share] = []  # which a larger sum in the books may hold
        self._shares: dict[str, list[_Share]] = defaultdict(list)
        self._entry_ids: set[int] = set()
        self.add(entries)

    def add(self, entries: Iterable[LogEntry]) -> None:
        """Any that were left out at first can change no figure, but still claim their payments."""
        gained: dict[str, list[_Share]] = {}
        for entry in entries:
            if entry.id in self._entry_ids:
                continue
            for subject, invoice in invoices_in(entry, self._books):
                gained[invoice.invoice_number] = self._shares[invoice.invoice_number]
                gained[invoice.invoice_number].append(_Share(entry, subject, invoice))
            self._entry_ids.add(entry.id)
        for number, shares in gained.items():
            [(entry, subject, invoice), *others] = shares
            as_entered = (Entry(subject.amount, entry.deposit.date if entry.deposit else None),)
            if not others and not subject.paid_before and invoice.payments == as_entered:
                self.claimed[number] = list(as_entered)  # by far the commonest: the books have just this payment
            else:
                self._count(invoice, shares)

    def conflicts(self) -> Iterator[tuple[LogEntry, Conflict]]:
        """Each could make a letter ask for too much or too little."""
        for shares in self._shares.values():
            for share in shares:
                if share.invoice.status in NOT_ISSUED and share.subject.paid_before is not None:
                    yield conflict(share.entry, share.subject, "voided", self._books)
        yield from (conflict(entry, subject, "in_larger_sum", self._books) for entry, subject, _ in self._assumed)
        for entry, subject in maybe_reissued(self._log.standing("payment"), self._books, self.changed):
            yield conflict(entry, subject, "deleted", self._books)
        credits = self._latest_credits() if self._lacking else {}
        for entry, subject, invoice in self._lacking:
            deposit = entry.bank_entry()
            credited_on = max(
                credits.get((invoice.customer, amount), date.min) for amount in (subject.amount, deposit.amount)
            )
            is_misposted = any(self._was_paid_instead(rival, entry, subject.amount) for rival in entry.rivals)
            if deposit.date - credited_on <= EARLIEST_ENTRY or is_misposted:
                yield conflict(entry, subject, "entered_elsewhere", self._books)
        for lacking in grouped(self._lacking, lambda share: share.entry.id).values():
            yield from self._on_other_customers(lacking[0].entry, [share.subject for share in lacking])

    def unclaimed(self, invoice: Invoice) -> int:
        """What is paid on it that no kept deposit explains."""
        number = invoice.invoice_number
        return max(0, (self.changed.get(number, invoice).paid_cents or 0) - sum_of(self.claimed.get(number)))

    def _on_other_customers(self, entry: LogEntry, lacking: list[Subject]) -> Iterator[tuple[LogEntry, Conflict]]:
        """It is their letter that would ask for too little."""
        for other, payment in self.equal_payments.that_may_be(entry, lacking):
            self.add(self._log.about("payment", handles_of([other], self._books)))
            if self._lacks_a_deposit(other, payment):
                meant = next((one for one in lacking if one.amount == payment.amount_cents), lacking[0])
                entered = Entered(other.invoice_number, payment.amount_cents)
                yield entry, Conflict("on_another_customer", entry.bank_entry(), other.customer, meant.number, entered)

    def _lacks_a_deposit(self, invoice: Invoice, payment: Entry) -> bool:
        claims = self.claimed.get(invoice.invoice_number, []).count(payment)
        return claims < invoice.all_payments().count(payment) and self.unclaimed(invoice) >= payment.amount_cents

    def still_in_books(self, reversal: LogEntry) -> Iterator[tuple[LogEntry, Conflict]]:
        """The bank took a deposit back, and the books go on showing it as paid."""
        found = {subject.key: invoice for subject, invoice in invoices_in(reversal, self._books)}
        for subject in reversal.subjects:
            invoice, held = found.get(subject.key) or Invoice(0, paid_cents=subject.paid_before), subject.paid_before
            is_shown = held is not None and (invoice.paid_cents or 0) >= held and invoice.total_cents <= subject.total
            if is_shown and not self._was_paid_again(reversal, subject):
                yield conflict(reversal, subject, "still_in_books", self._books)

    def _was_paid_again(self, reversal: LogEntry, bounced: Subject) -> bool:
        """A later deposit found the books corrected, or later ones are all that they show of it."""
        later = [entry for entry in self._log.about("payment", [bounced.handle]) if entry.id > reversal.id]
        shares = [share for entry in later for share in entry.subjects if share.number == bounced.number]
        shown_then = [share.paid_before for share in shares if share.paid_before is not None]
        booked = sum(share.amount for share in shares if share.paid_before is None)
        return any(shown < (bounced.paid_before or 0) for shown in shown_then) or booked >= bounced.amount

    def as_reversed(self, payment: LogEntry, today: date) -> LogEntry:
        """With what the books now show for each invoice on which they hold it, to tell when they are corrected."""
        lacking = {share.subject.key for share in self._lacking if share.entry.id == payment.id}
        found = {subject.key: invoice for subject, invoice in invoices_in(payment, self._books)}
        subjects = []
        for subject in payment.subjects:
            invoice = found.get(subject.key) or Invoice(0)
            held = None if subject.key in lacking else invoice.paid_cents or 0
            subjects.append(replace(subject, paid_before=held, total=invoice.total_cents))
        return replace(payment, kind="reversed", date=today, subjects=tuple(subjects), rivals=(), equally_paid=None)

    def _count(self, invoice: Invoice, shares: list[_Share]) -> None:
        sums = set(accumulate(share.subject.amount for share in shares))
        deposits = {}
        for share in shares:
            before, fall = share.subject.paid_before, share.subject.total - invoice.total_cents
            # Some books show a payment only as a smaller total.
            if before is not None and (
                self._books.reading.open_items_only or fall == share.subject.amount or fall in sums
            ):
                before -= fall
            deposits[Banked(share.entry.bank_entry().date, share.subject.amount, before)] = share
        if counted := count_once(invoice, list(deposits)):
            self.claimed[invoice.invoice_number] = counted.claimed
            self._assumed += [deposits[deposit] for deposit in counted.assumed]
            self._lacking += [deposits[deposit] for deposit in counted.lacking]
            if counted.payments != invoice.all_payments():
                paid = sum(payment.amount_cents for payment in counted.payments)
                self.changed[invoice.invoice_number] = replace(invoice, payments=counted.payments, paid_cents=paid)

    def _latest_credits(self) -> dict[tuple[str | None, int], date]:
        """By customer and amount. A bookkeeper may enter a deposit as money on account."""
        credits = [one for one in self._books.invoices if one.type == "credit_note" and one.status != "paid"]
        dated = sorted(credits, key=lambda credit: credit.issue_date or date.max)
        return {(credit.customer, credit.total_cents): credit.issue_date or date.max for credit in dated}

    def _was_paid_instead(self, rival: Subject, payment: LogEntry, amount: int) -> bool:
        """The books have gained that amount on it since, beyond the deposits that were kept for it."""
        invoice, before = self._books.identities.invoice_with_key(rival.key), rival.paid_before or 0
        gain = rival.amount if invoice is None else received(invoice) - before
        if gain <= 0:
            return False
        for entry in self._log.about("payment", [rival.handle]):
            for share in entry.subjects:
                is_later = entry.id > payment.id if share.paid_before is None else share.paid_before >= before
                gain -= share.amount if share.number == rival.number and is_later else 0
        return gain > 0 and is_close(gain, amount)


def conflict(entry: LogEntry, subject: Subject, trouble: Trouble, books: Ledger) -> tuple[LogEntry, Conflict]:
    return entry, Conflict(trouble, entry.bank_entry(), customer_in(entry, books) or entry.customer, subject.number)
