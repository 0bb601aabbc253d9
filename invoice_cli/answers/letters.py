"""The accounts of a reminder and of interest."""

from msgspec import UNSET

from invoice_cli import language, layout
from invoice_cli.answers.page import Page
from invoice_cli.answers.scope import scope_of
from invoice_cli.answers.tables import Table
from invoice_cli.language.letter import in_a_letter
from invoice_cli.text import printable
from invoice_cli.tools.interest import Interest
from invoice_cli.tools.reminder import ReminderLetter
from invoice_cli.tools.results import Row


def write_reminder(page: Page, letter: ReminderLetter) -> None:
    """The letter alone, so that it can be pasted or piped as it is."""
    page.customer = letter.customer
    text = f"{letter.subject}\n\n{letter.body}"
    own = language.load(letter.language)
    stated: list[tuple[str, object, str]] = [(own.date(letter.pay_by), letter, "pay_by")]
    amounts: list[tuple[Row, str]] = [(totals, "to_chase") for totals in letter.totals]
    amounts += [(claim, field) for claim in letter.claims or () for field in ("interest", "fee", "to_pay")]
    amounts += [(row, "overdue") for row in letter.invoices]
    stated += [(in_a_letter(own, getattr(row, field)), row, field) for row, field in amounts]
    stated += [(own.date(row.due_date), row, "due_date") for row in letter.invoices if row.due_date]
    stated += [(row.invoice_number, row, "invoice_number") for row in letter.invoices]
    for figure, row, field in stated:
        if figure in text:  # a user's template may leave it out
            page.record(figure, row, field)
    for figure in {figure for figure, _, _ in stated if " " in figure}:
        text = text.replace(figure, layout.tied(figure))
    for line in text.splitlines():
        page.lines += layout.wrap(printable(line).replace("\t", " "), page.width, "  " if line.startswith("- ") else "")


def write_interest(page: Page, result: Interest) -> None:
    numbers = result.filters.numbers
    if not result.matched:
        page.write(page.say("interest.none" if numbers else "interest.none_overdue", scope=scope_of(page, result)))
        return
    whose = page.cite(result.working[0], "invoice_number") if numbers else page.cite(result.filters, "customer")
    lead = page.say("interest.lead" if result.rate is not UNSET else "interest.lead_rates", result, whose=whose)
    page.write(lead, *page.say_each("interest", result, "fee"))
    columns = ["invoice_number", "start", "end", "days", "balance", *(["rate"] if result.law else [])]
    Table(page, result.working, columns, [], "balance", headed_as={"rate": "tax_rate"}).write()
    page.write_cut(len(result.working), result.matched)
    page.write(page.say("interest.method"), *page.say_each("interest", result, "source", "fees_only_in"))
