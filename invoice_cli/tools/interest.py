"""Interest on late payment, under a law or at a contract's rate."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from invoice_cli.ledger.interest import Claim, LateSpell, late_spells
from invoice_cli.ledger.interest_terms import InterestTerms, MissingRate
from invoice_cli.ledger.money import Money, minor_digits
from invoice_cli.ledger.position import NOT_INVOICED, Position, has_dated_payments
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
    law: Annotated[Text | None, Meta(description="If named: UK IE ES FR DE IT PT")] = None
    fee: Decimal | None = None
    fee_each: Decimal | None = None


class Spell(Row, kw_only=True, rename={"start": "from", "end": "to"}):
    invoice_number: str
    start: date
    end: date
    days: int
    balance: Money
    currency: str | None
    rate: Decimal
    fee: Money | UnsetType  # the invoice's, on its first row


class Interest(Scoped, kw_only=True):
    interest: Money
    currency: str | None
    rate: Decimal | UnsetType  # where it is the same throughout
    law: str | UnsetType
    source: str | UnsetType
    fee: Money | UnsetType  # all fees
    fees_only_in: str | UnsetType  # the fees' currency, where these invoices are in another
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
    terms = _terms(books, args.law, args.rate) if args.law or args.rate is not None else saved_terms(books)
    chosen = _charged(books, args)
    currency = _only_currency(chosen)
    if args.fee_each is not None:
        terms = terms.with_fee(_fee(args.fee_each, currency).decimal(), currency)
    claim = claim_on(books, terms, currency, ((position, 0) for position in chosen.positions))
    spells, interest, fees = claim.spells, claim.interest(), claim.fees()
    fee = _fee(args.fee or Decimal(0), currency).units + sum(fees.values())
    rates = {spell.rate for spell in spells} if terms.law else {terms.margin}
    working = [_spell_row(spell, currency, fees.pop(spell.invoice_number, 0)) for spell in spells[: books.rows()]]
    return Interest(
        **chosen.context(),
        interest=Money(interest, currency),
        currency=currency,
        rate=rates.pop() if len(rates) == 1 else UNSET,
        law=terms.law or UNSET,
        source=terms.source or UNSET,
        fee=Money(fee, currency) if fee and spells else UNSET,
        fees_only_in=terms.currency if terms.fees and terms.currency and terms.currency != currency else UNSET,
        interest_and_fee=Money(interest + fee, currency) if fee and spells else UNSET,
        matched=len(spells),
        truncated=len(working) < len(spells),
        working=working,
    )


def saved_terms(books: OpenBooks) -> InterestTerms:
    saved = books.letterhead.interest
    terms = _terms(books, saved.law, saved.rate)
    if saved.fee_each is None:
        return terms
    currency = (saved.currency or "").upper() or terms.currency or next(iter(books.ledger.currencies), None)
    return terms.with_fee(_fee(saved.fee_each, currency).decimal(), currency)


def claim_on(
    books: OpenBooks, terms: InterestTerms, currency: str | None, late: Iterable[tuple[Position, int]]
) -> Claim:
    """Each invoice comes with an amount of it that is to bear no interest."""
    try:
        spells = [spell for position, spared in late for spell in _spells(books, position, spared, terms)]
    except MissingRate as missing:
        half_year = missing.args[0]
        setting = f'law = "{terms.law}" and reference_rates = {{ "{half_year}" = RATE }}'
        message = (
            f"This needs the {terms.reference} as {half_year} began, which this release does not have. Look it up, "
            f"and put {setting} under [interest] in invoice.toml. "
            f"RATE is that rate alone, in percent: the law's {terms.margin} points are added for you."
        )
        raise ToolError("rate_needed", message, law=terms.law, reference=terms.reference, half_year=half_year) from None
    return Claim(terms, currency, sorted(spells))


def _terms(books: OpenBooks, law: str | None, rate: Decimal | None) -> InterestTerms:
    try:
        terms = books.letterhead.interest.terms(law, rate)
    except ValueError as error:
        raise ToolError("invalid_arguments", f"{error}.") from None
    if terms is None:
        ways = 'law = "UK" or your contract\'s rate = 8 under [interest] in invoice.toml'
        raise ToolError("rate_needed", f"Which rate applies? Put {ways}. late_interest also takes law= or rate=.")
    return terms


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
    require_history(books, chosen.positions, has_dated_payments)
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


def _spells(books: OpenBooks, position: Position, spared: int, terms: InterestTerms) -> list[LateSpell]:
    invoice = position.invoice
    if invoice.due_date is None or position.state in NOT_INVOICED:
        return []
    until = books.today
    if not position.outstanding:  # whatever was left is forgiven from the last entry on
        entries = (*invoice.all_payments(), *(invoice.credits or ()))
        until = max((entry.date for entry in entries if entry.date and entry.date <= until), default=invoice.due_date)
    spared += position.credited  # a credit lowers the price, so that part was never late
    spared += position.written_off if position.outstanding else 0
    return late_spells(invoice, invoice.due_date, until, spared, terms)


def _fee(fee: Decimal, currency: str | None) -> Money:
    units = plain_number(fee, "The fee").scaleb(minor_digits(currency))
    if units < 0 or units != int(units):
        raise ToolError("invalid_arguments", "The fee must be an amount of zero or more in the invoice's currency.")
    return Money(int(units), currency)


def _spell_row(spell: LateSpell, currency: str | None, fee: int) -> Spell:
    return Spell(
        invoice_number=spell.invoice_number,
        start=spell.start,
        end=spell.end,
        days=spell.days,
        balance=Money(spell.balance, currency),
        currency=currency,
        rate=spell.rate,
        fee=Money(fee, currency) if fee else UNSET,
    )
