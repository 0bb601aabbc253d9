"""A saved API reply may be one page of several."""

from invoice_cli.reading.formats.table import Table
from invoice_cli.reading.inquiry import Inquiry, table_choice


def require_all_pages(tables: list[Table], inquiry: Inquiry) -> None:
    """The pages of a list may be in one file, or in a file each."""
    paged = [table for table in tables if table.pages]
    for name in dict.fromkeys(table.name for table in paged):
        parts = [table for table in paged if table.name == name]
        evidence = _sign_of_more(parts)
        if evidence and inquiry.table_answer("pages", parts[0]) != "complete":
            inquiry.doubt(
                parts[0].place,
                f"this is one page of a longer list ({evidence})",
                table_choice("the list is whole", "pages", parts[0], "complete"),
                advice="Save every page, into one file or one folder, so that totals are whole.",
            )


def _sign_of_more(parts: list[Table]) -> str | None:
    pages = [page for table in parts for page in table.pages]
    record_count = sum(map(len, parts))
    if all(page.more for page in pages):
        return f"{pages[-1].more} says that more follow"
    if (page_count := max(page.page_count for page in pages)) > len(pages):
        return f"it has {len(pages)} of {page_count} pages"
    if (item_count := max(page.item_count for page in pages)) > record_count:
        return f"it has {record_count:,} of {item_count:,} records"
    return None
