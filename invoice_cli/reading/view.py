"""A table, seen through its reading."""

import re
from decimal import Decimal
from functools import lru_cache
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.notation import month_named
from invoice_cli.reading.fields import PAYMENT_ROLES
from invoice_cli.reading.formats.table import Cell, Column, Table, column_letters, column_number
from invoice_cli.reading.looks import ZERO, amount_in, amounts_in
from invoice_cli.reading.reading import STORE_LAYOUT, Meanings, Reading
from invoice_cli.text import excerpt, fold

# Columns that the file does not have, but that a reading can name.
HEADING = "(heading)"
SECTION = "(section)"
SECTION_CURRENCY = "(currency in heading)"
LINE_AMOUNT = "(quantity times price)"
MADE_HEADERS = (HEADING, SECTION, SECTION_CURRENCY, LINE_AMOUNT)


class View(Struct, eq=False):
    """One pass of `study_books` fills it in, and may put a narrower table or a fuller reading in place of these."""

    table: Table  # of records alone, once the other rows are left out
    reading: Reading
    is_saved: bool = False
    is_split_off: bool = False  # the payments that stood among invoices
    full_layout: Reading | None = None  # a vendor's, with the columns that this table happens to lack
    # From `find_decimal_marks`, and at the end `find_date_orders`
    decimal: str | None = None
    date_order: str | None = None
    # From `read_records`
    whole: Table | None = None  # as it was before any row was left out
    words: dict[str, dict[Cell, Meanings]] = {}  # by header
    series: dict[str, str] = {}
    sums_every_row: bool = False  # a row of totals counts each row, also of those that share a number
    notes: list[str] = []  # the rows that hold one text alone
    left_out: list[tuple[str, str]] = []  # row, reason
    opening: Decimal = ZERO  # what was owed before the first row
    lists: dict[str, "tuple[View, list[int]]"] = {}  # nested records, with their rows
    _amounts: dict[Column, list[Decimal]] = {}

    @property
    def role(self) -> str:
        return self.reading.role

    @property
    def is_store(self) -> bool:
        return self.reading.layout == STORE_LAYOUT

    @property
    def is_of_payments(self) -> bool:
        return self.role in PAYMENT_ROLES

    @property
    def amount_field(self) -> str:
        """The field that says how large a record is, if there is one."""
        fields = ("paid", "total") if self.is_of_payments else ("total", "line_total", "instalment", "base", "balance")
        return next(filter(self.has, fields), "")

    @property
    def letters(self) -> dict[str, str]:
        """Of each header that the file has, as a spreadsheet shows them."""
        first = column_number(self.reading.span.partition(":")[0]) if self.reading.span else 0
        return {h: column_letters(place) for place, h in enumerate(self.table.header, first) if h not in MADE_HEADERS}

    def has(self, *fields: str) -> bool:
        """Whether any of them has a column."""
        return any(map(self.reading.columns.get, fields))

    def headers(self, *fields: str) -> list[str]:
        return [header for name in fields for header in self.reading.columns.get(name, ())]

    def header(self, name: str) -> str:
        return self.reading.columns[name][0]

    def columns(self, *fields: str) -> list[Column]:
        return list(map(self.table.column, self.headers(*fields)))

    def column(self, name: str) -> Column:
        """Of several columns, each row takes the first that has a value. A field with none is all blank."""
        columns = self.columns(name)
        if len(columns) == 1:
            return columns[0]
        if not columns:
            return Column("", [""] * len(self.table))
        rows = zip(*(column.cells for column in columns), strict=True)
        return Column(columns[0].header, [next(filter(None, cells), "") for cells in rows])

    def cell(self, name: str, row: int) -> Cell:
        return next(filter(None, (column.cells[row] for column in self.columns(name))), "")

    def unnamed_columns(self) -> list[Column]:
        named = set(self.headers(*self.reading.columns)).union(MADE_HEADERS)
        return [column for column in self.table.columns if column.header not in named]

    def amounts_under(self, column: Column) -> list[Decimal]:
        """For comparing columns and rows, never for a figure. Zero for a cell that is not an amount."""
        if column not in self._amounts:
            self._amounts[column] = amounts_in(column, self.decimal)
        return self._amounts[column]

    def amounts(self, name: str) -> list[Decimal]:
        """The same for a field, whose columns are added up."""
        columns = list(map(self.amounts_under, self.columns(name))) or [[ZERO] * len(self.table)]
        return columns[0] if len(columns) == 1 else [sum(row, ZERO) for row in zip(*columns, strict=True)]

    def amount(self, name: str, row: int) -> Decimal | None:
        return amount_in(self.cell(name, row), self.decimal)

    def add_column(self, header: str, cells: list[Cell]) -> None:
        """Or puts it in place of the one with this header."""
        columns = {column.header: column for column in self.table.columns} | {header: Column(header, cells)}
        is_plain = self.table.is_plain_text and all(isinstance(cell, str) for cell in cells)
        self.table = replace(self.table, columns=list(columns.values()), is_plain_text=is_plain)

    def keep_rows(self, rows: list[int]) -> None:
        self.whole = self.whole or self.table
        self.table, self._amounts = self.table.take(rows), {}

    def has_meaning(self, *wanted: str) -> bool:
        """Whether some row may have one of them."""
        found = (meanings for words in self.words.values() for meanings in words.values())
        return any(meaning in wanted for meanings in (self.reading.all_rows, *found) for meaning in meanings)

    def meanings(self, row: int) -> set[str]:
        cells = ((words, self.table.column(header).cells[row]) for header, words in self.words.items())
        return {meaning for words, cell in cells for meaning in words.get(cell, ())}.union(self.reading.all_rows)

    def place(self, row: int, header: str = "") -> str:
        """For the user's eyes: the row, with its invoice's number."""
        number = excerpt(str(self.cell("number", row)))
        place = self.table.row_place(row) + (f" ({number})" if number else "")
        if self.is_store and number:
            place = f"{self.table.file}, invoice {number}"
        return f"{place}, {header}" if header else place

    def row_text(self, row: int) -> str:
        """How an answer names a row: by what it holds, since next month it may stand elsewhere."""
        cells = (column.cells[row] for column in self.table.columns if column.header not in MADE_HEADERS)
        texts = list(map(str, filter(None, cells)))
        return excerpt(", ".join(texts[:1] if len(texts) > 2 and len(set(texts)) == 1 else texts), 80)


def table_name(table: Table) -> str:
    """How an answer or a reading names a table: `books.xlsx/Payments`."""
    name = "/".join(filter(None, [PurePath(table.file).name, table.name]))
    return name if table.block == 1 else f"{name}/{table.block}"


def table_pattern(table: Table) -> str:
    """Its name with the pattern of its file's, so that what is said holds for next month's export too."""
    name = PurePath(table.file).name
    return file_pattern(name) + table_name(table).removeprefix(name)


@lru_cache(maxsize=4096)
def file_pattern(name: str) -> str:
    """With `*` for its dates. Of a name that is all digits, an account's number or the century stays."""

    def undated(word: re.Match[str]) -> str:
        return "*" if word[0].isdigit() or month_named(fold(word[0])) else word[0]

    file = PurePath(name)
    stem = re.sub(r"\*[-_. *]*\*", "*", re.sub(r"\d+|[^\W\d_]+", undated, file.stem))
    if re.search(r"[^\W_]", stem):
        return stem + file.suffix
    start = re.match(r"20(?=\d\d[-_.]?[01]\d)|\d{4,}[-_ ](?=\d.{5})", file.stem)
    return f"{start[0]}*{file.suffix}" if start else name
