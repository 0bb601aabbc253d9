"""What a table, its columns and its words mean. `propose` fills this in, and loading only follows it."""

from dataclasses import dataclass, field
from typing import Literal

from invoice_cli.reading.formats.table import Cell, Column, Table
from invoice_cli.text import excerpt

Role = Literal["invoices", "credits", "payments", "refunds", "write_offs", "deposits", "customers", "unused"]
Meanings = tuple[str, ...]
HEADING = "(heading)"  # the header of a column made from the headings that rows stand under
SECTION_CURRENCY = "(currency in heading)"
LINE_AMOUNT = "(quantity times price)"
MADE_HEADERS = (HEADING, SECTION_CURRENCY, LINE_AMOUNT)  # of columns that the file does not have
STORE_LAYOUT = "invoice store"


@dataclass(frozen=True)
class Layout:
    """An entry of vendors.toml, which explains each of these."""

    name: str
    signature: str = ""
    unless: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    role: Role = "invoices"
    json: bool = False
    minor_units: bool = False
    digits: dict[str, int] = field(default_factory=dict)
    lines: bool = False
    open_items: bool = False
    zone: str = "UTC"
    statuses: dict[str, str] = field(default_factory=dict)


ORDINARY = Layout("table")


@dataclass
class Repeat:
    """Rows that share a number, and what they are to each other."""

    rows: list[int]
    kind: str  # lines, instalments, payments or copies
    adds_paid: bool = False


@dataclass(eq=False)
class Mapping:
    table: Table  # without the rows that are left out
    layout: Layout = ORDINARY
    role: Role = "unused"
    why_unused: str = ""
    may_hold_receivables: bool = False  # though it is unused, so every result tells of it
    columns: dict[str, list[str]] = field(default_factory=dict)  # field: headers
    chosen: set[str] = field(default_factory=set)  # headers that the user has settled
    explained: set[str] = field(default_factory=set)  # headers that fill no field, for a known reason
    words: dict[str, dict[Cell, Meanings]] = field(default_factory=dict)  # by header
    left_out: list[tuple[str, str]] = field(default_factory=list)  # row, reason
    lists: dict[str, "tuple[Mapping, list[int]]"] = field(default_factory=dict)  # nested records, with their rows
    numbers_by_id: dict[str, str] = field(default_factory=dict)  # where invoices are named by an id
    has_shared_numbers: bool = False
    repeats: list[Repeat] = field(default_factory=list)
    currency: str | None = None  # of amounts that show none
    amounts_show_currency: bool = False  # by a sign, or by their format
    header_currencies: dict[str, str] = field(default_factory=dict)
    in_minor_units: set[str] = field(default_factory=set)  # headers
    customer_has_details: bool = False  # its cells may go on with an address or a telephone number
    blank_customer_is_above: bool = False
    has_mixed_dates: bool = False
    date_order: str | None = None
    proves_date_order: bool = False
    decimal: str | None = None
    scale: int = 1  # what every amount is to be multiplied by
    base_is_taxable: bool = False  # and not merely a subtotal
    explains_price_gaps: bool = False  # other columns make up what base and tax lack of the total
    is_negated: bool = False  # payments are written as deductions
    deducts_withholding: bool = False  # the total is written before it
    trusts_balance: bool = False  # what the other columns leave unexplained was credited
    is_provisional: bool = False  # an amount is in doubt, so checking sums would only raise false alarms

    @property
    def is_store(self) -> bool:
        return self.layout.name == STORE_LAYOUT

    @property
    def is_of_payments(self) -> bool:
        return self.role in ("payments", "refunds", "write_offs", "deposits")

    @property
    def amount_field(self) -> str | None:
        """The field that says how large a record is."""
        fields = ("paid", "total") if self.is_of_payments else ("total", "line_total", "instalment", "base", "balance")
        return next((name for name in fields if name in self.columns), None)

    def has(self, *fields: str) -> bool:
        """Whether any of them has a column."""
        return any(name in self.columns for name in fields)

    def header(self, name: str) -> str:
        return self.columns[name][0]

    def column(self, name: str) -> Column:
        """Of several columns, each row takes the first that has a value. A field with none is all blank."""
        columns = [self.table.column(header) for header in self.columns.get(name, ())]
        if len(columns) == 1:
            return columns[0]
        if not columns:
            return Column("", [""] * len(self.table))
        rows = zip(*(column.cells for column in columns), strict=True)
        return Column(columns[0].header, [next(filter(None, cells), "") for cells in rows])

    def cell(self, name: str, row: int) -> Cell:
        cells = (self.table.column(header).cells[row] for header in self.columns.get(name, ()))
        return next(filter(None, cells), "")

    def assign(self, name: str, header: str) -> None:
        """Makes this the field's one column, whatever field it had."""
        self.columns = {other: headers for other, headers in self.columns.items() if headers != [header]}
        self.columns[name] = [header]

    def unmapped(self) -> list[Column]:
        used = {header for headers in self.columns.values() for header in headers}
        return [column for column in self.table.columns if column.header not in used]

    def meanings(self, row: int) -> set[str]:
        cells = ((words, self.table.column(header).cells[row]) for header, words in self.words.items())
        return {meaning for words, cell in cells for meaning in words.get(cell, ())}

    def place(self, row: int) -> str:
        """For the user's eyes: the row, with its invoice's number."""
        number = self.cell("number", row)
        if self.is_store and number:
            return f"{self.table.file}, invoice {excerpt(str(number))}"
        return self.table.row_place(row) + (f" ({excerpt(str(number))})" if number else "")
