import json
import subprocess
import sys
from datetime import date, datetime

import pytest

from invoice_cli.errors import DataError
from tests.conftest import shared
from tests.matching.statements import OFX_CREDIT, PLAIN, camt, camt_detail, camt_entry, mt940, ofx

ONE_DEPOSIT = {
    "signed": PLAIN + "2026-10-16,Shop,Paper,-20.00\n",
    "in and out": 'Date,Name,Memo,Paid out,Paid in\n15/10/2026,Müller,INV-7,,"1,250.50"\n16/10/2026,Shop,,20.00,\n',
    "direction": "Datum;Naam / Omschrijving;Af Bij;Bedrag (EUR);Mededelingen\n20261015;Müller;Bij;1250,50;INV-7\n"
    "20261016;Shop;Af;20,00;\n",
    "direction by its values": "Date,Payer,Reference,Amount,Flow\n2026-10-15,Müller,INV-7,1250.50,CR\n"
    "2026-10-16,Shop,,20.00,DR\n",
    "side after the amount": "Date,Payer,Reference,Amount\n2026-10-15,Müller,INV-7,1250.50 CR\n2026-10-16,S,,20 DR\n",
    "preamble and totals": "Cuenta;ES12 3456\nSaldo;9.000,00 EUR\n\nFecha;Ordenante;Concepto;Importe;Saldo\n"
    "14/10/2026;;Saldo anterior;500,00;500,00\n15/10/2026;Müller;INV-7;1.250,50;1.750,50\n;;Total;1.250,50;\n",
    "compact dates": "Dzien,Payer,Reference,Amount\n20261015,Müller,INV-7,1250.50\n",
    "french": "Date opération;Date valeur;Tiers;Libellé;Débit;Crédit\n15/10/2026;16/10/2026;Müller;INV-7;;1 250,50\n",
    "italian": "Data contabile;Ordinante;Causale;Uscite;Entrate\n15/10/2026;Müller;INV-7;;1.250,50\n",
    "portuguese": "Data;Nome;Descrição;Valor\n15-10-2026;Müller;INV-7;1.250,50\n",
    "pending": "Date,Payer,Reference,Amount,State\n2026-10-15,Müller,INV-7,1250.50,Completed\n,B,INV-8,5,Pending\n",
    "camt": camt(camt_entry("1250.50", camt_detail("1400", "INV-7", "USD")), camt_entry("5", status="PDNG")),
    "ofx": ofx(OFX_CREDIT, "<TRNTYPE>DEBIT<DTPOSTED>20261016<TRNAMT>-20.00<FITID>2"),
    "mt940": mt940(
        ":61:2610151015CR1250,50NTRFNONREF", ":86:166?00GUTSCHRIFT?20SVWZ+IN", "V-7?32Müller", closing="1350,50"
    ),
}


