"""The formats that only banks use."""

import io
import json
import zipfile
from datetime import date
from decimal import Decimal

import pytest

from invoice_cli import limits
from invoice_cli.errors import DataError
from invoice_cli.reading.bank import is_statement
from tests.conftest import shared
from tests.matching.statements import OFX_CREDIT, PLAIN, amounts, camt, camt_detail, camt_entry, mt940, ofx

BATCH = camt_detail("100", "INV-1"), camt_detail("50", "INV-2")
REFERENCE = "<AcctSvcrRef>B1</AcctSvcrRef>"
QIF = "!Type:Cat\nNRent\nDOffice\n^\n!Type:Bank\nD10/15'26\nT1,250.50\nPMüller\nMINV-7\n^\nD10/ 2' 6\nT-5\nPShop\n^\n"


def norma43(closing=135050, more=""):
    return (
        f"11{'1' * 18}2610142610152{10000:014}9783FIRM\n22    0001261015261015040162{125050:014}{'0' * 22}\n"
        f"2301{'MULLER':<70}INV-10\n230242\n{more}33{'1' * 18}{'0' * 38}2{closing:014}978\n88{'9' * 18}000005\n"
    )


def coda(closing=1350500):
    account = f"{'BE00000000000001':<34}EUR"
    lines = [
        f"{'0000015102600005':<127}2",
        f"{f'12001{account}0{100000:015}141026':<125}001",
        f"2100010000{'REF':<21}0{1250500:015}15102600150000{'0INV-7':<54}151026001",
        f"{'2300010000':<47}Muller",
        f"8001{account}0{closing:015}151026",
        f"{'9':<16}000004{0:015}{1250500:015}",
    ]
    return "\n".join(lines)


def bai2(closing=135050):
    total = 10000 + closing + 125050
    return (
        f"01,BANK,FIRM,261016,0800,1,,,2/\n02,FIRM,BANK,1,261015,,EUR,/\n03,7,EUR,010,10000,,,015,{closing},,/\n"
        f"16,165,125050,Z,,,MULLER INV-7/\n49,{total},3/\n98,{total},1,5/\n99,{total},1,7/\n"
    )


def with_balances(document, opening, closing):
    balances = "".join(
        f'<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">{abs(amount)}</Amt>'
        f"<CdtDbtInd>{'DBIT' if amount < 0 else 'CRDT'}</CdtDbtInd></Bal>"
        for code, amount in (("OPBD", opening), ("CLBD", closing))
    )
    return document.replace("</Acct>", f"</Acct>{balances}")


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name.replace("_", "."), text)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "party", "reference"),
    [
        (QIF, "Müller", "INV-7"),
        (norma43(), "", "MULLER INV-1042"),
        (coda(), "Muller", "INV-7"),
        (bai2(), "", "MULLER INV-7"),
    ],
)
def test_each_format_gives_its_deposit(read, content, party, reference):
    entry = read(content, currency="EUR")[0]
    found = (entry.date, entry.amount, entry.currency, entry.party, entry.reference)
    assert found == (date(2026, 10, 15), 125050, "EUR", party, reference)
    assert is_statement(content.encode())


@pytest.mark.parametrize(
    "content",
    [
        norma43(closing=137050),
        bai2(closing=137050),
        mt940(":61:261015C1250,50NTRFNONREF", closing="1370,50"),
        with_balances(camt(camt_entry("1250.50")), -100, Decimal("1170.50")),
    ],
)
def test_a_gap_is_a_doubt_that_gives_the_amount(read, content):
    with pytest.raises(DataError, match=r"no entry explains 20\.00 of that.*totals:statement-0=ignore"):
        read(content)
    assert amounts(read(content, answers={"totals:statement-0": "ignore"})) == [125050]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (coda(closing=1370500), "do not make its closing balance"),
        (coda().rpartition("\n")[0], "stops before its closing balance"),
        (norma43().partition("\n33")[0], "stops before its closing balance"),
        (norma43(more="nonsense\n"), "a line that cannot be read"),
        (bai2().partition("49,")[0], "stops before its end"),
        (bai2().replace("125050", "125060"), "BAI2 file cannot be read"),
        (QIF[:-3], "stops before its end"),
        (f"01{'0' * 5}    {'0' * 5}EUR2 {'0' * 11}  131226{' ' * 50}{'0' * 13}{{", "CFONB statement.*CAMT.053"),
        (ofx(OFX_CREDIT).replace("EUR", "EURO"), "'EURO', is not a code"),
        (ofx().replace("STMTRS", "SONRS"), "holds no statement"),
        (camt(camt_entry("5", status="ODD")), "unknown status 'ODD'"),
        (camt(camt_entry("5", side="BOTH")), "neither CRDT nor DBIT"),
        (camt(camt_entry("5")).replace("Amt", "Sum"), "has no amount"),
        (camt(camt_entry("5")).replace("2026-10-15", "15.10.2026"), "is not such as 2026-12-31"),
        (zipped(october_pdf="%PDF"), "holds no statement"),
        (zipped(october_xml=camt())[:-30], "damaged"),
        (zipped(october_xml="<html/>"), "statement-0/october.xml: this XML"),
    ],
)
def test_a_refusal_names_its_cause(read, content, words):
    with pytest.raises(DataError, match=words):
        read(content)


