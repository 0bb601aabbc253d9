"""The quick way in: a cleanly written store decodes straight into invoices."""

import re
from operator import attrgetter
from typing import Any

import msgspec

from invoice_cli import limits
from invoice_cli.ledger.records import Invoice, Ledger, Reading
from invoice_cli.notation import is_currency_code
from invoice_cli.reading.rules import implied_paid, tracks_payment
from invoice_cli.text import words

STORE_LAYOUT = "invoice store"
STORE_FIELDS = {name.removesuffix("_cents").removeprefix("invoice_"): name for name in Invoice.__struct_fields__}
_MOST_EXTRA_FIELDS = 20


def decode_store(raw: bytes) -> Ledger | None:
    """None for anything unusual. The table reader then reads it tolerantly, or says what is wrong."""
    if (decoded := _decode(raw)) is None:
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


def _decode(raw: bytes) -> dict[str, Invoice] | list[Invoice] | None:
    """Learns the file's own extra fields, such as notes, one failed attempt at a time, and carries them unread."""
    extras: dict[str, str] = {}
    is_lines = bool(re.match(rb"{[^\n]{0,9999}}\r?\n{", raw))
    for _ in range(_MOST_EXTRA_FIELDS):
        fields = [(name, msgspec.Raw, msgspec.Raw()) for name in extras]
        record: Any = msgspec.defstruct("Invoice", fields, bases=(Invoice,), rename=extras) if extras else Invoice
        try:
            if is_lines:
                return msgspec.json.Decoder(record).decode_lines(raw)
            decoded: dict[str, Invoice] | list[Invoice] = msgspec.json.decode(
                raw, type=dict[str, record] | list[record]
            )
            return decoded
        except (ValueError, RecursionError) as error:
            unknown = re.fullmatch(r"Object contains unknown field `(\w+)`(?: - at `\$\[[.\d]+\]`)?", str(error))
            if not unknown or field_meant(unknown[1]):
                return None
            extras[f"extra_{len(extras)}"] = unknown[1]
    return None


def field_meant(name: str) -> str | None:
    """The store's field that another name stands for, or is a slip for."""
    from difflib import get_close_matches

    from invoice_cli.reading.vocabulary import BEARS_ON_BALANCE, DESCRIBES_ONLY, FIELD_OF_HEADER, header_key

    spellings = {header_key(field): field for field in STORE_FIELDS.values()}
    close = get_close_matches(header_key(name), spellings, 1, 0.8)
    meant = spellings[close[0]] if close else STORE_FIELDS.get(FIELD_OF_HEADER.get(header_key(name), ""))
    if (
        not meant
        and BEARS_ON_BALANCE.search(header_key(name))
        and DESCRIBES_ONLY.isdisjoint(set(words(name)) - {"date"})
    ):
        return "paid_cents, payments, credits or status"
    return meant


def _valued_keys(text: bytes) -> int:
    return text.count(b":") - text.count(b"null")
