"""A field that no header names may stand under one that nothing explains."""

from invoice_cli.reading.formats.table import Column
from invoice_cli.reading.looks import has_digit, is_amount
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions, read_header
from invoice_cli.reading.propose.kinds import kind_of
from invoice_cli.reading.questions import Inquiry, label_of
from invoice_cli.reading.words import key

_MOST_CANDIDATES = 8


def ask_for_missing_fields(draft: Draft, unexplained: dict[Column, str], inquiry: Inquiry) -> set[str]:
    """`unexplained` has each column's kind. Returns the headers that were offered."""
    if draft.is_of_payments:
        return set()
    free = draft.free_columns()
    ids = [c for c, kind in unexplained.items() if kind in ("text", "codes", "numbers") and _holds_ids(c)]
    dates, codes, texts = (
        [c for c, kind in unexplained.items() if kind == wanted and c not in ids]
        for wanted in ("dates", "codes", "text")
    )
    names = [column for column in texts + codes if not (notions(column.header) or draft.notes)]
    names += filter(_may_be_names, free)
    # In a ledger, the Particulars name the account.
    names += [
        c for c in draft.columns("description") if "debit" in draft.notions("total") or key(c.header) == "particulars"
    ]
    wanted: dict[tuple[str, ...], list[Column]] = {
        ("customer", "customer_id"): names,
        ("issue_date",): dates + list(filter(_may_be_of_issue, free)),
    }
    if draft.role == "invoices":
        wanted |= {("number",): ids + list(filter(_may_be_numbers, free)), ("due_date",): dates}
        wanted["status", "payment_status", "paid", "balance", "paid_date", "payments"] = codes
    offered: set[str] = set()
    for (field, *alike), columns in wanted.items():
        if columns and not draft.has(field, *alike) and field not in draft.said.columns:
            candidates = list(dict.fromkeys(column.header for column in columns))[:_MOST_CANDIDATES]
            inquiry.ask("missing-field", draft, field=field, what=label_of(field), candidates=candidates)
            offered.update(candidates)
    return offered


def _holds_ids(column: Column) -> bool:
    texts = list(map(str, column.values[:20]))
    are_amounts = any(map(is_amount, texts)) and not (len(texts) > 2 and all(map(str.isdigit, texts)))
    return 2 * len(column.values) > len(column.cells) and all(map(has_digit, texts)) and not are_amounts


def _may_be_names(column: Column) -> bool:
    named = notions(column.header)
    is_headed_so = named <= {"id", "name", "customer", "company", "contact"} and not read_header(column.header).field
    return bool(named and is_headed_so) or (named >= {"name", "line"} and bool(named & {"contact", "customer"}))


def _may_be_numbers(column: Column) -> bool:
    named = notions(column.header)
    is_headed_so = "number" in named and named <= {"number", "document", "order", "invoice", "line"}
    return is_headed_so and 20 * len(column.values) > len(column.cells) > 2


def _may_be_of_issue(column: Column) -> bool:
    """Such as a date of purchase or of delivery."""
    named = notions(column.header)
    return (named - {"order", "topic"} == {"date"} or named >= {"invoice", "date"}) and kind_of(column) == "dates"
