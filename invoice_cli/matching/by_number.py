"""Reading a deposit that quotes invoice numbers."""

from invoice_cli.ledger.catching_up import is_close
from invoice_cli.matching.clues import Clues
from invoice_cli.matching.invoice_numbers import Clarity, quotes_unknown_number
from invoice_cli.matching.proposal import Proposal, equal_balances, paying, undecided
from invoice_cli.matching.receivables import Receivable, numbers_of, oldest_first, sets_making
from invoice_cli.matching.tolerances import is_less_a_fee

_NEVER_OWED = {"draft": "is a draft", "void": "is void", "credit_note": "is a credit note"}


def propose_by_number(clues: Clues) -> Proposal:
    deposit = clues.entry
    quoted = [one for one in clues.quoted if one.balance and one.takes_currency_of(deposit)]
    if not quoted:
        return _nothing_open(clues)
    owed = sum(receivable.balance for receivable in quoted)
    if clues.payer.customers and not any(map(clues.is_payer_of, quoted)):
        return _from_another_customer(clues, quoted, owed)
    if owed == deposit.amount:
        return _exact(clues, quoted)
    proposal = _with_more(clues, quoted, owed) if owed < deposit.amount else _with_fewer(clues, quoted)
    return proposal or _against_the_amount(clues, quoted) or _inexact(clues, quoted, owed)


def _exact(clues: Clues, quoted: list[Receivable]) -> Proposal:
    if clues.payer.customers:
        return paying(clues, quoted, "The number, the payer and the amount agree.")
    doubt = "It names no customer in the books." if _may_be_chance(clues) else ""
    return paying(clues, quoted, "The number and the amount agree.", doubt)


def _may_be_chance(clues: Clues) -> bool:
    """Someone else's digits, which nothing calls an invoice, may be a loan's or a claim's."""
    return clues.payer.is_named and not any(clues.reference.calls_an_invoice(one.span) for one in clues.mentions)


def _with_more(clues: Clues, quoted: list[Receivable], owed: int) -> Proposal | None:
    """The rest of the money may pay invoices that the reference cuts short or leaves out."""
    deposit = clues.entry
    settled = [one for one in clues.quoted if not one.balance]
    if deposit.amount - owed == sum(payment.unclaimed for one in settled for payment in one.able_to_hold(deposit)):
        doubt = f"The books already show that on {numbers_of(settled)}."
        return paying(clues, quoted, "The number agrees.", doubt)
    found = sets_making(deposit.amount - owed, clues.open_hinted())
    if len(found) == 1:
        return _exact(clues, quoted + found[0])
    others = [one for one in clues.owing() if one not in quoted]
    found = sets_making(deposit.amount - owed, others) or sets_making(deposit.amount - owed, _also_mentioned(clues))
    if not found:
        return None
    if len(found) == 1:
        doubt = f"The rest is the amount of {numbers_of(found[0])}."
        return paying(clues, quoted + found[0], "The number agrees.", doubt)
    rivals = (receivable for each in found for receivable in each)
    return paying(clues, quoted, "The number agrees.", "The rest fits several other invoices.", rivals)


def _also_mentioned(clues: Clues) -> list[Receivable]:
    """Open invoices of any customer whose digits it has, as one firm may pay for its sister."""
    mentioned = {mention.receivable for mention in clues.mentions if mention.clarity > Clarity.FAINT}
    unquoted = sorted(mentioned.difference(clues.quoted), key=oldest_first)
    return [one for one in unquoted if one.balance and one.could_be_paid_by(clues.entry)]


def _with_fewer(clues: Clues, quoted: list[Receivable]) -> Proposal | None:
    found = sets_making(clues.entry.amount, quoted)
    if not found:
        return None
    if len(found) > 1:
        return undecided("It covers only some of the invoices it quotes, and does not say which.", quoted)
    return paying(clues, found[0], "The number and the amount agree.", "It quotes other invoices too.")


