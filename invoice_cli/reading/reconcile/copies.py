"""The same invoice in two tables counts once. Where they differ, the user says once which kind of table wins."""

import re
from collections import Counter, defaultdict
from itertools import filterfalse
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec import Struct

from invoice_cli.ledger.identity import is_restarted, number_parts
from invoice_cli.ledger.position import NOT_ISSUED
from invoice_cli.ledger.records import HELD_BACK, Entry, Invoice
from invoice_cli.notation import month_named
from invoice_cli.reading.choices import fits
from invoice_cli.reading.doubts import examples
from invoice_cli.reading.questions import Inquiry, rows_text
from invoice_cli.reading.reconcile.listing import Listing
from invoice_cli.reading.reconcile.paid import left_to_pay, set_payments
from invoice_cli.reading.view import table_name, table_pattern

_ALWAYS_TRUE_OF_BOTH: tuple[str, ...] = (
    *("customer", "currency", "issue_date", "due_date", "notes", "order_number", "payment_reference"),
    *("last_reminder", "reminder_level"),
)
_TRUE_OF_EQUAL_TOTALS = ("base_cents", "tax_cents", "withholding_cents", "tax_percent", "chasing", "promised_date")
_MAY_BE_LIFTED = ("chasing", "promised_date", "notes")  # by a blank in a later export


class _Copy(Struct, eq=False):
    listing: Listing
    row: int

    @property
    def invoice(self) -> Invoice:
        return self.listing.invoices[self.row]


def without_copies(listings: list[Listing], inquiry: Inquiry) -> list[Invoice]:
    if len(listings) == 1:
        return listings[0].invoices
    seen: dict[object, list[_Copy]] = defaultdict(list)
    identities_by_look: dict[object, list[tuple[str, object]]] = defaultdict(list)
    disputes: dict[tuple[str, str, str], list[tuple[_Copy, _Copy]]] = defaultdict(list)
    by_number: dict[str, list[_Copy]] = {}
    for listing in listings:
        for row, invoice in enumerate(listing.invoices):
            if _is_unchanged(invoice, listing, by_number.get(invoice.invoice_number)):
                continue
            identity = _identity(invoice)
            if invoice.customer and invoice.issue_date:
                identity = _as_first_written(invoice, identity, identities_by_look[_look(invoice)])
            copy, earlier = _Copy(listing, row), seen[identity]
            by_number[invoice.invoice_number] = earlier
            twin = _twin(copy, earlier, inquiry)
            if twin is None:
                earlier.append(copy)
                continue
            winner = _winner(twin, copy, inquiry)
            if winner is None:
                kind = "same-number" if invoice.invoice_number else "same-look"
                kind = kind if _may_be_two(twin, copy, inquiry) else "copies-differ"
                disputes[kind, twin.listing.pattern, listing.pattern].append((twin, copy))
            kept, dropped = (copy, twin) if winner is copy else (twin, copy)
            earlier[earlier.index(twin)] = _absorb(kept, dropped)
    for (kind, *_), pairs in disputes.items():
        _ask(kind, pairs, inquiry)
    once_each = [copy for copies in seen.values() for copy in copies]
    return [copy.invoice for copy in _still_open(once_each, listings, inquiry)]


def _is_unchanged(invoice: Invoice, listing: Listing, earlier: list[_Copy] | None) -> bool:
    """Most rows of weekly exports are, and need no closer look."""
    if not earlier or len(earlier) > 1 or not invoice.issue_date or not invoice.invoice_number:
        return False
    other = earlier[0].listing
    return other.invoices[earlier[0].row] == invoice and other is not listing and other.has_totals >= listing.has_totals


def _identity(invoice: Invoice) -> object:
    return invoice.type, number_parts(invoice.invoice_number) if invoice.invoice_number else _look(invoice)


def _look(invoice: Invoice) -> object:
    return invoice.type, invoice.customer, invoice.issue_date, invoice.total_cents


def _as_first_written(invoice: Invoice, identity: object, alike: list[tuple[str, object]]) -> object:
    """One system may write 42 for another's INV-2026-0042. But 41/2026 is not 87/2026, nor A-1 B-1."""
    parts = number_parts(invoice.invoice_number or "")
    if not parts:
        return identity
    for number, first in alike:
        shorter, longer = sorted((parts, number_parts(number)), key=len)
        if longer[-len(shorter) :] == shorter or (len(shorter) == 1 and longer[0] == shorter[0]):
            return first
    alike.append((invoice.invoice_number, identity))
    return identity


