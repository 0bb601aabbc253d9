"""Namesakes stay apart, and a key finds the same customer or invoice in later books, or nothing."""

# ruff: noqa: E501
import json
import random
from datetime import date
from itertools import count

import pytest

from invoice_cli.ledger.audit import numbering_gaps
from invoice_cli.reading import Source, load
from invoice_cli.reading.choices import Choices
from invoice_cli.reading.doubts import Doubts
from tests.reading.shapes import write_books

WITH_IDS = "No,Customer ID,Customer,Email,Date,Total,Paid"
BY_NAME = "No,Customer,Email,Date,Total,Paid"
NORTH, SOUTH = "Garage,ap@north.example,2026-09-01,100,0", "Garage,ap@south.example,2026-09-02,2500,0"
ODOO = "Number,Invoice Partner Display Name,Invoice/Bill Date,Total Signed,Amount Due Signed"
_folders = count()


def ledger(books, **answers):
    return load(
        Source((write_books(books, f"books{next(_folders)}"),), Choices(answers={"series": "invoice"} | answers))
    )


def addresses(found):
    return {customer: found.contact_of(customer).email for customer in found.customers}


@pytest.mark.parametrize(
    ("books", "expected"),
    [
        (f"{WITH_IDS} / 1,C1,{NORTH} / 2,C2,{SOUTH}", {"Garage (C1)": "ap@north.example", "Garage (C2)": "ap@south.example"}),
        (f"{WITH_IDS} / 1,C1,{NORTH} / 2,C1,{SOUTH}", {"Garage": "ap@south.example"}),
        (f"{WITH_IDS} / 1,C1,{NORTH} / 2,C2,{SOUTH} / 3,,{SOUTH} / 4,,Garage,,2026-09-05,1,0", {"Garage": None, "Garage (C1)": "ap@north.example", "Garage (C2)": "ap@south.example"}),
        (f"{WITH_IDS} / 2,C1,Birch Ltd,,2026-09-02,5,0 / 1,C1,Alder Ltd,a@a.example,2026-09-01,5,0", {"Birch Ltd": "a@a.example"}),
        ("[invoices.csv] No,Customer ID,Total / 1,1,5 / 2,2,5 [customers.csv] Customer ID,Name,Email / 001,Acme,a@a.example / 002,Acme Ltd,b@b.example", {"Acme": "a@a.example", "Acme Ltd": "b@b.example"}),
        ("[invoices.csv] No,Customer,Total / 1,C1,5 [customers.csv] Customer ID,Name,Email / C1,Acme,a@a.example", {"Acme": "a@a.example"}),
        ("[invoices.csv] No,Customer,Total / 1,Acme,5 [customers.csv] Customer ID,Name,Email / C1,Acme,a@a.example / C2,Acme,b@b.example", {"Acme": None}),
        ("[invoices.csv] No,Customer,Total / 1,Acme,5 / 2,Acme GmbH,5 [customers.csv] Customer,Email / Acme Ltd,a@a.example", {"Acme": None, "Acme GmbH": None}),
        ("No,Customer,Email,Total / 1,Acme,a@uk.example,5 / 2,Acme GmbH,a@de.example,5 / 3,Acme Ltd,a@uk.example,5", {"Acme GmbH": "a@de.example", "Acme Ltd": "a@uk.example"}),
        (f"{WITH_IDS} / 1,007,{NORTH} / 2,7,{SOUTH}", {"Garage (007)": "ap@north.example", "Garage (7)": "ap@south.example"}),
        (f"{WITH_IDS} / 1,ab,{NORTH} / 2,AB,{SOUTH}", {"Garage (ab)": "ap@north.example", "Garage (AB)": "ap@south.example"}),
        (f"{BY_NAME} / 1,Acme Ltd,a@acme.example,2026-09-01,5,0 / 2,Acme,b@acme.example,2026-09-02,5,0", {"Acme Ltd": "b@acme.example"}),
        ("No,Customer,Account,Total / 1,Lee,Sales 1,5 / 2,Lee,Sales 2,5 / 3,Ash,Sales 1,5", {"Ash": None, "Lee": None}),
        ('No,Bill To,Email,Total / 1,"Smith, John, 12 High St",j@a.example,5 / 2,"Smith, Mary, 4 Mill Lane",m@b.example,5', {"Smith, John": "j@a.example", "Smith, Mary": "m@b.example"}),
        (f"[a.csv] {BY_NAME} / 2,Acme,new@b.example,2026-09-01,5,0 [b.csv] {BY_NAME} / 1,Acme,old@a.example,2025-09-01,5,5", {"Acme": "new@b.example"}),
        (f"[a.csv] {BY_NAME} / 1,Acme,old@a.example,2026-09-01,5,0 [b.csv] {BY_NAME} / 1,Acme,new@b.example,2026-09-01,5,0 / 2,Acme,new@b.example,2026-09-08,5,0", {"Acme": "new@b.example"}),
        (f'{ODOO} / I/1,"Quillon Ltd, Accounts",2026-10-01,5,5 / I/2,"Alder, Inc.",2026-10-01,5,5 / I/3,Alder,2026-10-01,5,5 / I/4,"Alder, Inc., Stores",2026-10-01,5,5', {"Alder, Inc.": None, "Quillon Ltd": None}),
    ],
)  # fmt: skip
def test_who_is_who(books, expected):
    assert addresses(ledger(books)) == expected


