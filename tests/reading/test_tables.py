"""Tables as people keep them. In these, ` / ` separates lines."""

import pytest

from tests.conftest import pick
from tests.reading.test_resaved_files import workbook

FIGURES = "invoiced paid outstanding"


def lines(text):
    return text.replace(" / ", "\n")


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        # Every way to give payment
        ("No,Total,Balance / 1,100,40", "100.00 60.00 40.00"),
        ("No,Total,Status / 1,100,Paid / 2,50,overdue / 3,9,Draft", "150.00 100.00 50.00"),
        ("No,Total,Status / 1,100,Partial", "100.00 None None"),
        ("Factura;Importe;Pagada / 1;100;Sí / 2;50;No", "150.00 100.00 50.00"),
        ("No,Total,Paid / 1,100,15.11.2026 / 2,50,", "150.00 100.00 50.00"),
        ("No,Total,Status,Date Paid / 1,100,Sent,2026-11-01 / 2,50,Sent,unpaid", "150.00 100.00 50.00"),
        ("No,Total,Status,Payment Received / 1,100,Sent,100 / 2,200,Sent,50", "300.00 150.00 150.00"),
        ("Factura;Total;Estado;A cuenta / 1;1000;Pendiente;400 / 2;50;Cobrada;10", "1050.00 450.00 600.00"),
        ("No,Total,Due / 1,100,40.00", "100.00 60.00 40.00"),
        ("No,Total,Amt Rec'd,Amt Due,Status / 1,1000,600,400,Overdue", "1000.00 600.00 400.00"),
        ("No,Total,Payments,Balance / 1,1000,-400,600", "1000.00 400.00 600.00"),
        ("No,Total,Paid? / 1,100,✅ / 2,50,❌ / 3,5,N/A", "155.00 100.00 55.00"),
        ("No,Total,Payment,Status / 1,100,Cash,Paid", "100.00 100.00 0.00"),
        ("No,Total,Deposit,Balance,Date Paid / 1,100,30,70,2026-11-01 / 2,100,30,70,", "200.00 130.00 70.00"),
        ("No,Total,Deposit,Paid,Balance / 1,100,30,70,0", "100.00 100.00 0.00"),
        ("No,Amount,Amount Due,Date Paid / 1,100,100,2026-11-01", "100.00 100.00 0.00"),
        ("Factura,Monto,Pagado,Estado / 1,100,100,Cancelado / 2,50,0,Cancelado", "100.00 100.00 0.00"),
        ("No,Total,Status,Quantity,Shipping / 1,100,Paid,0,20 / 2,50,Open,12,0", "150.00 100.00 50.00"),
        ("No,Total,Paid,Written Off / 1,1000,500,500", "1000.00 500.00 0.00"),
        ("No,Total,Paid,Void / 1,1000,0,Yes / 2,200,0,No", "200.00 0.00 200.00"),
        ("No,Total,Paid,Job / 1,100,0,Closed", "100.00 0.00 100.00"),
        # What "Amount Due" is
        ("No,Amount Due / 1,100", "None None 100.00"),
        ("No,Amount Due,Date Paid / 1,100,2026-11-01 / 2,200,", "300.00 100.00 200.00"),
        ("No,Amount Due,Amount Paid / 1,100,100 / 2,200,50", "300.00 150.00 150.00"),
        ("No,Amount Due,Amount Paid / 1,0,100 / 2,200,50", "350.00 150.00 200.00"),
        ("No,Current,1-30,31-60,Over 90,Total / 1,,100,,,100 / 2,50,,,,50", "None None 150.00"),
        # Which column is the total
        ("No,Amount,VAT,Total,Paid / 1,100,20,120,0", "120.00 0.00 120.00"),
        ("No,Doc Type,Total,Paid / 1,Invoice,100,0 / 2,Factura de abono,20,0 / 3,Quote,500,0", "100.00 0.00 100.00"),
        # Amounts
        ('No,Total,Paid / 1,"$1,200",0 / 2,$300,0', "1500.00 0.00 1500.00"),
        ("No;Total;Paid / 1;1.234 €;- / 2;1 000,50 €;0,50 €", "2234.50 0.50 2234.00"),
        ("No,Total,Paid / 1,100.00,0 / 2,(30.00),0", "100.00 0.00 100.00"),
        ("No,Type,Total,Paid / 1,Cash,1000,1000 / 2,Credit,300,0", "1300.00 1000.00 300.00"),
        # Rows that are not invoices, and invoices that look like them
        ("No,Total,Paid / 1,100,0 / 2,200,0 / ,300,0", "300.00 0.00 300.00"),
        ("No,Client,Total,Paid / 1,A,100,0 / 2,A,200,0 / ,May,300,0 / 3,B,50,0 / ,June,50,0", "350.00 0.00 350.00"),
        ("No,Client,Total,Paid / 1,A,100,0 / 2,B,200,0 / Balance due,,300,", "300.00 0.00 300.00"),
        ("Client,No,Total,Paid / A,101,100,0 / A,102,200,0 / Total for A,2,300,0", "300.00 0.00 300.00"),
        ("No,Client,Total,Paid / 1,Total Wine,100,0 / 2,Suma,100,0 / 3,Limpieza Total,400,0", "600.00 0.00 600.00"),
        ("No,Date,Total,Paid / 1,2026-01-01,100,0 / ,2026-02-01,100,0", "200.00 0.00 200.00"),
        ("No,Date,Total,Paid / 1,2026-01-01,100,0 / TOTAL,2026-12-31,100,0 / ,Paid,0,", "100.00 0.00 100.00"),
        ("No,Client,Total,Paid / 1,A,100,0 / 2,A,50,0 / 1T,,150,0", "150.00 0.00 150.00"),
        ("No,Total,Paid / 1,100,0 / 2,, / 3,,", "100.00 0.00 100.00"),
        ("Serie;Número;Total;Cobrado / A;1;100;0 / B;1;100;0", "200.00 0.00 200.00"),
    ],
)  # fmt: skip
def test_figures(tool, table, expected):
    assert pick(tool("summarize", lines(table))["totals"], FIGURES) == [expected]


