"""The account of the morning list: what to do today, then who is waiting, then what is held."""

from collections.abc import Iterator

from msgspec.structs import astuple

from invoice_cli import layout
from invoice_cli.answers.page import MOST_NAMED, Page, any_in
from invoice_cli.answers.scope import scope_of
from invoice_cli.tools.chase import ChaseList, Debtor, Reminded


def write_chase(page: Page, result: ChaseList) -> None:
    if result.about == "last_chased":
        _write_reminded(page, result)
        return
    if result.about == "broken_promises":
        _write_promises(page, result)
    elif result.about == "not_chased":
        _write_unchased(page, result)
    elif result.customers or not result.conflicts:
        _write_lead(page, result)
    for conflict in result.conflicts if not result.about else ():
        page.skip_line()
        page.write(page.say("chase.conflict", conflict), page.say(f"chase.{conflict.trouble}", conflict))
    to_do = [debtor for debtor in result.customers if _is_for_today(debtor)]
    _write_today(page, to_do)
    _write_waiting(page, [debtor for debtor in result.customers if not _is_for_today(debtor)])
    page.write_cut(len(result.customers), result.matched)
    if result.covered_by_credit and not result.about:
        page.write(page.say("chase.covered", list=", ".join(map(layout.one_line, result.covered_by_credit))))
    _write_held(page, result)
    _write_drafts(page, result)


def _is_for_today(debtor: Debtor) -> bool:
    is_newly_broken = debtor.broken_promise and (not debtor.last_sent or debtor.last_sent <= debtor.broken_promise)
    return debtor.next_step != "wait" or bool(is_newly_broken)


def _write_lead(page: Page, result: ChaseList) -> None:
    scope = scope_of(page, result)
    total = page.say("chase.in_all", scope=scope, amounts=page.amounts(result.totals, "to_chase"))
    total = total if any(row.to_chase for row in result.totals) else ""
    last = [_last_chased(page, row) for row in result.reminded or ()]
    if not result.customers:
        key = "nobody" if not result.held else "all_held" if result.filters.customer else "only_held"
        page.write(page.say(f"chase.{key}", next(iter(result.held), None), scope=scope), *last)
        return
    first = result.customers[0]
    if result.filters.customer:
        page.write(page.say(f"chase.do_{first.next_step}", first), *last, total)
    elif _is_for_today(first):
        page.write(page.say("chase.first" if first.to_chase else "chase.do_check", first), _tasks(page, result), total)
    else:
        page.write(page.word("chase.nothing_today"), total)


def _tasks(page: Page, result: ChaseList) -> str:
    names = ("reminder_count", "check_count", "decide_count")
    tasks = [_counted(page, name, result.today, name) for name in names if getattr(result.today, name)]
    return page.say("chase.tasks", list=page.listed(tasks)) if tasks else ""


def _counted(page: Page, key: str, row: object, field: str) -> str:
    return page.language.phrase(f"chase.{key}", getattr(row, field)).format(count=page.cite(row, field, "cell"))


def _last_chased(page: Page, row: Reminded) -> str:
    return page.say("chase.last_chased", row, times=_counted(page, "reminder_count", row, "reminders_sent"))


def _write_reminded(page: Page, result: ChaseList) -> None:
    if not result.reminded:
        page.write(page.say("chase.never_chased", scope=scope_of(page, result)))
        return
    page.write(_last_chased(page, result.reminded[0]))
    if len(result.reminded) > 1:
        fields = ("customer", "last_sent", "reminders_sent")
        _grid(page, fields, [[page.cite(row, name, "cell") for name in fields] for row in result.reminded], [1, 2])


def _write_promises(page: Page, result: ChaseList) -> None:
    if not result.customers:
        page.write(page.say("chase.none_broken", scope=scope_of(page, result)))
    page.write(*(page.say("chase.broke", debtor) for debtor in result.customers[:MOST_NAMED]))


def _write_unchased(page: Page, result: ChaseList) -> None:
    names = list(dict.fromkeys(page.cite(debtor, "customer") for debtor in result.customers))
    count, scope = sum(astuple(result.today)), scope_of(page, result)
    key = "chase.unchased" if names else "chase.none_unchased"
    page.write(page.say(key, list=page.few(names, str, count), scope=scope))


def _write_today(page: Page, debtors: list[Debtor]) -> None:
    blocks, explained = [], set()
    for debtor in debtors:
        page.customer = debtor.customer
        last_paid = page.cite(debtor, "last_payment_date", "cell") if debtor.last_payment_date else ""
        step = page.word(f"chase.{debtor.next_step}")
        rows = [[page.cite(debtor, "customer"), "", page.cite(debtor, "to_chase"), step, last_paid]]
        if debtor.customer not in explained:  # each currency has its row
            rows += [["    " + reason] for reason in _reasons(page, debtor)]
            rows += _remarks(debtor, "person", "email", "phone", "notes", "logged_note")
        explained.add(debtor.customer)
        blocks.append(rows + _parts_of_debt(page, debtor))
    page.customer = None
    gap = [[""]] if any(len(row) == 1 for block in blocks for row in block) else []
    fields = ("customer", "days_overdue", "to_chase", "next_step", "last_payment_date")
    _grid(page, fields, [row for block in blocks for row in (*gap, *block)][len(gap) :], [1, 2, 4])


