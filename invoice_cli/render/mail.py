"""A letter as a draft that a mail program opens ready to edit."""

import re
from collections.abc import Collection
from email.charset import QP, Charset
from email.header import Header
from email.message import Message
from email.policy import compat32
from email.utils import formataddr

from invoice_cli.language.letterhead import Letterhead
from invoice_cli.render.files import file_stem

_is_address = re.compile(r"[A-Za-z0-9_][A-Za-z0-9._%+'&-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+").fullmatch
_LONGEST_LINE = 998
# The older email API is several times quicker, and it never decodes what a user's text seems to encode.
_POLICY = compat32.clone(linesep="\r\n")


def addresses_in(text: str | None) -> list[str]:
    """Only plain addresses on the first line, so that nothing in a cell can become another header."""
    first_line = next(iter((text or "").strip().splitlines()), "")
    found = [word.removeprefix("mailto:") for word in re.split(r"[\s,;/<>()]+", first_line)]
    return list(dict.fromkeys(filter(_is_address, found)))


def draft(subject: str, body: str, recipients: list[str], letterhead: Letterhead) -> bytes:
    utf8 = Charset("utf-8")
    # Plain text is easier to read and quicker to write, but mail allows no line of over 998 bytes.
    utf8.body_encoding = QP if max(map(len, body.encode().splitlines()), default=0) > _LONGEST_LINE else None  # type: ignore[assignment]
    message = Message(_POLICY)
    message["X-Unsent"] = "1"
    if own := addresses_in(letterhead.email):
        message["From"] = formataddr((" ".join(letterhead.sender.split()), own[0]))
    if recipients:
        message["To"] = ", ".join(recipients)
    is_plain = subject.isascii() and subject.isprintable() and "=?" not in subject
    message["Subject"] = subject if is_plain else Header(subject, "utf-8", header_name="Subject").encode()
    message.set_payload(body + "\n", utf8)
    return message.as_bytes()


def file_name(customer: str, taken: Collection[str]) -> str:
    stem = file_stem(customer)
    name, count = f"{stem}.eml", 1
    while name in taken:
        count += 1
        name = f"{stem}-{count}.eml"
    return name
