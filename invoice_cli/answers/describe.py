"""The account of the books themselves."""

from collections.abc import Callable
from typing import Any

from invoice_cli.answers.page import Page
from invoice_cli.layout import one_line
from invoice_cli.tools.describe import Description

_MOST_FINDINGS = 8
_OFTEN_ASKED = ("left_out", "duplicates", "numbering_gaps")  # so "none" is an answer


def write_description(page: Page, result: Description) -> None:
    page.write(
        page.say("books.lead", result) + (page.say("books.dates", result) if result.first_issue_date else "") + ".",
        page.say("books.customers", result) if result.customer_count else "",
        page.labelled("currency", ", ".join(filter(None, result.currencies))),
    )
    _write_findings(page, result)
    page.skip_line()
    page.write(
        page.say("books.last_payment", result) if result.last_payment_date else "",
        page.say("books.modified", result) if result.modified else "",
        lacking(page, result.not_in_file) if result.not_in_file else "",
    )
    page.skip_line()
    _write_reading(page, result)


def lacking(page: Page, names: list[str]) -> str:
    return page.say("books.lacking", list=", ".join(page.word(f"missing.{name.replace(' ', '_')}") for name in names))


def _write_findings(page: Page, result: Description) -> None:
    def findings(name: str, text_of: Callable[[Any], str]) -> str:
        return page.few(getattr(result, name), text_of, getattr(result, f"{name}_count"), _MOST_FINDINGS)

    gaps = findings("numbering_gaps", lambda gap: page.say("books.gap", gap))
    found = {
        "left_out": findings("left_out", lambda row: one_line(f"{row.place} ({row.reason})")),
        "duplicates": page.numbers(result.duplicates, result.duplicates_count),
        "numbering_gaps": gaps,
        "look_alikes": findings("look_alikes", lambda row: " = ".join(map(one_line, row.numbers))),
    }
    for name in ("due_before_issue", "marked_paid_with_remainder"):
        found[name] = page.numbers(getattr(result, name), getattr(result, f"{name}_count"))
    none = [page.labelled(name, page.word("word.none")) for name in _OFTEN_ASKED if not found[name]]
    page.write(*map(page.labelled, found, found.values()), *none)
    page.write(*page.say_each("note", result, "dated_after_today_count"))


def _write_reading(page: Page, result: Description) -> None:
    for table in result.tables:
        page.write(page.say("books.table", table), indent="    ")
        if table.columns:
            columns = ", ".join(f"{field} = {header}" for field, header in table.columns.items())
            page.write("  " + one_line(columns), indent="  ")
    page.write(page.labelled("unused_columns", one_line(", ".join(result.unused_columns or ()))), indent="  ")
