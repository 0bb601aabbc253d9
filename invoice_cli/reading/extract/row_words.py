"""What the words in a column of statuses, flags or kinds say of each row. Any other word is asked about."""

import re
from collections.abc import Callable
from functools import partial

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.fields import (
    CHASING_MEANINGS,
    DATE_FIELDS,
    FLAG_FIELDS,
    HOLDING_FIELDS,
    MEANINGS,
    OPPOSITE_FLAGS,
    STATUS_FIELDS,
)
from invoice_cli.reading.formats.table import Cell, Column, Number
from invoice_cli.reading.looks import SMALLEST_DATE_SERIAL, amount_in, has_digit
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import ANY, Meanings
from invoice_cli.reading.view import View
from invoice_cli.reading.words import key, kind_word, meanings, status_word
from invoice_cli.reading.words.statuses import status_meanings, undated

_MOST_WORD_DOUBTS = 12
# The meanings that are offered for a word.
_OF_AN_INVOICE = tuple("open paid partial void draft uncollectible bounced disputed on_hold issued".split())
OF_A_DOCUMENT = ("invoice", "credit_note", "payment", "ignore", "opening")
_OF_A_PAYMENT = ("payment", "void", "refund", "credit_note", "uncollectible")
_AMBIGUITIES = {
    "paid_or_void": "could mean paid or void",
    "submitted": "could mean sent to the customer, or awaiting approval",
    "cleared": "could be said of the work, the invoice or the payment",
    "bounced": "could be said of the amount paid, or of another payment",
}
# Among payments: what a whole cell is in the header words, and what that makes its row. None has to be asked.
PAYMENT_KINDS = {"write_off": "uncollectible", "credit_note": "credit_note", "refund": "refund"}
PAYMENT_KINDS |= dict.fromkeys(("bounced", "void", "deduction", "withholding", "price_part", "outgoing"), "")
_AMONG_AMOUNTS = {"paid": {"yes": "paid", "no": "open", "open": "open"}, "balance": {}}  # and paid, void, written off
_has_letter = re.compile(r"[^\W\d_]").search


def said_meanings(view: View, header: str, inquiry: Inquiry) -> Callable[[Cell], Meanings | None]:
    """What the user has said that the words of a column mean: by a flag, in its reading, or for all the books."""
    own = {key(word): found for word, found in view.reading.words.get(header, {}).items()}

    def said(cell: Cell) -> Meanings | None:
        word = str(cell)
        meaning = inquiry.flags.status(word) or (key(word) not in own and inquiry.choices.status(word))
        return (meaning,) if meaning else own.get(key(word))

    return said


def read_meanings(view: View, inquiry: Inquiry) -> None:
    fields = dict.fromkeys(view.reading.words, "")
    fields |= {header: field for field in ("type", *STATUS_FIELDS, *FLAG_FIELDS) for header in view.headers(field)}
    for header, field in fields.items():
        _read_column(view, field, view.table.column(header), inquiry)
    if view.role in ("invoices", "credits"):
        _read_words_among_amounts(view)
        _read_words_among_dates(view, inquiry)
        _ask_about_contradictions(view, inquiry)
        _ask_about_closed(view, inquiry)


def _read_column(view: View, field: str, column: Column, inquiry: Inquiry) -> None:
    said, answered = said_meanings(view, column.header, inquiry), inquiry.choices.answer("words", column.header)
    of_any_other = (answered,) if answered else view.reading.words.get(column.header, {}).get(ANY)
    cells = [cell for cell in column.values if not is_blank(cell) or said(cell)]
    found = {cell: _meaning(view, field, column, cell, said(cell)) for cell in cells}
    dated = [cell for cell in cells if found[cell] is None and field in STATUS_FIELDS]
    found |= {cell: said(undated(cell)) for cell in dated if undated(cell) != str(cell)}
    unknown = [cell for cell in cells if found[cell] is None]
    found |= dict.fromkeys(unknown, of_any_other)
    view.words[column.header] = {cell: meant for cell, meant in found.items() if meant}
    # A payment in a store may have a status of the user's own, which never stops it from opening.
    if of_any_other is None and not (view.is_store and view.is_of_payments):
        firsts = {undated(cell) if field in STATUS_FIELDS else cell: cell for cell in reversed(unknown)}
        _ask_about_words(view, field, column, list(firsts.values())[::-1], inquiry)


