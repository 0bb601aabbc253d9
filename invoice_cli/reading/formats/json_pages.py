"""What the objects around a JSON list say of how much of the list it is."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache
from typing import Any

from invoice_cli import limits
from invoice_cli.reading.formats.table import Page

_ENVELOPES = set("pagination paginacion paginacao pagecontext pageinfo paging meta metadata links page".split())
_MORE_PAGES = set(
    """hasmore hasmorepage hasmorepages hasnext hasnextpage more morerecords next nextpage nextpageurl nextcursor
    nextpagetoken nextlink odatanextlink nexttoken nexturl nextrecordsurl continuationtoken truncated istruncated
    siguiente""".split()
)
_LAST_PAGE = {"done", "last", "islast", "islastpage"}
_PAGE_COUNTS = set("totalpages pagecount pages lastpage numpages totalpaginas totaldepaginas paginas".split())
_PAGE_NUMBERS = {"page", "currentpage", "pagenumber", "pagina"}
_ITEM_COUNTS = set(
    """totalcount itemcount totalitems totalrecords totalresults totalentries totalelements totalsize totalrows count
    odatacount totalregistros totalderegistros""".split()
)
_PAGE_SIZES = {"limit", "perpage", "pagesize"}
_USUAL_PAGE_SIZES = (100, 1000)
PAGING_NAMES = _MORE_PAGES | _ENVELOPES


@lru_cache(maxsize=4096)
def plain_name(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())


def page_of(around: list[dict[str, Any]], records: list[Any]) -> Page:
    written = _paging_fields(around)
    facts = {plain_name(key): value for key, value in written.items()}
    counts = {name: int(value) for name, value in facts.items() if isinstance(value, Decimal) and 0 <= value < 10**12}
    item_counts = [counts[name] for name in counts.keys() & _ITEM_COUNTS]
    if "total" in counts and counts["total"] == facts["total"] and facts["total"] not in _sums(records):
        item_counts.append(counts["total"])
    more = next((key for key, value in written.items() if _says_more_follow(plain_name(key), value)), None)
    says_where_it_ends = item_counts or facts.keys() & (_MORE_PAGES | _LAST_PAGE | _PAGE_COUNTS)
    if counts.get("maxresults") == len(records) and len(records) in _USUAL_PAGE_SIZES:
        more = more or "maxResults"  # QuickBooks counts only the page, whatever it calls the count
    elif not says_where_it_ends:
        more = _hint_of_more(written, len(records))
    skipped = counts.get("offset", counts.get("startposition", 1) - 1)
    page_count = max((counts[name] for name in counts.keys() & (_PAGE_COUNTS | _PAGE_NUMBERS)), default=0)
    return Page(more, page_count, max([*item_counts, skipped + len(records)]))


def _paging_fields(around: list[dict[str, Any]]) -> dict[str, Any]:
    written = {key: value for outer in around for key, value in outer.items()}
    for _ in ("an envelope", "one inside it"):
        for key, value in list(written.items()):
            if plain_name(key) in _ENVELOPES and isinstance(value, dict):
                written |= value
    return written


def _says_more_follow(name: str, value: Any) -> bool:
    if name in _LAST_PAGE:
        return value is False
    return name in _MORE_PAGES and bool(value) and value != "false"


def _hint_of_more(written: dict[str, Any], record_count: int) -> str | None:
    """A cursor, or a page that is as full as it can be."""
    for key, value in written.items():
        name = plain_name(key)
        if (name == "cursor" and value) or (name in _PAGE_SIZES and value == record_count):
            return key
    return None


def _sums(records: list[Any]) -> list[Decimal]:
    """A `total` beside a list counts its records, unless it is the sum of one of their fields."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for record in records:
        for key, value in record.items() if isinstance(record, dict) else ():
            if isinstance(value, Decimal) and abs(value.adjusted()) < limits.AMOUNT_DIGITS:
                sums[key] += value
    return list(sums.values())
