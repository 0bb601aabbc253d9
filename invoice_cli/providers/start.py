"""Opens a conversation, importing only the chosen provider's SDK."""

from importlib import import_module

from invoice_cli.providers import Conversation
from invoice_cli.providers.settings import ModelSettings

_ADAPTERS = {"openai": "openai_responses", "gemini": "gemini", "gemini-interactions": "gemini_interactions"}


def start_conversation(settings: ModelSettings) -> Conversation:
    import_module("invoice_cli.providers.transport")
    adapter: type[Conversation] = import_module(f"invoice_cli.providers.{_ADAPTERS[settings.provider]}").Adapter
    return adapter(settings)
