"""Each failure is told by its own cause, with advice that would help, whichever API reports it."""

import pytest

from tests.service import Raw
from tests.service.conversations import fail, results_of, say, start
from tests.service.faults import KEY, fault

# status, code, message; then the requests made, and words of the cause and of the advice
HTTP_ERRORS = [
    (403, "model_not_found", "Project `p` does not have access to model `m`", 1, "may not use the model", "--model"),
    (400, "unsupported_value", "Your organization must be verified to use the model", 1, "may not use", "--model"),
    (403, "unsupported_country_region_territory", "Not supported", 1, "region", "region"),
    (400, 400, "User location is not supported for the API use.", 1, "region", "region"),
    (403, 403, "The API has not been used in project 1 before or it is disabled.", 1, "denied access", "allowed"),
    (401, None, "You have insufficient permissions. Missing scopes: api.responses.write", 1, "denied", "allowed"),
    (403, 403, "Your API key was reported as leaked.", 1, "rejected the key", "new key"),
    (429, 429, "Your prepayment credits are depleted.", 1, "is spent", "Add credit"),
    (402, "payment_required", "No.", 1, "is spent", "Add credit"),
    (429, 429, "Your project has exceeded its monthly spending cap.", 1, "is spent", "spending limit"),
    (429, "rate_limit_exceeded", "Rate limit reached on requests per day (RPD)", 1, "is spent", "daily quota"),
    (429, 429, "You exceeded your current quota, please check your plan and billing details.", 3, "limiting", "moment"),
    (429, "rate_limit_exceeded", "Request too large for m on tokens per min", 1, "tokens a minute", "narrower"),
    (400, "context_length_exceeded", "Your input is over the limit of this model.", 1, "too long", "context of"),
    (400, 400, "The input token count (9) exceeds the maximum number of tokens allowed (8).", 1, "too long", "context"),
    (400, 400, "request (5000 tokens) exceeds the available context size (4096 tokens)", 1, "too long", "-c 16384"),
    (500, 500, "Context size has been exceeded.", 1, "too long", "-c 16384"),
    (413, None, "No.", 1, "too long", "narrower"),
    (400, "invalid_prompt", "Your prompt was flagged.", 1, "refused the prompt", "Rephrase"),
    (400, None, "library/gemma3 does not support tools", 1, "cannot call tools", "--model"),
    (400, "malformed_function_call", "No.", 2, "malformed function call", "--model"),
    (400, "invalid_request", "The field is odd.", 1, "refused the request", "--model"),
    (200, "upstream_error", "The gateway has no route.", 1, "gave no answer", "--model"),
    (200, "insufficient_quota", "Pay up.", 1, "is spent", "Add credit"),
    (200, 429, "Slow down.", 3, "limiting", "moment"),
    (200, 502, "The upstream is away.", 3, "unavailable", "moment"),
]


@pytest.mark.parametrize(("status", "code", "message", "requests", "cause", "advice"), HTTP_ERRORS)
def test_an_error_body(service, provider, pauses, status, code, message, requests, cause, advice):
    service.script(Raw(status, {"error": {"code": code, "message": message}}))
    failure = fail(start(), "Well?")
    assert cause in failure.cause and message.rstrip(".") in failure.cause and advice in failure.advice
    assert ("new key" in failure.advice) == (cause == "rejected the key")
    assert len(service.requests) == requests


def ending_with(reason, message):
    """A 200 in each API's own form."""
    bodies = {
        "openai": {"status": "failed", "output": [], "error": {"code": reason, "message": message}},
        "gemini": {"candidates": [{"finishReason": reason.upper(), "finishMessage": message}]},
        "gemini-interactions": {"id": "x", "status": "failed", "errors": [{"code": reason, "message": message}]},
    }
    return lambda turn: Raw(200, bodies[turn.provider])


@pytest.mark.parametrize(
    ("reason", "requests", "cause"),
    [
        ("invalid_prompt", 1, "refused the prompt"),
        ("malformed_response", 2, "reply was malformed"),
        ("context_length_exceeded", 1, "too long"),
        ("server_error", 3, "provider failed"),
        ("rate_limit_exceeded", 3, "limiting requests"),
        ("bio_policy", 1, "refused to answer"),
        ("language", 1, "refused to answer"),
        ("pup_limited_disabled", 1, "denied access"),
        ("max_tokens", 1, "cut off"),
        ("missing_thought_signature", 1, "gave no answer"),
        ("a_reason_yet_to_come", 1, "gave no answer"),
    ],
)
def test_a_reason_inside_a_200_keeps_its_message_but_not_the_key(service, provider, pauses, reason, requests, cause):
    service.script(ending_with(reason, f"Its own words about {KEY}"))
    failure = fail(start(), "Well?")
    assert cause in failure.cause and "Its own words about [key]" in failure.cause
    assert len(service.requests) == requests


def test_an_error_that_is_only_text(service, provider):
    service.script(Raw(200, {"error": "Unexpected endpoint or method."}))
    assert "Unexpected endpoint" in fail(start(), "Well?").cause


def test_an_empty_reply_after_a_result_gets_one_more_try(service, provider):
    calls = [("aging", {})]
    service.script(calls, fault("no_content"), "Done.", calls, fault("no_content"))
    conversation = start()
    assert say(conversation, results_of(say(conversation, "First?"))).text == "Done."
    assert service.requests[1].body == service.requests[2].body
    assert "empty" in fail(conversation, results_of(say(conversation, "Second?"))).cause
    assert len(service.requests) == 6


@pytest.mark.parametrize(("name", "may_be_stored"), [("hang", True), ("dropped", True), ("overloaded", False)])
def test_a_request_whose_reply_was_lost_may_be_stored(service, pauses, name, may_be_stored):
    service.script(fault(name))
    conversation = start(provider="gemini-interactions", timeout="0.3" if name == "hang" else "20")
    fail(conversation, "Well?")
    assert bool(conversation.close(5)) == may_be_stored
