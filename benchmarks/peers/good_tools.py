"""Tools that answer each question in one call, as ours do. They are spared our reading checks and wide schemas."""

import datetime
import json
import os
import pathlib


def _open_invoices():
    today = datetime.date.fromisoformat(os.environ["INVOICE_CLI_TODAY"])
    for number, invoice in json.loads(pathlib.Path(os.environ["PEER_STORE"]).read_bytes()).items():
        if invoice["status"] in ("open", "partial") and "type" not in invoice:
            credited = sum(credit["amount_cents"] for credit in invoice.get("credits", ()))
            left = invoice["total_cents"] - invoice["paid_cents"] - credited
            days = (today - datetime.date.fromisoformat(invoice["due_date"])).days
            yield invoice | {"invoice_number": number, "left": left, "days_overdue": max(0, days)}


def _row(invoice):
    digits = {"JPY": 0, "KWD": 3}.get(invoice["currency"], 2)
    return invoice | {"outstanding": f"{invoice['left'] / 10**digits:.{digits}f}"}


def _sums(invoices, *keys):
    sums = {}
    for invoice in invoices:
        group = sums.setdefault(tuple(invoice[key] for key in keys), {key: invoice[key] for key in keys} | {"left": 0})
        group["left"] += invoice["left"]
    return sorted(map(_row, sums.values()), key=lambda row: -row["left"])


def get_invoice(invoice_number: str) -> dict:
    """One open invoice, with its balance."""
    return next(_row(invoice) for invoice in _open_invoices() if invoice["invoice_number"] == invoice_number)


def list_invoices(state: list[str]) -> dict:
    """Open or overdue invoices, with their totals."""
    invoices = [invoice for invoice in _open_invoices() if invoice["days_overdue"] or "open" in state]
    return {"invoices": list(map(_row, invoices)), "totals": _sums(invoices, "currency")}


def summarize(group_by: str, limit: int) -> dict:
    """The largest balances in each currency."""
    rows = _sums(_open_invoices(), "currency", group_by)
    return {code: [row for row in rows if row["currency"] == code][:limit] for code in {r["currency"] for r in rows}}


def aging(limit: int) -> dict:
    """Who owes most."""
    return summarize("customer", limit)
