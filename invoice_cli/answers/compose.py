"""Who writes the answer, and which calls it gives an account of."""

import re

from msgspec import Struct

from invoice_cli.answers.account import account
from invoice_cli.answers.figure import Answer, Unproved
from invoice_cli.answers.proof import Verdict, judge
from invoice_cli.language.lexicon import lexicon_of, plain
from invoice_cli.ledger.money import Money
from invoice_cli.text import fold
from invoice_cli.tools import Call, dispatch
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.invoices import Difference, GetInvoice, InvoiceDetail, InvoiceList, get_invoice
from invoice_cli.tools.results import ToolError
from invoice_cli.tools.summary import Summary


class Findings(Struct):
    """What a question's calls have found."""

    question: str
    books: OpenBooks
    turns: list[list[Call]]  # the invoices that were looked up, and then the model's calls

    @property
    def calls(self) -> list[Call]:
        return [call for turn in self.turns for call in turn]

    def standing(self) -> list[Call]:
        """Without the failures that the model went on from, unless one was to be the answer and was not made again."""
        last = next(filter(None, reversed(self.turns)), [])
        kept = [call for call in self.calls if call.ok or call in last]
        mended = {call.tool for call in kept}
        return kept + [c for c in self.calls if c.is_the_answer and not c.is_malformed and c.tool not in mended]

    def told(self, calls: list[Call], words: str = "") -> Answer:
        asked = [call.answer_in for call in self.calls if call.answer_in]
        code = asked[-1] if asked else lexicon_of(self.question, words).code
        page = account(map(self._unless_made_up, calls), code, self.books.today)
        return Answer(page.text(), "program", page.figures)

    def restates_an_invoice(self, call: Call) -> bool:
        """A sum on an invoice's total that the user did not set. Its own balance is the better answer."""
        if not isinstance(call.value, Difference) or self._is_typed(call.value.paid):
            return False
        totals = [other.value.total_cents for other in self.calls if isinstance(other.value, InvoiceDetail)]
        return call.value.total.units in totals

    def _is_typed(self, amount: Money) -> bool:
        typed = {re.sub(r"\D", "", number).rstrip("0") for number in re.findall(r"\d(?:[., ]?\d)*", self.question)}
        return str(amount.units).rstrip("0") in typed

    def _unless_made_up(self, call: Call) -> Call:
        """What comes off may be supposed. What it comes off must be in the question, a result or the books."""
        if not isinstance(call.value, Difference):
            return call
        total = call.value.total
        results = [other.result for other in self.calls if not isinstance(other.value, Difference)]
        in_books = any(invoice.total_cents == total.units for invoice in self.books.ledger.invoices)
        if in_books or self._is_typed(total) or repr(str(total)) in repr(results):
            return call
        refusal = ToolError("made_up", "The amounts are in neither the question nor the books.")
        return Call(call.tool, call.arguments, refusal, call.for_model)


def by_program(findings: Findings) -> Answer:
    """The account of the calls that end a question, and of any earlier one that was marked as its answer."""
    standing = findings.standing()
    calls = [call for call in standing if call.is_the_answer or call in findings.turns[-1]]
    if all(isinstance(call.value, Difference) for call in calls):  # where its amounts came from follows it
        calls += standing
    return findings.told(sorted(_merge_customers(calls, findings.books), key=findings.restates_an_invoice))


def _merge_customers(calls: list[Call], books: OpenBooks) -> list[Call]:
    """Summaries that differ only in their customer are a comparison, and are told as one."""
    alike = [call for call in calls if isinstance(call.value, Summary) and call.value.filters.customer]
    names = dict.fromkeys(call.result["filters"]["customer"] for call in alike)
    rest = [{k: v for k, v in call.arguments.items() if v is not None and k != "customer"} for call in alike]
    if len(names) < 2 or any(own != rest[0] for own in rest) or rest[0].keys() & {"group_by", "compare_with"}:
        return calls
    together = dispatch(books, "summarize", rest[0] | {"customer": ";".join(names)})
    return [together, *(call for call in calls if call not in alike)] if together.ok else calls


def from_words(words: str, findings: Findings, *, may_ask_again: bool = False) -> Answer | Unproved:
    """Unproved, if the words may not stand and no result should take their place."""
    calls = [call for call in findings.standing() if call.is_the_answer or not findings.restates_an_invoice(call)]
    invoices, lexicon = _evidence(words, calls, findings.books), lexicon_of(words, findings.question)
    verdict = judge(words, invoices, findings.books.ledger.customers, lexicon)
    # An invoice that was looked up stands in for a wrong figure, but hardly for a refusal or an opinion.
    if not calls or (may_ask_again and verdict.unproved and not verdict.has_figure and calls[0].ok):
        return verdict.unproved or Answer(words, "model")
    if _is_enough(verdict, calls, is_about_one=[lookup.ok for lookup in findings.turns[0]] == [True]):
        return Answer(words, "model", verdict.figures)
    answer = findings.told(sorted(calls, key=lambda call: not call.is_the_answer), words)
    if verdict.unproved or not any(call.ok for call in calls):
        return Answer(answer.text, "program", answer.figures, replaced=True)
    return Answer(f"{words}\n\n{answer.text}", "both", [*verdict.figures, *answer.figures])


def _is_enough(verdict: Verdict, calls: list[Call], *, is_about_one: bool) -> bool:
    """Words that give the balance stand alone, if they leave out no invoice and no result that was asked for."""
    for call in calls:
        is_whole = _numbers_in(call) and not getattr(call.value, "truncated", False)
        if call.is_the_answer or not (is_whole or is_about_one):
            return False
    stated = {figure.invoice_number for figure in verdict.figures if figure.field == "outstanding"}
    return bool(stated) and stated == {number for call in calls for number in _numbers_in(call)}


def _numbers_in(call: Call) -> set[str]:
    if isinstance(call.value, InvoiceList):
        return {row.invoice_number for row in call.value.invoices}
    return {call.value.invoice_number} if isinstance(call.value, InvoiceDetail) else set()


def _evidence(words: str, calls: list[Call], books: OpenBooks) -> dict[str, InvoiceDetail]:
    """The invoices that were fetched, or that a result lists and the words name."""
    written = fold(plain(words))
    fetched = {call.value.invoice_number for call in calls if isinstance(call.value, InvoiceDetail)}
    numbers = fetched | {number for call in calls for number in _numbers_in(call) if fold(number) in written}
    return {number: get_invoice(books, GetInvoice(number)) for number in sorted(numbers)}
