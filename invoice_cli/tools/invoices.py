"""Tools that return invoices."""

from collections.abc import Callable
from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta

from invoice_cli import limits
from invoice_cli.ledger.money import money_in
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import Entry, Invoice
from invoice_cli.ledger.search import find_invoice
from invoice_cli.ledger.totals import add_up
from invoice_cli.tools.base import Arguments, Books, Json, Limit, Text, ToolError, tool
from invoice_cli.tools.filters import Filters, invoice_not_found, select
from invoice_cli.tools.rows import collected_cells, currency_groups, invoice_row, iso, totals_row


class GetInvoice(Arguments):
    invoice_number: Text


@tool(example="invoice_number=FAC-2026-0042")
def get_invoice(books: Books, args: GetInvoice) -> Json:
    """One invoice: status, total, paid, outstanding, due date, days overdue, payments and credits."""
    invoice = find_invoice(books.ledger, args.invoice_number)
    if invoice is None:
        raise invoice_not_found(books, args.invoice_number)
    found = positions([invoice], books.today, books.today)
    if not found:
        raise ToolError(
            "invoice_not_found",
            "This invoice is dated after today, so it does not count yet.",
            invoice_number=invoice.invoice_number,
            issue_date=iso(invoice.issue_date),
        )
    money, has_totals = money_in(invoice.currency), books.ledger.reading.has_totals
    return invoice_row(books, found[0]) | {
        "total_cents": invoice.total_cents if has_totals else None,
        "paid_cents": found[0].paid if has_totals else None,
        "tax": money(invoice.tax_cents),
        "withholding": money(invoice.withholding_cents),
        "payments": None if found[0].paid is None else _entries(books, invoice, invoice.all_payments()),
        "credits": _entries(books, invoice, invoice.credits or ()),
    }


def _entries(books: Books, invoice: Invoice, entries: tuple[Entry, ...]) -> list[Json]:
    money = money_in(invoice.currency)
    past = sorted((e for e in entries if (e.date or date.min) <= books.today), key=lambda e: e.date or date.max)
    return [{"date": iso(entry.date), "amount": money(entry.amount_cents)} for entry in past]


_MinorUnits = Annotated[int, Meta(lt=10**limits.AMOUNT_DIGITS)]


class CalculateOutstanding(Arguments):
    total_cents: _MinorUnits
    paid_cents: _MinorUnits
    currency: Text | None = None


@tool(example="total_cents=149900 paid_cents=50000 currency=EUR")
def calculate_outstanding(books: Books, args: CalculateOutstanding) -> Json:
    """Total less paid, given in minor units. Ignores credits: prefer an invoice's own `outstanding`."""
    if args.total_cents < 0 or args.paid_cents < 0:
        raise ToolError("amounts_must_be_non_negative", "Neither amount may be negative.")
    if args.paid_cents > args.total_cents:
        raise ToolError("paid_exceeds_total", "More was paid than the total.")
    currency = (args.currency or "").strip().upper() or None
    return {"outstanding": money_in(currency)(args.total_cents - args.paid_cents), "currency": currency}


class ListInvoices(Filters, kw_only=True):
    sort: Annotated[
        Literal["oldest_due", "oldest", "newest", "largest_outstanding", "largest_total", "number"] | None,
        Meta(description="Default oldest_due. Amounts are ranked within each currency"),
    ] = None
    limit: Limit | None = None


_SORT_KEYS: dict[str, Callable[[Position], Any]] = {
    "oldest_due": lambda p: p.invoice.due_date or date.max,
    "oldest": lambda p: p.invoice.issue_date or date.max,
    "newest": lambda p: -(p.invoice.issue_date or date.min).toordinal(),
    "largest_outstanding": lambda p: -(p.outstanding or 0),
    "largest_total": lambda p: -p.invoice.total_cents,
    "number": lambda p: len(p.invoice.invoice_number),
}


@tool(example="state=overdue min_days_overdue=61", rows_key="invoices")
def list_invoices(books: Books, args: ListInvoices) -> Json:
    """The invoices that match every filter given. Rows may be cut short; `totals` covers every match."""
    chosen = select(books, args)
    groups = dict(currency_groups(chosen))
    sort, limit = args.sort or "oldest_due", books.rows(args.limit)
    shown = []
    for ranked in groups.values() if sort.startswith("largest") else [chosen.positions]:
        by_number = sorted(ranked, key=lambda p: p.invoice.invoice_number)
        shown += sorted(by_number, key=_SORT_KEYS[sort])[:limit]
    return {
        **chosen.context(),
        "matched": len(chosen.positions),
        "truncated": len(shown) < len(chosen.positions),
        "totals": [
            totals_row(books, currency, add_up(members)) | collected_cells(chosen, currency, members)
            for currency, members in groups.items()
        ],
        "invoices": [invoice_row(books, p) | collected_cells(chosen, p.invoice.currency, [p]) for p in shown],
    }
