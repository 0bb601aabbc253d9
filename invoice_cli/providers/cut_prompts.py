"""Notices that a server dropped part of a prompt. Ollama does so silently, and the question goes first."""

from invoice_cli.errors import ProviderError
from invoice_cli.providers.history import History
from invoice_cli.providers.messages import Message, Reply
from invoice_cli.text import compact_json

CONTEXT_ADVICE = (
    "Give the server a context of 16,384 tokens (OLLAMA_CONTEXT_LENGTH=16384, or -c 16384 for llama-server), "
    "or ask a narrower question."
)
_CONTEXT_SIZES = (2048, 4096, 8192, 16384, 32768)
# No context is smaller, so a lower count is a placeholder from a proxy.
_FEWEST_BELIEVABLE_TOKENS = 2000
# Prose takes a token for about four characters, and results one for about three.
_MOST_CHARS_PER_TOKEN = 6


def require_whole_prompt(history: History, message: Message, reply: Reply) -> None:
    if reply.prompt_tokens < _FEWEST_BELIEVABLE_TOKENS:
        return
    if _fills_a_context(reply.prompt_tokens) or _counts_too_few(history, message, reply):
        cause = f"The server cut the prompt to {reply.prompt_tokens:,} tokens, so the model did not see all of it."
        raise ProviderError(cause, CONTEXT_ADVICE)


def _fills_a_context(tokens: int) -> bool:
    return tokens in _CONTEXT_SIZES or tokens + 1 in _CONTEXT_SIZES


def _counts_too_few(history: History, message: Message, reply: Reply) -> bool:
    """Within a question, each prompt is the one before it and more."""
    if isinstance(message, str):
        tokens_before, added = 0, message
    else:
        tokens_before = history.replies[-1].prompt_tokens
        added = compact_json([result for _, result in message])
    if reply.prompt_tokens == tokens_before:  # a constant, not a count
        return False
    # Some servers leave cached tokens out of the count.
    return reply.prompt_tokens + reply.cached_tokens < tokens_before + len(added) // _MOST_CHARS_PER_TOKEN
