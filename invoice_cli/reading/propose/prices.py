"""A row's amounts side by side, for telling how they relate."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import (
    amount_rows,
)


class Price(NamedTuple):
    """A row's amounts without their signs. Zero where it has none."""

    total: Decimal
    base: Decimal
    tax: Decimal
    withholding: Decimal
    paid: Decimal
    balance: Decimal

    @property
    def settled(self) -> Decimal:
        """What the customer has paid or has still to pay."""
        return self.paid + self.balance

    def to_pay_on(self, before_tax: Decimal) -> Decimal:
        return before_tax + self.tax - self.withholding


def prices_of(mapping: Mapping) -> Iterator[Price]:
    return (Price._make(map(abs, row)) for row in amount_rows(mapping, *Price._fields))
