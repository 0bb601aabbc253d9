"""The one shape that every format is brought into: a header over rows of text."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

Columns = dict[str, list[int]]  # for each field, the columns to take a value from, best first


class Number(str):
    """A cell that the file stores as a number, so its decimal mark is not in doubt."""

    __slots__ = ()


class Computed(Number):
    """A workbook's number, which may carry more decimals than the sheet shows."""

    __slots__ = ()


class Nested(str):
    """A JSON list or object in place of a plain value."""

    items: Any

    @classmethod
    def of(cls, items: Any) -> "Nested":
        cell = cls("[...]" if isinstance(items, list) else "{...}")
        cell.items = items
        return cell


class Conflict(Nested):
    """A JSON field given twice with different values. It is an error only if the field is used."""


class CellError(ValueError):
    """A value that cannot be read. Whoever catches it adds the row and the column."""

    def __init__(self, problem: str, advice: str = "Correct it in the file.") -> None:
        super().__init__(problem)
        self.advice = advice


@dataclass
class Table:
    header: list[str]
    rows: list[Any]  # each gives a cell for every index of the header
    place: Callable[[int], str]  # names a row as the user would find it
    is_json: bool = False
    is_plain_text: bool = False  # no cell is a Number or Nested, which stripping would turn back into text

    def column(self, index: int) -> list[str]:
        cells = map(itemgetter(index), self.rows)
        if self.is_plain_text:
            return list(map(str.strip, cells))
        return [cell.strip() if type(cell) is str else cell for cell in cells]

    def cells(self, row: int) -> list[str]:
        return [self.rows[row][index].strip() for index in range(len(self.header))]
