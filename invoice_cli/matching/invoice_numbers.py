"""Finding invoice numbers in a reference, as whole tokens, however the payer mangled them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum
from itertools import pairwise
from string import ascii_uppercase

from msgspec import Struct

from invoice_cli.ledger.identity import number_parts
from invoice_cli.matching.check_digits import without_check_digits
from invoice_cli.matching.receivables import Receivable
from invoice_cli.matching.reference import MONTH_NUMBERS, YEARS, Reference, squashed
from invoice_cli.matching.reference_words import INVOICE_LABELS, NUMBER_WORDS, OTHER_LABELS

_DIGIT_RUNS = re.compile(r"\d+")
_PREFIX_CHARS = "0-/#" + ascii_uppercase
_SHORTEST_BROKEN_NUMBER = 6
_CROWD = 12  # more invoices than this share a serial where each customer has its own series

Spelling = tuple[str, ...]


class Clarity(IntEnum):
    FAINT = 1  # 42, 2026 or 10/2026, which are often something else
    DIGITS = 2  # 0042
    WHOLE = 3  # FAC-2026-0042, 42/2026 or "invoice 0042"


class Mention(Struct, gc=False):
    receivable: Receivable
    span: range  # of the reference's parts
    clarity: Clarity
    is_reference: bool = False  # of its order number or payment reference, rather than its own number


class Numbers:
    def __init__(self, receivables: list[Receivable]) -> None:
        self._by_digits: dict[str, list[Receivable]] = defaultdict(list)
        self._crowds: dict[str, dict[str | None, list[Receivable]]] = {}
        for receivable in receivables:
            for digits in _lookup_keys(receivable.number):
                self._by_digits[digits].append(receivable)

    def mentioned_in(self, reference: Reference, payers: Collection[str]) -> list[Mention]:
        found = []
        for index, part in enumerate(reference.parts):
            if part in self._by_digits:
                for receivable in self._with_digits(part, reference, payers):
                    if mention := _longest_spelling_at(index, reference, receivable):
                        found.append(mention)
        explained = {index for mention in found if mention.clarity == Clarity.WHOLE for index in mention.span}
        if any(part.isdigit() and index not in explained for index, part in enumerate(reference.parts)):
            found += self._by_all_digits(reference, found)
        found = without_overlaps(found)
        return [mention for mention in found if not _is_something_else(mention, reference, found)]

    def _by_all_digits(self, reference: Reference, found: list[Mention]) -> list[Mention]:
        """A number's digits and then a check on them, or with a break among them, as in 26-0445 or FV 13/05/2 026."""
        parts = reference.parts
        sought = [
            (token, receivable)
            for token in reference.tokens()
            for digits in without_check_digits(reference.squashed(token.start, token.stop))
            for receivable in self._with_all_digits(digits)
        ]
        for index in range(1, len(parts)):
            if parts[index - 1].isdigit() and parts[index].isdigit():
                span = reference.with_tied_digits(range(index - 1, index + 1))
                if len(digits := reference.squashed(span.start, span.stop)) >= _SHORTEST_BROKEN_NUMBER:
                    sought += [(span, receivable) for receivable in self._by_digits.get(digits, [])[:_CROWD]]
        return [
            Mention(receivable, span, Clarity.DIGITS)
            for span, receivable in dict.fromkeys(sought)
            if not any(
                one.span == span or (one.receivable is receivable and len(one.span) >= len(span)) for one in found
            )
        ]

    def _with_all_digits(self, digits: str) -> list[Receivable]:
        alike = self._by_digits.get(digits, [])[:_CROWD]
        return [one for one in alike if digits == "".join(_DIGIT_RUNS.findall(one.number)).lstrip("0")]

    def _with_digits(self, digits: str, reference: Reference, payers: Collection[str]) -> list[Receivable]:
        """In a crowd, only the payer's own invoices and those that are written out in full."""
        receivables = self._by_digits[digits]
        if len(receivables) <= _CROWD:
            return receivables
        if digits not in self._crowds:
            self._crowds[digits] = _by_customer_and_number(receivables)
        tokens = reference.tokens()
        keys = list(payers)
        keys += [reference.squashed(token.start, token.stop) for token in tokens]
        keys += [_digit_parts(reference.parts[token.start : token.stop]) for token in tokens if len(token) > 2]
        keys += [reference.squashed(first.start, second.stop) for first, second in pairwise(tokens)]
        return list(dict.fromkeys(receivable for key in keys for receivable in self._crowds[digits].get(key, ())))


