"""`invoice chat`: one conversation, in which a question may follow on from the last."""

import sys
from collections.abc import Iterator
from contextlib import suppress

import typer

from invoice_cli import limits, loop, prompt
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.model_settings import model_options, model_settings
from invoice_cli.cli.options import AsJson, Quiet, new_app, with_options
from invoice_cli.cli.questions import NoCheck, close, new_outcome, report
from invoice_cli.cli.workspace import Workspace, collect_garbage_from_now_on
from invoice_cli.errors import AccountError, DataError, Interrupted, UsageError
from invoice_cli.figures import Evidence
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace
from invoice_cli.text import decode

app = new_app()


@app.command(cls=with_options(book_options, model_options))
def chat(context: typer.Context, as_json: AsJson = False, quiet: Quiet = False, no_check: NoCheck = False) -> int:
    """Ask questions that follow on from each other."""
    workspace, trace, is_typed = Workspace(context.obj), Trace(quiet=quiet), sys.stdin.isatty()
    model = model_settings(workspace.settings)
    books, conversation = workspace.books(), loop.start_conversation(model)
    collect_garbage_from_now_on()
    evidence, notice, exit_code = Evidence(), "", 0
    try:
        for question in filter(None, map(str.strip, _typed_lines() if is_typed else _piped_lines())):
            if question.lower() in ("exit", "quit"):
                break
            outcome = new_outcome(question, workspace, model)
            try:
                if (current := workspace.books()) is not books:
                    books, evidence, notice = current, Evidence(), prompt.FILE_CHANGED
                loop.ask(conversation, books, outcome, trace, None if no_check else evidence, notice)
            except DataError as error:
                outcome.failure = error
            if not outcome.failure:
                evidence, notice = evidence.adding(question, outcome.calls), ""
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
