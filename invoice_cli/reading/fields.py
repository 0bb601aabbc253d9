"""What a table can be, what a column can hold, and what a word in one can mean."""

PAYMENT_ROLES = ("payments", "refunds", "write_offs", "deposits")
ROLES = ("invoices", "credits", *PAYMENT_ROLES, "customers", "bank", "ignore")

NAME_FIELDS = ("number", "series", "customer", "given_name", "customer_id", "applies_to", "payment_id")
ID_FIELDS = ("id", "invoice_id")  # a database's own name for an invoice, and another table's use of it
REFERENCE_FIELDS = ("order_number", "payment_reference")
DATE_FIELDS = ("issue_date", "due_date", "paid_date", "promised_date", "last_reminder", "first_due_date")
PRICE_FIELDS = ("total", "line_total", "instalment")
SETTLEMENT_FIELDS = ("paid", "deposit", "balance", "credited", "written_off", "refunded", "added")
TAX_FIELDS = ("base", "tax", "withholding")
# Only vendors' layouts have these: the total less credits, credit given after payment, and a running amount paid.
VENDOR_FIELDS = ("payable", "credited_later", "paid_to_date")
AMOUNT_FIELDS = (*PRICE_FIELDS, *SETTLEMENT_FIELDS, *TAX_FIELDS, *VENDOR_FIELDS, "first_instalment")
SUMMED_FIELDS = ("paid", "deposit", "credited", "added", *TAX_FIELDS)  # a second --column for one of these adds to it
LIST_FIELDS = ("payments", "credits")
STATUS_FIELDS = ("status", "payment_status", "clearing", "chasing")
# A yes or a date in one of these gives the row this meaning.
FLAG_FIELDS = {
    "unpaid": "open",
    "voided": "void",
    "active": "issued",
    "draft": "draft",
    "is_credit_note": "credit_note",
    "bounced": "bounced",
    "uncollectible": "uncollectible",
    "disputed": "disputed",
    "on_hold": "on_hold",
    "with_agency": "with_agency",
    "chased": "chased",
    "may_chase": "issued",
}
OPPOSITE_FLAGS = {"unpaid": "paid", "active": "void", "may_chase": "on_hold"}  # and a no gives it this one
HOLDING_FIELDS = ("disputed", "on_hold", "with_agency")  # here anything but a no will do, such as a reason or a name
CONTACT_FIELDS = ("email", "phone", "person", "address", "language")
LINE_FIELDS = ("description", "quantity", "unit_price")

FIELDS = (
    *NAME_FIELDS,
    *ID_FIELDS,
    *REFERENCE_FIELDS,
    *DATE_FIELDS,
    *AMOUNT_FIELDS,
    *LIST_FIELDS,
    *STATUS_FIELDS,
    *FLAG_FIELDS,
    *CONTACT_FIELDS,
    *LINE_FIELDS,
    *("currency", "type", "terms", "tax_percent", "notes", "remarks", "reminder_level", "running_balance"),
)
CHOOSABLE_FIELDS = tuple(name for name in FIELDS if name not in VENDOR_FIELDS)
BANK_FIELDS = (
    *("date", "amount", "money_in", "money_out", "direction", "currency", "payer", "kind", "status", "balance", "fee"),
    *("id", "account", "sent_amount", "sent_currency", "reference", "ignore"),
)

# Added to the store later, so an older one may use the name for something else. Each is read only where it fits.
LATER_STORE_FIELDS = (
    *("written_off_cents", "instalments", "tax_percent", "chasing", "promised_date", "notes"),
    *("last_reminder", "reminder_level", *REFERENCE_FIELDS),
)

CHASING_MEANINGS = ("with_agency", "disputed", "on_hold", "promised", "chased")  # a row keeps the first that it has
MEANINGS = (
    *("open", "partial", "paid", "draft", "void", "uncollectible", "issued", "credited", "bounced"),
    *("sent", "paid_or_void"),  # these two depend on whether the row shows a payment
    *CHASING_MEANINGS,
    *("invoice", "credit_note", "payment", "refund", "opening", "bill", "quote", "ignore"),
)
