"""Laid-out text, on whatever terminal there is."""

import shutil
import sys

from invoice_cli import layout
from invoice_cli.render import terminal

_PLAIN = str.maketrans({layout.RULE: "-", layout.BAR: "#", "–": "-", "…": "...", "\u00a0": " ", "\u202f": " "})
_NARROWEST, _WIDEST = 40, 120


def width() -> int:
    if not sys.stdout.isatty():
        return layout.WIDTH
    return max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size().columns))


def show(text: str) -> bool:
    """False once nobody is reading."""
    is_unicode = sys.stdout.encoding.lower().startswith("utf")
    return terminal.write(text if is_unicode else text.translate(_PLAIN))
