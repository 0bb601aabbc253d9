"""What an SDK's exception means. All three wrap httpx2, so the HTTP reply is read, not their classes."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from invoice_cli.errors import AccountError, ProviderError
from invoice_cli.providers import Overloaded
from invoice_cli.providers.settings import PROVIDERS, ModelSettings
from invoice_cli.text import excerpt

if TYPE_CHECKING:
    import httpx2

_SPENT = (
    "insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|spend_limit_exceeded|billing_hard_limit"
    '|"quota_exceeded"|PerDay'
)


@dataclass(frozen=True)
class Fault:
    failure: ProviderError
    passing: bool = False
    wait: float | None = None


def diagnose(error: Exception, settings: ModelSettings) -> Fault:
    import httpx2

    if isinstance(error, ProviderError):
        return Fault(error, passing=isinstance(error, Overloaded))
    service = urlsplit(settings.base_url).hostname if settings.base_url else settings.provider
    for cause in _chain(error):
        response = getattr(cause, "response", None)
        if isinstance(response, httpx2.Response) and response.status_code >= 300:
            return _http_fault(response, settings)
        if isinstance(cause, TimeoutError | httpx2.TimeoutException):
            reason = f"No reply from {service} within {settings.timeout:g} s."
            return Fault(ProviderError(reason, "Try again, or raise --timeout."))
        if isinstance(cause, httpx2.TransportError):
            reason = f"The connection to {service} failed: {_safe(str(cause) or type(cause).__name__, settings)}."
            return Fault(ProviderError(reason, "Check the network and any base URL."), passing=True)
    reason = f"The reply from {service} is not the JSON that its API sends."
    return Fault(ProviderError(reason, "Check the base URL, and any proxy or sign-in page in between."))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is not None:
            yield error
            error = error.__cause__ or error.__context__


def _http_fault(response: "httpx2.Response", settings: ModelSettings) -> Fault:
    status, body = response.status_code, response.text
    said = f"(HTTP {status}{': ' if (message := _message(body)) else ''}{_safe(message, settings)})"
    if status in (401, 403, 407) and body.lstrip().startswith("<"):
        return Fault(AccountError(f"Something on the way refused the request {said}.", "Check any proxy or firewall."))
    if status in (401, 403) or "API_KEY_INVALID" in body:
        advice = f"Check {PROVIDERS[settings.provider].key_variables[0]}, or create a new key."
        return Fault(AccountError(f"The provider rejected the key {said}.", advice))
    if status == 402 or re.search(_SPENT, body):
        advice = "Check the account's billing, or wait for its daily quota to reset."
        return Fault(AccountError(f"The quota is spent {said}.", advice))
    if status == 404 or "model_not_found" in body:
        cause = f"The model {settings.model} was not found {said}."
        return Fault(ProviderError(cause, "Check --model and any base URL."))
    if status in (408, 409, 429) or (status >= 500 and status != 501):
        state = "is limiting requests" if status == 429 else "is unavailable"
        failure = ProviderError(f"The provider {state} {said}.", "Try again in a moment.")
        return Fault(failure, passing=True, wait=_requested_wait(response))
    if status < 400:
        return Fault(ProviderError(f"The provider redirects elsewhere {said}.", "Give the final base URL."))
    if re.search('"(malformed_function_call|unexpected_tool_call)"', body):
        return Fault(ProviderError(f"The model made a malformed function call {said}."), passing=True, wait=0)
    return Fault(ProviderError(f"The provider refused the request {said}.", "Check --model, or rephrase."))


def _message(body: str) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        parsed = json.loads(body)
        error = (parsed[0] if isinstance(parsed, list) else parsed)["error"]
        return str(error if isinstance(error, str) else error["message"])
    return "a web page" if body.lstrip().startswith("<") else body


def _safe(message: str, settings: ModelSettings) -> str:
    """Providers echo keys, whole or partly starred. They go before the text is cut, so that no half is left."""
    if settings.key:
        message = re.sub(rf"(?<![A-Za-z]){re.escape(settings.key)}(?![a-z])", "[key]", message)
    return excerpt(re.sub(r"[\w.-]{0,200}\*{3,}[\w-]*", "[key]", message[:2000]), 240).rstrip(".")


def _requested_wait(response: "httpx2.Response") -> float | None:
    from email.utils import parsedate_to_datetime

    headers = response.headers
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0.0, round(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 1))
    delay = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', response.text)
    return float(delay[1]) if delay else None
