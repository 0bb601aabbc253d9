"""`invoice setup` and invoice.toml."""

import io
import re
import sys
import tomllib
from pathlib import Path

import pytest

from invoice_cli.cli.app import execute
from tests.conftest import pick

UNCLEAR = "No,Client,Date,Total,Status\n1,Alder,03/04/2026,100,Parked\n2,Birch,05/04/2026,50,Paid\n"
CLEAR = "No,Client,Date,Total,Paid\n1,Alder,23/04/2026,100,40\n"


class Keyboard(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def in_a_terminal(capsys, monkeypatch):
    def run(typed, *arguments, then="\n" * 30):
        typed += then
        monkeypatch.setattr(sys, "stdin", Keyboard(io.BytesIO(typed.encode())))
        return execute(["setup", *arguments]), capsys.readouterr().out

    return run


def saved():
    return tomllib.loads(Path("invoice.toml").read_text(encoding="utf-8"))


def owed(tool, *options):
    return pick(tool("summarize", None, *options)["totals"], "outstanding")


def test_it_shows_the_reading_and_later_commands_need_no_flags(invoice, tool, file):
    file(CLEAR)
    ran = invoice("setup", "invoices.csv", "--currency", "eur", "--terms", "30")
    assert ran.code == 0 and all(text in ran.out for text in ("invoices, 1 row", "Client", "2026-05-23", "60.00"))
    columns = {"number": "No", "customer": "Client", "issue_date": "Date", "total": "Total", "paid": "Paid"}
    entry = {"name": "invoices.csv", "role": "invoices", "header_row": 1, "date_order": "dmy", "columns": columns}
    entry |= {"series": {"0-9": "invoice"}, "headers": list(columns.values())}
    assert saved() == {"version": 2, "data": ["invoices.csv"], "currency": "EUR", "terms": 30, "tables": [entry]}
    assert pick(tool("summarize")["totals"], "overdue currency") == ["60.00 EUR"]


def test_each_doubt_is_asked_once_and_something_new_is_a_new_doubt(in_a_terminal, invoice, tool, file):
    Path("exports").mkdir()
    file(UNCLEAR, "exports/april.csv")
    code, shown = in_a_terminal("99\n1\n1\n", "exports")
    assert code == 0 and "'Parked'" in shown and "day first" in shown
    assert owed(tool) == ["100.00"]

    file("No,Client,Date,Total,Status\n3,Alder,03/05/2026,7,Parked\n", "exports/may.csv")
    assert owed(tool) == ["107.00"]
    file("No,Client,Date,Total,Status\n4,Alder,03/06/2026,9,Shelved\n", "exports/june.csv")
    ran = invoice("run", "summarize")
    assert ran.code == 3 and "'Shelved'" in ran.err and "Parked" not in ran.err


def test_without_a_terminal_it_writes_a_draft(invoice, tool, file):
    file(UNCLEAR)
    assert invoice("setup", "invoices.csv").code == 3
    assert 'under [statuses]: Parked = "open"' in Path("invoice.toml").read_text() and saved()["version"] == 2
    assert invoice("run", "summarize").code == 3
    assert invoice("setup", "--status", "Parked=open", "--date-order", "mdy").code == 0
    assert "Unsettled" not in Path("invoice.toml").read_text() and owed(tool) == ["100.00"]


def test_a_doubt_left_open_is_exit_3_and_keeps_the_other_answers(in_a_terminal, file):
    file(UNCLEAR)
    assert in_a_terminal("1\n\n", "invoices.csv")[0] == 3
    assert saved()["statuses"] == {"Parked": "open"}


def test_saving_again_keeps_letters_and_comments(invoice, file):
    file(UNCLEAR)
    file(
        'version = 1  # mine\n\n[letters]\n# who signs\nsender = "Me"\n[letters.languages]\nAlder = "es"\n',
        "invoice.toml",
    )
    assert invoice("setup", "invoices.csv", "--status", "Parked=open", "--date-order", "dmy").code == 0
    assert saved()["letters"] == {"sender": "Me", "languages": {"Alder": "es"}} and saved()["date_order"] == "dmy"
    assert all(comment in Path("invoice.toml").read_text() for comment in ("# mine", "# who signs"))


def test_the_example_letters_work_once_uncommented(invoice, file):
    file(CLEAR)
    invoice("setup", "invoices.csv")
    invoice("setup", "--currency", "EUR", "--answer", "prefer=newest")
    before, _, example = Path("invoice.toml").read_text().partition("# [letters]")
    document = tomllib.loads(before + "[letters]" + example.replace("\n# ", "\n"))
    assert (document["currency"], document["answers"]) == ("EUR", {"prefer": "newest"})
    assert document["letters"]["pay_within_days"] == 10 and document["letters"]["languages"]


def test_paths_are_from_the_files_own_folder_and_flags_come_first(tool, file):
    Path("firm").mkdir()
    file(CLEAR, "firm/a.csv")
    file('version = 1\ndata = ["a.csv"]\ncurrency = "EUR"', "firm/invoice.toml")
    for options, expected in (((), "EUR"), (("--currency", "GBP"), "GBP")):
        assert pick(tool("summarize", Path("firm/invoice.toml"), *options)["totals"], "currency") == [expected]


def test_saved_readings_serve_other_books_too(tool, file):
    file(
        'version = 1\ndata = ["gone.csv"]\ndate_order = "dmy"\n[statuses]\nParked = "open"\n[columns]\nX = "paid"',
        "invoice.toml",
    )
    assert owed(tool, "--data", file(UNCLEAR)) == ["100.00"]


def test_a_file_of_letters_alone_leaves_the_sample(invoice, file):
    file('version = 1\n[letters]\nsender = "Me"', "invoice.toml")
    ran = invoice("run", "aging")
    assert ran.code == 0 and "sample" in ran.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 3", "version 3"),
        ('base_url = "http://127.0.0.1:1"', "base_url"),
        ('curency = "EUR"', "Did you mean currency?"),
        ('data = "C:\\books"x', "not valid TOML"),
        ('[statuses]\nParked = "opne"', "Did you mean open?"),
        ("terms = true", "terms"),
    ],
)
def test_a_bad_settings_file_is_named(invoice, file, text, cause):
    file(text, "invoice.toml")
    ran = invoice("run", "aging")
    assert ran.code == 2 and "invoice.toml" in ran.err and cause in ran.err


