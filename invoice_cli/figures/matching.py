"""Holds each mention against the facts: its value, then its currency, its owner and its role."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal

from msgspec.structs import replace

from invoice_cli.figures.facts import Fact
from invoice_cli.figures.mentions import Mention, ScannedText
from invoice_cli.figures.scope import Scope
from invoice_cli.ledger.money import minor_digits
from invoice_cli.ledger.totals import BUCKETS
from invoice_cli.tools import Call

_TOTAL = {"total", "invoiced"}
_PAID = {"paid", "collected", "payment"}
_LATE = {"overdue", *BUCKETS[1:-1]}
_BALANCES = {"balance", "opening_balance", "closing_balance", "running_outstanding", "known_outstanding"}
_OWED = {"outstanding", "net", *BUCKETS, *_LATE, *_BALANCES}
_PAYMENT_DATES = {"payment_date", "last_payment_date"}
_FIELDS_OF_ROLE = {
    "total": _TOTAL,
    "invoiced": _TOTAL,
    "paid": _PAID | _PAYMENT_DATES,
    "payment": _PAID | _OWED,  # a reminder asks for "payment of" the balance
    "outstanding": _OWED,
    "overdue": _LATE | _BALANCES,
    "due": {"due_date"},
    "issued": {"issue_date", "first_issue_date", "last_issue_date"},
}
# Other fields, such as a credit or a difference, go by too many names to be called wrong.
_PLAINLY_NAMED = {"base", "tax", "withholding", "today", "total_less_paid"}.union(*_FIELDS_OF_ROLE.values())
_KINDS = {"number": ("amount", "count", "days", "percent"), "count": ("count",), "days": ("days",)}
_RANGE_WORDS = set(
    """from to between and through until since as before after week period - ( . desde hasta entre y del al a antes
    despues semana periodo fecha cierre""".split()
)
_BOUND_WORDS = {"over", "than", "least", "mas", "menos", "above", "under", "supera", "superior", "within"}
_SHARE_OF = re.compile(r"\b(?:of (?:the|a|all|your)|out of|among|total|together|de (?:los|un)|del|entre|suman?)\b")
_TAX_WORDS = {
    "base": re.compile(r"\b(?:base|net|neto|before|excl|ex\b|sin iva|antes)"),
    "tax": re.compile(r"\b(?:tax|vat|iva|impuesto)"),
    "withholding": re.compile(r"withh|retenci|retenid|irpf"),
}
_DENIAL = re.compile(r"\b(?:not|no|other than|besides|except|salvo|excepto|aparte)\b|n['’]t\b")
_CUMULATIVE = re.compile(r"cumul|running|together|combined|\btop\b|\x03|junt[oa]s|suman|entre l[oa]s")

Verdict = Fact | str | None  # its source, its problem, or None where it is no figure after all


class Judge:
    def __init__(self, facts: list[Fact], asked: list[Fact], calls: tuple[Call, ...], text: ScannedText) -> None:
        self._facts = [*facts, *_calculations(facts, asked, calls)]
        self._asked = asked
        self._by_value: dict[object, list[Fact]] = defaultdict(list)
        for fact in self._facts:
            self._by_value[fact.value].append(fact)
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

        candidates = self._same_value(mention, scope, self._facts)
        problem, fitting = self._narrow(mention, scope, candidates)
        if not fitting and _may_be_a_day(mention, scope):
            day = int(mention.text)
            dates = [fact for fact in self._facts if isinstance(fact.value, tuple) and fact.value[2] == day]
            fitting = [fact for fact in dates if self._fits_owner(fact, scope)]
        if fitting:
            return max(fitting, key=lambda fact: _closeness(fact, scope))
        return self._from_question(mention, scope, candidates) or self._excuse(mention, scope, problem)

    def _narrow(self, mention: Mention, scope: Scope, facts: list[Fact]) -> tuple[str, list[Fact]]:
        tests: tuple[tuple[Callable[[Fact], bool], Callable[[Fact], str]], ...] = (
            (lambda f: _fits_currency(f, mention), lambda f: f"the results give it in {f.currency or 'no currency'}"),
            (lambda f: _is_in_range(f, scope), lambda f: "this date is only an argument of a call"),
            (lambda f: self._fits_owner(f, scope), lambda f: f"it belongs to {_owner(f, scope)}"),
            (lambda f: _fits_role(f, scope), lambda f: f"that is {f.field}, not {' or '.join(sorted(scope.roles))}"),
        )
        if not facts:
            return "no result has this value", []
        for fits, explain in tests:
            passing = list(filter(fits, facts))
            if not passing:
                return explain(facts[0]), []
            facts = passing
        return "", facts

    def _same_value(self, mention: Mention, scope: Scope, facts: list[Fact]) -> list[Fact]:
        if mention.kind == "date":
            return [f for f in facts if f.kind == "date" and any(_same_day(v, f.value) for v in mention.values)]
        kinds = _KINDS.get(mention.kind, (mention.kind,))
        if mention.kind == "number" and scope.roles - {"overdue"}:
            kinds = ("amount", "count")
        if mention.kind == "number" and re.search(r"[.,]\d\d$", mention.text):
            kinds = ("amount", "percent") if not scope.roles else ("amount",)
        if facts is self._facts:
            if (step := mention.rounded_to) and isinstance(written := mention.values[0], Decimal):
                amounts = [(f, f.value) for f in facts if f.kind == "amount" and isinstance(f.value, Decimal)]
                return [fact for fact, value in amounts if abs(value - written) * 2 <= step]
            if mention.kind in ("amount", "count"):
                facts = [fact for value in mention.values for fact in self._by_value[value]]
            kinds += () if scope.invoices else ("nothing",)
        else:
            kinds += ("number",)
        return [f for f in facts if f.kind in kinds and any(_same_quantity(v, f) for v in mention.values)]

    def _fits_owner(self, fact: Fact, scope: Scope) -> bool:
        subject = scope.subject
        if fact.field.startswith("running_"):  # the sum of the rows so far, and none's own
            return len(scope.customers) != 1 or bool(_CUMULATIVE.search(scope.setting))
        if fact.invoice and scope.invoices and fact.invoice not in scope.invoices:
            return False
        if fact.customer and scope.customers and fact.customer not in scope.customers:
            return False
        is_share = _SHARE_OF.search(" ".join(scope.before[-5:] + scope.after[:2]))
        if subject is None or fact.invoice or fact.kind != "amount" or is_share:
            return True
        # A wider total does not become the figure of one invoice or customer that has figures of its own.
        amounts = [other for other in self._facts if other.kind == "amount" and other.currency == fact.currency]
        if subject.kind == "invoice_number":
            if len(scope.invoices) > 1 or fact.field in _BALANCES:
                return True
            own = [other.value for other in amounts if other.invoice in subject.values]
        elif len(scope.customers) > 1 or fact.customer:
            return True
        else:
            own = [o.value for o in amounts if o.field == fact.field and not o.invoice and o.customer in subject.values]
        return not own or fact.value in own

    def _from_question(self, mention: Mention, scope: Scope, in_results: list[Fact]) -> Fact | None:
        """The user's own figure may be repeated, but not confirmed as an invoice's where the results differ."""
        claimed = set().union(*(_FIELDS_OF_ROLE[role] for role in scope.roles - {"paid", "payment"}))
        for fact in self._facts if claimed and not _BOUND_WORDS.intersection(scope.before[-2:]) else ():
            is_subject = fact.invoice in scope.invoices or (not fact.invoice and fact.customer in scope.customers)
            same_sort = (fact.kind == "date") == (mention.kind == "date")
            is_range = mention.kind == "date" and not scope.invoices
            if is_subject and same_sort and not is_range and fact.field in claimed:
                return None
        for fact in self._same_value(mention, scope, self._asked):
            unnamed = fact.currency is None and (not in_results or any(_fits_currency(f, mention) for f in in_results))
            if unnamed or _fits_currency(fact, mention):
                return fact
        return None

    def _excuse(self, mention: Mention, scope: Scope, problem: str) -> Verdict:
        """None for what only frames the answer: a year, a month, a bound, or a count of what it lists."""
        value = mention.values[0] if mention.values else None
        if isinstance(value, tuple):
            return None if value[2] is None and not (scope.roles and (scope.invoices or scope.customers)) else problem
        if not isinstance(value, Decimal) or not mention.text[:1].isalnum():
            return problem
        if mention.kind in ("count", "number") and value in self._listed_counts and "." not in mention.text:
            return problem if scope.roles and mention.kind == "number" else None
        if mention.kind == "days" and _BOUND_WORDS.intersection(scope.before[-2:]):
            days = [f.value for f in self._facts if f.kind == "days" and self._fits_owner(f, scope)]
            return None if any(isinstance(n, Decimal) and n >= value for n in days) else problem
        if mention.kind == "number" and mention.text.isdigit():
            years = [f.value[0] for f in self._facts if isinstance(f.value, tuple) and f.value[0]]
            is_year = min(years) - 1 <= value <= max(years) + 1
            if is_year and (not scope.roles or scope.before[-1:] in (["in"], ["en"], ["of"], ["de"], ["for"])):
                return None
            numbers = (f.shown for f in self._facts if f.kind == "invoice_number")
            if not scope.roles and any(_same_number(mention.text, number) for number in numbers):
                return None
        return problem


def _calculations(facts: list[Fact], asked: list[Fact], calls: tuple[Call, ...]) -> Iterator[Fact]:
    """The results of `calculate_outstanding` whose total and paid amount were themselves in evidence."""
    for call in calls:
        if call.tool != "calculate_outstanding" or not call.result["ok"]:
            continue
        currency, shown = call.result["currency"], call.result["outstanding"]

        def inputs(name: str, fields: set[str], call: Call = call, currency: str | None = currency) -> list[Fact]:
            value = Decimal(call.arguments[name]).scaleb(-minor_digits(currency))
            found = [f for f in facts if f.value == value and f.field in fields and f.currency == currency]
            return found + [f for f in asked if f.value == value and f.currency in (None, currency)]

        for total in inputs("total_cents", _TOTAL | _OWED):
            for paid in inputs("paid_cents", _PAID):
                supposed = "question" in (total.source, paid.source)
                if supposed or (
                    total.field in _TOTAL and (total.invoice, total.customer) == (paid.invoice, paid.customer)
                ):
                    result = replace(
                        total, kind="amount", value=Decimal(shown), shown=shown, currency=currency, source=call.tool
                    )
                    # With a credit or a write-off, total less paid is not what is outstanding.
                    real = {
                        f.value
                        for f in facts
                        if f.field == "outstanding"
                        and (f.invoice, f.customer, f.currency) == (total.invoice, total.customer, currency)
                    }
                    yield replace(
                        result, field="outstanding" if supposed or result.value in real else "total_less_paid"
                    )


def _may_be_a_day(mention: Mention, scope: Scope) -> bool:
    """As in "on the 8th" and "el día 8", where the month goes without saying."""
    is_marked = scope.before[-1:] in (["el"], ["dia"], ["del"], ["al"]) or scope.after[:1] in (
        ["st"],
        ["nd"],
        ["rd"],
        ["th"],
    )
    return mention.kind == "number" and mention.text.isdecimal() and is_marked


def _same_number(written: str, number: str) -> bool:
    return number.lower() == written.lower() or (
        written.isdigit() and re.search(rf"(?<!\d)0*{written.lstrip('0') or 0}$", number) is not None
    )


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
    bounds = _RANGE_WORDS.intersection(
        scope.before[-3:][-2:] if scope.before[-1:] != ["of"] else scope.before[-2:]
    ) or scope.after[:1] in (["-"], ["to"], ["."])
    if scope.invoices:
        return bool(bounds) and not scope.roles
    return bool(bounds) or fact.field == "period" or not (scope.roles and scope.customers)


def _fits_role(fact: Fact, scope: Scope) -> bool:
    fact = replace(fact, field=fact.field.removesuffix("_less_credit_notes"))
    if not scope.roles or fact.kind not in ("amount", "date") or fact.field not in _PLAINLY_NAMED:
        return True
    if (words := _TAX_WORDS.get(fact.field)) and words.search(scope.setting):
        return True  # "VAT invoiced", "base facturada"
    for role in scope.roles:
        if fact.field in _FIELDS_OF_ROLE[role]:
            return True
        # Any sum may be called a total, and one invoice is overdue for all that it has outstanding.
        if role == "total" and not fact.invoice and len(scope.invoices) != 1:
            return True
        if role == "overdue" and fact.invoice and fact.field == "outstanding":
            return True
    return False


def _owner(fact: Fact, scope: Scope) -> str:
    if fact.field.startswith("running_"):
        return "a running total"
    wrong_customer = fact.customer and scope.customers and fact.customer not in scope.customers
    return (fact.customer if wrong_customer else fact.invoice or fact.customer) or "a wider total"


def _closeness(fact: Fact, scope: Scope) -> tuple[bool, ...]:
    """Of several facts with one value, the one that the text most likely means."""
    return (
        fact.invoice in scope.invoices,
        fact.customer in scope.customers,
        fact.field in scope.roles,
        any(fact.field in _FIELDS_OF_ROLE[role] for role in scope.roles),
        fact.invoice is None,
        fact.field in ("outstanding", "count"),
        fact.source != "calculate_outstanding",
    )
