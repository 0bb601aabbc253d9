"""Outstanding amounts by how late they are."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec import UNSET, UnsetType

from invoice_cli.ledger.money import Money, known, percent
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.totals import Totals, add_up_by, age, by_customer, combine
from invoice_cli.tools.base import Arguments, Limit, Text, tool
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.filters import Filters, select
from invoice_cli.tools.results import Row
from invoice_cli.tools.selection import Scoped, Selection
from invoice_cli.tools.totals_row import Ratio, totals_row


class Aging(Arguments):
    customer: Text | None = None
    as_of: Text | None = None
    limit: Limit | None = None


class AgedRow(Row, kw_only=True):
    customer: str | UnsetType | None
    currency: str | None
    current: Money | None = None
    days_1_30: Money | None = None
    days_31_60: Money | None = None
    days_61_90: Money | None = None
    days_over_90: Money | None = None
    no_due_date: Money | None = None
    overdue: Money | None = None
    outstanding: Money | None = None
    open_count: int | None = None
    unapplied_credit: Money
    overpaid: Money | None = None
    net: Money | None = None
    unknown_count: int | UnsetType = UNSET
    known_outstanding: Money | UnsetType = UNSET
    known_overdue: Money | UnsetType = UNSET

    # In the totals.
    current_percent: Ratio = UNSET
    days_1_30_percent: Ratio = UNSET
    days_31_60_percent: Ratio = UNSET
    days_61_90_percent: Ratio = UNSET
    days_over_90_percent: Ratio = UNSET
    no_due_date_percent: Ratio = UNSET
    written_off: Money | UnsetType | None = UNSET
    disputed: Money | UnsetType = UNSET
    tied_count: int | UnsetType = UNSET  # how many share the first place


class AgedDebt(Scoped, kw_only=True):
    limit: int | UnsetType
    matched: int
    truncated: bool
    totals: list[AgedRow]
    customers: list[AgedRow]

    def table(self) -> tuple[type[Row], Sequence[Row]]:
        return AgedRow, self.customers


@tool(example="as_of=2026-09-30")
def aging(books: OpenBooks, args: Aging) -> AgedDebt:
    """Balances by age and customer, and who owes most."""
    chosen = select(books, Filters(customer=args.customer), books.day(args.as_of))
    totals, customers, matched = [], [], 0
    for currency, members, _ in chosen.currencies():
        unsettled = [position for position in members if position.balance != 0]
        groups = by_customer(unsettled)
        sums = add_up_by(map(attrgetter("invoice.customer"), unsettled), unsettled)
        names = sorted(filter(lambda n: _moves_the_net(sums[n]), sums), key=lambda n: (-sums[n].outstanding, n or ""))
        totals.append(_totals(chosen, currency, combine(sums.values()), unsettled))
        if (level := sum(sums[name].outstanding == sums[names[0]].outstanding > 0 for name in names)) > 1:
            totals[-1].tied_count = level
        matched += len(names)
        for name in names[: books.rows(args.limit)]:
            customers.append(_row(chosen, currency, sums[name], age(groups[name]), customer=name))
    return AgedDebt(
        **chosen.context(),
        limit=args.limit or UNSET,
        matched=matched,
        truncated=len(customers) < matched,
        totals=totals,
        customers=customers,
    )


def _moves_the_net(sums: Totals) -> bool:
    return bool(
        sums.open_count
        or sums.unknown_balance_count
        or sums.credit_note_count
        or sums.unapplied_credit
        or sums.overpaid
    )


def _row(chosen: Selection, currency: str | None, sums: Totals, buckets: dict[str, int], **own: object) -> AgedRow:
    amounts = {} if sums.unknown_balance_count else {name: known(units, currency) for name, units in buckets.items()}
    fields = {"no_due_date": None, "written_off": UNSET, "disputed": UNSET} | amounts | own
    return AgedRow.like(totals_row(chosen, currency, sums, detailed=False), **fields)


def _totals(chosen: Selection, currency: str | None, sums: Totals, members: list[Position]) -> AgedRow:
    buckets = age(members)
    row = _row(chosen, currency, sums, buckets, disputed=Money(sums.disputed, currency))
    is_unknown = any(position.state == "uncollectible" and position.paid is None for position in members)
    row.written_off = None if is_unknown else Money(sums.written_off, currency)
    for bucket, units in buckets.items():
        setattr(row, f"{bucket}_percent", None if sums.unknown_balance_count else percent(units, sums.outstanding))
    return row
