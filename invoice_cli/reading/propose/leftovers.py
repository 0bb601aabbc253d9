"""Columns that fill no field. One of dates, amounts or codes passes only if its header or the user explains it."""

from invoice_cli.reading.checks.remarks import remarks_in
from invoice_cli.reading.formats.table import Column, Nested, written_header
from invoice_cli.reading.looks import is_inert
from invoice_cli.reading.propose.chasing import may_be_notes
from invoice_cli.reading.propose.codes import SIDES
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import UNDOING, notions, read_header
from invoice_cli.reading.propose.kinds import MOST_CODES, counts_rows, is_currency, kind_of
from invoice_cli.reading.propose.missing_fields import ask_for_missing_fields
from invoice_cli.reading.questions import Inquiry, Names
from invoice_cli.reading.words import key, meanings, phrases, status_word

# Notions in a header. With one of these or of UNDOING it bears on what is owed, unless it also has a describing one.
_OF_PAYMENT = {"paid", "payment", "received", "balance", "deposit", "credit", "credit_note", "deduction", "withholding"}
_DESCRIBING = set("measure cost days id number ref terms type quantity phone address reminder level order".split())
# With one of these, and none that bears on what is owed, it says that its column is of something else.
_OF_SOMETHING_ELSE = _DESCRIBING.union(
    "topic period unit price tax base line billed supplier currency rate price_part active".split(),
    "sent created name contact customer email description notes bank promised".split(),
)
# The fields that are offered for a column of each kind.
_FIELDS = {
    "numbers": ("paid", "deposit", "credited", "written_off", "refunded", "added", "balance", "total", "tax"),
    "dates": ("paid_date", "due_date", "voided", "uncollectible"),
    "flags": ("payment_status", "voided", "active", "draft", "uncollectible", "is_credit_note"),
    "codes": ("type", "status", "currency"),
    "lists": ("payments",),
}
_OF_A_PAYMENT = ("credited", "voided", "active", "type")
_MOST_SINGLE_DOUBTS = 8


def bears_on_balance(header: str) -> bool:
    named = notions(header)
    is_described = named & _DESCRIBING and not ("amount" in named and not named & {"measure", "cost"})
    return bool(named & (_OF_PAYMENT | UNDOING)) and not is_described


def needs_own_question(column: Column) -> bool:
    """Of those that may matter: one whose header speaks of payment or cancelling, or whose codes may be kinds."""
    is_telling = bears_on_balance(column.header) or "active" in notions(column.header)
    return is_telling or kind_of(column) in ("codes", "lists")


def ask_about_leftovers(draft: Draft, inquiry: Inquiry) -> None:
    """One that gives reason to think that it matters gets a question of its own. The rest share one."""
    free = [column for column in draft.free_columns() if column.header not in draft.explained and not column.is_empty]
    kinds = {column: "codes" if _may_be_kinds(draft, column) else kind_of(column) for column in free}
    telling = [column for column, kind in kinds.items() if kind != "text" and _may_matter(draft, column, kind)]
    rest = {column: kinds[column] for column in free if column not in telling[:_MOST_SINGLE_DOUBTS]}
    notes = [column for column in rest if may_be_notes(column, is_of_customers=draft.role == "customers")]
    if draft.role != "customers":
        _find_remarks(draft, [*rest, *draft.columns("description")])
    if inquiry.answer("unused", draft) != "ignore":
        for column in telling[:_MOST_SINGLE_DOUBTS]:
            _ask_about(draft, column, kinds[column], inquiry)
        if draft.role != "customers":
            unexplained = {c: kind for c, kind in rest.items() if c in telling or not _is_explained(draft, c, kind)}
            _ask_about_the_rest(draft, unexplained, notes, inquiry, is_urgent=len(telling) > _MOST_SINGLE_DOUBTS)
    if draft.role in ("invoices", "customers") and draft.said.columns.get("notes") != ():
        draft.assign("notes", *draft.headers("notes"), *(column.header for column in notes))


