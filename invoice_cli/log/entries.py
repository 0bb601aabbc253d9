"""What the log holds. These are stored as JSON for years: add fields with defaults, and rename none."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.history import Draft, Tone
from invoice_cli.ledger.records import Invoice, Ledger

Kind = Literal[
    "draft", "sent", "note", "promise", "dispute", "hold", "clear", "payment", "rejected", "reversed", "checked"
]
MARKS = ("promise", "dispute", "hold")  # what `--clear` lifts
DECISIONS = ("payment", "rejected", "reversed")  # on a deposit
_NOT_IN_A_HANDLE = re.compile(r"(?m)^[^1-9\n]+|[^0-9\n][^1-9\n]*")  # leading zeros too


class Subject(Struct, omit_defaults=True, gc=False):
    """An invoice that an entry is about."""

    key: str
    handle: str  # by which the entry is looked up
    number: str  # as it was shown that day
    reminders: int = 0  # that the books showed, in a letter
    note: str = ""  # the books' own, once read
    amount: int = 0  # its share of a deposit, or a rival's balance, in minor units
    paid_before: int | None = None  # as in `Banked`
    total: int = 0  # the invoice's, when the deposit was kept


class Deposit(Struct, omit_defaults=True, gc=False):
    """Enough to know it again once its statement is gone."""

    date: dt.date
    amount: int
    currency: str | None
    payer: str = ""
    reference: str = ""


class LogEntry(Struct, omit_defaults=True, gc=False):
    """One thing that happened. Three fields go by its kind:

    | Kind                     | token              | until             | text                 |
    | draft, sent              | names the draft    | the pay-by date   | what it asks for     |
    | note, dispute, clear     |                    |                   | the user's note      |
    | promise, hold            |                    | its last day      | the user's note      |
    | a decision, or checked   | the deposit's id   |                   |                      |
    """

    kind: Kind
    date: dt.date
    customer: str | None = None  # as they were shown that day
    customer_key: str | None = None
    subjects: tuple[Subject, ...] = ()  # oldest first
    is_on_customer: bool = False  # and not only on these invoices
    text: str = ""
    until: dt.date | None = None
    token: str | None = None
    tone: Tone | None = None
    step: str = ""  # that was due when a draft was written
    place: str = ""  # of a draft: its file, from the log's folder
    books: str = ""  # of a draft: the names of the files that it was written from
    envelope: str = ""  # of a letter: digests of its subject and of each recipient
    deposit: Deposit | None = None
    troubles: tuple[str, ...] = ()  # that the user has checked
    rivals: tuple[Subject, ...] = ()  # of a payment: the customer's other invoices with room for it
    equally_paid: tuple[str, ...] | None = None  # of a payment: other customers' invoices with an equal one
    wishes: str = ""  # of a draft: the options that the user gave for it, as JSON
    interest: int = 0  # that a letter claimed, with fees, in minor units. Of several currencies, the most
    is_boilerplate: bool = False  # of a note: its subject's note in the books means nothing, on any invoice
    id: int = 0  # once it is recorded

    @property
    def runs_until(self) -> dt.date | None:
        """The last day on which it matters even with its invoices paid."""
        if self.is_boilerplate or self.kind == "reversed" or (self.kind == "hold" and self.is_on_customer):
            return self.until or dt.date.max
        if self.kind == "payment" and any(one.amount < one.total for one in self.subjects):
            return dt.date.max  # it dates a part of what the books may give as one sum
        return self.until if self.kind == "sent" or self.is_on_customer else None

    def as_draft(self) -> Draft:
        numbers = [subject.number for subject in self.subjects]
        return Draft(self.date, self.until or self.date, self.step, self.text, numbers, self.wishes)

    def bank_entry(self) -> BankEntry:
        assert self.deposit and self.token
        own = self.deposit
        return BankEntry(own.date, own.amount, own.currency, own.payer, own.reference, id=self.token)


def handles_of(invoices: Iterable[Invoice], ledger: Ledger) -> set[str]:
    """The digits of each number. Unlike a key, that is the same text in all books that have the invoice."""
    numbers = "\n".join(map(ledger.identities.written_number, invoices))  # one search is quicker than thousands
    return set(_NOT_IN_A_HANDLE.sub("", numbers).split("\n"))


def subject(invoice: Invoice, ledger: Ledger) -> Subject:
    return Subject(ledger.identities.invoice_key(invoice), max(handles_of([invoice], ledger)), invoice.invoice_number)


def entry_on(ledger: Ledger, customer: str | None, kind: Kind, day: dt.date, subjects: list[Subject]) -> LogEntry:
    key = ledger.identities.customer_key(customer) if customer else None
    return LogEntry(kind, day, customer, key, tuple(subjects))


def invoices_in(entry: LogEntry, ledger: Ledger) -> list[tuple[Subject, Invoice]]:
    """Those of its subjects that the books still have."""
    found = ((one, ledger.identities.invoice_with_key(one.key)) for one in entry.subjects)
    return [(one, invoice) for one, invoice in found if invoice is not None]


def customer_in(entry: LogEntry, ledger: Ledger) -> str | None:
    """As the books now name them. A customer who was renamed is known by their invoices."""
    if entry.customer_key and (customer := ledger.identities.customer_with_key(entry.customer_key)):
        return customer
    return next((invoice.customer for _, invoice in invoices_in(entry, ledger)), None)


def fits(entry: LogEntry, ledger: Ledger) -> bool:
    """Whether the books still have what it is about."""
    if entry.is_boilerplate:
        return True
    if entry.is_on_customer or not entry.subjects:
        return not entry.customer_key or customer_in(entry, ledger) is not None
    return len(invoices_in(entry, ledger)) == len(entry.subjects)
