"""Statements that overlap. Equal entries in one file are all real; those that two files share count once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.ledger.deposits import MOST_COMPARED, BankEntry, entry_order, is_reworded, wording
from invoice_cli.ledger.money import Money
from invoice_cli.notation import currencies_agree
from invoice_cli.reading.bank.statement import Booking, Span, Statement

_NOTICE_LAG = timedelta(5)  # between a notice with no booking date and the statement


class _Seen(Struct, eq=False):
    entry: BankEntry
    format: str
    words: frozenset[str]
    held_by: frozenset[int]


def merged(statements: list[Statement]) -> list[BankEntry]:
    withdrawn = {key for statement in statements for key in statement.withdrawn}
    for statement in statements:
        statement.entries = [one for one in statement.entries if (one.account, one.bank_id) not in withdrawn]
    if len(statements) == 1:
        only = frozenset({0})
        return [replace(entry, held_by=only) for entry in statements[0].entries]
    if any(statement.bookings for statement in statements):
        _itemise(statements)
    kept: dict[tuple[date, int], list[_Seen]] = defaultdict(list)
    ordered = sorted(statements, key=lambda one: (one.format, sorted(map(entry_order, one.entries))))
    for number, statement in zip(_run_numbers(ordered), ordered, strict=True):
        for key, alike in _by_day_and_amount(statement, frozenset({number})).items():
            kept[key] += _not_among(alike, kept[key]) if kept[key] else alike
    found = [seen for group in kept.values() for seen in group]
    if any(statement.is_notice for statement in statements):
        found = _without_lumps(found, statements)
    return [replace(seen.entry, held_by=seen.held_by) for seen in found]


def _run_numbers(statements: list[Statement]) -> Iterator[int]:
    """One that opens with the balance at which another closed repeats nothing of it, so the two count as one file."""
    closed: dict[Hashable, tuple[date, int]] = {}
    for number, statement in enumerate(statements):
        if len(statement.spans) == 1:
            [span] = statement.spans
            last_day, earlier = closed.pop((span.account, span.opening), (date.max, number))
            number = earlier if last_day <= span.first_day else number
            closed[span.account, span.closing] = span.last_day, number
        yield number


def note_gaps_between(statements: list[Statement]) -> None:
    """A span must open where another of its account closed, unless one overlaps it."""
    spans = sorted(((span, one) for one in statements for span in one.spans), key=lambda pair: pair[0][:2])
    closings = {(span.account, span.closing) for span, _ in spans}
    latest: dict[Hashable, Span] = {}
    for span, statement in spans:
        before = latest.setdefault(span.account, span)
        if before.last_day < span.first_day and (span.account, span.opening) not in closings:
            gap, days = Money(span.opening - before.closing, span.account[1]), f"{before.last_day} and {span.first_day}"
            statement.gaps.append(f"between {days} the balance has moved by {gap} that no statement explains")
        latest[span.account] = max(span, before, key=lambda one: one.last_day)


def _without_lumps(found: list[_Seen], statements: list[Statement]) -> list[_Seen]:
    """Notices may give each payment as an entry of its own, where the statement has the day's sum."""
    entries = [seen.entry for seen in found]
    noticed = {entry for statement in statements if statement.is_notice for entry in statement.entries}
    stated = {
        (one.date, one.amount) for statement in statements if not statement.is_notice for one in statement.entries
    }
    only_noticed = defaultdict(list)
    for entry in entries:
        if entry in noticed and entry.amount > 0 and (entry.date, entry.amount) not in stated:
            only_noticed[entry.date, entry.account].append(entry.amount)
    sums = {(day, sum(amounts)) for (day, _), amounts in only_noticed.items()} & stated
    lumps = {(one.date, one.amount): one for one in entries if not one.party and (one.date, one.amount) in sums}
    return [seen for seen in found if lumps.get((seen.entry.date, seen.entry.amount)) is not seen.entry]


