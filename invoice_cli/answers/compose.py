"""Who writes the answer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from msgspec import Struct
from msgspec.structs import asdict

from invoice_cli.answers.account import account
from invoice_cli.answers.figure import Figure, Unproved
from invoice_cli.answers.proof import Evidence, Verdict, judge
from invoice_cli.language.vocabulary import holds_figure, plain, vocabulary_of
from invoice_cli.text import excerpt, fold
from invoice_cli.tools import Call
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.chase import ChaseList
from invoice_cli.tools.invoices import Difference, GetInvoice, InvoiceDetail, InvoiceList, get_invoice
from invoice_cli.tools.results import Json, ToolError
from invoice_cli.tools.selection import Scoped


@dataclass
class Answer:
    text: str
    written_by: str  # program, model or both
    figures: list[Figure] = field(default_factory=list)
    replaced: Unproved | None = None  # why the model's words are not in it


@dataclass
class Findings:
    """What a question's calls have found."""

    question: str
    open_books: Callable[[], OpenBooks]
    turns: list[list[Call]] = field(default_factory=list)
    topic: str | None = None  # the invoice that the question is about, if there is just one

    def to_show(self) -> list[Call]:
        """A failure that the model went on from is no part of the answer. Nor is arithmetic beside the books' own."""
        made = [turn for turn in self.turns if turn]
        calls = [call for turn in made for call in turn if call.ok or turn is made[-1]]
        from_books = [call for call in calls if call.tool != "calculate_outstanding"]
        return from_books or [self._unless_made_up(call) for call in calls]

    def _unless_made_up(self, call: Call) -> Call:
        """Right arithmetic on a model's own numbers would still be a wrong answer."""
        if not isinstance(call.value, Difference):
            return call
        total, paid = call.value.total, call.value.paid
        typed = {re.sub(r"\D", "", number).rstrip("0") for number in re.findall(r"\d(?:[., ]?\d)*", self.question)}
        is_typed = all(not amount or str(amount.units).rstrip("0") in typed for amount in (total, paid))
        invoices = self.open_books().ledger.invoices
        if is_typed or any((i.total_cents, i.paid_cents) == (total.units, paid.units) for i in invoices):
            return call
        return replace(call, value=ToolError("made_up", "The amounts are in neither the question nor the books."))

    def recall(self, calls: list[Call]) -> None:
        self.turns.append(calls)
        if len(calls) == 1 and isinstance(calls[0].value, InvoiceDetail):
            self.topic = calls[0].value.invoice_number

    def language(self, words: str = "") -> str:
        asked = [call.answer_in for turn in self.turns for call in turn if call.answer_in]
        return asked[-1] if asked else vocabulary_of(f"{self.question} {words}").code


def by_program(calls: list[Call], remark: str, findings: Findings) -> Answer:
    """The account of the calls that end a question, after any remark that the model made with them."""
    if all(call.tool == "calculate_outstanding" for call in calls):  # the invoice's own balance is the better answer
        calls = findings.to_show()
    page = account(calls, findings.language(), findings.open_books().today)
    if remark and not holds_figure(remark) and all(call.ok for call in calls):
        return Answer(f"{remark}\n\n{page.text()}", "both", page.figures)
    return Answer(page.text(), "program", page.figures)


def speaks_of_the_books(words: str, findings: Findings) -> bool:
    """As "yes, it is paid" does, and "you are welcome" does not."""
    vocabulary = vocabulary_of(words, findings.question)
    has_label = not vocabulary.labels.keys().isdisjoint(re.findall(r"\w+", fold(words)))
    return has_label or holds_figure(words, vocabulary)


def reminder_for(words: str, findings: Findings) -> Json | None:
    """Where a model has written a letter of its own to one customer, the call that writes it properly."""
    vocabulary = vocabulary_of(words, findings.question)
    if vocabulary.greetings.isdisjoint(re.findall(r"\w+", fold(words))[:1]):
        return None
    results = [call.value for call in findings.to_show()]
    subjects = {("invoice_number", r.invoice_number) for r in results if isinstance(r, InvoiceDetail)}
    subjects = {
        ("customer", r.filters.customer) for r in results if isinstance(r, Scoped) and r.filters.customer
    } or subjects
    return dict(subjects) | {"answer_in": vocabulary.code} if len(subjects) == 1 else None


def from_words(words: str, findings: Findings) -> Answer | Unproved:
    """Unproved, if the words may not stand and there is no result to show instead."""
    calls = findings.to_show()
    verdict = judge(words, _evidence(words, calls, findings), vocabulary_of(words, findings.question))
    if not calls:
        return verdict.unproved or Answer(words, "model")
    if _is_enough(verdict, calls):
        return Answer(words, "model", verdict.figures)
    page = account(calls, findings.language(words), findings.open_books().today)
    if not any(call.ok for call in calls):
        return Answer(page.text(), "program", page.figures, Unproved(excerpt(words), "every call failed"))
    if verdict.unproved:
        return Answer(page.text(), "program", page.figures, verdict.unproved)
    return Answer(f"{words}\n\n{page.text()}", "both", verdict.figures + page.figures)


def _is_enough(verdict: Verdict, calls: list[Call]) -> bool:
    """Words that give the balance stand alone, unless they give part of a list as if it were the whole."""
    spoken_of = {figure.invoice_number for figure in verdict.figures}
    for listed in (call.value for call in calls if isinstance(call.value, InvoiceList)):
        if listed.truncated or not spoken_of.issuperset(row.invoice_number for row in listed.invoices):
            return False
    return verdict.states_the_balance() and not any(isinstance(call.value, ChaseList) for call in calls)


def _evidence(words: str, calls: list[Call], findings: Findings) -> Evidence:
    """The invoices that were fetched, or that a result lists and the words name."""
    books, written = findings.open_books(), fold(plain(words))
    fetched = {call.value.invoice_number for call in calls if isinstance(call.value, InvoiceDetail)}
    lists = [call.value for call in calls if isinstance(call.value, InvoiceList | ChaseList)]  # these are of today
    listed = {getattr(row, "invoice_number", None) for row in _rows_in(lists)}
    numbers = fetched | {number for number in listed if number and fold(number) in written}
    return Evidence(
        invoices={number: get_invoice(books, GetInvoice(number)) for number in sorted(numbers)},
        customers={name for name in books.ledger.customers if fold(name) in written},
        all_customers=books.ledger.customers,
        topic=findings.topic or _invoice_asked_about(findings.question, fetched),
    )


def _invoice_asked_about(question: str, fetched: set[str]) -> str | None:
    """The only one that was fetched, if the question holds the digits that it ends in."""
    if len(fetched) != 1:
        return None
    [number] = fetched
    endings = [digits.lstrip("0") for digits in re.findall(r"\d+", number)[-1:]]
    return number if set(endings) & {digits.lstrip("0") for digits in re.findall(r"\d+", question)} else None


def _rows_in(value: object) -> Iterator[Struct]:
    if isinstance(value, Struct):
        yield value
        value = list(asdict(value).values())
    if isinstance(value, list):
        for inner in value:
            yield from _rows_in(inner)
