"""Accounts of one invoice, and of a list of them."""

from collections.abc import Iterator

from msgspec import UNSET

from invoice_cli.answers.leads import habit, headline, holding, write_credit, write_unknown
from invoice_cli.answers.page import Page, value_in
from invoice_cli.answers.scope import MOST_NAMED, and_more, write_cut, write_scope
from invoice_cli.answers.tables import Table
from invoice_cli.ledger.money import percent
from invoice_cli.tools.invoices import RANKED_BY_AMOUNT, DatedAmount, Difference, InvoiceDetail, InvoiceList, InvoiceRow
from invoice_cli.tools.measures import field_for_states, state_fields
from invoice_cli.tools.results import AFTER
from invoice_cli.tools.selection import Scope

_MOST_ENTRIES = 4
_DETAILS = ("overpaid", "paid_short", "written_off", "tax", "withholding")
_ABOUT_BALANCES = ("due", "min_days_overdue", "max_days_overdue", "min_outstanding", "max_outstanding")


def write_invoice(page: Page, invoice: InvoiceDetail) -> None:
    page.invoice_number, page.customer = invoice.invoice_number, invoice.customer
    page.write(_standing(page, invoice, named(page, invoice)), _details(page, invoice))


def named(page: Page, row: object) -> str:
    return page.cite(row, "invoice_number") + (f" ({page.cite(row, 'customer')})" if value_in(row, "customer") else "")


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
        parts.append(
            page.say("detail.issued" if invoice.issue_date and invoice.status != "draft" else "detail.total", invoice)
        )
    if invoice.due_date and not invoice.outstanding and invoice.status in ("paid", "partial", "open", None):
        parts.append(page.say("detail.due", invoice))
    parts += _entries(page, invoice, "paid", "payment", value_in(invoice, "payments") or [])
    parts += _entries(page, invoice, "credited", "credit", value_in(invoice, "credits") or [])
    parts += [page.say(f"detail.{field}", invoice) for field in _DETAILS if value_in(invoice, field)]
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
    if len(entries) == 1 and entries[0].date:
        yield f"{whole} {page.say('detail.on', day=page.cite({f'{kind}_date': entries[0].date}, f'{kind}_date'))}"
    elif len(entries) <= 1:
        yield whole
    elif len(entries) > _MOST_ENTRIES:
        yield f"{whole} ({page.say('detail.latest', entries=_dated(page, kind, entries[-1:]))})"
    else:
        yield f"{whole} ({_dated(page, kind, entries)})"


def _dated(page: Page, kind: str, entries: list[DatedAmount]) -> str:
    texts = []
    for entry in entries[:_MOST_ENTRIES]:
        row = {kind: entry.amount, f"{kind}_date": entry.date}
        day = " " + page.say("detail.on", day=page.cite(row, f"{kind}_date")) if entry.date else ""
        texts.append(page.cite(row, kind) + day)
    return and_more(page, texts, len(entries))


def write_difference(page: Page, result: Difference) -> None:
    page.write(page.say("invoice.difference", result))


def write_list(page: Page, result: InvoiceList) -> None:
    rows, measure = result.invoices, _measure(result)
    if not rows:
        page.write(holding(page, result.filters, 0) + ".")
    elif result.matched == 1:
        _write_only(page, result, measure)
    elif result.is_ranked and result.truncated:
        page.write(*_first(page, result))
        page.write(_whole(page, result, measure))
    else:
        page.write(_whole(page, result, measure), _punctuality(page, result) or _names(page, result, measure))
        if result.sort in RANKED_BY_AMOUNT:
            page.write(*_first(page, result))
        elif (late := max(rows, key=lambda row: row.days_overdue or 0)).days_overdue and not (
            result.truncated or result.filters.paid
        ):
            page.write(page.say("first.longest_overdue", late, invoice=named(page, late)))
    if len(rows) > 1:
        _table(page, result, measure).write(rows)
        write_cut(page, len(rows), result.matched)
    if result.matched > 1 and not result.truncated:
        states = result.filters.state or []
        page.totals(result.totals, *(() if states else ("draft_total", "void_total")), "disputed")
    if measure == "outstanding":
        write_credit(page, result.credit)
    write_unknown(page, result, result.totals)
    write_scope(page, result, is_balance=measure not in ("invoiced", "collected"))


def _write_only(page: Page, result: InvoiceList, measure: str) -> None:
    [row] = result.invoices
    page.invoice_number = row.invoice_number
    is_its_own_figure = measure in ("collected", "overpaid", "written_off")
    page.write(
        _whole(page, result, measure) if is_its_own_figure else "",
        _standing(page, row, named(page, row)),
        _details(page, row),
    )


def _whole(page: Page, result: InvoiceList, measure: str) -> str:
    totals, filters = result.totals, result.filters
    of_states = state_fields(filters.state or None)
    if len(of_states) > 1:
        return f"{holding(page, filters, result.matched)}. {page.sums(totals, *of_states)}"
    has_closed = any(row.status in ("paid", "uncollectible") for row in result.invoices)
    if measure != "invoiced" and not (measure == "outstanding" and has_closed and not filters.due):
        return headline(page, result, measure, totals, None if measure == "outstanding" else result.matched) + "."
    fields = [(row, "invoiced" + AFTER if row.invoiced_less_credit_notes else "invoiced") for row in totals]
    amounts = page.language.listed([page.cite(row, field) for row, field in fields if getattr(row, field)])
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
        names = [page.cite(row, "invoice_number") if result.filters.customer else named(page, row) for row in rows]
        return page.say("first.numbers", list=page.language.listed(names))
    customers = {row.customer: row for row in rows}
    if result.filters.customer or not 0 < len(customers) <= 2 * MOST_NAMED or None in customers:
        return ""
    names = [page.cite(row, "customer") for row in customers.values()]
    return page.say("first.customers", None, len(names), list=page.language.listed(names))


def _first(page: Page, result: InvoiceList) -> list[str]:
    row = result.invoices[0]
    is_among = result.sort in RANKED_BY_AMOUNT and len(result.totals) > 1 and row.currency
    among = " " + page.say("scope.currency", row) if is_among else ""
    opening = page.say(f"first.{result.sort}", among=among, invoice=named(page, row))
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
    columns = columns if filters.customer else ["customer", *columns]
    columns = [name for name in columns if any(getattr(row, name) for row in rows)]
    return Table(page, ["invoice_number", *columns, amount], extras, amount, name_column="customer")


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
