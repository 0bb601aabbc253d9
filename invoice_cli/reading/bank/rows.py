"""Which rows of a statement's table are entries, and what the others say of its balances."""

import re
from collections import defaultdict
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.reading.bank.balances import Line
from invoice_cli.reading.bank.bank_words import meaning_of, row_label
from invoice_cli.reading.bank.cells import Cells
from invoice_cli.reading.bank.signs import BLANK
from invoice_cli.reading.bank.statement import is_called_a_return, joined, units
from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.formats.table import Cell, CellError, Column
from invoice_cli.reading.looks import ZERO, has_digit
from invoice_cli.reading.view import View
from invoice_cli.reading.words import key
from invoice_cli.text import excerpt


class Rows:
    def __init__(self, view: View, cells: Cells, choices: Choices) -> None:
        self._view, self._cells, self._choices = view, cells, choices
        # The payer first, and then the references.
        self.texts = list(zip(*map(_texts_of, [view.column("payer"), *view.columns("reference")]), strict=True))
        self.lines: list[Line] = []
        self.with_no_amount: list[int] = []
        self._balances: dict[str, set[Decimal]] = defaultdict(set)  # by label
        for label, figure in pairwise(view.table.titles):
            self._note_balance(row_label(label, is_dated=False), figure)
        self._find_lines()

    def entries(self) -> list[BankEntry]:
        return [self._entry(line) for line in self.lines if line.has_arrived]

    def balance(self, label: str) -> Decimal | None:
        """The `opening` or `closing` one, if there is just one."""
        return min(self._balances[label]) if len(self._balances[label]) == 1 else None

    def labels_its_balances(self) -> bool:
        return any(figures for label, figures in self._balances.items() if label != "total")

    def name(self, row: int) -> str:
        """How an answer names a row and next month's like it."""
        texts = (*self.texts[row], *(text for text in self._cells.words_in(row) if not is_date(text)))
        return re.sub(r"\d+", "9", excerpt(next(filter(None, texts), BLANK)))

    def said_of(self, row: int) -> str | None:
        names = self._view.row_text(row), self.name(row)
        return next(filter(None, (self._choices.answer("row", f"labelled {name}") for name in names)), None)

    def name_among(self, lines: list[Line], row: int) -> str:
        """All its cells, where an answer about its like would take entries between the two ends with it."""
        is_shared = any(line.row != row and self.name(line.row) == self.name(row) for line in lines[1:-1])
        return self._view.row_text(row) if is_shared else self.name(row)

    def _find_lines(self) -> None:
        left_out = self._left_out()
        end = -1  # the row after the last line's text
        for row in range(len(self._view.table)):
            if row in left_out:
                continue
            if self._is_entry(row) and (line := self._line(row)):
                self.lines.append(line)
                end = row + 1
            elif row == end and self._is_only_text(row):
                self.texts[self.lines[-1].row] += self.texts[row]
                end += 1

    def _is_only_text(self, row: int) -> bool:
        cells = self._cells
        return any(self.texts[row]) and not (cells.figures(row) or cells.of["date"][row] or cells.of["balance"][row])

    def _left_out(self) -> set[int]:
        """The rows that the user has said are no entries."""
        table, reading, answers = self._view.table, self._view.reading, self._choices.answers
        rows = {row for name in reading.requires for row, cell in enumerate(table.column(name).cells) if is_blank(cell)}
        for header, given in reading.words.items():
            ignored = {key(word) for word, found in given.items() if "ignore" in found}
            cells = table.column(header).cells if ignored else ()
            rows.update(row for row, cell in enumerate(cells) if key(str(cell)) in ignored)
        if any(question.startswith("row:labelled") for question in answers):
            rows.update(row for row in range(len(table)) if self.said_of(row) == "ignore")
        return rows

    def _is_entry(self, row: int) -> bool:
        """Not a balance, a total, a remark or the header again."""
        cells = self._cells
        if cells.of["date"][row] == self._view.header("date") or meaning_of(cells.of["date"][row]) == "not_booked":
            return False
        is_dated = cells.is_dated(row)
        texts = [next(filter(None, self.texts[row]), "")] if is_dated else cells.words_in(row)
        for text in texts:
            if label := row_label(text, is_dated=is_dated):
                figure = cells.of["balance"][row] or next(iter(cells.figures(row)), "")
                self._note_balance(label, figure, is_overdrawn=cells.direction(row) < 0)
                return False
        return is_dated or (bool(texts) and any(has_digit(str(figure)) for figure in cells.figures(row)))

    def _line(self, row: int) -> Line | None:
        cells = self._cells
        has_arrived = cells.statuses.get(cells.of["status"][row]) not in ("not_booked", "ignore")
        amount, day = cells.amount(row), cells.day(row)
        if not amount and has_arrived and cells.has_both_ways and all(map(is_blank, cells.figures(row))):
            self.with_no_amount.append(row)
        if day is None and amount and has_arrived and not cells.is_dated(row):
            cells.faults["date"].append((row, "it has an amount but no date"))
        if day is None or not amount or cells.directions.get(cells.of["direction"][row]) == "ignore":
            return None
        balance, fee = cells.figure("balance", row), cells.figure("fee", row) or ZERO
        return Line(row, day, cells.currency(row), str(cells.of["account"][row]), amount, fee, balance, has_arrived)

    def _entry(self, line: Line) -> BankEntry:
        row, texts = line.row, self.texts[line.row]
        sent, sent_currency = self._cells.sent(row, line.currency)
        return BankEntry(
            date=line.date,
            amount=units(line.amount, line.currency),
            currency=line.currency,
            party=texts[0],
            reference=joined(texts[1:]),
            is_return=is_called_a_return(str(self._cells.of["kind"][row]), texts, is_money_in=line.amount > 0),
            account=line.account,
            bank_id=str(self._cells.of["id"][row]),
            sent=sent,
            sent_currency=sent_currency,
        )

    def _note_balance(self, label: str | None, figure: Cell, *, is_overdrawn: bool = False) -> None:
        with suppress(CellError):
            if label and (amount := self._cells.signed(figure)) is not None:
                self._balances[label].add(-abs(amount) if is_overdrawn else amount)


def _texts_of(column: Column) -> list[str]:
    return ["" if is_blank(cell) else " ".join(str(cell).split()) for cell in column.cells]
