"""What rows of one table that share a number are: as the reading says, or else as what differs among them shows."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import date
from functools import cached_property
from itertools import groupby
from typing import Any

from msgspec import Struct

from invoice_cli.ledger.identity import is_restarted
from invoice_cli.reading.checks.sums import is_close
from invoice_cli.reading.doubts import examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.formats.table import Number
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import table_pattern
from invoice_cli.reading.words import key, phrases

_FEW_ROWS = 4


class Repeat(Struct):
    rows: list[int]
    kind: str  # lines, instalments, payments or copies
    adds_paid: bool
    total: int | None = None  # where the rows differ on it, and the user has said which is right


def find_repeats(rows: Rows, inquiry: Inquiry) -> list[Repeat]:
    view, answers = rows.view, inquiry.choices.answers
    if not view.has("number"):
        return _unnumbered_repeats(rows, inquiry)
    if len(set(rows.get("number"))) == len(rows):
        return []
    groups = [_Group(rows, members) for members in _sharing_a_number(rows, inquiry)]
    said = _said_kind(groups, inquiry) if groups else None
    kinds = [said or group.kind() for group in groups]
    if view.sums_every_row and not said and not inquiry.is_format_1:
        kinds = [None if kind == "copies" else kind for kind in kinds]  # its own total counts each of them
    # Where some invoices plainly have several lines, two equal lines are no surprise.
    usual, answered = "lines" if "lines" in kinds else None, inquiry.answer("repeats", view)
    repeats, unclear = [], []
    for group, kind in zip(groups, kinds, strict=True):
        kind = (
            answers.get(f"repeats:{group.number}") or kind or (usual if group.is_one_document() else None) or answered
        )
        if kind is None:
            unclear.append(group)
            rows.in_doubt.update(group.members)
        elif kind != "separate":
            repeats.append(Repeat(group.members, kind, _adds_paid(group, kind, inquiry), _total(group, kind, inquiry)))
    if unclear:
        _ask(unclear, inquiry)
    return repeats


def _said_kind(groups: list["_Group"], inquiry: Inquiry) -> str | None:
    """The reading's, unless it adds up a total that every invoice has on each of its rows."""
    view = groups[0].view
    if view.reading.repeats != "lines" or view.amount_field == "line_total":
        return view.reading.repeats
    if any(len(set(group.values("total"))) > 1 for group in groups):
        return "lines"
    choice = inquiry.answer("total-on-lines", view)
    if choice is None:
        place = view.place(groups[0].members[0])
        inquiry.ask("total-on-lines", view, place, header=view.header(view.amount_field))
    return "lines" if choice == "sum" else "copies"


def _sharing_a_number(rows: Rows, inquiry: Inquiry) -> list[list[int]]:
    numbers, customers, days, totals = map(rows.get, ("number", "customer", "issue_date", "total"))
    by_identity = defaultdict(list)
    for row, (number, meanings) in enumerate(zip(numbers, rows.get("meanings"), strict=True)):
        # A void may share its number with its replacement, a credit note with its invoice, and a cheque with anything.
        kind = {"credit_note", "payment", "refund", "void"}.intersection(meanings or ())
        if number is not None:
            by_identity[number, frozenset(kind), customers[row] if kind - {"void"} else None].append(row)
    is_one = inquiry.answer("repeats", rows.view) not in (None, "separate") and not rows.view.reading.repeats

    def by_customer(members: list[int]) -> Callable[[int], Hashable]:
        """Under two customers it is two invoices, unless all else is equal and one name may be a slip."""
        first = next(filter(None, map(customers.__getitem__, members)), None)
        is_alike = len({(days[row], totals[row]) for row in members}) == 1 and not inquiry.answer("repeats", rows.view)
        is_answered = is_one or f"repeats:{numbers[members[0]]}" in inquiry.choices.answers
        return lambda row: is_alike or is_answered or customers[row] or first

    def by_year(members: list[int]) -> Callable[[int], Hashable]:
        starts: list[date | None] = []
        for day in dict.fromkeys(map(days.__getitem__, members)):
            starts += [day] * all(is_restarted(start, day) for start in starts)
        return lambda row: next(start for start in starts if not is_restarted(start, days[row]))

    def by_sign(members: list[int]) -> Callable[[int], Hashable]:
        """A negative line of the same day is a discount. On another day it is a credit note."""
        return lambda row: (totals[row] or 0) < 0 and days[row] not in (days[members[0]], None)

    groups = [members for members in by_identity.values() if len(members) > 1]
    for splitter in (by_customer, by_year, by_sign):
        groups = [part for members in groups for part in _split(members, splitter(members)) if len(part) > 1]
    return groups


