"""Fitting a result into a model's budget, whatever the size of the ledger."""

from collections import Counter
from typing import Any

from invoice_cli import limits
from invoice_cli.text import compact_json
from invoice_cli.tools.base import Json

# A row says these only when there is something to say. Rows of `totals` always say everything.
_QUIET_WHEN_ZERO = {
    *("credited", "overpaid", "unapplied_credit", "written_off", "paid_short", "no_due_date"),
    *("draft_count", "draft_total", "void_count", "void_total", "withholding"),
}


def fit(result: Json) -> Json:
    """Drops rows, longest list first, until the result fits. `omitted` counts them."""
    lists = {key: value for key, value in result.items() if isinstance(value, list)}
    lists = {key: rows[:] if key == "totals" else list(map(_brief, rows)) for key, rows in lists.items()}
    sizes = {key: [_size(row) + 1 for row in rows] for key, rows in lists.items()}
    excess = _size(result | lists) - limits.RESULT_BYTES
    latest_matter = "entries" in result or "grouped_on" in result
    omitted: Counter[str] = Counter()
    while excess > 0 and any(lists.values()):
        key = max((key for key in lists if lists[key]), key=lambda key: (key != "totals", sum(sizes[key])))
        index = _least_needed(lists[key], from_start=latest_matter and key != "totals")
        del lists[key][index]
        excess -= sizes[key].pop(index)
        omitted[key] += 1
    return result | lists | ({"truncated": True, "omitted": dict(omitted)} if omitted else {})


def _size(value: object) -> int:
    return len(compact_json(value).encode())


def _brief(row: Any) -> Any:
    if not isinstance(row, dict):
        return row
    return {key: value for key, value in row.items() if key not in _QUIET_WHEN_ZERO or str(value).strip("0.")}


def _least_needed(rows: list[Any], *, from_start: bool) -> int:
    """A row at one end of the currency that has the most, so that every currency keeps its best rows."""
    if not isinstance(rows[0], dict) or "currency" not in rows[0]:
        return -1
    currencies = [row["currency"] for row in rows]
    commonest = Counter(reversed(currencies)).most_common(1)[0][0]
    return currencies.index(commonest) if from_start else -1 - currencies[::-1].index(commonest)
