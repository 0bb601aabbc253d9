"""Whether a fact can belong to the invoice or customer that the text gives it to."""

import re

from invoice_cli.figures.facts import Fact
from invoice_cli.figures.meanings import BALANCES
from invoice_cli.figures.scope import Scope

_SHARE_OF = re.compile(r"\b(?:of (?:the|a|all|your)|out of|among|total|together|de (?:los|un)|del|entre|suman?)\b")
_CUMULATIVE = re.compile(r"cumul|running|together|combined|\btop\b|first|primer|junt[oa]s|suman|entre l[oa]s")


def fits_owner(fact: Fact, scope: Scope, facts: list[Fact]) -> bool:
    if fact.field.startswith("running_"):  # the sum of the rows so far, and none's own
        return len(scope.customers) != 1 or bool(_CUMULATIVE.search(scope.setting))
    if fact.invoice and scope.invoices and fact.invoice not in scope.invoices:
        return False
    if fact.customer and scope.customers and fact.customer not in scope.customers:
        return False
    if fact.kind != "amount":
        return True
    alongside = (other for other in facts if other.kind == "amount" and other.currency == fact.currency)
    if scope.is_grand_total and (fact.invoice or fact.customer):
        return all(other.invoice or other.customer for other in alongside)
    if scope.subject is None or fact.invoice or _SHARE_OF.search(" ".join(scope.before[-5:] + scope.after[:2])):
        return True

    # A wider total is one invoice's or customer's only where it covers nothing else.
    if scope.subject.kind == "invoice_number":
        own = [other.value for other in alongside if other.invoice in scope.subject.values]
        return len(scope.invoices) > 1 or fact.field in BALANCES or fact.value in own or not own
    covered = {other.customer for other in alongside if other.source == fact.source} - {None}
    return len(scope.customers) > 1 or bool(fact.customer) or (bool(covered) and covered <= scope.customers)


def true_owner(fact: Fact, scope: Scope) -> str:
    if fact.field.startswith("running_"):
        return "a running total"
    wrong_customer = fact.customer and scope.customers and fact.customer not in scope.customers
    return (fact.customer if wrong_customer else fact.invoice or fact.customer) or "a wider total"
