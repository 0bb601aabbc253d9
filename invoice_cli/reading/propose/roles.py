"""What each table is a list of."""

from pathlib import PurePath
from typing import cast

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.doubts import column_choice
from invoice_cli.reading.fields import AMOUNT_FIELDS, CONTACT_FIELDS, DATE_FIELDS
from invoice_cli.reading.formats.table import Column, written_header
from invoice_cli.reading.inquiry import Inquiry, table_choice, table_name
from invoice_cli.reading.mapping import ORDINARY, Mapping, Role
from invoice_cli.reading.propose.impressions import field_notions, field_sizes, is_amount, is_running_total, notions
from invoice_cli.reading.propose.meanings import heading_meanings
from invoice_cli.reading.propose.vocabulary import phrases, read_header
from invoice_cli.text import excerpt

# Of several words in a name, the first of these decides: "Purchase invoices" are not invoices.
_NAME_ORDER = ("other", "refunds", "credits", "payments", "lines", "bank", "summary", "invoices", "customers")
_PAYMENT_COLUMNS = {"number", "paid", "paid_date", "customer", "currency", "payment_id", "notes"}
_PAYMENT_COLUMNS |= {"status", "payment_status", "clearing", "voided", "bounced", "type", "paid_to_date"}
_CUSTOMER_COLUMNS = {"customer", "given_name", "customer_id", "terms", "notes", "on_hold", *CONTACT_FIELDS}


class _Unclear(Exception):
    """Says why a table's role has to be asked."""


def assign_roles(mappings: list[Mapping], inquiry: Inquiry) -> None:
    """The plainest lists of invoices go first, since the other tables are told by how they relate to those."""
    with_rows = [mapping for mapping in mappings if len(mapping.table)]
    has_several_files = len({mapping.table.file for mapping in with_rows}) > 1
    names = {m: _named_kind(m, with_file=has_several_files) if len(with_rows) > 1 else None for m in mappings}
    lists: list[Mapping] = []
    for mapping in sorted(mappings, key=lambda m: _plainness(m, names[m]), reverse=True):
        answer = inquiry.choices.answers.get(f"table:{table_name(mapping.table)}")
        try:
            role = answer or _guess(mapping, names[mapping], lists, is_alone=len(with_rows) <= 1)
        except _Unclear as unclear:
            role = inquiry.table_answer("table", mapping.table) or _ask(mapping, str(unclear), inquiry)
        if role in ("invoices", "credits", "payments", "refunds", "deposits", "customers"):
            mapping.role = cast(Role, role)
            fit_columns_to_role(mapping, lists)
            _require_amount(mapping, inquiry)
        else:
            mapping.why_unused = "left out, as you chose" if role == "ignore" else role
        if mapping.role == "invoices":
            lists.append(mapping)


def _named_kind(mapping: Mapping, *, with_file: bool) -> str | None:
    table = mapping.table
    titles = [title for title in table.titles if title][-1:]
    names = [*titles, table.name] if table.block > 1 else [table.name]
    names += [PurePath(table.file).stem] if with_file else []
    for name in names:
        found = phrases("tables", name)
        if kind := next((kind for kind in _NAME_ORDER if kind in found), None):
            return kind
    short_title = phrases("tables", titles[0]) if titles else []
    return short_title[0] if len(short_title) == 1 and short_title[0] in _NAME_ORDER else None


def _plainness(mapping: Mapping, named: str | None) -> tuple[bool, int]:
    signs = ("number", "total", "due_date", "issue_date", "customer", "status", "balance", "tax", "terms")
    return named in (None, "invoices"), sum(map(mapping.has, signs)) + 3 * (named == "invoices")


def _guess(mapping: Mapping, named: str | None, lists: list[Mapping], *, is_alone: bool) -> str:
    """A role, or why the table is of no use."""
    if mapping.layout is not ORDINARY:
        return "credits" if named == "credits" else mapping.layout.role
    if not is_alone and any(map(is_date, mapping.table.header)) and any(map(is_amount, mapping.table.header)):
        return _not_owed(named, "it has dates and amounts, but no header")
    if not len(mapping.table):
        is_blank_list = is_alone and (mapping.has("total", "balance") or mapping.table.is_json)
        return "invoices" if is_blank_list else "empty"
    if _is_journal(mapping):
        return _not_owed(named, "this is a journal or a bank statement, not a list of invoices")
    if is_alone:
        return _as_invoices(mapping, named, lists)
    if not _has_money(mapping):
        return "customers" if _is_customer_list(mapping, named) else _without_money(mapping, named, lists)
    return _with_money(mapping, named, lists)


