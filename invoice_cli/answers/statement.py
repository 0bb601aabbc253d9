"""The account of a statement, or of the payments that came in."""

from operator import itemgetter

from msgspec.structs import asdict

from invoice_cli.answers.leads import blanks, headline
from invoice_cli.answers.page import MOST_NAMED, Page
from invoice_cli.answers.scope import write_scope
from invoice_cli.answers.tables import Table, write_fields
from invoice_cli.ledger.money import Money
from invoice_cli.tools.statement import StatementResult

_MOVEMENTS = ("opening_balance", "invoiced", "collected", "credited", "credit_notes_used", "written_off")


def write_statement(page: Page, result: StatementResult) -> None:
    if result.payments_only:
        _write_payments(page, result)
    else:
        _write_balances(page, result)
    if len(result.entries) > 1:
        page.write_cut(len(result.entries), result.matched, "note.latest")
    write_scope(page, result, is_balance=False)


def _write_balances(page: Page, result: StatementResult) -> None:
    shown = [totals for totals in result.totals if totals.closing_balance or result.lines_in(totals.currency)]
    period = result.filters.period
    day = {"as_of": min(period.end or result.as_of, result.as_of) if period else result.as_of}
    balances = page.each(shown, "closing_balance")
    words = blanks(page, result.filters, "collected")
    page.write(page.say("lead.balance", day, amounts=balances or page.cite_value("balance", 0), **words))
    for totals in shown:
        write_fields(page, totals, _MOVEMENTS)
        extras = [] if result.filters.customer else ["customer"]
        columns = ["date", "kind", "invoice_number", "amount", "balance"]
        Table(page, result.lines_in(totals.currency), columns, extras).write()


def _write_payments(page: Page, result: StatementResult) -> None:
    # On a statement a payment lowers the balance. Here it is money in.
    rows = [
        asdict(line) | {"collected": Money(-line.amount.units, line.currency)} for line in result.entries if line.amount
    ]
    payments = [row for row in rows if row["kind"] == "payment"]
    whole = headline(page, result, "collected", result.totals) + "."
    payers = {row["customer"]: row for row in payments if row["customer"] and not result.filters.customer}
    if result.filters.period and 1 < len(payers) <= MOST_NAMED and not result.truncated:
        latest = page.say("first.customers", list=page.each(payers.values(), "customer"))
    elif payments and all(row["date"] for row in payments):
        last = max(payments, key=itemgetter("date"))
        latest = page.say("first.last_payment", last | {"last_payment_date": last["date"]}, invoice=page.named(last))
    else:
        latest = ""
    page.write(*((whole, latest) if result.filters.period else (latest, whole)))
    if len(rows) > 1 or not latest:
        names = [] if result.filters.customer else ["customer"]
        Table(page, rows, ["date", *names, "invoice_number", "collected"], [], "collected").write()
