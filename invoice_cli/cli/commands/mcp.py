"""`invoice mcp`, whose SDK is an optional extra."""

import typer

from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import new_app, with_options
from invoice_cli.errors import UsageError

app = new_app()


@app.command(cls=with_options(book_options))
def mcp(context: typer.Context) -> int:
    """Serve the tools over MCP on stdio."""
    try:
        from invoice_cli.cli.mcp_server import serve
    except ModuleNotFoundError as error:
        advice = 'From the project\'s folder, install it with: pip install ".[mcp]"'
        raise UsageError(f"This needs the mcp extra ({error.name} is missing).", advice) from None
    return serve(context.obj)
