"""Statements that overlap. Equal entries in one file are all real; those that two files share count once."""

from collections import defaultdict
from datetime import date

from msgspec import Struct

from invoice_cli.ledger.deposits import BankEntry, entry_order
from invoice_cli.text import words


class Statement(Struct):
    format: str
    entries: list[BankEntry]


class _Seen(Struct, eq=False):
    entry: BankEntry
    format: str
    words: frozenset[str]


def merged(statements: list[Statement]) -> list[BankEntry]:
    if len(statements) == 1:
        return statements[0].entries
    kept: dict[tuple[date, int], list[_Seen]] = defaultdict(list)
    for statement in sorted(statements, key=_statement_order):
        for key, entries in _by_day_and_amount(statement).items():
            kept[key] += _not_among(entries, kept[key])
    return [seen.entry for group in kept.values() for seen in group]


def _statement_order(statement: Statement) -> tuple[str, list[tuple[object, ...]]]:
    return statement.format, sorted(map(entry_order, statement.entries))


def _by_day_and_amount(statement: Statement) -> dict[tuple[date, int], list[_Seen]]:
    groups = defaultdict(list)
    for entry in sorted(statement.entries, key=entry_order):
        text = frozenset(words(f"{entry.party} {entry.reference}"))
        groups[entry.date, entry.amount].append(_Seen(entry, statement.format, text))
    return groups


def _not_among(new: list[_Seen], earlier: list[_Seen]) -> list[_Seen]:
    """Each earlier entry stands for one new entry at most, and identical texts are paired first."""
    unpaired = list(earlier)
    for is_repeat in (_is_identical, _is_reworded):
        left = []
        for seen in new:
            twin = next((other for other in unpaired if is_repeat(seen, other) and _ids_agree(seen, other)), None)
            if twin is None:
                left.append(seen)
            else:
                unpaired.remove(twin)
        new = left
    return new


def _is_identical(first: _Seen, second: _Seen) -> bool:
    return first.words == second.words


def _is_reworded(first: _Seen, second: _Seen) -> bool:
    """Another export of the same entry may have more fields, or fewer."""
    if first.format == second.format and first.entry.bank_id and second.entry.bank_id:
        return False
    return first.words <= second.words or second.words <= first.words


def _ids_agree(first: _Seen, second: _Seen) -> bool:
    """Banks reuse ids, so an equal one proves nothing. Each format writes accounts and ids its own way."""
    one, other = first.entry, second.entry
    pairs = [(one.currency, other.currency)]
    if first.format == second.format:
        pairs += [(one.account, other.account), (one.bank_id, other.bank_id)]
    return all(mine == theirs for mine, theirs in pairs if mine and theirs)
