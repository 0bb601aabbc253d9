"""`invoice remind`: a draft for each customer to chase."""

import os
from pathlib import Path
from typing import Annotated

import typer

from invoice_cli import layout
from invoice_cli.cli.bank import BankOption, bank_options
from invoice_cli.cli.book_settings import book_options
from invoice_cli.cli.options import AlwaysQuiet, Force, new_app, with_options
from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import UsageError
from invoice_cli.language import Code
from invoice_cli.language.letter import Letter, Tone, write_letter
from invoice_cli.language.letterhead import MOST_DAYS_TO_PAY
from invoice_cli.ledger.chasing import Debt
from invoice_cli.render import mail, screen, terminal
from invoice_cli.render.files import write_files
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.chase import debts_in
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.reminder import Reminder, letter_for

_MOST_NAMED = 8
app = new_app()


@app.command(cls=with_options(book_options, bank_options))
def remind(
    context: typer.Context,
    customer: Annotated[list[str] | None, typer.Argument(metavar="[CUSTOMER]", help="Default: all to chase.")] = None,
    out: Annotated[str, typer.Option(metavar="FOLDER", help="Where the drafts go.")] = "reminders",
    tone: Annotated[Tone | None, typer.Option(help="Default: by how late they are.")] = None,
    pay_within_days: Annotated[int | None, typer.Option(min=0, max=MOST_DAYS_TO_PAY, metavar="DAYS")] = None,
    language: Annotated[Code | None, typer.Option(help="Default: each customer's, from invoice.toml.")] = None,
    bank: BankOption = None,
    force: Force = False,
    quiet: AlwaysQuiet = False,
) -> int:
    """Write a reminder draft for each customer to chase. Nothing is sent."""
    name, folder = " ".join(customer or ()), Path(out).expanduser()
    if customer and not name.strip():  # an unset shell variable must not turn one letter into everyone's
        raise UsageError("The customer's name is empty.")
    books = Workspace(context.obj).books_for_user(statements=bank)
    found = debts_in(select(books, Filters(customer=name or None)))
    wishes = Reminder(tone=tone, pay_within_days=pay_within_days, language=language)
    letters = [letter_for(books, debts, wishes) for debts in _by_customer(found)]
    drafts = _drafts(books, letters)
    if not force:
        _refuse_to_overwrite(folder, list(drafts))
    if drafts:
        write_files(folder, drafts)
        _list_drafts(books, letters, list(drafts), folder)
    else:
        screen.show("No draft was written: there is no named customer to chase.")
    _tell_what_was_left(books, found, letters)
    return 0


def _by_customer(found: list[Debt]) -> list[list[Debt]]:
    debts: dict[str, list[Debt]] = {}
    for debt in found:
        if debt.to_chase and debt.customer:
            debts.setdefault(debt.customer, []).append(debt)
    return list(debts.values())


def _recipients(books: OpenBooks, letter: Letter) -> list[str]:
    return mail.addresses_in(books.ledger.contact_of(letter.customer).email)


def _drafts(books: OpenBooks, letters: list[Letter]) -> dict[str, bytes]:
    drafts: dict[str, bytes] = {}
    for letter in letters:
        subject, body = write_letter(letter, books.letterhead)
        name = mail.file_name(letter.customer or "", drafts)
        drafts[name] = mail.draft(subject, body, _recipients(books, letter), books.letterhead)
    return drafts


def _refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    if there := [name for name in names if os.path.lexists(folder / name)]:
        cause = f"{folder} already holds {_some(there)}, which you may have edited. Nothing was written."
        raise UsageError(cause, "Choose another --out, or replace them with --force.")


def _list_drafts(books: OpenBooks, letters: list[Letter], names: list[str], folder: Path) -> None:
    rows = []
    for letter, name in zip(letters, names, strict=True):
        recipients = ", ".join(_recipients(books, letter)) or "no address"
        rows.append([name, letter.tone, layout.tied(letter.total), recipients])
    count = "1 draft" if len(rows) == 1 else f"{len(rows)} drafts"
    table = layout.table_lines(["Draft", "Tone", "Asks for", "To"], rows, [2], screen.width(), name_column=0)
    screen.show("\n".join([f"Wrote {count} in {layout.one_line(str(folder))}. Nothing was sent.", "", *table]))


def _tell_what_was_left(books: OpenBooks, found: list[Debt], letters: list[Letter]) -> None:
    if unaddressed := [letter.customer or "" for letter in letters if not _recipients(books, letter)]:
        terminal.warn(f"The books hold no email address for {_some(unaddressed)}. Add one to each draft.")
    if letters and not (books.letterhead.signature or books.letterhead.sender):
        terminal.warn("The drafts are unsigned. Set sender or signature under [letters] in invoice.toml.")
    if nameless := [p.invoice.invoice_number for debt in found if not debt.customer for p in debt.overdue]:
        terminal.warn(f"No draft for {_some(nameless)}: the books name no customer.")
    for reason in dict.fromkeys(reason for debt in found for _, reason in debt.held):
        numbers = [position.invoice.invoice_number for debt in found for position, why in debt.held if why == reason]
        terminal.warn(f"Held back, {_REASONS.get(reason, reason.replace('_', ' '))}: {_some(numbers)}.")


_REASONS = {"certain_deposit": "since the bank shows a deposit", "likely_deposit": "for a likely deposit at the bank"}


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
