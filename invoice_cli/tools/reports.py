"""What goes into the month-end report and a customer's statement. Both are made of the tools' own results."""

from dataclasses import dataclass
from datetime import date

from invoice_cli.language.letterhead import Letterhead
from invoice_cli.ledger.months import Month, latest_months
from invoice_cli.tools.aging import AgedDebt, Aging, aging
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.chase import FEW_INVOICES, ChaseList, chase_list
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.invoices import InvoiceRow, ListInvoices, list_invoices
from invoice_cli.tools.lookup import customer_named
from invoice_cli.tools.reminder import language_for
from invoice_cli.tools.results import ToolError
from invoice_cli.tools.statement import Statement, StatementResult, statement

_MONTHS = 13  # so that this month stands beside the same one last year


@dataclass
class MonthEnd:
    today: date
    letterhead: Letterhead
    aged: AgedDebt
    months: dict[str | None, list[Month]]  # by currency
    chase: ChaseList | ToolError


@dataclass
class CustomerStatement:
    """Nothing here may be for the user's eyes alone."""

    today: date
    letterhead: Letterhead
    language: str
    customer: str
    address: str | None
    account: StatementResult
    open_invoices: list[InvoiceRow]
    at_bank: set[str]


def month_end(books: OpenBooks) -> MonthEnd:
    knows_sales = not books.ledger.reading.open_items_only
    months = latest_months(books.positions(), books.today, _MONTHS) if knows_sales else {}
    return MonthEnd(
        today=books.today,
        letterhead=books.letterhead,
        aged=aging(books, Aging()),
        months={code: months[code] for code in books.ledger.currencies if code in months},
        chase=_chase_list(books),
    )


def _chase_list(books: OpenBooks) -> ChaseList | ToolError:
    """Every customer, with the first few of their invoices. Books with no due dates still get the rest."""
    try:
        return chase_list(select(books, Filters()), None, FEW_INVOICES)
    except ToolError as error:
        return error


def customer_statement(books: OpenBooks, typed: str, since: str | None) -> CustomerStatement:
    customer = customer_named(books, typed)
    period = f"{books.period(since).start}..{books.today}" if since else None
    return CustomerStatement(
        today=books.today,
        letterhead=books.letterhead,
        language=language_for(books, customer) or "en",
        customer=customer,
        address=books.ledger.contact_of(customer).address,
        account=statement(books, Statement(customer=customer, period=period)),
        open_invoices=list_invoices(books, ListInvoices(customer=customer, state=["open"])).invoices,
        at_bank=set(books.at_bank),
    )
