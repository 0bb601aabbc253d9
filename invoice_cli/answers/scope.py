"""What was computed, in words, so that a wrong filter gives a true answer to another question, visibly."""

from msgspec import UNSET

from invoice_cli.answers.page import Page
from invoice_cli.layout import one_line
from invoice_cli.ledger.periods import unit_of
from invoice_cli.tools.selection import BOUNDS, Scope, Scoped, Span

SOME = -1  # a count that is not said


def scope_of(page: Page, result: Scoped, *, is_balance: bool = True) -> str:
    """A balance is always of a day. A flow is of a period, or else of all time."""
    filters = result.filters
    parts = [one_line(name) for name in filters.names]
    if filters.numbers:
        parts.append(page.numbers(filters.numbers))
    if filters.state:
        parts.append(_kinds(page, filters.state, None))
    parts += page.say_each("scope", filters, "currency")
    parts += [page.say(f"scope.{name}", when=during(page, span)) for name, span in periods_of(filters).items()]
    parts += bounds_of(page, filters)
    if not is_balance and not periods_of(filters) and not filters.numbers:
        parts.append(page.word("scope.all_time"))
    if is_balance or not periods_of(filters) or result.as_of != page.today:
        parts.append(page.say("scope.as_of", result))
    return page.word("word.semicolon").join(parts)


def write_scope(page: Page, result: Scoped, *, is_balance: bool = True) -> None:
    page.write(page.labelled("scope", scope_of(page, result, is_balance=is_balance)))


def invoices_like(page: Page, filters: Scope, count: int) -> str:
    """As in "3 overdue invoices issued in 2026". Zero gives the bare singular, to follow "no"."""
    form = count or 1
    parts = [page.cite_value("count", count)] if count > 0 else []
    parts.append(_kinds(page, filters.state or ["any"], form))
    for name, span in periods_of(filters).items():
        key = "scope.issued_invoices" if name == "issued" else f"scope.{name}"
        parts.append(page.say(key, None, form, when=during(page, span)))
    return " ".join([*parts, page.listed(bounds_of(page, filters))]).rstrip()


def _kinds(page: Page, states: list[str], count: int | None) -> str:
    return page.word("word.or").join(page.say(f"state.{state}", None, count) for state in states)


def periods_of(filters: Scope) -> dict[str, Span]:
    return {name: span for name in ("issued", "due", "paid", "period") if (span := getattr(filters, name))}


def is_filtered(filters: Scope) -> bool:
    """Whether some of a customer's balance may be left out."""
    names = ("numbers", "issued", "due", "paid", *BOUNDS)
    return filters.state not in (UNSET, ["open"]) or any(getattr(filters, name) is not UNSET for name in names)


def bounds_of(page: Page, filters: Scope) -> list[str]:
    bounds = [name for name in BOUNDS if getattr(filters, name) is not UNSET]
    if "min_outstanding" in bounds and filters.min_outstanding == filters.max_outstanding:
        bounds = [*(name for name in bounds if not name.endswith("outstanding")), "exactly_outstanding"]
    return [page.say(f"scope.{name}", filters) for name in bounds]


def during(page: Page, span: Span) -> str:
    if span.start is None or span.end is None:
        ends = "until" if span.end else "since" if span.start else "always"
        return page.say(f"during.{ends}", span)
    if unit := unit_of(span.period()):
        return page.say(f"during.{unit}", {"period": span.period()})
    return page.say("during.day" if span.start == span.end else "during.range", span)


def write_caveats(page: Page, result: Scoped) -> None:
    if undated := result.undated:
        names = page.numbers(undated.invoice_numbers, undated.count)
        paid = page.amounts(undated.payments, "undated_paid")
        is_cash = paid and (result.filters.paid or result.filters.period)
        page.write(page.say("note.undated_paid" if is_cash else "note.undated", list=names, amounts=paid))
    page.write(*page.say_each("note", result, "undecided_count", "dated_after_today_count", "left_out_count"))
