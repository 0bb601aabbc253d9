"""The providers, and what it takes to reach one."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Provider:
    default_model: str
    key_variables: tuple[str, ...]
    url_variable: str
    efforts: tuple[str, ...]


_OPENAI = Provider(
    default_model="gpt-6-luna",
    key_variables=("OPENAI_API_KEY",),
    url_variable="OPENAI_BASE_URL",
    efforts=("none", "minimal", "low", "medium", "high", "xhigh", "max"),
)
_GEMINI = Provider(
    default_model="gemini-3.5-flash-lite",
    key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
    url_variable="GOOGLE_GEMINI_BASE_URL",
    efforts=("minimal", "low", "medium", "high", "xhigh"),
)
PROVIDERS = {"openai": _OPENAI, "gemini": _GEMINI, "gemini-interactions": _GEMINI}

MODELS_OWN_EFFORT = "default"


@dataclass(frozen=True)
class ModelSettings:
    provider: str
    model: str
    key: str | None = field(repr=False)
    base_url: str | None
    max_turns: int
    timeout: float
    effort: str | None = None  # as the user chose it

    @property
    def effort_to_send(self) -> str | None:
        if self.effort is None:
            # Picking a tool needs little reasoning, but a model that we do not know may reject any level.
            return "low" if self.model == PROVIDERS[self.provider].default_model else None
        return None if self.effort == MODELS_OWN_EFFORT else self.effort