@pytest.mark.parametrize(
    ("books", "subject", "apart"),
    [
        (f"{BY_NAME} / 1,{NORTH} / 2,{SOUTH}", "Garage", ["Garage (1)", "Garage (2)"]),
        (f"{BY_NAME} / 1,Lee,a@post.example,2026-09-01,5,0 / 2,Lee,b@post.example,2026-09-02,5,0", "Lee", ["Lee (1)", "Lee (2)"]),
        (f"{BY_NAME} / 1,Acme,a@a.example,2025-09-01,5,5 / 2,Acme Ltd,b@b.example,2026-09-02,5,0", "Acme Ltd", ["Acme", "Acme Ltd"]),
        ("No,Customer,Address,Total / 1,Lee,4 High Street Leeds,5 / 2,Lee,4 High Street Truro,5 / 3,Lee,4 High St. Leeds,5", "Lee", ["Lee (1)", "Lee (2)"]),
        ("No,Customer,VAT No,Total / 1,Lee,GB100,5 / 2,Lee,GB200,5 / 3,Lee,gb 100,5", "Lee", ["Lee (1)", "Lee (2)"]),
        ("No,Customer,Account,Total / 1,Lee,B100,5 / 2,Lee,B200,5", "Lee", ["Lee (1)", "Lee (2)"]),
        ('No,Customer,Total / 1,"Lee, 12 High St",5 / 2,"Lee, 4 Mill Lane",5', "Lee", ["Lee (1)", "Lee (2)"]),
        ("[a.csv] No,Customer ID,Customer,Total / A1,1,Alder Ltd,5 [b.csv] No,Customer ID,Customer,Total / B1,1,Birch Ltd,5", "1", ["Alder Ltd", "Birch Ltd"]),
        ("No,Customer ID,Customer,Total / 1,CASH,Alder,5 / 2,CASH,Birch,5 / 3,CASH,Cedar,5", "CASH", ["Alder", "Birch", "Cedar"]),
    ],
)  # fmt: skip
def test_what_may_be_two_customers_is_asked_once(books, subject, apart):
    with pytest.raises(Doubts) as raised:
        ledger(books)
    [doubt] = raised.value.doubts
    assert [choice.name for choice in doubt.choices] == [f"customer:{subject}"] * 2
    assert ledger(books, **{f"customer:{subject}": "separate"}).customers == apart
    assert len(ledger(books, **{f"customer:{subject}": "same"}).customers) == 1


