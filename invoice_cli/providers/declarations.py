"""The tools as each provider is given them. No SDK is needed to show these."""

from typing import Any

from invoice_cli.tools import declarations


def declared_for(provider: str | None) -> list[Any]:
    if provider == "openai":
        return [{"type": "function", **tool, "strict": True} for tool in declarations()]
    if provider == "gemini-interactions":
        return [{"type": "function", **tool} for tool in declarations()]
    if provider == "gemini":
        return [
            {"name": tool["name"], "description": tool["description"], "parameters_json_schema": tool["parameters"]}
            for tool in declarations()
        ]
    return declarations()
