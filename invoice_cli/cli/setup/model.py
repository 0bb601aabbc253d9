"""Lets a model propose the reading, from an outline that the user sees first."""

from msgspec.structs import replace

from invoice_cli.cli.model_settings import model_settings
from invoice_cli.cli.questions import close
from invoice_cli.cli.settings import Settings
from invoice_cli.cli.setup.dialogue import says_yes
from invoice_cli.cli.setup.sitting import Sitting
from invoice_cli.errors import ProviderError, UsageError
from invoice_cli.outcome import Usage
from invoice_cli.providers import Brief, Conversation, Message
from invoice_cli.providers.policy import send
from invoice_cli.providers.start import start_conversation
from invoice_cli.reading.entries import entry_names
from invoice_cli.reading.propose.by_model import INSTRUCTIONS, TOOL, read_proposal
from invoice_cli.reading.propose.outline import outline
from invoice_cli.reading.propose.vendors import vendor_layout
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.study import find_tables
from invoice_cli.reading.view import View, table_name
from invoice_cli.render import terminal
from invoice_cli.render.reading import show_wrapped
from invoice_cli.render.trace import Trace
from invoice_cli.text import excerpt

_MOST_TABLES, _MOST_QUESTIONS = 40, 10
_NOTHING_TO_ASK = "These books are in a known layout, or have no rows, so no model is asked about them."
# The doubts that show a reading to be wrong, as a model is told of them. Their own texts quote the books.
_FAILED_CHECKS = {
    "no-amount": "no column is the amount",
    "no-total": "some records have no total",
    "unreadable-value": "some values cannot be read as that field",
    "wrong-total-row": "a row of totals is not the sum of its rows",
    "wrong-running-balance": "the running balance does not move by each row's amounts",
    "wrong-tax": "base and tax do not make the total",
    "wrong-balance": "the balance is not the total less what was paid",
    "negative-paid": "some amounts paid are negative",
    "dated-but-due": "a payment date stands on invoices that are wholly due",
    "dated-but-unpaid": "a payment date stands on invoices marked unpaid",
    "repeated-number": "rows share a number, and it is unclear what they are to each other",
    "total-on-lines": "repeats adds up a total that is the same on each row of an invoice, so it may be whole_totals",
    "paid-on-lines": "paid_on_lines is needed",
    "contradiction": "status and payment_status disagree",
    "statement-column": "it lacks a date, an amount, or any payer or reference",
    "statement-value": "some values cannot be read as that field",
    "statement-gap": "the balance does not move by each row's amount",
}


def outline_for(sitting: Sitting) -> str:
    return outline(list(_tables(sitting).values())) or _NOTHING_TO_ASK


def _tables(sitting: Sitting) -> dict[str, View]:
    """One of each kind, with all its rows, by the name of its reading. A store or a vendor's export needs none."""
    source = replace(sitting.source, readings=())
    views = [view for view in find_tables(source, sitting.open_file, Inquiry(source.choices)) if not view.role]
    views += [view for view in sitting.views if view.role == "bank" and not view.is_saved and view.table.columns]
    views = list({table_name(view.table): view for view in views}.values())
    found = dict(zip(entry_names(views), views, strict=True))
    found = {name: view for name, view in found.items() if len(view.table) and not _is_known(view)}
    if len(found) > _MOST_TABLES:
        raise UsageError(f"A model can be asked about up to {_MOST_TABLES} kinds of table, and there are {len(found)}.")
    return found


def _is_known(view: View) -> bool:
    return bool(vendor_layout(view.table.header, is_json=view.table.is_json))


def propose(sitting: Sitting, settings: Settings, *, is_asking: bool, is_wanted: bool) -> None:
    offer = "These books leave doubts. Shall a model propose a reading? You will first see what it is sent."
    if not is_wanted and not says_yes(offer, by_default=False):
        return
    if not (tables := _tables(sitting)):
        terminal.write(f"{_NOTHING_TO_ASK}\n")
        return
    model = model_settings(settings)
    text = outline(list(tables.values()))
    terminal.write(f"{text}\n")
    if is_asking and not says_yes(f"Send this to {model.model}?", by_default=True):
        return
    conversation = start_conversation(model)
    try:
        sitting.models_questions = _converse(conversation, text, tables, sitting)
    finally:
        close(conversation, hurried=False)
    for question in sitting.models_questions[:_MOST_QUESTIONS]:
        show_wrapped(f"The model asks: {excerpt(question, 300)}")
    terminal.write("")


def _converse(conversation: Conversation, text: str, tables: dict[str, View], sitting: Sitting) -> list[str]:
    """A reading that is invalid, or fails a check, is sent back once."""
    brief = Brief(INSTRUCTIONS, [TOOL], must_call=True)
    questions: list[str] | None = None
    sent: Message = text
    for _ in ("the proposal", "its correction"):
        reply = send(conversation, brief, sent, Usage(), Trace(quiet=False))
        call = next((call for call in reply.calls if call.name == TOOL["name"]), None)
        try:
            if call is None:
                raise ValueError(f"Call {TOOL['name']}.")
            readings, questions = read_proposal(call.arguments, list(tables.values()))
        except ValueError as error:
            faults = [excerpt(str(error), 600)]
        else:
            sitting.start_from(readings, list(tables))
            sitting.move_statements()
            faults = _failed_checks(sitting, list(tables.values()))
        if not faults:
            break
        sent = [(one, {"ok": False, "failed": faults}) for one in reply.calls] or faults[0]
    if questions is None:
        raise ProviderError("The model gave no reading that can be used.", "Try another --model, or go on without one.")
    return questions


def _failed_checks(sitting: Sitting, views: list[View]) -> list[str]:
    faults = []
    for doubt in sitting.doubts:
        for number, view in enumerate(views, 1):
            if doubt.kind in _FAILED_CHECKS and table_name(doubt.table) == table_name(view.table):
                named = (letter for header, letter in view.letters.items() if doubt.place.endswith(f", {header}"))
                column = "".join(f", column {letter}" for letter in named)
                rows = f", in {doubt.count} of {len(view.table)} rows" if doubt.count > 1 else ""
                faults.append(f"Table {number}{column}: {_FAILED_CHECKS[doubt.kind]}{rows}.")
    return faults
