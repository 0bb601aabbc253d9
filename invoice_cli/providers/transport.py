"""The one HTTP client that every SDK is given."""

import json
import ssl
from concurrent.futures import Future
from functools import cache, partial
from ipaddress import ip_address
from urllib.parse import urlsplit

import httpcore2  # noqa: F401  # else this thread and the certificates' would import it at once
import httpx2

from invoice_cli.errors import UsageError
from invoice_cli.providers import NoAnswer
from invoice_cli.providers.background import in_background
from invoice_cli.providers.settings import ModelSettings


@cache
def start_loading_certificates() -> Future[ssl.SSLContext]:
    """Loading them is slow but frees the interpreter, so it can go on while an SDK is imported."""
    return in_background(httpx2.create_ssl_context)


def tls_context() -> ssl.SSLContext:
    """One serves all, where google-genai would make three."""
    try:
        return start_loading_certificates().result()
    except OSError as error:
        raise UsageError(f"The certificates cannot be loaded: {error.strerror}.", "Check SSL_CERT_FILE.") from error


def http_client(settings: ModelSettings) -> httpx2.Client:
    address = urlsplit(settings.base_url or "")
    return httpx2.Client(
        verify=tls_context(),
        follow_redirects=False,  # a redirect would carry the key and the invoices to another host
        trust_env=not _is_this_machine(address.hostname or ""),  # a proxy would take them off this machine
        event_hooks={"request": [partial(_add_query, address.query)], "response": [_raise_error_sent_as_success]},
    )


def root_url(base_url: str, added_by_sdk: str) -> str:
    """What an SDK can append its path to. The HTTP client puts the query back."""
    address = urlsplit(base_url)
    path = address.path.rstrip("/").removesuffix(added_by_sdk)
    return address._replace(path=path, query="", fragment="").geturl()


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost"


def _add_query(query: str, request: httpx2.Request) -> None:
    if query:
        request.url = request.url.copy_merge_params(httpx2.QueryParams(query))


def _raise_error_sent_as_success(response: httpx2.Response) -> None:
    """Some gateways send an error with status 200, and an SDK then drops its message."""
    if not response.is_success:
        return
    try:
        body = json.loads(response.read())
    except ValueError:
        return
    # With a status it is a real reply, whose adapter also counts its tokens.
    if isinstance(body, dict) and body.get("error") and "status" not in body:
        raise NoAnswer.from_error(body["error"])
