"""A table's balances, and whether its amounts lead from each to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import pairwise, product

from msgspec import Struct


class Line(Struct, eq=False, gc=False):
    row: int
    date: date
    currency: str | None
    account: str
    amount: Decimal
    fee: Decimal
    balance: Decimal | None
    has_arrived: bool


Gap = tuple[Line | None, Decimal]  # where the balance moves by more than the rows do, and by how much


class Account(Struct):
    """Its lines in one currency, with the opening and closing balance where the table states them."""

    lines: list[Line]
    opening: Decimal | None
    closing: Decimal | None

    def gaps(self, sign: int = 1) -> list[Gap]:
        """Banks differ in the order of rows, and in whether a fee or a pending row has moved the balance.

        A `sign` of -1 is for a card's balance, which is what is owed.
        """
        lines = self.lines[::-1] if self.lines[0].date > self.lines[-1].date else self.lines
        found = []
        for with_fees, with_pending, order in product((False, True), (False, True), (lines, lines[::-1])):
            moved = (line for line in order if line.has_arrived or with_pending)
            gaps = list(self._gaps_along({one: sign * (one.amount - with_fees * abs(one.fee)) for one in moved}))
            if not gaps:
                return []
            found.append(gaps)
        is_out_of_order = any(one.date > other.date for one, other in pairwise(lines))
        is_sorted_anew = sign > 0 and self._chain_ends() is not None
        return [] if is_out_of_order and (is_sorted_anew or self._is_a_selection()) else min(found, key=len)

    def _is_a_selection(self) -> bool:
        """Rows that were picked out, no two of them neighbours, have no running balance."""
        return all(
            one.balance is not None
            and other.balance is not None
            and abs(one.balance - other.balance) not in (abs(one.amount), abs(other.amount))
            for one, other in pairwise(self.lines)
        )

    def ends(self) -> tuple[Decimal, Decimal] | None:
        """The first balance and the last, where those are plain."""
        return self._chain_ends() if self.opening is None or self.closing is None else (self.opening, self.closing)

    def _chain_ends(self) -> tuple[Decimal, Decimal] | None:
        after = Counter(line.balance for line in self.lines if line.balance is not None)
        before = Counter(line.balance - line.amount for line in self.lines if line.balance is not None)
        is_one_chain = after.total() == len(self.lines) and (before - after).total() == 1
        return (min(before - after), min(after - before)) if is_one_chain else None

    def _gaps_along(self, moves: dict[Line, Decimal]) -> Iterator[Gap]:
        expected = self.opening
        for line, move in moves.items():
            expected = None if expected is None else expected + move
            if line.balance is not None:
                if expected is not None and expected != line.balance:
                    yield line, line.balance - expected
                expected = line.balance
        if expected is not None and self.closing is not None and expected != self.closing:
            yield None, self.closing - expected


def accounts_in(lines: list[Line], opening: Decimal | None, closing: Decimal | None) -> list[Account]:
    """Among several, nothing says whose the opening and closing balance are."""
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.account, line.currency].append(line)
    stated = (opening, closing) if len(grouped) == 1 else (None, None)
    return [Account(own, *stated) for own in grouped.values()]
