"""A letter as a draft that a mail program opens ready to edit, and the marks by which it is known again."""

import os
import re
from base64 import b64encode
from collections.abc import Collection
from email.header import Header
from email.message import Message
from email.policy import compat32
from email.utils import formataddr
from hashlib import blake2b
from quopri import encodestring
from typing import NamedTuple

from invoice_cli.language.letterhead import Letterhead, addresses_in
from invoice_cli.text import printable

TOKEN_HEADER, SEAL_HEADER = "X-Invoice-Draft", "X-Invoice-Seal"
_LONGEST_LINE = 998
# The older email API is several times quicker, and it never decodes what a user's text seems to encode.
_POLICY = compat32.clone(linesep="\r\n")


def draft(
    subject: str, body: str, to: list[str], letterhead: Letterhead, token: str, copies: Collection[tuple[str, bytes]]
) -> bytes:
    """The same arguments give the same bytes. It has no date until it is sent.

    The library writes the headers alone, since it would take a body or a file a line at a time.
    """
    own = addresses_in(letterhead.email)
    is_plain = subject.isascii() and subject.isprintable() and "=?" not in subject
    headers = {
        "X-Unsent": "1",
        TOKEN_HEADER: token,
        "Message-ID": f"<invoice.{token}@{own[0].partition('@')[2]}>" if own else "",
        "From": formataddr((" ".join(letterhead.sender.split()), own[0])) if own else "",
        "To": ", ".join(to),
        "Cc": ", ".join(letterhead.copied_to()),
        "Subject": subject if is_plain else Header(subject, "utf-8", header_name="Subject").encode(),
    }
    if not copies:
        return _head(headers) + _text(body)
    headers |= {"MIME-Version": "1.0", "Content-Type": f'multipart/mixed; boundary="=_{token}"'}
    parts, boundary = [_text(body), *(_attachment(*copy) for copy in copies)], f"\r\n--=_{token}".encode()
    return _head(headers) + b"".join(boundary + b"\r\n" + part for part in parts) + boundary + b"--\r\n"


def _head(headers: dict[str, str]) -> bytes:
    lines = []
    for name, value in headers.items():
        if value:
            is_short = len(name + value) < 76 and value.isprintable()  # folding is slow
            lines.append(f"{name}: {value}\r\n" if is_short else _POLICY.fold(name, value))
    return "".join(lines).encode()


def _text(body: str) -> bytes:
    """Plain text is easier to read, but mail allows no line of over 998 bytes."""
    encoding, lines = "7bit" if body.isascii() else "8bit", f"{body}\n".encode().splitlines()
    if max(map(len, lines)) > _LONGEST_LINE:
        encoding, lines = "quoted-printable", encodestring(b"\n".join(lines)).splitlines()
    kind = {"MIME-Version": "1.0", "Content-Type": 'text/plain; charset="utf-8"', "Content-Transfer-Encoding": encoding}
    return b"\r\n".join([_head(kind), *lines, b""])


def _attachment(name: str, content: bytes) -> bytes:
    part = Message(_POLICY)
    part["Content-Type"], part["Content-Transfer-Encoding"] = "application/pdf", "base64"
    part.add_header("Content-Disposition", "attachment", filename=" ".join(printable(name).split()))
    return b"\r\n".join([_head(dict(part.items())), *re.findall(b".{1,76}", b64encode(content))])


def seal_of(mark: str, name: str, message: bytes) -> str:
    """Shows a draft to be this log's, and unedited. It covers the name, since a copy that the user saved is theirs."""
    return blake2b(os.fsencode(name) + b"\0" + message, key=mark.encode(), digest_size=16).hexdigest()


def sealed(mark: str, name: str, message: bytes) -> bytes:
    return f"{SEAL_HEADER}: {seal_of(mark, name, message)}\r\n".encode() + message


def unsealed(mark: str, name: str, content: bytes) -> bytes | None:
    """None unless its seal is whole."""
    message = content.partition(b"\r\n")[2]
    return message if sealed(mark, name, message) == content else None


def token_in(headers: Message) -> str:
    own_id = re.search(r"<invoice\.(\w+)@", str(headers.get("Message-ID", "")))
    return str(headers.get(TOKEN_HEADER, "")).strip() or (own_id[1] if own_id else "")


class Envelope(NamedTuple):
    """Digests of what is left of a draft once a mail program gives it its own headers."""

    subject: str
    recipients: list[str]

    @classmethod
    def of(cls, subject: str, addresses: list[str]) -> "Envelope":
        return cls(_digest(subject), list(map(_digest, addresses)))

    @classmethod
    def from_log(cls, stored: str) -> "Envelope":
        subject, *addresses = stored.split(" ")
        return cls(subject, addresses)

    def for_log(self) -> str:
        return " ".join([self.subject, *self.recipients])


def _digest(text: str) -> str:
    return blake2b(printable("".join(text.lower().split())).encode(), digest_size=8).hexdigest()
