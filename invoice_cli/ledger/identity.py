"""Who a customer is and which invoice is which, for reading, matching, letters and the log alike.

A name or number on screen is unique in one ledger, so it may change with what else is loaded. A key holds only what
the books say of that one customer or invoice, and finds it again in later books. Keys are stored for years: add fields
at the end, with defaults. Two keys of one thing may differ, so compare what they find.
"""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from typing import TypeVar

import msgspec
from msgspec import Struct

from invoice_cli.ledger.records import Customer, Invoice, Ledger
from invoice_cli.ledger.totals import grouped
from invoice_cli.text import fold

# Between two bars stand the spellings of one form, without spaces. Acme Ltd and Acme GmbH are two companies.
_FORMS = """
    ltd limited | inc incorporated | corp corporation | co company | coltd | llc | llp | lp | plc | pty ptyltd |
    pvtltd privatelimited | sa sau anonima sociedadanonima | sl slu sociedadlimitada | sll | slp | sadecv | sac | cb |
    scp | sas sasu | sarl | eurl | srl srls | spa | snc | gmbh mbh | gmbhcokg gmbhandcokg | ag | kg | ug | gbr | ohg |
    ev | bv | nv | vof | lda | ltda limitada | eireli | ab | oy | aps
"""
LEGAL_FORMS = {spelling: form.split()[0] for form in _FORMS.split("|") for spelling in form.split()}
NUMBER_PART = re.compile(r"(\d+|[^\W\d_]+)")

Thing = TypeVar("Thing")
_LONGEST_FORM = 6  # words, as in S. A. de C. V.
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\0–—“”«»·]+")  # marks that are part of a script, as in Hindi or Thai, stay
_APOSTROPHE = re.compile("['’´`]")
_NEEDLESS_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # Unit 1-2 is not Unit 12
_SHORTEST_RESTART_DAYS = 180


def number_parts(number: str) -> tuple[str, ...]:
    """Its runs of letters and of digits, without case, accents, or the leading zeros that people and sheets drop."""
    return tuple([part.lstrip("0") or "0" for part in NUMBER_PART.findall(fold(number))])


def is_restarted(one: dt.date | None, other: dt.date | None) -> bool:
    """Whether the same number on these two days is the numbering starting again with the year."""
    return bool(one and other and one.year != other.year and abs((one - other).days) >= _SHORTEST_RESTART_DAYS)


def is_legal_form(text: str) -> bool:
    return "".join(_words(text)) in LEGAL_FORMS


@lru_cache(maxsize=2**16)
def split_name(name: str) -> tuple[str, str | None]:
    """The name for comparing, and its legal form."""
    parts = _words(name)
    form = None
    for length in range(min(_LONGEST_FORM, len(parts) - 1), 0, -1):
        if form := LEGAL_FORMS.get("".join(parts[-length:])):
            parts = parts[:-length]
            break
    return _NEEDLESS_SPACE.sub("", " ".join(parts)) or name.strip(), form


def are_alike(one: str, other: str) -> bool:
    """Whether two names differ at most in case, accents, punctuation or a missing legal form."""
    (bare, form), (other_bare, other_form) = split_name(one), split_name(other)
    return bare == other_bare and (form == other_form or None in (form, other_form))


def are_unrelated(addresses: Collection[str], others: Collection[str]) -> bool:
    """Whether both have an address of one kind, by post or email, and none in common."""
    return set(addresses).isdisjoint(others) and not {one[0] for one in addresses}.isdisjoint(one[0] for one in others)


def plain_id(customer_id: str) -> str:
    """For comparing. A spreadsheet drops the zeros before an id that is all digits."""
    return (customer_id.lstrip("0") or "0") if customer_id.isdigit() else customer_id.casefold()


def only_one(candidates: list[Thing], *tests: Callable[[Thing], bool]) -> Thing | None:
    """By the first test that exactly one of them passes."""
    passing = (list(filter(test, candidates)) for test in tests)
    return next((found[0] for found in passing if len(found) == 1), None)


def _words(name: str) -> list[str]:
    return _WORD.findall(_APOSTROPHE.sub("", fold(name)).replace("&", " and "))