def _twin(copy: _Copy, earlier: list[_Copy], inquiry: Inquiry) -> _Copy | None:
    """The earlier record of the same invoice, if there is one."""
    twins = [
        other
        for other in earlier
        if other.listing is not copy.listing
        and not is_restarted(other.invoice.issue_date, copy.invoice.issue_date)
        and not (_may_be_two(other, copy, inquiry) and inquiry.answer("repeats", copy.listing.view) == "separate")
    ]
    if len(twins) == 1:
        return twins[0]
    return min(twins, key=lambda other: len(_differences(other, copy)), default=None)


def _figures(copy: _Copy) -> dict[str, object]:
    invoice = copy.invoice
    is_issued = invoice.status not in ("draft", "void", "uncollectible")
    figures: dict[str, object] = {"currency": invoice.currency, "due date": invoice.due_date}
    figures["issue date"] = invoice.issue_date
    if invoice.paid_cents is not None:
        figures["what is owed"] = 0 if invoice.status == "paid" else left_to_pay(invoice)
    if copy.listing.view.amount_field != "balance":
        figures["total"] = invoice.total_cents
    if invoice.paid_cents is not None or not is_issued:
        figures["status"] = is_issued or invoice.status
    return figures


def _differences(one: _Copy, other: _Copy) -> list[str]:
    ours, theirs = _figures(one), _figures(other)
    return [name for name, value in ours.items() if None not in (value, theirs.get(name)) and value != theirs[name]]


def _may_be_two(first: _Copy, second: _Copy, inquiry: Inquiry) -> bool:
    """Whether two records share little but their number, and the user has not said that they are one."""
    one, other = first.invoice, second.invoice
    if not one.invoice_number:  # equal instalments look alike, so only another export of one list is sure to repeat it
        table, its = first.listing.view.table, second.listing.view.table
        is_reexported = table.file != its.file and table.header == its.header
        are_unlike = one.due_date != other.due_date or not is_reexported
    elif one.customer and other.customer and one.customer != other.customer:
        are_unlike = True
    elif one.issue_date and other.issue_date:
        are_unlike = one.issue_date != other.issue_date and one.total_cents != other.total_cents
    else:  # the numbering may have started again
        years = [re.findall(r"20\d\d", table_name(copy.listing.view.table))[-1:] for copy in (first, second)]
        are_unlike = (one.invoice_number or "").isdigit() and all(years) and years[0] != years[1]
    return are_unlike and inquiry.answer("repeats", second.listing.view) != "copies"


def _winner(one: _Copy, other: _Copy, inquiry: Inquiry) -> _Copy | None:
    if _may_be_two(one, other, inquiry):
        return None
    if not _differences(one, other):
        return max(one, other, key=lambda copy: (_fullness(copy), copy.listing.recency))
    preferred = _preferred(one.listing, other.listing, inquiry)
    return next((copy for copy in (one, other) if copy.listing is preferred), None)


def _fullness(copy: _Copy) -> tuple[bool, ...]:
    invoice = copy.invoice
    is_unissued = invoice.status in ("draft", "void", "uncollectible")
    return (
        copy.listing.view.amount_field != "balance",
        is_unissued,
        invoice.paid_cents is not None,
        bool(invoice.payments),
    )


def _preferred(one: Listing, other: Listing, inquiry: Inquiry) -> Listing | None:
    preference = inquiry.choices.answers.get("prefer")
    if preference is None:
        return None
    named = [listing for listing in (one, other) if preference != "newest" and _is_named(listing, preference)]
    if len(named) == 1:
        return named[0]
    if (named or preference == "newest") and one.recency != other.recency:
        return max(one, other, key=attrgetter("recency"))
    return None


def _is_named(listing: Listing, pattern: str) -> bool:
    table = listing.view.table
    return fits(table_name(table), pattern) or fits(Path(table.file).name, pattern) or table.name == pattern


