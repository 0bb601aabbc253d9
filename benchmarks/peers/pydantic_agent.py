import os
import sys

from chosen import TOOLS
from pydantic_ai import Agent

if sys.argv[1] == "openai":
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIResponsesModel("gpt-6-luna", provider=OpenAIProvider(base_url=os.environ["OPENAI_BASE_URL"]))
else:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    provider = GoogleProvider(api_key="none", base_url=os.environ["GOOGLE_GEMINI_BASE_URL"])
    model = GoogleModel("gemini-3.5-flash-lite", provider=provider)

print(Agent(model, tools=list(TOOLS.values())).run_sync(sys.argv[2]).output)
