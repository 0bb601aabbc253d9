"""The English and Spanish words that ordinary invoice tables use, and how a cell is matched to them."""

import re
from functools import lru_cache

from invoice_cli.ledger.records import Status
from invoice_cli.notation import CURRENCY_NAMES, is_currency_code
from invoice_cli.text import fold

_FILLERS = {"de", "del", "la", "of", "the", "utc"}


@lru_cache(maxsize=4096)
def header_parts(header: str) -> tuple[str, str | None]:
    """A header without case, accents, spacing or fillers, and the currency it names: `Total (EUR)`."""
    kept, currency = [], None
    words = re.findall(r"[^\W_]+|[€£$¥#%]", header[:200])
    for position, word in enumerate(words):
        folded = fold(word)
        if word in "€£$¥" or (position and folded in ("euro", "euros", "eur", "usd", "gbp")):
            currency = CURRENCY_NAMES.get(folded, word.upper())
        elif position and word.isupper() and folded not in _NOT_CURRENCIES and is_currency_code(word):
            currency = word
        elif folded not in _FILLERS:
            kept.append({"#": "number", "%": "percent"}.get(folded, folded))
    return re.sub(r"(?<=.)(?:en|in)$", "", "".join(kept)) if currency else "".join(kept), currency


_NOT_CURRENCIES = {"all", "top", "try", "iva", "vat", "tax", "due", "num"}


def header_key(header: str) -> str:
    return header_parts(header)[0]


def status_key(cell: str) -> str:
    return {"✓": "yes", "✔": "yes", "✅": "yes", "✗": "no", "❌": "no"}.get(cell.strip()[:1]) or header_key(cell)


def _keys(names: str) -> list[str]:
    return [header_key(name) for name in names.split(",") if name.strip()]


