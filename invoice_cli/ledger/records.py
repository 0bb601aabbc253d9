"""What a file says. `Invoice` is also the store's schema, so a clean store decodes straight into it."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from invoice_cli import limits

if TYPE_CHECKING:
    from invoice_cli.ledger.identity import Identities
    from invoice_cli.ledger.search import Names

Status = Literal["draft", "open", "partial", "paid", "void", "uncollectible"]
Chasing = Literal["chased", "promised", "on_hold", "disputed", "with_agency"]
HELD_BACK: tuple[Chasing, ...] = ("disputed", "on_hold", "with_agency")
Cents = Annotated[int, Meta(ge=0, lt=10**limits.AMOUNT_DIGITS)]
SignedCents = Annotated[int, Meta(gt=-(10**limits.AMOUNT_DIGITS), lt=10**limits.AMOUNT_DIGITS)]
Name = Annotated[str, Meta(max_length=limits.NAME_CHARS)]


class Record(Struct, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Entry(Record):
    """A payment or an applied credit. A negative payment is a refund or a bounce."""

    amount_cents: SignedCents
    date: dt.date | None = None


class Instalment(Record):
    """A part of an invoice with its own due date. Money that is tied to no part goes to the earliest."""

    amount_cents: Cents
    due_date: dt.date
    paid_cents: Cents = 0


class Invoice(Record):
    """An invoice or an unapplied credit note. Once loaded, None always means that the file does not say."""

    total_cents: Cents
    invoice_number: Name = ""
    status: Status | None = None
    paid_cents: Cents | None = None
    currency: str | None = None
    customer: Name | None = None
    issue_date: dt.date | None = None
    due_date: dt.date | None = None
    base_cents: Cents | None = None
    tax_cents: Cents | None = None
    withholding_cents: Cents | None = None
    payments: tuple[Entry, ...] | None = None
    credits: tuple[Entry, ...] | None = None
    type: Literal["invoice", "credit_note"] | None = None
    written_off_cents: Cents | None = None  # a part given up; the status `uncollectible` gives up all that is left
    instalments: tuple[Instalment, ...] | None = None  # by due date, adding up to the total
    tax_percent: Decimal | None = None
    chasing: Chasing | None = None
    promised_date: dt.date | None = None
    last_reminder: dt.date | None = None
    reminder_level: Annotated[int, Meta(ge=0)] | None = None  # how many reminders the books say were sent
    order_number: Name | None = None  # the customer's own
    payment_reference: Name | None = None  # what the customer was asked to quote
    notes: str | None = None  # the user's own, which no model is sent
    is_on_account: bool = False  # of a credit note: it is money received, and takes nothing off sales

    @property
    def is_debit(self) -> bool:
        """Owed without having been invoiced, as an opening balance is. It has no total, and a negative credit."""
        return not self.total_cents and any(credit.amount_cents < 0 for credit in self.credits or ())

    def base(self) -> int:
        """The amount that tax is charged on. It means something only where the tax is known."""
        if self.base_cents is not None:
            return self.base_cents
        return self.total_cents - (self.tax_cents or 0) + (self.withholding_cents or 0)

    def all_payments(self) -> tuple[Entry, ...]:
        """The listed payments, or the paid amount as one payment with no date."""
        return self.payments or ((Entry(self.paid_cents),) if self.paid_cents else ())


class Customer(Struct, frozen=True):
    """What tells one customer from another."""

    name: str  # as the books write it, which a namesake may share
    id: str | None = None
    addresses: frozenset[str] = frozenset()  # a digest of each address that they have had
    has_namesake: bool = False


@dataclass
class Contact:
    """What the books hold about a customer. No model is sent any of it."""

    email: str | None = None
    phone: str | None = None
    person: str | None = None
    address: str | None = None
    language: str | None = None
    notes: str | None = None


@dataclass
class TableReport:
    """What became of one file, sheet, block or list."""

    place: str  # names no folder
    taken_for: str  # invoices, payments, credit notes, customers, or why it was not used
    rows_used: int = 0
    rows_left_out: int = 0
    columns: dict[str, str] = field(default_factory=dict)  # field: header


@dataclass
class ReadingReport:
    """How a file was read."""

    layout: str
    tables: list[TableReport] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)  # place, reason
    headings_and_totals: int = 0  # of those, the ones that a saved reading accounts for
    duplicates: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # A report of open items cannot say what was invoiced or collected; some do not give totals at all.
    open_items_only: bool = False
    has_totals: bool = True


@dataclass
class Ledger:
    invoices: list[Invoice]
    reading: ReadingReport
    file_name: str = ""
    modified: dt.date | None = None
    contacts: dict[str, Contact] = field(default_factory=dict)  # by customer
    spellings: dict[str, str] = field(default_factory=dict)  # another way the books write a customer: the customer
    known_customers: dict[str, Customer] = field(default_factory=dict)  # of any other, only the name is known
    written_numbers: dict[str, str] = field(default_factory=dict)  # of invoices that were renamed to be unique

    @cached_property
    def identities(self) -> "Identities":
        from invoice_cli.ledger.identity import Identities

        return Identities(self)

    @cached_property
    def names(self) -> "Names":
        from invoice_cli.ledger.search import Names

        return Names(self)

    @cached_property
    def by_number(self) -> dict[str, Invoice]:
        return {invoice.invoice_number: invoice for invoice in reversed(self.invoices)}

    @cached_property
    def customers(self) -> list[str]:
        return sorted({invoice.customer for invoice in self.invoices if invoice.customer})

    @cached_property
    def currencies(self) -> list[str | None]:
        """Most used first, which is the order of every result."""
        counts = Counter(map(attrgetter("currency"), self.invoices))
        return sorted(counts, key=lambda currency: (-counts[currency], currency or ""))

    @cached_property
    def has_withholding(self) -> bool:
        return self.has("withholding_cents")

    def has(self, name: str) -> bool:
        return any(value is not None for value in map(attrgetter(name), self.invoices))

    def contact_of(self, customer: str | None) -> Contact:
        """Blank where the books hold nothing."""
        return self.contacts.get(customer or "", Contact())
