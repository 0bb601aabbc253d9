"""Which rows of a table are records, and what the others are: headings, totals, notes, or a doubt."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.fields import AMOUNT_FIELDS, PRICE_FIELDS, SETTLEMENT_FIELDS
from invoice_cli.reading.formats.table import Cell, Column, Number, written_header
from invoice_cli.reading.inquiry import Inquiry, ignore_row, keep_row, row_text, table_choice
from invoice_cli.reading.mapping import HEADING, Mapping
from invoice_cli.reading.propose.impressions import has_digit, is_amount, is_month, size, status_word
from invoice_cli.reading.propose.kinds import heading_meanings
from invoice_cli.reading.propose.totals import check_totals, is_bare_total_label, is_total_label, unlabelled_totals

_TOTAL, _NOTE, _BLANK = "a total", "a heading or note", ""
# Until it is known whether they add up the rows above. If not, the first is a doubt and the second a record.
_ODD, _MAYBE_TOTAL = "odd", "maybe a total"
_OTHER_DOCUMENTS = {"bill": "a supplier's bill", "quote": "a quote, not an invoice", "ignore": "left out, as you chose"}
_PAGE_OF = re.compile(r"(?:page|p[aá]gina|seite) (\d+) (?:of|de|sur|von|di|van|/) (\d+)", re.IGNORECASE)
_MOST_ROW_DOUBTS = 20


class _Rows:
    """The cells by which a row is judged."""

    def __init__(self, mapping: Mapping) -> None:
        self.mapping, self.table = mapping, mapping.table
        self.amounts = mapping.column(mapping.amount_field or "")
        self.numbers = mapping.column("number")
        self.customers = mapping.column("customer")
        self.days = [mapping.column(field) for field in ("issue_date", "due_date", "paid_date") if mapping.has(field)]
        self.headers = set(map(written_header, self.table.header))

    def unusual(self) -> list[int]:
        """Those that need a closer look. In a large export there are few, and often none."""
        if not self.mapping.has("number", "customer") and not self.days:
            return list(range(len(self.table)))
        rows = set()
        if not self.amounts.is_all_numbers:
            rows |= _rows_where(self.amounts, lambda cell: isinstance(cell, str) and not has_digit(cell))
        if self.mapping.has("number") and not all(map(_is_usual_number, self.numbers.shapes)):
            rows |= _rows_where(self.numbers, lambda cell: not _is_usual_number(str(cell)))
        if self.mapping.has("customer"):
            rows |= _rows_where(self.customers, is_total_label)
        for column in self.days[:1]:
            rows |= _rows_where(
                column, lambda cell: isinstance(cell, str) and not cell[0].isdigit() and not is_date(cell)
            )
        return sorted(rows)

    def is_dated(self, row: int) -> bool:
        return any(is_date(cell := column.cells[row]) or (size(cell) or 0) > 20_000 for column in self.days)

    def reason(self, row: int) -> str | None:
        """Why the row is no record, or None if it is one."""
        filled = [cell for cell in self.table.row(row) if cell]
        number, amount = str(self.numbers.cells[row]), self.amounts.cells[row]
        if not filled:
            return _BLANK
        if len(filled) > 1 and self.headers.issuperset(filled):
            return "the header again"
        is_numbered = bool(has_digit(number)) and (" " not in number or self._is_like_other_numbers(row))
        if self._is_labelled_total(row, filled, is_numbered=is_numbered):
            return _TOTAL
        if size(amount):
            return self._with_amount(row, is_numbered=is_numbered)
        return self._without_amount(row, filled, is_numbered=is_numbered)

    def _is_like_other_numbers(self, row: int) -> bool:
        """Whether it is a number such as "SUM 001" beside "ACM 002", and not a label such as "Total 2026"."""
        if self.customers.cells[row] and not is_total_label(self.customers.cells[row]):
            return True
        shape = _shape(str(self.numbers.cells[row]))
        return any(_shape(str(other)) == shape and not is_total_label(other) for other in self.numbers.values[:50])

    def _is_labelled_total(self, row: int, filled: list[Cell], *, is_numbered: bool) -> bool:
        number = str(self.numbers.cells[row])
        labels = list(filter(is_total_label, filled))
        if is_bare_total_label(number) or (not number and any(map(is_bare_total_label, labels))):
            return True
        if not labels or self.is_dated(row):
            return False
        # Beside a number, "Total Wine" may be a customer, and the number under "Total for Acme" a count.
        is_count = number.isdigit() and any(
            str(label).lower().startswith(("total", "grand")) for label in filter(is_bare_total_label, labels)
        )
        return not is_numbered or is_count

    def _with_amount(self, row: int, *, is_numbered: bool) -> str | None:
        is_named = bool(self.customers.cells[row]) or not self.customers.values
        if self.is_dated(row):
            is_whole = is_named and (is_numbered or self.customers.cells[row] or not self.numbers.values)
            return None if is_whole else _MAYBE_TOTAL
        if is_numbered:
            return None if is_named else _MAYBE_TOTAL
        if not self.mapping.has("number"):
            return None if is_named and not self.days else _ODD
        return None if is_named and self.numbers.cells[row] and not self._others_have_digits() else _ODD

    def _others_have_digits(self) -> bool:
        numbers = self.numbers.values[:50]
        return 2 * sum(1 for number in numbers if has_digit(str(number))) > len(numbers)

    def _without_amount(self, row: int, filled: list[Cell], *, is_numbered: bool) -> str | None:
        amount, customer = self.amounts.cells[row], self.customers.cells[row]
        if is_numbered and is_amount(amount) and (customer or self.is_dated(row)):
            return None  # an invoice for nothing
        if any(size(self.mapping.cell(field, row)) for field in (*PRICE_FIELDS, *SETTLEMENT_FIELDS)):
            return None if is_numbered or self.is_dated(row) else _ODD
        if len(filled) == 1:
            return "a number and nothing else" if is_numbered else _NOTE
        if {"draft", "void", "paid_or_void"} & set(map(status_word, filled)):
            return "a draft or void with no amount"
        if self.is_dated(row) and (is_numbered or customer):
            return None
        is_identified = is_numbered or (bool(self.numbers.cells[row]) and not self._others_have_digits())
        if is_identified and (customer or not (is_blank(amount) or is_amount(amount))):
            return None  # a record, whose amount is then asked about
        return (
            _ODD if has_digit(str(amount)) and not is_amount(amount) and not is_date(amount) else "no number or amount"
        )


def _rows_where(column: Column, is_odd: Callable[[Cell], bool]) -> set[int]:
    """The rows with an odd value, or with none."""
    odd = set(filter(is_odd, column.values))
    if not odd and not column.has_blanks:
        return set()
    return {row for row, cell in enumerate(column.cells) if not cell or cell in odd}


def _is_usual_number(number: str) -> bool:
    return number[-1:].isdigit() and " " not in number


def _shape(number: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]", "a", number))


def keep_records(mapping: Mapping, inquiry: Inquiry, *, is_alone: bool) -> None:
    """Takes every other row out of the table, and notes why."""
    if mapping.role == "customers" or not len(mapping.table):
        return
    reasons: dict[int, str] = {}
    if not mapping.table.is_json:
        rows = _Rows(mapping)
        reasons = {row: reason for row in rows.unusual() if (reason := rows.reason(row)) is not None}
        _settle_odd_rows(mapping, reasons, inquiry)
        check_totals(mapping, [row for row, reason in reasons.items() if reason == _TOTAL], set(reasons), inquiry)
        _require_last_page(mapping, reasons, inquiry)
    _add_headings(mapping, reasons, is_alone=is_alone)
    reasons = _other_documents(mapping) | _rows_to_ignore(mapping, inquiry) | reasons
    _settle_struck_rows(mapping, reasons, inquiry)
    _ask_about_merged_amounts(mapping, reasons, inquiry)
    if reasons:
        table = mapping.table
        mapping.left_out += [(table.row_name(row), reason) for row, reason in sorted(reasons.items()) if reason]
        mapping.table = table.take([row for row in range(len(table)) if row not in reasons])


def _settle_odd_rows(mapping: Mapping, reasons: dict[int, str], inquiry: Inquiry) -> None:
    """A row with an amount, but not the marks of an invoice, is a total if it is one."""
    unsure = {row: reasons.pop(row) for row in list(reasons) if reasons[row] in (_ODD, _MAYBE_TOTAL)}
    reasons |= dict.fromkeys(unlabelled_totals(mapping, set(reasons), list(unsure)), _TOTAL)
    for count, row in enumerate(row for row in unsure if unsure[row] == _ODD and row not in reasons):
        text = row_text(mapping, row)
        choice = inquiry.choices.answer("row", text)
        if choice == "keep":
            continue
        reasons[row] = _OTHER_DOCUMENTS["ignore"]
        if choice is None and count < _MOST_ROW_DOUBTS:
            inquiry.doubt(
                mapping.table.row_place(row),
                f"{text!r} has an amount but is not like the other rows, and it is not the sum of those above",
                keep_row(mapping, row),
                ignore_row(mapping, row),
            )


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


def _require_last_page(mapping: Mapping, reasons: dict[int, str], inquiry: Inquiry) -> None:
    texts = [*mapping.table.titles, *(row_text(mapping, row) for row, reason in reasons.items() if reason)]
    pages = [(int(page), int(count)) for text in texts for page, count in _PAGE_OF.findall(text)]
    if pages and len(set(pages)) < pages[0][1] and inquiry.table_answer("pages", mapping.table) != "complete":
        choice = table_choice("the list is whole", "pages", mapping.table, "complete")
        inquiry.doubt(mapping.table.place, f"this has {len(set(pages))} of {pages[0][1]} pages", choice)


def _add_headings(mapping: Mapping, reasons: dict[int, str], *, is_alone: bool) -> None:
    """What a heading or the sheet's name says, such as Paid or Credit notes, is true of the rows under it."""
    table = mapping.table
    names = (
        [] if is_alone else [*(title for title in table.titles[-2:] if title), table.name or PurePath(table.file).stem]
    )
    # The name has had its say on what the table is, so only a status is taken from it.
    heading = next(
        (name for name in names if not {"payment", "bill", "quote"}.issuperset(heading_meanings(name, mapping))), ""
    )
    notes = {row: row_text(mapping, row) for row, reason in reasons.items() if reason == _NOTE}
    if mapping.role != "invoices" or not (heading or notes):
        return
    headings: list[Cell] = []
    for row in range(len(table)):
        heading = notes.get(row, heading)
        headings.append(heading)
    column = Column(HEADING, headings)
    words = {cell: found for cell in column.values if (found := heading_meanings(str(cell), mapping))}
    is_customer = not mapping.has("customer") and _each_has_its_total(mapping, reasons, set(notes.values()))
    if words or is_customer:
        mapping.table = replace(table, columns=[*table.columns, column])
        mapping.explained.add(HEADING)
    if words:
        mapping.words[HEADING] = words
    elif is_customer:
        mapping.columns["customer"] = [HEADING]


def _each_has_its_total(mapping: Mapping, reasons: dict[int, str], headings: set[str]) -> bool:
    """A report by customer heads each group with a name, and closes it with "Total for" that name."""
    labels = [row_text(mapping, row) for row, reason in reasons.items() if reason == _TOTAL]
    closed = {name for name in headings if not has_digit(name) and any(f" {name}," in label for label in labels)}
    return bool(closed) and 2 * len(closed) >= len(headings) and not any(map(is_month, closed))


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
