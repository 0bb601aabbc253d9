"""What a tool returns. Amounts, dates and periods keep their types until they are printed.

None is what the books cannot tell. UNSET is what does not apply, and is left out of JSON and CSV.
"""

from collections.abc import Sequence
from typing import Any, Self

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from invoice_cli.errors import TOOL_FAILED, Failure

Json = dict[str, Any]
# Where there are credit notes, each of these fields has a twin whose name ends in AFTER.
SALES, AFTER = ("invoiced", "base", "tax", "withholding"), "_less_credit_notes"
BEFORE = {name + AFTER: name for name in SALES}


class Row(Struct, kw_only=True, gc=False):
    """A result, or a part of one."""

    @classmethod
    def like(cls, other: "Row", **own: Any) -> Self:
        """With the other row's value in each field that both have, unless it is given here."""
        shared = {name: getattr(other, name) for name in cls.__struct_fields__ if hasattr(other, name)}
        return cls(**shared | own)

    def table(self) -> "tuple[type[Row], Sequence[Row | Json]]":
        """The kind of row that a spreadsheet gets of this result, and the rows."""
        return type(self), [self]


class Private:
    """Text for the user's eyes. A provider or an MCP client gets the stand-in."""

    def __init__(self, text: str, stand_in: str = "[withheld]") -> None:
        self.text = text
        self.stand_in = stand_in

    def __str__(self) -> str:
        return self.text


def value_in(row: object, field: str) -> Any:
    """Where there are no credit notes, a figure after them is the figure itself."""
    value = row.get(field, UNSET) if isinstance(row, dict) else getattr(row, field, UNSET)
    return value_in(row, field.removesuffix(AFTER)) if value is UNSET and field.endswith(AFTER) else value


def private(text: str | None) -> Private | UnsetType:
    return Private(text) if text else UNSET


class ToolError(Failure):
    """A failure that the caller, model or person, can act on."""

    exit_code, status = TOOL_FAILED, "tool_error"

    def __init__(self, code: str, message: str, **facts: Any) -> None:
        choices = facts.get("near_matches") or facts.get("candidates") or facts.get("currencies")
        suggestion = f" Did you mean {' or '.join(map(str, choices))}?" if choices else ""
        super().__init__(f"{code}: {message}{suggestion}")
        self.code = code
        self.message = message
        self.facts = facts

    @property
    def result(self) -> Json:
        facts = msgspec.to_builtins(self.facts, enc_hook=str)
        return {"ok": False, "error": self.code, "message": self.message, **facts}


def set_fields(row: Row) -> Json:
    """Those that apply, with their values as they are."""
    return {name: value for name, value in asdict(row).items() if value is not UNSET}


def as_json(result: Row, *, withhold: bool = False) -> Json:
    return {"ok": True, **msgspec.to_builtins(result, enc_hook=_shared_text if withhold else str)}


def _shared_text(value: object) -> str:
    return value.stand_in if isinstance(value, Private) else str(value)
