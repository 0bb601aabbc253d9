"""Which books to read, how, and for which day. Flags and variables come before invoice.toml."""

import os
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from typer import Option

from invoice_cli.cli.settings import Settings
from invoice_cli.errors import UsageError
from invoice_cli.reading import SAMPLE, Source
from invoice_cli.reading.choices import SINGLE_OPTIONS, Choices
from invoice_cli.reading.source import is_possible_path
from invoice_cli.text import excerpt

SETTINGS_FILE = Path("invoice.toml")
_PAIR_EXAMPLES = {"column": "total=Amount", "status": "Chased=open", "answer": "prefer=newest"}
Repeatable = list[str] | None


def book_options(
    data: Annotated[
        Repeatable, Option(metavar="PATH", help="Your books: a file, a folder or an invoice.toml. Repeatable.")
    ] = None,
    today: Annotated[str | None, Option(metavar="DATE", help="The day to answer for, as 2026-12-31.")] = None,
    currency: Annotated[str | None, Option(metavar="CODE", help="The currency of amounts that name none.")] = None,
    date_order: Annotated[
        str | None,
        Option(metavar="dmy|mdy|ymd", help="How to read 03/04/26.", autocompletion=lambda: ["dmy", "mdy", "ymd"]),
    ] = None,
    decimal: Annotated[
        str | None, Option(metavar="point|comma", help="How to read 1.234.", autocompletion=lambda: ["point", "comma"])
    ] = None,
    column: Annotated[
        Repeatable, Option(metavar="FIELD=HEADER", help="Which column holds a field. Repeatable.")
    ] = None,
    status: Annotated[Repeatable, Option(metavar="WORD=MEANING", help="What a status word means. Repeatable.")] = None,
    sheet: Annotated[Repeatable, Option(metavar="NAME", help="Read only this sheet. Repeatable.")] = None,
    terms: Annotated[str | None, Option(metavar="DAYS", help="Days to pay, where the books give no due date.")] = None,
    payments: Annotated[
        str | None,
        Option(
            metavar="all|extra",
            help="Whether a payments table is the whole record, or adds to the invoices' own.",
            autocompletion=lambda: ["all", "extra"],
        ),
    ] = None,
    answer: Annotated[
        Repeatable, Option(metavar="QUESTION=ANSWER", help="Settle any other doubt, as it says. Repeatable.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of text that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    env_file: Annotated[
        str | None, Option(metavar="FILE", help="Read settings from this file, not ./.env, and trust its base URL.")
    ] = None,
) -> None:
    """They stay text, so that `Settings` reads flags and variables alike."""


def source(settings: Settings) -> Source:
    paths = tuple(path for path in _named_paths(settings) if not _is_settings_file(path))
    flags, file = _with_flags(Choices(), settings), settings_file(settings)
    if file is None:
        return Source(paths or (SAMPLE,), flags, flags)
    from invoice_cli.reading.settings_file import read_settings

    saved = read_settings(file)
    choices = saved.choices
    if not paths or file in _named_paths(settings):
        paths = (*saved.paths, *paths)
    elif paths != saved.paths:
        # Sheets were chosen for the saved books. The rest says how this user's words are meant.
        choices = replace(choices, sheets=())
    if not paths and file != SETTINGS_FILE:
        raise UsageError(f"{file} names no books.", 'Add data = ["invoices.csv"], or run `invoice setup`.')
    return Source(
        paths or (SAMPLE,),
        _with_flags(choices, settings),
        flags,
        readings=tuple(reading for reading in saved.readings if not reading.draft),
        drafts=tuple(reading for reading in saved.readings if reading.draft),
        bank=saved.bank,
        is_format_1=saved.document.get("version", 1) == 1 and not set(saved.paths).isdisjoint(paths),
    )


def settings_file(settings: Settings) -> Path | None:
    """The invoice.toml in force."""
    named = list(filter(_is_settings_file, _named_paths(settings)))
    if len(named) > 1:
        raise UsageError("--data can name only one settings file.")
    if named:
        return named[0]
    return SETTINGS_FILE if SETTINGS_FILE.is_file() else None


def today(settings: Settings) -> date:
    return settings.get("today", _date) or date.today()


def _is_settings_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _named_paths(settings: Settings) -> list[Path]:
    variable = settings.lookup("INVOICE_CLI_DATA") or ""
    if os.path.lexists(variable) and not settings.flags.get("data"):
        return [Path(variable)]  # one path, though its name may hold the separator
    texts = _repeated(settings, "data", os.pathsep)
    if not all(map(is_possible_path, texts)):
        raise UsageError("--data names a path that no file can have.")
    try:
        return [Path(text).expanduser() for text in texts]
    except RuntimeError:
        raise UsageError("--data names a home folder that does not exist.") from None


def _repeated(settings: Settings, option: str, separator: str = ";") -> list[str]:
    if flags := settings.flags.get(option):
        if not all(map(str.strip, flags)):
            raise UsageError(f"--{option} has no value.")
        return [flag.strip() for flag in flags]
    variable = settings.lookup(f"INVOICE_CLI_{option.upper()}") or ""
    return [text.strip() for text in variable.split(separator) if text.strip()]


def _pairs(settings: Settings, option: str) -> list[tuple[str, str]]:
    pairs = []
    for text in _repeated(settings, option):
        # The user's own text may hold an `=`. In --column it comes second, and in the others first.
        name, equals, value = text.partition("=") if option == "column" else text.rpartition("=")
        if not equals:
            raise UsageError(f"--{option} cannot be {excerpt(text)!r}.", f'Write it as "{_PAIR_EXAMPLES[option]}".')
        pairs.append((name.strip(), value.strip()))
    return pairs


def _with_flags(choices: Choices, settings: Settings) -> Choices:
    for option in SINGLE_OPTIONS:
        choices = settings.get(option.replace("-", "_"), partial(choices.with_option, option)) or choices
    if sheets := _repeated(settings, "sheet"):
        choices = replace(choices, sheets=tuple(sheets))
    for option in _PAIR_EXAMPLES:
        for name, value in _pairs(settings, option):
            try:
                choices = choices.with_option(option, value, name)
            except ValueError as error:
                raise UsageError(f"--{option} cannot be {excerpt(f'{name}={value}')!r}.", str(error)) from None
    return choices


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError("Write it as 2026-12-31.") from None
