"""Which of two periods is the larger, and by how much: in all, and group by group."""

from collections import Counter

from msgspec.structs import replace

from invoice_cli.answers.leads import figures, headline
from invoice_cli.answers.page import Page, value_in
from invoice_cli.answers.scope import MOST_NAMED, and_more, during, write_cut
from invoice_cli.answers.tables import Table
from invoice_cli.ledger.money import Money
from invoice_cli.tools.comparison import difference, magnitude
from invoice_cli.tools.results import AFTER, Row
from invoice_cli.tools.selection import Span
from invoice_cli.tools.summary import Summary


def write_changes(page: Page, result: Summary, field: str, period: Span) -> None:
    earlier = during(page, period)
    is_about_groups = result.group_by == "customer" or (result.grouped_on and result.sort)
    if is_about_groups:
        _write_movers(page, result, field, earlier)
    _write_whole(page, result, field, earlier)
    if result.group_changes:
        _write_table(page, result, field)


def _group_rows(result: Summary, field: str) -> list[dict[str, object]]:
    """Under the names of the measure, which say what kind of figure each is."""
    return [
        {
            "period" if result.grouped_on else str(result.group_by): change.group,
            "compared_period": change.compared_group,
            "currency": change.currency,
            field: change.value,
            f"compared_{field}": change.compared_value,
            f"{field}_difference": change.difference,
            "change_percent": change.change_percent,
        }
        for change in result.group_changes or ()
    ]


def _write_movers(page: Page, result: Summary, field: str, earlier: str) -> None:
    """Those that rose and those that fell, starting with the ones that were asked about."""
    changes, name = result.group_changes or [], "period" if result.grouped_on else "customer"
    currencies = Counter(change.group for change in changes)
    movers: dict[bool, list[str]] = {True: [], False: []}
    for change, row in zip(changes, _group_rows(result, field), strict=True):
        if change.size and len(named := movers[change.size > 0]) < MOST_NAMED:
            is_bare = currencies[change.group] > 1 and not isinstance(change.difference, Money)
            among = " " + page.say("scope.currency", row) if is_bare else ""
            move = page.say("change.from_to", old=page.cite(row, f"compared_{field}"), new=page.cite(row, field))
            named.append(f"{page.cite(row, name)}{among} ({move})")
    words = {"label": page.label(field.removesuffix(AFTER)), "earlier": earlier}
    for rose in (False, True) if result.lowest_first else (True, False):
        key, count = ("change.risen", result.risen_count) if rose else ("change.fallen", result.fallen_count)
        if movers[rose]:
            page.write(page.say(key, list=and_more(page, movers[rose], count or 0), **words))
        elif not count and changes and all(change.difference is not None for change in changes):
            page.write(page.say(key, list=page.word("word.none"), **words))


def _write_table(page: Page, result: Summary, field: str) -> None:
    rows, change = _group_rows(result, field), f"{field}_difference"
    names = ["period", "compared_period"] if result.grouped_on else [str(result.group_by)]
    is_money = any(isinstance(row[field], Money) for row in rows)
    columns = [*names, *([] if is_money else ["currency"]), field, f"compared_{field}", change]
    headings = {field: field.removesuffix(AFTER), f"compared_{field}": "compared", change: "change"}
    Table(page, columns, ["change_percent"], field, headed_as=headings).write(rows)
    write_cut(page, len(rows), result.compared_count or 0)


def _write_whole(page: Page, result: Summary, field: str, earlier: str) -> None:
    """The main currency makes the sentence, and each other that is in both periods a line."""
    if result.overall and result.compared_overall:
        opening = headline(page, result, field, [result.overall])
        page.write(opening + _change(page, result.overall, result.compared_overall, field, earlier))
        return
    if any(value_in(row, field) is None for row in (*result.totals, *(result.compared_totals or ()))):
        known = figures(page, result.compared_totals or (), field) or page.word("word.not_in_books")
        before = page.say("word.labelled", label=earlier[0].upper() + earlier[1:], value=known)
        page.write(headline(page, result, field, result.totals) + ".", before + ".")
        return
    now, then = (
        {r.currency: r for r in rows or () if value_in(r, field)} for rows in (result.totals, result.compared_totals)
    )
    in_both = [currency for currency in now if currency in then]
    if not in_both:
        page.write(headline(page, result, field, result.totals) + ".")
    for currency in in_both:
        # Without the overdue part, since the change would seem to be its own.
        row = replace(now[currency], overdue=None) if field == "outstanding" else now[currency]
        opening = headline(page, result, field, [row]) if currency == in_both[0] else "  " + page.cite(row, field)
        among = " " + page.say("scope.currency", row) if field == "dso" and currency and len(now) > 1 else ""
        page.write(opening + among + _change(page, row, then[currency], field, earlier))
    if only_now := page.amounts([row for currency, row in now.items() if currency not in then], field):
        page.write(page.say("change.only_now" if in_both else "change.none_then", amounts=only_now, earlier=earlier))
    if only_then := page.amounts([row for currency, row in then.items() if currency not in now], field):
        page.write(page.say("change.only_then", amounts=only_then, earlier=earlier))


def _change(page: Page, new: Row, old: Row, field: str, earlier: str) -> str:
    if value_in(new, field) is None or value_in(old, field) is None:
        return page.say("change.incomparable", earlier=earlier)
    by, growth = difference(value_in(old, field), value_in(new, field))
    if not by:
        return page.say("change.same", earlier=earlier)
    way, words = "up" if magnitude(by) > 0 else "down", {"old": page.cite(old, field), "earlier": earlier}
    if field.endswith("percent"):
        return page.say(f"change.share_{way}", **words)
    change = {f"{field}_difference": by, f"{field}_change_percent": growth}
    size = page.cite_size(change, f"{field}_difference")
    if isinstance(by, Money):
        size += f" ({page.cite_size(change, f'{field}_change_percent')})"
    return page.say(f"change.{way}", size=size, **words)
