"""Bank statements, for `match` and for the commands that take `--bank`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.text import excerpt

if TYPE_CHECKING:
    from invoice_cli.cli.settings import Settings
    from invoice_cli.cli.workspace import Workspace
    from invoice_cli.matching.results import Matches

BankOption = Annotated[
    list[str] | None,
    typer.Option("--bank", metavar="STATEMENT", help="Hold back invoices that this bank statement pays. Repeatable."),
]


def bank_options(
    bank_column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADER", help="Which column of a statement holds a field. Repeatable."),
    ] = None,
) -> None:
    """For `with_options`, on any command that reads a statement."""


def match_statements(paths: list[str], workspace: "Workspace") -> "Matches":
    from invoice_cli.matching import match_deposits
    from invoice_cli.reading.bank import read_statements
    from invoice_cli.reading.bank.settings import StatementSettings

    ledger = workspace.books().ledger
    choices = workspace.source.choices
    columns = _chosen_columns(workspace.settings)
    settings = StatementSettings(choices.currency, choices.date_order, choices.decimal, columns, ledger.currencies)
    return match_deposits(read_statements([Path(path) for path in paths], settings), ledger)


def _chosen_columns(settings: "Settings") -> dict[str, str]:
    """By header."""
    from invoice_cli.reading.bank.settings import FIELDS

    pairs = settings.flags.get("bank_column") or (settings.get("bank_column", str) or "").split(";")
    columns = {}
    for pair in filter(str.strip, pairs):
        field, _, header = (part.strip() for part in pair.partition("="))
        if field not in FIELDS or not header:
            advice = f"Write it as FIELD=HEADER. {did_you_mean(field, FIELDS)}"
            raise UsageError(f"--bank-column cannot be {excerpt(pair)!r}.", advice)
        columns[header] = field
    return columns


def deposits_seen(paths: list[str], workspace: "Workspace") -> dict[str, str]:
    """Each invoice for which the bank has money that the books lack: `certain` if all of it is, else `likely`."""
    certain, likely = [], []
    for match in match_statements(paths, workspace).deposits:
        if match.verdict == "certain":
            certain += [allocation.invoice.invoice_number for allocation in match.allocations]
        elif match.verdict == "likely":
            likely += [allocation.invoice.invoice_number for allocation in match.allocations]
        likely += [invoice.invoice_number for invoice in match.in_another_currency]
    return dict.fromkeys(certain, "certain") | dict.fromkeys(likely, "likely")
