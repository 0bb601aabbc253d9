"""The order in which a table is understood."""

from dataclasses import replace

from invoice_cli.errors import DataError
from invoice_cli.reading.fields import LIST_FIELDS
from invoice_cli.reading.formats.table import Table
from invoice_cli.reading.inquiry import Inquiry
from invoice_cli.reading.mapping import ORDINARY, Mapping
from invoice_cli.reading.propose.arithmetic import settle_amounts
from invoice_cli.reading.propose.by_values import correct_by_values
from invoice_cli.reading.propose.columns import ask_about_rivals, name_columns
from invoice_cli.reading.propose.impressions import notions
from invoice_cli.reading.propose.kinds import read_kinds
from invoice_cli.reading.propose.leftovers import judge_leftovers
from invoice_cli.reading.propose.notations import settle_date_orders, settle_decimals, settle_units
from invoice_cli.reading.propose.pages import require_all_pages
from invoice_cli.reading.propose.role_columns import fit_columns_to_role
from invoice_cli.reading.propose.roles import assign_roles, require_amount
from invoice_cli.reading.propose.rows import keep_records
from invoice_cli.reading.propose.statuses import read_statuses
from invoice_cli.reading.propose.store_fields import judge_own_fields
from invoice_cli.reading.propose.vocabulary import key


def propose_mappings(tables: list[Table], inquiry: Inquiry) -> list[Mapping]:
    mappings = [name_columns(table, inquiry.choices) for table in tables]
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
    ask_about_rivals(mapping, inquiry)
    read_statuses(mapping, inquiry)
    judge_leftovers(mapping, inquiry)


def _split_off_payments(mapping: Mapping) -> Mapping | None:
    """In a list of transactions with no balances, the payments are a table of their own."""
    has_payments = any("payment" in meanings for words in mapping.words.values() for meanings in words.values())
    if mapping.role != "invoices" or mapping.has("balance") or not has_payments:
        return None
    is_payment = ["payment" in mapping.meanings(row) for row in range(len(mapping.table))]
    table = mapping.table.take([row for row, yes in enumerate(is_payment) if yes])
    columns = {name: headers for name, headers in mapping.columns.items() if name not in ("status", "type")}
    columns["paid"] = columns.get("paid", []) + columns.pop("total", [])
    payments = replace(mapping, table=table, role="payments", columns=columns, words={}, left_out=[], lists={})
    fit_columns_to_role(payments, [mapping])
    payments.is_negated = "-" in payments.column("paid").text or "(" in payments.column("paid").text
    mapping.table = mapping.table.take([row for row, yes in enumerate(is_payment) if not yes])
    return payments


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
