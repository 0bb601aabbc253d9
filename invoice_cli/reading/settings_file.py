"""invoice.toml: where the books are and how they are read. It never holds a key, a provider or a URL."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.reading.choices import SINGLE_OPTIONS, Choices
from invoice_cli.reading.reading import Reading, from_entry
from invoice_cli.reading.source import is_possible_path
from invoice_cli.text import excerpt, read_small_file

VERSION = 2
_PATHS = ("data", "bank")
_LISTS = (*_PATHS, "sheets", "without")
_TABLES = ("columns", "statuses", "answers")
_SINGLES = {option.replace("-", "_"): option for option in SINGLE_OPTIONS}
_OF_LETTERS = ("letters", "interest")  # read by whatever writes them
_KEYS = ("version", *_LISTS, *_SINGLES, *_TABLES, "tables", *_OF_LETTERS)


class Saved(Struct, frozen=True):
    paths: tuple[Path, ...] = ()
    choices: Choices = Choices()
    bank: tuple[Path, ...] = ()  # files, folders or patterns
    document: dict[str, Any] = {}  # as it was parsed
    readings: tuple[Reading, ...] = ()


def read_text(path: Path) -> str:
    return read_small_file(path, 2**22)


def read_settings(path: Path) -> Saved:
    return _parsed(path, read_text(path))


@lru_cache(maxsize=1)
def _parsed(path: Path, text: str) -> Saved:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = "Put text in quotation marks, and a Windows path in single ones."
        raise UsageError(f"{path} is not valid TOML: {error}.", advice) from None
    if document.get("version", VERSION) not in (1, VERSION):
        raise UsageError(
            f"{path} has version {excerpt(str(document['version']))}, and this reads {VERSION}.", "Upgrade invoice."
        )
    choices = Choices()
    for name, value in document.items():
        try:
            choices = _with_setting(choices, name, value)
        except ValueError as error:
            raise UsageError(f"{path}: {excerpt(name)} cannot be used.", str(error)) from None
    # Paths are from the file's own folder, so that the folder can be moved.
    data, bank = (tuple(path.parent / _expanded(text) for text in _texts(document.get(name, []))) for name in _PATHS)
    entries = document.get("tables", [])
    readings = [_reading(path, entry) for entry in (entries if isinstance(entries, list) else [None])]
    return Saved(data, choices, bank, document, tuple(readings))


def _reading(path: Path, entry: Any) -> Reading:
    try:
        reading = from_entry(entry)
        if not reading.name:
            raise ValueError('Give it a name, such as "books.xlsx/Sheet1".')
    except ValueError as error:
        name = excerpt(str(entry.get("name", ""))) if isinstance(entry, dict) else ""
        raise UsageError(f"{path}: [[tables]] {name} cannot be used.".replace("  ", " "), str(error)) from None
    return reading if reading.role or reading.draft else replace(reading, role="invoices")


def _expanded(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        return Path(text)


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    if not all(type(item) in (str, int) and item != "" for item in values):
        raise ValueError("Give text in quotation marks.")
    return list(map(str, values))


def _with_setting(choices: Choices, name: str, value: Any) -> Choices:
    if name not in _KEYS:
        raise ValueError(did_you_mean(name, _KEYS))
    if name in _TABLES and not isinstance(value, dict):
        raise ValueError(f"Write it as a table, under [{name}].")
    for option in _as_options(name, value):
        choices = choices.with_option(*option)
    return choices


def _as_options(name: str, value: Any) -> list[tuple[str, str, str | None]]:
    """Each setting stands for a flag."""
    if name in _SINGLES:
        return [(_SINGLES[name], text, None) for text in _texts([value])]
    if name in _LISTS:
        texts = _texts(value)
        if name in _PATHS and not all(map(is_possible_path, texts)):
            raise ValueError("It holds a path that no file can have.")
        sheets = [("sheet", text, None) for text in texts if name == "sheets"]
        return [*sheets, *(("column", "", text) for text in texts if name == "without")]
    if name == "columns":
        return [("column", header, text) for header, meaning in value.items() for text in _texts([meaning])]
    if name in _TABLES:
        option = "status" if name == "statuses" else "answer"
        return [(option, text, subject) for subject, answer in value.items() for text in _texts([answer])]
    return []
