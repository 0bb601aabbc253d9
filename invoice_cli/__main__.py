"""The process: start quickly, turn every failure into its exit code, leave quickly."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn


def main() -> NoReturn:
    # Importing an SDK and loading a ledger make many objects and no garbage.
    gc.disable()
    # These unwind as Ctrl-C does, so that what a provider has stored is deleted.
    for number in filter(None, (signal.SIGTERM, getattr(signal, "SIGHUP", None))):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        from invoice_cli.cli.app import execute

        code = execute(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    except SystemExit as leaving:
        code = int(leaving.code or 0)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)  # freeing those objects one by one would take longer than the answer


if __name__ == "__main__":
    main()
