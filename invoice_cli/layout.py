"""Plain text laid out to a width. A figure is never cut or split across lines."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

from invoice_cli.text import printable

WIDTH = 80
TIE = "\u2007"  # stands for a space that no line may end at, until the text is laid out
RULE, BAR = "─", "█"
_GAP = "  "
_is_figure = re.compile(r"\d[\d.,\u202f]{3}").search
NARROWEST_NAME = 15


def one_line(text: str) -> str:
    """Someone's text, with nothing in it that a terminal would act on."""
    return text if text.isprintable() else printable(text).replace("\n", "\\n").replace("\t", " ")


def tied(text: str) -> str:
    return text.replace(" ", TIE)


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Lines after the first get the indent."""
    if text_width(text) <= width:
        return [text.replace(TIE, " ")]
    lines = [text[: len(text) - len(text.lstrip(" "))]]
    for word in _pieces(text, width - len(indent)):
        joined = f"{lines[-1]} {word}" if lines[-1].strip() else lines[-1] + word
        if text_width(joined) <= width or not lines[-1].strip():
            lines[-1] = joined
        else:
            lines.append(indent + word)
    return [line.replace(TIE, " ") for line in lines]


def _pieces(text: str, width: int) -> Iterator[str]:
    """The words. One that fits no line is cut up, unless it is a figure."""
    for word in filter(None, text.split(" ")):
        if text_width(word) <= width or _is_figure(word):
            yield word
            continue
        piece = ""
        for character in word:
            if piece and text_width(piece + character) > width:
                yield piece
                piece = ""
            piece += character
        yield piece


def table_lines(
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    right_aligned: Collection[int],
    width: int = WIDTH,
    *,
    name_column: int | None = None,
) -> list[str]:
    """Where room is short, the names wrap, then get a line of their own, and last each row becomes a list.

    A row of a single cell runs across all the columns.
    """
    widths = column_widths(headings, rows)
    excess = table_width(widths) - width
    if excess <= 0:
        return _grid(headings, rows, right_aligned, widths, name_column or 0, width)
    if name_column is not None and widths[name_column] - excess >= NARROWEST_NAME:
        widths[name_column] -= excess
        return _grid(headings, rows, right_aligned, widths, name_column, width)
    if name_column is not None and widths[name_column] >= excess:
        return _grid_under_names(headings, rows, right_aligned, name_column, width)
    return _as_lists(headings, rows, width)


def column_widths(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[int]:
    """A heading may wrap onto a second line, so it needs only half its length."""
    least = [max(map(text_width, _heading_lines(heading, 0))) for heading in headings]
    full = [row for row in rows if len(row) == len(headings)]
    return [max([least[index], *(text_width(row[index]) for row in full)]) for index in range(len(headings))]


def table_width(widths: list[int]) -> int:
    return sum(widths) + len(_GAP) * (len(widths) - 1)


def _heading_lines(heading: str, width: int) -> list[str]:
    if text_width(heading) <= max(width, 12):
        return [heading]
    words = heading.split(" ")
    halves = [[" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(1, len(words))]
    return min(halves, key=lambda pair: max(map(len, pair)), default=[heading])


def _line(cells: Sequence[str], right_aligned: Collection[int], widths: list[int]) -> str:
    padded = []
    for index, cell in enumerate(cells):
        padding = " " * (widths[index] - text_width(cell))
        padded.append(padding + cell if index in right_aligned else cell + padding)
    return _GAP.join(padded).replace(TIE, " ").rstrip()


def _header(headings: Sequence[str], right_aligned: Collection[int], widths: list[int]) -> list[str]:
    if not any(headings):
        return []
    stacks = [["", *_heading_lines(heading, width)][-2:] for heading, width in zip(headings, widths, strict=True)]
    lines = [_line(cells, right_aligned, widths) for cells in zip(*stacks, strict=True)]
    return [*filter(None, lines), RULE * table_width(widths)]


def _grid(
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    right_aligned: Collection[int],
    widths: list[int],
    wrapping: int,
    width: int,
) -> list[str]:
    lines = _header(headings, right_aligned, widths)
    for row in rows:
        if len(row) < len(headings):
            lines += wrap(row[0], width, " " * (len(row[0]) - len(row[0].lstrip(" "))))
            continue
        cells = list(row)
        for piece in wrap(row[wrapping], widths[wrapping], " "):
            cells[wrapping] = piece
            lines.append(_line(cells, right_aligned, widths))
            cells = [""] * len(row)
    return lines


def _grid_under_names(
    headings: Sequence[str], rows: Sequence[Sequence[str]], right_aligned: Collection[int], name: int, width: int
) -> list[str]:
    def without_name(cells: Sequence[str]) -> list[str]:
        return ["" if index == name else cell for index, cell in enumerate(cells)]

    widths = column_widths(without_name(headings), list(map(without_name, rows)))
    split: list[Sequence[str]] = []
    for row in rows:
        split += [row] if len(row) < len(headings) else filter(any, [[row[name]], without_name(row)])
    return _grid(without_name(headings), split, right_aligned, widths, name, width)


def _as_lists(headings: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> list[str]:
    lines: list[str] = []
    for row in rows:
        for heading, cell in zip(headings if len(row) == len(headings) else [""], row, strict=True):
            if cell:
                lines += wrap(f"{heading}: {cell}" if heading else cell, width, _GAP)
        lines.append("")
    return lines[:-1]
