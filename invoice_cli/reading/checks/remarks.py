"""A note is passed over, unless it says something such as Void that the row's own columns do not bear out."""

import re
from collections import defaultdict
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from invoice_cli.notation import COMMON_CURRENCIES, currencies_agree, currency_named
from invoice_cli.reading.cells.amounts import currency_shown
from invoice_cli.reading.fields import MEANINGS
from invoice_cli.reading.formats.table import Cell, Column, Nested
from invoice_cli.reading.questions import Inquiry, singly_or_as_one
from invoice_cli.reading.view import View
from invoice_cli.reading.words import is_month, key, meanings, phrases, status_word
from invoice_cli.reading.words.statuses import first_clause, status_meanings
from invoice_cli.text import excerpt, fold, words

# A meaning in the word lists, and what it does to a row.
_TELLING = {
    meaning: meaning for meaning in ("paid", "partial", "void", "draft", "uncollectible", "bounced", "credited")
}
_TELLING |= {"returned": "bounced", "reversed": "void", "paid_or_void": "void"}
_RECEIVED = "received"  # like a currency's code, it is no meaning that a row could be given
_LONGEST_CLAUSE = 50
_NAME_BREAK = re.compile(r"[(\[]| [-–—] ")
_SENTENCE_BREAK = re.compile(r"[;!\n]|[.,] | [-–—] ")


class Remark(NamedTuple):
    text: str
    meaning: str
    is_in_passing: bool = False  # and not the first thing that the note says


def read_remarks(view: View, inquiry: Inquiry) -> None:
    if view.reading.layout:
        return  # a system's own statuses are not kept in its notes
    # Format 1 looked only under a header that says Notes, so any other holds letters back and stops nothing.
    notes = [c for c in view.columns("notes") if not inquiry.is_format_1 or _is_headed_as_notes(c, inquiry)]
    for column in dict.fromkeys([*notes, *view.columns("remarks")]):
        _apply_or_ask(view, column, remarks_in(column), inquiry)
    if view.role == "invoices":
        for column in notes:
            _apply_or_ask(view, column, {c: found for c in column.values if (found := _noted_money(str(c)))}, inquiry)
        for column in view.columns("customer"):
            # People also write VOID over a customer's name, or after it.
            endings = {cell: _NAME_BREAK.split(str(cell))[-1].strip(" *)]") for cell in column.values}
            voids = {cell: Remark(ending, "void") for cell, ending in endings.items() if status_word(ending) == "void"}
            _apply_or_ask(view, column, voids, inquiry)


def _is_headed_as_notes(column: Column, inquiry: Inquiry) -> bool:
    named = set(phrases("headers", column.header)) - {"invoice", "customer", "filler", "numeral"}
    return named == {"notes"} or column.header in inquiry.choices.columns


def remarks_in(column: Column) -> dict[Cell, Remark]:
    found = {}
    for cell in column.values:
        # JSON may give a list of flags or tags.
        for text in cell.items if isinstance(cell, Nested) and isinstance(cell.items, list) else [cell]:
            if isinstance(text, str) and (remark := _opening_remark(text) or _later_remark(text)):
                found[cell] = remark
    return found


def _opening_remark(text: str) -> Remark | None:
    """Of "Void" or "Invoice cancelled by client", but not of "Replaces a cancelled invoice"."""
    opening = words(text[:_LONGEST_CLAUSE])[:5]
    if _telling_phrases().isdisjoint([*accumulate(opening), *accumulate(opening[1:])]):
        return None
    clause = first_clause(text)
    subject = re.split(r" (?:for|para|pour|zu|voor) ", clause, maxsplit=1)[0]
    if len(subject) > 2 and meanings("headers").get(key(subject)) == "credit_note":
        return Remark(clause, "credit_note")
    parts = re.split(r" (?:by|por|par|vom|of) ", clause, maxsplit=1)[0].split()
    if len(parts) > 1 and meanings("headers").get(key(parts[0])) in ("invoice", "cheque", "payment"):
        parts = parts if status_meanings(" ".join(parts)) else parts[1:]
    found = status_meanings(" ".join(parts)) if 0 < len(clause) <= _LONGEST_CLAUSE else None
    return Remark(clause, _TELLING[found[0]]) if found and found[0] in _TELLING else None


def _later_remark(text: str) -> Remark | None:
    """Of "Jo says this one was cancelled", but not of "Jo says it will be paid"."""
    if _remark_words().search(fold(text)):
        for clause in _SENTENCE_BREAK.split(text):
            found = [meaning for meaning in phrases("remarks", clause) if meaning not in (None, "numeral")]
            if found and "hedge" not in found:
                return Remark(excerpt(clause, _LONGEST_CLAUSE), str(found[0]), is_in_passing=True)
    return None


