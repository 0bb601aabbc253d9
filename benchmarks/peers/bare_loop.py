"""The shortest tool loop that each SDK allows."""

import json
import sys

from chosen import TOOLS

TYPES = {str: {"type": "string"}, int: {"type": "integer"}, list[str]: {"type": "array", "items": {"type": "string"}}}
SCHEMAS = {
    name: {
        "type": "object",
        "properties": {a: TYPES[kind] for a, kind in tool.__annotations__.items() if a != "return"},
    }
    for name, tool in TOOLS.items()
}


def openai(question):
    from openai import OpenAI

    client, items = OpenAI(), [{"role": "user", "content": question}]
    tools = [{"type": "function", "name": name, "parameters": schema} for name, schema in SCHEMAS.items()]
    while True:
        response = client.responses.create(model="gpt-6-luna", input=items, tools=tools, store=False)
        items += response.output
        if not (calls := [item for item in response.output if item.type == "function_call"]):
            return response.output_text
        for call in calls:
            output = json.dumps(TOOLS[call.name](**json.loads(call.arguments)))
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": output})


def gemini(question):
    from google.genai import Client, types

    client, contents = Client(), [question]
    tools = [{"function_declarations": [{"name": n, "parameters_json_schema": s} for n, s in SCHEMAS.items()]}]
    while True:
        response = client.models.generate_content(
            model="gemini-3.5-flash-lite", contents=contents, config={"tools": tools}
        )
        if not response.function_calls:
            return response.text
        parts = [
            types.Part.from_function_response(name=call.name, response=TOOLS[call.name](**call.args))
            for call in response.function_calls
        ]
        contents += [response.candidates[0].content, types.Content(role="user", parts=parts)]


print({"openai": openai, "gemini": gemini}[sys.argv[1]](sys.argv[2]))
