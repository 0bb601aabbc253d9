"""What each table is a list of."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import cast, get_args

from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.doubts import Choice, column_choice
from invoice_cli.reading.fields import AMOUNT_FIELDS, CONTACT_FIELDS, DATE_FIELDS
from invoice_cli.reading.formats.table import Column, Table, written_header
from invoice_cli.reading.inquiry import Inquiry, table_choice, table_name
from invoice_cli.reading.mapping import ORDINARY, Mapping, Role
from invoice_cli.reading.propose.impressions import field_amounts, field_notions, is_amount, is_running_total, notions
from invoice_cli.reading.propose.kinds import heading_meanings
from invoice_cli.reading.propose.references import is_laid_out_like, share_known
from invoice_cli.reading.propose.role_columns import fit_columns_to_role
from invoice_cli.reading.propose.summaries import has_opening_balance, is_summary, restates
from invoice_cli.reading.propose.vocabulary import phrases, read_header
from invoice_cli.text import excerpt

# Of several words in a name, the first of these decides: "Purchase invoices" are not invoices.
_NAME_ORDER = "other refunds write_offs credits payments lines bank summary invoices customers".split()
_SIGNS_OF_INVOICES = ("number", "total", "due_date", "issue_date", "customer", "status", "balance", "tax", "terms")
_ROLE_LABELS = {
    "invoices": "these are your invoices",
    "payments": "these are payments received",
    "credits": "these are credit notes",
    "ignore": "it is no part of the books",
}
_NOT_OWED = "not money owed to you"
_MOST_COLUMN_CHOICES = 6


class _Unclear(Exception):
    """Says why a table's role has to be asked."""


def assign_roles(mappings: list[Mapping], inquiry: Inquiry) -> None:
    """The plainest lists of invoices go first, since the other tables are told by how they relate to those."""
    filled = [mapping.table for mapping in mappings if len(mapping.table)]
    has_several_files = len({table.file for table in filled}) > 1
    invoice_lists: list[Mapping] = []
    candidates = []
    for mapping in mappings:
        is_alone = all(table is mapping.table for table in filled)
        named = None if is_alone else _kind_named(mapping.table, with_file=has_several_files)
        candidates.append(_Candidate(mapping, named, is_alone, invoice_lists))
    for candidate in sorted(candidates, key=_Candidate.plainness, reverse=True):
        mapping, verdict = candidate.mapping, _verdict(candidate, inquiry)
        if verdict in get_args(Role):
            mapping.role = cast(Role, verdict)
            fit_columns_to_role(mapping, invoice_lists)
            require_amount(mapping, inquiry)
        else:
            mapping.why_unused = "left out, as you chose" if verdict == "ignore" else verdict
        if mapping.role == "invoices":
            invoice_lists.append(mapping)
    for candidate in candidates:
        if candidate.mapping.role == "unused":
            candidate.mapping.may_hold_receivables = candidate.may_hold_receivables()


def _kind_named(table: Table, *, with_file: bool) -> str | None:
    """What the name of its sheet or file says that it is, or else a title of one word."""
    title = next(filter(None, reversed(table.titles)), "")
    names = [title if table.block > 1 else "", table.name, PurePath(table.file).stem if with_file else ""]
    if len(phrases("tables", title)) == 1:
        names.append(title)
    for name in names:
        found = phrases("tables", name)
        if kind := next((kind for kind in _NAME_ORDER if kind in found), None):
            return kind
    return None


def _verdict(candidate: "_Candidate", inquiry: Inquiry) -> str:
    """A role, or why the table is not used. An answer with a `*` holds only for tables that are in doubt."""
    mapping = candidate.mapping
    if answer := inquiry.choices.answers.get(f"table:{table_name(mapping.table)}"):
        return answer
    try:
        return candidate.guess()
    except _Unclear as unclear:
        if answer := inquiry.table_answer("table", mapping.table):
            return answer
        _ask(mapping, str(unclear), _number_choices(mapping) + _role_choices(mapping, *_ROLE_LABELS), inquiry)
        return "in doubt"


