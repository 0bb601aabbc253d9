"""One cell as a typed value. Where a notation is needed, such as the order of day and month, the caller gives it."""

from invoice_cli import limits
from invoice_cli.reading.formats.table import Cell, CellError, Fault, Nested

_NOTHING = set("- -- --- — – n/a na n.a. null none nil nan nat \\n".split())
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#N/D", "#NV", "#¡REF!"}


def is_blank(cell: Cell) -> bool:
    """Empty, or one of the marks that stand for empty."""
    return not cell or (isinstance(cell, str) and cell.lower() in _NOTHING)


def read_text(cell: Cell) -> str:
    if isinstance(cell, Fault):
        raise CellError(cell.problem)
    if isinstance(cell, Nested):
        raise CellError("is not a plain value")
    if cell in _SPREADSHEET_ERRORS:
        raise CellError("is a spreadsheet error")
    return str(cell)


def read_name(cell: Cell) -> str | None:
    text = read_text(cell)
    if len(text) > limits.NAME_CHARS:
        raise CellError(f"is longer than {limits.NAME_CHARS} characters")
    return text or None
