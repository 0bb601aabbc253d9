"""`invoice run`: one tool, no model."""

from typing import Annotated

import typer

from invoice_cli.cli.arguments import parse_words
from invoice_cli.cli.bank import BankOption, bank_options
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import AsCsv, AsJson, command
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError
from invoice_cli.render import terminal
from invoice_cli.tools import TOOLS, Call, dispatch, find_tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.results import ToolError, set_fields

_SCREEN_ROWS = 100
_HEED_THE_BANK = ("chase", "reminder")


@command(book_options, bank_options)
def run(
    context: typer.Context,
    tool: Annotated[str, typer.Argument(metavar="TOOL", autocompletion=lambda: list(TOOLS), help="See `tools`.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE...")] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
    excel: Annotated[bool, typer.Option("--excel", help="As --csv, marked so that Excel shows its accents.")] = False,
    bank: BankOption = None,
) -> int:
    """Run one tool, with no model or key."""
    as_csv = as_csv or excel
    if as_json and as_csv:
        raise UsageError("Give --json or --csv, not both.")
    if bank and tool not in _HEED_THE_BANK:
        raise UsageError(
            f"--bank is for {' and '.join(_HEED_THE_BANK)}.",
            "To count deposits everywhere, keep them with `invoice match --save`.",
        )
    workspace = Workspace(context.obj, bank)
    try:
        chosen = find_tool(tool.replace("-", "_"))
        books = workspace.books_for_user(rows=None if as_json or as_csv else _SCREEN_ROWS)
        if chosen.name in _HEED_THE_BANK:
            books.history  # noqa: B018  # a statement that cannot be read is the user's to mend, and no tool's failure
        call = dispatch(books, chosen.name, parse_words(chosen, arguments or [], books.ledger))
        if isinstance(call.value, ToolError):
            raise call.value
    except ToolError as error:
        if as_json:
            terminal.write_json(error.result)
        raise
    if as_json:
        terminal.write_json({"ok": True, **set_fields(call.value)})
    elif as_csv:
        from invoice_cli.render.spreadsheet import write_result

        write_result(call.value, for_excel=excel)
    else:
        _show(call, books)
    return 0


def _show(call: Call, books: OpenBooks) -> None:
    from invoice_cli.answers.account import account
    from invoice_cli.render import screen

    screen.show(account([call], call.answer_in or "en", books.today, screen.width()).text())
    if getattr(call.value, "truncated", False) and "limit" not in call.arguments:
        terminal.warn("limit= shows more rows; --json and --csv give them all.")