def test_a_missing_currency_is_asked_for_and_every_line_fits(in_a_terminal, file):
    name = "The Long Established Alder and Birch Company"
    file(f"No,Client,Date,Due,Total,Paid\nINV-2026-000001,{name},2026-04-23,2026-05-23,1000000,40\n")
    code, shown = in_a_terminal("what\ngbp\n", "invoices.csv")
    assert code == 0 and saved()["currency"] == "GBP"
    assert max(len(line) for line in shown.splitlines() if "Which currency" not in line) <= 80


def test_any_line_can_be_changed_and_the_totals_are_shown_again(in_a_terminal, tool, file):
    file("No,Client,Due,Total,Paid,Cost,Currency\n1,Alder,2026-04-23,100,0,70,EUR\n")
    code, shown = in_a_terminal("?\ntotal=Kost\nnonsense=A\ntotal=F\n\n", "invoices.csv")
    assert code == 0 and "Did you mean Cost?" in shown and shown.rindex("100.00") < shown.rindex("70.00")
    assert owed(tool) == ["70.00"]


def test_a_change_may_be_typed_in_place_of_an_answer(in_a_terminal, tool, file):
    file("No,Client,Type,Balance,Currency\n1,Alder,1,100,EUR\n2,Alder,8,30,EUR\n")
    assert in_a_terminal("Type: 8=credit_note\n1\n\n", "invoices.csv")[0] == 0
    assert saved()["tables"][0]["words"] == {"Type": {"1": "invoice", "8": "credit_note"}} and "statuses" not in saved()
    assert pick(tool("summarize")["totals"], "net") == ["70.00"]


def test_it_asks_for_what_chasing_needs(in_a_terminal, tool, file):
    file("No,Client,Date,Total\n1,Alder,2026-04-23,100\n")
    assert in_a_terminal("y\neur\n30\n\nQuillon Ltd\nIBAN 12\n", "invoices.csv")[0] == 0
    assert saved()["letters"] == {"sender": "Quillon Ltd", "payment_details": "IBAN 12"}
    assert pick(tool("summarize")["totals"], "overdue currency") == ["100.00 EUR"]


