"""What each customer can be chased for, and what must be left alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec.structs import replace

from invoice_cli.ledger.catching_up import filled
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.history import AtBank, Draft, History, Tone
from invoice_cli.ledger.money import Money
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import HELD_BACK, Invoice

NextStep = Literal["friendly", "firm", "final", "wait", "check", "decide"]
Why = Literal[
    "overdue",
    "pay_by_passed",
    "broken_promise",
    "letter_sent",
    "under_minimum",
    "unread_note",
    "open_deposit",
    "conflict",
    "final_notice_ran_out",
]
LETTERS: tuple[Literal["friendly", "firm", "final"], ...] = ("friendly", "firm", "final")


@dataclass
class Step:
    """What to do next about a customer. `steps.py` decides it."""

    name: NextStep = "friendly"
    why: Why = "overdue"
    on: date | None = None
    tone: Tone = "friendly"  # of their next letter, whenever it is written
    reminders_sent: int = 0  # about their oldest invoice still to chase
    sent_on: list[date] = field(default_factory=list)  # those of them whose day is known
    last_sent: date | None = None  # about anything
    broken_promise: date | None = None
    unread: list[Invoice] = field(default_factory=list)
    deposits: list[BankEntry] = field(default_factory=list)

    @property
    def is_newly_broken(self) -> bool:
        """They have not been reminded since they broke their promise."""
        return self.broken_promise is not None and (self.last_sent or date.min) <= self.broken_promise


class Hold(NamedTuple):
    """An amount that is not to be chased."""

    position: Position
    reason: str
    amount: int | None


@dataclass
class Debt:
    """What one customer owes in one currency."""

    currency: str | None
    late: list[Invoice] = field(default_factory=list)  # in the books, whether held or not
    overdue: list[Position] = field(default_factory=list)  # and not held, less what the bank shows; oldest first
    held: list[Hold] = field(default_factory=list)
    credit_notes: list[Position] = field(default_factory=list)
    overdue_amount: int = 0
    unapplied_credit: int = 0
    overpaid: int = 0

    @property
    def days_overdue(self) -> int:
        return (self.overdue[0].days_overdue or 0) if self.overdue else 0

    @property
    def to_chase(self) -> Money:
        return Money(max(0, self.overdue_amount - self.unapplied_credit), self.currency)

    def covered_by_credit(self) -> list[tuple[Position, int]]:
        """The oldest invoices, each with its share of the unapplied credit."""
        if not self.unapplied_credit:
            return []
        return filled(((position, position.overdue) for position in self.overdue), self.unapplied_credit)


@dataclass
class Account:
    """All that one customer owes. It has one step, since one letter covers every currency."""

    customer: str | None
    debts: list[Debt] = field(default_factory=list)  # the longest overdue first
    step: Step = field(default_factory=Step)

    @property
    def owing(self) -> list[Debt]:
        return [debt for debt in self.debts if debt.to_chase]

    @property
    def largest(self) -> Decimal:
        """To chase, in any one currency."""
        return max((debt.to_chase.decimal() for debt in self.debts), default=Decimal(0))

    @cached_property
    def late(self) -> list[Invoice]:
        return [invoice for debt in self.debts for invoice in debt.late]

    @cached_property
    def dunned(self) -> list[Invoice]:
        """Those that a letter lists, oldest first."""
        listed = _oldest_first(position for debt in self.owing for position in debt.overdue)
        return [position.invoice for position in listed]

    def needs_attention(self, debt: Debt) -> bool:
        """A deposit that nobody has confirmed must not make a debt vanish from the list."""
        is_at_bank = any(hold.reason in ("certain_deposit", "likely_deposit") for hold in debt.held)
        return bool(debt.to_chase or (self.step.deposits and is_at_bank))

    def urgency(self, debt: Debt) -> tuple[bool, bool, int, str, str]:
        """A broken promise, then what can be done today, then the longest overdue. Two currencies cannot be ranked."""
        is_waiting = self.step.name == "wait"
        return not self.step.is_newly_broken, is_waiting, -debt.days_overdue, self.customer or "", debt.currency or ""

    def asks_for(self, but: Collection[str] = ()) -> str:
        """A letter's total without these invoices, the same in every language."""
        amounts = []
        for debt in sorted(self.owing, key=lambda debt: debt.currency or ""):
            left_out = sum(one.overdue for one in debt.overdue if one.invoice.invoice_number in but) if but else 0
            if (units := debt.to_chase.units - left_out) > 0:
                amounts.append(Money(units, debt.currency).with_currency())
        return " + ".join(amounts)

    def bears_out(self, draft: Draft, today: date) -> bool:
        """Nothing was paid, promised, sent or found out since. An invoice that fell due can join the next letter."""
        numbers, drafted = {invoice.invoice_number for invoice in self.dunned}, set(draft.invoices)
        is_same_debt = drafted <= numbers and self.asks_for(but=numbers - drafted) == draft.asks_for
        return is_same_debt and self.step.name == draft.step and draft.pay_by >= today