@pytest.mark.parametrize("seed", range(20))
def test_no_customer_gets_anothers_invoice_or_address(seed):
    """Each invoice's total is its true customer's number. The rows come in any order, over two files."""
    chance = random.Random(seed)
    names = ["Acme", "Acme Ltd", "ACME GmbH", "Garage", "Garage"]
    has_ids = chance.random() < 0.5
    rows = []
    for number in range(12):
        who = chance.randrange(1, 6)
        written = f"C{who}" if has_ids and chance.random() < 0.8 else ""
        name = chance.choice([str, str.upper])(names[who - 1])
        rows.append(
            f"N{number},{written},{name},{chance.choice('ab')}@firm{who}.example,2026-09-{number + 1:02},{who},0"
        )
    chance.shuffle(rows)
    books = f"[a.csv] {WITH_IDS} / {' / '.join(rows[:6])} [b.csv] {WITH_IDS} / {' / '.join(rows[6:])}"
    found = ledger(books, customer="separate")
    pairs = {(invoice.customer, invoice.total_cents // 100) for invoice in found.invoices}
    assert len(pairs) == len(found.customers)
    for customer, who in pairs:
        assert found.contact_of(customer).email.endswith(f"@firm{who}.example")
        assert found.identities.customer_with_key(found.identities.customer_key(customer)) == customer


def test_an_answer_holds_when_a_fuller_spelling_arrives():
    books = f"{BY_NAME} / 1,{NORTH} / 2,{SOUTH} / 3,{SOUTH.replace('Garage', 'Garage Ltd')}"
    assert ledger(books, **{"customer:Garage": "separate"}).customers == ["Garage", "Garage Ltd"]


def test_a_payment_finds_its_invoice_by_the_customers_id():
    sales = (
        "[a.csv] No,Customer ID,Customer,Total / 1,C1,Garage,5 [b.csv] No,Customer ID,Customer,Total / 1,C2,Garage,7"
    )
    paid = "[payments.csv] Invoice,Customer ID,Payment Date,Amount / 1,C2,2026-10-01,3 / 9,C3,2026-10-01,4"
    found = ledger(f"{sales} {paid}", repeats="separate", unjoined="credit")
    assert [(i.customer, i.paid_cents) for i in found.invoices] == [("Garage (C1)", 0), ("Garage (C2)", 300), ("C3", 0)]


def test_an_address_in_a_store_is_no_part_of_the_name():
    store = json.dumps({"1": {"customer": "Alder Ltd, 12 High Street", "total_cents": 5}})
    assert ledger(f"[books.json] {store}").customers == ["Alder Ltd"]


def test_search_takes_an_id_and_finds_a_shared_name_ambiguous():
    found = ledger(f"{WITH_IDS} / 1,C1,{NORTH} / 2,C2,{SOUTH} / 3,C3,Garage Doors,,2026-09-01,5,0")
    assert found.names.matching("c2") == found.names.matching("garage c2") == ["Garage (C2)"]
    assert found.names.matching("Garage") == ["Garage (C1)", "Garage (C2)"]


def test_what_a_list_says_of_chasing_goes_to_each_invoice_that_it_can_be_about():
    sales = "No,Customer,Date,Total,Last Reminder / 1,A,2026-08-01,5, / 2,A,2026-08-01,5,2026-08-20 / 3,A,2026-10-01,5,"
    listed = "Customer,Email,Last Reminder,Reminder Level,Promised date / A,a@a.example,2026-09-10,2.0,2026-09-18"
    found = ledger(f"[invoices.csv] {sales} [customers.csv] {listed}")
    assert [(i.last_reminder, i.reminder_level, i.chasing, i.promised_date) for i in found.invoices] == [
        (date(2026, 9, 10), 2, "promised", date(2026, 9, 18)),
        (date(2026, 8, 20), 2, "promised", date(2026, 9, 18)),
        (None, None, None, None),
    ]


@pytest.mark.parametrize(
    ("today", "later", "expected"),
    [
        ("No,Customer,Total / 1,ACME,5", "No,Customer,Total / 2,Acme Ltd.,5", "Acme Ltd."),
        ("No,Customer,Total / 1,Acme,5", "No,Customer,Total / 1,Acme,5 / 2,Acme Ltd,5 / 3,Acme GmbH,5", "Acme"),
        ("No,Customer,Total / 1,Acme Ltd,5", "No,Customer,Total / 2,Acme,5 / 3,Acme GmbH,5", None),
        ("No,Customer,Total / 1,Acme,5", "No,Customer ID,Customer,Total / 2,C1,Acme,5 / 1,C2,Acme,5", "Acme (C2)"),
        ("No,Customer,Total / 1,Acme,5", "No,Customer ID,Customer,Total / 2,C1,Acme,5 / 3,C2,Acme,5", None),
        ("No,Customer,Total / 1,C1,5", "[i.csv] No,Customer,Total / 1,C1,5 [customers.csv] Customer ID,Name,Email / C1,Acme,a@a.example", "Acme"),
        (f"{WITH_IDS} / 1,C1,{NORTH}", f"{WITH_IDS} / 2,C2,{SOUTH} / 3,C1,{NORTH}", "Garage (C1)"),
        (f"{WITH_IDS} / 1,C1,{NORTH}", f"{WITH_IDS} / 2,C2,{SOUTH}", None),
        (f"{BY_NAME} / 1,{NORTH}", f"{BY_NAME} / 2,{SOUTH}", None),
        (f"{WITH_IDS} / 1,007,{NORTH}", f"{WITH_IDS} / 1,7,{NORTH}", "Garage"),
        (f"{WITH_IDS} / 1,007,{NORTH} / 2,7,{SOUTH}", f"{WITH_IDS} / 2,7,{SOUTH}", None),
        (f"{BY_NAME} / 1,{NORTH}", f"{BY_NAME} / 1,{NORTH.replace('north', 'moved')}", "Garage"),
        (f"{BY_NAME} / 2,{SOUTH}", f"{BY_NAME} / 1,{NORTH} / 3,{SOUTH}", "Garage (2)"),
        (f"{BY_NAME} / 1,{NORTH} / 2,{SOUTH}", f"{BY_NAME} / 2,{SOUTH}", None),
    ],
)  # fmt: skip
def test_a_customers_key_in_later_books(today, later, expected):
    found = ledger(today, customer="separate")
    key = found.identities.customer_key(found.invoices[0].customer)
    assert found.identities.customer_with_key(key) == found.invoices[0].customer and "example" not in key
    assert ledger(later, customer="separate").identities.customer_with_key(key) == expected


@pytest.mark.parametrize(
    ("today", "later", "expected"),
    [
        ("7,A,2025-03-01,5", "7,A,2026-03-01,5 / 7,A Ltd,2025-03-01,5", "7 (2025)"),
        ("7,A,2025-03-01,5 / 7,A,2026-03-01,5", "7,A,2025-03-01,5", "7"),
        ("7,A,2025-03-01,5", "7,A,2026-03-01,5", None),
        ("7,A,2025-03-01,5", "7,B,2025-03-01,3 / 8,A,2025-04-01,5", "7"),
        ("7,A,2025-03-01,5", "7,A Holdings,2025-03-01,5", "7"),
        ("7,A,2025-03-01,5", "7,B,2025-03-01,6", None),
        ("INV-007,A,2025-03-01,5", "inv 7,A,2025-03-01,6", "inv 7"),
        ("7,A,2025-03-01,5", "7,A,2025-03-09,6", "7"),
        ("7,A,2025-12-01,5", "7,A,2026-02-09,6", None),
        ("7,A,2025-03-01,5", "7,B,2025-03-02,5", None),
        (",A,2025-03-01,5", ",A,2025-02-01,5 / ,B,2025-03-01,5 / ,A,2025-03-01,5", "(row 4)"),
        (",A,2025-03-01,5", ",A,2025-03-01,6", None),
    ],
)
def test_an_invoices_key_in_later_books(today, later, expected):
    head = "No,Customer,Date,Total / 90,Z,2025-01-01,1 / 91,Z,2025-01-02,1 / "
    found = ledger(head + today)
    key = found.identities.invoice_key(found.invoices[2])
    invoice = ledger(f"No,Customer,Date,Total / {later} / 90,Z,2025-01-01,1").identities.invoice_with_key(key)
    assert (invoice and invoice.invoice_number) == expected


def test_equal_unnumbered_invoices_have_a_key_each():
    found = ledger("Customer,Date,Total / A,2025-03-01,5 / A,2025-03-01,5")
    keys = map(found.identities.invoice_key, found.invoices)
    assert [found.identities.invoice_with_key(key).invoice_number for key in keys] == ["(row 2)", "(row 3)"]


@pytest.mark.parametrize(
    ("one", "other", "invoices"),
    [("41/2026", "87/2026", 2), ("A-1", "B-1", 2), ("INV-2026-0042", "42", 1), ("41/2026", "41", 1)],
)
def test_numbers_in_two_tables(one, other, invoices):
    tables = (f"[{name}.csv] No,Customer,Date,Total / {no},A,2026-09-01,5" for name, no in (("a", one), ("b", other)))
    assert len(ledger(" ".join(tables)).invoices) == invoices


def test_one_number_under_two_customers_is_asked_about():
    with pytest.raises(Doubts, match="may be another invoice"):
        ledger("[a.csv] No,Customer,Date,Total / 1,A,2026-09-01,5 [b.csv] No,Customer,Date,Total / 1,B,2026-09-01,5")


@pytest.mark.parametrize(
    ("earlier", "later", "rows"),
    [
        ("week 1", "week 2", "2,B,,2026-09-02,5,0 / 3,B,,2026-09-09,5,0"),
        ("unpaid_2026-Sep-07", "unpaid_2026-Sep-14", "3,B,,2026-08-01,5,0"),
    ],
)
def test_an_invoice_that_drops_out_of_a_list_of_the_unpaid(earlier, later, rows):
    books = f"[{earlier}.csv] {BY_NAME} / 1,A,,2026-09-01,5,2 / 2,B,,2026-09-02,5,0 [{later}.csv] {BY_NAME} / {rows}"
    with pytest.raises(Doubts, match="it is missing from"):
        ledger(books)
    with pytest.raises(Doubts, match="it is missing from"):
        ledger(books, prefer="newest")
    found = ledger(books, missing="paid")
    assert (found.by_number["1"].paid_cents, found.by_number["3"].paid_cents) == (500, 0)
    assert found.reading.left_out == found.reading.duplicates == []


@pytest.mark.parametrize(
    ("note", "gaps"), [("CN-2", [("INV-3", "INV-5", 1)]), ("CN-1", [("INV-1", "INV-3", 1), ("INV-3", "INV-5", 1)])]
)
def test_a_credit_note_may_be_numbered_among_the_invoices(note, gaps):
    found = ledger(f"No,Customer,Total / INV-1,A,5 / {note},A,-1 / INV-3,A,5 / INV-5,A,5")
    assert list(numbering_gaps(found.invoices)) == gaps
