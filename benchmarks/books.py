"""Small and large books, with no model's delay."""

import json

from benchmarks.ledgers import ledger, many_payments
from benchmarks.timing import INVOICE, PEERS, PYTHON, WORK, race, run_once, show

BY_CUSTOMER = [INVOICE, "run", "summarize", "group_by=customer", "--json", "--data"]
COMMANDS = {
    "get_invoice": ["get_invoice", "INV-0000377"],
    "list_invoices": ["list_invoices", "state=overdue"],
    "list_invoices --csv": ["list_invoices", "--csv"],
    "summarize": ["summarize", "group_by=month"],
    "aging": ["aging"],
    "statement": ["statement", "period=2026"],
    "describe_ledger": ["describe_ledger"],
    "ask": ["ask", "Who owes me most?"],
}
CHASING = {
    "aging": ["run", "aging"],
    "chase": ["chase"],
    "reminder": ["reminder", "Customer 0007"],
    "late_interest": ["late_interest", "Customer 0007", "currency=EUR", "rate=8"],
    "remind": ["remind", "--out", "drafts", "--force"],
    "report": ["report", "--out", "report.html"],
    "report CUSTOMER": ["report", "Customer 0007", "--out", "statement.html"],
}


def large(service):
    for size, suffix, rounds in ((100_000, "json", 7), (5_000, "csv", 11), (100_000, "csv", 7), (1_000_000, "csv", 3)):
        path = ledger(size, suffix, customers=2000)
        peer = ["jq", "-c", "-f", PEERS / "by_customer.jq"] if suffix == "json" else [PYTHON, PEERS / "with_pandas.py"]
        _, megabytes, output = run_once([*BY_CUSTOMER, path])
        groups = [group for group in json.loads(output)["groups"] if group["count"]]
        ours = {f"{g['currency']} {g['customer']}": int(g["overdue"].replace(".", "")) for g in groups}
        assert ours == {name: sums[4] for name, sums in json.loads(run_once([*peer, path])[2]).items()}, "they disagree"
        rivals = {
            "invoice": [*BY_CUSTOMER, path],
            "jq" if suffix == "json" else "pandas": [*peer, path],
            "DuckDB": [PYTHON, PEERS / "with_duckdb.py", path],
        }
        show(f"By customer, {size:,} invoices as {suffix} ({megabytes:,.0f} MB)", race(rivals, rounds))


def chasing(service):
    for path in (ledger(600, "xlsx", 40), ledger(600, "json", 40), ledger(100_000, "csv"), ledger(100_000, "json")):
        medians = race({name: [INVOICE, *words, "--data", path] for name, words in CHASING.items()}, 5)
        aging = medians.pop("aging")
        ratios = ", ".join(f"{name} {seconds / aging:.2f}x" for name, seconds in medians.items())
        print(f"\n{path.name}: aging {aging:.2f} s; {ratios}", flush=True)


def growth(service):
    service.model = lambda turn: [("get_invoice", {"invoice_number": "A-1", "answer_in": "en"})]
    sizes = {f"{n:,} payments": [INVOICE, "ask", "A-1?", "--data", many_payments(n)] for n in (100_000, 10_000)}
    show("ask, about one invoice", race(sizes, 3))

    service.model = lambda turn: "Done." if turn.results else [("aging", {})]
    chats = {}
    for count in (200, 20):
        (WORK / f"chat-{count}.txt").write_text("Who is late?\n" * count)
        chats[f"{count} questions"] = ["sh", "-c", f'"{INVOICE}" chat --quiet < chat-{count}.txt']
    service.requests.clear()
    show("chat", race(chats, 3))
    print(f"  the largest request is {max(len(request.raw) for request in service.requests):,} bytes")


def commands(service):
    service.model = lambda turn: [("aging", {"limit": 1, "answer_in": "en"})]
    files = [ledger(600, "xlsx", 40), *(ledger(100_000, suffix) for suffix in ("json", "csv", "xlsx"))]
    print(f"\n{'':22}" + "".join(f"{path.name:>26}" for path in files))
    for name, words in COMMANDS.items():
        medians = race({path: [INVOICE, *words, "--data", path] for path in files}, 3)
        print(f"{name:22}" + "".join(f"{seconds:26.2f}" for seconds in medians.values()), flush=True)
