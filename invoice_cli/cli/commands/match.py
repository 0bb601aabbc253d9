"""`invoice match`: which invoices a bank statement's deposits pay."""

from typing import Annotated

import typer

from invoice_cli.cli.bank import bank_options, match_statements
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import AsCsv, AsJson, new_app, with_options
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError
from invoice_cli.render import matches as render

app = new_app()


@app.command(cls=with_options(book_options, bank_options))
def match(
    context: typer.Context,
    statements: Annotated[list[str], typer.Argument(metavar="STATEMENT...", help="CSV, XLSX, CAMT.053, OFX or MT940.")],
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Say which invoices a bank statement's deposits pay. It asks no model and changes no file.

    With --csv it prints the certain matches as a payments table, which --data reads beside your books.
    """
    if as_json and as_csv:
        raise UsageError("Give --json or --csv, not both.")
    matches = match_statements(statements, Workspace(context.obj))
    if as_json:
        render.print_json(matches)
    elif as_csv:
        render.print_payments(matches)
    else:
        render.print_table(matches)
