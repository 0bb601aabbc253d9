"""Bank statements, for `match` and for the commands that take `--bank`."""

import datetime as dt
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import typer

from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.text import excerpt

if TYPE_CHECKING:
    from invoice_cli.cli.settings import Settings
    from invoice_cli.cli.workspace import Workspace
    from invoice_cli.matching.results import Match, Matches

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


class DepositSeen(NamedTuple):
    """The money for one invoice that the bank has and the books lack."""

    verdict: Literal["certain", "likely"]  # certain only if all of it is
    amount: int | None  # in the minor unit of the invoice's currency; None if some came in another
    date: dt.date  # of the latest deposit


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


def deposits_seen(paths: list[str], workspace: "Workspace") -> dict[str, DepositSeen]:
    """By invoice number."""
    if not paths:
        return {}
    seen: dict[str, DepositSeen] = {}
    for match in match_statements(paths, workspace).deposits:
        for number, new in _seen_in(match):
            seen[number] = _together(seen[number], new) if number in seen else new
    return seen


def _seen_in(match: "Match") -> Iterator[tuple[str, DepositSeen]]:
    day = match.deposit.date
    if match.verdict == "certain" or match.verdict == "likely":
        for allocation in match.allocations:
            yield allocation.invoice.invoice_number, DepositSeen(match.verdict, allocation.amount, day)
    for invoice in match.in_another_currency:
        yield invoice.invoice_number, DepositSeen("likely", None, day)


def _together(earlier: DepositSeen, later: DepositSeen) -> DepositSeen:
    verdict = later.verdict if earlier.verdict == "certain" else "likely"
    if earlier.amount is None or later.amount is None:
        return DepositSeen(verdict, None, later.date)
    return DepositSeen(verdict, earlier.amount + later.amount, later.date)
