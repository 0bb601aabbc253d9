"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.reading.formats.table import Sheet

_SEPARATORS = ",;\t|"
_NO_WORD = re.compile(r"\d\d|[;\t]")
_OPENING_ROWS = 60
_CHUNK_ROWS = 500
_CHUNK_CHARS = 2**18
_MOST_SHARED_TEXTS = 10_000


class _SharedTexts(dict[str, str]):
    """Most columns repeat a few values, which then take the memory of one."""

    def __missing__(self, text: str) -> str:
        self[text] = stripped = text.strip()
        return stripped


def read_delimited(text: str, file: str) -> Sheet:
    separator = max(_SEPARATORS, key=lambda candidate: _table_likeness(text[:_CHUNK_CHARS], candidate))
    sheet = Sheet(file, "", [], separator=separator, ends_mid_line=text[-1] not in "\r\n")
    lines = chain.from_iterable(_pieces(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    shared: list[_SharedTexts] = []
    while True:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, _CHUNK_ROWS))
        except csv.Error as error:
            for mend in (_without_padding, _with_inner_quotes_doubled):
                if (mended := mend(text, separator)) != text:
                    return read_delimited(mended, file)
            row = len(sheet.row_lengths) + len(rows) + 1
            raise DataError(f"row {row}: {error}.", "Look for a quotation mark that is not closed.") from None
        if not rows:
            sheet.has_line_breaks_in_cells = reader.line_num > len(sheet.row_lengths)
            return sheet
        _append(sheet, rows, shared)


def _without_padding(text: str, separator: str) -> str:
    """HSBC puts a tab between a closing quotation mark and the comma."""
    return text if separator == "\t" else re.sub(rf'"\t+(?={re.escape(separator)}|\r?\n|\Z)', '"', text)


def _with_inner_quotes_doubled(text: str, separator: str) -> str:
    """Some banks quote every field, and leave the marks inside one single: "UAB "Naktida"","12.20"."""
    between, lines = f'"{separator}"', []
    for line in text.splitlines():
        body = line.removesuffix(separator)
        if line and (len(body) < 2 or not body[0] == body[-1] == '"'):
            return text
        fields = (re.sub('"+', '""', field) for field in body[1:-1].split(between))
        lines.append(f'"{between.join(fields)}"{line[len(body) :]}\n' if line else "\n")
    return "".join(lines)


def _pieces(text: str) -> Iterator[io.StringIO]:
    """A StringIO takes four bytes a character, so it is given the text a piece at a time."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHUNK_CHARS) + 1 or len(text)
        yield io.StringIO(text[start:end], newline="")
        start = end


def _append(sheet: Sheet, rows: list[list[str]], shared: list[_SharedTexts]) -> None:
    height = len(sheet.row_lengths)
    lengths = list(map(len, rows))
    width = max(len(sheet.columns), *lengths)
    if width > limits.COLUMNS or width * (height + len(rows)) > limits.DELIMITED_CELLS:
        limit = f"{limits.COLUMNS:,} columns or {limits.DELIMITED_CELLS:,} cells"
        raise DataError(f"the file has more than {limit}.", "Export fewer columns or a shorter period.")
    while len(sheet.columns) < width:
        sheet.columns.append([""] * height)
        shared.append(_SharedTexts())
    sheet.row_lengths += lengths
    rows[0] += [""] * (width - len(rows[0]))
    for column, texts, cells in zip(sheet.columns, shared, zip_longest(*rows, fillvalue=""), strict=True):
        column.extend(map(texts.__getitem__ if len(texts) < _MOST_SHARED_TEXTS else str.strip, cells))


def _table_likeness(opening: str, separator: str) -> tuple[int, int]:
    """The right separator reveals a row of many words, and many rows of about its length. Failing that, most cells."""
    if separator not in opening:
        return 0, 0
    reader = csv.reader(io.StringIO(opening, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [row for row in islice(reader, _OPENING_ROWS) if len(row) > 1]
    except csv.Error:
        return 0, 0
    lengths = Counter(map(len, rows))
    scores = []
    for row in rows:
        word_count = sum(1 for cell in row[:100] if cell and not _NO_WORD.search(cell))
        scores.append(word_count * (lengths[len(row)] + len(rows)))
    return max(scores, default=0), sum(map(len, rows))
