"""Notes, promises, disputes and holds, as entries."""

from dataclasses import dataclass
from datetime import date

from msgspec.structs import replace

from invoice_cli.errors import UsageError
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.records import Invoice, Ledger
from invoice_cli.log.database import Log
from invoice_cli.log.entries import MARKS, Kind, LogEntry, customer_in, entry_on, invoices_in, subject


@dataclass
class Target:
    """One invoice, or a customer with their open invoices."""

    ledger: Ledger
    customer: str | None
    positions: list[Position]
    is_customer: bool

    @property
    def name(self) -> str:
        return str(self.customer) if self.is_customer else self.positions[0].invoice.invoice_number

    @property
    def invoices(self) -> list[Invoice]:
        return [position.invoice for position in self.positions]

    def is_subject_of(self, entry: LogEntry) -> bool:
        invoices = [invoice for _, invoice in invoices_in(entry, self.ledger)]
        if self.is_customer:
            return self.customer in (customer_in(entry, self.ledger), *(invoice.customer for invoice in invoices))
        return self.name in (invoice.invoice_number for invoice in invoices)


def note_entry(target: Target, kind: Kind, today: date, text: str, until: date | None) -> LogEntry:
    about = target.positions
    if kind == "promise":
        # It can be broken only on what it was made about, and not on an invoice that falls due meanwhile.
        falling_due = [one for one in about if (one.due_date or date.min) <= (until or today)]
        about = [one for one in about if one.days_overdue] or falling_due or about
    subjects = [subject(position.invoice, target.ledger) for position in about]
    if kind == "clear":
        subjects = [replace(one, note=its.notes or "") for one, its in zip(subjects, target.invoices, strict=True)]
    entry = entry_on(target.ledger, target.customer, kind, today, subjects)
    return replace(entry, text=text, until=until, is_on_customer=target.is_customer)


def boilerplate_entry(target: Target, today: date, text: str) -> LogEntry:
    """Of one invoice only, so that no other note can go with it unseen."""
    if target.is_customer or not target.invoices[0].notes:
        raise UsageError("--boilerplate needs an invoice that has a note in the books.")
    [invoice] = target.invoices
    read = replace(subject(invoice, target.ledger), note=invoice.notes or "")
    return replace(entry_on(target.ledger, target.customer, "note", today, [read]), text=text, is_boilerplate=True)


def marks_on(target: Target, log: Log, today: date) -> list[LogEntry]:
    """What `--clear` lifts. One invoice cannot be taken out of a mark on its customer."""
    marks = [entry for entry in log.standing(*MARKS) if entry.date <= today]
    if target.is_customer:
        return [entry for entry in marks if target.is_subject_of(entry)]
    for entry in marks:
        is_running = entry.is_on_customer and (entry.until or today) >= today
        covers = target.is_subject_of(entry) or (
            entry.kind == "hold" and customer_in(entry, target.ledger) == target.customer
        )
        if is_running and covers:
            cause = f"The {entry.kind} is on all of {target.customer}'s account, not on {target.name} alone."
            raise UsageError(cause, "Clear the customer, then note again what still holds.")
    return [entry for entry in marks if not entry.is_on_customer and target.is_subject_of(entry)]
