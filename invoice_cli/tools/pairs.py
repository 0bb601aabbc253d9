"""`name=value` words from the command line, as a tool's arguments."""

import re
from typing import Any

from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.tools.base import Json, Tool, ToolError
from invoice_cli.tools.schema import declaration, value_schema

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def parse_pairs(tool: Tool, pairs: list[str]) -> Json:
    """What cannot be converted stays text, for the dispatcher to refuse as it would a model's."""
    schemas = declaration(tool)["parameters"]["properties"]
    arguments: Json = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        name = name.replace("-", "_")
        if not equals:
            advice = f"For example: invoice run {tool.name} {tool.example}"
            raise UsageError(f"{pair!r} is not of the form name=value.", advice)
        value = _convert(name, value_schema(schemas[name]), text) if name in schemas else text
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
