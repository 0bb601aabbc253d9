import pytest
from msgspec.structs import replace

from invoice_cli.ledger.records import Customer, Entry, Instalment, Ledger, ReadingReport
from invoice_cli.matching import match_deposits
from invoice_cli.matching.combinations import adding_up_to
from tests.matching.cases import bill, day, deposit, matched, verdict, verdicts

BOOKS = [bill("INV-101", 1000), bill("INV-102", 740), bill("INV-103", 310), bill("INV-201", 625, "Beta Ltd")]
RETAINERS = [bill(f"INV-10{month - 6}", 500, issued=f"0{month}-01") for month in (7, 8, 9)]


@pytest.mark.parametrize(
    ("amount", "payer", "reference", "expected"),
    [
        (1000, "ACME", "INV-101", "certain INV-101=1000"),
        (1000, "A FRIEND", "INV-101", "certain INV-101=1000"),
        (1000, "ACME", "", "certain INV-101=1000"),
        (740, "ACME", "", "likely INV-102=740"),
        (400, "ACME", "INV-101", "certain INV-101=400"),
        (985, "ACME", "INV-101", "certain INV-101=985"),
        (1020, "ACME", "INV-101", "certain INV-101=1000"),
        (1740, "ACME", "INV-101 INV-102", "certain INV-101=1000 INV-102=740"),
        (2050, "ACME", "", "certain INV-101=1000 INV-102=740 INV-103=310"),
        (1000, "", "101", "certain INV-101=1000"),
        (1000, "A FRIEND", "101", "likely INV-101=1000"),
        (1000, "A FRIEND", "loan 101/2026", "unmatched"),
        (1000, "A FRIEND", "101/2026", "likely INV-101=1000"),
        (400, "AN INSURER", "101/2026", "unmatched"),
        (725, "ACME", "INV-101", "likely INV-101=725"),
        (400, "A FRIEND", "INV-101", "likely INV-101=400"),
        (400, "ACME", "101", "likely INV-101=400"),
        (985, "ACME", "", "likely INV-101=985"),
        (1310, "ACME", "", "likely INV-101=1000 INV-103=310"),
        (1310, "ACME", "INV-101", "likely INV-101=1000 INV-103=310"),
        (1720, "ACME", "INV-101 INV-102", "likely INV-101=1000 INV-102=720"),
        (740, "ACME", "INV-101 INV-102", "likely INV-102=740"),
        (9000, "ACME", "INV-101", "likely INV-101=1000"),
        (740, "ACME", "INV-999", "likely INV-102=740"),
        (740, "ACME", "INV-201", "likely INV-102=740"),
        (625, "ACME", "INV-201", "likely INV-201=625"),
        (200, "BETA", "", "likely INV-201=200"),
        (625, "", "Mobile deposit", "likely INV-201=625"),
        (1000, "ACME", "less refund", "likely INV-101=1000"),
        (1000, "ACME", "Tax return", "certain INV-101=1000"),
        (740, "ACME", "INV-101", "unmatched"),
        (123, "ACME", "", "unmatched"),
        (9000, "A BANK", "INV-101", "unmatched"),
        (730, "ACME", "", "likely INV-102=730"),
        (625, "A STRANGER", "", "unmatched"),
        (625, "STRIPE", "payout 201", "unmatched"),
    ],
)
def test_one_deposit(amount, payer, reference, expected):
    assert verdict(BOOKS, deposit(amount, payer, reference)) == expected


@pytest.mark.parametrize(
    ("amount", "words"),
    [(985, "15.00 short, which may be a bank fee"), (400, "leaves 600.00 open"), (1020, "20.00 more than is owed")],
)
def test_a_difference_is_shown(amount, words):
    assert words in matched(BOOKS, deposit(amount, "ACME", "INV-101")).deposits[0].reason


def test_equal_retainers_are_candidates():
    [match] = matched(RETAINERS, deposit(500, "ACME")).deposits
    assert (match.verdict, match.allocations) == ("unmatched", ())
    assert [candidate.invoice for candidate in match.candidates] == RETAINERS