def _itemise(statements: list[Statement]) -> None:
    """A notice lists the payments in a statement's lump sum. Both get the fuller version, which then counts once."""
    known: dict[Hashable, list[Booking]] = defaultdict(list)
    for statement in statements:
        bookings = statement.bookings or [Booking("", [entry]) for entry in statement.entries]
        own: dict[Booking, None] = {}  # an ordered set
        for booking in bookings:
            alike = (one for key in _keys(booking) for one in known[key][:MOST_COMPARED] if one not in own)
            if same := next((one for one in alike if _are_one_booking(one, booking)), None):
                day = min(same.entries[0].date, booking.entries[0].date)
                same.entries = [replace(entry, date=day) for entry in max(same, booking, key=_fullness).entries]
            else:
                for key in _keys(booking):
                    known[key].append(booking)
            own[same or booking] = None
        statement.bookings = list(own)
    for statement in statements:
        statement.entries = [entry for booking in statement.bookings for entry in booking.entries]


def _keys(booking: Booking) -> list[Hashable]:
    total = sum(entry.amount for entry in booking.entries)
    return [(total, key) for key in (booking.reference, booking.entries[0].date) if key]


def _fullness(booking: Booking) -> tuple[int, bool, int]:
    return len(booking.entries), bool(booking.entries[0].party), len(booking.entries[0].reference)


def _are_one_booking(first: Booking, second: Booking) -> bool:
    lesser, fuller = sorted((first, second), key=_fullness)
    one, other = lesser.entries[0], fuller.entries[0]
    is_lump = len(lesser.entries) == 1 and not one.party
    if lesser.reference and one.account != other.account:
        return False
    if lesser.reference and lesser.reference == fuller.reference:
        # Some banks count their references from 1 each day, so only a payer can tie two days together.
        is_near = abs(one.date - other.date) <= (_NOTICE_LAG if other.party else timedelta(0))
        return is_near and (is_lump or one.party == other.party)
    return is_lump and len(fuller.entries) > 1 and currencies_agree(one.currency, other.currency)


def _by_day_and_amount(statement: Statement, held_by: frozenset[int]) -> dict[tuple[date, int], list[_Seen]]:
    groups = defaultdict(list)
    for entry in sorted(statement.entries, key=entry_order):
        groups[entry.date, entry.amount].append(_Seen(entry, statement.format, wording(entry), held_by))
    return groups


def _not_among(new: list[_Seen], earlier: list[_Seen]) -> list[_Seen]:
    """Each earlier entry stands for one new entry at most, and the most alike are paired first."""
    counts = Counter(word for seen in earlier for word in seen.words)
    shared = {word for seen in new for word in seen.words if word in counts}
    keys: list[Callable[[_Seen], Hashable]] = [
        lambda seen: (seen.words, seen.entry.account, seen.entry.bank_id),
        lambda seen: seen.words,
        lambda seen: min(((counts[word], word) for word in seen.words & shared), default=None),
        lambda seen: None,
    ]
    for key in keys:
        unpaired = defaultdict(list)
        for seen in earlier:
            unpaired[key(seen)].append(seen)
        new = [seen for seen in new if not _take_twin(seen, unpaired[key(seen)])]
        earlier = [seen for alike in unpaired.values() for seen in alike]
    return new


def _take_twin(seen: _Seen, alike: list[_Seen]) -> bool:
    for index in range(len(alike))[::-1][:MOST_COMPARED]:
        if _is_repeat(seen, alike[index]):
            alike.pop(index).held_by |= seen.held_by
            return True
    return False


def _is_repeat(first: _Seen, second: _Seen) -> bool:
    """Banks reuse ids, so an equal one proves nothing. Each format writes accounts and ids its own way."""
    one, other = first.entry, second.entry
    pairs = [(one.currency, other.currency)]
    if first.format == second.format:
        pairs += [(one.account, other.account), (one.bank_id, other.bank_id)]
        if one.bank_id and other.bank_id and first.words != second.words:
            return False
    return is_reworded(first.words, second.words) and all(mine == theirs for mine, theirs in pairs if mine and theirs)
