"""The entry point of the command line: how the process starts and how it ends.

Imports that take a while are lazy, so that they come after `main` has made ready for Ctrl-C.
"""

import atexit
import gc
import os
import signal
import sys
lazy from typing import NoReturn

from saddlesim.running import interrupts
lazy from saddlesim.cli.commands import app
lazy from saddlesim.cli.streams import prepare_streams
lazy from saddlesim.errors import InputError

_INTERRUPTED = interrupts.exit_status(signal.SIGINT)
_TERMINATED = interrupts.exit_status(signal.SIGTERM)


def main() -> None:
    """Run the command line. Bad input ends with one line and status 2, and a fault of the system with status 1."""
    interrupts.exit_on_signals()
    # Collecting garbage among the libraries' imports, and again at exit, is a fifth of a small run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    prepare_streams()
    try:
        app(prog_name="saddlesim")
    except InputError as error:
        print(f"saddlesim: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        remedy = "Saved results are safe; once this is mended, the same command resumes"
        print(f"saddlesim: {error}. {remedy}", file=sys.stderr)
        sys.exit(1)
    except SystemExit as ending:  # Typer has turned KeyboardInterrupt into this
        if ending.code in (_INTERRUPTED, _TERMINATED):
            _exit_now(int(ending.code))
        raise


def _exit_now(status: int) -> NoReturn:
    """End the process at once. An ordinary exit would wait for any thread that is still compiling."""
    for stream in (sys.stdout, sys.stderr):
        if stream is not None:
            stream.flush()
    os._exit(status)
