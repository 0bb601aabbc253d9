import json

import pytest

from invoice_cli import tools
from invoice_cli.tools.base import Tool
from tests.conftest import ANSWER, QUESTION, pick

GET_88 = ("get_invoice", {"invoice_number": "FAC-2026-0088"})
WRONG = "1,499.00 EUR remains on FAC-2026-0042."


def test_a_named_invoice_takes_one_request(invoice, service, provider):
    ran = invoice("ask", QUESTION)
    assert (ran.code, ran.out) == (0, ANSWER + "\n")
    [turn] = service.turns
    assert turn.provider == provider
    assert turn.messages[0].startswith(QUESTION + "\n\n<invoice_data>")
    assert '"outstanding":"999.00"' in turn.messages[0]
    assert "Today is 2027-01-01" in turn.instructions and "EUR, USD" in turn.instructions
    assert "sample" in ran.err and '> get_invoice invoice_number="FAC-2026-0042"' in ran.err
    assert "999.00 EUR: FAC-2026-0042, outstanding" in ran.err
    assert ran.err.endswith("1 request, 100 tokens in, 30 out\n")


def test_parallel_and_chained_calls_are_all_answered(invoice, service, provider):
    calculate = ("calculate_outstanding", {"total_cents": 42000, "paid_cents": 42000.0, "currency": "EUR"})
    service.script([GET_88, ("aging", {"customer": None})], [calculate], "0.00 EUR is outstanding.")
    result = invoice("ask", "Is the hostel's summer invoice settled?", "--json").json
    assert pick(result["calls"], "tool") == ["get_invoice", "aging", "calculate_outstanding"]
    assert service.turns[-1].results == [call["result"] for call in result["calls"]]
    assert (result["status"], result["requests"], result["provider"]) == ("answered", 3, provider)
    assert result["usage"] == {"input_tokens": 300, "output_tokens": 90}
    assert service.interactions.stored == {}


def test_bad_calls_go_back_as_typed_errors(invoice, service, provider, monkeypatch):
    def aging(books, args: tools.TOOLS["aging"].arguments):
        raise RuntimeError("private detail")

    monkeypatch.setitem(tools.TOOLS, "aging", Tool(aging, "", None))
    calls = [("pay", {}), ("get_invoice", {"invoice_number": 5}), ("get_invoice", {"number": "x"}), ("aging", {})]
    service.script(calls, "I could not find out.")
    ran = invoice("ask", "Anything?")
    errors = pick(service.turns[-1].results, "error")
    assert errors == ["unknown_tool", "invalid_arguments", "invalid_arguments", "tool_failed"]
    assert ran.code == 0 and "unknown_tool" in ran.err
    assert "private detail" not in str(service.turns)


@pytest.mark.parametrize("arguments", ['{"invoice_number": ', "NaN", "[" * 100_000])
def test_broken_json_goes_back(invoice, service, arguments):
    service.script([("get_invoice", arguments)], "Sorry.")
    assert invoice("ask", "Anything?").code == 0
    assert service.turns[-1].results[0]["error"] == "invalid_json"


def test_the_turn_limit(invoice, service, provider):
    service.script([GET_88], [GET_88], "Done.")
    assert invoice("ask", "Well?", "--max-turns", 3).out == "Done.\n"
    service.script([GET_88])
    ran = invoice("ask", "Well?", "--max-turns", 3, "--json")
    assert (ran.code, ran.json["status"], ran.json["requests"], ran.json["answer"]) == (5, "turn_limit", 3, None)
    assert service.interactions.stored == {}


def test_a_wrong_figure_gets_one_correction(invoice, service, provider):
    service.script(WRONG, [GET_88], ANSWER)
    ran = invoice("ask", QUESTION)
    assert (ran.code, ran.out) == (0, ANSWER + "\n")
    assert "1,499.00 EUR: that is total, not outstanding" in service.turns[1].messages[-1]


def test_a_second_wrong_figure_is_withheld(invoice, service, provider):
    service.script(WRONG)
    ran = invoice("ask", QUESTION, "--quiet")
    assert (ran.code, ran.out, len(service.turns)) == (6, "", 2)
    assert "failed: 1,499.00 EUR" in ran.err and '"outstanding":"999.00"' in ran.err
    result = invoice("ask", QUESTION, "--json").json
    assert (result["status"], result["answer"], result["figures"][0]["ok"]) == ("unverified", None, False)
    assert invoice("ask", QUESTION, "--no-check").out == WRONG + "\n"


def test_json_gives_typed_figures(invoice, service):
    result = invoice("ask", QUESTION, "--json").json
    assert " ".join(result) == "status question answer error figures calls requests usage provider model data"
    assert pick(result["figures"], "kind value currency field") == [
        "amount 999.00 EUR outstanding",
        "invoice_number FAC-2026-0042 None invoice_number",
        "date 2026-09-15 None due_date",
    ]


@pytest.mark.parametrize(
    ("question", "numbers"),
    [
        ("What about #1037?", ["1037"]),
        ("¿Y la factura 1037?", ["1037"]),
        ("Anything over 1037 euros?", []),
        ("Is invoice 1037.50 the right amount?", []),
        ("Compare fac‑2026‑0042, FAC-2026-0042 and INV 7.", ["FAC-2026-0042", "INV 7"]),
        ("invoice 42", ["FAC-2026-0042"]),
        ("FAC-2026-9999?", ["FAC-2026-9999"]),
        ("What did I invoice in 2026-Q4?", []),
        ("invoices 1037 and 42", ["1037", "FAC-2026-0042"]),
    ],
)
def test_which_numbers_are_looked_up(invoice, file, question, numbers):
    store = file({number: {"total_cents": 100} for number in ("1037", "FAC-2026-0042", "INV 7")})
    calls = invoice("dry-run", question, "--json", "--data", store).json["calls"]
    assert [call["arguments"]["invoice_number"] for call in calls] == numbers


def test_a_failed_deletion_is_warned_of(invoice, service):
    service.delete_status = 500
    ran = invoice("ask", QUESTION, "--provider", "gemini-interactions", "--quiet")
    assert (ran.code, ran.out) == (0, ANSWER + "\n")
    assert "Google still stores them: loopback_" in ran.err


def test_dry_run_shows_what_is_sent(invoice, service, provider):
    shown, text = invoice("dry-run", QUESTION, "--json").json, invoice("dry-run", QUESTION).out
    assert service.requests == []
    invoice("ask", QUESTION)
    [turn], tools_sent = service.turns, service.requests[0].body["tools"]
    assert (shown["instructions"], [shown["message"]]) == (turn.instructions, turn.messages)
    assert turn.instructions in text and turn.messages[0] in text
    assert shown["tools"] == (tools_sent[0]["functionDeclarations"] if provider == "gemini" else tools_sent)
    assert shown["tools"] == invoice("tools", "--json", "--provider", provider).json
    assert len(json.dumps(shown["tools"], separators=(",", ":"))) < 8000
