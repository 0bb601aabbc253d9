"""Makes one row of the rows that are one invoice."""

from datetime import date
from typing import Any

from invoice_cli.ledger.records import Entry, Instalment
from invoice_cli.reading.extract import UNREADABLE, Rows
from invoice_cli.reading.extract.amounts import add_amounts
from invoice_cli.reading.fields import SETTLEMENT_FIELDS, TAX_FIELDS
from invoice_cli.reading.reading import Meanings
from invoice_cli.reading.reconcile.repeat_kinds import Repeat

_OF_ONE_ROW_ONLY = ("paid", "partial", "bounced", "uncollectible")


class _Row(dict[str, Any]):
    """By field. One that the table lacks is blank."""

    def __missing__(self, field: str) -> None:
        return None

    def means(self, meaning: str) -> bool:
        return meaning in (self["meanings"] or ())


def merge_repeats(rows: Rows, repeats: list[Repeat], duplicates: list[str]) -> Rows:
    if not repeats:
        return rows
    for repeat in repeats:
        members = [_Row({field: column[row] for field, column in rows.values.items()}) for row in repeat.rows]
        for field, value in _merged(members, repeat).items():
            if field not in rows.values:
                rows.values[field] = [None] * len(rows)
            rows.values[field][repeat.rows[0]] = value
        if repeat.kind == "copies":
            _note_copies(rows, repeat, duplicates)
    merged_away = {row for repeat in repeats for row in repeat.rows[1:]}
    kept = [row for row in range(len(rows)) if row not in merged_away]
    values = {field: [column[row] for row in kept] for field, column in rows.values.items()}
    return Rows(rows.view, values, kept, rows.in_doubt, {repeat.rows[0] for repeat in repeats})


def _note_copies(rows: Rows, repeat: Repeat, duplicates: list[str]) -> None:
    """Rows that differ only in their line are no copies to speak of."""
    view, first = rows.view, repeat.rows[0]
    has_lines = (view.reading.layout and not view.table.is_json) or view.has("description", "line_total")
    for row in repeat.rows[1:]:
        if not has_lines or view.table.row(row) == view.table.row(first):
            duplicates.append(rows.get("number")[first] or view.table.row_name(first))
            rows.leave_out(row, "a second copy, counted once")


def _merged(members: list[_Row], repeat: Repeat) -> dict[str, Any]:
    """Each field has the first value given for it, or of copies the last, unless it is one to add up."""
    merged = dict.fromkeys(members[0])
    for member in members if repeat.kind == "copies" else reversed(members):
        merged |= {field: value for field, value in member.items() if value not in (None, ())}
    has_own_totals = repeat.kind == "lines" or (repeat.kind == "instalments" and "instalment" not in merged)
    for field in merged.keys() & {"total", *TAX_FIELDS}:
        if has_own_totals:
            merged[field] = _sum(members, field)
        elif field != "total" and len({member[field] for member in members} - {None}) > 1:
            merged[field] = UNREADABLE  # each line's own, beside a total that is the whole invoice's
    if repeat.kind == "payments":
        return merged | _as_payments(members) | {"total": repeat.total or merged["total"]}
    amount_field = "instalment" if "instalment" in merged else "total"
    if repeat.adds_paid:
        merged |= _settled_row_by_row(members, amount_field)
    if repeat.kind == "instalments":
        merged |= _as_instalments(members, amount_field, has_own_payments=repeat.adds_paid)
    return merged


def _sum(members: list[_Row], field: str) -> Any:
    return add_amounts([member[field] for member in members])


def _shared_meanings(members: list[_Row]) -> Meanings:
    """Paid on one of several rows speaks of that row, and its amount paid now says the same."""
    meanings = (meaning for member in members for meaning in member["meanings"] or ())
    return tuple(dict.fromkeys(meaning for meaning in meanings if meaning not in _OF_ONE_ROW_ONLY))


def _as_payments(members: list[_Row]) -> dict[str, Any]:
    payments = [Entry(row["paid"], row["paid_date"]) for row in members if row["paid"] and not row.means("bounced")]
    balance = min((row["balance"] for row in members if row["balance"] is not None), default=None)
    meanings = _shared_meanings(members)
    return {"payments": tuple(payments), "paid": None, "paid_date": None, "balance": balance, "meanings": meanings}


def _settled_row_by_row(members: list[_Row], amount_field: str) -> dict[str, Any]:
    merged = {field: _sum(members, field) for field in members[0].keys() & set(SETTLEMENT_FIELDS)}
    merged |= {"paid": None, "paid_date": None, "meanings": _shared_meanings(members)}
    shares = [(row, _paid_of(row, row[amount_field] or 0)) for row in members]
    if given_up := sum((row[amount_field] or 0) - paid for row, paid in shares if row.means("uncollectible")):
        merged |= {"written_off": (merged.get("written_off") or 0) + given_up, "balance": None}
    if any(row["balance"] is None for row in members):
        merged["balance"] = None
    if any(row.means("partial") and not paid for row, paid in shares):
        merged["meanings"] += ("partial",)  # by an amount that the books do not give
    elif any(paid for _, paid in shares):
        merged["payments"] = tuple(Entry(paid, row["paid_date"]) for row, paid in shares if paid)
    elif any(row["balance"] is not None or row["paid"] is not None or row.means("bounced") for row in members):
        merged["paid"] = 0
    return merged


def _as_instalments(members: list[_Row], amount_field: str, *, has_own_payments: bool) -> dict[str, Any]:
    merged = {"total": _sum(members, amount_field)}
    if not all(isinstance(row["due_date"], date) and (row[amount_field] or 0) > 0 for row in members):
        return merged
    schedule = []
    for row in sorted(members, key=lambda row: row["due_date"]):
        paid = _paid_of(row, row[amount_field]) if has_own_payments else 0
        schedule.append(Instalment(row[amount_field], row["due_date"], max(0, paid)))
    return merged | {"instalments": tuple(schedule), "due_date": schedule[0].due_date}


def _paid_of(row: _Row, amount: int) -> int:
    if row.means("bounced"):
        return 0
    if row["paid"]:
        return int(row["paid"])
    if row["balance"] is not None:
        return max(0, amount - int(row["balance"] + (row["credited"] or 0) + (row["written_off"] or 0)))
    is_paid = row.means("paid") or (row["paid_date"] and not row.means("partial"))
    return amount if is_paid else 0
