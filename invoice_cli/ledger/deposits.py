"""What a bank statement says."""

import datetime as dt
from collections.abc import Sequence

from msgspec import Struct

# Banks' words for a payment that is undone, without case or accents.
RETURN_WORDS = frozenset(
    """
    return returned reversal reversed rejected bounced chargeback recall recalled refund refunded dishonoured
    dishonored nsf devolucion devuelto devuelta anulacion retrocesion reembolso retour rejet annulation
    remboursement extourne storno stornierung retoure ruckbuchung rueckbuchung rucklastschrift ruecklastschrift
    ruckuberweisung rueckueberweisung ruckbelastung rueckbelastung ruckzahlung rueckzahlung ruckgabe rueckgabe
    erstattung ruckerstattung rueckerstattung estorno devolucao devolvido devolvida rimborso stornering
    terugboeking terugbetaling
    """.split()
)
_TAXES = frozenset({"tax", "vat", "gst", "annual"})


def speaks_of_a_return(words: Sequence[str]) -> bool:
    """A tax return is not one, and nor is a returned cheque's fee."""
    if RETURN_WORDS.isdisjoint(words):
        return False
    return any(
        word in RETURN_WORDS and _TAXES.isdisjoint(words[:index][-1:]) and "fee" not in words[index : index + 3]
        for index, word in enumerate(words)
    )


class BankEntry(Struct, frozen=True, gc=False):
    """One booked line. Money in is a deposit; money out matters only where it takes a deposit back."""

    date: dt.date
    amount: int  # in minor units, negative for money out
    currency: str | None
    party: str = ""  # who paid or was paid, where the statement sets that apart
    reference: str = ""  # every field that may hold an invoice number
    is_return: bool = False  # it undoes an earlier payment, in either direction
    account: str = ""
    bank_id: str = ""


def entry_order(entry: BankEntry) -> tuple[dt.date, int, str, str, str, bool, str, str]:
    """By date, then by everything else, so that the order of a file's rows decides nothing."""
    return (
        entry.date,
        entry.amount,
        entry.currency or "",
        entry.party,
        entry.reference,
        entry.is_return,
        entry.account,
        entry.bank_id,
    )