def _noted_money(note: str) -> Remark | None:
    """Of "400 received" or "Billed in USD", which no column may show. Each opens its clause, unlike "PO 4 received"."""
    for clause in _SENTENCE_BREAK.split(fold(note[:500])):
        found = _money_words().match(clause.strip())
        if found and found["currency"] and (currency := currency_named(found["currency"])) in COMMON_CURRENCIES:
            return Remark(excerpt(note), str(currency))
        if found and not found["currency"] and not is_month(found["next"] or ""):
            return Remark(excerpt(note), _RECEIVED)
    return None


@cache
def _money_words() -> re.Pattern[str]:
    received = "|".join(word for word, meaning in meanings("signs").items() if meaning == "received")
    amount = r"[$€£]?[1-9][\d.,]*(?: ?(?:[$€£]|eur|usd|gbp))?"
    receipt = rf"(?:{amount} (?:deposit )?(?:{received})\b|(?:{received}):? {amount}(?:$| (?P<next>\w*)))"
    currency = r"(?:\w+ )?(?:in|en|em) (?P<currency>\w{3,8}|[€£])\.?$"
    return re.compile(rf"(?:(?:deposit|advance|payment|part payment) (?:of )?)?{receipt}|{currency}")


@cache
def _remark_words() -> re.Pattern[str]:
    """Finds them with any spacing. This spares nearly every note a closer look."""
    telling = (phrase for phrase, meaning in meanings("remarks").items() if meaning != "hedge")
    return re.compile("|".join(map("[ -]?".join, telling)))


@cache
def _telling_phrases() -> set[str]:
    statuses = {phrase for phrase, meaning in meanings("statuses").items() if meaning in _TELLING}
    return statuses | {phrase for phrase, notion in meanings("headers").items() if notion == "credit_note"}


def _apply_or_ask(view: View, column: Column, remarks: dict[Cell, Remark], inquiry: Inquiry) -> None:
    unanswered, applied = {}, {}
    for cell, remark in remarks.items():
        answers = (
            inquiry.choices.answer("remark", f"{column.header}/{name}") for name in (remark.text, f"({remark.meaning})")
        )
        said = inquiry.choices.status(remark.text)
        choice = next(filter(None, answers), said and "apply")
        if choice == "apply" and remark.meaning in MEANINGS:
            applied[cell] = (said or remark.meaning,)
        elif choice != "ignore":
            unanswered[cell] = remark
    rows: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    if unanswered:
        for row, cell in enumerate(column.cells):
            if cell in unanswered and _could_change(view, row, unanswered[cell], inquiry):
                rows[unanswered[cell].meaning][unanswered[cell].text].append(row)
    if applied:
        view.words[column.header] = view.words.get(column.header, {}) | applied
    for meaning, by_text in rows.items():
        kind, meant = "remark" if meaning in MEANINGS else "noted-money", meaning.replace("_", " ")
        for text, row, count, is_one_kind in singly_or_as_one(by_text):
            subject = f"{column.header}/{f'({meaning})' if is_one_kind else text}"
            place = view.place(row, column.header)
            inquiry.ask(kind, view, place, count=count, text=text, subject=subject, meant=meant)


def _could_change(view: View, row: int, remark: Remark, inquiry: Inquiry) -> bool:
    meaning, found = remark.meaning, view.meanings(row)
    total, paid, balance = (view.amount(field, row) for field in (view.amount_field, "paid", "balance"))
    if not total or total < 0 or found & {meaning, "void"}:
        return False
    if view.role != "invoices":
        return meaning == "void" or (view.role != "credits" and meaning in ("bounced", "credited"))
    is_paid = "paid" in found or bool(view.cell("paid_date", row)) or total <= (paid or 0) or balance == 0
    is_part_paid = bool(paid or (balance and balance < total)) or "partial" in found
    if meaning in COMMON_CURRENCIES:
        own = currency_shown(view.cell(view.amount_field, row)) or view.reading.currency or inquiry.choices.currency
        return not view.cell("currency", row) and not (own and currencies_agree(own, meaning))
    if meaning == _RECEIVED:
        return not (is_paid or is_part_paid)
    if meaning == "bounced":
        return is_paid or bool(paid)
    if meaning == "partial":
        return not is_paid and not view.has("paid", "balance", "payments")
    return meaning != "paid" or not (is_paid or (is_part_paid and remark.is_in_passing))
