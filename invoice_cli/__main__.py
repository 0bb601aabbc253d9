"""The process: start quickly, turn every failure into its exit code, leave quickly."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn


def main() -> NoReturn:
    # Importing an SDK and loading a ledger make many objects and no garbage.
    gc.disable()
    try:
        from invoice_cli.cli import execute

        code = execute(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)  # freeing those objects one by one would take longer than the answer


if __name__ == "__main__":
    main()
