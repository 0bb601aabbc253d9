"""Period names such as `last_month` or `2026-Q4`, resolved to dates."""

import re
from datetime import date, timedelta
from typing import NamedTuple

SPELLINGS = (
    "2026, 2026-Q4, 2026-12, 2026-12-31, today, yesterday, this_/last_/next_ + week/month/quarter/year, "
    "last_30_days, next_7_days, year_to_date, or FROM..TO with either end optional"
)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_STEPS = {"last": -1, "this": 0, "next": 1}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}


class Period(NamedTuple):
    """Both ends are included."""

    start: date = date.min
    end: date = date.max

    def holds(self, day: date | None) -> bool:
        return day is not None and self.start <= day <= self.end

    def echo(self) -> dict[str, str | None]:
        return {
            "from": None if self.start == date.min else self.start.isoformat(),
            "to": None if self.end == date.max else self.end.isoformat(),
        }


def resolve(text: str, today: date) -> Period:
    """Raises ValueError for a spelling it does not know."""
    first, dots, last = re.sub(r"[\s_]+", "_", text.strip().lower()).partition("..")
    first, last = first.strip("_"), last.strip("_")
    try:
        if not dots:
            return _named(first, today)
        period = Period(
            _named(first, today).start if first else date.min, _named(last, today).end if last else date.max
        )
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} is not a period. Use {SPELLINGS}.") from None
    if period.start > period.end:
        raise ValueError(f"{text!r} ends before it starts.")
    return period


def label(unit: str, day: date) -> str:
    """The name of the month, quarter, year or week that holds the day; `resolve` reads it back."""
    if unit == "week":
        return "{}..{}".format(*_week(day))
    if unit == "quarter":
        return f"{day.year:04}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: 7 if unit == "month" else 4]


def _named(name: str, today: date) -> Period:
    if name in _DAYS:
        day = today + timedelta(_DAYS[name])
        return Period(day, day)
    if name == "year_to_date":
        return Period(date(today.year, 1, 1), today)
    if match := re.fullmatch(r"(last|this|next)_(week|month|quarter|year)", name):
        step = _STEPS[match[1]]
        if match[2] == "week":
            return _week(today + timedelta(weeks=step))
        length = _MONTHS_IN[match[2]]
        return _months(today.year, ((today.month - 1) // length + step) * length, length)
    if match := re.fullmatch(r"(last|next)_(\d+)_days?", name):
        return Period(*sorted([today, today + timedelta(_STEPS[match[1]] * int(match[2]))]))
    if match := re.fullmatch(r"(\d{4})(?:[-_]?[qt]([1-4])|-(0?[1-9]|1[0-2]))?", name):
        year, quarter, month = (int(part or 0) for part in match.groups())
        if quarter:
            return _months(year, 3 * quarter - 3, 3)
        return _months(year, month - 1, 1) if month else _months(year, 0, 12)
    day = date.fromisoformat(name)
    return Period(day, day)


def _week(day: date) -> Period:
    monday = day.toordinal() - day.weekday()
    return Period(date.fromordinal(monday), date.fromordinal(min(monday + 6, date.max.toordinal())))


def _months(year: int, offset: int, length: int) -> Period:
    start, after = (date(year + n // 12, n % 12 + 1, 1) for n in (offset, offset + length))
    return Period(start, after - timedelta(1))
