"""A report may give its amounts in thousands, and say so only in a title, a header or a footnote."""

import re

from invoice_cli.reading.fields import AMOUNT_FIELDS
from invoice_cli.reading.inquiry import Inquiry, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.vocabulary import phrases
from invoice_cli.text import excerpt

# As in £000, (000), '000, x 1.000, k€ and $k.
_THOUSANDS_MARK = re.compile(
    r"(?<!\d)(?<!\d[ ,.])[$€£('’ ]000\b|\bx ?[$€£]? ?1[., ]?000\b|\bk[$€£]|[$€£] ?k\b", re.IGNORECASE
)


def settle_scale(mapping: Mapping, notes: list[str], inquiry: Inquiry) -> None:
    headers = [header for field in AMOUNT_FIELDS for header in mapping.columns.get(field, ())]
    for text in (*mapping.table.titles, *headers, *notes):
        scale = _scale_named(text)
        if scale is None:
            continue
        choice = inquiry.table_answer("scale", mapping.table)
        mapping.scale = int(choice or 1)
        if choice is None:
            inquiry.doubt(
                mapping.table.place,
                f"{excerpt(text)!r} may mean that the amounts are not in whole units",
                table_choice(f"multiply them all by {int(scale):,}", "scale", mapping.table, scale),
                table_choice("take them as written", "scale", mapping.table, "1"),
            )
        return


def _scale_named(text: str) -> str | None:
    if _THOUSANDS_MARK.search(text):
        return "1000"
    return next((scale for scale in phrases("scales", text) if scale and scale.isdigit()), None)
