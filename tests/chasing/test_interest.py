from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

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