def test_quoted_retainers_leave_one_for_the_last_deposit():
    entries = [deposit(500, "ACME", text, on=f"10-0{i}") for i, text in enumerate(["", "INV-101", "INV-103"], 1)]
    assert verdicts(RETAINERS, *entries) == [f"certain INV-10{number}=500" for number in (2, 1, 3)]


@pytest.mark.parametrize("totals", [(300, 100, 200), (300, 600), (300, 900)])
def test_another_reading_of_the_amount_prevents_certainty(totals):
    books = [bill(f"INV-{number}", total) for number, total in enumerate(totals)]
    assert verdict(books, deposit(300, "ACME")) == "likely INV-0=300"


def test_two_parts_of_one_invoice_are_not_taken_for_another():
    found = verdicts(BOOKS, deposit(740, "ACME", on="10-01"), deposit(260, "ACME"))
    assert not any(line.startswith("certain") for line in found)


def test_a_balance_is_paid_once():
    twice = [deposit(1000, "ACME", "INV-101", on="10-01"), deposit(1000, "ACME", "INV-101")]
    assert verdicts(BOOKS, *twice) == ["certain INV-101=1000", "unmatched"]
    parts = [deposit(600, "ACME", "INV-101", on="10-01"), deposit(600, "ACME", "INV-101")]
    assert verdicts(BOOKS, *parts) == ["certain INV-101=600", "certain INV-101=400"]
    assert verdicts(BOOKS, deposit(625, "BETA"), deposit(625, "BETA")) == ["likely INV-201=625", "unmatched"]


def test_a_quoted_number_outranks_an_earlier_guess():
    entries = [deposit(625, "BETA", on="10-01"), deposit(625, "A FRIEND", "INV-201")]
    assert verdicts(BOOKS, *entries) == ["unmatched", "certain INV-201=625"]


def test_one_firm_may_pay_for_its_sister_too():
    books = [bill("A26/0070", 700, "Garcia Frutas"), bill("A26/0071", 160, "Garcia Transportes")]
    assert verdict(books, deposit(860, "GARCIA FRUTAS", "FRA 70 Y FRA 71")) == "likely A26/0070=700 A26/0071=160"


def test_currencies_are_never_mixed():
    [match] = matched(BOOKS, deposit(1000, "ACME", "INV-101", currency="USD")).deposits
    assert (match.verdict, match.allocations) == ("unmatched", ())
    assert match.reason.startswith("It quotes INV-101, in EUR.")
    assert verdict(BOOKS, deposit(1000, "ACME", "INV-101", currency=None)) == "certain INV-101=1000"
    assert verdict(BOOKS, deposit(400, "ACME", "INV-101", currency=None)) == "likely INV-101=400"


def test_money_that_came_before_the_invoice():
    assert verdict(BOOKS, deposit(1000, "ACME", "INV-101", on="08-01")) == "likely INV-101=1000"
    assert verdict(BOOKS, deposit(1000, "ACME", on="08-29")) == "likely INV-101=1000"
    assert verdict(BOOKS, deposit(1000, "ACME", on="08-01")) == "unmatched"


@pytest.mark.parametrize(
    ("details", "expected"),
    [
        ({"status": "void"}, "unmatched"),
        ({"status": "draft"}, "unmatched"),
        ({"type": "credit_note"}, "unmatched"),
        ({"status": "uncollectible"}, "likely INV-1=500"),
        ({"status": "partial", "paid": None}, "likely INV-1=500"),
        ({"status": "paid", "paid": None}, "recorded INV-1=500"),
        ({"paid": None}, "certain INV-1=500"),
    ],
)
def test_the_invoices_state(details, expected):
    assert verdict([bill("INV-1", 500, **details)], deposit(500, "ACME", "INV-1")) == expected


