"""One run of `invoice setup`: what the user has said so far, and the books as that has them read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from invoice_cli.cli.setup.settings_writer import Contents, save_settings
from invoice_cli.errors import DataError, InternalError
from invoice_cli.ledger.money import Money
from invoice_cli.reading.cells import is_blank
from invoice_cli.reading.choices import Choices, fits
from invoice_cli.reading.doubts import Choice, Doubt
from invoice_cli.reading.downloads import unnumbered
from invoice_cli.reading.entries import entries_for, entry_names
from invoice_cli.reading.fields import SUMMED_FIELDS
from invoice_cli.reading.formats import read_bytes
from invoice_cli.reading.locate import reading_for
from invoice_cli.reading.propose.kinds import MOST_CODES
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import TABLE_ANSWERS, Reading
from invoice_cli.reading.settings_file import Saved
from invoice_cli.reading.source import Source, statement_files
from invoice_cli.reading.study import parts_of, study_books
from invoice_cli.reading.view import MADE_HEADERS, View, file_pattern, table_name
from invoice_cli.reading.words import key
from invoice_cli.render import terminal

_LONGEST_CODE = 3  # a word this short may mean something else in another column


class Sitting:
    def __init__(self, source: Source, file: Path, saved: Saved, bank_columns: Mapping[str, str]) -> None:
        self.source, self.file, self.saved = replace(source, is_format_1=False), file, saved
        self.bank, self.letters = list(saved.bank), dict[str, str]()
        self.is_models = False  # the reading started from a model's, so none of it is kept until it is confirmed
        self.models_questions: list[str] = []  # which only a person can answer
        self._earlier: list[Source] = []  # each state that it has been read in
        self._asked: set[str] = set()
        self._bank_columns = bank_columns
        self._keeps_format_1 = source.is_format_1
        self.open_file = cache(lambda path: parts_of(path, source))
        self.read()

    def read(self) -> None:
        if self.source not in self._earlier[-1:]:
            self._earlier.append(self.source)
        with terminal.spinner("Reading the books", shown=self.source.is_slow):
            self.study = study_books(self.source, self.open_file)
            self.views = [view for view in self.study.views if not view.is_split_off]
            self.doubts = self.study.doubts
        self._bank_read = list(self.bank)
        if self.bank:
            self._read_statements()

    def _read_statements(self) -> None:
        from invoice_cli.reading.bank import study_statements

        files, books = replace(self.source, bank=tuple(self.bank)).statements(), self.study.ledger
        study = self._statements = study_statements(files, self.source, books, self._bank_columns)
        read = {table_name(view.table) for view in study.views}
        self.views = [view for view in self.views if table_name(view.table) not in read] + study.views
        self.doubts = [*self.doubts, *study.doubts]

    def deposits(self) -> list[Money]:
        """Those of the statements, once no doubt is left."""
        entries = self._statements.entries() if self._bank_read else []
        return [Money(entry.amount, entry.currency) for entry in entries if entry.amount > 0]

    def is_first_asking(self, subject: str) -> bool:
        is_first = subject not in self._asked
        self._asked.add(subject)
        return is_first

    def ask_again(self, subject: str) -> None:
        self._asked.discard(subject)

    def view_of(self, doubt: Doubt) -> View | None:
        name = table_name(doubt.table)
        return next((view for view in self.views if table_name(view.table) == name), None)

    def choose(self, doubt: Doubt, choice: Choice) -> None:
        """What is about one table's columns is kept with that table. The rest holds for all the books."""
        view = self.view_of(doubt)
        changes = view and _as_changes(view, doubt, choice)
        if view and changes and not view.is_store:
            # A column that is passed over in one table is passed over in the others that do not use it.
            is_shared = (doubt.kind, choice.name) == ("telling-column", "ignore")
            others = [other for other in self.views if is_shared and other.role == view.role and not other.is_saved]
            also = [other for other in others if any(c.header == choice.value for c in other.unnamed_columns())]
            self.change(view, changes, also)
            return
        self.set_option(choice.option, choice.value, choice.name)

    def set_option(self, option: str, value: str, name: str | None = None) -> None:
        """Raises ValueError with advice."""
        choices, flags = (one.with_option(option, value, name) for one in (self.source.choices, self.source.flags))
        self.source = replace(self.source, choices=choices, flags=flags)
        self.read()

    def change(self, view: View, changes: Reading, also: Sequence[View] = ()) -> int:
        """Tables with the same columns and role change together, unless it is the role that changes. Counts them."""
        is_of_one = bool(changes.role) or changes.says_where
        names = dict(zip(self.views, entry_names(self.views), strict=True))
        pattern = next(name for other, name in names.items() if table_name(other.table) == table_name(view.table))
        alike = {
            name: other
            for other, name in names.items()
            if name == pattern
            or other in also
            or (not is_of_one and other.role == view.role and _own_headers(other) == _own_headers(view))
        }
        self.set_drafts([self._draft_for(other, changes) for other in alike.values()], list(alike))
        self._forget_answers_about(changes)
        if changes.says_where:
            self.forget_reading(view)
        self.read()
        return sum(name in alike for name in names.values())

    def _forget_answers_about(self, changes: Reading) -> None:
        """They would outrank the change."""
        words = {key(word) for own in changes.words.values() for word in own}
        series = {f"series:{letters}" for letters in changes.series}
        flags, choices = self.source.flags, self.source.choices
        flags = replace(flags, statuses={word: said for word, said in flags.statuses.items() if key(word) not in words})
        choices = replace(choices, answers={name: said for name, said in choices.answers.items() if name not in series})
        self.source = replace(self.source, flags=flags, choices=choices)

    def keep_only(self, kept: Sequence[View]) -> None:
        names = dict(zip(self.views, entry_names(self.views), strict=True))
        wanted = {names[view] for view in kept}  # a pattern that fits one of these cannot stand for another
        others = {
            table_name(view.table) if name in wanted else name: view
            for view, name in names.items()
            if view not in kept and view.role != "bank"
        }
        self.set_drafts([self._draft_for(view, Reading(role="ignore")) for view in others.values()], list(others))
        self.read()

    def _draft_for(self, view: View, changes: Reading) -> Reading:
        """A bank's fields and words are not those of the books, so a change between the two starts afresh."""
        draft, role = reading_for(view.table, self.source.drafts) or Reading(), changes.role or view.role
        if (role == "bank") != (draft.role == "bank"):
            draft = replace(draft, role=role if role == "bank" else "", columns={}, words={})
        return draft.with_changes(changes)

    def set_drafts(self, drafts: Sequence[Reading], names: Sequence[str]) -> None:
        named = [replace(draft, name=name, draft=True) for draft, name in zip(drafts, names, strict=True)]
        self.source = replace(self.source, drafts=(*named, *(d for d in self.source.drafts if d.name not in names)))

    def start_from(self, readings: Sequence[Reading], names: Sequence[str]) -> None:
        """A model's readings take the place of any saved ones."""
        kept = tuple(saved for saved in self.source.readings if saved.role == "bank")
        self.source, self.is_models = replace(self.source, readings=kept), True
        self.set_drafts(readings, names)
        self.read()

    def forget_reading(self, view: View) -> None:
        """So that it is proposed anew."""
        saved = reading_for(view.table, self.source.readings)
        self.source = replace(self.source, readings=tuple(r for r in self.source.readings if r is not saved))

    def add_statement(self, path: Path) -> None:
        """By a pattern that next month's will fit, unless a file of the books does too."""
        books = [Path(view.table.file).name for view in self.views if view.role != "bank"]

        def is_safe(pattern: str) -> bool:
            return path.is_file() and "[" not in str(path) and not any(fits(name, pattern) for name in books)

        if path not in (*self.bank, *statement_files(self.bank)):
            own, plain = file_pattern(path.name), file_pattern(unnumbered(path).name)
            added = [path.with_name(own) if is_safe(own) else path]
            # The next download may have no number. A file that has that name now may be anything.
            if plain != own and is_safe(plain) and not path.with_name(plain).exists():
                added.append(path.with_name(plain))
            self.bank += added
            named = " and ".join(map(str, added))
            terminal.write(f"{named} will be saved in `bank`, for `chase`, `remind` and `match` to read.")
            terminal.write("If later downloads will not fit that, give --bank a folder that holds only statements.")

    def possible_statements(self) -> list[View]:
        """Tables in doubt whose money goes both ways, unless they are plainly the firm's only list of invoices."""
        from invoice_cli.reading.bank.mapping import is_statement_table

        kinds = {(table_name(doubt.table), doubt.kind) for doubt in self.doubts}
        in_doubt = [view for view in self.views if any(name == table_name(view.table) for name, _ in kinds)]
        found = [view for view in in_doubt if view.role != "bank" and is_statement_table(view.whole or view.table)]
        has_other_books = any(view.role == "invoices" and view not in found for view in self.views)
        is_added = bool(self.saved.paths) and set(self.saved.paths).isdisjoint(self.source.paths)
        return [view for view in found if has_other_books or is_added or (table_name(view.table), "role") in kinds]

    def move_statements(self) -> None:
        """A file that holds nothing but a statement goes from `data` to `bank`."""
        files = {view.table.file for view in self.study.views if view.role == "bank"}
        files -= {view.table.file for view in self.study.views if view.role not in ("bank", "ignore")}
        for path in map(Path, sorted(files)):
            self.add_statement(path)
        paths = tuple(path for path in self.source.paths if str(path) not in files) or self.saved.paths
        source = replace(self.source, paths=paths or self.source.paths, bank=tuple(self.bank))
        if source != self.source or self.bank != self._bank_read:
            self.source = source
            self.read()

    def undo(self) -> None:
        """Raises ValueError with advice."""
        if len(self._earlier) < 2:
            raise ValueError("There is nothing to undo.")
        self.source = self._earlier[-2]
        del self._earlier[-2:]
        self.read()

    def _entries(self) -> list[Reading]:
        return entries_for(self.views, Inquiry(self.source.choices, self.source.flags))

    def require_same_once_saved(self) -> None:
        """What the user confirms is the figures, so a reading that would not give them again is never saved."""
        later = replace(self.source, flags=Choices(), readings=tuple(self._entries()), drafts=())
        with terminal.spinner("Checking the reading", shown=self.source.is_slow):
            study = study_books(later, self.open_file)
        if study.doubts or study.ledger.invoices != self.study.ledger.invoices:
            raise InternalError(
                "Once saved, this reading would not give the figures shown, so it was not saved.", "Please report it."
            )

    def save(self, *, is_confirmed: bool, with_doubts: bool = True) -> None:
        entries = self._entries() if is_confirmed or self.is_models else []
        readings: list[Reading] | None = [*self.source.drafts, *self.source.readings]
        if is_confirmed:
            # One with a wider pattern, or for other books, stays for the files that it may yet fit.
            names = {name for view in self.views for name in (table_name(view.table), Path(view.table.file).name)}
            names.update(entry.name for entry in entries)
            readings = [*entries, *(r for r in self.saved.readings if not r.draft and r.name not in names)]
        elif self.is_models or self._keeps_format_1:
            readings = None
        contents = Contents(self.source.paths, self.bank, self.source.choices, readings, self.letters)
        contents.doubts, contents.unconfirmed = self.doubts * with_doubts, entries * (not is_confirmed)
        save_settings(self.file, contents)


