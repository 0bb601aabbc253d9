"""What a deposit says about itself: who paid, and which invoices it names."""

import re
from collections import Counter
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.identity import number_parts
from invoice_cli.ledger.records import Ledger
from invoice_cli.matching.book_references import BookReferences
from invoice_cli.matching.invoice_numbers import Clarity, Mention, Numbers, without_overlaps
from invoice_cli.matching.payers import Payer, Payers
from invoice_cli.matching.receivables import CustomerBooks, Receivable, Receivables, oldest_first
from invoice_cli.matching.reference import Reference
from invoice_cli.matching.tolerances import MOST_SEARCHED
from invoice_cli.text import fold

_DIGIT = re.compile(r"\d")


class Clues(Struct, eq=False, gc=False):
    original: BankEntry  # as the statement has it
    entry: BankEntry  # in the money that it is matched in
    payer: Payer
    accounts: list[CustomerBooks]  # of the payer, or failing that of the quoted invoices
    reference: Reference
    mentions: list[Mention]
    quoted: list[Receivable]  # named beyond doubt
    hinted: list[Receivable]  # digits that count only where the amount agrees
    related: list[CustomerBooks]  # with no other account: those of customers who share a word with the deposit
    others: tuple[str, ...] = ()  # customers besides the payer whom it names, or may name
    caution: str = ""  # why it cannot be certain, whatever it pays

    def is_payer_of(self, receivable: Receivable) -> bool:
        return receivable.invoice.customer in self.payer.customers

    def owing(self) -> list[Receivable]:
        """The payer's open invoices that it could pay."""
        return [receivable for account in self.accounts for receivable in account.owing(self.entry)]

    def open_hinted(self) -> list[Receivable]:
        return [one for one in self.hinted if one.balance and one.could_be_paid_by(self.entry)]

    def may_be_a_part(self) -> bool:
        """Whether the payer owes more than this on one invoice."""
        entry = self.entry
        searched = (one for account in self.accounts for one in account.open[:MOST_SEARCHED])
        return any(one.balance > entry.amount and one.could_be_paid_by(entry) for one in searched)

    def quotes_open_invoice(self) -> bool:
        return self.quoted_balance() > 0

    def quoted_balance(self) -> int:
        return sum([receivable.balance for receivable in self.quoted])

    def quoted_in_another_currency(self) -> list[Receivable]:
        """Open invoices that it seems to pay, though nothing says how much of them."""
        return [one for one in self.quoted if one.balance and not one.takes_currency_of(self.entry)]

    def writes_out(self, receivable: Receivable) -> bool:
        """Whether it has more than some digits of the invoice's number."""
        number = receivable.number
        own = [mention for mention in self.mentions if mention.receivable is receivable]
        return any(one.clarity == Clarity.WHOLE or self.reference.written[one.span.start] == number for one in own)

    def pointed_at(self, receivables: list[Receivable]) -> list[Receivable]:
        """Those whose digits it has or, failing that, those issued in a month that it names."""
        if hinted := [receivable for receivable in receivables if receivable in self.hinted]:
            return hinted
        months = self.reference.months()
        return [one for one in receivables if one.invoice.issue_date and one.invoice.issue_date.month in months]


class ClueFinder:
    def __init__(self, ledger: Ledger, receivables: Receivables) -> None:
        self._accounts = receivables.accounts
        self._numbers = Numbers(receivables.all)
        self._references = BookReferences(receivables.all)
        self._currencies = ledger.currencies
        names = [(ledger.identities.customer(customer).name, customer) for customer in self._accounts if customer]
        self._payers = Payers(names + [pair for pair in ledger.spellings.items() if pair[1] in self._accounts])

    def clues_in(self, entry: BankEntry) -> Clues:
        payer = self._payers.identify(entry.party, entry.reference)
        reference = Reference(_searched_text(entry, payer))
        found = self._numbers.mentioned_in(reference, payer.customers)
        mentions = [mention for mention in found if not _is_part_of_name(mention, reference, payer)]
        if references := self._references.mentioned_in(reference):
            numbers = {(mention.receivable, mention.span) for mention in mentions}
            mentions = without_overlaps(
                mentions + [one for one in references if (one.receivable, one.span) not in numbers]
            )
        quoted, hinted = _sort_mentions(mentions, payer)
        customers = payer.customers or sorted({one.invoice.customer for one in quoted if one.invoice.customer})
        accounts = [self._accounts[customer] for customer in customers]
        text = f"{entry.party}; {entry.reference}"
        namesakes = [] if accounts else self._payers.sharing_a_rare_word(text)
        related = [self._accounts[customer] for customer in namesakes]
        clues = Clues(entry, entry, payer, accounts, reference, mentions, quoted, hinted, related)
        if payer.customers and entry.party and not quoted:
            clues.others = tuple(sorted(self._payers.written_out_in(entry.reference).difference(payer.customers)))
            clues.caution = f"Its reference names {clues.others[0]}." if clues.others else ""
        elif namesakes and not (entry.party or payer.is_processor):
            clues.others = self._payers.opening_with_a_word_of(text, namesakes)
        return clues

    def count_as_sent(self, clues: Clues) -> None:
        """Makes it the amount that the payer sent, if that is in the currency that they were invoiced in."""
        entry = clues.entry
        owed = [currency for account in clues.accounts for currency in account.currencies]
        if entry.sent_currency in ([one.invoice.currency for one in clues.quoted] or owed or self._currencies):
            clues.entry = replace(entry, amount=entry.sent, currency=entry.sent_currency)


def _searched_text(entry: BankEntry, payer: Payer) -> str:
    """Some banks put the reference where the name belongs."""
    if not _DIGIT.search(entry.party) or (payer.is_sure and fold(entry.party) == fold(payer.customers[0])):
        return entry.reference
    return f"{entry.reference}; {entry.party}"


def _is_part_of_name(mention: Mention, reference: Reference, payer: Payer) -> bool:
    """As the 54 of Studio 54 is."""
    if len(mention.span) > 1:
        return False
    index = mention.span.start
    if not any(reference.written[index] in customer for customer in payer.customers):
        return False
    pairs = {(reference.part(index - 1), reference.parts[index]), (reference.parts[index], reference.part(index + 1))}
    return any(not pairs.isdisjoint(pairwise(number_parts(customer))) for customer in payer.customers)


def _sort_mentions(mentions: list[Mention], payer: Payer) -> tuple[list[Receivable], list[Receivable]]:
    """Digits alone count only for the payer's invoices, or for those of a customer whose number is written out."""
    if not mentions:
        return [], []
    whole = _unambiguous([mention for mention in mentions if mention.clarity == Clarity.WHOLE])
    customers: set[str | None] = set(payer.customers)
    customers = customers or {receivable.invoice.customer for receivable in whole}
    own = [mention for mention in mentions if mention.receivable.invoice.customer in customers]
    quoted = whole | _unambiguous([mention for mention in own if mention.clarity > Clarity.FAINT])
    hinted = {mention.receivable for mention in own}
    if not payer.is_sure and not quoted:
        hinted.update(mention.receivable for mention in mentions if mention.clarity > Clarity.FAINT)
    return sorted(quoted, key=oldest_first), sorted(hinted - quoted, key=oldest_first)


def _unambiguous(mentions: list[Mention]) -> set[Receivable]:
    if len(mentions) < 2:
        return {mention.receivable for mention in mentions}
    sharing = Counter(mention.span for mention in mentions)
    return {mention.receivable for mention in mentions if sharing[mention.span] == 1}
