"""A report may give its amounts in thousands or cents, and say so only in a title, a header, a footnote or a column."""

import re

from invoice_cli.reading.doubts import examples
from invoice_cli.reading.fields import AMOUNT_FIELDS
from invoice_cli.reading.inquiry import Inquiry, ignore_column, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import notions
from invoice_cli.reading.propose.vocabulary import key, meanings, phrases
from invoice_cli.text import excerpt

# As in £000, (000), '000, x 1.000, k€ and $k.
_THOUSANDS_MARK = re.compile(
    r"(?<!\d)(?<!\d[ ,.])[$€£('’ ]000\b|\bx ?[$€£]? ?1[., ]?000\b|\bk[$€£]|[$€£] ?k\b", re.IGNORECASE
)
_UNIT_HEADERS = {"units", "scale", "denomination", "unidad", "einheit", "unite", "unita", "eenheid", "unidade"}


def settle_scale(mapping: Mapping, notes: list[str], inquiry: Inquiry) -> None:
    for text in (*mapping.table.titles, *_amount_headers(mapping), *notes):
        scale = _scale_named(text)
        if scale is None:
            continue
        choice = inquiry.table_answer("scale", mapping.table)
        _apply(mapping, choice)
        if choice is None:
            inquiry.doubt(
                mapping.table.place,
                f"{excerpt(text)!r} may mean that the amounts are not in whole units",
                table_choice(f"multiply them all by {int(scale):,}", "scale", mapping.table, scale),
                table_choice("take them as written", "scale", mapping.table, "1"),
            )
        return


def settle_unit_column(mapping: Mapping, inquiry: Inquiry) -> None:
    for column in mapping.unmapped():
        is_of_units = "unit" in notions(column.header) or key(column.header) in _UNIT_HEADERS
        if not is_of_units or column.header in mapping.chosen:
            continue
        scales = {_unit_named(str(cell)) for cell in column.values}
        if not any(scales):
            continue
        problem = f"the column {column.header!r} may give the unit of the amounts. It holds {examples(column.values)}"
        if len(scales) > 1 or column.has_blanks:
            inquiry.doubt(mapping.table.place, problem, ignore_column(column.header), advice="Use one unit for all.")
        elif choice := inquiry.table_answer("scale", mapping.table):
            _apply(mapping, choice)
        else:
            in_that_unit = table_choice("they are all in that unit", "scale", mapping.table, str(scales.pop()))
            inquiry.doubt(mapping.table.place, problem, in_that_unit, ignore_column(column.header))


def _apply(mapping: Mapping, choice: str | None) -> None:
    if choice == "cents":
        mapping.in_minor_units.update(_amount_headers(mapping))
    else:
        mapping.scale = int(choice or 1)


def _amount_headers(mapping: Mapping) -> list[str]:
    return [header for field in AMOUNT_FIELDS for header in mapping.columns.get(field, ())]


def _unit_named(text: str) -> str | None:
    word = key(text)
    return "cents" if meanings("signs").get(word) == "cents" else meanings("scales").get(word)


def _scale_named(text: str) -> str | None:
    if _THOUSANDS_MARK.search(text):
        return "1000"
    return next((scale for scale in phrases("scales", text) if scale and scale.isdigit()), None)