def test_it_says_when_it_drops_a_file(invoice, file):
    invoice("setup", file(CLEAR).name)
    assert "invoices.csv is no longer in `data`" in invoice("setup", file(CLEAR, "other.csv").name).out


def test_a_statement_among_the_books_goes_to_bank(in_a_terminal, invoice, file):
    file(CLEAR)
    file("Date,Description,Amount\n2026-12-14,ALDER 1,60.00\n2026-12-15,RENT,-5.00\n", "export-2026-12.csv")
    assert in_a_terminal("y\neur\n", "invoices.csv", "export-2026-12.csv")[0] == 0
    assert (saved()["data"], saved()["bank"]) == (["invoices.csv"], ["export-*.csv"])
    assert [entry["role"] for entry in saved()["tables"]] == ["invoices", "bank"]
    assert invoice("match", "--json").json["deposits"][0]["amount"] == "60.00"


def test_odd_text_in_the_file_survives_saving(invoice, file):
    file(CLEAR)
    file('version = 1\n[letters]\nsender = "A\u2028B"\n', "invoice.toml")
    assert invoice("setup", "invoices.csv").code == 0 and saved()["letters"]["sender"] == "A\u2028B"
    for path in ("a\\u0000b", "x" * 5000):
        file(f'data = ["{path}"]', "invoice.toml")
        assert invoice("run", "aging").code == 2


@pytest.mark.parametrize("flag", [[], ["--bank"]])
def test_a_statement_named_later_joins_the_books_that_were_set_up(invoice, file, flag):
    invoice("setup", file(CLEAR).name)
    file("Date,Description,Amount\n2026-12-14,ALDER 1,60.00\n2026-12-15,RENT,-5.00\n", "lloyds.csv")
    assert invoice("setup", *flag, "lloyds.csv", "--yes").code == 0
    assert (saved()["data"], saved()["bank"]) == (["invoices.csv"], ["lloyds.csv"])


def test_statements_and_letters_in_a_folder_of_books_are_no_part_of_it(invoice, tool, file):
    Path("reminders").mkdir()
    file(CLEAR)
    file("Dear Alder,\nNo,Total\n1,60.00\n", "reminders/alder.txt")
    file("Date,Description,Amount\n2026-12-14,RENT,-5.00\n", "lloyds-12.csv")
    file('version = 2\ndata = ["."]\nbank = ["lloyds-*.csv"]', "invoice.toml")
    assert owed(tool) == ["60.00"]


def test_a_table_is_changed_by_its_number_and_its_header_can_be_moved(in_a_terminal, tool, file):
    file("Customer,Date,Due\nXa,Xb,Xc,Xd\nA-1,Alder,100,EUR\n")
    file("No,Client,Balance,Currency\nB-1,Birch,5,EUR\n", "more.csv")
    typed = "1 header_row=2\n1 role=invoices\nnumber=A\n1 balance=C\n1\n\ncustomer=B\n\n"
    assert in_a_terminal(typed, "invoices.csv", "more.csv")[0] == 0 and owed(tool) == ["105.00"]


def test_quantity_times_price_can_be_typed(in_a_terminal, tool, file):
    file("Invoice,Zq,Zp,Paid\n1,2,10,0\n1,3,5,0\n")
    assert in_a_terminal("line_total=B*C\n", "invoices.csv")[0] == 0 and owed(tool) == ["35.00"]


def test_the_tables_to_use_are_asked_for_at_once(in_a_terminal, tool, file):
    Path("books").mkdir()
    file(CLEAR, "books/a.csv")
    for name in "bcd":
        file(f"Who,Amount,Z{name}\nAlder,7,1.5\n", f"books/{name}.csv")
    assert in_a_terminal("9\n1\n", "books")[0] == 0 and owed(tool) == ["60.00"]


def test_text_on_most_invoices_is_not_taken_for_notes_unless_the_user_says_so(in_a_terminal, file):
    rows = "".join(f"{number},Alder,2026-10-01,5,0,job {number}\n" for number in range(1, 13))
    file(f"No,Client,Due Date,Total,Paid,Notes\n{rows}")
    assert in_a_terminal("\n", "invoices.csv")[0] == 0 and saved()["tables"][0]["columns"]["remarks"] == "Notes"


