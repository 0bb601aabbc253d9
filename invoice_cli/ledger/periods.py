"""Period names such as `last_month` or `2026-Q4`, resolved to dates."""

import re
from datetime import date, timedelta

SPELLINGS = (
    "2026, 2026-Q4, 2026-12, 2026-12-31, today, yesterday, this_/last_/next_ + week/month/quarter/year, "
    "last_30_days, next_7_days, year_to_date, or FROM..TO with either end optional"
)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_STEPS = {"last": -1, "this": 0, "next": 1}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}


class Period:
    """Both ends are included."""

    __slots__ = ("end", "start")

    # Not a tuple or a dataclass, which JSON would show as a list or an object and not by its name.
    def __init__(self, start: date = date.min, end: date = date.max) -> None:
        self.start = start
        self.end = end

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Period) and (self.start, self.end) == (other.start, other.end)

    def __hash__(self) -> int:
        return hash((self.start, self.end))

    def __str__(self) -> str:
        """A name that `resolve` reads back."""
        unit, year = unit_of(self), f"{self.start.year:04}"
        if unit == "year":
            return year
        if unit == "quarter":
            return f"{year}-Q{(self.start.month + 2) // 3}"
        return f"{year}-{self.start.month:02}" if unit == "month" else f"{self.start}..{self.end}"

    def holds(self, day: date | None) -> bool:
        return day is not None and self.start <= day <= self.end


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


def containing(unit: str, day: date) -> Period:
    """The week, month, quarter or year that holds the day."""
    return _stepped(unit, 0, day)


def unit_of(period: Period) -> str | None:
    """Whether the period is exactly a year, a quarter or a month."""
    if period.start == date.min or period.end == date.max:
        return None
    return next((unit for unit in _MONTHS_IN if containing(unit, period.start) == period), None)


def _named(name: str, today: date) -> Period:
    if name in _DAYS:
        day = today + timedelta(_DAYS[name])
        return Period(day, day)
    if name == "year_to_date":
        return Period(date(today.year, 1, 1), today)
    if match := re.fullmatch(r"(last|this|next)_(week|month|quarter|year)", name):
        return _stepped(match[2], _STEPS[match[1]], today)
    if match := re.fullmatch(r"(last|next)_(\d+)_days?", name):
        return Period(*sorted([today, today + timedelta(_STEPS[match[1]] * int(match[2]))]))
    if match := re.fullmatch(r"(\d{4})(?:[-_]?[qt]([1-4])|-(0?[1-9]|1[0-2]))?", name):
        year, quarter, month = (int(part or 0) for part in match.groups())
        if quarter:
            return _months(year, 3 * quarter - 3, 3)
        return _months(year, month - 1, 1) if month else _months(year, 0, 12)
    day = date.fromisoformat(name)
    return Period(day, day)


def _stepped(unit: str, step: int, today: date) -> Period:
    if unit == "week":
        return _week(today + timedelta(weeks=step))
    length = _MONTHS_IN[unit]
    return _months(today.year, ((today.month - 1) // length + step) * length, length)


def _week(day: date) -> Period:
    monday = day.toordinal() - day.weekday()
    return Period(date.fromordinal(monday), date.fromordinal(min(monday + 6, date.max.toordinal())))


def _months(year: int, offset: int, length: int) -> Period:
    """No month, quarter or year runs into the next year."""
    start = date(year + offset // 12, offset % 12 + 1, 1)
    after = start.month + length
    return Period(start, date(start.year, 12, 31) if after > 12 else start.replace(month=after) - timedelta(1))