def money_in(entries):
    return [entry.amount for entry in entries if entry.amount > 0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("layout", ONE_DEPOSIT)
def test_every_layout_gives_the_same_deposit(read, layout, encoding):
    [entry] = [entry for entry in read(ONE_DEPOSIT[layout].encode(encoding), currency="EUR") if entry.amount > 0]
    found = (entry.date, entry.amount, entry.currency, entry.party, entry.reference, entry.is_return)
    assert found == (date(2026, 10, 15), 125050, "EUR", "Müller", "INV-7", False)


def test_a_workbook(read, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["Exported by the bank"])
    sheet = book.create_sheet("October")
    for row in (["Account in GBP"], ["Date", "Details", "Amount"], [datetime(2026, 10, 3, 9), "ACME INV-7", 1250.5]):
        sheet.append(row)
    book.save(tmp_path / "statement.xlsx")
    [entry] = read((tmp_path / "statement.xlsx").read_bytes())
    assert (entry.date, entry.amount, entry.currency) == (date(2026, 10, 3), 125050, "GBP")


def test_a_file_with_no_header(read):
    assert money_in(read("10/15/2026,250.00,ACME INV-7\n10/16/2026,-20.00,SHOP\n")) == [25000]


def test_an_overdrawn_balance_with_no_header_is_not_taken_for_the_amount(read):
    with pytest.raises(DataError, match="no column is headed as a bank statement's amount"):
        read("2026-10-14,Acme,390.00,,-110.00\n2026-10-15,Beta,464.00,,354.00\n")


def test_a_missing_currency_is_the_books_only_one_that_fits(read):
    dollars = PLAIN.replace("1250.50", "$1250.50")
    assert read(dollars, book_currencies=["EUR", "CAD"])[0].currency == "CAD"
    assert read(PLAIN.replace(".50", ""), book_currencies=["JPY"])[0].amount == 1250
    assert read(PLAIN, book_currencies=["EUR", "CAD"])[0].currency is None


def test_a_batch_is_split_only_where_it_adds_up(read):
    details = camt_detail("100", "INV-1"), camt_detail("50", "INV-2")
    assert money_in(read(camt(camt_entry("150", *details)))) == [10000, 5000]
    [whole] = read(camt(camt_entry("140", *details)))
    assert (whole.amount, whole.reference) == (14000, "")


@pytest.mark.parametrize(
    ("content", "amount"),
    [
        (camt(camt_entry("5", side="DBIT", more="<RvslInd>true</RvslInd>")), -500),
        (camt(camt_entry("5", "<TxDtls><RtrInf/></TxDtls>")), 500),
        (mt940(":61:2610151015RC5,NTRFNONREF", closing="95,"), -500),
        (mt940(":61:2610151015RD5,NTRFNONREF"), 500),
        ("Date,Description,Amount\n2026-10-15,Returned payment INV-7,5\n", 500),
        ("Date,Description,Amount\n2026-10-15,ACME chargeback,-5\n", -500),
        ("Date,Description,Amount\n2026-10-15,UNPAID CHQ 000412,-5\n", -500),
    ],
)
def test_returns_and_reversals_are_marked(read, content, amount):
    assert [(entry.amount, entry.is_return) for entry in read(content)] == [(amount, True)]


def test_a_tax_return_is_not_one(read):
    entries = read("Date,Description,Amount\n2026-10-15,Tax return INV-7,5\n2026-10-15,VAT return,-5\n")
    assert [entry.is_return for entry in entries] == [False, False]


def test_mt940_wraps_inside_a_number_but_not_between_fields(read):
    wrapped = mt940(":61:261015C5,NTRFNONREF", ":86:" + "x" * 55 + " INV-1", "042 paid", "today")
    assert read(wrapped)[0].reference.endswith(" INV-1042 paid today")
    assert read(mt940(":61:261015C5,NTRFNONREF", ":86:166?201041?211042?32A"))[0].reference == "1041 1042"


def test_overlapping_statements_count_a_deposit_once(read):
    twice = PLAIN + "2026-10-15,Müller,INV-7,1250.50\n"
    assert len(read(twice)) == len(read(twice, PLAIN)) == len(read(PLAIN, twice, twice)) == 2
    assert money_in(read(PLAIN, *(ONE_DEPOSIT[name] for name in ("camt", "ofx", "mt940")))) == [125050]


def test_equal_deposits_that_something_tells_apart_all_count(read):
    entry = camt_entry("5")
    assert len(read(camt(entry), camt(entry, account="DE03"))) == 2
    assert len(read(ofx(OFX_CREDIT), ofx(OFX_CREDIT.replace("<FITID>1", "<FITID>2")))) == 2
    assert len(read(ofx(OFX_CREDIT), ofx(OFX_CREDIT.replace("INV-7", "INV-8")))) == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('<!DOCTYPE d [<!ENTITY a "b">]>' + camt(), "entities"),
        ('<!DOCTYPE d [<!ENTITY a "b">]><OFX></OFX>', "entities"),
        ("<html><body>Please log in</body></html>", "not a CAMT.053 or OFX statement"),
        (camt(camt_entry("5"))[:-20], "not a CAMT.053 or OFX statement"),
        (camt(camt_entry("NaN")), "is not a number"),
        (camt(camt_entry("9" * 30)), "more than 18 digits"),
        (ofx(OFX_CREDIT)[:-10], "stops before its end"),
        (ofx(OFX_CREDIT.replace("1250.50", "much")), "no readable date or amount"),
        (mt940(":61:nonsense"), "cannot be read"),
        (mt940(":61:261015C5,NTRFNONREF").partition(":62F")[0], "stops before its closing balance"),
        ("%PDF-1.7", "a PDF"),
        ("", "empty"),
        ("Dear Sir,\nplease find enclosed.\n", "not a bank statement"),
        ('{"INV-1": {"total_cents": 5}}', "not a bank statement"),
        ("Invoice,Customer,Date,Amount\nINV-1,Acme,2026-10-15,5\n", "list of invoices"),
        ("Ref,Name,Date,Due Date,Amount\nINV-1,Acme,2026-10-15,2026-11-15,5\n", "list of invoices"),
        (PLAIN.replace("2026-10-15", "03/04/2026"), "--date-order dmy"),
        (PLAIN.replace("1250.50", "1.250"), "--decimal comma"),
        (PLAIN.replace("1250.50", "n/a"), "row 2: 'n/a' under 'Amount' is not an amount"),
        (PLAIN.replace("2026-10-15", ""), "an amount but no date"),
        (PLAIN.replace("2026-10-15", "9999-12-31"), "dated 9999-12-31"),
        (PLAIN.replace("Amount", "Kwota"), '--bank-column "amount=Kwota"'),
        ("Date,Memo,Amount,Status\n2026-10-15,A,5,Thinking\n", "does not say whether the money has arrived"),
        ("Date,Memo,Amount,Type\n2026-10-15,A,5,Debit\n2026-10-15,A,5,Other\n", "neither money in nor money out"),
        (
            "Date,Memo,Amount,Balance\n2026-10-15,A,5,5\n2026-10-16,B,7,12\n2026-10-17,C,3,9\n",
            "some amounts are money out",
        ),
    ],
)
def test_a_refusal_names_its_cause(read, content, words):
    with pytest.raises(DataError) as refusal:
        read(content)
    assert words in str(refusal.value)


