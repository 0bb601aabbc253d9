"""What a tool is, and what it is given to work on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Annotated, Any, get_type_hints

from msgspec import Meta, Struct

from invoice_cli import limits
from invoice_cli.ledger import periods
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import Ledger

Json = dict[str, Any]
Text = Annotated[str, Meta(max_length=limits.NAME_CHARS)]
Limit = Annotated[int, Meta(ge=1)]


class Arguments(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class ToolError(Exception):
    """A failure that the caller, model or person, can act on."""

    def __init__(self, code: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.result: Json = {"ok": False, "error": code, "message": message, **details}


@dataclass
class Books:
    """A ledger on a given day. `default_rows` applies where a call sets no limit; None lists every row."""

    ledger: Ledger
    today: date
    default_rows: int | None = None
    most_rows: int | None = None
    _current: list[Position] | None = field(default=None, init=False, repr=False)

    def positions(self, as_of: date | None = None) -> list[Position]:
        if as_of is not None and as_of != self.today:
            return positions(self.ledger.invoices, self.today, as_of)
        if self._current is None:
            self._current = positions(self.ledger.invoices, self.today, self.today)
        return self._current

    def rows(self, limit: int | None) -> int | None:
        return min(filter(None, (limit or self.default_rows, self.most_rows)), default=None)

    def period(self, text: str) -> periods.Period:
        try:
            return periods.resolve(text, self.today)
        except ValueError as error:
            raise ToolError("invalid_arguments", str(error)) from None

    def day(self, text: str | None) -> date:
        """The last day of the named period, or today."""
        end = self.period(text).end if text else self.today
        return self.today if end == date.max else end


@dataclass(frozen=True)
class Tool:
    """Name, description and arguments all come from the function, so each tool is declared once."""

    function: Callable[[Books, Any], Json]
    example: str
    rows_key: str | None  # the list that `run --csv` prints

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @property
    def arguments(self) -> type[Arguments]:
        declared: type[Arguments] = get_type_hints(self.function)["args"]
        return declared


def tool(example: str, rows_key: str | None = None) -> Callable[[Callable[[Books, Any], Json]], Tool]:
    return lambda function: Tool(function, example, rows_key)
