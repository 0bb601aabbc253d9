"""The one set of filters, shared by every tool that selects invoices."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from operator import attrgetter
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta

from invoice_cli import limits
from invoice_cli.ledger.money import minor_digits
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import NOT_INVOICED, Position, by_instalment, has_dated_payments, has_history, unknown
from invoice_cli.ledger.totals import collected
from invoice_cli.tools.base import Arguments, Text
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.lookup import currency_named, customer_named, invoice_named, require_history
from invoice_cli.tools.results import ToolError
from invoice_cli.tools.selection import Selection, Span

Mark = Literal["disputed", "on_hold", "promised"]  # of chasing, on an invoice that is still open
State = Literal[
    "open", "overdue", "not_due", "partial", "paid", "overpaid", "draft", "void", "uncollectible", "credit_note", Mark
]


class Filters(Arguments, kw_only=True):
    numbers: list[Text] | None = None
    customer: Text | None = None
    state: list[State] | None = None
    currency: Text | None = None
    issued: Text | None = None
    due: Text | None = None
    paid: Text | None = None
    min_days_overdue: int | None = None
    max_days_overdue: int | None = None
    min_outstanding: Annotated[Decimal | None, Meta(description="As 1000.00, inclusive")] = None
    max_outstanding: Decimal | None = None
    min_total: Decimal | None = None
    max_total: Decimal | None = None


def select(books: OpenBooks, filters: Filters, as_of: date | None = None, customers: Sequence[str] = ()) -> Selection:
    chosen = Selection(books, as_of or books.today, books.positions(as_of))
    by_days = filters.min_days_overdue is not None or filters.max_days_overdue is not None
    _keep_named(chosen, filters, customers)
    if filters.issued:
        chosen.scope.issued = _keep_dated(chosen, "issue_date", filters.issued)
    if (filters.due or by_days) and not filters.paid:
        chosen.positions = by_instalment(chosen.positions)
    if filters.due:
        chosen.scope.due = _keep_dated(chosen, "due_date", filters.due)
        # These never fall due, so a missing date leaves no doubt.
        chosen.undecided = [p for p in chosen.undecided if p.state not in NOT_INVOICED]
    if chosen.as_of < books.today:
        chosen.note_undated(has_history)
        chosen.positions = [p if has_history(p.invoice) else unknown(p) for p in chosen.positions]
        if not any(position.outstanding for position in chosen.positions):  # nothing is certain
            require_history(books, chosen.undated, has_history)
    if filters.paid:
        _keep_paid(chosen, books.period(filters.paid))
    _keep_between(chosen, filters, "outstanding", _amount("outstanding"), "paid_cents")
    _keep_between(chosen, filters, "total", _amount("invoice.total_cents"))
    if filters.state or by_days:
        _keep_standing(chosen, filters, by_days=by_days)
    return chosen


def whole_accounts(chosen: Selection, as_of: date | None = None) -> list[Position]:
    """Of the same customers and currency, with no other filter."""
    scope = chosen.scope
    named = Filters(customer=scope.customer or None, currency=scope.currency or None)
    return select(chosen.books, named, as_of, scope.customers or ()).positions


def _keep_named(chosen: Selection, filters: Filters, customers: Sequence[str]) -> None:
    books = chosen.books
    if filters.numbers:
        numbers = {invoice_named(books, typed).invoice_number for typed in filters.numbers}
        chosen.keep(attrgetter("invoice.invoice_number"), numbers.__contains__)
        chosen.scope.numbers = sorted(numbers)
    if filters.customer:
        name = chosen.scope.customer = customer_named(books, filters.customer)
        chosen.keep(attrgetter("invoice.customer"), name.__eq__)
    if filters.currency:
        code = chosen.scope.currency = currency_named(books, filters.currency)
        chosen.keep(attrgetter("invoice.currency"), code.__eq__)
    if customers:
        chosen.scope.customers = list(customers)
        chosen.keep(attrgetter("invoice.customer"), customers.__contains__)


def _keep_dated(chosen: Selection, field: str, text: str) -> Span:
    period = chosen.books.period(text)
    chosen.keep(attrgetter(f"invoice.{field}"), period.holds, field)
    return Span.of(period)


def _keep_paid(chosen: Selection, period: Period) -> None:
    received = chosen.paid_period = Period(period.start, min(period.end, chosen.books.today, chosen.as_of))
    chosen.scope.paid = Span.of(period)
    chosen.note_undated(lambda invoice: has_dated_payments(invoice) or (invoice.issue_date or date.min) > period.end)
    chosen.keep(lambda position: any(collected([position], received, credit_notes=position.state == "credit_note")))


def _keep_standing(chosen: Selection, filters: Filters, *, by_days: bool) -> None:
    """Unapplied credit is the customer's, so no filter on an invoice's state or lateness hides it."""
    credit = [position for position in chosen.positions if position.state == "credit_note" and position.balance]
    if states := filters.state:
        chosen.keep(lambda position: _is_in_any(position, states), bool, "paid_cents", "due_date")
        chosen.scope.state = list(states)
    if by_days:
        chosen.keep(lambda position: position.outstanding != 0)
        _keep_between(chosen, filters, "days_overdue", attrgetter("days_overdue"), "paid_cents", "due_date")
    if by_days or "credit_note" not in (states or ()):
        chosen.credit_beside = credit


def _is_in_any(position: Position, states: list[State]) -> bool | None:
    verdict: bool | None = False
    for state in states:
        holds = _is_in(position, state)
        if holds:
            return True
        if holds is None:
            verdict = None
    return verdict


def _is_in(position: Position, state: State) -> bool | None:
    if state in ("overdue", "not_due"):
        if position.days_overdue is None:
            return None
        return position.outstanding != 0 and (position.days_overdue > 0) == (state == "overdue")
    if state in ("disputed", "on_hold", "promised"):
        return position.invoice.chasing == state and position.outstanding != 0
    if position.state == "unknown" and state in ("open", "partial", "paid"):
        return None
    if state == "open":
        return position.state in ("open", "partial")
    if state == "overpaid":
        return None if position.overpaid is None else position.overpaid > 0
    return position.state == state or (state == "uncollectible" and position.written_off > 0)


def _keep_between(
    chosen: Selection, filters: Filters, name: str, value: Callable[[Position], Any], *needs: str
) -> None:
    """By the filters min_NAME and max_NAME, which include their ends."""
    low, high = bounds = [getattr(filters, f"{end}_{name}") for end in ("min", "max")]
    for end, bound in zip(("min", "max"), bounds, strict=True):
        if isinstance(bound, Decimal):
            bound = Decimal(f"{plain_number(bound, 'A bound on an amount'):f}")
        setattr(chosen.scope, f"{end}_{name}", UNSET if bound is None else bound)
    if bounds != [None, None]:
        chosen.keep(value, lambda own: (low is None or own >= low) and (high is None or own <= high), *needs)


def _amount(field: str) -> Callable[[Position], Decimal | None]:
    units_of = attrgetter(field)
    return lambda p: None if units_of(p) is None else Decimal(units_of(p)).scaleb(-minor_digits(p.invoice.currency))


def plain_number(number: Decimal, what: str) -> Decimal:
    if not number.is_finite() or abs(number.adjusted()) > limits.AMOUNT_DIGITS:
        raise ToolError("invalid_arguments", f"{what} must be a plain number.")
    return number
