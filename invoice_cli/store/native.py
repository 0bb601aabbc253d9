"""The quick way in: a cleanly written store decodes straight into invoices."""

from operator import attrgetter

import msgspec

from invoice_cli import limits
from invoice_cli.ledger.records import Invoice, Ledger, Reading
from invoice_cli.notation import is_currency_code
from invoice_cli.store.rules import implied_paid, tracks_payment

STORE_LAYOUT = "invoice store"


def decode_store(raw: bytes) -> Ledger | None:
    """None for anything unusual. The table reader then reads it tolerantly, or says what is wrong."""
    try:
        decoded = msgspec.json.decode(raw, type=dict[str, Invoice] | list[Invoice])
    except (ValueError, RecursionError):
        return None
    # A repeated key is silently dropped in decoding, so the file would have more colons than its copy.
    if _valued_keys(raw) != _valued_keys(msgspec.json.encode(decoded)):
        return None

    if isinstance(decoded, dict):
        invoices = list(decoded.values())
        for number, invoice in decoded.items():
            if invoice.invoice_number and invoice.invoice_number != number:
                return None
            invoice.invoice_number = number
    else:
        invoices = decoded
    numbers = list(map(attrgetter("invoice_number"), invoices))
    if not all(numbers) or list(map(str.strip, numbers)) != numbers:
        return None
    if max(map(len, numbers), default=0) > limits.NAME_CHARS:
        return None
    if isinstance(decoded, list) and len(set(numbers)) < len(numbers):
        return None
    if not all(c is None or is_currency_code(c) for c in set(map(attrgetter("currency"), invoices))):
        return None

    unstated = [invoice for invoice in invoices if invoice.paid_cents is None and not invoice.payments]
    tracked = bool(unstated) and any(
        i.paid_cents is not None or i.payments is not None or tracks_payment(i.status) for i in invoices
    )
    for invoice in unstated:
        invoice.paid_cents, invoice.payments = implied_paid(invoice, tracked=tracked), None
    return Ledger(invoices, Reading(STORE_LAYOUT))


def _valued_keys(text: bytes) -> int:
    return text.count(b":") - text.count(b"null")
