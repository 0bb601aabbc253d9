"""Six languages. Phrases are data, a file a language; Babel knows how numbers and dates are written."""

from functools import cache
from typing import TYPE_CHECKING, Literal, get_args

from invoice_cli.text import words

if TYPE_CHECKING:
    from invoice_cli.language.formats import Language

Code = Literal["en", "es", "fr", "de", "pt", "it"]
CODES: tuple[str, ...] = get_args(Code)
_NAMES = {
    "en": "english ingles anglais englisch inglese",
    "es": "spanish espanol castellano espagnol spanisch espanhol spagnolo",
    "fr": "french francais frances franzosisch francese",
    "de": "german deutsch aleman allemand alemao tedesco",
    "pt": "portuguese portugues portugais portugiesisch portoghese",
    "it": "italian italiano italien italienisch",
}


@cache
def load(code: str) -> "Language":
    from invoice_cli.language.formats import Language  # JSON and CSV never wait for Babel

    return Language(code)


def named(text: str | None) -> str | None:
    """The code for `fr`, `fr_BE`, `French` or `français`."""
    first = next(iter(words(text or "")), "")
    return next((code for code, names in _NAMES.items() if first == code or first in names.split()), None)
