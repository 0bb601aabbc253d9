"""A reading: written by hand or saved by `setup`, and then followed with no guessing."""

import json
import re
import shlex
from pathlib import Path

import pytest

from invoice_cli import reading
from invoice_cli.reading import Source, load
from tests.conftest import pick, process
from tests.reading.shapes import figures, write_books
from tests.reading.test_customers import ledger
from tests.reading.test_whole_books import ASKED, READ

REPORT = """Debtors,,,,,
As at 31 December,,,,,
Doc,Date,Kind,,Net,VAT
North (2),,,,300,60
1,2026-10-01,1,Alder,100,20
2,2026-10-02,1,Birch,200,40
South (1),,,,50,10
3,2026-10-03,8,Alder,50,10
"""
ENTRY = """version = 2
data = ["debtors-12.csv"]

[[tables]]
name = "debtors-*.csv"
role = "invoices"
header_row = 3
requires = ["Doc", "Date"]
all_rows = "open"
columns = { number = "Doc", customer = "@D", total = ["Net", "VAT"], type = "Kind" }
words = { Kind = { 1 = "invoice", 8 = "credit_note" } }
"""
BOOKS = "No,Client,Date,Total,Paid,Project,Rebate\nA-1,Alder,2026-10-01,100,40,Web,\n"


def owed(tool, *options):
    return pick(tool("summarize", None, *options)["totals"], "outstanding net")


def test_one_written_by_hand(tool, file):
    file(REPORT, "debtors-12.csv")
    file(ENTRY, "invoice.toml")
    assert owed(tool) == ["360.00 300.00"] and owed(tool, "customer=Alder") == ["120.00 60.00"]
    assert owed(tool, "--column", "total=@E") == ["300.00 250.00"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("North (2),,,,300", "North (2),,,,700", "the total is 760"),
        ("3,2026-10-03,8", "3,2026-10-03,9", "'9' is not a known kind"),
        ("Net,VAT", "Net,Tax", "there is no column 'VAT'"),
    ],
)
def test_it_is_still_checked(invoice, file, old, new, cause):
    file(REPORT.replace(old, new), "debtors-12.csv")
    file(ENTRY, "invoice.toml")
    ran = invoice("run", "summarize")
    assert ran.code == 3 and cause in ran.err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("header_row = 3", "header_row = -1", "header_row"),
        ("header_row", "heder_row", "Did you mean header_row?"),
        ('"invoices"', '"invoice"', "Did you mean invoices?"),
        ("number =", "numbr =", "Did you mean number?"),
        ('"credit_note"', '"credit note!"', "Did you mean credit_note?"),
        ('all_rows = "open"', 'zone = "Nowhere/Land"', "zone"),
        ('name = "debtors-*.csv"', "", "Give it a name"),
    ],
)
def test_a_bad_entry_is_named(invoice, file, old, new, cause):
    file(ENTRY.replace(old, new), "invoice.toml")
    ran = invoice("run", "summarize")
    assert ran.code == 2 and "[[tables]]" in ran.err and cause in ran.err


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        (BOOKS.replace("Project", "Job"), "'Job' came, and 'Project' went"),
        (BOOKS.replace("Paid", "Banked"), '--column "paid=Banked"'),
        (BOOKS.replace("Web,", "Web,5"), "'Rebate' came"),
        (BOOKS + "X-7,Alder,2026-10-02,5,0,Web,\n", "'X-7'"),
    ],
)
def test_what_setup_did_not_see_is_a_doubt(invoice, file, later, cause):
    file(BOOKS)
    assert invoice("setup", "invoices.csv").code == 0
    file(later)
    ran = invoice("run", "summarize")
    assert ran.code == 3 and cause in ran.err


def test_titles_may_come_and_a_table_above_may_grow(invoice, tool, file):
    invoices, payments = "No,Total\nA-1,100\n", "\nPayments\nDate,Invoice,Amount\n2026-10-20,A-1,30\n"
    file(invoices + payments)
    assert invoice("setup", "invoices.csv").code == 0
    file(f"Sales\n\n{invoices}A-2,7\nA-3,1\n{payments}")
    assert owed(tool) == ["78.00 78.00"]


def test_exports_that_differ_only_in_their_dates_share_one(invoice, tool, file):
    Path("exports").mkdir()
    for week in range(1, 4):
        file(BOOKS.replace("A-1", f"A-{week}"), f"exports/week-{week}.csv")
    assert invoice("setup", "exports").code == 0
    assert Path("invoice.toml").read_text().count("[[tables]]") == 1 and owed(tool) == ["180.00 180.00"]


@pytest.mark.parametrize(("books", "flag", "expected"), [(books, "", shown) for books, shown in READ] + ASKED)
def test_a_saved_reading_gives_what_its_proposal_did(invoice, tool, books, flag, expected):
    assert invoice("setup", write_books(books), *shlex.split(flag)).code == 0
    assert figures(tool("summarize")["totals"], expected) == expected


