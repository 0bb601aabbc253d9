"""`invoice undo`: take back what was recorded."""

from typing import Annotated

import typer

from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.drafts.files import DraftFiles
from invoice_cli.cli.options import command
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError, counted
from invoice_cli.log.letters import IN_MAILBOX
from invoice_cli.render import terminal
from invoice_cli.render.entries import show_entries


@command(book_options)
def undo(
    context: typer.Context,
    entry_id: Annotated[
        int | None, typer.Argument(metavar="[ID]", min=0, max=2**62, help="From `invoice log`.")
    ] = None,
) -> None:
    """Take back one entry of the log, or else all that the last command recorded."""
    workspace = Workspace(context.obj)
    log, entries = workspace.log, []
    if workspace.has_log:
        with log.writing():
            entries = log.to_undo(entry_id)
            log.undo(entries)
    if not entries:
        cause = "There is nothing to take back." if entry_id is None else f"The log has no entry {entry_id}."
        raise UsageError(cause, "See `invoice log`.")
    files = DraftFiles(log)
    for entry in entries:
        if entry.place:
            files.remove(entry.place)
    show_entries(entries, f"Took back {counted(len(entries), 'entry', 'entries')}.")
    if any(entry.place == IN_MAILBOX for entry in entries):
        terminal.warn("The drafts are still in your mailbox. Delete them there, unless you mean to send them.")
