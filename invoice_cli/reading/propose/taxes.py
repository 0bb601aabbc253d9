"""Whether a tax column holds amounts or rates, and whether the total has tax in it."""

from collections import defaultdict
from decimal import Decimal
from itertools import product

from invoice_cli.reading.doubts import column_choice
from invoice_cli.reading.inquiry import Inquiry, rows_text, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    CENT,
    ZERO,
    amount_in,
    amount_rows,
    column_amounts,
    field_amounts,
    field_notions,
    holds_fractions,
    is_amount,
    is_close,
    notions,
    status_word,
)
from invoice_cli.reading.propose.prices import Price, prices_of
from invoice_cli.reading.propose.withholding import settle_withholding

_HIGHEST_RATE = 30
_MOST_PARTS = 4
_ROUNDING = 3 * CENT


def settle_tax_columns(mapping: Mapping, inquiry: Inquiry) -> None:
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
        settle_withholding(mapping, inquiry)
    if mapping.has("base") and mapping.has("tax") and mapping.has("total") and not mapping.is_provisional:
        _check_base_and_tax(mapping, inquiry)


def _holds_rates(mapping: Mapping, field: str) -> bool:
    """A rate stays the same whatever the total. An amount does not."""
    if "%" in mapping.column(field).text or holds_fractions(mapping, field):
        return True
    if any(abs(value) > _HIGHEST_RATE for (value,) in amount_rows(mapping, field)):
        return False
    prices = [price for price in prices_of(mapping) if getattr(price, field)]
    if field == "tax" and mapping.has("base") and mapping.has("total"):
        misfits = [price for price in prices if not is_close(price.base + price.tax, price.total)]
        return any(is_close(price.base * (1 + price.tax / 100), price.total) for price in misfits)
    totals_by_value = defaultdict(list)
    for price in prices:
        totals_by_value[getattr(price, field)].append(price.total or price.base)
    return any(max(totals) > min(totals) * Decimal("1.2") for totals in totals_by_value.values())


def _other_amounts(mapping: Mapping) -> dict[str, list[Decimal]]:
    """The columns that could be the total or a part of it, an "Amount Due" among them."""
    columns = [column for column in mapping.unmapped() if not notions(column.header) & {"id", "number", "measure"}]
    if field_notions(mapping, "balance") & {"due", "balance"} == {"due"}:
        columns.append(mapping.column("balance"))
    found = {
        column.header: list(map(abs, column_amounts(mapping, column)))
        for column in columns
        if any(map(is_amount, column.values[:20]))
    }
    return {header: values for header, values in found.items() if any(values)}


def _column_equal_to(expected: list[Decimal], mapping: Mapping) -> str | None:
    for header, values in _other_amounts(mapping).items():
        if header not in mapping.chosen and all(map(is_close, values, expected)):
            return header
    return None


def _settle_amount_before_tax(mapping: Mapping, inquiry: Inquiry) -> None:
    """Amount is not the total where another column, or what was paid, is that amount plus tax."""
    prices, header = list(prices_of(mapping)), mapping.header("total")
    taxed = [price for price in prices if price.tax]
    if taxed and (other := _column_equal_to([price.to_pay_on(price.total) for price in prices], mapping)):
        mapping.assign("base", header)
        mapping.assign("total", other)
    elif any(price.settled == price.to_pay_on(price.total) != price.total for price in taxed):
        mapping.assign("base", header)
    elif _may_be_before_tax(mapping, taxed if mapping.has("tax") else prices):
        choices = column_choice("tax is on top", "base", header), column_choice("tax is included", "total", header)
        inquiry.doubt(mapping.table.place, f"{header!r} could be before tax or after it", *choices)
        mapping.is_provisional = True


def _may_be_before_tax(mapping: Mapping, taxed: list[Price]) -> bool:
    named = field_notions(mapping, "total")
    if not taxed or named & {"including", "payable"} or any(price.settled == price.total for price in taxed):
        return False
    if not mapping.has("tax"):
        has_a_rate = any(amount_in(str(cell).rstrip("% ")) for cell in mapping.column("tax_percent").values)
        return has_a_rate and "total" not in named
    fits_on_top = all(_is_round_rate(price.tax, price.total) for price in taxed)
    fits_inside = all(_is_round_rate(price.tax, price.total - price.tax) for price in taxed)
    if "total" in named:
        return fits_on_top and not fits_inside
    return fits_on_top or not fits_inside


