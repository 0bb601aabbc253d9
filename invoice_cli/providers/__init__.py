"""One protocol for talking to a model. Each adapter puts the history into its provider's own form."""

from abc import ABC, abstractmethod

from invoice_cli.outcome import Usage
from invoice_cli.providers.history import Brief, History, Message, Reply, Results, ToolCall
from invoice_cli.providers.settings import ModelSettings

__all__ = ["Brief", "Conversation", "Message", "NoAnswer", "Reply", "Results", "ToolCall"]

# Sent where a custom base URL needs no key, so that an SDK does not go looking for one.
NO_KEY = "none"


class Conversation(ABC):
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.history = History()
        self.books: object = None  # that its latest results came from
        self.effort = settings.effort_to_send

    @abstractmethod
    def request(self, brief: Brief, message: Message, usage: Usage) -> Reply:
        """Exactly one HTTP request, which leaves the history alone. Retries belong to the policy."""

    def prepare_for_reply(self) -> None:
        """Work that reading a reply needs, and that can be done while waiting for it."""
        return

    def end_without_reply(self, results: Results) -> None:
        """Ends a question whose last calls the program answered. The next request tells the model these results."""
        self.history = self.history.adding(results, None)

    def forget_old_questions(self) -> None:
        self.history = self.history.recent()

    def close(self, patience: float) -> str | None:
        """Removes what the provider stored. Returns a warning if something may be left."""
        return None


class NoAnswer(Exception):
    """A successful HTTP reply that holds no answer, with the provider's own reason and message."""

    def __init__(self, reason: str, message: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.message = message or ""

    @classmethod
    def from_error(cls, error: object) -> "NoAnswer":
        if not isinstance(error, dict):
            return cls("error", str(error))
        code = error.get("code") or error.get("type") or "error"
        reason = f"HTTP {code}" if str(code).isdigit() else str(code)
        return cls(reason, str(error.get("message") or ""))
