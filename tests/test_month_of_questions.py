"""A bookkeeper's month, on the sample. The expected figures were worked out from the file, not by the code."""

import pytest

from invoice_cli.tools import dispatch, find_tool
from invoice_cli.tools.pairs import parse_pairs
from tests.answers import sample
from tests.conftest import pick
from tests.month import MONTH


def test_there_are_forty():
    assert len(MONTH) == 40


@pytest.mark.parametrize("case", MONTH, ids=lambda case: case.question[:40])
def test_the_tools_give_every_figure(case):
    for words, path, fields, expected in case.checks:
        name, *pairs = words.split()
        result = dispatch(sample(), name, parse_pairs(find_tool(name), pairs)).result
        rows = result[path] if path else [result]
        assert (pick(rows, fields) if fields else rows) == expected


def test_no_tool_can_write(invoice):
    names = pick(invoice("tools", "--json").json, "name")
    assert (
        " ".join(names) == "get_invoice calculate_outstanding list_invoices summarize aging statement describe_ledger"
    )
