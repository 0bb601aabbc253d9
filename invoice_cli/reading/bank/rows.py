"""A statement's table and its mapping to entries. Nothing is guessed: what cannot be read is a doubt."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from functools import cache, partial
from itertools import pairwise
from typing import TypeVar

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.reading.bank.entries import is_called_a_return, joined, units
from invoice_cli.reading.bank.mapping import StatementColumns
from invoice_cli.reading.bank.settings import StatementSettings
from invoice_cli.reading.bank.vocabulary import currency_in, meaning_of, opens_with
from invoice_cli.reading.cells import is_blank, read_text
from invoice_cli.reading.cells.amounts import (
    MAY_BE_THOUSANDS,
    currency_shown,
    marks_shown,
    read_amount,
    read_currency,
    try_amount,
)
from invoice_cli.reading.cells.dates import ORDER_LABELS, is_date, orders_that_fit, read_date
from invoice_cli.reading.doubts import Choice, Doubt, Doubts, examples
from invoice_cli.reading.formats.table import Cell, CellError, Table
from invoice_cli.text import excerpt

Value = TypeVar("Value")

_MOST_DOUBTS = 10
# On a statement, a credit is money in. The books' reader takes it the other way.
_SIDE = re.compile(r"(.*\d) ?(cr|dr|db|[cdhs])\.?", re.IGNORECASE)
_SIGNS = {"in": 1, "out": -1, "neither": 0}


class _RowDoubt(Exception):
    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt


class RowReader:
    def __init__(self, table: Table, columns: StatementColumns, settings: StatementSettings) -> None:
        self._table, self._columns, self._single = table, columns, columns.single
        self._doubts: list[Doubt] = []
        self._references = [_texts_of(column.cells) for column in columns.references]
        self._parties, self._kinds = self._texts("payer"), self._texts("kind")
        self._accounts, self._ids = self._texts("account"), self._texts("id")
        self._currency_for = cache(settings.currency_for)
        self._read_date = cache(partial(read_date, order=self._date_order(settings.date_order)))
        self._read_currency = cache(read_currency)
        self._decimal = self._decimal_mark(settings.decimal)
        self._table_currency = currency_in(columns.amounts[0].header) or currency_in(" ".join(["", *table.titles]))

    def entries(self) -> list[BankEntry]:
        if self._doubts:
            raise Doubts(self._doubts)
        entries = []
        for row in range(len(self._table)):
            try:
                if entry := self._entry(row):
                    entries.append(entry)
            except _RowDoubt as error:
                self._doubts.append(error.doubt)
            if len(self._doubts) >= _MOST_DOUBTS:
                break
        if not self._doubts:
            self._check_directions(entries)
        if self._doubts:
            raise Doubts(self._doubts)
        return entries

    def _date_order(self, given: str | None) -> str | None:
        """The statement's own dates come first, as the option may be there for the books."""
        date_columns = [column for column in self._table.columns if any(map(is_date, column.values[:3]))]
        orders, shown = orders_that_fit(cell for column in date_columns for cell in column.values)
        if len(orders) == 1:
            return orders[0]
        if given in orders:
            return given
        problem = "could be day or month first" if orders else "fit no one order of day and month"
        choices = [Choice(ORDER_LABELS[order], "date-order", order) for order in orders]
        self._doubts.append(Doubt(self._table.place, f"the dates {examples(shown)} {problem}", choices))
        return None

    def _decimal_mark(self, given: str | None) -> str | None:
        money = [*self._columns.amounts, *filter(None, [self._single.get("balance")])]
        if not any(MAY_BE_THOUSANDS.search(column.text) for column in self._columns.amounts):
            return None
        marks = marks_shown(_without_side(cell)[0] for column in money for cell in column.values)
        return marks.pop() if len(marks) == 1 else given

    def _entry(self, row: int) -> BankEntry | None:
        texts = [column[row] for column in self._references]
        party, kind = self._parties[row], self._kinds[row]
        if not self._is_transaction(row, [party, *texts[:1]]):
            return None
        amount = self._amount(row)
        if not amount or not self._is_booked(row, amount):
            return None
        currency = self._currency(row)
        return BankEntry(
            date=self._date(row),
            amount=units(amount, currency),
            currency=currency,
            party=party,
            reference=joined(texts),
            is_return=is_called_a_return(kind, [party, *texts], is_money_in=amount > 0),
            account=self._accounts[row],
            bank_id=self._ids[row],
        )

    def _is_transaction(self, row: int, labels: list[str]) -> bool:
        """Not a balance, a total, a remark or the header again."""
        for label in labels:
            if opens_with("balance", label):
                return False
        date_cell = self._cell("date", row)
        if date_cell == self._single["date"].header or meaning_of(date_cell) == "not_booked":
            return False
        if self._has_date(date_cell):
            return True
        texts = [str(cell) for cell in self._table.row(row) if cell and not try_amount(_without_side(cell)[0])]
        if not texts or any(opens_with("total", text) or opens_with("balance", text) for text in texts):
            return False
        return any(re.search(r"\d", str(column.cells[row])) for column in self._columns.amounts)

    def _has_date(self, cell: Cell) -> bool:
        try:
            return self._read_date(cell) is not None
        except CellError:
            return is_date(cell)

    def _date(self, row: int) -> date:
        day = self._read("date", row, self._read_date)
        if day is None:
            raise _RowDoubt(Doubt(self._table.row_place(row), "it has an amount but no date", advice="Fill it in."))
        return day

    def _amount(self, row: int) -> Decimal:
        if "amount" not in self._single:
            money_out = self._read("money_out", row, self._signed)
            return self._read("money_in", row, self._signed) - abs(money_out)
        amount = self._read("amount", row, self._stated)
        if "direction" not in self._single or amount <= 0:
            return amount
        return amount * self._read("direction", row, _sign_of_direction)

    def _stated(self, cell: Cell) -> Decimal:
        """With one column of amounts, `n/a` is a lost figure and not an unused side."""
        if is_blank(cell) and str(cell)[:1].isalpha():
            raise CellError("is not an amount")
        return self._signed(cell)

    def _signed(self, cell: Cell) -> Decimal:
        figure, side = _without_side(cell)
        amount = read_amount(figure, self._decimal) or Decimal(0)
        return abs(amount) * _SIGNS[side] if side else amount

    def _is_booked(self, row: int, amount: Decimal) -> bool:
        if amount < 0 or "status" not in self._single:
            return meaning_of(self._cell("status", row)) != "not_booked"
        return self._read("status", row, _says_booked)

    def _currency(self, row: int) -> str | None:
        written = self._read("currency", row, self._read_currency)
        if written is None:
            cells = (_without_side(column.cells[row])[0] for column in self._columns.amounts)
            written = next(filter(None, map(currency_shown, cells)), None)
        return self._currency_for(written or self._table_currency)

    def _check_directions(self, entries: list[BankEntry]) -> None:
        """Amounts that are all positive are all money in, unless the balance goes both ways by them."""
        single = self._single
        if "amount" not in single or "balance" not in single or any(entry.amount < 0 for entry in entries):
            return
        try:
            amounts = list(map(self._signed, single["amount"].cells))
            balances = list(map(self._signed, single["balance"].cells))
        except CellError:
            return
        if _balance_falls(amounts, balances):
            problem = "its amounts have no sign, yet the balance shows that some are money out"
            advice = "Export it with signed amounts, or name the column that tells with --bank-column direction=HEADER."
            self._doubts.append(Doubt(self._table.place, problem, advice=advice))

    def _cell(self, name: str, row: int) -> Cell:
        column = self._single.get(name)
        return "" if column is None else column.cells[row]

    def _texts(self, name: str) -> list[str]:
        return _texts_of(self._single[name].cells) if name in self._single else [""] * len(self._table)

    def _read(self, name: str, row: int, reader: Callable[[Cell], Value]) -> Value:
        cell = self._cell(name, row)
        try:
            return reader(cell)
        except CellError as error:
            header = self._single[name].header
            problem = f"{excerpt(str(cell))!r} under {header!r} {error}"
            raise _RowDoubt(Doubt(self._table.row_place(row), problem, _choices(name, header, cell))) from None


