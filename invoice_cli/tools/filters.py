"""The one set of filters, shared by every tool that selects invoices."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from operator import attrgetter
from typing import Annotated, Any, Literal

from msgspec import Meta

from invoice_cli import limits
from invoice_cli.ledger import search
from invoice_cli.ledger.money import minor_digits
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import NOT_ISSUED, Position, has_dated_payments, has_history
from invoice_cli.ledger.totals import collected
from invoice_cli.tools.base import Arguments, Books, Json, Text, ToolError

State = Literal[
    "open", "overdue", "not_due", "partial", "paid", "overpaid", "draft", "void", "uncollectible", "credit_note"
]
Customer = Annotated[Text | None, Meta(description="Whole or partial name")]
AsOf = Annotated[Text | None, Meta(description="Date, for balances on another day")]


class Filters(Arguments, kw_only=True):
    numbers: list[Text] | None = None
    customer: Customer = None
    state: Annotated[list[State] | None, Meta(description="Any of these. open: anything left to pay")] = None
    currency: Text | None = None
    issued: Annotated[Text | None, Meta(description="Period")] = None
    due: Annotated[Text | None, Meta(description="Period")] = None
    paid: Annotated[Text | None, Meta(description="Period in which a payment came in")] = None
    min_days_overdue: int | None = None
    max_days_overdue: int | None = None
    min_outstanding: Annotated[Decimal | None, Meta(description="As 1000.00; bounds are inclusive")] = None
    max_outstanding: Decimal | None = None
    min_total: Decimal | None = None
    max_total: Decimal | None = None


@dataclass
class Selection:
    books: Books
    positions: list[Position]
    echo: Json = field(default_factory=dict)
    paid_period: Period | None = None
    undecided: list[Position] = field(default_factory=list)  # ruled out by no filter, but not known to match

    def keep(self, needs: str, value: Callable[[Position], Any], test: Callable[[Any], bool]) -> None:
        """Keeps the positions whose value passes. An unknown value neither passes nor fails."""
        tested, self.positions = self.positions, []
        self.undecided = [p for p in self.undecided if (v := value(p)) is None or test(v)]
        earlier = len(self.undecided)
        for position in tested:
            if (found := value(position)) is None:
                self.undecided.append(position)
            elif test(found):
                self.positions.append(position)
        for name in needs.split() if len(self.undecided) > earlier and not self.positions else ():
            require(self.books, name)

    def context(self) -> Json:
        """What every result says of its scope."""
        context: Json = {"filters": self.echo}
        if later := len(self.books.ledger.invoices) - len(self.books.positions()):
            context["dated_after_today_count"] = later
        if self.undecided:
            context["undecided_count"] = len(self.undecided)
            context["note"] = "The file cannot tell whether undecided_count more invoices match."
        return context


def require(books: Books, name: str) -> None:
    if books.ledger.invoices and not books.ledger.has(name):
        missing = "payment details" if name == "paid_cents" else f"{name.replace('_', ' ')}s"
        raise ToolError("not_in_file", f"This file has no {missing}.")


def select(books: Books, filters: Filters, as_of: date | None = None) -> Selection:
    chosen = Selection(books, books.positions(as_of))
    if filters.numbers:
        numbers = {resolve_number(books, typed) for typed in filters.numbers}
        chosen.keep("", attrgetter("invoice.invoice_number"), numbers.__contains__)
        chosen.echo["numbers"] = sorted(numbers)
    if filters.customer:
        name = chosen.echo["customer"] = resolve_customer(books, filters.customer)
        chosen.keep("customer", attrgetter("invoice.customer"), name.__eq__)
    if filters.currency:
        code = chosen.echo["currency"] = _resolve_currency(books, filters.currency)
        chosen.keep("currency", attrgetter("invoice.currency"), code.__eq__)
    for argument, name in (("issued", "issue_date"), ("due", "due_date")):
        if text := getattr(filters, argument):
            period = books.period(text)
            chosen.keep(name, attrgetter(f"invoice.{name}"), period.holds)
            chosen.echo[argument] = period.echo()
            if argument == "due":  # these never fall due, so a missing date leaves no doubt
                chosen.undecided = [p for p in chosen.undecided if p.state not in (*NOT_ISSUED, "credit_note")]
    if as_of is not None and as_of < books.today:
        require_history(chosen, has_history)
    if filters.paid:
        period = books.period(filters.paid)
        chosen.echo["paid"] = period.echo()
        received = chosen.paid_period = Period(period.start, min(period.end, books.today, as_of or date.max))
        require_history(chosen, has_dated_payments)
        chosen.keep("", lambda p: any(collected([p], received, credit_notes=p.state == "credit_note")), bool)
    if states := filters.state:
        chosen.keep("paid_cents due_date", lambda p: _in_any(p, states), bool)
        chosen.echo["state"] = states
    _keep_ranges(chosen, filters)
    return chosen


def require_history(chosen: Selection, is_dated: Callable[[Any], bool]) -> None:
    if chosen.books.ledger.reading.open_items_only:
        raise ToolError("history_unavailable", "This file lists only what was open on the day it was saved.")
    undated = sum(not is_dated(position.invoice) for position in chosen.positions)
    if undated:
        message = "This needs dated invoices, payments and credits, and the file lacks some of those dates."
        raise ToolError("history_unavailable", message, undated_count=undated)


def resolve_number(books: Books, typed: str) -> str:
    """A whole number, or an ending that only one invoice has."""
    if invoice := search.find_invoice(books.ledger, typed):
        return invoice.invoice_number
    if len(endings := search.same_ending(books.ledger, typed)) == 1:
        return endings[0]
    raise invoice_not_found(books, typed)


def invoice_not_found(books: Books, typed: str) -> ToolError:
    near = search.near_numbers(books.ledger, typed)
    return ToolError("invoice_not_found", "No invoice has this number.", requested=typed, near_matches=near)


def resolve_customer(books: Books, typed: str) -> str:
    require(books, "customer")
    names = search.matching_customers(books.ledger, typed)
    if len(names) == 1:
        return names[0]
    if names:
        shown = names[: search.MOST_CANDIDATES]
        message = "Several customers match. Ask which is meant."
        raise ToolError("ambiguous_customer", message, matched=len(names), candidates=shown)
    similar = search.similar_customers(books.ledger, typed)
    raise ToolError("customer_not_found", "No customer has this name.", candidates=similar)


def _resolve_currency(books: Books, typed: str) -> str:
    require(books, "currency")
    for currency in books.ledger.currencies:
        if currency and currency.upper() == typed.strip().upper():
            return currency
    message = "No invoice is in this currency."
    raise ToolError("currency_not_found", message, currencies=books.ledger.currencies)


def _in_any(position: Position, states: list[State]) -> bool | None:
    verdict: bool | None = False
    for state in states:
        holds = _is_in(position, state)
        if holds:
            return True
        if holds is None:
            verdict = None
    return verdict


def _is_in(position: Position, state: State) -> bool | None:
    if position.state == "unknown" and state in ("open", "partial", "paid"):
        return None
    if state == "open":
        return position.state in ("open", "partial")
    if state == "overpaid":
        return None if position.overpaid is None else position.overpaid > 0
    if state in ("overdue", "not_due"):
        if position.days_overdue is None:
            return None
        return position.outstanding != 0 and (position.days_overdue > 0) == (state == "overdue")
    return position.state == state


def _keep_ranges(chosen: Selection, filters: Filters) -> None:
    for name in ("days_overdue", "outstanding", "total"):
        bounds = {key: getattr(filters, key) for key in (f"min_{name}", f"max_{name}")}
        given = {key: bound for key, bound in bounds.items() if bound is not None}
        if given:
            _keep_range(chosen, name, *bounds.values())
            chosen.echo |= {key: b if isinstance(b, int) else format(b, "f") for key, b in given.items()}


def _keep_range(chosen: Selection, name: str, low: Decimal | int | None, high: Decimal | int | None) -> None:
    for bound in (Decimal(bound) for bound in (low, high) if bound is not None):
        if not bound.is_finite() or abs(bound.adjusted()) > limits.AMOUNT_DIGITS:
            raise ToolError("invalid_arguments", f"min_{name} and max_{name} take plain numbers.")

    def within(value: Decimal | int) -> bool:
        return (low is None or value >= low) and (high is None or value <= high)

    def amount(position: Position) -> Decimal | None:
        units = position.invoice.total_cents if name == "total" else position.outstanding
        return None if units is None else Decimal(units).scaleb(-minor_digits(position.invoice.currency))

    if name == "days_overdue":
        chosen.keep("", lambda position: position.outstanding != 0, bool)
        chosen.keep("paid_cents due_date", attrgetter(name), within)
    else:
        chosen.keep("paid_cents", amount, within)
