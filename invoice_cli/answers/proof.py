"""Whether a model's own words may be printed.

A bare question back to the user may. Anything else must be about single invoices, use only words that we know, and
have every claim proved. Nothing passes because it was not noticed.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from msgspec import Struct

from invoice_cli.answers.claims import CURRENCY_WORDS, Claims, NotProved
from invoice_cli.answers.figure import Figure, Unproved
from invoice_cli.answers.question_back import only_asks
from invoice_cli.answers.tokens import PADDED_ENDING, Token, meanings, scan
from invoice_cli.language.lexicon import Lexicon, holds_figure
from invoice_cli.text import excerpt, fold
from invoice_cli.tools.invoices import InvoiceDetail

_LONGEST_TEXT = 4_000
_INVOICE_WORDS = {"invoice", "factura", "facture", "rechnung", "fatura", "fattura"}
Invoices = Mapping[str, InvoiceDetail]  # by number


class Verdict(Struct):
    figures: list[Figure] = []
    unproved: Unproved | None = None
    has_figure: bool = False


def judge(text: str, invoices: Invoices, customers: Sequence[str], lexicon: Lexicon) -> Verdict:
    if len(text) > _LONGEST_TEXT:
        return Verdict(unproved=Unproved(excerpt(text), "too long to prove"))
    currencies = {word for words in CURRENCY_WORDS.values() for word in words.split() if word.isalpha()}
    currencies |= {invoice.currency.lower() for invoice in invoices.values() if invoice.currency}
    tokens = scan(text, lexicon, invoices, customers, currencies)
    has_figure = holds_figure(" ".join("x" if _is_a_name(token, tokens) else token.text for token in tokens), lexicon)
    try:
        if not has_figure and only_asks(text, customers, invoices):
            return Verdict(list(_invoice_numbers(tokens, invoices)))
        figures = list(dict.fromkeys(_prove(tokens, invoices, lexicon)))
        if not meanings(tokens, "label"):
            raise NotProved(excerpt(text), "it claims nothing that can be proved")
        return Verdict(figures)
    except NotProved as failure:
        return Verdict(unproved=Unproved(*failure.args), has_figure=has_figure)


def _is_a_name(token: Token, tokens: list[Token]) -> bool:
    """An invoice number of digits alone could be an amount or a count, unless it is marked as a number."""
    if token.kind != "invoice" or not token.text.isdigit() or PADDED_ENDING.fullmatch(token.text):
        return token.kind in ("invoice", "customer")
    before = next((earlier for earlier, later in pairwise(tokens) if later is token), None)
    return before is not None and (before.text == "#" or before.meaning in _INVOICE_WORDS)


def _invoice_numbers(tokens: list[Token], invoices: Invoices) -> Iterator[Figure]:
    customers = meanings(tokens, "customer")
    for token in tokens:
        if token.kind == "invoice":
            owner = invoices[token.meaning].customer
            if customers - {owner}:
                raise NotProved(token.text, "it stands beside another customer")
            yield Figure(token.text, token.meaning, "invoice_number", "get_invoice", token.meaning, owner)


def _prove(tokens: list[Token], invoices: Invoices, lexicon: Lexicon) -> Iterator[Figure]:
    for token in tokens:
        if token.kind == "other" or (token.kind == "invoice" and not _is_a_name(token, tokens)):
            raise NotProved(token.text, "a sentence must be plain, and about one invoice")
    invoice: InvoiceDetail | None = None
    for sentence in _split(tokens, "sentence_end"):
        _refuse_loose_wording(sentence)
        _require_direction(sentence, lexicon)
        named, proved = list(_invoice_numbers(sentence, invoices)), []
        for clause in _split(sentence, "clause_end"):
            # Or else the last that the words named. The question itself may be about more than one.
            invoice = next((invoices[number] for number in meanings(clause, "invoice")), invoice)
            if invoice is None:
                raise NotProved(_quoted(clause), "it does not say which invoice it is about")
            proved += Claims(invoice, lexicon).prove(clause)
        written = [token.text for token in sentence]
        yield from sorted(named + proved, key=lambda figure: written.index(figure.text))


def _refuse_loose_wording(sentence: list[Token]) -> None:
    """Sentences whose every figure can be right while the whole says something else."""
    text = _quoted(sentence)
    if len(meanings(sentence, "invoice")) > 1:
        raise NotProved(text, "it is about several invoices")
    for clause in _split(sentence, "clause_end"):
        has_own_subject = any(token.kind in ("amount", "date", "days", "invoice") for token in clause)
        if meanings(sentence, "amount") and meanings(clause, "label") and not has_own_subject:
            raise NotProved(text, "a label stands apart from the amount that it may describe")
        if meanings(clause, "label") > {"total"} and not meanings(sentence, "invoice"):
            raise NotProved(text, "a total that names no invoice may be of several")


def _require_direction(sentence: list[Token], lexicon: Lexicon) -> None:
    """A customer stands only in "Acme owes 999.00 on A-1" or in "A-1 (Acme)", and nobody else owes.

    Anywhere else the debt could run the other way, or be all of theirs.
    """
    rest = " ".join({"customer": "NAME", "invoice": "INVOICE"}.get(t.kind) or fold(t.text) for t in sentence)
    owes = "|".join(lexicon.owes)
    rest = re.sub(rf"^NAME (?:{owes}) (?=[^,;(]*INVOICE)|(?<=INVOICE) \( NAME \)", "", rest)
    if re.search(rf"NAME|\b(?:{owes})\b", rest):
        raise NotProved(_quoted(sentence), "it is not clear who owes whom")


def _quoted(tokens: list[Token]) -> str:
    return excerpt(" ".join(token.text for token in tokens))


def _split(tokens: list[Token], kind: str) -> list[list[Token]]:
    return [list(part) for is_end, part in groupby(tokens, lambda token: token.kind == kind) if not is_end]
