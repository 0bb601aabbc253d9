"""What it means when rows of one table share a number: lines, instalments, payments, copies, or other invoices."""

from collections import defaultdict
from datetime import date
from functools import cached_property
from typing import Any

from invoice_cli.reading.doubts import answer, column_choice, examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.formats.table import Number
from invoice_cli.reading.inquiry import Inquiry, table_choice
from invoice_cli.reading.mapping import ORDINARY, Repeat
from invoice_cli.reading.propose.impressions import notions
from invoice_cli.reading.propose.line_amounts import is_quantity_times_price
from invoice_cli.reading.propose.vocabulary import key

_LABELS = {
    "lines": "lines of one invoice: add them up",
    "instalments": "instalments: add them up, each with its due date",
    "payments": "one invoice, with a row for each payment",
    "copies": "the same invoice again: take the last",
    "separate": "different invoices",
}
_SHORTEST_RESTART_DAYS = 180


def is_restarted(one: date | None, other: date | None) -> bool:
    """Whether the same number on these two days is the numbering starting again with the year."""
    return bool(one and other and one.year != other.year and abs((one - other).days) >= _SHORTEST_RESTART_DAYS)


def propose_repeats(rows: Rows, inquiry: Inquiry) -> None:
    mapping = rows.mapping
    mapping.has_shared_numbers = len(set(rows.get("number"))) < len(rows)
    if not mapping.has_shared_numbers:
        return
    groups = [_Group(rows, members) for members in _sharing_a_number(rows)]
    kinds = [group.kind() for group in groups]
    # Where some invoices plainly have several lines, two equal lines are no surprise.
    usual = "lines" if "lines" in kinds else None
    unclear = []
    for group, kind in zip(groups, kinds, strict=True):
        kind = inquiry.choices.answers.get(f"repeats:{group.number}") or kind
        kind = kind or (usual if group.is_one_document() else None) or inquiry.table_answer("repeats", mapping.table)
        if kind is None:
            unclear.append(group)
        if kind not in (None, "separate"):
            mapping.repeats.append(Repeat(group.members, kind, _adds_paid(group, kind, inquiry)))
    if unclear and not mapping.is_provisional:
        _ask(unclear, inquiry)


def _sharing_a_number(rows: Rows) -> list[list[int]]:
    by_identity = defaultdict(list)
    for row, number in enumerate(rows.get("number")):
        meanings, customer = rows.get("meanings")[row], rows.get("customer")[row]
        # A void may share its number with its replacement, a credit note with its invoice, and a cheque with anything.
        kind = {"credit_note", "payment", "refund", "void"}.intersection(meanings or ())
        if number is not None:
            by_identity[number, frozenset(kind), customer if kind - {"void"} else None].append(row)
    groups = [group for members in by_identity.values() if len(members) > 1 for group in _by_year(rows, members)]
    return [members for group in groups for members in _by_sign(rows, group) if len(members) > 1]


def _by_year(rows: Rows, members: list[int]) -> list[list[int]]:
    days = rows.get("issue_date")
    groups: list[list[int]] = []
    for row in members:
        same = next((group for group in groups if not is_restarted(days[group[0]], days[row])), None)
        if same is None:
            groups.append([row])
        else:
            same.append(row)
    return groups


def _by_sign(rows: Rows, members: list[int]) -> list[list[int]]:
    """A negative line of the same day is a discount. On another day it is a credit note."""
    days, totals = rows.get("issue_date"), rows.get("total")
    lines: list[int] = []
    credits: list[int] = []
    for row in members:
        is_credit = (totals[row] or 0) < 0 and days[row] not in (days[members[0]], None)
        (credits if is_credit else lines).append(row)
    return [lines, credits]


