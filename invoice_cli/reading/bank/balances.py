"""A table's balances: whether they prove its amounts, and what they say of the signs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby, pairwise, product

from msgspec import Struct


class Line(Struct, eq=False, gc=False):
    row: int
    date: date
    currency: str | None
    account: str
    amount: Decimal  # signed as it is being tried
    fee: Decimal
    balance: Decimal | None
    has_arrived: bool


Gap = tuple[Line | None, Decimal]  # where the balance moves by more than the rows do, and by how much


def by_account(lines: list[Line]) -> list[list[Line]]:
    accounts = defaultdict(list)
    for line in lines:
        accounts[line.account, line.currency].append(line)
    return list(accounts.values())


class Balances:
    def __init__(self, lines: list[Line], opening: Decimal | None, closing: Decimal | None) -> None:
        accounts = by_account(lines)
        self._opening, self._closing = (opening, closing) if len(accounts) == 1 else (None, None)
        self._accounts = [account for account in accounts if not self._is_a_selection(account)]
        running = [sum(line.balance is not None for line in account) for account in self._accounts]
        self.can_prove = max(running, default=0) + (self._opening is not None) + (self._closing is not None) > 1

    def _is_a_selection(self, lines: list[Line]) -> bool:
        """Rows picked out in no order of date, no two of them neighbours, have no running balance."""
        is_dated_in_order = any(all(a.date <= b.date for a, b in pairwise(order)) for order in _orders(lines))
        has_balances = all(line.balance is not None for line in lines)
        return has_balances and not is_dated_in_order and not any(any(self._signs_along(o)) for o in _orders(lines))

    def gaps(self, sign: int = 1) -> list[Gap]:
        """A `sign` of -1 is for a card's balance, which is what is owed."""
        return [gap for lines in self._accounts for gap in self._fewest_gaps(lines, sign)]

    def _fewest_gaps(self, lines: list[Line], sign: int) -> list[Gap]:
        """Banks differ in the order of rows, and in whether a fee or a pending row has moved the balance."""
        fees = [0, 1] if any(line.fee for line in lines) else [0]
        pending = [False] if all(line.has_arrived for line in lines) else [False, True]
        found = []
        for fee, with_pending in product(fees, pending):
            moves = {one: sign * (one.amount - fee * abs(one.fee)) for one in lines if one.has_arrived or with_pending}
            in_order = min((self._gaps_along(order, moves) for order in _orders(list(moves))), key=len)
            # A lost row leaves one gap. Rows shuffled within their days leave more, and a day's balance repeats.
            may_be_by_day = len(in_order) > 1 or len({line.balance for line in moves}) < len(moves)
            if not in_order or (may_be_by_day and _ties_by_day(moves)):
                return []
            found.append(in_order)
        return min(found, key=len)

    def _gaps_along(self, lines: Sequence[Line], moves: dict[Line, Decimal]) -> list[Gap]:
        gaps: list[Gap] = []
        expected = self._opening
        for line in lines:
            expected = None if expected is None else expected + moves[line]
            if line.balance is not None:
                if expected is not None and expected != line.balance:
                    gaps.append((line, line.balance - expected))
                expected = line.balance
        if expected is not None and self._closing is not None and expected != self._closing:
            gaps.append((None, self._closing - expected))
        return gaps

    def ends(self) -> Iterator[tuple[list[Line], Decimal, Decimal]]:
        """Each account's lines, with its first and last balance, where those are plain."""
        for lines in self._accounts:
            after = Counter(line.balance for line in lines if line.balance is not None)
            before = Counter(line.balance - line.amount for line in lines if line.balance is not None)
            if self._opening is not None and self._closing is not None:
                yield lines, self._opening, self._closing
            elif after.total() == len(lines) and (before - after).total() == 1:
                yield lines, min(before - after), min(after - before)

    def signs(self) -> dict[Line, int]:
        """For the lines whose balance moves by just their amount, in the order that explains the most."""
        found: dict[Line, int] = {}
        for lines in self._accounts:
            ways = [dict(self._signs_along(order)) for order in _orders(lines)]
            found |= max(ways, key=lambda way: len(way))
        return found

    def _signs_along(self, lines: Sequence[Line]) -> Iterator[tuple[Line, int]]:
        before = self._opening
        for line in lines:
            if before is not None and line.balance is not None and abs(line.balance - before) == abs(line.amount):
                yield line, 1 if line.balance > before else -1
            before = line.balance


def _orders(lines: list[Line]) -> list[list[Line]]:
    """Both ways, the one that the dates suggest first."""
    return [lines[::-1], lines] if lines and lines[0].date > lines[-1].date else [lines, lines[::-1]]


def _ties_by_day(moves: dict[Line, Decimal]) -> bool:
    """Whether each day's sum leads from a balance of the day before to one of its own."""
    days = [list(lines) for _, lines in groupby(sorted(moves, key=lambda line: line.date), lambda line: line.date)]
    possible: set[Decimal] | None = None
    for lines in days:
        shown = {line.balance for line in lines if line.balance is not None}
        if possible is not None:
            total = sum(moves[line] for line in lines)
            possible = {balance + total for balance in possible}
        if shown:
            possible = shown if possible is None else possible & shown
    days_shown = {line.date for line in moves if line.balance is not None}
    return bool(possible) and (len(days_shown) > 1 or len(possible or ()) == 1)
