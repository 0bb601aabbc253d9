"""`invoice log`: what has been recorded."""

from typing import Annotated

import typer

from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import AsJson, command
from invoice_cli.cli.targets import target_named
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import counted
from invoice_cli.log.entries import LogEntry, fits
from invoice_cli.render import terminal
from invoice_cli.render.entries import entry_json, show_entries
from invoice_cli.text import words
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.results import ToolError

_SCREEN_ROWS = 100


@command(book_options)
def log(
    context: typer.Context,
    who: Annotated[list[str] | None, typer.Argument(metavar="[WHO]", help="An invoice or a customer.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the drafts waiting, the letters sent, the notes and the decisions on deposits, oldest first."""
    workspace = Workspace(context.obj)
    books = workspace.books_for_user()
    entries = workspace.log.everything()
    if who:
        entries = _about(" ".join(who), entries, books)
    entries.sort(key=lambda entry: entry.date)
    if as_json:
        terminal.write_json({"entries": [entry_json(entry, books.ledger) for entry in entries]})
    elif entries:
        show_entries(entries[-_SCREEN_ROWS:], ledger=books.ledger)
        if earlier := entries[:-_SCREEN_ROWS]:
            strays = sum(not fits(entry, books.ledger) for entry in earlier)
            of_which = f", of which {strays:,} no longer fit the books" if strays else ""
            terminal.warn(f"--json also gives {counted(len(earlier), 'earlier entry', 'earlier entries')}{of_which}.")
    else:
        terminal.write("Nothing is recorded.")


def _about(typed: str, entries: list[LogEntry], books: OpenBooks) -> list[LogEntry]:
    try:
        return list(filter(target_named(books, typed).is_subject_of, entries))
    except ToolError as error:  # they may have left the books
        wanted = set(words(typed))
        names = ((entry, [entry.customer or "", *(one.number for one in entry.subjects)]) for entry in entries)
        found = [entry for entry, known_as in names if any(wanted <= set(words(name)) for name in known_as)]
        if not (wanted and found and error.code.endswith("not_found")):
            raise
        return found