def _own_headers(view: View) -> list[str]:
    return [header for header in view.table.header if header not in MADE_HEADERS]


def _as_changes(view: View, doubt: Doubt, choice: Choice) -> Reading | None:
    name, value = choice.name or "", choice.value
    if choice.option in ("column", "bank-column"):
        said = view.headers(name) if name in SUMMED_FIELDS and doubt.kind == "telling-column" else []
        return Reading(columns={name: (*said, value) if value else ()})
    if choice.option == "status" and len(name) <= _LONGEST_CODE:
        return Reading(words={doubt.header: {name: (value,)}})
    if name.startswith("bank-word:") and doubt.header:
        return Reading(words={doubt.header: {name.removeprefix("bank-word:").replace("(blank)", ""): (value,)}})
    if doubt.kind == "statement-gap":
        return None  # what one month's statement lacks says nothing of the next
    kind, _, subject = name.partition(":")
    if kind == "table" and view.table.columns:
        return Reading(role=value)
    if kind == "words" and len(unknown := _unknown_words(view, subject)) <= MOST_CODES:
        return Reading(words={subject: dict.fromkeys(unknown, (value,))})  # so that a new one is asked about
    if (
        choice.option == "answer"
        and kind in TABLE_ANSWERS
        and kind != "repeats"
        and fits(table_name(view.table), subject)
    ):
        return replace(Reading(), **{TABLE_ANSWERS[kind]: value})
    return None


def _unknown_words(view: View, header: str) -> list[str]:
    return [
        str(cell) for cell in view.table.column(header).values if cell not in view.words[header] and not is_blank(cell)
    ]


def is_bank_format(path: Path) -> bool:
    """Whether it is in a format that only banks use."""
    from invoice_cli.reading.bank import is_statement

    with suppress(DataError):
        return (
            path.is_file() and path.suffix.lower() not in (".csv", ".json", ".xlsx") and is_statement(read_bytes(path))
        )
    return False