def test_a_credit_note_or_an_instalment_explains_the_amount():
    assert verdict([*BOOKS, bill("CN-1", 120, type="credit_note")], deposit(880, "ACME")) == "likely INV-101=880"
    schedule = (Instalment(20000, day("10-01")), Instalment(70000, day("11-01")))
    assert verdict([*BOOKS, bill("INV-104", 900, instalments=schedule)], deposit(200, "ACME")) == "likely INV-104=200"


@pytest.mark.parametrize(
    ("held", "entry", "expected"),
    [
        ({"payments": [("10-15", 1000)]}, deposit(1000, "ACME"), "recorded INV-1=1000"),
        ({"payments": [("10-18", 1000)]}, deposit(1000, "", "Cheque"), "recorded INV-1=1000"),
        ({"payments": [("11-20", 1000)]}, deposit(1000, "ACME", "INV-1"), "recorded INV-1=1000"),
        ({"payments": [("10-15", 1000)]}, deposit(985, "ACME", "INV-1"), "recorded INV-1=985"),
        ({"payments": [("10-15", 1000)]}, deposit(1200, "ACME", "INV-1"), "recorded INV-1=1000"),
        ({"payments": [("09-05", 1000)]}, deposit(1000, "ACME", "INV-1"), "unmatched"),
        ({"payments": [("10-14", 500)]}, deposit(500, "ACME", "INV-1"), "recorded INV-1=500"),
        ({"payments": [("10-06", 500)]}, deposit(500, "ACME", "INV-1"), "likely INV-1=500"),
        ({"payments": [("09-15", 500)]}, deposit(500, "ACME", "INV-1"), "certain INV-1=500"),
        ({"payments": [("10-25", 700)]}, deposit(300, "ACME", "INV-1"), "likely INV-1=300"),
        ({"payments": [("10-11", 1000), ("10-13", -1000)]}, deposit(1000, "ACME", "INV-1"), "certain INV-1=1000"),
        ({"paid": 1000}, deposit(1000, "ACME"), "recorded INV-1=1000"),
        ({"paid": 300}, deposit(300, "ACME", "INV-1"), "recorded INV-1=300"),
        ({"paid": 300}, deposit(700, "ACME", "INV-1"), "certain INV-1=700"),
        ({"paid": 300}, deposit(100, "ACME", "INV-1"), "likely INV-1=100"),
        ({"paid": 500}, deposit(500, "ACME", "INV-1"), "likely INV-1=500"),
    ],
)
def test_what_the_books_already_hold(held, entry, expected):
    assert verdict([bill("INV-1", 1000, **held)], entry) == expected


@pytest.mark.parametrize("held", [{"paid": 500}, {"payments": [("10-13", 500)]}])
def test_one_payment_in_the_books_explains_one_deposit(held):
    entries = [deposit(500, "ACME", "INV-1", on="10-13"), deposit(500, "ACME", "INV-1")]
    assert verdicts([bill("INV-1", 1000, **held)], *entries) == ["recorded INV-1=500", "certain INV-1=500"]


@pytest.mark.parametrize("held", [{"paid": 700}, {"payments": [("10-15", 700)]}])
def test_one_sum_in_the_books_may_be_several_deposits(held):
    entries = [deposit(300, "ACME", "INV-1", on="09-10"), deposit(400, "ACME", "INV-1")]
    assert verdicts([bill("INV-1", 1000, **held)], *entries) == ["recorded INV-1=300", "recorded INV-1=400"]


def test_a_deposit_entered_on_another_invoice_is_not_counted_again():
    books = [bill("INV-1", 500, payments=[("10-15", 500)]), bill("INV-2", 500)]
    assert verdict(books, deposit(500, "ACME")) == "recorded INV-1=500"
    assert verdict(books, deposit(500, "ACME", "INV-2")) == "likely INV-2=500"


def test_a_round_part_payment_is_not_taken_for_a_sum_of_old_ones():
    paid = [bill("INV-1", 600, paid=600), bill("INV-2", 250, paid=250)]
    [match] = matched(paid, deposit(850, "ACME")).deposits
    assert (match.verdict, match.may_be_booked_on) == ("unmatched", (paid[1], paid[0]))
    assert verdict([*paid, bill("INV-3", 1700)], deposit(850, "ACME")) == "likely INV-3=850"


