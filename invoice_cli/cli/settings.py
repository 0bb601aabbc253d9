"""Flags, the shell and `.env`, looked up in that order."""

import io
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from invoice_cli.errors import UsageError
from invoice_cli.text import excerpt, read_small_file

T = TypeVar("T")
N = TypeVar("N", int, float)
IMAP_URL, IMAP_PASSWORD = "INVOICE_CLI_IMAP_URL", "INVOICE_CLI_IMAP_PASSWORD"
_OUR_VARIABLE = r"INVOICE_CLI_\w+|\w+_API_KEY|\w+_BASE_URL|GOOGLE_GENAI_USE_\w+"


class Settings:
    """A `.env` is only ever looked up by name here. It is never expanded or copied into the environment."""

    def __init__(self, flags: Mapping[str, Any]) -> None:
        self.flags = flags
        self.trusts_file = flags.get("env_file") is not None
        if flags.get("env_file") == "":
            raise UsageError("--env-file has no value.")
        self.shell = _filled(os.environ)
        self.file = _read_env_file(Path(flags.get("env_file") or ".env"), required=self.trusts_file)

    def keys(self) -> list[str]:
        layers, endings = (self.shell, self.file), ("_API_KEY", IMAP_PASSWORD)
        return [value for layer in layers for name, value in layer.items() if name.endswith(endings)]

    def lookup(self, *names: str) -> str | None:
        for layer in (self.shell, self.file):
            for name in names:
                if name in layer:
                    return layer[name]
        return None

    def get(self, option: str, parse: Callable[[str], T]) -> T | None:
        flag, variable = self.flags.get(option), f"INVOICE_CLI_{option.upper()}"
        text = self.lookup(variable) if flag is None else flag.strip()
        if text is None:
            return None
        origin = variable if flag is None else f"--{option.replace('_', '-')}"
        if not text:
            raise UsageError(f"{origin} has no value.")
        try:
            return parse(text)
        except ValueError as error:
            raise UsageError(f"{origin} cannot be {excerpt(text)!r}.", str(error)) from None


def _filled(variables: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value.strip() for name, value in variables.items() if value and value.strip()}


def _read_env_file(path: Path, *, required: bool) -> dict[str, str]:
    if not required and not path.is_file():
        return {}
    from dotenv.parser import parse_stream

    lines = list(parse_stream(io.StringIO(read_small_file(path, 2**20), newline=None)))
    for line in lines:
        # The file may serve other programs too, so only a broken setting of ours is an error.
        if line.error and (name := re.search(_OUR_VARIABLE, line.original.string)):
            raise UsageError(f"{path} cannot be read at {name[0]}.", "Look for a quotation mark that is not closed.")
    return _filled({line.key: line.value for line in lines if line.key})


def number_between(kind: type[N], low: N, high: N) -> Callable[[str], N]:
    def parse(text: str) -> N:
        with suppress(ValueError):
            if low <= kind(text) <= high:
                return kind(text)
        raise ValueError(f"Give a number from {low} to {high}.")

    return parse
