"""The doubts of one reading as they gather, beside the choices that may already settle them."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath

from invoice_cli.notation import month_named
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.doubts import Choice, Doubt, answer, column_choice
from invoice_cli.reading.formats.table import Table
from invoice_cli.reading.mapping import MADE_HEADERS, Mapping
from invoice_cli.text import excerpt, fold


@dataclass
class Inquiry:
    choices: Choices
    doubts: list[Doubt] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # these reach models, so they quote no cell

    def doubt(self, place: str, problem: str, *choices: Choice, advice: str = "") -> None:
        self.doubts.append(Doubt(place, problem, choices, advice))

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def table_answer(self, kind: str, table: Table) -> str | None:
        return self.choices.answer(kind, table_name(table))


def table_name(table: Table) -> str:
    """How an answer names a table: `books.xlsx/Payments`."""
    name = "/".join(filter(None, [PurePath(table.file).name, table.name]))
    return name if table.block == 1 else f"{name}/{table.block}"


def table_pattern(table: Table) -> str:
    """Its name with `*` for the dates in the file's, so that the answer holds for next month's export too."""

    def undated(word: re.Match[str]) -> str:
        return "*" if word[0].isdigit() or month_named(fold(word[0])) else word[0]

    file = PurePath(table.file)
    stem = re.sub(r"\*[-_. *]*\*", "*", re.sub(r"\d+|[^\W\d_]+", undated, file.stem))
    if not re.search(r"[^\W_]", stem):
        return table_name(table)
    return stem + table_name(table).removeprefix(file.stem)


def table_choice(label: str, kind: str, table: Table, value: str) -> Choice:
    return answer(label, f"{kind}:{table_pattern(table)}", value)


def ignore_column(header: str) -> Choice:
    return column_choice("pass over this column", "ignore", header)


def rows_text(count: int) -> str:
    """To follow the first of several rows that have the same fault."""
    return f" ({count - 1:,} more row{'s' if count > 2 else ''} like it)" if count > 1 else ""


def row_text(mapping: Mapping, row: int) -> str:
    """How an answer names a row: by what it holds, since next month it may stand elsewhere."""
    cells = (column.cells[row] for column in mapping.table.columns if column.header not in MADE_HEADERS)
    return excerpt(", ".join(map(str, filter(None, cells))), 80)


def keep_row(mapping: Mapping, row: int) -> Choice:
    return answer("count the row", f"row:{row_text(mapping, row)}", "keep")


def ignore_row(mapping: Mapping, row: int) -> Choice:
    return answer("leave the row out", f"row:{row_text(mapping, row)}", "ignore")
