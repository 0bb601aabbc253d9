import io
import sys

from invoice_cli.cli.app import execute
from tests.conftest import ANSWER, QUESTION, pick
from tests.service.faults import fault

DEBTORS = [("summarize", {"group_by": "customer", "limit": 1})]


def test_a_follow_up_builds_on_earlier_results(invoice, service, provider, tmp_path):
    service.script(DEBTORS, "Acme Corp owes 5,807.00 EUR.", "Acme Corp last paid on 2026-12-10.")
    ran = invoice("chat", stdin="Who owes me most?\n\nand when did they last pay?\nquit\nnever asked\n")
    assert (ran.code, ran.out) == (0, "Acme Corp owes 5,807.00 EUR.\nAcme Corp last paid on 2026-12-10.\n")
    assert service.turns[-1].messages == ["Who owes me most?", "and when did they last pay?"]
    assert "2026-12-10: Acme Corp, last_payment_date" in ran.err
    assert service.interactions.stored == {} and list(tmp_path.iterdir()) == []


def test_a_failed_question_is_rolled_back(invoice, service, provider):
    service.script("Hello.", DEBTORS, fault("refusal"), "Acme Corp owes 5,807.00 EUR.", "I do not know.")
    ran = invoice("chat", "--json", stdin="Hello\nWho owes me most?\nHow much?\n")
    assert pick(ran.lines, "status answer") == ["answered Hello.", "provider_error None", "answered I do not know."]
    assert service.turns[3].messages == ["Hello", "How much?"]
    assert ran.code == 4


def test_an_interrupted_question_is_rolled_back_at_the_keyboard(service, provider, monkeypatch, capsys):
    from invoice_cli.render.trace import Trace

    def interrupt(self, call):
        if call.tool == "summarize":
            raise KeyboardInterrupt

    keyboard = io.StringIO(f"Who owes me most?\n{QUESTION}\n")
    keyboard.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", keyboard)
    monkeypatch.setattr(Trace, "called", interrupt)
    service.script(DEBTORS, ANSWER)
    assert execute(["chat"]) == 0
    assert capsys.readouterr().out == ANSWER + "\n"
    assert len(service.turns[-1].messages) == 1


def test_a_changed_file_is_read_again_and_old_results_lapse(invoice, service, provider, file):
    def save(paid):
        return file({"A-1": {"total_cents": 90000, "paid_cents": paid, "currency": "EUR"}})

    def answer_then_pay(turn):
        save(30000)
        return "900.00 EUR is outstanding."

    get = [("get_invoice", {"invoice_number": "A-1"})]
    service.script(answer_then_pay, "900.00 EUR is outstanding.", get, "600.00 EUR is outstanding.")
    ran = invoice("chat", "--data", save(0), stdin="A-1?\nAnd now?\n")
    assert ran.out == "900.00 EUR is outstanding.\n600.00 EUR is outstanding.\n"
    assert "has changed" in service.turns[1].messages[-1]
