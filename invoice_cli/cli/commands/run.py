"""`invoice run`: one tool, no model."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, Literal

import typer

from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import AsCsv, AsJson, Quiet, new_app, with_options
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import TOOL_FAILED, Failure, UsageError
from invoice_cli.render import terminal
from invoice_cli.render.trace import explain
from invoice_cli.tools import TOOLS, dispatch, find_tool
from invoice_cli.tools.base import Books, ToolError
from invoice_cli.tools.pairs import parse_pairs

_TABLE_ROWS = 100

app = new_app()


@app.command(cls=with_options(book_options))
def run(
    context: typer.Context,
    tool: Annotated[
        str, typer.Argument(metavar="TOOL", autocompletion=lambda: list(TOOLS), help="See `invoice tools`.")
    ],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE...")] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
    quiet: Quiet = False,
) -> int:
    """Run one tool, with no model or key."""
    if as_json and as_csv:
        raise UsageError("Give --json or --csv, not both.")
    return run_tool(tool, arguments or [], context.obj, "json" if as_json else "csv" if as_csv else "table")


def run_tool(name: str, pairs: list[str], flags: Mapping[str, Any], form: Literal["table", "json", "csv"]) -> int:
    workspace = Workspace(flags, partial(Books, default_rows=_TABLE_ROWS if form == "table" else None))
    try:
        tool = find_tool(name.replace("-", "_"))
        arguments = parse_pairs(tool, pairs)
        result = dispatch(workspace.books(), tool.name, arguments).result
    except ToolError as error:
        result = error.result
    if form == "json":
        terminal.write_json(result)
    if not result["ok"]:
        terminal.fail(Failure(explain(result)))
        return TOOL_FAILED
    if form == "csv":
        from invoice_cli.render.spreadsheet import print_csv

        print_csv(result, tool.rows_key)
    elif form == "table":
        from invoice_cli.render.tables import print_result

        print_result(result, tool.rows_key, arguments.get("sort"))
    return 0
