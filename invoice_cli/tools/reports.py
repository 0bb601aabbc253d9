"""What goes into the month-end report and a customer's statement. Both are made of the tools' own results."""

from dataclasses import replace
from datetime import date

from msgspec import Struct

from invoice_cli.language.letterhead import Letterhead
from invoice_cli.ledger.months import Month, latest_months
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import has_history
from invoice_cli.ledger.records import Invoice
from invoice_cli.tools.aging import AgedDebt, Aging, aging
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.chase import FEW_INVOICES, ChaseList, chase_list
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.forecast import ForecastTotals, Week, cash_expected
from invoice_cli.tools.invoices import InvoiceRow, ListInvoices, list_invoices
from invoice_cli.tools.lookup import customer_named, require_balances, require_history
from invoice_cli.tools.reminder import language_for
from invoice_cli.tools.results import ToolError
from invoice_cli.tools.selection import Selection
from invoice_cli.tools.statement import Statement, StatementResult, statement

_MONTHS = 13  # so that this month stands beside the same one last year


class MonthEnd(Struct):
    today: date
    letterhead: Letterhead
    aged: AgedDebt
    months: dict[str | None, list[Month]]  # by currency
    chase: ChaseList | ToolError
    expected: list[ForecastTotals]
    weeks: list[Week]
    uncertain: list[Invoice]  # whose balance on the day the books cannot tell, and which only the months count


class CustomerStatement(Struct):
    """Nothing here may be for the user's eyes alone."""

    today: date
    letterhead: Letterhead
    language: str
    customer: str
    address: str | None
    account: StatementResult
    open_invoices: list[InvoiceRow]
    at_bank: set[str]


def month_end(books: OpenBooks, day: date) -> MonthEnd:
    if is_past := day < books.today:
        # Refuses books that can tell nothing of a past day.
        Selection(books, day, books.positions(day)).note_undated(has_history)
        books = replace(books, today=day)
    ledger = books.ledger
    months = {} if ledger.reading.open_items_only else latest_months(books.positions(), day, _MONTHS)
    uncertain = [
        position.invoice
        for position in books.positions()
        if position.outstanding is None or (is_past and not has_history(position.invoice))
    ]
    if len(uncertain) == len(books.positions()):
        require_balances(books.positions())
    if left_out := set(map(id, uncertain)):
        books = replace(books, ledger=replace(ledger, invoices=[i for i in ledger.invoices if id(i) not in left_out]))
    everything, can_forecast = select(books, Filters()), not is_past and ledger.has("paid_cents")
    expected, weeks, _ = cash_expected(everything, Period()) if can_forecast else ([], [], [])
    return MonthEnd(
        today=day,
        letterhead=books.letterhead,
        aged=aging(books, Aging()),
        months={code: months[code] for code in ledger.currencies if code in months},
        chase=_chase_list(everything),
        expected=expected,
        weeks=weeks,
        uncertain=uncertain,
    )


def _chase_list(everything: Selection) -> ChaseList | ToolError:
    """Every customer, with the first few of their invoices. Books with no due dates still get the rest."""
    try:
        return chase_list(everything, None, FEW_INVOICES)
    except ToolError as error:
        return error


def customer_statement(books: OpenBooks, typed: str, since: str | None, day: date) -> CustomerStatement:
    """It goes to the customer, so every balance in it must be certain."""
    customer = customer_named(books, typed)
    if any(conflict.customer == customer for conflict in books.history.conflicts):
        raise ToolError("deposit_queried", "A kept deposit of theirs is queried. `invoice chase` says what to run.")
    if day < books.today:
        require_history(books, select(books, Filters(customer=customer)).positions, has_history)
        books = replace(books, today=day)
    period = f"{books.period(since).start}..{books.today}" if since else None
    return CustomerStatement(
        today=books.today,
        letterhead=books.letterhead,
        language=language_for(books, customer) or "en",
        customer=books.ledger.identities.customer(customer).name,
        address=books.ledger.contact_of(customer).address,
        account=statement(books, Statement(customer=customer, period=period)),
        open_invoices=list_invoices(books, ListInvoices(customer=customer, state=["open"])).invoices,
        at_bank=set(books.at_bank),
    )
