"""The rate of tax on an invoice."""

from decimal import Decimal

from invoice_cli.ledger.money import rounded
from invoice_cli.ledger.records import Invoice


def tax_rate(invoice: Invoice) -> Decimal | None:
    """The stated percentage, or else the plainest one that gives the tax from the base, to within a cent."""
    if invoice.tax_percent is not None:
        return Decimal(f"{invoice.tax_percent.normalize():f}")
    tax, base = invoice.tax_cents, invoice.base()
    if tax is None or base <= 0:
        return None
    for digits in range(4):
        scale = 100 * 10**digits
        rate = rounded(tax * scale, base)
        if abs(rounded(base * rate, scale) - tax) <= 1:
            return Decimal(rate).scaleb(-digits)
    return None
