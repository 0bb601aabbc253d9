"""Simple interest on late balances, by actual days over 365."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from invoice_cli.ledger.money import rounded
from invoice_cli.ledger.position import covered
from invoice_cli.ledger.records import Instalment, Invoice

_DAYS_A_YEAR = 365


class LateSpell(NamedTuple):
    """Days, both included, on which the same amount was overdue."""

    invoice_number: str
    start: date
    end: date
    balance: int

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1


def late_spells(invoice: Invoice, due_date: date, until: date, written_off: int = 0) -> list[LateSpell]:
    """Lateness starts the day after a due date, and money counts from the day after it came in.

    What was written off bears no interest.
    """
    schedule = invoice.instalments or (Instalment(invoice.total_cents, due_date),)
    received: Counter[date] = Counter()
    for entry in (*invoice.all_payments(), *(invoice.credits or ())):
        received[entry.date or date.min] += entry.amount_cents
    changes = {*received, *(instalment.due_date for instalment in schedule)}
    spells, money = [], written_off
    for day, next_change in pairwise([*sorted(day for day in changes if day < until), until]):
        money += received[day]
        shares = zip(schedule, covered(schedule, money), strict=True)
        late = sum(instalment.amount_cents - share for instalment, share in shares if instalment.due_date <= day)
        if late > 0:
            spells.append(LateSpell(invoice.invoice_number, day + timedelta(1), next_change, late))
    return spells


def interest_on(spells: list[LateSpell], percent_a_year: Decimal) -> int:
    """Rounded once, at the end."""
    numerator, denominator = percent_a_year.as_integer_ratio()
    balance_days = sum(spell.balance * spell.days for spell in spells)
    return rounded(balance_days * numerator, denominator * 100 * _DAYS_A_YEAR)
