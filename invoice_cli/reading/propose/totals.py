"""Rows that add up other rows: telling them, and holding the rows to them."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from invoice_cli.reading.cells.amounts import currency_shown
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.inquiry import Inquiry, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    ZERO,
    amount_in,
    field_amounts,
    is_amount,
    is_month,
    notions,
    status_word,
)
from invoice_cli.reading.propose.vocabulary import key, meanings
from invoice_cli.text import fold, words

_ROUNDING = Decimal("0.02")
_FEW_CELLS = 20_000
_OTHER_FIGURES = {
    "paid",
    "payment",
    "received",
    "balance",
    "due",
    "tax",
    "net",
    "base",
    "credit",
    "measure",
    "period",
    "deposit",
}
_OF = ("for", "of", "de", "para", "pour", "fur", "per", "voor")


def is_total_label(cell: Cell) -> bool:
    if not isinstance(cell, str) or len(cell) > 100 or not (parts := words(cell)):
        return False
    labels = meanings("labels")
    if labels.get(parts[0]) == "total":
        return not cell[len(parts[0]) :].startswith(("-", "/", "#")) or " " in cell
    return labels.get(parts[-1]) == "total" or labels.get("".join(parts[:2])) == "total"


def may_hold_total_labels(column: Column) -> bool:
    """One search of the whole column, which spares thousands of names a look each."""
    text = fold("\n".join(map(str, column.values)))
    return any(label in text for label, meaning in meanings("labels").items() if meaning == "total")


def is_bare_total_label(cell: Cell) -> bool:
    """ "Total" or "Total for Acme", which no customer is called."""
    text = str(cell)
    if meanings("labels").get(key(text)) == "total":
        return True
    return is_total_label(cell) and any(word in _OF for word in words(text)[1:2])


def unlabelled_totals(mapping: Mapping, skipped: set[int], candidates: list[int]) -> set[int]:
    """Those whose every amount sums the rows above, or is a figure of the whole table that the row names."""
    found: set[int] = set()
    figures = None
    for row in candidates:
        figures = figures or _Figures(mapping, skipped | found | {other for other in candidates if other >= row})
        stated = {field: values[row] for field, values in figures.values.items() if values[row]}
        # One invoice can well equal the one before it.
        is_anonymous = not any(mapping.cell(field, row) for field in ("number", "issue_date", "due_date"))
        is_anonymous &= not mapping.cell("customer", row) or is_month(mapping.cell("customer", row))
        is_sum = all(figures.adds_up(field, row, of_several=not is_anonymous) for field in stated)
        if is_sum or (_is_a_labelled_figure(mapping, row) and all(map(figures.is_overall, stated.values()))):
            found.add(row)
        elif len(mapping.table) * len(candidates) < _FEW_CELLS:
            figures = None  # it may be a record, and so part of the next total, if summing again is quick
    return found


def _is_a_labelled_figure(mapping: Mapping, row: int) -> bool:
    """Such as "Outstanding, 1100" under the table."""
    texts = [str(cell) for cell in mapping.table.row(row) if cell and not is_amount(cell)]
    return len(texts) == 1 and bool(notions(texts[0]) & _OTHER_FIGURES or status_word(texts[0]))


def check_totals(mapping: Mapping, total_rows: list[int], skipped: set[int], inquiry: Inquiry) -> None:
    """A total that is not the sum of its rows means that rows are missing, misread, or outside its formula."""
    if not total_rows or mapping.is_provisional or inquiry.table_answer("totals", mapping.table) == "ignore":
        return
    figures = _Figures(mapping, skipped)
    for row in total_rows:
        if _names_another_figure(mapping, row) or (mapping.table.block > 1 and row == total_rows[-1] > total_rows[0]):
            continue
        for field in filter(mapping.has, dict.fromkeys([mapping.amount_field or "", "paid", "balance"])):
            value = figures.values[field][row]
            if value and not figures.adds_up(field, row) and not figures.is_overall(value):
                inquiry.doubt(
                    f"{mapping.table.row_place(row)}, {mapping.header(field)}",
                    f"the total is {value:f}, but the rows add up to {figures.above(field, row):f}",
                    table_choice("the rows are right", "totals", mapping.table, "ignore"),
                    advice="Rows may be missing from the file, or from the total.",
                )
                return


def _names_another_figure(mapping: Mapping, row: int) -> bool:
    """Such as "Total overdue", which may stand in any column."""
    labels = [str(cell) for cell in mapping.table.row(row) if is_total_label(cell) and not is_bare_total_label(cell)]
    return any(notions(label) & _OTHER_FIGURES for label in labels)


class _Figures:
    """The sums that a total in this table could fairly be."""

    def __init__(self, mapping: Mapping, skipped: set[int]) -> None:
        self.values = {
            field: field_amounts(mapping, field) for field in {mapping.amount_field or "", "paid", "balance"}
        }
        self._records = [row for row in range(len(mapping.table)) if row not in skipped]
        self._mapping, self._skipped = mapping, skipped
        self._sums: dict[str, list[tuple[dict[int, Decimal], set[Decimal]]]] = {}
        self._overall: set[Decimal] | None = None

    def above(self, field: str, row: int) -> Decimal:
        return sum((self.values[field][record] for record in self._records if record < row), ZERO)

    def adds_up(self, field: str, row: int, *, of_several: bool = False) -> bool:
        """Whether it is the sum of a run of rows that ends just above it."""
        if field not in self._sums:
            self._sums[field] = [self._running(amounts) for amounts in self._countings(field)]
        values = self.values[field]
        if of_several and row and values[row] == values[row - 1]:
            return False
        return any(_near(before[row] - values[row], starts) for before, starts in self._sums[field])

    def is_overall(self, value: Decimal) -> bool:
        """Whether it is a figure of the whole table, or of one currency, status or customer in it."""
        if self._overall is None:
            self._overall = set(self._overall_figures())
        return _near(value, self._overall)

    def _running(self, amounts: dict[int, Decimal]) -> tuple[dict[int, Decimal], set[Decimal]]:
        before, starts, so_far = {}, {ZERO}, ZERO
        for row in range(len(self._mapping.table)):
            if row in self._skipped:
                before[row] = so_far
                starts.add(_cents(so_far))
            so_far += amounts.get(row, ZERO)
        return before, starts

    def _countings(self, field: str) -> list[dict[int, Decimal]]:
        """As written; without voids and drafts; with credits taken off; and with each number once."""
        mapping = self._mapping
        written = {row: self.values[field][row] for row in self._records}
        statuses, numbers = mapping.column("status").cells, mapping.column("number").cells
        unvoided = {row: value for row, value in written.items() if status_word(statuses[row]) != "void"}
        issued = {row: value for row, value in unvoided.items() if status_word(statuses[row]) != "draft"}
        credits = {row for row in written if {"credit_note", "payment"} & mapping.meanings(row)}
        signed = {row: -abs(value) if row in credits else value for row, value in issued.items()}
        firsts = {numbers[row] or row: row for row in reversed(self._records)}
        return [written, unvoided, issued, signed, {row: written[row] for row in firsts.values()}]

    def _overall_figures(self) -> Iterator[Decimal]:
        mapping = self._mapping
        amount_field = mapping.amount_field or ""
        groupings = [mapping.column(field).cells for field in ("currency", "status", "payment_status", "customer", "")]
        groupings.append([currency_shown(cell) or "" for cell in mapping.column(amount_field).cells])
        groupings.append(["yes" if cell and amount_in(cell) != 0 else "" for cell in mapping.column("paid_date").cells])
        groupings.append(["yes" if status_word(cell) == "paid" else "" for cell in mapping.column("status").cells])
        countings = [counting for field in self.values for counting in self._countings(field)]
        countings += [
            {row: v - self.values["paid"][row] for row, v in c.items()} for c in self._countings(amount_field)
        ]
        for counting in countings:
            for cells in groupings:
                sums: dict[Cell, Decimal] = defaultdict(Decimal)
                for row, value in counting.items():
                    sums[cells[row]] += value
                yield from map(_cents, sums.values())


def _cents(value: Decimal) -> Decimal:
    return Decimal(round(value * 100)) / 100


def _near(value: Decimal, known: set[Decimal]) -> bool:
    return any(_cents(value) + _ROUNDING * step / 2 in known for step in range(-2, 3))
