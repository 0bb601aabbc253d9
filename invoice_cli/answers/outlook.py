"""Accounts of what has not happened: the cash to expect, and a supposition."""

from invoice_cli.answers.leads import blanks, overdue_part, write_credit
from invoice_cli.answers.page import Page
from invoice_cli.answers.scope import during, write_scope
from invoice_cli.answers.tables import Table
from invoice_cli.tools.forecast import CashForecast, ExpectedInvoice
from invoice_cli.tools.what_if import Remainder, Supposition

_MOST_SENTENCES = 3


def write_forecast(page: Page, result: CashForecast) -> None:
    if result.matched != 1 or result.until:
        page.write(*_expected(page, result))
    if result.matched <= _MOST_SENTENCES:
        for row in result.invoices:
            page.write(_one(page, row))
    else:
        _write_tables(page, result)
    write_credit(page, result.credit)
    write_scope(page, result)


def _expected(page: Page, result: CashForecast) -> list[str]:
    totals, until, words = result.totals, result.until, blanks(page, result.filters, "collected")
    if not totals:
        return [page.say("lead.nothing_owed", **words) + "."]
    words["by"] = " " + page.say("forecast.by", until) if until else ""
    amounts = page.amounts(totals, "expected")
    sentences = [page.say("forecast.lead" if amounts else "forecast.nothing", amounts=amounts, **words)]
    if amounts and until and until.start and until.start > result.as_of and until.start != until.end:
        within = page.amounts(totals, "within") or page.word("word.nothing")
        sentences.append(page.say("forecast.within", amounts=within, when=during(page, until)))
    parts = [(name, page.amounts(totals, name)) for name in ("doubtful", "behind", "later")]
    first = min((row for row in totals if row.later_from), key=lambda row: str(row.later_from), default=None)
    return sentences + [page.say(f"forecast.{name}", first, amounts=amounts) for name, amounts in parts if amounts]


def _one(page: Page, row: ExpectedInvoice) -> str:
    if row.expected_on is None:
        return page.say("forecast.one_doubtful", row, invoice=page.named(row))
    opening = page.say("forecast.one_behind" if row.is_behind else "forecast.one", row, invoice=page.named(row))
    if row.usual_days_late and row.usual_days_late < 0:
        return opening + page.say("forecast.early", row, days=page.cite(row, "usual_days_late", "size"))
    return opening + page.say("forecast.punctual" if row.usual_days_late == 0 else f"forecast.{row.basis}", row)


def _write_tables(page: Page, result: CashForecast) -> None:
    Table(page, result.weeks, ["period", "expected"], [], "expected", "expected", {"period": "week"}).write()
    columns = ["invoice_number", *([] if result.filters.customer else ["customer"]), "outstanding"]
    expected = [row for row in result.invoices if row.expected_on]
    Table(page, expected, [*columns, "expected_on", "basis"], [], "outstanding").write()
    doubtful, headings = result.invoices[len(expected) :], {"outstanding": "doubtful", "basis": "reason"}
    Table(page, doubtful, [*columns, "due_date", "basis"], [], "outstanding", headed_as=headings).write()
    page.write_cut(len(result.invoices), result.matched)


def write_supposition(page: Page, result: Supposition) -> None:
    def owed(rows: list[Remainder]) -> str:
        return page.each(rows, "outstanding") + overdue_part(page, rows)

    on = " " + page.say("part.on", which=page.numbers(result.filters.numbers)) if result.filters.numbers else ""
    taken = page.each(result.totals, "taken_off")
    outcomes = [page.say("suppose.invoice", result)] if result.invoice_remainder else []
    if result.customer:
        outcomes.append(page.say("suppose.customer", result, amounts=owed(result.customer_totals)))
    outcomes.append(page.say("suppose.all", amounts=owed(result.totals)))
    credit = page.amounts(result.totals, "credit_used")
    opening = page.say("suppose.loss" if result.is_write_off else "suppose.lead", amounts=taken, on=on)
    page.write(
        opening + page.word("word.semicolon").join(outcomes) + ".",
        page.say("suppose.credit", amounts=credit) if credit else "",
        page.word("suppose.others") if result.has_other_currencies else "",
    )
    write_credit(page, result.credit)
    write_scope(page, result)
