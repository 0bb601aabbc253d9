"""A table's rows become a statement once they are signed and proved. Whatever is left open is asked."""

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.bank.balances import accounts_in
from invoice_cli.reading.bank.cells import BLANK, Cells
from invoice_cli.reading.bank.look_alikes import LookAlikes
from invoice_cli.reading.bank.rows import Rows
from invoice_cli.reading.bank.statement import Span, Statement, units
from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.doubts import examples
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import View, table_name

_OPTIONAL_FIELDS = ("currency", "balance", "fee", "money_out")
_MOST_ASKED = 12


class Proof:
    def __init__(self, view: View, books: Ledger, inquiry: Inquiry) -> None:
        self._view, self._table, self._inquiry = view, view.table, inquiry
        self._cells = Cells(view, inquiry.choices, books.currencies)
        self._rows = rows = Rows(view, self._cells, inquiry.choices)
        self._accounts = accounts_in(rows.lines, rows.balance("opening"), rows.balance("closing"))
        self._look_alikes = LookAlikes(view, rows, books)

    def statement(self) -> Statement:
        """Each step needs the ones before it to have left no doubt."""
        self._ask_about_values()
        if self._cells.is_one_column and not self._cells.faults:
            self._sign()
        if not self._is_in_doubt():
            self._ask_about_odd_rows()
        statement = Statement("table", self._rows.entries())
        if not self._is_in_doubt():
            self._prove(statement)
            self._ask_about_rows_with_no_amount()
        return statement

    def _is_in_doubt(self) -> bool:
        return any(doubt.table is self._table for doubt in self._inquiry.doubts)

    def _ask_about_values(self) -> None:
        view, cells = self._view, self._cells
        for field, faults in cells.faults.items():
            row, problem = faults[0]
            self._inquiry.ask(
                "statement-value",
                view,
                self._table.row_place(row),
                count=len(faults),
                problem=problem,
                optional=view.header(field) if field in _OPTIONAL_FIELDS else None,
                text=None if cells.is_dated(row) else self._rows.name(row),
            )
        for word in dict.fromkeys(cells.of["status"][line.row] for line in self._rows.lines if line.amount > 0):
            if not is_blank(word) and not cells.statuses[word]:
                self._inquiry.ask("arrival-word", view, word=str(word), header=view.header("status"))

    def _sign(self) -> None:
        """A direction column signs amounts that have no sign. Any other way is the user's to say."""
        view, lines = self._view, self._rows.lines
        way = self._inquiry.answer("signs", view)
        if way == "reversed":
            for line in lines:
                line.amount *= 1 if self._cells.has_side(line.row) else -1
        elif way != "as_written":
            if view.has("direction") and (way or all(line.amount > 0 for line in lines)):
                self._sign_by_direction()
            else:
                self._ask_about_signs()

    def _sign_by_direction(self) -> None:
        column, unknown = self._view.column("direction"), set()
        for line in self._rows.lines:
            if sign := self._cells.direction(line.row):
                line.amount = abs(line.amount) * sign
            else:
                unknown.add(str(column.cells[line.row]))
        for word in sorted(unknown)[:_MOST_ASKED]:
            others = "" if word else f", and the other rows have {examples(column.values)}"
            named = {"word": word or BLANK, "shown": examples([word]) if word else "a blank", "others": others}
            self._inquiry.ask("direction-word", self._view, count=1, header=column.header, **named)

    def _ask_about_signs(self) -> None:
        view, cells, lines = self._view, self._cells, self._rows.lines
        gaps = [gap for account in self._accounts for gap in account.gaps()]
        if stated := [cells.direction(line.row) * line.amount for line in lines if cells.direction(line.row)]:
            if min(stated) < 0:
                problem = f"the signs of its amounts disagree with {view.header('direction')!r}"
                self._inquiry.ask("signs", view, problem=problem, direction="direction")
        elif gaps and not any(account.gaps(-1) for account in self._accounts):
            problem = "its balance falls by each positive amount, as a card's may"
            self._inquiry.ask("signs", view, problem=problem, reversed="reversed")
        elif any(line and gap == -2 * line.amount < 0 for line, gap in gaps):
            self._inquiry.ask("unsigned-amounts", view)
        elif self._look_alikes.may_be_charges([line for line in lines if not cells.has_side(line.row)]):
            problem = "nothing shows that its positive amounts are deposits, and not a card's charges"
            self._inquiry.ask("signs", view, problem=problem, reversed="reversed")

    def _ask_about_odd_rows(self) -> None:
        for account in self._accounts:
            for line, problem in self._look_alikes.odd_lines(account.lines):
                if not self._rows.said_of(line.row):
                    place, text = self._table.row_place(line.row), self._rows.name(line.row)
                    self._inquiry.ask("odd-entry", self._view, place, text=text, problem=problem)

    def _prove(self, statement: Statement) -> None:
        """Tables that name no account are of one if their headers are the same."""
        for account in self._accounts:
            currency, days = account.lines[0].currency, [line.date for line in account.lines]
            if self._cells.has_both_ways and (gaps := account.gaps()) and account.gaps(-1):
                for line, gap in gaps:
                    place = f"at row {self._table.row_numbers[line.row]}" if line else "by the end"
                    amount = Money(units(gap, currency), currency)
                    statement.gaps.append(f"{place} the balance has moved by {amount} that no row explains")
            if ends := account.ends():
                name = account.lines[0].account or repr(self._table.header)
                opening, closing = (units(balance, currency) for balance in ends)
                statement.spans.append(Span(min(days), max(days), (name, currency), opening, closing))

    def _ask_about_rows_with_no_amount(self) -> None:
        """Between two balances that tie out, a row has moved nothing."""
        rows = self._rows
        if None not in (rows.balance("opening"), rows.balance("closing")):
            return
        shown = [line.row for line in rows.lines if line.balance is not None]
        unproved = [row for row in rows.with_no_amount if not (shown and shown[0] < row < shown[-1])]
        if unproved and not self._inquiry.choices.answer("row", f"no amount in {table_name(self._table)}"):
            self._inquiry.ask("amountless-row", self._view, self._table.row_place(unproved[0]), count=len(unproved))
