"""A note may tell of money received, or of a currency, that no column shows. Neither is read, so each is a doubt."""

import re
from functools import cache

from invoice_cli.notation import COMMON_CURRENCIES, SHARED_CURRENCY_NAMES, currency_named
from invoice_cli.reading.cells.amounts import currency_shown
from invoice_cli.reading.doubts import answer
from invoice_cli.reading.formats.table import Column
from invoice_cli.reading.inquiry import Inquiry, rows_text
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import amount_in, is_month, notions, settled_rows
from invoice_cli.reading.propose.remarks import SENTENCE_BREAK, shows_part_payment
from invoice_cli.reading.propose.vocabulary import meanings
from invoice_cli.text import excerpt, fold

_AMOUNT = r"[$€£]?(?P<amount>\d+(?:[.,]\d{3})*(?:[.,]\d\d)?)(?: ?(?:[$€£]|eur|usd|gbp))?"
_IN_A_CURRENCY = re.compile(
    r"(?:(?:amounts?|total|billed|invoiced|priced|payable) )?(?:(?:in|en|em) )?(?:us )?([a-z]{3,8}|[$€£])(?: invoice)?"
)


def judge_noted_money(mapping: Mapping, inquiry: Inquiry) -> None:
    for column in mapping.table.columns:
        if "notes" not in notions(column.header) or column.header in mapping.chosen:
            continue
        if column in mapping.unmapped() or column.header in mapping.columns.get("notes", ()):
            _judge_receipts(mapping, column, inquiry)
            _judge_currencies(mapping, column, inquiry)


@cache
def _receipt_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For "400 received" and "Received 400". Each opens its clause, unlike "PO 400 received"."""
    received = "|".join(word for word, meaning in meanings("signs").items() if meaning == "received")
    opening = r"(?:(?:deposit|advance|payment|part payment) (?:of )?)?"
    return (
        re.compile(rf"{opening}{_AMOUNT} (?:deposit )?(?:{received})\b(?P<next>)"),
        re.compile(rf"{opening}(?:{received}):? {_AMOUNT}(?:\.?$| (?P<next>\w*))"),
    )


def _tells_of_a_receipt(note: str) -> bool:
    for clause in SENTENCE_BREAK.split(note):
        for pattern in _receipt_patterns():
            found = pattern.match(fold(clause).strip())
            if found and amount_in(found["amount"]) and not is_month(found["next"] or ""):
                return True
    return False


def _judge_receipts(mapping: Mapping, column: Column, inquiry: Inquiry) -> None:
    notes = {cell for cell in column.values if isinstance(cell, str) and _tells_of_a_receipt(cell)}
    if not notes:
        return
    settled = settled_rows(mapping)
    rows = [row for row, cell in enumerate(column.cells) if cell in notes and not settled[row]]
    rows = [row for row in rows if not shows_part_payment(mapping, row)]
    _ask(mapping, column, rows, "Put what was received in a Paid column.", inquiry)


def _currencies_meant(note: str) -> frozenset[str]:
    """Of "in USD" or "Billed in dollars", but not of "Bank charged USD 5"."""
    for clause in SENTENCE_BREAK.split(note):
        found = _IN_A_CURRENCY.fullmatch(fold(clause).strip(" .()"))
        if found and (found[0] != found[1] or clause.isupper()):  # alone, "Ron" or "try" is no currency
            word = found[1]
            if word in SHARED_CURRENCY_NAMES:
                return SHARED_CURRENCY_NAMES[word]
            if (currency := currency_named(word)) in COMMON_CURRENCIES:
                return frozenset({str(currency)})
    return frozenset()


def _judge_currencies(mapping: Mapping, column: Column, inquiry: Inquiry) -> None:
    meant = {cell: found for cell in column.values if isinstance(cell, str) and (found := _currencies_meant(cell))}
    rows = []
    for row, cell in enumerate(column.cells) if meant else ():
        if cell in meant and not mapping.cell("currency", row):
            shown = currency_shown(mapping.cell(mapping.amount_field or "", row))
            currency = shown or mapping.currency or inquiry.choices.currency
            if meant[str(cell)].isdisjoint(SHARED_CURRENCY_NAMES.get(currency or "", {currency})):
                rows.append(row)
    _ask(mapping, column, rows, "Put the currency in a Currency column.", inquiry)


def _ask(mapping: Mapping, column: Column, rows: list[int], advice: str, inquiry: Inquiry) -> None:
    rows_by_note: dict[str, list[int]] = {}
    for row in rows:
        if not mapping.meanings(row) & {"void", "draft"}:
            rows_by_note.setdefault(excerpt(str(column.cells[row])), []).append(row)
    for note, alike in rows_by_note.items():
        question = f"{column.header}/{note}"
        if inquiry.choices.answer("remark", question) != "ignore":
            inquiry.doubt(
                f"{mapping.place(alike[0])}, {column.header}",
                f"{note!r} may change what is owed{rows_text(len(alike))}",
                answer("it changes nothing", f"remark:{question}", "ignore"),
                advice=advice,
            )