def _absorb(winner: _Copy, loser: _Copy) -> _Copy:
    kept, dropped = winner.invoice, loser.invoice
    names = _ALWAYS_TRUE_OF_BOTH
    if kept.total_cents == dropped.total_cents:
        names += _TRUE_OF_EQUAL_TOTALS
    if winner.listing.is_later_export_of(loser.listing):
        names = tuple(name for name in names if name not in _MAY_BE_LIFTED)
    elif dropped.chasing in HELD_BACK and kept.chasing not in HELD_BACK:
        kept.chasing = dropped.chasing
    for name in names:
        if getattr(kept, name) is None:
            setattr(kept, name, getattr(dropped, name))
    if kept.paid_cents is None and kept.status != "partial":
        kept.paid_cents, kept.payments, kept.credits = dropped.paid_cents, dropped.payments, dropped.credits
    return winner


def _ask(kind: str, pairs: list[tuple[_Copy, _Copy]], inquiry: Inquiry) -> None:
    first, second = pairs[0]
    tables = first.listing.view.table, second.listing.view.table
    others = [copy.invoice.invoice_number for _, copy in pairs[1:]]
    customers = dict.fromkeys(filter(None, (first.invoice.customer, second.invoice.customer)))
    name = table_name if table_pattern(tables[0]) == table_pattern(tables[1]) else table_pattern
    inquiry.ask(
        kind,
        second.listing.view,
        second.listing.rows.place(second.row),
        elsewhere=first.listing.rows.place(first.row),
        customers=f" (their customers are {examples(customers)})" if len(customers) > 1 else "",
        differences=" and ".join(_differences(first, second)),
        also=f". So do {examples(others)}" if any(others) else rows_text(len(pairs)),
        newest="newest" if first.listing.recency != second.listing.recency else None,
        names=list(map(name, tables)),
    )


def _still_open(kept: list[_Copy], listings: list[Listing], inquiry: Inquiry) -> list[_Copy]:
    """Of two lists of what is open, the later one leaves out what has been paid since."""
    exports = defaultdict(list)
    for listing in listings:
        if listing.is_open_items or _lists_only_unpaid(listing):
            exports[tuple(listing.view.table.header)].append(listing)
    for same_kind in exports.values():
        if len({listing.view.table.file for listing in same_kind}) > 1:
            kept = _without_the_dropped(kept, same_kind, inquiry)
    return kept


def _without_the_dropped(kept: list[_Copy], exports: list[Listing], inquiry: Inquiry) -> list[_Copy]:
    latest = max(exports, key=attrgetter("recency"))
    if inquiry.answer("repeats", latest.view) == "separate":
        return kept
    current = set(map(_identity, latest.invoices))
    older = _earlier_exports(latest, exports)
    gone = [copy for copy in kept if copy.listing in older and _identity(copy.invoice) not in current]
    if not gone:
        return kept
    # Saying which of two copies is right does not say that a list with totals holds all that is unpaid.
    is_preferred = latest.is_open_items and _preferred(gone[0].listing, latest, inquiry) is latest
    if not is_preferred and not inquiry.answer("missing", latest.view):
        place = gone[0].listing.rows.place(gone[0].row)
        paid: dict[str, Any] = {"newest": "newest"} if latest.is_open_items else {"exports": latest.pattern}
        inquiry.ask("dropped-out", latest.view, place, latest=table_name(latest.view.table), **paid)
    if latest.is_open_items:
        return list(filterfalse(set(gone).__contains__, kept))
    for invoice in (copy.invoice for copy in gone if copy.invoice.status not in NOT_ISSUED):
        set_payments(invoice, (*invoice.all_payments(), Entry(left_to_pay(invoice))))
        invoice.status = "paid"
    return kept


def _earlier_exports(latest: Listing, exports: list[Listing]) -> set[Listing]:
    """Lists for different months or shops share no invoice, and are not each named for a day."""
    others = {listing for listing in exports if listing is not latest}
    if latest.is_open_items or all(listing.day_in_name for listing in exports):
        return others
    counts = Counter(identity for listing in exports for identity in set(map(_identity, listing.invoices)))
    return {
        listing
        for listing in others
        if (listing.last_day < latest.last_day or _undated_name(listing) == _undated_name(latest))
        and any(counts[_identity(invoice)] > 1 for invoice in listing.invoices)
    }


def _undated_name(listing: Listing) -> list[str]:
    return [word for word in number_parts(table_name(listing.view.table)) if word.isalpha() and not month_named(word)]


def _lists_only_unpaid(listing: Listing) -> bool:
    return listing.view.role == "invoices" and all(
        invoice.paid_cents is not None and invoice.status != "paid" and left_to_pay(invoice) > 0
        for invoice in listing.invoices
    )