def _with_money(mapping: Mapping, named: str | None, lists: list[Mapping]) -> str:
    if named == "other" or (mapping.has("supplier") and not mapping.has("customer") and lists):
        if "customer" in field_notions(mapping, "customer") and "invoice" in field_notions(mapping, "number"):
            raise _Unclear("its name says that it is not sales, but it has customers and invoice numbers")
        return "not money owed to you"
    if named in ("credits", "refunds"):
        return named
    if mapping.has("credit_number") and not mapping.has("due_date") and all(mapping.column("credit_number").cells):
        return "credits"
    if not mapping.has("total", "balance") and mapping.has("credited") and lists:
        return "credits"
    if lists and _is_payments(mapping, named, lists):
        return "payments"
    if _is_summary(mapping, named, lists):
        return "customers" if _is_customer_list(mapping, named) else "a summary of other tables"
    return _as_invoices(mapping, named, lists)


def _not_owed(named: str | None, problem: str) -> str:
    if named in ("other", "summary"):
        return "not money owed to you"
    raise _Unclear(problem)


def _is_journal(mapping: Mapping) -> bool:
    if any(header in mapping.chosen for field in ("total", "balance") for header in mapping.columns.get(field, ())):
        return False
    sides = [notions(header) & {"debit", "credit"} for header in mapping.table.header]
    return {"debit"} in sides and {"credit"} in sides


def _has_money(mapping: Mapping) -> bool:
    def may_be_money(column: Column) -> bool:
        header = read_header(column.header)
        is_described = (
            header.field or header.notions & {"measure", "id", "number", "days"} or header.notions == {"period"}
        )
        return not is_described and any(map(is_amount, column.values))

    return mapping.has(*AMOUNT_FIELDS) or (
        not _is_customer_list(mapping, None) and any(map(may_be_money, mapping.unmapped()))
    )


def _is_customer_list(mapping: Mapping, named: str | None) -> bool:
    has_details = named == "customers" or mapping.has("terms", *CONTACT_FIELDS, "customer_id")
    is_of_invoices = "invoice" in field_notions(mapping, "number") or mapping.has("due_date")
    return mapping.has("customer") and has_details and not is_of_invoices and named != "other"


def _without_money(mapping: Mapping, named: str | None, lists: list[Mapping]) -> str:
    """A list of invoice numbers with dates or statuses could still say that they are paid, or void."""
    says_more = mapping.has("status", "payment_status", "paid_date", "voided") or named in ("payments", "credits")
    says_more = says_more or heading_meanings(mapping.table.name or PurePath(mapping.table.file).stem, mapping) not in (
        (),
        ("open",),
    )
    if says_more and named != "other" and _share_known(mapping, lists):
        raise _Unclear("it speaks of your invoices, but has no amounts")
    return "it holds no amounts"


def _is_payments(mapping: Mapping, named: str | None, lists: list[Mapping]) -> bool:
    if not mapping.has("paid", "total"):
        return False
    if named == "payments":
        is_whole_list = mapping.has("due_date", "balance") or (mapping.has("total") and mapping.has("paid"))
        return not is_whole_list or (mapping.has("paid") and _share_known(mapping, lists) > 0.5)
    if mapping.has("due_date", "balance") or named == "invoices":
        return False
    if not mapping.has("total", "line_total", "base"):
        return mapping.has("number", *DATE_FIELDS)
    has_payment_details = mapping.has("paid_date", "payment_id", "payer") and not mapping.has("issue_date", "paid")
    return has_payment_details and _share_known(mapping, lists) > 0.5


def _is_summary(mapping: Mapping, named: str | None, lists: list[Mapping]) -> bool:
    """Whether it only restates invoices that are listed elsewhere: their lines, or their sums."""
    if named == "lines" or (mapping.has("quantity") and not mapping.has("customer")):
        return _share_known(mapping, lists) == 1
    if named in ("summary", "customers"):
        return not (mapping.has("number") and mapping.has(*DATE_FIELDS))
    if mapping.has("number", *DATE_FIELDS) or not lists:
        return False
    is_box_of_totals = len(mapping.table) == 1 and all(is_amount(cell) for cell in mapping.table.row(0) if cell)
    return is_box_of_totals or (mapping.has("balance") and mapping.has("total", "paid"))


