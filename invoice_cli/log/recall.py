"""The log, laid over the books. Only entries that can still bear on something are read."""

import dataclasses
from collections import defaultdict
from datetime import date
from functools import cached_property

from msgspec.structs import replace

from invoice_cli.ledger.history import Chased, Conflict, History, Sent
from invoice_cli.ledger.records import Chasing, Invoice, Ledger
from invoice_cli.ledger.steps import reminders_in_books, without_number
from invoice_cli.ledger.totals import grouped
from invoice_cli.log.database import Log
from invoice_cli.log.entries import LogEntry, customer_in, handles_of, invoices_in
from invoice_cli.log.payments import KeptPayments

_WEIGHT: dict[Chasing | None, int] = {"promised": 1, "on_hold": 2, "disputed": 3, "with_agency": 4}
_STATUS: dict[str, Chasing] = {"promise": "promised", "hold": "on_hold", "dispute": "disputed"}


class Recall:
    def __init__(self, ledger: Ledger, log: Log, today: date, payments: list[LogEntry] | None = None) -> None:
        """By default, `payments` are only those that can change a figure."""
        self._books, self._log, self._today = ledger, log, today
        self._unpaid, undated = _unpaid_and_undated(ledger.invoices, today)
        handles = handles_of(self._unpaid, ledger)
        self._entries = log.bearing_on(handles, today)
        if payments is None:
            payments = log.about("payment", handles | handles_of(undated, ledger))
            payments += [entry for entry in self._entries if entry.kind == "payment"]  # part payments
        self.kept = KeptPayments(payments, ledger, log)
        self._changed = dict(self.kept.changed)
        self._held_until: dict[str, date] = {}
        for entry in self._entries:
            if entry.kind in _STATUS:
                self._mark(entry)

    def ledger(self) -> Ledger:
        """With kept deposits as payments, and with promises, disputes and holds."""
        if not self._changed:
            return self._books
        invoices = [self._changed.get(invoice.invoice_number, invoice) for invoice in self._books.invoices]
        return dataclasses.replace(self._books, invoices=invoices)

    def history(self) -> History:
        history = History(self._letters_about, self.conflicts(), held_until=self._held_until, chased=self._chased())
        for entry in sorted(self._entries, key=lambda entry: entry.date):
            self._remember(entry, history)
        for draft in self._log.waiting_drafts():
            if draft.date <= self._today:
                history.drafts[customer_in(draft, self._books) or draft.customer] = draft.as_draft()
        return history

    @cached_property
    def _unpaid_of(self) -> dict[str | None, list[Invoice]]:
        return grouped(self._unpaid, lambda invoice: invoice.customer)

    def conflicts(self) -> list[Conflict]:
        """But those that the user has checked since."""
        reversals = [entry for entry in self._entries if entry.kind == "reversed"]
        found = [*self.kept.conflicts(), *(pair for entry in reversals for pair in self.kept.still_in_books(entry))]
        return [one for entry, one in found if not self._was_checked(entry, one)]

    def _was_checked(self, entry: LogEntry, conflict: Conflict) -> bool:
        later = [one for one in self._log.with_token(conflict.deposit.id) if one.id > entry.id]
        return any(conflict.name in one.troubles for one in later)

    def _mark(self, entry: LogEntry) -> None:
        is_running = (entry.until or date.max) >= self._today
        invoices = [invoice for _, invoice in invoices_in(entry, self._books)]
        if is_running and entry.is_on_customer and entry.kind != "dispute":
            customer = customer_in(entry, self._books)
            last_due = (entry.until if entry.kind == "promise" else None) or date.max
            invoices += [
                one for one in self._unpaid_of.get(customer, ()) if customer and (one.due_date or date.min) <= last_due
            ]
        if is_running or entry.kind == "promise":  # one that has run out is broken, if its invoices are unpaid
            for invoice in invoices:
                self._set_status(self._changed.get(invoice.invoice_number, invoice), _STATUS[entry.kind], entry)

    def _set_status(self, invoice: Invoice, status: Chasing, entry: LogEntry) -> None:
        number, in_books = invoice.invoice_number, self._books.by_number[invoice.invoice_number]
        if _WEIGHT.get(invoice.chasing, 0) > _WEIGHT[status]:
            return
        marked = self._changed[number] = replace(invoice, chasing=status)
        if invoice.chasing == "chased":
            marked.reminder_level = reminders_in_books(invoice)
        if status == "promised":
            marked.promised_date = max(entry.until or date.min, in_books.promised_date or date.min)
        elif status == "on_hold" and in_books.chasing != "on_hold":
            self._held_until[number] = entry.until or date.max

    def _letters_about(self, invoices: list[Invoice]) -> dict[str, list[Sent]]:
        letters = defaultdict(list)
        entries = self._log.about("sent", handles_of(invoices, self._books))
        for entry in sorted(entries, key=lambda entry: entry.date):
            for subject, invoice in invoices_in(entry, self._books):
                letters[invoice.invoice_number].append(_sent(entry, subject.reminders, subject is entry.subjects[0]))
        return letters

    def _remember(self, entry: LogEntry, history: History) -> None:
        if entry.kind == "sent":
            history.running[customer_in(entry, self._books)] = _sent(entry, 0, False)
            return
        if entry.is_boilerplate:
            history.boilerplate |= {without_number(subject.note, subject.number) for subject in entry.subjects}
        found = invoices_in(entry, self._books)
        history.read_notes |= {invoice.invoice_number: subject.note for subject, invoice in found if subject.note}
        if entry.text and entry.is_on_customer:
            history.customer_notes[customer_in(entry, self._books)] = f"{entry.date}: {entry.text}"
        elif entry.text:
            history.invoice_notes |= {invoice.invoice_number: f"{entry.date}: {entry.text}" for _, invoice in found}

    def _chased(self) -> dict[str | None, Chased]:
        chased: dict[str | None, Chased] = {}
        for key, times, last in self._log.letter_counts(self._today):
            if key and (customer := self._books.identities.customer_with_key(key)):
                earlier = chased.get(customer, Chased(0, last))
                chased[customer] = Chased(earlier.times + times, max(earlier.last, last))
        return chased


def _sent(entry: LogEntry, in_books: int, was_oldest: bool) -> Sent:
    return Sent(entry.date, entry.tone or "friendly", entry.until or entry.date, in_books, was_oldest, entry.interest)


def _unpaid_and_undated(invoices: list[Invoice], today: date) -> tuple[list[Invoice], list[Invoice]]:
    """The only ones that the log can change. This is quicker than their positions, and errs towards unpaid."""
    unpaid, undated = [], []
    for invoice in invoices:
        # A negative credit adds to what is owed.
        if invoice.status != "paid" and ((invoice.paid_cents or 0) < invoice.total_cents or invoice.credits):
            unpaid.append(invoice)
        elif not invoice.payments or (paid_on := invoice.payments[-1].date) is None:
            undated.append(invoice)
        elif paid_on > today:
            unpaid.append(invoice)
    return unpaid, undated
