"""The account of a statement, or of the payments that came in."""

from msgspec.structs import asdict

from invoice_cli.answers.page import Page
from invoice_cli.answers.scope import scope_of
from invoice_cli.answers.tables import Table, write_fields
from invoice_cli.ledger.money import Money
from invoice_cli.tools.statement import StatementResult, StatementTotals

_MOVEMENTS = ("opening_balance", "invoiced", "collected", "credited", "credit_notes_used", "written_off")


def write_statement(page: Page, result: StatementResult) -> None:
    scope = scope_of(page, result, is_balance=False)
    if result.payments_only:
        _write_payments(page, result, scope)
    else:
        shown = [totals for totals in result.totals if totals.closing_balance or result.lines_in(totals.currency)]
        for totals in shown:
            _write_currency(page, result, totals, scope)
        if not shown:
            page.write(page.say("summary.nothing", measure=page.label("closing_balance"), scope=scope))
    if result.truncated:
        page.write(page.say("note.latest", {"shown": len(result.entries), "matched": result.matched}))


def _write_currency(page: Page, result: StatementResult, totals: StatementTotals, scope: str) -> None:
    page.skip_line()
    value = page.cite(totals, "closing_balance")
    page.write(page.say("summary.single", measure=page.label("closing_balance"), scope=scope, value=value))
    write_fields(page, totals, _MOVEMENTS)
    extras = [] if result.filters.customer else ["customer"]
    table = Table(page, ["date", "kind", "invoice_number", "amount", "balance"], extras, name_column="customer")
    for line in result.lines_in(totals.currency):
        table.add(line)
    table.write()


def _write_payments(page: Page, result: StatementResult, scope: str) -> None:
    received = page.amounts(result.totals, "collected") or page.word("word.nothing")
    paying = [totals for totals in result.totals if totals.payment_count]
    latest = ""
    if result.filters.customer and paying and all(totals.last_payment_date for totals in paying):
        last = max(paying, key=lambda totals: str(totals.last_payment_date))
        latest = page.labelled("last_payment_date", page.cite(last, "last_payment_date")) + "."
    whole = page.say("summary.single", measure=page.label("collected"), scope=scope, value=received)
    page.write(*((whole, latest) if result.filters.period else (latest, whole)))
    names = [] if result.filters.customer else ["customer"]
    table = Table(page, ["date", *names, "invoice_number", "collected"], [], "collected", name_column="customer")
    for line in result.entries:
        # On a statement a payment lowers the balance. Here it is money in.
        table.add(asdict(line) | {"collected": Money(-line.amount.units, line.currency) if line.amount else None})
    table.write()
