"""The rules that hold for every ledger, whichever reader made it."""

import unicodedata
from collections import defaultdict
from operator import attrgetter

from invoice_cli.errors import DataError
from invoice_cli.ledger.records import Invoice, Ledger, Status
from invoice_cli.notation import SHARED_CURRENCY_NAMES


def tracks_payment(status: Status | None) -> bool:
    return status in ("open", "partial", "paid")


def implied_paid(invoice: Invoice, *, tracked: bool) -> int | None:
    """The amount paid where none is given. A blank means nothing paid only in a file that tracks payment."""
    if invoice.status == "paid":
        return max(0, invoice.total_cents - sum(credit.amount_cents for credit in invoice.credits or ()))
    return 0 if tracked and invoice.status != "partial" else None


def stated_currency(currency: str | None, stated: str | None) -> str | None:
    """`--currency` names a currency that the file leaves out or gives only as a shared sign."""
    if stated and (currency is None or stated in SHARED_CURRENCY_NAMES.get(currency, ())):
        return stated
    return currency


def finish(ledger: Ledger, stated: str | None) -> None:
    invoices, warnings = ledger.invoices, ledger.reading.warnings
    for invoice in invoices:
        if invoice.payments is not None:
            paid = 0
            for payment in invoice.payments:
                paid += payment.amount_cents
            if invoice.paid_cents is None:
                invoice.paid_cents = paid
            elif invoice.paid_cents != paid:
                raise DataError(
                    f"invoice {invoice.invoice_number}, paid_cents: {invoice.paid_cents} is not the sum of "
                    f"its payments, {paid}.",
                    "Correct one of them.",
                )
    if stated:
        for invoice in invoices:
            invoice.currency = invoice.currency or stated
    _unify_customers(invoices)
    if not invoices:
        warnings.append("The file holds no invoices.")
    elif unnamed := [c for c in ledger.currencies if c is None or c in SHARED_CURRENCY_NAMES]:
        given = f"only {unnamed[0]} as their currency" if unnamed[0] else "no currency"
        warnings.append(f"Some or all amounts have {given}. Name it with --currency.")


def _unify_customers(invoices: list[Invoice]) -> None:
    """Names that differ only in case or spacing are one customer. Accents do tell names apart."""
    spellings = defaultdict(list)
    for name in set(map(attrgetter("customer"), invoices)) - {None}:
        tidy = " ".join(unicodedata.normalize("NFC", name).replace("\0", "").split())
        spellings[tidy.casefold()].append((tidy.isupper() or tidy.islower(), tidy, name))
    renamed = {name: min(same)[1] for same in spellings.values() for *_, name in same if name != min(same)[1]}
    if renamed or "" in spellings:
        for invoice in invoices:
            if invoice.customer is not None:
                invoice.customer = renamed.get(invoice.customer, invoice.customer) or None
