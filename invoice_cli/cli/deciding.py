"""The user's decisions on deposits: from flags, or by asking."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from invoice_cli.cli.workspace import Workspace
from invoice_cli.errors import Failure, UsageError, listed
from invoice_cli.ledger.records import Invoice
from invoice_cli.log.decisions import Decisions
from invoice_cli.log.entries import LogEntry
from invoice_cli.log.review import Review
from invoice_cli.matching.results import Match
from invoice_cli.render import matches as render
from invoice_cli.render import terminal
from invoice_cli.text import excerpt
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.lookup import invoice_named

_MOST_CANDIDATES = 6
_Options = dict[str, tuple[str, Callable[[], list[LogEntry]]]]  # by the key to press: its label, and its decisions


class _Order(NamedTuple):
    option: str
    deposit_id: str
    numbers: str | None  # as they were typed


def decide_as_told(workspace: Workspace, told: list[tuple[str, str]]) -> list[LogEntry]:
    """Each is an option with its value. All are kept or none, each in the light of those before it.

    Each takes the place of any earlier decision on its deposit.
    """
    orders = [_order(option, text) for option, text in told]

    def reviewed(start: int) -> Decisions:
        return Decisions(workspace.review(anew=[one.deposit_id for one in orders[start:] if one.option != "checked"]))

    if not orders:
        return []
    made: list[Decisions] = []  # one for each time that the deposits were matched
    if not workspace.has_log:
        made.append(reviewed(0))
        for order in orders:
            _decision(made[0], order)  # a trial, so that a slip makes no log
    with workspace.log.writing():
        for index, order in enumerate(orders):
            if not made or not made[-1].still_hold_for(order.deposit_id):
                made.append(reviewed(index))
            made[-1].keep([_decision(made[-1], order)])
    return [entry for decisions in made for entry in decisions.kept]


def _order(option: str, text: str) -> _Order:
    typed, equals, numbers = text.partition("=") if option in ("accept", "booked") else (text, "", "")
    return _Order(option, typed.strip().lower(), numbers if equals else None)


def _decision(decisions: Decisions, order: _Order) -> LogEntry:
    option, deposit_id, numbers = order
    match = decisions.match_with(deposit_id)
    if option == "checked" and deposit_id in decisions.review.decisions:
        return decisions.as_checked(deposit_id)
    if option == "checked" or match is None:
        what = "kept deposit" if option == "checked" else "deposit"
        raise UsageError(
            f"No {what} has the id {excerpt(deposit_id)!r}.", "`invoice match` and `invoice log` show the ids."
        )
    invoices = [] if numbers is None else _invoices(decisions.review, numbers)
    if option == "reject":
        return decisions.as_rejected(match)
    if option == "booked":
        return decisions.as_booked(match, invoices or match.may_be_booked_on)
    return decisions.as_paying(match, invoices) if invoices else decisions.as_proposed(match)


def _invoices(review: Review, numbers: str) -> list[Invoice]:
    books = OpenBooks(review.ledger, review.today)
    typed = [numbers] if numbers in review.ledger.by_number else numbers.split(",")
    found = [invoice_named(books, number.strip()) for number in typed]
    return list({invoice.invoice_number: invoice for invoice in found}.values())


def keep_the_sure(workspace: Workspace, kept: list[LogEntry]) -> Review:
    """Bounces first, since they open invoices again. Adds to `kept`, and returns the review that then holds."""
    review = workspace.review()
    for propose in (Decisions.reversals, Decisions.sure):
        decisions = Decisions(review)
        decisions.keep(propose(decisions))
        if decisions.kept:
            kept += decisions.kept
            review = workspace.review()
    return review


def ask_about_each(workspace: Workspace, review: Review, kept: list[LogEntry]) -> Review:
    """Each answer is kept at once. It may make other deposits certain, so those of its customer are matched again."""
    asked: set[str | None] = set()
    has_stopped = False
    while True:
        decisions = Decisions(review)
        has_stopped = has_stopped or not _ask_in_turn(decisions, asked)
        if not decisions.kept:
            return review
        kept += decisions.kept
        review = keep_the_sure(workspace, kept)


def _ask_in_turn(decisions: Decisions, asked: set[str | None]) -> bool:
    """Until only deposits that need matching again are next. False once the user stops."""
    while waiting := [match for match in decisions.review.open if match.id not in asked]:
        first = [match for match in waiting if match.customers] or waiting  # those that stop a letter
        match = next((match for match in first if decisions.still_hold_for(match.id)), None)
        if match is None:
            break
        answers = _ask(decisions, match, waiting)
        if answers is None:
            return False
        asked.update([match.id, *(answer.token for answer in answers)])
        decisions.keep(answers)
    return True


def _ask(decisions: Decisions, match: Match, waiting: list[Match]) -> list[LogEntry] | None:
    """None once the user stops."""
    options = _options(decisions, match, waiting)
    render.print_question(match, {key: label for key, (label, _) in options.items()}, len(waiting))
    while True:
        reply = terminal.reply_to("Choose, type its invoices, or press Enter to leave it (q stops): ")
        if reply is None or reply.lower() == "q":
            return None
        try:
            if reply.lower() in options:
                return options[reply.lower()][1]()
            if reply.lower().startswith("h "):
                return [decisions.as_booked(match, _invoices(decisions.review, reply[2:]))]
            return [decisions.as_paying(match, _invoices(decisions.review, reply))] if reply else []
        except Failure as slip:
            terminal.write(f"{slip.cause} If the books already hold it, type h and its invoices, as in h 41,42.")


def _options(decisions: Decisions, match: Match, waiting: list[Match]) -> _Options:
    """Their keys are letters, since an invoice may be numbered 1."""

    def one(decide: Callable[..., LogEntry], *given: object) -> Callable[[], list[LogEntry]]:
        return lambda: [decide(match, *given)]

    options: _Options = {}
    proposed = [] if match.verdict == "recorded" else [share.invoice.invoice_number for share in match.allocations]
    if proposed:
        on_top = ", on top of what the books show" if match.may_be_booked_on else ""
        options["y"] = f"Yes, it pays {listed(proposed)}{on_top}", one(decisions.as_proposed)
    if holders := match.may_be_booked_on:
        numbers = listed([invoice.invoice_number for invoice in holders])
        options["h"] = f"The books already hold it, on {numbers}", one(decisions.as_booked, holders)
    others = [candidate for candidate in match.candidates if [candidate.invoice.invoice_number] != proposed]
    for key, candidate in zip("abcdef", others[:_MOST_CANDIDATES], strict=False):
        options[key] = f"It pays {render.described(candidate)}", one(decisions.as_paying, [candidate.invoice])
    options["n"] = "No, it pays no invoice that the books list", one(decisions.as_rejected)
    if not match.customers and len(waiting) > 1:
        label = f"None of the {len(waiting)} that are left does. They name no customer"
        options["x"] = label, partial(list, map(decisions.as_rejected, waiting))
    return options
