"""What `ask`, `ask --batch` and `chat` share: reading questions, reporting outcomes, and cleaning up."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from invoice_cli import limits
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError
from invoice_cli.outcome import Outcome
from invoice_cli.providers import Conversation
from invoice_cli.providers.settings import ModelSettings
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace
from invoice_cli.text import decode

Question = Annotated[list[str] | None, typer.Argument(metavar="QUESTION", help="`-` reads it from stdin.")]
NoCheck = Annotated[bool, typer.Option("--no-check", help="Print answers without checking their figures.")]
# After Ctrl-C the user is waiting to leave.
_HURRIED_SECONDS = 1.0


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
    return Outcome(question, model.provider, model.model, str(workspace.source.path))


def report(outcome: Outcome, trace: Trace, *, as_json: bool) -> bool:
    """False once nobody reads stdout."""
    is_read = True
    if as_json:
        is_read = terminal.write_json(outcome.as_json())
    elif outcome.answer is not None:
        is_read = terminal.write(outcome.answer.replace("\r\n", "\n"))
    trace.conclude(outcome)
    return is_read


def close(conversation: Conversation, *, hurried: bool) -> None:
    hurried = hurried or isinstance(sys.exception(), SystemExit)
    if warning := conversation.close(_HURRIED_SECONDS if hurried else conversation.settings.timeout):
        terminal.warn(warning)
