"""The one loop: ask, run the calls, and answer. It never prints."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date

from invoice_cli import prompt
from invoice_cli.answers.figure import Answer
from invoice_cli.answers.users_words import made_up
from invoice_cli.errors import TurnLimit, Unverified, as_failure
from invoice_cli.outcome import Observer, Outcome
from invoice_cli.prompt import Mode
from invoice_cli.providers import Brief, Conversation, Message, Reply, ToolCall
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


def ask(conversation: Conversation, question: Question) -> None:
    """Fills in the outcome. A failed question leaves the history as it was."""
    history = conversation.history
    try:
        conversation.forget_old_questions()
        question.outcome.answer = _converse(conversation, question)
        conversation.books = question.open_books()
    except (Exception, KeyboardInterrupt) as error:
        conversation.history, question.outcome.failure = history, as_failure(error)


def _converse(conversation: Conversation, question: Question) -> Answer:
    outcome, mode, max_turns = question.outcome, question.mode, conversation.settings.max_turns
    books = question.open_books() if question.books_are_ready else None
    opening = prompt.opening(outcome.question, mode, question.today, books)
    turns, brief = [_record(question, opening.lookups)], Brief(opening.instructions, opening.tools)
    is_stale = conversation.books and conversation.books is not books and mode is not Mode.PRIVATE
    message: Message = f"{prompt.BOOKS_CHANGED}\n\n{opening.message}" if is_stale else opening.message
    earlier = (prompt.question_in(str(exchanges[0].message)) for exchanges in conversation.history.questions)
    asked = [*earlier, outcome.question]
    while outcome.requests < max_turns:
        outcome.requests += 1
        history = conversation.history
        reply = send(conversation, brief, message, outcome.usage, question.observer)
        outcome.answered_by = reply.model
        from invoice_cli.answers.compose import Findings, by_program, from_words  # loaded while the model thinks

        # Books that cannot be read fail the question, even one that needs no call.
        findings = Findings(outcome.question, question.open_books(), turns)
        if reply.calls:
            turns.append(_record(question, [_run(call, question, asked) for call in reply.calls]))
            if _ends_the_question(turns[-1], mode):
                conversation.end_without_reply([(call, prompt.SHOWN_TO_USER) for call in reply.calls])
                return by_program(findings)
            message, brief = _results(reply, turns[-1], mode), replace(brief, must_call=False)
        elif mode is Mode.PLAIN:
            return Answer(reply.text, "model")
        else:
            may_ask_again = outcome.requests == 1 < max_turns
            answer = from_words(reply.text, findings, may_ask_again=may_ask_again)
            if isinstance(answer, Answer):
                return answer
            if not may_ask_again:
                outcome.unproved = answer
                advice = "Ask again in other words, or try a stronger --model."
                raise Unverified("The answer was withheld: the model made no call, and its words are unproved.", advice)
            conversation.history, brief = history, replace(brief, must_call=True)
    advice = "Ask a narrower question, or raise --max-turns."
    raise TurnLimit(f"The model was still calling tools after {max_turns} requests.", advice)


def _run(call: ToolCall, question: Question, asked: list[str]) -> Call:
    books, is_checked = question.open_books(), question.mode is not Mode.PLAIN
    made = dispatch(books, call.name, call.arguments, may_decline=is_checked)
    if is_checked and (names := made_up(made, asked)):
        question.observer.warn(
            f"Left out, as the model gave it and you did not: {', '.join(names)}. "
            "Write a yearly rate as 8%, a fee as 'a fee of 40', a law by its country, and a paragraph in quotes."
        )
        return dispatch(books, made.tool, made.arguments | dict.fromkeys(names))
    return made


def _record(question: Question, calls: list[Call]) -> list[Call]:
    for call in calls:
        question.outcome.calls.append(call)
        question.observer.called(call)
    return calls


def _ends_the_question(calls: list[Call], mode: Mode) -> bool:
    if mode is Mode.PRIVATE:  # no result may go back, but a slip in the call itself can be pointed out
        return not any(call.is_malformed for call in calls)
    return mode is Mode.USUAL and all(call.is_the_answer and not call.can_be_mended for call in calls)


def _results(reply: Reply, calls: list[Call], mode: Mode) -> Message:
    results = [
        prompt.WITHHELD if mode is Mode.PRIVATE and not call.is_malformed else call.for_provider() for call in calls
    ]
    return list(zip(reply.calls, results, strict=True))
