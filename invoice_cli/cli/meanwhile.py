"""Work that the first request does not need, done while the model is thinking."""

from collections.abc import Callable
from importlib import import_module
from threading import Event

from invoice_cli import language
from invoice_cli.cli.workspace import Workspace
from invoice_cli.language.lexicon import lexicon_of
from invoice_cli.providers import Conversation
from invoice_cli.providers.background import in_background
from invoice_cli.render import terminal
from invoice_cli.tools.books import OpenBooks

# Python runs one thread at a time, so this work would hold the request up if it began before that had left.
_HEAD_START_SECONDS = 0.06


def prepare_meanwhile(
    workspace: Workspace, conversation: Conversation, question: str, books: OpenBooks | None
) -> Callable[[], OpenBooks]:
    """Reads the books, unless they are given, and loads what prints the answer. Returns a way to wait for the books."""
    is_wanted = Event()

    def work() -> OpenBooks:
        is_wanted.wait(_HEAD_START_SECONDS)
        opened = books or workspace.books()
        opened.positions()
        language.load(lexicon_of(question).code).date(opened.today)
        import_module("invoice_cli.answers.compose")
        terminal.console()
        conversation.prepare_for_reply()
        return opened

    def wait() -> OpenBooks:
        is_wanted.set()
        with terminal.spinner("Reading the books", shown=not prepared.done()):
            return prepared.result()

    prepared = in_background(work)
    return (lambda: books) if books else wait
