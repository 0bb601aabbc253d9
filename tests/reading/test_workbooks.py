"""What a workbook shows beyond its values."""

import io
import signal
import struct
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlwt
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from invoice_cli.reading.cells.dates import read_date
from invoice_cli.reading.formats import workbook
from invoice_cli.reading.formats.detect import parse
from tests.conftest import pick

HEADER = ["No", "Client", "Total", "Paid"]


def saved(rows, change=lambda sheet: None):
    book, raw = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(raw)
    return raw.getvalue()


def ods(*rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<table:table table:name="S">{"".join(rows)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return raw.getvalue()


def ods_row(*cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}</table:table-row>'


def ods_text(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def ods_money(value, currency):
    return f'<table:table-cell office:value-type="currency" office:currency="{currency}" office:value="{value}"/>'


def test_an_ods_shows_its_currencies_and_merged_cells(tool):
    book = ods(
        ods_row(*map(ods_text, HEADER[:3])),
        ods_row(ods_text("A-1"), ods_text("Alder", 'table:number-rows-spanned="2"'), ods_money(5, "EUR")),
        ods_row(ods_text("A-2"), "<table:covered-table-cell/>", ods_money(7, "SEK")),
    )
    assert pick(tool("summarize customer=Alder", book)["totals"], "invoiced currency") == ["5.00 EUR", "7.00 SEK"]


def test_an_ods_shows_a_currency_that_is_only_text_in_its_format(tool):
    def shown(value, text):
        return ods_text(text, f'office:value="{value}"').replace("string", "float")

    rows = [ods_row(ods_text(f"A-{n}"), ods_text("A"), shown(n, text)) for n, text in ((5, "€5.00"), (7, "7,00 SEK"))]
    book = ods(ods_row(*map(ods_text, HEADER[:3])), *rows)
    assert pick(tool("summarize", book)["totals"], "invoiced currency") == ["5.00 EUR", "7.00 SEK"]


def test_an_ods_is_held_to_the_cell_limit(invoice, file):
    book = ods(ods_row(ods_text("x", 'table:number-columns-repeated="1000"'), repeated=10**6))
    assert "spans more than" in invoice("run", "aging", "--data", file(book)).err


def test_one_payment_merged_across_two_invoices_is_not_doubled(invoice, file):
    book = saved([HEADER, [1, "A", 100, 150], [2, "A", 50]], lambda sheet: sheet.merge_cells("D2:D3"))
    ran = invoice("run", "summarize", "--data", file(book))
    assert ran.code == 3 and "merged across" in ran.err


def test_a_total_merged_down_its_lines_counts_once(tool):
    def merge(sheet):
        for column in "ACD":
            sheet.merge_cells(f"{column}2:{column}3")

    book = saved([["No", "Item", "Total", "Paid"], [1, "Desk", 100, 40], [None, "Chair"]], merge)
    assert pick(tool("summarize", book)["totals"], "invoiced outstanding") == ["100.00 60.00"]


def test_a_row_struck_through_is_asked_about(invoice, tool, file):
    book = saved(
        [HEADER, [1, "A", 100, 0], [2, "A", 50, 0]], lambda sheet: setattr(sheet["A2"], "font", Font(strike=True))
    )
    assert "struck through" in invoice("run", "summarize", "--data", file(book)).err
    assert pick(tool("summarize", book, "--answer", "row:1, A, 100, 0=ignore")["totals"], "invoiced") == ["50.00"]


def test_a_merged_cell_and_a_formula_far_down_an_export_are_found():
    rows = [[number, "A", 100, 0] for number in range(6000)]
    [merged] = parse(saved([*rows, [6000, None, 5, 0]], lambda sheet: sheet.merge_cells("B6000:B6001")), "books.xlsx")
    [formula] = parse(saved([*rows, [6000, "A", 5, "=1+1"]]), "books.xlsx")
    assert merged.columns[1][-1] == "A" and "never calculated" in formula.columns[3][-1].problem


def test_a_formula_saved_as_zero_is_not_zero(invoice, file):
    raw, changed = saved([HEADER, [1, "A", 100, "=30+10"]]), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as book, zipfile.ZipFile(changed, "w") as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(b"<v />", b"<v>0</v>").replace(b"<v></v>", b"<v>0</v>"))
    assert "never calculated" in invoice("run", "summarize", "--data", file(changed.getvalue())).err


@pytest.mark.parametrize(
    ("signs", "totals"),
    [
        (("[$$-409]", "[$$-1009]"), ["100.00 USD", "900.00 CAD"]),
        (("[$$-en-AU]", "[$$-en-NZ]"), ["100.00 AUD", "900.00 NZD"]),
        (("[$kr-41D]", "[$kr.-406]"), ["100.00 SEK", "900.00 DKK"]),
        (('"$"', "[$$-C09]"), ["100.00 $", "900.00 AUD"]),
        (('"$"', "[$$-409]"), ["1000.00 $"]),
        (("[$$-1009]", "[$$-C0C]"), ["1000.00 $"]),
    ],
)
def test_two_currencies_with_one_sign(tool, signs, totals):
    def show(sheet):
        sheet["C2"].number_format, sheet["C3"].number_format = (f"{sign}#,##0.00" for sign in signs)

    book = saved([HEADER, [1, "A", 100, 0], [2, "B", 900, 0]], show)
    assert sorted(pick(tool("summarize", book)["totals"], "invoiced currency")) == totals


def test_bare_dates_count_from_the_workbooks_own_first_day(tool):
    rows = [["No", "Client", "Due Date", "Total"], ["A-1", "A", 44834, 100]]
    book = saved(rows, lambda sheet: setattr(sheet.parent, "epoch", CALENDAR_MAC_1904))
    assert tool("get_invoice A-1", book)["due_date"] == "2026-10-01"
    assert tool("get_invoice A-1", saved(rows))["due_date"] == "2022-09-30"


def test_an_xls_shows_what_an_xlsx_does():
    book, raw = xlwt.Workbook(), io.BytesIO()
    book.dates_1904 = True
    sheet = book.add_sheet("S")
    sheet.write_merge(0, 1, 0, 0, "Alder")
    sheet.write(0, 1, 5, xlwt.easyxf(num_format_str="[$€-407]0.00"))
    sheet.write(1, 1, 44834, xlwt.easyxf("font: struck_out on"))
    book.save(raw)
    [read] = parse(raw.getvalue(), "books.xls")
    assert (read.columns[0], read.columns[1][0].currency, read.struck_rows) == (["Alder", "Alder"], "EUR", {2})
    assert read_date(read.columns[1][1], None) == date(2026, 10, 1)


def test_an_xls_that_was_left_out_as_unreadable_stays_out(tool, file):
    Path("books").mkdir()
    file("No,Total,Paid\n1,5,0\n", "books/new.csv")
    file("<html><table><tr><td>Invoice<td>Total<td>Paid<tr><td>2<td>70<td>0</table></html>", "books/old-2025.xls")
    assert tool("summarize", None, "--data", "books")["totals"][0]["outstanding"] == "75.00"
    result = tool("summarize", None, "--data", "books", "--answer", "table:old-*.xls=ignore")
    assert result["totals"][0]["outstanding"] == "5.00"


def test_sheets_can_be_chosen_and_all_are_reported(tool):
    def add_sheets(sheet):
        for name, total in (("B", 20), ("C", 3)):
            other = sheet.parent.create_sheet(name)
            other.append(HEADER)
            other.append([name + "1", "A", total, 0])

    book, chosen = saved([HEADER, [1, "A", 100, 0]], add_sheets), ("--sheet", "B", "--sheet", "C")
    assert pick(tool("summarize", book, *chosen)["totals"], "invoiced") == ["23.00"]
    taken_for = pick(tool("describe_ledger", book, *chosen)["tables"], "taken_for rows_used")
    assert taken_for == ["invoices 1", "invoices 1", "not used: not chosen with --sheet 0"]


def test_a_signal_is_not_taken_for_a_damaged_file(monkeypatch):
    def leave(*arguments):
        raise SystemExit(128 + signal.SIGTERM)

    monkeypatch.setattr(workbook, "_read_sheet", leave)
    with pytest.raises(SystemExit):
        workbook.read_workbook(saved([HEADER]), "books.xlsx")


def test_a_bare_excel_2_sheet(tool, file):
    def record(kind, body):
        return struct.pack("<HH", kind, len(body)) + body

    def cell(row, column, value):
        place = struct.pack("<HH3x", row, column)
        if isinstance(value, str):
            return record(4, place + bytes([len(value)]) + value.encode("cp1252"))
        return record(3, place + struct.pack("<d", value))

    rows = [("No", "Client", "Total", "Paid"), ("A-1", "Muñoz", 100.1, 40)]
    cells = b"".join(cell(y, x, value) for y, row in enumerate(rows) for x, value in enumerate(row))
    raw = record(9, struct.pack("<HH", 2, 16)) + record(0x42, struct.pack("<H", 1252)) + cells + record(10, b"")
    [group] = tool("summarize group_by=customer", file(raw, "old.xls"))["groups"]
    assert (group["customer"], group["outstanding"]) == ("Muñoz", "60.10")