def test_a_zip_is_its_statements(read):
    archive = zipped(
        a_xml=camt(camt_entry("5")),
        b_xml=camt(camt_entry("6")),
        b_pdf="%PDF",
        readme_txt="Your statements",
        c_csv=PLAIN,
    )
    assert sorted(amounts(read(archive))) == [500, 600, 125050]
    assert is_statement(archive) and not is_statement(PLAIN.encode()) and not is_statement(b"<html/>")


@pytest.mark.parametrize("content", [PLAIN * 40, zipped(a_csv=PLAIN * 40)])
def test_the_size_limit_holds_for_what_a_zip_unpacks_to(read, monkeypatch, content):
    monkeypatch.setattr(limits, "STATEMENT_BYTES", 1000)
    with pytest.raises(DataError, match="the statement is over"):
        read(content)


def test_a_batch_net_of_charges_keeps_its_payers(read):
    charges = '<Chrgs><TtlChrgsAndTaxAmt Ccy="EUR">1.00</TtlChrgsAndTaxAmt></Chrgs>'
    entries = read(camt(camt_entry("149", *BATCH, more=charges)))
    assert [(one.amount, one.sent, one.reference) for one in entries] == [(9933, 10000, "INV-1"), (4967, 5000, "INV-2")]


def undated(document):
    made = "<GrpHdr><CreDtTm>2026-10-16T07:00:00</CreDtTm></GrpHdr><Stmt>"
    return document.replace("<BookgDt><Dt>2026-10-15</Dt></BookgDt>", "").replace("<Stmt>", made)


@pytest.mark.parametrize("details", [BATCH, [camt_detail("150", "INV-1")]])
@pytest.mark.parametrize("change", [str, undated])
@pytest.mark.parametrize("is_itemised", [False, True])
def test_a_notice_and_its_statement_count_once(read, details, change, is_itemised):
    notice = change(camt(camt_entry("150", *details, more=REFERENCE)))
    statement = camt(camt_entry("150", *details * is_itemised, more=f"{REFERENCE}<AddtlNtryInf>Batch</AddtlNtryInf>"))
    for files in ((notice, statement), (statement, notice, statement, notice)):
        found = sorted((entry.date.day, entry.party) for entry in read(*files))
        assert found == [(15, "Müller")] * len(details)


def test_a_notice_itemises_one_lump_sum_in_a_table(read):
    table = "Date,Description,Credit\n2026-10-15,Batch credit,150\n"
    notice = camt(camt_entry("150", *BATCH))
    assert sorted(amounts(read(table, notice))) == [5000, 10000]
    assert sum(amounts(read(table + "2026-10-15,Cash deposit,150\n", notice))) == 30000


def test_an_undated_entry_takes_the_statements_date(read):
    assert read(undated(camt(camt_entry("5"))))[0].date == date(2026, 10, 16)


def test_xml_is_in_the_encoding_that_it_declares(read):
    document = '<?xml version="1.0" encoding="windows-1250"?>' + camt(camt_entry("5", camt_detail("5", "Łódź")))
    assert read(document.encode("cp1250"))[0].reference == "Łódź"


