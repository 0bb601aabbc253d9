"""The comparisons. The model is a loopback service that follows a script."""

import asyncio
import json
import os
import sys
import time
from statistics import median

from benchmarks.ledgers import ledger
from benchmarks.timing import BIN, HERE, WORK, race, run_once, show
from tests.service import Service

INVOICE, PYTHON, PEERS = BIN / "invoice", BIN / "python", HERE / "peers"
QUESTION = "How much remains to be paid for FAC-2026-0042 and when is it due?"
ANSWER = "999.00 EUR remains on FAC-2026-0042, due on 2026-09-15."
BY_CUSTOMER = [INVOICE, "run", "summarize", "group_by=customer"]
CALLS = {
    "get_invoice": {"invoice_number": "INV-0000777"},
    "list_invoices": {"state": ["overdue"], "limit": 25},
    "summarize": {"group_by": "month"},
    "aging": {},
    "statement": {"period": "2026", "limit": 25},
    "describe_ledger": {},
}


def _fewest_calls(turn):
    """Answers as soon as it has been shown the balance, by anyone."""
    if '"outstanding"' in turn.messages[-1] + json.dumps(turn.results):
        return ANSWER
    if turn.results:
        return [("calculate_outstanding", {"total_cents": 149900, "paid_cents": 50000})]
    return [("get_invoice", {"invoice_number": "FAC-2026-0042"})]


def question(service):
    service.model = _fewest_calls
    for provider in ("openai", "gemini"):
        peers = {
            "bare SDK loop": [PYTHON, PEERS / "bare_loop.py", provider, QUESTION],
            "pydantic-ai": [PYTHON, PEERS / "pydantic_agent.py", provider, QUESTION],
        }
        if provider == "openai":
            options = ["--no-stream", "--no-log", "--functions", PEERS / "basic_tools.py"]
            peers["llm"] = [BIN / "llm", "-m", "gpt-5.6-luna", *options, QUESTION]
        ours = {"invoice": [INVOICE, "ask", QUESTION, "--provider", provider]}
        shorter = {f"{name}, two requests": ["env", "PEER_GIVES_BALANCE=1", *run] for name, run in peers.items()}
        for service.delay, rivals, rounds in ((0.6, peers | shorter, 5), (0, peers, 31)):
            show(f"One invoice, {provider}, {service.delay} s a request", race(ours | rivals, rounds, ANSWER))


def startup(service):
    medians = race({c: [INVOICE, c] for c in ("--help", "tools", "dry-run")} | {"llm": [BIN / "llm", "--help"]}, 21)
    for name in ("--help", "tools", "dry-run"):
        show("Start-up", {f"invoice {name}": medians[name], "llm --help": medians["llm"]})


def sent(service):
    service.model = lambda turn: "Done." if turn.results else [("summarize", {"group_by": "customer"})]
    print("\nWho owes me most?")
    for size in (1_000, 1_000_000):
        service.requests.clear()
        run_once([INVOICE, "ask", "Who owes me most?", "--data", ledger(size, "json")])
        sizes = [len(request.raw) for request in service.requests]
        print(f"  {size:>9,} invoices: {len(sizes)} requests, {sum(sizes):,} bytes")


def large(service):
    store, table = ledger(100_000, "json"), ledger(100_000, "csv")
    jq = ["jq", "-c", "-f", PEERS / "by_customer.jq", store]
    groups = json.loads(run_once([*BY_CUSTOMER, "--json", "--data", store])[2])["groups"]
    ours = {f"{g['currency']} {g['customer']}": int(g["overdue"].replace(".", "")) for g in groups}
    assert ours == {name: sums[4] for name, sums in json.loads(run_once(jq)[2]).items()}, "jq disagrees"
    commands = {
        "invoice --json": [*BY_CUSTOMER, "--json", "--data", store],
        "invoice, as a table": [*BY_CUSTOMER, "--data", store],
        "invoice --json, from CSV": [*BY_CUSTOMER, "--json", "--data", table],
        "jq": jq,
        "DuckDB": [PYTHON, PEERS / "by_customer.py", store],
        "DuckDB, from CSV": [PYTHON, PEERS / "by_customer.py", table],
    }
    show("By customer, 100,000 invoices", race(commands, 7))
    million = {store: ledger(1_000_000, "json"), table: ledger(1_000_000, "csv")}
    commands = {name: [*run[:-1], million[run[-1]]] for name, run in commands.items() if "table" not in name}
    del commands["jq"]
    show("By customer, 1,000,000 invoices", race(commands, 3))
    for name in ("invoice --json", "invoice --json, from CSV"):
        print(f"  {name}: at most {run_once(commands[name])[1]:,.0f} MB")


