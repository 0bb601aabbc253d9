"""What matching says of a statement."""

from typing import Literal

from msgspec import Struct

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.money import rounded
from invoice_cli.ledger.records import Invoice

Verdict = Literal["certain", "likely", "recorded", "unmatched"]


class Allocation(Struct, gc=False):
    invoice: Invoice
    amount: int  # in the invoice's currency
    left_open: int  # once this is counted
    paid_to_date: int  # likewise. It tells whether books that give no dates have caught up


class Candidate(Struct, gc=False):
    invoice: Invoice
    balance: int


class Match(Struct, gc=False):
    deposit: BankEntry
    verdict: Verdict
    reason: str
    allocations: tuple[Allocation, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    in_another_currency: tuple[Invoice, ...] = ()  # open invoices that it quotes, but cannot be allocated to
    customers: tuple[str, ...] = ()  # whose money it may be
    # Only the user can tell whether it is new money or a payment that the books already show on these invoices.
    may_be_booked_on: tuple[Invoice, ...] = ()
    is_as_sent: bool = False  # the allocations share out what the payer sent, rather than what arrived

    @property
    def id(self) -> str:
        return self.deposit.id

    @property
    def unallocated(self) -> int:
        """In the deposit's currency."""
        whole = self.deposit.sent if self.is_as_sent else self.deposit.amount
        return rounded((whole - sum(one.amount for one in self.allocations)) * self.deposit.amount, whole)


class Reversal(Struct, gc=False):
    """Money out that takes a payment back."""

    entry: BankEntry
    undoes: BankEntry | None  # None where the deposit is not in the statements, or could be one of several
    invoices: tuple[Invoice, ...]  # those that it or the deposit quotes


class Total(Struct):
    currency: str | None
    count: int = 0
    received: int = 0
    returned: int = 0  # the part of `received` that is the user's own money coming back
    reversed: int = 0
    possible_repeats: int = 0  # no part of `received`, as each may be another deposit again


class Matches(Struct):
    deposits: list[Match]  # by date
    reversals: list[Reversal]
    repeats: dict[str, str] = {}  # the id of a deposit that may be another again, with that one's

    def counted_once(self) -> dict[str, str]:
        """Two that may be one are two only where the books or the log hold a payment for each."""
        verdicts = {match.id: match.verdict for match in self.deposits}
        pairs = [(one, other) for one, other in self.repeats.items() if one in verdicts and other in verdicts]
        return {one: other for one, other in pairs if not verdicts[one] == verdicts[other] == "recorded"}

    def totals(self) -> list[Total]:
        currencies = {match.deposit.currency for match in self.deposits}
        currencies |= {reversal.entry.currency for reversal in self.reversals}
        totals = {currency: Total(currency) for currency in sorted(currencies, key=str)}
        repeated = self.counted_once()
        for match in self.deposits:
            total = totals[match.deposit.currency]
            if match.id in repeated:
                total.possible_repeats += match.deposit.amount
                continue
            total.count += 1
            total.received += match.deposit.amount
            if match.deposit.is_return:
                total.returned += match.deposit.amount
        for reversal in self.reversals:
            totals[reversal.entry.currency].reversed -= reversal.entry.amount
        return list(totals.values())
