"""Gemini's Interactions API, chained by id. Google stores a chain, so closing deletes it."""

import time
from functools import partial
from typing import Any

from invoice_cli.outcome import Usage
from invoice_cli.providers import Conversation, Message, Reply, ToolCall, stopped_early
from invoice_cli.providers.declarations import declared_for
from invoice_cli.providers.google_client import google_client
from invoice_cli.providers.history import History, retell
from invoice_cli.providers.policy import within
from invoice_cli.providers.settings import ModelSettings
from invoice_cli.text import compact_json


class Adapter(Conversation):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self._interactions = google_client(settings).interactions
        self._stored: list[str] = []  # rolled-back turns too, which the history forgets
        self._unanswered = 0

    def request(self, instructions: str, message: Message, usage: Usage) -> Reply:
        self._unanswered += 1
        try:
            interaction: Any = self._interactions.create(
                model=self.settings.model,
                system_instruction=instructions,
                tools=declared_for("gemini-interactions"),
                automatic_continuation=False,
                **_new_input(self.history, message),
            )
        except Exception as error:
            # After a timeout the request may yet be stored, under an id that never reached us.
            self._unanswered -= "Timeout" not in type(error).__name__
            raise
        self._unanswered -= 1
        if interaction.id:
            self._stored.append(interaction.id)
        if counts := interaction.usage:
            usage.add(counts.total_input_tokens, counts.total_output_tokens, counts.total_thought_tokens)
        if interaction.status not in ("completed", "requires_action"):
            codes = ", ".join(str(error.code) for error in interaction.errors or ())
            raise stopped_early(codes or interaction.status)
        steps = interaction.steps or []
        calls = [ToolCall(s.id, s.name, s.arguments or {}) for s in steps if s.type == "function_call"]
        if interaction.status == "requires_action" and not calls:
            raise stopped_early("requires_action without a call")
        parts = [part for step in steps if step.type == "model_output" for part in step.content or ()]
        text = "".join(part.text for part in parts if part.type == "text")
        return Reply(text.strip(), calls, model=interaction.model, original=interaction.id)

    def close(self, patience: float) -> str | None:
        deadline, left = time.monotonic() + patience, []
        while self._stored:
            stored = self._stored.pop()
            try:
                within(max(0.0, deadline - time.monotonic()), partial(self._interactions.delete, stored))
            except Exception as error:
                if getattr(error, "status_code", None) != 404:
                    left.append(stored)
        if left:
            return f"Could not delete these interactions, so Google still stores them: {', '.join(left)}."
        return "Google may still store a request that got no reply." if self._unanswered else None


def _new_input(history: History, message: Message) -> dict[str, Any]:
    """A chain that awaits results, or holds forgotten questions, is left. A new one is told what is remembered."""
    if history.is_resumable:
        return {"previous_interaction_id": history.replies[-1].original, "input": _input(message)}
    if history.questions:
        return {"input": f"{retell(*history.questions)}\n\n{message}"}
    return {"input": message}


def _input(message: Message) -> Any:
    if isinstance(message, str):
        return message
    return [
        {
            "type": "function_result",
            "call_id": call.id,
            "name": call.name,
            "result": [{"type": "text", "text": compact_json(result)}],
            "is_error": not result["ok"],
        }
        for call, result in message
    ]
