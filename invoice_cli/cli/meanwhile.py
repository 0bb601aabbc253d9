"""Work that the first request does not need, done while the model is thinking."""

from concurrent.futures import Future
from threading import Event, Thread

from invoice_cli import language
from invoice_cli.cli.workspace import Workspace
from invoice_cli.language.vocabulary import vocabulary_of
from invoice_cli.render import terminal
from invoice_cli.tools.books import OpenBooks

# Python runs one thread at a time, so this work would hold the request up if it began before that had left.
_HEAD_START_SECONDS = 0.06


class Meanwhile:
    def __init__(self, workspace: Workspace, question: str, books: OpenBooks | None) -> None:
        self._workspace, self._question = workspace, question
        self._books: Future[OpenBooks] = Future()
        self._is_wanted = Event()
        if books is not None:
            self._books.set_result(books)

    def start(self) -> None:
        Thread(target=self._work, daemon=True).start()

    def books(self) -> OpenBooks:
        if not self._books.done():
            self._is_wanted.set()
        return self._books.result()

    def _work(self) -> None:
        self._is_wanted.wait(_HEAD_START_SECONDS)
        if not self._books.done():
            try:
                books = self._workspace.books(spinner=False)
                books.positions()
                self._books.set_result(books)
            except BaseException as error:
                self._books.set_exception(error)
        language.load(vocabulary_of(self._question).code).date(self._workspace.today())
        terminal.console()
