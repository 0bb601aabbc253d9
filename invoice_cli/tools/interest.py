"""Interest on late payment, at the user's rate."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from invoice_cli.ledger.interest import LateSpell, interest_on, late_spells
from invoice_cli.ledger.money import Money, minor_digits
from invoice_cli.ledger.position import NOT_INVOICED, Position, has_dated_entries
from invoice_cli.tools.base import Arguments, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.filters import Filters, plain_number, select
from invoice_cli.tools.lookup import position_named, require, require_balances, require_history
from invoice_cli.tools.results import Row, ToolError
from invoice_cli.tools.selection import Scoped, Selection

METHOD = "simple interest, actual/365, on each day's overdue balance, rounded once"


class LateInterest(Arguments):
    invoice_number: Text | None = None
    customer: Text | None = None
    currency: Text | None = None
    rate: Annotated[Decimal | None, Meta(description="Percent a year; never guess")] = None
    fee: Decimal | None = None


class Spell(Row, kw_only=True, rename={"start": "from", "end": "to"}):
    invoice_number: str
    start: date
    end: date
    days: int
    balance: Money
    currency: str | None


class Interest(Scoped, kw_only=True):
    interest: Money
    currency: str | None
    rate: Decimal
    fee: Money | UnsetType
    interest_and_fee: Money | UnsetType
    method: str = METHOD
    matched: int
    truncated: bool
    working: list[Spell]

    def table(self) -> tuple[type[Row], Sequence[Row]]:
        return Spell, self.working


@tool(example="invoice_number=FAC-2026-0042 rate=8")
def late_interest(books: OpenBooks, args: LateInterest) -> Interest:
    """Interest on one invoice, or a customer's overdue ones."""
    if not args.invoice_number and not args.customer:
        raise ToolError("invalid_arguments", "Give invoice_number or customer.")
    if args.rate is None:
        raise ToolError("rate_needed", "Give the yearly rate that your contract or the law sets, as rate=8.")
    if plain_number(args.rate, "The rate") < 0:
        raise ToolError("invalid_arguments", "The rate cannot be negative.")
    chosen = _charged(books, args)
    currency = _only_currency(chosen)
    spells = [spell for position in chosen.positions for spell in _spells(books, position)]
    spells.sort(key=lambda spell: (spell.invoice_number, spell.start))
    interest, fee = interest_on(spells, args.rate), _fee(args.fee, currency)
    working = [_spell_row(spell, currency) for spell in spells[: books.rows()]]
    return Interest(
        **chosen.context(),
        interest=Money(interest, currency),
        currency=currency,
        rate=Decimal(f"{args.rate:f}"),
        fee=Money(fee, currency) if fee and spells else UNSET,
        interest_and_fee=Money(interest + fee, currency) if fee and spells else UNSET,
        matched=len(spells),
        truncated=len(working) < len(spells),
        working=working,
    )


def _charged(books: OpenBooks, args: LateInterest) -> Selection:
    """An invoice that is named is charged even if it has since been paid."""
    numbers = [position_named(books, args.invoice_number).invoice.invoice_number] if args.invoice_number else None
    chosen = select(books, Filters(numbers=numbers, customer=args.customer, currency=args.currency))
    require(books, "due_date")
    require_balances(chosen.positions)
    if not numbers:
        chosen.undecided += [position for position in chosen.positions if position.days_overdue is None]
        chosen.positions = [position for position in chosen.positions if position.overdue]
        chosen.scope.state = ["overdue"]
    elif not chosen.positions:
        raise ToolError("invalid_arguments", "That invoice is not this customer's, or not in this currency.")
    elif chosen.positions[0].invoice.due_date is None:
        raise ToolError("not_in_file", "The books give this invoice no due date.", missing="due dates")
    require_history(books, chosen.positions, has_dated_entries)
    return chosen


def _only_currency(chosen: Selection) -> str | None:
    currencies = [currency for currency, _, _ in chosen.currencies()]
    if len(currencies) > 1:
        message = "They owe in several currencies. Name one with currency."
        raise ToolError("several_currencies", message, currencies=currencies)
    if currencies:
        return currencies[0]
    customer = chosen.scope.customer
    return chosen.scope.currency or next(i.currency for i in chosen.books.ledger.invoices if i.customer == customer)


def _spells(books: OpenBooks, position: Position) -> list[LateSpell]:
    invoice = position.invoice
    if invoice.due_date is None or position.state in NOT_INVOICED:
        return []
    until = books.today
    if not position.outstanding:  # whatever was left is forgiven from the last entry on
        entries = (*invoice.all_payments(), *(invoice.credits or ()))
        until = max((entry.date for entry in entries if entry.date and entry.date <= until), default=invoice.due_date)
    return late_spells(invoice, invoice.due_date, until, position.written_off if position.outstanding else 0)


def _fee(fee: Decimal | None, currency: str | None) -> int:
    units = plain_number(fee or Decimal(0), "The fee").scaleb(minor_digits(currency))
    if units < 0 or units != int(units):
        raise ToolError("invalid_arguments", "The fee must be an amount of zero or more in the invoice's currency.")
    return int(units)


def _spell_row(spell: LateSpell, currency: str | None) -> Spell:
    return Spell(
        invoice_number=spell.invoice_number,
        start=spell.start,
        end=spell.end,
        days=spell.days,
        balance=Money(spell.balance, currency),
        currency=currency,
    )
