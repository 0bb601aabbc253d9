"""Which rows of a table are not invoices, and why."""

import re
from collections import defaultdict
from itertools import chain

from invoice_cli.errors import DataError
from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.reading.amounts import rough_amount
from invoice_cli.reading.table import Table
from invoice_cli.reading.vocabulary import STATUSES, TOTAL_LABEL, document_kind, header_key
from invoice_cli.text import excerpt

Cells = dict[str, list[str]]  # for each field, one cell a row
_IDENTIFYING = ("number", "customer", "status")
_has_date = re.compile(r"\d[-/. ]\w+[-/., ]+\d|\d{5}|[a-z] \d+, \d").search
_has_digit = re.compile(r"\d").search
_is_bare_label = re.compile(r"(?:grand |sub-?)?total(?:s|es)?:?", re.IGNORECASE).fullmatch


def rows_left_out(table: Table, cells: Cells, amount_field: str, *, only_receivables: bool) -> dict[int, str]:
    """The reason for each row to leave out. A blank row has an empty reason."""
    numbers, amounts = cells["number"], cells[amount_field]
    reasons = {}
    if "type" in cells and not only_receivables:
        kinds = {cell: document_kind(cell) or "invoice" for cell in set(cells["type"])}
        others = {cell for cell, kind in kinds.items() if kind not in ("invoice", "credit_note", "payment")}
        reasons = {row: kinds[cell] for row, cell in enumerate(cells["type"]) if cell in others}
    if table.is_json:
        return reasons

    headers = {header.strip() for header in table.header}
    customers, days = cells.get("customer", numbers), cells.get("issue_date", numbers)
    labels = {name for name in set(customers) if TOTAL_LABEL.fullmatch(name.rstrip(":"))}
    labels |= set(filter(TOTAL_LABEL.match, chain(set(days), numbers)))
    for row, (number, amount, customer, day) in enumerate(zip(numbers, amounts, customers, days, strict=True)):
        usual = number and amount and amount not in headers and not (labels and labels & {number, customer, day})
        if not usual and (reason := _reason(table, cells, row, amount, headers)) is not None:
            reasons[row] = reason
    return reasons


def _reason(table: Table, cells: Cells, row: int, amount: str, headers: set[str]) -> str | None:
    filled = [cell for cell in table.cells(row) if cell]
    own = defaultdict(str, {field: column[row] for field, column in cells.items()})
    if not filled:
        return ""
    if len(filled) > 1 and headers.issuperset(filled):
        return "the header again"
    dated = any(_has_date(own[field]) for field in ("issue_date", "due_date"))
    numbered = _has_digit(own["number"]) and not TOTAL_LABEL.match(own["number"]) and " " not in own["number"]
    # Beside a number, "Limpieza Total" may be a customer. Its amount will tell.
    labels = [cell for cell in filled if TOTAL_LABEL.match(cell)]
    is_plain = own["number"].isdigit() and any(cell != own["customer"] or _is_bare_label(cell) for cell in labels)
    if labels and not dated and (not numbered or is_plain):
        return "a total"
    if _is_bare_label(own["number"]) or (not own["number"] and any(map(TOTAL_LABEL.fullmatch, labels))):
        return "a total"
    if not own["number"] and not own["customer"] and not dated and own["issue_date"].isalpha():
        return "a total"  # a footer such as "Paid", with its label under the dates
    if amount:
        return None
    if any(rough_amount(own[field]) for field in ("paid", "deposit", "credited", "balance")):
        return None  # money with no total to belong to, which is then refused
    if len(filled) == 1:
        return "a number and nothing else" if numbered else "a heading or note"
    if STATUSES.get(header_key(own["status"])) in NOT_ISSUED:
        return "a draft or void with no amount"
    return None if own["number"] or (dated and own["customer"]) else "no number or amount"


def unlabelled_totals(table: Table, cells: Cells, rows: list[int], totals: list[int]) -> list[int]:
    """Rows that lack what the invoices have, and whose amount is the sum of the rows above."""
    odd = set() if table.is_json else _odd_rows(cells)
    found: list[int] = []
    overall, starts, block_starts = 0, {0}, {0: 0}
    for position, total in enumerate(totals if odd else ()):
        if position and (rows[position] > rows[position - 1] + 1 or found[-1:] == [position - 1]):
            block_starts.setdefault(overall, position)
        has = {field for field in _IDENTIFYING if field in cells and cells[field][position]}
        if position in odd and not {"customer", "status"} <= has:
            is_numbered = bool(_has_digit(cells["number"][position])) and " " not in cells["number"][position]
            # One invoice can well equal the one before it.
            sums_block = position - block_starts.get(overall - total, position) > is_numbered
            if sums_block or (not has and (overall - total in starts or not total)):
                found.append(position)
                continue
            is_identified = _has_digit(cells["number"][position]) and "customer" in has
            if not (is_numbered or is_identified) and ("customer" not in has or "issue_date" in cells):
                raise DataError(
                    f"{table.place(rows[position])} has an amount but does not look like an invoice, and it is not "
                    f"the sum of the rows above: {excerpt(', '.join(filter(None, table.cells(rows[position]))))!r}.",
                    "Give it a number and a date, or label it Total.",
                )
        starts.add(overall)
        overall += total
    return found


def _odd_rows(cells: Cells) -> set[int]:
    """Undated rows that lack the number or the customer that the others have."""
    numbers = cells["number"]
    days = [cells[field] for field in ("issue_date", "due_date") if field in cells]
    undated = (
        [row for row, dates in enumerate(zip(*days, strict=True)) if not any(dates)] if days else range(len(numbers))
    )
    customers = cells.get("customer")
    is_usual_number = re.compile(r"\S*\d\S*").fullmatch
    if not undated:
        return set()
    have_digits = 2 * sum(map(bool, map(is_usual_number, numbers))) > len(numbers)
    have_customers = 2 * sum(map(bool, customers or ())) > len(numbers)
    return {
        row
        for row in undated
        if not numbers[row]
        or (have_digits and not is_usual_number(numbers[row]))
        or (customers and (TOTAL_LABEL.match(customers[row]) if customers[row] else have_customers))
    }
