"""What chasing knows beyond the books: what the log remembers, and what the bank shows."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.records import Entry, Invoice

Tone = Literal["friendly", "firm", "final", "before_action"]
Trouble = Literal[
    "bounced", "still_in_books", "voided", "deleted", "entered_elsewhere", "on_another_customer", "in_larger_sum"
]


class Sent(NamedTuple):
    """A letter about one invoice, or a reminder made some other way."""

    date: dt.date
    tone: Tone
    pay_by: dt.date
    in_books: int  # the reminders that they then showed for the invoice
    was_oldest: bool  # and so set the tone
    interest: int  # that it claimed on all its invoices, with fees


class Draft(NamedTuple):
    """A letter that is written, and not known to be sent."""

    date: dt.date
    pay_by: dt.date
    step: str  # that was due then
    asks_for: str
    invoices: list[str]  # oldest first
    wishes: str  # the options that the user gave for it


class Chased(NamedTuple):
    """Over all time."""

    times: int
    last: dt.date


class AtBank(NamedTuple):
    """Money for an invoice that neither the books nor the log hold yet."""

    payment: Entry
    is_certain: bool

    def has_paid_by(self, day: dt.date) -> bool:
        return (self.payment.date or day) <= day


class Entered(NamedTuple):
    """A payment on another customer's invoice, which may be a kept deposit."""

    invoice_number: str
    amount: int


class Conflict(NamedTuple):
    """A kept deposit with which the bank or the books no longer agree. Only a person can say who is right."""

    trouble: Trouble
    deposit: BankEntry
    customer: str | None  # whose letter it stops
    invoice_number: str  # for which it was kept
    entered: Entered | None = None

    @property
    def name(self) -> str:
        """As the log has it once the user has checked it."""
        return f"{self.trouble} {self.entered.invoice_number}" if self.entered else self.trouble


@dataclass
class History:
    # By date, for each invoice number. Only a customer's oldest invoice needs them, so they are read on demand.
    letters_about: Callable[[list[Invoice]], dict[str, list[Sent]]] = lambda _: {}
    conflicts: list[Conflict] = field(default_factory=list)
    boilerplate: set[str] = field(default_factory=set)  # notes of the books that stop no letter, on any invoice
    # By customer.
    running: dict[str | None, Sent] = field(default_factory=dict)  # their last letter, until its pay-by date
    chased: dict[str | None, Chased] = field(default_factory=dict)
    drafts: dict[str | None, Draft] = field(default_factory=dict)  # the latest
    customer_notes: dict[str | None, str] = field(default_factory=dict)  # the latest
    open_deposits: dict[str | None, list[BankEntry]] = field(default_factory=dict)  # that may be theirs
    # By invoice number.
    invoice_notes: dict[str, str] = field(default_factory=dict)
    read_notes: dict[str, str] = field(default_factory=dict)  # the books' own, as they stood when they were read
    held_until: dict[str, dt.date] = field(default_factory=dict)
    at_bank: dict[str, list[AtBank]] = field(default_factory=dict)
