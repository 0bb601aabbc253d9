"""A browser numbers a download whose name is taken: `statement (1).csv`, or without the space."""

import re
from pathlib import Path

_NUMBER = re.compile(r"(?<=.) ?\(\d+\)(?=\.\w+$)")


def numbered(path: Path, number: str) -> list[Path]:
    """Each way of writing it. The number may be a pattern."""
    return [path.with_stem(f"{path.stem}{space}({number})") for space in (" ", "")] if path.suffix else []


def unnumbered(path: Path) -> Path:
    return path.parent / _NUMBER.sub("", path.name)
