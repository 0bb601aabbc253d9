"""The two streams. Everything printed passes through here, so no key or escape sequence gets out."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from invoice_cli.errors import Failure, InternalError
from invoice_cli.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

# Shorter "keys" are placeholders for a local server, and hiding them would eat ordinary words.
_SHORTEST_KEY = 8
_keys: set[str] = set()


class _ForgivingStream(io.TextIOWrapper):
    """Drops what cannot be written, so that a full or closed stderr costs the trace and not the answer."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


def prepare() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED a short write passes for a whole one. A buffer writes the rest or raises.
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(sys.stdout.buffer), sys.stdout.encoding)
    if sys.stderr is sys.__stderr__ and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr = _ForgivingStream(sys.stderr.buffer, sys.stderr.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def hide(keys: Iterable[str]) -> None:
    _keys.update(key for key in keys if len(key) >= _SHORTEST_KEY)


def safe(text: str) -> str:
    for key in sorted(_keys, key=len, reverse=True):
        text = text.replace(key, "[key]")
    return printable(text)


def cell(text: str, style: str = "") -> "Text":
    """Someone's text on one line, where rich will not read it as markup."""
    from rich.text import Text

    return Text(safe(text).replace("\n", "\\n").replace("\t", " "), style)


def write(text: str, *, end: str = "\n") -> bool:
    """The result, on stdout. False once nobody is reading, as after `| head`."""
    try:
        sys.stdout.write(safe(text) + end)
        sys.stdout.flush()
    except BrokenPipeError:
        return False
    except OSError as error:
        with suppress(OSError):
            sys.stdout.close()  # drops what is still in its buffer
        sys.stdout = io.StringIO()  # so that reporting this does not fail in the same way
        raise InternalError(f"The output cannot be written: {error.strerror}.") from error
    return True


def write_json(value: object) -> bool:
    """In ASCII, and on one line unless a person is reading. What JSON has no type for is given as its text."""
    import msgspec

    indent = 2 if sys.stdout.isatty() else 0
    try:
        text = msgspec.json.format(msgspec.json.encode(value, enc_hook=str), indent=indent).decode()
    except UnicodeEncodeError:  # a word or a file's name that is not valid text, which only the slow encoder takes
        text = json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=indent or None)
    return write(text if text.isascii() else re.sub(r"[^\0-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text))


def reply_to(prompt: str) -> str | None:
    """None once the input has ended."""
    write(prompt, end="")
    line = sys.stdin.readline()
    write("")
    return line.strip() if line else None


@cache
def console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False)


def note(*parts: tuple[str, str]) -> None:
    """One line on stderr, from pieces of text and their styles."""
    console().print(*(cell(text, style) for text, style in parts), sep="")


def warn(message: str) -> None:
    _say("note: ", "yellow", message)


def fail(failure: Failure) -> None:
    if failure.__cause__ and os.environ.get("INVOICE_CLI_DEBUG"):
        from traceback import format_exception

        print(safe("".join(format_exception(failure.__cause__))), file=sys.stderr)
    _say("error: ", "bold red", failure.cause)
    for line in failure.details:
        _say("", "", line)
    if failure.advice:
        _say("", "", failure.advice)


def spinner(text: str, *, shown: bool = True) -> AbstractContextManager[object]:
    if not shown or not sys.stderr.isatty():
        return nullcontext()
    return console().status(cell(text), spinner="dots" if console().encoding.startswith("utf") else "line")


def _say(label: str, style: str, message: str) -> None:
    if sys.stderr.isatty():
        note((label, style), (message, ""))
    else:  # a script does not wait for rich to load
        print(label + safe(message).replace("\n", "\\n"), file=sys.stderr, flush=True)
