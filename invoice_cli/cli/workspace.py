"""The user's settings and file, kept at hand and read again when the file or the day changes."""

import gc
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from invoice_cli.cli import book_settings
from invoice_cli.cli.settings import Settings
from invoice_cli.ledger.records import Ledger
from invoice_cli.reading import load
from invoice_cli.render import terminal
from invoice_cli.tools import books_for_model
from invoice_cli.tools.base import Books

SAMPLE_NOTICE = "The sample invoices are answering. Name your own file with --data."


class Workspace:
    def __init__(self, flags: Mapping[str, Any], open_books: Callable[[Ledger, date], Books] = books_for_model):
        self.settings = Settings(flags)
        terminal.hide(self.settings.keys())
        self.source = book_settings.source(self.settings)
        self.settings_file = book_settings.settings_file(self.settings)
        self.is_sample = self.source.is_sample
        self.data_name = self.source.name
        self._open_books = open_books
        self._books: Books | None = None
        self._stamp: object = None

    def books(self) -> Books:
        """The same object for as long as its results hold."""
        self.source = book_settings.source(self.settings)  # invoice.toml may have changed too
        today, stamp = book_settings.today(self.settings), (self.source, self.source.stamp())
        if self._books is None or stamp != self._stamp:
            self._books = None  # a file that has gone bad must not leave its old figures answering
            self._books, self._stamp = self._open_books(self._load(), today), stamp
        elif self._books.today != today:
            self._books = self._open_books(self._books.ledger, today)
        return self._books

    def _load(self) -> Ledger:
        with terminal.spinner("Reading the books", shown=self.source.is_slow):
            ledger = load(self.source)
        if self.is_sample:
            terminal.warn(SAMPLE_NOTICE)
        for warning in ledger.reading.warnings:
            terminal.warn(warning)
        return ledger


def collect_garbage_from_now_on() -> None:
    """For commands that live long. What is loaded by now stays, so the collector need not visit it."""
    gc.freeze()
    gc.enable()
