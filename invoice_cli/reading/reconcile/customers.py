"""What the books hold about each customer: who they are, their terms, any hold, and how to reach them."""

import re
from collections import defaultdict
from dataclasses import fields
from datetime import date
from typing import Any

from invoice_cli.ledger.identity import is_legal_form, split_name
from invoice_cli.ledger.records import Contact, Invoice
from invoice_cli.reading.cells.people import EMAIL, address_digests, split_customer
from invoice_cli.reading.cells.terms import Terms
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.extract import UNREADABLE, Rows
from invoice_cli.reading.fields import CHASING_MEANINGS, CONTACT_FIELDS
from invoice_cli.reading.reconcile.directory import Directory, Naming
from invoice_cli.reading.reconcile.finish import lacks_due_date
from invoice_cli.reading.reconcile.listing import Listing
from invoice_cli.reading.words import key

_LISTED_FIELDS = (*CONTACT_FIELDS, "terms", "notes", "meanings", "promised_date", "last_reminder", "reminder_level")
_TELLING_FIELDS = {"customer_id", "email", "address", "registration"}
# Headers, run together, of a tax number or an account that is no field of a reading.
_REGISTRATION = re.compile(
    r"(customer|client)?((vat|tax)(reg\w*)?(no|number|id)|nif|cif|nifcif|gstin|siret|ustidnr|partitaiva|cnpj|account)"
)


class Customers:
    def __init__(self, sales: list[Rows], lists: list[Rows], choices: Choices) -> None:
        """Gives the rows of these tables each customer's one name."""
        _drop_contact_persons(sales, lists)
        for rows in (*sales, *lists):
            _add_namings(rows)
        self.listed = [naming for rows in lists for naming in rows.values["naming"]]
        self.directory = Directory(_earliest_first(sales), self.listed, choices)
        self._details: dict[str | None, dict[str, Any]] = defaultdict(dict)
        for rows in (*sales, *reversed(lists)):
            self._label(rows)
        for rows in reversed(lists):
            for name in rows.values.keys() & set(_LISTED_FIELDS):
                for customer, value in zip(rows.get("customer"), rows.values[name], strict=True):
                    if customer and value not in (None, (), UNREADABLE):
                        self._details[customer][name] = value

    def name_rows(self, rows: Rows) -> None:
        """For a table that is read later, since it refers to invoices."""
        _drop_contact_persons([rows], [], {party.name for party in self.directory.parties})
        _add_namings(rows)
        self._label(rows)

    def _label(self, rows: Rows) -> None:
        if rows.values.keys() & {"customer", "customer_id"}:
            labels = {naming: self.directory.label(naming) for naming in dict.fromkeys(rows.values["naming"])}
            rows.values["customer"] = list(map(labels.__getitem__, rows.values["naming"]))

    def complete(self, listing: Listing, default_days: int | None) -> None:
        """Gives invoices the terms of their customer, else the default, and what is said of chasing them."""
        if not self._details and default_days is None:
            return
        default = None if default_days is None else Terms(default_days)
        for invoice, own_terms in zip(listing.invoices, listing.rows.get("terms"), strict=True):
            details = self._details.get(invoice.customer, {})
            terms = details.get("terms", default)
            if own_terms is None and terms is not None and lacks_due_date(invoice):
                invoice.due_date = terms.due(invoice.issue_date)
            if details and invoice.type is None:
                _add_chasing(invoice, details)

    def contacts(self, listings: list[Listing]) -> dict[str, Contact]:
        """Each detail from a list of customers, else from the latest invoice that gives it."""
        found: dict[str, dict[str, Any]] = {i.customer: {} for one in listings for i in one.invoices if i.customer}
        for name in CONTACT_FIELDS:
            latest: dict[str, tuple[date, date]] = {}
            for listing in listings:
                for _, invoice, value in listing.having(name):
                    # On one day, the later export has the later word, and then the row further down.
                    when = invoice.issue_date or date.min, listing.last_day
                    if invoice.customer and when >= latest.get(invoice.customer, when):
                        latest[invoice.customer], found[invoice.customer][name] = when, value
        names = {field.name for field in fields(Contact)}
        for customer, details in found.items():
            details |= {name: value for name, value in self._details.get(customer, {}).items() if name in names}
        return {customer: Contact(**details) for customer, details in found.items() if details}


