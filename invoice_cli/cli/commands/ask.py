"""`invoice ask`: one question."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Annotated, Any

import typer

from invoice_cli import loop, prompt
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.meanwhile import prepare_meanwhile
from invoice_cli.cli.model_settings import model_options, model_settings
from invoice_cli.cli.options import AsJson, Quiet, command
from invoice_cli.cli.questions import (
    IsPrivate,
    NoCheck,
    Words,
    close,
    mode_of,
    read_question,
    reads_books_first,
    report,
)
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import Interrupted, UsageError, as_failure
from invoice_cli.outcome import Outcome
from invoice_cli.prompt import Mode
from invoice_cli.providers.start import start_conversation
from invoice_cli.render.trace import Trace


@command(book_options, model_options)
def ask(
    context: typer.Context,
    question: Words = None,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="One question a line (`-` for stdin); JSON Lines out.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=64, help="Questions to ask at once. Default: 4.")] = None,
    as_json: AsJson = False,
    quiet: Quiet = False,
    private: IsPrivate = False,
    no_check: NoCheck = False,
) -> int:
    mode = mode_of(private=private, no_check=no_check)
    if batch is None:
        return _ask_one(question or [], context.obj, mode, Trace(quiet=quiet), as_json=as_json)
    if question:
        raise UsageError("Give a question or --batch, not both.")
    from invoice_cli.cli.batch import ask_batch

    return ask_batch(Workspace(context.obj), mode, batch, jobs or 4, quiet=quiet)


def _ask_one(words: list[str], flags: Mapping[str, Any], mode: Mode, trace: Trace, *, as_json: bool) -> int:
    outcome = Outcome(" ".join(words))
    with ExitStack() as afterwards:  # the answer does not wait for the clean-up
        try:
            workspace = Workspace(flags)
            outcome.question = read_question(words)
            prompt.clean_question(outcome.question)  # refused before anything slow is loaded
            model = model_settings(workspace.settings)
            outcome.provider, outcome.model, outcome.data = model.provider, model.model, workspace.data_name
            books = workspace.books() if reads_books_first(workspace, outcome.question, mode) else None
            with trace.waiting(f"Asking {model.model}"):
                conversation = start_conversation(model)
            afterwards.callback(lambda: close(conversation, hurried=isinstance(outcome.failure, Interrupted)))
            open_books = prepare_meanwhile(workspace, conversation, outcome.question, books)
            asked = loop.Question(outcome, mode, workspace.today(), open_books, trace, books_are_ready=bool(books))
            loop.ask(conversation, asked)
        except (Exception, KeyboardInterrupt) as error:
            outcome.failure = as_failure(error)
        report(outcome, trace, as_json=as_json)
    return outcome.exit_code
