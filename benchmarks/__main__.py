"""Runs the benchmarks. Nothing else should be running."""

import argparse
import os
import subprocess
import sys
from importlib import import_module

# Each thread of the eigh baseline has its own small matrices, which BLAS's threads only slow down.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SUITES = {
    "jax": "against_jax",
    "diagonal": "rmsprop",
    "full": "rmsprop",
    "normals": "normals",
    "components": "components",
    "dimensions": "shapes",
    "runs": "shapes",
    "sweeps": "shapes",
    "threads": "shapes",
    "planning": "planning",
    "extensions": "extensions",
    "adam": "extensions",
    "linalg": "linalg",
    "methods": "methods",
    "mnist": "extensions",
    "startup": "commands",
    "large": "commands",
    "cluster": "commands",
    "data": "data",
    "networks": "networks",
    "scaling": "scaling",
    "leaps": "leaps",
    "coverage": "coverage",
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; all by default")
    suites = parser.parse_args().suites or list(SUITES)
    if unknown := set(suites) - set(SUITES):
        parser.error(f"no suite is called {', '.join(unknown)}")

    if len(suites) > 1:
        # A child's peak memory starts from its parent's, so no suite may follow another in one process.
        for suite in suites:
            subprocess.run([sys.executable, "-m", "benchmarks", suite], check=True)
        sys.exit()

    from saddlesim.lanes.processor import description
    from saddlesim.running.workers import available_cores

    print(f"{description()}, {available_cores()} cores")
    (suite,) = suites
    getattr(import_module(f"benchmarks.{SUITES[suite]}"), suite)()
