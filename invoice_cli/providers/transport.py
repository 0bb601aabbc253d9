"""The one HTTP client that every SDK is given."""

import ssl
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpcore2  # noqa: F401  # else two threads would import it at once
import httpx2

from invoice_cli.errors import UsageError
from invoice_cli.providers.settings import ModelSettings

# Loading the certificates is slow but frees the interpreter, so it happens while an SDK is being imported.
# One context serves all, where google-genai would make three.
_tls = ThreadPoolExecutor(1).submit(httpx2.create_ssl_context)


def tls_context() -> ssl.SSLContext:
    try:
        return _tls.result()
    except OSError as error:
        raise UsageError(f"The certificates cannot be loaded: {error.strerror}.", "Check SSL_CERT_FILE.") from error


def http_client(settings: ModelSettings) -> httpx2.Client:
    # A redirect would carry the key and the invoices to another host, and a proxy would take
    # what is meant for this machine off it.
    host = urlsplit(settings.base_url or "").hostname or ""
    local = host in ("localhost", "::1") or host.startswith("127.")
    return httpx2.Client(verify=tls_context(), follow_redirects=False, trust_env=not local)
