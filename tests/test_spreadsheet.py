"""CSV for a person who opens it in a spreadsheet, and for a script."""

import csv
import io
import json

import pytest

from invoice_cli.render.spreadsheet import write_csv
from invoice_cli.render.terminal import write_json


def test_only_a_table_for_excel_starts_with_a_mark(capsys):
    write_csv(["customer"], [["Muñoz"]])
    write_csv(["customer"], [["Muñoz"]], for_excel=True)
    assert capsys.readouterr().out == "customer\nMuñoz\n\ufeffcustomer\nMuñoz\n"


def test_any_text_is_read_back_as_it_was(capsys):
    rows = [[text, str(number)] for number, text in enumerate(["a,b", 'the "A" team', "two\nlines", "", "a;b"] * 100)]
    write_csv(["text", "number"], rows)
    assert list(csv.reader(io.StringIO(capsys.readouterr().out)))[1:] == rows


def test_a_comparison_has_only_the_columns_that_apply(invoice):
    out = invoice("summarize", "issued=2026-Q4", "compare_with=2026-Q3", "--csv").out
    euros = next(csv.DictReader(io.StringIO(out)))
    assert "UNSET" not in out and "customer" not in euros and euros["invoiced_difference"] == "8398.40"


@pytest.mark.parametrize("text", ["plain", "Muñoz 株 😀", '\x1b\x7f\u202e"\\\n', "caf\udce9"])
def test_json_is_ascii_as_the_standard_library_writes_it(capsys, text):
    value = {"a": [text, 1, None], text: {}}
    write_json(value)
    assert capsys.readouterr().out == json.dumps(value) + "\n"
