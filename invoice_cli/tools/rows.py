"""Positions and totals as result rows: exact decimal text, with null for what the file cannot tell."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

from invoice_cli.ledger import money as exact
from invoice_cli.ledger.money import money_in
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.totals import Totals, by_currency, collected
from invoice_cli.tools.base import Books, Json
from invoice_cli.tools.filters import Selection


def ratio(a: int, b: int, digits: int) -> str | None:
    return None if (value := exact.ratio(a, b, digits)) is None else str(value)


def percent(a: int, b: int) -> str | None:
    return ratio(a * 100, b, 2)


# What a report of open items cannot tell, whatever its rows add up to.
_NEEDS_EVERY_INVOICE = ("invoiced", "paid", "credited", "base", "tax", "withholding")


def iso(day: date | None) -> str | None:
    return None if day is None else day.isoformat()


def currency_groups(chosen: Selection) -> Iterator[tuple[str | None, list[Position]]]:
    groups = by_currency(chosen.positions)
    return ((currency, groups[currency]) for currency in chosen.books.ledger.currencies if currency in groups)


def customer_groups(positions: list[Position]) -> dict[str | None, list[Position]]:
    groups = defaultdict(list)
    for position in positions:
        groups[position.invoice.customer].append(position)
    return groups


def invoice_row(books: Books, position: Position) -> Json:
    invoice, has_totals = position.invoice, books.ledger.reading.has_totals
    money, due = money_in(invoice.currency), invoice.due_date
    return {
        "invoice_number": invoice.invoice_number,
        "customer": invoice.customer,
        "status": None if position.state == "unknown" else position.state,
        "issue_date": iso(invoice.issue_date),
        "due_date": iso(invoice.due_date),
        "currency": invoice.currency,
        "total": money(invoice.total_cents if has_totals else None),
        "paid": money(position.paid if has_totals else None),
        "credited": money(position.credited if has_totals else None),
        "outstanding": money(position.outstanding),
        "days_overdue": position.days_overdue,
        "days_until_due": (due - books.today).days if due and due >= books.today and position.outstanding else None,
        "overpaid": money(position.overpaid),
        "unapplied_credit": money(position.balance if position.state == "credit_note" else 0),
        "written_off": money(position.balance if position.state == "uncollectible" else 0),
        "paid_short": money(max(0, position.balance or 0) if position.state == "paid" else 0),
        "last_payment_date": iso(position.last_payment),
    }


def totals_row(books: Books, currency: str | None, sums: Totals, *, detailed: bool = False) -> Json:
    money = money_in(currency)
    paid_known, balance_known = not sums.unknown_paid_count, not sums.unknown_balance_count
    # Where no open invoice has a due date, nothing is known to be either late or on time.
    overdue_known = balance_known and not 0 < sums.outstanding == sums.no_due_date
    row = {
        "currency": currency,
        "count": sums.count,
        "invoiced": money(sums.invoiced),
        "paid": money(sums.paid) if paid_known else None,
        "credited": money(sums.credited),
        "open_count": sums.open_count if balance_known else None,
        "outstanding": money(sums.outstanding) if balance_known else None,
        "overdue_count": sums.overdue_count if overdue_known else None,
        "overdue": money(sums.overdue) if overdue_known else None,
        "overdue_percent": percent(sums.overdue, sums.outstanding) if overdue_known else None,
        "no_due_date": money(sums.no_due_date),
        "disputed": money(sums.disputed),
        "overpaid": money(sums.overpaid) if balance_known else None,
        "unapplied_credit": money(sums.unapplied_credit),
        "net": money(sums.net) if balance_known else None,
        "written_off": money(sums.written_off) if paid_known else None,
        "paid_short": money(sums.paid_short),
        "draft_count": sums.draft_count,
        "draft_total": money(sums.draft_total),
        "void_count": sums.void_count,
        "void_total": money(sums.void_total),
    }
    if not balance_known:
        row |= {"unknown_count": sums.unknown_balance_count, "known_outstanding": money(sums.outstanding)}
    if detailed:
        tax_known = not sums.unknown_tax_count
        row |= {
            "base": money(sums.base) if tax_known else None,
            "tax": money(sums.tax) if tax_known else None,
            "withholding": money(sums.withholding) if books.ledger.has_withholding else None,
            "settled_count": sums.settled_count,
            "average_days_to_pay": ratio(sums.days_to_pay, sums.settled_count, 1),
            "weighted_days_to_pay": ratio(sums.weighted_days_to_pay, sums.settled_total, 1),
            "average_days_late": ratio(sums.days_late, sums.settled_with_due_count, 1),
            "last_payment_date": iso(sums.last_payment),
        }
        if sums.credit_note_count:
            row |= _less_credit_notes(row, sums)
    if books.ledger.reading.open_items_only:
        row |= {name: None for name in row if name.removesuffix("_less_credit_notes") in _NEEDS_EVERY_INVOICE}
    return row


def _less_credit_notes(row: Json, sums: Totals) -> Json:
    money, tax_known = money_in(row["currency"]), not sums.unknown_credit_note_tax_count
    cells = {"invoiced_less_credit_notes": money(sums.invoiced - sums.credit_note_total)}
    for name in ("base", "tax", "withholding"):
        net = getattr(sums, name) - getattr(sums, f"credit_note_{name}")
        cells[f"{name}_less_credit_notes"] = money(net) if row[name] and tax_known else None
    return cells


def collected_cells(chosen: Selection, currency: str | None, positions: list[Position]) -> Json:
    """The cash that came in during the `paid` period, where one was asked for."""
    if chosen.paid_period is None:
        return {}
    amounts = [entry.amount_cents for entry in collected(positions, chosen.paid_period)]
    cells: Json = {"collected": money_in(currency)(sum(amounts)), "payment_count": len(amounts)}
    if used := sum(entry.amount_cents for entry in collected(positions, chosen.paid_period, credit_notes=True)):
        cells["collected_less_credit_notes"] = money_in(currency)(sum(amounts) - used)
    return cells
