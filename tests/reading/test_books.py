"""Small invented books, each an example of a way to misread one. cases.json has the right figures.

`or_doubt`, where it is set, is text that a doubt has to hold if the books are not simply read.
"""

import json
import shlex
from pathlib import Path

import pytest

BOOKS = Path(__file__).with_name("books")
CASES = json.loads((BOOKS / "cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['data'][0]} {case['call'].split()[0]}")
def test_a_case(invoice, case):
    data = [word for name in case["data"] for word in ("--data", BOOKS / name)]
    ran = invoice("run", *shlex.split(case["call"]), *data, "--json")
    if ran.code != 0 or case["totals"] is None:
        assert ran.code in (3, 7) and case["or_doubt"] and case["or_doubt"] in ran.err, ran.err
        return
    found = {totals["currency"]: totals for totals in ran.json["totals"]}
    assert len(found) == len(case["totals"])
    for currency, expected in case["totals"].items():
        totals = next(iter(found.values())) if currency == "*" else found[currency]
        assert {name: totals[name] for name in expected} == expected
