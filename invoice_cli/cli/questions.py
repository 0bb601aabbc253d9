"""What `ask`, `ask --batch` and `chat` share: reading questions, asking them, reporting and cleaning up."""

import sys
from pathlib import Path
from threading import Lock
from typing import Annotated

import typer

from invoice_cli import limits, loop
from invoice_cli.cli.model_settings import model_settings
from invoice_cli.cli.workspace import Workspace, collect_garbage_from_now_on
from invoice_cli.errors import AccountError, Failure, ProviderError, UsageError
from invoice_cli.ledger.mentions import may_name_an_invoice
from invoice_cli.outcome import Outcome
from invoice_cli.prompt import Mode
from invoice_cli.providers import Conversation
from invoice_cli.providers.start import start_conversation
from invoice_cli.render import screen, terminal
from invoice_cli.render.trace import Trace
from invoice_cli.text import read_small_file

Words = Annotated[list[str] | None, typer.Argument(metavar="QUESTION", help="`-` reads it from stdin.")]
NoCheck = Annotated[bool, typer.Option("--no-check", help="Let the model word every answer, and print it unchecked.")]
IsPrivate = Annotated[bool, typer.Option("--private", help="Send nothing from the books, only the question.")]
# After Ctrl-C the user is waiting to leave.
_HURRIED_SECONDS = 1.0


def mode_of(*, private: bool, no_check: bool) -> Mode:
    if private and no_check:
        raise UsageError("Give --private or --no-check, not both.", "A model cannot word results that it is not sent.")
    if private:
        return Mode.PRIVATE
    return Mode.PLAIN if no_check else Mode.USUAL


def reads_books_first(workspace: Workspace, question: str, mode: Mode) -> bool:
    """Large books are read while the first request is under way, unless it has an invoice to look up."""
    can_wait = workspace.source.is_slow and all(path.exists() for path in workspace.source.paths)
    return not can_wait or (mode is not Mode.PRIVATE and may_name_an_invoice(question))


def read_questions(name: str) -> str:
    return read_small_file(None if name == "-" else Path(name), limits.BATCH_BYTES)


def read_question(words: list[str]) -> str:
    return read_questions("-").strip() if words == ["-"] else " ".join(words)


class Asker:
    """Questions can outlast a save of the books. Each gets them as they are when it starts."""

    def __init__(self, workspace: Workspace, mode: Mode) -> None:
        """Books that cannot be read stop the command here. The SDK is loaded before any thread needs it."""
        self._workspace, self._mode, self._lock, self._is_refused = workspace, mode, Lock(), False
        self.model = model_settings(workspace.settings)
        self._books = workspace.books()
        start_conversation(self.model)  # only to import the SDK
        collect_garbage_from_now_on()

    def ask(self, conversation: Conversation, question: str, trace: Trace) -> Outcome:
        outcome = Outcome(question, self.model.provider, self.model.model, self._workspace.data_name)
        try:
            if self._is_refused:
                raise ProviderError("Not asked: the provider has refused this account.")
            with self._lock:
                books = self._workspace.books()
                if books is not self._books:
                    terminal.warn("The books or the date have changed. The remaining questions are answered afresh.")
                self._books = books
        except Failure as error:
            outcome.failure = error
        else:
            loop.ask(conversation, loop.Question(outcome, self._mode, books.today, lambda: books, trace))
        if isinstance(outcome.failure, AccountError):
            self._is_refused = True
        return outcome


def report(outcome: Outcome, trace: Trace, *, as_json: bool) -> bool:
    """False once nobody reads stdout."""
    is_read = True
    if as_json:
        is_read = terminal.write_json(outcome.as_json())
    elif outcome.answer is not None:
        is_read = screen.show(outcome.answer.text.replace("\r\n", "\n"))
    trace.conclude(outcome)
    return is_read


def close(conversation: Conversation, *, hurried: bool) -> None:
    hurried = hurried or isinstance(sys.exception(), SystemExit)
    if warning := conversation.close(_HURRIED_SECONDS if hurried else conversation.settings.timeout):
        terminal.warn(warning)