def _is_round_rate(tax: Decimal, base: Decimal) -> bool:
    return bool(base) and is_close(base * round(tax / base * 200) / 200, tax)


def _find_total(mapping: Mapping, inquiry: Inquiry) -> None:
    """With no column named as the total, it is base plus tax, unless some other column may be it or go into it."""
    prices = list(prices_of(mapping))
    if header := _column_equal_to([price.to_pay_on(price.base) for price in prices], mapping):
        mapping.assign("total", header)
        return
    for header, values in _other_amounts(mapping).items():
        if header in mapping.chosen or notions(header) & {"topic", "cost", "unit", "quantity"}:
            continue
        is_never_less = all(price.base <= value for price, value in zip(prices, values, strict=True))
        if is_never_less or "price_part" in notions(header):
            problem = f"no column is named as the total, and {header!r} may be it or go into it"
            labels = {
                "total": "it is the total",
                "added": "it comes on top",
                "credited": "it comes off",
                "ignore": "neither",
            }
            inquiry.doubt(
                mapping.table.place, problem, *(column_choice(label, f, header) for f, label in labels.items())
            )
            mapping.explained.add(header)
            mapping.is_provisional = True
    if field_notions(mapping, "base") and not mapping.has("tax", "tax_percent") and not mapping.is_provisional:
        _ask_about_missing_tax(mapping, prices, inquiry)


def _ask_about_missing_tax(mapping: Mapping, prices: list[Price], inquiry: Inquiry) -> None:
    gets_paid = any(price.settled == price.base for price in prices if price.base)
    if not gets_paid or any(price.settled > price.base for price in prices):
        header = mapping.header("base")
        choice = column_choice("it is what the customer pays", "total", header)
        problem = f"{header!r} is before tax, and no column gives the tax or the total"
        inquiry.doubt(mapping.table.place, problem, choice, advice="If there is tax, add a Total column.")


def _check_base_and_tax(mapping: Mapping, inquiry: Inquiry) -> None:
    """A total that base, tax and the other parts of the price do not reach may be mistyped."""
    mapping.base_is_taxable = "base" in notions(mapping.header("base"))
    prices, gaps = {}, {}
    for row, price in enumerate(prices_of(mapping)):
        expected = price.base + price.tax if mapping.deducts_withholding else price.to_pay_on(price.base)
        if price.base and price.total and abs(price.total - expected) > _ROUNDING:
            prices[row], gaps[row] = price, price.total - expected
    if not gaps or inquiry.table_answer("tax", mapping.table) == "unknown":
        return
    others = [*_other_amounts(mapping).values(), *(field_amounts(mapping, field) for field in ("deposit", "credited"))]
    unexplained = [
        row
        for row, gap in gaps.items()
        if _has_tax_to_check(mapping, row) and not _is_made_of(gap, [part[row] for part in others], prices[row].base)
    ]
    mapping.explains_price_gaps = not unexplained
    may_be_lines = mapping.has("number") and len(mapping.column("number").values) < len(mapping.table)
    if unexplained and not may_be_lines:
        price = prices[unexplained[0]]
        problem = f"{price.base:f} with {price.tax:f} of tax does not make the total, {price.total:f}"
        choice = table_choice("the totals are right; leave such rows' tax unknown", "tax", mapping.table, "unknown")
        inquiry.doubt(mapping.place(unexplained[0]), problem + rows_text(len(unexplained)), choice)


def _has_tax_to_check(mapping: Mapping, row: int) -> bool:
    return is_amount(mapping.cell("tax", row)) and status_word(mapping.cell("status", row)) not in ("void", "draft")


def _is_made_of(gap: Decimal, parts: list[Decimal], base: Decimal) -> bool:
    """Each part may be added, taken off or unrelated, or be a discount in percent."""
    parts = [part for part in parts if part]
    if len(parts) > _MOST_PARTS or any(abs(abs(gap) - base * part / 100) <= _ROUNDING for part in parts):
        return True
    ways = product(*([ZERO, part, -part] for part in parts))
    return any(abs(gap - sum(way)) <= _ROUNDING for way in ways)
