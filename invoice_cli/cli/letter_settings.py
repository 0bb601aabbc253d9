"""The `[letters]` and `[interest]` tables of `invoice.toml`."""

from os.path import expanduser
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import asdict, replace

from invoice_cli.errors import UsageError, did_you_mean
from invoice_cli.language.letterhead import Letterhead, LetterSettings
from invoice_cli.ledger.interest_terms import InterestSettings
from invoice_cli.text import read_small_file

T = TypeVar("T")
_TEMPLATE_BYTES = 64_000


def read_letterhead(settings_file: Path | None) -> Letterhead:
    if settings_file is None:
        return Letterhead()
    table = _read_table(settings_file, "letters", LetterSettings)
    return replace(
        Letterhead(**asdict(table)),
        interest=_read_table(settings_file, "interest", InterestSettings),
        attachments=table.attachments and str(settings_file.parent / expanduser(table.attachments)),  # noqa: PTH111
        template_text=_read_template(settings_file.parent / table.template) if table.template else "",
    )


def _read_table(settings_file: Path, name: str, kind: type[T]) -> T:
    from invoice_cli.reading.settings_file import read_settings

    try:
        return msgspec.convert(read_settings(settings_file).document.get(name, {}), kind)
    except ValueError as error:
        problem = str(error).replace("- at `$.", "for `")
        raise UsageError(f"{settings_file.name}, [{name}]: {problem}.", "Correct it there.") from None


def _read_template(path: Path) -> str:
    from invoice_cli.language.letter import PLACEHOLDERS, placeholders_in

    advice = "Correct it, or `template` in invoice.toml."
    text = read_small_file(path, _TEMPLATE_BYTES, advice).replace("\r\n", "\n")
    used = placeholders_in(text)
    if unknown := [name for name in used if name not in PLACEHOLDERS]:
        cause = f"The template {path.name} has ${unknown[0]}, which stands for nothing."
        raise UsageError(cause, did_you_mean(unknown[0], PLACEHOLDERS))
    if not {"invoices", "total", "total_line"} & set(used):
        raise UsageError(f"The template {path.name} does not say what is owed.", "Add $invoices or $total to it.")
    return text
