"""`invoice ask --batch`: many questions at once, reported in the order given."""

import json
import sys
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

from invoice_cli import loop
from invoice_cli.cli.model_settings import model_settings
from invoice_cli.cli.questions import close, new_outcome, read_text
from invoice_cli.cli.workspace import Workspace, collect_garbage_from_now_on
from invoice_cli.errors import AccountError, Interrupted, ProviderError, UsageError
from invoice_cli.figures import Evidence
from invoice_cli.outcome import Outcome
from invoice_cli.providers import Conversation
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace


def ask_batch(file: str, jobs: int, flags: Mapping[str, Any], *, quiet: bool, check: bool) -> int:
    workspace = Workspace(flags)
    model = model_settings(workspace.settings)
    questions = [line.strip() for line in read_text(file).replace("\r", "\n").split("\n") if line.strip()]
    if not questions:
        raise UsageError("The batch holds no questions.", "Write one on each line.")
    books, stopped = workspace.books(), Event()
    loop.start_conversation(model)  # loads the SDK once, before any thread needs it
    collect_garbage_from_now_on()
    unclosed: set[Conversation] = set()

    def answer(question: str) -> Outcome:
        outcome = new_outcome(question, workspace, model)
        if stopped.is_set():
            outcome.failure = ProviderError("Not asked: the key was rejected or the quota is spent.")
            return outcome
        unclosed.add(conversation := loop.start_conversation(model))
        # Calls from several threads would interleave, so they are traced when their question's turn comes.
        loop.ask(conversation, books, outcome, Trace(quiet=True), Evidence() if check else None)
        if isinstance(outcome.failure, AccountError):
            stopped.set()
        close(conversation, hurried=False)
        unclosed.discard(conversation)
        return outcome

    pool = ThreadPoolExecutor(jobs)
    try:
        return _report_in_order(pool.map(answer, questions), len(questions), quiet=quiet)
    except KeyboardInterrupt:
        return Interrupted.exit_code
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        with ThreadPoolExecutor(jobs) as closers:
            closers.map(lambda conversation: close(conversation, hurried=True), unclosed.copy())


def _report_in_order(outcomes: Iterable[Outcome], count: int, *, quiet: bool) -> int:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    trace, exit_code = Trace(quiet=quiet), 0
    columns = (BarColumn(), MofNCompleteColumn())
    shown = sys.stderr.isatty() and not quiet
    progress = Progress(*columns, console=terminal.console(), transient=True, redirect_stdout=False)
    task = progress.add_task("", total=count)
    try:
        if shown:
            progress.start()
        for outcome in outcomes:
            exit_code = exit_code or outcome.exit_code
            if shown:
                progress.stop()  # stdout may be the same terminal
            if outcome.failure or not quiet:
                terminal.note((outcome.question[:200], "bold"))
            for call in outcome.calls:
                trace.called(call)
            if not terminal.write(json.dumps(outcome.as_json())):
                break
            trace.conclude(outcome)
            progress.advance(task)
            if shown:
                progress.start()
    finally:
        if shown:
            progress.stop()
    return exit_code
