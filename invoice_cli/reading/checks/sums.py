"""Whatever the books say twice, held together within one tolerance.

a row of totals = the sum of its rows
a running balance = the one before + the total - what was paid
total = base + tax - withholding
balance = total - credits - written off - paid + refunded
paid = the sum of its payments
"""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise

from invoice_cli.ledger.records import Invoice
from invoice_cli.reading.cells.amounts import currency_shown
from invoice_cli.reading.formats.table import Cell
from invoice_cli.reading.looks import ZERO, is_amount
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reconcile.paid import sum_of
from invoice_cli.reading.view import View
from invoice_cli.reading.words import is_bare_total_label, is_month, is_total_label, kind_word, phrases, status_word

ROUNDING = 3  # the minor units by which a sum may be out
_OTHER_FIGURES = set("paid payment received balance due tax net base credit measure period deposit".split())
_FEW_CELLS = 20_000


def is_close(one: Decimal, other: Decimal) -> bool:
    """For amounts as they are written, before their currency is known."""
    return abs(one - other) * 100 <= ROUNDING


def tax_ties_out(invoice: Invoice, *, is_before_withholding: bool) -> bool:
    withheld = 0 if is_before_withholding else invoice.withholding_cents or 0
    return abs((invoice.base_cents or 0) + (invoice.tax_cents or 0) - withheld - abs(invoice.total_cents)) <= ROUNDING


def balance_gap(invoice: Invoice, balance: int, refunded: int) -> int:
    """What has come off the total that no column tells of. A balance may or may not allow for a write-off."""
    gap = invoice.total_cents - sum_of(invoice.credits) - (invoice.paid_cents or 0) + refunded - balance
    return gap - (invoice.written_off_cents or 0) if gap else 0


def check_running_balance(view: View, skipped: set[int], inquiry: Inquiry) -> None:
    """Also finds what was owed before the first row."""
    if not view.has("running_balance"):
        return
    rows = [row for row, cell in enumerate(view.column("running_balance").cells) if row not in skipped and cell]
    running, own = view.amounts("running_balance"), _signed(view, view.amount_field)
    own = [total - paid for total, paid in zip(own, view.amounts("paid"), strict=True)]

    def wrong_steps(order: list[int]) -> dict[int, Decimal]:
        steps = {row: running[row] - running[before] for before, row in pairwise(order)}
        return {row: step for row, step in steps.items() if not is_close(abs(step), abs(own[row]))}

    if (wrong := wrong_steps(rows)) and len(rows) > 2 and not wrong_steps(rows[::-1]):  # the newest comes first
        rows, wrong = rows[::-1], {}
    if wrong:
        row, header = min(wrong), view.header("running_balance")
        inquiry.ask(
            "wrong-running-balance",
            view,
            view.place(row),
            count=len(wrong),
            moved=wrong[row],
            own=own[row],
            header=header,
        )
    if rows and not is_close(abs(running[rows[0]]), abs(own[rows[0]])):
        opening, choice = running[rows[0]] - own[rows[0]], inquiry.answer("opening", view)
        view.opening = opening if choice == "keep" else ZERO
        if choice is None:
            inquiry.ask("opening-balance", view, amount=opening)


def _signed(view: View, field: str) -> list[Decimal]:
    """With credit notes and payments taken off, however they are written."""
    kinds, said = view.column("type"), view.reading.words.get(view.column("type").header, {})
    against = {
        cell for cell in kinds.values if {kind_word(cell), *said.get(str(cell), ())} & {"credit_note", "payment"}
    }
    return [
        -abs(value) if cell in against else value for value, cell in zip(view.amounts(field), kinds.cells, strict=True)
    ]


def unlabelled_totals(view: View, skipped: set[int], candidates: list[int]) -> set[int]:
    """Those whose every amount sums the rows above or below, or is a figure of the whole table that the row names."""
    found: set[int] = set()
    figures = None
    for row in candidates:
        figures = figures or _Figures(view, skipped | found | {other for other in candidates if other >= row})
        stated = {field: values[row] for field, values in figures.values.items() if values[row]}
        # One invoice can well equal the one next to it.
        is_anonymous = not any(view.cell(field, row) for field in ("issue_date", "due_date", "paid_date"))
        is_anonymous &= not view.cell("customer", row) or is_month(view.cell("customer", row))
        is_anonymous &= " " in str(view.cell("number", row) or " ")
        is_sum = all(figures.adds_up(field, row, of_several=not is_anonymous) for field in stated)
        if stated and (is_sum or (_is_a_labelled_figure(view, row) and all(map(figures.is_overall, stated.values())))):
            found.add(row)
        elif len(view.table) * len(candidates) < _FEW_CELLS:
            figures = None  # it may be a record, and so part of the next total, if summing again is quick
    return found


def are_customer_totals(view: View, skipped: set[int], rows: list[int]) -> bool:
    """Whether each of these names a customer, and sums that customer's rows down to the next."""
    amounts, customers = view.amounts(view.amount_field), view.column("customer").cells
    groups = {
        head: [row for row in range(head + 1, end) if row not in skipped]
        for head, end in pairwise([*rows, len(view.table)])
    }
    return any(len(group) > 1 for group in groups.values()) and all(
        {customers[row] for row in group} == {customers[head] or view.cell("number", head)}
        and is_close(amounts[head], sum((amounts[row] for row in group), ZERO))
        for head, group in groups.items()
    )


