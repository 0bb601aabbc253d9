"""Finding invoices and customers from what someone typed."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from invoice_cli.ledger.identity import number_parts
from invoice_cli.ledger.records import Invoice, Ledger
from invoice_cli.text import fold, words

MOST_CANDIDATES = 10


def find_invoice(ledger: Ledger, typed: str) -> Invoice | None:
    """An exact match, else the only one that differs just in case, dashes or a leading `#`."""
    if invoice := ledger.by_number.get(typed):
        return invoice
    plain = fold(re.sub("[‐-―−]", "-", typed)).strip().lstrip("#")
    matches = [i for number, i in ledger.by_number.items() if number.lower().lstrip("#") == plain]
    return matches[0] if len(matches) == 1 else None


def resolve_invoice(ledger: Ledger, typed: str) -> Invoice | None:
    """By its whole number, or by an ending that only one invoice has."""
    if invoice := find_invoice(ledger, typed):
        return invoice
    endings = same_ending(ledger, typed)
    return ledger.by_number[endings[0]] if len(endings) == 1 else None


def same_ending(ledger: Ledger, typed: str) -> list[str]:
    """Numbers that end as typed, give or take separators and leading zeros: 88 finds FAC-2026-0088."""
    wanted = number_parts(typed)
    if not wanted:
        return []
    return sorted(
        number
        for number in ledger.by_number
        if wanted[-1] in fold(number) and number_parts(number)[-len(wanted) :] == wanted
    )


def near_numbers(ledger: Ledger, typed: str) -> list[str]:
    found = same_ending(ledger, typed) or same_ending(ledger, "".join(re.findall(r"\d+", typed)[-1:]))
    if not found:
        one_slip = re.compile("|".join(_slips(typed[:40])), re.IGNORECASE)
        found = sorted(filter(one_slip.fullmatch, ledger.by_number))
    return found[:MOST_CANDIDATES]


class Names:
    """Every way in which the books write a customer, indexed for many look-ups."""

    def __init__(self, ledger: Ledger) -> None:
        self._customers, self._identities = set(ledger.customers), ledger.identities
        self._other_spellings = ledger.spellings

    def matching(self, typed: str) -> list[str]:
        """The names that fit best: exactly or by id, then ignoring case and accents, then by the starts of words."""
        if typed in self._customers:
            return [typed]
        if customer := self._identities.with_id(typed.strip()):
            return [customer]
        wanted = words(typed)
        if not wanted:
            return []
        if same := self._by_letters.get("".join(wanted)):
            return sorted(same)
        rarest = min(map(self._starting_with, wanted), key=len)
        spellings = (self._spellings[self._words[position][1]] for position in rarest)
        return sorted({customer for parts, customer in spellings if _starts_words(wanted, parts)})

    def _starting_with(self, start: str) -> range:
        return range(bisect_left(self._words, (start,)), bisect_left(self._words, (start + chr(0x10FFFF),)))

    @cached_property
    def _spellings(self) -> list[tuple[list[str], str]]:
        own = {(name, one) for one in self._customers for name in (one, self._identities.customer(one).name)}
        return [(words(name), customer) for name, customer in (*own, *self._other_spellings.items())]

    @cached_property
    def _by_letters(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for parts, customer in self._spellings:
            found["".join(parts)].add(customer)
        return found

    @cached_property
    def _words(self) -> list[tuple[str, int]]:
        return sorted((word, position) for position, (parts, _) in enumerate(self._spellings) for word in parts)


def _starts_words(starts: list[str], name: list[str]) -> bool:
    return all(any(word.startswith(start) for word in name) for start in starts)


def similar_customers(ledger: Ledger, typed: str) -> list[str]:
    from difflib import get_close_matches

    spellings = {spelling: name for name in ledger.customers for spelling in (fold(name), *words(name))}
    close = get_close_matches(fold(typed), spellings, n=5, cutoff=0.7)
    return list(dict.fromkeys(spellings[spelling] for spelling in close))


def _slips(typed: str) -> list[str]:
    """Patterns for the text with one character wrong, missing or extra, or with two swapped."""
    escape = re.escape
    return [
        pattern
        for i in range(len(typed))
        for pattern in (
            f"{escape(typed[:i])}.?{escape(typed[i + 1 :])}",
            f"{escape(typed[: i + 1])}.{escape(typed[i + 1 :])}",
            escape(typed[:i] + typed[i : i + 2][::-1] + typed[i + 2 :]),
        )
    ]
