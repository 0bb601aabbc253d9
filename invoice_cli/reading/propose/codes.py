"""Words whose meaning depends on what stands beside them, and columns of kinds under any header."""

from pathlib import PurePath

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.extract.row_words import PAYMENT_KINDS, said_meanings
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.looks import all_cells
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.words import key, kind_word, meanings, status_word
from invoice_cli.reading.words.statuses import DOCUMENT_KINDS, heading_meaning, status_meanings

SIDES = dict.fromkeys(("d", "dr", "debit", "s", "+"), "invoice") | dict.fromkeys(
    ("c", "cr", "credit", "h", "-"), "credit_note"
)


def propose_codes(draft: Draft, inquiry: Inquiry, *, is_alone: bool) -> None:
    if not draft.reading.layout:
        _find_kinds(draft)
    for column in draft.columns("type"):
        if draft.notions("type") != {"type"} and all(str(cell).lower() in SIDES for cell in column.values):
            _say(draft, column, {cell: SIDES[str(cell).lower()] for cell in column.values}, inquiry)
    if not draft.is_of_payments:
        for field in ("status", "payment_status"):
            for column in draft.columns(field):
                found = {cell: _by_context(draft, field, column, cell) for cell in column.values[:100]}
                _say(draft, column, found, inquiry)
    if draft.role == "invoices" and not is_alone:
        # The name has had its say on what kind of table it is, so only a status is taken from it.
        for name in (*draft.table.titles[-2:], draft.table.name or PurePath(draft.table.file).stem):
            if (meaning := heading_meaning(name, has_statuses=draft.has("status"))) not in (None, *DOCUMENT_KINDS):
                draft.change(all_rows=(meaning,))


def _say(draft: Draft, column: Column, found: dict[Cell, str | None], inquiry: Inquiry) -> None:
    said = said_meanings(draft, column.header, inquiry)
    words = {str(cell): (meaning,) for cell, meaning in found.items() if meaning and said(cell) is None}
    draft.change(words=draft.reading.words | {column.header: draft.reading.words.get(column.header, {}) | words})


def _find_kinds(draft: Draft) -> None:
    """Whatever its header, a column of words such as Invoice and Quote, or Bank and Write-off, tells the kind."""
    for column in draft.free_columns():
        if draft.role == "payments" and notions(column.header) & {"method", "type"}:
            words = (key(str(cell)) for cell in column.values)
            if any(meanings("headers").get(word) in PAYMENT_KINDS or status_word(word) == "bounced" for word in words):
                draft.assign("type", *draft.headers("type"), column.header)
        elif draft.role == "invoices" and all_cells(column, kind_word):
            kinds = {kind_word(cell) for cell in column.values if len(str(cell)) > 2}
            if kinds & {"invoice", "sale"} and kinds & set(DOCUMENT_KINDS):
                draft.offer("type", column.header)


def _by_context(draft: Draft, field: str, column: Column, cell: Cell) -> str | None:
    found = status_meanings(cell)
    if found == ("reversed",):
        # If its credit note is in the list too, taking it for void would count that credit against other invoices.
        return "credited" if min(draft.amounts(draft.amount_field)) < 0 else "void"
    if found not in (("submitted",), ("paid_or_void",)):
        return None
    rows = zip(column.cells, draft.amounts("paid"), draft.column("paid_date").cells, strict=True)
    shows_payment = {bool(paid) or is_date(day) for own, paid, day in rows if own == cell}
    others = {key(str(other)) for other in column.values} | set(map(status_word, column.values))
    if found == ("submitted",):  # sent to the customer in most books, but awaiting approval in Xero's
        return (
            "sent"
            if True in shows_payment
            else "draft"
            if others & {"authorised", "awaitingpayment", "approved"}
            else None
        )
    # Cancelada is void in Spain and Mexico, but paid in much of Latin America.
    if others & {"paid", "vigente"} or (field == "status" and draft.has("payment_status")):
        return "void"
    if not draft.has("paid", "paid_date"):
        return "paid" if "void" in others else None
    return "paid_or_void" if len(shows_payment) > 1 else "paid" if True in shows_payment else "void"
