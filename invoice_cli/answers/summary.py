"""The account of a summary. It leads with the measure, and says of the rest only what bears on it."""

from collections.abc import Iterator, Sequence
from datetime import date

from msgspec import UNSET

from invoice_cli.answers.changes import write_changes
from invoice_cli.answers.leads import DEBTS, figures, habit, headline, holding, write_credit, write_unknown
from invoice_cli.answers.page import MOST_NAMED, Page, any_in, count_in
from invoice_cli.answers.ranking import following, write_ranking
from invoice_cli.answers.scope import during, write_scope
from invoice_cli.answers.tables import Table, Total, naming_columns, write_fields
from invoice_cli.ledger.money import Money, rounded
from invoice_cli.ledger.periods import containing
from invoice_cli.tools.grouping import CashRow
from invoice_cli.tools.measures import AVERAGES, COUNTED_APART, HABITS, state_fields
from invoice_cli.tools.results import AFTER, BEFORE, SALES, value_in
from invoice_cli.tools.selection import Scope, Span
from invoice_cli.tools.summary import Summary
from invoice_cli.tools.totals_row import TotalsRow

# For each measure, what is shown beside it, most telling first.
_BESIDE = {
    "outstanding": ("overdue", "overdue_percent", "no_due_date", "disputed"),
    "overdue": ("overdue_count", "outstanding", "no_due_date", "disputed"),
    "net": ("outstanding", "unapplied_credit", "overpaid", "overdue"),
    "disputed": ("outstanding",),
    "invoiced": ("count", "invoiced", "paid", "outstanding"),
    "count": ("invoiced", "outstanding", "overdue"),
    "average_invoice": ("count", "invoiced"),
    "paid": ("invoiced", "outstanding"),
    "collected": ("payment_count", "collected_less_credit_notes"),
    "tax": ("tax", "base", "withholding", "invoiced"),
    "base": ("base", "tax", "withholding", "invoiced"),
    "withholding": ("withholding", "base", "tax"),
    "average_days_to_pay": ("average_days_late", "settled_count", "overdue", "weighted_days_to_pay"),
    "average_days_late": ("overdue", "written_off", "late_count", "on_time_count"),
    "on_time_percent": ("late_count", "on_time_count", "overdue", "written_off"),
    "dso": ("dso_receivables", "dso_invoiced"),
}
_BALANCES = (*DEBTS, "disputed", "unapplied_credit", "overpaid", "draft_total")


def write_summary(page: Page, result: Summary) -> None:
    if result.measure in ("not_invoiced", "new_customers"):
        _write_customers(page, result)
        return
    field = result.leading_field
    if result.changes and result.compared_period:
        write_changes(page, result, field, result.compared_period)
        if not result.group_by:
            _write_totals(page, result, field, _worth_saying(result, result.totals))
        _write_notes(page, result, [])
        return
    groups = _worth_saying(result, result.groups)
    is_ranked = result.sort and result.group_by not in ("state", "tax_rate")
    if is_ranked and groups:
        _write_ranking(page, result, field, groups)
    if not (is_ranked and groups and result.filters.customers):
        whole = _whole(page, result, field, is_ranked=bool(page.lines))
        page.write(whole, *_sequel(page, result), *_in_proportion(page, result, field))
    if result.grouped_on and not is_ranked and len(groups) <= MOST_NAMED and not result.truncated:
        page.write(following(page, page.word("word.by_period"), groups, field))
    if len(groups) > 1 or (groups and not is_ranked):
        _write_groups(page, result, field, groups)
    else:
        _write_totals(page, result, field, groups or _worth_saying(result, result.totals))
    _write_notes(page, result, groups)


def _whole(page: Page, result: Summary, field: str, *, is_ranked: bool) -> str:
    totals, states = result.totals, result.filters.state or []
    if result.overall and field != "count":
        return headline(page, result, field, [result.overall]) + "."
    if is_ranked and result.measure not in AVERAGES and (amounts := figures(page, totals, field)):
        return page.pair(page.word("word.in_all"), amounts) + "."
    if len(of_states := state_fields(states)) > 1:
        count = count_in(totals, "count", "draft_count", "void_count")
        return f"{holding(page, result.filters, count)}. {page.sums(totals, *of_states)}"
    is_counted_apart = not result.group_by and not COUNTED_APART.keys().isdisjoint(states)
    return headline(page, result, field, totals, result.matched if is_counted_apart else None) + "."


