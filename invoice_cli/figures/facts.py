"""What the results say, as typed values that know whose they are and what they are called."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.figures.mentions import Day, ScannedText
from invoice_cli.tools import Call
from invoice_cli.tools.base import Json

_INVOICE_KEYS = {
    *("invoice_number", "near_matches", "numbers", "after", "before"),
    *("duplicates", "due_before_issue", "marked_paid_with_remainder"),
}
_LABEL_KEYS = {"file", "layout", "place", "columns"}
_ENTRY_FIELDS = {"invoice": ("total", "issue_date"), "payment": ("payment", "payment_date")}
_LIST_KINDS = {"payments": "payment", "credits": "credit"}
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")


class Fact(Struct):
    kind: str  # amount, count, days, percent, number, date, invoice_number, customer, label, bound or nothing
    value: Decimal | Day | str | None
    shown: str
    field: str
    source: str  # a tool, "question" or "today"
    currency: str | None = None
    invoice: str | None = None
    customer: str | None = None


def gather_facts(calls: tuple[Call, ...], today: date) -> list[Fact]:
    """A calculation is only as good as its inputs, so those are admitted separately."""
    facts = [Fact("date", (today.year, today.month, today.day), today.isoformat(), "today", "today")]
    for call in calls:
        if call.tool != "calculate_outstanding":
            facts += _result_facts(call)
    return facts


def question_facts(question: ScannedText) -> Iterator[Fact]:
    for mention in question.mentions:
        for value in mention.values:
            shown = "-".join(f"{part:02}" for part in value if part) if isinstance(value, tuple) else str(value)
            for currency in sorted(mention.currencies) if mention.currencies else [None]:
                yield Fact(mention.kind, value, shown, "question", "question", currency)


def _result_facts(call: Call) -> Iterator[Fact]:
    result = dict(call.result)
    # Echoed arguments are no evidence. Names and numbers that the tool found in the file are.
    filters = result.pop("filters", {})
    origin = Fact("", None, "", "", call.tool, customer=filters.get("customer"))
    yield from _walk({key: filters[key] for key in ("customer", "numbers") if key in filters}, origin)
    periods = [result.pop("as_of", None), result.pop("compared_period", None), *filters.values()]
    for period in periods:
        for day in period.values() if isinstance(period, dict) else [period]:
            if isinstance(day, str) and _ISO_DATE.fullmatch(day):
                chosen_by_model = day in str(call.arguments)
                yield from _values("echo" if chosen_by_model else "period", day, replace(origin, customer=None))
    for name, bound in filters.items():
        if name.startswith(("min_", "max_")):
            yield replace(origin, kind="bound", value=Decimal(bound), shown=str(bound), field=name)
    for name in ("overdue_count", "open_count"):  # counts, unlike amounts, add up across currencies
        if counts := [row[name] for row in result.get("totals", ()) if row.get(name)]:
            yield from _values(name, sum(counts), origin)
    if result.get("truncated") and "invoices" in result:
        yield from _values("shown", len(result["invoices"]), origin)
    if result.get("ok") and result.get("totals") == []:
        yield replace(origin, kind="nothing", value=Decimal(0), shown="0", field="matched")
    for key in ("message", "requested", "note", "warnings"):
        result.pop(key, None)
    yield from _walk(result, origin)


def _walk(row: Json, outer: Fact, kind: str | None = None) -> Iterator[Fact]:
    owner = replace(
        outer,
        currency=row.get("currency", outer.currency),
        invoice=row.get("invoice_number", outer.invoice),
        customer=row.get("customer", outer.customer),
    )
    kind = row.get("kind", kind)
    renamed = (
        dict(zip(("amount", "date"), _ENTRY_FIELDS.get(kind, (kind, f"{kind}_date")), strict=True)) if kind else {}
    )
    for key, value in row.items():
        if key == "columns":
            yield from (fact for header in value.values() for fact in _values(key, header, owner))
        elif isinstance(value, dict):
            yield from _walk(value, owner)
        elif isinstance(value, list):
            yield from _list_counts(key, value, owner)
            for item in value:
                nested = isinstance(item, dict)
                yield from _walk(item, owner, _LIST_KINDS.get(key)) if nested else _values(key, item, owner)
        else:
            # A statement's running balance is the customer's, not the invoice's on whose line it stands.
            yield from _values(
                renamed.get(key, key), value, replace(owner, invoice=None) if key == "balance" else owner
            )


def _list_counts(key: str, rows: list[Any], owner: Fact) -> Iterator[Fact]:
    """How many rows were shown, in all and of each sort: reading these off is not arithmetic."""

    def count(number: int, customer: str | None = owner.customer) -> Fact:
        return replace(owner, kind="count", value=Decimal(number), shown=str(number), field=key, customer=customer)

    yield count(len(rows))
    for name in ("currency", "status", "kind", "customer"):
        sorts = Counter(row[name] for row in rows if isinstance(row, dict) and name in row)
        if sorts:
            yield replace(count(len(sorts)), field="sorts")
        yield from (count(n, sort) if name == "customer" else count(n) for sort, n in sorts.items())


def _values(key: str, value: object, owner: Fact) -> Iterator[Fact]:
    def fact(kind: str, typed: Decimal | Day | str, shown: str) -> Fact:
        return Fact(kind, typed, shown, key, owner.source, owner.currency, owner.invoice, owner.customer)

    is_days = "days" in key and not re.match(r"days_(\d|over_)", key)
    if isinstance(value, bool) or key.endswith("_cents"):
        return
    if isinstance(value, int):
        yield fact("days" if is_days else "count", Decimal(abs(value)), str(value))
    elif not isinstance(value, str):
        return
    elif key in _INVOICE_KEYS:
        yield replace(fact("invoice_number", value, value), invoice=value)
    elif key in ("customer", "candidates"):
        yield fact("customer", value, value)
    elif key in _LABEL_KEYS:
        yield fact("label", value, value)
        yield from (fact("count", Decimal(n), n) for n in re.findall(r"(?:row|record) (\d+)", value))
    elif key != "period" and _DECIMAL.fullmatch(value):
        kind = "percent" if key.endswith("percent") else "days" if is_days else "amount"
        yield fact(kind, abs(Decimal(value)), value)
    else:
        for match in _ISO_DATE.finditer(value):
            yield fact("date", (int(match[1]), int(match[2]), int(match[3]) if match[3] else None), match[0])
