"""`invoice chat`: one conversation, in which a question may follow on from the last."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from invoice_cli import limits, loop, prompt
from invoice_cli.commands.asking import close, new_outcome, report
from invoice_cli.desk import Desk, collect_garbage_from_now_on
from invoice_cli.errors import AccountError, DataError, Interrupted, UsageError
from invoice_cli.figures import Evidence
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace
from invoice_cli.text import decode


def converse(flags: Mapping[str, Any], *, as_json: bool, quiet: bool, check: bool) -> int:
    desk, trace, is_typed = Desk(flags), Trace(quiet=quiet), sys.stdin.isatty()
    model = desk.settings.model()
    books, conversation = desk.books(), loop.start_conversation(model)
    collect_garbage_from_now_on()
    evidence, notice, exit_code = Evidence(), "", 0
    try:
        for question in filter(None, map(str.strip, _typed_lines() if is_typed else _piped_lines())):
            if question.lower() in ("exit", "quit"):
                break
            outcome = new_outcome(question, desk, model)
            try:
                if (current := desk.books()) is not books:
                    books, evidence, notice = current, Evidence(), prompt.FILE_CHANGED
                loop.ask(conversation, books, outcome, trace, evidence if check else None, notice)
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
