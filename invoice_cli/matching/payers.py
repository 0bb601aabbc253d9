"""Which customer a bank's way of writing a name stands for."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct

from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.ledger.identity import LEGAL_FORMS
from invoice_cli.matching.reference_words import ABBREVIATIONS, BANK_WORDS, NAME_FILLERS, PROCESSORS
from invoice_cli.text import fold, words

_LONGEST = 300  # characters of a description that are searched for a name
_SHORTEST_CUT = 14  # letters; banks cut names at 16 characters or more
_SHORTEST_WITH_CUT_FORM, _SHORTEST_START = 12, 6
_SHORTEST_RARE_WORD, _MOST_SHARING_A_RARE_WORD = 4, 3
_OPENING = 5
_CROWD = 40  # a word that more customers share tells nothing
_DOTTED = re.compile(r"\b(?:[a-z]\. ?){1,3}[a-z]\b\.?|\bs [la]$")
_POSSESSIVE = re.compile(r"['’]s\b")
_LETTERS = str.maketrans({"ø": "o", "æ": "a", "œ": "o", "ł": "l", "đ": "d"})
_SPELLED_UMLAUT = re.compile("(?<=[aou])e")
_PROCESSORS = frozenset(_SPELLED_UMLAUT.sub("", name) for name in PROCESSORS)


class Payer(Struct, frozen=True):
    customers: tuple[str, ...] = ()
    is_sure: bool = False  # it is one customer's name, not just like it
    is_named: bool = True  # false where the statement holds only the bank's own words
    is_processor: bool = False


class _Name(Struct):
    words: list[str]  # as `_stem` gives them, without fillers and legal forms
    is_boundary: list[bool]  # for each word: a number, or one of the bank's own
    forms: dict[int, str]  # legal forms, by the number of words before each


_Spelling = tuple[str, _Name]  # a customer, and one way of writing it


class Payers:
    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        """Each way that the books write a customer, with that customer. Two may share a name."""
        self._by_letters: dict[str, list[_Spelling]] = defaultdict(list)
        self._by_opening: dict[str, list[_Spelling]] = defaultdict(list)
        for spelling, customer in spellings:
            name = _parse(spelling)
            self._by_letters["".join(name.words)].append((customer, name))
            for opening in set(map(_opening, name.words)):
                self._by_opening[opening].append((customer, name))
        self._sorted_letters = sorted(self._by_letters)
        self._known: dict[str, Payer] = {}

    def identify(self, party: str, reference: str) -> Payer:
        """Where someone else is named as the payer, a customer's name in the reference only suggests."""
        payer = self._in_text(party)
        if payer.customers:
            return payer
        in_reference = self._in_text(reference)
        if not payer.is_named:
            return in_reference
        return Payer(in_reference.customers, is_processor=payer.is_processor) if in_reference.is_sure else payer

    def written_out_in(self, text: str) -> set[str]:
        same, alike = self._written_out(_parse(text[:_LONGEST]))
        return same | alike

    def sharing_a_rare_word(self, text: str) -> list[str]:
        """Customers whose owner, trade name or short form this may be, as with PETRA KRAUSS for Metzgerei Krauß."""
        found: set[str] = set()
        for phrase in _phrases(_parse(text[:_LONGEST])):
            for word in phrase:
                customers = {customer for customer, name in self._sharing_a_word([word]) if _has_word(name, word)}
                if len(word) >= _SHORTEST_RARE_WORD and len(customers) <= _MOST_SHARING_A_RARE_WORD:
                    found |= customers
        return sorted(found)

    def opening_with_a_word_of(self, text: str, customers: list[str]) -> tuple[str, ...]:
        """Those of them whose name starts as a phrase in it does, as with BRENNAN KITCHEN JOB for Brennan Builders."""
        own = {phrase[0] for phrase in _phrases(_parse(text[:_LONGEST]))}
        return tuple(customer for customer in customers if own.intersection(_parse(customer).words[:1]))

    def _in_text(self, text: str) -> Payer:
        if text not in self._known:
            self._known[text] = self._search(_parse(text[:_LONGEST]))
        return self._known[text]

    def _search(self, text: _Name) -> Payer:
        same, alike = self._written_out(text)
        phrases = list(_phrases(text))
        if not same:
            for phrase in phrases:
                same |= self._reordered(phrase, text)
        if same:
            return Payer(tuple(sorted(same)), is_sure=len(same) == 1 and not alike)
        if not _PROCESSORS.isdisjoint(text.words):
            return Payer(is_processor=True)
        for phrase in phrases:
            alike |= self._resembling(phrase)
        return Payer(tuple(sorted(alike)), is_named=bool(phrases))

    def _written_out(self, text: _Name) -> tuple[set[str], set[str]]:
        """Customers whose whole name is in the text: those standing alone, and those that may be part of another."""
        same: set[str] = set()
        alike: set[str] = set()
        start = 0
        while start < len(text.words):
            stop, found = self._longest_name_at(start, text)
            agreeing = {customer for customer, name in found if _forms_agree(name, text.forms.get(stop))}
            if agreeing and _stands_alone(text, start, stop, found):
                same |= agreeing
            else:
                alike.update(customer for customer, _ in found)
            start = stop
        return same, alike

    def _longest_name_at(self, start: int, text: _Name) -> tuple[int, list[_Spelling]]:
        """Enough of a name's start counts too, since banks cut names short. That may fit several customers."""
        end, letters = start + 1, ""
        whole: list[_Spelling] = []
        cut: list[_Spelling] = []
        for stop in range(start + 1, len(text.words) + 1):
            letters += text.words[stop - 1]
            if not self._opens_a_name(letters):
                break
            if letters in self._by_letters:
                end, whole, cut = stop, self._by_letters[letters], []
            if len(letters) >= _SHORTEST_CUT and stop not in text.forms:
                end, cut = stop, self._starting_with(letters)
        return end, whole + cut

    def _opens_a_name(self, letters: str) -> bool:
        index = bisect_left(self._sorted_letters, letters)
        return index < len(self._sorted_letters) and self._sorted_letters[index].startswith(letters)

    def _reordered(self, phrase: list[str], text: _Name) -> set[str]:
        form = next(iter(text.forms.values()), None)
        same = [found for found in self._sharing_a_word(phrase) if sorted(found[1].words) == sorted(phrase)]
        return {customer for customer, name in same if _forms_agree(name, form)}

    def _resembling(self, phrase: list[str]) -> set[str]:
        """Also run together and cut short, as BLUESKY is for Blue Sky Media."""
        found = {customer for customer, name in self._sharing_a_word(phrase) if _resembles(phrase, name.words)}
        if len(letters := "".join(phrase)) >= _SHORTEST_START:
            found.update(customer for customer, _ in self._starting_with(letters))
        return found

    def _sharing_a_word(self, phrase: list[str]) -> Iterator[_Spelling]:
        for word in phrase:
            sharing = self._by_opening.get(_opening(word), ())
            if len(word) > 1 and len(sharing) <= _CROWD:
                yield from sharing

    def _starting_with(self, letters: str) -> list[_Spelling]:
        first = bisect_left(self._sorted_letters, letters)
        longer = [other for other in self._sorted_letters[first : first + _CROWD] if other.startswith(letters)]
        return [] if len(longer) == _CROWD else [found for other in longer for found in self._by_letters[other]]


