"""What `invoice match` found, as a table, as JSON, or as a payments table."""

import sys
from typing import Any, NamedTuple

from invoice_cli import language
from invoice_cli.errors import counted
from invoice_cli.layout import column_widths, one_line, table_lines, table_width, text_width, tied, wrap
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.money import Money
from invoice_cli.log.review import Review, is_open
from invoice_cli.matching.results import Allocation, Candidate, Match, Matches, Reversal, Total, Verdict
from invoice_cli.render import screen, terminal
from invoice_cli.render.spreadsheet import write_csv

_PAYMENT_COLUMNS = [
    "invoice_number",
    "payment_date",
    "payment_amount",
    "currency",
    "payer",
    "bank_reference",
    "paid_to_date",
]
_HEADINGS: dict[Verdict, str] = {
    "certain": "Certain",
    "likely": "To confirm",
    "unmatched": "Left unmatched",
    "recorded": "Already in the books",
}
_DECISIONS = {"payment": "accepted", "rejected": "rejected", "reversed": "reversed"}
_INDENT = "  "
_COLUMNS = ("Date", "Amount", "Payer", "Invoice", "ID")
_AMOUNT, _PAYER = 1, 2
_NARROWEST_PAYER, _WIDEST_NUMBER, _REFERENCE_WIDTH = 8, 24, 64
_CANDIDATES_SHOWN = 4


class _Row(NamedTuple):
    entry: BankEntry
    numbers: list[str]
    remark: str


def print_payments(matches: Matches) -> None:
    rows = [
        _payment_row(match.deposit, allocation)
        for match in _with(matches, "certain")
        for allocation in match.allocations
    ]
    write_csv(_PAYMENT_COLUMNS, rows)
    if likely := len(_with(matches, "likely")):
        advice = "`invoice match --confirm` asks about them."
        terminal.warn(f"{counted(likely, 'likely match', 'likely matches')} left out. {advice}")


def _payment_row(deposit: BankEntry, allocation: Allocation) -> list[object]:
    invoice = allocation.invoice
    amount = Money(allocation.amount, invoice.currency)
    paid = Money(allocation.paid_to_date, invoice.currency)
    return [invoice.invoice_number, deposit.date, amount, invoice.currency, deposit.party, deposit.reference, paid]


def print_json(review: Review) -> None:
    matches = review.with_decided()
    repeats = matches.counted_once()
    decisions = {key: _DECISIONS[entry.kind] for key, entry in review.decided.items()}
    terminal.write_json(
        {
            "totals": list(map(_total_json, matches.totals())),
            "deposits": [_match_json(one, decisions.get(one.id), repeats.get(one.id)) for one in matches.deposits],
            "reversals": list(map(_reversal_json, matches.reversals)),
        }
    )


def _total_json(total: Total) -> dict[str, Any]:
    names = ("received", "returned", "reversed", "possible_repeats")
    texts = {name: str(Money(getattr(total, name), total.currency)) for name in names}
    return {"currency": total.currency, "count": total.count, **texts}


def _entry_json(entry: BankEntry) -> dict[str, Any]:
    return {
        "date": entry.date.isoformat(),
        "amount": str(Money(entry.amount, entry.currency)),
        "currency": entry.currency,
        "payer": entry.party or None,
        "reference": entry.reference or None,
    }


def _match_json(match: Match, decision: str | None, repeated: str | None) -> dict[str, Any]:
    return {
        "id": match.id,
        **_entry_json(match.deposit),
        "verdict": match.verdict,
        "reason": match.reason,
        "invoices": list(map(_allocation_json, match.allocations)),
        "unallocated": str(Money(match.unallocated, match.deposit.currency)),
        "candidates": list(map(_candidate_json, match.candidates)),
        "may_be_booked_on": [invoice.invoice_number for invoice in match.may_be_booked_on],
        "decision": decision,
        "may_repeat": repeated,
    }


def _allocation_json(allocation: Allocation) -> dict[str, Any]:
    invoice = allocation.invoice
    return {
        "invoice_number": invoice.invoice_number,
        "customer": invoice.customer,
        "amount": str(Money(allocation.amount, invoice.currency)),
        "left_open": str(Money(allocation.left_open, invoice.currency)),
    }


def _candidate_json(candidate: Candidate) -> dict[str, Any]:
    invoice = candidate.invoice
    return {
        "invoice_number": invoice.invoice_number,
        "customer": invoice.customer,
        "currency": invoice.currency,
        "outstanding": str(Money(candidate.balance, invoice.currency)),
    }


def _reversal_json(reversal: Reversal) -> dict[str, Any]:
    return _entry_json(reversal.entry) | {
        "undoes": _entry_json(reversal.undoes) if reversal.undoes else None,
        "invoice_numbers": [invoice.invoice_number for invoice in reversal.invoices],
    }


def print_table(review: Review) -> None:
    width, matches = screen.width(), review.matches
    sections = [_summary(review.with_decided(), width)]
    if review.decided:
        sections[0].append(f"Decided before, and listed by `invoice log`: {counted(len(review.decided), 'deposit')}.")
    for verdict, heading in _HEADINGS.items():
        if found := [match for match in matches.deposits if _listed_as(match) == verdict]:
            sections.append(_section(heading, list(map(_deposit_row, found)), width))
    if matches.reversals:
        sections.append(_section("Taken back", list(map(_reversal_row, matches.reversals)), width))
    terminal.write("\n\n".join("\n".join(lines) for lines in sections))


