"""The sentence that an account opens with: the subject and the figure, as a bookkeeper would say them."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from invoice_cli.answers.page import Page, any_in, count_in, is_unknown
from invoice_cli.answers.scope import SOME, bounds_of, during, invoices_like, periods_of
from invoice_cli.ledger.money import Money
from invoice_cli.tools.measures import HABITS
from invoice_cli.tools.results import AFTER, SALES, value_in
from invoice_cli.tools.selection import Scope, Scoped

DEBTS = ("outstanding", "overdue", "net")
_OF_ISSUE = (*SALES, "average_invoice", "dso")  # for which "in 2026" can only mean "issued in 2026"
_COUNTED_BY = {"outstanding": "open_count", "net": "open_count", "overdue": "overdue_count"}


def headline(page: Page, result: Scoped, field: str, rows: Sequence[object], count: int | None = None) -> str:
    """Without its full stop. `rows` are totals, and `count` is of the invoices behind them, if not their own."""
    measure, filters = field.removesuffix(AFTER), result.filters
    if measure in HABITS.values():
        return habit(page, filters, measure, rows[0])
    if filters.state == ["credit_note"] and measure != "collected" and not value_in(result, "changes"):
        return _credit_notes_raised(page, filters, rows)
    counts = [value_in(row, _COUNTED_BY.get(measure, "count")) for row in rows]
    if count is None and all(isinstance(own, int) for own in counts):
        count = sum(counts)
    amounts = figures(page, rows, field)
    if not amounts and is_unknown(rows, field):
        return page.pair(page.side_label(measure), page.word("word.not_in_books"))
    if measure in DEBTS:
        return _debt(page, result, measure, rows, amounts, count)
    if not amounts and measure in ("collected", "paid"):
        return page.say("lead.nothing_received", **blanks(page, filters, measure)) + page.among(filters)
    if not rows or not (count or amounts) or not page.language.has(f"lead.{measure}"):
        return holding(page, filters, count or 0, amounts if measure.endswith("total") else "")
    words = blanks(page, filters, measure, count) | {"amounts": amounts or page.cite(rows[0], field)}
    key = "lead.paid" if measure == "collected" and not periods_of(filters) else f"lead.{measure}"
    return page.say(key, **words) + credit_notes(page, rows, field)


def _credit_notes_raised(page: Page, filters: Scope, rows: Sequence[object]) -> str:
    count = count_in(rows, "credit_note_count")
    sentence = holding(page, filters, count, page.amounts(rows, "credit_note_total"))
    amounts = page.amounts(rows, "unapplied_credit")
    unapplied = page.pair(page.label("unapplied_credit"), amounts or page.word("word.nothing"))
    if not count:
        return unapplied if amounts else sentence  # money on account is credit, though no note was raised
    return f"{sentence}. {unapplied}"


def holding(page: Page, filters: Scope, count: int, amounts: str = "") -> str:
    """As in "Acme has 2 draft invoices, for 900.00 EUR"."""
    which = invoices_like(page, filters, count) + page.among(filters, not amounts)
    if not count:
        return page.say("lead.none", which=which, **blanks(page, filters, "count"))
    sentence = page.say("lead.has_of" if filters.customer else "lead.has", filters, which=which)
    return sentence + (page.say("part.worth", amounts=amounts) if amounts else "")


def blanks(page: Page, filters: Scope, measure: str, count: int | None = None) -> dict[str, str]:
    """Whom and when a sentence is about. Each is empty, or starts with a space."""
    names = page.listed([page.cite_value("customer", n) for n in filters.names])
    words = {name: " " + page.say(f"part.{name}", name=names) if names else "" for name in ("to", "from", "for")}
    dated_by = {"paid", "period"} if measure == "collected" else {"issued"} if measure in _OF_ISSUE else set()
    periods = periods_of(filters)
    has_states = filters.state and not (measure in DEBTS and filters.state == ["open"])
    if filters.numbers:
        which = page.numbers(filters.numbers)
    elif has_states or bounds_of(page, filters) or periods.keys() - dated_by:
        which = invoices_like(page, filters, count or SOME)
    else:
        return words | {"when": "".join(" " + during(page, s) for s in periods.values() if s.start or s.end)}
    return words | {"when": " " + page.say("part.on" if count or filters.numbers else "part.on_some", which=which)}


def figures(page: Page, rows: Sequence[object], field: str) -> str:
    """One for each currency that has any. Of a sum with an unknown term, the least that it can be."""
    texts, unknown = [], []
    for row in rows:
        if value := value_in(row, field):
            texts.append(page.cite(row, field) + page.among(row, len(rows) > 1 and not isinstance(value, Money)))
        elif value is None and value_in(row, f"known_{field}"):
            texts.append(page.say("part.at_least", amount=page.cite(row, f"known_{field}")))
        elif value is None:
            unknown.append(row)
    if texts and field == "dso":  # where nothing was invoiced there is none to know
        texts += [page.word("word.unknown") + page.among(row) for row in unknown if value_in(row, "invoiced")]
    elif texts and field != "average_invoice":
        texts += [page.say("part.unknown_in", row) for row in unknown]
    return page.listed(texts)


def credit_notes(page: Page, rows: Sequence[object], field: str) -> str:
    if field.endswith(AFTER):
        return page.word("part.after_credit_notes")
    has_some = field in SALES[1:] and any(getattr(row, field + AFTER) is None for row in rows)
    return page.word("part.before_credit_notes") if has_some else ""


def _debt(page: Page, result: Scoped, measure: str, rows: Sequence[object], amounts: str, count: int | None) -> str:
    filters = result.filters
    if filters.state == ["open"] or (measure == "overdue" and filters.state == ["overdue"]):
        filters = replace(filters, state=UNSET)
    is_past = result.as_of < page.today
    words = blanks(page, filters, measure) | {"amounts": amounts}
    if not amounts:
        key = "lead.nothing_overdue" if measure == "overdue" else "lead.nothing_owed"
        words["when"] += page.among(filters)
    else:
        key = f"lead.{measure}" + ("_of" if filters.customer and measure == "outstanding" and not is_past else "")
        if count:
            words["when"] = " " + page.say("part.on", which=invoices_like(page, filters, count))
    sentence = page.say(key + "_then" * is_past, {"as_of": result.as_of, "customer": filters.customer}, **words)
    if result.as_of > page.today:
        sentence += page.say("part.if_unpaid", result)
    by_lateness = filters.min_days_overdue or filters.state in (["overdue"], ["not_due"])
    return sentence + (overdue_part(page, rows) if measure == "outstanding" and amounts and not by_lateness else "")


def overdue_part(page: Page, rows: Sequence[object]) -> str:
    owing = [row for row in rows if value_in(row, "outstanding")]
    if not owing or is_unknown(rows, "overdue"):
        return ""
    if all(str(value_in(row, "overdue")) == str(value_in(row, "outstanding")) for row in owing):
        return page.word("part.all_overdue")
    if not any_in(owing, "overdue"):
        return "" if any_in(owing, "no_due_date") else page.word("part.none_overdue")
    if len(owing) > 1:
        return ". " + page.pair(page.label("overdue"), page.amounts(owing, "overdue"))
    return page.say("part.overdue", amounts=page.cite(owing[0], "overdue", "cell"))


def habit(page: Page, filters: Scope, measure: str, row: object) -> str:
    filters = replace(filters, state=UNSET) if filters.state == ["paid"] else filters
    words = blanks(page, filters, measure)
    words["when"] += page.among(filters)
    if value_in(row, measure) is None:
        return page.say("lead.no_habit", **words)
    late = value_in(row, "late_count")
    words["which"] = invoices_like(page, Scope(state=["paid"]), late + value_in(row, "on_time_count"))
    if measure == "on_time_percent" or (measure == "average_days_late" and not late):
        return page.say("lead.on_time_percent", row, late, **words)
    who = page.say("part.pays_of" if filters.customer else "part.pays", filters)
    return page.say(f"lead.{measure}", row, pays=who, **words)


def write_credit(page: Page, rows: Sequence[object]) -> None:
    """Of the customers in these rows, and so of nobody who is not in the list."""
    for field in ("disputed", "unapplied_credit", "overpaid"):
        holders = [row for row in rows if value_in(row, field)]
        page.write(page.labelled(field, _with_customers(page, holders, field)))


def _with_customers(page: Page, rows: list[object], field: str) -> str:
    return page.few(rows, lambda row: f"{page.cite(row, field)} ({page.cite(row, 'customer')})")


def write_unknown(page: Page, result: Scoped, totals: Sequence[object]) -> None:
    if not result.undated and (count := count_in(totals, "unknown_count")):
        page.write(page.say("note.unknown_count", {"unknown_count": count}))
