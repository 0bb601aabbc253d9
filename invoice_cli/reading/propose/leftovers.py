"""Columns that fill no field. One is passed over only if its name or values show that it cannot change a figure."""

from decimal import Decimal

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.amounts import currency_shown
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.doubts import answer, column_choice, examples
from invoice_cli.reading.formats.table import Cell, Column, Nested, written_header
from invoice_cli.reading.inquiry import Inquiry, ignore_column, rows_text
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.columns import is_currency
from invoice_cli.reading.propose.impressions import (
    CENT,
    all_cells,
    field_sizes,
    is_amount,
    is_running_total,
    is_yes_or_no,
    marked_paid,
    notions,
    size,
    size_rows,
    sizes,
    status_word,
)
from invoice_cli.reading.propose.meanings import first_clause, status_meanings
from invoice_cli.reading.propose.vocabulary import key, meanings, read_header

SETTLING = {"paid", "payment", "received", "balance", "deposit", "credit", "credit_note", "deduction", "withholding"}
UNDOING = {"write_off", "refund", "void", "bounced"}
DESCRIBING = {"measure", "days", "id", "number", "ref", "rate", "terms", "type", "quantity", "phone", "address", "date"}
_LABELS = {
    "paid": "an amount paid",
    "deposit": "paid on top of the amount paid",
    "balance": "what is still owed",
    "credited": "taken off the invoice",
    "written_off": "written off",
    "refunded": "paid back, and owed again",
    "total": "the invoice's total",
    "payment_status": "it says whether the invoice is paid",
    "voided": "it marks cancelled invoices",
    "uncollectible": "it marks invoices written off",
    "paid_date": "the day it was paid",
    "due_date": "the day it falls due",
    "currency": "the currency of the amounts",
    "type": "it tells invoices from credit notes",
}
_MONEY_FIELDS = ("paid", "deposit", "credited", "written_off", "refunded", "balance", "total")
_TELLING_WORDS = {
    "paid",
    "void",
    "draft",
    "uncollectible",
    "bounced",
    "credited",
    "reversed",
    "paid_or_void",
    "partial",
}
_AS_APPLIED = {"reversed": "void", "paid_or_void": "void"}


def judge_leftovers(mapping: Mapping, inquiry: Inquiry) -> None:
    unmapped = [column for column in mapping.unmapped() if column.header not in mapping.explained]
    remarks = [mapping.column(field) for field in ("notes", "description") if mapping.has(field)]
    for column in (*unmapped, *remarks):
        if column.header in mapping.chosen or column.is_empty:
            continue
        fields = _may_hold(mapping, column) if column in unmapped else ()
        if fields:
            problem = f"the column {column.header!r} may change what is owed. It holds {examples(column.values)}"
            choices = [column_choice(_LABELS[field], field, column.header) for field in fields]
            inquiry.doubt(mapping.table.place, problem, *choices, ignore_column(column.header))
            mapping.is_provisional = True
        elif mapping.role != "customers":
            _judge_remarks(mapping, column, inquiry)


def _may_hold(mapping: Mapping, column: Column) -> tuple[str, ...]:
    """The fields that the column could be, if passing over it would be a guess."""
    named = notions(column.header)
    if mapping.role == "customers":
        is_money = named & {"balance", "credit", "deposit"} and not named & DESCRIBING and any(sizes(mapping, column))
        return ("balance",) if is_money and read_header(column.header).field != "balance" else ()
    if any(isinstance(cell, Nested) for cell in column.values):
        has_items = any(
            isinstance(cell, Nested) and isinstance(cell.items, list) and cell.items for cell in column.values
        )
        return (
            ("paid",)
            if has_items and named & (SETTLING | UNDOING) and not named & DESCRIBING and not mapping.has("balance")
            else ()
        )
    if all_cells(column, is_yes_or_no) and not ("amount" in named and all_cells(column, is_amount)):
        return _as_flags(mapping, column)
    if all_cells(column, is_date):
        return _as_dates(mapping, column)
    if all_cells(column, lambda cell: is_currency(cell) and str(cell).isupper()):
        return _as_currencies(mapping, column)
    if (
        all_cells(column, lambda cell: key(str(cell)) in ("dr", "cr", "d", "c", "debit", "credit"))
        and len(column.values) > 1
    ):
        return () if named & {"measure", "topic"} else ("type",)
    if any(map(size, column.values)):
        return _as_amounts(mapping, column)
    return ()


def _knows_payment(mapping: Mapping) -> bool:
    return mapping.has("paid", "balance", "payments", "paid_date", "payment_status", "status")


