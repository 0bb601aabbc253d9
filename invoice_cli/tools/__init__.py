"""The read-only tools, and the one dispatcher behind `ask`, `run`, `dry-run` and MCP."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module
from typing import Any

import msgspec

from invoice_cli import limits
from invoice_cli.errors import did_you_mean
from invoice_cli.language import CODES
from invoice_cli.text import excerpt
from invoice_cli.tools.base import AnyTool, Arguments
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.decline import decline
from invoice_cli.tools.results import Json, Row, ToolError, as_json
from invoice_cli.tools.sharing import USUAL_BYTES, brief, fit

_MODULES = {
    "get_invoice": "invoices",
    "calculate_outstanding": "invoices",
    "list_invoices": "invoices",
    "summarize": "summary",
    "aging": "aging",
    "statement": "statement",
    "describe_ledger": "describe",
    "chase": "chase",
    "reminder": "reminder",
    "late_interest": "interest",
    "forecast": "forecast",
    "what_if": "what_if",
}


class _Tools(Mapping[str, AnyTool]):
    """Imports a tool when it is looked up, so that a command waits only for its own."""

    def __getitem__(self, name: str) -> AnyTool:
        found: AnyTool = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return found

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


TOOLS = _Tools()
# Only the user can resolve these, so they are answers in themselves.
_FOR_THE_USER = ("ambiguous_customer", "rate_needed", "nothing_to_chase", "nothing_owed", "not_in_file")


class Call(msgspec.Struct, frozen=True, dict=True):
    tool: str
    arguments: Any  # as parsed, or the text as sent where it is not JSON
    value: Row | ToolError
    for_model: bool

    @property
    def ok(self) -> bool:
        return isinstance(self.value, Row)

    @property
    def is_malformed(self) -> bool:
        """It failed before the books were opened, so its error tells nothing of them."""
        return isinstance(self.value, MalformedCall)

    @property
    def answer_in(self) -> str | None:
        """The language in which the caller wants this result to be the answer."""
        code = self.argument("answer_in")
        return str(code) if code in CODES else None

    @property
    def is_the_answer(self) -> bool:
        return self.answer_in is not None or self.tool == decline.name

    @property
    def can_be_mended(self) -> bool:
        """It failed, and another call might not."""
        return isinstance(self.value, ToolError) and self.value.code not in _FOR_THE_USER

    @cached_property
    def result(self) -> Json:
        if isinstance(self.value, ToolError):
            return self.value.result
        return fit(as_json(self.value, withhold=True), limits.RESULT_BYTES) if self.for_model else as_json(self.value)

    def for_provider(self) -> Json:
        """Small enough for a local model's context, unless the call asked for more rows."""
        if isinstance(self.value, ToolError):
            return self.value.result
        most_bytes = limits.RESULT_BYTES if self.argument("limit") else USUAL_BYTES
        return fit(brief(as_json(self.value, withhold=True)), most_bytes)

    def as_json(self) -> Json:
        return {"tool": self.tool, "arguments": self.arguments, "result": self.result}

    def argument(self, name: str) -> object:
        return self.arguments.get(name) if isinstance(self.arguments, dict) else None


class MalformedCall(ToolError):
    """There is no such tool, or the arguments do not fit it."""


def find_tool(name: str, *, may_decline: bool = False) -> AnyTool:
    if may_decline and name == decline.name:
        return decline
    if name not in TOOLS:
        raise MalformedCall("unknown_tool", f"There is no tool {excerpt(name)!r}. {did_you_mean(name, TOOLS)}")
    return TOOLS[name]


def dispatch(books: OpenBooks, name: str, arguments: Json | str, *, may_decline: bool = False) -> Call:
    """Never raises: every failure comes back as the call's value."""
    parsed: Any = arguments
    value: Row | ToolError
    try:
        tool = find_tool(name, may_decline=may_decline)
        if isinstance(arguments, str):
            parsed = _parse(arguments)
        value = tool(books, _validate(tool, parsed))
    except ToolError as error:
        value = error
    except Exception as error:
        value = ToolError("tool_failed", f"The tool failed with {type(error).__name__}.")
        value.__cause__ = error
    return Call(name, parsed, value, books.for_model)


def _parse(text: str) -> Any:
    def refuse(constant: str) -> None:
        raise ValueError(f"{constant} is not JSON")

    try:
        return json.loads(text or "{}", parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        raise MalformedCall("invalid_json", f"The arguments are not JSON: {error}") from None


def _validate(tool: AnyTool, arguments: Any) -> Arguments:
    if isinstance(arguments, dict):
        known = tool.arguments.__struct_fields__
        if unknown := sorted(arguments.keys() - known):
            message = f"{tool.name} has no argument {excerpt(unknown[0])!r}. {did_you_mean(unknown[0], known)}"
            raise MalformedCall("invalid_arguments", message)
        # Some services send every number as a float.
        arguments = {k: int(v) if isinstance(v, float) and v.is_integer() else v for k, v in arguments.items()}
    try:
        return msgspec.convert(arguments, tool.arguments)
    except ValueError as error:
        problem = str(error).replace("Invalid decimal string", "Write a plain number, such as 8 or 1000.00,")
        raise MalformedCall("invalid_arguments", excerpt(problem.replace("- at `$.", "for `"), 300)) from None
