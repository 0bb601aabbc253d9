"""Drafts and letters, as entries. A draft is not a sent letter until the user, or their Sent folder, says so."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from msgspec.structs import replace

from invoice_cli.errors import Failure
from invoice_cli.ledger.chasing import Account
from invoice_cli.ledger.history import Tone
from invoice_cli.ledger.records import Ledger
from invoice_cli.ledger.steps import reminders_in_books
from invoice_cli.log.database import Log
from invoice_cli.log.entries import LogEntry, entry_on, subject

IN_MAILBOX = "mailbox:"  # the place of a draft that is no file
Outcome = Literal[
    "written",
    "waiting",  # from before, and left as it is
    "elsewhere",  # waiting in another place, so that one may be written here too
    "in_the_way",  # of a new one: out of date, but edited
    "unchecked",  # in the mailbox, where this run did not look
    "missing",  # from the mailbox, and another message there may be what became of it
    "withdrawn",  # replaced, or no longer due
    "perhaps_sent",  # withdrawn, though nothing shows that it did not go
    "left_behind",  # no longer waiting, but edited, so not ours to remove
]


@dataclass
class Drafts:
    """What one run did."""

    outcomes: list[tuple[LogEntry, Outcome]] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)  # by name, since the log may not know a file
    without_copy: dict[str, str] = field(default_factory=dict)  # by invoice number: why
    passed_over: list[str] = field(default_factory=list)  # files that might have been those copies
    failure: Failure | None = None  # that stopped the work part way

    def add(self, draft: LogEntry, outcome: Outcome) -> None:
        self.outcomes.append((draft, outcome))

    def that_are(self, *wanted: Outcome) -> list[LogEntry]:
        return [draft for draft, outcome in self.outcomes if outcome in wanted]

    def ended(self) -> list[LogEntry]:
        return self.that_are("withdrawn", "perhaps_sent")

    def to_send(self) -> list[LogEntry]:
        return self.that_are("written", "waiting", "elsewhere")


def letter_entry(ledger: Ledger, account: Account, tone: Tone, today: date, pay_by: date) -> LogEntry:
    """As a draft. Its token and its place are for whoever writes it to fill in."""
    invoices = account.dunned or account.late
    subjects = [subject(invoice, ledger) for invoice in invoices]
    for one, invoice in zip(subjects, invoices, strict=True):
        one.reminders = reminders_in_books(invoice)
    entry = entry_on(ledger, account.customer, "draft", today, subjects)
    return replace(entry, tone=tone, until=pay_by, text=account.asks_for(), step=account.step.name)


def record_sent(log: Log, drafts: list[LogEntry], day: date) -> LogEntry:
    """Of one customer's drafts, the last is the letter. If its pay-by date has gone, they get its days anew."""
    draft = drafts[-1]
    pay_by = draft.until if draft.until and draft.until >= day else day + ((draft.until or draft.date) - draft.date)
    sent = replace(draft, kind="sent", date=day, until=pay_by, place="", step="", wishes="", books="")
    log.record(sent, ends=drafts)
    return sent
