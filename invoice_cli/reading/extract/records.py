"""Leaves a table with only its records, and accounts for every other row."""

from collections import defaultdict

from invoice_cli.reading.cells.amounts import currency_shown, parse_amount
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.checks.pages import require_whole_report
from invoice_cli.reading.checks.remarks import read_remarks
from invoice_cli.reading.checks.sums import (
    are_customer_totals,
    check_running_balance,
    check_total_rows,
    unlabelled_totals,
)
from invoice_cli.reading.checks.swapped_dates import mend_swapped_dates
from invoice_cli.reading.extract.headings import add_headings
from invoice_cli.reading.extract.row_shapes import INCOMPLETE, MAYBE_TOTAL, NOTE, ODD, TOTAL, rows_unlike_records
from invoice_cli.reading.extract.row_words import read_meanings
from invoice_cli.reading.extract.series import read_series
from invoice_cli.reading.extract.transactions import split_off_payments
from invoice_cli.reading.fields import AMOUNT_FIELDS
from invoice_cli.reading.formats.table import Cell, CellError, Fault, Number
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import AS_CHOSEN
from invoice_cli.reading.view import LINE_AMOUNT, MADE_HEADERS, View
from invoice_cli.reading.words import status_word

_OTHER_DOCUMENTS = {"bill": "a supplier's bill", "quote": "a quote, not an invoice", "ignore": AS_CHOSEN}
_STRUCK = "struck through"


def read_records(view: View, inquiry: Inquiry) -> View | None:
    """Returns any payments that stood among the invoices, as a table of their own."""
    keep_records(view, inquiry)
    read_meanings(view, inquiry)
    if view.role == "customers":
        return None
    mend_swapped_dates(view, inquiry)
    read_series(view, inquiry)
    _leave_out(view, _other_documents(view) | _rows_to_ignore(view, inquiry) | _struck_rows(view, inquiry))
    read_remarks(view, inquiry)
    _ask_about_merged_amounts(view, inquiry)
    return split_off_payments(view, inquiry)


def add_made_columns(view: View) -> None:
    """Those that its reading names, and the file does not have."""
    named = [*view.headers(*view.reading.columns), *view.reading.requires, *view.reading.words]
    for header in filter(named.__contains__, MADE_HEADERS):
        view.add_column(header, [""] * len(view.table))  # until the headings are known
    if LINE_AMOUNT in named:
        quantities, prices = view.column("quantity").cells, view.column("unit_price").cells
        view.add_column(LINE_AMOUNT, list(map(_product, quantities, prices)))


def keep_records(view: View, inquiry: Inquiry) -> dict[int, str]:
    """Takes out the headings, totals and the like, and returns what each of those rows was."""
    if view.table.is_json or view.role == "customers" or not view.amount_field:
        return {}
    reasons = rows_unlike_records(view)
    _sort_odd_rows(view, reasons, inquiry)
    check_total_rows(
        view, {row: why == TOTAL for row, why in reasons.items() if why in (TOTAL, INCOMPLETE)}, set(reasons), inquiry
    )
    check_running_balance(view, set(reasons), inquiry)
    require_whole_report(view, [view.row_text(row) for row, reason in reasons.items() if reason], inquiry)
    notes = {row: view.row_text(row) for row, reason in reasons.items() if reason == NOTE}
    view.notes = list(notes.values())
    add_headings(view, notes, set(reasons), inquiry)
    _leave_out(view, reasons)
    return reasons


def _leave_out(view: View, reasons: dict[int, str]) -> None:
    if reasons:
        view.left_out += [(view.table.row_name(row), reason) for row, reason in sorted(reasons.items()) if reason]
        view.keep_rows([row for row in range(len(view.table)) if row not in reasons])


def _product(quantity: Cell, price: Cell) -> Cell:
    if not quantity and not price:
        return ""
    try:
        return Number(parse_amount(quantity).value(None) * parse_amount(price).value(None), currency_shown(price))
    except CellError:
        return Fault(f"{quantity} x {price}", "cannot be multiplied")


