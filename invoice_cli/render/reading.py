"""How the books will be read, for `invoice setup`."""

from collections import Counter
from collections.abc import Collection
from datetime import date

from invoice_cli.layout import TIE, table_lines, wrap
from invoice_cli.ledger.money import Money
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import Ledger
from invoice_cli.ledger.totals import add_up, by_currency
from invoice_cli.reading.mapping import ORDINARY, Mapping
from invoice_cli.reading.reconcile.report import columns_used, taken_for, unused_columns
from invoice_cli.render import screen, terminal
from invoice_cli.text import excerpt

_SAMPLE_ROWS = 3
_UNKNOWN = "unknown"


def show_tables(mappings: list[Mapping]) -> None:
    for mapping in mappings:
        layout = "" if mapping.layout is ORDINARY else f" ({mapping.layout.name})"
        count = len(mapping.table)
        show_wrapped(f"{mapping.table.place}: {taken_for(mapping)}{layout}, {count:,} row{'' if count == 1 else 's'}")
        if mapping.role != "unused":
            rows = [[field, header, _samples(mapping, field)] for field, header in columns_used(mapping).items()]
            _write_table(["Field", "Column", "Values"], rows, name_column=2)
            _write_list("words", _word_readings(mapping))
            _write_list("not used", unused_columns(mapping))
            reasons = Counter(reason for _, reason in mapping.left_out)
            _write_list("left out", [f"{reason} ({count:,})" for reason, count in reasons.items()])
        terminal.write("")


def _samples(mapping: Mapping, field: str) -> str:
    return " | ".join(excerpt(str(cell), 22).replace(" ", TIE) for cell in mapping.column(field).values[:_SAMPLE_ROWS])


def _word_readings(mapping: Mapping) -> list[str]:
    pairs = [(cell, meanings) for words in mapping.words.values() for cell, meanings in words.items()]
    return [f"{excerpt(str(cell), 22)} = {' and '.join(meanings)}" for cell, meanings in pairs]


def _write_list(label: str, items: list[str]) -> None:
    if items:
        show_wrapped(f"  {label}: {excerpt(', '.join(items), 300)}")


def show_wrapped(text: str) -> None:
    screen.show("\n".join(wrap(text, screen.width(), indent="    ")))


def _write_table(
    headings: list[str], rows: list[list[str]], right_aligned: Collection[int] = (), name_column: int | None = None
) -> None:
    screen.show("\n".join(table_lines(headings, rows, right_aligned, screen.width(), name_column=name_column)))


def show_totals(ledger: Ledger, today: date) -> None:
    """Some invoices as they were understood, and totals to compare with the books' own."""
    current = positions(ledger.invoices, today, today)
    samples = current if len(current) <= _SAMPLE_ROWS else [current[0], current[len(current) // 2], current[-1]]
    headings = ["Invoice", "Customer", "Issued", "Due", "Total", "Paid", "Owed", "State"]
    _write_table(headings, list(map(_row, samples)), right_aligned=(4, 5, 6), name_column=1)
    terminal.write(f"\nOn {today}:")
    rows = []
    for currency, members in by_currency(current).items():
        sums = add_up(members)
        is_whole = not ledger.reading.open_items_only
        invoiced = sums.invoiced if is_whole else None
        paid = sums.paid if is_whole and not sums.unknown_paid_count else None
        owed = None if sums.unknown_balance_count else sums.outstanding
        overdue = sums.overdue if sums.knows_overdue else None
        amounts = [_amount(units, currency) for units in (invoiced, paid, owed, overdue, sums.unapplied_credit)]
        rows.append([currency or "none given", f"{sums.count:,}", *amounts])
    headings = ["Currency", "Invoices", "Invoiced", "Paid", "Owed", "Overdue", "Credit"]
    _write_table(headings, rows, right_aligned=range(1, len(headings)))
    terminal.write("")
    for warning in ledger.reading.warnings:
        terminal.warn(warning)


def _row(position: Position) -> list[str]:
    invoice = position.invoice
    days = [str(day or _UNKNOWN) for day in (invoice.issue_date, invoice.due_date)]
    amounts = [_amount(units, invoice.currency) for units in (invoice.total_cents, position.paid, position.outstanding)]
    return [excerpt(invoice.invoice_number, 20), excerpt(invoice.customer or "", 22), *days, *amounts, position.state]


def _amount(units: int | None, currency: str | None) -> str:
    return _UNKNOWN if units is None else Money(units, currency).grouped()
