"""A second series of numbers, such as CN-7 among INV-1 and INV-2, may be all that marks its rows."""

import re
from collections import defaultdict

from invoice_cli.notation import month_named
from invoice_cli.reading.extract.row_words import OF_A_DOCUMENT
from invoice_cli.reading.looks import has_digit
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import ANY
from invoice_cli.reading.view import View
from invoice_cli.reading.words import key, kind_word, meanings, status_word
from invoice_cli.text import words

_MOST_SINGLE_DOUBTS = 3
_NOT_INVOICES = {"opening", "credit_note", "payment", "refund", "void", "draft", "bill", "quote", "ignore"}
_LETTERS = re.compile(r"[^\W\d_]+")
_SHORT_CODE = re.compile(r"\b9*([^\W\d_]{2,4})9*\b")  # in a shape, with 9 for any digit


def read_series(view: View, inquiry: Inquiry) -> None:
    is_by_hand = view.is_saved and not view.reading.headers and not view.reading.series
    if view.role != "invoices" or not view.has("number") or view.is_store or is_by_hand:
        return
    column = view.columns("number")[0]
    by_shape = {shape: _letters_of(shape) for shape in column.shapes if has_digit(shape)}
    said = {letters: _meaning_said(view, letters, inquiry) for letters in sorted(set(by_shape.values()))}
    view.series = {letters: meaning or "invoice" for letters, meaning in said.items()}
    is_the_only = len(said) == 1 and not view.reading.series and not any(said.values())
    if is_the_only or set(said.values()) <= {"invoice"}:
        return
    rows = defaultdict(list)
    for row, cell in enumerate(column.cells):
        rows[by_shape.get(re.sub("[0-9]", "9", str(cell)))].append(row)
    _ask(view, {letters: rows[letters] for letters, meaning in said.items() if meaning is None}, inquiry)
    marked = [(letters, meaning) for letters, meaning in said.items() if meaning and meaning != "invoice"]
    view.words[column.header] = {column.cells[row]: (meaning,) for letters, meaning in marked for row in rows[letters]}


def _letters_of(shape: str) -> str:
    """Those before its digits, and any code after, as in 2026/FT/1 or 1001-CR. Those that tell of a kind come first."""
    telling = next(filter(_meaning_told, _LETTERS.findall(shape)), None)
    before, _, after = shape.partition("9")
    codes = [code for code in _SHORT_CODE.findall(after) if not month_named(code.lower())]
    return (telling or "-".join(_LETTERS.findall(before) + codes)).upper() or "0-9"


def _meaning_told(letters: str) -> str | None:
    word = key(letters)
    if word in ("cn", "nc", "rinv") or meanings("headers").get(word) == "credit_note":
        return "credit_note"
    meaning = "draft" if kind_word(word) == "quote" else status_word(word)
    return meaning if meaning in ("void", "draft") else None


def _meaning_said(view: View, letters: str, inquiry: Inquiry) -> str | None:
    own, of_first = (
        inquiry.choices.answers.get(f"series:{name}") or view.reading.series.get(name)
        for name in (letters, letters.partition("-")[0])
    )
    if of_first != "invoice":  # R-1-ES is a credit note if R is, but INV-1-CR need not be an invoice
        own = own or of_first
    if not (told := _meaning_told(letters)):
        return own or view.reading.series.get(ANY) or inquiry.answer("series", view)
    remark = inquiry.choices.answer("remark", f"{view.header('number')}/{letters}")
    return "invoice" if remark == "ignore" else inquiry.choices.status(letters) or (told if remark else own)


def _ask(view: View, series: dict[str, list[int]], inquiry: Inquiry) -> None:
    """Not about the largest, nor about rows that say for themselves what they are."""
    column, amounts = view.columns("number")[0], view.amounts(view.amount_field)
    owed = {
        letters: [row for row in rows if amounts[row] > 0 and not view.meanings(row) & _NOT_INVOICES]
        for letters, rows in series.items()
    }
    plain = sorted((letters for letters in owed if not _meaning_told(letters)), key=lambda name: -len(owed[name]))
    firsts = {}
    for letters, rows in owed.items():
        if not rows:
            del view.series[letters]  # so that later rows must speak for themselves too
        elif told := _meaning_told(letters):
            place, meant = view.place(rows[0], column.header), told.replace("_", " ")
            inquiry.ask("telling-series", view, place, count=len(rows), header=column.header, word=letters, meant=meant)
        elif view.reading.series or letters != plain[0]:
            firsts[letters] = next((row for row in rows if not _is_an_invoice(view, row, letters)), None)
    numbers = {letters: (row, str(column.cells[row])) for letters, row in firsts.items() if row is not None}
    if numbers and _are_customers_own(view, series):
        return
    if len(numbers) > _MOST_SINGLE_DOUBTS:
        inquiry.ask(
            "many-series", view, numbers=[number for _, number in numbers.values()], letters=next(iter(numbers))
        )
        return
    for letters, (row, number) in numbers.items():
        place, count = view.place(row, column.header), len(owed[letters])
        inquiry.ask("second-series", view, place, count=count, number=number, letters=letters, meanings=OF_A_DOCUMENT)


def _is_an_invoice(view: View, row: int, letters: str) -> bool:
    """By its kind, or because the letters are its customer's."""
    customer = str(view.cell("customer", row))
    return "invoice" in view.meanings(row) or any(w.startswith(key(letters)) for w in [key(customer), *words(customer)])


def _are_customers_own(view: View, series: dict[str, list[int]]) -> bool:
    """Whether each customer has letters of their own, and the numbers count on through them all."""
    customers, column = view.column("customer").cells, view.columns("number")[0]
    pairs = {(letters, customers[row]) for letters, rows in series.items() for row in rows}
    serials = sorted(int(found[-1]) for cell in column.values if (found := re.findall("[0-9]{1,9}", str(cell))))
    is_one_run = serials == list(range(serials[0], serials[0] + len(serials)))
    return is_one_run and len(pairs) == len(series) == len({customer for _, customer in pairs if customer})