@pytest.mark.parametrize(
    ("table", "cause", "flags", "expected"),
    [
        ("No,Total,Paid / 1,1.234,0", "could be", ["--decimal", "comma"], "1234.00 0.00 1234.00"),
        ("No,Amount,Total,Paid / 1,100,120,0", "could each be", ["--column", "total=Total"], "120.00 0.00 120.00"),
        ("No,Amount Due,Paid / 1,100,40", "what is left", ["--column", "balance=Amount Due"], "140.00 40.00 100.00"),
        ("No,Total,Deposit,Paid / 1,100,30,60", "may change", ["--column", "deposit=Deposit"], "100.00 90.00 10.00"),
        ("No,Total,Deposit,Paid / 1,100,30,60", "may change", ["--column", "ignore=Deposit"], "100.00 60.00 40.00"),
        ("No,Total,Abono / 1,100,40", "may change", ["--column", "paid=Abono"], "100.00 40.00 60.00"),
        ("No,Total,Ingresado / 1,100,40 / 2,9,0", "may change", ["--column", "paid=Ingresado"], "109.00 40.00 69.00"),
        ("No,Total,Xq,Paid / 1,100,10,90", "may change", ["--column", "credited=Xq"], "100.00 90.00 0.00"),
        ("No,Total,Due,Status / 1,100,30,Unpaid", "or days", ["--column", "ignore=Due"], "100.00 0.00 100.00"),
        (
            "No,Total,Date Received / 1,9,2026-01-02",
            "may change",
            ["--column", "ignore=Date Received"],
            "9.00 None None",
        ),
        ("No,Total,Status / 1,100,Maybe", "'Maybe'", ["--status", "Maybe=open"], "100.00 0.00 100.00"),
        ("No,Total / 1,100 / 1,50", "same number", ["--column", "line_total=Total"], "150.00 None None"),
        ("No,Item,Total / 1,a,50 / 1,b,50", "differs in Item", ["--answer", "repeats:1=copies"], "50.00 None None"),
    ],
)
def test_a_doubt_names_the_flag_that_settles_it(invoice, tool, file, table, cause, flags, expected):
    ran = invoice("run", "summarize", "--data", file(lines(table)))
    assert (ran.code, ran.out) == (3, "")
    assert cause in ran.err and all(flag in ran.err for flag in flags)
    assert pick(tool("summarize", lines(table), *flags)["totals"], FIGURES) == [expected]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("No,Total / 1,12O.00", "row 2 (1), Total: '12O.00' is not an amount"),
        ("No,Total,Date / 1,5,31/02/2026", "is not a date"),
        ("No,Total,Date / 1,5,13/01/2026 / 2,5,01/13/2026", "both day-first"),
        ("No,Total / 1,1,234.00", "3 values under 2"),
        ("No,Total,Currency / 1,$5.00,EUR", "not in the invoice's currency"),
        ("No,Total,Paid / 1,1000,400 / ,,600", "row 3: '600' has an amount"),
        ("No,Client,Total / 1,A,100 / 2,B,200 / Owed,,250", "not the sum"),
        ("No,Total,Paid,Balance / 1,100,40,70", "not the total less"),
        ("No,Amount,Balance,Date Paid / 1,100,100,2026-11-01 / 2,9,0,", "still due"),
        ("No,Type,Total / 1,Invoice,5 / 2,Journal,5", "kind of document"),
        ("Factura;Total;Estado / 1;5;Cancelado / 2;5;Pendiente", "paid or void"),
        ("No,Total,Paid / 1,1000,1 / 2,500,0.5", "shares"),
        ("No,Supplier,Total / 1,A,5", "suppliers"),
        ("Name,Phone / A,1", "may not be an invoice list"),
        ("%PDF-1.7", "a PDF"),
    ],
)
def test_refusals(invoice, file, table, cause):
    ran = invoice("run", "summarize", "--data", file(lines(table)))
    assert (ran.code, ran.out) == (3, "") and cause in ran.err and "invoices.csv" in ran.err