class _Group:
    """Rows that share a number."""

    def __init__(self, rows: Rows, members: list[int]) -> None:
        self.rows, self.members, self.mapping = rows, members, rows.mapping
        self.number = rows.get("number")[members[0]]

    def values(self, field: str) -> list[Any]:
        column = self.rows.get(field)
        return [column[row] for row in self.members]

    def varies(self, *fields: str) -> bool:
        return any(len(set(self.values(field)) - {None, ()}) > 1 for field in fields if field in self.rows.values)

    @cached_property
    def differing_headers(self) -> list[str]:
        columns = self.mapping.table.columns
        return [column.header for column in columns if len({str(column.cells[row]) for row in self.members}) > 1]

    def is_one_document(self) -> bool:
        return not self.varies("customer", "currency", "issue_date", "due_date", "meanings")

    def kind(self) -> str | None:
        """None where the rows do not tell."""
        if self.varies("customer", "currency"):
            return None
        if self.mapping.amount_field == "line_total":
            return "lines" if self.is_one_document() else None
        are_priced_lines = all(is_quantity_times_price(self.mapping, row) for row in self.members)
        if are_priced_lines and self._is_itemised() and self.is_one_document():
            return "lines"
        return self._by_what_differs()

    def _by_what_differs(self) -> str | None:
        if not self.differing_headers:
            return "copies" if self._are_surely_copies() else None
        if len(set(self.values("due_date")) - {None}) == len(self.members) and not self.varies("issue_date"):
            return "instalments" if self._are_instalments() else None
        if self.varies("total"):
            return "lines" if self._is_itemised() and self.is_one_document() else None
        return None if self.varies("issue_date", "due_date") else self._with_one_total()

    def _are_instalments(self) -> bool:
        if self.mapping.has("instalment") and self.mapping.has("total"):
            return sum(filter(None, self.values("instalment"))) == self._total()
        return self.varies("total") or not self._total_is_the_invoices()

    def _total(self) -> int:
        return next(filter(None, self.values("total")), 0)

    def _paid(self) -> list[int]:
        return [amount or 0 for amount in self.values("paid")]

    def _total_is_the_invoices(self) -> bool:
        """And not one line's or one instalment's."""
        mapping = self.mapping
        if mapping.amount_field not in ("total", "balance"):
            return False
        header = mapping.header(mapping.amount_field)
        cell = mapping.table.column(header).cells[self.members[-1]]
        is_shown_once = (isinstance(cell, Number) and cell.is_continued) or None in self.values("total")
        is_named = header in mapping.chosen or "invoice" in notions(header) or mapping.has("line_total", "instalment")
        return is_shown_once or is_named or mapping.layout is not ORDINARY

    def _are_surely_copies(self) -> bool:
        """Equal rows could also be equal lines, or equal payments."""
        mapping = self.mapping
        if mapping.layout is ORDINARY and sum(self._paid()) == self._total() > 0:
            return False
        is_called_total = "total" in notions(mapping.header(mapping.amount_field or ""))
        may_be_lines = mapping.has("quantity") or (mapping.has("description") and not is_called_total)
        return self._total_is_the_invoices() or not may_be_lines

    def _differs_in(self, *wanted: str) -> bool:
        return any(notions(header).intersection(wanted) for header in self.differing_headers)

    def _is_itemised(self) -> bool:
        return self._differs_in("description", "line", "quantity")

    def _with_one_total(self) -> str | None:
        is_by_payment = self.varies("paid", "paid_date", "payment_id") or self._differs_in("payment")
        if is_by_payment and self.mapping.has("paid") and (self._total_is_the_invoices() or not self._is_itemised()):
            return "payments" if self._payments_add_up() else None
        if self.varies("balance", "meanings", "paid", "paid_date", "credited", "payments", "credits"):
            return None
        may_be_equal_payments = 0 < self._paid()[0] < self._total() and not self._is_itemised()
        if may_be_equal_payments and not self.mapping.layout.lines:
            return None
        return "copies" if self._total_is_the_invoices() else None

    def _payments_add_up(self) -> bool:
        is_running = key(self.mapping.header("paid")).endswith(("todate", "sofar"))
        left = self._total() - sum(self._paid())
        balances = [balance for balance in self.values("balance") if balance is not None]
        return not is_running and left >= 0 and min(balances, default=left) == left


def _adds_paid(group: _Group, kind: str, inquiry: Inquiry) -> bool:
    """What is paid or owed may be each row's own, or the whole invoice's on every row."""
    if kind not in ("lines", "instalments"):
        return kind == "payments"
    totals = [total or 0 for total in group.values("instalment" if group.mapping.has("instalment") else "total")]
    field = next((field for field in ("paid", "balance") if any(group.values(field))), None)
    if field is None:
        is_dated_in_part = any(group.values("paid_date")) and not all(group.values("paid_date"))
        if kind == "instalments" or group.varies("meanings", "paid_date", "credited", "written_off"):
            return True
        return is_dated_in_part and _ask_about_paid(group, "paid_date", inquiry)
    amounts = group.values(field)
    if len(set(amounts)) > 1 or amounts == totals:
        return True
    if amounts[0] > min(totals) or group.mapping.layout is not ORDINARY:
        return False
    return _ask_about_paid(group, field, inquiry)


def _ask_about_paid(group: _Group, field: str, inquiry: Inquiry) -> bool:
    table = group.mapping.table
    choice = inquiry.table_answer("paid-on-lines", table)
    choices = (
        table_choice("each row's own", "paid-on-lines", table, "sum"),
        table_choice("the invoice's", "paid-on-lines", table, "once"),
    )
    if choice is None and not any(doubt.choices == choices for doubt in inquiry.doubts):
        problem = f"{group.mapping.header(field)!r} could be that of one row, or of the whole invoice"
        inquiry.doubt(group.mapping.place(group.members[0]), problem, *choices)
    return choice == "sum"


def _ask(unclear: list[_Group], inquiry: Inquiry) -> None:
    group = unclear[0]
    mapping, differing = group.mapping, group.differing_headers
    others = ", ".join(str(mapping.table.row_numbers[row]) for row in group.members[1:6])
    problem = f"it has the same number as {'record' if mapping.table.is_json else 'row'} {others}"
    if differing:
        cells = [mapping.table.column(differing[0]).cells[row] for row in group.members]
        problem += f", but differs in {differing[0]}: {examples(cells)}"
    if len(unclear) == 1:
        choices = [answer(label, f"repeats:{group.number}", kind) for kind, label in _LABELS.items()]
    else:
        problem += f". Also repeated: {examples(other.number for other in unclear[1:])}"
        choices = [table_choice(label, "repeats", mapping.table, kind) for kind, label in _LABELS.items()]
    if mapping.amount_field == "total" and not mapping.table.is_json:
        choices.append(column_choice("every row is a line", "line_total", mapping.header("total")))
    inquiry.doubt(mapping.place(group.members[0]), problem, *choices)
    mapping.is_provisional = True
