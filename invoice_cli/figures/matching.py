"""Holds each mention against the facts: its value, then its currency, its owner and its role."""

import re
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal

from invoice_cli.figures.facts import Fact
from invoice_cli.figures.meanings import FIELDS_OF_ROLE, fits_role
from invoice_cli.figures.mentions import Mention, ScannedText, ends_in
from invoice_cli.figures.owners import fits_owner, true_owner
from invoice_cli.figures.scope import Scope
from invoice_cli.ledger.money import minor_digits

_RANGE_WORDS = set(
    """from to between and through until since as before after week period - ( . desde hasta entre y del al a antes
    despues semana periodo fecha cierre""".split()
)
_BOUND_WORDS = set("over than beyond least above under below within between mas menos supera superior entre".split())
_BUCKET_EDGES = (30, 60, 90, 120)
_DENIAL = re.compile(
    r"\b(?:not|no|none|nothing|nobody|ningun[ao]?|nadie|other than|besides|except|salvo|excepto|aparte)\b|n['’]t\b"
)
_SUPPOSITION = re.compile(
    r"\b(?:if|si|would|might|could|may|once|after|match\w*|podria|puede|coincid\w+|tras|\w+ria)\b"
)

Verdict = Fact | str | None  # its source, its problem, or None where it is no figure after all


