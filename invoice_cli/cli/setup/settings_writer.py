"""Saves invoice.toml, keeping whatever else the user has written in it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import Struct

from invoice_cli.errors import Failure, UsageError
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.doubts import Choice, Doubt
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.settings_file import VERSION, read_text
from invoice_cli.render.files import write_files
from invoice_cli.text import printable

_OPENING = "# How `invoice` reads the books in this folder. Edit it, or run `invoice setup` again.\n"
_LETTERS = """
# Your side of reminders and statements. Take the # off what you want to use.
# [letters]
# sender = "Your Firm Ltd"
# email = "accounts@example.com"
# address = "1 High Street, Yourtown"
# signature = "Accounts, Your Firm Ltd"
# payment_details = "IBAN ..."
# language = "en"
# pay_within_days = 10
# template = "reminder.txt"
#
# [letters.languages]
# "A Customer SL" = "es"
"""
_COMMENTS = {
    "data": "files or folders",
    "bank": "statements: files, folders or patterns",
    "sheets": "the only sheets to read",
    "currency": "of amounts that name none",
    "date_order": "how to read 03/04/2026",
    "decimal": "how to read 1.234",
    "encoding": "of text files",
    "terms": "days to pay, where the books give no due date",
    "payments": "a payments table is `all` of them, or `extra`",
    "without": "fields that no column fills, in a table with no reading yet",
    "columns": "header = field, or ignore, in a table with no reading yet",
    "statuses": "your word = its meaning",
    "answers": "a * stands for any text",
    "letters": "your side of reminders and statements",
}
_DRAFT = "#? "


class Contents(Struct):
    data: Sequence[Path]
    bank: Sequence[Path]
    choices: Choices
    readings: Sequence[Reading] | None  # None leaves the file's own, and its version
    letters: Mapping[str, str] = {}
    doubts: Sequence[Doubt] = ()
    unconfirmed: Sequence[Reading] = ()  # these are only written as comments


def save_settings(path: Path, contents: Contents) -> None:
    earlier = read_text(path) if path.exists() else _OPENING + _LETTERS
    lines = earlier.replace("\r\n", "\n").split("\n")
    kept = "".join(f"{line}\n" for line in lines if not line.startswith(_DRAFT.strip()))
    # The example stays last, or taking its # off would draw the settings below it into [letters].
    example = _LETTERS if _LETTERS in kept and not contents.letters else ""
    document = tomlkit.parse(kept.replace(_LETTERS, "").rstrip() + "\n")
    document["version"] = document.get("version", VERSION) if contents.readings is None else VERSION
    for name in _COMMENTS:
        value = getattr(contents if name in ("data", "bank", "letters") else contents.choices, name)
        if name in ("data", "bank"):
            value = [_from_folder(item, path.parent) for item in value]
        if value or name != "letters":
            _set(document, name, list(value) if isinstance(value, tuple) else value)
    if contents.readings is not None:
        _set_tables(document, contents.readings)
    _write(path.resolve(), tomlkit.dumps(document).rstrip() + "\n" + example + _draft(contents))


def _from_folder(item: Path, folder: Path) -> str:
    return item.as_posix() if item.is_absolute() else Path(os.path.relpath(item, folder)).as_posix()


def _set(document: tomlkit.TOMLDocument, name: str, value: Any) -> None:
    """Only what has changed is touched, so the user's comments stay where they are."""
    if value in (None, [], {}):
        if document.get(name):
            del document[name]
    elif name not in document:
        document[name] = tomlkit.item(value).comment(_COMMENTS[name])
    elif isinstance(value, dict):
        for subject in document[name].keys() - value.keys() if name != "letters" else ():
            del document[name][subject]
        for subject, answer in value.items():
            if document[name].get(subject) != answer:
                document[name][subject] = answer
    elif document[name] != value:
        document[name] = value


def _set_tables(document: tomlkit.TOMLDocument, readings: Sequence[Reading]) -> None:
    """An entry that has not changed stays as it was written."""
    written = {
        repr(entry.unwrap()): entry for entry in document.get("tables", ()) if isinstance(entry, tomlkit.items.Table)
    }
    tables = tomlkit.aot()
    for entry in map(Reading.as_entry, readings):
        same = next((table for table in written.values() if table.unwrap() == entry), None)
        tables.append(_as_table(entry) if same is None else same)
    document.pop("tables", None)
    if readings:
        document["tables"] = tables


def _as_table(entry: dict[str, Any]) -> tomlkit.items.Table:
    def inline(values: dict[str, Any]) -> tomlkit.items.InlineTable:
        table = tomlkit.inline_table()
        table.update(values)
        return table

    table = tomlkit.table()
    for name, value in sorted(entry.items(), key=lambda item: item[0] in ("columns", "words")):
        if name == "words":
            value = {header: inline(words) for header, words in value.items()}
        table[name] = inline(value) if name in ("series", "minor_digits") else value
    return table


def _draft(contents: Contents) -> str:
    lines = []
    for doubt in contents.doubts:
        lines.append(f"Unsettled: {doubt}")
        lines += [f"    {_as_setting(choice)}  ({choice.label})" for choice in doubt.choices]
    if contents.unconfirmed:
        document = tomlkit.document()
        _set_tables(document, contents.unconfirmed)
        lines += ["A model's reading, not confirmed:", *filter(None, tomlkit.dumps(document).split("\n"))]
    return "".join(f"\n{_DRAFT}{' '.join(printable(line).splitlines())}" for line in lines) + "\n" * bool(lines)


def _as_setting(choice: Choice) -> str:
    if choice.name is None:
        return f"at the top: {tomlkit.dumps({choice.option.replace('-', '_'): choice.value}).strip()}"
    if choice.option == "column" and not choice.value:
        return f"at the top: {tomlkit.dumps({'without': [choice.name]}).strip()}"
    if choice.option == "bank-column":
        return f"in its [[tables]] entry: {tomlkit.dumps({choice.name: choice.value}).strip()}"
    table = {"column": "columns", "status": "statuses", "answer": "answers"}[choice.option]
    pair = {choice.value: choice.name} if choice.option == "column" else {choice.name: choice.value}
    return f"under [{table}]: {tomlkit.dumps(pair).strip()}"


def _write(path: Path, text: str) -> None:
    mode = path.stat().st_mode if path.exists() else None
    try:
        write_files(path.parent, {path.name: text.encode(errors="replace")}, "")
    except Failure as failure:
        raise UsageError(f"{path.name} cannot be saved.", failure.cause) from None
    if mode is not None:
        path.chmod(mode)