def _sequel(page: Page, result: Summary) -> list[str]:
    """What someone who asked for this figure asks next."""
    totals, measure = result.totals, result.measure
    if measure in HABITS.values() and result.overall:
        overdue = page.labelled("overdue_now", page.amounts(totals, "overdue"))
        is_late = measure == "average_days_late" and result.overall.late_count
        lateness = habit(page, Scope(), "on_time_percent", result.overall) + "." if is_late else ""
        return [lateness, overdue, page.sums(totals, "written_off")]
    if measure == "overdue" and not result.filters.state and totals and totals[0].overdue_percent:
        return [page.say("lead.overdue_share", totals[0], among=page.among(totals[0], len(totals) > 1))]
    if measure == "outstanding" and result.filters.customer and any_in(totals, "unapplied_credit", "overpaid"):
        return [page.labelled("net", page.each(totals, "net"))]
    is_up_to_date = measure == "overdue" and result.filters.customer and not any_in(totals, "overdue")
    return [page.sums(totals, "outstanding")] if is_up_to_date or (measure == "count" and result.filters.state) else []


def _in_proportion(page: Page, result: Summary, field: str) -> Iterator[str]:
    """What spares the reader a sum: how many customers, one customer's share, or the average for a month."""
    if result.customer_count and result.measure not in AVERAGES:
        yield page.say("books.customers", result)
    for row in result.totals:
        if row.share_percent:
            yield page.say("lead.share", row, among=page.among(row, row.currency))
    span = result.filters.issued if result.measure in SALES else result.measure == "collected" and result.filters.paid
    if result.group_by == "month" and span and (months := _whole_months(span, result.as_of)) > 1:
        sums = [whole for row in result.totals if (whole := value_in(row, field))]
        averages = [{"monthly_average": Money(rounded(whole.units, months), whole.currency)} for whole in sums]
        yield page.sums(averages, "monthly_average")


def _whole_months(span: Span, today: date) -> int:
    """Zero, unless the span is made of months that are over."""
    start, end = span.start, span.end
    if not start or not end or start.day > 1 or end > today or end != containing("month", end).end:
        return 0
    return (end.year - start.year) * 12 + end.month - start.month + 1


def _beside(result: Summary, field: str) -> list[str]:
    of_states = state_fields(result.filters.state or None)
    if result.group_by == "state":
        of_states = ["count", "invoiced", "written_off", "draft_total", "void_total", "unapplied_credit"]
    fields = [*of_states, *_BESIDE.get(result.measure, ())]
    if field.endswith(AFTER):
        fields = [name + AFTER if name in SALES and name != result.measure else name for name in fields]
    is_whole_account = not result.group_by and (result.filters.customer or not result.filters.state)
    if result.measure in ("outstanding", "overdue") and is_whole_account:
        fields += ["unapplied_credit", "overpaid"]
    return [name for name in fields if name != field]


def _worth_saying(result: Summary, rows: Sequence[TotalsRow | CashRow]) -> list[TotalsRow | CashRow]:
    """An unknown sum is news. A zero, or an average of nothing, is not."""
    measure = result.measure
    if result.group_by in ("state", "tax_rate") or result.filters.customers:
        return list(rows)
    if measure in AVERAGES:  # someone who has paid nothing has no average, and may be the worst payer of all
        unpaid = ("overdue", "written_off") if measure in HABITS.values() and result.group_by == "customer" else ()
        return [row for row in rows if value_in(row, measure) is not None or any_in([row], *unpaid)]
    fields = [measure, measure + AFTER, *state_fields(result.filters.state or None)]
    return [row for row in rows if any(value_in(row, name) or value_in(row, name) is None for name in fields)]


def _write_ranking(page: Page, result: Summary, field: str, groups: list[TotalsRow | CashRow]) -> None:
    ranked_by = _ranked_by(result, field)
    write_ranking(page, result, groups, ranked_by)
    ranked = {value_in(row, "customer") for row in groups if value_in(row, ranked_by) is not None}
    absent = [{"customer": name} for name in result.filters.customers or () if name not in ranked]
    if absent and result.group_by == "customer":
        page.write(page.say("note.no_figure", list=page.each(absent, "customer")))


