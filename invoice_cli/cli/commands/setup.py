"""`invoice setup`: show how the books will be read, ask each doubt once, and save the reading."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from invoice_cli.cli import book_settings
from invoice_cli.cli.bank import bank_options, chosen_columns
from invoice_cli.cli.model_settings import has_a_model_key, model_options
from invoice_cli.cli.options import command
from invoice_cli.cli.settings import Settings
from invoice_cli.cli.setup import dialogue
from invoice_cli.cli.setup.sitting import Sitting, is_bank_format
from invoice_cli.errors import DataError, UsageError
from invoice_cli.reading.doubts import Doubts
from invoice_cli.reading.downloads import unnumbered
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.settings_file import Saved, read_settings
from invoice_cli.reading.source import SAMPLE, is_possible_path, statement_files
from invoice_cli.render import terminal
from invoice_cli.render.reading import show_tables, show_totals, show_wrapped
from invoice_cli.text import excerpt


@command(book_settings.book_options, bank_options, model_options)
def setup(
    context: typer.Context,
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH...", help="Your books: files or folders.")] = None,
    bank: Annotated[
        list[str] | None, typer.Option(metavar="STATEMENT", help="A statement to read each morning.")
    ] = None,
    outline: Annotated[
        bool, typer.Option("--outline", help="Print what a model would be sent, and send nothing.")
    ] = False,
    with_model: Annotated[
        bool, typer.Option("--with-model", help="Send that, and start from the model's reading.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Accept the reading shown, where no doubt is left.")] = False,
) -> int:
    """Show how your books will be read, ask about each doubt, and save the reading in ./invoice.toml."""
    settings = Settings(context.obj | {"data": [*(paths or ()), *(context.obj["data"] or ())]})
    terminal.hide(settings.keys())
    today, is_asking = book_settings.today(settings), sys.stdin.isatty() and not yes
    sitting, statements = _begin(settings, [Path(text) for text in bank or ()])
    if not outline:
        _offer_statements(sitting, statements, is_asking=is_asking)
    if outline or with_model or (is_asking and sitting.doubts and has_a_model_key(settings)):
        from invoice_cli.cli.setup import model

        if outline:
            terminal.write(model.outline_for(sitting))
            return 0
        model.propose(sitting, settings, is_asking=is_asking, is_wanted=with_model)
        sitting.move_statements()
    if is_asking:
        if sitting.doubts:
            show_tables(sitting.views)
            dialogue.ask_which_tables(sitting)
            dialogue.ask_doubts(sitting)
        dialogue.ask_what_is_missing(sitting)
        is_confirmed = dialogue.review(sitting, today)
    else:
        show_tables(sitting.views)
        if not sitting.doubts:
            show_totals(sitting.study.ledger, today, sitting.deposits())
        is_confirmed = not (sitting.doubts or sitting.models_questions) and (yes or not sitting.is_models)
    return _end(sitting, is_confirmed=is_confirmed, is_asking=is_asking)


def _begin(settings: Settings, bank: list[Path]) -> tuple[Sitting, dict[Path, bool]]:
    """Also gives the bank statements among the books that are in no table, and whether each was named outright."""
    source = book_settings.source(settings)
    if source.paths == (SAMPLE,):
        raise UsageError(
            "Name your books.", "As in `invoice setup invoices.xlsx`, or `invoice setup .` for this folder."
        )
    if any(path.exists() and not (path.is_file() or path.is_dir()) for path in source.paths):
        raise UsageError("A pipe cannot be read again later.", "Save the books in a file first.")
    file = book_settings.settings_file(settings) or book_settings.SETTINGS_FILE
    saved = read_settings(file) if file.exists() else Saved()
    known = statement_files(saved.bank)
    met = [path for path in statement_files(source.paths) if path in source.paths or path not in known]
    statements = {path: path in source.paths for path in met if is_bank_format(path)}
    for path in bank:
        if not is_possible_path(str(path)) or not statement_files([path]):
            raise UsageError(f"--bank names no statement: {excerpt(str(path), 200)}.", "Check the path.")
        statements[path] = True
    paths = tuple(path for path in source.paths if path not in statements) or saved.paths
    if not paths:
        raise UsageError("That is a bank statement.", "Name your books as well: `invoice setup BOOKS STATEMENT`.")
    return Sitting(
        replace(source, paths=paths, bank=(*source.bank, *bank)), file, saved, chosen_columns(settings)
    ), statements


def _offer_statements(sitting: Sitting, statements: dict[Path, bool], *, is_asking: bool) -> None:
    def is_wanted(place: object, *, is_sure: bool = True) -> bool:
        question = f"{place} looks like a bank statement. Read it as one each morning?"
        return dialogue.says_yes(question, by_default=is_sure)

    for path, is_named in statements.items():
        if is_named or (is_asking and path not in statement_files(sitting.bank) and is_wanted(path)):
            sitting.add_statement(path)
            if is_asking:
                _offer_unnumbered(sitting, path)
        elif not is_asking:
            terminal.write(f"{path} is a bank statement. To read it each morning, name it to `invoice setup`.")
    for view in sitting.possible_statements():
        path = Path(view.table.file)
        is_plain = path in sitting.source.paths and not view.has("number")
        # In the only file of the books it is more likely a day book, and its role is asked with the rest.
        is_apart = {*sitting.saved.paths, *(Path(other.table.file) for other in sitting.views)} != {path}
        if path in statement_files(sitting.bank) or not is_apart:
            continue
        if is_wanted(view.table.place, is_sure=not view.has("number")) if is_asking else is_plain:
            sitting.change(view, Reading(role="bank"))
            sitting.move_statements()
    sitting.move_statements()


def _offer_unnumbered(sitting: Sitting, statement: Path) -> None:
    """The file that made a browser number this download may be an earlier one, or anything else."""
    plain = unnumbered(statement)
    known = {path.resolve() for path in (*statement_files(sitting.bank), *sitting.source.files())}
    question = f"Is {plain} a statement too? If so, later downloads of that name will be read."
    if plain.is_file() and plain.resolve() not in known and dialogue.says_yes(question, by_default=False):
        sitting.add_statement(plain)


def _end(sitting: Sitting, *, is_confirmed: bool, is_asking: bool) -> int:
    if not sitting.doubts and not sitting.study.has_invoices:
        raise DataError(f"{sitting.source.name}: no table of invoices was found.", "Name your books.")
    if is_confirmed:
        sitting.require_same_once_saved()
    sitting.save(is_confirmed=is_confirmed)
    for path in sitting.saved.paths:
        if not any(path.resolve().is_relative_to(kept.resolve()) for kept in sitting.source.paths):
            show_wrapped(f"{path} is no longer in `data`. To keep it, name it with the others.")
    if sitting.doubts:
        advice = f"The draft is in {sitting.file}. Settle these there or with flags, or run this in a terminal."
        raise Doubts(sitting.doubts, advice)
    if not is_confirmed and not sitting.is_models:
        raise DataError(f"The reading was not confirmed. Your answers are in {sitting.file}.", "Run this again.")
    if not is_confirmed:
        advice = "It has questions, so run this" if sitting.models_questions else "Accept it with --yes, or"
        raise DataError(f"The model's reading is only a draft, in {sitting.file}.", f"{advice} in a terminal.")
    if is_asking:
        dialogue.ask_for_letters(sitting)
        sitting.save(is_confirmed=True)
    can_chase = any(one.due_date and one.paid_cents is not None for one in sitting.study.ledger.invoices)
    terminal.write(f"Saved in {sitting.file}. Next, try `invoice {'chase' if can_chase else 'summarize'}`.")
    return 0
