"""`invoice remind`: a draft for each customer who is due a reminder."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from invoice_cli.cli.bank import BankOption, bank_options
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.drafts.drafting import Drafting
from invoice_cli.cli.drafts.in_folder import FolderDrafting
from invoice_cli.cli.options import Force, command
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError, counted
from invoice_cli.language import Code
from invoice_cli.language.letterhead import MOST_DAYS_TO_PAY
from invoice_cli.ledger.history import Tone
from invoice_cli.log.letters import Drafts
from invoice_cli.render import drafts as render
from invoice_cli.render import terminal
from invoice_cli.render.entries import show_entries
from invoice_cli.render.files import write_files
from invoice_cli.tools.chase import accounts_by_customer
from invoice_cli.tools.lookup import customer_named
from invoice_cli.tools.reminder import Reminder, letters_due


@command(book_options, bank_options)
def remind(
    context: typer.Context,
    customer: Annotated[
        list[str] | None, typer.Argument(metavar="[CUSTOMER]", help="Default: all who are due.")
    ] = None,
    out: Annotated[str, typer.Option(metavar="FOLDER", help="Where the drafts go.")] = "reminders",
    tone: Annotated[Tone | None, typer.Option(help="Default: by the letters that they have had.")] = None,
    pay_within_days: Annotated[int | None, typer.Option(min=0, max=MOST_DAYS_TO_PAY, metavar="DAYS")] = None,
    language: Annotated[Code | None, typer.Option(help="Default: each customer's, from invoice.toml.")] = None,
    interest: Annotated[bool, typer.Option("--interest", help="Claim interest and fees, as in invoice.toml.")] = False,
    mailbox: Annotated[bool, typer.Option("--mailbox", help="Put them in your account's Drafts folder.")] = False,
    bank: BankOption = None,
    force: Force = False,
) -> int:
    """Write a draft for each customer who is due a reminder, and remove those no longer due. Nothing is sent."""
    typed, folder = " ".join(customer or ()), Path(os.path.expanduser(out))  # noqa: PTH111
    if customer and not typed.strip():  # an unset shell variable must not turn one letter into everyone's
        raise UsageError("The customer's name is empty.")
    workspace, drafts = Workspace(context.obj, bank), Drafts()
    books = workspace.books_for_user()
    name = customer_named(books, typed) if typed else None
    wishes = Reminder(tone=tone, pay_within_days=pay_within_days, language=language, interest=interest)
    with _in_mailbox(workspace) if mailbox else nullcontext(partial(FolderDrafting, folder=folder)) as drafting:
        books = workspace.books_for_user()
        accounts = accounts_by_customer(books)
        letters = letters_due(books, accounts.values(), name, wishes, afresh=force)
        if letters and not mailbox:
            write_files(folder, {})  # a folder that cannot be made is found out before a log is
        if letters or workspace.has_log:
            with workspace.log.writing():
                if workspace.books_for_user() is not books:  # another command wrote first
                    books = workspace.books_for_user()
                    accounts = accounts_by_customer(books)
                    letters = letters_due(books, accounts.values(), name, wishes, afresh=force)
                drafts = drafting(books, workspace.log, force=force).update(letters, accounts)
    if drafts.failure:
        raise drafts.failure
    render.show_drafts(drafts, books.ledger, letters, None if mailbox else folder)
    render.tell_what_is_out_of_date(drafts, is_mailbox=mailbox)
    render.tell_what_is_lacking(books, letters)
    render.tell_of_missing_copies(drafts)
    render.tell_what_was_left([one for one in accounts.values() if name in (None, one.customer)], letters)
    return 0


@contextmanager
def _in_mailbox(workspace: Workspace) -> Iterator[Callable[..., Drafting]]:
    """Once the letters in Sent are recorded, since they decide who is due."""
    from invoice_cli.cli.drafts.in_mailbox import MailboxDrafting, record_from_sent
    from invoice_cli.cli.drafts.mailbox import Mailbox

    with terminal.spinner("Signing in"):
        mailbox = Mailbox(workspace.settings)
    with closing(mailbox):
        with terminal.spinner("Looking in Sent"):
            sent, others = record_from_sent(mailbox, workspace.log, workspace.today())
        if sent:
            show_entries(sent, f"Recorded {counted(len(sent), 'reminder')} found in Sent.")
        if not mailbox.sent_folders:
            terminal.warn("The account has no Sent folder. Until it has, record what you send with `invoice sent`.")
        yield partial(MailboxDrafting, mailbox=mailbox, other_mail=others)
