import json
import random
from collections import Counter

import pytest

from tests.conftest import ANSWER, QUESTION, shared
from tests.service import Raw
from tests.service.faults import KEY, NAMES, fault

# name: requests made, and words of the message
EXPECTED = {
    "overloaded": (3, "is unavailable"),
    "rate_limited": (3, "is limiting requests"),
    "long_wait": (1, "wait 300 s"),
    "dropped": (3, "connection"),
    "bad_key": (1, "rejected the key"),
    "echoed_key": (1, "[key]"),
    "quota": (1, "quota is spent"),
    "unknown_model": (1, "was not found"),
    "refusal": (1, "refused to answer"),
    "blocked": (1, "refused to answer"),
    "cut_text": (1, "cut off"),
    "cut_call": (1, "cut off"),
    "malformed_call": (2, "malformed function call"),
    "no_content": (1, "empty"),
    "empty_object": (1, "The reply"),
    "empty_body": (1, "The reply"),
    "html": (1, "not the JSON"),
    "broken_json": (1, "not the JSON"),
    "redirect": (1, "base URL"),
    "hang": (1, "No reply"),
    "trickle": (1, "No reply"),
}


@pytest.mark.parametrize("name", NAMES)
def test_each_fault_ends_in_exit_4(invoice, service, provider, pauses, name):
    service.script(fault(name))
    ran = invoice("ask", "Who owes me?", "--json", "--quiet", "--timeout", 0.4 if name in ("hang", "trickle") else 20)
    requests, words = EXPECTED[name]
    assert (ran.code, ran.json["status"], ran.json["answer"], ran.json["calls"]) == (4, "provider_error", None, [])
    assert words in ran.json["error"]
    assert len([request for request in service.requests if request.method == "POST"]) == requests
    cause, advice = [line for line in ran.err.splitlines() if not line.startswith("note: ")]
    assert cause.startswith("error: ") and advice
    assert KEY[:8] not in ran.out + ran.err and KEY[-4:] not in ran.out + ran.err


@pytest.mark.parametrize(
    ("names", "waits"),
    [(["overloaded", "dropped"], [0.5, 1]), (["rate_limited"], [7]), (["malformed_call"], [])],
)
def test_a_passing_fault_is_retried_aloud(invoice, service, provider, pauses, names, waits):
    service.script([("aging", {})], *map(fault, names), ANSWER)
    ran = invoice("ask", QUESTION, "--quiet")
    assert (ran.code, ran.out, pauses) == (0, ANSWER + "\n", waits)
    assert ran.err.count("Retrying") + ran.err.count("once more") == len(names)


def test_interactions_are_deleted_after_a_failure(invoice, service, pauses):
    service.script([("aging", {})], [("aging", {})], fault("bad_key"))
    assert invoice("ask", QUESTION, "--provider", "gemini-interactions").code == 4
    assert service.interactions.stored == {}


def test_too_many_calls_in_a_turn_are_not_run(invoice, service):
    service.script([("aging", {})] * 33)
    result = invoice("ask", "Well?", "--json").json
    assert result["calls"] == [] and "limit is 32" in result["error"]


def test_soak(invoice, service, file, pauses):
    chance = random.Random(1)
    names = [name for name in NAMES if name not in ("hang", "trickle", "bad_key", "echoed_key", "quota")]

    def model(turn):
        if chance.random() < 0.2:
            return fault(chance.choice(names))
        if not turn.results:
            return [("get_invoice", {"invoice_number": f"N-{turn.messages[0].split()[-1]}"})]
        return f"{turn.results[0]['outstanding'] if chance.random() < 0.9 else '0.07'} EUR is outstanding."

    service.model = model
    store = file({f"N-{n}": {"total_cents": n * 100, "paid_cents": 0, "currency": "EUR"} for n in range(1, 502)})
    statuses = Counter()
    for name, first in (("openai", 1), ("gemini", 168), ("gemini-interactions", 335)):
        numbers = range(first, first + 167)
        questions = "\n".join(f"Balance of {n}" for n in numbers)
        ran = invoice("ask", "--batch", "-", "--jobs", 1, "-q", "--provider", name, "--data", store, stdin=questions)
        assert ran.code in (4, 5, 6)
        for n, result in zip(numbers, ran.lines, strict=True):
            statuses[result["status"]] += 1
            assert (
                result["answer"].startswith(f"{n}.00 EUR ") if result["status"] == "answered" else not result["answer"]
            )
    assert statuses.keys() <= {"answered", "provider_error", "unverified", "turn_limit"}
    assert statuses["answered"] > 300 and statuses["provider_error"] > 50
    assert service.interactions.stored == {}


# name: exit code, calls run, and words of the answer or error
RECORDINGS = {
    "openai-stateless-encrypted-reasoning": (0, 2, "123,124"),
    "openai-parallel-calls": (0, 2, "crimson-harbor"),
    "openai-tool-choice-none": (0, 0, "5"),
    "openai-incomplete-reasoning-only": (4, 0, "cut off"),
    "openai-refusal": (4, 0, "refused"),
    "openai-401": (4, 0, "provided: [key]"),
    "openai-400-unknown-model": (4, 0, "was not found"),
    "openai-400-orphan-reasoning": (4, 0, "required following item"),
    "gemini-parallel-first-signed": (0, 7, "End of the recording."),
    "gemini-sequential-with-ids": (0, 2, "refund allowed"),
    "gemini-rich-json-schema": (0, 1, "registered"),
    "gemini-max-tokens-no-parts": (4, 0, "cut off"),
    "gemini-safety": (4, 0, "refused"),
    "gemini-400-bad-key": (4, 0, "rejected the key"),
    "gemini-404-unknown-model": (4, 0, "was not found"),
    "interactions-chained-roundtrip": (0, 1, "is 18"),
    "interactions-tool-step1": (0, 1, "End of the recording."),
}


def recordings():
    everything = json.loads(shared("recordings/responses.json").read_text(encoding="utf-8"))
    return {name: replies for name, replies in everything.items() if not any(reply["sse"] for reply in replies)}


def test_every_unstreamed_recording_is_replayed():
    assert recordings().keys() == RECORDINGS.keys()


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_of_the_real_service(invoice, service, name):
    code, calls, words = RECORDINGS[name]
    replies = recordings()[name]
    # A recording of an error may open with the answered question that set it up.
    replies = [reply for reply in replies if reply["status"] != 200] or replies
    service.script(*(Raw(reply["status"], reply["body"]) for reply in replies), "End of the recording.")
    prefix = name.partition("-")[0]
    ran = invoice("ask", "Well?", "--json", "--no-check", "--provider", prefix.replace("inter", "gemini-inter"))
    assert ran.code == code
    assert [call["result"]["error"] for call in ran.json["calls"]] == ["unknown_tool"] * calls
    assert words in (ran.json["answer"] or ran.json["error"])
