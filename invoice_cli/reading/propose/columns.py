"""Which column holds which field, as the user, a vendor's layout or its header says."""

from msgspec.structs import replace

from invoice_cli.reading.extract.records import add_made_columns
from invoice_cli.reading.fields import (
    CONTACT_FIELDS,
    FLAG_FIELDS,
    LINE_FIELDS,
    REFERENCE_FIELDS,
    SETTLEMENT_FIELDS,
    SUMMED_FIELDS,
)
from invoice_cli.reading.follow import changes_for, header_finder, in_own_headers
from invoice_cli.reading.formats.table import Column, Nested
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions, read_header
from invoice_cli.reading.propose.vendors import known_to_vendor, vendor_layout, vendor_reading
from invoice_cli.reading.questions import Inquiry, label_of
from invoice_cli.reading.source import Source
from invoice_cli.reading.view import LINE_AMOUNT, View

# Rivals for one of these cannot change a figure, so the first is taken.
_NEVER_IN_DOUBT = {*CONTACT_FIELDS, *REFERENCE_FIELDS, *LINE_FIELDS, "supplier", "payer", "customer_id", "payment_id"}
_NEVER_IN_DOUBT |= {"bank_reference", "promised_date", "tax_percent", "terms", "last_reminder", "reminder_level"}


def name_columns(view: View, source: Source) -> Draft:
    """Where several headers have an equal claim to a field, it keeps them all for now."""
    table, said = view.table, changes_for(view, source.choices.columns, source.drafts, source.choices.without)
    chosen = {header for headers in said.columns.values() for header in headers}
    draft = Draft(table, view.reading, said=said, chosen=chosen)
    if layout := vendor_layout(table.header, is_json=table.is_json):
        view.full_layout = vendor_reading(layout, table)
        own = in_own_headers(view.full_layout, header_finder(view))
        words = {
            h: {word: found for word, found in words.items() if not source.choices.status(word)}
            for h, words in own.words.items()
        }
        draft.reading = view.reading.with_changes(replace(own, words=words))
        draft.explained = known_to_vendor(layout, table)
    else:
        draft.change(columns=best_claims([c for c in table.columns[table.has_keys :] if c.header not in chosen]))
        _choose_personal_names(draft)
    if table.has_keys and (draft.is_store or not draft.has("number")):
        draft.assign("number", *draft.headers("number"), table.header[0])
    for field, headers in said.columns.items():
        is_among_rivals = any(read_header(header).field == field for header in headers)
        if not headers:
            chosen.update(draft.headers(field))
        elif field not in SETTLEMENT_FIELDS or is_among_rivals:
            draft.explained.update(draft.headers(field))  # any other that is pushed out is a column left over
    draft.reading = draft.reading.with_changes(replace(said, role="", words={}))
    _multiply_out(draft)
    add_made_columns(draft)
    return draft


def best_claims(columns: list[Column]) -> dict[str, tuple[str, ...]]:
    claims: dict[str, list[tuple[tuple[bool, int], str]]] = {}
    for column in columns:
        header = read_header(column.header)
        if field := _field_for_shape(header.field, column):
            claims.setdefault(field, []).append(
                ((column.is_empty, 0 if field == "notes" else header.rank), column.header)
            )
    best = {field: min(strength for strength, _ in found) for field, found in claims.items()}
    return {field: tuple(name for rank, name in found if rank == best[field]) for field, found in claims.items()}


def _field_for_shape(field: str | None, column: Column) -> str | None:
    """A JSON list can only be payments or credits, and an object is no field at all."""
    first = next(filter(None, column.cells), "") if field else ""
    if not isinstance(first, Nested):
        return field
    return {"paid": "payments", "credited": "credits"}.get(field or "") if isinstance(first.items, list) else None


def _choose_personal_names(draft: Draft) -> None:
    """Beside a company, they are a contact's. Alone, they are the customer's."""
    if draft.has("family_name") and not draft.has("customer"):
        draft.rename("family_name", "customer")
    elif draft.notions("customer") != {"name"}:
        draft.set_aside("given_name")


def _multiply_out(draft: Draft) -> None:
    """Where no column is the amount, quantity times price is offered in its place, or taken if the user named both."""
    if draft.amount_field:
        return
    for field, named in (("quantity", {"quantity"}), ("unit_price", {"unit", "price"})):
        for column in (column for column in draft.free_columns() if named <= notions(column.header)):
            draft.offer(field, column.header)
    if draft.said.columns.get("quantity") and draft.said.columns.get("unit_price"):
        draft.assign("line_total", LINE_AMOUNT)


def ask_about_rivals(draft: Draft, inquiry: Inquiry) -> None:
    """Leaves each field one column, or those to add up."""
    for field, headers in draft.reading.columns.items():
        if len(headers) < 2 or draft.chosen.intersection(headers) or _are_parts(draft, field, headers):
            continue
        rivals = list({draft.table.column(header).text: header for header in reversed(headers)}.values())
        rivals.sort(key=headers.index)
        if field == "number" and all(len(draft.table.column(h).values) == len(draft.table) for h in rivals):
            # Either would tell the invoices apart. The one with letters is the one that customers see.
            rivals = [min(rivals, key=lambda header: draft.table.column(header).is_all_numbers)]
        draft.assign(field, rivals[0])
        if field not in ("status", "type", *FLAG_FIELDS):  # the others of those are columns left over
            draft.explained.update(headers)
            if len(rivals) > 1 and field not in _NEVER_IN_DOUBT:
                inquiry.ask("rival-columns", draft, rivals=rivals[:20], field=field, what=label_of(field))


def _are_parts(draft: Draft, field: str, headers: tuple[str, ...]) -> bool:
    """Such as Payment 1 and Payment 2, or two taxes."""
    if field in ("tax", "notes", "address"):
        return not any("total" in notions(header) for header in headers)
    is_numbered = all(read_header(header).is_numbered for header in headers[1:])
    return is_numbered and field in (*SUMMED_FIELDS, "paid_date") and not draft.is_of_payments
