"""How the books will be read, for `invoice setup`."""

from collections import Counter
from collections.abc import Collection
from datetime import date
from itertools import islice

from invoice_cli.layout import TIE, table_lines, wrap
from invoice_cli.ledger.money import Money
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import Ledger
from invoice_cli.ledger.totals import add_up, by_currency
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.formats.table import Column
from invoice_cli.reading.reconcile.report import taken_for
from invoice_cli.reading.view import View
from invoice_cli.render import screen, terminal
from invoice_cli.text import excerpt

_SAMPLE_ROWS = 3
_NOT_SETTINGS = (
    "name",
    "role",
    "layout",
    "columns",
    "words",
    "series",
    "headers",
    "in_cents",
    "minor_digits",
    "whole_totals",
)
_UNKNOWN = "unknown"


def show_tables(views: list[View]) -> None:
    """Of exports that are read alike, only the first is shown in full."""
    shown: dict[str, int] = {}
    for number, view in enumerate(views, 1):
        layout, count = f" ({view.reading.layout})" if view.reading.layout else "", len(view.table)
        title = f"{view.table.place}: {taken_for(view)}{layout}, {count:,} row{'' if count == 1 else 's'}"
        first = shown.setdefault(repr((view.role, view.reading.columns)), number)
        title = f"{number}. {title}" if len(views) > 1 else title
        if view.reading.columns and first != number:
            show_wrapped(f"{title}, read as {first} is")
            continue
        show_wrapped(title)
        if view.role != "ignore" and view.reading.columns:
            _show_reading(view)
        terminal.write("")


def show_columns(view: View, columns: list[Column]) -> None:
    letters = view.letters
    rows = [[f"{letters[column.header]} {excerpt(column.header, 30)}", _samples(column)] for column in columns]
    _write_table(["Column", "Values"], rows, name_column=1)


def _show_reading(view: View) -> None:
    letters = view.letters
    rows = [
        [field, f"{letters.get(column.header, '')} {excerpt(column.header, 30)}".strip(), _samples(column)]
        for field in view.reading.columns
        for column in view.columns(field)
        if field != "ignore"
    ]
    _write_table(["Field", "Column", "Values"], rows, name_column=2)
    for header, words in view.words.items():
        named = {"a date" if is_date(cell) else excerpt(str(cell), 22): found for cell, found in words.items()}
        meant = [f"{word} = {' and '.join(found)}" for word, found in islice(named.items(), 20) if found]
        _write_list(excerpt(header, 30), meant if header not in view.headers("number") else [])
    if len(view.series) > 1:
        _write_list("series", [f"{letters} = {meaning}" for letters, meaning in view.series.items()])
    settings = view.reading.as_entry() | {"date_order": view.date_order, "decimal": view.decimal}
    shown = {name: value for name, value in settings.items() if value and name not in _NOT_SETTINGS}
    shown |= {name: "+".join(value) for name, value in shown.items() if isinstance(value, list | tuple)}
    _write_list("read with", [f"{name} = {value}" for name, value in shown.items()])
    unused = [column for column in (*view.unnamed_columns(), *view.columns("ignore")) if not column.is_empty]
    _write_list("not used", [f"{letters[column.header]} {excerpt(column.header, 30)}" for column in unused[:100]])
    reasons = Counter(reason for _, reason in view.left_out)
    _write_list("left out", [f"{reason} ({count:,})" for reason, count in reasons.items()])


def _samples(column: Column) -> str:
    return " | ".join(excerpt(str(cell), 22).replace(" ", TIE) for cell in column.values[:_SAMPLE_ROWS])


def _write_list(label: str, items: list[str]) -> None:
    if items:
        show_wrapped(f"  {label}: {excerpt(', '.join(items), 1200)}")


def show_wrapped(text: str) -> None:
    screen.show("\n".join(wrap(text, screen.width(), indent="    ")))


def _write_table(
    headings: list[str], rows: list[list[str]], right_aligned: Collection[int] = (), name_column: int | None = None
) -> None:
    screen.show("\n".join(table_lines(headings, rows, right_aligned, screen.width(), name_column=name_column)))


def show_totals(ledger: Ledger, today: date, deposits: list[Money]) -> None:
    """Some invoices as they were understood, and totals to compare with the books' own."""
    current = positions(ledger.invoices, today, today)
    samples = current if len(current) <= _SAMPLE_ROWS else [current[0], current[len(current) // 2], current[-1]]
    headings = ["Invoice", "Customer", "Issued", "Due", "Total", "Paid", "Owed", "State"]
    _write_table(headings, list(map(_row, samples)), right_aligned=(4, 5, 6), name_column=1)
    terminal.write(f"\nOn {today}:")
    rows, after_credit = [], []
    for currency, members in by_currency(current).items():
        sums = add_up(members)
        is_whole = not ledger.reading.open_items_only
        invoiced = sums.invoiced if is_whole else None
        paid = sums.paid if is_whole and not sums.unknown_paid_count else None
        owed = None if sums.unknown_balance_count else sums.outstanding
        overdue = sums.overdue if sums.knows_overdue else None
        credit = sums.unapplied_credit + sums.overpaid
        net = None if owed is None else sums.net
        amounts = [_amount(units, currency) for units in (invoiced, paid, owed, overdue, credit, net)]
        if is_whole and sums.credit_note_total:
            rest = _amount(sums.invoiced - sums.credit_note_total, currency)
            after_credit.append(f"Invoiced less credit notes: {rest} {currency or ''}".strip())
        rows.append([currency or "none given", f"{sums.count:,}", *amounts])
    headings = ["Currency", "Invoices", "Invoiced", "Paid", "Owed", "Overdue", "Credit", "Net"]
    _write_table(headings, rows, right_aligned=range(1, len(headings)))
    for line in after_credit:
        terminal.write(line)
    for currency in dict.fromkeys(deposit.currency for deposit in deposits):
        units = [deposit.units for deposit in deposits if deposit.currency == currency]
        total = f"{_amount(sum(units), currency)} {currency or ''}".strip()
        terminal.write(f"Deposits in the statements: {len(units):,}, which come to {total}.")
    terminal.write("")
    for warning in ledger.reading.warnings:
        if "describe_ledger" not in warning:  # what is left out has just been listed
            terminal.warn(warning)


def _row(position: Position) -> list[str]:
    invoice = position.invoice
    days = [str(day or _UNKNOWN) for day in (invoice.issue_date, invoice.due_date)]
    amounts = [_amount(units, invoice.currency) for units in (invoice.total_cents, position.paid, position.outstanding)]
    return [excerpt(invoice.invoice_number, 20), excerpt(invoice.customer or "", 22), *days, *amounts, position.state]


def _amount(units: int | None, currency: str | None) -> str:
    return _UNKNOWN if units is None else Money(units, currency).grouped()
