"""What a summary is about: the figure that its answer leads with, and that its groups are ranked by."""

from decimal import Decimal
from typing import Literal

from invoice_cli.ledger.totals import Totals

Ranking = Literal[
    "outstanding", "overdue", "net", "invoiced", "collected", "count", "average_invoice", "days_to_pay", "days_late"
]
Measure = Literal[
    Ranking, "base", "tax", "withholding", "dso", "disputed", "written_off", "on_time", "not_invoiced", "new_customers"
]

# How customers pay, and the field that holds each.
HABITS = {"days_to_pay": "average_days_to_pay", "days_late": "average_days_late", "on_time": "on_time_percent"}
AVERAGES = (*HABITS.values(), "average_invoice", "dso")
# Invoices in these states have nothing outstanding, so another field says how much they come to.
STATE_FIELDS = {
    "draft": "draft_total",
    "void": "void_total",
    "uncollectible": "written_off",
    "overpaid": "overpaid",
    "credit_note": "unapplied_credit",
    "paid": "invoiced",
}
# These are not among the invoices that `count` counts.
COUNTED_APART = {"draft": "draft_count", "void": "void_count", "credit_note": "unapplied_credit"}


def field_of(measure: str, *, has_paid_period: bool) -> str:
    """The field of a totals row that holds the measure. Without a period, what was collected is all that was paid."""
    if measure == "collected" and not has_paid_period:
        return "paid"
    return HABITS.get(measure, measure)


def state_fields(states: list[str] | None) -> list[str]:
    return [STATE_FIELDS[state] for state in states or () if state in STATE_FIELDS]


def field_for_states(states: list[str] | None) -> str | None:
    if not states:
        return None
    return STATE_FIELDS[states[0]] if all(state in STATE_FIELDS for state in states) else "outstanding"


def size_of(field: str, sums: Totals) -> Decimal | int | None:
    """Unrounded, for ranking, and after credit notes. None where there is nothing to average."""
    quotients = {
        "average_invoice": (sums.invoiced, sums.count),
        "average_days_to_pay": (sums.days_to_pay, sums.settled_count),
        "average_days_late": (sums.days_late, sums.settled_with_due_count),
        "on_time_percent": (sums.settled_with_due_count - sums.late_count, sums.settled_with_due_count),
    }
    if field in quotients:
        part, whole = quotients[field]
        return Decimal(part) / whole if whole else None
    credited = {"invoiced": sums.credit_note_total, "base": sums.credit_note_base, "tax": sums.credit_note_tax}
    size: int = getattr(sums, field) - credited.get(field, 0)
    return size
