"""Which model to ask, and the checks that keep keys and invoices going where the user thinks they go."""

from typing import Annotated
from urllib.parse import urlsplit

from typer import Option

from invoice_cli.cli.settings import Settings, number_between, one_of
from invoice_cli.errors import UsageError
from invoice_cli.providers.settings import PROVIDERS, ModelSettings

_URL_VARIABLES = ("INVOICE_CLI_BASE_URL", *(provider.url_variable for provider in PROVIDERS.values()))
_WITHOUT_A_KEY = "`invoice dry-run`, `invoice tools` and `invoice run` work without one."


ProviderName = Annotated[
    str | None,
    Option(metavar="NAME", help="openai, gemini or gemini-interactions.", autocompletion=lambda: list(PROVIDERS)),
]


def model_options(
    provider: ProviderName = None,
    model: Annotated[str | None, Option(metavar="NAME", help="Default: gpt-6-luna or gemini-3.5-flash-lite.")] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="Another server with the provider's API.")] = None,
    max_turns: Annotated[str | None, Option(metavar="N", help="Most requests for one question. Default: 6.")] = None,
    timeout: Annotated[str | None, Option(metavar="SECONDS", help="Longest wait for a request. Default: 30.")] = None,
) -> None:
    """They stay text, so that `Settings` reads flags and variables alike."""


def chosen_provider(settings: Settings) -> str:
    return _named_provider(settings) or _configured_provider(settings)


def _named_provider(settings: Settings) -> str | None:
    return settings.get("provider", one_of(*PROVIDERS))


def model_settings(settings: Settings) -> ModelSettings:
    for name in () if settings.trusts_file else _URL_VARIABLES:
        if name in settings.file:
            raise UsageError(
                f"./.env sets {name}, which would send your key and invoices to that address.",
                "If the file is yours, trust it with --env-file .env",
            )
    name = chosen_provider(settings)
    provider = PROVIDERS[name]
    key = settings.lookup(*provider.key_variables)
    base_url = settings.get("base_url", str) or settings.lookup(provider.url_variable)
    if base_url:
        _check_url(base_url)
    elif not key:
        variables = provider.key_variables[0] if _named_provider(settings) else "OPENAI_API_KEY or GEMINI_API_KEY"
        raise UsageError(f"No API key: set {variables} in the shell or in ./.env.", _WITHOUT_A_KEY)
    else:
        _refuse_detour(settings, name)
    if key and not (key.isascii() and key.isprintable() and " " not in key):
        cause = f"{provider.key_variables[0]} holds a space or another character that no key has."
        raise UsageError(cause, "Copy the key again.")
    return ModelSettings(
        provider=name,
        model=settings.get("model", str) or provider.default_model,
        key=key,
        base_url=base_url,
        max_turns=settings.get("max_turns", number_between(int, 1, 100)) or 6,
        timeout=settings.get("timeout", number_between(float, 0.01, 3600)) or 30,
    )


def _configured_provider(settings: Settings) -> str:
    for layer in (settings.shell, settings.file):
        with_key = [name for name, p in PROVIDERS.items() if layer.keys() & set(p.key_variables)]
        with_url = [name for name, p in PROVIDERS.items() if p.url_variable in layer]
        if with_key or with_url:
            return (with_key or with_url)[0]
    return "openai"


def _refuse_detour(settings: Settings, name: str) -> None:
    """The invoices are about to go to a provider's own host. Stop if the shell points somewhere else."""
    if settings.flags.get("provider") or "INVOICE_CLI_PROVIDER" in settings.shell or settings.trusts_file:
        return
    advice = "Name the provider with --provider."
    for variable in settings.shell.keys() & set(_URL_VARIABLES):
        raise UsageError(f"{variable} is set, but {name} would be used and would bypass it.", advice)
    keyed = {other for other, provider in PROVIDERS.items() if settings.shell.keys() & set(provider.key_variables)}
    if keyed and name not in keyed:
        raise UsageError(f"./.env chooses {name} with its own key, which would bypass the key in your shell.", advice)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("The base URL is not a web address.", "Write it as http://127.0.0.1:8080/v1")
