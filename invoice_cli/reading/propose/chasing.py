"""Columns that change no figure, but say whether a letter may go. Where they are unclear, the letter waits."""

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.formats.table import Column, written_header
from invoice_cli.reading.looks import all_cells
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions
from invoice_cli.reading.propose.kinds import is_yes_or_no, kind_of
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.words import key, meanings, phrases, status_word

# With one of these in its header, text is known to be something other than a note.
_NOT_OF_NOTES = set(
    """address email phone name contact customer company supplier id number ref order description line topic measure
    currency terms type unit quantity bank language""".split()
)


def may_be_notes(column: Column, *, is_of_customers: bool = False) -> bool:
    """In any language: words that only some rows have, under a header that does not say what else they are."""
    named = notions(column.header)
    if kind_of(column) not in ("text", "codes") or "credit_note" in named:
        return False
    if "notes" in named:
        return True
    is_sparse = 2 * sum(map(bool, column.cells)) <= len(column.cells) if is_of_customers else column.has_blanks
    is_free = "reminder" in named or any(map(_is_prose, map(str, column.values[:200])))
    is_a_place = not {"street", "place"}.isdisjoint(phrases("address", column.header))
    return is_sparse and is_free and not named & _NOT_OF_NOTES and not is_a_place


def _is_prose(text: str) -> bool:
    return " " in text or (len(text) > 24 and not text.isascii())  # some scripts have no spaces


def propose_chasing(draft: Draft, inquiry: Inquiry) -> None:
    if draft.role not in ("invoices", "customers"):
        return
    columns = [
        c for c in (*draft.free_columns(), *draft.columns("chased", "last_reminder")) if c.header not in draft.chosen
    ]
    columns.sort(key=draft.table.columns.index)
    rounds = [column.header for column in columns if _is_a_round(column)]
    if len(rounds) > 1 and "last_reminder" not in draft.said.columns:
        draft.assign("last_reminder", *rounds)
    for column in columns:
        if meanings("chasing").get(key(written_header(column.header))) == "to_chase" and all_cells(
            column, is_yes_or_no
        ):
            draft.move(column.header, "may_chase")
            if "no" in map(status_word, column.values):
                inquiry.ask("chase-or-chased", draft, header=column.header)


def _is_a_round(column: Column) -> bool:
    """Such as 2nd Reminder, with the day on which it went."""
    named = notions(column.header)
    is_counted = any(meaning in ("numeral", "1", "2", "3") for meaning in phrases("chasing", column.header))
    is_dated = column.is_empty or all_cells(column, is_date)
    return is_counted and is_dated and bool(named & {"reminder", "chased"}) and not named & {"measure", "due"}
