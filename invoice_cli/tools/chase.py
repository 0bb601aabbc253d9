"""The morning list."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Literal

from msgspec import UNSET, UnsetType

from invoice_cli.ledger.chasing import Account, Debt, Hold, NextStep, Why
from invoice_cli.ledger.history import Conflict, Trouble
from invoice_cli.ledger.money import Money, known, ratio
from invoice_cli.ledger.position import NOT_INVOICED, Position
from invoice_cli.ledger.steps import Steps
from invoice_cli.ledger.totals import Totals, add_up_by
from invoice_cli.tools.base import Arguments, Limit, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.lookup import require
from invoice_cli.tools.results import Private, Row, private
from invoice_cli.tools.selection import Scoped, Selection

# A list that is cut short should fit a screen, or a model's budget.
_FEW_CUSTOMERS, FEW_INVOICES = 12, 4
# What the user must act on comes first, in case the list is cut short.
_HELD_ORDER = (
    *("likely_deposit", "certain_deposit", "unknown_balance"),
    *("promised", "disputed", "on_hold", "with_agency", "no_due_date"),
)
About = Literal["broken_promises", "last_chased", "not_chased"]


class Chase(Arguments):
    customer: Text | None = None
    currency: Text | None = None
    about: About | None = None
    limit: Limit | None = None


class LateInvoice(Row, kw_only=True):
    invoice_number: str
    due_date: date | None
    days_overdue: int | None
    overdue: Money
    outstanding: Money | None
    notes: Private | UnsetType
    logged_note: Private | UnsetType = UNSET


class UnreadNote(Row, kw_only=True):
    invoice_number: str
    notes: Private | UnsetType


class OpenDeposit(Row, kw_only=True):
    id: str
    date: date
    amount: Money


class DepositInConflict(OpenDeposit, kw_only=True):
    trouble: Trouble
    customer: str | None
    invoice_number: str
    entered_on: str | UnsetType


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
    next_step: NextStep
    next_on: date | None
    why: Why
    reminders_sent: int  # about their oldest invoice still to chase
    last_sent: date | None
    broken_promise: date | None  # the day that they had promised
    logged_note: Private | UnsetType
    unread_notes: list[UnreadNote]
    open_deposits: list[OpenDeposit]


class Held(Row, kw_only=True):
    invoice_number: str
    reason: str
    customer: str | None
    currency: str | None
    outstanding: Money | None
    days_overdue: int | None
    promised_date: date | UnsetType
    notes: Private | UnsetType
    held: Money | None  # less than `outstanding` where a deposit pays a part
    until: date | UnsetType
    logged_note: Private | UnsetType


class Reminded(Row, kw_only=True):
    customer: str | None
    reminders_sent: int  # ever
    last_sent: date


class WaitingDraft(Row, kw_only=True):
    customer: str | None
    date: date
    is_still_right: bool


class Today(Row, kw_only=True):
    """How many customers need each thing."""

    reminder_count: int
    check_count: int
    decide_count: int
    wait_count: int


class ChaseTotals(Row, kw_only=True):
    currency: str | None
    to_chase: Money


class ChaseList(Scoped, kw_only=True):
    about: About | UnsetType
    matched: int
    truncated: bool
    totals: list[ChaseTotals]
    today: Today
    customers: list[Debtor]
    covered_by_credit: list[str]  # customers who are late, but have nothing left to chase
    held_count: int
    held: list[Held]
    conflicts: list[DepositInConflict]
    drafts: list[WaitingDraft]
    reminded: list[Reminded] | UnsetType  # the latest first

    def table(self) -> tuple[type[Row], Sequence[Row]]:
        return Debtor, self.customers


@tool(example="limit=5")
def chase(books: OpenBooks, args: Chase) -> ChaseList:
    """Whom to chase, most urgent first, with each one's next step."""
    chosen = select(books, Filters(customer=args.customer, currency=args.currency))
    if books.lists_everything:
        return chase_list(chosen, args.limit, None, args.about)
    most_invoices = books.rows() if args.customer else FEW_INVOICES
    return chase_list(chosen, books.rows(args.limit or _FEW_CUSTOMERS), most_invoices, args.about)


