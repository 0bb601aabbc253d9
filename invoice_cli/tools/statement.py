"""A statement of account."""

from collections import Counter
from datetime import date
from itertools import accumulate
from typing import Annotated

from msgspec import Meta

from invoice_cli.ledger.money import money_in
from invoice_cli.ledger.movements import Movement, movements, order
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import has_history
from invoice_cli.tools.base import Arguments, Books, Json, Limit, Text, ToolError, tool
from invoice_cli.tools.filters import Customer, Filters, require_history, select
from invoice_cli.tools.rows import currency_groups, iso


class Statement(Arguments):
    customer: Customer = None
    period: Annotated[Text | None, Meta(description="Period; default all time")] = None
    payments_only: Annotated[bool | None, Meta(description="List only the payments")] = None
    limit: Annotated[Limit | None, Meta(description="Latest entries per currency")] = None


@tool(example="customer=Acme period=2026", rows_key="entries")
def statement(books: Books, args: Statement) -> Json:
    """Dated invoices, payments and credits with opening, running and closing balance, for one customer or
    all. Also says when they last paid."""
    chosen = select(books, Filters(customer=args.customer))
    start, end = period = books.period(args.period) if args.period else Period()
    if args.period or books.ledger.reading.open_items_only:
        require_history(chosen, has_history)
        chosen.echo["period"] = period.echo()
    if any(position.outstanding is None for position in chosen.positions):
        raise ToolError("history_unavailable", "The file does not say how much was paid on every invoice.")

    totals, entries, matched = [], [], 0
    for currency, members in currency_groups(chosen):
        lines = movements(members, books.today)
        opening = sum(line.amount for line in lines if line.date and line.date < start)
        lines = sorted((line for line in lines if line.date is None or start <= line.date <= end), key=order)
        totals.append(_totals(currency, opening, lines))
        balances = accumulate(line.amount for line in lines)
        listed = [
            (line, opening + balance)
            for line, balance in zip(lines, balances, strict=True)
            if line.kind == "payment" or not args.payments_only
        ]
        matched += len(listed)
        entries += [_entry(line, balance) for line, balance in listed[-(books.rows(args.limit) or 0) :]]
    truncated = len(entries) < matched
    return {**chosen.context(), "matched": matched, "truncated": truncated, "totals": totals, "entries": entries}


def _totals(currency: str | None, opening: int, lines: list[Movement]) -> Json:
    money = money_in(currency)
    sums: Counter[str] = Counter()
    for line in lines:
        sums[line.kind] += line.amount
    payment_dates = [line.date for line in lines if line.kind == "payment"]
    last_payment = max((day or date.max for day in payment_dates), default=date.max)
    return {
        "currency": currency,
        "opening_balance": money(opening),
        "count": sum(line.kind == "invoice" for line in lines),
        "invoiced": money(sums["invoice"]),
        "payment_count": len(payment_dates),
        "collected": money(-sums["payment"]),
        "credited": money(-sums["credit"] - sums["credit_note"]),
        "credit_notes_used": money(sums["credit_note_used"]),
        "written_off": money(-sums["write_off"]),
        "closing_balance": money(opening + sums.total()),
        "last_payment_date": None if last_payment == date.max else iso(last_payment),
    }


def _entry(line: Movement, balance: int) -> Json:
    money = money_in(line.invoice.currency)
    return {
        # A write-off has a place in the order, but the file never gives its date.
        "date": None if line.kind == "write_off" else iso(line.date),
        "kind": line.kind,
        "invoice_number": line.invoice.invoice_number,
        "customer": line.invoice.customer,
        "currency": line.invoice.currency,
        "amount": money(line.amount),
        "balance": money(balance),
    }
