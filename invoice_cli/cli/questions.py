"""What `ask`, `ask --batch` and `chat` share: reading questions, reporting outcomes, and cleaning up."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from invoice_cli import limits
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError
from invoice_cli.ledger.mentions import may_name_an_invoice
from invoice_cli.outcome import Outcome
from invoice_cli.prompt import Mode
from invoice_cli.providers import Conversation
from invoice_cli.providers.settings import ModelSettings
from invoice_cli.render import screen, terminal
from invoice_cli.render.trace import Trace
from invoice_cli.text import decode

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


def read_text(name: str) -> str:
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            raw = file.read(limits.BATCH_BYTES + 1)
        if len(raw) > limits.BATCH_BYTES:
            raise UsageError(f"The questions are over {limits.BATCH_BYTES >> 20} MB.", "Give fewer.")
        return decode(raw)
    except (OSError, ValueError) as error:
        raise UsageError(f"{name} cannot be read: {getattr(error, 'strerror', 'it is not text')}.") from None


def read_question(words: list[str]) -> str:
    return read_text("-").strip() if words == ["-"] else " ".join(words)


def new_outcome(question: str, workspace: Workspace, model: ModelSettings) -> Outcome:
    return Outcome(question, model.provider, model.model, workspace.data_name)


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
