"""One deposit in two downloads, which word it or date it so differently that they were not joined."""

from collections import defaultdict, deque
from collections.abc import Collection
from datetime import timedelta

from invoice_cli.ledger.deposits import MOST_COMPARED
from invoice_cli.matching.clues import Clues
from invoice_cli.matching.tolerances import may_be_same_currency
from invoice_cli.text import words

_DATING_LAG = timedelta(3)  # between a booking date and a value date


def find_repeats(deposits: list[Clues], decided: Collection[str]) -> dict[str, str]:
    """The id of each that may be another again, with that one's. The deposits are in order of date.

    Of two that may be one, the later or the undecided cannot be certain. Each stands for one entry of any file.
    """
    repeats: dict[str, str] = {}
    files = {clues: clues.entry.held_by for clues in deposits}  # none for a kept one whose statement is gone
    if len(set(files.values())) < 2:
        return repeats
    recent: dict[int, deque[Clues]] = defaultdict(lambda: deque(maxlen=MOST_COMPARED))
    for clues in deposits:
        elsewhere = [one for one in recent[clues.entry.amount] if files[one] != files[clues]]
        alike = [one for one in elsewhere if files[one].isdisjoint(files[clues]) and _may_be_one(one, clues)]
        if not alike:
            recent[clues.entry.amount].append(clues)
            continue
        earlier = alike[-1]
        files[earlier] |= files[clues]
        doubted, other = (earlier, clues) if clues.entry.id in decided else (clues, earlier)
        doubted.caution = f"It may be the deposit {other.entry.id} again, from another download."
        repeats[doubted.entry.id] = other.entry.id
    return repeats


def _may_be_one(first: Clues, second: Clues) -> bool:
    """By their invoices or customers. Where the books know neither, by their day, unless something tells them apart."""
    one, other = first.entry, second.entry
    if other.date - one.date > _DATING_LAG or not may_be_same_currency(one.currency, other.currency):
        return False
    if first.quoted and second.quoted:
        return not set(first.quoted).isdisjoint(second.quoted)
    if first.accounts and second.accounts:
        return any(account in second.accounts for account in first.accounts)
    are_two_payers = one.party and other.party and set(words(one.party)).isdisjoint(words(other.party))
    are_two_accounts = len(one.account) == len(other.account) and one.account != other.account
    return one.date == other.date and not are_two_payers and not are_two_accounts
