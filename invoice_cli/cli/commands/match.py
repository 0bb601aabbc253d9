"""`invoice match`: which invoices the bank's deposits pay."""

from typing import Annotated

import typer

from invoice_cli.cli.bank import bank_options
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.deciding import ask_about_each, decide_as_told, keep_the_sure
from invoice_cli.cli.options import AsCsv, AsJson, command
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError, counted
from invoice_cli.render import matches as render
from invoice_cli.render import terminal
from invoice_cli.render.entries import show_entries

Ids = list[str] | None


@command(book_options, bank_options)
def match(
    context: typer.Context,
    statements: Annotated[
        Ids, typer.Argument(metavar="[STATEMENT]...", help="Default: `bank` in invoice.toml.")
    ] = None,
    confirm: Annotated[bool, typer.Option("--confirm", help="Ask about each open deposit, and keep the rest.")] = False,
    save: Annotated[bool, typer.Option("--save", help="Keep the certain matches.")] = False,
    accept: Annotated[Ids, typer.Option(metavar="ID[=INVOICE,...]", help="This deposit pays those.")] = None,
    booked: Annotated[Ids, typer.Option(metavar="ID[=INVOICE,...]", help="The books already hold it.")] = None,
    reject: Annotated[Ids, typer.Option(metavar="ID", help="It pays no invoice.")] = None,
    checked: Annotated[Ids, typer.Option(metavar="ID", help="It is right as kept, though `chase` queries it.")] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Say which invoices the bank's deposits pay. It asks no model and never changes the books.

    A match that is kept counts as a payment in every command, until the books catch up.
    """
    if as_json + as_csv + confirm > 1:
        raise UsageError("Give only one of --json, --csv and --confirm.")
    if as_csv and save:
        raise UsageError("Give --csv or --save, not both.", "A kept match needs no file.")
    workspace = Workspace(context.obj, statements)
    told = {"accept": accept, "booked": booked, "reject": reject, "checked": checked}
    if not statements and not workspace.has_bank and not any(told.values()):
        raise UsageError("Name a bank statement.", 'Or set bank = ["Downloads/*.csv"] in invoice.toml.')
    kept = decide_as_told(workspace, [(option, text) for option, texts in told.items() for text in texts or ()])
    review = keep_the_sure(workspace, kept) if save or confirm else workspace.review()
    if confirm:
        review = ask_about_each(workspace, review, kept)
    if as_csv:
        render.print_payments(review.matches)
    elif as_json:
        render.print_json(review)
    elif save or confirm or kept:
        left = f" Still open: {counted(len(review.open), 'deposit')}." if review.open else ""
        if kept:
            show_entries(kept, f"Kept {counted(len(kept), 'decision')}. `invoice undo` takes that back.{left}")
        else:
            terminal.write(f"There was nothing new to keep.{left}")
    else:
        render.print_table(review)