def _listed_as(match: Match) -> Verdict:
    return "likely" if match.verdict == "recorded" and is_open(match) else match.verdict


def print_question(match: Match, options: dict[str, str], left: int) -> None:
    deposit, width = match.deposit, screen.width()
    text = " ".join(filter(None, [deposit.party, f'"{deposit.reference}"' if deposit.reference else ""]))
    lines = wrap(one_line(f"{deposit.date}  {_amount(deposit.amount, deposit.currency)}  {text}  ({left} left)"), width)
    lines += wrap(_INDENT + one_line(match.reason), width, _INDENT)
    for key, label in options.items():
        lines += wrap(one_line(f"  {key}. {label}"), width, "     ")
    terminal.write("\n".join(lines))


def described(candidate: Candidate) -> str:
    invoice = candidate.invoice
    details = [
        invoice.customer,
        f"{_amount(candidate.balance, invoice.currency)} open",
        f"due {invoice.due_date}" if invoice.due_date else "",
    ]
    return f"{invoice.invoice_number} ({', '.join(filter(None, details))})"


def _summary(matches: Matches, width: int) -> list[str]:
    if not matches.deposits:
        return ["No money came in."]
    lines = []
    for total in matches.totals():
        if total.count:
            returned = f", of which {_amount(total.returned, total.currency)} is returns" if total.returned else ""
            received = _amount(total.received, total.currency)
            lines += wrap(f"{counted(total.count, 'deposit')}, {received}{returned}.", width)
        if total.possible_repeats:
            repeats = _amount(total.possible_repeats, total.currency)
            lines += wrap(f"Not counted: {repeats} that may be in two downloads under different words.", width)
    return lines


def _deposit_row(match: Match) -> _Row:
    numbers = [allocation.invoice.invoice_number for allocation in match.allocations]
    remarks = [match.reason]
    if not _fits_a_cell(numbers):
        remarks.insert(0, ", ".join(map(_share, match.allocations)) + ".")
    if match.verdict == "unmatched" and match.candidates:
        candidates = [candidate.invoice.invoice_number for candidate in match.candidates]
        more = " and more" if len(candidates) > _CANDIDATES_SHOWN else ""
        remarks.append(f"Candidates: {', '.join(map(tied, candidates[:_CANDIDATES_SHOWN]))}{more}.")
    if match.verdict in ("likely", "unmatched") and match.deposit.party and match.deposit.reference:
        remarks.append(f'Reference: "{_shortened(match.deposit.reference, _REFERENCE_WIDTH)}"')
    return _Row(match.deposit, numbers, " ".join(remarks))


def _share(allocation: Allocation) -> str:
    invoice = allocation.invoice
    return f"{_amount(allocation.amount, invoice.currency)} to {tied(invoice.invoice_number)}"


def _reversal_row(reversal: Reversal) -> _Row:
    numbers = [invoice.invoice_number for invoice in reversal.invoices]
    remark = "No one deposit in the statements fits it."
    if reversal.undoes:
        remark = f"It undoes the deposit of {reversal.undoes.date}."
    if numbers:
        remark += f" Check that the books do not count it on {', '.join(map(tied, numbers))}."
    return _Row(reversal.entry, numbers, remark)


def _section(heading: str, rows: list[_Row], width: int) -> list[str]:
    """A line for each entry, with its remark underneath. The payer gives way so that no figure has to."""
    cells = list(map(_cells, rows))
    widths = column_widths(_COLUMNS, cells)
    room = max(_NARROWEST_PAYER, width - table_width(widths) + widths[_PAYER])
    for row_cells in cells:
        row_cells[_PAYER] = _shortened(row_cells[_PAYER], room)
    grid = table_lines(_COLUMNS, cells, {_AMOUNT}, sys.maxsize)
    lines = [f"{heading} ({len(rows):,})", *grid[: -len(rows)]]
    for row, line in zip(rows, grid[-len(rows) :], strict=True):
        lines += [line, *(_INDENT + piece for piece in wrap(one_line(row.remark), width - len(_INDENT)))]
    return lines


def _cells(row: _Row) -> list[str]:
    entry = row.entry
    invoices = "".join(row.numbers) if _fits_a_cell(row.numbers) else counted(len(row.numbers), "invoice")
    payer = one_line(entry.party or entry.reference)
    return [entry.date.isoformat(), _amount(entry.amount, entry.currency), payer, one_line(invoices), entry.id]


def _fits_a_cell(numbers: list[str]) -> bool:
    return len(numbers) <= 1 and text_width(one_line("".join(numbers))) <= _WIDEST_NUMBER


def _shortened(text: str, width: int) -> str:
    """Cut between words, as half a number would read as another number."""
    text = one_line(text)
    if text_width(text) <= width:
        return text
    kept = text[: width - 1]
    while text_width(kept) >= width:
        kept = kept[:-1]
    return (kept.rpartition(" ")[0] or kept.rstrip("0123456789")) + "…"


def _amount(units: int, currency: str | None) -> str:
    return tied(language.load("en").amount(Money(units, currency)))


def _with(matches: Matches, verdict: Verdict) -> list[Match]:
    return [match for match in matches.deposits if match.verdict == verdict]
