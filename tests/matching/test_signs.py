"""Numbers and names, as payers and banks write them."""

import pytest

from tests.matching.cases import bill, deposit, verdict

TWINS = [bill("FAC-2026-0042", 500), bill("FAC-2026-0043", 500), bill("FAC-2025-0041", 500)]


@pytest.mark.parametrize(
    "reference",
    [
        "FAC-2026-0042", "fac20260042", "FAC 2026 0042", "Fac.2026/42", "FAC–2026–0042", "2026-0042", "20260042",
        "0042", "42/2026", "42/26", "FAC-42", "FAC-2026-O042",
        "Invoice no. 42", "Pago fra. 0042 del 03.09.2026", "RF18 0042",
        "/EREF/FAC-2026-0042/REMI/thanks", "FAC-2026-0042, order 0043", "ＦＡＣ－２０２６－００４２",
    ],
)  # fmt: skip
def test_a_mangled_number_tells_equal_invoices_apart(reference):
    assert verdict(TWINS, deposit(500, "ACME CORP", reference)) == "certain FAC-2026-0042=500"


@pytest.mark.parametrize(
    "reference",
    [
        "FAC-2026-00421", "FAC-2026-0042-7", "FAC-2026-0042B", "FAC-2025-0042", "FAC 2025 0042", "42/2025", "100429",
        "X0042", "PO-0042", "order no 0042", "Kundennummer 0042", "77-0042", "EUR 42,00", "at 10:42", "2026",
    ],
)  # fmt: skip
def test_digits_that_are_something_else_are_no_number(reference):
    assert verdict(TWINS, deposit(500, "ACME CORP", reference)) == "unmatched"


@pytest.mark.parametrize("reference", ["Rent 10/2026", "10", "week of 10 October"])
def test_what_may_be_a_month_or_a_day_is_never_certain(reference):
    books = [bill("FAC-2026-0010", 500), bill("FAC-2026-0011", 500)]
    assert verdict(books, deposit(500, "ACME CORP", reference)) == "likely FAC-2026-0010=500"


@pytest.mark.parametrize("reference", ["INV-1041/1042", "1041+1042", "inv1041inv1042", "INV-1041, 42", "1041 1042"])
def test_a_list_of_numbers(reference):
    books = [bill("INV-1041", 100), bill("INV-1042", 250), bill("INV-1043", 900)]
    assert verdict(books, deposit(350, "ACME", reference)).endswith("INV-1041=100 INV-1042=250")


@pytest.mark.parametrize("reference", ["26-0444", "2604 44"])
def test_a_long_number_split_in_two(reference):
    books = [bill("260444", 500), bill("260445", 500)]
    assert verdict(books, deposit(500, "ACME", reference)) == "certain 260444=500"


MONTHLY = [bill(f"FV {serial}/04/2026", 500, f"Firm {serial * 11}") for serial in range(1, 20)]


@pytest.mark.parametrize("reference", ["FV 13/04/2 026", "FV 1 3/04/2026"])
def test_a_line_break_in_a_number_of_several_runs(reference):
    assert verdict(MONTHLY, deposit(500, "FIRM 143", reference)) == "certain FV 13/04/2026=500"


@pytest.mark.parametrize("reference", ["faktura 2/04/2026", "faktura nr 2/4/2026"])
def test_a_series_that_starts_again_each_month(reference):
    assert verdict(MONTHLY, deposit(500, "A STRANGER", reference)) == "likely FV 2/04/2026=500"
    assert verdict(MONTHLY, deposit(500, "A STRANGER", "rent 2/04/2026")) == "unmatched"


def test_the_month_in_a_number_is_not_its_serial():
    assert verdict(MONTHLY, deposit(200, "FIRM 143", "FV 4")) == "unmatched"


def test_a_name_without_its_apostrophe():
    books = [bill("INV-101", 500, "St Brigid's Primary School")]
    assert verdict(books, deposit(500, "DIOCESAN FUND", "ST BRIGIDS PS")) == "likely INV-101=500"


def test_each_customer_may_have_its_own_series():
    books = [bill(f"{letter * 3}-001", 500, f"{letter * 4} Ltd") for letter in "ABCDEFGHIJKLMNOPQRST"]
    assert verdict(books, deposit(500, "J SMITH", "kkk 001")) == "certain KKK-001=500"
    assert verdict(books, deposit(200, "MMMM LTD", "invoice 001")) == "certain MMM-001=200"


def test_digits_in_a_name_are_no_number():
    books = [bill("INV-054", 500, "Studio 054"), bill("INV-055", 500, "Studio 054")]
    assert verdict(books, deposit(500, "", "Transfer from STUDIO 054")) == "unmatched"


