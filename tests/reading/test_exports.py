"""Real exports, against figures that were worked out separately."""

import json

import pytest

from tests.conftest import pick, shared

BUCKETS = {"1-30": "days_1_30", "31-60": "days_31_60", "61-90": "days_61_90", "91+": "days_over_90"}


def answers(name):
    return json.loads(shared("exports/answers.json").read_text(encoding="utf-8"))[name]


@pytest.mark.parametrize(
    "name",
    ["qbo_sandbox_invoices.json", "xero_openapi_invoices.json", "freshbooks_invoices.csv",
     "invoiceninja_v4_invoices.csv"],
)  # fmt: skip
def test_reports(tool, name):
    for report in answers(name)["reports"]:
        [(currency, expected)] = report["by_currency"].items()
        data = (shared(f"exports/{name}"), "--today", report["as_of"])
        [totals], [aged] = tool("summarize", *data)["totals"], tool("aging", *data)["totals"]
        assert (totals["currency"], totals["count"]) == (currency, expected["issued_count"])
        for field in ("invoiced", "open_count", "outstanding", "overdue_count", "overdue"):
            assert totals[field] == expected[field]
        assert {bucket: aged[BUCKETS.get(bucket, bucket)] for bucket in expected["aging"]} == expected["aging"]
        for field in ("invoiced", "outstanding"):
            top = expected[f"top_by_{field}"]
            groups = tool(f"summarize group_by=customer sort={field} limit={len(top)}", *data)["groups"]
            assert [[group["customer"], group[field]] for group in groups] == top


@pytest.mark.parametrize("name", ["stripe_paid_invoice.json", "stripe_openapi_invoice.json", "zoho_invoices.csv"])
def test_single_figures(tool, name):
    [totals] = tool("summarize", shared(f"exports/{name}"))["totals"]
    expected = {field: value for field, value in answers(name).items() if field in totals}
    assert len(expected) >= 2 and {field: totals[field] for field in expected} == expected


def test_what_was_left_out_is_described(tool):
    described = tool("describe_ledger", shared("exports/invoiceninja_v4_invoices.csv"))
    assert pick([described], "layout record_count duplicates due_before_issue_count") == [
        "Invoice Ninja 4 400 ['2'] 215"
    ]


def test_a_journal_is_refused(invoice):
    ran = invoice("run", "summarize", "--data", shared("exports/wave_transactions.csv"))
    assert ran.code == 3 and "journal" in ran.err