@dataclass
class _Candidate:
    mapping: Mapping
    named: str | None  # what its name says that it is
    is_alone: bool
    invoice_lists: list[Mapping]  # those found so far

    def has(self, *fields: str) -> bool:
        return self.mapping.has(*fields)

    def says(self, field: str, notion: str) -> bool:
        """Whether the field's header has this notion, as "Invoice No" has `invoice` and "Ref" has not."""
        return notion in field_notions(self.mapping, field)

    def share_known(self) -> float:
        return share_known(self.mapping, self.invoice_lists)

    def plainness(self) -> tuple[bool, bool, int]:
        may_be_sales = self.named in (None, "invoices") and "not_issued" not in self._name_words()
        return may_be_sales, self.named == "invoices", sum(map(self.has, _SIGNS_OF_INVOICES))

    def may_hold_receivables(self) -> bool:
        """A name such as Summary or Orders is reason to leave a table out, but no proof that it adds nothing."""
        is_of_costs = self._is_of_suppliers() or (self.named == "other" and not self.has("customer", "customer_id"))
        return holds_amounts(self.mapping) and not is_of_costs and not restates(self.mapping, self.invoice_lists)

    def guess(self) -> str:
        table = self.mapping.table
        if self.mapping.layout is not ORDINARY:
            return "credits" if self.named == "credits" else self.mapping.layout.role
        if not self.is_alone and any(map(is_date, table.header)) and any(map(is_amount, table.header)):
            return self._unless_named_otherwise("it has dates and amounts, but no header")
        if not len(table):
            return self._without_rows()
        if self._is_journal():
            return self._unless_named_otherwise("this is a journal or a bank statement, not a list of invoices")
        if self.is_alone:
            return self._as_invoices()
        return self._with_money() if self._has_money() else self._without_money()

    def _unless_named_otherwise(self, problem: str) -> str:
        if self.named in ("other", "summary"):
            return _NOT_OWED
        raise _Unclear(problem)

    def _without_rows(self) -> str:
        if self.named == "payments" and self.has("number") and self.has("paid", "total"):
            return "payments"  # which says that nothing has been paid yet
        is_blank_list = self.has("total", "balance") or self.mapping.table.is_json
        return "invoices" if self.is_alone and is_blank_list else "empty"

    def _is_journal(self) -> bool:
        amounts = [header for field in ("total", "balance") for header in self.mapping.columns.get(field, ())]
        sides = [notions(header) & {"debit", "credit"} for header in self.mapping.table.header]
        return {"debit"} in sides and {"credit"} in sides and self.mapping.chosen.isdisjoint(amounts)

    def _has_money(self) -> bool:
        return self.has(*AMOUNT_FIELDS) or (not self._is_customer_list() and holds_amounts(self.mapping))

    def _is_customer_list(self) -> bool:
        has_details = self.named == "customers" or self.has("terms", "customer_id", *CONTACT_FIELDS)
        is_of_invoices = self.says("number", "invoice") or self.has("due_date")
        return self.has("customer") and has_details and not is_of_invoices and self.named != "other"

    def _without_money(self) -> str:
        """A list of invoice numbers could still say that they are paid, or void."""
        if self._is_customer_list():
            return "customers"
        table = self.mapping.table
        by_name = set(heading_meanings(table.name or PurePath(table.file).stem, self.mapping)) - {
            "open",
            "bill",
            "quote",
        }
        if (by_name or self.has("status", "payment_status", "paid_date", "voided")) and self.share_known():
            return self._unless_named_otherwise("it speaks of your invoices, but has no amounts")
        return "it holds no amounts"

    def _with_money(self) -> str:
        if self.named == "other" or (self.invoice_lists and self._is_of_suppliers()):
            is_like_sales = self.says("number", "invoice") or self.has("paid", "balance", "due_date")
            if self.says("customer", "customer") and is_like_sales:
                raise _Unclear("its name says that it is not sales, but its columns are those of invoices")
            return _NOT_OWED
        if self.named == "refunds":
            return "refunds"
        if self.named == "write_offs" and self._are_amounts_given_up():
            return "write_offs"
        if self._is_credits():
            return "credits"
        if self._is_payments():
            if "not_received" in self._name_words():
                raise _Unclear("its name says that this money may not have come")
            return "payments"
        if is_summary(self.mapping, self.named, self.invoice_lists):
            return "customers" if self._is_customer_list() else self._as_summary()
        return self._as_invoices()

    def _as_summary(self) -> str:
        if has_opening_balance(self.mapping):
            raise _Unclear("it has an opening balance, which may be owed on top of the invoices")
        return "a summary of other tables"

    def _are_amounts_given_up(self) -> bool:
        """On invoices that are listed elsewhere. Otherwise the table may hold the invoices themselves."""
        return self.share_known() > 0.5 and not self.has("due_date", "paid", "balance")

    def _name_words(self) -> set[str | None]:
        table = self.mapping.table
        name = table.titles[-1] if table.block > 1 and table.titles else table.name or PurePath(table.file).stem
        return set(phrases("tables", name))

    def _is_credits(self) -> bool:
        each_has_a_credit_number = not self.mapping.column("credit_number").has_blanks and not self.has("due_date")
        has_only_credits = self.has("credited") and not self.has("total", "balance", "paid")
        return self.named == "credits" or each_has_a_credit_number or has_only_credits

    def _is_payments(self) -> bool:
        if not self.invoice_lists or not self.has("paid", "total") or self.named == "invoices":
            return False
        if self.named == "payments":
            may_be_invoices = self.has("due_date", "balance") or (self.has("total") and self.has("paid"))
            may_be_invoices |= is_laid_out_like(self.mapping, self.invoice_lists)
            return not may_be_invoices or self.share_known() > 0.5
        if self.has("due_date", "balance"):
            return False
        if not self.has("total", "line_total", "base"):
            return self.has("number", *DATE_FIELDS)
        has_payment_details = self.has("paid_date", "payment_id", "payer") and not self.has("issue_date", "paid")
        return has_payment_details and self.share_known() > 0.5

    def _as_invoices(self) -> str:
        if self._is_of_suppliers():
            raise _Unclear("this lists suppliers, not customers, so it may hold bills to pay")
        if self.is_alone and any(
            phrases("tables", title) == ["other", "invoices"] for title in self.mapping.table.titles
        ):
            raise _Unclear("its title says that these are not sales")
        if self.invoice_lists and "not_issued" in self._name_words():
            raise _Unclear("its name says that these invoices may not have been issued")
        if self._may_be_bank_statement():
            raise _Unclear("this looks like a bank statement, which `invoice match` reads")
        if not self.has("number") and not self._is_unnumbered_list():
            raise _Unclear("no column is the invoice number, so this may not be an invoice list")
        if self.has("number") and self.invoice_lists and not self._is_one_more_list():
            raise _Unclear("it has numbers and amounts, but they may not be invoices")
        return "invoices"

    def _is_of_suppliers(self) -> bool:
        is_chosen = self.has("customer") and self.mapping.header("customer") in self.mapping.chosen
        names_customers = self.says("customer", "customer") or self.says("customer_id", "customer")
        return self.has("supplier") and not (is_chosen or names_customers or self.says("customer", "bill_to"))

    def _may_be_bank_statement(self) -> bool:
        number = field_notions(self.mapping, "number")
        has_invoice_numbers = self.has("number") and (not number or "invoice" in number)
        if has_invoice_numbers or self.has("due_date", "paid", "tax", "terms"):
            return False
        if any("statement" in notions(header) for header in self.mapping.table.header):
            return True
        if self.says("customer", "customer"):
            return False
        if self.named == "bank" or (
            self.has("balance") and is_running_total(self.mapping, self.mapping.column("balance"))
        ):
            return True
        has_money_going_out = self.has("issue_date") and min(field_amounts(self.mapping, "total")) < 0
        return has_money_going_out and number != {"number"} and not self.has("status", "balance", "paid_date")

    def _is_unnumbered_list(self) -> bool:
        """Many people keep only who, when and how much."""
        if not self.has("customer", "customer_id"):
            return False
        if self.has("due_date") or is_laid_out_like(self.mapping, self.invoice_lists):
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
        has_new_invoices = self.says("number", "invoice") and self.has("customer") and not self.share_known()
        return has_new_invoices or is_laid_out_like(self.mapping, self.invoice_lists)