def chase_list(chosen: Selection, most: int | None, most_invoices: int | None, about: About | None = None) -> ChaseList:
    books, customer, currency = chosen.books, chosen.scope.customer, chosen.scope.currency
    # A customer's step goes by all their debts, since one letter covers every currency.
    accounts = accounts_in(select(books, Filters(customer=customer or None)) if currency else chosen)
    found = [(account, debt) for account in accounts for debt in account.debts if currency in (UNSET, debt.currency)]
    found.sort(key=lambda pair: Account.urgency(*pair))
    owing = [(account, debt) for account, debt in found if account.needs_attention(debt) and _is_about(account, about)]
    held = [hold for account, debt in found for hold in debt.held if _is_held_about(account, hold, about)]
    held.sort(key=_held_order)
    habits = _habits({account.customer for account, _ in owing[:most]}, chosen.positions)
    return ChaseList(
        **chosen.context(),
        about=about or UNSET,
        matched=len(owing),
        truncated=most is not None and max(len(owing), len(held)) > most,
        totals=_totals(books, [debt for _, debt in owing]),
        today=_today([account for account, _ in owing]),
        customers=[_debtor(books, one, debt, habits[one.customer], most_invoices) for one, debt in owing[:most]],
        covered_by_credit=[one.customer or "" for one, debt in found if debt.overdue and not debt.to_chase][:most],
        held_count=len(held),
        held=[_held(books, hold) for hold in held[:most]],
        conflicts=[_in_conflict(one) for one in books.history.conflicts if customer in (UNSET, one.customer)][:most],
        drafts=_drafts(books, accounts, customer or None),
        reminded=_reminded(chosen)[:most] if customer or about == "last_chased" else UNSET,
    )


def accounts_in(chosen: Selection) -> list[Account]:
    books, letterhead = chosen.books, chosen.books.letterhead
    steps = Steps(books.ledger, books.history, books.today, letterhead.pay_within_days, letterhead.minimum)
    accounts = steps.accounts(chosen.positions)
    if any(debt.held for account in accounts for debt in account.debts):
        require(books, "paid_cents")
        require(books, "due_date")
    return accounts


def accounts_by_customer(books: OpenBooks) -> dict[str | None, Account]:
    """Of everyone who has a balance, the most urgent first."""
    return {account.customer: account for account in accounts_in(select(books, Filters()))}


def _is_about(account: Account, about: About | None) -> bool:
    if about == "broken_promises":
        return bool(account.step.broken_promise)
    return about != "not_chased" or not account.step.reminders_sent


def _is_held_about(account: Account, hold: Hold, about: About | None) -> bool:
    if about == "broken_promises":
        return hold.reason == "promised"
    return about != "not_chased" or bool(hold.position.days_overdue and not account.step.last_sent)


def _held_order(hold: Hold) -> tuple[int, int, str]:
    return _HELD_ORDER.index(hold.reason), -(hold.position.days_overdue or 0), hold.position.invoice.invoice_number


def _today(accounts: list[Account]) -> Today:
    steps = Counter({account.customer: account.step.name for account in accounts}.values())
    check, decide, wait = steps["check"], steps["decide"], steps["wait"]
    letters = steps.total() - check - decide - wait
    return Today(reminder_count=letters, check_count=check, decide_count=decide, wait_count=wait)


def _in_conflict(conflict: Conflict) -> DepositInConflict:
    trouble, seen, customer, number, entered = conflict
    amount = Money(seen.amount, seen.currency)
    return DepositInConflict(
        id=seen.id,
        date=seen.date,
        amount=amount,
        trouble=trouble,
        customer=customer,
        invoice_number=number,
        entered_on=entered.invoice_number if entered else UNSET,
    )


def _drafts(books: OpenBooks, accounts: list[Account], only: str | None) -> list[WaitingDraft]:
    drafts = books.history.drafts
    right = [one for one in accounts if one.customer in drafts and one.bears_out(drafts[one.customer], books.today)]
    names = {account.customer for account in right}
    return [
        WaitingDraft(customer=name, date=draft.date, is_still_right=name in names)
        for name, draft in drafts.items()
        if only in (None, name)
    ]


