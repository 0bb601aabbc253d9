"""A tool's arguments as a JSON Schema that every provider accepts."""

from functools import cache

import msgspec

from invoice_cli.tools.base import AnyTool
from invoice_cli.tools.results import Json

_PORTABLE = ("type", "enum", "items", "description")


@cache
def declaration(tool: AnyTool, *, strict: bool = False, for_ask: bool = False) -> Json:
    """A strict schema requires every argument and makes the optional ones nullable, as OpenAI demands."""
    _, components = msgspec.json.schema_components([tool.arguments])
    schema = components[tool.arguments.__name__]
    properties = {name: _portable(argument) for name, argument in schema["properties"].items()}
    answer_in = properties.pop("answer_in")
    if for_ask:
        properties = {name: own for name, own in properties.items() if name not in tool.rarely_needed}
        properties["answer_in"] = answer_in  # last, so that a model decides it after the rest
    required = schema["required"]
    if strict:
        properties = {name: own if name in required else _nullable(own) for name, own in properties.items()}
        required = list(properties)
    parameters = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    return {"name": tool.name, "description": tool.description, "parameters": parameters}


def _portable(schema: Json) -> Json:
    """Without the null alternative, and without keywords that some provider refuses."""
    value = next(option for option in schema.get("anyOf", [schema]) if option.get("type") != "null")
    merged = schema | value | ({"type": "string"} if "enum" in value else {})
    kept = {key: merged[key] for key in _PORTABLE if key in merged}
    if "items" in kept:
        kept["items"] = _portable(kept["items"])
    return kept


def _nullable(schema: Json) -> Json:
    nullable = schema | {"type": [schema["type"], "null"]}
    if "enum" in schema:
        nullable["enum"] = [*schema["enum"], None]
    return nullable
