"""`invoice sent`: the waiting drafts become sent letters."""

from contextlib import suppress
from datetime import timedelta
from typing import Annotated

import typer

from invoice_cli.cli.bank import BankOption, bank_options
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import command
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import Failure, UsageError, counted
from invoice_cli.ledger.chasing import Account
from invoice_cli.ledger.totals import grouped
from invoice_cli.log.entries import LogEntry, customer_in
from invoice_cli.log.letters import letter_entry, record_sent
from invoice_cli.render import terminal
from invoice_cli.render.entries import show_entries
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.chase import accounts_by_customer, accounts_in
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.lookup import customer_named


@command(book_options, bank_options)
def sent(
    context: typer.Context,
    customers: Annotated[
        list[str] | None, typer.Argument(metavar="[CUSTOMER]...", help="Default: everyone with a draft waiting.")
    ] = None,
    bank: BankOption = None,
) -> None:
    """Record the waiting drafts as sent today. A named customer with no draft was reminded some other way."""
    if customers and not all(map(str.strip, customers)):  # an unset shell variable must not stand for everyone
        raise UsageError("A customer's name is empty.")
    workspace, recorded, outdated = Workspace(context.obj, bank), [], list[str]()
    names = _named(workspace.books_for_user(), customers) if customers else []
    if names or workspace.has_log:
        with workspace.log.writing():
            waiting = [draft for draft in workspace.log.waiting_drafts() if draft.date <= workspace.today()]
            outdated = _out_of_date(workspace, list({draft.customer: draft for draft in waiting}.values()))
            if names:
                letters = _to_customers(workspace.books_for_user(), waiting, names)
            else:
                letters = list(grouped(waiting, lambda draft: draft.customer).values())
            recorded = [record_sent(workspace.log, drafts, workspace.today()) for drafts in letters]
    if recorded:
        heading = f"Recorded {counted(len(recorded), 'reminder')} as sent. `invoice undo` takes that back."
        show_entries(recorded, heading)
    else:
        terminal.write("No draft is waiting, so nothing was recorded.")
    for entry in (entry for entry in recorded if entry.customer in outdated):
        advice = f"If you held it back, run `invoice undo {entry.id}`."
        terminal.warn(f"The draft to {entry.customer} had gone out of date. {advice}")


def _named(books: OpenBooks, words: list[str]) -> list[str]:
    """Words that together name one customer are that customer, as in `remind`."""
    together = books.ledger.names.matching(" ".join(words))
    return together if len(together) == 1 else list(dict.fromkeys(customer_named(books, word) for word in words))


def _out_of_date(workspace: Workspace, drafts: list[LogEntry]) -> list[str]:
    """Their customers, to whom they may not have gone. A draft whose books are not at hand cannot be judged."""
    outdated = []
    with suppress(Failure):
        if drafts and not workspace.is_sample:
            books = workspace.books_for_user()
            accounts = accounts_by_customer(books)
            for draft in drafts:
                customer = customer_in(draft, books.ledger)
                is_right = accounts.get(customer, Account(customer)).bears_out(draft.as_draft(), books.today)
                if not is_right and (customer or draft.books == books.ledger.file_name):
                    outdated.append(str(draft.customer))
    return outdated


def _to_customers(books: OpenBooks, waiting: list[LogEntry], names: list[str]) -> list[list[LogEntry]]:
    """Each one's drafts, or else a reminder that was made some other way."""
    drafts = grouped(waiting, lambda draft: customer_in(draft, books.ledger))
    for name in (name for name in names if not drafts[name]):
        chased = books.history.chased.get(name)
        if chased and chased.last == books.today:
            terminal.warn(f"A reminder to {name} is already recorded for today.")
        else:
            [account] = accounts_in(select(books, Filters(customer=name))) or [Account(name)]
            pay_by = books.today + timedelta(books.letterhead.pay_within_days)
            drafts[name] = [letter_entry(books.ledger, account, account.step.tone, books.today, pay_by)]
    return [drafts[name] for name in names if drafts[name]]