def quotes_unknown_number(reference: Reference, mentions: list[Mention], receivable: Receivable) -> bool:
    """Whether the reference holds what looks like an invoice number, other than those mentioned."""
    known = {index for mention in mentions for index in mention.span}
    shape = _shape(squashed(receivable.number))
    for token in reference.tokens():
        digits = [index for index in token if reference.parts[index].isdigit() and index not in known]
        if not digits or any(map(reference.is_inside_figure, token)):
            continue
        text = reference.squashed(token.start, token.stop)
        if reference.is_labelled_invoice(digits[0]):
            return True
        if _shape(text) == shape and text not in YEARS and reference.label_of(token.start) not in OTHER_LABELS:
            return True
    return False


def _lookup_keys(number: str) -> Collection[str]:
    """Every spelling of a number has one of these as a part: its serial, or all its digits run together."""
    digits = number.lstrip(_PREFIX_CHARS)
    if digits.isdigit():
        return (digits,)
    runs = _DIGIT_RUNS.findall(number)
    return {"".join(runs).lstrip("0"), _serial(runs).lstrip("0")} if runs else ()


def _shape(number: str) -> str:
    return "9" * len(number) if number.isdigit() else _DIGIT_RUNS.sub("9", number)


def _by_customer_and_number(receivables: list[Receivable]) -> dict[str | None, list[Receivable]]:
    index = defaultdict(list)
    for receivable in receivables:
        number = receivable.number
        index[receivable.invoice.customer].append(receivable)
        index[squashed(number)].append(receivable)
        if len(_DIGIT_RUNS.findall(number)) > 2:
            index[_digit_parts(number_parts(number))].append(receivable)
    return index


def _digit_parts(parts: tuple[str, ...]) -> str:
    """2/4/2026, for FV 2/04/2026."""
    return "/".join(part for part in parts if part.isdigit())


def _serial(runs: list[str]) -> str:
    """The longest run of digits that is not a year or its month, and the last of equals."""
    if len(runs) == 1:
        return runs[0]
    if len(runs) == 3 and runs[2] in YEARS and len(runs[1]) <= 2 and runs[1].lstrip("0") in MONTH_NUMBERS:
        return runs[0]  # 7/04/2026
    return max([run for run in reversed(runs) if run not in YEARS] or runs[-1:], key=len)


def _year(receivable: Receivable) -> str | None:
    runs = _DIGIT_RUNS.findall(receivable.number)
    for run in runs:
        if run in YEARS and run != _serial(runs):
            return str(run)
    issued = receivable.invoice.issue_date
    return str(issued.year) if issued else None


def _spellings(receivable: Receivable) -> Iterator[Spelling]:
    """The fullest first. The remarks show each for FAC-2026-0042."""
    number = receivable.number
    parts = number_parts(number)
    yield parts
    runs = _DIGIT_RUNS.findall(number)
    serial = _serial(runs).lstrip("0")
    if len(parts) > 2 or len(runs) > 1:
        yield number_parts(squashed(number))  # FAC20260042
    if len(runs) > 1:
        yield tuple(part for part in parts if part.isdigit())  # 2026-0042
        yield ("".join(runs).lstrip("0"),)  # 20260042
    if year := _year(receivable):
        yield serial, year
        yield year, serial
        yield serial, year[2:]
        yield year[2:], serial
    if not parts[0].isdigit():
        yield parts[0], serial  # FAC-42
    yield (serial,)


def _longest_spelling_at(index: int, reference: Reference, receivable: Receivable) -> Mention | None:
    part = reference.parts[index]
    for spelling in _spellings(receivable):
        if part not in spelling or len(spelling) > len(reference.parts):
            continue
        for offset, own_part in enumerate(spelling):
            if own_part != part or offset > index:
                continue
            span = range(index - offset, index - offset + len(spelling))
            if reference.parts[span.start : span.stop] == spelling and _holds_together(reference, span):
                return Mention(receivable, span, _clarity(reference, span, receivable))
    return None