def test_a_payment_that_day_less_a_fee_is_asked_about():
    books = [bill("INV-1", 1000, payments=[("10-15", 1000)])]
    [match] = matched(books, deposit(985, "ACME")).deposits
    assert (match.verdict, match.may_be_booked_on) == ("unmatched", tuple(books))


def test_among_too_many_invoices_to_search_an_amount_is_not_certain():
    books = [bill(f"INV-{index}", 1000 + index) for index in range(300)]
    assert verdict(books, deposit(1007, "ACME")) == "likely INV-7=1007"


def test_of_two_halves_either_may_be_the_one_that_the_books_hold():
    entries = [deposit(500, "ACME", on="10-01"), deposit(500, "ACME", "INV-1")]
    found = verdicts([bill("INV-1", 1000, paid=500, issued="10-01")], *entries, deposit(1, "OTHER", on="09-01"))
    assert found[1:] == ["likely INV-1=500", "recorded INV-1=500"]


def test_a_sum_of_undated_payments_is_another_reading():
    books = [bill("INV-1", 610, paid=610), bill("INV-2", 250, paid=250), bill("INV-3", 860)]
    assert verdict(books, deposit(860, "ACME")) == "likely INV-3=860"


def test_a_standing_order_with_an_old_reference():
    books = [bill("INV-1", 500, payments=[("09-15", 500)]), bill("INV-2", 500, issued="10-01")]
    assert verdict(books, deposit(500, "ACME", "INV-1")) == "likely INV-2=500"


@pytest.mark.parametrize(
    "reversal",
    [
        deposit(-1000, "", "RETURNED ITEM", on="10-17", is_return=True),
        deposit(-1003, "ACME", "Rücklastschrift INV-101", on="10-17", is_return=True),
        deposit(-1000, "ACME", "INV-101", on="10-17"),
    ],
)
def test_a_reversal_undoes_its_deposit_but_not_the_next(reversal):
    first, again = deposit(1000, "ACME", "INV-101"), deposit(1000, "ACME", "INV-101", on="10-20")
    assert verdicts(BOOKS, first, reversal, again) == ["unmatched", "certain INV-101=1000"]
    [shown] = matched(BOOKS, first, reversal, again).reversals
    assert (shown.undoes.date, shown.invoices) == (first.date, (BOOKS[0],))


def test_a_reversal_that_fits_two_deposits_leaves_neither_certain():
    books = [bill("INV-1", 500), bill("INV-2", 500, "Beta Ltd")]
    entries = [deposit(500, "ACME"), deposit(500, "BETA"), deposit(-500, on="10-17", is_return=True)]
    assert verdicts(books, *entries) == ["likely INV-1=500", "likely INV-2=500"]


def test_other_money_out_changes_nothing():
    rent = deposit(-1000, "LANDLORD", "October", on="10-17")
    assert verdicts(BOOKS, deposit(1000, "ACME", "INV-101"), rent) == ["certain INV-101=1000"]


def test_returned_money_is_no_payment():
    assert verdict(BOOKS, deposit(1000, "ACME", "INV-101", is_return=True)) == "unmatched"


def test_the_search_for_sums_is_bounded():
    amounts = [2**power for power in range(60)]
    assert adding_up_to(1 + 4 + 16, amounts) == [(0, 2, 4)]
    assert adding_up_to(2**59 + 1, amounts) == [(0, 59)]
    assert adding_up_to(2**57 + 2**58 + 2**59, amounts) == [(57, 58, 59)]
    assert adding_up_to(2**59 + 4 + 1, amounts) == []


