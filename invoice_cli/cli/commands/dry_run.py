"""`invoice dry-run`: the real dispatcher and the real prompt, with no network."""

import typer

from invoice_cli import prompt
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.model_settings import chosen_provider, model_options
from invoice_cli.cli.options import AsJson, Quiet, command
from invoice_cli.cli.questions import IsPrivate, NoCheck, Words, mode_of, read_question, reads_books_first
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import DataError
from invoice_cli.providers.declarations import declared_for
from invoice_cli.render import terminal
from invoice_cli.render.trace import Trace
from invoice_cli.text import compact_json
from invoice_cli.tools import dispatch
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.results import Json

_SAMPLE_INVOICE = "FAC-2026-0042"


@command(book_options, model_options)
def dry_run(
    context: typer.Context,
    words: Words = None,
    as_json: AsJson = False,
    quiet: Quiet = False,
    private: IsPrivate = False,
    no_check: NoCheck = False,
) -> int:
    workspace, trace = Workspace(context.obj), Trace(quiet=quiet)
    if not words:
        books = workspace.books()
        terminal.write_json(_two_calls(books, _SAMPLE_INVOICE if workspace.is_sample else _first_open(books), trace))
        return 0
    question, provider = prompt.clean_question(read_question(words)), chosen_provider(workspace.settings)
    mode, books = mode_of(private=private, no_check=no_check), workspace.books()
    opening = prompt.opening(
        question, mode, books.today, books if reads_books_first(workspace, question, mode) else None
    )
    for call in opening.lookups:
        trace.called(call)
    sent = {"instructions": opening.instructions, "message": opening.message}
    tools = declared_for(provider, opening.tools)
    if as_json:
        calls = [call.as_json() for call in opening.lookups]
        terminal.write_json({"provider": provider, **sent, "tools": tools, "calls": calls})
    else:
        sent[f"tools, for {provider}"] = compact_json(tools)
        terminal.write("\n\n".join(f"--- {name} ---\n{text}" for name, text in sent.items()))
    return 0


def _first_open(books: OpenBooks) -> str:
    """Failing that, any invoice: a file with nothing owed can still be tried."""
    positions = books.positions()
    if not positions:
        raise DataError("The file holds no invoice dated today or earlier.", "Check --data and --today.")
    return next((position for position in positions if position.outstanding), positions[0]).invoice.invoice_number


def _two_calls(books: OpenBooks, number: str, trace: Trace) -> Json:
    trace.called(found := dispatch(books, "get_invoice", {"invoice_number": number}))
    invoice = found.result
    if invoice.get("total_cents") is None or invoice["paid_cents"] is None:
        return {"invoice": invoice, "outstanding": None}
    arguments = {name: invoice[name] for name in ("total_cents", "paid_cents", "currency")}
    trace.called(calculated := dispatch(books, "calculate_outstanding", arguments))
    if calculated.result.get("outstanding") not in (None, invoice["outstanding"]):
        terminal.warn("Total less paid ignores credits and status. What is owed is the invoice's own outstanding.")
    return {"invoice": invoice, "outstanding": calculated.result}