# For each field, names in order of preference. Two headers from the same line are a doubt, not a choice.
_HEADERS: dict[str, tuple[str, ...]] = {
    "number": (
        "invoice number, invoice no, invoice num, invoice nr, invoice nbr, inv no, inv number, número factura,"
        "nº factura, n factura, num factura, nro factura, factura nº, factura número, factura n, doc number,"
        "document number, document no, nº documento, número documento, nº fra, num fra",
        "invoice, inv, factura, folio",
        "number, no, num, nr, n, nro, número",
        "invoice id, id factura, invoice ref, invoice reference, código factura, código, document, documento",
        "reference, ref, referencia",
        "id",
    ),
    "series": ("serie, series",),
    "customer": (
        "customer name, client name, customer full name, nombre cliente, contact name, razón social",
        "customer, client, cliente, debtor, deudor, bill to, billed to",
        "company, company name, empresa, account name, contact, contacto",
        "name, nombre, customer id, client id",
    ),
    "issue_date": (
        "issue date, invoice date, date issued, issued date, date issue, issued, issued on, issued at, txn date,"
        "fecha emisión, fecha factura, f emisión, f factura, fecha expedición, emisión, emitida el",
        "date, fecha, document date, inv date, posting date, billing date, transaction date",
        "created, created at, created on, date created",
    ),
    "due_date": (
        "due date, date due, due on, due at, due by, payment due date, payment due, vencimiento,"
        "fecha vencimiento, f vencimiento, fecha venc, f venc, fecha vto, f vto, vto, vence,"
        "fecha límite, fecha límite pago",
        "due, deadline",
    ),
    "total": (
        "total, amount, total amount, invoice total, invoice amount, total invoice, grand total, gross,"
        "gross amount, gross total, total incl tax, total incl vat, total inc vat, amount incl vat,"
        "amount incl tax, total amt, invoiced, amount invoiced, amount billed, total cents, amount cents,"
        "importe, importe total, total factura, importe factura, total con iva, monto, monto total,"
        "facturado, total facturado, amt, total fra, total to pay, amount to pay, amount payable, total payable,"
        "amount including vat, amount including tax, total with vat, total with tax,"
        "original amount, requested amount, inv amt, invoice amt, a cobrar, a pagar,"
        "total a pagar, total a cobrar, líquido, líquido a cobrar, líquido a pagar",
        "value, valor",
    ),
    "line_total": ("line total, line amount, total línea, importe línea",),
    "paid": (
        "amount paid, paid amount, paid to date, total paid, payment amount, amount received, amount collected,"
        "amt paid, paid cents, invoice paid, importe pagado, importe cobrado, total pagado, total cobrado,"
        "monto pagado, amt received, amt rec'd, payment total",
        "paid, received, collected, payment, payments, payments received, pagado, pagada, cobrado, cobrada,"
        "cobros, pagos, abonado, is paid, settled, payment received, recibido",
    ),
    "deposit": (
        "deposit, deposit paid, down payment, a cuenta, pago a cuenta, entrega a cuenta, anticipo,adelanto, advance",
    ),
    "balance": (
        "balance, balance due, open balance, amount due, due amount, outstanding, amount outstanding,"
        "outstanding amount, outstanding balance, remaining, amount remaining, remaining balance, open amount,"
        "unpaid, unpaid amount, owed, owing, amount owed, pending, total due, invoice balance, balance cents,"
        "saldo, saldo pendiente, pendiente, importe pendiente, total pendiente, pendiente pago,"
        "pendiente cobro, por cobrar, deuda, restante, resta, adeudo, pdte, amt due, remaining amount,"
        "invoice due, balance outstanding, balance owing, balance remaining",
    ),
    "paid_date": (
        "paid date, date paid, paid on, paid at, payment date, settled on, settled date, settlement date,"
        "date settled, fully paid on date, date received, fecha pago, fecha cobro, f pago, f cobro,"
        "pagada el, cobrada el, pagado el, cobrado el, fecha cobrado, fecha pagado, payment received date,"
        "date payment received",
    ),
    "credited": (
        "credited, amount credited, credit applied, credits applied, credits, credit notes, credit",
        "written off, write off, write off amount",
    ),
    "status": ("status, invoice status, estado, estado factura, estatus, situación", "state"),
    "payment_status": ("payment status, paid status, estado pago, estado cobro",),
    "voided": ("void, voided, cancelled, canceled, anulada, anulado",),
    "currency": ("currency, currency code, ccy, curr, moneda, divisa",),
    "type": ("document type, doc type, transaction type, tipo documento, tipo comprobante", "type, tipo"),
    "base": ("base, base imponible, taxable amount, tax base", "net, net amount, neto, subtotal"),
    "tax": (
        "tax amount, tax total, total tax, vat amount, tax cents, cuota iva, importe iva, total iva",
        "tax, taxes, vat, gst, sales tax, iva, igic, impuesto, impuestos",
    ),
    "withholding": (
        "withholding, withholding tax, tax withheld, withholding cents, retención, retenciones, irpf,"
        "retención irpf, importe irpf",
    ),
}
HEADERS = {field: [_keys(names) for names in lines] for field, lines in _HEADERS.items()}
FIELD_OF_HEADER = {key: field for field, lines in HEADERS.items() for keys in lines for key in keys}
SUPPLIER_HEADERS = _keys("vendor, vendor name, supplier, supplier name, proveedor")
# An invoice's balance in some files, and its total in others.
DUE_HEADERS = _keys("amount due, due amount, total due")
# A column of amounts or marks under such a header may change what is owed, so it cannot be passed over.
BEARS_ON_BALANCE = re.compile(
    "paid|pay|receiv|collected|settle|deposit|refund|credit|writ|void|cancel|balance|outstanding|owed|owing|remain"
    "|pag[oa]|cobr|abon|anticipo|acuenta|anul|saldo|pendiente|deud|devol|^debe|entregad|adjust|ajuste|amtdue"
)
DESCRIBES_ONLY = set(
    """term terms method mode days date ref reference id number no type limit link email reminder reminders fee fees
    count forma metodo modo plazo dias fecha tipo numero codigo comision""".split()
)
PART_OF_A_PRICE = set(
    """subtotal net tax vat gst discount shipping freight price rate unit qty quantity hours cost margin profit
    commission tip line item base neto iva descuento portes envio precio cantidad horas coste suplidos""".split()
)
# Under these a repeated number's total is the invoice's own, not one line's.
INVOICE_TOTAL_HEADERS = _keys("invoice total, invoice amount, total invoice, total factura, total cents")

