"""`invoice run`: one tool, no model."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from invoice_cli.desk import Desk
from invoice_cli.errors import TOOL_FAILED, Failure
from invoice_cli.render import terminal
from invoice_cli.render.trace import explain
from invoice_cli.tools import dispatch, find_tool
from invoice_cli.tools.base import Books, ToolError
from invoice_cli.tools.pairs import parse_pairs

_TABLE_ROWS = 100


def run_tool(name: str, pairs: list[str], flags: Mapping[str, Any], form: Literal["table", "json", "csv"]) -> int:
    desk = Desk(flags, partial(Books, default_rows=_TABLE_ROWS if form == "table" else None))
    try:
        tool = find_tool(name.replace("-", "_"))
        arguments = parse_pairs(tool, pairs)
        result = dispatch(desk.books(), tool.name, arguments).result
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
