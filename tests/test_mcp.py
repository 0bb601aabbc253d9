import asyncio
import json
import os
import signal
import subprocess
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters, types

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


def test_an_unknown_tool_is_a_protocol_error_and_a_bad_argument_is_not():
    async def use(client):
        with pytest.raises(MCPError, match="Did you mean aging") as raised:
            await client.call_tool("ageing", {})
        assert raised.value.code == types.INVALID_PARAMS
        assert (await client.call_tool("aging", {"bogus": 1})).is_error

    session(use)


def request(server, method, **params):
    server.stdin.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + "\n")
    server.stdin.flush()
    return server.stdout.readline()


def started(*arguments, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    server = subprocess.Popen([*COMMAND, "mcp", *arguments], text=True, **pipes, **options)
    client = {"name": "test", "version": "1"}
    assert '"result"' in request(server, "initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
    return server


@pytest.mark.parametrize("spoiled", ["Invoice,Total,Paid\nA-1,private words,0.00", None])
def test_an_error_tells_the_client_no_row_or_path(file, spoiled):
    books = file("Invoice,Total,Paid\nA-1,9.00,0.00", "private.csv")
    with started("--data", books) as server:
        if spoiled:
            books.write_text(spoiled)
        else:
            books.unlink()
        reply = request(server, "tools/call", name="aging", arguments={})
        _, log = server.communicate(timeout=20)
    assert "data_error" in reply and "private" not in reply and books.parent.name not in reply
    assert "private" in log


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_server(name):
    number = getattr(signal, name)
    with started(preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as server:
        server.send_signal(number)
        assert server.wait(20) == 128 + number


def test_without_the_extra_the_message_says_how_to_install_it(invoice, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "invoice_cli.cli.mcp_server", raising=False)
    ran = invoice("mcp")
    assert (ran.code, ran.out) == (2, "") and '".[mcp]"' in ran.err
