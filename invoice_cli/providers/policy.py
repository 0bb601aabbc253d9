"""One policy for every provider: a deadline on each request, and which failures get another try."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from time import sleep
from typing import TypeVar

from invoice_cli import limits
from invoice_cli.errors import ProviderError
from invoice_cli.outcome import Observer, Usage
from invoice_cli.providers import Conversation, MalformedCall, Message, Reply
from invoice_cli.providers.cut_prompts import require_whole_prompt
from invoice_cli.providers.faults import diagnose

T = TypeVar("T")
_BACKOFF_SECONDS = (0.5, 1.0)


def send(conversation: Conversation, instructions: str, message: Message, usage: Usage, observer: Observer) -> Reply:
    settings = conversation.settings
    backoff, may_retry_call = list(_BACKOFF_SECONDS), True
    while True:
        try:
            with observer.waiting(f"Asking {settings.model}"):
                reply = within(settings.timeout, lambda: conversation.request(instructions, message, usage))
        except MalformedCall:
            if not may_retry_call:
                raise
            may_retry_call = False
            observer.warn("The model made a malformed function call. Trying once more.")
        except Exception as error:
            fault = diagnose(error, settings)
            if not fault.passing or not backoff:
                raise fault.failure from (None if fault.failure is error else error)
            pause = backoff.pop(0)
            pause = pause if fault.wait is None else fault.wait
            if pause > limits.RETRY_WAIT_SECONDS:
                raise ProviderError(fault.failure.cause, f"It asks you to wait {pause:.0f} s.") from error
            observer.warn(f"{fault.failure.cause} Retrying in {pause:g} s.")
            sleep(pause)
        else:
            _require_usable(reply)
            if settings.base_url:  # the providers themselves refuse a prompt that is too long
                require_whole_prompt(conversation.history, message, reply)
            conversation.history = conversation.history.adding(message, reply)
            return reply


def within(seconds: float, work: Callable[[], T]) -> T:
    """The SDKs time each read, not the request, so a trickling reply would never end. A thread can be left."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future.result(seconds)


def _require_usable(reply: Reply) -> None:
    if not reply.calls and not reply.text.strip():
        raise ProviderError("The reply was empty.", "Ask again, or try another --model.")
    if len(reply.calls) > limits.CALLS_PER_TURN:
        cause = f"The model made {len(reply.calls)} calls in one turn; the limit is {limits.CALLS_PER_TURN}."
        raise ProviderError(cause, "Ask a narrower question.")
