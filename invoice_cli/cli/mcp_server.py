"""`invoice mcp`: the same tools and dispatcher, served on stdio."""

import asyncio
import os
import signal
from collections.abc import Mapping
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from invoice_cli import __version__, prompt
from invoice_cli.cli.workspace import SAMPLE_NOTICE, Workspace, collect_garbage_from_now_on
from invoice_cli.errors import DataError
from invoice_cli.text import compact_json
from invoice_cli.tools import TOOLS, dispatch
from invoice_cli.tools.base import ToolError
from invoice_cli.tools.schema import declaration

_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def serve(flags: Mapping[str, Any]) -> int:
    workspace = Workspace(flags)
    workspace.books()  # a file that cannot be read stops the server before a client relies on it

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        declared = (declaration(tool, strict=False) for tool in TOOLS.values())
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=tool["name"],
                    description=tool["description"],
                    input_schema=tool["parameters"],
                    annotations=_READ_ONLY,
                )
                for tool in declared
            ]
        )

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = dispatch(workspace.books(), params.name, params.arguments or {}).result
        except DataError as error:
            result = ToolError(error.status, str(error)).result
        if workspace.is_sample:  # a desktop client shows no stderr
            result["notice"] = SAMPLE_NOTICE
        text = types.TextContent(text=compact_json(result))
        return types.CallToolResult(content=[text], structured_content=result, is_error=not result["ok"])

    server = Server(
        "invoice", version=__version__, instructions=prompt.TOOL_RULES, on_list_tools=list_tools, on_call_tool=call_tool
    )

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    # The SDK's reader cannot be interrupted, and there is nothing to clean up.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: os._exit(128 + received))
    collect_garbage_from_now_on()
    asyncio.run(run())
    return 0