def test_terms_are_asked_for_once_a_change_makes_them_of_use(in_a_terminal, file):
    file("No,Client,Promised,Total,Paid\n1,Alder,2026-10-01,100,40\n")
    assert in_a_terminal("issue_date=C\n30\n", "invoices.csv", "--currency", "EUR")[0] == 0 and saved()["terms"] == 30


@pytest.mark.parametrize(
    ("books", "options", "asked"),
    [
        ("No,Total,Balance,Status\n1,100,30,closed\n", (), "closed=issued"),
        ("No,Seat,Zt,Paid\n1,a,100,0\n1,b,100,0\n", ("--column", "total=Zt"), "same number"),
        ("No,Total,Paid\n1,100,0\n1,100,0\n2,5,0\nTotal,205,0\n", (), "same number"),
    ],
)
def test_nothing_is_dropped_on_a_guess(invoice, file, books, options, asked):
    ran = invoice("setup", file(books), *options)
    assert ran.code == 3 and asked in ran.err


def test_spare_columns_share_one_question(in_a_terminal, tool, file):
    file("No,Client,Total,Paid,Zx,Zy,Zz\n1,Alder,100,0,10.5,20.5,30.5\n2,Birch,90,0,11.5,21.5,31.5\n")
    code, shown = in_a_terminal("Q\nf\n2\n", "invoices.csv")
    assert code == 0 and shown.count("may change what is owed. It holds") == 1 and owed(tool) == ["148.00"]
    Path("invoice.toml").unlink()
    assert in_a_terminal("0\n", "invoices.csv")[0] == 0 and owed(tool) == ["190.00"]


@pytest.mark.parametrize(
    ("books", "typed", "net"),
    [
        ("No,Total,Paid,Balance\n1,100,10,50\n2,30,60,0\n", "1\n1\n", "50.00"),
        ("No,Total,Paid Date\n1,100,PAID\n2,30,\n3,5,2026-10-01\n", "1\n", "30.00"),
        ("No,Total,Paid Date\n1,100,PAID\n2,30,\n3,5,2026-10-01\n", "Paid Date: PAID=paid\n", "30.00"),
        ("No,Date,Item,Total,Paid\n1,2026-10-01,a,100,0\n,,b,7,\n,,c,9,\n2,2026-10-02,a,3,0\n", "1\n", "119.00"),
        (
            "No,Document code,Total,Paid\n" + "".join(f"{n},{('XQ', 'YQQQ')[n % 2]},5,0\n" for n in range(8)),
            "1\n1\n4\n",
            "20.00",
        ),
    ],
)
def test_the_first_choices_reach_the_true_net(in_a_terminal, tool, file, books, typed, net):
    file(books)
    assert in_a_terminal(typed, "invoices.csv")[0] == 0 and pick(tool("summarize")["totals"], "net") == [net]


def test_a_tables_role_outlasts_a_later_change(in_a_terminal, tool, file):
    file("No,Client,Total\nA-1,Alder,100\n", "sales.csv")
    file("Date,Invoice,Amount\n2026-11-20,A-1,30\n", "sheet-5.csv")
    assert in_a_terminal("2\n\n2 number=Invoice\n", "sales.csv", "sheet-5.csv")[0] == 0
    assert owed(tool) == ["70.00"]


def test_a_no_holds_for_each_column_of_notes(in_a_terminal, file):
    rows = "".join(f"{n},Alder,2026-10-01,5,0,job {n},site {n}\n" for n in range(1, 13))
    assert in_a_terminal("n\nn\n", str(file(f"No,Client,Due date,Total,Paid,Notes,Comments\n{rows}")))[0] == 0
    assert "notes" not in saved()["tables"][0]["columns"]


def test_an_answer_about_a_few_words_says_nothing_of_a_new_one(in_a_terminal, invoice, file):
    books = "No,Client,Total,Paid,Type\n1,Alder,100,0,Hourly\n2,Alder,50,0,Fixed\n"
    assert in_a_terminal("1\n", str(file(books)))[0] == invoice("run", "summarize").code == 0
    file(books + "3,Alder,9,0,Clawback\n")
    assert "'Clawback'" in invoice("run", "summarize").err


