"""Any result, or any failure, as a short answer."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from invoice_cli import language, layout
from invoice_cli.answers import aging, chase, describe, failures, invoices, letters, outlook, statement, summary
from invoice_cli.answers.page import Page
from invoice_cli.answers.scope import is_filtered, write_caveats
from invoice_cli.tools import Call
from invoice_cli.tools.results import ToolError
from invoice_cli.tools.selection import Scoped

WRITERS: dict[str, Callable[[Page, Any], None]] = {
    "get_invoice": invoices.write_invoice,
    "calculate_outstanding": invoices.write_difference,
    "list_invoices": invoices.write_list,
    "summarize": summary.write_summary,
    "aging": aging.write_aging,
    "statement": statement.write_statement,
    "describe_ledger": describe.write_description,
    "decline": failures.write_refusal,
    "forecast": outlook.write_forecast,
    "what_if": outlook.write_supposition,
    "chase": chase.write_chase,
    "reminder": letters.write_reminder,
    "late_interest": letters.write_interest,
}


def account(calls: Iterable[Call], code: str, today: date, width: int = layout.WIDTH) -> Page:
    """A result that reads the same as an earlier one is said once."""
    whole, said = Page(language.load(code), today, width), set()
    for call in calls:
        page = _page(call, Page(whole.language, today, width))
        if page.text() not in said:
            said.add(page.text())
            whole.skip_line()
            whole.lines += page.lines
            whole.figures += page.figures
    return whole


def _page(call: Call, page: Page) -> Page:
    page.source, result = call.tool, call.value
    if isinstance(result, ToolError):
        failures.write_failure(page, result)
    elif isinstance(result, Scoped):
        page.customer, page.is_filtered = result.filters.customer or None, is_filtered(result.filters)
        WRITERS[call.tool](page, result)
        write_caveats(page, result)
    else:
        WRITERS[call.tool](page, result)
    return page
