"""Readings for tables that have none, from vendors' layouts, header words and how the values relate.

All guessing is in this package, and none of it is imported where every table has a saved reading.
"""

from msgspec.structs import replace

from invoice_cli.reading.extract.records import keep_records
from invoice_cli.reading.notations import find_decimal_marks
from invoice_cli.reading.propose.amounts import propose_amounts
from invoice_cli.reading.propose.by_values import ask_about_ones, correct_by_values
from invoice_cli.reading.propose.chasing import propose_chasing
from invoice_cli.reading.propose.codes import propose_codes
from invoice_cli.reading.propose.columns import ask_about_rivals, name_columns
from invoice_cli.reading.propose.customers import find_customers
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.leftovers import ask_about_leftovers
from invoice_cli.reading.propose.role_columns import fit_columns_to_role
from invoice_cli.reading.propose.roles import assign_roles
from invoice_cli.reading.propose.store_fields import read_own_fields
from invoice_cli.reading.propose.units import propose_units
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.source import Source
from invoice_cli.reading.view import View
from invoice_cli.reading.words import key


def propose(views: list[View], source: Source, inquiry: Inquiry) -> None:
    """Gives a reading to each that has no role. The others show what the books already hold."""
    drafts = {view: name_columns(view, source) for view in views if not view.role}
    assign_roles(list(drafts.values()), [view for view in views if view.role], inquiry)
    used = [draft for draft in drafts.values() if draft.role not in ("ignore", "bank")]
    unasked = Inquiry(inquiry.choices, inquiry.flags)  # loading will ask whatever these steps would
    find_decimal_marks(list(used), unasked)
    for draft in used:
        reasons = keep_records(draft, unasked)
        _understand(draft, inquiry, is_alone=len(used) == 1)
        find_customers(draft, reasons, inquiry)
    for view, draft in drafts.items():
        view.reading = draft.finished()


def propose_list(view: View, parent: View, source: Source, inquiry: Inquiry) -> None:
    """For the payments or credits that JSON lists inside each invoice."""
    draft = name_columns(view, source)
    own = parent.reading
    draft.reading = replace(
        draft.reading, role="payments", layout=own.layout, zone=own.zone, minor_digits=own.minor_digits
    )
    fit_columns_to_role(draft, [])
    if parent.is_store:
        draft.assign("paid", *(header for header in view.table.header if key(header) == "amountcents"))
    if own.in_cents and own.layout:
        draft.change(in_cents=tuple(draft.headers("paid")))
    if draft.has("paid"):
        _understand(draft, inquiry, is_alone=True)
    view.reading = draft.finished()


def _understand(draft: Draft, inquiry: Inquiry, *, is_alone: bool) -> None:
    if draft.is_store:
        read_own_fields(draft, inquiry)
    elif not draft.reading.layout:
        correct_by_values(draft)
        if draft.role in ("invoices", "credits") and draft.amount_field:
            propose_amounts(draft, inquiry)
        ask_about_rivals(draft, inquiry)
        ask_about_ones(draft, inquiry)
        propose_chasing(draft, inquiry)
    propose_codes(draft, inquiry, is_alone=is_alone)
    propose_units(draft, inquiry)
    is_countable = draft.amount_field or draft.role == "customers"  # if not, that is asked first
    if is_countable and not draft.is_store and not (draft.reading.layout and draft.is_of_payments):
        ask_about_leftovers(draft, inquiry)
