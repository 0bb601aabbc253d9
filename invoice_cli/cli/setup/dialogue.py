"""What `invoice setup` asks in a terminal."""

import re
from datetime import date

from msgspec.structs import replace

from invoice_cli.cli.setup.sitting import Sitting
from invoice_cli.errors import counted, did_you_mean
from invoice_cli.notation import SHARED_CURRENCY_NAMES
from invoice_cli.reading.doubts import Choice, Doubt
from invoice_cli.reading.fields import BANK_FIELDS, CHOOSABLE_FIELDS, FIELDS
from invoice_cli.reading.follow import header_finder
from invoice_cli.reading.formats.table import Column
from invoice_cli.reading.propose.leftovers import needs_own_question
from invoice_cli.reading.reading import Reading, from_entry
from invoice_cli.reading.reconcile.finish import lacks_due_date
from invoice_cli.reading.view import LINE_AMOUNT, View, table_name, table_pattern
from invoice_cli.render import terminal
from invoice_cli.render.reading import show_columns, show_tables, show_totals, show_wrapped
from invoice_cli.render.terminal import reply_to
from invoice_cli.text import excerpt

_HELP = """\
A change is one of these. With several tables, put the table's number first.
  total=Amount           a field's column, by its header or its letter
  total=Net+VAT          amounts to add up
  line_total=Qty*Price   each row is a line, of quantity times price
  due_date=              no column holds this field
  customer=(heading)     the heading that a row stands under
  Kind: 8=credit_note    what a word in a column means
  Client: Test=ignore    leave out the rows with this word
  currency: REAL=BRL     the code of a currency
  series: NC=credit_note what the letters in a number mean
  role=payments          or invoices, credits, customers, bank, ignore
  only=1,3               these tables, and no other
  repeats=lines          rows that share a number: or instalments, payments, separate
  header_row=6           or any other key of a reading, such as requires=Date
  undo                   take back the last answer or change
Fields: """
_MOST_ASKED_SINGLY, _FEW_NOTES = 2, 10
_LETTER_DETAILS = {
    "sender": "What is your firm called, for its letters?",
    "payment_details": "How should customers pay? Give an IBAN or the like.",
}


def says_yes(question: str, *, by_default: bool) -> bool:
    show_wrapped(question)
    while reply := reply_to("[Y/n] " if by_default else "[y/N] "):
        if reply.lower() in ("y", "yes", "n", "no"):
            return reply.lower().startswith("y")
        terminal.write("Type y or n.")
    return reply is not None and by_default


def ask_which_tables(sitting: Sitting) -> None:
    """A workbook of many sheets would otherwise take a question for each."""
    in_doubt = {table_name(doubt.table) for doubt in sitting.doubts}
    while len(in_doubt) > _MOST_ASKED_SINGLY and (
        reply := reply_to("Which tables are your books? Give numbers, as in 1,3, or press Enter to go through all: ")
    ):
        if _change(reply if "=" in reply else f"only={reply}", sitting, None):
            return


def ask_doubts(sitting: Sitting) -> None:
    """Each answer may raise or remove others, so the books are read again after each."""
    asked: list[Doubt] = []
    while doubt := next((doubt for doubt in sitting.doubts if doubt.choices and doubt not in asked), None):
        alike = [other for other in sitting.doubts if other.table is doubt.table and other not in asked]
        if _is_of_a_spare_column(doubt):
            # A column that turns out to hold a missing field needs no other question.
            doubt = next((other for other in alike if other.kind == "missing-field"), doubt)
        spare = list(filter(_is_of_a_spare_column, alike))
        view = sitting.view_of(doubt)
        if view and doubt in spare and len(spare) > 1 and sitting.is_first_asking(f"spare {doubt.place}"):
            _ask_about_spare_columns(view, spare, sitting)
        elif _ask(doubt, sitting) and doubt in sitting.doubts:  # left open, or its answer did not help
            asked.append(doubt)
        sitting.move_statements()
        sitting.save(is_confirmed=False, with_doubts=False)  # so that Ctrl-C loses no answer


def _is_of_a_spare_column(doubt: Doubt) -> bool:
    if doubt.kind == "telling-column":
        return not needs_own_question(doubt.table.column(doubt.header))
    return doubt.kind == "unexplained-columns"


def _columns_in(doubts: list[Doubt], view: View) -> list[Column]:
    listed = " ".join(doubt.problem for doubt in doubts if doubt.kind == "unexplained-columns")
    named = {doubt.header for doubt in doubts}
    return [c for c in view.unnamed_columns() if c.header in named - {""} or repr(excerpt(c.header)) in listed]


def _ask_about_spare_columns(view: View, doubts: list[Doubt], sitting: Sitting) -> None:
    """All at once. Those that the user picks are then asked about singly."""
    columns = {view.letters[column.header]: column for column in _columns_in(doubts, view)}
    show_wrapped(f"{view.table.place}: nothing says what these columns are.")
    show_columns(view, list(columns.values()))
    prompt = "Which may change what is owed? Give letters, or 0 for none, or press Enter to go through all: "
    while reply := reply_to(prompt):
        picked = set(reply.upper().replace(",", " ").split()) - {"0"}
        if picked <= columns.keys():
            rest = tuple(column.header for letter, column in columns.items() if letter not in picked)
            if rest:
                sitting.change(view, Reading(columns={"ignore": rest}))
            if picked:
                sitting.set_option("answer", "ask", f"unused:{table_pattern(view.table)}")
            return
        if "=" in reply and _change(reply, sitting, view):
            sitting.ask_again(f"spare {view.table.place}")
            return


