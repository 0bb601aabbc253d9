"""What the simulated model writes, and how long that takes it."""

import json
import time
from functools import cache

SECONDS_A_REQUEST, SECONDS_A_TOKEN = 0.6, 0.01


@cache
def _tokenizer():
    from tokenizers import Tokenizer

    return Tokenizer.from_pretrained("ibm-granite/granite-4.0-350m").compile()


def count_tokens(text):
    return len(_tokenizer().encode(text).ids)


def declared(service, tool):
    """How the latest request declares the tool, or None."""
    tools = service.requests[-1].body["tools"]
    return next((t for t in tools[0].get("functionDeclarations", tools) if t["name"] == tool), None)


def as_written(service, tool, arguments):
    """It sets `answer_in` where that is offered. A strict schema makes it write a null for every other argument."""
    declaration = declared(service, tool)
    schema = next(value for key, value in declaration.items() if key.startswith("parameters"))
    if "answer_in" in schema["properties"]:
        arguments = arguments | {"answer_in": "en"}
    return tool, dict.fromkeys(schema["properties"] if declaration.get("strict") else ()) | arguments


def taking_its_time(decide):
    count_tokens("")

    def model(turn):
        step = decide(turn)
        calls = [] if isinstance(step, str) else step
        written = "".join(name + json.dumps(arguments, separators=(",", ":")) for name, arguments in calls) or step
        time.sleep(SECONDS_A_REQUEST + SECONDS_A_TOKEN * count_tokens(written))
        return step

    return model
