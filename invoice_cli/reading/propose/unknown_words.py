"""Words whose meaning the user has given, or has to be asked for."""

from invoice_cli.reading.doubts import Choice, examples
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.inquiry import Inquiry, ignore_column, rows_text
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import status_word
from invoice_cli.reading.propose.vocabulary import key
from invoice_cli.text import excerpt

_MOST_WORD_DOUBTS = 12
_AMBIGUITIES = {
    "paid_or_void": "could mean paid or void",
    "submitted": "could mean sent to the customer, or awaiting approval",
    "cleared": "could be said of the work, the invoice or the payment",
    "bounced": "could be said of the amount paid, or of another payment",
}


def chosen_meaning(cell: Cell, mapping: Mapping, inquiry: Inquiry) -> str | None:
    by_key = {key(word): meaning for word, meaning in inquiry.choices.statuses.items()}
    return (mapping.layout.statuses | by_key).get(key(str(cell)))


def ask_about_words(
    mapping: Mapping, column: Column, unknown: list[Cell], labels: dict[str, str], inquiry: Inquiry
) -> None:
    if len(unknown) > _MOST_WORD_DOUBTS:
        problem = f"{column.header!r} has many words whose meaning is not known: {examples(unknown)}"
        inquiry.doubt(mapping.table.place, problem, ignore_column(column.header), advice="Or give each a --status.")
        return
    for cell in unknown:
        word = " ".join(str(cell).split())
        choices = [Choice(label, "status", meaning, word) for meaning, label in labels.items()]
        problem = (
            f"{excerpt(word)!r} {_why_unclear(cell, is_kind='invoice' in labels)}{rows_text(column.cells.count(cell))}"
        )
        place = f"{mapping.place(column.cells.index(cell))}, {column.header}"
        if not any(doubt.choices[:1] == tuple(choices[:1]) for doubt in inquiry.doubts):
            inquiry.doubt(place, problem, *choices, ignore_column(column.header))


def _why_unclear(cell: Cell, *, is_kind: bool) -> str:
    if is_kind:
        return "is not a known kind of document"
    word = status_word(cell)
    return _AMBIGUITIES.get(word, "could mean more than one thing here") if word else "is not a known status"