def names_in(deposit: BankEntry, customer: str = "") -> set[frozenset[str]]:
    """What could be its payer's name: all such words, or the first two, since a reference may follow.

    Where it names this `customer`, the first two may be the bank's own. A card processor pays for anyone, and has none.
    """
    text = _parse((deposit.party or deposit.reference)[:_LONGEST])
    runs = [[word for word in phrase if len(word) > 1] for phrase in _phrases(text)]
    if not runs or not _PROCESSORS.isdisjoint(text.words):
        return set()
    is_named = not set(text.words).isdisjoint(_parse(customer).words[:1])
    whole = frozenset(word for run in runs for word in run)
    return {name for name in ([whole] if is_named else [whole, frozenset(runs[0][:2])]) if name}


def _parse(text: str) -> _Name:
    text = _POSSESSIVE.sub("s", fold(text).translate(_LETTERS))
    text = _DOTTED.sub(lambda found: re.sub("[. ]", "", found[0]) + " ", text)  # S.L. is SL
    name = _Name([], [], {})
    for word in words(text):
        if word in NAME_FILLERS:
            continue
        if word in LEGAL_FORMS and name.words:
            name.forms.setdefault(len(name.words), LEGAL_FORMS[word])
        else:
            name.words.append(_stem(word))
            name.is_boundary.append(word in BANK_WORDS or not word.isalpha())
    return name


