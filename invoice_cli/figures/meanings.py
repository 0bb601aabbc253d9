"""Whether a result's field can be what the text calls it."""

import re

from invoice_cli.figures.facts import Fact
from invoice_cli.figures.scope import Scope
from invoice_cli.ledger.totals import BUCKETS

TOTAL = {"total", "invoiced"}
PAID = {"paid", "collected", "payment"}
BALANCES = {"balance", "opening_balance", "closing_balance", "running_outstanding", "known_outstanding"}
_LATE = {"overdue", *BUCKETS[1:-1]}
OWED = {"outstanding", "net", *BUCKETS, *_LATE, *BALANCES}
FIELDS_OF_ROLE = {
    "total": TOTAL,
    "invoiced": TOTAL,
    "paid": PAID | {"payment_date", "last_payment_date"},
    "payment": PAID | OWED,  # a reminder asks for "payment of" the balance
    "outstanding": OWED,
    "overdue": _LATE | BALANCES,
    "due": {"due_date"},
    "issued": {"issue_date", "first_issue_date", "last_issue_date", "credit_note_date"},
}
# Any other field may go under those names only beside a word of its own: "VAT invoiced", "paid too much".
_OWN_WORDS = {
    "base": r"\b(?:base|net|before|excl|ex\b|sin iva|antes)",
    "tax": r"\b(?:tax|vat|iva|impuesto)",
    "withholding": "withh|retenci|retenid|irpf",
    "difference": r"more|less|\bup\b|down|creas|differ|change|high|low|rose|fell|\bmas\b|menos|aument|sub[ie]|baj|"
    r"diferen|cambio|variaci|crec|cai|cay|[-+]",
    "credit": "credit|abono|rectific|favou?r|refund|descuent|discount",
    "overpaid": "over-?pa|too much|extra|excess|surplus|credit|favou?r|refund|more than|de mas|exces|sobr|devol",
    "written_off": "writ|uncollect|bad debt|incobr|perdid|fallid|baja",
    "paid_short": "short|differ|remainder|marked|marcad|diferencia|de menos",
    "draft": "draft|borrador|unissued|sin emitir",
    "void": "void|cancel|anul",
    "modified": "file|fichero|archivo",
}
_LATENESS = re.compile(r"due|late|behind|current|day|bucket|venc|tras|mora|dia|corriente|plazo|tramo|\d-\d|\d\+")
_COUNTED = re.compile(r"(?:\w+ ){0,2}(?:invoices?|facturas?)\b")
_NOT_INVOICES = {"totals", "groups", "customers", "group_count", "customer_count", "sorts"}
_NOT_OPEN = {"count", "record_count", "settled_count", "payment_count", "draft_count", "void_count"}
_LATE_WORDS = {"overdue", "late", "vencida", "vencidas", "atrasadas"}
_OPEN_WORDS = {"open", "unpaid", "outstanding", "abiertas", "pendientes", "impagadas"}


def fits_role(fact: Fact, scope: Scope) -> bool:
    if fact.kind == "count":
        return _counts_what_is_said(fact, scope)
    if not scope.roles or fact.kind not in ("amount", "date") or fact.field in ("echo", "period"):
        return True
    field = fact.field.removesuffix("_less_credit_notes")
    # Nearly every row holds some zero, so a zero's own word has to stand beside it.
    setting = scope.setting if fact.value else " ".join(scope.before[-4:] + scope.after[:3])
    if any(name in field and re.search(words, setting) for name, words in _OWN_WORDS.items()):
        return True
    for role in scope.roles:
        # What is overdue, or in one bucket, is only a part of what is outstanding.
        is_part = role in ("outstanding", "payment") and field in (*BUCKETS, "overdue")
        if field in FIELDS_OF_ROLE[role] and (not is_part or _LATENESS.search(scope.setting)):
            return True
    # Any sum may be called a total, and one invoice is overdue for all that it has outstanding.
    if scope.roles == {"total"} and not fact.invoice and len(scope.invoices) != 1 and fact.value:
        return True
    return "overdue" in scope.roles and bool(fact.invoice) and field == "outstanding"


def _counts_what_is_said(fact: Fact, scope: Scope) -> bool:
    counted = _COUNTED.match(" ".join(scope.after[:3]))
    if not counted:
        return True
    if fact.field in _NOT_INVOICES:
        return False
    noun = len(counted[0].split())
    said = set(scope.after[: noun + 1 + (scope.after[noun : noun + 1] in (["are"], ["is"], ["estan"]))])
    if said & _LATE_WORDS:
        return fact.field not in (*_NOT_OPEN, "open_count", "matched") and (
            fact.field != "invoices" or bool(scope.customers)
        )
    return not (said & _OPEN_WORDS and fact.field in _NOT_OPEN)