class _CustomerKey(Struct, array_like=True):
    name: str
    id: str | None
    addresses: list[str]
    has_namesake: bool
    first_invoice: str  # tells them from a namesake who comes later


class _InvoiceKey(Struct, array_like=True):
    number: str
    type: str | None
    customer: str | None
    customer_id: str | None
    issue_date: dt.date | None
    total_cents: int
    currency: str | None
    is_void: bool
    twin: int = 0  # its place among invoices of which all the above is equal


class Identities:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._customers_found: dict[str, str | None] = {}
        self._invoices_found: dict[str, Invoice | None] = {}

    def customer(self, customer: str) -> Customer:
        """Its `name` is the one to greet them by, and to look for on a bank statement."""
        return self._ledger.known_customers.get(customer) or Customer(customer)

    def written_number(self, invoice: Invoice) -> str:
        """As the customer knows it: 7 for `7 (2025)`, and empty for `(row 12)`."""
        return self._ledger.written_numbers.get(invoice.invoice_number, invoice.invoice_number)

    def customer_key(self, customer: str) -> str:
        known = self.customer(customer)
        if known.id is not None:
            return _encoded(_CustomerKey(known.name, known.id, [], known.has_namesake, ""))
        first = self._first_invoices.get(customer)
        witness = self.invoice_key(first) if first else ""
        return _encoded(_CustomerKey(known.name, None, sorted(known.addresses), known.has_namesake, witness))

    def customer_with_key(self, key: str) -> str | None:
        if key not in self._customers_found:
            self._customers_found[key] = self._find_customer(msgspec.json.decode(key, type=_CustomerKey))
        return self._customers_found[key]

    def invoice_key(self, invoice: Invoice) -> str:
        key = self._facts(invoice)
        if invoice.invoice_number in self._ledger.written_numbers:
            twins = [other.invoice_number for other in self._candidates(key) if self._facts(other) == key]
            key.twin = twins.index(invoice.invoice_number) if len(twins) > 1 else 0
        return _encoded(key)

    def invoice_with_key(self, key: str) -> Invoice | None:
        if key not in self._invoices_found:
            self._invoices_found[key] = self._find_invoice(msgspec.json.decode(key, type=_InvoiceKey))
        return self._invoices_found[key]

    def with_id(self, customer_id: str) -> str | None:
        """As it is written, or else as only one customer's id is but for case and leading zeros."""
        alike = self._by_id.get(plain_id(customer_id), [])
        return only_one(alike, lambda name: self.customer(name).id == customer_id, lambda name: True)

    def _find_customer(self, key: _CustomerKey) -> str | None:
        if key.id is not None and (customer := self.with_id(key.id)):
            found = self.customer(customer)
            return (
                customer if found.id == key.id or (are_alike(found.name, key.name) and not key.has_namesake) else None
            )
        wanted = self._present_name(key.name)
        like = {name: self.customer(name) for name in self._by_bare_name.get(split_name(wanted)[0], ())}
        like = {name: known for name, known in like.items() if are_alike(known.name, wanted)}
        if key.id is not None:
            like = {name: known for name, known in like.items() if known.id is None}
        is_contested = key.has_namesake or any(
            known.has_namesake or are_unrelated(known.addresses, key.addresses) for known in like.values()
        )
        if len(like) == 1 and not is_contested:
            return next(iter(like))
        first = self.invoice_with_key(key.first_invoice) if key.first_invoice else None
        return only_one(
            list(like),
            lambda name: first is not None and first.customer == name,
            lambda name: not like[name].addresses.isdisjoint(key.addresses),
            lambda name: name == key.name and key.id is None and not key.addresses,
        )

    def _present_name(self, name: str) -> str:
        """What the books called a customer may since have turned out to be their id, or a name that they had."""
        customer = self._ledger.spellings.get(name) or self.with_id(name)
        present = self.customer(customer).name if customer else name
        return name if are_alike(name, present) else present

    def _find_invoice(self, key: _InvoiceKey) -> Invoice | None:
        key.type = None if key.type == "invoice" else key.type  # as a store may write it
        candidates = self._candidates(key)
        if len(candidates) == 1 and self._facts(candidates[0]) == key:  # as nearly always
            return candidates[0]
        key.customer = key.customer and self._present_name(key.customer)
        scored = [(_likeness(key, self._facts(one), is_alone=len(candidates) == 1), one) for one in candidates]
        best = max((score for score, _ in scored), default=0)
        found = [invoice for score, invoice in scored if score == best > 0]
        are_twins = all(self._facts(invoice) == self._facts(found[0]) for invoice in found[1:])
        return found[key.twin] if are_twins and key.twin < len(found) else None

    def _facts(self, invoice: Invoice) -> _InvoiceKey:
        known = self.customer(invoice.customer) if invoice.customer else None
        return _InvoiceKey(
            self.written_number(invoice),
            invoice.type,
            known.name if known else None,
            known.id if known else None,
            invoice.issue_date,
            invoice.total_cents,
            invoice.currency,
            invoice.status == "void",
        )

    def _candidates(self, key: _InvoiceKey) -> list[Invoice]:
        """Cutting every number into parts is slow, so that waits until one is not found as written."""
        found = self._renamed.get(key.number or (key.issue_date, key.total_cents), [])
        if key.number in self._ledger.by_number and key.number not in self._ledger.written_numbers:
            found = [self._ledger.by_number[key.number], *found]
        return found or self._by_parts.get(number_parts(key.number), []) if key.number else found

    @cached_property
    def _renamed(self) -> dict[object, list[Invoice]]:
        """By written number, or for want of one by day and total."""
        found: dict[object, list[Invoice]] = defaultdict(list)
        for shown, written in self._ledger.written_numbers.items():
            if invoice := self._ledger.by_number.get(shown):
                found[written or (invoice.issue_date, invoice.total_cents)].append(invoice)
        return found

    @cached_property
    def _by_parts(self) -> dict[tuple[str, ...], list[Invoice]]:
        return grouped(self._ledger.invoices, lambda invoice: number_parts(self.written_number(invoice)))

    @cached_property
    def _first_invoices(self) -> dict[str | None, Invoice]:
        return {invoice.customer: invoice for invoice in reversed(self._ledger.invoices)}

    @cached_property
    def _by_id(self) -> dict[str, list[str]]:
        with_id = [name for name in self._ledger.customers if self.customer(name).id is not None]
        return grouped(with_id, lambda name: plain_id(self.customer(name).id or ""))

    @cached_property
    def _by_bare_name(self) -> dict[str, list[str]]:
        return grouped(self._ledger.customers, lambda name: split_name(self.customer(name).name)[0])


