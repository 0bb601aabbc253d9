"""A table's typed values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from invoice_cli.reading.mapping import Mapping

Currencies = list[str | None]
UNREADABLE = object()  # in an optional column, a value that is there but not understood


@dataclass
class Rows:
    """For each field, a value a row. None is a blank."""

    mapping: Mapping
    values: dict[str, list[Any]]
    origins: Sequence[int]  # each row's position in the table

    def __len__(self) -> int:
        return len(self.origins)

    def get(self, field: str) -> list[Any]:
        """All blanks for a field that the table lacks."""
        return self.values.get(field, self._blanks)

    @cached_property
    def _blanks(self) -> list[None]:
        return [None] * len(self)

    def place(self, row: int) -> str:
        return self.mapping.place(self.origins[row])

    def leave_out(self, row: int, reason: str) -> None:
        self.mapping.left_out.append((self.mapping.table.row_name(self.origins[row]), reason))
