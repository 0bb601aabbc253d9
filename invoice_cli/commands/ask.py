"""`invoice ask`: one question."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from invoice_cli import loop, prompt
from invoice_cli.commands.asking import close, new_outcome, read_question, report
from invoice_cli.desk import Desk
from invoice_cli.errors import Interrupted, as_failure
from invoice_cli.figures import Evidence
from invoice_cli.outcome import Outcome
from invoice_cli.render.trace import Trace


def ask_one(words: list[str], flags: Mapping[str, Any], *, as_json: bool, quiet: bool, check: bool) -> int:
    outcome, trace = Outcome(" ".join(words)), Trace(quiet=quiet)
    with ExitStack() as afterwards:  # the answer does not wait for the clean-up
        try:
            desk = Desk(flags)
            outcome.question = read_question(words)
            prompt.clean_question(outcome.question)  # refused before anything slow is loaded
            model = desk.settings.model()
            outcome = new_outcome(outcome.question, desk, model)
            books = desk.books()
            with trace.waiting(f"Asking {model.model}"):
                conversation = loop.start_conversation(model)
            afterwards.callback(lambda: close(conversation, hurried=isinstance(outcome.failure, Interrupted)))
            loop.ask(conversation, books, outcome, trace, Evidence() if check else None)
        except (Exception, KeyboardInterrupt) as error:
            outcome.failure = as_failure(error)
        report(outcome, trace, as_json=as_json)
    return outcome.exit_code
