"""What a table's amounts are, where a header can mean two things. `checks/` then holds the proposal to every row."""

import re
from itertools import pairwise

from invoice_cli.reading.checks.sums import is_close
from invoice_cli.reading.formats.table import written_header
from invoice_cli.reading.looks import all_cells, has_digit
from invoice_cli.reading.propose.draft import Draft
from invoice_cli.reading.propose.headers import notions
from invoice_cli.reading.propose.taxes import propose_taxes
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.words import key

_MOST_DAYS = 365
_AGE = re.compile(r"current|older|[<>] ?\d|\d ?\+|\d ?(?:-|to|a) ?\d|over", re.IGNORECASE)


def propose_amounts(draft: Draft, inquiry: Inquiry) -> None:
    _find_ages(draft)
    _choose_total(draft)
    if draft.notions("balance"):
        _propose_balance(draft, inquiry)
    if draft.notions("paid"):
        _propose_paid(draft, inquiry)
    if draft.has("paid"):
        _keep_only_if_it_adds_up(draft, "deposit", sign=-1)
    _keep_only_if_it_adds_up(draft, "refunded", sign=1)
    if not (draft.notions("total") and len(draft.headers("total")) > 1):  # which of them it is has to be asked first
        propose_taxes(draft, inquiry)
    is_chosen = not draft.notions(draft.amount_field)  # which format 1 took to mean that it is the whole invoice's
    is_said = "invoice" in notions(draft.header(draft.amount_field)) if draft.amount_field else False
    draft.change(whole_totals=is_said or (is_chosen and inquiry.is_format_1))


def _find_ages(draft: Draft) -> None:
    """The total of an aging report is what is owed."""
    spans = [c.header for c in draft.free_columns() if notions(c.header) <= {"days", "period", "measure", "due"}]
    buckets = [header for header in spans if _AGE.search(header) or has_digit(written_header(header))]
    if len(buckets) > 2 and any(map(_AGE.search, buckets)):
        draft.explained.update(buckets)
        if draft.notions("total") == {"total"} and not draft.has("paid"):
            draft.rename("total", "balance")


def _choose_total(draft: Draft) -> None:
    """Of two such as Amount and Total, the one that the other makes with tax."""
    if len(draft.headers("total")) == 2 and draft.notions("total") and any(draft.amounts("tax")):
        for whole, part in (draft.columns("total"), draft.columns("total")[::-1]):
            rows = zip(draft.amounts_under(whole), draft.amounts_under(part), draft.amounts("tax"), strict=True)
            if all(total == amount or is_close(total, amount + tax) for total, amount, tax in rows):
                draft.set_aside("total")
                draft.assign("total", whole.header)
                return


def is_running_balance(draft: Draft, *, is_newest_first: bool = False) -> bool:
    """Whether the balance moves, from row to row, by what each row leaves unpaid."""
    rows = list(draft.rows("total", "paid", "balance"))[:50][:: -1 if is_newest_first else 1]
    own, running = [abs(total - paid) for total, paid, _ in rows], [balance for *_, balance in rows]
    steps = [abs(after - before) for before, after in pairwise(running)]
    return len(rows) > 2 and any(steps) and steps == own[1:] and list(map(abs, running)) != own


def _propose_balance(draft: Draft, inquiry: Inquiry) -> None:
    named = draft.notions("balance")
    if not (draft.has("total", "line_total", "instalment") or (draft.has("base") and draft.has("paid"))):
        if "due" in named and "balance" not in named:
            _propose_amount_due(draft, inquiry)
    elif is_running_balance(draft):
        draft.rename("balance", "running_balance")
    elif _runs_upwards(draft) or _never_falls(draft) or _runs_by_section(draft):
        draft.set_aside("balance")
    elif _may_be_days(draft):
        inquiry.ask("money-or-days", draft, header=draft.header("balance"))


def _propose_amount_due(draft: Draft, inquiry: Inquiry) -> None:
    """It is the balance if it falls to zero once an invoice is paid, and the total if it stays."""
    stays_when_paid, has_part_payment = set(), False
    for (owed, paid), is_marked in zip(draft.rows("balance", "paid"), draft.marked_paid(), strict=True):
        if owed in (paid, 0) if paid else is_marked:
            stays_when_paid.add(bool(owed))
        elif paid:
            has_part_payment = True
    if stays_when_paid == {True}:
        draft.rename("balance", "total")
    elif len(stays_when_paid) == 2 or (has_part_payment and not stays_when_paid):
        inquiry.ask("total-or-balance", draft, header=draft.header("balance"))


def _never_falls(draft: Draft) -> bool:
    """A "balance" that stands on every paid invoice is only the total less any deposit."""
    if any(left != total - deposit for total, deposit, left in draft.rows("total", "deposit", "balance")):
        return False
    if draft.has("paid"):
        return "balance" not in draft.notions("balance") and any(draft.amounts("paid"))
    return any(draft.marked_paid())


def _runs_upwards(draft: Draft) -> bool:
    """A short list of true balances may do so by chance, but none of those is above its total."""
    is_above_a_total = any(abs(left) > abs(total) for total, left in draft.rows("total", "balance"))
    return is_above_a_total and is_running_balance(draft, is_newest_first=True)


def _runs_by_section(draft: Draft) -> bool:
    """As in QuickBooks' report by item, where it adds up the amounts, and starts again under each heading."""
    rows = list(draft.rows(draft.amount_field, "balance"))
    carried = [(before + own, left) for (_, before), (own, left) in pairwise(rows) if left != own]
    return len(carried) > 2 and not draft.has("paid") and all(is_close(*pair) for pair in carried)


def _may_be_days(draft: Draft) -> bool:
    column = draft.column("balance")
    if key(column.header) not in ("due", "remaining", "left"):
        return False
    rows = [row for row in draft.rows("total", "balance", "paid") if row[1]]
    are_whole = bool(rows) and all_cells(column, lambda cell: str(cell).lstrip("-").isdigit())
    return are_whole and all(_MOST_DAYS >= left != total - paid for total, left, paid in rows)


def _propose_paid(draft: Draft, inquiry: Inquiry) -> None:
    paid = draft.amounts("paid")
    if draft.has("balance") and draft.has("total") and not any(paid) and not draft.column("paid").is_empty:
        if any(total != left for total, left in draft.rows("total", "balance")):
            draft.set_aside("paid")  # ERPNext fills it only for sales paid on the spot
    elif any(paid) and max(paid) <= 0:
        draft.change(negative_payments=all(total >= 0 for total, own in draft.rows("total", "paid") if own))
    elif draft.holds_fractions("paid"):
        inquiry.ask("shares", draft, header=draft.header("paid"))


def _keep_only_if_it_adds_up(draft: Draft, field: str, sign: int) -> None:
    """The amount paid may or may not allow for a deposit or a refund. Unless a balance tells, it is left over."""
    if draft.notions(field):
        rows = draft.rows("total", field, "paid", "balance")
        if not all(is_close(total + sign * abs(own) - paid, left) for total, own, paid, left in rows if own):
            draft.drop(field)
