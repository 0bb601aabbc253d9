"""The providers, and what it takes to reach one."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Provider:
    default_model: str
    key_variables: tuple[str, ...]
    url_variable: str


_GEMINI = Provider("gemini-3.5-flash-lite", ("GEMINI_API_KEY", "GOOGLE_API_KEY"), "GOOGLE_GEMINI_BASE_URL")
PROVIDERS = {
    "openai": Provider("gpt-6-luna", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    "gemini": _GEMINI,
    "gemini-interactions": _GEMINI,
}


@dataclass(frozen=True)
class ModelSettings:
    provider: str
    model: str
    key: str | None = field(repr=False)
    base_url: str | None
    max_turns: int
    timeout: float
