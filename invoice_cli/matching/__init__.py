"""Which invoices a statement's deposits pay. Pure: entries and a ledger in, verdicts with reasons out.

`clues` reads each deposit, `recorded` finds those that the books hold, `by_number`, `by_payer` and `by_amount`
propose readings for the rest, and `rounds` accepts them, the surest first.
"""

from collections.abc import Collection, Iterable

from invoice_cli.ledger.deposits import BankEntry, identified
from invoice_cli.ledger.records import Ledger
from invoice_cli.matching.clues import ClueFinder, Clues
from invoice_cli.matching.receivables import Claimed, Receivables
from invoice_cli.matching.repeats import find_repeats
from invoice_cli.matching.results import Candidate, Match, Matches
from invoice_cli.matching.reversals import Reversals
from invoice_cli.matching.rounds import Rounds


def match_deposits(
    entries: Iterable[BankEntry],
    ledger: Ledger,
    decided: Collection[str] = (),
    claimed: Claimed | None = None,
    drops_paid: bool = False,
) -> Matches:
    """Deposits whose ids are `decided` get no verdict, but a reversal may still be found to undo one.

    `claimed` has the parts of each invoice's payments that already have their deposit, by invoice number.
    `drops_paid` says that an invoice leaves these books once it is paid, so they may be ahead of the bank.
    """
    ordered = identified(entries)
    if not ordered:
        return Matches([], [])
    amounts = {amount for entry in ordered for amount in (entry.amount, entry.sent) if amount > 0}
    receivables = Receivables(ledger, ordered[0].date, amounts, claimed or {})
    finder = ClueFinder(ledger, receivables)
    money_in = [finder.clues_in(entry) for entry in ordered if entry.amount > 0]
    payments = [clues for clues in money_in if not clues.entry.is_return]
    repeats = find_repeats(money_in, decided)
    reversals = Reversals(payments, [entry for entry in ordered if entry.amount < 0], finder)
    waiting = [clues for clues in money_in if clues.entry.id not in decided]
    standing = [clues for clues in waiting if not clues.entry.is_return and clues not in reversals.undone]
    for clues in standing:
        if clues.entry.sent:
            finder.count_as_sent(clues)
        if not clues.quoted and (drops_paid or ledger.reading.open_items_only):
            clues.caution = clues.caution or "It may be for an invoice that has since left the list."
    found = Rounds(standing, receivables).decide()
    matches = [found.get(clues) or _no_payment(clues, reversals.undone.get(clues)) for clues in waiting]
    return Matches(matches, reversals.found, repeats)


def _no_payment(clues: Clues, reversal: BankEntry | None) -> Match:
    reason = f"It was reversed on {reversal.date}." if reversal else "It is a return, not a customer's payment."
    candidates = tuple(Candidate(receivable.invoice, receivable.balance) for receivable in clues.quoted)
    return Match(clues.entry, "unmatched", reason, candidates=candidates)