def _reasons(page: Page, debtor: Debtor) -> Iterator[str]:
    if debtor.broken_promise:
        yield page.say("chase.broken", debtor)
    if debtor.last_sent and debtor.reminders_sent:
        yield page.say("chase.reminded", debtor, times=_counted(page, "reminder_count", debtor, "reminders_sent"))
    if debtor.why == "conflict":
        yield page.word("chase.see_above")
    if debtor.next_step == "decide":
        yield page.word("chase.ran_out")
    if debtor.next_step == "wait" and debtor.next_on:
        yield page.say("chase.letter_on", debtor)
    for deposit in debtor.open_deposits[:MOST_NAMED]:
        yield page.say("chase.deposit", deposit)
    for note in debtor.unread_notes:
        yield page.say("chase.unread", note, text=_plain(note.notes))
    if debtor.open_deposits:
        yield page.word("chase.confirm")
    if debtor.unread_notes:
        yield page.say("chase.mark_read", debtor.unread_notes[0])


def _parts_of_debt(page: Page, debtor: Debtor) -> list[list[str]]:
    no_code = " " * (len(debtor.currency) + 1) if debtor.currency else ""  # keeps the digits under the customer's

    def part(name: str, days: str, amount: str) -> list[str]:
        return [f"  {name}", days, amount + layout.tied(no_code), "", ""]

    rows, unread = [], {note.invoice_number for note in debtor.unread_notes}
    for invoice in debtor.invoices:
        number, days = page.cite(invoice, "invoice_number"), page.cite(invoice, "days_overdue", "cell")
        rows.append(part(number, days, page.cite(invoice, "overdue", "cell")))
        rows += _remarks(invoice, *(() if invoice.invoice_number in unread else ["notes"]), "logged_note")
    if more := debtor.invoice_count - len(debtor.invoices):
        rows.append(["  " + page.say("word.and_more", {"more_count": more})])
    if debtor.unapplied_credit:
        rows.append(part(page.label("unapplied_credit"), "", "-" + page.cite(debtor, "unapplied_credit", "cell")))
    if debtor.overpaid:
        rows.append(["  " + page.say("chase.overpaid", debtor)])
    return rows


def _write_waiting(page: Page, debtors: list[Debtor]) -> None:
    rows = []
    for debtor in debtors:
        last = page.cite(debtor, "last_sent", "cell") if debtor.last_sent else ""
        until = page.cite(debtor, "next_on", "cell") if debtor.next_on else page.word("chase.under_minimum")
        cells = [page.cite(debtor, name, "cell_with_currency") for name in ("customer", "to_chase", "reminders_sent")]
        rows += [[*cells, last, until], *_remarks(debtor, "logged_note")]
    _grid(page, ("customer", "to_chase", "reminders_sent", "last_sent", "next_on"), rows, [1, 2, 3, 4], "chase.waiting")


def _write_held(page: Page, result: ChaseList) -> None:
    fields = ("customer", "invoice_number", "held", "reason", *(["until"] if any_in(result.held, "until") else []))
    rows, said = [], set()
    for row in result.held:
        rows.append([page.cite(row, name, "cell_with_currency") for name in fields])
        for remark in _remarks(row, "notes", "logged_note"):
            rows += [] if (row.customer, *remark) in said else [remark]
            said.add((row.customer, *remark))
    _grid(page, fields, rows, [2, 4], "chase.held_back")
    page.write_cut(len(result.held), result.held_count, "chase.some_held")


def _write_drafts(page: Page, result: ChaseList) -> None:
    for key, is_right in (("chase.drafts", True), ("chase.stale_drafts", False)):
        drafts = [draft for draft in result.drafts if draft.is_still_right == is_right]
        if drafts and not result.about:
            names = page.few(drafts, lambda draft: page.cite(draft, "customer"))
            page.skip_line()
            page.write(page.say(key, list=names))


def _grid(page: Page, fields: tuple[str, ...], rows: list[list[str]], right: list[int], caption: str = "") -> None:
    if rows:
        page.skip_line()
        if caption:
            page.write(page.word(caption))
        labels = [
            page.word(f"chase.{name}") if page.language.has(f"chase.{name}") else page.label(name) for name in fields
        ]
        page.grid(labels, rows, right, 0)
        page.skip_line()


def _remarks(row: object, *fields: str) -> list[list[str]]:
    texts = [_plain(getattr(row, name)) for name in fields if getattr(row, name)]
    return [["    " + "; ".join(texts)]] if texts else []


def _plain(text: object) -> str:
    return layout.one_line(" ".join(str(text).split()))