@pytest.mark.parametrize(
    ("table", "tax"),
    [
        ("No,Net,VAT,Total / 1,1000,200,1200", "200.00"),
        ("No,Net,VAT,Total / 1,1000,20,1200", "None"),
        ("No,IVA,Total / 1,21,1210 / 2,21,2420", "None"),
        ("No,IVA,Total / 1,21%,1210", "None"),
        ("No,VAT,Total / 1,200,1200 / 2,NULL,600", "None"),
        ("No,VAT,Total / 1,200,1200 / 2,-,600", "200.00"),
        ("No,IVA,Total / 1,0.21,1210 / 2,0.1,550", "None"),
    ],
)
def test_a_tax_rate_is_not_added_up(tool, table, tax):
    assert pick(tool("summarize", lines(table))["totals"], "tax") == [tax]


def test_credit_notes_stand_beside_tax_and_cash(tool):
    table = lines(
        "Factura;Fecha;Base;IVA;Total;Cobrada el / F1;2026-07-01;1000;210;1210;2026-10-15 / "
        "R1;2026-08-01;-400;-84;-484;2026-10-15"
    )
    assert pick(tool("summarize", table)["totals"], "tax tax_less_credit_notes") == ["210.00 126.00"]
    assert pick(tool("summarize as_of=2026-09-30", table)["totals"], "unapplied_credit net") == ["484.00 726.00"]
    assert pick(tool("summarize paid=2026", table)["totals"], "collected_less_credit_notes") == ["726.00"]
    balances = pick(tool("statement", table)["entries"], "kind balance")
    assert balances == ["invoice 1210.00", "credit_note 726.00", "payment -484.00", "credit_note_used 0.00"]


def test_numbers_dates_and_signs_stay_as_written(tool):
    table = lines("Invoice #,Date,Due Date,Total / 007,1 de marzo de 2026,On receipt,$5")
    assert pick(tool("list_invoices", table)["invoices"], "invoice_number due_date currency") == ["007 2026-03-01 $"]
    assert pick(tool("list_invoices", table, "--currency", "mxn")["invoices"], "currency") == ["MXN"]


@pytest.mark.parametrize("table", ["No,Total,Invoice Currency / 1,5,usd / 2,5,eur", "No,Total,X / 1,5,USD / 2,5,€"])
def test_a_currency_column_is_found_under_any_name(tool, table):
    assert pick(tool("summarize", lines(table))["totals"], "invoiced currency") == ["5.00 EUR", "5.00 USD"]


def test_an_invoice_dated_later_counts_once_it_is_due(tool):
    result = tool("summarize", lines("No,Date,Due Date,Total / 1,2062-10-15,2026-11-15,5 / 2,2027-02-01,2027-03-01,7"))
    assert (pick(result["totals"], "invoiced"), result["dated_after_today_count"]) == (["5.00"], 1)


def test_how_a_table_was_read_is_described(tool):
    described = tool("describe_ledger", lines("Sales / Ref,Gross,Project / Acme / 1,5,x / Total,5,"))
    assert (described["columns"], described["unused_columns"]) == ({"number": "Ref", "total": "Gross"}, ["Project"])
    assert pick(described["left_out"], "place reason") == ["row 3 a heading or note", "row 5 a total"]


def test_a_workbooks_errors_are_not_read_as_blank(invoice, tool, file):
    for cell, cause in (("#REF!", "#REF!"), ("=B2", "never calculated")):
        ran = invoice("run", "summarize", "--data", file(workbook([["No", "Total", "Paid"], [1, 5, cell]])))
        assert ran.code == 3 and cause in ran.err
    assert pick(tool("summarize", workbook([["No", "Total"], [1, 0.1 + 0.2]]))["totals"], "invoiced") == ["0.30"]
