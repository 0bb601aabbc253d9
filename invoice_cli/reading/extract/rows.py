"""A table's typed values."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from invoice_cli.reading.view import View

Currencies = list[str | None]
UNREADABLE = object()  # in an optional column, a value that is there but not understood


class Rows(Struct, dict=True):
    """For each field, a value a row. None is a blank."""

    view: View
    values: dict[str, list[Any]]
    origins: Sequence[int]  # each row's position in the table
    in_doubt: set[int] = set()  # positions whose sums would only raise false alarms
    merged: set[int] = set()  # positions that stand for several rows

    def __len__(self) -> int:
        return len(self.origins)

    def get(self, name: str) -> list[Any]:
        """All blanks for a field that the table lacks."""
        return self.values.get(name, self._blanks)

    @cached_property
    def _blanks(self) -> list[None]:
        return [None] * len(self)

    def place(self, row: int) -> str:
        return self.view.place(self.origins[row])

    def leave_out(self, row: int, reason: str) -> None:
        self.view.left_out.append((self.view.table.row_name(self.origins[row]), reason))
