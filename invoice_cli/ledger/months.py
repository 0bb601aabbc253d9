"""What was invoiced and collected in each month."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from invoice_cli.ledger.periods import Period, containing
from invoice_cli.ledger.position import NOT_ISSUED, Position


@dataclass
class Month:
    period: Period
    invoiced: int | None  # None where an undated invoice or payment could belong to it
    collected: int | None


def latest_months(positions: Iterable[Position], today: date, count: int) -> list[Month]:
    """Of one currency, oldest first, ending with today's. Months before the first entry are left out."""
    invoiced: Counter[date | None] = Counter()
    collected: Counter[date | None] = Counter()
    for position in positions:
        invoice = position.invoice
        if position.state not in NOT_ISSUED and position.state != "credit_note":
            invoiced[invoice.issue_date] += invoice.total_cents
            for entry in invoice.all_payments():
                collected[entry.date] += entry.amount_cents
    first = min(filter(None, [*invoiced, *collected]), default=today)
    months: list[Month] = []
    period = containing("month", today)
    while len(months) < count:
        so_far = Period(period.start, min(period.end, today))
        months.append(Month(period, _sum_in(so_far, invoiced), _sum_in(so_far, collected)))
        if period.start <= first:
            break
        period = containing("month", date.fromordinal(period.start.toordinal() - 1))
    return months[::-1]


def _sum_in(period: Period, by_day: Counter[date | None]) -> int | None:
    return None if by_day[None] else sum(amount for day, amount in by_day.items() if period.holds(day))
