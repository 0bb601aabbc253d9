"""All that a model is told of the books: headers, counts, shapes, codes and how columns relate.

It holds no row, amount, note or contact detail. Text is quoted only where something shows it to be none of those.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, compress, groupby, islice, permutations
from pathlib import PurePath

from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.checks.sums import is_close
from invoice_cli.reading.fields import AMOUNT_FIELDS, CONTACT_FIELDS
from invoice_cli.reading.formats.table import Cell, Column, Table, written_header
from invoice_cli.reading.looks import ZERO, amount_in, has_digit, is_amount
from invoice_cli.reading.propose.headers import read_header
from invoice_cli.reading.propose.kinds import MOST_CODES, is_currency, kind_of
from invoice_cli.reading.view import View
from invoice_cli.reading.words import is_month, key, kind_word, phrases, status_word
from invoice_cli.text import compact_json, excerpt, words

_MOST_COLUMNS, _MOST_COMPARED, _SAMPLE_ROWS, _MOST_SHAPES = 250, 14, 200, 4
_PRIVATE_FIELDS = {*"customer given_name family_name payer supplier notes description".split(), *CONTACT_FIELDS}
_PRIVATE_NOTIONS = set("customer company name contact bill_to notes description email phone topic".split())
_OFTEN = 10  # so many rows with one value, among many values, make it a code
_WITHHELD = "(withheld)"
# All that a value may look like, to be quoted: a sign, or up to three short words.
_CODE = re.compile(r"[^\w\s]|(?=.{1,24}$)[^\W\d_]+(?:[ _/-][^\W\d_]+){0,2}\.?")
_YEAR = re.compile(r"20[0-4]\d")


def outline(views: Sequence[View]) -> str:
    """The tables are numbered from 1, and their columns go by letter."""
    names = _names_in([view.table for view in views])
    return "\n".join(line for number in range(len(views)) for line in _table_lines(views, number, names))


def _names_in(tables: list[Table]) -> set[str]:
    """Whatever stands in a column of text may be a name, also where a header or a code repeats it."""
    found = set()
    for column in (column for table in tables for column in table.columns[:_MOST_COLUMNS]):
        if _is_private(column) or kind_of(column) == "text":
            texts = [cell for cell in column.values[:20_000] if isinstance(cell, str) and cell != column.header]
            if "type" in read_header(column.header).notions and not _is_private(column):
                texts = [text for text in texts if not (text.isupper() and len(text) <= 3)]  # its own codes
            found |= {part for text in texts for part in (key(text), *words(text[:40])[: not has_digit(text)])}
    return found


def _table_lines(views: Sequence[View], number: int, names: set[str]) -> Iterator[str]:
    view = views[number]
    table, letters = view.table, view.letters
    columns = {letters[column.header]: column for column in table.columns[:_MOST_COLUMNS] if not column.is_empty}
    kinds = {letter: kind_of(column) for letter, column in columns.items()}
    name = " / ".join(filter(None, map(_known_words, [PurePath(table.file).stem, table.name])))
    row = view.reading.header_row
    notes = [f"{len(table)} rows", f"header on row {row}" if row else "", "role bank" if view.role == "bank" else ""]
    yield f"TABLE {number + 1} {compact_json(name)}: {'; '.join(filter(None, notes))}"
    is_header = _is_a_header(table, set(kinds.values()))
    codes = {letter: _codes(column, kinds[letter], names) for letter, column in columns.items()}
    for letter, column in columns.items():
        header = _label(column.header, names) if is_header else _WITHHELD
        counts = f"filled {sum(map(bool, column.cells))}, distinct {len(column.values)}"
        facts = [kinds[letter], counts, *_facts(column, kinds[letter], codes[letter], names)]
        yield f"  {letter} {header}: {'; '.join(facts)}"
    yield from _sparse_rows(columns)
    relations = [*_per_number(columns, kinds), *_by_code(columns, kinds, codes), *_relations(columns, kinds)]
    if relations := [*relations, *_joins(columns, kinds, views, number)]:
        yield f"  relations: {', '.join(relations[:40])}"


def _known_words(name: str) -> str:
    """A file or a sheet may be named for a person."""

    def is_known(word: str) -> bool:
        is_listed = _is_in("tables", word) or _is_in("headers", word) or status_word(word) or is_month(word)
        return bool(_YEAR.fullmatch(word) or (is_listed and not word.isdigit()))

    return " ".join(word for word, _ in groupby(word if is_known(word) else "…" for word in words(name)))


def _is_in(section: str, word: str) -> bool:
    return all(phrases(section, word))


def _is_a_header(table: Table, kinds: set[str]) -> bool:
    """A first record could be taken for one."""
    if table.is_json:
        return True
    written = list(filter(None, map(written_header, table.header[:_MOST_COLUMNS])))
    if sum(bool(read_header(header).field) for header in written) >= 2:
        return True
    return bool(kinds & {"dates", "numbers"}) and not any(
        is_amount(text) or is_date(text) or "@" in text for text in written
    )


def _label(header: str, names: set[str]) -> str:
    """Where a word of it is also a name in the books, only the words that any header has are kept."""
    text = written_header(header)
    if is_amount(text) or is_date(text) or re.search(r"[@;{}]|=>|['\"],|\d{5}|\d[.,]\d\d", text):
        return _WITHHELD
    is_known = {word: _is_in("headers", word) for word in words(text)}
    holds_a_name = key(text) in names or any(
        word.rstrip("0123456789") in names and not is_known[word] for word in is_known
    )
    if read_header(header).is_understood or not holds_a_name:
        return compact_json(excerpt(text))
    if key(text) in names or not any(is_known.values()):
        return _WITHHELD
    return compact_json(excerpt(" ".join(word if is_known[word] else "…" for word in words(text))))


def _is_private(column: Column) -> bool:
    header = read_header(column.header)
    return header.field in _PRIVATE_FIELDS or bool(header.notions & _PRIVATE_NOTIONS)


def _codes(column: Column, kind: str, names: set[str]) -> dict[str, int]:
    """The values that may be quoted, with their counts."""
    header, is_private = read_header(column.header), _is_private(column)
    counts = Counter(filter(None, column.cells))
    # A State may be where the customer lives.
    is_state = "state" in header.notions and (
        kind == "numbers" or any(len(str(c)) > 3 and status_word(c) for c in column.values[:50])
    )
    is_of_kinds = kind == "codes" and bool(header.notions & {"document", "currency"})
    is_of_codes = (is_state or is_of_kinds or bool(header.notions & {"status", "type"})) and not is_private
    has_few = len(counts) <= 2 * MOST_CODES

    def is_code(cell: Cell) -> bool:
        text = str(cell)
        if is_amount(cell):
            return (is_of_codes and text.isdigit() and len(text) <= 2) or (
                kind == "flags" and header.field not in AMOUNT_FIELDS
            )
        if is_private or ("state" in header.notions and not is_state) or not _CODE.fullmatch(text):
            return False
        is_listed = status_word(cell) or kind_word(cell) or (len(text) <= 3 and all(map(is_currency, counts)))
        is_repeated = is_of_codes and counts[cell] >= (2 if has_few else _OFTEN) and key(text) not in names
        return bool(is_listed or is_repeated) or (has_few and len(text) == 1)

    may_have_codes = kind not in ("dates", "lists") and (has_few or (is_of_codes and kind == "text"))
    commonest = counts.most_common(2 * MOST_CODES) if may_have_codes else []
    return {str(cell): count for cell, count in commonest if is_code(cell)}


def _facts(column: Column, kind: str, codes: dict[str, int], names: set[str]) -> Iterator[str]:
    counts = Counter(filter(None, column.cells))
    if codes:
        yield f"values {compact_json(codes)}" + (" and others" if len(codes) < len(counts) else "")
    elif kind == "numbers":
        values = [(value, count) for cell, count in counts.items() if (value := amount_in(cell)) is not None]
        tallies = {"negative": sum(n for v, n in values if v < 0), "zero": sum(n for v, n in values if not v)}
        tallies["with decimals"] = sum(count for value, count in values if value != value.to_integral_value())
        yield ", ".join(f"{label} {count}" for label, count in tallies.items())
    elif kind != "lists" and not _is_private(column):
        yield f"shapes {compact_json(dict(_shapes(counts, names).most_common(_MOST_SHAPES)))}"


def _shapes(counts: Counter[Cell], names: set[str]) -> Counter[str]:
    """With 9 for a digit and a for a word. The few capitals that open each of a few series of numbers stay."""
    prefixes = {cell: re.match(r"[A-Z]{1,4}(?=[-/ .]?\d)|", str(cell))[0] for cell in islice(counts, 20_000)}  # type: ignore[index]
    series = Counter(prefixes.values())
    is_of_kinds = "" not in series and len(series) <= 6  # and not of customers, as their initials would be
    is_of_kinds = is_of_kinds and not any(
        name.startswith(key(one)) for one in series for name in names if name.isalpha()
    )
    shapes = Counter[str]()
    for cell, prefix in prefixes.items():
        prefix = prefix if is_of_kinds else ""
        rest = re.sub(r"[^\W\d_]+(?: [^\W\d_]+)*", "a", str(cell)[len(prefix) : 40])
        shapes[prefix + re.sub(r"\d", "9", re.sub(r"[^\w /.:@-]", "?", rest))] += counts[cell]
    return shapes


def _sparse_rows(columns: dict[str, Column]) -> Iterator[str]:
    """Headings and totals fill fewer columns than records do."""
    rows = zip(*(map(bool, column.cells) for column in columns.values()), strict=True)
    patterns = Counter(islice(rows, 20_000)).most_common(30)
    fullest = max((sum(pattern) for pattern, _ in patterns), default=0)
    for pattern, count in [found for found in patterns if 0 < 3 * sum(found[0]) <= 2 * fullest][:6]:
        yield f"  {count} rows fill only {', '.join(compress(columns, pattern))}"


def _per_number(columns: dict[str, Column], kinds: dict[str, str]) -> Iterator[str]:
    """Where an invoice has several rows, an amount that never differs among them is the whole invoice's."""
    repeating = {
        letter: column.cells
        for letter, column in columns.items()
        if read_header(column.header).notions & {"number", "invoice", "document"}
        and kinds[letter] != "dates"
        and sum(map(bool, column.cells)) > len(column.values) > max(1, len(column.cells) // 20)
    }
    for letter, numbers in islice(repeating.items(), 2):
        same = [
            other
            for other, column in columns.items()
            if kinds[other] == "numbers"
            and other != letter
            and len(column.values) > 1
            and len({row for row in zip(numbers, column.cells, strict=True) if row[0]}) == len(columns[letter].values)
        ]
        yield from [f"rows that share {letter} have the same {' '.join(same)}"] * bool(same)


def _by_code(columns: dict[str, Column], kinds: dict[str, str], codes: dict[str, dict[str, int]]) -> Iterator[str]:
    """A code that goes with no balance, or with no payment date, shows what it means."""
    measures = [letter for letter, kind in kinds.items() if kind in ("numbers", "dates") and not codes[letter]]
    for letter in [letter for letter, own in codes.items() if len(own) > 1][:4]:
        words_with_a_value = {}
        for other in measures[:_MOST_COMPARED]:
            zeros = {cell for cell in columns[other].values[:20_000] if is_blank(cell) or amount_in(cell) == 0}
            rows = zip(columns[letter].cells, columns[other].cells, strict=True)
            words_with_a_value[other] = {str(word) for word, cell in rows if cell and cell not in zeros}
        for word in [word for word, count in codes[letter].items() if count > 2][:6]:
            if empty := [other for other, found in words_with_a_value.items() if found and word not in found]:
                yield f"where {letter} is {compact_json(word)} there is nothing in {' '.join(empty)}"


def _relations(columns: dict[str, Column], kinds: dict[str, str]) -> Iterator[str]:
    """Those that hold on nearly every row of a sample."""
    numeric = [letter for letter, kind in kinds.items() if kind == "numbers"]
    values = {letter: [amount_in(cell) or ZERO for cell in columns[letter].cells[:_SAMPLE_ROWS]] for letter in numeric}
    values = dict(islice(((letter, own) for letter, own in values.items() if len(set(own)) > 1), _MOST_COMPARED))

    def holds(tests: Iterator[bool]) -> bool:
        results = list(tests)
        return 20 * sum(results) >= 19 * len(results)

    equal = [(a, b) for a, b in combinations(values, 2) if values[a] == values[b]]
    yield from (f"{a}={b}" for a, b in equal)
    distinct = [letter for letter in values if letter not in (b for _, b in equal)]
    for a, b in combinations(distinct, 2):
        for c in (c for c in distinct if c not in (a, b)):
            if holds(is_close(x + y, z) for x, y, z in zip(values[a], values[b], values[c], strict=True)):
                yield f"{a}+{b}={c}"
    for a, b in permutations(distinct, 2):
        pairs = list(zip(values[a], values[b], strict=True))
        if holds(abs(x) <= abs(y) for x, y in pairs) and any(x == y != 0 for x, y in pairs):
            yield f"{a}<={b} and at times equal"
    dated = [letter for letter, kind in kinds.items() if kind == "dates"][:6]
    for a, b in permutations(dated, 2):
        days = [
            (str(x), str(y)) for x, y in zip(columns[a].cells[:_SAMPLE_ROWS], columns[b].cells, strict=False) if x and y
        ]
        if days and all(re.match(r"\d{4}-", x + y) for x, y in days) and holds(x[:10] <= y[:10] for x, y in days):
            yield f"{a}<={b}"


def _joins(columns: dict[str, Column], kinds: dict[str, str], views: Sequence[View], number: int) -> Iterator[str]:
    for other, view in enumerate(views[:10]):
        if other != number:
            for theirs in view.table.columns[:40]:
                known = set(theirs.values) if 2 * len(theirs.values) > len(view.table) > 1 else set()
                for letter, column in islice(columns.items(), 40):
                    sample = column.values[:_SAMPLE_ROWS]
                    if (
                        kinds[letter] not in ("dates", "flags")
                        and 5 * sum(cell in known for cell in sample) >= 4 * len(sample) > 4
                    ):
                        yield f"{letter} is in table {other + 1}'s {view.letters[theirs.header]}"
