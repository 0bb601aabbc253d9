"""`invoice ask --batch`: many questions at once, reported in the order given."""

import json
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock
from typing import Any

from invoice_cli import loop
from invoice_cli.cli.model_settings import model_settings
from invoice_cli.cli.questions import close, new_outcome, read_text
from invoice_cli.cli.workspace import Workspace, collect_garbage_from_now_on
from invoice_cli.errors import AccountError, DataError, Interrupted, ProviderError, UsageError
from invoice_cli.outcome import Outcome
from invoice_cli.prompt import Mode
from invoice_cli.providers import Conversation
from invoice_cli.providers.start import start_conversation
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace
from invoice_cli.tools.books import OpenBooks


class _FreshBooks:
    """A batch can outlast a save of the books. Each question gets them as they are when it starts."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._lock = workspace, Lock()
        self._books = workspace.books()

    def current(self) -> OpenBooks:
        with self._lock:
            books = self._workspace.books(spinner=False)
            if books is not self._books:
                terminal.warn("The books or the date have changed. The remaining questions are answered afresh.")
            self._books = books
            return books


def ask_batch(file: str, jobs: int, flags: Mapping[str, Any], mode: Mode, *, quiet: bool) -> int:
    workspace = Workspace(flags)
    model = model_settings(workspace.settings)
    questions = [line.strip() for line in read_text(file).replace("\r", "\n").split("\n") if line.strip()]
    if not questions:
        raise UsageError("The batch holds no questions.", "Write one on each line.")
    books, stopped = _FreshBooks(workspace), Event()
    start_conversation(model)  # loads the SDK once, before any thread needs it
    collect_garbage_from_now_on()
    unclosed: set[Conversation] = set()

    def answer(question: str) -> Outcome:
        outcome = new_outcome(question, workspace, model)
        if stopped.is_set():
            outcome.failure = ProviderError("Not asked: the provider has refused this account.")
            return outcome
        try:
            current = books.current()
        except (DataError, UsageError) as error:
            outcome.failure = error
            return outcome
        unclosed.add(conversation := start_conversation(model))
        # Calls from several threads would interleave, so they are traced when their question's turn comes.
        loop.ask(conversation, loop.Question(outcome, mode, current.today, lambda: current, Trace(quiet=True)))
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
    trace, exit_code = Trace(quiet=quiet), 0
    waiting = iter(outcomes)
    for done in range(count):
        with terminal.spinner(f"{done} of {count} answered", shown=not quiet):
            outcome = next(waiting)
        exit_code = exit_code or outcome.exit_code
        if outcome.failure or not quiet:
            terminal.note((outcome.question[:200], "bold"))
        for call in outcome.calls:
            trace.called(call)
        if not terminal.write(json.dumps(outcome.as_json())):
            break
        trace.conclude(outcome)
    return exit_code
