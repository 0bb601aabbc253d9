"""A table's rows become a statement once they are signed and proved. Whatever is left open is asked."""

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.bank.balances import Balances, by_account
from invoice_cli.reading.bank.cells import Cells
from invoice_cli.reading.bank.look_alikes import LookAlikes
from invoice_cli.reading.bank.rows import Rows
from invoice_cli.reading.bank.signs import SIGNS, Signs
from invoice_cli.reading.bank.statement import Span, Statement, units
from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import View, table_name

_OPTIONAL_FIELDS = ("currency", "balance", "fee", "money_out")


class Proof:
    def __init__(self, view: View, books: Ledger, inquiry: Inquiry) -> None:
        self._view, self._table, self._inquiry = view, view.table, inquiry
        self._cells = Cells(view, inquiry.choices, books.currencies)
        self._rows = rows = Rows(view, self._cells, inquiry.choices)
        self._balances = Balances(rows.lines, rows.balance("opening"), rows.balance("closing"))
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
            statement.gaps, statement.spans = self._gaps(), self._spans()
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
        view, cells, lines = self._view, self._cells, self._rows.lines
        words = {line: str(cells.of["direction"][line.row]) for line in lines} if view.has("direction") else {}
        senses = {str(word): SIGNS[sense] for word, sense in cells.directions.items() if sense in SIGNS}
        unmarked = [line for line in lines if not cells.has_side(line.row)]
        # A card marks only its payments, with CR, and those stay. In a cash book DR is money in, and all are turned.
        is_like_a_card = unmarked and all(line.amount > 0 for line in lines if cells.has_side(line.row))
        are_all_turned = self._inquiry.answer("signs", view) == "reversed" and not is_like_a_card
        signs = Signs(lines if are_all_turned else unmarked, self._balances, view, self._inquiry)
        signs.apply(words, senses, may_be_a_card=self._look_alikes.may_be_charges(unmarked))

    def _ask_about_odd_rows(self) -> None:
        for lines in by_account(self._rows.lines):
            for line, problem in self._look_alikes.odd_lines(lines):
                if not self._rows.said_of(line.row):
                    place, text = self._table.row_place(line.row), self._rows.name_among(lines, line.row)
                    self._inquiry.ask("odd-entry", self._view, place, text=text, problem=problem)

    def _ask_about_rows_with_no_amount(self) -> None:
        """Between two balances that tie out, a row has moved nothing."""
        rows = self._rows
        if None not in (rows.balance("opening"), rows.balance("closing")):
            return
        shown = [line.row for line in rows.lines if line.balance is not None and self._balances.can_prove]
        unproved = [row for row in rows.with_no_amount if not (shown and shown[0] < row < shown[-1])]
        if unproved and not self._inquiry.choices.answer("row", f"no amount in {table_name(self._table)}"):
            self._inquiry.ask("amountless-row", self._view, self._table.row_place(unproved[0]), count=len(unproved))

    def _gaps(self) -> list[str]:
        gaps = self._balances.gaps() if self._balances.can_prove and self._cells.has_both_ways else []
        if not gaps or not self._balances.gaps(-1):
            return []
        described = []
        for line, gap in gaps:
            place = f"at row {self._table.row_numbers[line.row]}" if line else "by the end"
            currency = (line or self._rows.lines[0]).currency
            amount = Money(units(gap, currency), currency)
            described.append(f"{place} the balance has moved by {amount} that no row explains")
        return described

    def _spans(self) -> list[Span]:
        """Tables that name no account are of one if their headers are the same."""
        spans = []
        for lines, opening, closing in self._balances.ends():
            currency, days = lines[0].currency, [line.date for line in lines]
            account = (lines[0].account or repr(self._table.header), currency)
            spans.append(Span(min(days), max(days), account, units(opening, currency), units(closing, currency)))
        return spans
