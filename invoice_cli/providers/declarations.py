"""The tools as each provider is given them. No SDK is needed to show these."""

from typing import Any

from invoice_cli.tools import TOOLS
from invoice_cli.tools.schema import declaration


def declared_for(provider: str | None) -> list[Any]:
    """Gemini's schemas are not strict, so that it need not spend time writing a null for every unused argument."""
    if provider is None:
        return [declaration(tool, strict=True) for tool in TOOLS.values()]
    tools = [declaration(tool, strict=provider == "openai", for_ask=True) for tool in TOOLS.values()]
    if provider == "openai":
        return [{"type": "function", **tool, "strict": True} for tool in tools]
    if provider == "gemini-interactions":
        return [{"type": "function", **tool} for tool in tools]
    return [
        {"name": tool["name"], "description": tool["description"], "parameters_json_schema": tool["parameters"]}
        for tool in tools
    ]
