"""ISO 20022 statements: CAMT.053, and the reports and notices (052, 054) that share its entries."""

import re
from datetime import date
from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from invoice_cli.errors import DataError
from invoice_cli.ledger.deposits import BankEntry
from invoice_cli.reading.bank.entries import EXPORT_AGAIN, is_called_a_return, joined, units
from invoice_cli.text import excerpt

_STATEMENTS = ("BkToCstmrStmt/Stmt", "BkToCstmrAcctRpt/Rpt", "BkToCstmrDbtCdtNtfctn/Ntfctn")
_REFERENCES = (
    "RmtInf/Strd/RfrdDocInf/Nb",
    "RmtInf/Strd/CdtrRefInf/Ref",
    "RmtInf/Strd/AddtlRmtInf",
    "Refs/EndToEndId",
    "AddtlTxInf",
)
_RETURN_CODES = frozenset({"RRTN", "UPDD", "PRDD", "UPCQ", "RPCR", "RCDD", "CQRV"})
_IS_BOOKED = {"BOOK": True, "PDNG": False, "INFO": False, "FUTR": False}
_SIGNS = {"CRDT": 1, "DBIT": -1}
_DECIMAL = re.compile(r"\d+\.?\d*|\.\d+", re.ASCII)


def read_camt(text: str) -> list[BankEntry]:
    root = _parse(text)
    statements = [statement for path in _STATEMENTS for statement in root.iterfind(f".//{path}")]
    if not statements:
        raise DataError("this XML or HTML is not a CAMT.053 or OFX statement.", "Export the statement in one of those.")
    entries = []
    for statement in statements:
        account = _text(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id")
        for entry in statement.findall("Ntry"):
            if _is_booked(entry):
                entries += _read_entry(entry, account)
    return entries


def _parse(text: str) -> Element:
    try:
        root: Element = fromstring(text.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise DataError(
            "this XML declares a document type or entities, which no statement does.", EXPORT_AGAIN
        ) from None
    except ParseError as error:
        raise DataError(f"this is not a CAMT.053 or OFX statement: {error}.", EXPORT_AGAIN) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # each version has its own namespace
    return root


def _text(element: Element, *paths: str) -> str:
    """At the first of these paths that has any."""
    for path in paths:
        if text := element.findtext(path, "").strip():
            return text
    return ""


def _is_booked(entry: Element) -> bool:
    status = _text(entry, "Sts/Cd", "Sts/Prtry", "Sts") or "BOOK"
    if status not in _IS_BOOKED:
        raise DataError(f"an entry has the unknown status {excerpt(status)!r}.", EXPORT_AGAIN)
    return _IS_BOOKED[status]


def _read_entry(entry: Element, account: str) -> list[BankEntry]:
    """A batch is split only where its details add up to it."""
    written = entry.find("Amt")
    if written is None:
        raise DataError("an entry has no amount.", EXPORT_AGAIN)
    currency, direction = written.get("Ccy"), _text(entry, "CdtDbtInd")
    amount = _signed(written, direction)
    details = entry.findall("NtryDtls/TxDtls")
    if len(details) == 1:
        return [_transaction(entry, details[0], amount, currency, account)]
    shares = [_share(detail, currency, direction) for detail in details]
    if details and all(shares) and sum(shares) == amount:
        pairs = zip(details, shares, strict=True)
        return [_transaction(entry, detail, share, currency, account) for detail, share in pairs]
    return [_transaction(entry, Element("TxDtls"), amount, currency, account)]


def _share(detail: Element, currency: str | None, direction: str) -> int:
    """Zero where the detail gives no amount in the account's currency."""
    for path in ("Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt", "AmtDtls/InstdAmt/Amt"):
        written = detail.find(path)
        if written is not None and written.get("Ccy") == currency:
            return _signed(written, _text(detail, "CdtDbtInd") or direction)
    return 0


def _signed(written: Element, direction: str) -> int:
    text = (written.text or "").strip()
    if not _DECIMAL.fullmatch(text):
        raise DataError(f"an entry's amount, {excerpt(text)!r}, is not a number such as 1234.50.", EXPORT_AGAIN)
    if direction not in _SIGNS:
        raise DataError(f"the entry of {text} is marked neither CRDT nor DBIT.", EXPORT_AGAIN)
    return _SIGNS[direction] * units(Decimal(text), written.get("Ccy"))


def _transaction(entry: Element, detail: Element, amount: int, currency: str | None, account: str) -> BankEntry:
    remittance = " ".join(line.text or "" for line in detail.iterfind("RmtInf/Ustrd"))
    others = [found.text for path in _REFERENCES for found in detail.iterfind(path)]
    is_return = _is_return(entry, detail, is_money_in=amount > 0)
    return BankEntry(
        date=_booking_date(entry),
        amount=amount,
        currency=currency,
        party=_party(detail, is_payer=amount > 0 or _is_marked_return(entry, detail)),
        reference=joined([remittance, *others, _text(entry, "AddtlNtryInf")]),
        is_return=is_return,
        account=account,
        bank_id=_text(detail, "Refs/AcctSvcrRef") or _text(entry, "AcctSvcrRef"),
    )


def _booking_date(entry: Element) -> date:
    text = _text(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        raise DataError(f"an entry's date, {excerpt(text)!r}, is not such as 2026-12-31.", EXPORT_AGAIN) from None


def _party(detail: Element, *, is_payer: bool) -> str:
    """A return keeps the roles of the payment that it undoes."""
    roles = ("Dbtr", "UltmtDbtr") if is_payer else ("Cdtr",)
    return joined(_text(detail, f"RltdPties/{role}/Nm", f"RltdPties/{role}/Pty/Nm") for role in roles)


def _is_marked_return(entry: Element, detail: Element) -> bool:
    if _text(entry, "RvslInd") in ("true", "1") or detail.find("RtrInf") is not None:
        return True
    return any(_text(element, "BkTxCd/Domn/Fmly/SubFmlyCd") in _RETURN_CODES for element in (entry, detail))


def _is_return(entry: Element, detail: Element, *, is_money_in: bool) -> bool:
    texts = [_text(entry, "AddtlNtryInf"), _text(detail, "AddtlTxInf"), _text(detail, "RmtInf/Ustrd")]
    return _is_marked_return(entry, detail) or is_called_a_return("", texts, is_money_in=is_money_in)