@pytest.mark.parametrize(
    ("entry", "customers"),
    [
        (deposit(123, "ACME"), ("Acme Corp",)),
        (deposit(9000, "A BANK", "INV-201"), ("Beta Ltd",)),
        (deposit(500, "", "Cheque"), ("Acme Corp",)),
        (deposit(500, "A STRANGER"), ()),
        (deposit(500, "", "STRIPE"), ()),
        (deposit(500, "ACME", is_return=True), ()),
    ],
)
def test_whose_money_an_unmatched_deposit_may_be(entry, customers):
    [match] = matched([*RETAINERS, BOOKS[3]], entry).deposits
    assert (match.verdict, match.customers) == ("unmatched", customers)


@pytest.mark.parametrize(
    ("books", "entry", "expected"),
    [
        ([bill("INV-1", 1800, paid=900)], deposit(900, "ACME", "INV-1"), ["INV-1"]),
        ([bill("INV-1", 1000, paid=300)], deposit(300, "ACME", "INV-1"), ["INV-1"]),
        ([bill("INV-1", 900, paid=900), bill("INV-2", 900)], deposit(900, "ACME"), ["INV-1"]),
        ([bill("INV-1", 900, paid=900), bill("INV-2", 900)], deposit(900, "ACME", "INV-1"), []),
        ([bill("INV-1", 900, paid=900), bill("INV-2", 900)], deposit(900, "ACME", "INV-1", on="12-01"), ["INV-1"]),
        ([bill("INV-1", 900, paid=900), bill("INV-2", 2000)], deposit(900, "ACME"), ["INV-1"]),
        ([bill("INV-1", 912, paid=912), bill("INV-2", 2000)], deposit(912, "ACME"), []),
        ([bill("INV-1", 900, paid=900)], deposit(900, "ACME"), []),
        ([bill("INV-1", 1800, payments=[("10-14", 900)])], deposit(900, "ACME", "INV-1"), []),
    ],
)
def test_a_deposit_that_may_be_booked_or_new_is_marked(books, entry, expected):
    [match] = matched(books, entry).deposits
    assert [invoice.invoice_number for invoice in match.may_be_booked_on] == expected


@pytest.mark.parametrize(
    ("amount", "larger", "expected"),
    [
        (300, 1000, "likely"),
        (1250, 4000, "likely"),
        (864.19, 1234.56, "likely"),
        (864.19, 1300, "likely"),
        (864.19, 800, "certain"),
    ],
)
def test_an_amount_that_could_be_a_part_of_another_invoice_is_not_certain(amount, larger, expected):
    books = [bill("INV-1", amount), bill("INV-2", larger)]
    assert verdict(books, deposit(amount, "ACME")) == f"{expected} INV-1={amount:g}"


def test_an_unusual_amount_needs_no_name():
    books = [bill("INV-1", 4318.27), bill("INV-2", 900)]
    assert verdict(books, deposit(4318.27, "", "PAYMENT FOR SUPPLIES")) == "likely INV-1=4318.27"
    assert verdict(books, deposit(900, "", "PAYMENT FOR SUPPLIES")) == "unmatched"
    [match] = matched(books, deposit(4318.27, "A HOLDING COMPANY")).deposits
    assert (match.verdict, match.customers) == ("unmatched", ("Acme Corp",))


REFERENCED = [
    bill("H-1", 800, order_number="SO-5512", payment_reference="21 00000 00003 13947 14300 09017"),
    bill("H-2", 800, order_number="SO-5530", payment_reference="RF18 5390 0754 7034"),
    bill("H-3", 1300, order_number="SO-5541", payment_reference="+++090/9337/55493+++"),
    bill("H-4", 1400.55, order_number="PO 77001"),
    bill("H-5", 512.34, order_number="PO 77001"),
    bill("H-6", 90, order_number="SO-4000", paid=90),
    bill("B-1", 70, "Beta Ltd", order_number="5530"),
]


