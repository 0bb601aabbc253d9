"""Which PDF in a folder is a copy of which invoice. One whose name is not wholly understood is nobody's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from itertools import combinations
from pathlib import Path

from invoice_cli.errors import UsageError
from invoice_cli.ledger.identity import LEGAL_FORMS, NUMBER_PART
from invoice_cli.ledger.records import Invoice, Ledger
from invoice_cli.ledger.totals import grouped
from invoice_cli.notation import month_named
from invoice_cli.text import fold

LETTER_MEGABYTES = 10  # encoding adds a third, and most mail servers refuse a message of over 20
_USUAL_WORDS = """
    invoice inv factura fra facture rechnung re fattura ft fatura no nr n number copy copia copie kopie from
""".split()
_FOLDER_WORDS = "invoices facturas factures rechnungen fatture faturas sales pdf sent paid unpaid".split()
_Words = tuple[str, ...]


def _parts(text: str) -> _Words:
    return tuple(NUMBER_PART.findall(fold(text)))


class InvoiceCopies:
    def __init__(self, folder: Path, ledger: Ledger, sender: str) -> None:
        self._folder, self._sender, self._number_of = folder, sender, ledger.identities.written_number
        self._numbered = grouped(ledger.invoices, lambda invoice: _parts(self._number_of(invoice)))
        self._files: dict[str, list[Path]] = defaultdict(list)
        self._passed_over: dict[str, list[str]] = defaultdict(list)
        for path in sorted(_pdfs_in(folder)):
            self._assign(path.relative_to(folder))

    def for_letter(self, invoices: list[Invoice]) -> tuple[dict[str, tuple[str, bytes]], dict[str, str]]:
        """By invoice number: the name and content of each copy, and why each of the rest has none."""
        copies, missing, room = {}, {}, LETTER_MEGABYTES * 10**6
        for number in (invoice.invoice_number for invoice in invoices):
            paths = self._files[number]
            try:
                if any(path.stat().st_size > room for path in paths):
                    missing[number] = f"a letter's copies may have {LETTER_MEGABYTES} MB in all"
                elif len(contents := {path.read_bytes() for path in paths} - {b""}) == 1:
                    copies[number] = (paths[-1].name, contents.pop())
                    room -= len(copies[number][1])
                else:
                    missing[number] = "several files differ" if contents else "no PDF is named for that invoice alone"
            except OSError:
                missing[number] = "the file cannot be read"
        return copies, missing

    def passed_over(self, numbers: Iterable[str]) -> list[str]:
        """Files that have one of these numbers in their name, and something that is not understood."""
        return [name for number in numbers for name in self._passed_over[number]]

    def _assign(self, path: Path) -> None:
        """To the invoice whose number explains the whole path, unless that number is part of a longer one."""
        folders = _parts(str(path.parent))
        words = folders + _parts(re.sub(r" \(\d\)$", "", path.stem))  # (1) is a browser's mark on a second download
        spans = [(start, end) for start, end in combinations(range(len(words) + 1), 2) if end > len(folders)]
        spans = [(start, end) for start, end in spans if words[start:end] in self._numbered]
        fits = []
        for start, end in spans:
            is_whole = start >= len(folders) and sum(first <= start and end <= last for first, last in spans) == 1
            for invoice in self._numbered[words[start:end]]:
                self._passed_over[invoice.invoice_number].append(str(path))
                if is_whole and self._explains(invoice, folders, words[len(folders) : start], words[end:]):
                    fits.append(invoice.invoice_number)
        if len(fits) == 1:
            self._files[fits[0]].append(self._folder / path)
            self._passed_over[fits[0]].pop()

    def _explains(self, invoice: Invoice, folders: _Words, before: _Words, after: _Words) -> bool:
        """Only a word for invoice, its customer, the firm and its date may stand beside the number."""
        names, day = [_parts(invoice.customer or ""), _parts(self._sender)], invoice.issue_date
        phrases = ["sales invoice", "tax invoice", *map(" ".join, names)]
        phrases += [f"{day:{form}}" for form in ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%Y%m%d")] if day else []
        own = (word for name in (*names, LEGAL_FORMS) for word in name if len(word) > 2 and not word.isdigit())
        known = {*_USUAL_WORDS, *own}
        filed_under = {*_FOLDER_WORDS, *((str(day.year), str(day.month), f"{day:%m}") if day else ())}
        if day and not _blurs_into_a_day(_parts(self._number_of(invoice)), after):
            for word in {*folders, *before, *after} - known - filed_under:
                if month_named(word) == day.month:
                    filed_under.add(word)
                    phrases += _dates_in_words(day, word)
        for words in (before, after, [word for word in folders if word not in filed_under]):
            rest = f" {' '.join(words)} "
            for phrase in phrases:
                rest = rest.replace(f" {phrase} ", " ")
            if not known.issuperset(rest.split()):
                return False
        return True


def _blurs_into_a_day(number: _Words, after: _Words) -> bool:
    """As in `May/12`, `Inv 12 May 2026` and `INV-12-3 May 2026`."""
    if after and after[0].isdigit():
        return True
    return len(number[-1]) <= 2 and (len(number) == 1 or bool(after and month_named(after[0])))


def _dates_in_words(day: date, month: str) -> list[str]:
    """Longest first."""
    days, year = (str(day.day), f"{day:%d}"), day.year
    return [*(f"{one} {month} {year}" for one in days), *(f"{month} {one} {year}" for one in days), f"{month} {year}"]


def _pdfs_in(folder: Path) -> list[Path]:
    try:
        next(folder.iterdir(), None)
        return [path for path in folder.rglob("*.[pP][dD][fF]") if path.is_file() and not path.name.startswith(".")]
    except (OSError, ValueError) as error:
        cause = f"The folder of invoice copies, {folder}, cannot be read: {getattr(error, 'strerror', error)}."
        raise UsageError(cause, "Correct `attachments` under [letters] in invoice.toml.") from None
