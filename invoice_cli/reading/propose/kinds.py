"""Which kind of document each row is, by a column or by the heading that it stands under."""

import re

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.formats.table import Column
from invoice_cli.reading.inquiry import Inquiry
from invoice_cli.reading.mapping import ORDINARY, Mapping, Meanings
from invoice_cli.reading.propose.impressions import (
    all_cells,
    field_notions,
    status_word,
)
from invoice_cli.reading.propose.unknown_words import ask_about_words, chosen_meaning
from invoice_cli.reading.propose.vocabulary import key, meanings

_HEADING_KINDS = {"payments": "payment", "credits": "credit_note"}
SIDES = dict.fromkeys(("d", "dr", "debit", "s", "+"), "invoice") | dict.fromkeys(
    ("c", "cr", "credit", "h", "-"), "credit_note"
)
_KIND_CHOICES = {"invoice": "an invoice", "credit_note": "a credit note", "payment": "a payment", "ignore": "not owed"}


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


def read_kinds(mapping: Mapping, inquiry: Inquiry) -> None:
    """A column headed Type may hold kinds of document, or only kinds of work."""
    _read_words_to_ignore(mapping, inquiry)
    if mapping.role == "invoices" and mapping.layout is ORDINARY and not mapping.has("type"):
        _take_unnamed_kinds(mapping)
    if not mapping.has("type") or mapping.role == "customers":
        return
    column = mapping.column("type")
    if field_notions(mapping, "type") != {"type"} and is_debit_or_credit(column):
        mapping.words[column.header] = {cell: (SIDES[str(cell).lower()],) for cell in column.values}
        return
    cells = [cell for cell in column.values if not is_blank(cell) and cell != column.header]
    chosen = {cell: meaning for cell in cells if (meaning := chosen_meaning(cell, mapping, inquiry))}
    kinds = {cell: chosen.get(cell) or meanings("kinds").get(key(str(cell))) for cell in cells}
    is_payments = mapping.is_of_payments
    if is_payments or "cash" in kinds.values():  # there, "Credit" is a way to pay
        kinds |= {cell: "sale" for cell in cells if key(str(cell)) in ("credit", "cr", "credito")}
    unclear = [cell for cell, kind in kinds.items() if kind is None]
    if mapping.layout.open_items or is_payments:
        unclear = []
    elif unclear and _is_kinds_of_work(mapping, {kind for cell, kind in kinds.items() if cell not in chosen}):
        # Among those, it is a word such as Refund or Expense that needs explaining.
        unclear = [cell for cell, kind in kinds.items() if kind in ("bill", "payment", "refund") and cell not in chosen]
    ask_about_words(mapping, column, unclear, _KIND_CHOICES, inquiry)
    mapping.words[column.header] = {cell: (kind,) for cell, kind in kinds.items() if kind}


def is_debit_or_credit(column: Column) -> bool:
    return all(str(cell).lower() in SIDES for cell in column.values)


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
        ignored = [cell for cell in column.values if chosen_meaning(cell, mapping, inquiry) == "ignore"]
        mapping.words[column.header] = dict.fromkeys(ignored, ("ignore",))