def _ask(doubt: Doubt, sitting: Sitting) -> bool:
    """False if the user made a change instead, after which the doubt may still stand."""
    view = sitting.view_of(doubt)
    if view and doubt.kind == "unexplained-columns":
        show_wrapped(f"{doubt.place}: nothing says what these columns are.")
        show_columns(view, _columns_in([doubt], view))
    else:  # advice on flags is of no use here
        show_wrapped(
            f"{doubt.place}: {doubt.problem}." if "--" in doubt.advice and "`setup`" not in doubt.advice else str(doubt)
        )
    numbered: dict[str, Choice | None] = {str(number): choice for number, choice in enumerate(doubt.choices, 1)}
    numbered.setdefault("2", None)
    for number, choice in numbered.items():
        show_wrapped(f"  {number}. {choice.label if choice else 'no: the reading or the file has to change'}")
    while reply := reply_to(f"Choose 1 to {len(numbered)}, type a change (? for how), or press Enter to leave it: "):
        if reply.rstrip(".") in numbered:
            if chosen := numbered[reply.rstrip(".")]:
                sitting.choose(doubt, chosen)
                break
            reply = "?"
        if not reply.isdigit() and _change(reply, sitting, view):
            return False
    return True


def ask_what_is_missing(sitting: Sitting) -> None:
    """What the books do not say, and chasing needs. Each is asked once, when it first arises."""

    def ask_for(option: str, prompt: str) -> None:
        is_wanted = sitting.is_first_asking(option)
        while is_wanted and getattr(sitting.source.choices, option) is None and (reply := reply_to(prompt)):
            try:
                if "=" in reply:
                    _change(reply, sitting, None)
                else:
                    sitting.set_option(option, reply)
            except ValueError as error:
                show_wrapped(str(error))

    for view in [view for view in sitting.views if _says_nothing_of_payment(view, sitting)][:1]:
        question = f"{view.table.place} does not say what has been paid. Is all of it still owed?"
        if sitting.is_first_asking("paid") and says_yes(question, by_default=False):
            sitting.change(view, Reading(all_rows=("open",)))
    _ask_about_crowded_notes(sitting)
    invoices = sitting.study.ledger.invoices
    if any(invoice.currency is None or invoice.currency in SHARED_CURRENCY_NAMES for invoice in invoices):
        ask_for("currency", "Which currency are the amounts in? Give a code such as EUR, or press Enter: ")
    _ask_for_statements_currency(sitting)
    if any(
        lacks_due_date(invoice) and invoice.issue_date and invoice.status not in ("paid", "void", "draft")
        for invoice in invoices
    ):
        ask_for("terms", "Some invoices have no due date. Give the days to pay, or press Enter: ")


def _ask_for_statements_currency(sitting: Sitting) -> None:
    """Where the books have several, euros at the bank would otherwise pay an invoice in dollars one for one."""
    if sitting.doubts or len(sitting.study.ledger.currencies) < 2 or all(one.currency for one in sitting.deposits()):
        return
    for view in [view for view in sitting.views if view.role == "bank" and not view.has("currency")]:
        prompt = f"Which currency is {view.table.place} in? Give a code such as EUR, or press Enter: "
        is_wanted = not view.reading.currency and sitting.is_first_asking(f"currency {view.table.header}")
        while is_wanted and (reply := reply_to(prompt)):
            is_wanted = not _change(f"currency={reply}", sitting, view)


def _ask_about_crowded_notes(sitting: Sitting) -> None:
    """A column that most invoices fill more often describes the work, and would hold back nearly every letter."""
    question = "Most invoices have this text. Must a person read it before each letter goes?"
    for view in [view for view in sitting.views if view.role == "invoices" and not (view.is_saved or view.is_store)]:
        unread = []
        for column in view.columns("notes"):
            is_crowded = 2 * sum(map(bool, column.cells)) > len(view.table) > _FEW_NOTES
            if is_crowded and sitting.is_first_asking(f"notes {column.header}"):
                show_columns(view, [column])
                unread += [] if says_yes(question, by_default=False) else [column.header]
        if unread:
            sitting.change(view, Reading(columns={"remarks": (*dict.fromkeys([*view.headers("remarks"), *unread]),)}))


def _says_nothing_of_payment(view: View, sitting: Sitting) -> bool:
    is_unknown = (invoice.paid_cents is None and not invoice.status for invoice in sitting.study.ledger.invoices)
    return view.role == "invoices" and not view.is_saved and not view.has("paid", "balance") and any(is_unknown)