def _split(members: list[int], part_of: Callable[[int], Hashable]) -> list[list[int]]:
    parts = defaultdict(list)
    for row in members:
        parts[part_of(row)].append(row)
    return list(parts.values())


class _Group:
    """Rows that share a number."""

    def __init__(self, rows: Rows, members: list[int]) -> None:
        self.rows, self.members, self.view = rows, members, rows.view
        self.number = rows.get("number")[members[0]]
        self.total: int = next(filter(None, self.values("total")), 0)
        self.paid = [amount or 0 for amount in self.values("paid")]

    def values(self, field: str) -> list[Any]:
        column = self.rows.get(field)
        return [column[row] for row in self.members]

    def varies(self, *fields: str) -> bool:
        return any(len(set(self.values(field)) - {None, ()}) > 1 for field in fields if field in self.rows.values)

    @cached_property
    def differing_headers(self) -> list[str]:
        columns = self.view.table.columns
        return [column.header for column in columns if len({str(column.cells[row]) for row in self.members}) > 1]

    def is_one_document(self) -> bool:
        return not self.varies("customer", "currency", "issue_date", "due_date", "meanings")

    def kind(self) -> str | None:
        """None where the rows do not tell."""
        if self.varies("customer", "currency"):
            return None
        is_itemised = self._differs_in("description", "line", "quantity")
        if self.view.amount_field == "line_total" or (is_itemised and all(map(self._is_priced_line, self.members))):
            return "lines" if self.is_one_document() else None
        if not self.differing_headers:
            return "copies" if self._are_surely_copies() else None
        if len(set(self.values("due_date")) - {None}) == len(self.members) and not self.varies("issue_date"):
            return "instalments" if self._are_instalments() else None
        if self.varies("total"):
            return "lines" if is_itemised and self.is_one_document() else None
        return None if self.varies("issue_date", "due_date") else self._with_one_total(is_itemised)

    def _differs_in(self, *notions: str) -> bool:
        named = set(self.view.headers(*notions))
        return any(h in named or set(notions).intersection(phrases("headers", h)) for h in self.differing_headers)

    def _is_priced_line(self, row: int) -> bool:
        quantity, price, total = (self.view.amount(field, row) for field in ("quantity", "unit_price", "total"))
        return bool(quantity and price and total and is_close(quantity * price, total))

    def _are_instalments(self) -> bool:
        if self.view.has("instalment") and self.view.has("total"):
            return sum(filter(None, self.values("instalment"))) == self.total
        return self.varies("total") or not self._total_is_the_invoices()

    def _total_is_the_invoices(self) -> bool:
        """And not one line's or one instalment's."""
        view = self.view
        cell = view.cell(view.amount_field, self.members[-1])
        is_shown_once = (isinstance(cell, Number) and cell.is_continued) or None in self.values("total")
        is_said = view.reading.whole_totals or view.has("line_total", "instalment")
        return view.amount_field in ("total", "balance") and (is_shown_once or is_said)

    def _are_surely_copies(self) -> bool:
        """Equal rows could also be equal lines, or equal payments."""
        view = self.view
        if not view.reading.layout and sum(self.paid) == self.total > 0:
            return False
        is_called_total = "total" in phrases("headers", view.header(view.amount_field))
        may_be_lines = view.has("quantity") or (view.has("description") and not is_called_total)
        return self._total_is_the_invoices() or not may_be_lines

    def _with_one_total(self, is_itemised: bool) -> str | None:
        is_by_payment = self.varies("paid", "paid_date", "payment_id") or self._differs_in("payment")
        if is_by_payment and self.view.has("paid") and (self._total_is_the_invoices() or not is_itemised):
            is_running = key(self.view.header("paid")).endswith(("todate", "sofar"))
            left = self.total - sum(self.paid)
            least = min((balance for balance in self.values("balance") if balance is not None), default=left)
            return "payments" if not is_running and least == left >= 0 else None
        if self.varies("balance", "meanings", "paid", "paid_date", "credited", "payments", "credits"):
            return None
        may_be_equal_payments = 0 < self.paid[0] < self.total and not is_itemised and not self.view.reading.layout
        return "copies" if self._total_is_the_invoices() and not may_be_equal_payments else None


