"""Totals, grouped totals and the comparison of two periods."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from invoice_cli.ledger import periods
from invoice_cli.ledger.money import money_in
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.totals import Totals, add_up, collected, combine
from invoice_cli.tools.base import Books, Json, Limit, Text, ToolError, tool
from invoice_cli.tools.filters import AsOf, Filters, Selection, require, select
from invoice_cli.tools.rows import collected_cells, currency_groups, customer_groups, percent, ratio, totals_row

_PERIOD_FILTERS = ("issued", "due", "paid")
_COMPARED = ("count", "invoiced", "paid", "collected", "outstanding", "overdue", "base", "tax")


class Summarize(Filters, kw_only=True):
    group_by: Annotated[
        Literal["customer", "month", "quarter", "year", "state", "due_week"] | None,
        Meta(description="Months, quarters and years go by issue date, or by due or paid if filtered on"),
    ] = None
    sort: Annotated[
        Literal["outstanding", "overdue", "net", "invoiced", "collected", "days_to_pay", "days_late"] | None,
        Meta(description="Ranks groups, highest first"),
    ] = None
    compare_with: Annotated[Text | None, Meta(description="Period to set against the one filtered on")] = None
    as_of: AsOf = None
    limit: Annotated[Limit | None, Meta(description="Groups per currency")] = None


@tool(example="group_by=customer limit=5", rows_key="groups")
def summarize(books: Books, args: Summarize) -> Json:
    """Totals per currency, optionally grouped: invoiced, paid, outstanding, overdue, net of credit, shares,
    tax and days to pay. With the `paid` filter, `collected` is the cash received in that period."""
    as_of = books.day(args.as_of)
    chosen = select(books, args, as_of)
    dated_by = _dated_by(args)
    if args.group_by == "customer":
        require(books, "customer")
    elif dated_by in ("issue_date", "due_date"):
        require(books, dated_by)

    totals, groups, matched = [], [], 0
    for currency, members in currency_groups(chosen):
        if dated_by == "payment_date":
            whole, rows = add_up(members), _cash_rows(chosen, args, currency, members)
        else:
            whole, rows = _group_rows(chosen, args, currency, members, dated_by)
        totals.append(_row(chosen, currency, whole, members) | ({"group_count": len(rows)} if rows else {}))
        matched += len(rows)
        limit = books.rows(args.limit)
        # Where periods must be cut short, the latest matter most.
        kept = rows[-limit:] if limit and dated_by and not args.sort else rows[:limit]
        groups += [build() for build in kept]

    result: Json = {**chosen.context(), "as_of": as_of.isoformat()}
    if dated_by:
        result["grouped_on"] = dated_by
    result |= {"matched": matched, "truncated": len(groups) < matched, "totals": totals, "groups": groups}
    return result | (_comparison(books, args, as_of, totals) if args.compare_with else {})


_LazyRows = list[Callable[[], Json]]  # only the rows that are shown get formatted


def _dated_by(args: Summarize) -> str | None:
    if args.group_by in (None, "customer", "state"):
        return None
    if args.group_by == "due_week" or (args.due and not args.issued and not args.paid):
        return "due_date"
    return "payment_date" if args.paid and not args.issued else "issue_date"


def _row(chosen: Selection, currency: str | None, sums: Totals, members: list[Position]) -> Json:
    return totals_row(chosen.books, currency, sums, detailed=True) | collected_cells(chosen, currency, members)


def _split(args: Summarize, members: list[Position], dated_by: str | None) -> dict[str | None, list[Position]]:
    if args.group_by == "customer":
        return customer_groups(members)
    unit = str(args.group_by).removeprefix("due_")
    name = cache(lambda day: day and periods.label(unit, day))
    groups = defaultdict(list)
    for position in members:
        groups[name(getattr(position.invoice, dated_by)) if dated_by else position.state].append(position)
    return groups


def _group_rows(
    chosen: Selection, args: Summarize, currency: str | None, members: list[Position], dated_by: str | None
) -> tuple[Totals, _LazyRows]:
    if args.group_by is None:
        return add_up(members), []
    groups = _split(args, members, dated_by)
    sums = {name: add_up(group) for name, group in groups.items()}
    whole = combine(list(sums.values()))
    names = sorted(groups, key=lambda name: (name is None, name))
    sort = args.sort or (None if dated_by else "collected" if args.paid else "outstanding")
    if sort:
        names.sort(key=lambda name: _rank(chosen, sort, sums[name], groups[name]), reverse=True)

    def build(name: str | None, running: int) -> Json:
        own = sums[name]
        row = {"period" if dated_by else str(args.group_by): name, **_row(chosen, currency, own, groups[name])}
        known = not whole.unknown_balance_count
        row["invoiced_percent"] = row["invoiced"] and percent(own.invoiced, whole.invoiced)
        row["outstanding_percent"] = percent(own.outstanding, whole.outstanding) if known else None
        if sort == "outstanding" and known:
            row["running_outstanding"] = money_in(currency)(running)
            row["running_percent"] = percent(running, whole.outstanding)
        return row

    rows: _LazyRows = []
    running = 0
    for name in names:
        running += sums[name].outstanding
        rows.append(partial(build, name, running))
    return whole, rows


def _rank(chosen: Selection, sort: str, sums: Totals, members: list[Position]) -> tuple[bool, Fraction | int]:
    if sort == "collected":
        period = chosen.paid_period
        return True, sum(e.amount_cents for e in collected(members, period)) if period else sums.paid
    if sort.startswith("days"):
        count = sums.settled_count if sort == "days_to_pay" else sums.settled_with_due_count
        return count > 0, Fraction(getattr(sums, sort), count or 1)
    return True, getattr(sums, sort)


def _cash_rows(chosen: Selection, args: Summarize, currency: str | None, members: list[Position]) -> _LazyRows:
    """An invoice can be paid over several periods, so these rows hold cash and nothing of the invoices."""
    name = cache(partial(periods.label, str(args.group_by)))
    amounts = defaultdict(list)
    for entry in collected(members, chosen.paid_period or periods.Period()):
        amounts[name(entry.date or date.min)].append(entry.amount_cents)
    money = money_in(currency)
    order = sorted(amounts, key=lambda period: (-sum(amounts[period]) if args.sort else 0, period))
    return [
        partial(dict, period=p, currency=currency, collected=money(sum(amounts[p])), payment_count=len(amounts[p]))
        for p in order
    ]


def _comparison(books: Books, args: Summarize, as_of: date, totals: list[Json]) -> Json:
    filtered = [name for name in _PERIOD_FILTERS if getattr(args, name)]
    if len(filtered) != 1:
        raise ToolError("invalid_arguments", "compare_with needs exactly one of issued, due and paid.")
    other = select(books, replace(args, **{filtered[0]: args.compare_with}), as_of)
    earlier = {currency: _row(other, currency, add_up(ps), ps) for currency, ps in currency_groups(other)}
    current = {row["currency"]: row for row in totals}
    changes = []
    for currency in (c for c in books.ledger.currencies if c in current or c in earlier):
        nothing = _row(other, currency, Totals(), [])
        now, then = current.get(currency, nothing), earlier.get(currency, nothing)
        change: Json = {"currency": currency}
        for name in (*_COMPARED, "average_days_to_pay", "average_days_late"):
            if now.get(name) is not None and then[name] is not None:
                change |= _change(name, now[name], then[name])
        changes.append(change)
    period = other.echo[filtered[0]]
    return {"compared_period": period, "compared_totals": list(earlier.values()), "changes": changes}


def _change(name: str, now: str | int, then: str | int) -> Json:
    difference = Decimal(now) - Decimal(then)
    share = Fraction(difference) * 100 / Fraction(then) if Fraction(then) else None
    return {
        f"{name}_difference": int(difference) if isinstance(now, int) else format(difference, "f"),
        f"{name}_change_percent": None if share is None else ratio(share.numerator, share.denominator, 2),
    }
