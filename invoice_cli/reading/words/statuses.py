"""A status as people type it, with a count, a date or a reason beside the word."""

import re

from invoice_cli.reading.fields import CHASING_MEANINGS
from invoice_cli.reading.formats.table import Cell
from invoice_cli.reading.reading import Meanings
from invoice_cli.reading.words import is_month, key, kind_word, meanings, phrases, status_word

_CLAUSE_BREAK = re.compile(r"\s+[-–—/]\s+|[,;:(&+]|\.\s")
_NUMERIC_DAY = re.compile(r"\b\d{1,4}[-/.]\d\d?(?:[-/.]\d{2,4})?\b")
_DAY_AND_WORD = re.compile(r"\b\d\d?(?:st|nd|rd|th)? ([^\W\d]{3,9})\.?(?: \d{4})?$")
_COUNT = re.compile(r"\bx?\d+(?:st|nd|rd|th|x|d|e|er)?\b\+?")
_STILL_OWED = {"open", "sent", "issued", *CHASING_MEANINGS}
_TAKE_A_REASON = {"void", "uncollectible", *CHASING_MEANINGS}
_UNKNOWN = "unknown"
_HEADING_KINDS = {"payments": "payment", "credits": "credit_note"}
_HEADING_STATUSES = ("void", "draft", "uncollectible", "paid", "open", "disputed", "on_hold")
DOCUMENT_KINDS = ("credit_note", "payment", "bill", "quote")


def status_meanings(cell: Cell) -> Meanings | None:
    """As the word lists have it. "Overdue 12 days" and "Part paid - chased" are known; "Paid 50%" is not."""
    if whole := status_word(cell):
        return (whole,) if whole != "aside" else None
    first, *later = map(_clause_meanings, _CLAUSE_BREAK.split(str(cell)[:100]))
    found = first + [meaning for clause in later for meaning in clause]
    if first and _TAKE_A_REASON.issuperset(first):
        found = [meaning for meaning in found if meaning not in (_UNKNOWN, "reversed")]  # "Disputed - wrong PO"
    distinct = tuple(dict.fromkeys(found))
    if not distinct or {_UNKNOWN, "yes", "no"}.intersection(distinct):
        return None
    return distinct if len(distinct) == 1 or (_STILL_OWED | {"partial"}).issuperset(distinct) else None


def _clause_meanings(clause: str) -> list[str]:
    clause = _without_days(clause.strip(" )"))
    found = [meaning or _UNKNOWN for meaning in phrases("statuses", _COUNT.sub("", clause)) if meaning != "aside"]
    # Beside any other word, a number may be how much.
    return [_UNKNOWN] if _COUNT.search(clause) and not _STILL_OWED.issuperset(found) else found


def _without_days(clause: str) -> str:
    """Takes out "2nd March", but not "2nd reminder"."""
    clause = _DAY_AND_WORD.sub(lambda match: "" if is_month(match[1]) else match[0], clause)
    return _NUMERIC_DAY.sub("", clause)


def undated(cell: Cell) -> str:
    """The words of "Lunas 15-Jan-26 (by transfer)", which are then asked about once for all their days."""
    return re.sub(r" \d\d?[-/.](?:\d\d?|[^\W\d]{3})[-/.](?:\d\d){1,2}\b", "", " ".join(str(cell).split()))


def heading_meaning(text: str, *, has_statuses: bool) -> str | None:
    """Of a heading or a sheet's name, such as "Paid invoices 2026". A row's own status has the last word."""
    name = " ".join(word for word in re.findall(r"[^\W\d_]+", text) if kind_word(word) != "invoice")
    kind = kind_word(name) or _HEADING_KINDS.get(meanings("tables").get(key(name), ""))
    if kind in DOCUMENT_KINDS:
        return kind
    status = "void" if status_word(name) == "paid_or_void" else status_word(name)
    return status if status in _HEADING_STATUSES and not has_statuses else None


def first_clause(cell: Cell) -> str:
    return _CLAUSE_BREAK.split(str(cell)[:100])[0].strip()
