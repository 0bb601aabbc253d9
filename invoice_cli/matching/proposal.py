"""One reading of a deposit, and the doubts that keep any reading from being certain."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec import Struct

from invoice_cli.ledger.catching_up import USUAL_LAG, filled, is_close
from invoice_cli.ledger.money import Money
from invoice_cli.matching.clues import Clues
from invoice_cli.matching.receivables import Payment, Receivable, numbers_of

_MOST_CANDIDATES = 12


class Proposal(Struct, gc=False):
    """Certain where it has shares and no doubt, likely with a doubt, and unmatched with no shares."""

    reason: str
    shares: Sequence[tuple[Receivable, int]] = ()
    doubt: str = ""
    candidates: Sequence[Receivable] = ()

    @property
    def is_certain(self) -> bool:
        return bool(self.shares) and not self.doubt


def undecided(reason: str, candidates: Iterable[Receivable] = ()) -> Proposal:
    return Proposal(reason, candidates=shortlist(candidates))


def paying(
    clues: Clues, receivables: Sequence[Receivable], signs: str, doubt: str = "", rivals: Iterable[Receivable] = ()
) -> Proposal:
    """Fills each balance in turn, for as long as the deposit lasts."""
    shares = filled([(one, one.balance) for one in receivables], clues.entry.amount)
    for receivable, share in with_excess(shares, clues):
        doubt = doubt or _doubt_about(receivable, share, clues)
    difference = _difference(clues, sum(receivable.balance for receivable in receivables))
    doubt = clues.caution or doubt or _quotes_another_reference(clues, receivables) or _entered_elsewhere(clues)
    return Proposal(f"{signs} {difference}".strip(), shares, doubt, shortlist(rivals))


def with_excess(shares: Sequence[tuple[Receivable, int]], clues: Clues) -> list[tuple[Receivable, int]]:
    """What the books would show on each invoice for this deposit, had they entered it: the last takes any excess."""
    excess = clues.entry.amount - sum(share for _, share in shares)
    return [*shares[:-1], *((receivable, share + excess) for receivable, share in shares[-1:])]


def equal_balances(clues: Clues) -> list[Receivable]:
    """The payer's open invoices of just this amount."""
    return [receivable for account in clues.accounts for receivable in account.owing_exactly(clues.entry)]


def equal_payments(clues: Clues) -> list[Payment]:
    """The payer's payments of just this amount, which no other deposit explains."""
    return [payment for account in clues.accounts for payment in account.payments_equal_to(clues.entry)]


def shortlist(candidates: Iterable[Receivable]) -> list[Receivable]:
    return list(dict.fromkeys(islice(candidates, _MOST_CANDIDATES)))


def _difference(clues: Clues, owed: int) -> str:
    deposit = clues.entry
    if deposit.amount == owed:
        return ""
    gap = Money(abs(owed - deposit.amount), deposit.currency)
    if deposit.amount > owed:
        return f"It is {gap} more than is owed."
    if is_close(deposit.amount, owed):
        return f"It is {gap} short, which may be a bank fee."
    return f"It is a part payment, and leaves {gap} open."


def _doubt_about(receivable: Receivable, share: int, clues: Clues) -> str:
    invoice, position = receivable.invoice, receivable.position
    if not invoice.invoice_number:
        return "The invoice has no number."
    if not receivable.is_issued_by(clues.entry.date):
        return f"It arrived before {invoice.invoice_number} was issued."
    if position.state == "uncollectible":
        return f"The books have written {invoice.invoice_number} off."
    if position.state == "partial" and position.outstanding is None:
        return f"The books do not say how much of {invoice.invoice_number} is paid."
    if receivable.may_have_had(share):
        return f"The books give only the balance of {invoice.invoice_number}, which may already be less this."
    if any(may_include(payment, share, clues) for payment in receivable.able_to_hold(clues.entry)):
        return f"It may be money that the books already show as paid on {invoice.invoice_number}."
    return ""


def may_include(payment: Payment, share: int, clues: Clues) -> bool:
    if is_close(share, payment.unclaimed):
        return True
    if payment.date is None:
        return share < payment.unclaimed and share != payment.receivable.balance
    return share < payment.unclaimed and clues.entry.date <= payment.date


def _quotes_another_reference(clues: Clues, chosen: Sequence[Receivable]) -> str:
    own = {mention.span for mention in clues.mentions if mention.receivable in chosen}
    others = [mention.receivable for mention in clues.mentions if mention.is_reference and mention.span not in own]
    others = [one for one in others if one in clues.quoted or one in clues.hinted]
    return f"It quotes the reference of {numbers_of(others)}." if others else ""


def _entered_elsewhere(clues: Clues) -> str:
    for payment in equal_payments(clues):
        if payment.is_within(USUAL_LAG, clues.entry):
            return f"The books hold an equal payment on {payment.receivable.invoice.invoice_number}."
    return ""
