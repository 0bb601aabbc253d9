"""The results of `calculate_outstanding` count only where the total and the amount paid were in evidence."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product

from msgspec.structs import replace

from invoice_cli.figures.facts import Fact
from invoice_cli.figures.meanings import OWED, PAID, TOTAL
from invoice_cli.ledger.money import minor_digits
from invoice_cli.tools import Call


def calculated_facts(call: Call, facts: list[Fact], asked: list[Fact]) -> Iterator[Fact]:
    if call.tool != "calculate_outstanding" or not call.result["ok"]:
        return
    currency, shown = call.result["currency"], call.result["outstanding"]

    def inputs(name: str, fields: set[str]) -> list[Fact]:
        value = Decimal(call.arguments[name]).scaleb(-minor_digits(currency))
        found = [f for f in facts if f.value == value and f.field in fields and f.currency == currency]
        return found + [f for f in asked if f.value == value and f.currency in (None, currency)]

    for total, paid in product(inputs("total_cents", TOTAL | OWED), inputs("paid_cents", PAID)):
        is_supposed = "question" in (total.source, paid.source)
        if is_supposed or (total.field in TOTAL and _owner(total) == _owner(paid)):
            # With a credit or a write-off, total less paid is not what is outstanding.
            real = {f.shown for f in facts if f.field == "outstanding" and _owner(f) == _owner(total)}
            field = "outstanding" if is_supposed or shown in real else "total_less_paid"
            result = replace(total, kind="amount", value=Decimal(shown), shown=shown, currency=currency)
            yield replace(result, field=field, source=call.tool)


def _owner(fact: Fact) -> tuple[str | None, ...]:
    return fact.invoice, fact.customer, fact.currency
