"""A bookkeeper's month, on the sample. The expected figures were worked out from the file, not by the code."""

import pytest

from tests.conftest import pick
from tests.month import MONTH


@pytest.mark.parametrize("case", MONTH, ids=lambda case: case.question[:40])
def test_the_tools_give_every_figure(tool, case):
    for words, path, fields, expected in case.checks:
        result = tool(words)
        rows = result[path] if path else [result]
        assert (pick(rows, fields) if fields else rows) == expected
