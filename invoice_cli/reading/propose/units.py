"""The currency and the unit of a table's amounts, which may stand only in a title, a header or a footnote."""

import re
from collections import Counter

from invoice_cli.notation import currencies_agree
from invoice_cli.reading.cells.amounts import currency_shown, read_currency
from invoice_cli.reading.fields import AMOUNT_FIELDS, TAX_FIELDS
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions, read_header
from invoice_cli.reading.propose.kinds import is_currency
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import SECTION_CURRENCY
from invoice_cli.reading.words import currency_in_title, key, phrases

# As in £000, (000), '000, x 1.000, k€ and $k.
_THOUSANDS_MARK = re.compile(
    r"(?<!\d)(?<!\d[ ,.])[$€£('’ ]000\b|\bx ?[$€£]? ?1[., ]?000\b|\bk[$€£]|[$€£] ?k\b", re.IGNORECASE
)


def propose_units(draft: Draft, inquiry: Inquiry) -> None:
    if not draft.amount_field:
        return
    in_cents = [header for header in draft.headers(*AMOUNT_FIELDS) if key(header).endswith("cents")]
    draft.change(in_cents=tuple(dict.fromkeys([*draft.reading.in_cents, *in_cents])))
    if draft.column("currency").has_blanks:
        _propose_currency(draft, inquiry.choices.currency)
    _ask_about_headed_currencies(draft, inquiry)
    if inquiry.answer("scale", draft) is None and not draft.reading.layout:
        _ask_about_scale(draft, inquiry)


def _propose_currency(draft: Draft, stated: str | None) -> None:
    """Amounts that show no currency are in the header's, the title's, or that of most of the others."""
    table, amounts = draft.table, draft.column(draft.amount_field)
    titles = [table.name, *reversed(table.titles)] if draft.headers("currency") in ([], [SECTION_CURRENCY]) else []
    currency = read_header(amounts.header).currency or next(filter(None, map(currency_in_title, titles)), None)
    if not currency and not stated and not amounts.is_empty and not (table.is_plain_text and amounts.is_all_numbers):
        shown = Counter(currency_shown(cell) for cell in amounts.cells if cell)
        commonest, count = shown.most_common(1)[0]
        currency = commonest if len(shown) == 2 and count >= 2 * shown[None] > 0 else None
    draft.change(currency=currency)


def _ask_about_headed_currencies(draft: Draft, inquiry: Inquiry) -> None:
    for field in filter(draft.has, AMOUNT_FIELDS):
        for header in draft.headers(field):
            headed = read_header(header).currency
            present = map(read_currency, filter(is_currency, draft.column("currency").values)) if headed else ()
            if others := [own for own in (*present, draft.reading.currency) if not currencies_agree(headed, own)]:
                if field in TAX_FIELDS and draft.amount_field != "base":
                    draft.move(header, None)
                    draft.explained.add(header)
                else:
                    inquiry.ask("headed-currency", draft, header=header, headed=headed, other=others[0])


def _ask_about_scale(draft: Draft, inquiry: Inquiry) -> None:
    units = [c for c in draft.free_columns() if notions(c.header) & {"unit", "quantity"} and len(c.values) == 1]
    texts = (*draft.table.titles, *draft.headers(*AMOUNT_FIELDS), *draft.notes)
    for text in (*texts, *(str(column.values[0]) for column in units)):
        scale = next((scale for scale in phrases("scales", text) if scale and scale.isdigit()), None)
        if text not in texts and "cents" in phrases("signs", text):
            inquiry.ask("scale", draft, text=text, scale="cents", unit="they are all in that unit")
        elif scale := "1000" if _THOUSANDS_MARK.search(text) else scale:
            inquiry.ask("scale", draft, text=text, scale=scale, unit=f"multiply them all by {int(scale):,}")
