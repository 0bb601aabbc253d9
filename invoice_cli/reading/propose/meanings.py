"""What the words in a status, flag or type column mean. A word that is not known is asked about."""

import re

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.doubts import Choice, examples
from invoice_cli.reading.fields import CHASING_MEANINGS, FLAG_FIELDS, OPPOSITE_FLAGS, STATUS_FIELDS
from invoice_cli.reading.formats.table import Cell, Column, Number
from invoice_cli.reading.inquiry import Inquiry, ignore_column, rows_text
from invoice_cli.reading.mapping import ORDINARY, Mapping, Meanings
from invoice_cli.reading.propose.impressions import (
    all_cells,
    field_notions,
    field_sizes,
    has_digit,
    has_letter,
    size_rows,
    status_word,
)
from invoice_cli.reading.propose.vocabulary import key, meanings, phrases
from invoice_cli.text import excerpt

_CLAUSE_BREAK = re.compile(r"\s+[-–—/]\s+|[,;:(&+]|\.\s")
_DAY_IN_TEXT = re.compile(r"\b\d{1,4}[-/.]\d\d?(?:[-/.]\d{2,4})?\b|\b\d\d?(?:st|nd|rd|th)? [^\W\d]{3,9}\.?(?: \d{4})?$")
_COUNT = re.compile(r"\bx?\d+(?:st|nd|rd|th|x|d|e|er)?\b\+?")
_STILL_OWED = {"open", "sent", "issued", *CHASING_MEANINGS}
_HEADING_KINDS = {"payments": "payment", "credits": "credit_note"}
_MOST_WORD_DOUBTS = 12
_AMBIGUITIES = {
    "paid_or_void": "could mean paid or void",
    "submitted": "could mean sent to the customer, or awaiting approval",
    "cleared": "could be said of the work, the invoice or the payment",
    "bounced": "could be said of the amount paid, or of another payment",
}
_INVOICE_CHOICES = {
    "open": "still owed",
    "paid": "paid in full",
    "partial": "partly paid",
    "void": "cancelled",
    "draft": "not yet issued",
    "uncollectible": "written off",
    "disputed": "owed, but disputed",
    "on_hold": "owed, but not to be chased",
    "issued": "says nothing of payment",
}
_PAYMENT_CHOICES = {"paid": "the money came", "void": "it did not", "refund": "money paid back"}
_KIND_CHOICES = {"invoice": "an invoice", "credit_note": "a credit note", "payment": "a payment", "ignore": "not owed"}


def status_meanings(cell: Cell) -> Meanings | None:
    """As the word lists have it. "Overdue 12 days" and "Part paid - chased" are known; "Paid 50%" is not."""
    if whole := status_word(cell):
        return (whole,) if whole != "aside" else None
    found: list[str | None] = []
    for clause in _CLAUSE_BREAK.split(str(cell)[:100]):
        clause = _DAY_IN_TEXT.sub("", clause.strip(" )"))
        uncounted = [m for m in phrases("statuses", _COUNT.sub("", clause)) if m != "aside"]
        if _COUNT.search(clause) and not _STILL_OWED.issuperset(uncounted):
            return None
        found += uncounted
    distinct = tuple(dict.fromkeys(found))
    is_coherent = len(distinct) == 1 or (_STILL_OWED | {"partial"}).issuperset(distinct)
    return distinct if distinct and is_coherent and None not in distinct and not {"yes", "no"} & set(distinct) else None  # type: ignore[return-value]


def first_clause(cell: Cell) -> str:
    return _CLAUSE_BREAK.split(str(cell)[:100])[0].strip()


def heading_meanings(text: str, mapping: Mapping) -> Meanings:
    """Of a heading such as "Paid invoices 2026". A row's own status has the last word."""
    name = " ".join(word for word in re.findall(r"[^\W\d_]+", text) if meanings("kinds").get(key(word)) != "invoice")
    kind = meanings("kinds").get(key(name)) or _HEADING_KINDS.get(meanings("tables").get(key(name), ""))
    if kind in ("credit_note", "quote", "payment", "bill"):
        return (kind,)
    status = status_word(name)
    if status == "paid_or_void":
        status = "void"
    is_telling = status in ("void", "draft", "uncollectible", "paid", "open", "disputed", "on_hold")
    return (status,) if status and is_telling and not mapping.has("status") else ()


def _chosen(cell: Cell, mapping: Mapping, inquiry: Inquiry) -> str | None:
    by_key = {key(word): meaning for word, meaning in inquiry.choices.statuses.items()}
    return (mapping.layout.statuses | by_key).get(key(str(cell)))


