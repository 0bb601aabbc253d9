"""Which namings in the books are one customer. An id decides. Without one, like names are taken for one customer."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple

from msgspec import Struct

from invoice_cli.ledger.identity import are_alike, is_legal_form, only_one, plain_id, split_name
from invoice_cli.ledger.records import Customer
from invoice_cli.reading.choices import Choices
from invoice_cli.text import words


class Naming(NamedTuple):
    """A customer as one row gives them."""

    name: str | None
    id: str | None = None
    addresses: frozenset[str] = frozenset()  # as `cells.people.address_digests` writes them


class Party(Struct, eq=False):
    """The namings that are taken for one customer."""

    id: str | None = None
    namings: list[Naming] = []
    names: set[tuple[str, str | None]] = set()  # split
    addresses: set[str] = set()
    name: str = ""
    label: str = ""  # the name, made unique
    ordinal: int = 0  # among those whom only their addresses tell apart

    def add(self, naming: Naming) -> None:
        self.namings.append(naming)
        self.addresses |= naming.addresses
        if naming.name and not (self.id and _is_id(naming.name, self.id)):
            self.names.add(split_name(naming.name))

    def unrelated_parts(self) -> list[list[Naming]]:
        """Its namings by address, if some have an email or a postal address that nothing ties to another's."""
        if len(self.addresses) < 2:
            return []
        ties: dict[str, str] = {}

        def root(address: str) -> str:
            while ties.setdefault(address, address) != address:
                address = ties[address]
            return address

        addressed = [naming for naming in self.namings if naming.addresses]
        for naming in addressed:
            # An id stays with a customer who moves, but may also be shared by all who buy once.
            own_id = [f"#{split_name(naming.name or '')[0]}"] if naming.id else []
            first, *others = map(root, (*naming.addresses, *own_id))
            ties.update(dict.fromkeys(others, first))
        parts = defaultdict(list)
        for naming in addressed:
            parts[root(min(naming.addresses))].append(naming)
        kinds = {(address[0], root(address)) for address in self.addresses}
        return list(parts.values()) if len(kinds) > len({kind for kind, _ in kinds}) else []

    def is_shared_id(self) -> bool:
        """A customer may change their name, but hardly twice, or along with their address."""
        count = len({bare for bare, _ in self.names})
        return count > 2 or (count == 2 and bool(self.unrelated_parts()))

    def has_unlike_names(self) -> bool:
        """Whether it has two names that neither a word nor an address ties together."""
        if len(self.names) < 2:
            return False
        ties: dict[str, set[str]] = defaultdict(set)
        for name, _, addresses in self.namings:
            if name and split_name(name) in self.names:
                ties[split_name(name)[0]] |= {*addresses, *filterfalse(is_legal_form, words(name))}
        return len(ties) > 1 and not set.intersection(*ties.values())

    def answer(self, choices: Choices) -> str | None:
        """Whether its addresses are one customer's. It holds when a fuller spelling arrives."""
        names = dict.fromkeys([self.name, *(naming.name for naming in self.namings)])
        return next(filter(None, (choices.answer("customer", name or "") for name in names)), None)


