"""Leaves a table with only its records, and accounts for every other row."""

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.doubts import answer
from invoice_cli.reading.fields import AMOUNT_FIELDS
from invoice_cli.reading.formats.table import Number
from invoice_cli.reading.inquiry import Inquiry, ignore_row, keep_row, row_text, rows_text
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.headings import add_headings, add_section_currencies
from invoice_cli.reading.propose.impressions import status_word
from invoice_cli.reading.propose.pages import require_whole_report
from invoice_cli.reading.propose.row_shapes import MAYBE_TOTAL, NOTE, ODD, TOTAL, rows_unlike_records
from invoice_cli.reading.propose.scale import settle_scale
from invoice_cli.reading.propose.totals import check_totals, unlabelled_totals

_OTHER_DOCUMENTS = {"bill": "a supplier's bill", "quote": "a quote, not an invoice", "ignore": "left out, as you chose"}
_MOST_ROW_DOUBTS = 20


def keep_records(mapping: Mapping, inquiry: Inquiry, *, is_alone: bool) -> None:
    """Takes every other row out of the table, and notes why."""
    if mapping.role == "customers" or not len(mapping.table):
        return
    reasons: dict[int, str] = {}
    if not mapping.table.is_json:
        reasons = rows_unlike_records(mapping)
        _settle_odd_rows(mapping, reasons, inquiry)
        check_totals(mapping, [row for row, reason in reasons.items() if reason == TOTAL], set(reasons), inquiry)
        require_whole_report(mapping.table, [row_text(mapping, row) for row in reasons if reasons[row]], inquiry)
        notes = {row: row_text(mapping, row) for row, reason in reasons.items() if reason == NOTE}
        settle_scale(mapping, list(notes.values()), inquiry)
        add_section_currencies(mapping, notes, reasons)
    if mapping.role == "invoices":
        add_headings(mapping, reasons, inquiry, is_alone=is_alone)
    reasons = _other_documents(mapping) | _rows_to_ignore(mapping, inquiry) | reasons
    _settle_struck_rows(mapping, reasons, inquiry)
    _ask_about_merged_amounts(mapping, reasons, inquiry)
    if reasons:
        table = mapping.table
        mapping.left_out += [(table.row_name(row), reason) for row, reason in sorted(reasons.items()) if reason]
        mapping.table = table.take([row for row in range(len(table)) if row not in reasons])


def _settle_odd_rows(mapping: Mapping, reasons: dict[int, str], inquiry: Inquiry) -> None:
    """A row with an amount, but not the marks of an invoice, is a total if it is one."""
    unsure = {row: reasons.pop(row) for row in list(reasons) if reasons[row] in (ODD, MAYBE_TOTAL)}
    reasons |= dict.fromkeys(unlabelled_totals(mapping, set(reasons), list(unsure)), TOTAL)
    odd = [row for row, reason in unsure.items() if reason == ODD and row not in reasons]
    choices = {row: inquiry.choices.answer("row", row_text(mapping, row)) for row in odd}
    reasons |= {row: _OTHER_DOCUMENTS["ignore"] for row in odd if choices[row] != "keep"}
    unsettled = [row for row in odd if choices[row] is None]
    problem = "has an amount but is not like the other rows, and it is not the sum of those above"
    if len(unsettled) > _MOST_ROW_DOUBTS:
        text = f"{row_text(mapping, unsettled[0])!r} {problem}{rows_text(len(unsettled))}"
        for_all = answer("count all such rows", "row", "keep"), answer("leave all such rows out", "row", "ignore")
        inquiry.doubt(mapping.table.row_place(unsettled[0]), text, *for_all)
        return
    for row in unsettled:
        text = f"{row_text(mapping, row)!r} {problem}"
        inquiry.doubt(mapping.table.row_place(row), text, keep_row(mapping, row), ignore_row(mapping, row))


def _rows_to_ignore(mapping: Mapping, inquiry: Inquiry) -> dict[int, str]:
    answers = inquiry.choices.answers
    if not any(question.startswith("row:") for question in answers):
        return {}
    rows = (row for row in range(len(mapping.table)) if answers.get(f"row:{row_text(mapping, row)}") == "ignore")
    return dict.fromkeys(rows, _OTHER_DOCUMENTS["ignore"])


def _settle_struck_rows(mapping: Mapping, reasons: dict[int, str], inquiry: Inquiry) -> None:
    """People strike through what is cancelled, and also what is paid."""
    table = mapping.table
    for row, number in enumerate(table.row_numbers) if table.struck_rows else ():
        if number not in table.struck_rows or row in reasons or _is_closed(mapping, row):
            continue
        choice = inquiry.choices.answer("row", row_text(mapping, row))
        if choice == "ignore":
            reasons[row] = _OTHER_DOCUMENTS["ignore"]
        elif choice is None:
            choices = keep_row(mapping, row), ignore_row(mapping, row)
            inquiry.doubt(mapping.place(row), "this row is struck through", *choices)


def _is_closed(mapping: Mapping, row: int) -> bool:
    total, paid, day = (mapping.cell(field, row) for field in ("total", "paid", "paid_date"))
    is_marked = bool({"void", "paid"} & set(map(status_word, mapping.table.row(row))))
    return is_marked or (paid == total if paid else is_date(day))


def _other_documents(mapping: Mapping) -> dict[int, str]:
    reasons: dict[int, str] = {}
    for header, words in mapping.words.items():
        others = {cell: _OTHER_DOCUMENTS[m] for cell, found in words.items() for m in found if m in _OTHER_DOCUMENTS}
        if others:
            cells = mapping.table.column(header).cells
            reasons |= {row: others[cell] for row, cell in enumerate(cells) if cell in others}
    return reasons


def _ask_about_merged_amounts(mapping: Mapping, reasons: dict[int, str], inquiry: Inquiry) -> None:
    if mapping.table.is_json or not mapping.table.name:
        return
    numbers = list(map(str, mapping.column("number").cells))
    for field in filter(mapping.has, AMOUNT_FIELDS):
        for row, cell in enumerate(mapping.column(field).cells):
            is_merged = isinstance(cell, Number) and cell.is_continued and cell.value
            if is_merged and row not in reasons and (numbers[row] != numbers[row - 1] or not numbers[row]):
                problem = f"one amount under {mapping.header(field)!r} is merged across several invoices"
                inquiry.doubt(mapping.place(row), problem, advice="Give each its own share.")
                mapping.is_provisional = True
                break