def test_with_a_saved_reading_nothing_that_proposes_is_imported(invoice):
    books = "[Invoices] No,Client,Date,Total,Status / A-1,Alder,14/10/2026,100,Sent / Total,,,100, "
    assert invoice("setup", write_books(f"{books}[Payments] Date,Invoice,Amount / 2026-10-20,A-1,30")).code == 0
    ran = process("run", "summarize", "--json", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ran.json["totals"][0]["outstanding"] == "70.00"
    assert "invoice_cli.reading.extract" in ran.err and "invoice_cli.reading.propose" not in ran.err


def test_format_1_is_not_asked_what_it_never_had_to_answer(invoice, file):
    file("No,Client,Total,Paid,Widgets,Type\nA-1,Alder,100,40,3,Hourly\nX-7,Alder,50,0,7,Fixed\n")
    file('version = 1\ndata = ["invoices.csv"]', "invoice.toml")
    ran = invoice("run", "summarize", "--json")
    assert json.loads(ran.out)["totals"][0]["outstanding"] == "110.00" and "unconfirmed" in ran.err
    assert invoice("setup").code == 3 and invoice("run", "summarize").code == 0


def test_a_ledger_of_debits_and_credits_comes_to_its_running_balance(tool):
    books = """Date,Invoice No,Type,Customer,Amount,Payment Amount,Balance
2026-01-01,,,,,,500
2026-01-05,A-1,Invoice,Alder,1000,0,1500
2026-01-09,,Receipt,Alder,0,1200,300
2026-01-12,,Receipt,Alder,30,0,330
2026-01-15,A-2,Invoice,Birch,70,0,400
2026-01-16,,Credit note,Birch,0,20,380
"""
    totals = tool("summarize", books, "--answer", "opening=keep", "--answer", "unjoined=oldest")["totals"]
    assert pick(totals, "invoiced net") == ["1070.00 380.00"]


def test_a_balance_whose_sign_is_not_its_totals(tool):
    books = "No,Client,Total,Balance\n1,A,-100,-100\n2,A,-50,20\n3,A,300,-5\n"
    totals = tool("summarize", books, "--answer", "balance=trust")["totals"]
    assert pick(totals, "invoiced_less_credit_notes net") == ["150.00 -85.00"]


def test_further_payments_under_their_invoice(invoice, tool, file):
    books = "No,Client,Total,Date paid,Paid,Balance\n1,A,1000,2026-02-13,300,400\n,,,2026-03-13,300,\n2,B,50,,,50\n"
    flag = '--answer "row:no No or Client or Total=above"'
    assert flag in invoice("run", "summarize", "--data", file(books)).err
    assert pick(tool("summarize", books, *shlex.split(flag))["totals"], "paid outstanding") == ["600.00 450.00"]


def test_a_printed_report_names_its_customers_in_labelled_headings(tool):
    books = "Due date,Amount,Balance\nUnit: 1\nOwner: Alder\n2026-10-01,5,5\nPage break\n2026-10-02,7,7\n"
    books += "Unit: 2\nOwner: Birch\n2026-10-03,9,9\n"
    groups = tool("summarize group_by=customer", books, "--column", "customer=(heading)")["groups"]
    assert pick(groups, "customer outstanding") == ["Alder 12.00", "Birch 9.00"]


def test_many_columns_or_notes_in_doubt_are_few_questions(invoice, file):
    header = ",".join(f"Xq{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(600))
    rows = (f"A-{n},Alder,100,0,Paid in cash on day {'x' * n},{'1.50,' * 599}2.50" for n in range(40))
    ran = invoice("run", "summarize", "--data", file("\n".join([f"No,Client,Total,Paid,Notes,{header}", *rows])))
    assert ran.code == 3 and ran.err.count("invoices.csv") < 15


def test_another_encoding_is_named_and_saved(invoice, tool, file):
    file("No,Client,Total,Paid\n1,Łódź Żółw,5,0\n".encode("cp1250"))
    assert invoice("setup", "invoices.csv", "--encoding", "cp1250").code == 0
    assert pick(tool("list_invoices")["invoices"], "customer") == ["Łódź Żółw"]
    assert invoice("run", "aging", "--encoding", "rot13").code == 2


def test_what_the_books_say_of_chasing(file):
    head = "No,Client,Total,Paid,Chased,Reminders,Collection Agency,PO,KID,Notes,Comments"
    [invoice] = load(Source((file(f"{head}\n1,A,5,0,2026-12-01,2,yes,PO-7,0012,rang,away"),))).invoices
    assert (str(invoice.last_reminder), invoice.reminder_level, invoice.chasing) == ("2026-12-01", 2, "with_agency")
    assert (invoice.order_number, invoice.payment_reference, invoice.notes) == ("PO-7", "0012", "rang; away")


def test_a_field_that_a_vendors_first_reply_lacked_is_still_read(invoice, tool, file):
    record = {"docNumber": "F1", "total": 100, "paymentsPending": 100}
    assert invoice("setup", file([record])).code == invoice("setup").code == 0
    file([record, record | {"docNumber": "F2", "draft": True}])
    assert owed(tool) == ["100.00 100.00"]


def test_a_ledger_with_a_column_for_each_side(tool):
    books = "Date,Customer,Document,Debit,Credit\n2026-10-01,A,INV-1,1000,\n2026-10-09,A,REC-1,,400\n"
    totals = tool("summarize", books, "--answer", "table=invoices", "--answer", "unjoined=oldest")["totals"]
    assert pick(totals, "invoiced paid outstanding") == ["1000.00 400.00 600.00"]


def test_a_day_book_with_no_credits_says_nothing_of_payment(tool):
    books = "Date,Customer,Document,Debit,Credit\n2026-10-01,A,INV-1,1000,\n"
    totals = tool("summarize", books, "--answer", "table=invoices")["totals"]
    assert totals[0]["invoiced"] == "1000.00" and totals[0]["outstanding"] is None


@pytest.mark.parametrize(
    ("header", "cells", "field", "value"),
    [
        ("Uwagi", "nie dzwonić", "notes", "nie dzwonić"),
        ("Credit control notes", "hospital", "notes", "hospital"),
        ("Do Not Chase", "until April", "chasing", "on_hold"),
        ("Collection Agency", "Intrum", "chasing", "with_agency"),
        ("Reminder Level", "Letzte Mahnung", "reminder_level", 3),
        ("1st Reminder,2nd Reminder", "2026-10-05,2026-10-15", "reminder_level", 2),
    ],
)
def test_what_holds_a_letter_is_read_in_any_words(header, cells, field, value):
    first, second = ledger(
        f"No,Client,Total,Paid,{header} / 1,A,5,0,{cells} / 2,B,5,0,{',' * cells.count(',')}"
    ).invoices
    assert (getattr(first, field), getattr(second, field)) == (value, None)


@pytest.mark.parametrize(
    ("books", "flag"),
    [
        ("No,Total,Paid\n1,1200,1\n2,50,0\n", "paid=Paid"),
        ("No,Total,Paid,Chase?\n1,1200,0,No\n2,50,0,Yes\n", "may_chase=Chase?"),
        ("No,Total,Paid,Reminder Level\n1,1200,0,Amber\n", "level:Amber=2"),
    ],
)
def test_what_could_send_a_wrong_letter_is_asked(invoice, file, books, flag):
    ran = invoice("setup", file(books))
    assert ran.code == 3 and flag in ran.err


def test_what_opens_a_number_speaks_for_any_code_after_it():
    books = write_books("No,Client,Total,Paid / F-1-ES,A,900,0 / R-1-ES,A,200,0 / R-2-PT,A,100,0")
    Path("invoice.toml").write_text(f'version = 2\ndata = ["{books}"]\n[answers]\n"series:R" = "credit_note"\n')
    totals = json.loads(process("run", "summarize", "--json").out)["totals"]
    assert totals[0]["net"] == "600.00"


def test_each_doubt_is_listed_under_the_file_that_raises_it():
    folder = Path(reading.__file__).parent
    for group in (folder / "questions.toml").read_text(encoding="utf-8").split("# ---- ")[1:]:
        place = folder / group.partition("\n")[0]
        source = "".join(
            path.read_text(encoding="utf-8") for path in (place.glob("*.py") if place.is_dir() else [place])
        )
        kinds = set(re.findall(r"^\[([\w-]+)\]$", group, re.MULTILINE)) - {"labels"}
        assert {kind for kind in kinds if f'"{kind}"' not in source} == set(), place


def test_a_credit_note_on_the_side_of_the_payments_is_still_one(tool):
    books = "No,Type,Client,Debit,Credit\n1,Invoice,A,1000,\n2,Credit note,A,,100\n3,Payment,A,,300\n"
    totals = tool("summarize", books, "--answer", "table=invoices", "--answer", "unjoined=credit")["totals"]
    assert pick(totals, "invoiced_less_credit_notes net") == ["900.00 600.00"]


def test_a_payment_with_another_amount_beside_it_is_a_doubt(invoice, tool, file):
    books = "No,Type,Client,Total,Paid,Cashback\n1,Invoice,A,1000,,\n1,Payment,A,,300,20\n"
    assert (
        "also has an amount" in invoice("run", "summarize", "--data", file(books), "--column", "deposit=Cashback").err
    )
    assert pick(tool("summarize", books, "--column", "credited=Cashback")["totals"], "net") == ["680.00"]


def test_payments_whose_rows_differ_on_the_total(invoice, tool, file):
    books, said = "No,Total,Paid\n1,2000,0\n1,1000,1000\n", ("--answer", "repeats=payments")
    assert "differing-totals:invoices.csv=smallest" in invoice("run", "summarize", "--data", file(books), *said).err
    assert pick(tool("summarize", books, *said, "--answer", "differing-totals=smallest")["totals"], "net") == ["0.00"]