def batch(service):
    def model(turn):
        return "Done." if turn.results or "<invoice_data>" in turn.messages[0] else [("aging", {})]

    service.model, service.delay = model, 0.6
    loop = f'while read -r question; do "{INVOICE}" ask "$question" --json; done < questions.txt'
    commands = {"--batch --jobs 8": [INVOICE, "ask", "--batch", "questions.txt", "--jobs", "8"]}
    for title, question in (("one request", QUESTION), ("two requests", "Who is late?")):
        (WORK / "questions.txt").write_text(f"{question}\n" * 40)
        show(f"Forty questions of {title}", race(commands | {"shell loop": ["sh", "-c", loop]}, 1, "answered"))


def tools(service):
    """Seconds through run, ask with no model delay, and one MCP call to a server that is already running."""
    files = [ledger(10_000, "json"), *(ledger(100_000, suffix) for suffix in ("json", "csv", "xlsx"))]
    print(f"\n{'run / ask / mcp':18}" + "".join(f"{path.name:>24}" for path in files))
    served = [asyncio.run(_mcp_seconds(path)) for path in files]
    for name, arguments in CALLS.items():
        service.model = lambda turn, call=(name, arguments): "Done." if turn.results else [call]
        pairs = [f"{key}={value[0] if isinstance(value, list) else value}" for key, value in arguments.items()]
        cells = []
        for path, mcp in zip(files, served, strict=True):
            commands = {"run": ["run", name, *pairs], "ask": ["ask", "Well?"]}
            times = race({key: [INVOICE, *words, "--data", path] for key, words in commands.items()}, 3)
            cells.append(f"{times['run']:.2f} / {times['ask']:.2f} / {mcp[name]:.3f}")
        print(f"{name:18}" + "".join(f"{cell:>24}" for cell in cells), flush=True)


async def _mcp_seconds(path):
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(command=str(INVOICE), args=["mcp", "--data", str(path)], env=dict(os.environ))
    times = {name: [] for name in CALLS}
    async with Client(server) as client:
        for name in list(CALLS) * 3:
            start = time.perf_counter()
            assert not (await client.call_tool(name, CALLS[name])).is_error
            times[name].append(time.perf_counter() - start)
    return {name: median(seconds) for name, seconds in times.items()}


def check(service):
    runs = [run_once([PYTHON, HERE / "check_time.py"])[2].split() for _ in range(9)]
    first, usual, slowest = (median(map(float, column)) for column in zip(*runs, strict=True))
    print(f"\nFigure check: {first:.0f} ms with its imports; then {usual:.1f} ms median, {slowest:.0f} ms slowest")


SECTIONS = {section.__name__: section for section in (question, startup, sent, large, batch, tools, check)}

if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "GEMINI_", "GOOGLE_", "INVOICE_CLI_"))]:
        del os.environ[name]
    os.environ.update(OPENAI_API_KEY="none", GEMINI_API_KEY="none", INVOICE_CLI_TODAY="2027-01-01")
    os.environ.update(PEER_STORE=str(HERE.parent / "data/invoices.json"), LLM_USER_PATH=str(WORK / "llm"))
    for name in sys.argv[1:] or SECTIONS:
        with Service(strict=False) as running:
            os.environ.update(running.environment)
            SECTIONS[name](running)
