"""What only a real process shows: pipes, signals, encodings and imports."""

import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from invoice_cli import __version__
from tests.conftest import ANSWER, COMMAND, QUESTION, process
from tests.service import HANG
from tests.service.faults import KEY, fault

INVOICE = shlex.join(COMMAND)
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses a POSIX shell or signals")


def shell(script):
    return subprocess.run(["bash", "-o", "pipefail", "-c", script], capture_output=True, text=True, timeout=60)


def test_version():
    assert process("--version").out.strip() == f"invoice {__version__}"


@pytest.mark.parametrize("arguments", [["--help"], ["tools"], ["dry-run"], ["dry-run", QUESTION], ["run", "aging"]])
def test_no_sdk_is_imported_without_a_model(arguments):
    ran = process(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert ran.code == 0 and "typer" in imported
    assert not imported & {"openai", "google.genai", "pydantic", "httpx2", "mcp", "python_calamine"}


def test_only_the_chosen_sdk_is_imported(service):
    ran = process("ask", "-", "--provider", "gemini", stdin=QUESTION.encode(), env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ran.out.strip() == ANSWER
    assert "google.genai" in ran.err and " openai" not in ran.err


def test_dry_run_feeds_one_result_to_the_next():
    ran = process("dry-run")
    assert (ran.json["invoice"]["total_cents"], ran.json["outstanding"]["outstanding"]) == (149900, "999.00")
    assert "> get_invoice" in ran.err and "> calculate_outstanding" in ran.err


def test_shell_completion():
    words = {"_INVOICE_COMPLETE": "complete_bash", "COMP_WORDS": "invoice run ag", "COMP_CWORD": "2"}
    assert process(env=words).out.split() == ["aging"]


@posix_only
def test_stdin_is_left_to_a_while_loop(service):
    done = shell(f'printf "FAC-2026-0042?\\nFAC-2026-0042!\\n" | while read -r q; do {INVOICE} ask "$q"; done')
    assert done.stdout == f"{ANSWER}\n" * 2


@posix_only
@pytest.mark.parametrize("command", ["run list_invoices --csv", "run list_invoices", "dry-run", "tools"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_no_error(file, monkeypatch, command, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    file({f"N-{n}": {"total_cents": n, "paid_cents": 0, "currency": "EUR"} for n in range(3000)})
    done = shell(f"INVOICE_CLI_DATA=invoices.json {INVOICE} {command} | true")
    assert done.returncode == 0 and "rror" not in done.stderr


@pytest.fixture
def interruptible():
    """A background job ignores SIGINT, and would pass that on to the processes that it starts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@posix_only
@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("command", [["ask", QUESTION], ["ask", "--batch", "-"], ["chat"]])
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_it_and_deletes_what_was_stored(service, command, sent, code):
    service.script([("aging", {})], HANG)
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *command, "--provider", "gemini-interactions"], **pipes) as running:
        running.stdin.write(b"Well?\n")
        running.stdin.close()
        while len(service.turns) < 2 and running.poll() is None:
            time.sleep(0.01)
        running.send_signal(sent)
        assert running.wait(20) == code  # the request itself would hang for 30 s
        assert b"Traceback" not in running.stderr.read()
    assert service.interactions.stored == {}


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_closed_and_full_streams(service, monkeypatch, unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    assert shell(f"{INVOICE} ask '{QUESTION}' 2>&- <&-").stdout == ANSWER + "\n"
    for options in ("--json", "--json --bogus"):
        done = shell(f"{INVOICE} ask '{QUESTION}' {options} > /dev/full")
        assert done.returncode == 1 and "No space left" in done.stderr and "Traceback" not in done.stderr


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("form", ["--csv", "--json", ""])
def test_output_that_is_cut_short_is_an_error(file, form, unbuffered):
    file({f"N-{n}": {"total_cents": n, "paid_cents": 0, "currency": "EUR", "customer": "x" * 40} for n in range(300)})
    command = f"{INVOICE} run list_invoices {form} --data invoices.json"
    done = shell(f"ulimit -f 4; PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED={unbuffered} {command} > out")
    assert done.returncode == 1 and "cannot be written" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["ask -", "ask --batch -", "chat"])
def test_a_full_stderr_does_not_lose_the_answer(service, command, unbuffered):
    done = shell(f"echo '{QUESTION}' | PYTHONUNBUFFERED={unbuffered} {INVOICE} {command} 2> /dev/full")
    assert done.returncode == 0 and ANSWER in done.stdout


def test_a_traceback_needs_debug_and_shows_no_key(service):
    service.script(fault("echoed_key"))
    assert "Traceback" not in process("ask", QUESTION).err
    err = process("ask", QUESTION, env={"INVOICE_CLI_DEBUG": "1"}).err
    assert "Traceback" in err and KEY not in err


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_that_is_not_utf8(service, file, encoding):
    store = file({"A-1": {"total_cents": 100, "paid_cents": 0, "currency": "EUR", "customer": "東京 → Muñoz"}})
    service.script("東京 → Muñoz owes €1.00.")
    env = {"PYTHONIOENCODING": encoding, "INVOICE_CLI_DATA": str(store), "FORCE_COLOR": "1"}
    for arguments in (["ask", "A-1?"], ["run", "aging"]):
        ran = process(*arguments, env=env)
        assert ran.code == 0 and "1.00" in ran.out
    assert process("run", "list_invoices", "--json", env=env).json["invoices"][0]["customer"] == "東京 → Muñoz"
    assert "東京 → Muñoz" in process("run", "list_invoices", "--csv", env=env).out
