"""What a text plainly calls a figure, in English or Spanish. Anything less than plain gives no role."""

import re

from invoice_cli.figures.mentions import NAME

# For each phrase, the role it gives an amount and the role it gives a date. "" is plainly none.
_BEFORE = {
    ("total", ""): "total, totals, totaling, totalling, totaliza",
    ("invoiced", "issued"): "invoiced, billed, facturado, facturados, facturada, facturaste, facturo, facturaron, "
    "facturamos, facturasteis, facture, issued, emitida",
    ("invoiced", ""): "original amount, invoice amount, invoice value, importe original, facturacion",
    ("", "issued"): "issue date, invoice date, emision, emitio, emitido, expedida",
    ("paid", "paid"): "paid, received, collected, partial payment, last payment, latest payment, pagado, "
    "pagados, pagada, pagaron, cobrado, cobrados, cobrada, cobraste, cobro el, pago el, pago parcial, "
    "ultimo pago, ultimo cobro, recibido, recibidos, se pago, se cobro, cobraron, cobramos, cobre, pagaste, "
    "abonado, abonados, abonaron",
    ("payment", ""): "payment, payments, pago, pagos",
    ("outstanding", ""): "outstanding, balance, remaining, remainder, remains, remain, left, owes, owe, owed, "
    "owing, unpaid, pending, open amount, saldo, pendiente, pendientes, queda, quedan, resta, restan, restante, "
    "falta, faltan, debe, deben, debes, adeuda, adeudan, adeudado, deuda, por pagar, por cobrar, "
    "pendiente de pago, pendientes de pago, pendiente de cobro, pendientes de cobro, sin pagar, left to pay, "
    "remains to pay, remaining payment, debia, debian, debeis, quedaba, quedaban",
    ("outstanding", "due"): "due, be paid, due for payment, due by",
    ("overdue", ""): "overdue, past due, vencido, vencidos",
    ("", "due"): "due date, deadline, vence, vencio, vencia, vencera, vencen, vencimiento, fecha limite",
    (
        "",
        "",
    ): "should have been paid, was due to, a pagar, fecha de pago, partially paid off, queda en, "
    "quedan en, is unpaid :",
    ("", "paid"): "partially paid, partly paid, part paid, parcialmente pagada, parcialmente cobrada",
}
_AFTER = {
    "paid": "paid, received, collected, pagado, pagados, cobrado, cobrados, recibidos",
    "outstanding": "outstanding, remaining, remains, remain, left, owed, owing, unpaid, pending, still due, "
    "to be paid, to pay, pendiente, pendientes, restante, restantes, por pagar, por cobrar, sin pagar, de saldo, "
    "de deuda",
    "overdue": "overdue, past due, vencido, vencidos",
    "invoiced": "invoiced, billed, facturado, facturados",
    "total": "total, in total, en total, de total",
}
_BEFORE_PHRASES = {tuple(p.split()): roles for roles, phrases in _BEFORE.items() for p in phrases.split(", ")}
_AFTER_PHRASES = {tuple(p.split()): role for role, phrases in _AFTER.items() for p in phrases.split(", ")}

_INVOICE_WORDS = {NAME, "invoice", "invoices", "factura", "facturas"}
_FILLERS = _INVOICE_WORDS | set(
    """is was are were of for on in at the a an this that it its amount sum value currently now still stands comes
    amounts so far you me us already only just exactly approximately about : - ( = | es era fue son de del la el los
    las un una esta para en importe asciende actual actualmente aun todavia ya te le solo dia""".split()
)
_AFTER_FILLERS = set(
    """is are was were has have been still already now currently ya aun todavia estan esta han ha sido fueron siguen
    sigue quedan""".split()
)
_RECEIPT = {"received", "made", "recibido", "recibimos", "hizo", "realizo"}
_DOUBTS = {"not", "t", "no", "never", "sin", "originally", "initially", "if", "si", "would", "than", "must"}
_WORD = re.compile(rf"[a-z]+|{NAME}+|\S")


def words_of(text: str) -> list[str]:
    return [NAME if word[0] == NAME else word for word in _WORD.findall(text)]


def roles_around(before: list[str], after: list[str], *, is_date: bool, follows_amount: bool) -> set[str]:
    """`before` and `after` run from this figure to its neighbours. A role on either side will do."""
    if is_date:
        return {_role_before(before, is_date=True)} - {""}
    # In "500 paid of 1,499" the word belongs to the first amount.
    taken = follows_amount and _role_after(before) and ":" not in before
    leading = "" if taken else _role_before(before, is_date=False)
    # In "the invoice for 1,499 is overdue" it is the invoice that is overdue.
    describes_invoice = (
        bool(before[-2:-1]) and before[-2] in _INVOICE_WORDS and before[-1] in ("for", "of", "de", "por")
    )
    # In "999 of the 1,499 is unpaid" it is the part that is unpaid.
    is_whole = follows_amount and 0 < len(before) <= 3 and before[0] in ("of", "out", "de", "del", "sobre")
    is_whole = is_whole or (not {"none", "part", "half", "nada", "parte"}.isdisjoint(before[-3:]))
    trailing = "" if describes_invoice or is_whole else _role_after(after)
    if leading == "total" and trailing:
        return {trailing}
    if trailing == "total" and not leading:
        return set()
    return {leading, trailing} - {""}


def role_of_heading(words: list[str], *, is_date: bool) -> set[str]:
    words = [word for word in words if word.isalpha() and len(word) > 1]
    return {_role_before(words, is_date=is_date) or _role_before(words[:-1], is_date=is_date)} - {""}


def _role_before(words: list[str], *, is_date: bool) -> str:
    """The nearest role word, if only filler stands between it and the figure."""
    end, fallback = len(words), ""
    while end > 0:
        phrase = next(
            (p for n in range(min(4, end), 0, -1) if (p := tuple(words[end - n : end])) in _BEFORE_PHRASES), None
        )
        if phrase is None:
            if words[end - 1] not in _FILLERS:
                # "Total" is plain only where nothing else in the clause says what it is the total of.
                return fallback if not _has_role_word(words[:end]) else ""
            end -= 1
            continue
        start, role = end - len(phrase), _BEFORE_PHRASES[phrase][is_date]
        if _DOUBTS.intersection(words[max(0, start - 3) : start]):
            return ""
        if role == "payment" and _RECEIPT.intersection(words[max(0, start - 4) : start]):
            return "paid"
        if role == "total":
            fallback, end = role, start
            continue
        # In "overdue invoice" and "factura pendiente" the word describes the invoice.
        is_adjective = (words[end : end + 1] or [""])[0] in _INVOICE_WORDS or words[start - 1 : start] in (
            ["factura"],
            ["facturas"],
        )
        return "" if is_adjective and not is_date else role
    return fallback


def _has_role_word(words: list[str]) -> bool:
    clause = words[max((i + 1 for i, word in enumerate(words) if word in (",", ";", "and", "y")), default=0) :]
    return any((word,) in _BEFORE_PHRASES or word in ("pay", "pagar", "cobrar", "collect") for word in clause)


def _role_after(words: list[str]) -> str:
    for start, word in enumerate(words[:5]):
        for length in (3, 2, 1):
            if role := _AFTER_PHRASES.get(tuple(words[start : start + length])):
                # In "999 Paid: 500" and "999 remaining invoices" the word leads on to something else.
                following = words[start + length : start + length + 1]
                return "" if following in ([":"], ["invoice"], ["invoices"]) else role
        if word not in _AFTER_FILLERS:
            break
    return ""
