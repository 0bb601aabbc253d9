"""`invoice note`: a note, a promise, a dispute or a hold, on an invoice or a customer."""

from datetime import date, timedelta
from typing import Annotated

import typer

from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import command
from invoice_cli.cli.targets import target_named
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError, listed
from invoice_cli.ledger.records import HELD_BACK
from invoice_cli.log.entries import Kind
from invoice_cli.log.notes import Target, boilerplate_entry, marks_on, note_entry
from invoice_cli.render import terminal
from invoice_cli.render.entries import show_entries
from invoice_cli.text import excerpt

_FURTHEST_PROMISE = timedelta(366)
_NOTE_CHARS = 4_000


@command(book_options)
def note(
    context: typer.Context,
    who: Annotated[str, typer.Argument(metavar="WHO", help="An invoice or a customer.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="No model ever sees it.")] = None,
    promised: Annotated[str | None, typer.Option(metavar="DATE", help="They promised to pay by this day.")] = None,
    disputed: Annotated[bool, typer.Option("--disputed", help="They dispute it.")] = False,
    hold: Annotated[bool, typer.Option("--hold", help="Do not chase it.")] = False,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="The last day of the hold.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Lift those, and mark the books' notes as read.")] = False,
    boilerplate: Annotated[
        bool, typer.Option("--boilerplate", help="This invoice's note in the books stops no letter, on any invoice.")
    ] = False,
) -> None:
    """Record a note, a promise, a dispute or a hold, on an invoice or a customer. The books are not changed."""
    text = " ".join(words or ()).strip().encode(errors="replace").decode()
    asked: dict[Kind, bool] = {"promise": promised is not None, "dispute": disputed, "hold": hold, "clear": clear}
    kind = _kind([name for name, is_asked in asked.items() if is_asked], text, until, is_boilerplate=boilerplate)
    workspace = Workspace(context.obj)
    books, log, today = workspace.books_for_user(), workspace.log, workspace.today()
    last_day = _day("--promised", promised) or _day("--until", until)
    if hold and last_day and last_day < today:
        raise UsageError(f"--until {last_day} has passed, so nothing would be held.")
    target = target_named(books, who)
    if kind in ("promise", "dispute") and not any(position.outstanding != 0 for position in target.positions):
        raise UsageError(f"Nothing is unpaid for {target.name}, so nothing was recorded.")
    issued = min((invoice.issue_date or date.min for invoice in target.invoices), default=date.min)
    if kind == "promise" and last_day and (last_day < issued or abs(last_day - today) > _FURTHEST_PROMISE):
        raise UsageError(f"--promised {last_day} is before the invoice, or over a year from today.", "Check the year.")
    entry = boilerplate_entry(target, today, text) if boilerplate else note_entry(target, kind, today, text, last_day)
    with log.writing():
        lifted = marks_on(target, log, today) if clear else []
        log.record(entry, ends=lifted)
    show_entries([entry], "Recorded. `invoice undo` takes it back.")
    if holding := [mark for mark in lifted if (mark.until or date.max) >= today]:
        show_entries(holding, "\nThat lifts these, so their invoices are chased again:")
    if kind == "promise" and (held := [one.invoice_number for one in target.invoices if one.chasing in HELD_BACK]):
        terminal.warn(f"A promise lifts no dispute or hold, as on {listed(held)}. --clear does; then note it again.")
    if clear:
        _tell_what_the_books_hold(target, workspace)


def _kind(kinds: list[Kind], text: str, until: str | None, *, is_boilerplate: bool) -> Kind:
    if len(kinds) + is_boilerplate > 1:
        raise UsageError("Give only one of --promised, --disputed, --hold, --clear and --boilerplate.")
    if until is not None and kinds != ["hold"]:
        raise UsageError("--until goes with --hold.")
    if not (kinds or text or is_boilerplate):
        raise UsageError("There is nothing to record.", "Give a text, or --promised, --disputed, --hold or --clear.")
    if len(text) > _NOTE_CHARS:
        raise UsageError(f"A note may have {_NOTE_CHARS:,} characters.")
    return kinds[0] if kinds else "note"


def _day(option: str, text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise UsageError(f"{option} cannot be {excerpt(text or '')!r}.", "Write it as YYYY-MM-DD.") from None


def _tell_what_the_books_hold(target: Target, workspace: Workspace) -> None:
    by_number = workspace.ledger().by_number
    as_written = [by_number[invoice.invoice_number] for invoice in target.invoices]
    if held := [one.invoice_number for one in as_written if one.chasing in HELD_BACK]:
        terminal.warn(f"The books themselves still hold back {listed(held)}. Change that there.")
