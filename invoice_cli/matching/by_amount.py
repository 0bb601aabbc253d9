"""Reading a deposit that names no customer and writes out no number."""

from msgspec.structs import replace

from invoice_cli.matching.by_payer import propose_exact
from invoice_cli.matching.clues import Clues
from invoice_cli.matching.proposal import Proposal, paying, undecided
from invoice_cli.matching.receivables import AmountIndex, sets_making
from invoice_cli.matching.tolerances import is_less_a_fee, is_unusual


def propose_by_amount(clues: Clues, everyone: AmountIndex) -> Proposal:
    deposit = clues.entry
    if clues.payer.is_processor:
        return undecided("A card processor's payout is no one invoice.")
    hinted = clues.open_hinted()
    found = sets_making(deposit.amount, hinted)
    if len(found) == 1:
        doubt = "It names no customer in the books." if clues.payer.is_named else ""
        return paying(clues, found[0], "The number's digits and the amount agree.", doubt)
    related = replace(clues, accounts=clues.related)
    if clues.related and (proposal := propose_exact(related, related.owing())):
        return proposal
    near = [one for one in hinted if is_less_a_fee(deposit.amount, one.balance)]
    if len(near) == 1:
        return paying(clues, near, "The number's digits agree.", "Neither the payer nor the amount confirms it.")
    equal = everyone.owing_exactly(deposit)
    # Where the statement sets no payer apart, words that are no customer's may be no name at all.
    if len(equal) == 1 and (not clues.payer.is_named or (not deposit.party and is_unusual(deposit.amount))):
        return paying(clues, equal, "No other open invoice has this amount.", "It names no customer and no number.")
    if equal:
        return undecided("Only the amount agrees.", equal)
    if clues.others:
        return undecided(f"It may be from {clues.others[0]}, but no invoice has this amount.", related.owing())
    return undecided("Nothing in it points to a customer or an open invoice.", hinted)
