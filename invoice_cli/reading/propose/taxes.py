"""Whether a tax column holds amounts or rates, and whether the total has tax in it and withholding out of it."""

from collections import defaultdict
from decimal import Decimal
from itertools import product

from invoice_cli.reading.doubts import column_choice
from invoice_cli.reading.inquiry import Inquiry, rows_text, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    CENT,
    ZERO,
    field_notions,
    field_sizes,
    holds_fractions,
    is_amount,
    notions,
    size,
    size_rows,
    sizes,
    status_word,
)

_HIGHEST_RATE = 30
_MOST_PARTS = 4
_ROUNDING = 3 * CENT


def settle_tax(mapping: Mapping, inquiry: Inquiry) -> None:
    for field in ("tax", "withholding"):
        if field_notions(mapping, field) and _holds_rates(mapping, field):
            headers = mapping.columns.pop(field)
            mapping.explained.update(headers)
            if field == "tax":
                mapping.columns.setdefault("tax_percent", headers[:1])
    if len(mapping.columns.get("total", ())) > 1:
        return  # which is the total has to be asked first
    if field_notions(mapping, "total") and mapping.has("tax", "tax_percent") and not mapping.has("base"):
        _settle_amount_before_tax(mapping, inquiry)
    if mapping.amount_field == "base":
        _find_total(mapping, inquiry)
    if mapping.has("withholding") and mapping.has("total"):
        _settle_withholding(mapping, inquiry)
    if mapping.has("base") and mapping.has("tax") and mapping.has("total") and not mapping.is_provisional:
        _check_base_and_tax(mapping, inquiry)


def _holds_rates(mapping: Mapping, field: str) -> bool:
    """A rate stays the same whatever the total. An amount does not."""
    if "%" in mapping.column(field).text or holds_fractions(mapping, field):
        return True
    values = field_sizes(mapping, field)
    if max(map(abs, values), default=0) > _HIGHEST_RATE:
        return False
    rows = [row for row in zip(values, size_rows(mapping, "base", "total"), strict=True) if row[0]]
    if field == "tax" and mapping.has("base") and mapping.has("total"):
        fits = [(abs(base + own - total), abs(base * (1 + own / 100) - total)) for own, (base, total) in rows]
        return any(as_amount > _ROUNDING >= as_rate for as_amount, as_rate in fits)
    totals_by_value = defaultdict(list)
    for value, (base, total) in rows:
        totals_by_value[value].append(abs(total or base))
    return any(max(totals) > min(totals) * Decimal("1.2") for totals in totals_by_value.values())


def _other_amounts(mapping: Mapping) -> dict[str, list[Decimal]]:
    columns = [column for column in mapping.unmapped() if not notions(column.header) & {"id", "number", "measure"}]
    return {column.header: sizes(mapping, column) for column in columns if any(map(is_amount, column.values[:20]))}


def _settle_amount_before_tax(mapping: Mapping, inquiry: Inquiry) -> None:
    """Amount is not the total where another column, or what was paid, is that amount plus tax."""
    rows = size_rows(mapping, "total", "tax", "withholding", "paid", "balance")
    taxed = [row for row in rows if row[1]]
    header = mapping.header("total")
    with_tax = [amount + tax - abs(held) for amount, tax, held, *_ in rows]
    for other, values in (_other_amounts(mapping) | _balance_as_total(mapping)).items():
        if taxed and all(abs(a - b) <= CENT for a, b in zip(values, with_tax, strict=True)):
            mapping.assign("base", header)
            mapping.assign("total", other)
            return
    if any(paid + left == amount + tax - abs(held) != amount for amount, tax, held, paid, left in taxed):
        mapping.columns["base"] = mapping.columns.pop("total")
    elif not notions(header) & {"total", "including", "payable"} and not _has_tax_inside(mapping, rows):
        choices = column_choice("tax is on top", "base", header), column_choice("tax is included", "total", header)
        inquiry.doubt(mapping.table.place, f"{header!r} could be before tax or after it", *choices)
        mapping.is_provisional = True


def _balance_as_total(mapping: Mapping) -> dict[str, list[Decimal]]:
    if "due" not in field_notions(mapping, "balance") or "balance" in field_notions(mapping, "balance"):
        return {}
    return {mapping.header("balance"): field_sizes(mapping, "balance")}


def _has_tax_inside(mapping: Mapping, rows: list[tuple[Decimal, ...]]) -> bool:
    taxed = rows if not mapping.has("tax") else [row for row in rows if row[1]]
    if (
        not any(field_sizes(mapping, "tax" if mapping.has("tax") else "tax_percent"))
        and "%" not in mapping.column("tax_percent").text
    ):
        return True
    if any(paid + left == amount for amount, _, _, paid, left in taxed):
        return True
    is_inside = all(_is_round_rate(tax, amount - tax) for amount, tax, *_ in taxed)
    return mapping.has("tax") and is_inside and not all(_is_round_rate(tax, amount) for amount, tax, *_ in taxed)


def _is_round_rate(tax: Decimal, base: Decimal) -> bool:
    if not base:
        return False
    half_percents = round(tax / base * 200)
    return abs(base * half_percents / 200 - tax) <= CENT


