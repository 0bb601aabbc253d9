"""Who a customer is, and what of them may reach a model."""

import json

import pytest

from invoice_cli.reading import Source, load
from tests.reading.shapes import write_books


def ledger(books):
    return load(Source((write_books(books),)))


@pytest.mark.parametrize(
    ("names", "customers"),
    [
        (["Bodegas Muñoz S.A.", "BODEGAS MUNOZ SA", "Bodegas  Muñoz"], ["Bodegas Muñoz S.A."]),
        (["O'Brien & Sons Ltd", "OBrien and Sons Limited"], ["OBrien and Sons Limited"]),
        (["Acme Ltd", "Acme GmbH", "Acme"], ["Acme", "Acme GmbH", "Acme Ltd"]),
        (["Unit 1-2", "Unit 12"], ["Unit 1-2", "Unit 12"]),
        (["Alder", "ditto"], ["Alder"]),
    ],
)
def test_spellings(names, customers):
    rows = " / ".join(f"{number},{name},5" for number, name in enumerate(names, 1))
    assert ledger(f"No,Client,Total / {rows}").customers == customers


@pytest.mark.parametrize(
    ("header", "cell", "name"),
    [
        ("Bill To", "Alder Ltd\n12 High Street\nLeeds", "Alder Ltd"),
        ("Bill To", "Alder, Inc., 12 High Street, Leeds", "Alder, Inc."),
        ("Bill To", "Alder Ltd 12 High Street Leeds", "Alder Ltd"),
        ("Contact", "Alder <ap@example.com>", "Alder"),
        ("Contact", "Alder +44 113 496 0000", "Alder"),
        ("Customer", "Alder (ap@example.com)", "Alder"),
        ("Customer", "Alder Ltd, 12 High Street, Leeds", "Alder Ltd"),
        ("Customer", "Alder Ltd 12 High Street", "Alder Ltd"),
        ("Customer", "Alder Ltd, High Street, Leeds", "Alder Ltd"),
        ("Customer", "Alder Ltd (4 Mill Lane, LS1 4AB)", "Alder Ltd"),
        ("Customer", "Erle GmbH, Hauptstraße 12", "Erle GmbH"),
        ("Customer", "Aliso, S.L. - Calle Mayor 3", "Aliso, S.L."),
        ("Customer", "Aliso SL C/ Mayor 3", "Aliso SL"),
        ("Customer", "Aulne SARL 3 rue des Lilas 75011 Paris", "Aulne SARL"),
        ("Customer", "Alder 0113 496 0000", "Alder"),
        ("Customer", "Alder Ltd 4 Riverside Court Leeds", "Alder Ltd"),
        ("Customer", "Erle Bau Hauptstraße 12 10115 Berlin", "Erle Bau"),
        ("Customer", "WEG Hauptstraße 12", "WEG Hauptstraße 12"),
        ("Customer", "C12 - Alder 2 Go, 4 Mill Lane", "C12 - Alder 2 Go"),
        ("Customer", "Studio 54 Ltd", "Studio 54 Ltd"),
        ("Customer", "Alder, Birch & Cedar LLP", "Alder, Birch & Cedar LLP"),
        ("Customer", "Alder (2019) Ltd", "Alder (2019) Ltd"),
        ("Customer", "Alder (C001)", "Alder (C001)"),
        ("Customer", "1042 - Alder 2000 Ltd", "1042 - Alder 2000 Ltd"),
        ("Customer", "Alder, Store 12", "Alder, Store 12"),
    ],
)
def test_only_the_name_is_kept(header, cell, name):
    assert ledger(f'No,{header},Total / 1,"{cell}",5').customers == [name]


def test_customers_known_only_by_email_stay_apart_without_it():
    customers = ledger("No,Contact,Total / 1,ap@example.com,5 / 2,ap@example.org,5 / 3,AP@example.com,5").customers
    assert len(customers) == 2 and "example" not in "".join(customers)


def test_a_first_and_a_last_name_are_one_customer():
    assert ledger("No,First name,Last name,Total / 1,Test,Person,5").customers == ["Test Person"]


def test_contacts_come_from_a_list_or_from_the_invoices():
    books = "[Sales] No,Client,Total,Email / 1,Alder,5, / 2,Birch,5,b@example.com"
    found = ledger(f"{books} [Clients] Client,Contact,E-mail,Language / ALDER LTD,Accounts,a@example.com,es").contacts
    assert (found["Alder"].email, found["Alder"].person, found["Alder"].language) == ("a@example.com", "Accounts", "es")
    assert found["Birch"].email == "b@example.com"


@pytest.mark.parametrize(
    "header",
    [
        "Address,City,Postcode,Ship To City",
        "Straße,PLZ,Ort,Lieferort",
        "Address Line 1,Address Line 2,Town,Shipping Address",
        "POAddressLine1,POCity,POPostalCode,SAAddressLine1",
    ],
)
def test_an_address_in_several_columns_has_a_line_for_each(header):
    books = f"[Sales] No,Client,Total / 1,Alder,5 [Clients] Client,{header} / Alder,1 High St,Leeds,01234,Hull"
    assert ledger(books).contacts["Alder"].address == "1 High St\nLeeds\n01234"


def test_the_account_of_the_reading_holds_no_cell_or_folder(tool):
    folder = write_books(
        "[a.csv] No,Client,Total,Notes / 1,A,5,secret / secret heading,,, [b.csv] Who / secret"
    ).resolve()
    described = json.dumps(tool("describe_ledger", folder))
    assert "a.csv, row 3" in described and "secret" not in described and str(folder) not in described


def test_a_note_in_the_customer_list_is_read_before_a_letter_goes(invoice, tool):
    sales = "[Sales] No,Client,Due date,Total,Paid / A-1,Alder,2026-10-01,100,0 / A-2,Birch,2026-10-01,50,0"
    books = write_books(f"{sales} [Clients] Client,Email,Notes / Alder,a@x.example,Owner died / Birch,b@y.example,")

    def steps():
        return {row["customer"]: row["next_step"] for row in tool("chase", books)["customers"]}

    assert steps() == {"Alder": "check", "Birch": "friendly"}
    assert invoice("note", "Alder", "--clear", "--data", books).code == 0
    assert steps()["Alder"] == "friendly"
