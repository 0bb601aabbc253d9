"""Bank statements, for `match` and for the commands that take `--bank`."""

from pathlib import Path
from typing import Annotated

import typer

from invoice_cli.cli.settings import Settings
from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading import Source
from invoice_cli.reading.fields import BANK_FIELDS
from invoice_cli.text import excerpt

BankOption = Annotated[
    list[str] | None,
    typer.Option("--bank", metavar="STATEMENT", help="Hold back what this statement pays. Repeatable."),
]


def bank_options(
    bank_column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADER", help="Which column of a statement holds a field. Repeatable."),
    ] = None,
) -> None:
    """For `command`, on any command that reads a statement."""


def read_bank(paths: list[Path], settings: Settings, source: Source, ledger: Ledger) -> list[BankEntry]:
    from invoice_cli.reading.bank import study_statements

    return study_statements(paths, source, ledger, chosen_columns(settings)).entries()


def chosen_columns(settings: Settings) -> dict[str, str]:
    """By header."""
    pairs = settings.flags.get("bank_column") or (settings.get("bank_column", str) or "").split(";")
    columns = {}
    for pair in filter(str.strip, pairs):
        field, _, header = (part.strip() for part in pair.partition("="))
        if field not in BANK_FIELDS or not header:
            advice = f"Write it as FIELD=HEADER. {did_you_mean(field, BANK_FIELDS)}"
            raise UsageError(f"--bank-column cannot be {excerpt(pair)!r}.", advice)
        columns[header] = field
    return columns
