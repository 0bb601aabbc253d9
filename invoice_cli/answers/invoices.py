"""Accounts of one invoice, and of a list of them."""

from collections.abc import Iterator

from msgspec import UNSET

from invoice_cli.answers.leads import habit, headline, holding, write_credit, write_unknown
from invoice_cli.answers.page import MOST_NAMED, Page, any_in
from invoice_cli.answers.scope import write_scope
from invoice_cli.answers.tables import Table
from invoice_cli.ledger.money import percent
from invoice_cli.tools.invoices import RANKED_BY_AMOUNT, DatedAmount, Difference, InvoiceDetail, InvoiceList, InvoiceRow
from invoice_cli.tools.measures import field_for_states, state_fields
from invoice_cli.tools.results import AFTER, value_in
from invoice_cli.tools.selection import Scope

_MOST_ENTRIES = 4
_ABOUT_BALANCES = ("due", "min_days_overdue", "max_days_overdue", "min_outstanding", "max_outstanding")


def write_invoice(page: Page, invoice: InvoiceDetail) -> None:
    page.invoice_number, page.customer = invoice.invoice_number, invoice.customer
    page.write(_standing(page, invoice, page.named(invoice)), _details(page, invoice))


def _standing(page: Page, invoice: InvoiceRow, name: str) -> str:
    if invoice.outstanding is None:
        return page.say("invoice.unknown", invoice=name)
    if invoice.days_late is not None:
        return page.say("invoice.paid_late" if invoice.days_late else "invoice.paid_on_time", invoice, invoice=name)
    if invoice.status == "paid" and invoice.paid and not invoice.last_payment_date:
        return page.say("invoice.paid_undated", invoice, invoice=name)
    if not invoice.outstanding:
        is_spent = invoice.status == "credit_note" and not invoice.unapplied_credit
        return page.say(f"invoice.{'credit_used' if is_spent else invoice.status}", invoice, invoice=name)
    if invoice.due_date is None:
        due = "no_due_date"
    elif invoice.days_overdue:
        due = "part_overdue" if invoice.overdue else "overdue"
    else:
        due = "due_later" if invoice.days_until_due else "due_today"
    return page.say("invoice.remains", invoice, invoice=name) + page.say(f"invoice.{due}", invoice)


def _details(page: Page, invoice: InvoiceRow) -> str:
    parts = []
    if invoice.total is not None:
        is_issued = invoice.issue_date and invoice.status != "draft"
        parts.append(page.say("detail.issued" if is_issued else "detail.total", invoice))
    if invoice.due_date and not invoice.outstanding and invoice.status in ("paid", "partial", "open", None):
        parts.append(page.say("detail.due", invoice))
    parts += _entries(page, invoice, "paid", "payment", value_in(invoice, "payments") or [])
    parts += _entries(page, invoice, "credited", "credit", value_in(invoice, "credits") or [])
    parts += page.say_each("detail", invoice, "overpaid", "paid_short", "written_off", "tax", "withholding")
    if len(instalments := value_in(invoice, "instalments") or []) > 1:
        parts.append(page.say("detail.instalments", entries=_dated(page, "instalment", instalments)))
    if invoice.chasing:
        parts.append(page.cite(invoice, "chasing"))
    text = page.word("word.semicolon").join(parts)
    return text and text[0].upper() + text[1:] + "."


def _entries(page: Page, invoice: InvoiceRow, field: str, kind: str, entries: list[DatedAmount]) -> Iterator[str]:
    if not entries and not getattr(invoice, field):
        return
    whole = page.say(f"detail.{field}", invoice)
    if len(entries) <= 1:
        yield whole + "".join(_on(page, kind, entry) for entry in entries)
    elif len(entries) > _MOST_ENTRIES:
        yield f"{whole} ({page.say('detail.latest', entries=_dated(page, kind, entries[-1:]))})"
    else:
        yield f"{whole} ({_dated(page, kind, entries)})"


def _dated(page: Page, kind: str, entries: list[DatedAmount]) -> str:
    def text_of(entry: DatedAmount) -> str:
        day = _on(page, kind, entry)
        return page.cite_value(kind, entry.amount) + day

    return page.few(entries, text_of, most=_MOST_ENTRIES)


def _on(page: Page, kind: str, entry: DatedAmount) -> str:
    return " " + page.say("detail.on", day=page.cite_value(f"{kind}_date", entry.date)) if entry.date else ""


def write_difference(page: Page, result: Difference) -> None:
    page.write(page.say("invoice.difference", result))


def write_list(page: Page, result: InvoiceList) -> None:
    rows, measure = result.invoices, _measure(result)
    if not rows:
        page.write(holding(page, result.filters, 0) + ".")
    elif result.matched == 1:
        page.invoice_number = rows[0].invoice_number
        own_figure = _whole(page, result, measure) if measure in ("collected", "overpaid", "written_off") else ""
        page.write(own_figure, _standing(page, rows[0], page.named(rows[0])), _details(page, rows[0]))
    elif result.is_ranked and result.truncated:
        page.write(*_first(page, result))
        page.write(_whole(page, result, measure))
    else:
        page.write(_whole(page, result, measure), _punctuality(page, result) or _names(page, result, measure))
        late = max(rows, key=lambda row: row.days_overdue or 0)
        if result.sort in RANKED_BY_AMOUNT:
            page.write(*_first(page, result))
        elif late.days_overdue and not result.truncated and not result.filters.paid:
            page.write(page.say("first.longest_overdue", late, invoice=page.named(late)))
    if len(rows) > 1:
        _table(page, result, measure).write()
        page.write_cut(len(rows), result.matched)
    if result.matched > 1 and not result.truncated:
        not_issued = () if result.filters.state else ("draft_total", "void_total")
        page.write(page.sums(result.totals, *not_issued, "disputed"))
    if measure == "outstanding":
        write_credit(page, result.credit)
    write_unknown(page, result, result.totals)
    write_scope(page, result, is_balance=measure not in ("invoiced", "collected"))


