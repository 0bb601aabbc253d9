"""`invoice chat`: one conversation, in which a question may follow on from the last."""

import sys
from collections.abc import Iterator
from contextlib import suppress

import typer

from invoice_cli import limits
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.model_settings import model_options
from invoice_cli.cli.options import AsJson, Quiet, command
from invoice_cli.cli.questions import Asker, IsPrivate, NoCheck, close, mode_of, report
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import AccountError, Interrupted, UsageError
from invoice_cli.providers.start import start_conversation
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace
from invoice_cli.text import decode


@command(book_options, model_options)
def chat(
    context: typer.Context,
    as_json: AsJson = False,
    quiet: Quiet = False,
    private: IsPrivate = False,
    no_check: NoCheck = False,
) -> int:
    trace, is_typed, exit_code = Trace(quiet=quiet), sys.stdin.isatty(), 0
    asker = Asker(Workspace(context.obj), mode_of(private=private, no_check=no_check))
    conversation = start_conversation(asker.model)
    try:
        for question in filter(None, map(str.strip, _typed_lines() if is_typed else _piped_lines())):
            if question.lower() in ("exit", "quit"):
                break
            outcome = asker.ask(conversation, question, trace)
            is_read = report(outcome, trace, as_json=as_json)
            if isinstance(outcome.failure, Interrupted) and not is_typed:
                raise KeyboardInterrupt
            # Someone at the keyboard has seen the failure and moved on. A script has not.
            is_final = isinstance(outcome.failure, AccountError)
            exit_code = exit_code or (outcome.exit_code if is_final or not is_typed else 0)
            if is_final or not is_read:
                break
    except KeyboardInterrupt:
        exit_code = Interrupted.exit_code
    finally:
        close(conversation, hurried=exit_code == Interrupted.exit_code)
    return exit_code


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  # gives input() line editing, and a history kept only in memory

    terminal.note(("Ask about your invoices. Ctrl-D leaves.", "dim"))
    with suppress(EOFError):
        while True:
            # input() would put its prompt into a redirected stdout.
            print("\n" if sys.stdout.isatty() else "\n? ", end="", file=sys.stderr, flush=True)
            yield input("? " if sys.stdout.isatty() else "")
    print(file=sys.stderr)


def _piped_lines() -> Iterator[str]:
    """A line at a time, so that a program can read one answer before it writes the next question."""
    while line := sys.stdin.buffer.readline(limits.BATCH_BYTES):
        try:
            if b"\0" in line:
                raise ValueError("UTF-16 cannot be split into lines as bytes")
            yield decode(line)
        except ValueError:
            raise UsageError("A line on stdin cannot be read.", "Send it as UTF-8.") from None
