"""Deciding the deposits, the best evidence first, so that a guess never takes what a surer deposit needs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from invoice_cli.ledger.catching_up import USUAL_LAG, filled
from invoice_cli.ledger.money import Money
from invoice_cli.matching import recorded
from invoice_cli.matching.by_amount import propose_by_amount
from invoice_cli.matching.by_number import propose_by_number
from invoice_cli.matching.by_payer import propose_by_payer
from invoice_cli.matching.clues import Clues
from invoice_cli.matching.proposal import Proposal, shortlist
from invoice_cli.matching.receivables import Payment, Receivable, Receivables, numbers_of
from invoice_cli.matching.results import Allocation, Candidate, Match, Verdict
from invoice_cli.matching.tolerances import MOST_SEARCHED, is_unusual


class Rounds:
    def __init__(self, deposits: list[Clues], receivables: Receivables) -> None:
        self._receivables = receivables
        self._waiting = dict.fromkeys(sorted(deposits, key=_trust))  # an ordered set
        self._decided: dict[Clues, Match] = {}
        self._loosely_recorded: list[Clues] = []  # by a payment with a distant date or none, or a name that several fit
        self._quotes = Counter(receivable for clues in deposits for receivable in clues.quoted)
        self._amounts_from: dict[tuple[str, ...], Counter[int]] = defaultdict(Counter)  # of those still waiting
        for clues in deposits:
            self._amounts_from[clues.payer.customers][clues.entry.amount] += 1

    def decide(self) -> dict[Clues, Match]:
        """One certain match can make another certain, so rounds go on until one decides nothing.

        That is also why matching again, with the certain payments in the books, finds nothing new.
        """
        due = list(self._waiting)
        while due:
            decided_before = len(self._decided)
            self._record_what_the_books_hold(due)
            self._accept_certain(due)
            due = self._affected_by(list(self._decided.values())[decided_before:])
        self._question_loose_records()
        self._accept_the_rest()
        return self._decided

    def _affected_by(self, matches: list[Match]) -> list[Clues]:
        """A customer's deposit with no number turns only on that customer's other deposits."""
        moved = {customer for match in matches for customer in match.customers}
        return [
            clues
            for clues in (self._waiting if matches else ())
            if clues.mentions or not clues.payer.customers or not moved.isdisjoint(clues.payer.customers)
        ]

    def _record_what_the_books_hold(self, due: list[Clues]) -> None:
        for find in (recorded.on_named_invoices, recorded.on_payers_account):
            self._record_each(due, partial(find, lag=recorded.SAME_DAY))
            self._record_each(due, partial(find, lag=USUAL_LAG))
        self._record_sums()
        self._record_each(due, recorded.on_settled_invoices)
        self._record_each(due, partial(recorded.with_nothing_open_to_fit, quotes=self._quotes))
        self._record_each(due, partial(recorded.by_day_and_amount, everyone=self._receivables.everyone))

    def _record_each(self, due: list[Clues], find: Callable[[Clues], Sequence[Payment]]) -> None:
        for clues in due:
            if clues in self._waiting and (payments := find(clues)):
                self._record(clues, payments)

    def _record_sums(self) -> None:
        quoting: dict[Receivable, list[Clues]] = defaultdict(list)
        for clues in self._waiting:
            if len(clues.quoted) == 1 and 0 < len(clues.quoted[0].payments) <= MOST_SEARCHED:
                quoting[clues.quoted[0]].append(clues)
        for receivable, deposits in quoting.items():
            for payment in receivable.payments:
                waiting = sorted(
                    (clues for clues in deposits if clues in self._waiting), key=lambda one: one.entry.date
                )
                for clues in recorded.in_one_sum(payment, waiting, self._receivables.statement_start):
                    self._record(clues, [payment])

    def _record(self, clues: Clues, payments: Sequence[Payment]) -> None:
        shares: Counter[Receivable] = Counter()
        for payment, share in filled([(one, one.unclaimed) for one in payments], clues.entry.amount):
            payment.unclaimed -= share
            shares[payment.receivable] += share
        day = payments[0].date
        reason = f"The books hold this payment, dated {day}." if day else "The books show this as paid, with no date."
        if excess := clues.entry.amount - shares.total():
            reason += f" It is {Money(excess, clues.entry.currency)} more than they show."
        allocations = tuple(_allocation(receivable, share) for receivable, share in shares.items())
        is_near = all(payment.date and abs(payment.date - clues.entry.date) <= USUAL_LAG for payment in payments)
        if not is_near or (len(clues.payer.customers) > 1 and not clues.quoted):
            self._loosely_recorded.append(clues)
        self._finish(clues, Match(clues.original, "recorded", reason, allocations))

    def _question_loose_records(self) -> None:
        """Only now is it known which invoices the certain matches leave open."""
        for clues in self._loosely_recorded:
            if rivals := recorded.open_invoices_it_fits(clues):
                match = self._decided[clues]
                match.reason += f" It could also be new money for {numbers_of(rivals)}."
                match.candidates = tuple(Candidate(one.invoice, one.balance) for one in shortlist(rivals))
                match.may_be_booked_on = tuple(allocation.invoice for allocation in match.allocations)

    def _accept_certain(self, due: list[Clues]) -> None:
        for clues in sorted(filter(self._waiting.__contains__, due), key=_exact_quotes_first):
            if not clues.quoted and clues.may_be_a_part():
                continue  # no search for sums could make it certain
            proposal = self._propose(clues)
            if proposal.is_certain:
                self._accept(clues, proposal, "certain")

    def _accept_the_rest(self) -> None:
        """Exact amounts choose first. Nothing here is certain, as it may rest on an earlier guess."""
        for only_exact in (True, False):
            for clues in sorted(self._waiting, key=_exact_quotes_first):
                proposal = self._propose(clues)
                if proposal.is_certain:
                    proposal.doubt = "That holds if the other likely matches do."
                if not only_exact or _is_exact(clues, proposal):
                    self._accept(clues, proposal, "likely" if proposal.shares else "unmatched")

    def _propose(self, clues: Clues) -> Proposal:
        if clues.quoted:
            return propose_by_number(clues)
        proposal = propose_by_payer(clues) if clues.accounts else propose_by_amount(clues, self._receivables.everyone)
        if proposal.is_certain:
            proposal.doubt = self._competition(clues, proposal)
        return proposal

    def _competition(self, clues: Clues, proposal: Proposal) -> str:
        if any(self._quotes[receivable] for receivable, _ in proposal.shares):
            return "Another deposit quotes the invoice."
        if clues.accounts and self._amounts_from[clues.payer.customers][clues.entry.amount] > 1:
            return "The payer sent this amount more than once."
        return ""

    def _accept(self, clues: Clues, proposal: Proposal, verdict: Verdict) -> None:
        booked = () if verdict == "certain" else recorded.invoices_that_may_hold(clues, proposal)
        for receivable, share in proposal.shares:
            self._receivables.pay(receivable, share)
        allocations = tuple(_allocation(receivable, share) for receivable, share in proposal.shares)
        candidates = tuple(Candidate(one.invoice, one.balance) for one in proposal.candidates)
        reason = f"{proposal.reason} {proposal.doubt}".strip()
        foreign = tuple(receivable.invoice for receivable in clues.quoted_in_another_currency())
        match = Match(clues.original, verdict, reason, allocations, candidates)
        match.in_another_currency, match.may_be_booked_on = foreign, booked
        self._finish(clues, match)

    def _finish(self, clues: Clues, match: Match) -> None:
        del self._waiting[clues]
        self._decided[clues] = match
        match.customers = _customers(clues, match)
        if clues.entry is not clues.original:
            match.is_as_sent = True
            match.reason += f" The payer sent {Money(clues.entry.amount, clues.entry.currency)} {clues.entry.currency}."
        self._amounts_from[clues.payer.customers][clues.entry.amount] -= 1
        for receivable in clues.quoted:
            self._quotes[receivable] -= 1


def _customers(clues: Clues, match: Match) -> tuple[str, ...]:
    """A stranger's money is no customer's just because an invoice has its amount, unless that is an unusual one."""
    invoices = [one.invoice for one in clues.quoted] + [one.invoice for one in match.allocations]
    if not clues.payer.is_named or is_unusual(clues.entry.amount):
        invoices += [candidate.invoice for candidate in match.candidates]
    return tuple(
        sorted({*clues.payer.customers, *clues.others, *(invoice.customer for invoice in invoices if invoice.customer)})
    )


def _trust(clues: Clues) -> int:
    """Lower goes first. Sorts are stable, so equals stay in order of date."""
    if clues.quoted:
        return 0 if clues.is_payer_of(clues.quoted[0]) else 1
    if clues.payer.is_sure:
        return 2
    return 3 if clues.accounts or clues.hinted else 4


def _exact_quotes_first(clues: Clues) -> int:
    return 0 if clues.quoted_balance() == clues.entry.amount else 1


def _is_exact(clues: Clues, proposal: Proposal) -> bool:
    """A quoted number is as good as an exact amount."""
    owed = sum(receivable.balance for receivable, _ in proposal.shares)
    return bool(proposal.shares) and (owed == clues.entry.amount or bool(clues.quoted))


def _allocation(receivable: Receivable, share: int) -> Allocation:
    paid_to_date = (receivable.position.paid or 0) + receivable.allocated
    return Allocation(receivable.invoice, share, receivable.balance, paid_to_date)
