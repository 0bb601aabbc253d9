"""What a repeated invoice number means: another line, a second copy, or a conflict."""

from typing import Any

from invoice_cli.errors import DataError
from invoice_cli.ledger.records import Reading
from invoice_cli.reading.values import Values
from invoice_cli.text import excerpt


def merge_repeats(values: Values, typed: dict[str, list[Any]], reading: Reading, *, doubt: bool) -> set[int]:
    """The positions to drop. Where rows are lines, their amounts are added into the first one's total."""
    numbers = typed["number"]
    if len(set(numbers)) == len(numbers):
        return set()
    adds_lines = "line_total" in values.cells
    added = [name for name in ("total", "base", "tax", "withholding") if adds_lines]
    first_seen: dict[object, int] = {}
    dropped = set()
    for position, number in enumerate(numbers):
        # A payment's number is its cheque's, so only invoices must be unique across customers.
        is_credit = typed["type"][position] is not None
        first = first_seen.setdefault((number, typed["customer"][position]) if is_credit else number, position)
        if first == position or number is None:
            continue
        dropped.add(position)
        both = f"{values.place(first)} and {values.place(position)}"
        if values.place(first) == values.place(position):
            both = f"two records of {values.place(first)}"
        for name, column in typed.items():
            if name not in added and column[first] != column[position]:
                raise _conflict(values, both, name, first, position)
        for name in added:
            if typed[name][position]:
                typed[name][first] = (typed[name][first] or 0) + typed[name][position]
        if adds_lines:
            continue
        same = values.table.cells(values.rows[first]) == values.table.cells(values.rows[position])
        if doubt and not same:
            header = values.header("total" if "total" in values.cells else "balance")
            raise DataError(
                f"{both} share a number and an amount, but differ elsewhere.",
                f'If {header} is the whole invoice, use --column "total={header}"; if it is one line of it, '
                f'--column "line_total={header}".',
            )
        if same or values.layout.repeats != "line":
            reading.duplicates.append(number)
            reading.left_out.append((values.place(position), "a second copy, counted once"))
    return dropped


def _conflict(values: Values, both: str, name: str, first: int, position: int) -> DataError:
    advice = "Correct or remove one."
    if name not in values.cells:
        return DataError(f"{both} have the same number but differ in {name}.", advice)
    if name == "total" and not values.table.is_json:
        advice += f' If they are lines of one invoice, add them up with --column "line_total={values.header(name)}".'
    one, other = (excerpt(values.cells[name][p]) for p in (first, position))
    return DataError(f"{both} have the same number but differ in {values.header(name)}: {one!r}, {other!r}.", advice)
