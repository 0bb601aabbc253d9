"""`invoice mcp`, whose SDK is an optional extra."""

import typer

from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import command
from invoice_cli.errors import UsageError


@command(book_options)
def mcp(context: typer.Context) -> int:
    try:
        from invoice_cli.cli.mcp_server import serve
    except ModuleNotFoundError as error:
        advice = 'From the project\'s folder, install it with: pip install ".[mcp]"'
        raise UsageError(f"This needs the mcp extra ({error.name} is missing).", advice) from None
    return serve(context.obj)
