"""The google-genai client that both Gemini adapters use."""

import logging
import warnings
from functools import cache

from google import genai
from google.genai import types

from invoice_cli.providers import NO_KEY
from invoice_cli.providers.settings import ModelSettings
from invoice_cli.providers.transport import http_client, root_url, tls_context

_API_VERSION = "v1beta"
# The service refuses a shorter deadline. The policy still enforces the user's.
_SHORTEST_TIMEOUT_SECONDS = 10


@cache
def google_client(settings: ModelSettings) -> genai.Client:
    # The SDK remarks on replies that the adapters already report.
    logging.getLogger("google_genai").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module=r"google\.genai|pydantic")
    options = types.HttpOptions(
        base_url=root_url(settings.base_url, f"/{_API_VERSION}") if settings.base_url else None,
        api_version=_API_VERSION,
        timeout=int(max(settings.timeout, _SHORTEST_TIMEOUT_SECONDS) * 1000),
        retry_options=types.HttpRetryOptions(attempts=1),
        httpx_client=http_client(settings),
        client_args={"verify": tls_context()},
        async_client_args={"verify": tls_context(), "ssl": tls_context()},
    )
    return genai.Client(api_key=settings.key or NO_KEY, vertexai=False, http_options=options)
