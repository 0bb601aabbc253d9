"""The order in which a table is understood."""

from collections import Counter
from dataclasses import replace

from invoice_cli.errors import DataError
from invoice_cli.reading.fields import LIST_FIELDS
from invoice_cli.reading.formats.table import Table
from invoice_cli.reading.inquiry import Inquiry
from invoice_cli.reading.mapping import ORDINARY, Mapping
from invoice_cli.reading.propose.arithmetic import settle_amounts
from invoice_cli.reading.propose.by_values import correct_by_values
from invoice_cli.reading.propose.columns import ask_about_rivals, name_columns
from invoice_cli.reading.propose.headings import settle_blank_customers
from invoice_cli.reading.propose.impressions import amount_in, notions
from invoice_cli.reading.propose.kinds import read_kinds
from invoice_cli.reading.propose.leftovers import judge_leftovers
from invoice_cli.reading.propose.line_amounts import add_line_amounts
from invoice_cli.reading.propose.notations import settle_date_orders, settle_decimals, settle_units
from invoice_cli.reading.propose.noted_money import judge_noted_money
from invoice_cli.reading.propose.pages import require_all_pages
from invoice_cli.reading.propose.payment_kinds import read_payment_kinds
from invoice_cli.reading.propose.references import share_known
from invoice_cli.reading.propose.role_columns import fit_columns_to_role
from invoice_cli.reading.propose.roles import assign_roles, require_amount
from invoice_cli.reading.propose.rows import keep_records
from invoice_cli.reading.propose.scale import settle_unit_column
from invoice_cli.reading.propose.statuses import read_statuses
from invoice_cli.reading.propose.store_fields import judge_own_fields
from invoice_cli.reading.propose.vocabulary import key


def propose_mappings(tables: list[Table], inquiry: Inquiry) -> list[Mapping]:
    mappings = [name_columns(table, inquiry.choices) for table in tables]
    for mapping in mappings:
        add_line_amounts(mapping)
    assign_roles(mappings, inquiry)
    used = [mapping for mapping in mappings if mapping.role != "unused"]
    require_all_pages([mapping.table for mapping in used], inquiry)
    settle_decimals(used, inquiry)
    for mapping in list(used):
        read_kinds(mapping, inquiry)
        keep_records(mapping, inquiry, is_alone=len(used) == 1)
        if payments := _split_off_payments(mapping):
            mappings.append(payments)
            used.append(payments)
    for mapping in used:
        _understand(mapping, inquiry)
    nested = [child for mapping in used for child in _nested_lists(mapping, inquiry)]
    settle_date_orders(used + nested, inquiry)
    return mappings


def _understand(mapping: Mapping, inquiry: Inquiry) -> None:
    if mapping.layout is ORDINARY:
        _understand_ordinary(mapping, inquiry)
    else:
        if mapping.is_store:
            judge_own_fields(mapping, inquiry)
        read_statuses(mapping, inquiry)
    settle_units(mapping, inquiry.choices.currency)
    if mapping.layout is ORDINARY and mapping.role == "invoices":
        judge_noted_money(mapping, inquiry)
    if mapping.has("customer"):
        named = notions(mapping.header("customer"))
        mapping.customer_has_details = bool(named & {"bill_to", "contact", "address"}) and "name" not in named


def _understand_ordinary(mapping: Mapping, inquiry: Inquiry) -> None:
    """A vendor's layout says what each column is. Here that has to be worked out, and what is left over judged."""
    correct_by_values(mapping)
    require_amount(mapping, inquiry)
    if mapping.role == "unused":
        return
    if mapping.role in ("invoices", "credits"):
        settle_amounts(mapping, inquiry)
        settle_blank_customers(mapping, inquiry)
    ask_about_rivals(mapping, inquiry)
    read_statuses(mapping, inquiry)
    read_payment_kinds(mapping, inquiry)
    settle_unit_column(mapping, inquiry)
    judge_leftovers(mapping, inquiry)


def _split_off_payments(mapping: Mapping) -> Mapping | None:
    """In a list of transactions with no balances, the payments are a table of their own."""
    rows = _payment_rows(mapping) if mapping.role == "invoices" and not mapping.has("balance") else []
    if not rows:
        return None
    columns = {name: list(headers) for name, headers in mapping.columns.items() if name != "status"}
    columns["paid"] = columns.get("paid", []) + columns.pop("total", [])
    table = mapping.table.take(rows)
    words = {header: mapping.words[header] for header in columns.get("type", ())}
    payments = replace(mapping, table=table, role="payments", columns=columns, words=words, left_out=[], lists={})
    mapping.table = mapping.table.take(sorted(set(range(len(mapping.table))) - set(rows)))
    fit_columns_to_role(payments, [] if share_known(payments, [mapping]) else [mapping])
    cells = enumerate(payments.column("paid").cells)
    payments.is_negated = any(
        (amount_in(cell) or 0) < 0 for row, cell in cells if "refund" not in payments.meanings(row)
    )
    return payments


def _payment_rows(mapping: Mapping) -> list[int]:
    """A refund with a number of its own is a credit note. One with an invoice's is money paid back."""
    if not any({"payment", "refund"} & set(found) for words in mapping.words.values() for found in words.values()):
        return []
    numbers = mapping.column("number").cells
    counts = Counter(filter(None, numbers))
    rows = []
    for row, number in enumerate(numbers):
        found = mapping.meanings(row)
        if "payment" in found or ("refund" in found and counts[number] > 1):
            rows.append(row)
    return rows


def _nested_lists(parent: Mapping, inquiry: Inquiry) -> list[Mapping]:
    """Payments and credits that JSON lists inside each invoice are read like any table of payments."""
    for name in filter(parent.has, LIST_FIELDS):
        from invoice_cli.reading.formats.json_lists import nested_table

        try:
            table, rows = nested_table(parent.table, parent.column(name))
        except DataError as error:
            inquiry.doubt(parent.table.place, error.cause.removeprefix(f"{parent.table.file}, ").rstrip("."))
            continue
        child = name_columns(table, inquiry.choices)
        child.role, child.decimal = "payments", parent.decimal
        child.layout = parent.layout if parent.layout is ORDINARY else replace(parent.layout, statuses={})
        fit_columns_to_role(child, [])
        if rows and not _has_entry_amounts(child):
            wanted = "amount_cents" if parent.is_store else "an amount"
            inquiry.doubt(table.row_place(0), f"an entry lacks {wanted}", advice="Give each a date and an amount.")
            continue
        read_kinds(child, inquiry)
        _understand(child, inquiry)
        parent.lists[name] = child, rows
    return [child for child, _ in parent.lists.values()]


def _has_entry_amounts(entries: Mapping) -> bool:
    if entries.is_store:
        entries.columns["paid"] = [h for h in entries.table.header if key(h) == "amountcents"]
    return bool(entries.columns.get("paid"))
