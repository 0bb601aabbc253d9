"""Files written whole or not at all."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from invoice_cli.errors import InternalError
from invoice_cli.text import words

_is_device = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d").fullmatch  # names that Windows keeps for itself
_NAME_CHARS = 60


def file_stem(customer: str) -> str:
    """Letters and digits only, so that no name can reach another folder."""
    stem = "-".join(words(customer))[:_NAME_CHARS].strip("-")
    return f"customer-{stem}".strip("-") if not stem or _is_device(stem) else stem


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Each takes its name only once all are written, so that a full disk leaves what was there before."""
    unfinished = {name: folder / f".{os.getpid()}-{index}.part" for index, name in enumerate(contents)}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            unfinished[name].write_bytes(content)
        for name in contents:
            unfinished[name].replace(folder / name)
            del unfinished[name]
    except OSError as error:
        problem = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise InternalError(f"Nothing can be written in {folder}: {problem}.", "Choose another --out.") from error
    finally:
        for path in unfinished.values():
            with suppress(OSError):
                path.unlink()
