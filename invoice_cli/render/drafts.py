"""What `remind` says of the drafts that it wrote, and of those that it did not."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from invoice_cli import layout
from invoice_cli.errors import counted, listed
from invoice_cli.language.letter import Letter
from invoice_cli.language.letterhead import recipients
from invoice_cli.ledger.chasing import Account
from invoice_cli.ledger.records import Ledger
from invoice_cli.ledger.totals import grouped
from invoice_cli.log.entries import LogEntry
from invoice_cli.log.letters import IN_MAILBOX, Drafts
from invoice_cli.render import screen, terminal
from invoice_cli.tools.books import OpenBooks

T = TypeVar("T")
_HELD = {"certain_deposit": "since the bank shows a deposit", "likely_deposit": "for a likely deposit at the bank"}
_NO_LETTER = {
    "open_deposit": "No draft until you decide on a deposit, with `invoice match --confirm`",
    "conflict": "No draft while a kept deposit disagrees with the books; `invoice chase` says what to run",
    "unread_note": "No draft until you read a note in the books, which `invoice chase` shows",
    "final_notice_ran_out": "No draft unless you name them, since their final notice has run out",
    "letter_sent": "No draft yet, since their last pay-by date has not passed",
    "under_minimum": "No draft, since they owe less than the minimum",
}


def with_progress(items: list[T], label: str) -> Iterable[T]:
    if not items or not sys.stderr.isatty():
        return items
    from rich.progress import track

    return track(items, label, console=terminal.console(), transient=True)


def show_drafts(drafts: Drafts, ledger: Ledger, letters: list[Letter], folder: Path | None) -> None:
    written, waiting = drafts.that_are("written"), drafts.that_are("waiting", "elsewhere")
    why = "" if drafts.that_are("in_the_way", "unchecked", "missing") else ": no reminder is due"
    lines = [] if waiting else [f"No draft was written{why}."]
    if written:
        place = layout.one_line(str(folder or "your Drafts folder"))
        lines = [f"Wrote {counted(len(written), 'draft')} in {place}. Nothing was sent."]
        lines += _table(written, ledger, letters)
    if waiting:
        since = min(draft.date for draft in waiting)
        lines.append(f"Still waiting, since {since}: {counted(len(waiting), 'draft')}.")
        lines += _table(waiting, ledger, letters)
    if drafts.removed:
        removed = f"Removed, as sent or no longer due: {listed(drafts.removed)}."
        lines += layout.wrap(layout.one_line(removed), screen.width())
    if any(draft.place != IN_MAILBOX for draft in drafts.to_send()):
        lines.append("Once you have sent them, run `invoice sent`.")
    screen.show("\n".join(lines).rstrip())


def tell_what_is_out_of_date(drafts: Drafts, *, is_mailbox: bool) -> None:
    if blocking := [name_of(draft) for draft in drafts.that_are("in_the_way")]:
        cure = "Delete it" if is_mailbox else "Use --force, which loses your edits,"
        terminal.warn(f"Do not send {listed(blocking)}: out of date, but edited. {cure} to get a new draft.")
    if outdated := list(dict.fromkeys(map(name_of, drafts.that_are("left_behind")))):
        terminal.warn(f"Do not send {listed(outdated)}: out of date, and left only because you edited it.")
    if names := _customers(drafts.that_are("unchecked")):
        advice = "Run `invoice remind --mailbox`, or --force to write files instead."
        terminal.warn(f"No file for {names}: a draft in your mailbox may have been sent, or be out of date. {advice}")
    if names := _customers(drafts.that_are("missing")):
        cause = f"No new draft for {names}: theirs has left Drafts, and may have been sent or saved in other words."
        advice = "If you sent it, run `invoice sent NAME --today DAY`. If not, `invoice remind NAME --mailbox --force`."
        terminal.warn(f"{cause} {advice}")
    for day, unsent in sorted(grouped(drafts.that_are("perhaps_sent"), lambda draft: draft.date).items()):
        cause = f"Withdrawn, and never recorded as sent: what was drafted on {day} for {_customers(unsent)}."
        terminal.warn(f"{cause} If you did send it, run `invoice sent NAME --today {day}`, then `invoice remind`.")


def _customers(drafts: list[LogEntry]) -> str:
    return listed(list(dict.fromkeys(draft.customer or "" for draft in drafts)))


def name_of(draft: LogEntry) -> str:
    return f"the draft to {draft.customer}" if draft.place == IN_MAILBOX else draft.place


def _table(drafts: list[LogEntry], ledger: Ledger, letters: list[Letter]) -> list[str]:
    claiming = {letter.account.customer for letter in letters if letter.claims}
    rows = [
        [
            layout.one_line(one.customer or "") if one.place == IN_MAILBOX else Path(one.place).name,
            str(one.tone),
            layout.tied(one.text) + (" + interest" if one.customer in claiming else ""),
            ", ".join(recipients(ledger, one.customer)) or "no address",
        ]
        for one in drafts
    ]
    return ["", *layout.table_lines(["Draft", "Tone", "Asks for", "To"], rows, [2], screen.width(), name_column=0), ""]


def tell_what_is_lacking(books: OpenBooks, letters: list[Letter]) -> None:
    letterhead, before_action = books.letterhead, [letter for letter in letters if letter.tone == "before_action"]
    customers = [letter.account.customer or "" for letter in letters]
    if unaddressed := [customer for customer in customers if not recipients(books.ledger, customer)]:
        terminal.warn(f"The books hold no email address for {listed(unaddressed)}. Add one to each draft.")
    if letters and not (letterhead.signature or letterhead.sender):
        terminal.warn("The drafts are unsigned. Set sender or signature under [letters] in invoice.toml.")
    if letters and letterhead.unknown_names:
        cause = f"No one customer fits {listed(letterhead.unknown_names)} under [letters.languages] in invoice.toml"
        terminal.warn(f"{cause}, so a letter may be in the wrong language.")
    if before_action and not letterhead.address:
        terminal.warn("A letter before action needs your postal address. Set address under [letters] in invoice.toml.")
    if unaddressed := [letter.account.customer or "" for letter in before_action if not letter.address]:
        terminal.warn(f"The books hold no postal address for {listed(unaddressed)}. Add it to the letter.")


def tell_of_missing_copies(drafts: Drafts) -> None:
    for why, numbers in grouped(drafts.without_copy, drafts.without_copy.__getitem__).items():
        terminal.warn(f"No copy is attached, since {why}: {listed(numbers, most=50)}.")
    if passed_over := list(dict.fromkeys(drafts.passed_over)):
        rule = "a name may hold only the number, a word for invoice, the customer, your firm and the invoice's date"
        terminal.warn(f"Passed over, since {rule}: {listed(passed_over, most=50)}.")


def tell_what_was_left(accounts: list[Account], letters: list[Letter]) -> None:
    if nameless := [invoice.invoice_number for one in accounts if not one.customer for invoice in one.dunned]:
        terminal.warn(f"No draft for {listed(nameless)}: the books name no customer.")
    written = {None, *(letter.account.customer for letter in letters)}
    passed = [one for one in accounts if one.customer not in written and any(map(one.needs_attention, one.debts))]
    for why, cause in _NO_LETTER.items():
        if names := [str(account.customer) for account in passed if account.step.why == why]:
            terminal.warn(f"{cause}: {listed(names)}.")
    held = [hold for account in accounts for debt in account.debts for hold in debt.held]
    for reason, holds in grouped(held, lambda hold: hold.reason).items():
        numbers = [hold.position.invoice.invoice_number for hold in holds]
        terminal.warn(f"Held back, {_HELD.get(reason, reason.replace('_', ' '))}: {listed(numbers)}.")
