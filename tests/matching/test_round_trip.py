"""`--csv` read back beside the books: it adds to what they hold, and counts once when they catch up."""

import pytest

HEAD = "Invoice,Customer,Issue Date,Due Date,Currency,Total"
INVOICE = "INV-101,Acme Corp,2026-09-01,2026-10-01,EUR,1000.00"
OTHER = "INV-102,Beta Ltd,2026-09-02,2026-10-02,EUR,740.00"


def untracked():
    return f"{HEAD}\n{INVOICE}\n{OTHER}\n"


def with_status(status):
    return f"{HEAD},Status\n{INVOICE},{status}\n{OTHER},Open\n"


def with_paid(paid):
    return f"{HEAD},Amount Paid\n{INVOICE},{paid}.00\n{OTHER},0.00\n"


def with_last_date(paid, day):
    return f"{HEAD},Amount Paid,Date Paid\n{INVOICE},{paid}.00,2026-{day}\n{OTHER},0.00,\n"


def store(*payments):
    entries = [{"date": f"2026-{day}", "amount_cents": amount * 100} for day, amount in payments]
    invoice = {"customer": "Acme Corp", "issue_date": "2026-09-01", "currency": "EUR", "total_cents": 100000}
    return {"INV-101": invoice | {"paid_cents": sum(entry["amount_cents"] for entry in entries), "payments": entries}}


# The books, the deposits, what is outstanding with them, and the books once they have caught up.
CASES = {
    "no payments tracked": (untracked(), [("10-15", 400)], "600.00", with_paid(400)),
    "only a status": (with_status("Open"), [("10-15", 1000)], "0.00", with_status("Paid")),
    "a status and a part": (with_status("Open"), [("10-15", 400)], "600.00", with_paid(400)),
    "less than the undated amount": (with_paid(700), [("10-15", 300)], "0.00", with_paid(1000)),
    "on top of an undated amount": (with_paid(200), [("10-15", 300)], "500.00", with_paid(500)),
    "equal parts, undated": (with_paid(250), [("10-15", 250), ("11-15", 250)], "500.00", with_paid(500)),
    "equal parts, half caught up": (with_paid(0), [("10-15", 250), ("11-15", 250)], "500.00", with_paid(250)),
    "equal parts on one day": (with_paid(0), [("10-15", 250), ("10-15", 250)], "500.00", with_paid(500)),
    "equal parts, dated": (store(("09-15", 250)), [("10-15", 250)], "500.00", store(("09-15", 250), ("10-17", 250))),
    "a sum with its last date": (
        with_last_date(250, "09-15"),
        [("10-15", 250)],
        "500.00",
        with_last_date(500, "10-15"),
    ),
    "entered weeks later": (store(), [("10-15", 400)], "600.00", store(("11-20", 400))),
    "an overpayment": (store(), [("10-15", 1020)], "0.00", store(("10-15", 1020))),
    "a bank fee": (store(), [("10-15", 985)], "15.00", store(("10-15", 985))),
}


@pytest.mark.parametrize("case", CASES)
def test_the_round_trip(invoice, file, case):
    before, deposits, outstanding, after = CASES[case]
    rows = "".join(f"2026-{day},ACME CORP,INV-101,{amount}.00,EUR\n" for day, amount in deposits)
    statement = file("Date,Payer,Reference,Amount,Currency\n" + rows, "statement.csv")
    payments = file(invoice("match", statement, "--data", file(before), "--csv").out, "matched.csv")
    for books in (before, after):
        data = ["--data", file(books), "--data", payments]
        ran = invoice("run", "get_invoice", "invoice_number=INV-101", "--json", *data)
        assert ran.code == 0, ran.err
        assert ran.json["outstanding"] == outstanding
        again = invoice("match", statement, "--json", *data).json["deposits"]
        assert [deposit["verdict"] for deposit in again] == ["recorded"] * len(deposits)


def test_a_table_with_no_matches_is_read_back(invoice, file):
    statement = file("Date,Description,Credit\n2026-10-15,Interest,0.12\n", "statement.csv")
    books = file(with_paid(200))
    payments = file(invoice("match", statement, "--data", books, "--csv").out, "matched.csv")
    ran = invoice("run", "get_invoice", "invoice_number=INV-101", "--json", "--data", books, "--data", payments)
    assert ran.json["outstanding"] == "800.00"


@pytest.mark.parametrize("paid", [0, 400, 1000])
def test_tables_saved_month_by_month_all_count(invoice, file, paid):
    head = "invoice_number,payment_date,payment_amount,currency,payer,bank_reference,paid_to_date\n"
    data = ["--data", file(with_paid(paid))]
    for month, amount in ((10, 400), (11, 600)):
        data += ["--data", file(f"{head}INV-101,2026-{month}-14,{amount}.00,EUR,ACME,x,{amount}.00\n", f"{month}.csv")]
    found = invoice("run", "get_invoice", "invoice_number=INV-101", "--json", *data).json
    assert (found["outstanding"], found["paid"]) == ("0.00", "1000.00")
