"""The lines of a statement: everything that moved a customer's balance."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from invoice_cli.ledger.position import NOT_ISSUED, Position
from invoice_cli.ledger.records import Invoice

# In the order that they take within a day.
KINDS = ("invoice", "debit", "credit_note", "payment", "refund", "credit", "credit_note_used", "write_off")
_APPLYING = ("credit_note_used", "credit")
_RANK = {kind: rank for rank, kind in enumerate(KINDS)}


class Movement(Struct, gc=False):
    date: date | None
    kind: str
    invoice: Invoice
    amount: int  # positive where it adds to what is owed


def movements(positions: Iterable[Position], known_until: date) -> list[Movement]:
    found: list[Movement] = []
    for position in positions:
        if position.state in NOT_ISSUED:
            continue
        own = _entries(position, known_until)
        if left := _closed_by_a_mark(position):
            closed_on = max((movement.date for movement in own if movement.date), default=None)
            own.append(Movement(closed_on, "write_off", position.invoice, -left))
        found += map(_reversed, own) if position.state == "credit_note" else own
    return _without_applications(found)


def _without_applications(found: list[Movement]) -> list[Movement]:
    """Applying a credit note moves nothing: it comes off an invoice and, that same day, off the note."""

    def mark(movement: Movement) -> tuple[object, ...]:
        return movement.invoice.customer, movement.date, abs(movement.amount)

    used, credits = (Counter(mark(one) for one in found if one.kind == kind) for kind in _APPLYING)
    paired = Counter({(kind, pair): count for pair, count in (used & credits).items() for kind in _APPLYING})
    if not paired:
        return found
    kept = []
    for movement in found:
        if paired[movement.kind, mark(movement)]:
            paired[movement.kind, mark(movement)] -= 1
        else:
            kept.append(movement)
    return kept


def _entries(position: Position, known_until: date) -> list[Movement]:
    invoice = position.invoice
    own = [] if invoice.is_debit else [Movement(invoice.issue_date, "invoice", invoice, invoice.total_cents)]
    for entry in invoice.all_payments():
        if entry.date is None or entry.date <= known_until:
            kind = "payment" if entry.amount_cents >= 0 else "refund"
            own.append(Movement(entry.date, kind, invoice, -entry.amount_cents))
    for entry in invoice.credits or ():
        if entry.date is None or entry.date <= known_until:
            kind = "credit" if entry.amount_cents >= 0 else "debit"
            own.append(Movement(entry.date, kind, invoice, -entry.amount_cents))
    return own


def _closed_by_a_mark(position: Position) -> int:
    """What the entries leave, but is no longer owed because it is marked paid or written off."""
    left = position.invoice.total_cents - (position.paid or 0) - position.credited
    if position.state == "credit_note":
        return left - (position.balance or 0)
    return max(0, left - (position.outstanding or 0))


def _reversed(movement: Movement) -> Movement:
    """A credit note runs the other way: issuing it lowers the balance, and refunding or applying it undoes that."""
    kind = "credit_note" if movement.kind == "invoice" else "credit_note_used"
    return Movement(movement.date, kind, movement.invoice, -movement.amount)


def order(movement: Movement) -> tuple[date, int, str, int]:
    """By date. Undated invoices, debits and credit notes come first, and other undated movements last."""
    day = movement.date or (date.min if movement.kind in ("invoice", "debit", "credit_note") else date.max)
    return day, _RANK[movement.kind], movement.invoice.invoice_number, movement.amount
