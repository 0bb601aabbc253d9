"""Base, tax and withholding, held to the total."""

from decimal import ROUND_HALF_UP, Decimal

from invoice_cli.ledger.records import Invoice
from invoice_cli.reading.extract import UNREADABLE
from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.reconcile.listing import ROUNDING, Listing


def settle_tax(listing: Listing) -> None:
    """Beside other amounts of tax, a blank is none. In JSON it is only a field that was left out."""
    mapping, values = listing.mapping, listing.rows.values
    for name in values.keys() & {"base", "tax", "withholding"}:
        is_blank_zero = name != "base" and not mapping.table.is_json and any(v is not None for v in values[name])
        for invoice, amount in zip(listing.invoices, values[name], strict=True):
            amount = 0 if amount is None and is_blank_zero else amount
            if amount is not None and amount is not UNREADABLE:
                setattr(invoice, f"{name}_cents", abs(amount))
    if mapping.amount_field == "base":
        for row, invoice, base in listing.having("base"):
            _add_tax_to_base(listing, row, invoice, base)
    elif mapping.has("base") and not mapping.is_store:
        for invoice in listing.invoices:
            _hold_tax_to_total(invoice, mapping)


def _add_tax_to_base(listing: Listing, row: int, invoice: Invoice, base: int) -> None:
    if invoice.tax_percent is not None and not listing.mapping.has("tax"):
        tax = abs(base) * invoice.tax_percent / 100
        invoice.tax_cents = int(tax.quantize(Decimal(1), ROUND_HALF_UP))
    size = abs(base) + (invoice.tax_cents or 0) - (invoice.withholding_cents or 0)
    invoice.total_cents = size if base >= 0 else -size


def _hold_tax_to_total(invoice: Invoice, mapping: Mapping) -> None:
    if invoice.base_cents is None or invoice.tax_cents is None:
        return
    withheld = 0 if mapping.deducts_withholding else invoice.withholding_cents or 0
    if abs(invoice.base_cents + invoice.tax_cents - withheld - abs(invoice.total_cents)) <= ROUNDING:
        return
    if not mapping.explains_price_gaps or not invoice.tax_cents:
        invoice.tax_cents = None
    if not mapping.base_is_taxable:
        invoice.base_cents = None  # a subtotal may come before a discount
