"""Decisions on deposits, as entries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import date
from functools import cached_property
from heapq import nsmallest

from msgspec.structs import replace

from invoice_cli.errors import UsageError, listed
from invoice_cli.ledger.catching_up import filled, received
from invoice_cli.ledger.position import NOT_INVOICED, positions
from invoice_cli.ledger.records import Invoice
from invoice_cli.log.entries import DECISIONS, Deposit, Kind, LogEntry, Subject, entry_on, invoices_in, subject
from invoice_cli.log.review import Review, Share, excess_of, is_open
from invoice_cli.matching.receivables import payable
from invoice_cli.matching.results import Match
from invoice_cli.notation import currencies_agree

_MOST_RIVALS = 8


class Decisions:
    """Made on one review. Once one is kept, what the review proposes for that customer may be out of date."""

    def __init__(self, review: Review) -> None:
        self.review, self._books, self._log = review, review.books, review.log
        self.kept: list[LogEntry] = []
        self._matches = {match.id: match for match in review.matches.deposits}
        self._touched: set[str | None] = set()  # the customers and the deposits of what was kept
        self._paid_since: Counter[str] = Counter()  # by invoice number

    def match_with(self, deposit_id: str) -> Match | None:
        return self._matches.get(deposit_id)

    def still_hold_for(self, deposit_id: str) -> bool:
        match = self.match_with(deposit_id)
        if not self.kept or match is None:
            return not self.kept
        offered = [one.invoice for one in match.allocations] + [one.invoice for one in match.candidates]
        return self._touched.isdisjoint([deposit_id, *match.customers, *(invoice.customer for invoice in offered)])

    def sure(self) -> list[LogEntry]:
        """Certain matches, and deposits that the books plainly hold, which date their payments."""
        plain = [m for m in self.review.matches.deposits if m.verdict in ("certain", "recorded") and not is_open(m)]
        return [self.as_proposed(match) for match in plain if match.allocations]

    def as_proposed(self, match: Match) -> LogEntry:
        if not match.allocations:
            advice = f"Name them, as in --accept {match.id}=NUMBER."
            raise UsageError(f"No invoice is proposed for the deposit {match.id}.", advice)
        shares = [(allocation.invoice, allocation.amount) for allocation in match.allocations]
        if match.verdict == "recorded":
            return self._payment(match, [], shares)
        shares[-1] = (shares[-1][0], shares[-1][1] + excess_of(match))
        return self._payment(match, shares, [])

    def as_paying(self, match: Match, invoices: Sequence[Invoice]) -> LogEntry:
        """It fills each balance in turn, and the last takes any excess. In another currency it pays them in full."""
        deposit, balances = match.deposit, [(invoice, self._balance(invoice)) for invoice in invoices]
        if not any(balance for _, balance in balances):
            self._require_room(match, invoices)
            return self.as_booked(match, invoices)
        if not all(currencies_agree(invoice.currency, deposit.currency) for invoice in invoices):
            return self._payment(match, [share for share in balances if share[1]], [])
        paid = [(invoice, invoice.paid_cents or 0) for invoice, balance in balances if not balance]
        booked = filled(paid, deposit.amount)
        left = deposit.amount - sum(amount for _, amount in booked)
        new = filled(balances, left)
        if new:
            new[-1] = (new[-1][0], new[-1][1] + left - sum(amount for _, amount in new))
        return self._payment(match, new, booked)

    def as_booked(self, match: Match, invoices: Sequence[Invoice]) -> LogEntry:
        """The books already hold it, so it adds nothing but a date."""
        amount, shows_paid = match.deposit.amount, self._books.reading.has_totals
        paid = [(one, (one.paid_cents or 0) if shows_paid else amount) for one in invoices]
        unclaimed = [(one, self.review.kept.unclaimed(one)) for one in invoices]
        shares = filled(unclaimed if sum(units for _, units in unclaimed) >= amount else paid, amount)
        if not shares:
            named = ", ".join(invoice.invoice_number for invoice in invoices)
            cause = f"The books show no payment on {named}." if named else f"No payment is proposed for {match.id}."
            raise UsageError(cause, f"Name the invoice that holds it, as in --booked {match.id}=NUMBER.")
        return self._payment(match, [], shares)

    def as_rejected(self, match: Match) -> LogEntry:
        return self._decision("rejected", match, [], match.customers[0] if len(match.customers) == 1 else None)

    def as_checked(self, deposit_id: str) -> LogEntry:
        """Only for what is queried now: another trouble may come later."""
        troubles = tuple(one.name for one in self.review.recall.conflicts() if one.deposit.id == deposit_id)
        decision = self.review.decisions[deposit_id]
        return replace(
            decision, kind="checked", date=self.review.today, rivals=(), equally_paid=None, troubles=troubles
        )

    def reversals(self) -> list[LogEntry]:
        """With these, the kept deposits that have bounced stop counting."""
        return [self.review.kept.as_reversed(payment, self.review.today) for payment in self.review.bounced]

    def keep(self, decisions: list[LogEntry]) -> None:
        """But not one on a deposit that another command has decided meanwhile."""
        with self._log.writing() if decisions else nullcontext():
            for entry in decisions:
                token = entry.token or ""
                earlier = self.review.decisions.get(token) or self.review.set_aside.get(token)
                latest = [one.id for one in self._log.with_token(token) if one.kind in DECISIONS][-1:]
                if latest == ([earlier.id] if earlier else []):
                    self._log.record(entry, ends=[earlier] if earlier and entry.kind != "checked" else [])
                    self._note_kept(entry, token)

    def _note_kept(self, entry: LogEntry, deposit_id: str) -> None:
        self.kept.append(entry)
        match = self.match_with(deposit_id)
        self._touched.update([deposit_id, *(match.customers if match else ())])
        for share, invoice in invoices_in(entry, self._books):
            self._touched.add(invoice.customer)
            self._paid_since[invoice.invoice_number] += 0 if share.paid_before is None else share.amount

    def _require_room(self, match: Match, invoices: Sequence[Invoice]) -> None:
        """Only the books can say whether a second payment is given back or put to other invoices."""
        is_repeat = match.id in self.review.matches.repeats
        if not is_repeat and all(one.paid_cents and not self.review.kept.unclaimed(one) for one in invoices):
            named = listed([one.invoice_number for one in invoices])
            cause = f"Another deposit has paid {named}. Enter this one in your books, or name what else it pays."
            raise UsageError(cause, f"If it was refunded, use --reject {match.id}.")

    def _balance(self, invoice: Invoice) -> int:
        [position] = positions([self.review.ledger.by_number[invoice.invoice_number]], date.max, date.max)
        if position.state in NOT_INVOICED:
            raise UsageError(f"{invoice.invoice_number} is a {position.state.replace('_', ' ')}, which nobody pays.")
        return max(0, payable(position) - self._paid_since[invoice.invoice_number])

    def _payment(self, match: Match, new: list[Share], booked: list[Share]) -> LogEntry:
        subjects = [self._share(*share) for share in new]
        subjects += [replace(self._share(*share), paid_before=None) for share in booked]
        entry = self._decision("payment", match, subjects, [*new, *booked][0][0].customer)
        own, least = {subject.number for subject in subjects}, min((amount for _, amount in new), default=0)
        others = [pair for pair in self._owing[entry.customer] if pair[0].invoice_number not in own] if new else []
        rivals = nsmallest(
            _MOST_RIVALS, (pair for pair in others if pair[1] >= least), key=lambda pair: pair[1] != least
        )
        equally_paid = self.review.kept.equal_payments.numbers(entry) if new else None
        return replace(entry, rivals=tuple(self._share(*pair) for pair in rivals), equally_paid=equally_paid)

    def _share(self, invoice: Invoice, amount: int) -> Subject:
        own = self._books.by_number[invoice.invoice_number]
        return replace(subject(own, self._books), amount=amount, paid_before=received(own), total=own.total_cents)

    @cached_property
    def _owing(self) -> dict[str | None, list[Share]]:
        """Each customer's open invoices, with their balances."""
        owing = defaultdict(list)
        for position in positions(self.review.ledger.invoices, date.max, date.max):
            if position.outstanding:
                owing[position.invoice.customer].append((position.invoice, position.outstanding))
        return owing

    def _decision(self, kind: Kind, match: Match, subjects: list[Subject], customer: str | None) -> LogEntry:
        seen = match.deposit
        deposit = Deposit(seen.date, seen.amount, seen.currency, seen.party, seen.reference)
        return replace(
            entry_on(self._books, customer, kind, self.review.today, subjects), token=match.id, deposit=deposit
        )