@cache
def _stem(word: str) -> str:
    """Müller, Mueller and Muller are one name."""
    return _SPELLED_UMLAUT.sub("", ABBREVIATIONS.get(word, word))


def _opening(word: str) -> str:
    """Words are looked up by how they start, since banks cut them."""
    return word[:_OPENING] if word.isalpha() else word


def _has_word(name: _Name, word: str) -> bool:
    return any(own.startswith(word) for own in name.words)


def _phrases(text: _Name) -> Iterator[list[str]]:
    """The runs of words that could be a name."""
    phrase: list[str] = []
    for index, word in enumerate(text.words):
        if phrase and (text.is_boundary[index] or index in text.forms):
            yield phrase
            phrase = []
        if not text.is_boundary[index]:
            phrase.append(word)
    if phrase:
        yield phrase


def _stands_alone(text: _Name, start: int, stop: int, found: list[_Spelling]) -> bool:
    """ACME does in `transfer from ACME inv 12`, but not in `ACME LOGISTICS`."""
    if all(text.is_boundary[start:stop]) and stop - start < len(text.words):
        return False
    starts_cleanly = start == 0 or text.is_boundary[start - 1] or start in text.forms
    ends_cleanly = stop == len(text.words) or text.is_boundary[stop] or stop in text.forms
    return starts_cleanly and (ends_cleanly or _ends_in_a_cut_form(text, stop, found))


def _ends_in_a_cut_form(text: _Name, stop: int, found: list[_Spelling]) -> bool:
    """As `FIG AND THISTLE LT` does, for Fig & Thistle Ltd."""
    if stop != len(text.words) - 1 or len("".join(text.words)) < _SHORTEST_WITH_CUT_FORM:
        return False
    forms = {form for _, name in found for form in name.forms.values()}
    return any(form in forms and written.startswith(text.words[stop]) for written, form in LEGAL_FORMS.items())


def _forms_agree(name: _Name, form: str | None) -> bool:
    return form is None or not name.forms or form in name.forms.values()


def _resembles(phrase: list[str], name: list[str]) -> bool:
    """One has every word of the other, allowing for initials, abbreviations and slips."""
    shorter, longer = sorted((phrase, name), key=len)
    unused = list(longer)
    for word in sorted(shorter, key=len, reverse=True):
        partner = next((other for other in unused if _are_alike(word, other)), None)
        if partner is None:
            return False
        unused.remove(partner)
    return True


def _are_alike(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if shorter[0] != longer[0] or shorter.isdigit():
        return shorter == longer
    if len(shorter) == len(longer) >= 6:
        return _is_a_slip(first, second)
    return _abbreviates(shorter, longer)


def _is_a_slip(first: str, second: str) -> bool:
    """One wrong letter, or the right ones in the wrong order."""
    wrong_letters = sum(one != other for one, other in zip(first, second, strict=True))
    return wrong_letters <= 1 or sorted(first) == sorted(second)


def _abbreviates(short: str, word: str) -> bool:
    """Whether the word has these letters in this order, as `hermanos` has `hnos`."""
    position = 0
    for letter in short:
        position = word.find(letter, position) + 1
        if position == 0:
            return False
    return True
