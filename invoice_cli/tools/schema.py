"""A tool's arguments as a JSON Schema that every provider accepts."""

from functools import cache

import msgspec

from invoice_cli.tools.base import Json, Tool

_PORTABLE = ("type", "enum", "items", "anyOf", "minimum", "description")


@cache
def declaration(tool: Tool, *, strict: bool = True) -> Json:
    """A strict schema requires every argument and makes the optional ones nullable, as OpenAI demands."""
    _, components = msgspec.json.schema_components([tool.arguments])
    schema = components[tool.arguments.__name__]
    properties = {name: _portable(argument) for name, argument in schema["properties"].items()}
    parameters = {
        "type": "object",
        "properties": properties,
        "required": list(properties) if strict else schema["required"],
        "additionalProperties": False,
    }
    return {"name": tool.name, "description": tool.description, "parameters": parameters}


def _portable(schema: Json) -> Json:
    kept = {key: schema[key] for key in _PORTABLE if key in schema}
    if "enum" in kept:
        kept["type"] = "string"
    if "items" in kept:
        kept["items"] = _portable(kept["items"])
    if "anyOf" in kept:
        kept["anyOf"] = [_portable(option) for option in kept["anyOf"]]
    return kept


def value_schema(argument: Json) -> Json:
    """An argument's schema without its null alternative."""
    options: list[Json] = argument.get("anyOf", [argument])
    return next(option for option in options if option["type"] != "null")
