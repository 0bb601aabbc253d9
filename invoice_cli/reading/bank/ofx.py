"""OFX and QFX, in both the SGML and the XML form."""

from datetime import date
from decimal import Decimal

from bankfile.ofx.sgml import Node, parse_tags
from msgspec.structs import replace

from invoice_cli.errors import DataError
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.reading.bank.signs import ask_signs
from invoice_cli.reading.bank.statement import EXPORT_AGAIN, Statement, currency_code, is_called_a_return, joined, units
from invoice_cli.reading.cells.amounts import parse_amount
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import View
from invoice_cli.text import excerpt

_ACCOUNTS = frozenset({"STMTRS", "CCSTMTRS", "INVSTMTRS"})
_MONEY_OUT = frozenset("DEBIT CHECK PAYMENT CASH DIRECTDEBIT REPEATPMT FEE SRVCHG ATM POS".split())


def read_ofx(text: str, whole: View, inquiry: Inquiry) -> Statement:
    capitals = text.upper()
    if "<!ENTITY" in capitals or "<!DOCTYPE" in capitals:
        raise DataError("this XML declares a document type or entities, which no statement does.", EXPORT_AGAIN)
    if "</OFX>" not in capitals:
        raise DataError("this OFX file stops before its end.", EXPORT_AGAIN)
    root, _ = parse_tags(text[text.index("<") :])
    accounts = [account for tag in sorted(_ACCOUNTS) for account in root.find_all(tag)]
    if not accounts:
        raise DataError("this OFX file holds no statement.", EXPORT_AGAIN)
    statement = Statement("ofx")
    for account in accounts:
        number, currency = account.text("ACCTID") or "", account.text("CURDEF")
        listed = account.find_all("STMTTRN", stop_at=_ACCOUNTS)
        statement.withdrawn.update((number, corrected) for one in listed if (corrected := one.text("CORRECTFITID")))
        booked = [one for one in listed if _type(one) != "HOLD" and one.text("CORRECTACTION") != "DELETE"]
        entries = [_entry(one, number, currency) for one in booked]
        are_typed_out = [_type(one) in _MONEY_OUT for one in booked]
        statement.entries += map(_marked, _signed(entries, are_typed_out, whole, inquiry))
    return statement


def _type(transaction: Node) -> str:
    return (transaction.text("TRNTYPE") or "").upper()


def _signed(entries: list[BankEntry], are_typed_out: list[bool], whole: View, inquiry: Inquiry) -> list[BankEntry]:
    """The sign decides, says the standard. But some banks sign nothing, and some cards sign the other way."""
    typed_out = [entry.amount for entry, is_out in zip(entries, are_typed_out, strict=True) if is_out and entry.amount]
    way = inquiry.answer("signs", whole)
    if not way and typed_out and min(typed_out) > 0:
        other = "reversed" if any(entry.amount < 0 for entry in entries) else "direction"
        way = ask_signs(whole, inquiry, "its DEBIT, CHECK or PAYMENT entries have no minus sign", other)
    if way == "direction":
        pairs = zip(entries, are_typed_out, strict=True)
        return [replace(entry, amount=-abs(entry.amount)) if is_out else entry for entry, is_out in pairs]
    return [replace(entry, amount=-entry.amount) for entry in entries] if way == "reversed" else entries


def _marked(entry: BankEntry) -> BankEntry:
    return replace(
        entry, is_return=is_called_a_return("", [entry.party, entry.reference], is_money_in=entry.amount > 0)
    )


def _entry(transaction: Node, account: str, account_currency: str | None) -> BankEntry:
    own, original = transaction.find("CURRENCY"), transaction.find("ORIGCURRENCY")
    currency = currency_code((own and own.text("CURSYM")) or account_currency)
    posted, bank_id = transaction.text("DTPOSTED") or "", transaction.text("FITID") or ""
    try:
        day, amount = date.fromisoformat(posted[:8]), _number(transaction.text("TRNAMT"))
        rate = _number(original.text("CURRATE") or "0") if original else 0
    except ValueError:
        raise DataError(f"the transaction {excerpt(bank_id)!r} has no readable date or amount.", EXPORT_AGAIN) from None
    sent_currency = currency_code(original.text("CURSYM")) if original and rate else None
    return BankEntry(
        date=day,
        amount=units(amount, currency),
        currency=currency,
        party=joined([transaction.text("EXTDNAME") or transaction.text("NAME")]),
        reference=joined([transaction.text("MEMO"), transaction.text("REFNUM")]),
        account=account,
        # A correction that reuses the id that it corrects must not withdraw itself.
        bank_id=f"{bank_id} corrected" if bank_id and bank_id == transaction.text("CORRECTFITID") else bank_id,
        sent=units(abs(amount / rate), sent_currency) if sent_currency else 0,
        sent_currency=sent_currency,
    )


def _number(text: str | None) -> Decimal:
    """The standard has no thousands, so a lone mark is the decimal one."""
    return parse_amount(text or "").value("point" if "." in (text or "") else "comma")