def _total(group: _Group, kind: str, inquiry: Inquiry) -> int | None:
    """Each payment's row should repeat the invoice's total."""
    totals, view = list(filter(None, group.values("total"))), group.view
    if kind != "payments" or len(set(totals)) < 2:
        return None
    choice = inquiry.answer("differing-totals", view)
    if choice is None:
        inquiry.ask("differing-totals", view, view.place(group.members[0]), header=view.header(view.amount_field))
    return {"smallest": min(totals), "largest": max(totals)}.get(choice or "")


def _unnumbered_repeats(rows: Rows, inquiry: Inquiry) -> list[Repeat]:
    """Where a quarter of the rows repeat the one above, each may be a line that shows its invoice's total."""
    view, looks = rows.view, list(zip(*map(rows.get, ("customer", "issue_date", "due_date", "total")), strict=True))
    runs = [list(run) for _, run in groupby(range(len(rows)), looks.__getitem__)]
    runs = [run for run in runs if len(run) > 1]
    choice = inquiry.answer("total-on-lines", view)
    if choice is None and 4 * sum(len(run) - 1 for run in runs) > len(rows) > _FEW_ROWS and view.has("issue_date"):
        inquiry.ask("unnumbered-lines", view, view.place(runs[0][1]), count=sum(len(run) - 1 for run in runs))
    return [Repeat(run, "copies", adds_paid=False) for run in runs if choice == "once"]


def _adds_paid(group: _Group, kind: str, inquiry: Inquiry) -> bool:
    """What is paid or owed may be each row's own, or the whole invoice's on every row."""
    view = group.view
    if kind not in ("lines", "instalments"):
        return kind == "payments"
    totals = [total or 0 for total in group.values("instalment" if view.has("instalment") else "total")]
    field = next((field for field in ("paid", "balance") if any(group.values(field))), "paid_date")
    amounts = group.values(field)
    if field == "paid_date":
        if kind == "instalments" or group.varies("meanings", "paid_date", "credited", "written_off"):
            return True
        if all(amounts) or not any(amounts):
            return False
    elif len(set(amounts)) > 1 or amounts == totals:
        return True
    elif amounts[0] > min(totals) or view.reading.layout:
        return False
    choice = inquiry.answer("paid-on-lines", view)
    if choice is None:
        inquiry.ask("paid-on-lines", view, view.place(group.members[0]), header=view.header(field))
        group.rows.in_doubt.update(group.members)
    return choice == "sum"


def _ask(unclear: list[_Group], inquiry: Inquiry) -> None:
    group = unclear[0]
    view, table, difference = group.view, group.view.table, ""
    if group.differing_headers:
        column = table.column(group.differing_headers[0])
        difference = f", but differs in {column.header}: {examples(column.cells[row] for row in group.members)}"
    if len(unclear) > 1:
        difference += f". Also repeated: {examples(other.number for other in unclear[1:])}"
    others = ", ".join(str(table.row_numbers[row]) for row in group.members[1:6])
    inquiry.ask(
        "repeated-number",
        view,
        view.place(group.members[0]),
        others=f"{'record' if table.is_json else 'row'} {others}",
        difference=difference,
        subject=group.number if len(unclear) == 1 else table_pattern(table),
        total=view.header("total") if view.has("total") and not table.is_json else None,
    )
