"""What a file says. `Invoice` is also the store's schema, so a clean store decodes straight into it."""

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Literal

from msgspec import Meta, Struct

from invoice_cli import limits

Status = Literal["draft", "open", "partial", "paid", "void", "uncollectible"]
Cents = Annotated[int, Meta(ge=0, lt=10**limits.AMOUNT_DIGITS)]
Name = Annotated[str, Meta(max_length=limits.NAME_CHARS)]


class Record(Struct, gc=False, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Entry(Record):
    """A payment or an applied credit."""

    amount_cents: Cents
    date: dt.date | None = None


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

    def base(self) -> int:
        """The amount that tax is charged on. It means something only where the tax is known."""
        if self.base_cents is not None:
            return self.base_cents
        return self.total_cents - (self.tax_cents or 0) + (self.withholding_cents or 0)

    def all_payments(self) -> tuple[Entry, ...]:
        """The listed payments, or the paid amount as one payment with no date."""
        return self.payments or ((Entry(self.paid_cents),) if self.paid_cents else ())


@dataclass
class Reading:
    """How a file was read."""

    layout: str
    columns: dict[str, str] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)  # place, reason
    duplicates: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # A report of open items cannot say what was invoiced or collected; some do not give totals at all.
    open_items_only: bool = False
    has_totals: bool = True


@dataclass
class Ledger:
    invoices: list[Invoice]
    reading: Reading
    file_name: str = ""
    modified: dt.date | None = None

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
