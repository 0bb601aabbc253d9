"""`invoice report`: the month-end report, or a customer's statement."""

import os
from pathlib import Path
from typing import Annotated

import typer

from invoice_cli.cli.bank import BankOption, bank_options
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import Force, command
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError
from invoice_cli.render import html, terminal
from invoice_cli.render.files import FileStems, write_files
from invoice_cli.tools.lookup import customer_named
from invoice_cli.tools.reports import customer_statement, month_end


@command(book_options, bank_options)
def report(
    context: typer.Context,
    customer: Annotated[list[str] | None, typer.Argument(metavar="[CUSTOMER]", help="For their statement.")] = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE.html", help="Default: report.html or statement-NAME.html.")
    ] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="A past day or period, as last_month.")] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Where a statement starts.")] = None,
    bank: BankOption = None,
    force: Force = False,
) -> int:
    """Write the month-end report, or a customer's statement, as one HTML file."""
    name = " ".join(customer or ())
    if (customer or since) and not name.strip():
        raise UsageError("A statement needs a customer's name.")
    workspace = Workspace(context.obj, bank)
    books = workspace.books_for_user()
    stem = f"statement-{FileStems(books.ledger).of(customer_named(books, name), typed=name)}" if name else "report"
    path, day = Path(os.path.expanduser(out or f"{stem}.html")), books.day(as_of)  # noqa: PTH111
    _check_path(path, force=force)
    if day > books.today:
        raise UsageError(f"--as-of ends on {day}, which is still to come.", "Leave it out for today.")
    with terminal.spinner("Writing the report", shown=workspace.source.is_slow):
        if name:
            page = html.statement(customer_statement(books, name, since, day))
        else:
            page = html.report(month_end(books, day))
    write_files(path.parent, {path.name: page.encode()})
    terminal.write(f"Wrote {path}.")
    return 0


def _check_path(out: Path, *, force: bool) -> None:
    if out.suffix.lower() not in (".html", ".htm"):  # so that a slip cannot overwrite the books
        raise UsageError("--out must end in .html.")
    if os.path.lexists(out) and not force and not html.is_ours(out):
        raise UsageError(f"{out} exists, and is not a report.", "Choose another --out, or replace it with --force.")
