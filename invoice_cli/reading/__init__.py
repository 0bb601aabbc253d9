"""A file, read into a ledger. Nothing here ever opens one for writing."""

import os
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.native import decode_store
from invoice_cli.reading.rules import finish

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the sample inside the package; a checkout has it one level up.
SAMPLE = (_PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent) / "data" / "invoices.json"


@dataclass(frozen=True)
class Source:
    """A file and what the user has settled about it."""

    path: Path = SAMPLE
    currency: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    sheet: str | None = None

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def is_sample(self) -> bool:
        return self.path.resolve() == SAMPLE.resolve()

    @property
    def is_slow(self) -> bool:
        """Whether reading may take long enough to show a spinner."""
        return not self.path.is_file() or self.path.stat().st_size > 500_000

    def stamp(self) -> tuple[int, ...] | None:
        """Differs once the file has changed. A pipe can be read only once, so it never does."""
        if not self.path.is_file():
            return () if self.path.exists() else None
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def load(source: Source) -> Ledger:
    try:
        raw, modified = _read(source.path)
        ledger = None if source.columns else decode_store(raw)
        if ledger is None:
            from invoice_cli.reading.any_format import read_any_format

            ledger = read_any_format(raw, source)
        finish(ledger, source.currency)
    except DataError as error:
        raise DataError(f"{source.path}: {error.cause}", error.advice) from error
    ledger.file_name, ledger.modified = source.path.name, modified
    return ledger


def _read(path: Path) -> tuple[bytes, date]:
    try:
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            # A pipe reports no size, so the read itself has to stop at the limit.
            raw = b"" if status.st_size > limits.FILE_BYTES else file.read(status.st_size or limits.FILE_BYTES + 1)
    except OSError as error:
        raise DataError(f"{error.strerror}.", "Name your invoice file with --data.") from error
    if max(status.st_size, len(raw)) > limits.FILE_BYTES:
        raise DataError(f"the file is over {limits.FILE_BYTES >> 20} MB.", "Export a shorter period.")
    return raw, date.fromtimestamp(status.st_mtime)
