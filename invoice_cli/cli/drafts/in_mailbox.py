"""The log and the mailbox, brought into step: what is in Sent was sent, and Drafts holds what is due."""

from collections import defaultdict
from datetime import date, timedelta
from functools import cache

from msgspec.structs import replace

from invoice_cli.cli.drafts.drafting import Drafting
from invoice_cli.cli.drafts.mail import Envelope, seal_of, sealed, unsealed
from invoice_cli.cli.drafts.mailbox import Mailbox, Stored
from invoice_cli.errors import Failure, as_failure, counted
from invoice_cli.language.letter import Letter
from invoice_cli.ledger.chasing import Account
from invoice_cli.ledger.totals import grouped
from invoice_cli.log.database import Log
from invoice_cli.log.entries import LogEntry
from invoice_cli.log.letters import IN_MAILBOX, Outcome, record_sent
from invoice_cli.render.drafts import name_of, with_progress
from invoice_cli.tools.books import OpenBooks

_LOOK_BACK = timedelta(90)  # for a draft that is sent after the log has given it up
_LOOK_BACK_AT_ALL_MAIL = timedelta(14)


class _RecentDrafts:
    """Which draft a message was made from: by its token or, where that was dropped, by subject and recipient."""

    def __init__(self, log: Log, today: date) -> None:
        self.since = min([today, *(draft.date for draft in log.waiting_drafts())])
        self._drafts = defaultdict(list)
        for draft in log.drafts_since(self.since - _LOOK_BACK):
            for name in (draft.token, Envelope.from_log(draft.envelope).subject):
                self._drafts[name].append(draft)

    def source_of(self, message: Stored, by: date = date.max) -> LogEntry | None:
        if message.token:
            return next(iter(self._drafts[message.token]), None)
        same_subject = self._drafts[message.envelope.subject]
        alike = [one for one in same_subject if one.date <= by and _is_addressed_as(message, one)]
        return alike[-1] if len({one.customer for one in alike}) == 1 else None


def _is_addressed_as(message: Stored, draft: LogEntry) -> bool:
    """A draft with no address was for the user to address."""
    recipients = Envelope.from_log(draft.envelope).recipients
    return not recipients or not set(recipients).isdisjoint(message.envelope.recipients)


def _may_be(message: Stored, draft: LogEntry) -> bool:
    """The user may have changed its subject or its address, in a mail program that drops our headers."""
    subject = Envelope.from_log(draft.envelope).subject
    has_its_marks = message.token == draft.token or message.envelope.subject == subject
    return message.day >= draft.date and (has_its_marks or _is_addressed_as(message, draft))


def record_from_sent(mailbox: Mailbox, log: Log, today: date) -> tuple[list[LogEntry], list[Stored]]:
    """Each letter once, however many copies Sent holds, and whether or not `invoice sent` came first.

    Returns those entries, and the messages that are not known to be letters.
    """
    if not log.exists():
        return [], []
    recent, recorded, others = _RecentDrafts(log, today), [], []
    messages = mailbox.sent(min(recent.since, today - _LOOK_BACK_AT_ALL_MAIL), recent.since - _LOOK_BACK)
    with log.writing():
        latest = {letter.customer_key: letter for letter in log.standing("sent")}
        waiting = grouped(log.waiting_drafts(), lambda draft: draft.customer_key)
        for message in messages:
            draft = recent.source_of(message, message.day)
            if not draft or not _is_addressed_as(message, draft):
                others.append(message)
                continue
            key, last = draft.customer_key, latest.get(draft.customer_key)
            is_recorded = last and last.id > draft.id and draft not in waiting[key]
            is_the_last = last and not message.token and last.envelope == draft.envelope and message.day <= last.date
            if not is_recorded and not is_the_last:
                day = min(max(message.day, draft.date), today)
                latest[key] = record_sent(log, [*waiting.pop(key, ()), draft], day)
                recorded.append(latest[key])
    return recorded, others


