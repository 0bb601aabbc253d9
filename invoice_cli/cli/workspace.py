"""The user's settings, books, log and statements, kept at hand and read again when they or the day change."""

import gc
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, cached_property, partial
from pathlib import Path
from threading import current_thread, main_thread
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from invoice_cli.cli import book_settings
from invoice_cli.cli.letter_settings import read_letterhead
from invoice_cli.cli.settings import Settings
from invoice_cli.language.letterhead import Letterhead
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.history import History
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading import load
from invoice_cli.reading.source import file_stamp
from invoice_cli.render import terminal
from invoice_cli.tools.books import OpenBooks

if TYPE_CHECKING:
    from invoice_cli.log.database import Log
    from invoice_cli.log.recall import Recall
    from invoice_cli.log.review import Review

T = TypeVar("T")
LOG_FILE = "invoice.db"
_STALE_STATEMENT = timedelta(10)
_SLOW_BYTES = 300_000
SAMPLE_NOTICE = "The sample invoices are answering. Name your own file with --data."


class _Latest(Generic[T]):
    """A value that is made again once its stamp changes. If that fails, the old one no longer answers."""

    stamp: object = None

    def get(self, stamp: object, make: Callable[[], T]) -> T:
        if stamp != self.stamp:
            self.stamp = None
            self._value, self.stamp = make(), stamp
        return self._value


class Workspace:
    def __init__(self, flags: Mapping[str, Any], statements: list[str] | None = None) -> None:
        """Statements that are named take the place of `bank` in invoice.toml."""
        self.settings = Settings(flags)
        terminal.hide(self.settings.keys())
        self.source = book_settings.source(self.settings)
        self.settings_file = book_settings.settings_file(self.settings)
        self.is_sample = self.source.is_sample
        self.data_name = self.source.name
        self.log_path = (self.settings_file.parent if self.settings_file else Path()) / LOG_FILE
        self._named_statements = list(map(Path, statements or ()))
        self._written = _Latest[tuple[Ledger, Letterhead]]()
        self._opened = _Latest[tuple[OpenBooks, OpenBooks]]()
        self._deposits = _Latest[list[BankEntry]]()

    @property
    def has_log(self) -> bool:
        return os.path.lexists(self.log_path)

    @cached_property
    def log(self) -> "Log":
        from invoice_cli.log.database import Log

        return Log(self.log_path)

    @property
    def has_bank(self) -> bool:
        """Whether invoice.toml says where the statements go."""
        return bool(self.source.bank)

    def today(self) -> date:
        return book_settings.today(self.settings)

    def books(self) -> OpenBooks:
        """As a model may see them, with the log laid over them. The same object for as long as its results hold."""
        return self._for_model_and_user()[0]

    def books_for_user(self, *, rows: int | None = None) -> OpenBooks:
        """With nothing withheld."""
        books = self._for_model_and_user()[1]
        return replace(books, default_rows=rows) if rows else books

    def ledger(self) -> Ledger:
        """What the books themselves say."""
        return self._as_written()[0]

    def review(self, anew: Collection[str] = (), recall: "Recall | None" = None) -> "Review":
        """The statements against the books and the log, as they stand now."""
        from invoice_cli.cli.bank import read_bank
        from invoice_cli.log.review import Review

        ledger, files = self.ledger(), self._statement_files()
        size = sum(file.stat().st_size for file in files if os.path.lexists(file) and file.is_file())
        with terminal.spinner("Matching the bank's deposits", shown=self.source.is_slow or size > _SLOW_BYTES):
            read = partial(read_bank, files, self.settings, self.source, ledger)
            entries = self._deposits.get((self.source, _stamp(files)), read)
            return Review(entries, ledger, self.log, self.today(), anew, recall)

    def _statement_files(self) -> list[Path]:
        return self._named_statements or self.source.statements()

    def _for_model_and_user(self) -> tuple[OpenBooks, OpenBooks]:
        written, today = self._as_written(), self.today()
        stamp = (self._written.stamp, today, _stamp([self.log_path, *self._statement_files()]))
        return self._opened.get(stamp, partial(self._open, *written, today))

    def _open(self, ledger: Ledger, letterhead: Letterhead, today: date) -> tuple[OpenBooks, OpenBooks]:
        recall = None
        if self.has_log:
            from invoice_cli.log.recall import Recall

            recall = Recall(ledger, self.log, today)
            ledger = recall.ledger()
        books = OpenBooks(ledger, today, letterhead=letterhead, recall=cache(partial(self._history, recall)))
        return replace(books, for_model=True), books

    def _history(self, recall: "Recall | None") -> History:
        history, last_day = recall.history() if recall else History(), None
        if self._statement_files():
            review = self.review(recall=recall)
            review.add_to(history)
            last_day = review.last_day
        if self.has_bank and not self._named_statements and self.today() - (last_day or date.min) > _STALE_STATEMENT:
            seen = (
                f"The bank's statements end on {last_day}" if last_day else "`bank` in invoice.toml finds no statement"
            )
            terminal.warn(f"{seen}. Download the latest, or someone who has paid may be chased.")
        return history

    def _as_written(self) -> tuple[Ledger, Letterhead]:
        self.source = book_settings.source(self.settings)  # invoice.toml may have changed too
        stamp = self.source, self.source.stamp(), self.settings_file and file_stamp(self.settings_file)
        return self._written.get(stamp, self._load)

    def _load(self) -> tuple[Ledger, Letterhead]:
        letterhead = read_letterhead(self.settings_file)
        is_awaited = current_thread() is main_thread()  # which otherwise has a spinner of its own
        with terminal.spinner("Reading the books", shown=is_awaited and self.source.is_slow):
            ledger = load(self.source)
        for warning in [SAMPLE_NOTICE] * self.is_sample + ledger.reading.warnings:
            terminal.warn(warning)
        return ledger, letterhead.for_customers_of(ledger)


def _stamp(paths: list[Path]) -> list[object]:
    return list(map(file_stamp, paths))


def collect_garbage_from_now_on() -> None:
    """For commands that live long. What is loaded by now stays, so the collector need not visit it."""
    gc.freeze()
    gc.enable()
