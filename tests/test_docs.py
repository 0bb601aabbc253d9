"""The manual's examples run, and its map of the code is true."""

import ast
import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from invoice_cli.reading.fields import CHOOSABLE_FIELDS
from tests.conftest import ANSWER, ROOT

PAGES = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}


def blocks(language):
    return [block for page in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


def model(turn):
    customer = turn.messages[0].partition("overdue invoices of ")[2]
    if "owes me most" in turn.messages[0]:
        return "Acme Corp owes 4,387.00 EUR." if turn.results else [("summarize", {"group_by": "customer"})]
    if not customer:
        return ANSWER
    if not turn.results:
        return [("list_invoices", {"customer": customer, "state": ["overdue"]})]
    [totals] = turn.results[0]["totals"]
    return f"Dear {customer},\nplease pay the {totals['overdue']} {totals['currency']} overdue."


@pytest.fixture
def shell(service, tmp_path):
    def run(script):
        if not shutil.which("bash") or ("jq" in script and not shutil.which("jq")):
            pytest.skip("needs bash and jq")
        env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    service.model = model
    shutil.copy(ROOT / "data/invoices.csv", tmp_path)
    return run


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[2:40])
def test_an_example_prints_what_is_shown(shell, block):
    command, _, shown = block.removeprefix("$ ").partition("\n")
    assert shell(f"{command} 2>&1" if "note:" in shown else command) == shown


def recipe(words):
    [block] = [block for block in blocks("sh") if words in block]
    return block


def test_the_morning_report(shell):
    assert "91+" in shell(recipe("crontab"))
    rows = list(csv.DictReader(Path("overdue.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["invoice_number"][-2:] for row in rows] == ["41", "42", "44", "46", "52", "56"]


def test_reminder_drafts(shell):
    shell(recipe("reminders.txt"))
    drafts = Path("reminders.txt").read_text(encoding="utf-8")
    assert drafts.count("Dear") == 6 and "Northpeak Inc,\nplease pay the 2000.00 USD" in drafts


def test_seeing_what_is_sent(shell):
    assert "<invoice_data>" in shell(recipe('dry-run "'))


def test_the_readmes_questions(shell):
    assert "Acme Corp owes 4,387.00 EUR." in shell(recipe("export OPENAI_API_KEY"))


def test_the_json_examples(tool):
    examples = list(map(json.loads, blocks("json")))
    [store] = [example for example in examples if "mcpServers" not in example]
    assert tool("get_invoice invoice_number=FAC-2026-0042", store)["outstanding"] == "999.00"


def test_every_field_is_listed():
    assert all(f"`{field}`" in PAGES["data-files.md"] for field in CHOOSABLE_FIELDS)


def test_imports_run_one_way():
    table = PAGES["architecture.md"].partition("## Reading")[0]
    rows = [re.findall(r"`(\w+)/?`", line.split("|")[1]) for line in table.splitlines() if line.startswith("| `")]
    level = {name: index for index, names in enumerate(rows) for name in names}
    for path in (ROOT / "invoice_cli").rglob("*.py"):
        own = path.relative_to(ROOT / "invoice_cli").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("invoice_cli"):
                for name in node.module.split(".")[1:2] or [alias.name for alias in node.names]:
                    assert name == "__version__" or level[name] >= level[own], f"{path.name} imports {name}"