def _reminded(chosen: Selection) -> list[Reminded]:
    """By the log or by the books, whichever knows of more."""
    today = chosen.books.today
    found: dict[str | None, Reminded] = {}
    seen = [(customer, *chased) for customer, chased in chosen.books.history.chased.items()]
    invoices = (position.invoice for position in chosen.positions)
    seen += [(one.customer, one.reminder_level or 1, one.last_reminder) for one in invoices if one.last_reminder]
    for customer, times, last in seen:
        if last <= today and chosen.scope.customer in (UNSET, customer):
            row = found.setdefault(customer, Reminded(customer=customer, reminders_sent=times, last_sent=last))
            row.reminders_sent, row.last_sent = max(row.reminders_sent, times), max(row.last_sent, last)
    return sorted(found.values(), key=lambda row: (today - row.last_sent, row.customer or ""))


def _totals(books: OpenBooks, owing: list[Debt]) -> list[ChaseTotals]:
    sums: Counter[str | None] = Counter()
    for debt in owing:
        sums[debt.currency] += debt.to_chase.units
    return [ChaseTotals(currency=c, to_chase=Money(sums[c], c)) for c in books.ledger.currencies if c in sums]


def _habits(customers: set[str | None], standing: list[Position]) -> dict[str | None, Totals]:
    """How each has paid. The sums mix currencies, so only their days and counts mean anything."""
    paid = [one for one in standing if one.invoice.customer in customers and one.paid and one.state not in NOT_INVOICED]
    habits = {customer: Totals() for customer in customers}
    habits |= add_up_by((position.invoice.customer for position in paid), paid)
    for position in paid:
        if position.last_payment is None:  # it may be the latest
            habits[position.invoice.customer].last_payment = None
    return habits


def _debtor(books: OpenBooks, account: Account, debt: Debt, habits: Totals, most_invoices: int | None) -> Debtor:
    currency, contact, step = debt.currency, books.ledger.contact_of(account.customer), account.step
    invoices = [late_invoice(position) for position in debt.overdue[:most_invoices]]
    for row in invoices:
        row.logged_note = private(books.history.invoice_notes.get(row.invoice_number))
    return Debtor(
        customer=account.customer,
        currency=currency,
        to_chase=debt.to_chase,
        overdue=Money(debt.overdue_amount, currency),
        unapplied_credit=Money(debt.unapplied_credit, currency),
        overpaid=Money(debt.overpaid, currency),
        days_overdue=debt.days_overdue,
        invoice_count=len(debt.overdue),
        average_days_late=ratio(habits.days_late, habits.settled_with_due_count, 1),
        last_payment_date=habits.last_payment,
        person=private(contact.person),
        email=private(contact.email),
        phone=private(contact.phone),
        notes=private(contact.notes),
        next_step=step.name,
        next_on=step.on,
        why=step.why,
        reminders_sent=step.reminders_sent,
        last_sent=step.last_sent,
        broken_promise=step.broken_promise,
        logged_note=private(books.history.customer_notes.get(account.customer)),
        unread_notes=[UnreadNote(invoice_number=one.invoice_number, notes=private(one.notes)) for one in step.unread],
        open_deposits=[
            OpenDeposit(id=one.id, date=one.date, amount=Money(one.amount, one.currency)) for one in step.deposits
        ],
        invoices=invoices,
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


def _held(books: OpenBooks, hold: Hold) -> Held:
    position, reason, amount = hold
    invoice, history = position.invoice, books.history
    number = invoice.invoice_number
    until = {"promised": invoice.promised_date, "on_hold": history.held_until.get(number)}.get(reason)
    return Held(
        invoice_number=invoice.invoice_number,
        reason=reason,
        customer=invoice.customer,
        currency=invoice.currency,
        outstanding=known(position.outstanding, invoice.currency),
        days_overdue=position.days_overdue,
        promised_date=invoice.promised_date or UNSET,
        notes=private(invoice.notes),
        held=known(amount, invoice.currency),
        until=until if until and until < date.max else UNSET,
        logged_note=private(history.invoice_notes.get(number) or history.customer_notes.get(invoice.customer)),
    )
