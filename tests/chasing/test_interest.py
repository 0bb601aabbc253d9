import re
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from invoice_cli import language
from tests.chasing.books import STORE, payment, record
from tests.conftest import pick


def test_interest_follows_the_balance(tool):
    result = tool("late_interest 0042 rate=8 fee=40")
    # (1,499 for 5 days + 999 for 103) * 8% / 365 = 24.1955
    assert pick([result], "interest currency interest_and_fee") == ["24.20 EUR 64.20"]
    assert pick(result["working"], "from to days balance") == [
        "2026-09-16 2026-09-20 5 1499.00",
        "2026-09-21 2027-01-01 103 999.00",
    ]


def test_a_customers_interest_is_rounded_once(tool):
    store = {f"A-{n}": record("Alder", 1000, "2026-12-31") for n in range(5)}  # 0.27 of a cent each
    assert tool("late_interest Alder rate=10", store)["interest"] == "0.01"


def test_an_invoice_paid_late_bears_interest_until_it_was_paid(tool):
    assert tool("late_interest A-4 rate=36.5", STORE)["interest"] == "2.00"


@pytest.mark.parametrize(
    ("words", "content", "error"),
    [
        ("0042", None, "rate_needed"),
        ("0042 rate=-1", None, "invalid_arguments"),
        ("0042 rate=8 fee=0.001", None, "invalid_arguments"),
        ("Birch rate=8", STORE, "several_currencies"),
        ("1 rate=8", "No,Due Date,Total,Paid\n1,2026-01-01,100,40", "history_unavailable"),
    ],
)
def test_what_cannot_be_worked_out_is_not(tool, words, content, error):
    assert tool(f"late_interest {words}", content)["error"] == error


@given(st.lists(st.tuples(st.integers(-10, 70), st.integers(-20000, 60000)), max_size=4), st.integers(1, 2500))
def test_it_equals_a_day_by_day_sum(tool, payments, hundredths):
    assume(sum(cents for _, cents in payments) >= 0)
    due, rate = date(2026, 11, 1), Decimal(hundredths) / 100
    entries = [entry for day, cents in payments for entry in payment(str(due + timedelta(day)), cents)]
    balances = [max(0, 100000 - sum(cents for day, cents in payments if day < late)) for late in range(1, 62)]
    expected = (sum(balances) * rate / 36500 / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)
    store = {"A-1": record("Alder", 100000, str(due), payments=entries)}
    assert tool(f"late_interest A-1 rate={rate}", store)["interest"] == str(expected)


def paid_late(cents, due, paid, currency="EUR"):
    issued = {"issue_date": "2020-01-01", "currency": currency}
    return {"A-1": record("Alder", cents, due, payments=payment(paid, cents), **issued)}


@pytest.mark.parametrize(
    ("law", "store", "expected"),
    [
        # krishnachagti-sudo.github.io/toll-preview/methodology/late-payment-interest
        ("UK", paid_late(480000, "2026-08-31", "2026-11-02", "GBP"), "97.35 70.00"),
        # The Irish Department of Enterprise's own example
        ("IE", paid_late(100000, "2023-08-01", "2023-08-26"), "8.22 40.00"),
        # mydevspace2.github.io/herramientas-verifactu/intereses-demora-comerciales
        ("ES", paid_late(1000000, "2025-06-15", "2025-08-14"), "170.96 40.00"),
        # github.com/Mehdesign12/Qonforme.fr: a test of its calculator
        ("FR", paid_late(1000000, "2026-06-20", "2026-07-10"), "67.26 40.00"),
        # github.com/ameax/bgb-interest: the first period of the example in its README
        ("DE", paid_late(1000000, "2023-01-14", "2023-06-30"), "485.90 40.00"),
        # calcolaprecetti.it: its check on interest over several half-years
        ("IT", paid_late(139425, "2025-09-24", "2026-09-21"), "141.15 40.00"),
        # github.com/linofcp007/juridico-pt: the example in its README
        ("PT", paid_late(500000, "2024-12-31", "2025-12-31"), "532.29 40.00"),
    ],
)
def test_each_laws_worked_example(tool, law, store, expected):
    result = tool(f"late_interest A-1 law={law}", store)
    assert pick([result], "interest fee") == [expected] and result["source"]


@pytest.mark.parametrize(("due", "rate"), [("2025-06-29", "12.75"), ("2025-06-30", "12.25")])
def test_the_uk_keeps_the_rate_of_the_first_late_day(tool, due, rate):
    result = tool("late_interest A-1 law=uk", {"A-1": record("Alder", 100000, due, issue_date="2025-01-01")})
    assert pick(result["working"], "to rate") == [f"2027-01-01 {rate}"]


