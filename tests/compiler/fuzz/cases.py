"""Which seeds to try, and how a generated case is loaded and reported."""

import importlib.util
import math
import os
from contextlib import contextmanager


def seeds(usual_count):
    first = int(os.environ.get("SADDLESIM_FUZZ_SEED", "0"))
    multiplier = float(os.environ.get("SADDLESIM_FUZZ", "1"))
    return range(first, first + math.ceil(usual_count * multiplier))


def imported(source, path):
    """The source as a module in a real file, so that messages can point to its lines."""
    path.write_text(source, encoding="utf-8")
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def replay(seed, source):
    """What a failure prints."""
    return f"\nTo replay this case, set SADDLESIM_FUZZ_SEED={seed}. Its source is\n\n{source}"


@contextmanager
def reported(seed, source):
    """Add the seed and the source to whatever is raised."""
    try:
        yield
    except Exception as error:
        error.add_note(replay(seed, source))
        raise
