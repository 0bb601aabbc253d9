"""Which row is the header, which layout it is, and which column holds which field."""

from invoice_cli.errors import DataError, UsageError, did_you_mean
from invoice_cli.reading.impressions import unused
from invoice_cli.reading.inference import settle_by_values, total_by_arithmetic
from invoice_cli.reading.layouts import LAYOUTS, ORDINARY, STORE, Layout
from invoice_cli.reading.native import field_meant
from invoice_cli.reading.table import Columns, Table
from invoice_cli.reading.unexplained import refuse_unexplained
from invoice_cli.reading.vocabulary import FIELD_OF_HEADER, HEADERS, SUPPLIER_HEADERS, header_key
from invoice_cli.text import excerpt

HEADER_ROWS = 50
_ALIASES = {"invoice_number": "number", "outstanding": "balance", "amount": "total"}
_AMOUNT_FIELDS = {"total", "line_total", "balance"}


def find_header(rows: list[list[str]], chosen: dict[str, str]) -> tuple[tuple[bool, int, int], int]:
    """The best row's score and index. The score starts with whether it could head an invoice list."""
    named = FIELD_OF_HEADER | {header_key(header): field for field, header in _chosen(chosen).items() if header}

    def score(index: int) -> tuple[bool, int, int]:
        keys = [header_key(cell) for cell in rows[index][:1000]]
        fields = {named[key] for key in keys if key in named}
        complete = "number" in fields and bool(fields & _AMOUNT_FIELDS)
        vendor = _match_layout(keys, is_json=False) is not ORDINARY
        return complete or vendor, len(fields) + vendor, 0 if fields else sum(map(bool, keys))

    best = max(range(len(rows)), key=score, default=None)
    return ((False, 0, 0), 0) if best is None else (score(best), best)


def names_a_currency(header: list[str], chosen: dict[str, str]) -> bool:
    return "currency" in chosen or any(FIELD_OF_HEADER.get(header_key(h)) == "currency" for h in header)


def map_columns(table: Table, chosen: dict[str, str]) -> tuple[Layout, Columns]:
    keys = [header_key(header) for header in table.header]
    layout = _match_layout(keys, is_json=table.is_json)
    ignored = {_index_of(table, header) for header in chosen.get("ignore", "").split("\n") if header}
    chosen = _chosen(chosen)
    if layout.refusal:
        if not chosen.keys() & _AMOUNT_FIELDS:
            raise DataError(*layout.refusal)
        layout = ORDINARY

    columns = {field: [_index_of(table, header)] for field, header in chosen.items() if header}
    taken = {indexes[0] for indexes in columns.values()} | ignored
    free = {index: key for index, key in enumerate(keys) if index not in taken and key}
    settled = set(chosen) | ({"total", "line_total"} if columns.keys() & {"total", "line_total"} else set())
    for field in HEADERS if layout is ORDINARY else layout.columns:
        if field in settled:
            continue
        if layout is ORDINARY:
            found = _by_name(table, field, HEADERS[field], free)
        else:
            names = layout.columns[field].split("|")
            found = [i for name in names for i in _by_name(table, field, [[header_key(name)]], free)]
        if found:
            columns[field] = found
    if layout is ORDINARY:
        settle_by_values(table, columns, set(chosen), ignored)
    _require_invoice_list(table, keys, columns, chosen)
    if layout is ORDINARY:
        refuse_unexplained(table, columns, set(chosen), ignored)
    return layout, columns


def likely_typos(table: Table, layout: Layout, columns: Columns) -> list[str]:
    """The store ignores fields it does not know, which would hide a mistyped `paid_cents`."""
    headers = [table.header[index] for index in unused(table, columns, set())] if layout is STORE else []
    return [f"The field {excerpt(h)!r} is ignored. Did you mean {meant}?" for h in headers if (meant := field_meant(h))]


def _chosen(chosen: dict[str, str]) -> dict[str, str]:
    fields = {_ALIASES.get(field, field): header for field, header in chosen.items() if field != "ignore"}
    for field in fields.keys() - HEADERS:
        raise UsageError(f"--column: there is no field {field!r}.", did_you_mean(field, [*HEADERS, "ignore"]))
    return fields


def _match_layout(keys: list[str], *, is_json: bool) -> Layout:
    present = set(keys)
    for layout in LAYOUTS:
        needs = (part.split("|") for part in layout.signature.split(","))
        if (is_json or not layout.json_only) and all(present & set(map(header_key, n)) for n in needs):
            return layout
    return ORDINARY


def _index_of(table: Table, name: str) -> int:
    for same in (str.strip, header_key):
        found = [index for index, header in enumerate(table.header) if same(header) == same(name)]
        if len(found) > 1:
            raise DataError(f"several columns are named {name!r}.", "Rename one of them.")
        if found:
            return found[0]
    raise DataError(f"there is no column {name!r}.", did_you_mean(name, filter(None, table.header[:100])))


def _by_name(table: Table, field: str, preferences: list[list[str]], free: dict[int, str]) -> list[int]:
    for names in preferences:
        found = [index for index, key in free.items() if key in names]
        if len(found) > 1:
            # Columns that are empty, or that say the same, leave nothing to choose.
            distinct = {tuple(table.column(index)): index for index in reversed(found)}
            found = sorted(index for cells, index in distinct.items() if any(cells)) or found[:1]
        if len(found) == 2 and field == "total":
            found = total_by_arithmetic(table, found, free)
        if len(found) > 1:
            headers = [table.header[index].strip() for index in found]
            _index_of(table, headers[0])  # no flag can choose between two of one name
            raise DataError(
                f"{' and '.join(map(repr, headers))} could each be the {field.replace('_', ' ')}.",
                "Choose with " + " or ".join(f'--column "{field}={header}"' for header in headers[:3]) + ".",
            )
        if found:
            return found
    return []


def _require_invoice_list(table: Table, keys: list[str], columns: Columns, chosen: dict[str, str]) -> None:
    seen = excerpt(", ".join(filter(None, map(str.strip, table.header[:100]))), 200)
    if table.is_json and not table.rows:
        return
    for field, others in (("total", _AMOUNT_FIELDS), ("number", {"number"})):
        if not columns.keys() & others:
            in_store = "Give each record total_cents and a number, or name" if table.is_json else "Name"
            raise DataError(
                f"no column is the invoice {field}, so this may not be an invoice list. It has: {seen}.",
                f'{in_store} the column with --column "{field}=Header".',
            )
    if "customer" not in columns and "customer" not in chosen and set(keys) & set(SUPPLIER_HEADERS):
        raise DataError(
            "this lists suppliers, not customers, so it may hold bills to pay.",
            'If they are your invoices, say so with --column "customer=Header".',
        )
