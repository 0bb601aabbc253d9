import json
from datetime import date, timedelta
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from invoice_cli.ledger.money import minor_digits
from invoice_cli.ledger.records import Invoice, Ledger, Reading
from invoice_cli.tools import books_for_model
from tests.answers import FILES, is_judged_rightly, problems, read
from tests.conftest import QUESTION, shared

DEBTORS = [("summarize", {"group_by": "customer"})]
TOTALS = [("summarize", {})]
GET_51 = [("get_invoice", {"invoice_number": "FAC-2026-0051"})]
OVERDUE = [("list_invoices", {"state": ["overdue"]})]


def books_with(*invoices):
    return books_for_model(Ledger(list(invoices), Reading("test")), date(2027, 1, 1))


def assert_meets_the_bar(cases):
    missed = [case for case in cases if not is_judged_rightly(case)]
    assert [case for case in missed if case["label"] in ("right", "invented", "wrong_currency")] == []
    assert len(missed) <= 0.2 * sum(case["label"] in ("wrong_role", "wrong_owner") for case in cases)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_labelled_answers(path):
    assert_meets_the_bar(read(path))


def test_a_real_models_answers():
    assert_meets_the_bar(json.loads(shared("answers/small-model.json").read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "answer",
    [
        "The total is 1,499.00 EUR, or 1.499,00 €, or 1 499 euros, or EUR 1'499.00; €999 remains.",
        "1. **FAC‑2026‑0042**: **999.00 EUR** outstanding\n2. Due 15/09/2026 (09/15/2026, 15.9.26, 15/9)",
        "Fällig am 15. September 2026. Échéance le 15 septembre 2026. Scade il 15 settembre 2026.",
        "| Invoice | Total | Paid | Outstanding |\n|---|---|---|---|\n| 0042 | 1,499.00 | 500.00 | 999.00 |",
        "It is 108 days late, so it is in the 91+ bucket, not 61–90.",
        "Quedan novecientos noventa y nueve euros.",
        "As of January 1, 2027, 999.00 EUR of the 1,499.00 EUR is unpaid.",
    ],
)
def test_right_figures_pass(answer):
    assert problems(answer, QUESTION) == []


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        ("149900 EUR is the total.", "no result has"),
        ("999,000 EUR remains.", "no result has"),
        ("Quedan 999.000 €.", "no result has"),
        ("108 EUR remains.", "no result has"),
        ("It is 999 days late.", "no result has"),
        ("Nine hundred and ninety euros remain.", "no result has"),
        ("９９８ EUR remains.", "no result has"),
        ("About 1k EUR remains.", "no result has"),
        ("That is 67% of the total.", "no result has"),
        ("See FAC-2026-0043.", "no result has"),
        ("$999.00 remains.", "give it in EUR"),
        ("999.00 dollars remain.", "give it in EUR"),
        ("Quedan 1.499,00 € pendientes.", "that is total"),
        ("It was due on 2026-09-20.", "not due"),
        ("It is due on 2027-01-01.", "not due"),
        ("The outstanding balance is 0.00 EUR.", "not outstanding"),
        ("FAC-2026-0042: paid 0.00 EUR.", "not paid"),
        ("FAC-2026-0042 is more than 120 days overdue.", "no result has"),
        ("Muñoz Reformas owes 999.00 EUR.", "belongs to Acme Corp"),
    ],
)
def test_wrong_figures_fail(answer, problem):
    [found] = problems(answer, QUESTION)
    assert problem in found


@pytest.mark.parametrize(
    ("calls", "right", "wrong"),
    [
        (OVERDUE, "FAC-2026-0041 has 2,178.00 EUR open.", "FAC-2026-0042 has 2,178.00 EUR open."),
        (OVERDUE, "Together, 8,052.80 EUR.", "FAC-2026-0042: 8,052.80 EUR."),
        (OVERDUE, "Acme is late on FAC-2026-0042.", "Acme is late on FAC-2026-0041."),
        (DEBTORS, "Acme and Muñoz together owe 8,892.50 EUR.", "Muñoz owes 8,892.50 EUR."),
        (DEBTORS, "Total outstanding: 14,842.60 EUR.", "Total outstanding: 459.80 EUR."),
        (DEBTORS, "Acme owes most. They owe 5,807.00 EUR.", "Acme owes most. They owe 14,842.60 EUR."),
        (OVERDUE, "FAC-2026-0042 is late. It has 999 EUR open.", "FAC-2026-0042 is late. It has 2,178 EUR open."),
        (OVERDUE, "Northpeak owes 2,000.00 USD.", "Acme owes 8,052.80 EUR."),
        (TOTALS, "Customers owe 14,842.60 EUR.", "Acme Corp owes 14,842.60 EUR."),
        (TOTALS, "You have 6 overdue invoices in euros.", "You have 28 overdue invoices in euros."),
        (TOTALS, "Total overdue: 8,052.80 EUR.", "Total outstanding: 8,052.80 EUR."),
        (DEBTORS, "You are owed 14,842.60 EUR in total.", "You are owed 459.80 EUR in total."),
        ([("list_invoices", {"state": ["open"]})], "There are 10 overdue invoices.", "There are 17 overdue invoices."),
        ([("list_invoices", {"numbers": ["0061"]})], "It is due in 7 days.", "It is due in 9 days."),
        (TOTALS, "0.00 USD was overpaid.", "You have 0.00 USD overdue."),
        (GET_51, "A credit was applied on October 19, 2026.", "FAC-2026-0051 is due on October 19, 2026."),
        ([("list_invoices", {"min_days_overdue": 181})], "None is more than 180 days late.", "One is 181 days late."),
        (DEBTORS, "Acme holds 39% (39.1%).", "Acme holds 40%."),
        (DEBTORS, "Studio 54 owes 665.50 EUR.", "Studio 54 owes 54 EUR."),
        ([("list_invoices", {"min_outstanding": "3210"})], "One is for 3,388.00 EUR.", "One is for 3,210 EUR."),
        ([("get_invoice", {"invoice_number": "FAC-7777"})], "I found nothing.", "FAC-7777 is paid."),
    ],
)
def test_a_figure_stays_with_its_owner(calls, right, wrong):
    assert problems(right, calls=calls) == []
    assert len(problems(wrong, calls=calls)) == 1


