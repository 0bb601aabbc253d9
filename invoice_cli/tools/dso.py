"""Days sales outstanding: what is owed at a period's end, over what was invoiced in it, times its days."""

from datetime import date, timedelta

from invoice_cli.ledger.money import Money, ratio
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import NOT_INVOICED, Position
from invoice_cli.ledger.totals import by_currency
from invoice_cli.tools.filters import Filters, whole_accounts
from invoice_cli.tools.lookup import require_every_invoice
from invoice_cli.tools.results import ToolError
from invoice_cli.tools.selection import Selection
from invoice_cli.tools.totals_row import TotalsRow

FORMULA = "outstanding at the period's end / invoiced in the period * days in the period"
_OTHER_FILTERS = set(Filters.__struct_fields__) - {"customer", "currency", "issued", "answer_in"}


def applies_to(filters: Filters) -> bool:
    """It is of all that a customer was invoiced and owes, so it means nothing of a part."""
    return all(getattr(filters, name) is None for name in _OTHER_FILTERS)


class Receivables:
    """Every invoice as it stood on the period's last day, whenever it was issued."""

    def __init__(self, chosen: Selection) -> None:
        """For the `issued` period up to today, or else the last 365 days. Raises where the books cannot tell."""
        books = chosen.books
        require_every_invoice(books)
        asked = chosen.scope.issued.period() if chosen.scope.issued else Period()
        start, end = asked.start, min(asked.end, chosen.as_of, books.today)
        if start == date.min:  # days before the first invoice would make young books look slow
            first = min((invoice.issue_date for invoice in books.ledger.invoices if invoice.issue_date), default=end)
            start = max(first, end - timedelta(min(364, end.toordinal() - 1)))
        if start > end:
            raise ToolError("invalid_arguments", "DSO needs a period that has begun.")
        self.period, self.days = Period(start, end), (end - start).days + 1
        self.by_currency = by_currency(whole_accounts(chosen, end))

    def fill_totals(self, rows: list[TotalsRow]) -> None:
        for row in rows:
            self.fill(row, self.by_currency[row.currency])

    def fill(self, row: TotalsRow, members: list[Position]) -> None:
        owed = invoiced = 0
        row.dso = None
        for position in members:
            if position.state in NOT_INVOICED:
                continue
            if position.outstanding is None or position.invoice.issue_date is None:
                return
            owed += position.outstanding
            if self.period.holds(position.invoice.issue_date):
                invoiced += position.invoice.total_cents
        row.dso = ratio(owed * self.days, invoiced, 1)
        row.dso_receivables, row.dso_invoiced = Money(owed, row.currency), Money(invoiced, row.currency)
