"""Who comes first, and who follows."""

from collections import Counter
from collections.abc import Sequence

from msgspec import UNSET

from invoice_cli.answers.leads import DEBTS, blanks, credit_notes
from invoice_cli.answers.page import MOST_NAMED, Page
from invoice_cli.answers.scope import SOME, invoices_like
from invoice_cli.ledger.money import Money, percent
from invoice_cli.tools.aging import AgedDebt
from invoice_cli.tools.measures import HABITS
from invoice_cli.tools.results import AFTER, value_in
from invoice_cli.tools.summary import Summary

_SHARED = ("outstanding", "overdue", "invoiced", "base")  # of which a share is worth saying
_MOST_TOGETHER = 20  # a longer list was cut to fit, and not asked for as a top few


def write_ranking(
    page: Page, result: Summary | AgedDebt, rows: Sequence[object], field: str, *, is_brief: bool = False
) -> None:
    """Amounts are ranked within the main currency. Days and counts are ranked across them all."""
    filters, is_lowest = result.filters, value_in(result, "lowest_first")
    rows = [row for row in rows if value_in(row, field) is not None]
    if not rows:
        return
    is_money, currency = isinstance(value_in(rows[0], field), Money), value_in(rows[0], "currency")
    rivals = [row for row in rows if not is_money or value_in(row, "currency") == currency]
    others = [row for row in rows if is_money and value_in(row, "currency") != currency]
    rivals.sort(key=lambda row: _size(row, field), reverse=not is_lowest)
    level = [row for row in rivals if _size(row, field) == _size(rivals[0], field)]
    leading = {value_in(row, "currency") for row in level}
    tied = sum(value_in(row, "tied_count") or 1 for row in result.totals if row.currency in leading)
    if result.truncated:  # each currency was cut alike, and past that length a row that was cut might come next
        del rivals[max(Counter(value_in(row, "currency") for row in rows).values()) :]
        del others[MOST_NAMED:]
    whole = next(value_in(row, field) for row in result.totals if row.currency == currency)
    if filters.customers and (len(rivals) == 1 or (is_money and whole is None)):  # they cannot be put in order
        page.write(following(page, page.label(field), rivals + others, field))
        return
    if is_money and whole is None:  # what is unknown might come first
        return
    level, is_customer = level[: len(rivals)], value_in(rivals[0], "period") is UNSET
    first = _first(page, result, level, max(tied, len(level)), field, whole)
    if is_brief:
        page.write(first)
        return
    page.write(
        first if is_customer else first[0].upper() + first[1:],
        _together(page, rivals, field, whole) if result.truncated and not is_lowest else "",
        following(page, page.word("word.against" if filters.customers else "word.next"), rivals[len(level) :], field),
        following(page, page.word("word.other_currencies"), others if is_customer else (), field),
    )


def _first(page: Page, result: Summary | AgedDebt, level: list[object], tied: int, field: str, whole: Money) -> str:
    """`level` are those in the first place, of whom there are `tied` in all."""
    filters, is_lowest, top = result.filters, value_in(result, "lowest_first"), level[0]
    measure, value = field.removesuffix(AFTER), page.cite(top, field) + credit_notes(page, result.totals, field)
    if measure in _SHARED and not filters.customers and tied == 1 and whole.units > _size(top, field) > 0:
        value += page.say("part.share", {"share_percent": percent(_size(top, field), whole.units)})
    is_praised = measure in HABITS.values() and bool(is_lowest) != (measure == "on_time_percent")
    words = blanks(page, filters, measure) | {
        "name": page.few(level, lambda row: _leader(page, row, is_praised=is_praised), tied),
        "label": page.label(measure),
        "value": value,
        "most": page.word("word.least" if is_lowest else "word.most"),
        "highest": page.word("word.lowest" if is_lowest else "word.highest"),
        "among": page.among(top, filters.currency or (isinstance(whole, Money) and len(result.totals) > 1)),
        "which": invoices_like(page, filters, SOME) if measure == "count" else "",
    }
    if measure in DEBTS and result.as_of != page.today:
        words["when"] += f" ({page.say('scope.as_of', result)})"
    has_own_phrase = value_in(top, "period") is UNSET and page.language.has(f"top.{measure}")
    return page.say("top.level" if tied > 1 else f"top.{measure}" if has_own_phrase else "top.other", **words)


def _together(page: Page, rows: Sequence[object], field: str, whole: Money) -> str:
    """The share of the first few."""
    units = sum(_size(row, field) for row in rows)
    if field.removesuffix(AFTER) not in _SHARED or not 1 < len(rows) <= _MOST_TOGETHER or not 0 < units < whole.units:
        return ""
    sums = {"count": len(rows), "together": Money(units, whole.currency), "share_percent": percent(units, whole.units)}
    return page.say("top.together", sums, share=page.say("part.share", sums))


def _size(row: object, field: str) -> int:
    value = value_in(row, field)
    size: int = value.units if isinstance(value, Money) else value
    return size


def _name(page: Page, row: object) -> str:
    name = page.cite(row, "customer" if value_in(row, "period") is UNSET else "period")
    return name + page.among(row, value_in(row, "has_other_currencies"))


def _leader(page: Page, row: object, *, is_praised: bool) -> str:
    """A habit is judged on paid invoices alone, so whoever has stopped paying keeps a good record."""
    if not (is_praised and value_in(row, "overdue")):
        return _name(page, row)
    overdue = page.pair(page.side_label("overdue_now"), page.cite(row, "overdue"))
    return f"{_name(page, row)} ({overdue[0].lower()}{overdue[1:]})"


def following(page: Page, label: str, rows: Sequence[object], field: str) -> str:
    named = page.few(rows, lambda row: f"{_name(page, row)} ({page.cite(row, field)})")
    return named and page.pair(label, named) + "."
