"""An answer, and each figure in it with the field and the tool that it came from."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from msgspec import Struct

from invoice_cli.ledger.money import Money
from invoice_cli.ledger.periods import Period
from invoice_cli.tools.results import Json

Value = Money | Decimal | int | date | Period | str


class Figure(Struct, frozen=True):
    text: str
    value: Value
    field: str
    source: str
    invoice_number: str | None = None
    customer: str | None = None

    def as_json(self) -> Json:
        return {
            "text": self.text,
            "ok": True,
            "kind": kind_of(self.field, self.value),
            "value": self.value if isinstance(self.value, int) else str(self.value),
            "currency": self.value.currency if isinstance(self.value, Money) else None,
            "field": self.field,
            "invoice_number": self.invoice_number,
            "customer": self.customer,
            "source": self.source,
        }


class Unproved(Struct, frozen=True):
    """Why a model's words were not printed."""

    text: str
    problem: str

    def as_json(self) -> Json:
        return {"text": self.text, "ok": False, "problem": self.problem}


class Answer(Struct):
    text: str
    written_by: str  # program, model or both
    figures: Sequence[Figure] = ()
    replaced: bool = False  # it stands in for the model's words


_DAY_FIELDS = {
    *("days", "days_overdue", "days_until_due", "min_days_overdue", "max_days_overdue"),
    *("average_days_to_pay", "weighted_days_to_pay", "average_days_late", "dso", "dso_days"),
    *("days_late", "usual_days_late"),
}


def kind_of(field: str, value: Value) -> str:
    """A value's type tells most kinds. A plain number's is that of its field."""
    if isinstance(value, Money):
        return "amount"
    if isinstance(value, date | Period):
        return "date"
    if isinstance(value, str):
        return "invoice_number"
    if field.removesuffix("_difference").removeprefix("compared_") in _DAY_FIELDS:
        return "days"
    if field.endswith(("percent", "rate")):
        return "percent"
    return "count" if isinstance(value, int) else "number"
