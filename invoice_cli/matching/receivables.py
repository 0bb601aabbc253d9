"""The books as matching uses them up: balances not yet paid, and payments not yet tied to a deposit."""

import datetime as dt
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from invoice_cli.errors import listed
from invoice_cli.ledger.catching_up import EARLIEST_ENTRY, filled
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.position import NOT_INVOICED, Position, positions
from invoice_cli.ledger.records import Entry, Invoice, Ledger
from invoice_cli.matching.combinations import adding_up_to
from invoice_cli.matching.tolerances import EARLY_PAYMENT, MOST_SEARCHED, is_round, may_be_same_currency

Claimed = Mapping[str, Sequence[Entry]]


class Receivable(Struct, eq=False, gc=False):
    invoice: Invoice
    number: str  # as the customer knows it
    position: Position
    balance: int
    hides_payments: bool  # the books give only its balance
    allocated: int = 0
    payments: "tuple[Payment, ...]" = ()  # by date, and last what has none

    def able_to_hold(self, deposit: BankEntry) -> "list[Payment]":
        return [payment for payment in self.payments if payment.could_hold(deposit)]

    def takes_currency_of(self, deposit: BankEntry) -> bool:
        own = self.invoice.currency
        return own == deposit.currency or may_be_same_currency(own, deposit.currency)

    def is_issued_by(self, day: dt.date) -> bool:
        return self.invoice.issue_date is None or self.invoice.issue_date <= day

    def could_be_paid_by(self, deposit: BankEntry) -> bool:
        return self.takes_currency_of(deposit) and self.is_issued_by(deposit.date + EARLY_PAYMENT)

    def may_have_had(self, share: int) -> bool:
        """Whether its balance may already be less this payment."""
        return self.hides_payments and share != self.balance

    def may_take_as_a_part(self, amount: int) -> bool:
        """A round sum, a third, or a multiple of 5%, give or take the odd cent."""
        total = self.invoice.total_cents
        is_share = total > 0 and any((amount * parts + parts) % total <= 2 * parts for parts in (3, 20))
        return self.balance > amount and (is_share or is_round(amount))


class Payment(Struct, eq=False, gc=False):
    """Money that the books hold. It may be several deposits, entered as one sum with the last one's date."""

    receivable: Receivable
    date: dt.date | None
    unclaimed: int
    bounced_on: dt.date | None = None

    def could_hold(self, deposit: BankEntry) -> bool:
        if not self.unclaimed or not self.receivable.takes_currency_of(deposit):
            return False
        if self.date is None:
            return True
        if self.bounced_on is not None and deposit.date >= self.bounced_on:
            return deposit.date == self.date
        return deposit.date - self.date <= EARLIEST_ENTRY

    def is_within(self, lag: dt.timedelta, deposit: BankEntry) -> bool:
        return self.date is not None and abs(self.date - deposit.date) <= lag and self.could_hold(deposit)


def oldest_first(receivable: Receivable) -> tuple[dt.date, str, int]:
    invoice = receivable.invoice
    return invoice.issue_date or dt.date.min, invoice.invoice_number, invoice.total_cents


def _able_to_hold(deposit: BankEntry, payments: list[Payment]) -> list[Payment]:
    """Oldest invoice first. Of too many to search, the newest."""
    return [payment for payment in payments[-MOST_SEARCHED:] if payment.could_hold(deposit)]


class AmountIndex:
    """Open invoices and payments, by amount."""

    def __init__(self) -> None:
        self.balances: dict[int, list[Receivable]] = defaultdict(list)
        self.payments: dict[int, list[Payment]] = defaultdict(list)

    def owing_exactly(self, deposit: BankEntry) -> list[Receivable]:
        """Empty where there are too many to search."""
        alike = self.balances.get(deposit.amount)
        if not alike or len(alike) > MOST_SEARCHED:
            return []
        still_equal = [one for one in alike if one.balance == deposit.amount and one.could_be_paid_by(deposit)]
        return sorted(still_equal, key=oldest_first)

    def payments_equal_to(self, deposit: BankEntry) -> list[Payment]:
        equal = self.payments.get(deposit.amount)
        return [one for one in _able_to_hold(deposit, equal) if one.unclaimed == deposit.amount] if equal else []