def _as_invoices(mapping: Mapping, named: str | None, lists: list[Mapping]) -> str:
    if _is_of_suppliers(mapping):
        raise _Unclear("this lists suppliers, not customers, so it may hold bills to pay")
    if _may_be_bank_statement(mapping, named):
        raise _Unclear("this looks like a bank statement, which `invoice match` reads")
    if not mapping.has("number") and not _is_unnumbered_list(mapping, lists):
        raise _Unclear("no column is the invoice number, so this may not be an invoice list")
    if mapping.has("number") and lists and not _is_like_the_others(mapping, named, lists):
        raise _Unclear("it has numbers and amounts, but they may not be invoices")
    return "invoices"


def _is_of_suppliers(mapping: Mapping) -> bool:
    if not mapping.has("supplier") or (mapping.has("customer") and mapping.header("customer") in mapping.chosen):
        return False
    return not (field_notions(mapping, "customer") | field_notions(mapping, "customer_id")) & {"customer", "bill_to"}


def _is_unnumbered_list(mapping: Mapping, lists: list[Mapping]) -> bool:
    """Many people keep only who, when and how much."""
    if not mapping.has("customer", "customer_id"):
        return False
    if mapping.has("due_date") or any(other.table.header == mapping.table.header for other in lists):
        return True
    is_of_sales = "customer" in field_notions(mapping, "customer") or "invoice" in field_notions(mapping, "issue_date")
    tracks_payment = mapping.has("paid", "balance", "status", "paid_date", "payment_status")
    return not lists and (tracks_payment or (is_of_sales and mapping.has("issue_date") and not mapping.has("quantity")))


def _may_be_bank_statement(mapping: Mapping, named: str | None) -> bool:
    number = field_notions(mapping, "number")
    is_chosen = mapping.has("number") and not number
    if is_chosen or "invoice" in number or mapping.has("due_date", "paid", "tax", "terms") or not mapping.has("total"):
        return False
    if named == "bank" or (mapping.has("balance") and is_running_total(mapping, mapping.column("balance"))):
        return "customer" not in field_notions(mapping, "customer")
    if mapping.has("status", "balance", "paid_date") or "customer" in field_notions(mapping, "customer"):
        return False
    return number != {"number"} and mapping.has("issue_date") and min(field_sizes(mapping, "total")) < 0


def _is_like_the_others(mapping: Mapping, named: str | None, lists: list[Mapping]) -> bool:
    if named == "summary" and _share_known(mapping, lists) < 1:
        return False
    if named == "invoices" or any(other.table.header == mapping.table.header for other in lists):
        return True
    if mapping.has("due_date", "balance", "paid", "terms"):
        return True
    is_numbered_as_invoices = "invoice" in field_notions(mapping, "number")
    return is_numbered_as_invoices and mapping.has("customer") and not _share_known(mapping, lists)


def _known_numbers(lists: list[Mapping]) -> set[str]:
    return {str(cell) for mapping in lists for cell in mapping.column("number").values}


def _share_known(mapping: Mapping, lists: list[Mapping]) -> float:
    """How many of its numbers are those of invoices elsewhere."""
    numbers = set(map(str, mapping.column("number").values))
    return len(numbers & (_known_numbers(lists) | _numbers_by_id(mapping, lists).keys())) / max(1, len(numbers))


def _numbers_by_id(mapping: Mapping, lists: list[Mapping]) -> dict[str, str]:
    """A database's payments name an invoice by its id, which is not the number that it was issued under."""
    found: dict[str, str] = {}
    if "id" in field_notions(mapping, "number"):
        for other in lists:
            for column in other.unmapped():
                if notions(column.header) - {"invoice"} == {"id"} and read_header(column.header).is_understood:
                    found |= zip(map(str, column.cells), map(str, other.column("number").cells), strict=True)
    return found


def _ask(mapping: Mapping, problem: str, inquiry: Inquiry) -> str:
    table = mapping.table
    labels = {"invoices": "your invoices", "payments": "payments received", "credits": "credit notes"}
    choices = [table_choice(f"these are {label}", "table", table, role) for role, label in labels.items()]
    choices.append(table_choice("it is no part of the books", "table", table, "ignore"))
    if "number" in problem and not mapping.has("number"):
        unique = [
            c.header for c in mapping.unmapped() if len(c.values) == len(table) and c.header not in mapping.chosen
        ]
        choices[:0] = [column_choice(f"{header} is the number", "number", header) for header in unique[:3]]
    inquiry.doubt(table.place, problem, *choices, advice=f"It has: {_headers_text(mapping)}.")
    return "in doubt"


def _headers_text(mapping: Mapping) -> str:
    return excerpt(", ".join(filter(None, map(written_header, mapping.table.header[:100]))), 200)