def _holds_together(reference: Reference, span: range) -> bool:
    """Digits with spaces between are one number only beside letters or a full year: `41 26` is a list."""
    if all(map(reference.is_tied, span[1:])):
        return True
    return any(reference.parts[index] in YEARS or not reference.parts[index].isdigit() for index in span)


def _clarity(reference: Reference, span: range, receivable: Receivable) -> Clarity:
    """Of the spelling itself, before its neighbours are weighed."""
    parts = reference.parts[span.start : span.stop]
    if not all(map(str.isdigit, parts)):
        return Clarity.WHOLE
    written = reference.squashed(span.start, span.stop)
    is_month = len(parts) == 2 and len(written) <= 6 and not MONTH_NUMBERS.isdisjoint(parts)
    is_date = len(parts) > 2 and reference.is_inside_figure(span.start + 1)
    if len(written) < 3 or _may_be_its_year(written, receivable) or is_month or is_date:
        clarity = Clarity.FAINT
    elif len(parts) > 1 and all(map(reference.is_tied, span[1:])):
        return Clarity.WHOLE
    else:
        clarity = Clarity.DIGITS
    return Clarity(clarity + 1) if reference.is_labelled_invoice(span.start) else clarity


def _may_be_its_year(digits: str, receivable: Receivable) -> bool:
    issued = receivable.invoice.issue_date
    return digits in YEARS and (issued is None or abs(int(digits) - issued.year) <= 1)


def without_overlaps(mentions: list[Mention]) -> list[Mention]:
    """The 0042 in FAC-2026-0042 is no mention of FAC-2025-0042."""
    if len(mentions) < 2:
        return mentions
    longest: dict[int, int] = defaultdict(int)
    for mention in mentions:
        for index in mention.span:
            longest[index] = max(longest[index], len(mention.span))
    return [mention for mention in mentions if all(longest[index] == len(mention.span) for index in mention.span)]


def _is_something_else(mention: Mention, reference: Reference, mentions: list[Mention]) -> bool:
    """Whether the neighbours show that these digits are not the invoice's number."""
    span, receivable = mention.span, mention.receivable
    if reference.is_inside_figure(span.start) or reference.is_inside_figure(span.stop):
        return True
    # In 1041/1042, each number excuses the other.
    listed: set[int] = set()
    for other in mentions:
        if other.receivable.invoice.customer == receivable.invoice.customer:
            listed.update(other.span)
    starts_with_digits = reference.parts[span.start].isdigit()
    if starts_with_digits and _follows_something_else(reference, span.start, listed):
        return True
    return _has_another_year(reference, span, listed, receivable) or _runs_on(reference, span.stop, listed, receivable)


def _follows_something_else(reference: Reference, start: int, listed: set[int]) -> bool:
    """As in `order 1042`, `PO-1042` and `77-1042`."""
    before = reference.part(start - 1)
    if reference.label_of(start) in OTHER_LABELS:
        return True
    if not reference.is_tied(start) or before in INVOICE_LABELS or before in NUMBER_WORDS:
        return False
    if before.isdigit():
        return start - 1 not in listed
    if reference.gaps[start] == "/" and reference.gaps[start - 1].endswith("/"):
        return False  # a bank's code, as in /ROC/1042
    return len(before) <= 3 or reference.gaps[start] == ""


def _has_another_year(reference: Reference, span: range, listed: set[int], receivable: Receivable) -> bool:
    """As in `FAC 2025 0042`, for FAC-2026-0042."""
    before = reference.part(span.start - 1)
    if before not in YEARS or span.start - 1 in listed or reference.is_inside_figure(span.start - 1):
        return False
    return reference.parts[span.start].isdigit() and before != _year(receivable)


def _runs_on(reference: Reference, stop: int, listed: set[int], receivable: Receivable) -> bool:
    """As in `INV-1042-7` and `INV-1042B`."""
    if not reference.is_tied(stop) or stop in listed:
        return False
    after = reference.parts[stop]
    if after.isdigit():
        return after != _year(receivable)
    return len(after) <= 2 and after not in OTHER_LABELS and reference.gaps[stop] in ("", "-")
