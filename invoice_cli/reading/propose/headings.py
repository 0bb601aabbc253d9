"""What a heading or a sheet's name says, such as Paid or Credit notes, is true of the rows under it."""

from dataclasses import replace
from pathlib import PurePath

from invoice_cli.reading.doubts import answer
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.inquiry import Inquiry, row_text
from invoice_cli.reading.mapping import HEADING, Mapping
from invoice_cli.reading.propose.impressions import has_digit, is_month
from invoice_cli.reading.propose.kinds import heading_meanings
from invoice_cli.reading.propose.row_shapes import NOTE, TOTAL

_KINDS = {"credit_note", "payment", "bill", "quote"}


def add_headings(mapping: Mapping, reasons: dict[int, str], inquiry: Inquiry, *, is_alone: bool) -> None:
    """They become one more column. `reasons` has the rows that are not records."""
    notes = {row: row_text(mapping, row) for row, reason in reasons.items() if reason == NOTE}
    overall = "" if is_alone else _telling_name(mapping)
    telling = {row: text for row, text in notes.items() if _heads_a_section(mapping, row, reasons, inquiry)}
    if overall or telling:
        column = _add_column(mapping, _section_starts(notes, telling, overall), overall)
        mapping.words[HEADING] = {cell: heading_meanings(str(cell), mapping) for cell in column.values}
    elif not mapping.has("customer") and _each_has_its_total(mapping, reasons, set(notes.values())):
        _add_column(mapping, notes, "")
        mapping.columns["customer"] = [HEADING]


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


def _add_column(mapping: Mapping, starts: dict[int, str], heading: str) -> Column:
    cells: list[Cell] = []
    for row in range(len(mapping.table)):
        heading = starts.get(row, heading)
        cells.append(heading)
    column = Column(HEADING, cells)
    mapping.table = replace(mapping.table, columns=[*mapping.table.columns, column])
    mapping.explained.add(HEADING)
    return column


def _each_has_its_total(mapping: Mapping, reasons: dict[int, str], headings: set[str]) -> bool:
    """A report by customer heads each group with a name, and closes it with "Total for" that name."""
    labels = "\n".join(row_text(mapping, row) for row, reason in reasons.items() if reason == TOTAL)
    closed = {name for name in headings if not has_digit(name) and f" {name}," in labels}
    return bool(closed) and 2 * len(closed) >= len(headings) and not any(map(is_month, closed))
