"""A spreadsheet that opens day-first text as month-first turns 02/12 into 12 February, and leaves 30/11 as text."""

from datetime import date

from invoice_cli.reading.cells.dates import orders_that_fit
from invoice_cli.reading.fields import DATE_FIELDS
from invoice_cli.reading.formats.table import Cell, Column
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import View

_FEWEST_OF_EACH = 2


def mend_swapped_dates(view: View, inquiry: Inquiry) -> None:
    """Only while the table shows the signs of it, since the next export may have been opened rightly."""
    columns = [column for column in view.columns(*DATE_FIELDS) if not view.table.is_plain_text and _may_swap(column)]
    if split := next(filter(_is_split, columns), None):
        choice = inquiry.answer("workbook-dates", view)
        if choice is None:
            day = next(cell for cell in split.values if isinstance(cell, date) and cell.day != cell.month)
            place = view.place(split.cells.index(day), split.header)
            inquiry.ask("swapped-dates", view, place, day=day, swapped=_swapped(day))
        elif choice == "swapped":
            for column in columns:
                view.add_column(column.header, list(map(_swapped, column.cells)))


def _may_swap(column: Column) -> bool:
    return date in column.kinds and all(cell.day <= 12 for cell in column.values if isinstance(cell, date))


def _is_split(column: Column) -> bool:
    """Whether the dates that are text are just those which could not be read the other way."""
    texts = orders_that_fit(column.values)[1]
    changed = [cell for cell in column.values if isinstance(cell, date) and cell.day != cell.month]
    is_unmistakable = all(len(set(orders_that_fit([text])[0]) - {"ymd"}) == 1 for text in texts)
    return min(len(texts), len(changed)) >= _FEWEST_OF_EACH and is_unmistakable


def _swapped(cell: Cell) -> Cell:
    return date(cell.year, cell.day, cell.month) if isinstance(cell, date) else cell