def _find_total(mapping: Mapping, inquiry: Inquiry) -> None:
    """With no column named as the total, it is base plus tax, unless some other column may be it or go into it."""
    bases = field_sizes(mapping, "base")
    with_tax = [base + tax - abs(held) for base, tax, held in size_rows(mapping, "base", "tax", "withholding")]
    for header, values in (_other_amounts(mapping) | _balance_as_total(mapping)).items():
        if header in mapping.chosen or notions(header) & {"topic", "cost", "unit", "quantity"} or not any(values):
            continue
        is_the_sum = all(abs(a - b) <= CENT for a, b in zip(values, with_tax, strict=True))
        if is_the_sum:
            mapping.assign("total", header)
            return
        if "price_part" in notions(header) or all(
            abs(base) <= abs(value) for base, value in zip(bases, values, strict=True)
        ):
            problem = f"no column is named as the total, and {header!r} may be it or go into it"
            choices = column_choice("it is the total", "total", header), column_choice("it is not", "ignore", header)
            inquiry.doubt(mapping.table.place, problem, *choices)
            mapping.explained.add(header)
            mapping.is_provisional = True
    if not mapping.has("tax", "tax_percent") and not mapping.is_provisional:
        _ask_about_missing_tax(mapping, inquiry)


def _ask_about_missing_tax(mapping: Mapping, inquiry: Inquiry) -> None:
    settled = [
        (base, paid + left) for base, paid, left in size_rows(mapping, "base", "paid", "balance") if paid or left
    ]
    is_what_gets_paid = any(base == sum_ for base, sum_ in settled) and all(base >= sum_ for base, sum_ in settled)
    if field_notions(mapping, "base") and not is_what_gets_paid:
        header = mapping.header("base")
        choice = column_choice("it is what the customer pays", "total", header)
        problem = f"{header!r} is before tax, and no column gives the tax or the total"
        inquiry.doubt(mapping.table.place, problem, choice, advice="If there is tax, add a Total column.")


def _settle_withholding(mapping: Mapping, inquiry: Inquiry) -> None:
    """Spanish totals have it taken off already. Indian ones do not."""
    votes = set()
    for total, held, base, tax, paid, left in size_rows(
        mapping, "total", "withholding", "base", "tax", "paid", "balance"
    ):
        for net in (base + tax - abs(held) if base else None, paid + left if paid or left else None):
            if held and net is not None and abs(net - total) <= CENT:
                votes.add("deducted")
            elif held and net is not None and abs(net + abs(held) - total) <= CENT:
                votes.add("deduct")
    if "payable" in field_notions(mapping, "total") or not any(field_sizes(mapping, "withholding")):
        votes = {"deducted"}
    choice = inquiry.table_answer("withholding", mapping.table) or (votes.pop() if len(votes) == 1 else None)
    mapping.deducts_withholding = choice == "deduct"
    if choice is None:
        inquiry.doubt(
            mapping.table.place,
            f"{mapping.header('total')!r} could be before {mapping.header('withholding')!r} is taken off, or after",
            table_choice("before: the customer owes less", "withholding", mapping.table, "deduct"),
            table_choice("after", "withholding", mapping.table, "deducted"),
        )
        mapping.is_provisional = True


def _check_base_and_tax(mapping: Mapping, inquiry: Inquiry) -> None:
    """A total that base, tax and the other parts of the price do not reach may be mistyped."""
    mapping.base_is_taxable = "base" in notions(mapping.header("base"))
    rows = size_rows(mapping, "base", "tax", "withholding", "total")
    gaps = {}
    for row, (base, tax, held, total) in enumerate(rows):
        gap = abs(total) + (ZERO if mapping.deducts_withholding else abs(held)) - abs(base) - abs(tax)
        if base and total and abs(gap) > _ROUNDING:
            gaps[row] = gap
    if not gaps or inquiry.table_answer("tax", mapping.table) == "unknown":
        return
    others = [*_other_amounts(mapping).values(), field_sizes(mapping, "deposit")]
    taxes, statuses, numbers = (mapping.column(field).cells for field in ("tax", "status", "number"))
    is_repeated = len(set(numbers)) < len(numbers)
    unexplained = [
        row
        for row, gap in gaps.items()
        if size(taxes[row]) is not None
        and status_word(statuses[row]) not in ("void", "draft")
        and not _is_made_of(gap, [values[row] for values in others if values[row]], rows[row][0])
    ]
    mapping.explains_price_gaps = not unexplained
    if unexplained and not is_repeated:
        base, tax, _, total = rows[unexplained[0]]
        problem = f"{base:f} with {tax:f} of tax does not make the total, {total:f}{rows_text(len(unexplained))}"
        choice = table_choice("the totals are right; leave such rows' tax unknown", "tax", mapping.table, "unknown")
        inquiry.doubt(mapping.place(unexplained[0]), problem, choice)


def _is_made_of(gap: Decimal, parts: list[Decimal], base: Decimal) -> bool:
    """Each part may be added, taken off or unrelated, or be a discount in percent."""
    if len(parts) > _MOST_PARTS or any(abs(abs(gap) - abs(base) * part / 100) <= _ROUNDING for part in parts):
        return True
    sums = (
        sum(sign * part for sign, part in zip(signs, parts, strict=True))
        for signs in product((0, 1, -1), repeat=len(parts))
    )
    return any(abs(gap - value) <= _ROUNDING for value in sums)
