from datetime import date

import msgspec
import pytest

from invoice_cli import limits
from invoice_cli.ledger.periods import resolve
from invoice_cli.ledger.records import Entry, Invoice, Ledger, ReadingReport
from invoice_cli.text import compact_json
from invoice_cli.tools import dispatch
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.selection import Span
from tests.conftest import pick

BARE = "Invoice,Total\nA-1,100.00"
UNDATED = "Invoice,Date,Total,Paid\nA-1,2026-01-05,100.00,40.00"


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("last_month", "2026-12-01", "2026-12-31"),
        ("next_7_days", "2027-01-01", "2027-01-08"),
        ("last_week", "2026-12-21", "2026-12-27"),
        ("last quarter", "2026-10-01", "2026-12-31"),
        ("2026-Q4", "2026-10-01", "2026-12-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("2026-03..2026-05-10", "2026-03-01", "2026-05-10"),
        ("..2025", None, "2025-12-31"),
    ],
)
def test_periods(text, start, end):
    assert msgspec.to_builtins(Span.of(resolve(text, date(2027, 1, 1)))) == {"from": start, "to": end}


@pytest.mark.parametrize(
    ("words", "content", "error"),
    [
        ("calculate_outstanding total_cents=-1 paid_cents=0", None, "amounts_must_be_non_negative"),
        ("calculate_outstanding total_cents=1 paid_cents=2", None, "paid_exceeds_total"),
        ("summarize issued=2026-13", None, "invalid_arguments"),
        ("summarize issued=2026..2025", None, "invalid_arguments"),
        ("summarize min_total=NaN", None, "invalid_arguments"),
        ("summarize measure=tax compare_with=2025", None, "invalid_arguments"),
        ("list_invoices numbers=0042,7777", None, "invoice_not_found"),
        ("summarize currency=CHF", None, "currency_not_found"),
        ("summarize as_of=2026-06-30", UNDATED, "history_unavailable"),
        ("summarize paid=2026", UNDATED, "history_unavailable"),
        ("statement period=2026", UNDATED, "history_unavailable"),
        ("list_invoices state=overdue", UNDATED, "not_in_file"),
        ("summarize group_by=customer", BARE, "not_in_file"),
    ],
)
def test_errors(tool, words, content, error):
    assert tool(words, content)["error"] == error


def test_what_the_file_cannot_tell_is_null(tool):
    fields = "invoiced paid outstanding overdue tax average_days_to_pay currency"
    assert pick(tool("summarize", BARE)["totals"], fields) == ["100.00 None None None None None None"]
    assert pick(tool("summarize", UNDATED)["totals"], fields) == ["100.00 40.00 60.00 None None None None"]
    assert pick(tool("aging", BARE)["totals"], "current outstanding") == ["None None"]


def test_only_invoices_that_could_match_are_undecided(tool):
    table = "No,Customer,Total,Status,Due\n1,A,5,open,2026-12-01\n2,A,5,open,\n3,A,5,paid,\n4,A,5,draft,"
    assert tool("list_invoices due=2026 state=open", table)["undecided_count"] == 1
    assert "undecided_count" not in tool("list_invoices due=next_7_days")


def test_today_hides_what_has_not_happened(tool):
    then = ["--today", "2026-09-18"]
    found = tool("get_invoice invoice_number=FAC-2026-0042", None, *then)
    assert pick([found], "status outstanding days_overdue payments") == ["open 1499.00 3 []"]
    assert tool("get_invoice invoice_number=FAC-2026-0060", None, *then)["error"] == "invoice_not_found"
    assert pick(tool("summarize", UNDATED, "--today", "2026-01-05")["totals"], "paid") == ["40.00"]


def test_bucket_edges(tool):
    dues = "2027-01-01 2026-12-31 2026-12-02 2026-12-01 2026-11-02 2026-11-01 2026-10-03 2026-10-02".split()
    table = "No,Total,Paid,Due date\n" + "".join(f"{n},{2**n},0.00,{day}\n" for n, day in enumerate([*dues, ""]))
    fields = "current days_1_30 days_31_60 days_61_90 days_over_90 no_due_date"
    assert pick(tool("aging", table)["totals"], fields) == ["1.00 6.00 24.00 96.00 128.00 256.00"]


def test_days_to_pay_plain_and_weighted(tool):
    table = "No,Date,Total,Date paid\n1,2026-01-01,100,2026-01-11\n2,2026-01-01,1000,2026-01-21\n3,2026-01-01,9,"
    fields = "average_days_to_pay weighted_days_to_pay settled_count"
    assert pick(tool("summarize", table)["totals"], fields) == ["15.0 19.1 2"]


def test_marked_paid_with_a_remainder_is_flagged_not_owed(tool):
    store = {"A": {"total_cents": 1000, "paid_cents": 990, "status": "paid"}}
    assert pick(tool("summarize", store)["totals"], "outstanding paid_short") == ["0.00 0.10"]
    assert tool("describe_ledger", store)["marked_paid_with_remainder"] == ["A"]


