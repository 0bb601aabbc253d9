"""A reminder for one customer or one invoice, and the letters that are due to all."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType, json

from invoice_cli import language
from invoice_cli.language import Code
from invoice_cli.language.letter import Letter, placeholders_in, template_for, write_for_a_model, write_letter
from invoice_cli.language.letterhead import MOST_DAYS_TO_PAY
from invoice_cli.language.lexicon import holds_figure
from invoice_cli.ledger.chasing import LETTERS, Account, Debt
from invoice_cli.ledger.history import Tone
from invoice_cli.ledger.interest import Claim
from invoice_cli.ledger.money import Money
from invoice_cli.tools.base import Arguments, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.chase import ChaseTotals, LateInvoice, accounts_in, late_invoice
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.interest import claim_on, saved_terms
from invoice_cli.tools.lookup import position_named
from invoice_cli.tools.results import Json, Private, Row, ToolError
from invoice_cli.tools.selection import Selection

_MESSAGE_CHARS = 1000
_LEAST_DAYS_BEFORE_ACTION = 14


class Reminder(Arguments):
    customer: Text | None = None
    invoice_number: Text | None = None
    tone: Tone | None = None
    pay_within_days: Annotated[int, Meta(ge=0, le=MOST_DAYS_TO_PAY)] | None = None
    message: Annotated[str | None, Meta(description="Extra paragraph, in the user's exact words; no figures")] = None
    language: Annotated[Code | None, Meta(description="Only if named")] = None
    interest: bool | None = None


class Claimed(Row, kw_only=True):
    currency: str | None
    interest: Money
    fee: Money
    to_pay: Money  # with the debt


class ReminderLetter(Row, kw_only=True):
    subject: Private
    body: Private
    customer: str | None
    language: str
    tone: Tone
    pay_by: date
    totals: list[ChaseTotals]
    held_count: int
    invoices: list[LateInvoice]
    claims: list[Claimed] | UnsetType


@tool(example="customer=Acme tone=firm")
def reminder(books: OpenBooks, args: Reminder) -> ReminderLetter:
    """A reminder letter for a customer or one invoice."""
    if args.message and (len(args.message) > _MESSAGE_CHARS or holds_figure(args.message)):
        problem = f"The message may have {_MESSAGE_CHARS:,} characters, and no figure or date. The letter gives those."
        raise ToolError("invalid_arguments", problem)
    account = _account(books, args)
    if not account.owing:
        raise _nothing_to_chase(account.debts)
    if account.largest < books.letterhead.minimum:
        raise _not_yet("under_minimum")
    letter = _letter(books, account, args)
    subject, body = write_letter(letter, books.letterhead)
    shared_subject, shared_body = write_for_a_model(letter, books.letterhead)
    return ReminderLetter(
        subject=Private(subject, shared_subject),
        body=Private(body, shared_body),
        customer=account.customer,
        language=letter.language.code,
        tone=letter.tone,
        pay_by=letter.pay_by,
        totals=[ChaseTotals(currency=debt.currency, to_chase=debt.to_chase) for debt in account.owing],
        claims=list(map(_claimed, letter.claims, account.owing)) or UNSET,
        held_count=sum(len(debt.held) for debt in account.debts),
        invoices=list(map(late_invoice, letter.overdue[: books.rows()])),
    )


def letters_due(
    books: OpenBooks, accounts: Iterable[Account], name: str | None, args: Reminder, *, afresh: bool
) -> list[Letter]:
    """Naming a customer overrides the wait, but not what a person must check. So does a draft that they chose."""
    has_no_options = args == Reminder(interest=False)
    given, letters = "" if has_no_options else json.encode(args).decode(), []
    for account in accounts:
        customer, step = account.customer, account.step.name
        chosen = "" if given or afresh else _wishes_that_stand(books, account)
        is_due = customer == name if name else step in LETTERS or chosen
        if customer and is_due and step != "check" and account.owing and account.largest >= books.letterhead.minimum:
            letters.append(_letter(books, account, json.decode(chosen, type=Reminder) if chosen else args))
            letters[-1].wishes = chosen or given
    return letters


def _wishes_that_stand(books: OpenBooks, account: Account) -> str:
    """The options of their waiting draft, while it is for the same step on the same oldest invoice."""
    draft, oldest = books.history.drafts.get(account.customer), account.dunned[:1]
    if draft and draft.step == account.step.name and draft.invoices[:1] == [one.invoice_number for one in oldest]:
        return draft.wishes
    return ""


def _letter(books: OpenBooks, account: Account, args: Reminder) -> Letter:
    customer, letterhead, identities = account.customer, books.letterhead, books.ledger.identities
    tone = args.tone or account.step.tone
    usual_days = max(letterhead.pay_within_days, _LEAST_DAYS_BEFORE_ACTION if tone == "before_action" else 0)
    claims = [_claim(books, debt) for debt in account.owing] if args.interest or tone == "before_action" else []
    if claims and "total_line" not in placeholders_in(template_for(tone, letterhead)):
        raise ToolError("invalid_arguments", "Your template has no place for interest. Add $total_line to it.")
    return Letter(
        language=language.load(args.language or language_for(books, customer) or args.answer_in or "en"),
        account=account,
        name=identities.customer(customer).name if customer else "",
        address=books.ledger.contact_of(customer).address or "",
        number_of=identities.written_number,
        tone=tone,
        written_on=books.today,
        pay_by=books.today + timedelta(usual_days if args.pay_within_days is None else args.pay_within_days),
        message=args.message or "",
        claims=claims,
    )


def _claim(books: OpenBooks, debt: Debt) -> Claim:
    """Only on what the letter asks for. Unapplied credit counts from the start, on the oldest invoice."""
    spared = {id(position): share for position, share in debt.covered_by_credit()}
    shares = ((position, spared.get(id(position), 0)) for position in debt.overdue)
    late = [(position, share) for position, share in shares if share < position.overdue]
    return claim_on(books, saved_terms(books), debt.currency, late)


def _claimed(claim: Claim, debt: Debt) -> Claimed:
    return Claimed(
        currency=debt.currency,
        interest=Money(claim.interest(), debt.currency),
        fee=Money(sum(claim.fees().values()), debt.currency),
        to_pay=Money(debt.to_chase.units + claim.total(), debt.currency),
    )


def language_for(books: OpenBooks, customer: str | None) -> str | None:
    in_books = books.ledger.contact_of(customer).language
    return books.letterhead.languages.get(customer or "") or language.named(in_books) or books.letterhead.language


def _account(books: OpenBooks, args: Reminder) -> Account:
    if not args.invoice_number:
        if not args.customer:
            raise ToolError("invalid_arguments", "Give customer or invoice_number.")
        return _checked_account(select(books, Filters(customer=args.customer)))
    position = position_named(books, args.invoice_number)
    customer, currency = position.invoice.customer, position.invoice.currency
    chosen = select(books, Filters(customer=args.customer or customer))
    if args.customer and chosen.scope.customer != customer:
        raise ToolError("invalid_arguments", "That invoice is another customer's.")
    whole = _checked_account(chosen) if customer else Account(None)
    chosen.positions = [position]
    own = _checked_account(chosen)
    # Credit goes to their other late invoices first. If some is left over, only the whole account gives a true total.
    for debt in whole.debts:
        if debt.currency == currency and own.owing and debt.to_chase.units < own.owing[0].overdue_amount:
            return Account(customer, [debt], whole.step)
    return own


def _checked_account(chosen: Selection) -> Account:
    """Naming a customer overrides their wait, but not what a person must look at first."""
    [account] = accounts_in(chosen) or [Account(None)]
    if account.owing and account.step.name == "check":
        raise _not_yet(account.step.why)
    return account


def _not_yet(why: str) -> ToolError:
    return ToolError("nothing_to_chase", language.load("en").phrase(f"letter.{why}"), why=why)


def _nothing_to_chase(found: list[Debt]) -> ToolError:
    held = [(hold.position.invoice.invoice_number, hold.reason) for debt in found for hold in debt.held][:10]
    covered = any(debt.overdue for debt in found)
    message = "Their unapplied credit covers what is overdue." if covered else "Nothing is overdue."
    if held:
        reasons = ", ".join(f"{number} ({reason.replace('_', ' ')})" for number, reason in held)
        message = f"Nothing can be chased. Held back: {reasons}."
    details: list[Json] = [{"invoice_number": number, "reason": reason} for number, reason in held]
    return ToolError("nothing_to_chase", message, held=details, covered=covered)