def test_doubts_can_be_settled(read):
    unclear = "Date,Payer,Reference,Kwota\n03/04/2026,Müller,INV-7,1.250\n"
    [entry] = read(unclear, date_order="mdy", decimal="comma", columns={"Kwota": "amount"})
    assert (entry.date, entry.amount) == (date(2026, 3, 4), 125000)


def test_a_table_loads_no_other_formats_library(file):
    script = "import sys; from invoice_cli.cli.app import execute; execute(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "match", file(PLAIN)], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "invoice_cli.matching" in loaded and loaded.isdisjoint({"mt940", "bankfile", "defusedxml"})


def test_real_statements_give_their_counted_money_in(invoice):
    for answer in json.loads(shared("bank/answers.json").read_text(encoding="utf-8"))["files"]:
        expected = answer["expected"]
        ran = invoice("match", shared(f"bank/{answer['file']}"), "--json", "--currency", expected["currency"])
        [total] = ran.json["totals"]
        count = expected.get("credit_transactions_after_splitting", expected["credit_count"])
        assert (total["currency"], total["count"], total["received"]) == (
            expected["currency"],
            count,
            expected["credit_sum"],
        )
        if "reversals" in expected:
            assert "-" + total["reversed"] == expected["reversals"]["sum"]


def test_a_header_in_an_unknown_language_below_a_box_of_totals(read):
    box = "Waluta;Stan;Wplywy;Wydatki\nPLN;900,00;50,00;-20,00\n\n"
    rows = "Dzien;Nadawca;Tytul;Kwota;Stan\n15.10.2026;Acme;INV-7;50,00;920,00\n16.10.2026;Sklep;Papier;-20,00;900,00\n"
    assert money_in(read(box + rows, columns={"Kwota": "amount"})) == [5000]


