"""The one loop: ask, run the calls, check the answer. It never prints."""

from importlib import import_module

from invoice_cli import prompt
from invoice_cli.errors import TurnLimit, Unverified, as_failure
from invoice_cli.figures import Evidence, check
from invoice_cli.outcome import Observer, Outcome
from invoice_cli.providers import Conversation, Message
from invoice_cli.providers.policy import send
from invoice_cli.providers.settings import ModelSettings
from invoice_cli.tools import Call, dispatch
from invoice_cli.tools.base import Books

ADAPTERS = {"openai": "openai_responses", "gemini": "gemini", "gemini-interactions": "gemini_interactions"}


def start_conversation(settings: ModelSettings) -> Conversation:
    """Imports only the chosen provider's SDK, once the transport has set off its own work."""
    import_module("invoice_cli.providers.transport")
    adapter: type[Conversation] = import_module(f"invoice_cli.providers.{ADAPTERS[settings.provider]}").Adapter
    return adapter(settings)


def ask(
    conversation: Conversation,
    books: Books,
    outcome: Outcome,
    observer: Observer,
    evidence: Evidence | None,
    notice: str = "",
) -> None:
    """Fills in the outcome. A failed question leaves the history as it was. No evidence means no check."""
    history = conversation.history
    try:
        outcome.answer = _converse(conversation, books, outcome, observer, evidence, notice)
    except (Exception, KeyboardInterrupt) as error:
        conversation.history, outcome.failure = history, as_failure(error)


def _converse(
    conversation: Conversation,
    books: Books,
    outcome: Outcome,
    observer: Observer,
    evidence: Evidence | None,
    notice: str,
) -> str:
    def record(call: Call) -> Call:
        outcome.calls.append(call)
        observer.called(call)
        return call

    question = prompt.clean_question(outcome.question)
    lookups = [record(call) for call in prompt.look_up(books, question)]
    message: Message = f"{notice}\n\n{prompt.opening(question, lookups)}".lstrip()
    max_turns, corrected = conversation.settings.max_turns, False
    for turn in range(1, max_turns + 1):
        outcome.requests += 1
        reply = send(conversation, prompt.instructions(books), message, outcome.usage, observer)
        if reply.calls and turn < max_turns:
            message = [(call, record(dispatch(books, call.name, call.arguments)).result) for call in reply.calls]
        elif not reply.calls:
            if evidence is None:
                return reply.text
            outcome.figures = check(reply.text, evidence.adding(question, outcome.calls), books)
            problems = [figure.complaint for figure in outcome.figures if figure.problem]
            if not problems:
                return reply.text
            if corrected or turn == max_turns:
                raise Unverified("The answer was withheld: its figures failed the check.", _UNVERIFIED_ADVICE)
            observer.corrected(problems)
            message, corrected, outcome.figures = prompt.correction(problems), True, []
    raise TurnLimit(f"The model was still calling tools after {max_turns} requests.", _TURN_LIMIT_ADVICE)


_UNVERIFIED_ADVICE = "Take the figures from the results, or ask a stronger --model."
_TURN_LIMIT_ADVICE = "Ask a narrower question, or raise --max-turns."
