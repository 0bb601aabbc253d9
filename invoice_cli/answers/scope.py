"""What was computed, in words, so that a wrong filter gives a true answer to another question, visibly."""

from collections.abc import Iterator

from msgspec import UNSET

from invoice_cli.answers.page import Page
from invoice_cli.layout import one_line
from invoice_cli.ledger.periods import unit_of
from invoice_cli.tools.selection import Scope, Scoped, Span

_BOUNDS = ("min_days_overdue", "max_days_overdue", "min_outstanding", "max_outstanding", "min_total", "max_total")
_MOST_NUMBERS = 6


def scope_of(page: Page, result: Scoped, *, is_balance: bool = True, names_customer: bool = False) -> str:
    """A balance is always of a day. A flow is of a period, or else of all time."""
    filters = result.filters
    parts = [one_line(filters.customer)] if filters.customer and not names_customer else []
    parts += _filters(page, filters)
    has_period = any((filters.issued, filters.due, filters.paid, filters.period))
    if not is_balance and not has_period and not filters.numbers:
        parts.append(page.word("scope.all_time"))
    if is_balance or not has_period or result.as_of != page.today:
        parts.append(page.say("scope.as_of", result))
    return page.word("word.semicolon").join(parts)


def _filters(page: Page, filters: Scope) -> Iterator[str]:
    if filters.numbers:
        yield listed_numbers(page, filters.numbers, len(filters.numbers))
    if filters.state:
        yield page.word("word.or").join(page.word(f"state.{state}") for state in filters.state)
    if filters.currency:
        yield page.say("scope.currency", filters)
    for name in ("issued", "due", "paid", "period"):
        if span := getattr(filters, name):
            yield page.say(f"scope.{name}", when=during(page, span))
    bounds = [name for name in _BOUNDS if getattr(filters, name) is not UNSET]
    if "min_outstanding" in bounds and filters.min_outstanding == filters.max_outstanding:
        bounds = [*(name for name in bounds if not name.endswith("outstanding")), "exactly_outstanding"]
    yield from (page.say(f"scope.{name}", filters) for name in bounds)


def during(page: Page, span: Span) -> str:
    if span.start is None or span.end is None:
        ends = "until" if span.end else "since" if span.start else "always"
        return page.say(f"during.{ends}", span)
    if unit := unit_of(span.period()):
        return page.say(f"during.{unit}", {"period": span.period()})
    return page.say("during.day" if span.start == span.end else "during.range", span)


def listed_numbers(page: Page, numbers: list[str], count: int) -> str:
    shown = [page.cite({"invoice_number": number}, "invoice_number") for number in numbers[:_MOST_NUMBERS]]
    return and_more(page, shown, count)


def and_more(page: Page, shown: list[str], count: int) -> str:
    more = " " + page.say("word.and_more", {"more_count": count - len(shown)}) if count > len(shown) else ""
    return ", ".join(shown) + more


def write_cut(page: Page, shown: int, matched: int) -> None:
    if shown < matched:
        page.write(page.say("note.cut", {"shown": shown, "matched": matched}))


def write_caveats(page: Page, result: Scoped) -> None:
    counts = ("undecided_count", "dated_after_today_count", "left_out_count")
    page.write(*(page.say(f"note.{name}", result) for name in counts if getattr(result, name)))
