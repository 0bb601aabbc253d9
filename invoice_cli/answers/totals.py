"""What is said beside any balance: credit, disputes, and what the books cannot tell."""

from collections.abc import Sequence

from invoice_cli.answers.page import Page
from invoice_cli.tools.aging import AgedRow
from invoice_cli.tools.totals import TotalsRow

BALANCE_NOTES = ("disputed", "unapplied_credit", "overpaid")


def has_credit(row: TotalsRow | AgedRow) -> bool:
    return bool(row.unapplied_credit or row.overpaid)


def write_balance_notes(page: Page, totals: Sequence[TotalsRow] | Sequence[AgedRow]) -> None:
    page.totals(totals, *BALANCE_NOTES)
    if net := [page.cite(row, "net") for row in totals if has_credit(row) and row.net is not None]:
        page.write(page.labelled("net", page.word("word.comma").join(net)) + ".")


def write_unknown(page: Page, totals: Sequence[TotalsRow] | Sequence[AgedRow]) -> None:
    for row in totals:
        if row.unknown_count:
            known = page.say("note.known_outstanding", row) if row.known_outstanding else ""
            page.write(page.say("note.unknown_count", row), known)