class MailboxDrafting(Drafting):
    """If it fails, what it has recorded is still true, and is to be kept."""

    def __init__(self, books: OpenBooks, log: Log, mailbox: Mailbox, other_mail: list[Stored], *, force: bool) -> None:
        """`other_mail` is what Sent holds beside the letters."""
        super().__init__(books, log, force=force)
        self._mailbox, self._mark, self._recent = mailbox, log.mark(), _RecentDrafts(log, books.today)
        self._is_unedited = cache(lambda uid: unsealed(self._mark, IN_MAILBOX, mailbox.whole(uid)) is not None)
        self._stored = mailbox.drafts()
        self._copies = grouped(self._stored, self._token_of)
        self._other_mail = [*other_mail, *self._copies[None]]

    def _token_of(self, message: Stored) -> str | None:
        """None for a message that is no draft of ours."""
        draft = self._recent.source_of(message)
        return draft.token if draft else None

    def _is_here(self, draft: LogEntry) -> bool:
        return draft.place == IN_MAILBOX

    def _judge(self, draft: LogEntry, account: Account, letter: Letter | None) -> Outcome:
        if self._copies[draft.token] or not self._is_here(draft):
            return super()._judge(draft, account, letter)
        # Only the user knows whether other mail to them was the letter. To put it back might send it twice.
        may_have_gone = not self._mailbox.sent_folders or any(_may_be(one, draft) for one in self._other_mail)
        return "missing" if may_have_gone and account.late and not (letter and self._force) else "perhaps_sent"

    def _reads_as(self, draft: LogEntry, message: bytes) -> bool:
        """By its header alone, which spares a download. If the user has edited it since, it stays anyway."""
        return seal_of(self._mark, IN_MAILBOX, message) in (copy.seal for copy in self._copies[draft.token])

    def _must_keep(self, draft: LogEntry) -> bool:
        return not all(map(self._is_ours, self._copies[draft.token]))

    def _copies_to_keep(self, draft: LogEntry) -> list[Stored]:
        """Of several, those that the user has edited, or else one."""
        copies = self._copies[draft.token]
        edited = [copy for copy in copies if not self._is_ours(copy)] if len(copies) > 1 else []
        return edited or copies[:1]

    def _is_ours(self, message: Stored) -> bool:
        """And unedited."""
        return bool(message.seal and self._is_unedited(message.uid))

    def _remove_and_add(self, letters: list[Letter]) -> None:
        drafts, replaced = self._drafts, {letter.account.customer for letter in letters}
        kept = {copy.uid for draft in drafts.that_are("waiting", "in_the_way") for copy in self._copies_to_keep(draft)}
        unwanted = [message for message in self._stored if message.uid not in kept]
        self._mailbox.remove(list(filter(self._is_ours, unwanted)))
        self._log.end(drafts.ended(), self._books.today)
        for message in unwanted:
            if draft := self._recent.source_of(message):
                copy = replace(draft, place=IN_MAILBOX)  # the user may have put a file's copy there
                if not self._is_ours(message):
                    drafts.add(copy, "left_behind")
                elif draft.customer not in replaced:
                    drafts.removed.append(name_of(copy))
        self._files.remove_unwanted(drafts)
        self._add(letters)

    def _add(self, letters: list[Letter]) -> None:
        try:
            for letter in with_progress(letters, "Drafting"):
                entry, message = self._composer.new_draft(letter, IN_MAILBOX)
                self._mailbox.add(sealed(self._mark, IN_MAILBOX, message))
                self._log.record(entry)
                self._drafts.add(entry, "written")
        except (Failure, KeyboardInterrupt) as error:
            self._drafts.failure = as_failure(error)
            stored = len(self._drafts.that_are("written"))
            self._drafts.failure.details = [f"Stored {stored} of {counted(len(letters), 'draft')}."]
