"""Which files the books are."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.reading.choices import Choices

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the sample inside the package; a checkout has it one level up.
SAMPLE = (_PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent) / "data" / "invoices.json"
# An .xls or .numbers file cannot be read, but may hold books, so it has to be asked about.
_TABLE_SUFFIXES = set(".csv .tsv .txt .json .jsonl .ndjson .xlsx .xlsm .ods .xls .xlsb .numbers".split())
_SLOW_BYTES = 500_000  # well under what any format loads in a second


@dataclass(frozen=True)
class Source:
    """Files or folders, and what the user has settled about them."""

    paths: tuple[Path, ...] = (SAMPLE,)
    choices: Choices = field(default_factory=Choices)
    # Those given just now, where one that the books lack is a slip. A saved one may be for another month's file.
    named_headers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return ", ".join(map(str, self.paths))

    @property
    def is_sample(self) -> bool:
        return [path.resolve() for path in self.paths] == [SAMPLE.resolve()]

    @property
    def is_slow(self) -> bool:
        """Whether reading may take long enough to show a spinner. A pipe may; a missing file fails at once."""
        files = self.files()
        if not all(file.exists() for file in files):
            return False
        return not all(file.is_file() for file in files) or sum(file.stat().st_size for file in files) > _SLOW_BYTES

    def files(self) -> list[Path]:
        """Each file once, with a folder's in order of name."""
        found: dict[Path, Path] = {}
        for path in self.paths:
            for file in _files_under(path) if path.is_dir() else [path]:
                found.setdefault(file.resolve(), file)
        return list(found.values())

    def stamp(self) -> tuple[object, ...]:
        """Differs once a file has changed, come or gone. A pipe can be read only once, so it never does."""
        return tuple(map(_stamp, self.files()))


def may_hold_tables(path: Path) -> bool:
    return path.suffix.lower() in _TABLE_SUFFIXES


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise DataError(f"{error.filename}: {error.strerror}.", "Name the files themselves with --data.")

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        # A spreadsheet keeps a lock file beside each workbook that it has open.
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        files += filter(may_hold_tables, paths)
        if len(files) > limits.FOLDER_FILES:
            raise DataError(f"{folder}: the folder has over {limits.FOLDER_FILES:,} data files.", "Name a smaller one.")
    if not files:
        raise DataError(f"{folder}: the folder has no CSV, XLSX, ODS or JSON file.", "Name your books with --data.")
    return files


def _stamp(path: Path) -> tuple[object, ...]:
    if not path.is_file():
        return path, path.exists()
    status = path.stat()
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
