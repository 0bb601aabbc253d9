"""Which of a question's numbers a model may pass on as a rate or a fee."""

import pytest

from invoice_cli.answers.users_words import made_up
from invoice_cli.tools import dispatch
from tests.answers import sample


@pytest.mark.parametrize(
    ("question", "name", "number", "is_the_users"),
    [
        ("Interest on invoice 42?", "rate", "42", False),
        ("Interest on the 8 invoices that are 30 days late", "rate", "8", False),
        ("Interest on 42 at 8%", "rate", "42", False),
        ("Interest on 42 at 8% with a fee of 40", "rate", "40", False),
        ("Interest at 2% a month", "rate", "2", False),
        ("Interest at a monthly rate of 2%", "rate", "2", False),
        ("Intereses al 1,5 % mensual", "rate", "1.5", False),
        ("Charge 2% interest per month on 0042", "rate", "2", False),
        ("Interest on 0042 at 2% every month", "rate", "2", False),
        ("Use a monthly interest rate of 2%", "rate", "2", False),
        ("Aplica un 2% de interés mensual", "rate", "2", False),
        ("Interest at 2% per month overdue", "rate", "2", False),
        ("Interest at 0.1% a day late", "rate", "0.1", False),
        ("Interest at 2% month", "rate", "2", False),
        ("Interest at 2%/month", "rate", "2", False),
        ("What is the late fee 0042 has run up at 8%?", "fee", "42", False),
        ("At 8% a year, what is the interest per day?", "rate", "8", True),
        ("It is a month late. Interest at 8%?", "rate", "8", True),
        ("Interest on 42 at 8% for last month", "rate", "8", True),
        ("Interest at 8.5 per cent a year.", "rate", "8.5", True),
        ("Intereses al 10,15 por ciento", "rate", "10.15", True),
        ("Zinsen mit einem Zinssatz von 9", "rate", "9", True),
        ("8", "rate", "8", True),
        ("Interest on 42 at 8%", "fee", "8", False),
        ("Interest on 42, fee 40", "fee", "42", False),
        ("Interest on the 1,499 EUR invoice", "fee", "1499", False),
        ("Interest on FAC-2026-40 fee included", "fee", "40", False),
        ("Interest at 8% and a £40 late fee", "fee", "40", True),
        ("Interest at 8% plus 40 euros each", "fee_each", "40", True),
        ("Intérêts à 8 % et 40 € de frais", "fee", "40", True),
    ],
)
def test_a_number_is_a_rate_or_a_fee_only_where_the_words_say_so(question, name, number, is_the_users):
    call = dispatch(sample(), "late_interest", {"invoice_number": "42", name: number})
    assert made_up(call, [question]) == ([] if is_the_users else [name])
