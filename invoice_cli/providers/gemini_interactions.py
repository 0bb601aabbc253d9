"""Gemini's Interactions API, chained by id. Google stores a chain, so it is deleted once it is not needed."""

from concurrent.futures import Future, wait
from functools import partial
from typing import Any

import httpx2

from invoice_cli.outcome import Usage
from invoice_cli.providers import Brief, Conversation, Message, NoAnswer, Reply, ToolCall
from invoice_cli.providers.background import in_background
from invoice_cli.providers.declarations import declared_for
from invoice_cli.providers.faults import causes
from invoice_cli.providers.google_client import google_client
from invoice_cli.providers.history import History, retell
from invoice_cli.providers.settings import ModelSettings
from invoice_cli.text import compact_json
from invoice_cli.tools.results import Json

# After these the request may be stored, under an id that never reached us.
_REPLY_WAS_LOST = (httpx2.ReadTimeout, httpx2.ReadError, httpx2.RemoteProtocolError)


class Adapter(Conversation):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self._interactions = google_client(settings).interactions
        self._stored: set[str] = set()  # ids
        self._deletions: dict[str, Future[None]] = {}  # by id
        self._unanswered = 0

    def request(self, brief: Brief, message: Message, usage: Usage) -> Reply:
        body = {
            "model": self.settings.model,
            "system_instruction": brief.instructions,
            "tools": declared_for("gemini-interactions", brief.tools),
            **_new_input(self.history, message),
        }
        options = {"thinking_level": self.effort, "tool_choice": "any" if brief.must_call else None}
        if chosen := {name: value for name, value in options.items() if value}:
            body["generation_config"] = chosen
        interaction = self._create(body)
        if counts := interaction.usage:
            usage.add(counts.total_input_tokens, counts.total_output_tokens, counts.total_thought_tokens)
        return _reply(interaction)

    def forget_old_questions(self) -> None:
        # What is forgotten now is deleted next time, since a failed question brings it back.
        self._start_deleting(keep={reply.original for reply in self.history.replies})
        super().forget_old_questions()

    def close(self, patience: float) -> str | None:
        """A deletion that failed earlier is tried again."""
        self._deletions = {name: deletion for name, deletion in self._deletions.copy().items() if not deletion.done()}
        self._start_deleting(keep=set())
        wait(list(self._deletions.values()), patience)
        if left := sorted(self._stored):
            return f"Could not delete these interactions, so Google still stores them: {', '.join(left)}."
        return "Google may still store a request that got no reply." if self._unanswered else None

    def _start_deleting(self, *, keep: set[str]) -> None:
        for interaction_id in self._stored.difference(keep, self._deletions):
            self._deletions[interaction_id] = in_background(partial(self._delete, interaction_id))

    def _delete(self, interaction_id: str) -> None:
        try:
            self._interactions.delete(interaction_id)
        except Exception as error:
            if getattr(error, "status_code", None) != 404:
                raise
        self._stored.discard(interaction_id)

    def _create(self, body: Json) -> Any:
        self._unanswered += 1
        try:
            interaction: Any = self._interactions.create(**body, automatic_continuation=False)
        except Exception as error:
            if not any(isinstance(cause, _REPLY_WAS_LOST) for cause in causes(error)):
                self._unanswered -= 1
            raise
        if interaction.id:
            self._stored.add(interaction.id)
        self._unanswered -= 1
        return interaction


def _reply(interaction: Any) -> Reply:
    if not interaction.status:
        raise ValueError("not an interaction")
    if interaction.status not in ("completed", "requires_action"):
        if interaction.errors:
            raise NoAnswer.from_error(interaction.errors[0].model_dump())
        raise NoAnswer(interaction.status)
    steps = interaction.steps or []
    calls = [ToolCall(step.id, step.name, step.arguments or {}) for step in steps if step.type == "function_call"]
    if interaction.status == "requires_action" and not calls:
        raise NoAnswer("requires_action", "it holds no call")
    parts = [part for step in steps if step.type == "model_output" for part in step.content or ()]
    text = "".join(part.text for part in parts if part.type == "text")
    return Reply(text.strip(), calls, model=interaction.model, original=interaction.id)


def _new_input(history: History, message: Message) -> Json:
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
