"""Which of two periods is the larger, and by how much: in all, and group by group."""

from collections import Counter

from msgspec.structs import replace

from invoice_cli.answers.leads import figures, headline
from invoice_cli.answers.page import MOST_NAMED, Page, is_unknown
from invoice_cli.answers.scope import during
from invoice_cli.answers.tables import Table, naming_columns
from invoice_cli.ledger.money import Money
from invoice_cli.tools.comparison import difference, magnitude
from invoice_cli.tools.results import AFTER, BEFORE, Json, Row, value_in
from invoice_cli.tools.selection import Span
from invoice_cli.tools.summary import Summary


def write_changes(page: Page, result: Summary, field: str, period: Span) -> None:
    earlier, changes, name = during(page, period), result.group_changes or [], result.group_field
    rows = [  # under the names of the measure, which say what kind of figure each is
        {
            name: change.group,
            "compared_period": change.compared_group,
            "currency": change.currency,
            field: change.value,
            f"compared_{field}": change.compared_value,
            f"{field}_difference": change.difference,
            "change_percent": change.change_percent,
        }
        for change in changes
    ]
    if name == "customer" or (result.grouped_on and result.sort):
        _write_movers(page, result, rows, field, earlier)
    _write_whole(page, result, field, earlier)
    columns = [*naming_columns(rows, name, field), field, f"compared_{field}", f"{field}_difference"]
    if result.grouped_on:
        columns.insert(1, "compared_period")
    headings = BEFORE | {f"compared_{field}": "compared", f"{field}_difference": "change"}
    Table(page, rows, columns, ["change_percent"], field, headed_as=headings).write()
    page.write_cut(len(rows), result.compared_count or 0)


def _write_movers(page: Page, result: Summary, rows: list[Json], field: str, earlier: str) -> None:
    """Those that rose and those that fell, starting with the ones that were asked about."""
    name, change = result.group_field, f"{field}_difference"
    currencies = Counter(row[name] for row in rows)
    movers: dict[bool, list[str]] = {True: [], False: []}
    for row in rows:
        if row[change] and len(named := movers[magnitude(row[change]) > 0]) < MOST_NAMED:
            among = page.among(row, currencies[row[name]] > 1 and not isinstance(row[change], Money))
            move = page.say("change.from_to", old=page.cite(row, f"compared_{field}"), new=page.cite(row, field))
            named.append(f"{page.cite(row, name)}{among} ({move})")
    for rose in (False, True) if result.lowest_first else (True, False):
        key, count = ("change.risen", result.risen_count) if rose else ("change.fallen", result.fallen_count)
        if movers[rose] or (rows and not count and not is_unknown(rows, change)):
            names = page.few(movers[rose], str, count or 0) or page.word("word.none")
            page.write(page.say(key, list=names, label=page.label(field.removesuffix(AFTER)), earlier=earlier))


def _write_whole(page: Page, result: Summary, field: str, earlier: str) -> None:
    """The main currency makes the sentence, and each other that is in both periods a line."""
    if result.overall and result.compared_overall:
        opening = headline(page, result, field, [result.overall])
        page.write(opening + _change(page, result.overall, result.compared_overall, field, earlier))
        return
    if is_unknown([*result.totals, *(result.compared_totals or ())], field):
        known = figures(page, result.compared_totals or (), field) or page.word("word.not_in_books")
        before = page.pair(earlier[0].upper() + earlier[1:], known)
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
        among = page.among(row, field == "dso" and len(now) > 1)
        page.write(opening + among + _change(page, row, then[currency], field, earlier))
    if only_now := page.amounts([row for currency, row in now.items() if currency not in then], field):
        page.write(page.say("change.only_now" if in_both else "change.none_then", amounts=only_now, earlier=earlier))
    if only_then := page.amounts([row for currency, row in then.items() if currency not in now], field):
        page.write(page.say("change.only_then", amounts=only_then, earlier=earlier))


def _change(page: Page, new: Row, old: Row, field: str, earlier: str) -> str:
    if is_unknown([new, old], field):
        return page.say("change.incomparable", earlier=earlier)
    by, growth = difference(value_in(old, field), value_in(new, field))
    if not by:
        return page.say("change.same", earlier=earlier)
    way, words = "up" if magnitude(by) > 0 else "down", {"old": page.cite(old, field), "earlier": earlier}
    if field.endswith("percent"):
        return page.say(f"change.share_{way}", **words)
    change = {f"{field}_difference": by, f"{field}_change_percent": growth}
    size = page.cite(change, f"{field}_difference", "size")
    if isinstance(by, Money):
        size += f" ({page.cite(change, f'{field}_change_percent', 'size')})"
    return page.say(f"change.{way}", size=size, **words)
