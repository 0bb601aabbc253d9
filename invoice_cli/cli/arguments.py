"""Words from the command line, as a tool's arguments."""

import re
from typing import Any

from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.ledger import search
from invoice_cli.ledger.records import Ledger
from invoice_cli.tools.base import AnyTool
from invoice_cli.tools.results import Json, ToolError
from invoice_cli.tools.schema import declaration

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def parse_words(tool: AnyTool, words: list[str], ledger: Ledger) -> Json:
    """Each is `name=value`. Those that are not name an invoice or a customer."""
    arguments = _parse_pairs(tool, [word for word in words if "=" in word])
    if bare := [word for word in words if "=" not in word]:
        subject = " ".join(bare)
        name = _subject_argument(tool, subject, ledger)
        if name is None or name in arguments:
            advice = f"For example: invoice {tool.name} {tool.example}"
            raise UsageError(f"{subject!r} is not of the form name=value.", advice)
        arguments[name] = _convert(name, {"type": "string"}, subject)
    return arguments


def _subject_argument(tool: AnyTool, subject: str, ledger: Ledger) -> str | None:
    takes = [name for name in ("customer", "invoice_number") if name in tool.arguments.__struct_fields__]
    if len(takes) < 2:
        return takes[0] if takes else None
    return "invoice_number" if names_an_invoice(ledger, subject) else "customer"


def names_an_invoice(ledger: Ledger, typed: str) -> bool:
    """Or else a customer. Words that could be either are refused, unless they are exactly an invoice's number."""
    has_digit = any(character.isdigit() for character in typed)
    invoice = search.resolve_invoice(ledger, typed) if has_digit else search.find_invoice(ledger, typed)
    customers = ledger.names.matching(typed)
    if invoice and customers and invoice.invoice_number != typed:
        choices = [invoice.invoice_number, *customers[: search.MOST_CANDIDATES]]
        raise ToolError("ambiguous_customer", "An invoice and a customer both match.", candidates=choices)
    return bool(invoice or (has_digit and not customers))


def _parse_pairs(tool: AnyTool, pairs: list[str]) -> Json:
    """What cannot be converted stays text, for the dispatcher to refuse as it would a model's."""
    schemas = declaration(tool)["parameters"]["properties"] if pairs else {}
    arguments: Json = {}
    for pair in pairs:
        name, _, text = pair.partition("=")
        name = name.replace("-", "_")
        value = _convert(name, schemas[name], text) if name in schemas else text
        if name in arguments:
            if not isinstance(value, list):
                raise UsageError(f"{name} is given twice.")
            value = arguments[name] + value
        arguments[name] = value
    return arguments


def _convert(name: str, schema: Json, text: str) -> Any:
    # An unset shell variable must not turn one customer's figure into everyone's.
    if not text.strip():
        raise ToolError("invalid_arguments", f"{name} has no value.")
    if text == "null":
        return None
    if schema["type"] == "array":
        return [_convert(name, schema["items"], item.strip()) for item in text.split(",")]
    if "enum" in schema:
        if text.lower() not in schema["enum"]:
            raise ToolError("invalid_arguments", f"{name} cannot be {text!r}. {did_you_mean(text, schema['enum'])}")
        return text.lower()
    if schema["type"] == "integer" and re.fullmatch(r"-?\d{1,30}", text):
        return int(text)
    return _FLAGS.get(text.lower(), text) if schema["type"] == "boolean" else text
