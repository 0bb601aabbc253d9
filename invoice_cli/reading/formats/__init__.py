"""Bytes to tables of typed cells, each with its place. Nothing here knows of invoices, or writes to a file."""

import os
from pathlib import Path

from invoice_cli import limits
from invoice_cli.errors import DataError


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe reports no size, so the read itself has to stop at the limit.
            raw = b"" if size > limits.FILE_BYTES else file.read(size or limits.FILE_BYTES + 1)
    except OSError as error:
        raise DataError(f"{error.strerror}.", "Check the path.") from error
    except ValueError as error:
        raise DataError("no file can have this name.", "Check the path.") from error
    if max(size, len(raw)) > limits.FILE_BYTES:
        raise DataError(f"the file is over {limits.FILE_BYTES >> 20} MB.", "Export a shorter period.")
    return raw
