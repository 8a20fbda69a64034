"""The entry point of the command line."""

import atexit
import gc
import io
import sys

from saddlesim.cli.commands import app
from saddlesim.errors import InputError


def main() -> None:
    """Run the command line. Bad input ends with one line and status 2, and a fault of the system with status 1."""
    # Collecting garbage among the libraries' imports, and again at exit, is a fifth of a small run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal without Greek letters must not end a run
    try:
        app(prog_name="saddlesim")
    except InputError as error:
        print(f"saddlesim: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        remedy = "Saved results are safe; once this is mended, the same command resumes"
        print(f"saddlesim: {error}. {remedy}", file=sys.stderr)
        sys.exit(1)
