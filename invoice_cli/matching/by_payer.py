"""Reading a deposit from a customer who quotes no number."""

from invoice_cli.ledger.catching_up import USUAL_LAG, is_close
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.matching.clues import Clues
from invoice_cli.matching.invoice_numbers import Clarity, quotes_unknown_number
from invoice_cli.matching.proposal import Proposal, equal_balances, paying, undecided
from invoice_cli.matching.receivables import Receivable, numbers_of, sets_making
from invoice_cli.matching.recorded import larger_payments, plausible_payments, undated_sum
from invoice_cli.matching.tolerances import MOST_SEARCHED, is_less_a_fee

_AGREE = "The payer and the amount agree."


def propose_by_payer(clues: Clues) -> Proposal:
    owing = clues.owing()
    if proposal := propose_exact(clues, owing):
        return proposal
    issued = [receivable for receivable in owing if receivable.is_issued_by(clues.entry.date)]
    if not issued:
        return undecided("No open invoice of the payer fits its amount, currency and date.", owing)
    return _near(clues, issued) or _part_payment(clues, issued)


def propose_exact(clues: Clues, owing: list[Receivable]) -> Proposal | None:
    """Only by an amount that agrees to the cent."""
    sums = [found for found in sets_making(clues.entry.amount, owing) if len(found) > 1]
    if equal := equal_balances(clues):
        return _one_invoice(clues, equal, sums)
    return _several_invoices(clues, sums, owing) if sums else None


def _one_invoice(clues: Clues, equal: list[Receivable], sums: list[list[Receivable]]) -> Proposal:
    best = equal
    if len(equal) > 1:
        best = clues.pointed_at(equal) or [one for one in equal if one.is_issued_by(clues.entry.date)]
    if len(best) != 1:
        return undecided("Several of the payer's invoices have this amount, and nothing tells them apart.", equal)
    rivals = [one for one in equal if one not in best] or [one for found in sums[:1] for one in found]
    doubt = f"It could also be {numbers_of(rivals)}." if rivals else _doubt(clues, best)
    return paying(clues, best, _AGREE, doubt, rivals)


def _several_invoices(clues: Clues, sums: list[list[Receivable]], owing: list[Receivable]) -> Proposal:
    best = sums
    if len(sums) > 1:
        best = [found for found in sets_making(clues.entry.amount, clues.pointed_at(owing)) if len(found) > 1]
    if len(best) != 1:
        return undecided("Several sets of the payer's invoices add up to it.", (one for found in sums for one in found))
    # What a fee has left open is seldom paid, and makes sums by chance.
    is_whole_account = best[0] == owing and not any(map(_is_left_by_a_fee, owing))
    doubt = _doubt(clues, best[0]) if is_whole_account else "The invoices were picked because they add up to it."
    return paying(clues, best[0], "The payer and the sum of the invoices agree.", doubt)


def _is_left_by_a_fee(receivable: Receivable) -> bool:
    total = receivable.invoice.total_cents
    return is_less_a_fee(total - receivable.balance, total)


def _doubt(clues: Clues, chosen: list[Receivable]) -> str:
    if len(clues.payer.customers) > 1:
        return "The name fits more than one customer."
    if not clues.payer.is_sure:
        return f"The name is like {chosen[0].invoice.customer}, but not the same."
    if payments := plausible_payments(clues):
        return f"The books hold an equal payment on {payments[-1].receivable.invoice.invoice_number}."
    if undated_sum(clues):
        return "Invoices that the books show as paid, with no date, also add up to it."
    # Another deposit may have been taken for that payment, and the two be the other way round.
    equal = [
        paid.date for one in chosen for paid in one.invoice.all_payments() if paid.amount_cents == clues.entry.amount
    ]
    if any(day is None or abs(day - clues.entry.date) <= USUAL_LAG for day in equal):
        return "The books show the same amount as paid on it."
    if any(len(account.open) > MOST_SEARCHED for account in clues.accounts):
        return "The payer has too many open invoices to rule out the others."
    larger = [one for one in clues.owing() if one.balance > clues.entry.amount]
    larger = larger or [payment.receivable for payment in larger_payments(clues)]
    if larger:
        return f"It could also be a part of {numbers_of(larger)}."
    return _doubt_from_reference(clues, chosen)


def _doubt_from_reference(clues: Clues, chosen: list[Receivable]) -> str:
    own = [mention for mention in clues.mentions if mention.receivable in chosen]
    spans = {mention.span for mention in own}
    if any(mention.clarity > Clarity.FAINT and mention.span not in spans for mention in clues.mentions):
        return "Its reference has the digits of another invoice."
    if quotes_unknown_number(clues.reference, own, chosen[0]):
        return "It quotes a number that is not in the books."
    return ""


def _near(clues: Clues, issued: list[Receivable]) -> Proposal | None:
    deposit = clues.entry
    near = [receivable for receivable in issued if is_close(deposit.amount, receivable.balance)]
    guesses = (
        ([one for one in issued if _is_instalment(deposit, one)], "It is the amount of an instalment."),
        (_less_a_credit_note(clues, issued), "It is the balance less a credit note."),
        ([one for one in near if is_less_a_fee(deposit.amount, one.balance)], "No other invoice is as near."),
        (near, "No other invoice is near this amount."),
    )
    for found, doubt in guesses:
        if len(found) == 1:
            return paying(clues, found, "The payer agrees.", doubt)
        if found:
            return undecided("Several of the payer's invoices are near this amount.", found)
    return None


def _is_instalment(deposit: BankEntry, receivable: Receivable) -> bool:
    instalments = receivable.position.instalments
    return bool(instalments) and any(part.outstanding == deposit.amount for part in instalments)


def _less_a_credit_note(clues: Clues, issued: list[Receivable]) -> list[Receivable]:
    notes = [note for account in clues.accounts for note in account.credit_notes]
    credits = {(note.invoice.currency, note.balance) for note in notes}
    return [one for one in issued if (one.invoice.currency, one.balance - clues.entry.amount) in credits]


def _part_payment(clues: Clues, issued: list[Receivable]) -> Proposal:
    larger = [receivable for receivable in issued if receivable.balance > clues.entry.amount]
    if clues.payer.is_sure and len(larger) == 1:
        return paying(clues, larger, "The payer agrees.", "No other invoice of the payer has room for it.")
    who = "is a customer" if clues.payer.is_sure else "is like a customer"
    return undecided(f"The payer {who}, but no invoice has this amount.", issued)