def _meaning(view: View, field: str, column: Column, cell: Cell, said: Meanings | None) -> Meanings | None:
    if field and said and said[0] not in MEANINGS:  # a currency's code says nothing here
        said = None
    if field in FLAG_FIELDS:
        is_waived = field in HOLDING_FIELDS and said in (("issued",), ("open",))
        return () if is_waived else _flag(field, cell, said[0] if said else status_word(cell))
    if said is not None or not field:
        return said or ()
    if field == "type":
        return _kind(view, column, cell)
    found = ("paid",) if field == "payment_status" and is_date(cell) else status_meanings(cell)
    if found is None and (kind := kind_word(cell)) in ("credit_note", "quote", "refund"):
        return ("draft",) if kind == "quote" else (kind,)
    if field == "chasing" or view.role == "customers":
        return tuple(meaning for meaning in found or () if meaning in (*CHASING_MEANINGS, "uncollectible"))
    if found is None or len(found) > 1:
        return found
    meaning = (
        _of_a_payment(found[0], field) if view.is_of_payments else _of_an_invoice(view, field, column, cell, found[0])
    )
    return (meaning,) if meaning else None


def _flag(field: str, cell: Cell, word: str | None) -> Meanings | None:
    is_timestamp = isinstance(cell, Number) and cell.value > SMALLEST_DATE_SERIAL
    if word in ("yes", "paid_or_void", FLAG_FIELDS[field]) or is_date(cell) or is_timestamp:
        return (FLAG_FIELDS[field],)
    if word == "no" and field in OPPOSITE_FLAGS:
        return (OPPOSITE_FLAGS[field],)
    if field in HOLDING_FIELDS and word != "no" and key(str(cell)) not in ("none", "ok") and amount_in(cell) != 0:
        return (FLAG_FIELDS[field],)
    return () if word in ("no", "open", "issued") or field in ("chased", *HOLDING_FIELDS) else None


def _kind(view: View, column: Column, cell: Cell) -> Meanings | None:
    if view.is_of_payments:
        return _kind_of_payment(view, column, cell)
    kind = kind_word(cell)
    if key(str(cell)) in ("credit", "cr", "credito"):  # also a way to sell
        others = set(map(kind_word, column.values))
        is_a_note = others & {"invoice", "sale"} or view.role == "credits"
        kind = "sale" if "cash" in others else kind if is_a_note else None
    elif kind in ("bill", "payment", "refund") and _may_be_kinds_of_work(view, column):
        kind = None  # such as expenses that are charged on
    return ("invoice" if kind in ("sale", "cash") else kind,) if kind else None


def _may_be_kinds_of_work(view: View, column: Column) -> bool:
    kinds = set(map(kind_word, column.values[:100]))
    return None in kinds and "invoice" not in kinds and not view.is_of_payments


def _kind_of_payment(view: View, column: Column, cell: Cell) -> Meanings | None:
    """Most words here are only ways to pay, as Credit is."""
    word = key(str(cell))
    told = PAYMENT_KINDS.get(meanings("headers").get(word, ""), "" if status_word(cell) == "bounced" else None)
    if told == "":
        amounts = (paid for own, paid in zip(column.cells, view.amounts("paid"), strict=True) if own == cell)
        return () if not view.reading.negative_payments and max(amounts) < 0 else None  # its sign has told
    told = told or (kind_word(cell) if word not in ("credit", "cr", "credito") else None)
    return (told,) if told in ("bill", "refund", "credit_note", "uncollectible") else ()


def _of_a_payment(word: str, field: str) -> str | None:
    if word in ("paid", "partial", "cleared", "closed", "issued") or (word == "yes" and field != "status"):
        return "paid"
    return "bounced" if word in ("void", "bounced", "returned", "reversed", "credited", "draft") else None


def _of_an_invoice(view: View, field: str, column: Column, cell: Cell, word: str) -> str | None:
    is_bounce = word == "bounced" or (word == "returned" and field == "payment_status")
    if field == "clearing" and word not in ("bounced", "returned", "void", "reversed"):
        return "issued"
    if is_bounce or field == "clearing":
        # Beside a part payment, it is not clear whether that is what bounced.
        rows = zip(column.cells, view.amounts("total"), view.amounts("paid"), strict=True)
        is_clear = not any(own == cell and 0 < paid < total for own, total, paid in rows)
        return "open" if view.has("payments") else "bounced" if is_clear else None
    if word == "cleared":  # beside an amount it says only that that much came, and under Status it may be the work
        is_of_payment = field == "payment_status" or key(str(cell)) == "cleared"
        return "issued" if view.has("paid", "balance", "payments") else "paid" if is_of_payment else None
    if word in ("yes", "no") and field == "payment_status":
        return "paid" if word == "yes" else "open"
    is_unclear = word in ("yes", "no", "returned", "reversed", *_AMBIGUITIES)
    return None if is_unclear else "paid" if word == "closed" else word


