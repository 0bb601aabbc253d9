"""The one loop: ask, run the calls, and answer. It never prints."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date

from invoice_cli import prompt
from invoice_cli.answers.compose import Answer, Findings, by_program, from_words, reminder_for, speaks_of_the_books
from invoice_cli.errors import TurnLimit, Unverified, as_failure
from invoice_cli.outcome import Observer, Outcome
from invoice_cli.prompt import Mode
from invoice_cli.providers import Conversation, Message, Reply
from invoice_cli.providers.policy import send
from invoice_cli.tools import Call, dispatch
from invoice_cli.tools.books import OpenBooks


@dataclass
class Question:
    """One question, on its way to an answer."""

    outcome: Outcome
    mode: Mode
    today: date
    open_books: Callable[[], OpenBooks]  # waits, if they are still being read
    observer: Observer
    books_are_ready: bool = True  # if not, the first request does not wait for them
    notice: str = ""  # for the model, before the question
    earlier: list[Call] = field(default_factory=list)  # the calls that answered the question before


def ask(conversation: Conversation, question: Question) -> None:
    """Fills in the outcome. A failed question leaves the history as it was."""
    history = conversation.history
    try:
        conversation.forget_old_questions()
        question.outcome.answer = _converse(conversation, question)
    except (Exception, KeyboardInterrupt) as error:
        conversation.history, question.outcome.failure = history, as_failure(error)


def _converse(conversation: Conversation, question: Question) -> Answer:
    outcome, mode, max_turns = question.outcome, question.mode, conversation.settings.max_turns
    books = question.open_books() if question.books_are_ready else None
    opening = prompt.opening(outcome.question, mode, question.today, books)
    findings = Findings(outcome.question, question.open_books, [_record(question, opening.lookups)], opening.topic)
    message: Message = f"{question.notice}\n\n{opening.message}".lstrip()
    while outcome.requests < max_turns:
        outcome.requests += 1
        reply = send(conversation, opening.instructions, message, outcome.usage, question.observer)
        outcome.answered_by = reply.model
        if not reply.calls:
            return _in_words(reply.text, question, findings)
        calls = _record(question, [dispatch(question.open_books(), c.name, c.arguments) for c in reply.calls])
        findings.turns.append(calls)
        if _ends_the_question(calls, mode):
            conversation.end_without_reply([(call, prompt.SHOWN_TO_USER) for call in reply.calls])
            return by_program(calls, reply.text, findings)
        message = _results(reply, calls, mode)
    advice = "Ask a narrower question, or raise --max-turns."
    raise TurnLimit(f"The model was still calling tools after {max_turns} requests.", advice)


def _record(question: Question, calls: list[Call]) -> list[Call]:
    for call in calls:
        question.outcome.calls.append(call)
        question.observer.called(call)
    return calls


def _ends_the_question(calls: list[Call], mode: Mode) -> bool:
    if mode is Mode.PRIVATE:  # no result may go back, but a slip in the call itself can be pointed out
        return not any(call.is_malformed for call in calls)
    return mode is Mode.USUAL and all(call.ok and call.answer_in for call in calls)


def _results(reply: Reply, calls: list[Call], mode: Mode) -> Message:
    results = [
        prompt.WITHHELD if mode is Mode.PRIVATE and not call.is_malformed else call.for_provider() for call in calls
    ]
    return list(zip(reply.calls, results, strict=True))


def _in_words(words: str, question: Question, findings: Findings) -> Answer:
    books = question.open_books()  # books that cannot be read fail the question, even one that needs no call
    if question.mode is Mode.PLAIN:
        return Answer(words, "model")
    if not findings.to_show() and question.earlier and speaks_of_the_books(words, findings):
        # A follow-up answered from memory is held to the same results, as the books now give them.
        findings.recall(_record(question, [dispatch(books, call.tool, call.arguments) for call in question.earlier]))
    if arguments := reminder_for(words, findings):
        return by_program(_record(question, [dispatch(books, "reminder", arguments)]), "", findings)
    answer = from_words(words, findings)
    if isinstance(answer, Answer):
        return answer
    question.outcome.unproved = answer
    advice = "Ask again in other words, or try a stronger --model."
    raise Unverified("The answer was withheld: it gave a figure that no tool had returned.", advice)
