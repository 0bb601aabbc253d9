"""One protocol for talking to a model. Each adapter puts the history into its provider's own form."""

from abc import ABC, abstractmethod

from invoice_cli.errors import ProviderError
from invoice_cli.outcome import Usage
from invoice_cli.providers.history import History
from invoice_cli.providers.messages import Message, Reply, Results, ToolCall
from invoice_cli.providers.settings import ModelSettings
from invoice_cli.text import excerpt

__all__ = ["Conversation", "Message", "Reply", "Results", "ToolCall"]

# Sent where a custom base URL needs no key, so that an SDK does not go looking for one.
NO_KEY = "none"


class Conversation(ABC):
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.history = History()

    @abstractmethod
    def request(self, instructions: str, message: Message, usage: Usage) -> Reply:
        """Exactly one HTTP request, which leaves the history alone. Retries belong to the policy."""

    def end_without_reply(self, results: Results) -> None:
        """Ends a question whose last calls the program answered. The next request tells the model these results."""
        self.history = self.history.adding(results, None)

    def forget_old_questions(self) -> None:
        self.history = self.history.recent()

    def close(self, patience: float) -> str | None:
        """Removes what the provider stored. Returns a warning if something may be left."""
        return None


class MalformedCall(ProviderError):
    def __init__(self) -> None:
        super().__init__("The model twice made a malformed function call.", "Rephrase, or try another --model.")


class Overloaded(ProviderError):
    """A passing fault reported inside a successful HTTP reply."""


def stopped_early(reason: object) -> ProviderError:
    """The failure for a reply that ended for any reason other than being complete."""
    name = excerpt(str(reason), 200)
    words = name.lower()
    if "malformed_function_call" in words or "unexpected_tool_call" in words:
        return MalformedCall()
    if any(word in words for word in ("server_error", "rate_limit", "unavailable", "api_error", "overloaded")):
        return Overloaded(f"The provider failed ({name}).", "Try again in a moment.")
    if any(word in words for word in ("safety", "filter", "block", "prohibited", "spii", "recitation", "refus")):
        return ProviderError(f"The provider refused to answer ({name}).", "Rephrase the question.")
    return ProviderError(f"The reply was cut off ({name}).", "Ask again, or ask a narrower question.")
