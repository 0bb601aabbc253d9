"""What the books cover and how they were read."""

from collections import Counter
from datetime import date
from typing import Any

from msgspec import UNSET, UnsetType

from invoice_cli.ledger.audit import look_alikes, numbering_gaps
from invoice_cli.ledger.records import TableReport
from invoice_cli.tools.base import Arguments, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.lookup import OPTIONAL_FIELDS
from invoice_cli.tools.results import Json, Row


class DescribeLedger(Arguments):
    pass


class LeftOut(Row, kw_only=True):
    place: str
    reason: str


class LookAlikes(Row, kw_only=True):
    numbers: list[str]


class Gap(Row, kw_only=True):
    after: str
    before: str
    missing_count: int


class Description(Row, kw_only=True):
    file: str
    modified: date | None
    layout: str
    columns: dict[str, str]
    unused_columns: list[str] | UnsetType
    record_count: int
    dated_after_today_count: int
    states: dict[str, int]
    customer_count: int
    currencies: list[str | None]
    first_issue_date: date | None
    last_issue_date: date | None
    last_payment_date: date | None
    not_in_file: list[str]
    warnings: list[str]
    missing_number_count: int
    truncated: bool
    left_out_count: int
    left_out: list[LeftOut]
    duplicates_count: int
    duplicates: list[str]
    look_alikes_count: int
    look_alikes: list[LookAlikes]
    numbering_gaps_count: int
    numbering_gaps: list[Gap]
    due_before_issue_count: int
    due_before_issue: list[str]
    marked_paid_with_remainder_count: int
    marked_paid_with_remainder: list[str]
    tables: list[TableReport]


@tool(example="")
def describe_ledger(books: OpenBooks, args: DescribeLedger) -> Description:
    """What the books cover, rows left out, duplicates, gaps."""
    ledger, reading, current, most = books.ledger, books.ledger.reading, books.positions(), books.rows()
    issue_dates = {invoice.issue_date for invoice in ledger.invoices if invoice.issue_date}
    last_payment = max((position.last_payment for position in current if position.last_payment), default=None)
    missing = [meaning for name, meaning in OPTIONAL_FIELDS.items() if not ledger.has(name)]
    gaps = [Gap(after=after, before=before, missing_count=n) for after, before, n in numbering_gaps(ledger.invoices)]
    early = [i.invoice_number for i in ledger.invoices if i.due_date and i.issue_date and i.due_date < i.issue_date]
    short = [p.invoice.invoice_number for p in current if p.state == "paid" and (p.balance or 0) > p.written_off]
    findings: dict[str, list[Any]] = {
        "left_out": [LeftOut(place=place, reason=reason) for place, reason in reading.left_out],
        "duplicates": reading.duplicates,
        "look_alikes": [LookAlikes(numbers=numbers[:most]) for numbers in look_alikes(ledger.invoices)],
        "numbering_gaps": gaps,
        "due_before_issue": sorted(early),
        "marked_paid_with_remainder": sorted(short),
    }
    listed: Json = {name: found[:most] for name, found in findings.items()}
    listed |= {f"{name}_count": len(found) for name, found in findings.items()}
    return Description(
        file=ledger.file_name,
        modified=ledger.modified,
        layout=reading.layout,
        columns=reading.columns,
        # A model is sent nothing of the columns that no tool uses.
        unused_columns=UNSET if books.for_model else reading.unused_columns,
        record_count=len(ledger.invoices),
        dated_after_today_count=len(ledger.invoices) - len(current),
        states=dict(sorted(Counter(position.state for position in current).items())),
        customer_count=len(ledger.customers),
        currencies=ledger.currencies,
        first_issue_date=min(issue_dates, default=None),
        last_issue_date=max(issue_dates, default=None),
        last_payment_date=last_payment,
        not_in_file=missing if last_payment else [*missing, "payment dates"],
        warnings=reading.warnings,
        missing_number_count=sum(gap.missing_count for gap in gaps),
        truncated=most is not None and max(len(reading.tables), *map(len, findings.values())) > most,
        tables=reading.tables[:most],
        **listed,
    )
