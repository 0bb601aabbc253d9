"""What a conversation remembers. The service fixture fails a test whose request a real service would refuse."""

import time

import pytest

from invoice_cli.providers.history import KEPT_CHARS, KEPT_QUESTIONS
from tests.service.conversations import results_of, say, start

CALLS = [("summarize", {"customer": "Acme"}), ("aging", {})]


def seen(service):
    return "\n".join(service.turns[-1].messages)


def answer_by_program(conversation, question):
    conversation.forget_old_questions()
    conversation.end_without_reply(results_of(say(conversation, question), shown="to the user"))


def answer_by_model(conversation, question):
    conversation.forget_old_questions()
    say(conversation, question)


def test_a_question_that_the_program_answered_is_told_with_the_next(service, provider):
    service.script(CALLS, "Done.")
    conversation = start()
    answer_by_program(conversation, "Who owes me most?")
    assert len(service.requests) == 1
    say(conversation, "And when did they last pay?")
    sent = service.requests[-1].body
    told = str(sent.get("input") or sent["contents"])
    assert all(words in told for words in ("Who owes me most?", "summarize", "Acme", "aging", "to the user"))
    assert seen(service).endswith("And when did they last pay?")


def test_answers_by_the_program_and_by_the_model_can_follow_in_any_order(service, provider):
    service.script("First.", CALLS, CALLS, CALLS, CALLS, "Fourth.", CALLS, "Sixth.")
    conversation = start()
    answer_by_model(conversation, "Q1")
    answer_by_program(conversation, "Q2")
    looked = say(conversation, "Q3")
    conversation.end_without_reply(results_of(say(conversation, results_of(looked))))
    say(conversation, results_of(say(conversation, "Q4")))
    answer_by_program(conversation, "Q5")
    assert say(conversation, "Q6").text == "Sixth."
    assert [seen(service).count(f"Q{n}") for n in range(1, 7)] == [1] * 6
    assert conversation.close(5) is None and service.interactions.stored == {}


@pytest.mark.parametrize(("step", "answer"), [(CALLS, answer_by_program), ("Noted.", answer_by_model)])
def test_a_long_chat_keeps_only_its_latest_questions(service, provider, step, answer):
    service.script(step)
    conversation = start()
    for number in range(1, 31):
        answer(conversation, f"Question {number}?")
    remembered = [number for number in range(1, 31) if f"Question {number}?" in seen(service)]
    assert remembered == list(range(30 - KEPT_QUESTIONS, 31))


def test_large_questions_are_forgotten_sooner_but_never_the_last(service, provider):
    conversation = start()
    for letter in "abc":
        answer_by_model(conversation, letter * (KEPT_CHARS + 1))
    assert [letter * 100 in seen(service) for letter in "abc"] == [False, True, True]


def test_restoring_the_history_undoes_a_question_and_the_forgetting(service, provider):
    conversation = start()
    for number in range(KEPT_QUESTIONS + 1):
        answer_by_model(conversation, f"Question {number}?")
    before = conversation.history
    answer_by_model(conversation, "Undone?")
    conversation.history = before
    say(conversation, "Next?")
    assert "Question 0?" in seen(service) and "Undone?" not in seen(service)


def test_a_reply_names_its_model(service, provider):
    conversation = start()
    assert say(conversation, "Well?").model == conversation.settings.model


def test_a_long_chat_deletes_its_forgotten_interactions_as_it_goes(service):
    conversation = start(provider="gemini-interactions")
    for number in range(30):
        answer_by_model(conversation, f"Question {number}?")
    deadline = time.monotonic() + 20
    while len(service.interactions.stored) > KEPT_QUESTIONS + 2 and time.monotonic() < deadline:
        time.sleep(0.01)
    assert len(service.interactions.stored) == KEPT_QUESTIONS + 2
    assert conversation.close(5) is None and service.interactions.stored == {}


def test_a_deletion_that_failed_is_reported_and_tried_again(service):
    conversation = start(provider="gemini-interactions")
    stored = say(conversation, "Well?").original
    service.delete_status = 500
    assert stored in conversation.close(5)
    service.delete_status = 200
    assert conversation.close(5) is None and service.interactions.stored == {}
