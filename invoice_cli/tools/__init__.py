"""The read-only tools, and the one dispatcher behind `ask`, `run`, `dry-run` and MCP."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Any

import msgspec

from invoice_cli.errors import did_you_mean
from invoice_cli.ledger.records import Ledger
from invoice_cli.text import excerpt
from invoice_cli.tools.aging import aging
from invoice_cli.tools.base import Books, Json, Tool, ToolError
from invoice_cli.tools.describe import describe_ledger
from invoice_cli.tools.fit import fit
from invoice_cli.tools.invoices import calculate_outstanding, get_invoice, list_invoices
from invoice_cli.tools.schema import declaration
from invoice_cli.tools.statement import statement
from invoice_cli.tools.summary import summarize

TOOLS = {
    tool.name: tool
    for tool in (get_invoice, calculate_outstanding, list_invoices, summarize, aging, statement, describe_ledger)
}


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Any  # as parsed, or the text as sent where it is not JSON
    result: Json


def declarations() -> list[Json]:
    return [declaration(tool) for tool in TOOLS.values()]


def books_for_model(ledger: Ledger, today: date) -> Books:
    return Books(ledger, today, default_rows=25, most_rows=100)


def find_tool(name: str) -> Tool:
    if name not in TOOLS:
        raise ToolError("unknown_tool", f"There is no tool {excerpt(name)!r}. {did_you_mean(name, TOOLS)}")
    return TOOLS[name]


def dispatch(books: Books, name: str, arguments: Json | str) -> Call:
    """Never raises: every failure comes back as a typed result. Results for a model are cut to size."""
    parsed: Any = arguments
    try:
        tool = find_tool(name)
        if isinstance(arguments, str):
            parsed = _parse(arguments)
        result = {"ok": True, **tool.function(books, _validate(tool, parsed))}
    except ToolError as error:
        result = error.result
    except Exception as error:
        result = ToolError("tool_failed", f"The tool failed with {type(error).__name__}.").result
    return Call(name, parsed, fit(result) if books.most_rows else result)


def _parse(text: str) -> Any:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not JSON")

    try:
        return json.loads(text or "{}", parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        raise ToolError("invalid_json", f"The arguments are not JSON: {error}") from None


def _validate(tool: Tool, arguments: Any) -> Any:
    if isinstance(arguments, dict):
        known = tool.arguments.__struct_fields__
        for name in arguments.keys() - known:
            message = f"{tool.name} has no argument {excerpt(name)!r}. {did_you_mean(name, known)}"
            raise ToolError("invalid_arguments", message)
        # Some services send every number as a float.
        arguments = {k: int(v) if isinstance(v, float) and v.is_integer() else v for k, v in arguments.items()}
    try:
        return msgspec.convert(arguments, tool.arguments)
    except ValueError as error:
        problem = str(error).replace("Invalid decimal string", "Write the amount as 1000.00")
        raise ToolError("invalid_arguments", excerpt(problem.replace("- at `$.", "for `"), 300)) from None
