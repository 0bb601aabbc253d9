"""Money seen at the bank counts as a payment once: on top of the books' own, and in them once they catch up.

Books often give only a sum paid, with no dates. So each deposit remembers what they showed when it was matched, and
whatever they have gained since is explained by the deposits that were waiting.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate, combinations, groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar

from msgspec import Struct

from invoice_cli.ledger.position import NOT_INVOICED
from invoice_cli.ledger.records import Entry, Invoice

Thing = TypeVar("Thing")
USUAL_LAG = timedelta(5)  # between a deposit and the date that the books give its payment
EARLIEST_ENTRY = timedelta(14)  # a cheque is entered before it clears
_FEE_PERCENT = 3
_FLAT_FEE = 5000  # in minor units, so 50 euros or 5,000 yen
_FLAT_FEE_PERCENT = 10
_MOST_COMBINED = 10


class Banked(Struct, eq=False, gc=False):
    """A deposit, or the part of one, that pays an invoice."""

    date: date
    amount: int
    paid_before: int | None  # what the books showed as received without it; None if they held it already


class Counted(NamedTuple):
    payments: tuple[Entry, ...]  # the books' own, dated by the bank where they were not, and those that they lack
    claimed: list[Entry]  # the money in those that is known to be these deposits
    assumed: list[Banked]  # to be in a larger sum of theirs
    lacking: list[Banked]


def is_close(amount: int, expected: int) -> bool:
    """Whether a bank fee, a cash discount or rounding could explain the difference."""
    gap = abs(expected - amount)
    if gap * 100 <= expected * _FEE_PERCENT:
        return True
    return gap <= _FLAT_FEE and gap * 100 <= expected * _FLAT_FEE_PERCENT


def filled(rooms: Iterable[tuple[Thing, int]], money: int) -> list[tuple[Thing, int]]:
    """Each takes what it has room for, in turn, for as long as the money lasts."""
    shares = []
    for thing, room in rooms:
        if (share := min(room, money)) > 0:
            shares.append((thing, share))
            money -= share
    return shares


def received(invoice: Invoice) -> int:
    """Before refunds, since a payment that bounced was still entered."""
    if not invoice.payments:
        return invoice.paid_cents or 0
    return sum(entry.amount_cents for entry in invoice.payments if entry.amount_cents > 0)


def count_once(invoice: Invoice, deposits: Sequence[Banked]) -> Counted | None:
    """None where the deposits can change nothing that is known of the invoice."""
    own = invoice.all_payments()
    if invoice.status in NOT_INVOICED:
        return None
    to_pay = invoice.total_cents - sum(entry.amount_cents for entry in (*own, *(invoice.credits or ())))
    held, assumed, lacking = _sort_out(invoice, deposits)
    added = [Entry(deposit.amount, deposit.date) for deposit in lacking]
    if invoice.status == "paid" or (to_pay <= 0 and own):
        held, assumed, lacking, added = list(deposits), [], [], []
    elif not all(_is_all_they_gained(held, invoice, since=deposit) for deposit in lacking):
        added = _up_to(to_pay, lacking)  # the books have moved otherwise, and may hold a part of one
    if invoice.paid_cents is None and invoice.status == "partial" and sum(one.amount for one in lacking) < to_pay:
        return None  # part paid by an unknown amount stays unknown, unless the bank shows all of it
    dated = _dated_by(own, [*held, *assumed])
    return Counted((*dated, *added), [*(_entry_for(deposit, dated) for deposit in held), *added], assumed, lacking)


def _is_all_they_gained(held: list[Banked], invoice: Invoice, since: Banked) -> bool:
    """Since that deposit was kept, the books have gained only others that they then lacked too."""
    before = since.paid_before or 0
    entered = sum(one.amount for one in held if one.paid_before is not None and one.paid_before >= before)
    return received(invoice) - before in (0, entered)


def _sort_out(invoice: Invoice, deposits: Sequence[Banked]) -> tuple[list[Banked], list[Banked], list[Banked]]:
    """Those that the books hold, those that a larger sum of theirs is taken to hold, and those that they lack."""
    now = received(invoice)
    booked = [deposit for deposit in deposits if deposit.paid_before is None]
    shown = {one: min(now, _shown_without(one, invoice)) for one in deposits if one.paid_before is not None}
    batches = [(paid, list(batch)) for paid, batch in groupby(sorted(shown, key=shown.__getitem__), shown.__getitem__)]
    held = list(booked)
    assumed: list[Banked] = []
    waiting: list[Banked] = []
    for (paid, batch), paid_next in zip(batches, [*(paid for paid, _ in batches[1:]), now], strict=False):
        waiting = sorted([*waiting, *batch], key=attrgetter("date"))
        if gain := paid_next - paid:
            exact = _adding_up(gain, waiting, booked)
            found = exact or [one for one, total in zip(waiting, _running(waiting), strict=True) if total < gain]
            (held if exact else assumed).extend(one for one in found if one.paid_before is not None)
            taken = set(found)
            waiting, booked = ([one for one in some if one not in taken] for some in (waiting, booked))
    return held, assumed, waiting


def _shown_without(deposit: Banked, invoice: Invoice) -> int:
    """A payment that is dated long before a deposit is not that deposit, whenever it was entered."""
    dated = [(entry.date, entry.amount_cents) for entry in invoice.payments or () if entry.date]
    older = sum(max(0, amount) for day, amount in dated if deposit.date - day > EARLIEST_ENTRY)
    return max(older, deposit.paid_before or 0) if older else deposit.paid_before or 0


def _running(deposits: Sequence[Banked]) -> Iterator[int]:
    return accumulate(deposit.amount for deposit in deposits)


def _adding_up(gain: int, waiting: list[Banked], booked: list[Banked]) -> Sequence[Banked]:
    """The earliest few if they do, else any that do, else any that do but for a fee."""
    for count, total in enumerate(_running(waiting), 1):
        if total == gain:
            return waiting[:count]
    pool = [*waiting, *booked]
    sizes = range(1, len(pool) + 1) if len(pool) <= _MOST_COMBINED else [1]
    sums = [(sum(one.amount for one in some), some) for size in sizes for some in combinations(pool, size)]
    total, nearest = min(sums, key=lambda pair: abs(pair[0] - gain))
    return nearest if is_close(gain, total) else ()


def _up_to(room: int, deposits: Sequence[Banked]) -> list[Entry]:
    by_date = sorted((one.date, one.amount) for one in deposits)
    return [Entry(share, day) for day, share in filled(by_date, room)]


def _dated_by(own: tuple[Entry, ...], held: list[Banked]) -> Sequence[Entry]:
    """One sum takes its dates from the deposits in it. Its own date, and what a fee explains, go with the last."""
    if len(own) != 1 or own[0].amount_cents <= 0 or not held:
        return own
    whole = own[0].amount_cents
    if last_day := own[0].date:
        earlier = _up_to(whole, [deposit for deposit in held if deposit.date < last_day])
        rest = whole - sum(part.amount_cents for part in earlier)
        if rest and not is_close(whole - rest, whole):
            return [*earlier, Entry(rest, last_day)]
        return [*earlier[:-1], Entry(whole - sum(part.amount_cents for part in earlier[:-1]), last_day)]
    parts = _up_to(whole, held)
    rest = whole - sum(part.amount_cents for part in parts)
    if rest and not is_close(whole - rest, whole):
        return [Entry(rest), *parts]
    return [*parts[:-1], Entry(parts[-1].amount_cents + rest, parts[-1].date)]


def _entry_for(deposit: Banked, payments: Sequence[Entry]) -> Entry:
    def distance(entry: Entry) -> tuple[bool, int]:
        return entry.amount_cents != deposit.amount, abs(((entry.date or date.min) - deposit.date).days)

    nearest = min((entry for entry in payments if entry.amount_cents > 0), key=distance, default=None)
    return Entry(deposit.amount, nearest.date if nearest else None)