def _ask(mapping: Mapping, column: Column, unknown: list[Cell], labels: dict[str, str], inquiry: Inquiry) -> None:
    if len(unknown) > _MOST_WORD_DOUBTS:
        problem = f"{column.header!r} has many words whose meaning is not known: {examples(unknown)}"
        inquiry.doubt(mapping.table.place, problem, ignore_column(column.header), advice="Or give each a --status.")
        return
    for cell in unknown:
        word = " ".join(str(cell).split())
        choices = [Choice(label, "status", meaning, word) for meaning, label in labels.items()]
        problem = f"{excerpt(word)!r} {_why_unclear(cell, labels)}{rows_text(column.cells.count(cell))}"
        place = f"{mapping.place(column.cells.index(cell))}, {column.header}"
        if not any(doubt.choices[:1] == tuple(choices[:1]) for doubt in inquiry.doubts):
            inquiry.doubt(place, problem, *choices, ignore_column(column.header))


def _why_unclear(cell: Cell, labels: dict[str, str]) -> str:
    if labels is _KIND_CHOICES:
        return "is not a kind of document that is known"
    return _AMBIGUITIES.get(
        status_word(cell) or "", "could mean more than one thing" if status_word(cell) else "is not a known status"
    )


def read_kinds(mapping: Mapping, inquiry: Inquiry) -> None:
    """A column headed Type may hold kinds of document, or only kinds of work."""
    _read_words_to_ignore(mapping, inquiry)
    if mapping.role == "invoices" and mapping.layout is ORDINARY and not mapping.has("type"):
        _take_unnamed_kinds(mapping)
    if not mapping.has("type") or mapping.role == "customers":
        return
    column = mapping.column("type")
    cells = [cell for cell in column.values if not is_blank(cell) and cell != column.header]
    chosen = {cell: meaning for cell in cells if (meaning := _chosen(cell, mapping, inquiry))}
    kinds = {cell: chosen.get(cell) or meanings("kinds").get(key(str(cell))) for cell in cells}
    is_payments = mapping.role not in ("invoices", "credits")
    if is_payments or "cash" in kinds.values():  # there, "Credit" is a way to pay
        kinds |= {cell: "sale" for cell in cells if key(str(cell)) in ("credit", "cr", "credito")}
    unclear = [cell for cell, kind in kinds.items() if kind is None]
    if mapping.layout.open_items or is_payments:
        unclear = []
    elif unclear and _is_kinds_of_work(mapping, {kind for cell, kind in kinds.items() if cell not in chosen}):
        # Among those, it is a word such as Refund or Expense that needs explaining.
        unclear = [cell for cell, kind in kinds.items() if kind in ("bill", "payment", "refund") and cell not in chosen]
    _ask(mapping, column, unclear, _KIND_CHOICES, inquiry)
    mapping.words[column.header] = {cell: (kind,) for cell, kind in kinds.items() if kind}


def _is_kinds_of_work(mapping: Mapping, kinds: set[str | None]) -> bool:
    return mapping.layout is ORDINARY and field_notions(mapping, "type") == {"type"} and "invoice" not in kinds


def _take_unnamed_kinds(mapping: Mapping) -> None:
    """Whatever its header, a column of words such as Invoice and Quote tells the kind of document."""
    for column in mapping.unmapped():
        if column.header not in mapping.chosen and all_cells(column, lambda cell: key(str(cell)) in meanings("kinds")):
            kinds = {meanings("kinds").get(key(str(cell))) for cell in column.values if len(str(cell)) > 2}
            if kinds & {"invoice", "sale"} and kinds & {"credit_note", "quote", "bill", "payment"}:
                mapping.columns.setdefault("type", [column.header])


def _read_words_to_ignore(mapping: Mapping, inquiry: Inquiry) -> None:
    """These have to be known before the rows are sorted out."""
    if "ignore" in inquiry.choices.statuses.values() and mapping.has("status"):
        column = mapping.column("status")
        ignored = [cell for cell in column.values if _chosen(cell, mapping, inquiry) == "ignore"]
        mapping.words[column.header] = dict.fromkeys(ignored, ("ignore",))


