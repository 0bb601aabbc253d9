"""A prompt that the server cut is noticed from its token counts. The cut ones are shaped after Ollama's."""

import pytest

from tests.service import Raw
from tests.service.conversations import fail, results_of, say, start

ROW = {"invoice_number": "FAC-2026-0042", "customer": "Acme Corp", "total": "1499.00", "due_date": "2026-09-15"}
TOKENS_A_ROW = 35


def counting(service, *counts):
    """Makes calls, and reports each (tokens, cached tokens) in turn."""

    def step(tokens, cached):
        def reply(turn):
            endings = {"openai": "/responses", "gemini": ":generateContent", "gemini-interactions": "/interactions"}
            body = service.protocols[endings[turn.provider]].write(service.requests[-1].body, [("aging", {})])
            usage = {"input_tokens": tokens, "input_tokens_details": {"cached_tokens": cached}}
            if turn.provider == "gemini":
                body["usageMetadata"] = {"promptTokenCount": tokens, "cachedContentTokenCount": cached}
            else:
                body["usage"] = usage if turn.provider == "openai" else {"total_input_tokens": tokens}
            return Raw(200, body)

        return reply

    service.script(*(step(tokens, cached) for tokens, cached in counts))


@pytest.mark.parametrize("name", ["openai", "gemini"])
@pytest.mark.parametrize(
    ("first", "rows", "second"),
    [
        pytest.param(1781, 75, 4096, id="trimmed to the context"),
        pytest.param(1781, 150, 1775, id="the question and a large result dropped"),
        pytest.param(2200, 62, 3990, id="only the question dropped"),
        pytest.param(1781, 200, 2050, id="trimmed to half the context"),
    ],
)
def test_a_cut_prompt_is_a_failure_with_its_cure(service, name, first, rows, second):
    counting(service, (first, 0), (second, 0))
    conversation = start(provider=name)
    results = results_of(say(conversation, "Well?"), invoices=[ROW] * rows)
    before = conversation.history
    failure = fail(conversation, results)
    assert f"{second:,} tokens" in failure.cause and "OLLAMA_CONTEXT_LENGTH" in failure.advice
    assert conversation.history == before


@pytest.mark.parametrize("tokens", [2048, 4095, 4096])
def test_a_first_prompt_that_fills_the_context_ends_in_exit_4(invoice, service, tokens):
    counting(service, (tokens, 0))
    ran = invoice("ask", "Well?", "--json")
    assert (ran.code, ran.json["calls"]) == (4, []) and "cut the prompt" in ran.json["error"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param((2300, 0), (2300 + 100 * TOKENS_A_ROW, 0), id="whole"),
        pytest.param((2300, 0), (2300 + 100 * TOKENS_A_ROW, 2048), id="cached and counted"),
        pytest.param((2300, 0), (100 * TOKENS_A_ROW, 2300), id="cached and not counted"),
        pytest.param((2300, 0), (5000, 0), id="a rough estimate"),
        pytest.param((100, 0), (100, 0), id="a small constant"),
        pytest.param((2500, 0), (2500, 0), id="a large constant"),
        pytest.param((None, None), (None, None), id="no counts"),
        pytest.param((2300, 0), (0, 0), id="a count left out"),
    ],
)
def test_no_false_alarm(service, provider, first, second):
    counting(service, first, second)
    conversation = start()
    assert say(conversation, results_of(say(conversation, "Well?"), invoices=[ROW] * 100)).calls


def test_a_prompt_that_is_a_contexts_size_by_chance_is_answered(service):
    counting(service, (2048, 0), (2053, 0))
    assert say(start(), "Well?").prompt_tokens == 2053
    assert len(service.turns[1].instructions) > len(service.turns[0].instructions)


def test_a_chained_interaction_may_count_only_what_is_new(service):
    counting(service, (2300, 0), (1200, 0))
    conversation = start(provider="gemini-interactions")
    assert say(conversation, results_of(say(conversation, "Well?"), invoices=[ROW] * 30)).calls
