"""How the time and the memory of a whole command grow with the job."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import saddlesim as ss
from benchmarks.commands import _command, _run

_SCENARIO = """
runs = {runs}
max_steps = {max_steps}
{more}
landscape = {{ name = "staib", d = {d} }}
optimizer = {{ name = "{method}", eta = {eta} }}
"""
_NOISE = 'noise.name = "gaussian"'
_MOST_TIME = 12  # for ten times the job
_MOST_MEMORY = 10


def _scenario(runs: int, max_steps: int, *more: str, d: int | str = 2, method: str = "rmsprop", cells: int = 1) -> str:
    """The text of a scenario file, with some `more` lines."""
    eta = "0.001"
    if cells > 1:
        eta = '"eta"'
        more += (f"sweep.eta = {{ from = 0.001, to = 0.01, points = {cells} }}",)
    return _SCENARIO.format(runs=runs, max_steps=max_steps, d=d, method=method, eta=eta, more="\n".join(more))


def _written(folder: Path, scenario: str) -> Path:
    path = folder / "scenario.toml"
    path.write_text(scenario)
    return path


def _trace(points: int, paths: int) -> str:
    return f'trace = {{ points = {points}, paths = {paths}, scale = "linear" }}'


def _ten_times(folder: Path) -> None:
    jobs: dict[str, Callable[[int], str]] = {
        "runs": lambda k: _scenario(100_000 * k, 2000, _NOISE),
        "cells": lambda k: _scenario(32, 3000, _NOISE, cells=2000 * k),
        "d": lambda k: _scenario(128, 1000, _NOISE, d=4000 * k),
        "trace": lambda k: _scenario(1024, 1000 * k, _NOISE, _trace(points=1000 * k, paths=4), d=100),
    }
    for direction, job in jobs.items():
        _run(_written(folder, job(1)), "max_steps=1")  # to compile
        (seconds, memory), (more_seconds, more_memory) = (_run(_written(folder, job(k))) for k in (1, 10))
        print(
            f"ten times the {direction}: {more_seconds / seconds:.1f}x the time (target {_MOST_TIME}), "
            f"{more_memory / memory:.1f}x the memory (target {_MOST_MEMORY}); "
            f"{seconds:.1f} s and {memory:.0f} MB, then {more_seconds:.1f} s and {more_memory:.0f} MB",
            flush=True,
        )


def _show(name: str, seconds: float, memory: float) -> None:
    print(f"{name}: {seconds:.1f} s, {memory:.0f} MB (target 1,000)", flush=True)


def _large_inside(folder: Path) -> None:
    """Jobs whose runs or cells are far larger than what is kept of them."""
    trace = _scenario(32, 200, _NOISE, _trace(points=100, paths=1), d=100_000)
    _show("a trace of 32 runs at d = 100,000, with one path", *_run(_written(folder, trace)))

    # At the saddle and without noise, the matrices stay zero. Their eigenvectors would take all the time otherwise.
    full = _written(folder, _scenario(1, 1, "start = 0", d=256, method="full_rmsprop", cells=2000))
    _show("2,000 full-matrix cells at d = 256", *_run(full))
    _show("the same under a larger max_steps", *_command("run", full, "--out", folder / "out", "--set=max_steps=2"))

    rotations = _scenario(4, 10, 'rotate = "random"', f"sweep.n = {list(range(237, 257))}", d='"n"', cells=100)
    _show("2,000 cells with random rotations, at each d from 237 to 256", *_run(_written(folder, rotations)))


def _refusals(folder: Path) -> None:
    angles = ['rotate = "angle"', "sweep.angle = { from = 1, to = 89, points = 50000 }"]
    jobs = {
        "100,000 cells of 1,024 runs": _scenario(1024, 10, cells=100_000),
        "10,000 traced cells at d = 10,000": _scenario(1, 1000, "trace = true", d=10_000, cells=10_000),
        "50,000 angles at d = 256": _scenario(1, 10, *angles, d=256),
    }
    run = ss.run  # the first use imports it
    for name, scenario in jobs.items():
        began = time.perf_counter()
        try:
            run(_written(folder, scenario))
        except ss.InputError:
            print(f"{name}: refused in {time.perf_counter() - began:.2f} s (target 1)")
        else:
            raise RuntimeError(f"{name} were not refused")


def scaling() -> None:
    """Ten times a job in each direction, jobs that are large inside, and refusals."""
    with TemporaryDirectory() as name:
        _ten_times(Path(name))
        _large_inside(Path(name))
        # A child's peak memory starts from its parent's, so this process does its own work last.
        _refusals(Path(name))
