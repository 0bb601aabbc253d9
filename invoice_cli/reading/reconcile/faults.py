"""The doubt for each way in which a row can contradict itself."""

from typing import NamedTuple

from invoice_cli.reading.doubts import Choice, column_choice
from invoice_cli.reading.inquiry import Inquiry, ignore_column, ignore_row, rows_text, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.reconcile.listing import Listing
from invoice_cli.text import excerpt


class _Fault(NamedTuple):
    field: str  # whose cell is quoted
    problem: str
    dispensable: tuple[str, ...] = ()  # fields whose column could be passed over to settle it


_FAULTS = {
    "no total": _Fault("total", "is missing"),
    "negative total": _Fault("total", 'is negative. Write a credit note positive, with "type": "credit_note"'),
    "negative paid": _Fault("paid", "is negative", ("paid",)),
    "negative payments": _Fault("payments", "pays back more than was paid", ("payments",)),
    "payments differ": _Fault("paid", "is not the sum of its payments", ("paid", "payments")),
    "balance differs": _Fault("balance", "is less or more than the total less what was paid", ("balance",)),
    "dated but due": _Fault("paid_date", "is a payment date, but the whole total is still due", ("paid_date",)),
    "dated but unpaid": _Fault(
        "paid_date", "is a payment date on an invoice marked unpaid", ("paid_date", "status", "payment_status")
    ),
}


def ask_about_faults(listing: Listing, inquiry: Inquiry) -> None:
    """One doubt for each kind, at its first row."""
    mapping = listing.mapping
    for name, rows in listing.faults.items() if not mapping.is_provisional else ():
        fault, row = _FAULTS[name], listing.rows.origins[rows[0]]
        field = fault.field if mapping.has(fault.field) else mapping.amount_field or ""
        cell = mapping.cell(field, row)
        problem = f"{repr(excerpt(str(cell))) if cell else 'the value'} {fault.problem}{rows_text(len(rows))}"
        ignoring = [ignore_column(mapping.header(other)) for other in fault.dispensable if mapping.has(other)]
        inquiry.doubt(
            f"{mapping.place(row)}, {mapping.header(field)}", problem, *_own_choices(name, mapping, row), *ignoring
        )


def _own_choices(name: str, mapping: Mapping, row: int) -> list[Choice]:
    if name == "no total":
        return [ignore_row(mapping, row)]
    if name == "balance differs":
        return [table_choice("the balance is right, and the rest was credited", "balance", mapping.table, "trust")]
    if name == "dated but due":
        return [column_choice("what is due is the invoice's total", "total", mapping.header("balance"))]
    return []