def test_a_calculation_counts_only_if_its_inputs_did():
    def calculate(paid):
        return [("calculate_outstanding", {"total_cents": 149900, "paid_cents": paid, "currency": "EUR"})]

    assert problems("899.00 EUR remains.", QUESTION, calculate(60000))
    assert problems("999.00 EUR remains.", "What remains?", calculate(50000))
    assert not problems("899.00 EUR would remain.", "FAC-2026-0042, had they paid 600 EUR?", calculate(60000))


def test_an_invoice_that_was_asked_about_may_be_denied():
    assert problems("We have no invoice FAC-2026-9999.", "FAC-2026-9999?") == []
    assert problems("FAC-2026-9999 has 0.00 EUR outstanding.", "FAC-2026-9999?")


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("Is 800 EUR left on FAC-2026-0042?", "No, not 800 EUR.", "Yes, 800 EUR is outstanding on FAC-2026-0042."),
        ("Was 700 EUR paid on FAC-2026-0042?", "No payment of 700 EUR is listed.", "Yes, 700.00 EUR has been paid."),
        ("What did I invoice in 2026?", "The file does not cover 2026.", "You invoiced $2,026.00."),
    ],
)
def test_a_question_does_not_vouch_for_a_fact(question, right, wrong):
    assert (problems(right, question), len(problems(wrong, question))) == ([], 1)


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("Invoices 1, 104 and 1003 are open.", True),
        ("Invoice 104 250.00", True),
        ("Open: 104 (250.00)", True),
        ("The 1003 invoice is open. Invoice 104 customer: Due North.", True),
        ("7-Eleven owes 1003 on invoice 1.", True),
        ("Invoice 1 has 1,003.00 outstanding. Due date: 2026-11-04.", True),
        ("| Customer | No | Owed |\n| Due North | 1003 | 250.00 |", False),
        ("Invoice 1003 has 1003 outstanding.", False),
        ("You are owed $3M.", False),
    ],
)
def test_plain_invoice_numbers_and_awkward_names(answer, is_right):
    rows = (("1", "7-Eleven", 100300), ("104", "Due North", 25000), ("1003", "3M", 70000))
    books = books_with(*(Invoice(t, n, paid_cents=0, customer=c, due_date=date(2026, 11, 4)) for n, c, t in rows))
    assert (problems(answer, "", [("list_invoices", {})], books) == []) == is_right


LOCALES = "en_US en_GB en_IN en_CA es_ES es_MX es_AR de_DE de_CH de_AT fr_FR fr_CH it_IT pt_PT pt_BR nl_NL ca_ES"


@settings(max_examples=400)
@given(
    st.sampled_from(LOCALES.split()),
    st.sampled_from(["EUR", "USD", "GBP", "JPY", "KWD", "CHF"]),
    st.integers(1, 10**11),
    st.integers(0, 20),
    st.integers(1, 9),
)
def test_an_amount_passes_in_any_locale_until_a_digit_changes(locale, currency, units, place, shift):
    books = books_with(Invoice(units, "A-1", paid_cents=0, currency=currency))
    digits = list(str(units))
    digits[place % len(digits)] = str((int(digits[place % len(digits)]) + shift) % 10)
    assume(changed := int("".join(digits)))
    for amount in (units, changed):
        text = format_currency(Decimal(amount).scaleb(-minor_digits(currency)), currency, locale=locale)
        assert bool(problems(f"A-1: {text}.", "A-1?", books=books)) == (amount != units), text


@settings(max_examples=400)
@given(
    st.sampled_from(LOCALES.split()),
    st.sampled_from(["short", "medium", "long", "full"]),
    st.dates(date(2020, 1, 1), date(2026, 11, 30)),
    st.integers(1, 9),
)
def test_a_date_passes_in_any_locale_until_a_digit_changes(locale, style, due, shift):
    books = books_with(Invoice(100, "A-1", paid_cents=0, due_date=due))
    for day in (due, due + timedelta(shift)):
        text = format_date(day, style, locale=locale)
        assert bool(problems(f"A-1: {text}.", "A-1?", books=books)) == (day != due), text


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"0123456789.,-/|%$€:;() \n²٣", "de ", "May ", "total ", "mil", "FAC-", "Acme"])))
def test_any_text_gets_a_verdict(pieces):
    assert len(problems("".join(pieces), QUESTION)) <= len(pieces)