class CustomerBooks(AmountIndex):
    """One customer's part of the books."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[Receivable] = []  # when matching began, oldest first
        self.currencies: set[str | None] = set()
        self.payments_by_day: dict[dt.date | None, list[Payment]] = defaultdict(list)
        self.credit_notes: list[Position] = []
        self._payable: dict[str | None, list[Receivable]] = {}  # by the deposit's currency

    def entered_on(self, day: dt.date | None, deposit: BankEntry) -> list[Payment]:
        return _able_to_hold(deposit, self.payments_by_day[day]) if day in self.payments_by_day else []

    def owing(self, deposit: BankEntry) -> list[Receivable]:
        """The open invoices that the deposit could pay, oldest first, or none where there are too many to search."""
        if deposit.currency not in self._payable:
            searched = self.open if len(self.open) <= MOST_SEARCHED else []
            self._payable[deposit.currency] = [one for one in searched if one.takes_currency_of(deposit)]
        payable = self._payable[deposit.currency]
        issued = bisect_right(payable, deposit.date + EARLY_PAYMENT, key=lambda one: oldest_first(one)[0])
        return [one for one in payable[:issued] if one.balance]


class Receivables:
    def __init__(self, ledger: Ledger, statement_start: dt.date, amounts: Collection[int], claimed: Claimed) -> None:
        """Only the deposits' `amounts` are ever looked up, so no others are indexed.

        Every entry counts, whatever its date: a payment that the books hold for next week is still held.
        """
        self.statement_start = statement_start
        self._amounts = amounts
        self.all: list[Receivable] = []
        self.accounts: dict[str | None, CustomerBooks] = defaultdict(CustomerBooks)
        self.everyone = AmountIndex()
        since = statement_start - EARLIEST_ENTRY
        written, hides_payments = ledger.written_numbers, not ledger.reading.has_totals
        for position in positions(ledger.invoices, dt.date.max, dt.date.max):
            invoice = position.invoice
            number = written.get(invoice.invoice_number, invoice.invoice_number)
            receivable = Receivable(invoice, number, position, payable(position), hides_payments)
            if position.state not in NOT_INVOICED and (position.paid or position.state == "paid" or invoice.payments):
                _add_payments(receivable, since, claimed.get(invoice.invoice_number, ()))
            self._add(receivable)
        for account in self.accounts.values():
            account.open.sort(key=oldest_first)
            for payments in (*account.payments_by_day.values(), *account.payments.values()):
                if len(payments) > 1:
                    payments.sort(key=lambda payment: oldest_first(payment.receivable))

    def pay(self, receivable: Receivable, amount: int) -> None:
        receivable.balance -= amount
        receivable.allocated += amount
        self._index_balance(receivable)

    def _add(self, receivable: Receivable) -> None:
        self.all.append(receivable)
        account = self.accounts[receivable.invoice.customer]
        account.currencies.add(receivable.invoice.currency)
        for payment in receivable.payments:
            account.payments_by_day[payment.date].append(payment)
            if payment.unclaimed in self._amounts:
                account.payments[payment.unclaimed].append(payment)
                self.everyone.payments[payment.unclaimed].append(payment)
        if receivable.balance:
            account.open.append(receivable)
            self._index_balance(receivable)
        elif receivable.position.state == "credit_note" and receivable.position.balance:
            account.credit_notes.append(receivable.position)

    def _index_balance(self, receivable: Receivable) -> None:
        if receivable.balance in self._amounts:
            self.accounts[receivable.invoice.customer].balances[receivable.balance].append(receivable)
            self.everyone.balances[receivable.balance].append(receivable)


def sets_making(amount: int, receivables: list[Receivable]) -> list[list[Receivable]]:
    found = adding_up_to(amount, [receivable.balance for receivable in receivables])
    return [[receivables[index] for index in indexes] for indexes in found]


def numbers_of(receivables: Iterable[Receivable]) -> str:
    return listed([receivable.invoice.invoice_number for receivable in receivables], 3)


def payable(position: Position) -> int:
    """What a deposit can still pay: also what was written off, or all of it where the books track no payment."""
    if position.state in NOT_INVOICED:
        return 0
    if position.outstanding is None:
        return max(0, position.invoice.total_cents - position.credited)
    return position.outstanding or position.written_off


def _marked_paid(position: Position) -> int:
    """What a status of paid closes beyond the invoice's entries."""
    unexplained = position.invoice.total_cents - position.credited - position.written_off - (position.paid or 0)
    return max(0, unexplained)


def _add_payments(receivable: Receivable, since: dt.date, claimed: Sequence[Entry]) -> None:
    position, entries = receivable.position, receivable.invoice.all_payments()
    undated = _marked_paid(position) if position.state == "paid" and position.balance != 0 else 0
    payments = []
    for entry in entries:
        if entry.date is None:
            undated += entry.amount_cents
        elif entry.amount_cents > 0 and entry.date >= since:
            payments.append(Payment(receivable, entry.date, entry.amount_cents))
    if len(entries) > 1 and payments:
        payments.sort(key=lambda payment: (payment.date, payment.unclaimed))
        _mark_bounces(payments, entries)
    if undated > 0:
        payments.append(Payment(receivable, None, undated))
    for claim in claimed:
        _take_off(claim, payments)
    receivable.payments = tuple(payments)


def _take_off(claim: Entry, payments: list[Payment]) -> None:
    """From that day's payments, and first from one of just its amount."""
    same_day = [payment for payment in payments if payment.date == claim.date]
    same_day.sort(key=lambda payment: payment.unclaimed != claim.amount_cents)
    for payment, share in filled(((one, one.unclaimed) for one in same_day), claim.amount_cents):
        payment.unclaimed -= share


def _mark_bounces(payments: list[Payment], entries: tuple[Entry, ...]) -> None:
    """Each undoes the latest payment of its amount."""
    for day, amount in sorted((one.date, -one.amount_cents) for one in entries if one.date and one.amount_cents < 0):
        equal = [one for one in payments if one.unclaimed == amount and (one.date or day) <= day and not one.bounced_on]
        if equal:
            equal[-1].bounced_on = day
