import io
import json
import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from invoice_cli.cli.app import execute
from invoice_cli.providers import policy
from tests.service import Service
from tests.service.faults import KEY, PROVIDERS

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
TODAY = "2027-01-01"
QUESTION = "How much remains to be paid for FAC-2026-0042 and when is it due?"
ANSWER = "999.00 EUR remains on FAC-2026-0042, due on 2026-09-15."
COMMAND = [sys.executable, "-m", "invoice_cli"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is other people's data, kept outside the project")
    return SHARED / name


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def process(*arguments, stdin=b"", env=None, **options):
    done = subprocess.run(
        [*COMMAND, *arguments], input=stdin, capture_output=True, env=os.environ | (env or {}), timeout=60, **options
    )
    return Ran(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path):
    """An empty folder, no keys, a fixed day, and no way to reach another host."""
    if request.node.get_closest_marker("live"):
        return
    for name in list(os.environ):
        if name.upper().startswith(("OPENAI_", "GEMINI_", "GOOGLE_", "INVOICE_CLI_", "FORCE_COLOR", "COLUMNS")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("INVOICE_CLI_TODAY", TODAY)
    monkeypatch.chdir(tmp_path)
    resolve = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def service(monkeypatch):
    with Service() as running:
        for name, value in (running.environment | {"OPENAI_API_KEY": KEY, "GEMINI_API_KEY": KEY}).items():
            monkeypatch.setenv(name, value)
        running.script(ANSWER)
        yield running
    assert running.rejections == []


@pytest.fixture(params=PROVIDERS)
def provider(request, monkeypatch):
    monkeypatch.setenv("INVOICE_CLI_PROVIDER", request.param)
    return request.param


@pytest.fixture
def pauses(monkeypatch):
    """The waits between retries, noted instead of slept."""
    noted = []
    monkeypatch.setattr(policy, "sleep", noted.append)
    return noted


@pytest.fixture
def invoice(capsys, monkeypatch):
    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return Ran(execute(list(map(str, arguments))), *capsys.readouterr())

    return run


@pytest.fixture
def file(tmp_path):
    def write(content, name=None):
        is_store = isinstance(content, dict | list)
        path = tmp_path / (name or ("invoices.json" if is_store else "invoices.csv"))
        content = json.dumps(content) if is_store else content
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def tool(invoice, file):
    """A tool's result, on the sample or on the given content."""

    def run(words, content=None, *options):
        data = [] if content is None else ["--data", content if isinstance(content, Path) else file(content)]
        ran = invoice("run", *words.split(), "--json", *data, *options)
        assert ran.code in (0, 7), ran.err
        return ran.json

    return run


def pick(rows, names):
    """The named fields of each row, as one line of text a row."""
    return [" ".join(str(row[name]) for name in names.split()) for row in rows]
