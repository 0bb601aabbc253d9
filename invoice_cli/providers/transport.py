"""The one HTTP client that every SDK is given."""

import ssl
from functools import cache
from urllib.parse import urlsplit

import httpx2

from invoice_cli.settings import ModelSettings


@cache
def tls_context() -> ssl.SSLContext:
    """Loading the certificates is slow, and google-genai would do it three times."""
    return httpx2.create_ssl_context()


def http_client(settings: ModelSettings) -> httpx2.Client:
    # A redirect would carry the key and the invoices to another host, and a proxy would take
    # what is meant for this machine off it.
    host = urlsplit(settings.base_url or "").hostname or ""
    local = host in ("localhost", "::1") or host.startswith("127.")
    return httpx2.Client(verify=tls_context(), follow_redirects=False, trust_env=not local)
