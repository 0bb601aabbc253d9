"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from invoice_cli.errors import DataError
from invoice_cli.reading import Source
from invoice_cli.reading.columns import HEADER_ROWS, find_header
from invoice_cli.reading.table import Table


def read_delimited(text: str, source: Source) -> Table:
    # The separator is whichever one reveals the most invoice columns.
    headers = {
        separator: find_header(_opening_rows(text[:1_000_000], separator), source.columns) for separator in ",;\t|"
    }
    separator = max(headers, key=lambda candidate: headers[candidate][0])
    start = headers[separator][1]
    rows: list[list[str]] = []
    try:
        rows.extend(_reader(text, separator, strict=True))
    except csv.Error as error:
        raise DataError(f"row {len(rows) + 1}: {error}.", "Look for a quotation mark that is not closed.") from None

    header, body = rows[start], rows[start + 1 :]
    width = len(header)
    table = Table(header, body, lambda index: f"row {start + index + 2}", is_plain_text=True)
    widths = set(map(len, body))
    if widths - {width}:
        # Some programs end every row, but not the header, with a separator.
        usual = max(width, min(widths - {0, 1}, default=0))
        for index, row in enumerate(body):
            if any(map(str.strip, row[width:])) or (len(row) > usual and any(map(str.strip, row))):
                raise DataError(
                    f"{table.place(index)} has {len(row)} values under {width} column names.",
                    f"Put quotation marks around any value that contains {separator!r}.",
                )
            row += [""] * (width - len(row))
    return table


def _reader(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _opening_rows(text: str, separator: str) -> list[list[str]]:
    try:
        return list(islice(_reader(text, separator, strict=False), HEADER_ROWS))
    except csv.Error:
        return []