def _as_flags(mapping: Mapping, column: Column) -> tuple[str, ...]:
    header = read_header(column.header)
    if header.notions & UNDOING:
        is_set = "yes" in map(status_word, column.values)
        return ("voided", "uncollectible") if is_set and not header.notions & DESCRIBING else ()
    if "yes" not in map(status_word, column.values) or header.notions & (DESCRIBING | {"topic", "deposit"}):
        return ()
    if header.notions & {"credit_note", "credit", "deduction"}:
        return () if mapping.has("balance") else ("voided",)
    if header.notions & SETTLING:
        return () if mapping.has("paid", "balance") or _agrees_with_status(mapping, column) else ("payment_status",)
    return () if header.notions or _agrees_with_status(mapping, column) else ("payment_status", "voided")


def _agrees_with_status(mapping: Mapping, column: Column) -> bool:
    """A yes only on invoices that are paid anyway cannot change what is owed."""
    return all(
        is_paid for is_paid, cell in zip(_settled(mapping), column.cells, strict=True) if status_word(cell) == "yes"
    )


def _settled(mapping: Mapping) -> list[bool]:
    rows = zip(
        marked_paid(mapping),
        size_rows(mapping, "total", "paid", "balance"),
        mapping.column("balance").cells,
        strict=True,
    )
    return [
        is_marked or 0 < total <= paid or (bool(cell) and not left) for is_marked, (total, paid, left), cell in rows
    ]


def _as_dates(mapping: Mapping, column: Column) -> tuple[str, ...]:
    header = read_header(column.header)
    if header.notions & {"measure", "topic", "due", "promised"}:
        return ()
    if header.notions & UNDOING:
        return "voided", "uncollectible"
    if mapping.role != "invoices" or mapping.has("paid", "balance", "paid_date"):
        return ()
    # A date that only some invoices have is of something that happened to them.
    has_gaps = any(map(is_blank, column.cells))
    may_be_payment = header.notions & SETTLING or (has_gaps and not header.notions - {"date"})
    return (
        ("paid_date", "due_date")
        if may_be_payment and not (_knows_payment(mapping) and not header.notions & SETTLING)
        else ()
    )


def _as_currencies(mapping: Mapping, column: Column) -> tuple[str, ...]:
    named = notions(column.header)
    if not mapping.has("currency"):
        return () if named & {"topic", "measure", "id"} else ("currency",)
    differs = column.cells != mapping.column("currency").cells
    is_of_other_columns = named & {"base", "rate"} or (not named & SETTLING and not mapping.has("paid", "balance"))
    return ("currency",) if differs and "currency" in named and not is_of_other_columns else ()


def _as_amounts(mapping: Mapping, column: Column) -> tuple[str, ...]:
    named = notions(column.header)
    is_amount_of = bool(named & {"amount", "total", "value"}) and bool(named & (SETTLING | UNDOING))
    if (named & DESCRIBING and not (is_amount_of and not named & {"measure", "rate", "days"})) or "%" in column.text:
        return ()
    if mapping.role not in ("invoices", "credits"):
        return ("paid",) if named & (UNDOING | {"credit", "credit_note", "deduction", "withholding"}) else ()
    if (mapping.has("balance") and all(mapping.column("balance").cells)) or _repeats_a_figure(mapping, column):
        return ()
    if named & (SETTLING | UNDOING) and "topic" not in named:
        return _MONEY_FIELDS
    rows = [
        (abs(own), abs(total), paid)
        for own, (total, paid) in zip(
            sizes(mapping, column), size_rows(mapping, mapping.amount_field or "", "paid"), strict=True
        )
        if own
    ]
    if any(paid and abs(own + paid - total) <= CENT for own, total, paid in rows) and not named & {"topic", "tax"}:
        return _MONEY_FIELDS
    is_known = named - {"amount", "total", "value", "invoice", "net", "name"} or read_header(column.header).field
    return () if is_known or _cannot_be_owed(mapping, column, rows) else _MONEY_FIELDS


def _repeats_a_figure(mapping: Mapping, column: Column) -> bool:
    own = sizes(mapping, column)
    totals, paid = field_sizes(mapping, "total"), field_sizes(mapping, "paid")
    if mapping.has("paid"):
        left = [total - received for total, received in zip(totals, paid, strict=True)]
        is_balance = own == left and (len(set(own)) > 1 or "balance" in notions(column.header))
        return own == paid or is_balance or is_running_total(mapping, column)
    return is_running_total(mapping, column)


