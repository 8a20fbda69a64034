"""Real processes, stopped in the middle, and then run again."""

import resource
import signal
import subprocess
import sys
import time

import numpy as np
import pyarrow.parquet as pq
import pytest
from support import SMALL, assert_same_rows, command

import saddlesim as ss

# Runs of very different lengths, with a burn-in and a trace, which take some seconds in all.
LONG = (
    SMALL.replace("[0.01, 0.003]", "[0.01, 1e-5, SMALLEST]")
    .replace("1e5", "1e12\ntrace = { runs = 3 }")
    .replace("beta =", "burn_in = 100\nbeta =")
    .replace("runs = 32", "runs = 64")
)


def undisturbed(folder, smallest):
    path = folder / "long.toml"
    path.write_text(LONG.replace("SMALLEST", smallest))
    return path, ss.run(path)


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """Long enough to outlast two interruptions on a processor that is several times faster."""
    return undisturbed(tmp_path_factory.mktemp("long"), "3e-7")


@pytest.fixture(scope="module")
def shorter(tmp_path_factory):
    return undisturbed(tmp_path_factory.mktemp("shorter"), "1e-6")


def stop_midway(scenario, out, how, delay):
    """The delay counts from this process's first checkpoint."""
    earlier = set(out.glob("progress/checkpoint-*"))
    arguments = [sys.executable, "-m", "saddlesim", "run", scenario, "--out", out, "--threads", "1"]
    with subprocess.Popen(
        arguments,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as child:
        while child.poll() is None and not set(out.glob("progress/checkpoint-*")) - earlier:
            time.sleep(0.01)
        time.sleep(delay)
        child.send_signal(how)
        return child.wait(60), child.stderr.read()


def assert_finishes_alike(scenario, out, expected):
    result = ss.run(scenario, out)
    assert_same_rows(result.runs, expected.runs)
    assert result.tables.traces == expected.tables.traces
    assert not list(out.glob("progress/*"))
    assert not list(out.glob(".draft*"))


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_signal_at_random_moments(how, status, long, tmp_path, steps_computed):
    scenario, expected = long
    for delay in np.random.default_rng(how).uniform(0, 0.3, 2):
        code, errors = stop_midway(scenario, tmp_path, how, delay)
        assert code == status
        assert "Traceback" not in errors
        partial = ss.load(tmp_path)
        assert 0 < len(partial.runs) < len(expected.runs)
        assert np.isnan(partial.summary()["median"].iloc[-1])  # the slowest cell
        assert "still lack runs" in repr(partial)
    assert pq.read_table(max(tmp_path.glob("progress/checkpoint-*"))).num_rows > 0
    assert_finishes_alike(scenario, tmp_path, expected)
    # The unfinished runs went on from their checkpoints.
    from_their_starts = expected.runs["steps"].sum() - partial.runs["steps"].sum()
    assert 0 < steps_computed() < from_their_starts


@pytest.mark.parametrize("largest_file", [100, 12_000, 22_000])
def test_a_write_that_fails(largest_file, shorter, tmp_path):
    scenario, expected = shorter
    done = command(
        "run",
        scenario,
        "--out",
        tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file)),
    )
    assert done.returncode == 1
    assert "same command resumes" in done.stderr
    assert "Traceback" not in done.stderr
    assert_finishes_alike(scenario, tmp_path, expected)
