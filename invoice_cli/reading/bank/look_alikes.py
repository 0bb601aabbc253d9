"""What reads as a deposit and may be none: a card's charge, or a balance or a total in unknown words.

Under a saved reading, whose totals the user has seen, only a plain sign raises these questions.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from invoice_cli.ledger.identity import split_name
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.bank.balances import Line
from invoice_cli.reading.bank.bank_words import field_of, has_word_for
from invoice_cli.reading.bank.rows import Rows
from invoice_cli.reading.bank.statement import units
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.view import View
from invoice_cli.reading.words import key, meanings
from invoice_cli.text import words

_CARD_PAYMENT = re.compile(r"payment\W+(?:received|thank)|autopay", re.IGNORECASE)
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")
_SAMPLE, _SHORTEST_NAME, _FEWEST_ENTRIES = 50, 4, 3
_LONGEST_LABEL = 5  # words


class LookAlikes:
    def __init__(self, view: View, rows: Rows, books: Ledger) -> None:
        self._view, self._texts, self._books = view, rows.texts, books
        self._knows_its_balances = view.is_saved or rows.labels_its_balances()

    def may_be_charges(self, lines: list[Line]) -> bool:
        """A card's statement is mostly positive amounts, and so is a list of deposits."""
        view = self._view
        positive, negative = [line for line in lines if line.amount > 0], [line for line in lines if line.amount < 0]
        if len(positive) <= len(negative):
            return False
        if any(has_word_for(notion, header) for header in view.table.header for notion in ("card", "category")):
            return True
        if any(_CARD_PAYMENT.search(self._text(line)) for line in negative):
            return True
        names_payers = view.has("payer") and field_of(view.header("payer")) == ("payer", 1)
        goes_both_ways = view.has("balance") and len(positive) <= 3 * len(negative)  # a card is paid once a month
        if view.is_saved or names_payers or goes_both_ways:
            return False
        return 2 * sum(map(self._is_of_the_books, positive[:_SAMPLE])) < len(positive[:_SAMPLE])

    def odd_lines(self, lines: list[Line]) -> Iterator[tuple[Line, str]]:
        """Of one account, each with the reason. Balances stand first or last, and totals near the end."""
        money_in = [line for line in lines if line.amount > 0]
        total, net = (sum(line.amount for line in some) for some in (money_in, lines))
        for line in money_in[:1] + money_in[1:][-2:]:
            is_at_an_end = line in (lines[0], lines[-1])
            if not self._is_bare(line):
                continue
            if is_at_an_end and "balance" in map(meanings("bank_labels").get, words(self._text(line))):
                yield line, "speaks of a balance"
            elif 2 * line.amount == total and 2 < len(money_in) < len(lines):
                yield line, "is the sum of the other deposits"
            elif self._is_a_payment(line):
                continue
            elif 2 * line.amount == net != total:
                yield line, "is the sum of the other rows"
            elif is_at_an_end and (header := self._lacked_by(line, lines)):
                yield line, f"lacks the {header!r} that the entries have"
            elif is_at_an_end and len(lines) > 1 and not self._knows_its_balances:
                yield line, f"is the {'first' if line is lines[0] else 'last'} row, and names no payer and no number"

    def _is_bare(self, line: Line) -> bool:
        """It names no payer, quotes no number, and has no running balance that could bear it out."""
        has_number = re.search(r"\d{3}", _DATE.sub("", self._text(line)))
        return not self._texts[line.row][0] and not has_number and line.balance in (None, line.amount)

    def _lacked_by(self, line: Line, lines: list[Line]) -> str | None:
        """The header of a date or a serial number that all the rows between the two ends have."""
        for column in self._view.table.columns:
            if not column.cells[line.row] and len(lines) > _FEWEST_ENTRIES:
                between = (column.cells[other.row] for other in lines[1:-1])
                if all(is_date(cell) or re.fullmatch(r"\d{6,}", str(cell)) for cell in between):
                    return column.header
        return None

    def _is_a_payment(self, line: Line) -> bool:
        """A balance has one short text, which says nothing of paying."""
        said = words(_DATE.sub("", f"{self._view.cell('kind', line.row)} {self._text(line)}"))
        is_wordy = len(said) > _LONGEST_LABEL or len(set(self._texts[line.row]) - {""}) > 1
        return is_wordy or not meanings("bank_text_words").keys().isdisjoint(said) or self._is_of_the_books(line)

    def _is_of_the_books(self, line: Line) -> bool:
        """It has an invoice's total, or a customer's name or an invoice's number in its text."""
        text = key(self._text(line))
        totals, names = self._totals_and_names
        return units(line.amount, line.currency) in totals or any(name in text for name in names)

    @cached_property
    def _totals_and_names(self) -> tuple[set[int], list[str]]:
        names = [key(split_name(customer)[0]) for customer in self._books.customers]
        numbers = [key(number) for number in self._books.by_number if not number.isdigit()]
        totals = {invoice.total_cents for invoice in self._books.invoices}
        return totals, [name for name in names + numbers if len(name) >= _SHORTEST_NAME]

    def _text(self, line: Line) -> str:
        return " ".join(self._texts[line.row])