def read_statuses(mapping: Mapping, inquiry: Inquiry) -> None:
    is_payments = mapping.role not in ("invoices", "credits")
    for field in (*STATUS_FIELDS, *FLAG_FIELDS):
        for header in mapping.columns.get(field, ())[:1] if mapping.role != "customers" else ():
            column = mapping.table.column(header)
            words = {cell: _read(mapping, field, cell, inquiry) for cell in column.values if not is_blank(cell)}
            unknown = [cell for cell, found in words.items() if found is None]
            if not (is_payments and mapping.is_store):
                _ask(mapping, column, unknown, _PAYMENT_CHOICES if is_payments else _INVOICE_CHOICES, inquiry)
            mapping.words[header] = {cell: found for cell, found in words.items() if found}
            mapping.is_provisional |= bool(unknown)
    if not is_payments:
        _read_words_among_amounts(mapping)
        _ask_about_contradictions(mapping, inquiry)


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
    if chosen := _chosen(cell, mapping, inquiry):
        return (chosen,)
    found = ("paid",) if field == "payment_status" and is_date(cell) else status_meanings(cell)
    if found is None and (kind := meanings("kinds").get(key(str(cell)))) in ("credit_note", "quote", "refund"):
        return ("draft",) if kind == "quote" else (kind,)
    if field == "chasing":
        return tuple(meaning for meaning in found or () if meaning in (*CHASING_MEANINGS, "uncollectible"))
    if found is None or len(found) > 1:
        return found
    if mapping.role not in ("invoices", "credits"):
        return _of_a_payment(found[0], field)
    meaning = _of_an_invoice(mapping, field, cell, found[0])
    return (meaning,) if meaning else None


def _read_flag(mapping: Mapping, field: str, cell: Cell, inquiry: Inquiry) -> Meanings | None:
    meaning, word = FLAG_FIELDS[field], _chosen(cell, mapping, inquiry) or status_word(cell)
    is_timestamp = isinstance(cell, Number) and cell.value > 20_000
    if word in ("yes", "paid_or_void", meaning) or is_date(cell) or is_timestamp:
        return (meaning,)
    if word == "no" and field in OPPOSITE_FLAGS:
        return (OPPOSITE_FLAGS[field],)
    return () if word in ("no", "open", "issued") or field == "chased" else None


def _of_a_payment(word: str, field: str) -> Meanings | None:
    if word in ("paid", "partial", "cleared", "closed", "issued") or (word == "yes" and field != "status"):
        return ("paid",)
    if word in ("void", "bounced", "reversed", "credited", "draft"):
        return ("bounced",)
    return None


def _of_an_invoice(mapping: Mapping, field: str, cell: Cell, word: str) -> str | None:
    """The meaning of a word that depends on its column, or on what stands beside it."""
    has_amounts = mapping.has("paid", "balance", "payments")
    if field == "clearing":
        return _bounce(mapping, field, cell) if word in ("bounced", "void", "reversed") else "issued"
    if word in ("yes", "no"):
        return {"yes": "paid", "no": "open"}[word] if field == "payment_status" else None
    if word == "cleared":
        return "issued" if has_amounts else "paid" if field == "payment_status" or key(str(cell)) == "cleared" else None
    if word == "bounced":
        return _bounce(mapping, field, cell)
    if word == "submitted":
        return _submitted(mapping, field, cell)
    if word == "paid_or_void":
        return _cancelada(mapping, field, cell)
    if word == "reversed":
        return "credited" if min(field_sizes(mapping, mapping.amount_field or "")) < 0 else "void"
    return "paid" if word == "closed" else word


def _amounts_where(mapping: Mapping, field: str, cell: Cell) -> list[tuple[bool, bool]]:
    """For each row with this word: whether it shows a payment, and whether that is of the whole."""
    rows = zip(
        mapping.column(field).cells, mapping.column("paid_date").cells, size_rows(mapping, "total", "paid"), strict=True
    )
    return [
        (bool(paid) or is_date(day), paid >= total or not paid) for word, day, (total, paid) in rows if word == cell
    ]


def _bounce(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """Beside a part payment, it is not clear whether that is what bounced."""
    if mapping.has("payments"):
        return "open"
    return "bounced" if all(is_whole for _, is_whole in _amounts_where(mapping, field, cell)) else None


def _submitted(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """Sent to the customer in most books, but awaiting approval in Xero's."""
    if any(has_payment for has_payment, _ in _amounts_where(mapping, field, cell)):
        return "sent"
    others = {key(str(other)) for other in mapping.column(field).values}
    return "draft" if others & {"authorised", "awaitingpayment", "approved"} else None


def _cancelada(mapping: Mapping, field: str, cell: Cell) -> str | None:
    """Void in Spain, but paid in much of Latin America."""
    others = set(map(status_word, mapping.column(field).values))
    if "paid" in others or (field == "status" and mapping.has("payment_status")):
        return "void"
    if not mapping.has("paid", "paid_date"):
        return "paid" if "void" in others else None
    shown = {has_payment for has_payment, _ in _amounts_where(mapping, field, cell)}
    return "paid_unless_unpaid" if shown == {True, False} else "paid" if True in shown else "void"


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
