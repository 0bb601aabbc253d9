"""What the words in a status or flag column mean. A word that is not known is asked about."""

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.fields import CHASING_MEANINGS, FLAG_FIELDS, OPPOSITE_FLAGS, STATUS_FIELDS
from invoice_cli.reading.formats.table import Cell, Number
from invoice_cli.reading.inquiry import Inquiry, ignore_column
from invoice_cli.reading.mapping import ORDINARY, Mapping, Meanings
from invoice_cli.reading.propose.impressions import (
    SMALLEST_DATE_SERIAL,
    amount_in,
    amount_rows,
    field_amounts,
    has_digit,
    has_letter,
    status_word,
)
from invoice_cli.reading.propose.status_phrases import status_meanings
from invoice_cli.reading.propose.unknown_words import ask_about_words, chosen_meaning
from invoice_cli.reading.propose.vocabulary import key, meanings

_INVOICE_CHOICES = {
    "open": "still owed",
    "paid": "paid in full",
    "partial": "partly paid",
    "void": "cancelled",
    "draft": "not yet issued",
    "uncollectible": "written off",
    "bounced": "its payment did not arrive",
    "disputed": "owed, but disputed",
    "on_hold": "owed, but not to be chased",
    "issued": "says nothing of payment",
}
_PAYMENT_CHOICES = {"paid": "the money came", "void": "it did not", "refund": "money paid back"}
_CLEARING_CHOICES = {"issued": "the amount paid stands", "bounced": "it did not arrive"}


def read_statuses(mapping: Mapping, inquiry: Inquiry) -> None:
    for field in filter(mapping.has, (*STATUS_FIELDS, *FLAG_FIELDS)):
        column = mapping.table.column(mapping.header(field))
        words = {cell: _read(mapping, field, cell, inquiry) for cell in column.values if not is_blank(cell)}
        mapping.words[column.header] = {cell: found for cell, found in words.items() if found}
        unknown = [cell for cell, found in words.items() if found is None]
        # A payment in a store may have a status of the user's own, which never stops it from opening.
        if unknown and not (mapping.is_store and mapping.is_of_payments):
            ask_about_words(mapping, column, unknown, _choices_for(mapping, field), inquiry)
            mapping.is_provisional = True
    if mapping.role in ("invoices", "credits"):
        _read_words_among_amounts(mapping)
        _ask_about_contradictions(mapping, inquiry)


def _choices_for(mapping: Mapping, field: str) -> dict[str, str]:
    if field in FLAG_FIELDS:
        return {FLAG_FIELDS[field]: "it means yes", "issued": "it changes nothing"}
    if mapping.is_of_payments:
        return _PAYMENT_CHOICES
    return _CLEARING_CHOICES if field == "clearing" else _INVOICE_CHOICES


def _read_words_among_amounts(mapping: Mapping) -> None:
    """People write PAID in place of a balance, or Yes in place of an amount paid."""
    known = {"paid": {"yes": "paid", "paid": "paid", "no": "open", "open": "open"}, "balance": {"paid": "paid"}}
    for field in filter(mapping.has, known) if mapping.layout is ORDINARY else ():
        column = mapping.table.column(mapping.header(field))
        if any(map(has_letter, column.shapes)):
            table = known[field] | {"void": "void", "uncollectible": "uncollectible"}
            words = {cell: status_word(cell) for cell in column.values if not has_digit(str(cell))}
            mapping.words[column.header] = {cell: (table[word],) for cell, word in words.items() if word in table}


def _read(mapping: Mapping, field: str, cell: Cell, inquiry: Inquiry) -> Meanings | None:
    if field in FLAG_FIELDS:
        return _read_flag(mapping, field, cell, inquiry)
    if chosen := chosen_meaning(cell, mapping, inquiry):
        return (chosen,)
    found = ("paid",) if field == "payment_status" and is_date(cell) else status_meanings(cell)
    if found is None and (kind := meanings("kinds").get(key(str(cell)))) in ("credit_note", "quote", "refund"):
        return ("draft",) if kind == "quote" else (kind,)
    if field == "chasing":
        return tuple(meaning for meaning in found or () if meaning in (*CHASING_MEANINGS, "uncollectible"))
    if found is None or len(found) > 1:
        return found
    if mapping.is_of_payments:
        return _of_a_payment(found[0], field)
    meaning = _of_an_invoice(mapping, field, cell, found[0])
    return (meaning,) if meaning else None


