"""The books as matching uses them up: balances not yet paid, and payments not yet tied to a deposit."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import Entry, Invoice, Ledger
from invoice_cli.matching.combinations import adding_up_to
from invoice_cli.matching.tolerances import EARLIEST_ENTRY, EARLY_PAYMENT, may_be_same_currency

# Among more open invoices than this, a near amount or a sum fits by chance.
_MOST_SEARCHED = 200


class Receivable(Struct, eq=False, gc=False):
    invoice: Invoice
    position: Position
    balance: int
    allocated: int = 0
    payments: "tuple[Payment, ...]" = ()

    def takes_currency_of(self, deposit: BankEntry) -> bool:
        return may_be_same_currency(self.invoice.currency, deposit.currency)

    def is_issued_by(self, day: dt.date) -> bool:
        return self.invoice.issue_date is None or self.invoice.issue_date <= day

    def could_be_paid_by(self, deposit: BankEntry) -> bool:
        return self.takes_currency_of(deposit) and self.is_issued_by(deposit.date + EARLY_PAYMENT)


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
    return invoice.issue_date or invoice.due_date or dt.date.min, invoice.invoice_number, invoice.total_cents


class Account:
    """Some receivables, usually one customer's. Each index is built when it is first needed."""

    def __init__(self, receivables: list[Receivable]) -> None:
        self._receivables = receivables

    def owing(self, deposit: BankEntry) -> list[Receivable]:
        """The open invoices that the deposit could pay, or none where there are too many to search."""
        if len(self._open) > _MOST_SEARCHED:
            return []
        return [receivable for receivable in self._open if receivable.balance and receivable.could_be_paid_by(deposit)]

    def owing_exactly(self, deposit: BankEntry) -> Iterator[Receivable]:
        for receivable in self._by_balance.get(deposit.amount, ()):
            if receivable.balance == deposit.amount and receivable.could_be_paid_by(deposit):
                yield receivable

    def note_new_balance(self, receivable: Receivable) -> None:
        alike = self._by_balance[receivable.balance]
        if receivable not in alike:
            alike.append(receivable)

    def payments_equal_to(self, deposit: BankEntry) -> list[Payment]:
        alike = self._payments_by_amount.get(deposit.amount, ())
        return [payment for payment in alike if payment.unclaimed == deposit.amount and payment.could_hold(deposit)]

    @cached_property
    def payments_by_day(self) -> dict[dt.date | None, list[Payment]]:
        by_day = defaultdict(list)
        for payment in self._payments:
            by_day[payment.date].append(payment)
        return by_day

    @cached_property
    def credit_notes(self) -> list[Position]:
        everything = (receivable.position for receivable in self._receivables)
        return [position for position in everything if position.state == "credit_note" and position.balance]

    @cached_property
    def _open(self) -> list[Receivable]:
        return sorted((receivable for receivable in self._receivables if receivable.balance), key=oldest_first)

    @cached_property
    def _by_balance(self) -> defaultdict[int, list[Receivable]]:
        by_balance = defaultdict(list)
        for receivable in self._open:
            by_balance[receivable.balance].append(receivable)
        return by_balance

    @cached_property
    def _payments(self) -> list[Payment]:
        paid = sorted((receivable for receivable in self._receivables if receivable.payments), key=oldest_first)
        return [payment for receivable in paid for payment in receivable.payments]

    @cached_property
    def _payments_by_amount(self) -> dict[int, list[Payment]]:
        by_amount = defaultdict(list)
        for payment in self._payments:
            by_amount[payment.unclaimed].append(payment)
        return by_amount


class Receivables:
    def __init__(self, ledger: Ledger, statement_start: dt.date) -> None:
        """Every entry counts, whatever its date: a payment that the books hold for next week is still held."""
        self.statement_start = statement_start
        since = statement_start - EARLIEST_ENTRY
        self.all = [_receivable(position, since) for position in positions(ledger.invoices, dt.date.max, dt.date.max)]
        by_customer = defaultdict(list)
        for receivable in self.all:
            by_customer[receivable.invoice.customer].append(receivable)
        self.accounts = {customer: Account(receivables) for customer, receivables in by_customer.items()}
        self.everyone = Account(self.all)

    def pay(self, receivable: Receivable, amount: int) -> None:
        receivable.balance -= amount
        receivable.allocated += amount
        if receivable.balance:
            self.accounts[receivable.invoice.customer].note_new_balance(receivable)
            self.everyone.note_new_balance(receivable)


def sets_making(amount: int, receivables: list[Receivable]) -> list[list[Receivable]]:
    found = adding_up_to(amount, [receivable.balance for receivable in receivables])
    return [[receivables[index] for index in indexes] for indexes in found]


def numbers_of(receivables: Iterable[Receivable]) -> str:
    numbers = [receivable.invoice.invoice_number for receivable in receivables]
    return ", ".join(numbers) if len(numbers) <= 3 else f"{numbers[0]} and {len(numbers) - 1} more"


def _receivable(position: Position, since: dt.date) -> Receivable:
    invoice = position.invoice
    if position.state in ("draft", "void", "credit_note"):
        return Receivable(invoice, position, 0)
    if position.outstanding is None:
        balance = max(0, invoice.total_cents - position.credited)
    else:
        balance = position.outstanding or position.written_off
    receivable = Receivable(invoice, position, balance)
    if position.last_payment is None or position.last_payment >= since or _has_undated_money(position):
        receivable.payments = _payments(receivable)
    return receivable


def _has_undated_money(position: Position) -> bool:
    return any(entry.date is None for entry in position.invoice.payments or ()) or _marked_paid(position) > 0


def _marked_paid(position: Position) -> int:
    """What a status of paid closes beyond the invoice's entries."""
    if position.state != "paid":
        return 0
    return position.invoice.total_cents - position.credited - position.written_off - (position.paid or 0)


def _payments(receivable: Receivable) -> tuple[Payment, ...]:
    entries = receivable.invoice.all_payments()
    undated = max(0, _marked_paid(receivable.position))
    payments = []
    for entry in entries:
        if entry.date is None:
            undated += entry.amount_cents
        elif entry.amount_cents > 0:
            payments.append(Payment(receivable, entry.date, entry.amount_cents))
    if len(entries) > 1:
        payments.sort(key=lambda payment: (payment.date, payment.unclaimed))
        _mark_bounces(payments, entries)
    if undated > 0:
        payments.append(Payment(receivable, None, undated))
    return tuple(payments)


def _mark_bounces(payments: list[Payment], entries: tuple[Entry, ...]) -> None:
    bounces = sorted((entry.date, -entry.amount_cents) for entry in entries if entry.date and entry.amount_cents < 0)
    for day, amount in bounces:
        for payment in reversed(payments):
            if payment.date and payment.date <= day and payment.unclaimed == amount and not payment.bounced_on:
                payment.bounced_on = day
                break
