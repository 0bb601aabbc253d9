"""Runs an installed `invoice` from an empty folder: `python -m tests.try_installed PATH`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conftest import ANSWER, QUESTION, ROOT, TODAY
from tests.service import Service
from tests.service.faults import PROVIDERS

with Service() as service, tempfile.TemporaryDirectory() as folder:
    service.script(ANSWER)
    environment = {"PATH": os.environ["PATH"], "INVOICE_CLI_TODAY": TODAY, **service.environment}

    def run(*arguments):
        return subprocess.run([sys.argv[1], *arguments], cwd=folder, env=environment, capture_output=True, text=True)

    assert '"outstanding": "999.00"' in (ran := run("dry-run")).stdout, ran
    for provider in PROVIDERS:
        assert (ran := run("ask", QUESTION, "--provider", provider)).stdout == ANSWER + "\n", ran
    for command in (["chase"], ["remind"], ["report"], ["aging", "answer_in=it", "--data", ROOT / "data/invoices.csv"]):
        assert (ran := run(*command)).returncode == 0, ran
    Path(folder, "bank.csv").write_text(
        "Date,Payer,Reference,Amount,Currency\n2026-12-30,Acme,FAC-2026-0042,999.00,EUR\n"
    )
    assert '"certain"' in (ran := run("match", "bank.csv", "--json")).stdout, ran
    assert "[mcp]" in (ran := run("mcp")).stderr, ran
    assert service.rejections == []
print(f"{sys.argv[1]} works")