@pytest.mark.parametrize(
    ("amount", "payer", "reference", "expected"),
    [
        (800, "", "210000000003139471430009017", "certain H-1=800"),
        (300, "ACME", "21 00000 00003 13947 14300 09017", "certain H-1=300"),
        (800, "ACME", "RF18539007547034", "certain H-2=800"),
        (1300, "A FRIEND", "090933755493", "likely H-3=1300"),
        (800, "ACME", "so5530", "certain H-2=800"),
        (800, "ACME", "order 5530", "certain H-2=800"),
        (800, "ACME", "SO-5541 part", "likely H-3=800"),
        (800, "ACME", "SO-55301", "unmatched"),
        (512.34, "ACME", "PO77001", "likely H-5=512.34"),
        (1300, "ACME", "PO77001", "likely H-3=1300"),
        (1300, "ACME", "H-3 SO-4000", "likely H-3=1300"),
        (70, "BETA", "5530", "certain B-1=70"),
    ],
)
def test_the_references_that_the_books_hold(amount, payer, reference, expected):
    assert verdict(REFERENCED, deposit(amount, payer, reference)) == expected


@pytest.mark.parametrize(
    ("reference", "is_found"),
    [
        ("202600425", True),
        ("2026004206", True),
        ("202600428", True),
        ("+++002/0260/04240+++", True),
        ("202600421", False),
    ],
)
def test_a_number_with_a_check_digit(reference, is_found):
    books = [bill("2026-0042", 500), bill("2026-0043", 500)]
    assert verdict(books, deposit(500, "ACME", reference)) == ("certain 2026-0042=500" if is_found else "unmatched")


def test_what_the_payer_sent_pays_an_invoice_in_that_currency():
    entry = replace(deposit(920, "ACME", "INV-1"), sent=100000, sent_currency="USD")
    assert verdict([bill("INV-1", 1000, currency="USD")], entry) == "certain INV-1=1000"
    assert verdict([bill("INV-1", 920)], entry) == "certain INV-1=920"
    [match] = matched([bill("INV-1", 900, currency="USD")], entry).deposits
    assert (match.deposit.amount, match.unallocated) == (92000, 9200)


def test_a_name_that_two_customers_share_decides_nothing():
    names = {f"Central Garage ({key})": Customer("Central Garage", key) for key in ("C1", "C2")}
    books = [bill(f"INV-{index}", index * 123.45, name) for index, name in enumerate(names, 1)]
    [match] = matched(books, deposit(123.45, "CENTRAL GARAGE"), known_customers=names).deposits
    assert (match.verdict, match.customers) == ("likely", tuple(names))
    assert verdict(books, deposit(123.45, "CENTRAL GARAGE", "INV-1"), known_customers=names) == "certain INV-1=123.45"


def test_a_number_is_sought_as_the_customer_knows_it():
    books, written = [bill("(row 512)", 500), bill("(row 513)", 500)], {"(row 512)": "", "(row 513)": ""}
    assert verdict(books, deposit(500, "ACME", "invoice 512"), written_numbers=written) == "unmatched"


@pytest.mark.parametrize("when", ["10-14", None])
def test_a_payment_that_has_its_deposit_explains_no_other(when):
    ledger = Ledger([bill("INV-1", 1000, payments=[(when, 500)])], ReadingReport("test"))
    claimed = {"INV-1": [Entry(20000, day(when)), Entry(30000, day(when))]}
    [match] = match_deposits([deposit(500, "ACME", "INV-1")], ledger, claimed=claimed).deposits
    assert (match.verdict, match.may_be_booked_on) == ("certain", ())


@pytest.mark.parametrize("step", [0, 1])
def test_hundreds_of_payments_on_one_invoice_each_find_their_deposit(step):
    paid = [(f"10-{1 + index % 3:02}", 10 + index * step) for index in range(300)]
    entries = [deposit(amount, "ACME", "INV-1", on=when) for when, amount in paid]
    found = verdicts([bill("INV-1", 10**6, payments=paid)], *entries, deposit(10, "ACME", "INV-1", on="11-20"))
    assert [line.split()[0] for line in found] == ["recorded"] * 300 + ["certain"]


