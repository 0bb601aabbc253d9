"""Gemini's generateContent. The model's turn is replayed untouched, thought signatures included."""

from google.genai import types

from invoice_cli.outcome import Usage
from invoice_cli.providers import Brief, Conversation, Message, NoAnswer, Reply, ToolCall
from invoice_cli.providers.declarations import declared_for
from invoice_cli.providers.google_client import google_client
from invoice_cli.providers.history import History, retell
from invoice_cli.providers.settings import ModelSettings


class Adapter(Conversation):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings)
        self._models = google_client(settings).models

    def prepare_for_reply(self) -> None:
        for model in (types.GenerateContentResponse, types.Candidate):  # the SDK builds each on its first use
            model.model_rebuild()

    def request(self, brief: Brief, message: Message, usage: Usage) -> Reply:
        contents = _contents(self.history, message)
        config = types.GenerateContentConfig(
            system_instruction=brief.instructions,
            tools=[types.Tool(function_declarations=declared_for("gemini", brief.tools))],
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            automatic_continuation=False,
        )
        if brief.must_call:
            calling = types.FunctionCallingConfig(mode=types.FunctionCallingConfigMode.ANY)
            config.tool_config = types.ToolConfig(function_calling_config=calling)
        if self.effort:
            config.thinking_config = types.ThinkingConfig(thinking_level=types.ThinkingLevel(self.effort.upper()))
        response = self._models.generate_content(model=self.settings.model, contents=contents, config=config)
        counts = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        usage.add(counts.prompt_token_count, counts.candidates_token_count, counts.thoughts_token_count)
        content = _finished_content(response)
        parts = content.parts or []
        text = "".join(part.text for part in parts if part.text and not part.thought)
        calls = [part.function_call for part in parts if part.function_call]
        return Reply(
            text=text.strip(),
            calls=[ToolCall(call.id, call.name or "", call.args or {}) for call in calls],
            model=response.model_version,
            original=content,
            prompt_tokens=counts.prompt_token_count or 0,
            cached_tokens=counts.cached_content_token_count or 0,
        )


def _finished_content(response: types.GenerateContentResponse) -> types.Content:
    if (feedback := response.prompt_feedback) and feedback.block_reason:
        raise NoAnswer("prompt_blocked", feedback.block_reason_message or feedback.block_reason.value)
    if not response.candidates:
        return types.Content()
    candidate = response.candidates[0]
    if candidate.finish_reason is None:
        raise NoAnswer("unfinished")
    if candidate.finish_reason != types.FinishReason.STOP:
        raise NoAnswer(candidate.finish_reason.value, candidate.finish_message)
    return candidate.content or types.Content()


def _contents(history: History, message: Message) -> list[types.Content]:
    """Turns must alternate, so a question that ended without the model's reply is retold in the next user turn."""
    contents: list[types.Content] = []
    retold: list[types.Part] = []
    for question in history.questions:
        if question[-1].reply is None:
            retold.append(types.Part(text=retell(question)))
            continue
        for exchange in question:
            contents.append(types.Content(role="user", parts=retold + _parts(exchange.message)))
            retold = []
            if exchange.reply:
                contents.append(exchange.reply.original)
    return [*contents, types.Content(role="user", parts=retold + _parts(message))]


def _parts(message: Message) -> list[types.Part]:
    if isinstance(message, str):
        return [types.Part(text=message)]
    return [
        types.Part(
            function_response=types.FunctionResponse(
                id=call.id, name=call.name, response={"output" if result["ok"] else "error": result}
            )
        )
        for call, result in message
    ]