def _balance_falls(amounts: list[Decimal], balances: list[Decimal]) -> bool:
    """The rows may run either way in time, so the way that explains more of the balances is taken."""
    rows = list(zip(amounts, balances, strict=True))
    ways = [_balance_steps(rows), _balance_steps(rows[::-1])]
    return any(step < 0 for step in max(ways, key=lambda steps: (len(steps), sum(steps))))


def _balance_steps(rows: list[tuple[Decimal, Decimal]]) -> list[Decimal]:
    """The changes of balance that are just a row's amount, up or down."""
    return [after - before for (_, before), (amount, after) in pairwise(rows) if abs(after - before) == amount]


def _choices(name: str, header: str, cell: Cell) -> list[Choice]:
    if name in ("status", "direction", "currency"):
        return [Choice(f"it is not the {name}", "bank-column", header, "ignore")]
    written = try_amount(cell)
    if written and written.is_ambiguous:
        return [Choice(f"{value:f}", "decimal", mark) for mark, value in written.readings.items()]
    return []


def _texts_of(cells: Iterable[Cell]) -> list[str]:
    return ["" if is_blank(cell) else " ".join(str(cell).split()) for cell in cells]


def _without_side(cell: Cell) -> tuple[Cell, str | None]:
    found = _SIDE.fullmatch(cell) if isinstance(cell, str) and not cell[-1:].isdigit() else None
    return (found[1], meaning_of(found[2])) if found else (cell, None)


def _sign_of_direction(cell: Cell) -> int:
    meaning = meaning_of(cell)
    if meaning not in _SIGNS:
        raise CellError("says neither money in nor money out")
    return _SIGNS[meaning]


def _says_booked(cell: Cell) -> bool:
    meaning = "booked" if is_blank(cell) else meaning_of(read_text(cell))
    if meaning not in ("booked", "not_booked"):
        raise CellError("does not say whether the money has arrived")
    return meaning == "booked"
