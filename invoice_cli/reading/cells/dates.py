"""Dates as people write them. A written day is kept as it is, whatever time zone follows it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from invoice_cli.notation import month_named
from invoice_cli.reading.cells import is_blank, read_text
from invoice_cli.reading.formats.table import Cell, CellError, Number
from invoice_cli.text import fold

_TIME = r"\.?(?:(?:t|,? +|, *)\d{1,2}[:h]\d\d.*|z)?"
_ISO = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.] ?(\d\d?)[-/.] ?(\d\d?){_TIME}|((?:19|20)\d\d)(\d\d)(\d\d)")
_NUMERIC = re.compile(rf"(?:[a-z]+\.?,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{{4}}|\d\d){_TIME}")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|o|er)?", r"(?P<month>[a-z]+)", r"(?P<year>\d{4}|\d\d)"
_GAP, _WEEKDAY = r"(?:[-/., ]+(?:(?:del?|of) )?)", r"(?:[a-z-]+\.?,? )??"
_NAMED = [  # compiled only for books that name their months
    f"{_WEEKDAY}{_DAY}{_GAP}?{_MONTH}{_GAP}?{_YEAR}{_TIME}",
    f"{_WEEKDAY}{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}{_TIME}",
    rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}{_TIME}",
    rf"{_WEEKDAY}{_MONTH} {_DAY} [\d:]+ (?:[a-z]+ )?(?P<year>\d{{4}})",
]
_EPOCH = re.compile(r"/date\((-?\d+)(?:[-+]\d{4})?\)/|(\d{12,13})|(\d{9,10})")
_SERIAL = re.compile(r"([2-7]\d{4})(?:[.,]\d+)?")
_DAY_ZERO = date(1899, 12, 30)
_FIRST_LIKELY_YEAR = 2020
_NO_DATE = re.compile(r"0|0000-00-00.*|00/00/0000|0001-01-01.*|1899-12-3[01].*|00:00:00|tb[acd]|\?+|false")


@lru_cache(maxsize=2**13)  # a folder of exports has the same few days in every file
def read_date(cell: Cell, order: str | None, zone: str = "UTC") -> date | None:
    """`order` is "dmy", "mdy" or "ymd". `zone` is where a count of seconds since 1970 was taken."""
    if isinstance(cell, date):
        return cell
    if isinstance(cell, str) and _ISO.fullmatch(cell) and cell > "19":
        with suppress(ValueError):
            return date.fromisoformat(cell)
    text = _tidy(read_text(cell))
    if is_blank(cell) or _NO_DATE.fullmatch(text):
        return None
    try:
        day = _parse(text, order, zone)
    except CellError:
        raise
    except (ValueError, OverflowError, OSError):
        raise CellError("is not a date, such as 2026-12-31") from None
    is_from_1904 = isinstance(cell, Number) and cell.counts_from_1904 and _SERIAL.fullmatch(text)
    return day + (date(1904, 1, 1) - _DAY_ZERO) if is_from_1904 else day


def is_date(cell: Cell) -> bool:
    """Whether it is written as a date. A bare number is not, though under a date's header it is read as one."""
    if not isinstance(cell, str):
        return isinstance(cell, date)
    text = _tidy(cell)
    if text.isdigit():
        return False
    return bool(_YEAR_FIRST.fullmatch(text) or _NUMERIC.fullmatch(text) or _named_parts(text))


def orders_that_fit(cells: Iterable[Cell]) -> tuple[list[str], list[str]]:
    """The orders under which all the dates like 03/04/2026 can be read, and those dates.

    Where every order gives the same days, there is only one. A date that no order fits is passed over.
    """
    matches = (_NUMERIC.fullmatch(_tidy(cell)) for cell in cells if isinstance(cell, str) and not _ISO.match(cell))
    days = {match[0]: _readings(match) for match in matches if match}
    days = {text: readings for text, readings in days.items() if readings}
    orders = [order for order in ("dmy", "mdy", "ymd") if all(order in readings for readings in days.values())]

    def oddness(order: str) -> tuple[bool, timedelta]:
        found = [readings[order] for readings in days.values()] or [date.max]
        return min(found).year < _FIRST_LIKELY_YEAR, max(found) - min(found)

    # Nearly any 15/10/26 could be in 2015. That is worth a thought only if it brings the dates later or closer.
    if "ymd" in orders and any(oddness(order) <= oddness("ymd") for order in orders[:-1]):
        orders.remove("ymd")
    if all(len({readings[order] for order in orders}) == 1 for readings in days.values()):
        orders = orders[:1]
    return orders, list(days)


def _readings(match: re.Match[str]) -> dict[str, date]:
    readings = {}
    for order in ("dmy", "mdy", "ymd"):
        try:
            readings[order] = _in_order(match, order)
        except ValueError:
            continue
    return readings


def _in_order(match: re.Match[str], order: str) -> date:
    parts = dict(zip(order, match.groups(), strict=True))
    if len(parts["y"]) == 1:
        raise ValueError(match[0])
    return date(_full_year(parts["y"]), int(parts["m"]), int(parts["d"]))


def _parse(text: str, order: str | None, zone: str) -> date:
    if match := _YEAR_FIRST.fullmatch(text):
        return date(*(int(part) for part in match.groups() if part))
    if match := _NUMERIC.fullmatch(text):
        return _numeric(match, order)
    if parts := _named_parts(text):
        return date(*parts)
    if match := _EPOCH.fullmatch(text):
        from zoneinfo import ZoneInfo

        seconds = int(match[3]) if match[3] else int(match[1] or match[2]) // 1000
        return datetime.fromtimestamp(seconds, UTC if zone == "UTC" else ZoneInfo(zone)).date()
    if match := _SERIAL.fullmatch(text):
        return _DAY_ZERO + timedelta(int(match[1]))
    raise ValueError(text)


def _numeric(match: re.Match[str], order: str | None) -> date:
    readings = _readings(match)
    if order in readings:
        return readings[order]
    readings.pop("ymd", None)
    if not readings:
        raise ValueError(match[0])
    if order:
        raise CellError(f"does not fit --date-order {order}")
    if len(set(readings.values())) > 1:
        raise CellError("could be day or month first")
    return readings.popitem()[1]


def _named_parts(text: str) -> tuple[int, int, int] | None:
    for pattern in _NAMED:
        if (match := re.fullmatch(pattern, text)) and (month := month_named(match["month"])):
            return _full_year(match["year"]), month, int(match["day"])
    return None


def _tidy(text: str) -> str:
    return " ".join(fold(text[:100]).split())


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)
