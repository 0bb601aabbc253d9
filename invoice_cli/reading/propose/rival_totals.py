"""Which of several columns, such as Amount and Total, is the invoice's total."""

from decimal import Decimal

from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    amount_rows,
    column_amounts,
    field_amounts,
    is_close,
    notions,
)
from invoice_cli.reading.propose.vocabulary import key

Rivals = dict[str, list[Decimal]]  # the columns that could each be the total, by header
_GRAND_TOTALS = {"grandtotal", "grantotal", "totalgeneral", "totalgeral"}


def settle_rival_totals(mapping: Mapping) -> None:
    headers = mapping.columns.get("total", [])
    if len(headers) < 2 or headers[0] in mapping.chosen:
        return
    values = {header: column_amounts(mapping, mapping.table.column(header)) for header in headers}
    for tell in (_made_from_the_others, _named_as_the_whole, _what_gets_paid, _called_grand_total):
        if len(found := tell(mapping, values)) == 1:
            _choose_total(mapping, found[0])
            return


def _made_from_the_others(mapping: Mapping, values: Rivals) -> list[str]:
    """By adding tax, or taking off withholding."""
    with_tax = [tax - abs(held) for tax, held in amount_rows(mapping, "tax", "withholding")]
    withheld = [-abs(held) for held in field_amounts(mapping, "withholding")]

    def is_made_from(whole: str, part: str) -> bool:
        return any(_follows(values[whole], values[part], changes) for changes in (with_tax, withheld))

    return [whole for whole in values if all(is_made_from(whole, part) for part in values if part != whole)]


def _named_as_the_whole(mapping: Mapping, values: Rivals) -> list[str]:
    """Of Amount and Total it is the second, if something can explain the difference."""
    named = [header for header in values if notions(header) & {"total", "payable", "including"}]
    if len(named) == 1 and _is_exceeded(values[named[0]], values) and not _has_deductions(mapping):
        return []
    in_headers = set().union(*map(notions, mapping.table.header))
    if len(named) != 1 or in_headers & {"tax", "quantity", "price_part"}:
        return named
    return named if all(_in_proportion(values[named[0]], other) for other in values.values()) else []


def _is_exceeded(totals: list[Decimal], values: Rivals) -> bool:
    pairs = (pair for others in values.values() for pair in zip(totals, others, strict=True))
    return any(0 < abs(total) < abs(other) for total, other in pairs)


def _has_deductions(mapping: Mapping) -> bool:
    columns = (c for c in mapping.table.columns if notions(c.header) & {"price_part", "deduction", "withholding"})
    return any(any(column_amounts(mapping, column)) for column in columns)


def _called_grand_total(mapping: Mapping, values: Rivals) -> list[str]:
    """Beside a plain Total, which is then that of a line, or before tax."""
    others = [header for header in values if key(header) not in _GRAND_TOTALS]
    return [header for header in values if header not in others] if list(map(key, others)) == ["total"] else []


def _follows(wholes: list[Decimal], parts: list[Decimal], changes: list[Decimal]) -> bool:
    rows = zip(wholes, parts, changes, strict=True)
    fits = [is_close(whole - part, change) for whole, part, change in rows if whole != part]
    return bool(fits) and all(fits)


def _in_proportion(wholes: list[Decimal], parts: list[Decimal]) -> bool:
    pairs = {(whole, part) for whole, part in zip(wholes, parts, strict=True) if part}
    ratios = {round(whole / part, 2) for whole, part in pairs}
    return len(pairs) > 1 and len(ratios) == 1 and 1 <= ratios.pop() < Decimal("1.3")


def _what_gets_paid(mapping: Mapping, values: Rivals) -> list[str]:
    if not (mapping.has("paid") and mapping.has("balance")):
        return []
    settled = [paid + balance for paid, balance in amount_rows(mapping, "paid", "balance")]
    return [header for header, totals in values.items() if all(map(is_close, totals, settled))]


def _choose_total(mapping: Mapping, header: str) -> None:
    others = [other for other in mapping.columns["total"] if other != header]
    mapping.columns["total"] = [header]
    mapping.explained.update(others)
    if mapping.has("quantity", "description"):
        mapping.columns.setdefault("line_total", others[:1])
