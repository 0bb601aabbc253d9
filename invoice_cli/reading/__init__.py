"""The books, read into a ledger. Nothing here ever opens them for writing.

`formats` makes tables. Each has a `Reading`, either saved or from `propose`, which picks its columns. `extract` follows
it, `checks` holds the books to what they say twice, and `reconcile` makes one ledger. questions.toml words every doubt,
under the name of the file that raises it.
"""

from datetime import date
from pathlib import Path

from invoice_cli.errors import DataError
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading.doubts import Doubts
from invoice_cli.reading.formats import read_bytes
from invoice_cli.reading.reconcile.finish import apply_choices, finish
from invoice_cli.reading.source import SAMPLE, Source
from invoice_cli.reading.store import decode_store

__all__ = ["SAMPLE", "Source", "load"]


def load(source: Source) -> Ledger:
    """Raises Doubts with all that the books leave unsettled."""
    files = source.files()
    contents = {files[0]: _read(files[0])} if len(files) == 1 else {}
    ledger = None
    if contents and not (source.choices.columns or source.choices.without or source.choices.encoding):
        ledger = decode_store(contents[files[0]])
    if ledger is not None:
        apply_choices(ledger.invoices, source.choices)
        finish(ledger)
    else:
        from invoice_cli.reading.study import parts_of, study_books

        study = study_books(source, lambda path: parts_of(path, source, contents.pop(path, None)))
        if study.doubts:
            can_be_asked = any(doubt.choices for doubt in study.doubts)
            raise Doubts(study.doubts, "`invoice setup` asks once and saves the answers." if can_be_asked else "")
        if not study.has_invoices:
            raise DataError(f"{source.name}: no table of invoices was found.", "Name your books with --data.")
        ledger = study.ledger
    ledger.file_name = ", ".join(path.resolve().name if path.is_dir() else path.name for path in source.paths)
    ledger.modified = date.fromtimestamp(max(file.stat().st_mtime for file in files))
    return ledger


def _read(path: Path) -> bytes:
    try:
        return read_bytes(path)
    except DataError as error:
        raise DataError(f"{path}: {error.cause}", error.advice) from error
