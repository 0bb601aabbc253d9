"""What would be owed if something were paid or written off."""

from decimal import Decimal

from invoice_cli.ledger.money import Money, minor_digits, rounded
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.totals import add_up, by_currency, by_customer
from invoice_cli.tools.base import Arguments, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.filters import Filters, plain_number, select
from invoice_cli.tools.lookup import require_balances
from invoice_cli.tools.results import Row, ToolError
from invoice_cli.tools.selection import Scoped
from invoice_cli.tools.totals_row import Credit, credit_of


class WhatIf(Arguments):
    customer: Text | None = None
    invoice_number: Text | None = None
    currency: Text | None = None
    overdue_only: bool | None = None
    amount: Decimal | None = None
    percent: Decimal | None = None
    write_off: bool | None = None


class Remainder(Row, kw_only=True):
    currency: str | None
    taken_off: Money
    credit_used: Money  # unapplied credit and overpayments, which come off as well
    outstanding: Money | None
    overdue: Money | None


class Supposition(Scoped, kw_only=True):
    customer: str | None
    invoice_remainder: Money | None
    customer_totals: list[Remainder]
    totals: list[Remainder]  # of all the books, in the currencies that change
    has_other_currencies: bool = False
    is_write_off: bool = False
    credit: list[Credit]  # that was not used, as only one invoice was asked about


@tool(example="customer=Acme amount=2000")
def what_if(books: OpenBooks, args: WhatIf) -> Supposition:
    """What remains if an amount, a percent or else all is paid or written off."""
    numbers = [args.invoice_number] if args.invoice_number else None
    filters = Filters(numbers=numbers, customer=args.customer, currency=args.currency)
    filters.state = ["overdue"] if args.overdue_only else None
    chosen = select(books, filters)
    require_balances(chosen.positions)
    owing = by_currency(position for position in chosen.positions if position.outstanding)
    if not owing:
        raise ToolError("nothing_owed", "Nothing is outstanding there.")
    if args.amount is not None and len(owing) > 1:
        raise ToolError("several_currencies", "Name the amount's currency.", currencies=list(owing))
    customer = chosen.positions[0].invoice.customer if numbers or args.customer else None
    result = Supposition(
        **chosen.context(),
        customer=customer,
        invoice_remainder=None,
        customer_totals=[],
        totals=[],
        is_write_off=bool(args.write_off),
        credit=credit_of({customer}, books.positions()) if numbers and customer else [],
    )
    in_books = by_currency(books.positions())
    for currency in filter(owing.__contains__, books.ledger.currencies):
        everyone, now = in_books[currency], add_up(owing[currency])
        owed = now.overdue if args.overdue_only else now.outstanding
        credit = 0 if numbers else _credit_against(owing[currency], everyone, overdue_only=bool(args.overdue_only))
        taken = _taken_off(args, owed, credit, currency)
        credit = min(credit, owed - taken)
        of_overdue = min(taken + credit, now.overdue)  # a payment goes to the oldest debt first
        result.totals.append(_remainder(currency, everyone, taken, credit, of_overdue))
        if customer:
            own = [position for position in everyone if position.invoice.customer == customer]
            result.customer_totals.append(_remainder(currency, own, taken, credit, of_overdue))
        if numbers:
            result.invoice_remainder = Money(now.outstanding - taken, currency)
    result.has_other_currencies = len(in_books) > len(owing)
    return result


def _credit_against(owing: list[Position], everyone: list[Position], *, overdue_only: bool) -> int:
    """Each customer's credit, as far as their own debt goes."""
    accounts, credit = by_customer(everyone), 0
    for name, own in by_customer(owing).items():
        debt, account = add_up(own), add_up(accounts[name] if name else ())
        credit += min(account.outstanding - account.net, debt.overdue if overdue_only else debt.outstanding)
    return credit


def _taken_off(args: WhatIf, owed: int, credit: int, currency: str | None) -> int:
    """All, or a share, is of what the credit leaves."""
    if args.amount is None:
        share = plain_number(Decimal(100) if args.percent is None else args.percent, "The percent")
        exact = share * (owed - credit) / 100
    else:
        exact = plain_number(args.amount, "The amount").scaleb(minor_digits(currency))
    if exact < 0:
        raise ToolError("amounts_must_be_non_negative", "Nothing negative can be paid.")
    if exact > owed:
        raise ToolError("paid_exceeds_total", "That is more than is owed.", outstanding=Money(owed, currency))
    return rounded(*exact.as_integer_ratio())


def _remainder(currency: str | None, positions: list[Position], taken: int, credit: int, of_overdue: int) -> Remainder:
    now = add_up(positions)
    return Remainder(
        currency=currency,
        taken_off=Money(taken, currency),
        credit_used=Money(credit, currency),
        outstanding=None if now.unknown_balance_count else Money(now.outstanding - taken - credit, currency),
        overdue=Money(now.overdue - of_overdue, currency) if now.knows_overdue else None,
    )