def test_a_column_is_passed_over_once_for_all_tables(in_a_terminal, tool, file):
    file("No,Client,Total,Paid,Rebate\nA-1,Alder,100,0,5\n", "north.csv")
    file("Client,No,Total,Paid,Rebate\nBirch,A-2,50,0,5\n", "south.csv")
    code, shown = in_a_terminal("9\n", "north.csv", "south.csv")
    assert (code, shown.count("may change what is owed"), owed(tool)) == (0, 1, ["150.00"])


def test_the_totals_show_what_was_invoiced_after_credit_notes(invoice, file):
    assert "less credit notes: 70.00" in invoice("setup", file("No,Total,Paid\n1,100,0\n2,-30,0\n")).out


SERIES = "No,Client,Total,Paid,Currency\nFA-1,A,100,0,EUR\nFA-2,A,20,0,EUR\nZZ-1,A,7,0,EUR\n"


def test_exceptions_to_a_rule_for_all_series_are_saved(in_a_terminal, tool, file):
    assert in_a_terminal("1\nseries: *=ignore\nseries: ZZ=ignore\nseries: FA=invoice\n", str(file(SERIES)))[0] == 0
    assert owed(tool) == ["120.00"]


def test_a_reading_that_would_not_give_the_figures_shown_is_not_saved(invoice, file, monkeypatch):
    monkeypatch.setattr("invoice_cli.reading.entries._series", lambda view: {"*": "ignore"})
    assert invoice("setup", file(CLEAR)).code == 1 and not Path("invoice.toml").exists()


def test_an_answer_can_be_taken_back(in_a_terminal, tool, file):
    code, shown = in_a_terminal("4\nundo\n2\n", str(file(SERIES)))
    assert (code, shown.count("another series")) == (0, 2)
    assert pick(tool("summarize")["totals"], "net") == ["113.00"]


def test_the_end_of_input_confirms_nothing(in_a_terminal, file):
    assert in_a_terminal("", str(file(CLEAR)), then="")[0] == 3 and "tables" not in saved()


def test_a_currency_is_named_in_the_terminal(in_a_terminal, tool, file):
    assert in_a_terminal("currency: REAL=BRL\n", str(file("No,Total,Paid,Moeda\n1,5,0,REAL\n")))[0] == 0
    assert pick(tool("summarize")["totals"], "currency") == ["BRL"]


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("12345678_20261214_0900.csv", "12345678_20270101_0830.csv"),
        ("2026-12-14.csv", "2027-01-01.csv"),
        ("lloyds.csv", "lloyds (1).csv"),
        ("lloyds.csv", "lloyds(2).csv"),
        ("lloyds (3).csv", "lloyds (4).csv"),
        ("lloyds (3).csv", "lloyds.csv"),
        ("lloyds(3).csv", "lloyds.csv"),
        ("lloyds_20261214 (1).csv", "lloyds_20270102.csv"),
    ],
)
def test_a_later_download_is_read_as_the_first_was(invoice, file, first, later):
    invoice("setup", file(CLEAR).name)
    file("Date,Description,Amount\n14/12/2026,ALDER 1,20.00\n15/12/2026,RENT,-5.00\n", first)
    assert invoice("setup", "--bank", first, "--yes").code == 0
    file("Date,Description,Amount\n01/01/2027,FIRST STRANGER,7.00\n02/01/2027,ALDER 1,30.00\n", later)
    assert pick(invoice("match", "--json").json["deposits"], "date")[-1] == "2027-01-02"


def test_a_later_download_in_the_folder_of_the_books_is_read_once_it_is_called_a_statement(invoice, file):
    Path("acc").mkdir()
    file(CLEAR, "acc/books.csv")
    file("Date,Payer,Reference,Amount\n2026-12-14,ALDER,1,20.00\n", "acc/export.csv")
    assert invoice("setup", "acc", "--bank", "acc/export.csv", "--yes").code == 0
    file("Date,Payer,Reference,Amount\n2026-12-21,ALDER,1,7.00\n", "acc/export (1).csv")
    assert invoice("match").code == 3
    assert len(invoice("match", "--json", "--answer", "table:export (*).csv=bank").json["deposits"]) == 2


def test_a_file_that_made_the_browser_number_a_statement_is_left_alone(invoice, file):
    file("Name,Phone\nAlder,555\n", "export.csv")
    file("Date,Payer,Reference,Amount\n2026-12-14,ALDER,1,20.00\n", "export (3).csv")
    assert invoice("setup", file(CLEAR).name, "--bank", "export (3).csv", "--yes").code == 0
    assert len(invoice("match", "--json").json["deposits"]) == 1