def accounts_of(standing: Iterable[Position], history: History, today: date) -> list[Account]:
    """As yet without their steps."""
    debts: dict[str | None, dict[str | None, Debt]] = defaultdict(dict)
    unsettled = [position for position in standing if position.balance != 0]
    interest = _interest_paid(unsettled, history)
    for position in unsettled:
        own, currency = debts[position.invoice.customer], position.invoice.currency
        if currency not in own:
            own[currency] = Debt(currency)
        _file_under(own[currency], position, history, today)
        if interest:
            own[currency].overpaid -= interest.get(position.invoice.invoice_number, 0)
    accounts = [Account(customer, list(own.values())) for customer, own in debts.items()]
    for account in accounts:
        for debt in account.debts:
            debt.overdue = _oldest_first(debt.overdue)
        account.debts.sort(key=account.urgency)
    return accounts


def _interest_paid(unsettled: list[Position], history: History) -> dict[str, int]:
    """By the number of each overpaid invoice. That much of its excess was asked for, and is not offered back."""
    overpaid = [position for position in unsettled if (position.balance or 0) < 0]
    letters = history.letters_about([position.invoice for position in overpaid]) if overpaid else {}
    paid: dict[str, int] = {}
    left: dict[tuple[str | None, str | None, date, int], int] = {}  # of each letter's claim, on all its invoices
    for position in overpaid:
        invoice = position.invoice
        if sent := letters.get(invoice.invoice_number):
            letter = max(sent, key=lambda letter: letter.interest)
            claim = invoice.customer, invoice.currency, letter.date, letter.interest
            paid[invoice.invoice_number] = min(position.overpaid or 0, left.setdefault(claim, letter.interest))
            left[claim] -= paid[invoice.invoice_number]
    return paid


def _oldest_first(overdue: Iterable[Position]) -> list[Position]:
    by_number = sorted(overdue, key=attrgetter("invoice.invoice_number"))
    return sorted(by_number, key=attrgetter("days_overdue"), reverse=True)


def _file_under(debt: Debt, position: Position, history: History, today: date) -> None:
    if position.days_overdue:
        debt.late.append(position.invoice)
    if position.state == "credit_note":
        debt.credit_notes.append(position)
        debt.unapplied_credit += position.balance or 0
    elif position.outstanding == 0:
        debt.overpaid += position.overpaid or 0
    elif deposits := history.at_bank.get(position.invoice.invoice_number):
        position = _less_deposits(debt, position, deposits, today)
    if position.outstanding == 0:
        return
    if reason := _reason_to_hold(position, today):
        debt.held.append(Hold(position, reason, position.outstanding))
    elif position.days_overdue:
        debt.overdue.append(position)
        debt.overdue_amount += position.overdue


def _less_deposits(debt: Debt, position: Position, deposits: list[AtBank], today: date) -> Position:
    """A deposit holds back what it pays, and no more."""
    arrived = [deposit for deposit in deposits if deposit.has_paid_by(today)]
    if not arrived or not position.outstanding:
        return position
    invoice = position.invoice
    payments = (*invoice.all_payments(), *(deposit.payment for deposit in arrived))
    [rest] = positions([replace(invoice, payments=payments)], today, today)
    if (held := position.outstanding - (rest.outstanding or 0)) > 0:
        reason = "certain_deposit" if all(deposit.is_certain for deposit in arrived) else "likely_deposit"
        debt.held.append(Hold(position, reason, held))
    return rest


def _reason_to_hold(position: Position, today: date) -> str | None:
    invoice = position.invoice
    if invoice.chasing in HELD_BACK:
        return invoice.chasing
    if invoice.chasing == "promised" and (invoice.promised_date or today) >= today:  # a broken promise holds nothing
        return "promised"
    if position.outstanding is None:
        return "unknown_balance"
    return "no_due_date" if position.days_overdue is None else None