class Judge:
    def __init__(self, facts: list[Fact], asked: list[Fact], text: ScannedText) -> None:
        self._facts = facts
        self._asked = asked
        self._is_a_sum_set_by_the_user = any(f.source == "calculate_outstanding" and not f.invoice for f in facts)
        self._by_value: dict[object, list[Fact]] = defaultdict(list)
        self._by_kind: dict[str, list[Fact]] = defaultdict(list)
        for fact in self._facts:
            self._by_value[fact.value].append(fact)
            self._by_kind[fact.kind].append(fact)
        self._listed_counts = {
            len({m.values[0] for m in text.mentions if m.kind == kind}) for kind in ("invoice_number", "customer")
        } - {0}

    def verdict(self, mention: Mention, scope: Scope) -> Verdict:
        if mention.kind == "customer" or scope.is_rank:
            return None
        if mention.kind == "invoice_number":
            known = [f for v in mention.values for f in self._by_value[v] if f.kind == "invoice_number"]
            typed = [f for f in self._asked if any(_same_number(str(v), f.shown) for v in mention.values)]
            holders = {fact.customer for fact in known} - {None}
            if holders and scope.holders and holders.isdisjoint(scope.holders) and not _DENIAL.search(scope.setting):
                return f"it belongs to {min(map(str, holders))}"
            return next(iter(known + typed), "no result has this invoice number")

        candidates = self._in_results(mention, scope)
        problem, fitting = self._narrow(mention, scope, candidates)
        if not fitting and _may_be_a_day(mention, scope):
            day = int(mention.text)
            dates = [fact for fact in self._facts if isinstance(fact.value, tuple) and fact.value[2] == day]
            fitting = [fact for fact in dates if fits_owner(fact, scope, self._facts)]
        if fitting:
            return max(fitting, key=lambda fact: _closeness(fact, scope))
        return self._from_question(mention, scope, candidates) or self._excuse(mention, scope, problem)

    def _narrow(self, mention: Mention, scope: Scope, facts: list[Fact]) -> tuple[str, list[Fact]]:
        called = " or ".join(sorted(scope.roles)) or "what you call it"
        tests: tuple[tuple[Callable[[Fact], bool], Callable[[Fact], str]], ...] = (
            (lambda f: _fits_currency(f, mention), lambda f: f"the results give it in {f.currency or 'no currency'}"),
            (lambda f: _is_in_range(f, scope), lambda f: "this date is only an argument of a call"),
            (lambda f: fits_owner(f, scope, self._facts), lambda f: f"it belongs to {true_owner(f, scope)}"),
            (lambda f: fits_role(f, scope), lambda f: f"that is {f.field}, not {called}"),
        )
        if not facts:
            return "no result has this value", []
        for fits, explain in tests:
            passing = list(filter(fits, facts))
            if not passing:
                return explain(facts[0]), []
            facts = passing
        return "", facts

    def _in_results(self, mention: Mention, scope: Scope) -> list[Fact]:
        if mention.kind == "date":
            return _same_value(mention, ("date",), self._by_kind["date"])
        if (step := mention.rounded_to) and isinstance(written := mention.values[0], Decimal):
            amounts = self._by_kind["amount"]
            return [f for f in amounts if isinstance(f.value, Decimal) and abs(f.value - written) * 2 <= step]
        kinds = _kinds(mention, scope)
        exact = [fact for value in mention.values for fact in self._by_value[value]]
        rounded = [f for kind in ("percent", "days") if kind in kinds for f in self._by_kind[kind] if "." in f.shown]
        return _same_value(mention, kinds if scope.invoices else (*kinds, "nothing"), exact + rounded)

    def _from_question(self, mention: Mention, scope: Scope, in_results: list[Fact]) -> Fact | None:
        """The user's own figure may be repeated or supposed, but not stated as a fact of the file."""
        is_stated = not (_is_bound(scope) or _DENIAL.search(scope.setting) or _SUPPOSITION.search(scope.setting))
        is_stated = is_stated and not (self._is_a_sum_set_by_the_user and not scope.invoices)
        roles = scope.roles - {"payment"} - (set() if is_stated else {"paid"})
        if roles and is_stated and mention.kind != "date" and scope.roles != {"total"}:
            return None
        claimed = set().union(*(FIELDS_OF_ROLE[role] for role in roles))
        for fact in self._facts if claimed and not _is_bound(scope) else ():
            is_subject = fact.invoice in scope.invoices or (not fact.invoice and fact.customer in scope.customers)
            same_sort = (fact.kind == "date") == (mention.kind == "date")
            is_range = mention.kind == "date" and not scope.invoices
            if is_subject and same_sort and not is_range and fact.field in claimed:
                return None
        for fact in _same_value(mention, (*_kinds(mention, scope), "number"), self._asked):
            unnamed = fact.currency is None and (not in_results or any(_fits_currency(f, mention) for f in in_results))
            if unnamed or _fits_currency(fact, mention):
                return fact
        return None

    def _excuse(self, mention: Mention, scope: Scope, problem: str) -> Verdict:
        """None for what only frames the answer: a year, a month, a bound, or a count of what it lists."""
        value = mention.values[0] if mention.values else None
        if isinstance(value, tuple):
            return None if value[2] is None and not (scope.roles and (scope.invoices or scope.customers)) else problem
        if not isinstance(value, Decimal):
            return problem
        if _is_bound(scope) and self._bound_holds(mention, scope, value):
            return None
        if not mention.text[:1].isalnum():
            return problem
        if mention.kind in ("count", "number") and value in self._listed_counts and "." not in mention.text:
            return problem if scope.roles and mention.kind == "number" else None
        if mention.kind == "number" and mention.text.isdigit():
            years = [f.value[0] for f in self._facts if isinstance(f.value, tuple) and f.value[0]]
            is_year = min(years) - 1 <= value <= max(years) + 1
            if is_year and (not scope.roles or scope.before[-1:] in (["in"], ["en"], ["of"], ["de"], ["for"])):
                return None
            numbers = (f.shown for f in self._facts if f.kind == "invoice_number")
            if not scope.roles and any(_same_number(mention.text, number) for number in numbers):
                return None
        return problem

    def _bound_holds(self, mention: Mention, scope: Scope, value: Decimal) -> bool:
        """ "Over 90 days" may name a bucket or a filter. Said of one invoice, it has to be true."""
        bounds = [f.value for f in self._facts if f.kind == "bound" and isinstance(f.value, Decimal)]
        is_filter = any(
            abs(bound - written) <= 1 for bound in bounds for written in mention.values if isinstance(written, Decimal)
        )
        if mention.kind != "days":
            return is_filter
        days = [f for f in self._facts if f.kind == "days" and fits_owner(f, scope, self._facts)]
        is_reached = any(isinstance(f.value, Decimal) and f.value >= value for f in days)
        is_claim = any(f.invoice for f in days) and len(scope.invoices) == 1 and not _DENIAL.search(scope.setting)
        return is_reached or (not is_claim and (is_filter or value in _BUCKET_EDGES))


