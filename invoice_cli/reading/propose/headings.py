"""What a heading or a sheet's name says, such as Paid or Credit notes, is true of the rows under it."""

import re
from dataclasses import replace
from pathlib import PurePath

from invoice_cli.reading.doubts import answer
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.inquiry import Inquiry, row_text, rows_text, table_choice
from invoice_cli.reading.mapping import HEADING, SECTION_CURRENCY, Mapping
from invoice_cli.reading.propose.impressions import has_digit, is_month
from invoice_cli.reading.propose.kinds import heading_meanings
from invoice_cli.reading.propose.notations import currency_of_titles
from invoice_cli.reading.propose.row_shapes import NOTE, TOTAL
from invoice_cli.reading.propose.vocabulary import currency_in_title, read_header

_KINDS = {"credit_note", "payment", "bill", "quote"}


def add_headings(mapping: Mapping, reasons: dict[int, str], inquiry: Inquiry, *, is_alone: bool) -> None:
    """They become one more column. `reasons` has the rows that are not records."""
    notes = {row: row_text(mapping, row) for row, reason in reasons.items() if reason == NOTE}
    overall = "" if is_alone else _telling_name(mapping)
    telling = {row: text for row, text in notes.items() if _heads_a_section(mapping, row, reasons, inquiry)}
    if overall or telling:
        column = _add_column(mapping, HEADING, _section_starts(notes, telling, overall), overall)
        mapping.words[HEADING] = {cell: heading_meanings(str(cell), mapping) for cell in column.values}
    elif not mapping.has("customer") and _each_has_its_total(mapping, reasons, set(notes.values())):
        _add_column(mapping, HEADING, notes, "")
        mapping.columns["customer"] = [HEADING]


def add_section_currencies(mapping: Mapping, notes: dict[int, str], reasons: dict[int, str]) -> None:
    """A heading such as "USD invoices" gives the currency of the rows under it."""
    starts = {}
    for row, text in notes.items():
        currency = currency_in_title(text) or read_header(f" {text}").currency
        is_set_off = row == 0 or row - 1 in reasons or row + 1 in reasons
        is_bare = read_header(f" {text}").notions <= {"invoice", "amount", "currency", "customer"}
        has_rows = any(later not in reasons for later in range(row + 1, len(mapping.table)))
        if currency and has_rows and not has_digit(re.sub(r"20\d\d", "", text)) and (is_set_off or is_bare):
            starts[row] = currency
    if starts and not mapping.has("currency"):
        _add_column(mapping, SECTION_CURRENCY, starts, currency_of_titles(mapping.table) or "")
        mapping.columns["currency"] = [SECTION_CURRENCY]


def settle_blank_customers(mapping: Mapping, inquiry: Inquiry) -> None:
    """A list grouped by customer may give each name only on its first row."""
    names, numbers = mapping.column("customer"), mapping.column("number")
    if mapping.table.is_json or names is not mapping.table.columns[0] or not names.has_blanks or not names.cells[0]:
        return
    named_numbers = {number for name, number in zip(names.cells, numbers.cells, strict=True) if name and number}
    blank_rows = [row for row, name in enumerate(names.cells) if not name and numbers.cells[row] not in named_numbers]
    is_each_named_once = sum(map(bool, names.cells)) == len(names.values)
    if not is_each_named_once or 4 * len(blank_rows) < len(mapping.table):
        return
    choice = inquiry.table_answer("blank-names", mapping.table)
    mapping.blank_customer_is_above = choice == "above"
    if choice is None:
        inquiry.doubt(
            mapping.place(blank_rows[0]),
            f"{names.header!r} is blank, and may be the one above{rows_text(len(blank_rows))}",
            table_choice("it is the customer above", "blank-names", mapping.table, "above"),
            table_choice("it is not known", "blank-names", mapping.table, "unknown"),
        )


def _telling_name(mapping: Mapping) -> str:
    """The name has had its say on what kind of table it is, so only a status is taken from it."""
    table = mapping.table
    for name in (*table.titles[-2:], table.name or PurePath(table.file).stem):
        if set(heading_meanings(name, mapping)) - _KINDS:
            return name
    return ""


def _heads_a_section(mapping: Mapping, row: int, reasons: dict[int, str], inquiry: Inquiry) -> bool:
    """Straight under a record, a word such as Cancelled may be said of that record instead."""
    text = row_text(mapping, row)
    found = set(heading_meanings(text, mapping))
    is_last = all(later in reasons for later in range(row + 1, len(mapping.table)))
    if not found or is_last:
        return False
    if found <= _KINDS or reasons.get(0) == NOTE or row - 1 in reasons:
        return True
    question = f"{HEADING}/{text}"
    choice = inquiry.choices.answer("remark", question)
    if choice is None:
        inquiry.doubt(
            mapping.table.row_place(row),
            f"{text!r} stands alone, so it may be a heading",
            answer("it is true of the rows below", f"remark:{question}", "apply"),
            answer("it changes nothing", f"remark:{question}", "ignore"),
        )
    return choice == "apply"


def _section_starts(notes: dict[int, str], telling: dict[int, str], overall: str) -> dict[int, str]:
    """Any other heading ends a section, unless sections have subheadings, such as months."""
    has_subheadings = any(row + 1 in notes and row + 1 not in telling for row in telling)
    return telling if has_subheadings else dict.fromkeys(notes, overall) | telling


def _add_column(mapping: Mapping, header: str, starts: dict[int, str], heading: str) -> Column:
    cells: list[Cell] = []
    for row in range(len(mapping.table)):
        heading = starts.get(row, heading)
        cells.append(heading)
    column = Column(header, cells)
    mapping.table = replace(mapping.table, columns=[*mapping.table.columns, column])
    mapping.explained.add(header)
    return column


def _each_has_its_total(mapping: Mapping, reasons: dict[int, str], headings: set[str]) -> bool:
    """A report by customer heads each group with a name, and closes it with "Total for" that name."""
    labels = "\n".join(row_text(mapping, row) for row, reason in reasons.items() if reason == TOTAL)
    closed = {name for name in headings if not has_digit(name) and f" {name}," in labels}
    return bool(closed) and 2 * len(closed) >= len(headings) and not any(map(is_month, closed))