def holds_amounts(mapping: Mapping) -> bool:
    return mapping.has(*AMOUNT_FIELDS) or any(map(_may_be_money, mapping.unmapped()))


def _may_be_money(column: Column) -> bool:
    header = read_header(column.header)
    is_described = header.field or header.notions & {"measure", "id", "number", "days", "rate", "period"}
    return not is_described and any(map(is_amount, column.values))


def require_amount(mapping: Mapping, inquiry: Inquiry) -> None:
    if mapping.amount_field or mapping.role == "customers" or not len(mapping.table):
        return
    field = "total" if mapping.role in ("invoices", "credits") else "paid"
    mapping.role, mapping.why_unused = "unused", "no column is the amount"
    mapping.may_hold_receivables = holds_amounts(mapping)
    if inquiry.table_answer("table", mapping.table) == "ignore":
        return
    known = {header for name in ("number", "quantity", "customer_id") for header in mapping.columns.get(name, ())}
    headers = [c.header for c in mapping.table.columns if c.header not in known and any(map(is_amount, c.values))]
    choices = [column_choice(f"it is {header}", field, header) for header in headers[:_MOST_COLUMN_CHOICES]]
    problem = "no column is the invoice total, so this may not be an invoice list"
    _ask(
        mapping,
        problem if field == "total" else mapping.why_unused,
        choices + _role_choices(mapping, "ignore"),
        inquiry,
    )


def _number_choices(mapping: Mapping) -> list[Choice]:
    if mapping.has("number"):
        return []
    headers = [column.header for column in mapping.unmapped() if len(column.values) == len(mapping.table)]
    return [column_choice(f"{header} is the invoice number", "number", header) for header in headers[:3]]


def _role_choices(mapping: Mapping, *roles: str) -> list[Choice]:
    return [table_choice(_ROLE_LABELS[role], "table", mapping.table, role) for role in roles]


def _ask(mapping: Mapping, problem: str, choices: list[Choice], inquiry: Inquiry) -> None:
    headers = ", ".join(filter(None, map(written_header, mapping.table.header[:100])))
    inquiry.doubt(mapping.table.place, problem, *choices, advice=f"It has: {excerpt(headers, 200)}.")