def review(sitting: Sitting, today: date) -> bool:
    """Shows the whole reading until the user accepts it. False if doubts remain, or the input ended first."""
    while True:
        show_tables(sitting.views)
        for doubt in sitting.doubts:
            show_wrapped(str(doubt))
        if not sitting.doubts:
            show_totals(sitting.study.ledger, today, sitting.deposits())
        about = set(map(sitting.view_of, sitting.doubts))
        accept = "leave the doubts open" if sitting.doubts else "save"
        while reply := reply_to(f"Press Enter to {accept}, Ctrl-D to stop, or type a change (? for how): "):
            if reply.lower() in ("y", "yes") or _change(reply, sitting, next(iter(about)) if len(about) == 1 else None):
                break
        if not reply or reply.lower() in ("y", "yes"):
            return not sitting.doubts and reply is not None
        sitting.move_statements()
        ask_doubts(sitting)
        ask_what_is_missing(sitting)


def ask_for_letters(sitting: Sitting) -> None:
    for name, question in _LETTER_DETAILS.items():
        if name not in sitting.saved.document.get("letters", {}):
            terminal.write(question)
            if reply := reply_to("Type it, or press Enter: "):
                sitting.letters[name] = reply


def _change(text: str, sitting: Sitting, view: View | None) -> bool:
    """False, with a word on why, if it was not understood."""
    if "=" not in text and text.lower() != "undo":
        show_tables(sitting.views)
        terminal.write(_HELP, end="")
        show_wrapped(", ".join(CHOOSABLE_FIELDS))
        if any(view.role == "bank" for view in sitting.views):
            show_wrapped(f"Of a bank statement: {', '.join(BANK_FIELDS)}")
        return False
    before = sitting.doubts, sitting.study.ledger.invoices
    try:
        if text.lower() == "undo":
            view, changed = None, "it back"
            sitting.undo()
        elif text.partition("=")[0].strip().lower() == "only":
            view, changed = None, "which tables are used"
            sitting.keep_only(_tables_numbered(text.partition("=")[2], sitting.views))
        else:
            view, text = _table_meant(text, sitting.views, view)
            others = sitting.change(view, _changes_typed(view, text)) - 1
            changed = view.table.place + (f", and {counted(others, 'table')} with the same columns" if others else "")
    except ValueError as error:
        show_wrapped(str(error))
        return False
    is_idle = before == (sitting.doubts, sitting.study.ledger.invoices) and not (view and view.role == "bank")
    effect = ", but no invoice and no doubt is different" if is_idle else ""
    show_wrapped(f"Changed {changed}{effect}.")
    terminal.write("")
    return True


def _tables_numbered(text: str, views: list[View]) -> list[View]:
    by_number, numbers = {str(number): view for number, view in enumerate(views, 1)}, text.replace(",", " ").split()
    if not numbers or not by_number.keys() >= set(numbers):
        raise ValueError(f"Give tables' numbers, from 1 to {len(views)}.")
    return [by_number[number] for number in numbers]


def _table_meant(text: str, views: list[View], usual: View | None) -> tuple[View, str]:
    numbered = re.fullmatch(r"(\d{1,4})[.:]? +(.*=.*)", text)
    if numbered and 0 < int(numbered[1]) <= len(views):
        return views[int(numbered[1]) - 1], numbered[2]
    used = [view for view in views if view.role == "invoices" and not text.startswith("role")] or views
    if usual is None and len({tuple(view.table.header) for view in used}) > 1:
        raise ValueError(f"Put the table's number first, as in 1 {text}")
    return usual or used[0], text


def _changes_typed(view: View, text: str) -> Reading:
    """Raises ValueError with advice."""
    if view.is_store:
        raise ValueError("A JSON store is read by its own field names. Correct it in the file.")
    name, _, value = (part.strip() for part in text.rpartition("="))
    find = header_finder(view)

    def column(typed: str) -> str:
        if header := find(typed.strip()) or find(f"@{typed.strip()}"):
            return header
        raise ValueError(f"There is no column {typed.strip()!r}. {did_you_mean(typed, view.table.header[:50])}")

    subject, _, word = (part.strip() for part in name.partition(":"))
    name = name.lower().replace(" ", "_").replace("-", "_")
    entry: dict[str, object]
    if word:
        subject = view.header(subject) if view.has(subject) and not find(subject) else subject
        entry = {"series": {word: value}} if subject == "series" else {"words": {column(subject): {word: value}}}
    elif name in ("total", "line_total") and value.count("*") == 1 and not find(value):
        quantity, price = map(column, value.split("*"))
        entry = {"columns": {"quantity": quantity, "unit_price": price, "line_total": LINE_AMOUNT}}
    elif name == "requires":
        entry = {name: list(map(column, value.split("+")))}
    elif name in Reading.__struct_fields__ and not (name in FIELDS and (not value or find(value) or len(value) < 3)):
        entry = {name: int(value) if value.isdecimal() else {"true": True, "false": False}.get(value, value)}
    else:
        entry = {
            "columns": {name: [column(value)] if find(value) else list(map(column, filter(None, value.split("+"))))}
        }
    changes = from_entry({"role": "bank"} | entry if view.role == "bank" else entry)
    return changes if "role" in entry else replace(changes, role="")
