"""The shapes that every format is brought into. Cells are kept by column, since that is how they are judged."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache, cached_property, reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.text import excerpt

_LONGEST_PLAIN_EXPONENT = 30
_DIGITS_AS_NINES = str.maketrans("012345678", "9" * 9)
_BARE_NUMBER = re.compile(r"-?[9.,]*9")


class Number(Struct, frozen=True, gc=False, cache_hash=True):
    """A cell that the file stores as a number, so its decimal mark is not in doubt."""

    value: Decimal
    currency: str | None = None  # as its format shows it
    is_continued: bool = False  # merged with the cell above
    counts_from_1904: bool = False  # if it is a date, as in workbooks from old Macs

    def __str__(self) -> str:
        return f"{self.value:f}" if abs(self.value.adjusted()) < _LONGEST_PLAIN_EXPONENT else str(self.value)


class Fault(Struct, frozen=True):
    """A cell with no value to read. It matters only if its column is used."""

    text: str
    problem: str

    def __str__(self) -> str:
        return self.text


class Nested(Struct, eq=False):
    """A JSON list or object in place of a plain value."""

    items: Any

    def __str__(self) -> str:
        return "[...]" if isinstance(self.items, list) else "{...}"


Cell = str | Number | date | Fault | Nested  # a blank is "", and text has no space around it


class CellError(ValueError):
    """A value that cannot be read. Whoever catches it adds the row and the column."""


class Column(Struct, eq=False, dict=True):
    header: str
    cells: list[Cell]

    @cached_property
    def values(self) -> list[Cell]:
        """Each value once, in order, without the blank."""
        return list(filter(None, dict.fromkeys(self.cells)))

    @cached_property
    def kinds(self) -> set[type]:
        return set(map(type, self.cells))

    @cached_property
    def has_blanks(self) -> bool:
        return not all(self.cells)

    @cached_property
    def text(self) -> str:
        """Every cell, one to a line, so that one search can cover the column."""
        try:
            return "\n".join(self.cells)  # type: ignore[arg-type]
        except TypeError:
            return "\n".join(map(str, self.cells))

    @cached_property
    def shapes(self) -> set[str]:
        """The different lines of `text` once every digit is a 9. A million invoice numbers may have just one."""
        return set(self.text.translate(_DIGITS_AS_NINES).split("\n"))

    @cached_property
    def is_all_numbers(self) -> bool:
        """Whether every cell is a number, or bare digits with nothing but marks and a minus among them."""
        return self.kinds == {Number} or all(_BARE_NUMBER.fullmatch(shape) for shape in self.shapes)

    @cached_property
    def is_empty(self) -> bool:
        return not any(self.cells)

    def forget_text(self) -> None:
        """Frees a second copy of every cell, once the column has been read."""
        vars(self).pop("text", None)


class Page(Struct, frozen=True):
    """What a saved API reply says of the list that it is a part of."""

    more: str | None = None  # the field that says another page follows
    page_count: int = 0
    item_count: int = 0


class Table(Struct, eq=False, dict=True):
    file: str
    name: str  # of the sheet or list, if it has one
    columns: list[Column]
    row_numbers: Sequence[int]  # as the user would count them
    titles: list[str] = []  # what stands above the header
    block: int = 1  # which of its sheet's tables this is
    is_json: bool = False
    is_plain_text: bool = False  # every cell is one line of text
    has_keys: bool = False  # the first column holds the keys of a JSON object
    pages: list[Page] = []
    struck_rows: frozenset[int] = frozenset()  # row numbers
    has_merged_cells: bool = False

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def header(self) -> list[str]:
        return [column.header for column in self.columns]

    @property
    def part(self) -> str:
        """Where in its file the table is."""
        return f"{'list' if self.is_json else 'sheet'} {excerpt(self.name)}" if self.name else ""

    @property
    def place(self) -> str:
        block = f"table {self.block}" if self.block > 1 else ""
        return ", ".join(filter(None, [self.file, self.part, block]))

    def row_name(self, row: int) -> str:
        """Where in its file the row is."""
        noun = "record" if self.is_json else "row"
        return ", ".join(filter(None, [self.part, f"{noun} {self.row_numbers[row]}"]))

    def row_place(self, row: int) -> str:
        return f"{self.file}, {self.row_name(row)}"

    def column(self, header: str) -> Column:
        return self._by_header[header]

    @cached_property
    def _by_header(self) -> dict[str, Column]:
        return {column.header: column for column in reversed(self.columns)}

    def row(self, row: int) -> list[Cell]:
        return [column.cells[row] for column in self.columns]

    def take(self, rows: Sequence[int]) -> "Table":
        columns = [Column(column.header, [column.cells[row] for row in rows]) for column in self.columns]
        return replace(self, columns=columns, row_numbers=[self.row_numbers[row] for row in rows])


class Sheet(Struct, eq=False):
    """A grid, before anyone has said which row is a header."""

    file: str
    name: str
    columns: list[list[Cell]]
    struck_rows: frozenset[int] = frozenset()  # row numbers
    has_merged_cells: bool = False
    # Delimited text alone has these.
    separator: str = ""
    row_lengths: list[int] = []
    ends_mid_line: bool = False
    has_line_breaks_in_cells: bool = False

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def row(self, row: int) -> list[Cell]:
        return [column[row] for column in self.columns]

    def table(self, header: Sequence[Cell], start: int, end: int) -> Table:
        """The rows from `start` up to `end`, under these names."""
        columns = [Column(name, cells[start:end]) for name, cells in zip(_names(header), self.columns, strict=True)]
        table = Table(self.file, self.name, columns, range(start + 1, end + 1))
        table.struck_rows, table.has_merged_cells = self.struck_rows, self.has_merged_cells
        table.is_plain_text = bool(self.separator) and not self.has_line_breaks_in_cells
        return table


def _names(header: Sequence[Cell]) -> list[str]:
    """Every column gets a name of its own, so that a flag can point at it."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = " ".join(str(cell).split()) or f"(column {position})"
        names[f"{name} (column {position})" if name in names else name] = None
    return list(names)


def written_header(name: str) -> str:
    """A column's name as the file has it."""
    return re.sub(r" ?\(column \d+\)$", "", name)


@cache
def column_number(letters: str) -> int:
    """From 0 for A."""
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters.upper(), 0) - 1


def column_letters(number: int) -> str:
    return (column_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