@pytest.mark.parametrize(("typed", "deposits"), [("y\n", 2), ("\n", 1)])
def test_a_file_that_made_the_browser_number_a_statement_is_asked_about(in_a_terminal, invoice, file, typed, deposits):
    file("Date,Payer,Reference,Amount\n2026-12-07,ALDER,1,10.00\n", "export.csv")
    file("Date,Payer,Reference,Amount\n2026-12-14,ALDER,1,20.00\n", "export (1).csv")
    code, shown = in_a_terminal(typed, file(CLEAR).name, "--bank", "export (1).csv")
    assert code == 0 and "Is export.csv a statement too?" in shown
    assert len(invoice("match", "--json").json["deposits"]) == deposits


def test_books_that_are_named_like_a_later_download_stay_the_books(invoice, tool, file):
    file(CLEAR, "export (1).csv")
    file("Date,Payer,Reference,Amount\n2026-12-14,ALDER,1,20.00\n", "export.csv")
    assert invoice("setup", "export (1).csv", "--bank", "export.csv", "--yes").code == 0
    assert owed(tool) == ["60.00"] and len(invoice("match", "--json").json["deposits"]) == 1


def test_a_new_field_in_a_reply_of_an_api_is_asked_about(invoice, file):
    amounts = {"total": 500, "amount_due": 500, "amount_remaining": 500, "amount_paid": 0}
    record = {"object": "invoice", "number": "S-1", "status": "open", "currency": "eur", **amounts}
    assert invoice("setup", file([record]).name).code == 0
    file([record | {"amount_charged_back": 200}])
    ran = invoice("summarize")
    assert ran.code == 3 and "'amount_charged_back' came" in ran.err


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("12-02,12-02,ALDER 1001,1200 / 12-03,12-03,RENT,-800 / 12-04,12-04,FEE,-100 / 12-31,12-31,Netto,300", "sum"),
        ("12-01,,Alkusaldo,300 / 12-02,12-02,ALDER 1001,1200 / 12-03,12-03,RENT,-800 / 12-04,12-04,FEE,-9", "lacks"),
    ],
)
def test_a_balance_or_a_total_that_comes_after_setup_is_asked_about(invoice, file, rows, problem):
    invoice("setup", file(CLEAR).name)
    header = "Date,Value Date,Description,Amount\n"
    file(f"{header}2026-11-14,2026-11-14,ALDER 1001,60\n2026-11-15,2026-11-15,RENT,-5\n", "lloyds.csv")
    assert invoice("setup", "--bank", "lloyds.csv", "--yes").code == 0
    file(header + rows.replace("12-", "2026-12-").replace(" / ", "\n") + "\n", "lloyds.csv")
    ran = invoice("match")
    assert ran.code == 3 and problem in ran.err


def test_an_answer_about_one_row_of_a_statement_takes_no_other(invoice, file):
    rows = "2026-12-01,,1000,EUR\n2026-12-02,,300,EUR\n2026-12-03,ALDER,60,EUR\n"
    arguments = "match", file(f"Date,Payer,Amount,Currency\n{rows}", "bank.csv"), "--data", file(CLEAR), "--json"
    [answer] = re.findall(r'--answer "(row:.*=ignore)"', invoice(*arguments).err)
    assert pick(invoice(*arguments, "--answer", answer, "--answer", "row:*=keep").json["totals"], "received") == [
        "360.00"
    ]


def test_a_statement_with_no_currency_is_asked_for_one_where_the_books_have_several(in_a_terminal, invoice, file):
    file("No,Client,Due Date,Currency,Total,Paid\nA-1,Alder,2026-11-01,USD,1000,0\nA-2,Birch,2026-11-01,EUR,50,0\n")
    file("Date,Payer,Reference,Amount\n2026-12-14,ALDER,A-1,860.00\n", "bank.csv")
    code, shown = in_a_terminal("eur\n", "invoices.csv", "--bank", "bank.csv")
    assert code == 0 and "Which currency is bank.csv in?" in shown
    assert pick(invoice("match", "--json").json["deposits"], "currency verdict") == ["EUR unmatched"]
