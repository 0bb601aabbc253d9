"""Mistakes that other invoicing products have shipped."""

import pytest

from tests.conftest import pick, process


def eur(total, paid=0, **fields):
    return {"total_cents": total, "paid_cents": paid, "currency": "EUR", **fields}


def stripe(currency, units):
    amounts = {"total": units, "amount_due": units, "amount_remaining": units, "amount_paid": 0}
    return [{"object": "invoice", "number": "S-1", "status": "open", "currency": currency, **amounts}]


def payment(day, cents):
    return {"date": day, "amount_cents": cents}


@pytest.mark.parametrize(
    ("content", "fields", "expected"),
    [
        ("Num,Amount\n1001,100.00\n1002,50.00\nTotal for Acme,150.00\nTOTAL,150.00", "invoiced", ["150.00"]),
        (stripe("jpy", 10000), "outstanding currency", ["10000 JPY"]),
        (stripe("isk", 500), "outstanding currency", ["5 ISK"]),
        (stripe("kwd", 18600), "outstanding currency", ["18.600 KWD"]),
        ("Número;Total\nF1;5323,54\nF2;1.234,56", "invoiced", ["6558.10"]),
        ({"A": eur(10000, due_date="2027-01-01")}, "outstanding overdue", ["100.00 0.00"]),
        ("No,Total,Currency\n1,150000,IDR\n2,10,USD", "invoiced currency", ["150000.00 IDR", "10.00 USD"]),
        (
            {"A": eur(100000, customer="Acme"), "C": eur(30000, customer="Acme", type="credit_note")},
            "outstanding unapplied_credit net",
            ["1000.00 300.00 700.00"],
        ),
        ({"A": eur(5000, 2000), "B": eur(7000, 10000)}, "outstanding overpaid net", ["30.00 30.00 0.00"]),
        ({"V": eur(50000, status="void"), "A": eur(100000, 40000)}, "invoiced paid", ["1000.00 400.00"]),
        (
            {"A": eur(80, 80, payments=[payment("2026-01-01", 70), payment("2026-01-02", 10)])},
            "outstanding open_count",
            ["0.00 0"],
        ),
    ],
    ids="subtotals yen krona dinar comma due-today currencies credit-note overpayment void dust".split(),
)
def test_totals(tool, content, fields, expected):
    assert pick(tool("summarize", content)["totals"], fields) == expected


def test_a_cut_list_says_so_and_totals_everything(invoice, tool, file):
    store = {f"N-{n}": eur(1000) for n in range(101)}
    out = invoice("run", "list_invoices", "--data", file(store)).out
    assert "1,010.00" in out and "Showing 100 of 101" in out
    assert len(tool("list_invoices", store)["invoices"]) == 101


@pytest.mark.parametrize(
    ("content", "flag"), [("Número;Total\nF1;1.234", "--decimal"), ("No,Total,Date\n1,5,09/01/2017", "--date-order")]
)
def test_a_doubt_is_asked(invoice, file, content, flag):
    ran = invoice("run", "summarize", "--data", file(content))
    assert ran.code == 3 and flag in ran.err and "row 2" in ran.err


def test_day_order_comes_from_the_whole_file(tool):
    listed = tool("list_invoices", "No,Total,Date\n1,5,09/01/2017\n2,5,24/01/2017")["invoices"]
    assert pick(listed, "issue_date") == ["2017-01-09", "2017-01-24"]


def test_a_time_zone_moves_no_date(file):
    def due(content):
        ran = process("run", "list_invoices", "--json", "--data", file(content), env={"TZ": "America/Mexico_City"})
        return ran.json["invoices"][0]["due_date"]

    assert due({"A": eur(1, due_date="2027-01-01")}) == "2027-01-01"
    assert due([{"docNumber": "H", "total": 1, "paymentsPending": 1, "dueDate": 1521673200}]) == "2018-03-22"


def test_a_later_payment_leaves_past_debt(tool):
    store = {"A": eur(50000, 50000, status="paid", issue_date="2026-04-30", payments=[payment("2026-06-30", 50000)])}
    assert pick(tool("summarize as_of=2026-05-31", store)["totals"], "outstanding") == ["500.00"]


def test_buckets_add_up(tool):
    dues = {10000: "2027-02-01", 20000: "2026-12-02", 40000: "2026-12-01"}
    totals = tool("aging", {day: eur(total, due_date=day) for total, day in dues.items()})["totals"]
    assert pick(totals, "current days_1_30 days_31_60 outstanding") == ["100.00 200.00 400.00 700.00"]


def test_a_row_exported_twice_counts_once(invoice, file):
    ran = invoice("run", "summarize", "--json", "--data", file("No,Total\n2,26.67\n2,26.67"))
    assert pick(ran.json["totals"], "invoiced") == ["26.67"] and "duplicate" in ran.err
