"""What a run does wherever drafts are kept: judge each waiting one, then remove and add."""

from abc import ABC, abstractmethod

from invoice_cli.cli.drafts.composer import Composer
from invoice_cli.cli.drafts.files import DraftFiles
from invoice_cli.language.letter import Letter
from invoice_cli.ledger.chasing import Account
from invoice_cli.log.database import Log
from invoice_cli.log.entries import LogEntry, customer_in
from invoice_cli.log.letters import Drafts, Outcome
from invoice_cli.render.drafts import with_progress
from invoice_cli.tools.books import OpenBooks


class Drafting(ABC):
    """Use it while writing to the log, which keeps other commands away from the drafts too."""

    def __init__(self, books: OpenBooks, log: Log, *, force: bool) -> None:
        self._books, self._log, self._force = books, log, force
        self._files, self._drafts = DraftFiles(log), Drafts()
        self._composer = Composer(books, self._drafts)

    def update(self, letters: list[Letter], accounts: dict[str | None, Account]) -> Drafts:
        ledger, due = self._books.ledger, {letter.account.customer: letter for letter in letters}
        for draft in with_progress(self._log.waiting_drafts(), "Checking the drafts"):
            if draft.books not in ("", ledger.file_name) and not self._is_here(draft):
                continue  # these books cannot judge others' drafts elsewhere
            customer = customer_in(draft, ledger)
            outcome = self._judge(draft, accounts.get(customer) or Account(customer), due.get(customer))
            self._drafts.add(draft, outcome)
            if outcome in ("waiting", "in_the_way", "unchecked", "missing"):
                due.pop(customer, None)
        self._remove_and_add(list(due.values()))
        return self._drafts

    def _judge(self, draft: LogEntry, account: Account, letter: Letter | None) -> Outcome:
        """`letter` is the one due to its customer, which would take its place."""
        is_right = account.bears_out(draft.as_draft(), self._books.today)
        if letter is None:
            return "waiting" if is_right else "withdrawn"
        expected = self._composer.expected_message(draft, letter) if is_right else None
        if expected and self._reads_as(draft, expected):
            return "waiting"
        if self._must_keep(draft):
            return "waiting" if is_right else "in_the_way"
        return "withdrawn"

    @abstractmethod
    def _is_here(self, draft: LogEntry) -> bool: ...

    @abstractmethod
    def _reads_as(self, draft: LogEntry, message: bytes) -> bool: ...

    @abstractmethod
    def _must_keep(self, draft: LogEntry) -> bool:
        """Since the user has edited it."""

    @abstractmethod
    def _remove_and_add(self, letters: list[Letter]) -> None: ...
