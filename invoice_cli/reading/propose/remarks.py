"""Free text is passed over, unless it says something such as Void that the row's own columns do not bear out."""

import re
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from invoice_cli.reading.doubts import answer
from invoice_cli.reading.formats.table import Cell, Column, Nested, written_header
from invoice_cli.reading.inquiry import Inquiry, rows_text
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import amount_in, field_amounts, notions, settled_rows, status_word
from invoice_cli.reading.propose.status_phrases import first_clause, status_meanings
from invoice_cli.reading.propose.vocabulary import key, meanings, phrases
from invoice_cli.text import excerpt, fold, words

# A meaning in the word lists, and what it does to a row.
_TELLING = {
    meaning: meaning for meaning in ("paid", "partial", "void", "draft", "uncollectible", "bounced", "credited")
}
_TELLING |= {"returned": "bounced", "reversed": "void", "paid_or_void": "void"}
_NEVER_OF_THE_INVOICE = {"measure", "cost", "deposit", "email", "phone", "address", "name", "id"}
_ALSO_OF_OTHER_THINGS = ("paid", "partial", "draft", "credited")
_LONGEST_CLAUSE = 50
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
_NAME_BREAK = re.compile(r"[(\[]| [-–—] ")
SENTENCE_BREAK = re.compile(r"[;!\n]|[.,] | [-–—] ")


class _Remark(NamedTuple):
    text: str
    meaning: str
    is_in_passing: bool = False  # and not the first thing that the note says


Remarks = dict[_Remark, set[Cell]]  # the cells that make each


def judge_remarks(mapping: Mapping, column: Column, inquiry: Inquiry) -> None:
    named = notions(column.header)
    is_method = "method" in named
    if named & _NEVER_OF_THE_INVOICE and not is_method:
        return
    # In a description or a project's name, a word further in is about the work.
    holds_notes = "notes" in named or is_method or not written_header(column.header)
    found: Remarks = {}
    for cell in column.values:
        for text in _texts_in(cell):
            remark = _opening_remark(text) or (_later_remark(text) if holds_notes else None)
            if remark and not (named & {"topic", "method"} and remark.meaning in _ALSO_OF_OTHER_THINGS):
                found.setdefault(remark, set()).add(cell)
    _settle(mapping, column, found, inquiry)


def _texts_in(cell: Cell) -> list[str]:
    """JSON may give a list of flags or tags."""
    items = cell.items if isinstance(cell, Nested) and isinstance(cell.items, list) else [cell]
    return [item for item in items if isinstance(item, str)]


def _opening_remark(text: str) -> _Remark | None:
    if not _opens_with_a_telling_phrase(text):
        return None
    clause = first_clause(text)
    meaning = _meaning_of(clause) if 0 < len(clause) <= _LONGEST_CLAUSE else None
    return _Remark(clause, meaning) if meaning else None


def _later_remark(text: str) -> _Remark | None:
    """Of "Jo says this one was cancelled", but not of "Jo says it will be paid"."""
    if not _remark_words().search(fold(text)):
        return None
    for clause in SENTENCE_BREAK.split(text):
        found = [meaning for meaning in phrases("remarks", clause) if meaning not in (None, "numeral")]
        if found and "hedge" not in found:
            return _Remark(excerpt(clause, _LONGEST_CLAUSE), str(found[0]), is_in_passing=True)
    return None


@cache
def _remark_words() -> re.Pattern[str]:
    """Finds them with any spacing. This spares nearly every note a closer look."""
    telling = (phrase for phrase, meaning in meanings("remarks").items() if meaning != "hedge")
    return re.compile("|".join(map("[ -]?".join, telling)))


@cache
def _telling_phrases() -> set[str]:
    statuses = {phrase for phrase, meaning in meanings("statuses").items() if meaning in _TELLING}
    return statuses | {phrase for phrase, notion in meanings("headers").items() if notion == "credit_note"}


def _opens_with_a_telling_phrase(text: str) -> bool:
    """At its first word or its second. This spares nearly every note a closer look."""
    opening = words(text[:_LONGEST_CLAUSE])[:5]
    return not _telling_phrases().isdisjoint([*accumulate(opening), *accumulate(opening[1:])])


