"""What each table is a list of."""

from pathlib import PurePath

from msgspec import Struct

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.choices import fits
from invoice_cli.reading.fields import AMOUNT_FIELDS, CONTACT_FIELDS, DATE_FIELDS, ROLES
from invoice_cli.reading.formats.table import Column, Table, written_header
from invoice_cli.reading.looks import amount_in, has_digit, is_amount
from invoice_cli.reading.propose.amounts import is_running_balance
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions, read_header
from invoice_cli.reading.propose.role_columns import fit_columns_to_role, is_laid_out_like, share_known
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import AS_CHOSEN, COSTS, NO_AMOUNTS, RESTATED
from invoice_cli.reading.view import View, table_name
from invoice_cli.reading.words import phrases
from invoice_cli.reading.words.statuses import heading_meaning

# Of several words in a name, the first of these decides: "Purchase invoices" are not invoices.
_NAME_ORDER = "other refunds write_offs credits payments lines bank summary invoices customers".split()
_SIGNS_OF_INVOICES = ("number", "total", "due_date", "issue_date", "customer", "status", "balance", "tax", "terms")
_NO_NUMBER = "no column is the invoice number, so this may not be an invoice list"
_OF_SUPPLIERS = "this lists suppliers, not customers, so it may hold bills to pay"
_NAMED_OTHERWISE = "its name says that it is not money owed to you"


class _Unclear(Exception):
    """Says why a table's role has to be asked."""


def assign_roles(drafts: list[Draft], known: list[View], inquiry: Inquiry) -> None:
    """The plainest lists of invoices go first, since the other tables are told by how they relate to those."""
    filled = [view.table for view in (*drafts, *known) if len(view.table) and (view.is_saved or view not in known)]
    has_several_files = len({table.file for table in filled}) > 1
    invoice_lists = [view for view in known if view.role == "invoices"]
    candidates = []
    for draft in drafts:
        is_alone = all(table is draft.table for table in filled)
        named = None if is_alone else _kind_named(draft.table, with_file=has_several_files)
        candidates.append(_Candidate(draft, named, is_alone, invoice_lists))
    for candidate in sorted(candidates, key=_Candidate.plainness, reverse=True):
        draft, verdict = candidate.draft, _role_or_reason(candidate, inquiry)
        if verdict == "bank":
            draft.change(role="bank", columns={})
        elif verdict in ROLES and verdict != "ignore":
            draft.change(role=verdict)
            fit_columns_to_role(draft, invoice_lists)
        else:
            draft.change(role="ignore", why=AS_CHOSEN if verdict == "ignore" else verdict)
        if draft.role == "invoices" and draft.amount_field:
            invoice_lists.append(draft)


def _kind_named(table: Table, *, with_file: bool) -> str | None:
    """What the name of its sheet or file says that it is, or else a title of one word."""
    title = next(filter(None, reversed(table.titles)), "")
    names = [title if table.block > 1 else "", table.name, PurePath(table.file).stem if with_file else ""]
    for name in [*names, title] if len(phrases("tables", title)) == 1 else names:
        found = phrases("tables", name)
        if kind := next((kind for kind in _NAME_ORDER if kind in found), None):
            return kind
    return None


def _role_or_reason(candidate: "_Candidate", inquiry: Inquiry) -> str:
    """A role, or why the table is not used. An answer with a `*` holds only for tables that are in doubt."""
    draft = candidate.draft
    if answer := draft.said.role or inquiry.choices.answers.get(f"table:{table_name(draft.table)}"):
        return answer
    # Such a file once could not be read, so an answer that left it out still does.
    file = PurePath(draft.table.file).name
    patterns = [name for name, answer in inquiry.choices.answers.items() if answer == "ignore"]
    patterns += ["table:*"] * (inquiry.is_format_1 and "table" in patterns)
    if file.lower().endswith(".xls") and any(fits(f"table:{file}", name) for name in patterns):
        return "ignore"
    try:
        return candidate.guess()
    except _Unclear as unclear:
        if answer := inquiry.answer("table", draft):
            return answer
        free = [] if draft.has("number") or str(unclear) != _NO_NUMBER else draft.free_columns()
        numbers = [c.header for c in free if 4 * len(c.values) > len(draft.table) and not is_date(c.values[0])]
        numbers = [name for name in numbers if not any(s.endswith(".99") for s in draft.table.column(name).shapes)]
        numbers.sort(key=lambda name: -len(draft.table.column(name).values))
        header = ", ".join(filter(None, map(written_header, draft.table.header[:100])))
        is_like_a_summary = str(unclear) == _NO_NUMBER and not draft.has(*DATE_FIELDS)
        format_1_left_it_out = candidate.invoice_lists and (is_like_a_summary or str(unclear) == _OF_SUPPLIERS)
        inquiry.ask(
            "role", draft, problem=str(unclear), headers=header, numbers=numbers[:3], to_confirm=format_1_left_it_out
        )
        return "invoices" if candidate.is_alone and str(unclear) == _NO_NUMBER else "in doubt"


