"""What it means when rows of one table share a number: lines, instalments, payments, copies, or other invoices."""

from collections import defaultdict
from datetime import date
from typing import Any

from invoice_cli.reading.doubts import answer, column_choice, examples
from invoice_cli.reading.extract import Rows
from invoice_cli.reading.formats.table import Number
from invoice_cli.reading.inquiry import Inquiry, table_choice
from invoice_cli.reading.mapping import ORDINARY, Repeat
from invoice_cli.reading.propose.impressions import notions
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
    numbers = rows.get("number")
    by_identity = defaultdict(list)
    for row, (number, meanings, customer) in enumerate(
        zip(numbers, rows.get("meanings"), rows.get("customer"), strict=True)
    ):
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
    first_day = days[members[0]]
    credits = [row for row in members if (totals[row] or 0) < 0 and days[row] not in (first_day, None)]
    return [[row for row in members if row not in credits], credits]


class _Group:
    def __init__(self, rows: Rows, members: list[int]) -> None:
        self.rows, self.members, self.mapping = rows, members, rows.mapping
        self.number = rows.get("number")[members[0]]

    def values(self, field: str) -> list[Any]:
        return [self.rows.get(field)[row] for row in self.members]

    def varies(self, *fields: str) -> bool:
        return any(len(set(self.values(field)) - {None}) > 1 for field in fields)

    def differing_headers(self) -> list[str]:
        columns = self.mapping.table.columns
        return [c.header for c in columns if len({str(c.cells[row]) for row in self.members}) > 1]

    def is_one_document(self) -> bool:
        return not self.varies("customer", "currency", "issue_date", "due_date", "meanings")

    def _total_is_the_invoices(self) -> bool:
        mapping = self.mapping
        if mapping.amount_field not in ("total", "balance"):
            return False
        header = mapping.header(mapping.amount_field)
        cell = mapping.table.column(header).cells[self.members[-1]]
        is_shown_once = (isinstance(cell, Number) and cell.is_continued) or None in self.values("total")
        is_named = header in mapping.chosen or "invoice" in notions(header) or mapping.has("line_total", "instalment")
        return is_shown_once or is_named or mapping.layout is not ORDINARY

    def kind(self) -> str | None:
        """None where the rows do not tell."""
        if self.varies("customer", "currency"):
            return None
        if self.mapping.amount_field == "line_total":
            return "lines" if self.is_one_document() else None
        differing = self.differing_headers()
        if not differing:
            return "copies" if self._total_is_the_invoices() or not self._may_be_equal_lines() else None
        if len(set(self.values("due_date")) - {None}) == len(self.members) and not self.varies("issue_date"):
            return self._with_several_due_dates()
        if self.varies("total"):
            return "lines" if self._is_itemised(differing) and self.is_one_document() else None
        return self._with_one_total(differing)

    def _may_be_equal_lines(self) -> bool:
        mapping = self.mapping
        is_total = "total" in notions(mapping.header(mapping.amount_field or ""))
        is_part_paid = any(
            0 < (paid or 0) < (total or 0)
            for paid, total in zip(self.values("paid"), self.values("total"), strict=True)
        )
        is_payment_list = is_part_paid and bool(mapping.repeats or "payment" in notions(mapping.header("paid")))
        return mapping.has("quantity") or (mapping.has("description") and not is_total) or is_payment_list

    def _with_several_due_dates(self) -> str | None:
        if self.mapping.has("instalment") or self.varies("total"):
            return "instalments"
        return None if self._total_is_the_invoices() else "instalments"

    def _is_itemised(self, differing: list[str]) -> bool:
        return any(notions(header) & {"description", "line", "quantity"} for header in differing)

    def _with_one_total(self, differing: list[str]) -> str | None:
        if self.varies("issue_date", "due_date"):
            return None
        paid, total = [amount or 0 for amount in self.values("paid")], self.values("total")[0] or 0
        is_by_payment = self.varies("paid", "paid_date", "payment_id") or any(
            "payment" in notions(h) for h in differing
        )
        is_itemised = self._is_itemised(differing)
        if is_by_payment and self.mapping.has("paid") and (not is_itemised or self._total_is_the_invoices()):
            is_running = key(self.mapping.header("paid")).endswith(("todate", "sofar"))
            return (
                "payments"
                if not is_running and sum(paid) <= total and self._balances_follow(total - sum(paid))
                else None
            )
        if self.varies("balance", "meanings", "paid", "paid_date", "credited", "payments", "credits"):
            return None
        is_part_paid = 0 < paid[0] < total
        return (
            "copies"
            if self._total_is_the_invoices() and (is_itemised or not is_part_paid or self.mapping.layout.lines)
            else None
        )

    def _balances_follow(self, left: int) -> bool:
        balances = [balance for balance in self.values("balance") if balance is not None]
        return not balances or min(balances) == left


def _adds_paid(group: _Group, kind: str, inquiry: Inquiry) -> bool:
    """On lines, an amount paid or owed may be each line's own, or the invoice's on every line."""
    if kind != "lines":
        return kind != "copies"
    totals = [total or 0 for total in group.values("total")]
    for field in ("paid", "balance"):
        amounts = group.values(field)
        if not any(amounts):
            continue
        if len(set(amounts)) > 1 or amounts == totals:
            return True
        if amounts[0] > min(totals) or group.mapping.layout is not ORDINARY:
            return False
        return _ask_about_paid(group, field, inquiry)
    return False


def _ask_about_paid(group: _Group, field: str, inquiry: Inquiry) -> bool:
    table = group.mapping.table
    choice = inquiry.table_answer("paid-on-lines", table)
    choices = (
        table_choice("each line's own", "paid-on-lines", table, "sum"),
        table_choice("the invoice's", "paid-on-lines", table, "once"),
    )
    if choice is None and not any(doubt.choices == choices for doubt in inquiry.doubts):
        problem = (
            f"{group.mapping.header(field)!r} is the same on each line, so it could be the line's or the invoice's"
        )
        inquiry.doubt(group.mapping.place(group.members[0]), problem, *choices)
    return choice == "sum"


def _ask(unclear: list[_Group], inquiry: Inquiry) -> None:
    group = unclear[0]
    mapping, differing = group.mapping, group.differing_headers()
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
