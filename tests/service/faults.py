"""The ways each service fails, in its own wire format."""

from tests.service import DROP, HANG, TRICKLE, Raw

KEY = "sk-test-0123456789abcdefghij"
_CALL = {"name": "get_invoice", "arguments": {"invoice_number": "FAC-2026-0042"}}


def _openai_error(status, code, message="No.", **headers):
    return Raw(status, {"error": {"message": message, "type": code, "code": code}}, headers)


def _google_error(status, message="No.", *details):
    return Raw(status, {"error": {"code": status, "message": message, "status": "X", "details": list(details)}})


def _response(status, *output, **more):
    return Raw(200, {"id": "resp", "status": status, "output": list(output), "usage": None, **more})


def _candidate(reason, *parts):
    return Raw(200, {"candidates": [{"content": {"role": "model", "parts": list(parts)}, "finishReason": reason}]})


def _interaction(status, *steps, **more):
    return Raw(200, {"id": "failed", "status": status, "steps": list(steps), **more})


def _message(part):
    return {"type": "message", "id": "msg", "role": "assistant", "content": [part]}


_CUT = {"incomplete_details": {"reason": "max_output_tokens"}}
_DAILY = _google_error(429, "Quota.", {"violations": [{"quotaId": "RequestsPerDay"}]}, {"retryDelay": "47s"})
_BAD_KEY = _google_error(400, "API key not valid.", {"reason": "API_KEY_INVALID"})
_SUSPENDED = _google_error(403, f"Consumer 'api_key:{KEY}' has been suspended.")
_HALF = "The balance is"

# name: the reply of openai, gemini and gemini-interactions, or one for all three
_FAULTS = {
    "overloaded": [Raw(503, {"error": {"message": "Overloaded."}})],
    "rate_limited": [
        _openai_error(429, "rate_limit_exceeded", **{"retry-after": "7"}),
        _google_error(429, "Slow down.", {"retryDelay": "7s"}),
        Raw(429, {"error": {"code": "rate_limit_exceeded", "message": "No."}}, {"retry-after": "7"}),
    ],
    "long_wait": [Raw(429, {"error": {"message": "Later."}}, {"retry-after": "300"})],
    "dropped": [DROP],
    "bad_key": [
        _openai_error(401, "invalid_api_key", f"Incorrect API key provided: {KEY[:8]}****{KEY[-4:]}."),
        _BAD_KEY,
        Raw(400, [_BAD_KEY.body]),
    ],
    "echoed_key": [_openai_error(403, "denied", f"No access for {KEY}"), _SUSPENDED, _SUSPENDED],
    "quota": [
        _openai_error(429, "insufficient_quota"),
        _DAILY,
        Raw(429, {"error": {"code": "quota_exceeded", "message": "No."}}),
    ],
    "unknown_model": [_openai_error(400, "model_not_found"), _google_error(404), _google_error(404)],
    "refusal": [
        _response("completed", _message({"type": "refusal", "refusal": "I cannot."})),
        _candidate("SAFETY"),
        _interaction("failed", errors=[{"code": "safety", "message": "No."}]),
    ],
    "blocked": [
        _response("incomplete", incomplete_details={"reason": "content_filter"}),
        Raw(200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}),
        _interaction("failed", errors=[{"code": "prohibited_content", "message": "No."}]),
    ],
    "cut_text": [
        _response("incomplete", _message({"type": "output_text", "text": _HALF}), **_CUT),
        _candidate("MAX_TOKENS", {"text": _HALF}),
        _interaction("incomplete", {"type": "model_output", "content": [{"type": "text", "text": _HALF}]}),
    ],
    "cut_call": [
        _response("incomplete", {"type": "function_call", "call_id": "c", **_CALL, "arguments": "{}"}, **_CUT),
        _candidate("MAX_TOKENS", {"functionCall": {"name": _CALL["name"], "args": _CALL["arguments"]}}),
        _interaction("incomplete", {"type": "function_call", "id": "c", **_CALL}),
    ],
    "malformed_call": [
        _response("failed", error={"code": "malformed_function_call"}),
        Raw(200, {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}),
        _interaction("failed", errors=[{"code": "malformed_function_call", "message": "No."}]),
    ],
    "no_content": [_response("completed"), _candidate("STOP"), _interaction("completed")],
    "empty_object": [Raw(200, {})],
    "empty_body": [Raw(200, "")],
    "html": [Raw(200, "<html>Sign in</html>", {"content-type": "text/html"})],
    "broken_json": [Raw(200, '{"output": [')],
    "redirect": [Raw(307, "", {"location": "/moved"})],
    "hang": [HANG],
    "trickle": [TRICKLE],
}
PROVIDERS = ("openai", "gemini", "gemini-interactions")
NAMES = tuple(_FAULTS)


def fault(name):
    """A step that fails in that way, whichever API is asking."""
    replies = _FAULTS[name]
    return lambda turn: replies[PROVIDERS.index(turn.provider) % len(replies)]
