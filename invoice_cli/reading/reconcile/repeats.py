"""Makes one row of the rows that the mapping says are one invoice."""

from typing import Any

from invoice_cli.ledger.records import Entry, Instalment
from invoice_cli.reading.extract import UNREADABLE, Rows
from invoice_cli.reading.extract.amounts import add_amounts
from invoice_cli.reading.fields import SETTLEMENT_FIELDS, TAX_FIELDS
from invoice_cli.reading.mapping import Repeat


def merge_repeats(rows: Rows, duplicates: list[str]) -> Rows:
    repeats = rows.mapping.repeats
    if not repeats:
        return rows
    for repeat in repeats:
        members = [{field: column[row] for field, column in rows.values.items()} for row in repeat.rows]
        for field, value in _merged(members, repeat, has_shares="instalment" in rows.values).items():
            if field not in rows.values:
                rows.values[field] = [None] * len(rows)
            rows.values[field][repeat.rows[0]] = value
        if repeat.kind == "copies":
            _note_copies(rows, repeat, duplicates)
    merged_away = {row for repeat in repeats for row in repeat.rows[1:]}
    kept = [row for row in range(len(rows)) if row not in merged_away]
    return Rows(rows.mapping, {field: [column[row] for row in kept] for field, column in rows.values.items()}, kept)


def _note_copies(rows: Rows, repeat: Repeat, duplicates: list[str]) -> None:
    """Rows that differ only in their line are no copies to speak of."""
    mapping, first = rows.mapping, repeat.rows[0]
    has_lines = mapping.layout.lines or mapping.has("description", "line_total")
    for row in repeat.rows[1:]:
        if not has_lines or mapping.table.row(row) == mapping.table.row(first):
            duplicates.append(rows.values["number"][first])
            rows.leave_out(row, "a second copy, counted once")


def _merged(members: list[dict[str, Any]], repeat: Repeat, *, has_shares: bool) -> dict[str, Any]:
    in_turn = members[::-1] if repeat.kind == "copies" else members
    merged = {field: next((m[field] for m in in_turn if m[field] not in (None, ())), None) for field in members[0]}
    adds_totals = repeat.kind == "lines" or (repeat.kind == "instalments" and not has_shares)
    if repeat.kind == "instalments" and has_shares and "total" in merged:
        merged["total"] = _sum(members, "instalment")
    for field in merged.keys() & {"total", *TAX_FIELDS}:
        if adds_totals:
            merged[field] = _sum(members, field)
        elif field != "total" and len({member[field] for member in members} - {None}) > 1:
            merged[field] = UNREADABLE  # each line's own, beside a total that is the whole invoice's
    if repeat.kind == "instalments":
        merged |= _as_instalments(members, "instalment" if has_shares else "total")
    elif repeat.kind == "payments":
        merged |= _as_payments(members)
    elif repeat.adds_paid:
        merged |= {field: _sum(members, field) for field in merged.keys() & set(SETTLEMENT_FIELDS)}
    return merged


def _sum(members: list[dict[str, Any]], field: str) -> Any:
    return add_amounts([member.get(field) for member in members])


def _chasing_only(members: list[dict[str, Any]]) -> tuple[str, ...]:
    """A status on one of several rows speaks of that row, whose amount paid now says the same."""
    meanings = (meaning for member in members for meaning in member.get("meanings") or ())
    return tuple(dict.fromkeys(m for m in meanings if m not in ("paid", "partial", "bounced", "uncollectible")))


def _as_payments(members: list[dict[str, Any]]) -> dict[str, Any]:
    stood = [member for member in members if "bounced" not in (member.get("meanings") or ())]
    payments = tuple(Entry(member["paid"], member.get("paid_date")) for member in stood if member.get("paid"))
    balances = [member["balance"] for member in members if member.get("balance") is not None]
    merged = {"payments": payments, "paid": None, "paid_date": None, "meanings": _chasing_only(members)}
    return merged | ({"balance": min(balances)} if balances else {})


def _as_instalments(members: list[dict[str, Any]], amount_field: str) -> dict[str, Any]:
    shares = [_paid_of(member, member[amount_field] or 0) for member in members]
    merged: dict[str, Any] = {field: _sum(members, field) for field in members[0].keys() & {"credited", "written_off"}}
    merged |= {"meanings": _chasing_only(members), "paid": None, "paid_date": None, "balance": None}
    if None in shares:
        merged["meanings"] += ("partial",)
    elif any(shares) or members[0].keys() & {"paid", "balance", "paid_date"} or any(m.get("meanings") for m in members):
        pairs = zip(shares, members, strict=True)
        merged["payments"] = tuple(Entry(share, member.get("paid_date")) for share, member in pairs if share)
        merged["meanings"] += ("open",)
    for member, share in zip(members, shares, strict=True):
        if "uncollectible" in (member.get("meanings") or ()):
            merged["written_off"] = (merged.get("written_off") or 0) + (member[amount_field] or 0) - (share or 0)
    if all(hasattr(member.get("due_date"), "year") and (member[amount_field] or 0) > 0 for member in members):
        parts = [
            Instalment(m[amount_field], m["due_date"], share or 0) for m, share in zip(members, shares, strict=True)
        ]
        parts.sort(key=lambda part: part.due_date)
        merged |= {"instalments": tuple(parts), "due_date": parts[0].due_date}
    return merged


def _paid_of(member: dict[str, Any], amount: int) -> int | None:
    """None for a part payment of unknown size."""
    meanings = member.get("meanings") or ()
    if "bounced" in meanings:
        return 0
    if member.get("paid"):
        return int(member["paid"])
    if member.get("balance") is not None:
        return max(
            0, amount - int(member["balance"]) - (member.get("credited") or 0) - (member.get("written_off") or 0)
        )
    if "partial" in meanings:
        return None
    return amount if "paid" in meanings or member.get("paid_date") else 0
