"""What was invoiced and collected in each month."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date

from msgspec import Struct

from invoice_cli.ledger.periods import Period, containing
from invoice_cli.ledger.position import NOT_INVOICED, Position


class Month(Struct):
    period: Period | None  # None for what has no date
    invoiced: int = 0
    collected: int = 0


def latest_months(positions: Iterable[Position], today: date, count: int) -> dict[str | None, list[Month]]:
    """For each currency, those with any entry, oldest first. Then what has no date, which may belong to any."""
    days: dict[str | None, dict[date | None, Month]] = defaultdict(lambda: defaultdict(lambda: Month(None)))
    for position in positions:
        if position.state not in NOT_INVOICED:
            invoice = position.invoice
            by_day = days[invoice.currency]
            by_day[invoice.issue_date].invoiced += invoice.total_cents
            for entry in invoice.all_payments():
                by_day[entry.date].collected += entry.amount_cents
    return {currency: _months(by_day, today, count) for currency, by_day in days.items()}


def _months(by_day: dict[date | None, Month], today: date, count: int) -> list[Month]:
    months: dict[date, Month] = {}
    for day in sorted(filter(None, by_day)):
        if day <= today and (today.year - day.year) * 12 + today.month - day.month < count:
            month = months.setdefault(day.replace(day=1), Month(containing("month", day)))
            month.invoiced += by_day[day].invoiced
            month.collected += by_day[day].collected
    return [*months.values(), by_day[None]]