def _ask_about_words(view: View, field: str, column: Column, unknown: list[Cell], inquiry: Inquiry) -> None:
    offered = _OF_A_PAYMENT if view.is_of_payments else OF_A_DOCUMENT if field == "type" else _OF_AN_INVOICE
    if field in FLAG_FIELDS or field == "clearing":
        offered = FLAG_FIELDS.get(field, "bounced"), "issued"
    may_be_work = field == "type" and bool(unknown) and (view.reading.open_items or _may_be_kinds_of_work(view, column))
    ask = partial(inquiry.ask, header=column.header, meanings=offered)
    # Kinds of work share one question, and so do the words of a column that has very many.
    alike = [cell for cell in unknown if may_be_work and len(str(cell)) > 3 and not kind_word(cell)]
    alike, singles = (
        (unknown, []) if len(unknown) > _MOST_WORD_DOUBTS else (alike, [c for c in unknown if c not in alike])
    )
    for cell in singles:
        word = status_word(cell)
        why = _AMBIGUITIES.get(word, "could mean more than one thing here") if word else "is not a known status"
        ask(
            "unknown-word",
            view,
            view.place(column.cells.index(cell), column.header),
            count=column.cells.count(cell),
            word=undated(cell) if field in STATUS_FIELDS else " ".join(str(cell).split()),
            why="is not a known kind of document" if field == "type" else why,
            to_confirm=may_be_work and not kind_word(cell),
        )
    if alike:  # last, and naming them all, since its answer holds for every word that has none of its own
        ask("unknown-words", view, words=[*singles, *alike], to_confirm=may_be_work)


def _read_words_among_amounts(view: View) -> None:
    """People write PAID in place of a balance, or Yes in place of an amount paid."""
    for field, own in _AMONG_AMOUNTS.items():
        for column in view.columns(field):
            if str in column.kinds and any(map(_has_letter, column.shapes)):
                known = own | {meaning: meaning for meaning in ("paid", "void", "uncollectible")}
                found = {cell: status_word(cell) for cell in column.values if not has_digit(str(cell))}
                view.words[column.header] = {cell: (known[word],) for cell, word in found.items() if word in known}


def _read_words_among_dates(view: View, inquiry: Inquiry) -> None:
    """Such as PAID in place of the day, once the user has said what it means."""
    answers = inquiry.choices.answers.items()
    said = {name.removeprefix("value:"): meaning for name, meaning in answers if name.startswith("value:")}
    for column in view.columns(*DATE_FIELDS):
        found = {word: (meaning,) for word, meaning in said.items() if meaning != "blank" and word in column.values}
        if found:
            view.words[column.header] = view.words.get(column.header, {}) | found


def _ask_about_contradictions(view: View, inquiry: Inquiry) -> None:
    if not (view.has("status") and view.has("payment_status")):
        return
    status, payment = view.columns("status")[0], view.columns("payment_status")[0]
    pairs = list(zip(status.cells, payment.cells, strict=True))
    for said, flagged in dict.fromkeys(pairs):
        is_unpaid = {"open", "partial"}.intersection(view.words[payment.header].get(flagged, ()))
        if is_unpaid and view.words[status.header].get(said) == ("paid",):
            if status_word(said) == "closed":
                view.words[status.header][said] = ("issued",)
                continue
            place = view.place(pairs.index((said, flagged)))
            inquiry.ask(
                "contradiction",
                view,
                place,
                status=status.header,
                said=str(said),
                payment=payment.header,
                flagged=str(flagged),
            )


def _ask_about_closed(view: View, inquiry: Inquiry) -> None:
    """Unlike Paid, it does not say that what is left was let go."""
    if view.has("balance") and not view.reading.layout:
        for column in view.columns("status"):
            said, found = said_meanings(view, column.header, inquiry), view.words[column.header]
            for word in (cell for cell in found if status_word(cell) == "closed" and found[cell] == ("paid",)):
                rows = [
                    row for row, left in enumerate(view.amounts("balance")) if left > 0 and column.cells[row] == word
                ]
                if rows and said(word) is None:
                    details = {"word": str(word), "header": column.header, "balance": view.header("balance")}
                    inquiry.ask("closed-but-due", view, view.place(rows[0]), count=len(rows), **details)
