"""Which files the books are."""

import errno
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.downloads import numbered

if TYPE_CHECKING:
    from invoice_cli.reading.reading import Reading

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the sample inside the package; a checkout has it one level up.
SAMPLE = (_PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent) / "data" / "invoices.json"
# A .numbers file cannot be read, but may hold books, so it has to be asked about.
_TABLE_SUFFIXES = set(".csv .tsv .txt .json .jsonl .ndjson .xlsx .xlsm .ods .xls .xlsb .numbers".split())
_STATEMENT_SUFFIXES = set(".xml .ofx .qfx .qif .sta .mt940 .940 .swi .n43 .q43 .aeb .cod .zip".split())
_SLOW_BYTES = 500_000  # well under what any format loads in a second


class Source(Struct, frozen=True):
    """Files or folders, and what the user has settled about them."""

    paths: tuple[Path, ...] = (SAMPLE,)
    choices: Choices = Choices()  # invoice.toml's settings, with the flags laid over them
    flags: Choices = Choices()  # the flags alone, since only they overrule a saved reading
    readings: "tuple[Reading, ...]" = ()
    drafts: "tuple[Reading, ...]" = ()  # what has been said of tables whose reading is not yet confirmed
    bank: tuple[Path, ...] = ()  # statements, which are no part of a folder of books
    is_format_1: bool = False  # an invoice.toml from before readings were saved names these books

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
            files = _files_under(path, _TABLE_SUFFIXES) if path.is_dir() else [path]
            if self.bank and path.is_dir():
                statements = statement_files(
                    one for one in self.bank if not path.resolve().is_relative_to(one.resolve())
                )
                resolved = {statement.resolve() for statement in statements}
                files = [file for file in files if file.resolve() not in resolved]
            if not files:
                raise DataError(
                    f"{path}: the folder has no CSV, XLSX, XLS, ODS or JSON file.", "Name your books with --data."
                )
            for file in files:
                found.setdefault(file.resolve(), file)
        return list(found.values())

    def statements(self) -> list[Path]:
        """With a browser's later downloads of each, such as `statement (1).csv`, unless those are the books."""
        from glob import escape

        patterns = (Path(escape(str(path))) if path.exists() else path for path in self.bank)
        copies = statement_files(copy for pattern in patterns for copy in numbered(pattern, "[0-9]*"))
        files = self.files() if copies else []
        books = {file.resolve() for file in files if self.choices.answer("table", file.name) != "bank"}
        later = [copy for copy in copies if copy.resolve() not in books]
        return list(dict.fromkeys([*statement_files(self.bank), *later]))

    def stamp(self) -> tuple[object, ...]:
        """Differs once a file has changed, come or gone. A pipe can be read only once, so it never does."""
        return tuple(map(file_stamp, self.files()))


def is_possible_path(text: str) -> bool:
    """Asking the system about any other raises an error."""
    try:
        Path(text).stat()
    except OSError as error:
        return error.errno != errno.ENAMETOOLONG
    except ValueError:
        return False
    return True


def statement_files(paths: Iterable[Path]) -> list[Path]:
    """The files that `bank` stands for, each once. What is not there now is passed over, as statements come and go."""
    from glob import glob

    files: list[Path] = []
    for path in paths:
        for found in [path] if path.exists() else map(Path, sorted(glob(str(path), recursive=True))):  # noqa: PTH207
            files += _files_under(found, _STATEMENT_SUFFIXES | _TABLE_SUFFIXES) if found.is_dir() else [found]
    return list(dict.fromkeys(files))


def _files_under(folder: Path, suffixes: set[str]) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise DataError(f"{error.filename}: {error.strerror}.", "Name the files themselves with --data.")

    files: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        # A spreadsheet keeps a lock file beside each workbook that it has open.
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        wanted = suffixes - {".txt"} if Path(parent).name == "reminders" else suffixes  # where `remind` writes
        files += (path for path in paths if path.suffix.lower() in wanted)
        if len(files) > limits.FOLDER_FILES:
            raise DataError(f"{folder}: the folder has over {limits.FOLDER_FILES:,} data files.", "Name a smaller one.")
    return files


def file_stamp(path: Path) -> tuple[object, ...]:
    if not path.is_file():
        return path, path.exists()
    status = path.stat()
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
