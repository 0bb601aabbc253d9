"""Outstanding amounts by how late they are."""

from invoice_cli.ledger.money import money_in
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.totals import BUCKETS, age
from invoice_cli.tools.base import Arguments, Books, Json, Limit, tool
from invoice_cli.tools.filters import AsOf, Customer, Filters, select
from invoice_cli.tools.rows import currency_groups, customer_groups, percent


class Aging(Arguments):
    customer: Customer = None
    as_of: AsOf = None
    limit: Limit | None = None


@tool(example="as_of=2026-09-30", rows_key="customers")
def aging(books: Books, args: Aging) -> Json:
    """Outstanding amounts by days past due (current, 1-30, 31-60, 61-90, over 90), in all and by customer."""
    as_of = books.day(args.as_of)
    chosen = select(books, Filters(customer=args.customer), as_of)
    totals, customers, matched = [], [], 0
    for currency, members in currency_groups(chosen):
        owing = [position for position in members if position.outstanding != 0]
        bad_debts = [position.balance for position in members if position.state == "uncollectible"]
        written_off = None if None in bad_debts else sum(max(0, balance or 0) for balance in bad_debts)
        totals.append(_row(currency, owing, with_shares=True) | {"written_off": money_in(currency)(written_off)})
        groups = customer_groups(owing)
        names = sorted(groups, key=lambda name: (-sum(p.outstanding or 0 for p in groups[name]), name or ""))
        matched += len(names)
        customers += [{"customer": n, **_row(currency, groups[n])} for n in names[: books.rows(args.limit)]]
    return {
        **chosen.context(),
        "as_of": as_of.isoformat(),
        "matched": matched,
        "truncated": len(customers) < matched,
        "totals": totals,
        "customers": customers,
    }


def _row(currency: str | None, owing: list[Position], *, with_shares: bool = False) -> Json:
    money, amounts = money_in(currency), age(owing)
    outstanding = sum(amounts)
    cells: Json = {
        **dict(zip(BUCKETS, map(money, amounts), strict=True)),
        "overdue": None if 0 < outstanding == amounts[-1] else money(sum(amounts[1:-1])),
        "outstanding": money(outstanding),
        "open_count": len(owing),
    }
    if with_shares:
        cells |= {f"{b}_percent": percent(a, outstanding) for b, a in zip(BUCKETS, amounts, strict=True)}
    if unknown := sum(position.outstanding is None for position in owing):
        cells = dict.fromkeys(cells) | {"unknown_count": unknown, "known_outstanding": money(outstanding)}
    return {"currency": currency, **cells}