def _likeness(key: _InvoiceKey, other: _InvoiceKey, *, is_alone: bool) -> int:
    """Zero for another invoice. One with a number may have had its day and total corrected, or its customer renamed."""
    codes = {code for code in (key.currency, other.currency) if code and len(code) == 3 and code.isalpha()}
    if key.type != other.type or len(codes) > 1 or is_restarted(key.issue_date, other.issue_date):
        return 0
    same_day, same_total = key.issue_date == other.issue_date, key.total_cents == other.total_cents
    if key.customer_id is not None and other.customer_id is not None:
        if plain_id(key.customer_id) != plain_id(other.customer_id):
            return 0
    elif key.customer is not None and not are_alike(key.customer, other.customer or ""):
        is_dated_alike = same_day and key.issue_date is not None
        return int(bool(key.number) and is_alone and is_dated_alike and other.total_cents <= key.total_cents)
    years = {day.year for day in (key.issue_date, other.issue_date) if day}
    if (not key.number and not (same_day and same_total)) or (len(years) > 1 and not same_total):
        return 0
    return 2 + 4 * (same_day + same_total) + 2 * (key.customer == other.customer) + (key.is_void == other.is_void)


def issue_date_in(invoice_key: str) -> dt.date | None:
    return msgspec.json.decode(invoice_key, type=_InvoiceKey).issue_date


def _encoded(key: Struct) -> str:
    return msgspec.json.encode(key).decode()