def _sort_odd_rows(view: View, reasons: dict[int, str], inquiry: Inquiry) -> None:
    """A row with an amount, but not the marks of an invoice, is a total if it is one."""
    unsure = {row: reasons.pop(row) for row in list(reasons) if reasons[row] in (ODD, MAYBE_TOTAL)}
    reasons |= dict.fromkeys(unlabelled_totals(view, set(reasons), list(unsure)), TOTAL)
    marks = view.columns("number", "customer", "issue_date", view.amount_field)
    unanswered, further = defaultdict(list), []
    for row in (row for row, reason in unsure.items() if reason == ODD and row not in reasons):
        lacks = " or ".join(column.header for column in marks if not column.cells[row]) or "date"
        choice = inquiry.choices.answer("row", view.row_text(row)) or inquiry.choices.answer("row", f"no {lacks}")
        if choice == "above" and view.has("number"):
            further.append(row)
        elif choice != "keep":
            reasons[row] = AS_CHOSEN if choice else "in doubt"
        if choice is None:
            unanswered[lacks].append(row)
    for lacks, rows in unanswered.items():
        if are_customer_totals(view, set(reasons), rows):
            reasons |= dict.fromkeys(rows, TOTAL)
            continue
        are_payments = view.has("number") and not view.cell(view.amount_field, rows[0]) and view.cell("paid", rows[0])
        kind, above = "odd-rows" if len(rows) > 1 or are_payments else "odd-row", "above" if are_payments else None
        place, text = view.table.row_place(rows[0]), view.row_text(rows[0])
        are_lines = view.has("number") and not are_payments and rows[0] and not view.cell("number", rows[0])
        lines = "above" if are_lines else None
        inquiry.ask(kind, view, place, count=len(rows), row=text, lacks=lacks, further=above, lines=lines)
    if further:
        numbers = list(view.column("number").cells)
        for row in further:
            numbers[row] = numbers[row - 1] if row else ""
        view.add_column(view.header("number"), numbers)


def _other_documents(view: View) -> dict[int, str]:
    reasons: dict[int, str] = {}
    for header, words in view.words.items():
        if others := {
            cell: _OTHER_DOCUMENTS[m] for cell, found in words.items() for m in found if m in _OTHER_DOCUMENTS
        }:
            reasons |= {row: others[cell] for row, cell in enumerate(view.table.column(header).cells) if cell in others}
    return reasons


def _rows_to_ignore(view: View, inquiry: Inquiry) -> dict[int, str]:
    ignored = {
        name[4:] for name, choice in inquiry.choices.answers.items() if name[:4] == "row:" and choice == "ignore"
    }
    if not ignored or not view.amount_field:
        return {}
    amounts = view.column(view.amount_field)
    drops_blanks = f"blank {amounts.header}" in ignored
    rows = (
        row for row, cell in enumerate(amounts.cells) if (drops_blanks and not cell) or view.row_text(row) in ignored
    )
    return dict.fromkeys(rows, AS_CHOSEN)


def _struck_rows(view: View, inquiry: Inquiry) -> dict[int, str]:
    """People strike through what is cancelled, and also what is paid."""
    table, answer, choices = view.table, inquiry.choices.answer, {}
    if table.struck_rows:
        for row, number in enumerate(table.row_numbers):
            if number in table.struck_rows and not _is_closed(view, row):
                choices[row] = answer("row", view.row_text(row)) or answer("row", _STRUCK)
    if rows := [row for row, choice in choices.items() if choice is None]:
        subject = _STRUCK if len(rows) > 1 else view.row_text(rows[0])
        inquiry.ask("struck-rows", view, view.place(rows[0]), count=len(rows), row=subject)
    return {row: AS_CHOSEN for row, choice in choices.items() if choice == "ignore"}


def _is_closed(view: View, row: int) -> bool:
    total, paid, day = (view.cell(field, row) for field in ("total", "paid", "paid_date"))
    is_marked = bool({"void", "paid"} & set(map(status_word, view.table.row(row))))
    return is_marked or (paid == total if paid else is_date(day))


def _ask_about_merged_amounts(view: View, inquiry: Inquiry) -> None:
    if not view.table.has_merged_cells:
        return
    numbers = view.column("number").cells
    for column in view.columns(*AMOUNT_FIELDS):
        for row, cell in enumerate(column.cells):
            is_merged = isinstance(cell, Number) and cell.is_continued and cell.value
            if is_merged and (str(numbers[row]) != str(numbers[row - 1]) or not numbers[row]):
                inquiry.ask("merged-amount", view, view.place(row), header=column.header)
                break