def _add_chasing(invoice: Invoice, details: dict[str, Any]) -> None:
    """A reminder or a promise says nothing of an invoice that was issued after it."""
    issued = invoice.issue_date or date.min
    states: set[Any] = {invoice.chasing, *details.get("meanings", ())}
    if details.get("promised_date", date.max) < issued:
        states = states - {"promised"} | {invoice.chasing}
    elif "promised_date" in details:
        invoice.promised_date = invoice.promised_date or details["promised_date"]
        states.add("promised")
    if details.get("last_reminder", date.max) >= issued:
        invoice.last_reminder = invoice.last_reminder or details.get("last_reminder")
        if invoice.reminder_level is None:
            invoice.reminder_level = details.get("reminder_level")
    if "notes" in details:  # so that a person reads it before a letter goes
        invoice.notes = "; ".join(filter(None, dict.fromkeys([invoice.notes, details["notes"]])))
    invoice.chasing = min(states.intersection(CHASING_MEANINGS), key=CHASING_MEANINGS.index, default=None)


def _drop_contact_persons(sales: list[Rows], lists: list[Rows], known: set[str] | None = None) -> None:
    """Odoo writes an invoice to one of a company's people as "Company, Contact"."""
    if not any(rows.view.reading.layout.startswith("Odoo") for rows in sales):
        return
    names = {name for rows in (*sales, *lists) for name in rows.get("customer") if name}
    companies = {}
    for name in names:
        company, _, person = name.rpartition(", ")
        is_company = company in names or company in (known or ()) or split_name(company)[1]
        if company and is_company and not is_legal_form(person):
            companies[name] = company
    for rows in sales:
        rows.values["customer"] = [companies.get(name, name) for name in rows.get("customer")]


def _add_namings(rows: Rows) -> None:
    _add_details_beside_names(rows)
    _add_registrations(rows)
    names = rows.get("customer")
    if not rows.values.keys() & _TELLING_FIELDS:
        rows.values["naming"] = list(map({name: Naming(name) for name in set(names)}.__getitem__, names))
        return
    # In a known system's export, the name alone says who is meant, wherever they have moved to.
    addresses = [None] * len(names) if rows.view.reading.layout else rows.get("address")
    details = rows.get("customer_id"), rows.get("email"), addresses, rows.get("registration")
    written = list(zip(names, *details, strict=True))
    namings = {row: _naming(*row) for row in set(written)}
    rows.values["naming"] = list(map(namings.__getitem__, written))


def _naming(name: str | None, customer_id: str | None, *addresses: object) -> Naming:
    if not name and customer_id and "@" in customer_id:
        name = split_customer(customer_id, may_hold_address=False)[0]
    return Naming(
        name, customer_id, address_digests(name or "", *(text if isinstance(text, str) else "" for text in addresses))
    )


def _add_details_beside_names(rows: Rows) -> None:
    """An email or a postal address that was typed in the customer's cell, for rows that give no other."""
    if not rows.view.has("customer"):
        return
    column, may_hold_address = rows.view.column("customer"), rows.view.reading.customer_has_details
    emails: dict[object, str] = {}
    addresses: dict[object, str] = {}
    for cell in column.values:
        if isinstance(cell, str) and cell:
            if "@" in cell and (email := EMAIL.search(cell[:2000])):
                emails[cell] = email[0]
            if address := split_customer(cell, may_hold_address=may_hold_address)[1]:
                addresses[cell] = address
    for name, found in (("email", emails), ("address", addresses)):
        if found:
            rows.values[name] = [own or found.get(cell) for own, cell in zip(rows.get(name), column.cells, strict=True)]


def _add_registrations(rows: Rows) -> None:
    """An account that several customers share is one for a kind of sale."""
    for column in rows.view.table.columns:
        if _REGISTRATION.fullmatch(key(column.header)):
            written = {cell: key(str(cell)) for cell in column.values if re.search(r"[1-9]", str(cell))}
            pairs = set(zip(column.cells, rows.get("customer"), strict=True))
            owners = {(cell, split_name(name or "")[0]) for cell, name in pairs if cell in written}
            if written and (len(owners) == len(written) or "account" not in key(column.header)):
                rows.values["registration"] = list(map(written.get, column.cells))


def _earliest_first(sales: list[Rows]) -> list[Naming]:
    """By the day of each one's last invoice, which matters only where there are ids or addresses."""
    last_days: dict[Naming, date] = {}
    for rows in sales:
        if not rows.values.keys() & _TELLING_FIELDS:
            last_days = dict.fromkeys(rows.values["naming"], date.min) | last_days
            continue
        for naming, day in zip(rows.values["naming"], rows.get("issue_date"), strict=True):
            last_days[naming] = max(day or date.min, last_days.get(naming, date.min))
    return sorted(last_days, key=last_days.__getitem__)