def test_a_number_in_the_payers_field_is_found():
    assert verdict(TWINS, deposit(500, "ACME CORP FAC-2026-0043", "ACH CREDIT")) == "certain FAC-2026-0043=500"


@pytest.mark.parametrize(
    ("customer", "payer"),
    [
        ("Muñoz Reformas SL", "MUNOZ REFORMAS, S.L.U."),
        ("Müller Bau GmbH & Co. KG", "MUELLER BAU GMBH + CO KG"),
        ("Northpeak Inc", "NORTH PEAK INCORPORATED"),
        ("Smith & Sons Ltd", "SMITH AND SONS LIMITED"),
        ("O'Brien International", "OBRIEN INTL"),
        ("Renate Richter", "RICHTER, RENATE"),
        ("Blue Harbour Transportes SA", "BLUE HARBOUR TRANS"),
        ("Panadería El Trigal", "TRANSFERENCIA DE PANADERIA EL TRIGAL CONCEPTO PAGO"),
        ("Fig & Thistle Bakery Ltd", "FIG AND THISTLE BAKERY LT"),
        ("Acme Corp", "ACME CORP 12 MAIN STREET"),
        ("株式会社山田", "株式会社山田"),
    ],
)
def test_a_name_as_banks_write_it(customer, payer):
    books = [bill("INV-1", 480, customer), bill("INV-2", 480, "Someone Else")]
    assert verdict(books, deposit(480, payer)) == verdict(books, deposit(480, "", payer)) == "certain INV-1=480"


@pytest.mark.parametrize(
    ("customer", "payer"),
    [
        ("Acme Corp", "ACME LOGISTICS"),
        ("Acme Ltd", "ACME GMBH"),
        ("John Smith", "J SMITH"),
        ("John Smithson", "JOHN SMITH"),
        ("Hostal García", "GARCIA"),
        ("Società Agricola La Quercia", "SOC. AGR. LA QUERCI"),
        ("Kestrel Consulting", "KESTREL CONSLUTING"),
    ],
)
def test_a_name_that_is_only_alike_is_never_certain(customer, payer):
    assert verdict([bill("INV-1", 480, customer)], deposit(480, payer)) == "likely INV-1=480"


def test_a_cut_name_that_fits_two_customers_is_neither():
    books = [bill("INV-1", 480, "García Transportes"), bill("INV-2", 480, "García Transportes Norte")]
    assert verdict(books, deposit(480, "GARCIA TRANSPORTES")) == "unmatched"
    assert verdict(books, deposit(480, "GARCIA TRANSPORTES SL")) == "certain INV-1=480"


def test_the_books_other_spellings_count():
    spellings = {"Roadrunner Supplies": "Acme Corp"}
    assert (
        verdict([bill("INV-1", 480)], deposit(480, "ROADRUNNER SUPPLIES"), spellings=spellings) == "certain INV-1=480"
    )


@pytest.mark.parametrize(
    ("customer", "payer", "reference"),
    [
        ("Metzgerei Krauß", "KRAUSS, HELGA", ""),
        ("Borough of Eastmere Council", "EASTMERE BC", "REMIT 773020431"),
        ("Communauté du Val d'Orbe", "SGC TRESOR VAL D ORBE", ""),
        ("Restaurante El Fogón", "IGNACIO URIARTE", "fogon"),
    ],
)
def test_a_shared_word_suggests_only_with_the_exact_amount(customer, payer, reference):
    books = [bill("INV-1", 480, customer), bill("INV-2", 480, "Someone Else")]
    assert verdict(books, deposit(480, payer, reference)) == "likely INV-1=480"
    assert verdict(books, deposit(470, payer, reference)) == "unmatched"


def test_a_named_month_suggests_a_retainer():
    books = [bill(f"INV-{month}", 500, issued=f"0{month}-01") for month in (7, 8, 9)]
    assert verdict(books, deposit(500, "ACME", "cuota agosto")) == "likely INV-8=500"
    assert verdict(books, deposit(500, "ACME", "rent 08/2026")) == "likely INV-8=500"
    assert verdict(books, deposit(1000, "ACME", "JUL+SEP")) == "likely INV-7=500 INV-9=500"
    assert verdict(books, deposit(500, "ACME", "sent 3 August")) == "unmatched"


def test_a_serial_like_a_distant_year_is_a_number():
    books = [bill("HW-2015", 500), bill("HW-2026", 500)]
    assert verdict(books, deposit(500, "ACME", "2015")) == "certain HW-2015=500"
    assert verdict(books, deposit(500, "ACME", "fees 2026")) == "likely HW-2026=500"