def _require_amount(mapping: Mapping, inquiry: Inquiry) -> None:
    _drop_unit_price(mapping)
    if mapping.amount_field or mapping.role == "customers" or not len(mapping.table):
        return
    field = "total" if mapping.role in ("invoices", "credits") else "paid"
    headers = [column.header for column in mapping.table.columns if any(map(is_amount, column.values))]
    named = {header for name in ("number", "quantity", "customer_id") for header in mapping.columns.get(name, ())}
    choices = [column_choice(f"it is {header}", field, header) for header in headers if header not in named][:8]
    choices.append(table_choice("it is no part of the books", "table", mapping.table, "ignore"))
    if inquiry.table_answer("table", mapping.table) != "ignore":
        problem = (
            f"no column is the {'invoice total' if field == 'total' else 'amount'}, so this may not be an invoice list"
        )
        inquiry.doubt(mapping.table.place, problem, *choices, advice=f"It has: {_headers_text(mapping)}.")
    mapping.role, mapping.why_unused = "unused", "no column is the amount"


def _drop_unit_price(mapping: Mapping) -> None:
    may_be_each = field_notions(mapping, "total") == {"price"} and mapping.has("quantity")
    if may_be_each and any(quantity not in (0, 1) for quantity in field_sizes(mapping, "quantity")):
        del mapping.columns["total"]


def fit_columns_to_role(mapping: Mapping, lists: list[Mapping]) -> None:
    """Date and Amount mean one thing among invoices and another among payments."""
    columns = mapping.columns
    if mapping.role == "customers":
        _rename(mapping, "number", "customer_id")
        mapping.columns = {field: columns[field] for field in columns.keys() & _CUSTOMER_COLUMNS}
    elif mapping.role == "credits":
        _fit_credits(mapping, lists)
    elif mapping.role != "invoices":
        _fit_payments(mapping, lists)


def _rename(mapping: Mapping, field: str, actual: str) -> None:
    if mapping.has(field) and not mapping.has(actual):
        mapping.columns[actual] = mapping.columns.pop(field)


def _fit_credits(mapping: Mapping, lists: list[Mapping]) -> None:
    _rename(mapping, "credited", "total")
    is_laid_out_as_invoices = any(other.table.header == mapping.table.header for other in lists)
    may_name_invoices = not is_laid_out_as_invoices and "invoice" in field_notions(mapping, "number")
    if may_name_invoices and (mapping.has("credit_number", "credited") or _share_known(mapping, lists)):
        mapping.numbers_by_id = _numbers_by_id(mapping, lists)
        _rename(mapping, "number", "applies_to")
    if not mapping.has("applies_to") and not is_laid_out_as_invoices:
        _find_references(mapping, lists, "applies_to")
    own = [c.header for c in mapping.table.columns if notions(c.header) - {"number", "id", "ref"} == {"credit_note"}]
    if own and own != mapping.columns.get("total"):
        mapping.columns = {field: headers for field, headers in mapping.columns.items() if headers != own[:1]}
        mapping.columns["number"] = own[:1]


def _fit_payments(mapping: Mapping, lists: list[Mapping]) -> None:
    if mapping.has("applies_to"):
        mapping.columns["number"] = mapping.columns.pop("applies_to")
    for field, actual in (("refunded", "paid"), ("total", "paid"), ("issue_date", "paid_date"), ("payer", "customer")):
        if field != "refunded" or mapping.role == "refunds":
            _rename(mapping, field, actual)
    _rename(mapping, "bank_reference", "payment_id")
    mapping.numbers_by_id = _numbers_by_id(mapping, lists)
    if lists and field_notions(mapping, "number") & {"id", "number", "ref"} == field_notions(mapping, "number"):
        if field_notions(mapping, "number") in ({"id"}, {"number"}):
            _rename(mapping, "number", "payment_id")
        _find_references(mapping, lists, "number")
    for field in mapping.columns.keys() - _PAYMENT_COLUMNS:
        headers = mapping.columns.pop(field)
        if field not in ("refunded", "credited", "written_off", "withholding", "deposit"):
            mapping.explained.update(headers)


def _find_references(mapping: Mapping, lists: list[Mapping], field: str) -> None:
    """Whatever its header, a column of the invoices' numbers names them. Bare digits could be anything."""
    if mapping.has(field) and mapping.header(field) in mapping.chosen:
        return
    known = {number for number in _known_numbers(lists) if not number.isdigit()}
    for column in mapping.table.columns:
        if column.values and 2 * len(known.intersection(column.values)) > len(column.values):
            mapping.columns = {name: headers for name, headers in mapping.columns.items() if headers != [column.header]}
            mapping.columns[field] = [column.header]
            return
