"""Fitting a result into a model's budget, whatever the size of the ledger."""

import re
from collections import Counter
from typing import Any

from invoice_cli.text import compact_json
from invoice_cli.tools.results import AFTER, Json

USUAL_BYTES = 3_600
# Said even when zero, since they are so often the question.
_ALWAYS_SAID = {"ok", "outstanding", "paid_cents", "matched", "interest", "collected", "amount", "balance"}
# Null in these means "does not apply" or "nothing to average". Anywhere else it means unknown, and stays.
_OPTIONAL = r"days_until_due|days_late|last_payment_date|\w*percent|(?:average|weighted)_\w+|dso"
_NAMES = {"invoice_number", "customer", "tax_rate", "period"}
# What a group says to a model beside the measure that was asked for. `totals` says the rest.
_GROUP_FIELDS = {
    *("customer", "period", "state", "tax_rate", "currency", "count", "invoiced", "paid", "collected", "outstanding"),
    *("overdue", "disputed", "unapplied_credit", "overpaid", "written_off", "draft_total", "void_total"),
    *("outstanding_percent", "average_days_late", "last_payment_date", "unknown_count", "known_outstanding"),
    *("late_count", "on_time_count"),
}


def brief(result: Json) -> Json:
    """Without the zeros and empty fields, which the instructions tell a model how to read."""
    if "groups" in result:
        measure = result["measure"]
        wanted = {*_GROUP_FIELDS, measure, measure + AFTER, "base" if measure == "tax" else measure}
        groups = [{name: value for name, value in row.items() if name in wanted} for row in result["groups"]]
        result = result | {"groups": groups}
    shortened: Json = _without_noise(result)
    return shortened


def _without_noise(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_noise, value))
    if isinstance(value, dict):
        return {
            name: inner if name == "filters" else _without_noise(inner)
            for name, inner in value.items()
            if not _is_noise(name, inner)
        }
    return value


def _is_noise(name: str, value: Any) -> bool:
    if re.fullmatch(_OPTIONAL, name):
        return value is None
    if name in _ALWAYS_SAID or name in _NAMES:
        return False
    return value in (0, [], {}) or (isinstance(value, str) and bool(re.fullmatch(r"0(?:\.0+)?", value)))


def fit(result: Json, most_bytes: int) -> Json:
    """Drops rows, longest list first, until the result fits. `omitted` counts them."""
    lists = {key: list(value) for key, value in result.items() if isinstance(value, list)}
    sizes = {key: [_size(row) + 1 for row in rows] for key, rows in lists.items()}
    excess = _size(result) - most_bytes
    latest_matter = "entries" in result or ("grouped_on" in result and "sort" not in result)
    omitted: Counter[str] = Counter(result.get("omitted"))
    while excess > 0 and any(lists.values()):
        key = max((key for key in lists if lists[key]), key=lambda key: (key != "totals", sum(sizes[key])))
        index = _least_needed(lists[key], from_start=latest_matter and key != "totals")
        del lists[key][index]
        excess -= sizes[key].pop(index)
        omitted[key] += 1
    return result | lists | ({"truncated": True, "omitted": dict(omitted)} if omitted else {})


def _size(value: object) -> int:
    return len(compact_json(value).encode())


def _least_needed(rows: list[Any], *, from_start: bool) -> int:
    """A row at one end of the currency that has the most, so that every currency keeps its best rows."""
    if not isinstance(rows[0], dict) or "currency" not in rows[0]:
        return -1
    currencies = [row["currency"] for row in rows]
    commonest = Counter(reversed(currencies)).most_common(1)[0][0]
    return currencies.index(commonest) if from_start else -1 - currencies[::-1].index(commonest)
