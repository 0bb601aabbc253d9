"""The process: start quickly, turn every failure into its exit code, leave quickly."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from invoice_cli.errors import Failure, Interrupted


def main() -> NoReturn:
    # Importing an SDK and loading a ledger make many objects and no garbage.
    gc.disable()
    _unwind_on_signals()
    code = _run()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)  # freeing those objects one by one would take longer than the answer


def _unwind_on_signals() -> None:
    """As Ctrl-C does, so that what a provider has stored is deleted. One that is ignored, as under nohup, stays so."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def _run() -> int:
    try:
        from invoice_cli.cli.app import execute

        return execute(sys.argv[1:])
    except KeyboardInterrupt:
        return Interrupted.exit_code
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except Failure as failure:  # stdout failed while another failure was being reported
        from invoice_cli.render import terminal

        terminal.fail(failure)
        return failure.exit_code


if __name__ == "__main__":
    main()
