"""The invoices that a call is about, and what every result says of its scope."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec import UNSET, Struct, UnsetType, field

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.periods import Period
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.records import Invoice
from invoice_cli.ledger.totals import by_currency
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.lookup import require, require_every_invoice, require_history
from invoice_cli.tools.results import Row

BOUNDS = ("min_days_overdue", "max_days_overdue", "min_outstanding", "max_outstanding", "min_total", "max_total")


class Span(Row, kw_only=True, rename={"start": "from", "end": "to"}):
    start: date | None
    end: date | None

    @classmethod
    def of(cls, period: Period) -> "Span":
        start, end = period.start, period.end
        return cls(start=None if start == date.min else start, end=None if end == date.max else end)

    def period(self) -> Period:
        return Period(self.start or date.min, self.end or date.max)


class Scope(Row, kw_only=True):
    """The filters as they were understood."""

    numbers: list[str] | UnsetType = UNSET
    customer: str | UnsetType = UNSET
    customers: list[str] | UnsetType = UNSET  # side by side
    state: list[str] | UnsetType = UNSET
    currency: str | UnsetType = UNSET
    issued: Span | UnsetType = UNSET
    due: Span | UnsetType = UNSET
    paid: Span | UnsetType = UNSET
    period: Span | UnsetType = UNSET
    min_days_overdue: int | UnsetType = UNSET
    max_days_overdue: int | UnsetType = UNSET
    min_outstanding: Decimal | UnsetType = UNSET
    max_outstanding: Decimal | UnsetType = UNSET
    min_total: Decimal | UnsetType = UNSET
    max_total: Decimal | UnsetType = UNSET

    @property
    def names(self) -> list[str]:
        return self.customers or ([self.customer] if self.customer else [])


class UndatedPayments(Row, kw_only=True):
    currency: str | None
    undated_paid: Money


class Undated(Row, kw_only=True):
    """Invoices whose missing dates keep something out of the figures."""

    count: int
    invoice_numbers: list[str]
    payments: list[UndatedPayments]


class Scoped(Row, kw_only=True):
    filters: Scope
    as_of: date
    dated_after_today_count: int | UnsetType = UNSET
    undecided_count: int | UnsetType = UNSET  # invoices that may match, but lack the field that was filtered on
    left_out_count: int | UnsetType = UNSET  # rows of the books that were not read as invoices
    undated: Undated | UnsetType = UNSET


class Selection(Struct):
    books: OpenBooks
    as_of: date
    positions: list[Position]
    scope: Scope = field(default_factory=Scope)
    paid_period: Period | None = None
    undecided: list[Position] = []  # ruled out by no filter, but not known to match
    credit_beside: list[Position] = []  # does not match, but is still the customers' credit
    undated: list[Position] = []

    def keep(self, value: Callable[[Position], Any], test: Callable[[Any], bool] = bool, *needs: str) -> None:
        """Keeps the positions whose value passes. An unknown value neither passes nor fails.

        If that leaves nothing, and the books lack a field that the value `needs`, that is the error.
        """
        tested, self.positions = self.positions, []
        self.undecided = [p for p in self.undecided if (v := value(p)) is None or test(v)]
        earlier = len(self.undecided)
        for position in tested:
            if (found := value(position)) is None:
                self.undecided.append(position)
            elif test(found):
                self.positions.append(position)
        if len(self.undecided) > earlier and not self.positions:
            for name in needs:
                require(self.books, name)

    def currencies(self) -> Iterator[tuple[str | None, list[Position], list[Position]]]:
        """Each currency with its matches, and with the credit beside them."""
        matches, credit = by_currency(self.positions), by_currency(self.credit_beside)
        for currency in self.books.ledger.currencies:
            if currency in matches or currency in credit:
                yield currency, matches[currency], credit[currency]

    def _count_dated_later(self) -> int:
        """Of the customer, if there is one. Other filters cannot be put to what has not happened yet."""
        invoices, current, customer = self.books.ledger.invoices, self.books.positions(), self.scope.customer
        if len(invoices) == len(current):
            return 0
        if numbers := self.scope.numbers:
            return len(numbers) - sum(position.invoice.invoice_number in numbers for position in current)
        if customer:
            return sum(i.customer == customer for i in invoices) - sum(p.invoice.customer == customer for p in current)
        return len(invoices) - len(current)

    def note_undated(self, is_dated: Callable[[Invoice], bool]) -> None:
        """What is dated still counts, unless the books date no payment at all."""
        require_every_invoice(self.books)
        self.undated = [position for position in self.positions if not is_dated(position.invoice)]
        if self.undated and not any(position.last_payment for position in self.books.positions()):
            require_history(self.books, self.undated, is_dated)

    def _undated(self) -> Undated:
        paid: Counter[str | None] = Counter()
        for invoice in (position.invoice for position in self.undated if position.state != "credit_note"):
            paid[invoice.currency] += sum(entry.amount_cents for entry in invoice.all_payments() if not entry.date)
        return Undated(
            count=len(self.undated),
            invoice_numbers=sorted(position.invoice.invoice_number for position in self.undated)[: self.books.rows()],
            payments=[UndatedPayments(currency=c, undated_paid=Money(units, c)) for c, units in paid.items() if units],
        )

    def context(self) -> dict[str, Any]:
        """The fields of `Scoped`."""
        reading = self.books.ledger.reading
        return {
            "filters": self.scope,
            "as_of": self.as_of,
            "dated_after_today_count": self._count_dated_later() or UNSET,
            "undecided_count": len(self.undecided) or UNSET,
            "left_out_count": len(reading.left_out) - reading.headings_and_totals or UNSET,
            "undated": self._undated() if self.undated else UNSET,
        }
