"""The account of what is owed, by age."""

from invoice_cli import layout
from invoice_cli.answers.leads import headline, write_credit, write_unknown
from invoice_cli.answers.page import Page, any_in
from invoice_cli.answers.ranking import write_ranking
from invoice_cli.answers.scope import write_scope
from invoice_cli.answers.tables import Table, Total, bar
from invoice_cli.ledger.totals import BUCKETS
from invoice_cli.tools.aging import AgedDebt, AgedRow


def write_aging(page: Page, result: AgedDebt) -> None:
    owing = [row for row in result.customers if row.outstanding]
    if not result.filters.customer and any(row.customer for row in owing):
        write_ranking(page, result, owing, "outstanding", is_brief=not result.limit)
    page.write(headline(page, result, "outstanding", result.totals) + ".")
    if (result.filters.customer or not result.limit) and result.totals and result.totals[0].outstanding:
        _write_chart(page, result.totals[0])
    if len(result.customers) > 1:
        _write_customers(page, result)
    page.skip_line()
    write_credit(page, result.customers)
    if not result.truncated:
        page.write(page.sums(result.totals, "disputed"))
    write_unknown(page, result, result.totals)
    write_scope(page, result)


def _write_chart(page: Page, totals: AgedRow) -> None:
    """Of the main currency."""
    sizes = {name: amount.units for name in BUCKETS if (amount := getattr(totals, name))}
    rows = []
    for name, size in sizes.items():
        drawn = bar(size, max(sizes.values()), page.width - 55)
        rows.append(["  " + page.label(name), page.cite(totals, name), page.cite(totals, f"{name}_percent"), drawn])
    page.grid([""] * 4, rows, [1, 2], 0)
    page.skip_line()


def _write_customers(page: Page, result: AgedDebt) -> None:
    owing = [row for row in result.customers if row.outstanding or row.outstanding is None]
    rows: list[object] = []
    for totals in result.totals:
        own = [row for row in owing if row.currency == totals.currency]
        if own and (len(own) < len(owing) or result.limit):
            rows.append(f"{layout.RULE * 2} {totals.currency or page.word('word.no_currency')}")
        rows += own
        if len(own) > 1 or (own and str(own[0].outstanding) != str(totals.outstanding)):
            rows.append(Total(totals, page.word("word.total")))
    buckets = [bucket for bucket in BUCKETS if any_in(result.totals + owing, bucket)]
    extras = ["net"] if any_in(owing, "unapplied_credit", "overpaid") else []
    Table(page, rows, ["customer", *buckets, "outstanding"], extras, headed_as={"outstanding": "total"}).write()
    page.write_cut(len(result.customers), result.matched)
