"""The figure check: every figure in an answer must come from the results. Local, pure, and asks no model."""

from dataclasses import dataclass
from decimal import Decimal

from invoice_cli.figures.calculations import calculated_facts
from invoice_cli.figures.facts import Fact, gather_facts, question_facts
from invoice_cli.figures.matching import Judge
from invoice_cli.figures.mentions import Names, scan
from invoice_cli.figures.scope import NAME_KINDS, scopes
from invoice_cli.tools import Call
from invoice_cli.tools.base import Books, Json


@dataclass(frozen=True)
class Evidence:
    questions: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()

    def adding(self, question: str, calls: list[Call]) -> "Evidence":
        return Evidence((*self.questions, question), (*self.calls, *calls))


@dataclass(frozen=True)
class Figure:
    """A figure as written, with either the fact behind it or what is wrong with it."""

    text: str
    source: Fact | None
    problem: str | None

    @property
    def complaint(self) -> str:
        return f"{self.text}: {self.problem}"

    def as_json(self) -> Json:
        fact = self.source
        if fact is None:
            return {"text": self.text, "ok": False, "problem": self.problem}
        is_whole = isinstance(fact.value, Decimal) and fact.kind in ("count", "days") and "." not in fact.shown
        return {
            "text": self.text,
            "ok": True,
            "kind": fact.kind,
            "value": int(fact.shown) if is_whole else fact.shown,
            "currency": fact.currency if fact.kind == "amount" else None,
            "field": fact.field,
            "invoice_number": fact.invoice,
            "customer": fact.customer,
            "source": fact.source,
        }


def check(answer: str, evidence: Evidence, books: Books) -> list[Figure]:
    facts = gather_facts(evidence.calls, books.today)
    names = Names(
        invoices={fact.shown for fact in facts if fact.kind == "invoice_number"},
        customers={fact.shown for fact in facts if fact.kind == "customer"},
        labels={fact.shown for fact in facts if fact.kind == "label"},
    )
    names.add_strangers(books.ledger.customers, answer, " ".join(evidence.questions))
    questions = [scan(question, names) for question in evidence.questions]
    asked = [fact for question in questions for fact in question_facts(question)]
    facts += [fact for call in evidence.calls for fact in calculated_facts(call, facts, asked)]
    text = scan(answer, names)
    judge = Judge(facts, asked, text)
    has_topic = len(questions) > 1 or any(m.kind in NAME_KINDS for q in questions for m in q.mentions)
    verdicts = ((mention, judge.verdict(mention, scope)) for mention, scope in scopes(text, has_topic=has_topic))
    return [
        Figure(mention.text, verdict, None) if isinstance(verdict, Fact) else Figure(mention.text, None, verdict)
        for mention, verdict in verdicts
        if verdict is not None
    ]