def _ranked_by(result: Summary, field: str) -> str:
    return field if result.sort in (UNSET, result.measure) else str(result.sort)


def _write_totals(page: Page, result: Summary, field: str, rows: list[TotalsRow | CashRow]) -> None:
    beside = _beside(result, field)
    if len(rows) == 1:
        write_fields(page, rows[0], beside, _headings(result, field))
    elif not result.changes and any_in(rows, *beside):
        Table(page, rows, ["currency", field], beside, headed_as=_headings(result, field)).write()


def _headings(result: Summary, field: str) -> dict[str, str]:
    """The lead has said that the figures are after credit notes."""
    if field.endswith(AFTER):
        return BEFORE | {result.measure: "before_credit_notes"}
    has_notes = field != "invoiced" and any(row.invoiced_less_credit_notes is not UNSET for row in result.totals)
    return BEFORE | ({"invoiced": "invoiced_before"} if has_notes else {})


def _write_groups(page: Page, result: Summary, field: str, rows: list[TotalsRow | CashRow]) -> None:
    name, main = result.group_field, _ranked_by(result, field)
    naming, lines = naming_columns(rows, name, main), list[object]()
    for totals in result.totals:
        own = [row for row in rows if row.currency == totals.currency]
        is_cut = sum(row.currency == totals.currency for row in result.groups) < (totals.group_count or 0)
        lines += own
        if own and (len(own) > 1 or is_cut):
            lines += [Total(totals, page.word("word.all" if main in AVERAGES else "word.total")), ""]
    extras = [extra for extra in _beside(result, field) if extra != "overdue_percent"]
    if name == "customer" and field in ("outstanding", "invoiced") and not result.filters.customers:
        extras.insert(0, f"{field}_percent")
    bars = main if naming == ["period"] and not result.sort else ""
    Table(page, lines, [*naming, *dict.fromkeys([main, field])], extras, main, bars, _headings(result, field)).write()
    page.write_cut(len(result.groups), result.matched)


def _write_customers(page: Page, result: Summary) -> None:
    """Those who were not invoiced in the period, or were for the first time."""
    rows = result.not_invoiced or result.new_customers or []
    when = during(page, result.filters.issued) if result.filters.issued else ""
    names = page.few(rows, lambda row: page.cite(row, "customer"), result.matched)
    if rows or result.measure == "new_customers":
        page.write(page.say(f"lead.{result.measure}", list=names or page.word("word.none"), when=when))
    else:
        key = "lead.all_invoiced_of" if result.filters.customer else "lead.all_invoiced"
        page.write(page.say(key, result.filters, when=when))
    Table(page, rows, ["customer", "first_issue_date" if result.new_customers else "last_issue_date"]).write()
    page.write_cut(len(rows), result.matched)
    write_scope(page, result, is_balance=False)


def _is_credited_directly(row: TotalsRow) -> bool:
    """No credit note among these has been applied, so none accounts for the credit on the invoices."""
    notes = row.credit_note_total.units if row.credit_note_total else 0
    return bool(row.credited and row.invoiced) and notes == row.unapplied_credit.units


def _write_notes(page: Page, result: Summary, groups: list[TotalsRow | CashRow]) -> None:
    measure = result.measure
    if measure in DEBTS and result.group_by == "customer":
        write_credit(page, groups)
    if measure in _BALANCES:
        write_unknown(page, result, result.totals)
    if measure == "average_days_late" and result.overall and result.overall.late_count:
        page.write(page.word("note.early"))
    if measure == "dso" and result.dso_period:
        page.write(page.say("note.dso", result, when=during(page, result.dso_period)))
    if measure in SALES and (direct := [row for row in result.totals if _is_credited_directly(row)]):
        page.write(page.say("note.credited", amounts=page.amounts(direct, "credited")))
    if measure == "tax":
        page.write(page.say("note.tax"), page.say("note.tax_rate") if result.group_by == "tax_rate" else "")
    write_scope(page, result, is_balance=measure in (*_BALANCES, "dso"))
