"""The user's mail account, over one IMAP connection. It can add and remove drafts, and changes nothing else."""

import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, timedelta
from email import message_from_bytes, policy
from email.utils import getaddresses, parsedate_to_datetime
from imaplib import IMAP4
from typing import Any
from urllib.parse import unquote, urlsplit

from invoice_cli.cli.drafts import mail
from invoice_cli.cli.settings import IMAP_PASSWORD, IMAP_URL, Settings
from invoice_cli.errors import ProviderError, UsageError
from invoice_cli.text import excerpt

_TIMEOUT_SECONDS = 60
_HEADERS = f"BODY.PEEK[HEADER.FIELDS (DATE TO CC SUBJECT MESSAGE-ID {mail.TOKEN_HEADER} {mail.SEAL_HEADER})]"
_BATCH = 500  # servers limit the length of a command
_EXAMPLE = "Write it as imaps://USER@HOST or imaps://USER@HOST:PORT, with %40 for an @ in USER."
_AGAIN = "Run it again: no draft will be made twice."


class MailboxError(ProviderError):
    status = "mailbox_error"


@dataclass
class Stored:
    """A message, by its headers."""

    uid: int
    day: date
    token: str
    seal: str
    envelope: mail.Envelope


class Mailbox:
    def __init__(self, settings: Settings) -> None:
        self.host, port, user, self._password = _account(settings)
        try:
            from imapclient import IMAPClient
        except ImportError:
            raise UsageError(
                "--mailbox needs the extra `mailbox`.", "Install it with: pip install imapclient"
            ) from None
        with self._as_failures("cannot be reached", f"Check the host and port in {IMAP_URL}, and your network."):
            context = ssl.create_default_context()
            self._client = IMAPClient(self.host, port, ssl_context=context, timeout=_TIMEOUT_SECONDS)
            # Otherwise each draft's last two bytes wait 40 ms for the server to acknowledge the rest.
            self._client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            self._log_in(user)
            with self._as_failures():
                folders = self._client.list_folders()
            self.sent_folders = _folders(folders, b"\\sent", "sent", "sent items", "sent messages", "sent mail")
            self._drafts_folder = next(iter(_folders(folders, b"\\drafts", "drafts")), None)
            if not self._drafts_folder:
                raise MailboxError(f"{self.host} has no Drafts folder.", "Save a draft in your mail program first.")
        except BaseException:
            self.close()
            raise

    def _log_in(self, user: str) -> None:
        advice = f"Check the user in {IMAP_URL}, and {IMAP_PASSWORD}. Gmail, iCloud and Fastmail need an app password."
        with self._as_failures(refusal="refused the user name or password", refusal_advice=advice):
            is_plain = (user + self._password).isascii() and (user + self._password).isprintable()
            (self._client.login if is_plain else self._client.plain_login)(user, self._password)

    def close(self) -> None:
        """Without IMAP's CLOSE, which would purge whatever the user has marked for deletion."""
        with suppress(OSError, IMAP4.error):
            self._client.socket().settimeout(2)
            self._client.logout()
        with suppress(OSError):
            self._client.shutdown()

    def sent(self, all_since: date, ours_since: date) -> list[Stored]:
        def since(day: date) -> list[object]:
            return ["OR", "SINCE", day - timedelta(1), "SENTSINCE", day - timedelta(1)]  # a day for time zones

        found: list[Stored] = []
        with self._as_failures():
            for folder in self.sent_folders:
                self._client.select_folder(folder, readonly=True)
                ours = self._client.search([*since(ours_since), "HEADER", mail.TOKEN_HEADER, ""])
                found += self._headers(sorted({*ours, *self._client.search(since(all_since))}))
        return sorted(found, key=lambda message: message.day)

    def drafts(self) -> list[Stored]:
        """This opens the folder for `whole` and `remove`."""
        with self._as_failures():
            self._client.select_folder(self._drafts_folder)
            return list(self._headers(self._client.search("UNDELETED")))

    def whole(self, uid: int) -> bytes:
        with self._as_failures():
            return self._client.fetch([uid], ["BODY.PEEK[]"]).get(uid, {}).get(b"BODY[]") or b""

    def add(self, message: bytes) -> None:
        with self._as_failures():
            self._client.append(self._drafts_folder, message, flags=[b"\\Draft", b"\\Seen"])

    def remove(self, drafts: list[Stored]) -> None:
        """A server that cannot purge these alone is left to do it later."""
        with self._as_failures():
            for uids in _batches([draft.uid for draft in drafts]):
                self._client.delete_messages(uids, silent=True)
                if self._client.has_capability("UIDPLUS"):
                    self._client.uid_expunge(uids)

    def _headers(self, uids: list[int]) -> Iterator[Stored]:
        for batch in _batches(uids):
            for uid, parts in self._client.fetch(batch, ["INTERNALDATE", _HEADERS]).items():
                if raw := next((value for name, value in parts.items() if name.startswith(b"BODY[")), None):
                    yield _stored(uid, raw, parts[b"INTERNALDATE"].date())

    @contextmanager
    def _as_failures(
        self,
        loss: str = "dropped the connection",
        advice: str = _AGAIN,
        refusal: str = "refused a request",
        refusal_advice: str = _AGAIN,
    ) -> Iterator[None]:
        """With no cause chained to them, since the library's may quote the password."""
        try:
            yield
        except ssl.SSLCertVerificationError as error:
            cause = f"The certificate of {self.host} is not trusted: {error.verify_message}. No password was sent."
            raise MailboxError(
                cause, "Check the host. For a private authority, name its file in SSL_CERT_FILE."
            ) from None
        except (OSError, IMAP4.error, UnicodeError) as error:
            said = str(getattr(error, "strerror", None) or error).replace(self._password, "[password]")
            said = excerpt(re.sub(r"""^b(['"])(.*)\1$""", r"\2", said), 200)  # the library prints a reply as bytes
            if "OVERQUOTA" in said or "quota" in said.lower():
                loss, advice = "says that the mailbox is full", f"Make room in it. {_AGAIN}"
            elif isinstance(error, IMAP4.error) and not isinstance(error, IMAP4.abort) and "EOF" not in said:
                loss, advice = refusal, refusal_advice
            elif getattr(error, "reason", "") == "WRONG_VERSION_NUMBER":
                loss, advice = "does not speak TLS on that port", "Name its port for IMAP over TLS, usually 993."
            raise MailboxError(f"{self.host} {loss} ({said}).", advice) from None


