"""What to do next about a customer. The tone goes by letters sent, never by age."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from invoice_cli.ledger.catching_up import is_close
from invoice_cli.ledger.chasing import LETTERS, Account, Step, accounts_of
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.history import History, Sent
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.records import Invoice, Ledger

_LAST_WORDS = ("final", "before_action")
_FEWEST_STANDING = 3
_PAID_AHEAD = timedelta(31)  # a deposit any earlier than this is not taken to be for an invoice


def reminders_in_books(invoice: Invoice) -> int:
    """One sent before the invoice fell due was no reminder of a late payment."""
    if invoice.last_reminder and invoice.due_date and invoice.last_reminder < invoice.due_date:
        return 0
    return invoice.reminder_level or int(bool(invoice.last_reminder) or invoice.chasing == "chased")


def without_number(note: str, number: str) -> str:
    """Boilerplate may quote each invoice's own number. A short one could be any figure."""
    return note.replace(number, "") if len(number) > 3 else note


@dataclass
class Steps:
    """The firm's way of chasing, on one day."""

    ledger: Ledger
    history: History
    today: date
    pay_within_days: int
    minimum: Decimal

    def accounts(self, standing: Iterable[Position]) -> list[Account]:
        """Each with its next step, the most urgent first."""
        accounts = accounts_of(standing, self.history, self.today)
        letters = self.history.letters_about([invoice for account in accounts for invoice in _may_lead(account)])
        for account in accounts:
            if account.late:
                account.step = self._next(account, letters)
        return sorted(accounts, key=lambda account: account.urgency(account.debts[0]))

    def _next(self, account: Account, letters_about: dict[str, list[Sent]]) -> Step:
        step = Step(on=self.today, unread=self._with_unread_notes(account), deposits=self._open_deposits(account))
        step.broken_promise = self._broken_promise(account)
        letters, had_final = [], False
        if leaders := _may_lead(account):
            reminded = [one for one in leaders if one.invoice_number in letters_about or reminders_in_books(one)]
            oldest = (reminded or leaders)[0]
            letters = [one for one in letters_about.get(oldest.invoice_number, ()) if one.date <= self.today]
            step.reminders_sent, step.sent_on = _reminders_about(oldest, letters)
            had_final = _has_had_final(oldest, letters, step.reminders_sent)
        next_letter = LETTERS[min(step.reminders_sent, 2)]
        step.tone = "final" if had_final else next_letter
        step.last_sent, pay_by = self._last_reminder(account, letters)
        if step.deposits or step.unread:
            step.name, step.why = "check", "open_deposit" if step.deposits else "unread_note"
        elif any(conflict.customer == account.customer for conflict in self.history.conflicts):
            step.name, step.why = "check", "conflict"
        elif pay_by >= self.today:
            step.name, step.why, step.on = "wait", "letter_sent", _days_on(pay_by, 1)
        elif account.largest < self.minimum:
            step.name, step.why, step.on = "wait", "under_minimum", None
        elif had_final:
            step.name, step.why = "decide", "final_notice_ran_out"
        elif step.is_newly_broken:
            step.name, step.why = next_letter, "broken_promise"
        else:
            step.name, step.why = next_letter, "pay_by_passed" if step.reminders_sent else "overdue"
        return step

    def _with_unread_notes(self, account: Account) -> list[Invoice]:
        """No words are looked for: only a person can tell what a note means."""
        return [
            invoice
            for invoice in account.late
            if invoice.notes
            and invoice.notes != self.history.read_notes.get(invoice.invoice_number)
            and without_number(invoice.notes, invoice.invoice_number) not in self._boilerplate
        ]

    @cached_property
    def _boilerplate(self) -> set[str]:
        """What the user has called so, and what most rows say. Said of only one customer, a text is about them."""
        invoices = self.ledger.invoices
        noted = [(without_number(one.notes, one.invoice_number), one.customer) for one in invoices if one.notes]
        for text, count in Counter(text for text, _ in noted).most_common(1):
            customers = {customer for its_text, customer in noted if its_text == text}
            is_general = len(customers) > 1 or all(one.customer in customers for one in invoices)
            is_general &= not any(self.ledger.contact_of(customer).notes for customer in customers)
            if is_general and count >= _FEWEST_STANDING and count > len(invoices) / 2:
                return {text, *self.history.boilerplate}
        return self.history.boilerplate

    def _open_deposits(self, account: Account) -> list[BankEntry]:
        deposits = self.history.open_deposits.get(account.customer, ())
        earliest = min(invoice.issue_date or date.min for invoice in account.late) if deposits else date.min
        return [one for one in deposits if one.date <= self.today and earliest - one.date <= _PAID_AHEAD]

    def _broken_promise(self, account: Account) -> date | None:
        """An invoice that is promised and yet to be chased has passed its day. One paid but for a fee was kept."""
        promised = [invoice for invoice in account.dunned if invoice.chasing == "promised"]
        broken = [one for one in promised if not is_close(_paid_on(one), one.total_cents)]
        return max(filter(None, (invoice.promised_date for invoice in broken)), default=None)

    def _last_reminder(self, account: Account, letters: list[Sent]) -> tuple[date | None, date]:
        """Its day, and the last day that it gave them. The books give only the first, so the log comes before them."""
        running, chased = self.history.running.get(account.customer), self.history.chased.get(account.customer)
        known = [(letter.date, letter.pay_by) for letter in (*letters[-1:], running) if letter]
        last, pay_by = max([*known, (chased.last if chased else date.min, date.min)])
        in_books = max([invoice.last_reminder or date.min for invoice in account.late])
        if in_books > last:
            return in_books, _days_on(in_books, self.pay_within_days)
        return (last if last > date.min else None), pay_by


def _may_lead(account: Account) -> list[Invoice]:
    """The longest overdue, then the first issued, so that a new invoice on shorter terms restarts nothing.

    One that was paid less a credit note is settled, though the books have not applied the note.
    """
    credited = (pair for debt in account.owing for pair in debt.covered_by_credit())
    covered = {position.invoice.invoice_number for position, share in credited if share == position.overdue}
    to_chase = [invoice for invoice in account.dunned if invoice.invoice_number not in covered]
    return [to_chase[0], min(to_chase, key=lambda invoice: invoice.issue_date or date.max)] if to_chase else []


def _reminders_about(oldest: Invoice, letters: list[Sent]) -> tuple[int, list[date]]:
    """The user may or may not copy each letter into the books, so the count is the highest that either way gives."""
    in_books = reminders_in_books(oldest)
    count = max([in_books, *(letter.in_books + len(letters) - index for index, letter in enumerate(letters))])
    days = [letter.date for letter in letters]
    if in_books and oldest.last_reminder and count > len(letters):
        days = sorted({*days, oldest.last_reminder})
    return count, days


def _has_had_final(oldest: Invoice, letters: list[Sent], count: int) -> bool:
    """A final notice for an older invoice lists the newer ones too, and must not rush their steps."""
    finals = [letter for letter in letters if letter.tone in _LAST_WORDS]
    has_had_all = reminders_in_books(oldest) >= len(LETTERS) or (bool(finals) and count >= len(LETTERS))
    return has_had_all or any(letter.was_oldest for letter in finals)


def _paid_on(invoice: Invoice) -> int:
    return sum(payment.amount_cents for payment in invoice.all_payments())


def _days_on(day: date, days: int) -> date:
    return day + min(timedelta(days), date.max - day)
