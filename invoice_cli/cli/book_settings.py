"""Which books to read, how, and for which day."""

from datetime import date
from pathlib import Path
from typing import Annotated

from typer import Option

from invoice_cli.cli.settings import Settings, one_of
from invoice_cli.errors import UsageError
from invoice_cli.notation import is_currency_code
from invoice_cli.reading import SAMPLE, Source
from invoice_cli.text import excerpt


def book_options(
    data: Annotated[str | None, Option(metavar="FILE", help="Your invoices: JSON, CSV, TSV or XLSX.")] = None,
    today: Annotated[str | None, Option(metavar="DATE", help="The day to answer for, as 2026-12-31.")] = None,
    currency: Annotated[str | None, Option(metavar="CODE", help="The currency of a file that names none.")] = None,
    date_order: Annotated[
        str | None, Option(metavar="dmy|mdy", help="How to read 03/04/2026.", autocompletion=lambda: ["dmy", "mdy"])
    ] = None,
    decimal: Annotated[
        str | None, Option(metavar="point|comma", help="How to read 1.234.", autocompletion=lambda: ["point", "comma"])
    ] = None,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=HEADER", help="Which column holds a field. Repeatable.")
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Which sheet of a workbook to read.")] = None,
    env_file: Annotated[
        str | None, Option(metavar="FILE", help="Read settings from this file, not ./.env, and trust its base URL.")
    ] = None,
) -> None:
    """They stay text, so that `Settings` reads flags and variables alike."""


def source(settings: Settings) -> Source:
    pairs = settings.flags.get("column") or (settings.get("column", str) or "").split(";")
    return Source(
        path=settings.get("data", _path) or SAMPLE,
        currency=settings.get("currency", _currency),
        date_order=settings.get("date_order", one_of("dmy", "mdy")),
        decimal=settings.get("decimal", one_of("point", "comma")),
        columns=_columns(pairs),
        sheet=settings.get("sheet", str),
    )


def settings_file(settings: Settings) -> Path | None:
    """The invoice.toml in force."""
    named = settings.get("data", _path)
    if named and named.suffix == ".toml":
        return named
    return Path("invoice.toml") if Path("invoice.toml").is_file() else None


def today(settings: Settings) -> date:
    return settings.get("today", _date) or date.today()


def _path(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise ValueError("There is no such home folder.") from None


def _currency(text: str) -> str:
    if not is_currency_code(text.upper()):
        raise ValueError("Give a code such as EUR.")
    return text.upper()


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError("Write it as 2026-12-31.") from None


def _columns(pairs: list[str]) -> dict[str, str]:
    """Any number of columns can be ignored; their headers are kept one to a line."""
    columns: dict[str, str] = {}
    for pair in filter(str.strip, pairs):
        name, equals, header = (part.strip() for part in pair.partition("="))
        if not equals:
            raise UsageError(f"--column cannot be {excerpt(pair)!r}.", 'Write it as --column "total=Amount".')
        name = name.lower()
        columns[name] = f"{columns.get(name, '')}\n{header}" if name == "ignore" else header
    return columns