def _meaning_of(clause: str) -> str | None:
    """Of "Void" or "Invoice cancelled by client", but not of "Replaces a cancelled invoice"."""
    subject = re.split(r" (?:for|para|pour|zu|voor) ", clause, maxsplit=1)[0]
    if len(subject) > 2 and meanings("headers").get(key(subject)) == "credit_note":
        return "credit_note"
    parts = re.split(r" (?:by|por|par|vom|of) ", clause, maxsplit=1)[0].split()
    if len(parts) > 1 and meanings("headers").get(key(parts[0])) in ("invoice", "cheque", "payment"):
        parts = parts if status_meanings(" ".join(parts)) else parts[1:]
    found = status_meanings(" ".join(parts))
    return _TELLING.get(found[0]) if found else None


def judge_numbers(mapping: Mapping, inquiry: Inquiry) -> None:
    """A number such as CN-7 or "12 (void)" among plain ones may be all that marks its row."""
    column = mapping.table.column(mapping.header("number"))
    shapes = {shape.translate(_WITHOUT_DIGITS) for shape in column.shapes}
    if len(shapes) == 1:
        return
    telling = {word: meaning for shape in shapes for word in words(shape) if (meaning := _meaning_in_number(word))}
    found: Remarks = {}
    for cell in column.values if telling else ():
        for word in telling.keys() & set(words(str(cell).translate(_WITHOUT_DIGITS))):
            found.setdefault(_Remark(word.upper(), telling[word]), set()).add(cell)
    _settle(mapping, column, found, inquiry)


def judge_names(mapping: Mapping, inquiry: Inquiry) -> None:
    """People also write VOID over a customer's name, or after it."""
    column = mapping.table.column(mapping.header("customer"))
    found: Remarks = {}
    for cell in column.values:
        ending = _NAME_BREAK.split(str(cell))[-1].strip(" *)]")
        if status_word(ending) == "void":
            found.setdefault(_Remark(ending, "void"), set()).add(cell)
    _settle(mapping, column, found, inquiry)


def _meaning_in_number(word: str) -> str | None:
    if word in ("cn", "nc") or meanings("headers").get(word) == "credit_note":
        return "credit_note"
    if meanings("kinds").get(word) == "quote":
        return "draft"
    meaning = meanings("statuses").get(word)
    return meaning if meaning in ("void", "draft") else None


def _settle(mapping: Mapping, column: Column, found: Remarks, inquiry: Inquiry) -> None:
    chosen = {key(word): meaning for word, meaning in inquiry.choices.statuses.items()}
    could_change = {meaning: _could_change(mapping, meaning) for meaning in {remark.meaning for remark in found}}
    for (word, meaning, is_in_passing), cells in found.items():
        question = f"{column.header}/{word}"
        choice = inquiry.choices.answer("remark", question) or ("apply" if key(word) in chosen else None)
        rows = [row for row in could_change[meaning] if column.cells[row] in cells]
        if is_in_passing and meaning == "paid":
            rows = [row for row in rows if not shows_part_payment(mapping, row)]
        if choice == "apply":
            applied = (chosen.get(key(word), meaning),)
            mapping.words.setdefault(column.header, {}).update(dict.fromkeys(cells, applied))
        elif rows and choice is None:
            inquiry.doubt(
                f"{mapping.place(rows[0])}, {column.header}",
                f"{word!r} may change what is owed{rows_text(len(rows))}",
                answer(f"it means {meaning.replace('_', ' ')}", f"remark:{question}", "apply"),
                answer("it changes nothing", f"remark:{question}", "ignore"),
            )


def _could_change(mapping: Mapping, meaning: str) -> list[int]:
    """The rows whose figures would be different with this meaning."""
    amounts = field_amounts(mapping, mapping.amount_field or "")
    rows = [row for row, amount in enumerate(amounts) if amount > 0 and not mapping.meanings(row) & {meaning, "void"}]
    if mapping.role != "invoices":
        return rows if meaning == "void" or (mapping.role != "credits" and meaning in ("bounced", "credited")) else []
    settled, paid = settled_rows(mapping), field_amounts(mapping, "paid")
    if meaning == "partial" and mapping.has("paid", "balance", "payments"):
        return []
    if meaning in ("paid", "partial"):
        return [row for row in rows if not settled[row]]
    if meaning == "bounced":
        return [row for row in rows if settled[row] or paid[row]]
    return rows


def shows_part_payment(mapping: Mapping, row: int) -> bool:
    """Which is then what a note about paying speaks of."""
    total, paid, balance = (amount_in(mapping.cell(field, row)) for field in ("total", "paid", "balance"))
    return bool(paid or (total and balance and balance < total)) or "partial" in mapping.meanings(row)
