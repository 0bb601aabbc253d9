"""`invoice ask`: one question."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from invoice_cli import loop, prompt
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.model_settings import model_options, model_settings
from invoice_cli.cli.options import AsJson, Quiet, new_app, with_options
from invoice_cli.cli.questions import NoCheck, Question, close, new_outcome, read_question, report
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import Interrupted, UsageError, as_failure
from invoice_cli.figures import Evidence
from invoice_cli.outcome import Outcome
from invoice_cli.render.trace import Trace

app = new_app()


@app.command(cls=with_options(book_options, model_options))
def ask(
    context: typer.Context,
    question: Question = None,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="One question a line (`-` for stdin); JSON Lines out.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Questions of a batch to ask at once.")] = 4,
    as_json: AsJson = False,
    quiet: Quiet = False,
    no_check: NoCheck = False,
) -> int:
    """Ask a model a question about your invoices."""
    if batch is None:
        return ask_one(question or [], context.obj, as_json=as_json, quiet=quiet, check=not no_check)
    if question:
        raise UsageError("Give a question or --batch, not both.")
    from invoice_cli.cli.batch import ask_batch

    return ask_batch(batch, jobs, context.obj, quiet=quiet, check=not no_check)


def ask_one(words: list[str], flags: Mapping[str, Any], *, as_json: bool, quiet: bool, check: bool) -> int:
    outcome, trace = Outcome(" ".join(words)), Trace(quiet=quiet)
    with ExitStack() as afterwards:  # the answer does not wait for the clean-up
        try:
            workspace = Workspace(flags)
            outcome.question = read_question(words)
            prompt.clean_question(outcome.question)  # refused before anything slow is loaded
            model = model_settings(workspace.settings)
            outcome = new_outcome(outcome.question, workspace, model)
            books = workspace.books()
            with trace.waiting(f"Asking {model.model}"):
                conversation = loop.start_conversation(model)
            afterwards.callback(lambda: close(conversation, hurried=isinstance(outcome.failure, Interrupted)))
            loop.ask(conversation, books, outcome, trace, Evidence() if check else None)
        except (Exception, KeyboardInterrupt) as error:
            outcome.failure = as_failure(error)
        report(outcome, trace, as_json=as_json)
    return outcome.exit_code
