"""The samples, as spreadsheets and people save them, give the same invoices as the clean files."""

import csv
import io
import json
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from invoice_cli.errors import DataError
from invoice_cli.reading import Source, load
from tests.conftest import ROOT

CLEAN_CSV, CLEAN_JSON = ROOT / "data/invoices.csv", ROOT / "data/invoices.json"
HEADER, *ROWS = csv.reader(io.StringIO(CLEAN_CSV.read_text(encoding="utf-8")))
STORE = json.loads(CLEAN_JSON.read_text(encoding="utf-8"))
RECORDS = [{"invoice_number": number, **record} for number, record in STORE.items()]
SPANISH = ["Nº Factura", "Cliente", "Fecha de emisión", "Vencimiento", "Moneda", "Importe", "Cobrado", "Estado"]
ESTADOS = {"Open": "Pendiente", "Paid": "Cobrada", "Partial": "Parcial", "Void": "Anulada", "Draft": "Borrador"}


def rows(day=str, amount=str, status=str):
    days = lambda texts: [text and day(date.fromisoformat(text)) for text in texts]  # noqa: E731
    return [[*r[:2], *days(r[2:4]), r[4], amount(r[5]), amount(r[6]), status(r[7])] for r in ROWS]


def delimited(lines, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(lines)
    return text.getvalue().encode(encoding)


def workbook(lines):
    book, raw = openpyxl.Workbook(), io.BytesIO()
    for line in lines:
        book.active.append(line)
    book.save(raw)
    return raw.getvalue()


def continental(text):
    return f"{float(text):,.2f}".translate(str.maketrans(",.", ".,"))


SUM = sum(Decimal(row[5]) for row in ROWS)
TITLES = [["My Firm SL"], ["Sales, 2026"], []]
SPANISH_ROWS = rows(lambda day: f"{day:%d/%m/%y}", continental, lambda status: ESTADOS.get(status, "Incobrable"))
TABLES = {
    "bom": delimited([HEADER, *ROWS], "utf-8-sig"),
    "utf-16 tabs": delimited([HEADER, *ROWS], "utf-16", delimiter="\t"),
    "spanish excel": delimited([SPANISH, *SPANISH_ROWS], "cp1252", delimiter=";"),
    "american": delimited([HEADER, *rows(lambda day: f"{day.month}/{day.day}/{day.year}", lambda a: f"{float(a):,}")]),
    "month names": delimited([HEADER, *rows(lambda day: f"{day:%b %d, %Y}", status=str.upper)]),
    "timestamps": delimited([HEADER, *rows(lambda day: f"{day}T23:30:00-06:00")]),
    "camelCase": delimited([[name[0].lower() + name[1:].replace(" ", "") for name in HEADER], *ROWS]),
    "padded": delimited([[f" {cell} " for cell in line] for line in (HEADER, *ROWS)], lineterminator="\r"),
    "report": delimited([*TITLES, HEADER, ["Open items"], *ROWS[:9], [], HEADER, *ROWS[9:], ["Total", *[""] * 4, SUM]]),
    "workbook": workbook([*TITLES, HEADER, *rows(lambda day: day, float)]),
    "workbook of text": workbook([SPANISH, *SPANISH_ROWS]),
}
STORES = {
    "bom": json.dumps(STORE, ensure_ascii=False).encode("utf-8-sig"),
    "utf-16": json.dumps(STORE, indent="\t", ensure_ascii=False).encode("utf-16"),
    "list": json.dumps(RECORDS).encode(),
    "lines": "\r\n".join(map(json.dumps, RECORDS)).encode(),
    "wrapped": json.dumps({"invoices": RECORDS}).encode(),
    "more fields": json.dumps([record | {"notes": "due: 12:00, null"} for record in RECORDS]).encode(),
    "quoted numbers": json.dumps(json.loads(json.dumps(STORE), parse_int=str)).encode(),
    "letter case": json.dumps([{key.upper(): value for key, value in r.items()} for r in RECORDS])
    .replace('"EUR"', '"eur"')
    .replace('"paid"', '"Paid"')
    .encode(),
    "dates": json.dumps(
        [r | {"issue_date": f"{date.fromisoformat(r['issue_date']):%d/%m/%Y}"} for r in RECORDS]
    ).encode(),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_resaved_table(tool, name):
    resaved, clean = tool("list_invoices", TABLES[name]), tool("list_invoices", CLEAN_CSV)
    assert (resaved["invoices"], resaved["totals"]) == (clean["invoices"], clean["totals"])


@pytest.mark.parametrize("name", STORES)
def test_a_retyped_store(tool, name):
    for words in ("list_invoices", "statement", "summarize group_by=customer"):
        assert tool(words, STORES[name]) == tool(words, CLEAN_JSON)


def test_the_file_is_never_written(invoice, file):
    path = file(TABLES["workbook"], "sales.xlsx")
    before = path.stat().st_mtime_ns
    assert invoice("dry-run", "--data", path).json["invoice"]["invoice_number"] == "FAC-2026-0041"
    assert (path.read_bytes(), path.stat().st_mtime_ns, list(path.parent.iterdir())) == (
        TABLES["workbook"],
        before,
        [path],
    )


PIECES = [b"", b",", b";", b'"', b"\n", b"-", b"(", b".", b"{", b"[]", b"null", b"1e99", b"\0", b"\xff", b"9" * 30]


@settings(max_examples=500)
@given(
    st.sampled_from([*TABLES.values(), *STORES.values(), CLEAN_JSON.read_bytes()]),
    st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 12), st.sampled_from(PIECES)), min_size=1, max_size=3),
)
def test_a_damaged_file_is_read_or_refused(file, raw, edits):
    for position, length, piece in edits:
        position %= len(raw)
        raw = raw[:position] + piece + raw[position + length :]
    try:
        ledger = load(Source((file(raw),)))
    except DataError as error:
        assert "invoices.csv" in str(error)
    else:
        assert all(type(invoice.total_cents) is int and invoice.invoice_number for invoice in ledger.invoices)
