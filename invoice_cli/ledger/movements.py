"""The lines of a statement: everything that moved a customer's balance."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from invoice_cli.ledger.position import NOT_ISSUED, Position
from invoice_cli.ledger.records import Invoice

KINDS = ("invoice", "credit_note", "payment", "credit", "write_off")


class Movement(Struct, gc=False):
    date: date | None
    kind: str
    invoice: Invoice
    amount: int  # positive where it adds to what is owed


def movements(positions: Iterable[Position], known_until: date) -> list[Movement]:
    """In date order. Undated invoices come first, and other undated movements last."""
    found = []
    for position in positions:
        invoice, balance = position.invoice, position.balance or 0
        if position.state in NOT_ISSUED:
            continue
        if position.state == "credit_note":
            if balance:
                found.append(Movement(invoice.issue_date, "credit_note", invoice, -balance))
            continue
        own = [Movement(invoice.issue_date, "invoice", invoice, invoice.total_cents)]
        for kind, entries in (("payment", invoice.all_payments()), ("credit", invoice.credits or ())):
            for entry in entries:
                if entry.date is None or entry.date <= known_until:
                    own.append(Movement(entry.date, kind, invoice, -entry.amount_cents))
        if balance > 0 and not position.outstanding:
            closed_on = max((movement.date for movement in own if movement.date), default=None)
            own.append(Movement(closed_on, "write_off", invoice, -balance))
        found += own
    found.sort(key=_order)
    return found


def _order(movement: Movement) -> tuple[date, int, str, int]:
    day = movement.date or (date.min if movement.kind == "invoice" else date.max)
    return day, KINDS.index(movement.kind), movement.invoice.invoice_number, movement.amount