def _whole(page: Page, result: InvoiceList, measure: str) -> str:
    totals, filters = result.totals, result.filters
    of_states = state_fields(filters.state or None)
    if len(of_states) > 1:
        return f"{holding(page, filters, result.matched)}. {page.sums(totals, *of_states)}"
    has_closed = any(row.status in ("paid", "uncollectible") for row in result.invoices)
    if measure != "invoiced" and not (measure == "outstanding" and has_closed and not filters.due):
        return headline(page, result, measure, totals, None if measure == "outstanding" else result.matched) + "."
    fields = [(row, "invoiced" + AFTER if row.invoiced_less_credit_notes else "invoiced") for row in totals]
    amounts = page.listed([page.cite(row, field) for row, field in fields if getattr(row, field)])
    sentence = holding(page, filters, sum(row.count for row in totals) or result.matched, amounts)
    if any(field.endswith(AFTER) for _, field in fields):
        sentence += page.word("part.after_credit_notes")
    return f"{sentence}. {page.sums(totals, 'outstanding', 'overdue', 'written_off')}".rstrip()


def _punctuality(page: Page, result: InvoiceList) -> str:
    days = [row.days_late for row in result.invoices if row.days_late is not None]
    if result.filters.state != ["paid"] or result.truncated or not days:
        return ""
    late = sum(map(bool, days))
    counts = {"late_count": late, "on_time_count": len(days) - late, "late_percent": percent(late, len(days))}
    return habit(page, Scope(), "on_time_percent", counts) + "."


def _names(page: Page, result: InvoiceList, measure: str) -> str:
    """The invoices of a short list, or else its customers if they are few."""
    rows = [row for row in result.invoices if row.outstanding or measure != "outstanding"]
    if result.truncated:
        return ""
    if len(rows) == len(result.invoices) <= MOST_NAMED:
        names = [page.cite(row, "invoice_number") if result.filters.customer else page.named(row) for row in rows]
        return page.say("first.numbers", list=page.listed(names))
    customers = {row.customer: row for row in rows}
    if result.filters.customer or not 0 < len(customers) <= 2 * MOST_NAMED or None in customers:
        return ""
    return page.say("first.customers", None, len(customers), list=page.each(customers.values(), "customer"))


def _first(page: Page, result: InvoiceList) -> list[str]:
    row = result.invoices[0]
    among = page.among(row, result.sort in RANKED_BY_AMOUNT and len(result.totals) > 1)
    opening = page.say(f"first.{result.sort}", among=among, invoice=page.named(row))
    if result.sort not in ("oldest_due", "largest_outstanding"):
        opening += page.word("word.comma") + page.say("detail.issued" if row.issue_date else "detail.total", row)
    return [f"{opening}.", _standing(page, row, page.cite(row, "invoice_number"))]


def _measure(result: InvoiceList) -> str:
    filters = result.filters
    if filters.paid:
        return "collected"
    if of_states := field_for_states(filters.state or None):
        return of_states
    if any(getattr(filters, name) is not UNSET for name in _ABOUT_BALANCES):
        return "outstanding"
    is_unfiltered = not filters.customer and not filters.numbers
    by_total = is_unfiltered or "total" in result.sort or filters.min_total or filters.max_total or filters.issued
    return "invoiced" if by_total or not any(row.outstanding for row in result.invoices) else "outstanding"


def _table(page: Page, result: InvoiceList, measure: str) -> Table:
    rows, filters = result.invoices, result.filters
    if measure == "outstanding":
        columns, amount, extras = _about_balances(result)
    elif measure == "collected":
        columns, amount, extras = ["last_payment_date"], "collected", ["outstanding", "days_late"]
    else:
        is_own_field = measure in ("written_off", "overpaid", "unapplied_credit") and len(filters.state or ()) == 1
        columns = ["due_date", "last_payment_date"] if filters.state == ["paid"] else ["issue_date", "status"]
        amount = measure if is_own_field else "total"
        columns += ["total"] if amount == "unapplied_credit" else []
        extras = ["outstanding", "days_late"]
    columns = [name for name in (columns if filters.customer else ["customer", *columns]) if any_in(rows, name)]
    return Table(page, rows, ["invoice_number", *columns, amount], extras, amount)


def _about_balances(result: InvoiceList) -> tuple[list[str], str, list[str]]:
    """The columns before the amount, the amount, and the extra columns."""
    rows, filters = result.invoices, result.filters
    columns = ["issue_date" if result.sort in ("oldest", "newest") else "due_date"]
    if not all(row.outstanding for row in rows):
        return [*columns, "status"], "outstanding", ["total", "days_overdue", "chasing"]
    if "total" in result.sort or filters.min_total or filters.max_total:
        columns.append("total")
    has_part_payments = any(row.paid or row.credited for row in rows)
    return columns, "outstanding", ["days_overdue", "overdue", "chasing", *(["total"] if has_part_payments else [])]
