"""Among payments, a Type or a Method may say that no money came: it was written off, credited or paid back."""

from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.inquiry import Inquiry
from invoice_cli.reading.mapping import ORDINARY, Mapping
from invoice_cli.reading.propose.impressions import field_amounts, notions, status_word
from invoice_cli.reading.propose.unknown_words import ask_about_words, chosen_meaning
from invoice_cli.reading.propose.vocabulary import key, meanings

# What a whole cell is in the header words, and what that makes its row.
_KINDS = {"write_off": "uncollectible", "credit_note": "credit_note", "refund": "refund"}
_UNCLEAR = {"bounced", "void", "deduction", "withholding", "price_part"}
_GOING_OUT = {"out", "outgoing", "paidout", "moneyout"}
_CHOICES = {
    "payment": "money received",
    "credit_note": "taken off the invoice",
    "uncollectible": "written off",
    "refund": "money paid back",
    "void": "a payment that failed",
}


def read_payment_kinds(mapping: Mapping, inquiry: Inquiry) -> None:
    if mapping.role != "payments" or mapping.layout is not ORDINARY:
        return
    columns = [
        c for c in mapping.unmapped() if notions(c.header) & {"method", "type"} and c.header not in mapping.chosen
    ]
    if mapping.has("type"):
        columns.append(mapping.column("type"))
    for column in columns:
        _read_column(mapping, column, inquiry)


def _read_column(mapping: Mapping, column: Column, inquiry: Inquiry) -> None:
    unclear = []
    for cell in column.values:
        notion = meanings("headers").get(key(str(cell)), "")
        if notion not in _KINDS and not _may_not_be_money_in(cell):
            continue
        if kind := chosen_meaning(cell, mapping, inquiry) or _KINDS.get(notion):
            mapping.words.setdefault(column.header, {})[cell] = (kind,)
        elif not _is_always_negative(mapping, column, cell):
            unclear.append(cell)
    ask_about_words(mapping, column, unclear, _CHOICES, inquiry)


def _may_not_be_money_in(cell: Cell) -> bool:
    word = key(str(cell))
    return meanings("headers").get(word) in _UNCLEAR or status_word(cell) == "bounced" or word in _GOING_OUT


def _is_always_negative(mapping: Mapping, column: Column, cell: Cell) -> bool:
    """Then the sign has said that the money went back."""
    rows = zip(column.cells, field_amounts(mapping, "paid"), strict=True)
    return not mapping.is_negated and all(amount < 0 for word, amount in rows if word == cell)