def _names_another_figure(label: Cell) -> bool:
    return not _OTHER_FIGURES.isdisjoint(" ".join(filter(None, phrases("headers", str(label)))).split())


def _is_a_labelled_figure(view: View, row: int) -> bool:
    """Such as "Outstanding, 1100" under the table."""
    texts = [cell for cell in view.table.row(row) if cell and not is_amount(cell)]
    return len(texts) == 1 and bool(_names_another_figure(texts[0]) or status_word(texts[0]))


def check_total_rows(view: View, is_labelled: dict[int, bool], skipped: set[int], inquiry: Inquiry) -> None:
    """A total that is not the sum of its rows means that rows are missing, misread, or outside its formula."""
    if not is_labelled or inquiry.answer("totals", view) == "ignore":
        return
    figures, rows = _Figures(view, skipped), sorted(is_labelled)
    if view.table.block > 1 and len(rows) > 1:
        rows.pop()  # it may be that of the tables above too
    for row in rows:
        labels = [cell for cell in view.table.row(row) if is_total_label(cell) and not is_bare_total_label(cell)]
        fields = figures.values if is_labelled[row] else [view.amount_field]
        if not any(map(_names_another_figure, labels)):
            for field in fields:
                value = figures.values[field][row]
                view.sums_every_row |= bool(value) and is_close(value, figures.running(field)[0][0][row])
                if value and not figures.adds_up(field, row) and not figures.is_overall(value):
                    place = f"{view.table.row_place(row)}, {view.header(field)}"
                    before = figures.running(field)[0][0]
                    since_last = before[row] - before[max((other for other in rows if other < row), default=0)]
                    inquiry.ask("wrong-total-row", view, place, stated=value, added=since_last or before[row])
                    return


class _Figures:
    """The sums that a total in this table could fairly be."""

    def __init__(self, view: View, skipped: set[int]) -> None:
        self.values = {field: view.amounts(field) for field in (view.amount_field, "paid", "balance")}
        self._view, self._skipped = view, skipped
        self._running: dict[str, list[tuple[list[Decimal], set[int]]]] = {}

    def adds_up(self, field: str, row: int, *, of_several: bool = False) -> bool:
        """Whether it is the sum of a run of rows that ends just above it, or starts just below."""
        values, value = self.values[field], self.values[field][row]
        if of_several:
            return not (row and value == values[row - 1]) and self._has_run(field, row, -value)
        return self._has_run(field, row, -value) or self._has_run(field, row, value)

    def _has_run(self, field: str, row: int, change: Decimal) -> bool:
        return any(_is_near(before[row] + change, breaks) for before, breaks in self.running(field))

    def running(self, field: str) -> list[tuple[list[Decimal], set[int]]]:
        """For each way to count: the sum before each row, and those sums at which a run may start or end."""
        if field not in self._running:
            sums = [list(accumulate(amounts, initial=ZERO)) for amounts in self._countings(self.values[field], field)]
            breaks = (0, *self._skipped, len(self._view.table))
            self._running[field] = [(before, {round(before[row] * 100) for row in breaks}) for before in sums]
        return self._running[field]

    def is_overall(self, value: Decimal) -> bool:
        """Whether it is a figure of the whole table, or of one currency, status or customer in it."""
        return _is_near(value, self._overall)

    def _countings(self, values: list[Decimal], field: str) -> Iterator[list[Decimal]]:
        """As written; without voids, then drafts; with credits taken off; and with each number once."""
        view, records = self._view, [row for row in range(len(values)) if row not in self._skipped]
        statuses, numbers = list(map(status_word, view.column("status").cells)), view.column("number").cells
        unvoided = {row for row in records if statuses[row] != "void"}
        issued = {row for row in unvoided if statuses[row] != "draft"}
        firsts = set({numbers[row] or row: row for row in reversed(records)}.values())
        signed = _signed(view, field) if field else values
        for rows, amounts in (
            (set(records), values),
            (unvoided, values),
            (issued, values),
            (issued, signed),
            (firsts, values),
        ):
            yield [amount if row in rows else ZERO for row, amount in enumerate(amounts)]

    @cached_property
    def _overall(self) -> set[int]:
        view, found = self._view, set()
        groupings = [view.column(field).cells for field in ("currency", "status", "payment_status", "customer", "")]
        groupings.append([currency_shown(cell) or "" for cell in view.column(view.amount_field).cells])
        groupings.append([str(bool(cell)) for cell in view.column("paid_date").cells])
        groupings.append([str(status_word(cell) == "paid") for cell in view.column("status").cells])
        unpaid = [total - paid for total, paid in zip(self.values[view.amount_field], self.values["paid"], strict=True)]
        for field, values in (self.values | {"": unpaid}).items():
            for amounts in self._countings(values, field):
                for cells in groupings:
                    sums: dict[Cell, Decimal] = defaultdict(Decimal)
                    for cell, amount in zip(cells, amounts, strict=True):
                        sums[cell] += amount
                    found |= {round(total * 100) for total in sums.values()}
        return found


def _is_near(value: Decimal, cents: set[int]) -> bool:
    return not cents.isdisjoint(range(round(value * 100) - ROUNDING, round(value * 100) + ROUNDING + 1))
