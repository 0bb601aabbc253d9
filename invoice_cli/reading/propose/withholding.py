"""Whether a total is written before withholding is taken off, or after."""

from invoice_cli.reading.inquiry import Inquiry, table_choice
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    field_notions,
    is_close,
)
from invoice_cli.reading.propose.prices import Price, prices_of


def settle_withholding(mapping: Mapping, inquiry: Inquiry) -> None:
    """Spanish totals have it taken off already. Indian ones do not."""
    withheld = [price for price in prices_of(mapping) if price.withholding]
    shown = {reading for price in withheld for reading in _withholding_shown(price)}
    if not withheld or "payable" in field_notions(mapping, "total"):
        shown = {"deducted"}
    choice = inquiry.table_answer("withholding", mapping.table) or (shown.pop() if len(shown) == 1 else None)
    mapping.deducts_withholding = choice == "deduct"
    if choice is None:
        inquiry.doubt(
            mapping.table.place,
            f"{mapping.header('total')!r} could be before {mapping.header('withholding')!r} is taken off, or after",
            table_choice("before: the customer owes less", "withholding", mapping.table, "deduct"),
            table_choice("after", "withholding", mapping.table, "deducted"),
        )
        mapping.is_provisional = True


def _withholding_shown(price: Price) -> set[str]:
    """By what base and tax come to, or else by what gets paid."""
    for to_pay in filter(None, (price.to_pay_on(price.base) if price.base else None, price.settled)):
        if is_close(to_pay, price.total):
            return {"deducted"}
        if is_close(to_pay + price.withholding, price.total):
            return {"deduct"}
    return set()
