"""The failures that we can name: how each shows itself, what it means, and whether to try again."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from invoice_cli.errors import AccountError, ProviderError


class Retry(Enum):
    NEVER = auto()
    ONCE = auto()  # the model slipped, and may not do so again
    AFTER_A_PAUSE = auto()
    WITHOUT_EFFORT = auto()


@dataclass(frozen=True)
class KnownFault:
    """`signs` are patterns, of which one must be in "HTTP 403 <body>", or in "<reason> <message>" for a 200."""

    signs: tuple[str, ...]
    cause: str
    advice: str
    retry: Retry = Retry.NEVER
    failure: type[ProviderError] = ProviderError


def recognise(evidence: str) -> KnownFault:
    for fault in _KNOWN_FAULTS:
        if any(re.search(sign, evidence, re.IGNORECASE | re.DOTALL) for sign in fault.signs):
            return fault
    return _UNKNOWN


_ANOTHER_MODEL = "Ask again, or try another --model."
_UNKNOWN = KnownFault((), "The provider gave no answer", _ANOTHER_MODEL)

# The first that fits is taken, so a particular sign comes before the status that it arrives with.
_KNOWN_FAULTS = (
    KnownFault(
        ("malformed_function_call", "unexpected_tool_call", "(error parsing|failed to parse) tool call"),
        "The model made a malformed function call",
        "Rephrase, or try another --model.",
        Retry.ONCE,
    ),
    KnownFault(("malformed_response",), "The model's reply was malformed", _ANOTHER_MODEL, Retry.ONCE),
    KnownFault(
        (r"^HTTP 40[13] \s*<", "^HTTP 407"),
        "Something on the way refused the request",
        "Check any proxy or firewall.",
        failure=AccountError,
    ),
    KnownFault(
        ("^HTTP 403 .*(model_not_found|access to model)", "must be verified to use"),
        "The account may not use the model {model}",
        "Allow it in the project's settings, or choose another --model.",
    ),
    KnownFault(
        ("unsupported_country", "location is not supported", "not available in your country", "data_residency"),
        "The provider does not serve this account from this region",
        "Check the account's region and billing, or use another --provider.",
        failure=AccountError,
    ),
    KnownFault(
        (
            "^HTTP 402",
            "insufficient_quota",
            "credit_balance_exhausted",
            "(usage|spend)_limit_exceeded",
            "billing_(hard_limit|not_active|disabled)",
            "prepa(id|yment) (credit|balance)",
            "credits are depleted",
            "spend(ing)? cap",
        ),
        "The quota is spent",
        "Add credit, or raise the spending limit, in the account's billing.",
        failure=AccountError,
    ),
    KnownFault(
        (r"\bquota_exceeded", "PerDay", r"per day \([RT]PD\)"),
        "The quota is spent",
        "Check the account's billing, or wait for its daily quota to reset.",
        failure=AccountError,
    ),
    KnownFault(
        (
            "^HTTP 401(?!.*(missing scopes|ip_not_authorized))",
            "^HTTP 403 .*(suspended|leaked|revoked|expired|unregistered callers)",
            "api_key_invalid",
            "invalid_api_key",
        ),
        "The provider rejected the key",
        "Check {key_variable}, or create a new key.",
        failure=AccountError,
    ),
    KnownFault(
        ("^HTTP 40[13]", "pup_limited_disabled"),
        "The provider denied access",
        "Check what the account, and the key in {key_variable}, are allowed to use.",
        failure=AccountError,
    ),
    KnownFault(
        ("^HTTP 413", "context[ _](length|size|window)", "input token count.*exceeds", "prompt (is )?too long"),
        "The request is too long for the model's context",
        "{context_advice}",
    ),
    KnownFault(
        ("request too large",),
        "The request is over the account's limit of tokens a minute",
        "Ask a narrower question, or raise the account's rate limit.",
    ),
    KnownFault(
        ("does not support tools", "requires --jinja"),
        "The model {model} cannot call tools here",
        "Choose a --model that can, and start llama-server with --jinja.",
    ),
    KnownFault(
        (r"^HTTP 4(00|22) .*(reasoning.effort|parameter\W+reasoning|thinking.?(level|config)|support thinking)",),
        "The model {model} does not take that effort",
        "Choose another --effort, or send none with --effort default.",
        Retry.WITHOUT_EFFORT,
    ),
    KnownFault(
        ("^HTTP 404", "model_not_found"),
        "The model {model} was not found",
        "Check --model and any base URL.",
    ),
    KnownFault(("^HTTP 429",), "The provider is limiting requests", "Try again in a moment.", Retry.AFTER_A_PAUSE),
    KnownFault(
        ("^HTTP (408|409|5(?!01))",),
        "The provider is unavailable",
        "Try again in a moment.",
        Retry.AFTER_A_PAUSE,
    ),
    KnownFault(("^HTTP 3",), "The provider redirects elsewhere", "Give the final base URL."),
    KnownFault(("invalid_prompt",), "The provider refused the prompt", "Rephrase the question."),
    KnownFault(("^HTTP",), "The provider refused the request", "Check --model, or rephrase."),
    # The rest are reasons given inside a 200.
    KnownFault(
        (r"^\S*(rate_limit|too_many_requests|slow_down|resource_exhausted)",),
        "The provider is limiting requests",
        "Try again in a moment.",
        Retry.AFTER_A_PAUSE,
    ),
    KnownFault(
        (r"^\S*(server_error|api_error|internal|unavailable|overloaded)", "^deadline_exceeded"),
        "The provider failed",
        "Try again in a moment.",
        Retry.AFTER_A_PAUSE,
    ),
    KnownFault(
        (r"^\S*(safety|filter|block|prohibited|spii|recitation|refus|policy|escalation|language|model_armor)",),
        "The provider refused to answer",
        "Rephrase the question.",
    ),
    KnownFault(
        (r"^\S*(max_|incomplete|unfinished|budget_exceeded|reasoning_deadline|continuation)",),
        "The reply was cut off",
        "Ask again, or ask a narrower question.",
    ),
)
