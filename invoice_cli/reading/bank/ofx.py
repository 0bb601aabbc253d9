"""OFX and QFX, in both the SGML and the XML form."""

import re

from bankfile import Statement, Transaction, parse_bytes

from invoice_cli.errors import DataError
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.reading.bank.entries import EXPORT_AGAIN, is_called_a_return, joined, units

# The library reads one account from bytes, so each is handed over as a document of its own.
_ACCOUNT = re.compile(r"(?=<(?:CC)?STMTRS>)", re.IGNORECASE)
_OPENING = '<?xml version="1.0" encoding="UTF-8"?><OFX>'


def read_ofx(text: str) -> list[BankEntry]:
    capitals = text.upper()
    if "<!ENTITY" in capitals or "<!DOCTYPE" in capitals:
        raise DataError("this XML declares a document type or entities, which no statement does.", EXPORT_AGAIN)
    if "</OFX>" not in capitals:
        raise DataError("this OFX file stops before its end.", EXPORT_AGAIN)
    accounts = _ACCOUNT.split(text)[1:]
    if not accounts:
        raise DataError("this OFX file holds no bank or card statement.", EXPORT_AGAIN)
    return [entry for account in accounts for entry in _read_account(account)]


def _read_account(text: str) -> list[BankEntry]:
    statement = parse_bytes((_OPENING + text).encode())
    unread = text.upper().count("<STMTTRN>") - len(statement.transactions)
    if unread:
        raise DataError(f"{unread} of its transactions have no readable date or amount.", EXPORT_AGAIN)
    booked = [one for one in statement.transactions if (one.raw.get("TRNTYPE") or "").upper() != "HOLD"]
    return [_entry(transaction, statement) for transaction in _corrected(booked)]


def _corrected(transactions: list[Transaction]) -> list[Transaction]:
    """A correction replaces or deletes the transaction that it names."""
    replaced = {one.raw["CORRECTFITID"] for one in transactions if one.raw.get("CORRECTFITID")}
    standing = [one for one in transactions if one.bank_reference not in replaced or one.raw.get("CORRECTFITID")]
    return [one for one in standing if one.raw.get("CORRECTACTION") != "DELETE"]


def _entry(transaction: Transaction, statement: Statement) -> BankEntry:
    currency = transaction.currency.upper() if transaction.currency else None
    amount = units(transaction.amount, currency)
    # Some banks sign no amount.
    if (transaction.raw.get("TRNTYPE") or "").upper() == "DEBIT":
        amount = -abs(amount)
    party = joined([transaction.raw.get("EXTDNAME") or transaction.counterparty_name])
    reference = joined([transaction.purpose, transaction.reference])
    return BankEntry(
        date=transaction.date,
        amount=amount,
        currency=currency,
        party=party,
        reference=reference,
        is_return=is_called_a_return("", [party, reference], is_money_in=amount > 0),
        account=statement.account or "",
        bank_id=transaction.bank_reference or "",
    )