def _cannot_be_owed(mapping: Mapping, column: Column, rows: list[tuple[Decimal, Decimal, Decimal]]) -> bool:
    """For numbers under a header that says nothing."""
    if not written_header(column.header) and _stands_beside_labels(mapping, column):
        return True
    if sum(own > total + CENT for own, total, _ in rows) * 2 > len(rows):
        return True  # a code, or the amount in another currency
    if not all_cells(column, is_amount) and sum(map(is_amount, column.values)) * 2 < len(column.values):
        return True  # text
    is_on_every_row = len(rows) == len(column.cells) > 1
    if is_on_every_row and len({round(own / total, 2) for own, total, _ in rows if total}) == 1 < len(set(rows)):
        return True  # a fixed share, such as tax
    is_whole = all_cells(column, lambda cell: str(cell).isdigit() and not currency_shown(cell))
    is_small = all(own <= 12 or 20 * own < total for own, total, _ in rows)
    is_counter = [own for own, *_ in rows] == sorted({own for own, *_ in rows}) and rows[-1][0] - rows[0][0] < 2 * len(
        rows
    )
    return is_on_every_row and is_whole and (is_small or is_counter)


def _stands_beside_labels(mapping: Mapping, column: Column) -> bool:
    """Such as a box of totals to the right of the table."""
    left = mapping.table.columns[mapping.table.columns.index(column) - 1]
    if left not in mapping.unmapped():
        return False
    return all(
        label and not is_amount(label) for label, cell in zip(left.cells, column.cells, strict=True) if is_amount(cell)
    )


def _judge_remarks(mapping: Mapping, column: Column, inquiry: Inquiry) -> None:
    """A note is passed over, unless it opens with a word such as Void that the row's own status does not bear out."""
    named = notions(column.header)
    if named & {"measure", "deposit", "email", "phone", "address", "name", "id"}:
        return
    telling: dict[tuple[str, str], list[Cell]] = {}
    for cell in column.values:
        if (meaning := _telling_meaning(cell)) and not ("topic" in named and meaning in ("paid", "partial", "draft")):
            telling.setdefault((first_clause(cell), meaning), []).append(cell)
    for (word, meaning), cells in telling.items():
        rows = _rows_changed(mapping, column, set(cells), meaning)
        question = f"{column.header}/{word}"
        choice = inquiry.choices.answer("remark", question) or (
            "apply" if key(word) in map(key, inquiry.choices.statuses) else None
        )
        if choice == "apply":
            meaning = next((m for w, m in inquiry.choices.statuses.items() if key(w) == key(word)), meaning)
            mapping.words.setdefault(column.header, {}).update(dict.fromkeys(cells, (meaning,)))
        elif rows and choice is None:
            inquiry.doubt(
                f"{mapping.place(rows[0])}, {column.header}",
                f"{word!r} may change what is owed{rows_text(len(rows))}",
                answer(f"it means {meaning.replace('_', ' ')}", f"remark:{question}", "apply"),
                answer("it is only a remark", f"remark:{question}", "ignore"),
            )


def _telling_meaning(cell: Cell) -> str | None:
    if not isinstance(cell, str) or cell[0].isdigit():
        return None
    clause = first_clause(cell)
    if len(clause) > 40:
        return None
    if meanings("headers").get(key(clause)) == "credit_note" and len(clause) > 2:
        return "credit_note"
    found = status_meanings(clause)
    return _AS_APPLIED.get(found[0], found[0]) if found and found[0] in _TELLING_WORDS else None


def _rows_changed(mapping: Mapping, column: Column, cells: set[Cell], meaning: str) -> list[int]:
    rows = [row for row, cell in enumerate(column.cells) if cell in cells]
    rows = [row for row in rows if not mapping.meanings(row) & {meaning, "void"}]
    amounts = field_sizes(mapping, mapping.amount_field or "")
    if mapping.role not in ("invoices", "credits"):
        return [row for row in rows if amounts[row] > 0] if meaning in ("void", "bounced", "credited") else []
    settled = _settled(mapping)
    if meaning == "paid":
        return [row for row in rows if not settled[row]]
    if meaning == "partial":
        return [] if mapping.has("paid", "balance", "payments") else [row for row in rows if not settled[row]]
    if meaning == "bounced":
        paid = field_sizes(mapping, "paid")
        return [row for row in rows if settled[row] or paid[row]]
    return [row for row in rows if amounts[row] > 0 and mapping.role == "invoices"]