@pytest.mark.parametrize("held", [{"paid": 500}, {"payments": [("10-18", 500)]}])
def test_a_deposit_may_be_part_of_a_sum_that_the_books_show_as_paid(held):
    assert verdict([bill("INV-1", 500, **held), bill("INV-2", 150)], deposit(150, "ACME")) == "likely INV-2=150"


@pytest.mark.parametrize(
    ("entry", "expected", "booked_on"),
    [
        (deposit(600, "ACME", "INV-1"), "certain", 0),
        (deposit(600, "ACME"), "likely", 0),
        (deposit(400, "ACME", "INV-1"), "likely", 1),
    ],
)
def test_a_list_of_balances_may_be_ahead_of_the_bank(entry, expected, booked_on):
    ledger = Ledger([bill("INV-1", 600)], ReadingReport("test", has_totals=False))
    [match] = match_deposits([entry], ledger, drops_paid=True).deposits
    assert (match.verdict, len(match.may_be_booked_on)) == (expected, booked_on)


def test_a_deposit_with_no_number_leaves_an_undated_payment_to_one_that_quotes_it():
    entries = [deposit(250, "ACME", "INV-1", on="10-01"), deposit(250, "ACME", on="11-20")]
    first, _ = matched([bill("INV-1", 750, paid=250)], *entries).deposits
    assert first.verdict != "certain" and first.may_be_booked_on


@pytest.mark.parametrize(
    ("books", "entry", "words"),
    [
        ([bill("INV-1", 70, paid=70), bill("INV-2", 30)], deposit(100, "ACME", "INV-1 INV-2"), "already show that"),
        (
            [bill("INV-1", 70), bill("INV-2", 30, "Beta Ltd")],
            deposit(20, "ACME LOGISTICS", "INV-2"),
            "another customer's",
        ),
        ([bill("INV-1", 70, paid=70, currency="USD")], deposit(60, "ACME", "INV-1"), "which is in USD"),
        ([bill("INV-1", 70), bill("7734", 30, "Beta Ltd")], deposit(70, "ACME", "7734"), "digits of another invoice"),
        ([bill("", 70)], deposit(70, "ACME"), "has no number"),
    ],
)
def test_the_reason_names_the_doubt(books, entry, words):
    [match] = matched(books, entry).deposits
    assert match.verdict != "certain" and words in match.reason


@pytest.mark.parametrize("reference", ["OBO NORTON CARE LTD", "on behalf of Norton Care"])
def test_another_customers_name_in_the_reference_is_a_doubt(reference):
    books = [bill("INV-1", 1200, "Norton Group Ltd"), bill("INV-2", 1200, "Norton Care Ltd")]
    [match] = matched(books, deposit(1200, "NORTON GROUP LTD", reference)).deposits
    assert (match.verdict, match.customers) == ("likely", ("Norton Care Ltd", "Norton Group Ltd"))


@pytest.mark.parametrize(("code", "expected"), [("/ROC/", "certain"), ("x/RFB/", "certain"), ("/PO/", "likely")])
def test_a_number_after_a_banks_code(code, expected):
    assert verdict([bill("2026-1138", 2915)], deposit(2890, "ACME", f"{code}2026-1138")) == f"{expected} 2026-1138=2890"


def test_a_name_run_together_and_cut_short_is_like_its_customer():
    assert verdict([bill("INV-1", 1200, "Blue Sky Media Ltd")], deposit(1200, "BLUESKY")) == "likely INV-1=1200"


def test_a_dash_may_fall_inside_a_serial():
    assert verdict([bill("2026/260445", 300)], deposit(300, "J SMITH", "invoice 26-0445")) == "likely 2026/260445=300"


@pytest.mark.parametrize("other", [700, 900])
def test_what_a_fee_leaves_of_a_payment_holds_no_other_deposit(other):
    invoices = [bill("INV-1041", 500, payments=[("10-15", 500)]), bill("INV-1042", other)]
    found = verdicts(invoices, deposit(497, "ACME CORP", "INV-1041"), deposit(700, "ACME CORP", "INV-1041"))
    assert sum(one.startswith("recorded") for one in found) == 1
