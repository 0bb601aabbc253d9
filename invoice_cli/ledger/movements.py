"""The lines of a statement: everything that moved a customer's balance."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from invoice_cli.ledger.position import NOT_ISSUED, Position
from invoice_cli.ledger.records import Invoice

KINDS = ("invoice", "credit_note", "payment", "credit", "credit_note_used", "write_off")


class Movement(Struct, gc=False):
    date: date | None
    kind: str
    invoice: Invoice
    amount: int  # positive where it adds to what is owed


def movements(positions: Iterable[Position], known_until: date) -> list[Movement]:
    found: list[Movement] = []
    for position in positions:
        invoice, balance = position.invoice, position.balance or 0
        if position.state in NOT_ISSUED:
            continue
        total, is_credit_note = invoice.total_cents, position.state == "credit_note"
        own = [Movement(invoice.issue_date, "invoice", invoice, total)]
        if position.paid or position.credited:
            for kind, entries in (("payment", invoice.all_payments()), ("credit", invoice.credits or ())):
                for entry in entries:
                    if entry.date is None or entry.date <= known_until:
                        own.append(Movement(entry.date, kind, invoice, -entry.amount_cents))
        # A mark of paid or written off closes whatever the entries leave.
        left = (position.paid or 0) + position.credited - total + (balance if is_credit_note else 0)
        if (left and is_credit_note) or (balance > 0 and not position.outstanding and not is_credit_note):
            closed_on = max((movement.date for movement in own if movement.date), default=None)
            own.append(Movement(closed_on, "write_off", invoice, left))
        found += map(_reversed, own) if is_credit_note else own
    return found


def _reversed(movement: Movement) -> Movement:
    """A credit note runs the other way: issuing it lowers the balance, and refunding or applying it undoes that."""
    kind = "credit_note" if movement.kind == "invoice" else "credit_note_used"
    return Movement(movement.date, kind, movement.invoice, -movement.amount)


def order(movement: Movement) -> tuple[date, int, str, int]:
    """By date. Undated invoices and credit notes come first, and other undated movements last."""
    day = movement.date or (date.min if movement.kind in KINDS[:2] else date.max)
    return day, KINDS.index(movement.kind), movement.invoice.invoice_number, movement.amount