def _read_flag(mapping: Mapping, field: str, cell: Cell, inquiry: Inquiry) -> Meanings | None:
    meaning, word = FLAG_FIELDS[field], chosen_meaning(cell, mapping, inquiry) or status_word(cell)
    is_timestamp = isinstance(cell, Number) and cell.value > SMALLEST_DATE_SERIAL
    if word in ("yes", "paid_or_void", meaning) or is_date(cell) or is_timestamp:
        return (meaning,)
    if word == "no" and field in OPPOSITE_FLAGS:
        return (OPPOSITE_FLAGS[field],)
    return () if word in ("no", "open", "issued") or field == "chased" else None


def _of_a_payment(word: str, field: str) -> Meanings | None:
    if word in ("paid", "partial", "cleared", "closed", "issued") or (word == "yes" and field != "status"):
        return ("paid",)
    if word in ("void", "bounced", "returned", "reversed", "credited", "draft"):
        return ("bounced",)
    return None


def _of_an_invoice(mapping: Mapping, field: str, cell: Cell, word: str) -> str | None:
    """The meaning of a word that depends on its column, or on what stands beside it."""
    if field == "clearing":
        return _bounce(mapping, field, cell) if word in ("bounced", "returned", "void", "reversed") else "issued"
    if word in ("yes", "no", "returned") and field != "payment_status":
        return None
    if word in _BY_CONTEXT:
        return _BY_CONTEXT[word](mapping, field, cell)
    return {"yes": "paid", "no": "open", "closed": "paid"}.get(word, word)


def _cleared(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """Beside an amount it says only that that much came. Under Status it may be said of the work."""
    if mapping.has("paid", "balance", "payments"):
        return "issued"
    return "paid" if field == "payment_status" or key(str(cell)) == "cleared" else None


def _reversed(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """If its credit note is in the list too, taking it for void would count that credit against other invoices."""
    return "credited" if min(field_amounts(mapping, mapping.amount_field or "")) < 0 else "void"


def _rows_with(mapping: Mapping, field: str, cell: Cell) -> list[int]:
    return [row for row, other in enumerate(mapping.column(field).cells) if other == cell]


def _shows_payment(mapping: Mapping, row: int) -> bool:
    return bool(amount_in(mapping.cell("paid", row))) or is_date(mapping.cell("paid_date", row))


def _bounce(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """Beside a part payment, it is not clear whether that is what bounced."""
    if mapping.has("payments"):
        return "open"
    amounts = list(amount_rows(mapping, "total", "paid"))
    has_part_payment = any(0 < amounts[row][1] < amounts[row][0] for row in _rows_with(mapping, field, cell))
    return None if has_part_payment else "bounced"


def _submitted(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """Sent to the customer in most books, but awaiting approval in Xero's."""
    if any(_shows_payment(mapping, row) for row in _rows_with(mapping, field, cell)):
        return "sent"
    others = {key(str(other)) for other in mapping.column(field).values}
    return "draft" if others & {"authorised", "awaitingpayment", "approved"} else None


def _cancelada(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """Void in Spain, but paid in much of Latin America."""
    others = set(map(status_word, mapping.column(field).values))
    is_mexican = any(key(str(other)) == "vigente" for other in mapping.column(field).values)
    if "paid" in others or is_mexican or (field == "status" and mapping.has("payment_status")):
        return "void"
    if not mapping.has("paid", "paid_date"):
        return "paid" if "void" in others else None
    shown = {_shows_payment(mapping, row) for row in _rows_with(mapping, field, cell)}
    if len(shown) > 1:
        return "paid_or_void"  # each row's own payment tells
    return "paid" if True in shown else "void"


_BY_CONTEXT = {
    "cleared": _cleared,
    "bounced": _bounce,
    "returned": _bounce,
    "submitted": _submitted,
    "paid_or_void": _cancelada,
    "reversed": _reversed,
}


def _ask_about_contradictions(mapping: Mapping, inquiry: Inquiry) -> None:
    if not (mapping.has("status") and mapping.has("payment_status")):
        return
    status, payment = (mapping.table.column(mapping.header(field)) for field in ("status", "payment_status"))
    for said, flagged in dict.fromkeys(zip(status.cells, payment.cells, strict=True)):
        is_unpaid = {"open", "partial"}.intersection(mapping.words[payment.header].get(flagged, ()))
        if is_unpaid and mapping.words[status.header].get(said) == ("paid",):
            if status_word(said) == "closed":
                mapping.words[status.header][said] = ("issued",)
                continue
            row = list(zip(status.cells, payment.cells, strict=True)).index((said, flagged))
            problem = f"{status.header} is {str(said)!r}, but {payment.header} is {str(flagged)!r}"
            inquiry.doubt(mapping.place(row), problem, ignore_column(status.header), ignore_column(payment.header))
            return
