"""What an ordinary table's amounts are, as told by how they add up."""

from invoice_cli.reading.doubts import column_choice
from invoice_cli.reading.formats.table import Column, Fault
from invoice_cli.reading.inquiry import Inquiry, ignore_column
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    ZERO,
    all_cells,
    amount_in,
    amount_rows,
    column_amounts,
    field_amounts,
    field_notions,
    holds_fractions,
    is_amount,
    is_close,
    is_running_total,
    marked_paid,
)
from invoice_cli.reading.propose.rival_totals import settle_rival_totals
from invoice_cli.reading.propose.taxes import settle_tax_columns
from invoice_cli.reading.propose.vocabulary import key

_MOST_DAYS = 365
_BUCKETS = {"current", "030", "130", "3060", "3160", "6090", "6190", "91120", "90", "91", "120", "over90", "over120"}


def settle_amounts(mapping: Mapping, inquiry: Inquiry) -> None:
    _settle_aging_report(mapping)
    settle_rival_totals(mapping)
    if mapping.has("total", "instalment"):
        mapping.explained.update(mapping.columns.get("line_total", ()))
    if field_notions(mapping, "balance"):
        _settle_balance(mapping, inquiry)
    if field_notions(mapping, "paid"):
        _settle_paid(mapping, inquiry)
    settle_tax_columns(mapping, inquiry)
    _keep_only_if_it_adds_up(mapping, "deposit", sign=-1)
    _keep_only_if_it_adds_up(mapping, "refunded", sign=1)
    if mapping.has("balance") and mapping.amount_field != "balance":
        mapping.trusts_balance = inquiry.table_answer("balance", mapping.table) == "trust" or _gaps_explained(mapping)


def _set_aside(mapping: Mapping, field: str) -> None:
    mapping.explained.update(mapping.columns.pop(field))


def _ask(mapping: Mapping, field: str, problem: str, labels: dict[str, str], inquiry: Inquiry) -> None:
    header = mapping.header(field)
    choices = [column_choice(label, meaning, header) for meaning, label in labels.items()]
    inquiry.doubt(mapping.table.place, f"{header!r} {problem}", *choices)
    mapping.is_provisional = True


def _settle_aging_report(mapping: Mapping) -> None:
    """Its total is of what is owed, not of what was invoiced."""
    names = {
        header: key(header).replace("days", "").replace("dias", "").replace("andover", "")
        for header in mapping.table.header
    }
    buckets = [header for header, name in names.items() if name in _BUCKETS]
    if len(buckets) > 2:
        mapping.explained.update(buckets)
        if field_notions(mapping, "total") == {"total"} and not mapping.has("paid", "balance"):
            mapping.columns["balance"] = mapping.columns.pop("total")


def _settle_balance(mapping: Mapping, inquiry: Inquiry) -> None:
    column = mapping.column("balance")
    has_total = mapping.has("total", "line_total", "instalment") or (mapping.has("base") and mapping.has("paid"))
    if not has_total:
        if "due" in field_notions(mapping, "balance") and "balance" not in field_notions(mapping, "balance"):
            _settle_amount_due(mapping, inquiry)
    elif mapping.has("paid") and any(isinstance(cell, Fault) for cell in column.values):
        _set_aside(mapping, "balance")
        inquiry.warn("Some balances have no value in the workbook, so they are worked out from totals and payments.")
    elif is_running_total(mapping, column) or _never_falls(mapping):
        _set_aside(mapping, "balance")
    elif key(column.header) in ("due", "remaining", "left") and _may_be_days(mapping, column):
        _ask(mapping, "balance", "could be money or days", {"balance": "what is owed", "ignore": "days"}, inquiry)


def _settle_amount_due(mapping: Mapping, inquiry: Inquiry) -> None:
    """It is the balance if it falls to zero once an invoice is paid, and the total if it stays."""
    stays_when_paid, has_part_payment = set(), False
    for (owed, paid), is_marked in zip(amount_rows(mapping, "balance", "paid"), marked_paid(mapping), strict=True):
        is_paid = owed in (paid, 0) if paid else is_marked
        if is_paid:
            stays_when_paid.add(bool(owed))
        elif paid:
            has_part_payment = True
    if stays_when_paid == {True}:
        mapping.columns["total"] = mapping.columns.pop("balance")
    elif len(stays_when_paid) == 2 or (has_part_payment and not stays_when_paid):
        labels = {"total": "the whole invoice", "balance": "what is left"}
        _ask(mapping, "balance", "could be each invoice's total, or what is left of it", labels, inquiry)


def _never_falls(mapping: Mapping) -> bool:
    """A "balance" that stands on every paid invoice is only the total less any deposit."""
    rows = amount_rows(mapping, "total", "deposit", "balance")
    if any(left != total - deposit for total, deposit, left in rows):
        return False
    if mapping.has("paid"):
        return "balance" not in field_notions(mapping, "balance") and any(field_amounts(mapping, "paid"))
    return any(marked_paid(mapping))


def _may_be_days(mapping: Mapping, column: Column) -> bool:
    rows = [row for row in amount_rows(mapping, "total", "balance", "paid") if row[1]]
    is_whole = all_cells(column, lambda cell: str(cell).lstrip("-").isdigit())
    return is_whole and bool(rows) and all(left <= _MOST_DAYS and left != total - paid for total, left, paid in rows)


def _settle_paid(mapping: Mapping, inquiry: Inquiry) -> None:
    column = mapping.column("paid")
    if mapping.has("balance") and mapping.has("total") and all_cells(column, lambda cell: amount_in(cell) == 0):
        if any(total != left for total, left in amount_rows(mapping, "total", "balance")):
            _set_aside(mapping, "paid")  # some systems fill it only for sales paid on the spot
    elif all_cells(column, lambda cell: is_amount(cell) and (amount_in(cell) or 0) <= 0):
        mapping.is_negated = all(total >= 0 for total, paid in amount_rows(mapping, "total", "paid") if paid)
    elif holds_fractions(mapping, "paid"):
        problem = f"{column.header!r} looks like shares, not amounts"
        choices = column_choice("they are amounts", "paid", column.header), ignore_column(column.header)
        inquiry.doubt(mapping.table.place, problem, *choices)


def _keep_only_if_it_adds_up(mapping: Mapping, field: str, sign: int) -> None:
    """The amount paid may or may not allow for a deposit or a refund. Unless a balance tells, the user is asked."""
    if not field_notions(mapping, field) or (field == "deposit" and not mapping.has("paid")):
        return
    rows = amount_rows(mapping, "total", field, "paid", "balance")
    if mapping.has("balance"):
        adds_up = all(is_close(total + sign * abs(own) - paid, left) for total, own, paid, left in rows)
    else:
        adds_up = all(total + sign * abs(own) == paid for total, own, paid, _ in rows if own)
    if not adds_up:
        del mapping.columns[field]


def _gaps_explained(mapping: Mapping) -> bool:
    """Whether another column, such as a discount or a late fee, is all that stands between the sums and the balance."""
    others = [column for column in mapping.unmapped() if any(map(is_amount, column.cells[:1000]))]
    if not others or not mapping.has("paid"):
        return False
    rows = amount_rows(mapping, "total", "paid", "deposit", "credited", "written_off", "balance")
    gaps = {
        row: abs(total - sum(rest)) for row, (total, *rest) in enumerate(rows) if not is_close(total, sum(rest, ZERO))
    }
    values = [column_amounts(mapping, column) for column in others] if gaps else []
    return bool(gaps) and all(any(is_close(abs(own[row]), gap) for own in values) for row, gap in gaps.items())
