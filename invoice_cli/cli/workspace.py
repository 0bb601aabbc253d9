"""The user's settings and books, kept at hand and read again when the books or the day change."""

import gc
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from invoice_cli.cli import book_settings
from invoice_cli.cli.letter_settings import read_letterhead
from invoice_cli.cli.settings import Settings
from invoice_cli.reading import load
from invoice_cli.render import terminal
from invoice_cli.tools.books import OpenBooks

SAMPLE_NOTICE = "The sample invoices are answering. Name your own file with --data."


class Workspace:
    def __init__(self, flags: Mapping[str, Any]) -> None:
        self.settings = Settings(flags)
        terminal.hide(self.settings.keys())
        self.source = book_settings.source(self.settings)
        self.settings_file = book_settings.settings_file(self.settings)
        self.is_sample = self.source.is_sample
        self.data_name = self.source.name
        self._books: OpenBooks | None = None
        self._stamp: object = None

    def today(self) -> date:
        return book_settings.today(self.settings)

    def books(self, *, spinner: bool = True) -> OpenBooks:
        """As a model may see them. The same object for as long as its results hold."""
        self.source = book_settings.source(self.settings)  # invoice.toml may have changed too
        today, stamp = self.today(), (self.source, self.source.stamp())
        if self._books is None or stamp != self._stamp:
            self._books = None  # books that have gone bad must not leave their old figures answering
            self._books, self._stamp = self._open(today, spinner=spinner), stamp
        elif self._books.today != today:
            self._books = replace(self._books, today=today)
        return self._books

    def books_for_user(self, *, rows: int | None = None, statements: list[str] | None = None) -> OpenBooks:
        """With nothing withheld, and with what the bank's statements show to be paid."""
        books = replace(self.books(), for_model=False, default_rows=rows)
        if statements:
            from invoice_cli.cli.bank import deposits_seen

            books.at_bank = deposits_seen(statements, self)
        return books

    def _open(self, today: date, *, spinner: bool) -> OpenBooks:
        letterhead = read_letterhead(self.settings_file)
        with terminal.spinner("Reading the books", shown=spinner and self.source.is_slow):
            ledger = load(self.source)
        if self.is_sample:
            terminal.warn(SAMPLE_NOTICE)
        for warning in ledger.reading.warnings:
            terminal.warn(warning)
        return OpenBooks(ledger, today, for_model=True, letterhead=letterhead.for_customers_of(ledger))


def collect_garbage_from_now_on() -> None:
    """For commands that live long. What is loaded by now stays, so the collector need not visit it."""
    gc.freeze()
    gc.enable()