def _kinds(mention: Mention, scope: Scope) -> tuple[str, ...]:
    """The kinds of fact that a mention may stand for."""
    if mention.kind != "number":
        return (mention.kind,)
    if re.search(r"[.,]\d\d$", mention.text):
        return ("amount",) if scope.roles else ("amount", "percent")
    return ("amount", "count") if scope.roles - {"overdue"} else ("amount", "count", "days", "percent")


def _same_value(mention: Mention, kinds: tuple[str, ...], facts: list[Fact]) -> list[Fact]:
    def is_same(written: object, fact: Fact) -> bool:
        return _same_day(written, fact.value) if mention.kind == "date" else _same_quantity(written, fact)

    return [f for f in facts if f.kind in kinds and any(is_same(value, f) for value in mention.values)]


def _is_bound(scope: Scope) -> bool:
    return bool(_BOUND_WORDS.intersection(scope.before[-2:])) or scope.after[:2] in (["or", "more"], ["o", "mas"])


def _may_be_a_day(mention: Mention, scope: Scope) -> bool:
    """As in "on the 8th" and "el día 8", where the month goes without saying."""
    is_marked = bool({*scope.before[-1:]} & {"el", "dia", "del", "al"} or {*scope.after[:1]} & {"st", "nd", "rd", "th"})
    return mention.kind == "number" and mention.text.isdecimal() and is_marked


def _same_number(written: str, number: str) -> bool:
    return number.lower() == written.lower() or (written.isdigit() and ends_in(number, written))


def _same_day(written: object, known: object) -> bool:
    if not isinstance(written, tuple) or not isinstance(known, tuple):
        return False
    year, month, day = written
    return month == known[1] and (year is None or known[0] in (year, None)) and day in (None, known[2])


def _same_quantity(written: object, fact: Fact) -> bool:
    """Exactly, except that a share or an average may be rounded to fewer decimals."""
    if not isinstance(written, Decimal) or not isinstance(fact.value, Decimal):
        return False
    decimals = -int(written.as_tuple().exponent)
    if decimals > 2 and (fact.kind != "amount" or minor_digits(fact.currency) < decimals) and fact.source != "question":
        return False  # no one reads 999,000 EUR as 999
    if fact.kind in ("percent", "days") and "." in fact.shown:
        return abs(written - fact.value) * 2 <= Decimal(1).scaleb(-decimals)
    return written == fact.value


def _fits_currency(fact: Fact, mention: Mention) -> bool:
    if mention.currencies is None or fact.kind == "nothing":
        return True
    return fact.currency in mention.currencies


def _is_in_range(fact: Fact, scope: Scope) -> bool:
    """The ends of a period that was asked for describe the answer's scope. They are no one's dates."""
    if fact.field not in ("echo", "period") or fact.kind != "date":
        return True
    bounds = _RANGE_WORDS.intersection(scope.before[-2:]) or scope.after[:1] in (["-"], ["to"], ["."])
    if scope.invoices:
        return bool(bounds) and not scope.roles
    return bool(bounds) or fact.field == "period" or not (scope.roles and scope.customers)


def _closeness(fact: Fact, scope: Scope) -> tuple[bool, ...]:
    """Of several facts with one value, the one that the text most likely means."""
    return (
        fact.invoice in scope.invoices,
        fact.customer in scope.customers,
        fact.field in scope.roles,
        any(fact.field in FIELDS_OF_ROLE[role] for role in scope.roles),
        fact.invoice is None,
        fact.field in ("outstanding", "count"),
        fact.source != "calculate_outstanding",
    )
