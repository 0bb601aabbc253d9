"""Ways of writing one customer: with or without capitals, accents, punctuation or a legal form."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from invoice_cli.text import fold

# Each group is one form. Acme Ltd and Acme GmbH are two companies.
_LEGAL_FORMS = """ltd limited|inc incorporated|corp corporation|co company|llc|llp|plc|pty ptyltd|pvtltd privatelimited|
coltd|sa sau|sl slu sociedadlimitada|slp|sadecv|sas sasu|sarl|eurl|sac|srl|spa|snc|gmbh|gmbhcokg gmbhandcokg|ag|kg|ug|
gbr|ohg|bv|nv|vof|lda|ltda|eireli|ab|oy|aps"""
_FORM_OF = {name: group.split()[0] for group in _LEGAL_FORMS.split("|") for name in group.split()}
_LONGEST_FORM = 6  # words, as in S. A. de C. V.
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\0–—“”«»·]+")  # marks that are part of a script, as in Hindi or Thai, stay
_APOSTROPHE = re.compile("['’´`]")
_NEEDLESS_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # Unit 1-2 is not Unit 12


def is_legal_form(text: str) -> bool:
    return "".join(_words(text)) in _FORM_OF


def _words(name: str) -> list[str]:
    return _WORD.findall(_APOSTROPHE.sub("", fold(name)).replace("&", " and "))


@lru_cache(maxsize=2**16)
def split_name(name: str) -> tuple[str, str | None]:
    """The name for comparing, and its legal form."""
    parts = _words(name)
    form = None
    for length in range(min(_LONGEST_FORM, len(parts) - 1), 0, -1):
        if form := _FORM_OF.get("".join(parts[-length:])):
            parts = parts[:-length]
            break
    return _NEEDLESS_SPACE.sub("", " ".join(parts)) or name.strip(), form


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each name that is another spelling of a customer, the fullest one."""
    by_name: dict[str, dict[str | None, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in names:
        bare, form = split_name(name)
        by_name[bare][form].append(name)
    usual: dict[str, str] = {}
    for by_form in by_name.values():
        if len(by_form) == 2 and None in by_form:
            without_form = by_form.pop(None)
            next(iter(by_form.values())).extend(without_form)
        for same in by_form.values():
            best = _tidy(max(sorted(same), key=_fullness))
            usual |= {name: best for name in same if name != best}
    return usual


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\0", "").split())


def _fullness(name: str) -> tuple[bool, bool, int]:
    return not (name.isupper() or name.islower()), not name.isascii(), len(_tidy(name))
