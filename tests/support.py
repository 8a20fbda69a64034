"""What several test modules share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reference import Draws

import saddlesim as ss
from saddlesim.compiler.operations.draws import Normals
from saddlesim.engine.compiled import CompiledFunction

ROOT = Path(__file__).parent.parent
SMALL = """\
title = "Small"
runs = 32
max_steps = 1e5

[sweep]
eta = [0.01, 0.003]

[landscape]
name = "staib"

[noise]
name = "gaussian"
std = [1, 0.1]

[[optimizer]]
name = "rmsprop"
label = "RMSProp"
eta = "eta"
beta = "1 - eta**(2/3)"

[stop]
name = "second_order"
tau = 1e-3
"""


class RoundedDraws(Draws):
    """The reference's stream, with normals rounded as a kernel's are. `test_random.py` holds them to the plain ones."""

    box_muller = staticmethod(Normals(2).from_words)


def saddle(optimizer=None, **keys):
    """The paper's saddle. Tests that need no particular components share this kernel."""
    defaults = {
        "noise": ss.Gaussian([1, 0.1]),
        "stop": ss.SecondOrder(1e-3),
        "runs": 32,
        "max_steps": 10**5,
        "threads": 2,
    }
    return ss.simulate(keys.pop("landscape", ss.Staib()), optimizer or ss.RMSProp(0.003), **{**defaults, **keys})


def path(landscape, optimizer, steps, run=0, **keys):
    """One run's every iterate."""
    trace = {"scale": "linear", "points": steps + 1, "paths": run + 1}
    table = ss.simulate(
        landscape, optimizer, max_steps=steps, trace=trace, **{"runs": run + 1, "threads": 1, **keys}
    ).paths()
    return table[table["run"] == run].filter(regex=r"^x\d+$").to_numpy()


def compiled(function, x, width=4):
    """A function of one row, compiled and applied to every row. It returns a list."""
    x = np.asarray(x, float).reshape(len(x), -1)
    return CompiledFunction(lambda _, row: function(row), [None], x.shape[1], width)(x)


def assert_same_rows(a, b):
    """To the bit."""
    a, b = (table.reset_index(drop=True) for table in (a, b))
    pd.testing.assert_frame_equal(a.drop(columns="x"), b.drop(columns="x"), check_exact=True)
    assert np.concatenate(a["x"].to_list()).tobytes() == np.concatenate(b["x"].to_list()).tobytes()


def assert_same_result(a, b):
    """Rows, traces and contours, to the bit."""
    assert_same_rows(a.runs, b.runs)
    for one, other in ((a.tables.traces, b.tables.traces), (a.tables.contours, b.tables.contours)):
        assert repr(one and one.to_pydict()) == repr(other and other.to_pydict())  # so that NaN equals NaN


def contents(folder):
    """The bytes of every file that is not hidden, by its path inside the folder."""
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".")]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def program(name):
    """The path of a program that pip cannot install. Without it a test is skipped, but in CI it fails."""
    found = shutil.which(name)
    if found is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{name} is not installed")
    return found


def press_ctrl_c(*arguments):
    raise KeyboardInterrupt


def command(*arguments, **options):
    arguments = [sys.executable, "-m", "saddlesim", *map(str, arguments)]
    return subprocess.run(arguments, capture_output=True, encoding="utf-8", timeout=300, check=False, **options)


def script(source, folder, name="script.py", **options):
    (folder / name).write_text(source, encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-B", name],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
        **options,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
