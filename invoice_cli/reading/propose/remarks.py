"""Free text is passed over, unless it says something such as Void that the row's own columns do not bear out."""

import re
from functools import cache
from itertools import accumulate

from invoice_cli.reading.doubts import answer
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.inquiry import Inquiry, rows_text
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import field_sizes, notions, settled_rows
from invoice_cli.reading.propose.status_phrases import first_clause, status_meanings
from invoice_cli.reading.propose.vocabulary import key, meanings
from invoice_cli.text import words

# A meaning in the word lists, and what it does to a row.
_TELLING = {
    meaning: meaning for meaning in ("paid", "partial", "void", "draft", "uncollectible", "bounced", "credited")
}
_TELLING |= {"returned": "bounced", "reversed": "void", "paid_or_void": "void"}
_NEVER_OF_THE_INVOICE = {"measure", "cost", "deposit", "email", "phone", "address", "name", "id"}
_LONGEST_CLAUSE = 50
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")
Remarks = dict[tuple[str, str], set[Cell]]  # the cells that have each telling word, with its meaning


def judge_remarks(mapping: Mapping, column: Column, inquiry: Inquiry) -> None:
    named = notions(column.header)
    if named & _NEVER_OF_THE_INVOICE:
        return
    found: Remarks = {}
    for cell in column.values:
        if not isinstance(cell, str) or not _opens_with_a_telling_phrase(cell):
            continue
        clause = first_clause(cell)
        meaning = _meaning_of(clause) if 0 < len(clause) <= _LONGEST_CLAUSE else None
        if meaning and not ("topic" in named and meaning in ("paid", "partial", "draft")):
            found.setdefault((clause, meaning), set()).add(cell)
    _settle(mapping, column, found, inquiry)


@cache
def _telling_phrases() -> set[str]:
    phrases = {phrase for phrase, meaning in meanings("statuses").items() if meaning in _TELLING}
    return phrases | {phrase for phrase, notion in meanings("headers").items() if notion == "credit_note"}


def _opens_with_a_telling_phrase(text: str) -> bool:
    """At its first word or its second. This spares nearly every note a closer look."""
    opening = words(text[:_LONGEST_CLAUSE])[:5]
    return not _telling_phrases().isdisjoint([*accumulate(opening), *accumulate(opening[1:])])


def _meaning_of(clause: str) -> str | None:
    """Of "Void" or "Invoice cancelled by client", but not of "Replaces a cancelled invoice"."""
    if len(clause) > 2 and meanings("headers").get(key(clause)) == "credit_note":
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
            found.setdefault((word.upper(), telling[word]), set()).add(cell)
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
    could_change = {meaning: _could_change(mapping, meaning) for meaning in {meaning for _, meaning in found}}
    for (word, meaning), cells in found.items():
        question = f"{column.header}/{word}"
        choice = inquiry.choices.answer("remark", question) or ("apply" if key(word) in chosen else None)
        rows = [row for row in could_change[meaning] if column.cells[row] in cells]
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
    amounts = field_sizes(mapping, mapping.amount_field or "")
    rows = [row for row, amount in enumerate(amounts) if amount > 0 and not mapping.meanings(row) & {meaning, "void"}]
    if mapping.role != "invoices":
        return rows if meaning == "void" or (mapping.role != "credits" and meaning in ("bounced", "credited")) else []
    settled, paid = settled_rows(mapping), field_sizes(mapping, "paid")
    if meaning == "partial" and mapping.has("paid", "balance", "payments"):
        return []
    if meaning in ("paid", "partial"):
        return [row for row in rows if not settled[row]]
    if meaning == "bounced":
        return [row for row in rows if settled[row] or paid[row]]
    return rows
