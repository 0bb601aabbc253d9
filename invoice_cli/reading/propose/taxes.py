"""Whether an amount is before tax or after it, and before withholding or after it."""

from collections import defaultdict
from decimal import Decimal
from itertools import product

from invoice_cli.reading.checks.sums import is_close
from invoice_cli.reading.looks import ZERO, amount_in, is_amount
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions
from invoice_cli.reading.questions import Inquiry

_HIGHEST_RATE, _MOST_OFFERED, _MOST_PARTS = 30, 4, 4


def propose_taxes(draft: Draft, inquiry: Inquiry) -> None:
    for field in ("tax", "withholding"):
        if draft.notions(field) and _holds_rates(draft, field):
            if field == "tax":
                draft.offer("tax_percent", draft.header("tax"))
            draft.set_aside(field)
    if any(draft.amounts("tax")):
        _find_amount_with_tax(draft)
    if draft.notions("total") and not draft.has("base") and _may_be_before_tax(draft):
        inquiry.ask("before-or-after-tax", draft, header=draft.header("total"))
    if draft.amount_field == "base" and draft.notions("base") and not draft.has("tax", "tax_percent"):
        _ask_for_total(draft, inquiry)
    if draft.has("total") and any(draft.amounts("withholding")) and not inquiry.answer("withholding", draft):
        _propose_withholding(draft, inquiry)
    if all(map(draft.has, ("base", "tax", "total"))) and not inquiry.answer("tax", draft):
        _allow_for_parts_of_price(draft)


def _sizes(draft: Draft, *fields: str) -> list[list[Decimal]]:
    return [list(map(abs, row)) for row in draft.rows(*fields)]


def _holds_rates(draft: Draft, field: str) -> bool:
    """A rate stays the same whatever the total. An amount does not."""
    if "%" in draft.column(field).text or draft.holds_fractions(field):
        return True
    rows = [row for row in _sizes(draft, field, "base", "total") if row[0]]
    if any(value > _HIGHEST_RATE for value, *_ in rows):
        return False
    if field == "tax" and draft.has("base") and draft.has("total"):
        misfits = [(tax, base, total) for tax, base, total in rows if not is_close(base + tax, total)]
        return any(is_close(base * (1 + tax / 100), total) for tax, base, total in misfits)
    totals_by_value = defaultdict(list)
    for value, base, total in rows:
        totals_by_value[value].append(total or base)
    return any(max(totals) > min(totals) * Decimal("1.2") for totals in totals_by_value.values())


def _may_be_before_tax(draft: Draft) -> bool:
    """Unless its header says that tax is in it, or some invoice was paid just that much."""
    named = draft.notions("total")
    if not draft.has("tax"):
        rates = draft.column("tax_percent").values
        if "total" in named or not any(amount_in(str(cell).rstrip("% ")) for cell in rates):
            return False
    rows = [row for row in _sizes(draft, "total", "tax", "paid", "balance") if row[1] or not draft.has("tax")]
    if any(tax and paid + balance == amount + tax for amount, tax, paid, balance in rows):
        return True
    if not rows or named & {"including", "payable"} or any(paid + left == amount for amount, _, paid, left in rows):
        return False
    if not draft.has("tax"):
        return True
    fits_on_top = all(_is_round_rate(tax, amount) for amount, tax, *_ in rows)
    fits_inside = all(_is_round_rate(tax, amount - tax) for amount, tax, *_ in rows)
    return fits_on_top and not fits_inside if "total" in named else fits_on_top or not fits_inside


def _find_amount_with_tax(draft: Draft) -> None:
    """A column that is the amount plus tax on every row is the total, under any header. Amount Due may be that too."""
    field = draft.amount_field
    if field not in ("total", "base") or not draft.notions(field) or (draft.has("total") and draft.has("base")):
        return
    taxed = [amount + tax for amount, tax in _sizes(draft, field, "tax")]
    is_due = draft.notions("balance") & {"due", "balance"} == {"due"}
    for column in draft.free_columns() + (draft.columns("balance") if is_due else []):
        is_numeric = is_amount(next(filter(None, column.cells), ""))
        if is_numeric and all(map(is_close, map(abs, draft.amounts_under(column)), taxed)):
            draft.move(draft.header(field), "base")
            draft.move(column.header, "total")
            return


def _is_round_rate(tax: Decimal, base: Decimal) -> bool:
    """A whole or half percent, to the cent."""
    return bool(base) and abs(base * round(tax / base * 200) / 200 - tax) * 100 <= 1


def _ask_for_total(draft: Draft, inquiry: Inquiry) -> None:
    """A Net Amount with no tax beside it is the total if invoices are paid that much, and never more."""
    excesses = [paid + balance - base for base, paid, balance in _sizes(draft, "base", "paid", "balance") if base]
    if max(excesses, default=1) != 0:
        others = [column.header for column in draft.free_columns() if any(map(is_amount, column.values[:1]))]
        inquiry.ask("no-tax", draft, header=draft.header("base"), others=others[:_MOST_OFFERED])


def _propose_withholding(draft: Draft, inquiry: Inquiry) -> None:
    """Spanish totals have it taken off already, and Indian ones do not. A base tells which."""
    rows = [row for row in _sizes(draft, "withholding", "base", "tax", "total") if row[0]]
    is_payable = "payable" in notions(draft.header("total"))
    if is_payable or all(is_close(base + tax - withheld, total) for withheld, base, tax, total in rows):
        draft.change(withholding="deducted")
    elif all(is_close(base + tax, total) for _, base, tax, total in rows):
        draft.change(withholding="deduct")
    else:
        inquiry.ask("withholding", draft, total=draft.header("total"), withheld=draft.header("withholding"))


def _allow_for_parts_of_price(draft: Draft) -> None:
    """Base and tax need not make the total, where a discount or shipping makes up the rest on every row."""
    columns = [column for column in draft.free_columns() if "price_part" in notions(column.header)]
    parts = [draft.amounts_under(column) for column in columns[:_MOST_PARTS]]
    is_deducted = draft.reading.withholding != "deduct"
    gaps = [
        (row, base, base + tax - withheld * is_deducted - total)
        for row, (base, tax, withheld, total) in enumerate(_sizes(draft, "base", "tax", "withholding", "total"))
        if parts and base and total and draft.cell("tax", row)
    ]
    gaps = [(row, base, gap) for row, base, gap in gaps if not is_close(gap, ZERO)]
    if not gaps or not all(_is_made_of(gap, [part[row] for part in parts], base) for row, base, gap in gaps):
        return
    if "base" in notions(draft.header("base")):
        draft.change(tax="trust")
    else:
        draft.set_aside("base")  # a subtotal may come before a discount


def _is_made_of(gap: Decimal, parts: list[Decimal], base: Decimal) -> bool:
    """Each part may be added, taken off or already in the base, or be a discount in percent."""
    ways = product(*({ZERO, part, -part, base * abs(part) / 100} for part in parts))
    return any(is_close(gap, sum(way, ZERO)) for way in ways)
