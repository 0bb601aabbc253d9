"""What the file covers and how it was read."""

from collections import Counter

from invoice_cli.ledger.audit import look_alikes, numbering_gaps
from invoice_cli.tools.base import Arguments, Books, Json, tool
from invoice_cli.tools.rows import iso

_OPTIONAL_FIELDS = {
    "customer": "customers",
    "currency": "currency",
    "issue_date": "issue dates",
    "due_date": "due dates",
    "paid_cents": "amounts paid",
    "tax_cents": "tax",
    "withholding_cents": "withholding",
}


class DescribeLedger(Arguments):
    pass


@tool(example="")
def describe_ledger(books: Books, args: DescribeLedger) -> Json:
    """What the file covers and lacks, how it was read, rows left out and why, duplicates, numbering gaps."""
    ledger, reading, current = books.ledger, books.ledger.reading, books.positions()
    issue_dates = {invoice.issue_date for invoice in ledger.invoices if invoice.issue_date}
    last_payment = max((position.last_payment for position in current if position.last_payment), default=None)
    missing = [meaning for name, meaning in _OPTIONAL_FIELDS.items() if not ledger.has(name)]
    gaps = [{"after": a, "before": b, "missing_count": n} for a, b, n in numbering_gaps(ledger.invoices)]
    result: Json = {
        "file": ledger.file_name,
        "modified": iso(ledger.modified),
        "layout": reading.layout,
        "columns": reading.columns,
        # For the user's eyes: a model is sent nothing of the columns that no tool uses.
        **({} if books.most_rows else {"unused_columns": reading.unused_columns}),
        "record_count": len(ledger.invoices),
        "dated_after_today_count": len(ledger.invoices) - len(current),
        "states": dict(sorted(Counter(position.state for position in current).items())),
        "customer_count": len(ledger.customers),
        "currencies": ledger.currencies,
        "first_issue_date": iso(min(issue_dates, default=None)),
        "last_issue_date": iso(max(issue_dates, default=None)),
        "last_payment_date": iso(last_payment),
        "not_in_file": missing if last_payment else [*missing, "payment dates"],
        "warnings": reading.warnings,
        "missing_number_count": sum(gap["missing_count"] for gap in gaps),
        "truncated": False,
    }
    findings: dict[str, list[Json] | list[str]] = {
        "left_out": [{"place": place, "reason": reason} for place, reason in reading.left_out],
        "duplicates": reading.duplicates,
        "look_alikes": [{"numbers": numbers} for numbers in look_alikes(ledger.invoices)],
        "numbering_gaps": gaps,
        "due_before_issue": sorted(
            i.invoice_number for i in ledger.invoices if i.due_date and i.issue_date and i.due_date < i.issue_date
        ),
        "marked_paid_with_remainder": sorted(
            p.invoice.invoice_number for p in current if p.state == "paid" and (p.balance or 0) > 0
        ),
    }
    for name, found in findings.items():
        shown = found[: books.rows(None)]
        result |= {f"{name}_count": len(found), name: shown}
        result["truncated"] |= len(shown) < len(found)
    return result
