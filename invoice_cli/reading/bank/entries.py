"""What every statement format needs to make an entry."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from invoice_cli.errors import DataError
from invoice_cli.ledger.deposits import speaks_of_a_return
from invoice_cli.ledger.money import minor_digits
from invoice_cli.reading.cells.amounts import to_units
from invoice_cli.reading.formats.table import CellError
from invoice_cli.text import excerpt, words

EXPORT_AGAIN = "Export it again."
# On money out these mean a bounce. On money in, a customer is settling what was unpaid.
_UNPAID = frozenset({"unpaid", "impagado", "impagada", "impaye", "insoluto"})
_PLACEHOLDERS = frozenset({"", "NONREF", "NOTPROVIDED", "NOT PROVIDED", "NOREF"})


def units(amount: Decimal, currency: str | None) -> int:
    try:
        return to_units(amount, minor_digits(currency))
    except CellError as error:
        raise DataError(f"the amount {excerpt(str(amount))} {error}.", EXPORT_AGAIN) from None


def joined(texts: Iterable[str | None]) -> str:
    """Each text once, on one line, kept apart so that no two run into one number."""
    kept: dict[str, None] = {}  # an ordered set
    for text in texts:
        tidied = " ".join(text.split()) if text else ""
        if tidied.upper() not in _PLACEHOLDERS:
            kept[tidied] = None
    return "; ".join(kept)


def is_called_a_return(kind: str, texts: Iterable[str], *, is_money_in: bool) -> bool:
    """`kind` is the bank's own word for the entry.

    A customer may well pay for a "tax return", so on money in any other text has to open with the word.
    """
    if kind and speaks_of_a_return(words(kind)):
        return True
    if is_money_in:
        return any(_is_return_word(text.partition(" ")[0]) for text in texts)
    all_words = [words(text) for text in (kind, *texts)]
    return any(speaks_of_a_return(some) or not _UNPAID.isdisjoint(some) for some in all_words)


@cache
def _is_return_word(first: str) -> bool:
    return speaks_of_a_return(words(first)[:1])
