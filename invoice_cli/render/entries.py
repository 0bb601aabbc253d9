"""Entries of the log, as a table or as JSON."""

from collections.abc import Sequence
from typing import Any

from invoice_cli import layout
from invoice_cli.errors import listed
from invoice_cli.ledger.money import Money
from invoice_cli.ledger.records import Ledger
from invoice_cli.log.entries import LogEntry, customer_in, fits, invoices_in
from invoice_cli.render import screen

_EVENTS = {
    "draft": "Draft waiting: {tone}",
    "sent": "Sent: {tone}, pay by {until}",
    "note": "Note",
    "promise": "Promised to pay by {until}",
    "dispute": "Disputed",
    "hold": "On hold{hold}",
    "clear": "Cleared",
    "payment": "Deposit kept",
    "rejected": "Deposit rejected",
    "reversed": "Deposit taken back by the bank",
    "checked": "Deposit checked",
}


def entry_json(entry: LogEntry, ledger: Ledger) -> dict[str, Any]:
    """Names and numbers are as the books now have them, or else as they were."""
    deposit = entry.deposit
    return {
        "id": entry.id,
        "date": str(entry.date),
        "kind": entry.kind,
        "customer": customer_in(entry, ledger) or entry.customer,
        "invoice_numbers": _numbers(entry, ledger),
        "text": entry.text or None,
        "tone": entry.tone,
        "until": entry.until and str(entry.until),
        "deposit": deposit
        and {
            "id": entry.token,
            "date": str(deposit.date),
            "amount": str(Money(deposit.amount, deposit.currency)),
            "currency": deposit.currency,
        },
        "fits_the_books": fits(entry, ledger),
    }


def show_entries(entries: Sequence[LogEntry], heading: str = "", ledger: Ledger | None = None) -> None:
    rows = []
    for entry in entries:
        event = _EVENTS[entry.kind].format(
            tone=entry.tone, until=entry.until, hold=f" until {entry.until}" * bool(entry.until)
        )
        customer = (ledger and customer_in(entry, ledger)) or entry.customer or ""
        rows.append([str(entry.id), str(entry.date), layout.one_line(customer), event])
        rows += [["    " + layout.one_line(" ".join(line.split()))] for line in _details(entry, ledger) if line]
    table = layout.table_lines(["ID", "Date", "Customer", "What"], rows, [0], screen.width(), name_column=2)
    screen.show("\n".join([heading, "", *table] if heading else table))


def _details(entry: LogEntry, ledger: Ledger | None) -> list[str]:
    numbers = listed(_numbers(entry, ledger))
    if entry.is_on_customer and entry.kind in ("note", "hold", "clear"):
        numbers = ""
    if deposit := entry.deposit:
        amount = Money(deposit.amount, deposit.currency).with_currency()
        lines = [f"{amount} on {deposit.date} ({entry.token})" + (f", for {numbers}" if numbers else "")]
    elif entry.tone:
        lines = [" for ".join(filter(None, [entry.text, numbers]))]
    else:
        lines = [": ".join(filter(None, [numbers, entry.text]))]
    read = "Boilerplate, as" if entry.is_boilerplate else "Read,"
    lines += [f"{read} on {subject.number}: {subject.note}" for subject in entry.subjects if subject.note]
    return lines if not ledger or fits(entry, ledger) else [*lines, "This no longer fits the books."]


def _numbers(entry: LogEntry, ledger: Ledger | None) -> list[str]:
    now = {subject.key: invoice.invoice_number for subject, invoice in invoices_in(entry, ledger)} if ledger else {}
    return [now.get(subject.key, subject.number) for subject in entry.subjects]
