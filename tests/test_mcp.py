import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from invoice_cli.tools import TOOLS
from tests.conftest import COMMAND


def session(use, *arguments):
    async def run():
        server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp", *arguments], env=dict(os.environ))
        async with Client(server) as client:
            await use(client)

    asyncio.run(asyncio.wait_for(run(), 60))


def test_every_tool_is_served_read_only(tool):
    async def use(client):
        listed = (await client.list_tools()).tools
        assert [entry.name for entry in listed] == list(TOOLS)
        assert all(entry.annotations.read_only_hint for entry in listed)
        result = (await client.call_tool("aging", {})).structured_content
        assert result["totals"] == tool("aging")["totals"] and "sample" in result["notice"]
        failed = await client.call_tool("statement", {"customer": "García"})
        assert failed.is_error and failed.structured_content["error"] == "ambiguous_customer"

    session(use)


def test_the_file_is_read_again_when_it_changes(file):
    async def use(client):
        async def get():
            return (await client.call_tool("get_invoice", {"invoice_number": "A-1"})).structured_content

        assert (await get())["outstanding"] == "9.00"
        file("Invoice,Total,Paid\nA-1,oops,0.00")
        assert (await get())["error"] == (await get())["error"] == "data_error"
        file("Invoice,Total,Paid\nA-1,9.00,4.00")
        assert (await get())["outstanding"] == "5.00"

    session(use, "--data", str(file("Invoice,Total,Paid\nA-1,9.00,0.00")))


def test_without_the_extra_the_message_says_how_to_install_it(invoice, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "invoice_cli.cli.mcp_server", raising=False)
    ran = invoice("mcp")
    assert (ran.code, ran.out) == (2, "") and '".[mcp]"' in ran.err
