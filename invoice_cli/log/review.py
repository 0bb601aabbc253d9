"""Statements beside the log: which deposits are decided, and what the rest hold back."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from functools import cached_property

from invoice_cli.errors import listed
from invoice_cli.ledger.catching_up import is_close
from invoice_cli.ledger.deposits import BankEntry, entry_order, identified
from invoice_cli.ledger.history import AtBank, Entered, History
from invoice_cli.ledger.position import positions
from invoice_cli.ledger.records import Entry, Invoice, Ledger
from invoice_cli.ledger.totals import grouped
from invoice_cli.log.database import Log
from invoice_cli.log.entries import DECISIONS, LogEntry, customer_in, fits, invoices_in
from invoice_cli.log.payments import conflict
from invoice_cli.log.recall import Recall
from invoice_cli.matching import match_deposits
from invoice_cli.matching.payers import names_in
from invoice_cli.matching.results import Allocation, Match, Matches
from invoice_cli.notation import currencies_agree

_RECENT = 100  # entries, among which to look for an invoice that has left the books
_MOST_PAID_FOR = 3  # words that have paid for more customers are the bank's own
Share = tuple[Invoice, int]


def is_open(match: Match) -> bool:
    """Only a person can decide it."""
    if match.verdict == "unmatched":
        return not match.deposit.is_return
    return match.verdict == "likely" or bool(match.may_be_booked_on)


class Review:
    """The statements' deposits, matched against the books and what was kept before."""

    def __init__(
        self,
        entries: list[BankEntry],
        books: Ledger,
        log: Log,
        today: date,
        anew: Collection[str] = (),
        recall: Recall | None = None,
    ) -> None:
        """The decisions on the deposits to be decided `anew` are set aside. A `recall` at hand spares making one."""
        self.books, self.log, self.today = books, log, today
        self.decisions = {entry.token or "": entry for entry in log.standing(*DECISIONS)}
        known = [entry.bank_entry() for entry in self.decisions.values()]
        self._seen = identified(entries, known)
        self.set_aside = {key: self.decisions.pop(key) for key in anew if key in self.decisions}
        payments = [entry for entry in self.decisions.values() if entry.kind == "payment"]
        self.recall = recall or Recall(books, log, today, payments)
        self.recall.kept.add(payments)
        self.ledger, self.kept = self.recall.ledger(), self.recall.kept
        # A deposit may bounce, or be decided anew, after its own statement was deleted.
        ids = {entry.id for entry in self._seen}
        deposits = [*self._seen, *(entry for entry in known if entry.id not in ids)]
        drops_paid = not all(fits(entry, books) for entry in (*payments[-_RECENT:], *log.latest("sent", _RECENT)))
        self.matches = match_deposits(deposits, self.ledger, self.decisions, self.kept.claimed, drops_paid=drops_paid)
        _recall_payers(self.matches.deposits, payments, books)
        undone = {reversal.undoes.id for reversal in self.matches.reversals if reversal.undoes}
        self.bounced = [entry for entry in payments if entry.token in undone]
        self.open = [match for match in self.matches.deposits if is_open(match) and match.id not in undone]
        self.decided = {entry.id: self.decisions[entry.id] for entry in self._seen if entry.id in self.decisions}

    @property
    def last_day(self) -> date | None:
        """Of the statements."""
        return self._seen[-1].date if self._seen else None

    def with_decided(self) -> Matches:
        """Every deposit of the statements. One that was kept is `recorded`, and one that was not is `unmatched`."""
        earlier = [self._as_match(entry, self.decided[entry.id]) for entry in self._seen if entry.id in self.decided]
        deposits = sorted([*self.matches.deposits, *earlier], key=lambda match: entry_order(match.deposit))
        return Matches(deposits, self.matches.reversals, self.matches.repeats)

    def _as_match(self, deposit: BankEntry, decision: LogEntry) -> Match:
        if decision.kind != "payment" or decision in self.bounced:
            reason = f"You rejected it on {decision.date}." if decision.kind == "rejected" else "It was reversed."
            return Match(deposit, "unmatched", reason)
        allocations = []
        for share, invoice in invoices_in(decision, self.books):
            [position] = positions([self.ledger.by_number[invoice.invoice_number]], date.max, date.max)
            allocations.append(Allocation(invoice, share.amount, position.outstanding or 0, position.paid or 0))
        return Match(deposit, "recorded", f"This match was kept on {decision.date}.", tuple(allocations))

    def add_to(self, history: History) -> None:
        """A deposit holds back what it pays. If a person must decide it, it also stops its customer's letter."""
        for match in self.matches.deposits:
            for invoice, amount in self._held_back(match):
                seen = AtBank(Entry(amount, match.deposit.date), match.verdict == "certain")
                history.at_bank.setdefault(invoice.invoice_number, []).append(seen)
        has_excess = [match for match in self.matches.deposits if match.verdict == "certain" and excess_of(match)]
        for match in [*self.open, *has_excess]:
            for customer in match.customers:
                history.open_deposits.setdefault(customer, []).append(match.deposit)
        history.conflicts = [one for one in history.conflicts if not (one.entered and self._explains(one.entered))]
        history.conflicts += [conflict(one, one.subjects[0], "bounced", self.books)[1] for one in self.bounced]

    def _explains(self, entered: Entered) -> bool:
        """Whether that payment has deposits of its own, which are not yet kept."""
        amounts = [one.amount for one in self._recorded_on[entered.invoice_number]]
        return any(is_close(amount, entered.amount) for amount in (*amounts, sum(amounts)))

    @cached_property
    def _recorded_on(self) -> dict[str, list[Allocation]]:
        recorded = (one for match in self.matches.deposits if match.verdict == "recorded" for one in match.allocations)
        return grouped(recorded, lambda one: one.invoice.invoice_number)

    def _held_back(self, match: Match) -> list[Share]:
        is_new_money = match.verdict == "certain" or (match.verdict == "likely" and not match.may_be_booked_on)
        shares = [(one.invoice, one.amount) for one in match.allocations] if is_new_money else []
        return shares + [(invoice, invoice.total_cents) for invoice in match.in_another_currency]


def _recall_payers(matches: list[Match], kept: list[LogEntry], books: Ledger) -> None:
    """A parent company or an owner who has paid for a customer may be paying for them again."""
    strangers = [match for match in matches if match.verdict == "unmatched" and not match.customers]
    if not strangers:
        return
    paid_for: dict[frozenset[str], set[str]] = defaultdict(set)
    for entry in kept:
        if customer := customer_in(entry, books):
            for name in names_in(entry.bank_entry(), customer):
                paid_for[name].add(customer)
    for match in strangers:
        known = (paid_for[name] for name in names_in(match.deposit))
        if customers := {customer for some in known if len(some) <= _MOST_PAID_FOR for customer in some}:
            match.customers = tuple(sorted(customers))
            match.reason = f"This payer has paid for {listed(sorted(customers))} before."


def excess_of(match: Match) -> int:
    """What it brings beyond its invoices. In another currency that cannot be told."""
    is_comparable = all(currencies_agree(one.invoice.currency, match.deposit.currency) for one in match.allocations)
    return match.unallocated if is_comparable else 0
