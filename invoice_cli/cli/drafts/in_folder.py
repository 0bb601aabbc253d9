"""Drafts as files in a folder."""

from itertools import count
from pathlib import Path

from invoice_cli.cli.drafts.drafting import Drafting
from invoice_cli.errors import UsageError, listed
from invoice_cli.language.letter import Letter
from invoice_cli.ledger.chasing import Account
from invoice_cli.log.database import Log
from invoice_cli.log.entries import LogEntry
from invoice_cli.log.letters import IN_MAILBOX, Outcome
from invoice_cli.render.drafts import with_progress
from invoice_cli.render.files import FileStems, remove_unfinished, write_files
from invoice_cli.tools.books import OpenBooks


class FolderDrafting(Drafting):
    def __init__(self, books: OpenBooks, log: Log, folder: Path, *, force: bool) -> None:
        super().__init__(books, log, force=force)
        self._folder, self._prefix = folder, self._files.prefix_of(folder)

    def _is_here(self, draft: LogEntry) -> bool:
        file_name = draft.place.rpartition("/")[2]
        return draft.place != IN_MAILBOX and draft.place == self._prefix + file_name

    def _judge(self, draft: LogEntry, account: Account, letter: Letter | None) -> Outcome:
        if draft.place == IN_MAILBOX and not self._force:
            return "unchecked"
        is_here = self._is_here(draft)
        outcome = super()._judge(draft, account, letter if is_here else None)
        if outcome == "waiting" and letter and not is_here:
            return "elsewhere"
        return "perhaps_sent" if outcome == "withdrawn" and draft.date < self._books.today else outcome

    def _reads_as(self, draft: LogEntry, message: bytes) -> bool:
        return self._files.message_in(draft.place) == message

    def _must_keep(self, draft: LogEntry) -> bool:
        return self._is_taken(draft.place)

    def _is_taken(self, place: str) -> bool:
        return not self._force and self._files.is_someone_elses(place)

    def _remove_and_add(self, letters: list[Letter]) -> None:
        stems = FileStems(self._books.ledger)
        names = [self._name_for(stems.of(letter.account.customer or "")) for letter in letters]
        if taken := [name for name in names if self._is_taken(self._prefix + name)]:
            cause = f"{self._folder} already holds {listed(taken)}, which may be yours. Nothing was written."
            raise UsageError(cause, "Choose another --out, or replace them with --force.")
        self._log.end(self._drafts.ended(), self._books.today)
        contents = {}
        for letter, name in zip(with_progress(letters, "Drafting"), names, strict=True):
            entry, message = self._composer.new_draft(letter, self._prefix + name)
            contents[name] = self._files.sealed(name, message)
            self._log.record(entry)
            self._drafts.add(entry, "written")
        if contents:
            write_files(self._folder, contents)
        remove_unfinished(self._folder)
        self._files.remove_unwanted(self._drafts, [self._prefix + path.name for path in self._folder.glob("*.eml")])

    def _name_for(self, stem: str) -> str:
        """An earlier letter that the user edited keeps its file."""
        for number in count(1):
            name = f"{stem}.eml" if number == 1 else f"{stem}.{number}.eml"
            if not self._is_taken(self._prefix + name) or not self._log.ever_drafted(self._prefix + name):
                break
        return name