def _against_the_amount(clues: Clues, quoted: list[Receivable]) -> Proposal | None:
    """Another invoice of just this amount suggests a slip in the number. An order's is not so easily mistaken."""
    rivals = [one for one in equal_balances(clues) if one.is_issued_by(clues.entry.date)]
    if not rivals or all(mention.is_reference for mention in clues.mentions):
        return None
    conflict = f"It quotes {numbers_of(quoted)}, but the amount is that of {numbers_of(rivals)}."
    return undecided(conflict, quoted + rivals)


def _inexact(clues: Clues, quoted: list[Receivable], owed: int) -> Proposal:
    if all(map(clues.is_payer_of, quoted)):
        return paying(clues, quoted, "The number and the payer agree.", _doubt_of_inexact(clues, quoted, owed))
    amount = clues.entry.amount
    if amount > 2 * owed or (_may_be_chance(clues) and not is_close(amount, owed)):
        return undecided(f"It has the number of {numbers_of(quoted)}, but neither its payer nor its amount.", quoted)
    return paying(clues, quoted, "The number agrees.", "Neither the payer nor the amount confirms it.")


def _doubt_of_inexact(clues: Clues, quoted: list[Receivable], owed: int) -> str:
    deposit, invoice = clues.entry, quoted[0].invoice
    if deposit.amount < owed and len(clues.quoted) > 1:
        return "It does not say how to share the money among the invoices it quotes."
    if not all(map(clues.writes_out, quoted)):
        return "Only the number's digits are quoted."
    if deposit.currency is None and invoice.currency is not None:
        return "The statement names no currency."
    if quotes_unknown_number(clues.reference, clues.mentions, quoted[0]):
        return "It also quotes a number that is not in the books."
    if deposit.amount > 2 * owed:
        return "Most of it is for something else."
    if not is_close(deposit.amount, owed) and _fits_other_invoices(clues, quoted):
        return "The amount also fits other invoices of the payer."
    return ""


def _fits_other_invoices(clues: Clues, quoted: list[Receivable]) -> bool:
    others = [one for one in clues.owing() if one not in quoted]
    amount = clues.entry.amount
    return any(is_less_a_fee(amount, one.balance) for one in others) or bool(sets_making(amount, others))


def _from_another_customer(clues: Clues, quoted: list[Receivable], owed: int) -> Proposal:
    conflict = f"It quotes {numbers_of(quoted)}, which is another customer's."
    own = equal_balances(clues)
    if owed == clues.entry.amount and not own:
        doubt = "The payer is another customer." if clues.payer.is_sure else "The payer is like another customer."
        return paying(clues, quoted, "The number and the amount agree.", doubt)
    if owed != clues.entry.amount and len(own) == 1:
        return paying(clues, own, "The payer and the amount agree.", conflict)
    return undecided(conflict, quoted + own)


def _nothing_open(clues: Clues) -> Proposal:
    """Payers reuse last month's reference, and quote invoices that were since replaced."""
    if foreign := clues.quoted_in_another_currency():
        currency = foreign[0].invoice.currency or "an unknown currency"
        reason = f"It quotes {numbers_of(foreign)}, in {currency}. With no exchange rate, check what it pays."
        return undecided(reason, clues.quoted + equal_balances(clues))
    first = clues.quoted[0]
    obstacle = f"It quotes {first.invoice.invoice_number}, which {_why_not_open(first, clues)}."
    own = equal_balances(clues)
    issued = [receivable for receivable in own if receivable.is_issued_by(clues.entry.date)]
    if len(issued or own) == 1 and first.takes_currency_of(clues.entry):
        return paying(clues, issued or own, "Another invoice of the customer fits the amount.", obstacle)
    return undecided(obstacle, clues.quoted + own)


def _why_not_open(receivable: Receivable, clues: Clues) -> str:
    state = receivable.position.state
    if not receivable.takes_currency_of(clues.entry):
        return f"is in {receivable.invoice.currency or 'an unknown currency'}"
    if state in _NEVER_OWED:
        return _NEVER_OWED[state]
    if receivable.allocated:
        return "another deposit pays, so it may have been paid twice"
    return "is already paid, so it may have been paid twice"