def _ask_about_the_rest(
    draft: Draft, kinds: dict[Column, str], notes: list[Column], inquiry: Inquiry, *, is_urgent: bool
) -> None:
    passed = ask_for_missing_fields(draft, kinds, inquiry).union(c.header for c in notes if draft.role == "invoices")
    columns = [column for column, kind in kinds.items() if kind != "text" and column.header not in passed]
    if inquiry.answer("unused", draft) == "ask":
        for column in columns:
            _ask_about(draft, column, kinds[column], inquiry)
    elif headers := [column.header for column in columns]:
        fields = _fields_for(draft, kinds[columns[0]]) if len(columns) == 1 else None
        inquiry.ask(
            "unexplained-columns",
            draft,
            headers=Names(headers),
            first=headers[0],
            fields=fields,
            to_confirm=not is_urgent,
        )


def _ask_about(draft: Draft, column: Column, kind: str, inquiry: Inquiry) -> None:
    fields, is_new = _fields_for(draft, kind), _may_be_kinds(draft, column)
    inquiry.ask(
        "telling-column", draft, header=column.header, values=column.values[:100], fields=fields, to_confirm=is_new
    )


def _fields_for(draft: Draft, kind: str) -> list[str]:
    """Beside a column of amounts paid, more money is a deposit. Calling it `paid` would push that column out."""
    if draft.role not in ("invoices", "credits"):
        return [field for field in _FIELDS[kind] if draft.is_of_payments and field in _OF_A_PAYMENT]
    return [field for field in _FIELDS[kind] if not (field == "paid" and draft.notions("paid"))]


def _may_be_kinds(draft: Draft, column: Column) -> bool:
    """A few codes under a header such as Type code, Status ID or Document code."""
    named, count = notions(column.header) - {"id"}, len(column.values)
    for field in ("type", "status"):
        if named - {"document", "invoice", "number"} == {field} and "id" in notions(column.header):
            return draft.role == "invoices" and not draft.has(field) and 1 < count <= MOST_CODES
    return named == {"document"} and not draft.has("type") and 1 < count <= min(MOST_CODES, (len(draft.table) - 1) / 3)


def _may_matter(draft: Draft, column: Column, kind: str) -> bool:
    named, bears = notions(column.header), bears_on_balance(column.header)
    says_it_stands = named == {"active"} or (
        draft.is_of_payments and status_word(column.header) in ("cleared", "issued")
    )
    if kind == "flags" and says_it_stands:
        return "no" in map(status_word, column.values) and (len(column.values) > 1 or not draft.reading.layout)
    if _is_harmless(column):
        return False
    if draft.role == "customers":  # an opening balance is owed, but a plain Balance only sums the invoices
        return kind == "numbers" and bears and read_header(column.header).field not in ("balance", "paid")
    if draft.reading.layout:
        return bears and bool(named & {*UNDOING, "deduction"})
    if kind == "lists":
        return "instalment" in named or (bears and not draft.has("balance"))
    if kind == "codes":
        return _may_be_kinds(draft, column) or _may_be_units(draft, column) or _may_be_sides_or_tests(column)
    if kind == "numbers":
        return _may_be_money(draft, column)
    is_tracked = draft.has("paid", "balance", "paid_date")
    if kind == "flags":
        is_of_tests = "test" in phrases("signs", column.header) and not named & {"topic", "id"}
        is_told_already = is_tracked and named <= {"paid", "payment", "received", "deposit"}
        return is_of_tests or not named or (bears and not is_told_already)
    # A date that only some invoices have is of something that happened to them.
    is_sparse = named == {"date"} and column.has_blanks and not draft.has("status", "payment_status")
    return (bears and bool(named & UNDOING)) or (draft.role == "invoices" and not is_tracked and (bears or is_sparse))