@pytest.mark.parametrize(
    "content",
    [
        camt(
            camt_entry("1250.50", '<TxDtls><AmtDtls><InstdAmt><Amt Ccy="USD">2501</Amt></InstdAmt></AmtDtls></TxDtls>')
        ),
        ofx(OFX_CREDIT + "<ORIGCURRENCY><CURRATE>0.5<CURSYM>USD</ORIGCURRENCY>"),
        mt940(":61:261015C1250,50NTRFNONREF", ":86:/OCMT/USD2501,/", closing="1350,50"),
        norma43(more=f"2401840{250100:014}\n"),
        "Date,Payer,Amount (EUR),Original Amount,Original Currency\n2026-10-15,Müller,1250.50,2501,USD\n",
    ],
)
def test_what_the_payer_sent(read, content):
    [entry] = read(content)
    assert (entry.amount, entry.currency, entry.sent, entry.sent_currency) == (125050, "EUR", 250100, "USD")


@pytest.mark.parametrize(
    ("action", "fitid", "expected"), [("REPLACE", 2, [900]), ("REPLACE", 1, [900]), ("DELETE", 2, [])]
)
def test_an_ofx_correction_reaches_into_another_file(read, action, fitid, expected):
    correction = ofx(f"<DTPOSTED>20261015<TRNAMT>9<FITID>{fitid}<CORRECTFITID>1<CORRECTACTION>{action}")
    assert amounts(read(ofx(OFX_CREDIT), correction)) == amounts(read(correction, ofx(OFX_CREDIT))) == expected


def typed(*transactions):
    return ofx(*(f"<TRNTYPE>{kind}<DTPOSTED>20261015<TRNAMT>{amount}" for kind, amount in transactions))


def test_the_sign_of_an_ofx_amount_decides(read):
    assert amounts(read(typed(("DEBIT", -2), ("DEBIT", 3)))) == [-200, 300]


@pytest.mark.parametrize(("credit", "way"), [(3, "direction"), (-3, "reversed")])
def test_ofx_money_out_with_no_minus_sign_is_asked_about(read, credit, way):
    content = typed(("CHECK", 2), ("CREDIT", credit))
    with pytest.raises(DataError, match=f"no minus sign.*={way}"):
        read(content)
    assert amounts(read(content, answers={"signs:statement-*": way})) == [-200, 300]


def test_ofx_with_an_empty_tag_or_in_an_investment_account(read):
    [entry] = read(ofx(OFX_CREDIT.replace("<NAME>", "<CHECKNUM>\n<NAME>")).replace("STMTRS", "INVSTMTRS"))
    assert (entry.amount, entry.party, entry.reference) == (125050, "Müller", "INV-7")


def test_mt940_with_an_iban_for_a_reference(read):
    [entry] = read(mt940(":61:2610151015C5,00NOVBNL00TEST0000000002", "muller bv", ":86:INV-7"))
    assert (entry.amount, entry.reference) == (500, "INV-7; NL00TEST0000000002; muller bv")


def test_the_shared_cases(invoice):
    folder = shared("bank/cases")
    for case in json.loads((folder / "cases.json").read_text(encoding="utf-8")):
        statements = [folder / name for name in case["statements"]]
        ran = invoice("match", *statements, "--data", folder / case["books"], "--json")
        if ran.code == 3 and case["or_doubt"] and case["or_doubt"] in ran.err:
            continue
        assert ran.code == 0, ran.err
        assert sum(Decimal(total["received"]) for total in ran.json["totals"]) == Decimal(case["received"]), case
        placed = [one for one in ran.json["deposits"] if one["verdict"] in ("certain", "likely")]
        paid = sorted(share["invoice_number"] for one in placed for share in one["invoices"])
        assert paid == case.get("paid", paid), case


def test_notices_of_single_payments_take_the_place_of_the_days_sum(read):
    singles = camt(camt_entry("100", BATCH[0]), camt_entry("50", BATCH[1]))
    notice = singles.replace("BkToCstmrStmt", "BkToCstmrDbtCdtNtfctn").replace("Stmt>", "Ntfctn>")
    assert sorted(amounts(read(camt(camt_entry("150"), camt_entry("7")), notice))) == [700, 5000, 10000]


def test_a_page_that_is_missing_within_a_file(read):
    later = mt940(":61:261017C5,NTRFNONREF", closing="905,").replace("EUR100,", "EUR900,")
    with pytest.raises(DataError, match=r"795\.00 that no statement explains"):
        read(mt940(":61:261015C5,NTRFNONREF") + later)
