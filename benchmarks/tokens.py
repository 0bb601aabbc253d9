"""Tokens sent over the forty questions, beside the first release."""

import json
import subprocess
import venv

from benchmarks.model import as_written, count_tokens, declared
from benchmarks.timing import HERE, INVOICE, WORK, run_once
from invoice_cli.cli.arguments import parse_words
from invoice_cli.tools import TOOLS
from tests.month import MONTH

FIRST_RELEASE = "aa03c49"
FIRST_DECLINED = 34


def _first_release():
    home = WORK / FIRST_RELEASE
    if not home.exists():
        venv.create(home, with_pip=True)
        subprocess.run(
            [home / "bin/pip", "install", "--quiet", f"git+file://{HERE.parent}@{FIRST_RELEASE}"], check=True
        )
    return home / "bin/invoice"


def _calls(service, case):
    """The first release lacks the chasing tools, and lists the overdue invoices instead."""
    for words in dict.fromkeys(words for words, *_ in case.checks):
        name, *pairs = words.split()
        arguments = parse_words(TOOLS[name], pairs, None)
        if not declared(service, name):
            name, arguments = "list_invoices", {"state": ["overdue"], "customer": arguments.get("customer")}
        yield as_written(service, name, arguments)


def _step(service, turn, index):
    """A strong model: no call for what is looked up or must be declined, and all its calls at once where it can."""
    case = MONTH[index]
    only_looks_up = all(words.startswith("get_invoice") for words, *_ in case.checks)
    if index >= FIRST_DECLINED or (only_looks_up and "<invoice_data>" in turn.messages[-1]):
        return "Done."
    calls = list(_calls(service, case))
    if "biggest euro debtor" in case.question:  # the second call needs the first one's result
        name, arguments = calls[0]
        first = (name, arguments | ({"answer_in": None} if "answer_in" in arguments else {}))
        return [[first], calls[1:], "Done."][len(turn.results)]
    return "Done." if turn.results else calls


def tokens(service):
    print("\nTokens sent over the forty questions")
    for provider in ("openai", "gemini"):
        sent = []
        for command in (INVOICE, _first_release()):
            service.requests.clear()
            for index, case in enumerate(MONTH):
                service.model = lambda turn, index=index: _step(service, turn, index)
                run_once([command, "ask", case.question, "--provider", provider])
            bodies = [json.dumps(r.body, ensure_ascii=False, separators=(",", ":")) for r in service.requests]
            sent.append((len(bodies), sum(map(count_tokens, bodies)), max(map(count_tokens, bodies))))
        for name, (requests, total, largest) in zip(("now", "first release"), sent, strict=True):
            print(f"  {provider}, {name}: {requests} requests, {total:,} tokens, at most {largest:,} in one")
        print(f"  ours is {sent[0][1] / sent[1][1]:.2f}x", flush=True)