def _may_be_units(draft: Draft, column: Column) -> bool:
    """Cents on only some rows, currencies under an unknown header, or a second one that payments may be in."""
    named = notions(column.header)
    if len(column.values) > 1 and any("cents" in phrases("signs", str(cell)) for cell in column.values):
        return True
    if not draft.has("currency") and not named and len(column.values) > 1:
        return all(str(cell).isupper() and is_currency(cell) for cell in column.values)
    is_another = "currency" in named and not named & {"base", "rate"} and column.cells != draft.column("currency").cells
    return is_another and all(map(is_currency, column.values)) and draft.has("paid", "balance")


def _may_be_sides_or_tests(column: Column) -> bool:
    """Dr and Cr, or live and test, are not explained by a header such as Posting Code or Mode."""
    codes = {str(cell).lower() for cell in column.values}
    are_sides = codes in ({"in", "out"}, {"cr"}) or (codes <= SIDES.keys() and len(set(map(SIDES.get, codes))) > 1)
    is_of_a_grade = bool(notions(column.header) & {"measure", "topic", "terms"})
    return (are_sides and not is_of_a_grade) or any(meanings("signs").get(key(code)) == "test" for code in codes)


def _may_be_money(draft: Draft, column: Column) -> bool:
    """Beside a balance on every row, no other amount can change what is owed."""
    named, bears = notions(column.header), bears_on_balance(column.header)
    if (draft.has("balance") and not draft.column("balance").has_blanks) or not written_header(column.header):
        return False
    if "price_part" in named and not named & _DESCRIBING:
        # Shipping or a discount beside a Total is in it. Beside a bare Amount or Fee, it may not be.
        is_bare = draft.notions("total") in ({"amount"}, {"value"}, {"price"}) and not draft.has("base", "quantity")
        return is_bare or draft.amount_field == "base" or draft.is_of_payments
    if draft.is_of_payments:
        return bears and "date" not in named and not named <= _OF_PAYMENT - {"deduction", "credit", "withholding"}
    if bears or named & {*_OF_SOMETHING_ELSE, "date"} or read_header(column.header).field:
        return bears and "date" not in named
    # Under a header that says nothing, whole numbers on every row are more often counts or codes.
    return len(draft.table) == 1 or any(not amount or amount % 1 for amount in draft.amounts_under(column))


def _is_explained(draft: Draft, column: Column, kind: str) -> bool:
    """By its header, or because it tells no row from another."""
    if notions(column.header) & _OF_SOMETHING_ELSE or read_header(column.header).field:
        return True
    if kind == "lists" and draft.has("balance"):
        return True
    if counts_rows(column):
        return True
    is_constant = kind == "codes" and len(draft.table) > 1 and len(column.values) == 1 and not column.has_blanks
    return is_constant or _is_harmless(column) or column.header in draft.headers("remarks")


def _is_harmless(column: Column) -> bool:
    """Blanks, zeros and noes are. So is JSON, unless it lists records, as it would payments."""
    lists = (cell.items for cell in column.cells if isinstance(cell, Nested) and isinstance(cell.items, list))
    return is_inert(column) and not any(isinstance(item, dict) for items in lists for item in items[:5])


def _find_remarks(draft: Draft, columns: list[Column]) -> None:
    """Any text may say that its invoice is void. In a description, a word further in is about the work."""
    for column in columns:
        named = notions(column.header)
        is_free_text = "method" in named or not written_header(column.header)
        if named & {"measure", "cost", "deposit", "email", "phone", "address", "name", "id"} and not is_free_text:
            continue
        remarks = [] if column.is_all_numbers else remarks_in(column).values()
        found = {remark.meaning for remark in remarks if is_free_text or not remark.is_in_passing}
        if found - ({"paid", "partial", "draft", "credited"} if named & {"topic", "method"} else set()):
            draft.assign("remarks", *draft.headers("remarks"), column.header)
