"""Customers who are new in a period, or were not invoiced in it."""

from datetime import date

from invoice_cli.ledger.position import NOT_INVOICED
from invoice_cli.ledger.totals import by_customer
from invoice_cli.tools.filters import whole_accounts
from invoice_cli.tools.lookup import require, require_every_invoice
from invoice_cli.tools.results import Row, ToolError
from invoice_cli.tools.selection import Selection


class CustomerSpan(Row, kw_only=True):
    customer: str
    last_issue_date: date | None
    first_issue_date: date | None  # unknown if any of their invoices has no date


def customers_by_period(chosen: Selection, *, are_new: bool) -> list[CustomerSpan]:
    """First invoiced in the period, or else not invoiced in it. Those who were invoiced most lately come first."""
    books, scope = chosen.books, chosen.scope
    require(books, "customer")
    require_every_invoice(books)
    if not scope.issued:
        raise ToolError("invalid_arguments", "This measure needs the period, as issued=last_90_days.")
    issued = by_customer(position for position in whole_accounts(chosen) if position.state not in NOT_INVOICED)
    active = {p.invoice.customer for p in chosen.positions + chosen.undecided if p.state not in NOT_INVOICED}
    found = []
    for name, own in issued.items():
        days = [position.invoice.issue_date for position in own if position.invoice.issue_date]
        first = min(days) if len(days) == len(own) else None
        if name and (first and scope.issued.period().holds(first) if are_new else name not in active):
            found.append(CustomerSpan(customer=name, last_issue_date=max(days, default=None), first_issue_date=first))
    return sorted(found, key=lambda row: (row.last_issue_date or date.min, row.customer), reverse=True)