def _account(settings: Settings) -> tuple[str, int, str, str]:
    for name in (IMAP_URL, IMAP_PASSWORD):
        if name in settings.file and name not in settings.shell and not settings.trusts_file:
            cause = f"./.env sets {name}, which decides whose mailbox gets your letters."
            raise UsageError(cause, "If the file is yours, trust it with --env-file .env")
    url, password = settings.lookup(IMAP_URL), settings.lookup(IMAP_PASSWORD)
    if not url or not password:
        raise UsageError(f"--mailbox needs {IMAP_URL} and {IMAP_PASSWORD}.", "" if url else _EXAMPLE)
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.password is not None:
            raise UsageError(f"{IMAP_URL} holds a password.", f"Put that in {IMAP_PASSWORD} instead.")
        if parts.scheme == "imaps" and parts.hostname and parts.username and parts.port != 0 and len(parts.path) < 2:
            return parts.hostname, parts.port or 993, unquote(parts.username), password
    raise UsageError(f"{IMAP_URL} is not an address for IMAP over TLS.", _EXAMPLE)


def _folders(folders: list[Any], flag: bytes, *names: str) -> list[str]:
    """By their flag, since names are translated. Some servers flag none."""
    flagged = [name for flags, _, name in folders if flag in map(bytes.lower, flags)]
    return flagged or [name for *_, name in folders if str(name).lower().removeprefix("inbox").lstrip("./") in names]


def _batches(uids: list[int]) -> list[list[int]]:
    return [uids[start : start + _BATCH] for start in range(0, len(uids), _BATCH)]


def _stored(uid: int, raw: bytes, arrived: date) -> Stored:
    headers = message_from_bytes(raw)
    with suppress(ValueError, OverflowError):
        arrived = parsedate_to_datetime(str(headers["Date"])).date()
    subject, addresses = "", []
    with suppress(ValueError, LookupError, RecursionError):  # what cannot be parsed is not ours
        subject = str(message_from_bytes(raw, policy=policy.default)["Subject"])
        addresses = getaddresses([str(headers[name]) for name in ("To", "Cc") if name in headers])
    envelope = mail.Envelope.of(subject, [address for _, address in addresses])
    return Stored(uid, arrived, mail.token_in(headers), str(headers.get(mail.SEAL_HEADER, "")).strip(), envelope)