class Directory:
    def __init__(self, billed: Sequence[Naming], listed: Sequence[Naming], choices: Choices) -> None:
        """`billed` are those on invoices, earliest first. `listed` are those in lists of customers."""
        self._billed = set(billed)
        self._by_id: dict[str, Party] = {}
        self._ids: dict[str, list[str]] = defaultdict(list)  # as written, by `plain_id`
        self._by_bare_name: dict[str, list[Party]] = defaultdict(list)
        self._forms: dict[str, set[str | None]] = defaultdict(set)
        self._labels: set[str] = set()
        self.parties: list[Party] = []

        namings = [naming for naming in dict.fromkeys([*billed, *listed]) if naming.name or naming.id]
        for bare, form in (split_name(naming.name) for naming in namings if naming.name):
            self._forms[bare].add(form)
        undecided = self._place_by_id(namings, choices)
        # A name with no legal form goes last, once all that it could stand for are known.
        for naming in sorted(undecided, key=lambda naming: split_name(naming.name or "")[1] is None):
            self._party_for(naming).add(naming)
        self.parties = [part for party in self.parties for part in self._parts(party, choices)]
        self._by_bare_name.clear()
        for party in self.parties:
            self._index(party)
        self._label_all()
        self._party_of = {naming: party for party in self.parties for naming in party.namings}

    def label(self, naming: Naming) -> str | None:
        """Also for one that is met later, as in a table of payments."""
        if not naming.name and not naming.id:
            return None
        if naming not in self._party_of:
            party = self._party_of[naming] = self._party_for(naming)
            if not party.label:
                party.add(naming)
                party.name = self._name(party)
                self._label(party, is_shared=False)
        return self._party_of[naming].label

    def customers(self) -> dict[str, Customer]:
        return {
            party.label: Customer(party.name, party.id, frozenset(party.addresses), self._has_namesake(party))
            for party in self.parties
        }

    def spellings(self) -> dict[str, str]:
        """The other ways in which invoices write a customer, but for any that two customers share."""
        written = {(m.name, party) for m, party in self._party_of.items() if m.name and m in self._billed}
        counts = Counter(name for name, _ in written)
        return {name: party.label for name, party in written if counts[name] == 1 and name not in self._labels}

    def _place_by_id(self, namings: list[Naming], choices: Choices) -> list[Naming]:
        """Returns those that no id decides."""
        by_id: dict[str, Party] = {}
        for naming in namings:
            if naming.id:
                by_id.setdefault(naming.id, Party(naming.id)).add(naming)
        self._join_respelt_ids(by_id)
        for party in dict.fromkeys(by_id.values()):
            is_doubtful = party.is_shared_id() or party.has_unlike_names()
            if not (is_doubtful and choices.answer("customer", party.id or "") == "separate"):
                self._by_id |= {naming.id: party for naming in party.namings if naming.id}
                self.parties.append(party)
                self._index(party)
        return [naming for naming in namings if not naming.id or naming.id not in self._by_id]

    def _join_respelt_ids(self, by_id: dict[str, Party]) -> None:
        """A list's 007 is the invoices' 7, unless the list or the invoices have both."""
        for written in by_id:
            self._ids[plain_id(written)].append(written)
        for ids in (ids for ids in self._ids.values() if len(ids) == 2):
            billed, listed = sorted((by_id[one] for one in ids), key=lambda party: party.namings[0] not in self._billed)
            if self._billed.issuperset(billed.namings) and self._billed.isdisjoint(listed.namings):
                for naming in listed.namings:
                    billed.add(naming)
                by_id[listed.id or ""] = billed

    def _with_id(self, written: str) -> Party | None:
        alike = {self._by_id.get(other) for other in self._ids.get(plain_id(written), ())}
        return self._by_id.get(written) or (alike.pop() if len(alike) == 1 else None)

    def _index(self, party: Party) -> None:
        for bare in {bare for bare, _ in party.names}:
            self._by_bare_name[bare].append(party)

    def _party_for(self, naming: Naming) -> Party:
        name = naming.name or naming.id or ""
        if party := self._with_id(naming.id or name):  # a column of names may hold ids
            return party
        bare, form = split_name(name)
        may_lack_form = len(self._forms[bare] - {None, form}) == 0
        like = [
            party
            for party in self._by_bare_name[bare]
            if form is None or (bare, form) in party.names or (may_lack_form and (bare, None) in party.names)
        ]
        if party := only_one(
            like,
            lambda party: True,
            lambda party: not party.addresses.isdisjoint(naming.addresses),
            lambda party: party.names == {(bare, form)} and party.id is None and not party.ordinal,
            lambda party: (bare, form) in party.names and party.id is not None,
        ):
            return party
        party = Party(names={(bare, form)})
        self.parties.append(party)
        self._index(party)
        return party

    def _parts(self, party: Party, choices: Choices) -> list[Party]:
        party.name = self._name(party)
        parts = party.unrelated_parts()
        if not parts or party.answer(choices) != "separate":
            return [party]
        unaddressed = [naming for naming in party.namings if not naming.addresses]
        found = []
        for ordinal, namings in enumerate([unaddressed, *parts]):
            if namings:
                has_id = ordinal and any(naming.id for naming in namings)
                part = Party(party.id if has_id else None, ordinal=ordinal)
                for naming in namings:
                    part.add(naming)
                part.name = self._name(part)
                found.append(part)
                if part.id:
                    self._by_id |= {naming.id: part for naming in namings if naming.id}
        return found

    def _name(self, party: Party) -> str:
        """The fullest way in which invoices spell the latest name."""
        named = [m for m in party.namings if m.name and split_name(m.name) in party.names]
        if not named:
            return party.id or party.namings[0].id or ""
        latest = next((m for m in reversed(named) if m.id), named[-1]).name or ""
        billed = [m.name for m in named if m.name and m in self._billed and are_alike(m.name, latest)]
        return _tidy(max(sorted(billed), key=_fullness, default=latest))

    def _label_all(self) -> None:
        billed = dict.fromkeys(party for party in self.parties if not self._billed.isdisjoint(party.namings))
        counts = Counter(split_name(party.name) for party in billed)
        for party in dict.fromkeys([*billed, *self.parties]):
            self._label(party, is_shared=counts[split_name(party.name)] > (party in billed))

    def _label(self, party: Party, *, is_shared: bool) -> None:
        mark = party.id if party.id and "@" not in party.id else party.ordinal
        label = f"{party.name} ({mark})" if is_shared and mark else party.name
        count = 1
        while label in self._labels:
            count += 1
            label = f"{party.name} ({count})"
        party.label = label
        self._labels.add(label)

    def _has_namesake(self, party: Party) -> bool:
        others = self._by_bare_name.get(split_name(party.name)[0], ())
        return any(other is not party and are_alike(other.name, party.name) for other in others)


def _is_id(name: str, customer_id: str) -> bool:
    return plain_id(name) == plain_id(customer_id)


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\0", "").split())


def _fullness(name: str) -> tuple[bool, bool, int]:
    return not (name.isupper() or name.islower()), not name.isascii(), len(_tidy(name))
