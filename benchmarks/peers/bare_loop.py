"""The shortest tool loop that each SDK allows."""

import json
import sys

import basic_tools

ARGUMENTS = {
    "get_invoice": {"invoice_number": {"type": "string"}},
    "calculate_outstanding": {"total_cents": {"type": "integer"}, "paid_cents": {"type": "integer"}},
}
SCHEMAS = {name: {"type": "object", "properties": properties} for name, properties in ARGUMENTS.items()}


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
            output = json.dumps(getattr(basic_tools, call.name)(**json.loads(call.arguments)))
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
            types.Part.from_function_response(name=call.name, response=getattr(basic_tools, call.name)(**call.args))
            for call in response.function_calls
        ]
        contents += [response.candidates[0].content, types.Content(role="user", parts=parts)]


print({"openai": openai, "gemini": gemini}[sys.argv[1]](sys.argv[2]))
