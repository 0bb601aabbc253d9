"""What one clause claims of one invoice, and whether the invoice bears it out."""

from datetime import date

from invoice_cli.answers.figure import Figure
from invoice_cli.answers.tokens import Token, meanings, month_numbers
from invoice_cli.language.lexicon import Lexicon
from invoice_cli.ledger.money import Money, minor_digits
from invoice_cli.notation import number_readings
from invoice_cli.tools.invoices import DatedAmount, InvoiceDetail

# For each kind of figure, the field that a label calls it.
_FIELDS = {
    "amount": {
        "outstanding": "outstanding",
        "due": "outstanding",
        "overdue": "overdue",
        "paid": "paid",
        "payment": "payment",
        "credited": "credited",
        "total": "total",
    },
    "date": {
        "due": "due_date",
        "overdue": "due_date",
        "issued": "issue_date",
        "paid": "payment_date",
        "payment": "payment_date",
        "credited": "credit_date",
    },
    "days": {"overdue": "days_overdue"},
}
_ENTRY_KINDS = {"paid": "payment", "payment": "payment", "credited": "credit"}
# The signs and words for a currency, beside its code. A shared sign is right for each that uses it.
CURRENCY_WORDS = {
    "EUR": "€ euro euros",
    "GBP": "£ pound pounds libras",
    "USD": "$ us$ dollar dollars dolar dolares dollari",
    "JPY": "¥ yen",
    "BRL": "r$ reais",
    "INR": "₹",
    "$": "dollar dollars",
}


class NotProved(Exception):
    """With the text and the problem."""


def _figures_and_whole(clause: list[Token], lexicon: Lexicon) -> tuple[dict[str, Token], Token | None]:
    """One figure of each kind, and the second amount of "500 of 1,499"."""
    figures: dict[str, Token] = {}
    whole, since_amount = None, []
    for token in clause:
        if token.kind not in _FIELDS:
            since_amount.append(token.meaning)
        elif token.kind not in figures:
            figures[token.kind] = token
            since_amount = []
        elif token.kind == "amount" and whole is None and _joins_part_to_whole(since_amount, lexicon):
            whole = token
        else:
            raise NotProved(token.text, "it is not clear which label is its own")
    return figures, whole


def _joins_part_to_whole(between: list[str], lexicon: Lexicon) -> bool:
    joined_at = next((index for index, word in enumerate(between) if word in lexicon.part_of), None)
    plain_words = lexicon.fillers | lexicon.part_of | {"total"}
    return joined_at is not None and plain_words.issuperset(between[joined_at:])


class Claims:
    def __init__(self, invoice: InvoiceDetail, lexicon: Lexicon) -> None:
        self._invoice = invoice
        self._lexicon = lexicon

    def prove(self, clause: list[Token]) -> list[Figure]:
        """Every figure needs a label that fits it, and every label must fit a figure or be true by itself."""
        labels = meanings(clause, "label")
        figures, whole = _figures_and_whole(clause, self._lexicon)
        proved = [] if whole is None else [self._prove_field(whole, "total", None)]
        if whole is not None or ("amount" in figures and labels != {"total"}):
            labels.discard("total")  # it is the whole's, or only leads to the label that counts, as in "total paid"
        for kind, token in figures.items():
            fields = {_FIELDS[kind][label] for label in labels if label in _FIELDS[kind]}
            if not fields:
                raise NotProved(token.text, "nothing that we recognise says what it is")
            proved += [self._prove_field(token, field, figures.get("date")) for field in sorted(fields)]
        states = {label for label in labels if label == "overdue" or not any(label in _FIELDS[k] for k in figures)}
        if figures.keys() == {"date"}:  # "it was paid on…" says that all of it was
            states |= labels & {"paid"}
        if not all(map(self._is_in_state, states)):
            text = " ".join(token.text for token in clause)
            raise NotProved(text, f"{self._invoice.invoice_number} does not bear that out")
        return proved

    def _prove_field(self, token: Token, field: str, day: Token | None) -> Figure:
        number, values = self._invoice.invoice_number, self._values(field)
        problem = f"that is not the {field.replace('_', ' ')} of {number}"
        if day and (kind := _ENTRY_KINDS.get(field)):  # an amount with a date is one payment or credit, not their sum
            entries, problem = self._entries(kind), f"{number} has no such {kind} on that day"
            values = [entry.amount for entry in entries if entry.date and self._is_written(entry.date, day)]
            field = {"payment": "paid", "credit": "credited"}[kind] if len(entries) == 1 else kind
        for value in values:
            if value is not None and self._is_written(value, token):
                return Figure(token.text, value, field, "get_invoice", number, self._invoice.customer)
        raise NotProved(token.text, problem)

    def _is_in_state(self, label: str) -> bool:
        if label in ("partial", "paid"):
            return self._invoice.status == label
        return bool({"outstanding": self._invoice.outstanding, "overdue": self._invoice.days_overdue}.get(label))

    def _entries(self, kind: str) -> list[DatedAmount]:
        entries = self._invoice.credits if kind == "credit" else self._invoice.payments or []
        return [] if any(entry.amount.units < 0 for entry in entries) else entries  # a payment may have bounced

    def _values(self, field: str) -> list[Money | date | int | None]:
        invoice = self._invoice
        if field == "payment":
            return [entry.amount for entry in self._entries("payment")]
        if field in ("payment_date", "credit_date"):
            return [entry.date for entry in self._entries(field.removesuffix("_date"))]
        if field == "overdue":
            return [invoice.overdue or invoice.outstanding] if invoice.days_overdue else []
        if field == "due_date" and invoice.instalments:
            return []  # which amount falls due then is not simple enough to prove
        return [getattr(invoice, field)]

    def _is_written(self, value: Money | date | int, token: Token) -> bool:
        parts = token.parts
        if isinstance(value, Money):
            return _names(parts.get("currency"), value.currency) and self._is_amount(parts["number"], value)
        if isinstance(value, date):
            month = month_numbers(self._lexicon.code).get(parts["month"]) or int(parts["month"])
            return (int(parts.get("year", value.year)), month, int(parts["day"])) == value.timetuple()[:3]
        return parts["number"] == str(value)

    def _is_amount(self, written: str, value: Money) -> bool:
        """`1.499` is thousands unless the currency has three decimals. Then the language's own mark decides."""
        readings, digits = number_readings(written), minor_digits(value.currency)
        if digits == 3:
            readings.pop("comma" if self._lexicon.code == "en" else "point", None)
        return any(n == value.decimal() and len(str(n).partition(".")[2]) <= max(digits, 2) for n in readings.values())


def _names(written: str | None, currency: str | None) -> bool:
    if written is None or currency is None:
        return written == currency
    return written == currency.lower() or written in CURRENCY_WORDS.get(currency, "").split()
