"""How far amounts and dates may differ and still agree. docs/matching.md lists each."""

from datetime import timedelta
from functools import cache

from invoice_cli.ledger.catching_up import is_close
from invoice_cli.ledger.money import minor_digits
from invoice_cli.notation import currencies_agree

# The longest that the books may date a payment after its deposit.
LATEST_ENTRY = timedelta(45)
# A standing order may arrive just before its invoice is issued.
EARLY_PAYMENT = timedelta(7)
# After this, an invoice that was paid on an unknown day no longer explains a deposit that quotes no number.
LATE_PAYMENT = timedelta(180)

# Among more invoices or payments than this, something fits by chance. It also keeps the time linear.
MOST_SEARCHED = 200

_ROUND = _LARGEST_FEE = 5000  # in minor units, so 50 euros or 5,000 yen
_UNUSUAL_DIGITS = 4


def is_less_a_fee(amount: int, expected: int) -> bool:
    return 0 < expected - amount <= _LARGEST_FEE and is_close(amount, expected)


def is_round(amount: int) -> bool:
    """Round amounts agree and add up by chance, and part payments are often round."""
    return amount % _ROUND == 0


def is_unusual(amount: int) -> bool:
    """Whether it has so many significant digits that it agrees with no other amount by chance."""
    return len(str(amount).rstrip("0")) >= _UNUSUAL_DIGITS and not is_round(amount)


@cache
def may_be_same_currency(first: str | None, second: str | None) -> bool:
    """Either may be unknown, or a sign that several currencies share."""
    return minor_digits(first) == minor_digits(second) and currencies_agree(first, second)