def test_text_that_runs_on_past_the_last_header(read):
    content = "Date;Amount;Details\n2026-10-15;5,00;Acme;INV-7\n2026-10-16;-2,00;Shop\n"
    assert read(content)[0].reference == "Acme; INV-7"
    with pytest.raises(DataError, match="5 values under 4"):
        read("Date,Amount,Payer,Details\n2026-10-15,1,250.00,Acme,INV-7\n")


def test_a_statements_own_notation_comes_before_the_books(read):
    [entry] = read(PLAIN.replace("2026-10-15", "10/15/2026"), date_order="dmy", decimal="comma")
    assert (entry.date, entry.amount) == (date(2026, 10, 15), 125050)
    assert read(PLAIN.replace("2026-10-15", "03.04.2026"))[0].date == date(2026, 4, 3)


def test_one_months_dates_tell_the_order_of_anothers(read):
    entries = read(*(PLAIN.replace("2026-10-15", day) for day in ("10/15/2026", "11/02/2026")))
    assert sorted(entry.date for entry in entries) == [date(2026, 10, 15), date(2026, 11, 2)]


def test_rival_amounts_are_asked_about(read):
    content = "Date,Payer,Amount,Gross\n2026-10-15,Acme,5,6\n"
    with pytest.raises(DataError, match="several columns could be the amount"):
        read(content)
    assert money_in(read(content, columns={"Gross": "amount"})) == [600]


def test_a_kind_that_is_the_only_text_is_searched(read):
    assert read("Buchungstag;Buchungstext;Betrag\n15.10.2026;Acme INV-7;5,00\n")[0].reference == "Acme INV-7"


def test_a_named_column_comes_before_the_headers(read):
    content = "Date,Memo,Amount,Wplata\n2026-10-15,Settled,9,5\n"
    assert money_in(read(content, columns={"Wplata": "money_in"})) == [500]


@pytest.mark.parametrize("header", ["Amount (usd)", "Amount (USD)", "amount_usd", "Amount in US$"])
def test_a_currency_in_the_header_comes_before_the_books(read, header):
    assert read(PLAIN.replace("Amount", header), book_currencies=["EUR"])[0].currency == "USD"


def test_an_empty_amount_column_beside_figures_is_asked_about(read):
    content = "Date,Name,Memo,Detail,Amount\n2026:10:15,Acme,INV-7,80.25,\n2026:10:16,Shop,Paper,-7.50,\n"
    with pytest.raises(DataError, match="no column is headed as a bank statement's amount"):
        read(content)
    deposit = read(content, columns={"Detail": "amount"})[0]
    assert (deposit.date, deposit.amount) == (date(2026, 10, 15), 8025)


def test_a_box_as_wide_as_the_table_is_not_its_header(read):
    box = "Von;Kontonummer;Saldo;Währung\n01.10.2026;55501;900,00;EUR\n\n"
    assert money_in(read(box + "Buchungstag;Verwendungszweck;Umsatz;Währung\n15.10.2026;INV-7;80,25;EUR\n")) == [8025]


def test_unheaded_columns_for_money_in_and_out_are_asked_about_and_proved(read):
    rows = ["14,Shop,5.00,,95.00", "15,Rent,20.00,,75.00", "16,Acme,,50.00,125.00", "17,Fuel,9.00,,116.00"]
    rows += ["18,Post,1.00,,115.00", "19,Shop,2.00,,113.00"]
    lines = [f"2026-10-{row}\n" for row in rows]
    with pytest.raises(DataError, match="no column is headed as a bank statement's amount"):
        read("".join(lines))
    assert money_in(read("".join(lines), columns={"(column 4)": "money_in"})) == [5000]
    with pytest.raises(DataError, match=r"-20\.00 that no row explains"):
        read("".join(lines[:1] + lines[2:]), columns={"(column 4)": "money_in"})


def test_an_mt940_balance_on_a_day_that_the_month_lacks(read):
    content = mt940(":61:2610151015C5,NTRFNONREF").replace(":62F:C261015", ":62F:C261131")
    assert money_in(read(content)) == [500]


def test_mt940_amounts_with_a_decimal_point(read):
    assert money_in(read(mt940(":61:261015C000005.25NMSCNONREF", closing="105.25"))) == [525]
