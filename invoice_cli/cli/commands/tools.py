"""`invoice tools`: the declarations, for people or as a provider gets them."""

import textwrap
from collections.abc import Iterator
from typing import Annotated

import typer

from invoice_cli import prompt
from invoice_cli.cli.model_settings import ProviderName, chosen_provider
from invoice_cli.cli.options import AsJson, command
from invoice_cli.cli.settings import Settings
from invoice_cli.errors import UsageError
from invoice_cli.ledger.periods import SPELLINGS
from invoice_cli.providers.declarations import declared_for
from invoice_cli.render import terminal
from invoice_cli.tools import TOOLS, find_tool
from invoice_cli.tools.base import AnyTool
from invoice_cli.tools.results import Json, ToolError
from invoice_cli.tools.schema import declaration

_WIDTH, _INDENT = 80, 24


@command()
def tools(
    name: Annotated[str | None, typer.Argument(metavar="NAME", autocompletion=lambda: list(TOOLS))] = None,
    as_json: AsJson = False,
    provider: ProviderName = None,
) -> int:
    """List the tools, or show one's arguments."""
    try:
        chosen = find_tool(name.replace("-", "_")) if name else None
    except ToolError as error:
        raise UsageError(str(error)) from None
    if provider is not None:
        provider = chosen_provider(Settings({"provider": provider}))
    if as_json or provider:
        terminal.write_json([tool for tool in _declared(provider) if not chosen or tool["name"] == chosen.name])
    elif chosen:
        terminal.write("\n".join(_manual(chosen)))
    else:
        listing = "\n".join(_entry(tool.name, tool.description) for tool in TOOLS.values())
        terminal.write(f"{listing}\n\n`invoice tools NAME` shows a tool's arguments; `invoice NAME` runs it.")
    return 0


def _declared(provider: str | None) -> list[Json]:
    if provider:
        return declared_for(provider, prompt.offered(prompt.Mode.USUAL))
    return [tool | {"parameters": _strict(tool["parameters"])} for tool in map(declaration, TOOLS.values())]


def _strict(schema: Json) -> Json:
    """As OpenAI's strict mode demands: every property is required, and an optional one may be null."""
    properties = {
        name: own if name in schema["required"] else _nullable(own) for name, own in schema["properties"].items()
    }
    return schema | {"properties": properties, "required": list(properties)}


def _nullable(schema: Json) -> Json:
    return schema | {"type": [schema["type"], "null"]} | ({"enum": [*schema["enum"], None]} if "enum" in schema else {})


def _manual(tool: AnyTool) -> Iterator[str]:
    parameters = declaration(tool)["parameters"]
    yield textwrap.fill(f"{tool.name}: {tool.description}", _WIDTH) + "\n"
    for name, schema in parameters["properties"].items():
        item = schema.get("items", schema)
        kind = ", ".join(item.get("enum", ())) or {"string": "text"}.get(item["type"], item["type"])
        several = "several with commas" if "items" in schema else None
        required = "required" if name in parameters["required"] else None
        yield _entry(f"  {name}", "; ".join(filter(None, [kind, several, required, schema.get("description")])))
    if "state" in parameters["properties"]:
        yield "\nThe state `open` is anything with a balance, part-paid or not."
    if parameters["properties"].keys() & {"issued", "period", "as_of"}:
        yield "\n" + textwrap.fill(f"A period is one of: {SPELLINGS}.", _WIDTH)
    yield "\nWrite each as name=value. For --data, --json and --csv, see `invoice run -h`."
    yield f"\nExample: invoice {tool.name} {tool.example}".rstrip()


def _entry(name: str, text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=name.ljust(_INDENT), subsequent_indent=" " * _INDENT)