class _Candidate(Struct):
    draft: Draft
    named: str | None  # what its name says that it is
    is_alone: bool
    invoice_lists: list[View]  # those found so far

    def has(self, *fields: str) -> bool:
        return self.draft.has(*fields)

    def says(self, field: str, notion: str) -> bool:
        """Whether the field's header has this notion, as "Invoice No" has `invoice` and "Ref" has not."""
        return notion in self.draft.notions(field)

    def share_known(self) -> float:
        return share_known(self.draft, self.invoice_lists)

    def plainness(self) -> tuple[bool, bool, int]:
        may_be_sales = self.named in (None, "invoices") and "not_issued" not in self._name_words()
        return may_be_sales, self.named == "invoices", sum(map(self.has, _SIGNS_OF_INVOICES))

    def guess(self) -> str:
        draft, table = self.draft, self.draft.table
        if draft.reading.layout:
            return "credits" if self.named == "credits" else draft.reading.why or draft.role
        if not len(table):
            if self.named == "payments" and self.has("number") and self.has("paid", "total"):
                return "payments"  # which says that nothing has been paid yet
            return "invoices" if self.is_alone and (self.has("total", "balance") or table.is_json) else NO_AMOUNTS
        if not any(map(written_header, table.header)) and not draft.chosen and self._holds_amounts():
            return self._unless_named_otherwise("it has dates and amounts, but no header")
        sides = [notions(header) & {"debit", "credit"} for header in table.header]
        if {"debit"} in sides and {"credit"} in sides and draft.chosen.isdisjoint(draft.headers("total", "balance")):
            return self._unless_named_otherwise("this is a journal or a bank statement, not a list of invoices")
        if self.is_alone:
            return self._as_invoices()
        if self.has(*AMOUNT_FIELDS) or (not self._is_customer_list() and self._holds_amounts()):
            return self._with_money()
        return "customers" if self._is_customer_list() else self._without_money()

    def _unless_named_otherwise(self, problem: str) -> str:
        if self.named in ("other", "summary"):
            return _NAMED_OTHERWISE
        raise _Unclear(problem)

    def _holds_amounts(self) -> bool:
        def may_be_money(column: Column) -> bool:
            header = read_header(column.header)
            is_described = header.field or header.notions & {"measure", "id", "number", "days", "rate", "period"}
            return not is_described and any(map(is_amount, column.values[:1000]))

        return any(map(may_be_money, self.draft.unnamed_columns()))

    def _is_customer_list(self) -> bool:
        has_details = self.named == "customers" or self.has("terms", "customer_id", *CONTACT_FIELDS)
        is_of_invoices = self.says("number", "invoice") or self.has("due_date")
        return self.has("customer") and has_details and not is_of_invoices and self.named != "other"

    def _without_money(self) -> str:
        """A list of invoice numbers could still say that they are paid, or void."""
        table = self.draft.table
        by_name = heading_meaning(table.name or PurePath(table.file).stem, has_statuses=False)
        is_telling = by_name not in (None, "open", "bill", "quote") or self.has(
            "status", "payment_status", "paid_date", "voided"
        )
        if is_telling and self.share_known():
            return self._unless_named_otherwise("it speaks of your invoices, but has no amounts")
        return NO_AMOUNTS

    def _with_money(self) -> str:
        if self.named != "other" and self._is_of_suppliers():
            raise _Unclear(_OF_SUPPLIERS)
        if self.named == "other":
            is_like_sales = self.says("number", "invoice") or self.has("paid", "balance", "due_date")
            if self.says("customer", "customer") and is_like_sales:
                raise _Unclear("its name says that it is not sales, but its columns are those of invoices")
            return _NAMED_OTHERWISE if self.has("customer", "customer_id") and not self._is_of_suppliers() else COSTS
        if self.named == "refunds":
            return "refunds"
        if self.named == "write_offs" and self.share_known() > 0.5 and not self.has("due_date", "paid", "balance"):
            return "write_offs"
        each_has_a_credit_number = not self.draft.column("credit_number").has_blanks and not self.has("due_date")
        has_only_credits = self.has("credited") and not self.has("total", "balance", "paid")
        if self.named == "credits" or each_has_a_credit_number or has_only_credits:
            return "credits"
        if self._is_payments():
            if "not_received" in self._name_words():
                raise _Unclear("its name says that this money may not have come")
            return "payments"
        return (self.invoice_lists and self._as_summary()) or self._as_invoices()

    def _name_words(self) -> set[str | None]:
        table = self.draft.table
        name = table.titles[-1] if table.block > 1 and table.titles else table.name or PurePath(table.file).stem
        return set(phrases("tables", name))

    def _is_payments(self) -> bool:
        if not self.invoice_lists or self.named == "invoices":
            return False
        if self.named == "payments":
            may_be_invoices = self.has("due_date", "balance") or (self.has("total") and self.has("paid"))
            return not (may_be_invoices or is_laid_out_like(self.draft, self.invoice_lists)) or self.share_known() > 0.5
        if self.has("due_date", "balance") or not self.has("paid", "total"):
            return False
        if not self.has("total", "line_total", "base"):
            return self.has("number", *DATE_FIELDS)
        has_payment_details = self.has("paid_date", "payment_id", "payer") and not self.has("issue_date", "paid")
        return has_payment_details and self.share_known() > 0.5

    def _as_summary(self) -> str | None:
        """Why it adds nothing to the invoices that are listed elsewhere: by its name, or since it names no one."""
        if self.named == "lines":
            return RESTATED if self.share_known() == 1 else None
        if self.named == "customers" and self._is_customer_list() and not self.has("issue_date", "total"):
            return self._unless_opening("customers")
        cells = [cell for column in self.draft.table.columns for cell in column.values[:20]]
        has_names_or_dates = any(is_date(cell) or (isinstance(cell, str) and not has_digit(cell)) for cell in cells)
        if self.has("number") or (has_names_or_dates and self.named not in ("summary", "customers")):
            return None
        return self._unless_opening("customers" if self._is_customer_list() else "a summary of other tables")

    def _unless_opening(self, verdict: str) -> str:
        table = self.draft.table
        labels = [column.header for column in table.columns if any(map(amount_in, column.values))]
        if any("opening" in phrases("signs", str(label)) for label in (*labels, *table.columns[0].values[:100])):
            raise _Unclear("it has an opening balance, which may be owed on top of the invoices")
        return verdict

    def _as_invoices(self) -> str:
        if self._is_of_suppliers():
            raise _Unclear(_OF_SUPPLIERS)
        if self.is_alone and any(
            phrases("tables", title) == ["other", "invoices"] for title in self.draft.table.titles
        ):
            raise _Unclear("its title says that these are not sales")
        if self.invoice_lists and "not_issued" in self._name_words():
            raise _Unclear("its name says that these invoices may not have been issued")
        if self._may_be_bank_statement():
            raise _Unclear("this looks like a bank statement, which `invoice match` reads")
        if not self.has("number") and not self._is_unnumbered_list():
            raise _Unclear(_NO_NUMBER)
        if self.has("number") and self.invoice_lists and not self._is_one_more_list():
            raise _Unclear("it has numbers and amounts, but they may not be invoices")
        return "invoices"

    def _is_of_suppliers(self) -> bool:
        names_customers = self.says("customer", "customer") or self.says("customer_id", "customer")
        is_chosen = not self.draft.chosen.isdisjoint(self.draft.headers("customer"))
        return self.has("supplier") and not (is_chosen or names_customers or self.says("customer", "bill_to"))

    def _may_be_bank_statement(self) -> bool:
        draft, number = self.draft, self.draft.notions("number")
        if (self.has("number") and (not number or "invoice" in number)) or self.has("due_date", "paid", "tax", "terms"):
            return False
        if any("statement" in notions(header) for header in draft.table.header):
            return True
        if self.says("customer", "customer"):
            return False
        orders = (is_running_balance(draft, is_newest_first=is_reversed) for is_reversed in (False, True))
        if self.named == "bank" or (self.has("balance") and any(orders)):
            return True
        has_money_going_out = self.has("issue_date") and min(draft.amounts("total")) < 0
        return has_money_going_out and number != {"number"} and not self.has("status", "balance", "paid_date")

    def _is_unnumbered_list(self) -> bool:
        """Many people keep only who, when and how much."""
        if not self.has("customer", "customer_id"):
            return False
        if self.has("due_date") or is_laid_out_like(self.draft, self.invoice_lists):
            return True
        is_of_sales = self.says("customer", "customer") or self.says("issue_date", "invoice")
        is_dated_sales = is_of_sales and self.has("issue_date") and not self.has("quantity")
        tracks_payment = self.has("paid", "balance", "status", "paid_date", "payment_status")
        return not self.invoice_lists and (tracks_payment or is_dated_sales)

    def _is_one_more_list(self) -> bool:
        if self.named == "summary":
            return self.share_known() == 1 and self.has("paid", "balance", "due_date")
        if self.named == "invoices" or self.has("due_date", "balance", "paid", "terms"):
            return True
        is_alike = is_laid_out_like(self.draft, self.invoice_lists)
        return is_alike or (self.says("number", "invoice") and self.has("customer") and not self.share_known())
