"""Text handling shared by every layer: decoding, comparing, and making it harmless."""

import json
import re
import sys
import unicodedata
from contextlib import nullcontext
from pathlib import Path

from invoice_cli.errors import UsageError

_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
# Controls other than tab and newline, direction marks, line separators and lone surrogates.
_UNSAFE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_SAFE_ASCII = b"\t\n" + bytes(range(32, 127))


def decode(raw: bytes, encoding: str | None = None) -> str:
    """Raises ValueError for bytes that are not in `encoding` or, with none, in UTF-8, UTF-16 or Windows-1252."""
    if encoding:
        return raw.decode(encoding).removeprefix("\ufeff")
    from charset_normalizer import from_bytes

    # With one character to judge the language by, valid UTF-8 is never taken for something else.
    match = from_bytes(
        raw, steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise ValueError("unknown encoding")
    return str(match)


def text_encoding(name: str) -> str:
    """The name, if `decode` can take it. Raises ValueError with advice."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("Give the name of an encoding, such as cp1250 or shift_jis.") from None
    return name


def read_small_file(path: Path | None, most_bytes: int, advice: str = "") -> str:
    """With no path, stdin. One that is too large is refused, and never cut."""
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
            raw = file.read(most_bytes + 1)
        if len(raw) <= most_bytes:
            return decode(raw)
        problem = f"it is over {most_bytes >> 20} MB" if most_bytes >> 20 else f"it is over {most_bytes // 1000} KB"
    except (OSError, ValueError) as error:
        problem = getattr(error, "strerror", "it is not text")
    raise UsageError(f"{path or 'Stdin'} cannot be read: {problem}.", advice)


def fold(text: str) -> str:
    """The text without case or accents, for comparing."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def printable(text: str) -> str:
    """Spells out whatever a terminal would act on or hide. Inside JSON the value stays the same."""
    if text.isascii() and not text.encode().translate(None, _SAFE_ASCII):  # several times faster than the search
        return text
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text)


def compact_json(value: object) -> str:
    """The form in which a model reads data. `<` is escaped so that data cannot close its own marker."""
    return printable(json.dumps(value, ensure_ascii=False, separators=(",", ":"))).replace("<", "\\u003c")


def excerpt(text: str, length: int = 60) -> str:
    text = " ".join(text[: length * 4].split())
    return text if len(text) <= length else text[: length - 3] + "..."
