"""Vendors' layouts, as data. The same header means different things in different layouts."""

from dataclasses import dataclass, field
from typing import Literal

from invoice_cli.ledger.records import Status
from invoice_cli.reading.native import STORE_FIELDS, STORE_LAYOUT


@dataclass(frozen=True)
class Layout:
    name: str
    signature: str = ""  # headers that are all present; `a|b` means either
    columns: dict[str, str] = field(default_factory=dict)  # `a|b` takes the first with a value
    json_only: bool = False
    minor_units: bool = False
    hundredths: tuple[str, ...] = ()  # currencies with no decimals that this vendor still multiplies by 100
    # What a repeated number means. A layout with a `line_total` adds the lines up instead.
    repeats: Literal["doubt", "duplicate", "line"] = "duplicate"
    open_items_only: bool = False
    zone: str = "UTC"  # for dates given as Unix seconds
    statuses: dict[str, Status | None] = field(default_factory=dict)
    refusal: tuple[str, str] | None = None


def _columns(**headers: str) -> dict[str, str]:
    return headers


ORDINARY = Layout("table", repeats="doubt")
STORE = Layout(STORE_LAYOUT, "total_cents", STORE_FIELDS, json_only=True, minor_units=True)
_JOURNAL = "this is a journal or bank statement, not a list of invoices.", "Export the invoice list instead."

# fmt: off
LAYOUTS = (
    STORE,
    Layout(
        "Stripe API", "amount_remaining, object|amount_due|livemode|status_transitions",
        _columns(
            number="number|id", customer="customer_name|customer.name|customer.id|customer", status="status",
            currency="currency", issue_date="effective_at|status_transitions.finalized_at|created",
            due_date="due_date", total="total", paid="amount_paid", balance="amount_remaining",
            paid_date="status_transitions.paid_at", tax="tax",
        ),
        json_only=True, minor_units=True, hundredths=("ISK", "UGX"),
    ),
    Layout(
        "Xero API", "Type, Total, AmountDue, InvoiceID|Contact|AmountCredited|CurrencyCode",
        _columns(
            number="InvoiceNumber|InvoiceID", customer="Contact.Name", status="Status", type="Type",
            currency="CurrencyCode", issue_date="DateString|Date", due_date="DueDateString|DueDate",
            total="Total", paid="AmountPaid", credited="AmountCredited", balance="AmountDue",
            payments="Payments", paid_date="FullyPaidOnDate", tax="TotalTax",
        ),
        json_only=True,
    ),
    Layout(
        "QuickBooks API", "TotalAmt, Balance, TxnDate|DocNumber",
        _columns(
            number="DocNumber|Id", customer="CustomerRef.name", currency="CurrencyRef.value", issue_date="TxnDate",
            due_date="DueDate", total="TotalAmt", balance="Balance", tax="TxnTaxDetail.TotalTax",
        ),
        json_only=True,
    ),
    Layout(
        "Holded API", "docNumber, paymentsPending|paymentsTotal",
        _columns(
            number="docNumber|id", customer="contactName", status="status", currency="currency", issue_date="date",
            due_date="dueDate", total="total", paid="paymentsTotal", balance="paymentsPending",
        ),
        json_only=True, zone="Europe/Madrid", statuses={"0": "open", "1": "paid", "2": "partial"},
    ),
    Layout(
        "Stripe CSV", "Amount Due, Amount Paid, Total, Paid, Forgiven|Finalized At (UTC)",
        _columns(
            number="Number|id", customer="Customer Name|Customer", status="Status", currency="Currency",
            issue_date="Finalized At (UTC)|Date (UTC)", due_date="Due Date (UTC)", total="Total",
            payable="Amount Due", paid="Amount Paid", paid_date="Paid At (UTC)", tax="Tax",
        ),
    ),
    Layout(
        "Xero CSV", "ContactName, InvoiceNumber, Total, InvoiceAmountDue",
        _columns(
            number="InvoiceNumber", customer="ContactName", status="Status", type="Type", currency="Currency",
            issue_date="InvoiceDate", due_date="DueDate", total="Total", paid="InvoiceAmountPaid",
            balance="InvoiceAmountDue", tax="TaxTotal",
        ),
        repeats="line",
    ),
    Layout(
        "Zoho", "Invoice ID, Invoice Number, Invoice Status, Total, Balance",
        _columns(
            number="Invoice Number", customer="Customer Name", status="Invoice Status", currency="Currency Code",
            issue_date="Invoice Date", due_date="Due Date", total="Total", balance="Balance",
            credited="WriteOff Amount",
        ),
        repeats="line",
    ),
    Layout(
        "FreshBooks", "Client Name, Invoice #, Date Issued, Invoice Status, Line Total",
        _columns(
            number="Invoice #", customer="Client Name", status="Invoice Status", currency="Currency",
            issue_date="Date Issued", due_date="Date Due|Due Date", line_total="Line Total", paid_date="Date Paid",
        ),
    ),
    Layout(
        "Invoice Ninja 4", "Client, Invoice Number, Amount, Paid, Partial/Deposit",
        _columns(
            number="Invoice Number", customer="Client", status="Status", currency="Currency",
            issue_date="Invoice Date", due_date="Due Date", total="Amount", paid="Paid",
        ),
        repeats="line",
    ),
    Layout(
        "Invoice Ninja 5", "Invoice Invoice Number, Invoice Amount, Invoice Balance",
        _columns(
            number="Invoice Invoice Number", customer="Client Name", status="Invoice Status",
            currency="Client Currency|Currency", issue_date="Invoice Date", due_date="Invoice Due Date",
            total="Invoice Amount", paid="Invoice Paid to Date", balance="Invoice Balance",
        ),
        repeats="line",
    ),
    Layout(
        "QuickBooks open items report", "Transaction type, Num, Open balance",
        _columns(
            number="Num", customer="Customer full name|Customer|Name", type="Transaction type", issue_date="Date",
            due_date="Due date", total="Amount", balance="Open balance",
        ),
        open_items_only=True,
    ),
    # Odoo's signed amounts are in the company's currency, whatever its Currency column says.
    Layout(
        "Odoo", "Number, Invoice Partner Display Name, Total Signed",
        _columns(
            number="Number", customer="Invoice Partner Display Name", status="Status",
            payment_status="Payment Status", issue_date="Invoice/Bill Date", due_date="Due Date",
            total="Total Signed", balance="Amount Due Signed",
        ),
    ),
    Layout(
        "Holded export", "Num, Due, Client, Total, Collected, Pending",
        _columns(
            number="Num", customer="Client", status="Status", currency="Currency", issue_date="Date",
            due_date="Due", base="Subtotal", tax="IVA", withholding="Retención", total="Total", paid="Collected",
            balance="Pending", paid_date="Collected date",
        ),
    ),
    Layout("Wave journal", "Transaction ID, Account Name, Amount (One column)", refusal=_JOURNAL),
    Layout("journal", "Debit|Debe|Debit Amount, Credit|Haber|Credit Amount", refusal=_JOURNAL),
)
# fmt: on
