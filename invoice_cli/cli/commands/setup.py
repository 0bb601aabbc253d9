"""`invoice setup`: show how the books will be read, ask each doubt once, and save the answers."""

import sys
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

import typer

from invoice_cli.cli import book_settings
from invoice_cli.cli.options import new_app, with_options
from invoice_cli.cli.settings import Settings
from invoice_cli.errors import UsageError
from invoice_cli.notation import SHARED_CURRENCY_NAMES
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.doubts import Choice, Doubt, Doubts
from invoice_cli.reading.reconcile.finish import finish
from invoice_cli.reading.settings_writer import save_settings
from invoice_cli.reading.source import SAMPLE, Source
from invoice_cli.reading.study import Study, study_books
from invoice_cli.render import terminal
from invoice_cli.render.reading import show_tables, show_totals, show_wrapped

app = new_app()


@app.command(cls=with_options(book_settings.book_options))
def setup(
    context: typer.Context,
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH...", help="Your books: files or folders.")] = None,
) -> int:
    """Show how your books will be read, ask about each doubt, and save the answers in ./invoice.toml."""
    settings = Settings(context.obj | {"data": [*(paths or ()), *(context.obj["data"] or ())]})
    terminal.hide(settings.keys())
    source, today = book_settings.source(settings), book_settings.today(settings)
    if source.paths == (SAMPLE,):
        raise UsageError(
            "Name your books.", "As in `invoice setup invoices.xlsx`, or `invoice setup .` for this folder."
        )
    if any(path.exists() and not (path.is_file() or path.is_dir()) for path in source.paths):
        raise UsageError("A pipe cannot be read again later.", "Save the books in a file first.")
    file = book_settings.settings_file(settings) or book_settings.SETTINGS_FILE

    study = _study(source)
    show_tables(study.mappings)
    first_source = source
    asked: list[Doubt] = []
    while sys.stdin.isatty() and (doubt := _next_doubt(study, asked)):
        if choice := _ask(doubt):
            source = replace(source, choices=source.choices.with_option(choice.option, choice.value, choice.name))
            save_settings(file, source.paths, source.choices, ())  # so that Ctrl-C loses no answer
            study = _study(source)
        asked.append(doubt)
    if sys.stdin.isatty() and not study.doubts and _lacks_currency(study):
        source = replace(source, choices=_ask_currency(source.choices))
        study = _study(source)
    if source != first_source:
        show_tables(study.mappings)

    save_settings(file, source.paths, _with_date_order(source.choices, study), study.doubts)
    if study.doubts:
        raise Doubts(
            study.doubts, f"The draft is in {file}. Settle these there or with flags, or run this in a terminal."
        )
    finish(study.ledger)
    show_totals(study.ledger, today)
    terminal.write(f"Saved in {file}. Next, try `invoice chase`.")
    return 0


def _study(source: Source) -> Study:
    with terminal.spinner("Reading the books", shown=source.is_slow):
        return study_books(source, {})


def _next_doubt(study: Study, asked: list[Doubt]) -> Doubt | None:
    return next((doubt for doubt in study.doubts if doubt.choices and doubt not in asked), None)


def _ask(doubt: Doubt) -> Choice | None:
    show_wrapped(str(doubt))
    numbered = {str(number): choice for number, choice in enumerate(doubt.choices, 1)}
    for number, choice in numbered.items():
        terminal.write(f"  {number}. {choice.label}")
    while True:
        terminal.write(f"Choose 1 to {len(numbered)}, or press Enter to leave it: ", end="")
        reply = sys.stdin.readline().strip().rstrip(".")
        if not reply or reply in numbered:
            terminal.write("")
            return numbered.get(reply)


def _lacks_currency(study: Study) -> bool:
    return any(
        invoice.currency is None or invoice.currency in SHARED_CURRENCY_NAMES for invoice in study.ledger.invoices
    )


def _ask_currency(choices: Choices) -> Choices:
    while not choices.currency:
        terminal.write("Which currency are the amounts in? Give a code such as EUR, or press Enter: ", end="")
        reply = sys.stdin.readline().strip()
        if not reply:
            break
        with suppress(ValueError):
            choices = choices.with_option("currency", reply)
    terminal.write("")
    return choices


def _with_date_order(choices: Choices, study: Study) -> Choices:
    """Next month's export may have no day after the 12th to tell the order by."""
    orders = {mapping.date_order for mapping in study.mappings} - {None}
    is_proved = len(orders) == 1 and all(mapping.proves_date_order for mapping in study.mappings if mapping.date_order)
    return replace(choices, date_order=orders.pop()) if is_proved and not choices.date_order else choices
