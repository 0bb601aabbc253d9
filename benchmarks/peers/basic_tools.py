"""The two tools of the first design: fetch an invoice, and subtract."""

import json
import os
import pathlib


def get_invoice(invoice_number: str) -> dict:
    """Fetch one invoice."""
    return json.loads(pathlib.Path(os.environ["PEER_STORE"]).read_bytes())[invoice_number]


def calculate_outstanding(total_cents: int, paid_cents: int) -> dict:
    """Total less paid."""
    return {"outstanding": "{}.{:02}".format(*divmod(total_cents - paid_cents, 100))}
