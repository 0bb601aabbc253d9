"""A letter as a whole message: its recipients, its words and its copies of invoices."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from secrets import token_hex

from invoice_cli.cli.drafts import mail
from invoice_cli.cli.drafts.invoice_copies import InvoiceCopies
from invoice_cli.language.letter import Letter, write_letter
from invoice_cli.language.letterhead import recipients
from invoice_cli.log.entries import LogEntry
from invoice_cli.log.letters import Drafts, letter_entry
from invoice_cli.tools.books import OpenBooks


class Composer:
    def __init__(self, books: OpenBooks, drafts: Drafts) -> None:
        """It notes in `drafts` which copies are missing."""
        self._books, self._drafts = books, drafts

    def new_draft(self, letter: Letter, place: str) -> tuple[LogEntry, bytes]:
        """The entry is for the log, once the message is stored."""
        ledger = self._books.ledger
        entry = letter_entry(ledger, letter.account, letter.tone, letter.written_on, letter.pay_by)
        entry.token, entry.place, entry.books, entry.wishes = token_hex(12), place, ledger.file_name, letter.wishes
        entry.interest = max((claim.total() for claim in letter.claims), default=0)
        subject, message = self._compose(letter, entry.token)
        entry.envelope = mail.Envelope.of(subject, recipients(ledger, letter.account.customer)).for_log()
        return entry, message

    def expected_message(self, draft: LogEntry, letter: Letter) -> bytes | None:
        """What the draft must read to stand for today's letter. None once half its days to pay have gone."""
        today, pay_by = self._books.today, draft.until or draft.date
        days_given, days_left = pay_by - draft.date, pay_by - today
        if days_given != letter.pay_by - today:  # today's would give other days
            return None
        if 2 * days_left < days_given:
            return None
        return self._compose(replace(letter, pay_by=pay_by), draft.token or "")[1]

    def _compose(self, letter: Letter, token: str) -> tuple[str, bytes]:
        letterhead, copies = self._books.letterhead, dict[str, tuple[str, bytes]]()
        if self._copies:
            invoices = [position.invoice for position in letter.overdue]
            copies, missing = self._copies.for_letter(invoices)
            self._drafts.without_copy |= missing
            self._drafts.passed_over += self._copies.passed_over(missing)
            letter = replace(letter, copied=[invoice for invoice in invoices if invoice.invoice_number in copies])
        subject, body = write_letter(letter, letterhead)
        to = recipients(self._books.ledger, letter.account.customer)
        return subject, mail.draft(subject, body, to, letterhead, token, copies.values())

    @cached_property
    def _copies(self) -> InvoiceCopies | None:
        folder, sender = self._books.letterhead.attachments, self._books.letterhead.sender
        return InvoiceCopies(Path(folder), self._books.ledger, sender) if folder else None
