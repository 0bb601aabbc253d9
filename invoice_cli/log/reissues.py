"""A kept deposit whose invoice has left the books. It may have been paid and dropped, or issued again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from functools import cached_property

from invoice_cli.ledger.catching_up import is_close
from invoice_cli.ledger.identity import issue_date_in
from invoice_cli.ledger.position import Position, positions
from invoice_cli.ledger.records import Invoice, Ledger
from invoice_cli.log.entries import LogEntry, Subject, customer_in

_LATEST_REISSUE = timedelta(180)  # after the deposit was kept


def maybe_reissued(
    payments: list[LogEntry], books: Ledger, changed: Mapping[str, Invoice]
) -> Iterator[tuple[LogEntry, Subject]]:
    """`changed` has the invoices that kept deposits pay, by number."""
    signs = _Signs(payments, books, changed)
    for entry in payments:
        for subject in entry.subjects:
            listed = books.by_number.get(subject.number)
            is_listed = (listed and listed.total_cents == subject.total) or books.identities.invoice_with_key(
                subject.key
            )
            if not is_listed and signs.of_a_reissue(entry, subject):
                yield entry, subject


class _Signs:
    def __init__(self, payments: list[LogEntry], books: Ledger, changed: Mapping[str, Invoice]) -> None:
        self._payments, self._books, self._changed = payments, books, changed

    def of_a_reissue(self, entry: LogEntry, gone: Subject) -> bool:
        """The customer owes a newer invoice, and that is like this one, or payment does not explain why this went."""
        issued, known = issue_date_in(gone.key), {rival.number for rival in entry.rivals}
        newer = [
            one
            for one in self._owing[customer_in(entry, self._books) or entry.customer]
            if one.invoice_number not in known
            and (one.issue_date is None or (issued or date.min) <= one.issue_date <= entry.date + _LATEST_REISSUE)
        ]
        if not newer:
            return False
        is_retainer = len(self._billed[entry.customer, gone.total]) > 1
        if any(
            (issued and one.issue_date == issued) or (one.total_cents == gone.total and not is_retainer)
            for one in newer
        ):
            return True
        paid = self._kept_for[gone.key]
        is_part_paid = gone.paid_before is not None and paid < gone.total and not is_close(paid, gone.total)
        first_issued, first_paid = self._oldest_paid
        would_still_be_listed = first_issued <= (issued or date.min) and first_paid <= entry.bank_entry().date
        return is_part_paid or would_still_be_listed

    @cached_property
    def _oldest_paid(self) -> tuple[date, date]:
        """The days on which the books' oldest paid invoice was issued and paid."""
        paid = (one for one in self._positions if one.state == "paid")
        days = ((one.invoice.issue_date or date.min, one.last_payment or date.min) for one in paid)
        return min(days, default=(date.max, date.max))

    @cached_property
    def _positions(self) -> list[Position]:
        return positions(self._books.invoices, date.max, date.max)

    @cached_property
    def _owing(self) -> dict[str | None, list[Invoice]]:
        """By customer, once the kept deposits are counted."""
        unpaid = (one.invoice for one in self._positions if one.outstanding != 0)
        owing = defaultdict(list)
        for one in positions([self._changed.get(one.invoice_number, one) for one in unpaid], date.max, date.max):
            if one.outstanding != 0:
                owing[one.invoice.customer].append(one.invoice)
        return owing

    @cached_property
    def _billed(self) -> dict[tuple[str | None, int], set[str]]:
        """By customer and total, the invoices that the log has seen."""
        billed = defaultdict(set)
        for entry in self._payments:
            for subject in (*entry.subjects, *entry.rivals):
                billed[entry.customer, subject.total].add(subject.number)
        return billed

    @cached_property
    def _kept_for(self) -> Counter[str]:
        """By key, all that is known to have been paid."""
        paid: Counter[str] = Counter()
        for entry in self._payments:
            for subject in entry.subjects:
                paid[subject.key] = max(paid[subject.key], subject.paid_before or 0) + subject.amount
        return paid
