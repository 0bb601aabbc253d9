"""The two tools that every peer is given."""

import json
import os
import pathlib


def get_invoice(invoice_number: str) -> dict:
    """Fetch one invoice."""
    invoice = json.loads(pathlib.Path(os.environ["PEER_STORE"]).read_bytes())[invoice_number]
    if os.environ.get("PEER_GIVES_BALANCE"):
        invoice["outstanding"] = calculate_outstanding(invoice["total_cents"], invoice["paid_cents"])["outstanding"]
    return invoice


def calculate_outstanding(total_cents: int, paid_cents: int) -> dict:
    """Total less paid."""
    return {"outstanding": "{}.{:02}".format(*divmod(total_cents - paid_cents, 100))}
