"""The morning list."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from msgspec import UNSET, UnsetType

from invoice_cli.ledger.chasing import Debt, Habits, debts, habits_of, longest_overdue_first
from invoice_cli.ledger.money import Money, known, ratio
from invoice_cli.ledger.position import Position
from invoice_cli.tools.base import Arguments, Limit, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.lookup import require
from invoice_cli.tools.results import Private, Row, private
from invoice_cli.tools.selection import Scoped, Selection

# A list that is cut short should fit a screen, or a model's budget.
_FEW_CUSTOMERS, FEW_INVOICES = 12, 4


class Chase(Arguments):
    customer: Text | None = None
    currency: Text | None = None
    limit: Limit | None = None


class LateInvoice(Row, kw_only=True):
    invoice_number: str
    due_date: date | None
    days_overdue: int | None
    overdue: Money
    outstanding: Money | None
    notes: Private | UnsetType


class Debtor(Row, kw_only=True):
    customer: str | None
    currency: str | None
    to_chase: Money
    overdue: Money  # and not held
    unapplied_credit: Money
    overpaid: Money
    days_overdue: int
    invoice_count: int
    average_days_late: Decimal | None
    last_payment_date: date | None
    person: Private | UnsetType
    email: Private | UnsetType
    phone: Private | UnsetType
    notes: Private | UnsetType
    invoices: list[LateInvoice]


class Held(Row, kw_only=True):
    invoice_number: str
    reason: str
    customer: str | None
    currency: str | None
    outstanding: Money | None
    days_overdue: int | None
    promised_date: date | UnsetType
    notes: Private | UnsetType


class ChaseTotals(Row, kw_only=True):
    currency: str | None
    to_chase: Money


class ChaseList(Scoped, kw_only=True):
    matched: int
    truncated: bool
    totals: list[ChaseTotals]
    customers: list[Debtor]
    covered_by_credit: list[str]  # customers who are late, but have nothing left to chase
    held_count: int
    held: list[Held]

    def table(self) -> tuple[type[Row], Sequence[Row]]:
        return Debtor, self.customers


@tool(example="limit=5")
def chase(books: OpenBooks, args: Chase) -> ChaseList:
    """Whom to chase, longest overdue first, and when they last paid."""
    chosen = select(books, Filters(customer=args.customer, currency=args.currency))
    if books.lists_everything:
        return chase_list(chosen, args.limit, None)
    return chase_list(chosen, books.rows(args.limit or _FEW_CUSTOMERS), books.rows() if args.customer else FEW_INVOICES)


def chase_list(chosen: Selection, most: int | None, most_invoices: int | None) -> ChaseList:
    books, found = chosen.books, debts_in(chosen)
    owing = [debt for debt in found if debt.to_chase]
    held = [pair for debt in found for pair in debt.held]
    held.sort(
        key=lambda pair: (_HELD_ORDER.index(pair[1]), -(pair[0].days_overdue or 0), pair[0].invoice.invoice_number)
    )
    habits = habits_of((debt.customer for debt in owing[:most]), chosen.positions)
    return ChaseList(
        **chosen.context(),
        matched=len(owing),
        truncated=most is not None and max(len(owing), len(held)) > most,
        totals=_totals(books, owing),
        customers=[_debtor(books, debt, habits[debt.customer], most_invoices) for debt in owing[:most]],
        covered_by_credit=[debt.customer or "" for debt in found if debt.overdue and not debt.to_chase][:most],
        held_count=len(held),
        held=[_held(position, reason) for position, reason in held[:most]],
    )


# What the user must act on comes first, in case the list is cut short.
_HELD_ORDER = ("likely_deposit", "certain_deposit", "unknown_balance", "promised", "disputed", "on_hold", "no_due_date")


def debts_in(chosen: Selection) -> list[Debt]:
    books = chosen.books
    found = debts(chosen.positions, books.today, books.at_bank)
    if any(debt.held for debt in found):
        require(books, "paid_cents")
        require(books, "due_date")
    return found


def _totals(books: OpenBooks, owing: list[Debt]) -> list[ChaseTotals]:
    sums: Counter[str | None] = Counter()
    for debt in owing:
        sums[debt.currency] += debt.to_chase
    return [ChaseTotals(currency=c, to_chase=Money(sums[c], c)) for c in books.ledger.currencies if c in sums]


def _debtor(books: OpenBooks, debt: Debt, habits: Habits, most_invoices: int | None) -> Debtor:
    currency, contact = debt.currency, books.ledger.contact_of(debt.customer)
    return Debtor(
        customer=debt.customer,
        currency=currency,
        to_chase=Money(debt.to_chase, currency),
        overdue=Money(debt.overdue_amount, currency),
        unapplied_credit=Money(debt.unapplied_credit, currency),
        overpaid=Money(debt.overpaid_amount, currency),
        days_overdue=debt.days_overdue,
        invoice_count=len(debt.overdue),
        average_days_late=ratio(habits.days_late, habits.settled_count, 1),
        last_payment_date=None if habits.has_undated_payment else habits.last_payment,
        person=private(contact.person),
        email=private(contact.email),
        phone=private(contact.phone),
        notes=private(contact.notes),
        invoices=[late_invoice(position) for position in longest_overdue_first(debt.overdue)[:most_invoices]],
    )


def late_invoice(position: Position) -> LateInvoice:
    invoice = position.invoice
    return LateInvoice(
        invoice_number=invoice.invoice_number,
        due_date=position.due_date,
        days_overdue=position.days_overdue,
        overdue=Money(position.overdue, invoice.currency),
        outstanding=known(position.outstanding, invoice.currency),
        notes=private(invoice.notes),
    )


def _held(position: Position, reason: str) -> Held:
    invoice = position.invoice
    return Held(
        invoice_number=invoice.invoice_number,
        reason=reason,
        customer=invoice.customer,
        currency=invoice.currency,
        outstanding=known(position.outstanding, invoice.currency),
        days_overdue=position.days_overdue,
        promised_date=invoice.promised_date or UNSET,
        notes=private(invoice.notes),
    )
