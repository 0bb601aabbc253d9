"""`invoice ask --batch`: many questions at once, reported in the order given."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from invoice_cli.cli.questions import Asker, close, read_questions
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import Interrupted, UsageError
from invoice_cli.outcome import Outcome
from invoice_cli.prompt import Mode
from invoice_cli.providers import Conversation
from invoice_cli.providers.start import start_conversation
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace


def ask_batch(workspace: Workspace, mode: Mode, file: str, jobs: int, *, quiet: bool) -> int:
    questions = [line.strip() for line in read_questions(file).replace("\r", "\n").split("\n") if line.strip()]
    if not questions:
        raise UsageError("The batch holds no questions.", "Write one on each line.")
    asker, unclosed = Asker(workspace, mode), set[Conversation]()

    def answer(question: str) -> Outcome:
        unclosed.add(conversation := start_conversation(asker.model))
        # Calls from several threads would interleave, so they are traced when their question's turn comes.
        outcome = asker.ask(conversation, question, Trace(quiet=True))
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


def _report_in_order(outcomes: Iterator[Outcome], count: int, *, quiet: bool) -> int:
    trace, exit_code = Trace(quiet=quiet), 0
    for done in range(count):
        with trace.waiting(f"{done} of {count} answered"):
            outcome = next(outcomes)
        exit_code = exit_code or outcome.exit_code
        if outcome.failure or not quiet:
            terminal.note((outcome.question[:200], "bold"))
        for call in outcome.calls:
            trace.called(call)
        if not terminal.write(json.dumps(outcome.as_json())):
            break
        trace.conclude(outcome)
    return exit_code