def test_an_exact_number_beats_a_similar_one(tool):
    store = {"ORC1025": {"total_cents": 1}, "ORC01025": {"total_cents": 2}}
    assert tool("get_invoice invoice_number=ORC01025", store)["total_cents"] == 2
    assert tool("get_invoice invoice_number=1025", store)["near_matches"] == ["ORC01025", "ORC1025"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("get_invoice", {"invoice_number": "N-0"}),
        ("list_invoices", {"limit": 5000, "sort": "largest_total"}),
        ("summarize", {"group_by": "customer", "limit": 5000}),
        ("summarize", {"group_by": "due_week"}),
        ("aging", {"limit": 5000}),
        ("statement", {"limit": 5000}),
        ("describe_ledger", {}),
        ("chase", {"limit": 5000}),
    ],
)
def test_a_result_for_a_model_is_capped_and_says_so(name, arguments):
    def invoice(n):
        day, payments = date.fromordinal(738000 + n // 2), (Entry(1, date(2026, 1, 1)),) * (1 if n else 900)
        currency, customer = ("EUR", "USD", "GBP")[n % 3], f"{'Señor ' * 30}{n}"
        return Invoice(10**9, f"N-{2 * n}", None, len(payments), currency, customer, day, day, payments=payments)

    books = OpenBooks(Ledger(list(map(invoice, range(1500))), ReadingReport("test")), date(2027, 1, 1), for_model=True)
    result = dispatch(books, name, arguments).result
    assert result["truncated"] and len(compact_json(result).encode()) < limits.RESULT_BYTES + 100
    if name in ("list_invoices", "summarize"):
        assert pick(result["totals"], "count invoiced") == ["500 5000000000.00"] * 3


def test_an_ending_finds_the_only_invoice_that_has_it_and_says_which(tool):
    assert pick([tool("get_invoice 88")], "invoice_number requested") == ["FAC-2026-0088 88"]


def test_a_state_filter_keeps_the_customers_credit(tool):
    result = tool("summarize state=overdue group_by=customer currency=EUR")
    assert "Muñoz Reformas SL 300.00 1636.00" in pick(result["groups"], "customer unapplied_credit net")
    assert pick(tool("list_invoices munoz min_days_overdue=1")["totals"], "unapplied_credit") == ["300.00"]


def test_the_undated_payment_that_blocks_a_past_balance_is_named(tool):
    result = tool("aging as_of=2026-06-30", UNDATED)
    assert result["undated"] == ["A-1"] and "A-1" in result["message"]


def test_plain_totals_count_what_matched_and_give_the_average(tool):
    result = tool("summarize currency=USD")
    assert (result["matched"], pick(result["totals"], "average_invoice")) == (3, ["1870.00"])


def test_lowest_first_passes_over_those_who_owe_nothing(tool):
    table = "No,Client,Total,Paid\n1,A,5,5\n2,B,9,0\n3,C,7,0"
    assert pick(tool("summarize group_by=customer rank=lowest", table)["groups"], "customer") == ["C", "B", "A"]


def test_dso_is_closing_receivables_over_sales_times_days(tool):
    # On 30 September 6,988.50 was owed, and the quarter's 92 days had invoiced 5,310.50.
    result = tool("summarize issued=2026-Q3 currency=EUR")
    assert pick(result["totals"], "dso dso_receivables dso_invoiced") == ["121.1 6988.50 5310.50"]
    assert result["dso_days"] == 92 and "invoiced in the period" in result["dso_formula"]
    assert tool("summarize measure=dso issued=2026-Q1", UNDATED)["error"] == "history_unavailable"


def test_base_and_tax_by_rate(tool):
    sums = {"A": (12100, 2100), "B": (149900, 26016), "C": (10550, 550), "D": (500, 0), "E": (700, None)}
    store = {number: {"total_cents": total, "tax_cents": tax} for number, (total, tax) in sums.items()}
    assert pick(tool("summarize group_by=tax_rate", store)["groups"], "tax_rate base tax") == [
        "0 5.00 0.00",
        "5.5 100.00 5.50",
        "21 1338.84 281.16",
        "None None None",
    ]


def test_a_model_is_sent_no_zeros_but_every_unknown():
    invoice = Invoice(500, "A-1", "partial", currency="EUR")
    books = OpenBooks(Ledger([invoice], ReadingReport("test")), date(2027, 1, 1), for_model=True)
    [totals] = dispatch(books, "summarize", {}).for_provider()["totals"]
    assert (totals["invoiced"], totals["outstanding"], totals["paid"], totals["tax"]) == ("5.00", None, None, None)
    assert not totals.keys() & {"credited", "draft_count", "average_days_to_pay"}


def test_a_stated_tax_rate_beats_the_one_that_the_amounts_give(tool):
    store = {"A": {"total_cents": 1100, "tax_cents": 100, "tax_percent": "21.00"}}
    assert pick(tool("summarize group_by=tax_rate", store)["groups"], "tax_rate") == ["21"]


def test_a_credit_note_numbered_among_the_invoices_leaves_no_gap(tool):
    store = {number: {"total_cents": 1} for number in ("INV-1", "INV-3", "INV-5")}
    store["CN-2"] = {"total_cents": 1, "type": "credit_note"}
    assert pick(tool("describe_ledger", store)["numbering_gaps"], "after before") == ["INV-3 INV-5"]
