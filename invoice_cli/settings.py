"""Flags, the shell and `.env`, resolved in that order into frozen values."""

import io
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.notation import is_currency_code
from invoice_cli.store import SAMPLE, Source
from invoice_cli.text import decode, excerpt

T = TypeVar("T")
N = TypeVar("N", int, float)


@dataclass(frozen=True)
class Provider:
    default_model: str
    key_variables: tuple[str, ...]
    url_variable: str


_GEMINI = Provider("gemini-3.5-flash-lite", ("GEMINI_API_KEY", "GOOGLE_API_KEY"), "GOOGLE_GEMINI_BASE_URL")
PROVIDERS = {
    "openai": Provider("gpt-6-luna", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    "gemini": _GEMINI,
    "gemini-interactions": _GEMINI,
}
_URL_VARIABLES = ("INVOICE_CLI_BASE_URL", *(provider.url_variable for provider in PROVIDERS.values()))
_WITHOUT_A_KEY = "`invoice dry-run`, `invoice tools` and `invoice run` work without one."


@dataclass(frozen=True)
class ModelSettings:
    provider: str
    model: str
    key: str | None = field(repr=False)
    base_url: str | None
    max_turns: int
    timeout: float


class Settings:
    """A `.env` is only ever looked up by name here. It is never expanded or copied into the environment."""

    def __init__(self, flags: Mapping[str, Any]) -> None:
        self._flags = flags
        self._trusted = flags.get("env_file") is not None
        if flags.get("env_file") == "":
            raise UsageError("--env-file has no value.")
        self._shell = _filled(os.environ)
        self._file = _read_env_file(Path(flags.get("env_file") or ".env"), required=self._trusted)

    def keys(self) -> list[str]:
        names = {name for provider in PROVIDERS.values() for name in provider.key_variables}
        return [layer[name] for layer in (self._shell, self._file) for name in names if name in layer]

    def source(self) -> Source:
        pairs = self._flags.get("column") or (self._get("column", str) or "").split(";")
        return Source(
            path=self._get("data", _path) or SAMPLE,
            currency=self._get("currency", _currency),
            date_order=self._get("date_order", _one_of("dmy", "mdy")),
            decimal=self._get("decimal", _one_of("point", "comma")),
            columns=_columns(pairs),
            sheet=self._get("sheet", str),
        )

    def today(self) -> date:
        return self._get("today", _date) or date.today()

    def provider(self) -> str:
        return self._named_provider() or self._configured_provider()

    def _named_provider(self) -> str | None:
        return self._get("provider", _one_of(*PROVIDERS))

    def model(self) -> ModelSettings:
        for name in () if self._trusted else _URL_VARIABLES:
            if name in self._file:
                raise UsageError(
                    f"./.env sets {name}, which would send your key and invoices to that address.",
                    "If the file is yours, trust it with --env-file .env",
                )
        name = self.provider()
        provider = PROVIDERS[name]
        key = self._lookup(*provider.key_variables)
        base_url = self._get("base_url", str) or self._lookup(provider.url_variable)
        if base_url:
            _check_url(base_url)
        elif not key:
            variables = provider.key_variables[0] if self._named_provider() else "OPENAI_API_KEY or GEMINI_API_KEY"
            raise UsageError(f"No API key: set {variables} in the shell or in ./.env.", _WITHOUT_A_KEY)
        else:
            self._refuse_detour(name)
        if key and not (key.isascii() and key.isprintable() and " " not in key):
            cause = f"{provider.key_variables[0]} holds a space or another character that no key has."
            raise UsageError(cause, "Copy the key again.")
        return ModelSettings(
            provider=name,
            model=self._get("model", str) or provider.default_model,
            key=key,
            base_url=base_url,
            max_turns=self._get("max_turns", _number(int, 1, 100)) or 6,
            timeout=self._get("timeout", _number(float, 0.01, 3600)) or 30,
        )

    def _configured_provider(self) -> str:
        for layer in (self._shell, self._file):
            with_key = [name for name, p in PROVIDERS.items() if layer.keys() & set(p.key_variables)]
            with_url = [name for name, p in PROVIDERS.items() if p.url_variable in layer]
            if with_key or with_url:
                return (with_key or with_url)[0]
        return "openai"

    def _refuse_detour(self, name: str) -> None:
        """The invoices are about to go to a provider's own host. Stop if the shell points somewhere else."""
        if self._flags.get("provider") or "INVOICE_CLI_PROVIDER" in self._shell or self._trusted:
            return
        advice = "Name the provider with --provider."
        for variable in self._shell.keys() & set(_URL_VARIABLES):
            raise UsageError(f"{variable} is set, but {name} would be used and would bypass it.", advice)
        keyed = {other for other, provider in PROVIDERS.items() if self._shell.keys() & set(provider.key_variables)}
        if keyed and name not in keyed:
            raise UsageError(
                f"./.env chooses {name} with its own key, which would bypass the key in your shell.", advice
            )

    def _lookup(self, *names: str) -> str | None:
        return next((layer[n] for layer in (self._shell, self._file) for n in names if n in layer), None)

    def _get(self, option: str, parse: Callable[[str], T]) -> T | None:
        flag, variable = self._flags.get(option), f"INVOICE_CLI_{option.upper()}"
        text = self._lookup(variable) if flag is None else flag.strip()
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

    try:
        with path.open("rb") as file:
            text = decode(file.read(2**20))
    except (OSError, ValueError) as error:
        raise UsageError(f"{path} cannot be read: {getattr(error, 'strerror', 'it is not text')}.") from None
    lines = list(parse_stream(io.StringIO(text, newline=None)))
    for line in lines:
        # The file may serve other programs too, so only a broken setting of ours is an error.
        if line.error and (name := re.search(r"INVOICE_CLI_\w+|\w+_API_KEY|\w+_BASE_URL", line.original.string)):
            raise UsageError(f"{path} cannot be read at {name[0]}.", "Look for a quotation mark that is not closed.")
    return _filled({line.key: line.value for line in lines if line.key})


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(did_you_mean(text, choices))
        return text.lower()

    return parse


def _number(kind: type[N], low: N, high: N) -> Callable[[str], N]:
    def parse(text: str) -> N:
        with suppress(ValueError):
            if low <= kind(text) <= high:
                return kind(text)
        raise ValueError(f"Give a number from {low} to {high}.")

    return parse


def _path(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise ValueError("There is no such home folder.") from None


def _currency(text: str) -> str:
    if not is_currency_code(text.upper()):
        raise ValueError("Give a code such as EUR.")
    return text.upper()


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError("Write it as 2026-12-31.") from None


def _columns(pairs: list[str]) -> dict[str, str]:
    """Any number of columns can be ignored; their headers are kept one to a line."""
    columns: dict[str, str] = {}
    for pair in filter(str.strip, pairs):
        name, equals, header = (part.strip() for part in pair.partition("="))
        if not equals:
            raise UsageError(f"--column cannot be {excerpt(pair)!r}.", 'Write it as --column "total=Amount".')
        name = name.lower()
        columns[name] = f"{columns.get(name, '')}\n{header}" if name == "ignore" else header
    return columns


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("The base URL is not a web address.", "Write it as http://127.0.0.1:8080/v1")