_STATUSES: dict[Status | None, str] = {
    "draft": "draft, submitted, awaiting approval, pending approval, borrador, boceto, proforma",
    "open": "open, unpaid, not paid, sent, viewed, overdue, past due, late, due, not due, not yet due, pending,"
    "outstanding, awaiting payment, payment pending, pending payment, disputed, blocked, current, declined,"
    "failed, pendiente, pendiente pago, pendiente cobro, abierta, abierto, enviada, enviado, vencida, vencido,"
    "impagada, impagado, no pagada, no pagado, no cobrada, sin pagar, sin cobrar, por cobrar, atrasada,"
    "en disputa, no, n, false, 0",
    "partial": "partial, partially paid, part paid, partly paid, partial payment, parcial, pago parcial,"
    "cobro parcial, parcialmente pagada, parcialmente pagado, parcialmente cobrada, pagada parcialmente,"
    "pagado parcialmente, cobrada parcialmente",
    "paid": "paid, fully paid, paid in full, settled, closed, overpaid, auto paid, in payment, collected,"
    "deposited, applied, pagada, pagado, cobrada, cobrado, liquidada, saldada,"
    "yes, y, sí, s, x, true, verdadero, 1, ok",
    "void": "void, voided, cancelled, canceled, deleted, reversed, anulada, anulado, cancelada, cancelado",
    "uncollectible": "uncollectible, uncollectable, written off, write off, bad debt, incobrable, fallida",
    # Issued, with nothing said of payment.
    None: "issued, posted, approved, authorised, authorized, emitida, emitido, facturada, aprobada, invoiced,vigente",
}
STATUSES = {key: status for status, names in _STATUSES.items() for key in _keys(names)} | {"falso": "open"}
SENT = set(_keys("sent, viewed, enviada, enviado"))
# These answer "Paid?". Under "Status" they could mean anything.
YES_OR_NO = set(_keys("yes, y, sí, s, x, true, verdadero, 1, ok, no, n, false, falso, 0"))

CANCELADA = set(_keys("cancelada, cancelado"))  # void in Spain, but paid in much of Latin America

# The first that fits a document's type says what it is.
_TYPES = {
    "a supplier's bill": "^bill(?!able|ing)|accpay|supplier|vendor|purchase|^expense$|^compra|^gasto"
    "|recibida|proveedor",
    "a quote, not an invoice": "quot|estimate|proforma|presupuesto|cotizacion|albaran",
    "credit_note": "credit(?:note|memo|$)|notacredito|abono|refund|return|devolucion|egreso|overpayment|prepayment"
    "|^(?:cn|nc|cm|sc)$",
    "payment": "^(?:payment|receipt|pago|cobro)$",
    "invoice": "invoice|factura|sale|accrec|rectificativa|ingreso|debit|boleta|^(?:inv|si|fv?)$"
    "|ordinari|simplificada|emitida|standard|recurring",
}


def document_kind(cell: str) -> str | None:
    return next((kind for kind, pattern in _TYPES.items() if re.search(pattern, header_key(cell))), None)


TOTAL_LABEL = re.compile(
    r"(?:grand |sub[- ]?|gran )?(?:total(?:s|es)?|suma?s?)(?![-/#]?\w)|[^\d]*\s(?:sub)?total:?$", re.IGNORECASE
)
