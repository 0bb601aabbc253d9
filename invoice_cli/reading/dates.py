"""Dates as people write them. A written day is kept as it is, whatever time zone follows it."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cached_property

from invoice_cli.notation import MONTHS
from invoice_cli.reading.table import CellError
from invoice_cli.text import fold

_TIME = r"(?:(?:t|,? +|, *)\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}|((?:19|20)\d\d)(\d\d)(\d\d)")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}|\d\d){_TIME}")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|o)?", r"(?P<month>[a-z]+)", r"(?P<year>\d{4}|\d\d)"
_GAP, _WEEKDAY = r"(?:[-/., ]+(?:(?:del?|of) )?)", r"(?:[a-z]+\.?,? )??"
_NAMED = [
    re.compile(f"{_WEEKDAY}{_DAY}{_GAP}?{_MONTH}{_GAP}?{_YEAR}{_TIME}"),
    re.compile(f"{_WEEKDAY}{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}{_TIME}"),
    re.compile(rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}{_TIME}"),
]
_EPOCH = re.compile(r"/date\((-?\d+)(?:[-+]\d{4})?\)/|(\d{12,13})|(\d{9,10})")
_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")
_NO_DATE = {
    "",
    "-",
    "--",
    "—",
    "–",
    "n/a",
    "na",
    "null",
    "none",
    "0",
    "0000-00-00",
    "no",
    "unpaid",
    "not paid",
    "pending",
    "pendiente",
}


class DateReader:
    """Only a date like 09/01/2017 needs the rest of the file, or the user."""

    def __init__(self, order: str | None, zone: str, all_cells: Callable[[], Iterable[str]]) -> None:
        self._stated = order
        self._zone = zone
        self._all_cells = all_cells

    def read(self, cell: str) -> date | None:
        text = _tidy(cell)
        try:
            return None if text in _NO_DATE else self._parse(text)
        except CellError:
            raise
        except (ValueError, OverflowError, OSError):
            raise CellError("is not a date", "Write it as 2026-12-31.") from None

    def _parse(self, text: str) -> date:
        if match := _YEAR_FIRST.fullmatch(text):
            return date(*(int(part) for part in match.groups() if part))
        if match := _YEAR_LAST.fullmatch(text):
            first, second = int(match[1]), int(match[2])
            day, month = (first, second) if first == second or self._order(match) == "dmy" else (second, first)
            return date(_full_year(match[3]), month, day)
        for pattern in _NAMED:
            if (match := pattern.fullmatch(text)) and match["month"] in MONTHS:
                return date(_full_year(match["year"]), MONTHS[match["month"]], int(match["day"]))
        if match := _EPOCH.fullmatch(text):
            seconds = int(match[3]) if match[3] else int(match[1] or match[2]) // 1000
            return datetime.fromtimestamp(seconds, self._time_zone).date()
        if match := _SERIAL.fullmatch(text):
            return date(1899, 12, 30) + timedelta(int(match[1]))
        raise ValueError(text)

    def _order(self, match: re.Match[str]) -> str:
        own = _order_shown(match)
        if self._stated:
            if own and own != self._stated:
                raise CellError(f"does not fit --date-order {self._stated}")
            return self._stated
        shown = self._orders_in_file
        if len(shown) > 1:
            raise CellError(
                f"is in a file that has both day-first ({shown['dmy']}) and month-first ({shown['mdy']}) dates",
                "Correct the odd ones; --date-order dmy or mdy finds them.",
            )
        if not shown:
            if min(int(match[1]), int(match[2])) > 12:
                raise ValueError(match[0])
            raise CellError("could be day or month first", "Say which with --date-order dmy or --date-order mdy.")
        return next(iter(shown))

    @cached_property
    def _orders_in_file(self) -> dict[str, str]:
        matches = (_YEAR_LAST.fullmatch(_tidy(cell)) for cell in sorted(set(self._all_cells())))
        return {order: match[0] for match in matches if match and (order := _order_shown(match))}

    @cached_property
    def _time_zone(self) -> tzinfo:
        from zoneinfo import ZoneInfo

        return UTC if self._zone == "UTC" else ZoneInfo(self._zone)


def _tidy(cell: str) -> str:
    return " ".join(fold(cell[:100]).split())


def _order_shown(match: re.Match[str]) -> str | None:
    first, second = int(match[1]), int(match[2])
    return "dmy" if first > 12 >= second else "mdy" if second > 12 >= first else None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)