def test_each_instalment_keeps_its_own_rate(tool):
    parts = [{"amount_cents": 50000, "due_date": day} for day in ("2025-06-01", "2025-08-01")]
    store = {"A-1": record("Alder", 100000, "2025-06-01", issue_date="2025-01-01", instalments=parts)}
    assert pick(tool("late_interest A-1 law=UK", store)["working"], "from balance rate") == [
        "2025-06-02 500.00 12.75",
        "2025-08-02 500.00 12.25",
        "2025-08-02 500.00 12.75",
    ]


@pytest.mark.parametrize(
    ("law", "currency", "fees"), [("UK", "GBP", [40, 70, 70, 70, 100, 100]), ("IE", "EUR", [40, 40, 70, 70, 70, 100])]
)
def test_each_invoice_has_the_fee_for_its_size(tool, law, currency, fees):
    sizes = (99999, 100000, 100001, 999999, 1000000, 1000001)
    store = {f"A-{n}": record("Alder", cents, "2026-12-01", currency=currency) for n, cents in enumerate(sizes)}
    result = tool(f"late_interest Alder law={law}", store)
    assert [Decimal(row["fee"]) for row in result["working"]] == fees and Decimal(result["fee"]) == sum(fees)


def test_a_fee_applies_only_in_its_own_currency(tool, file):
    result = tool("late_interest 0042 law=UK")
    assert "fee" not in result and result["fees_only_in"] == "GBP"
    file("[interest]\nrate = 8\nfee_each = 15", "invoice.toml")
    assert [tool(f"late_interest {number}", STORE).get("fee") for number in ("B-1", "B-2")] == ["15.00", None]


def test_fee_each_is_on_each_invoice_and_fee_is_once(tool):
    assert tool("late_interest Acme rate=8 fee_each=40 fee=5")["fee"] == "85.00"


def test_a_rate_is_never_carried_forward_or_taken_from_another_law(tool, file):
    store = {"A-1": record("Alder", 3650000, "2098-12-31", issue_date="2098-12-01")}

    def result(law):
        return tool(f"late_interest A-1 {law}", store, "--today", "2099-01-01")

    assert 'law = "ES" and reference_rates = { "2099-H1" = RATE } under [interest]' in result("law=ES")["message"]
    file('[interest]\nlaw = "ES"\nreference_rates = { "2099-H1" = 2.65 }', "invoice.toml")
    assert [result(law).get("interest") for law in ("", "law=FR", "law=DE", "rate=1")] == [
        "10.65",
        "12.65",
        None,
        "1.00",
    ]


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ('law = "US"', "UK, IE"),
        ('law = "UK"\nrate = 8', "not both"),
        ('reference_rates = { "2027" = 4 }', "reference_rates"),
        ('reference_rates = { "2027-H1" = nan }', "reference_rates"),
        ('law = "UK"\nfee_each = 500', "not both"),
        ("fee = 40", "fee"),
        ("rate = -1", "`rate`"),
    ],
)
def test_a_slip_in_the_interest_settings_is_named(invoice, file, setting, named):
    file(f"[interest]\n{setting}", "invoice.toml")
    ran = invoice("late_interest", "Acme")
    assert ran.code == 2 and "[interest]" in ran.err and named in ran.err


@pytest.mark.parametrize("code", language.CODES)
def test_a_question_that_needs_a_missing_rate_is_told_the_setting(invoice, service, code):
    service.script([("late_interest", {"customer": "Acme", "law": "ES", "answer_in": code})], "Sorry.")
    ran = invoice("ask", "Interest for Acme under the law of Spain?", "--today", "2099-01-01")
    assert 'reference_rates = { "20' in " ".join(ran.out.split())


@pytest.mark.parametrize(("day", "expected"), [("2026-12-30", ("0.00", None)), ("2027-02-01", ("3.53", "40.00"))])
def test_an_invoice_credited_in_full_by_today_bears_nothing(tool, day, expected):
    credits = [{"date": day, "amount_cents": 36500}]
    result = tool(
        "late_interest A-1 law=UK", {"A-1": record("Ash", 36500, "2026-12-02", currency="GBP", credits=credits)}
    )
    assert (result["interest"], result.get("fee")) == expected


@pytest.mark.parametrize(("law", "rate"), [("ES", "11.00"), ("DE", "12.00")])
def test_the_message_for_a_missing_rate_gives_settings_that_work(tool, file, law, rate):
    question = f"late_interest 0042 law={law} --today 2027-01-02"
    settings = re.search(r"put (law = .*) and (reference_rates = .*}) under", tool(question)["message"])
    file("\n".join(["[interest]", *settings.groups()]).replace("RATE", "3.00"), "invoice.toml")
    assert float(tool(question)["working"][-1]["rate"]) == float(rate)
