"""Random sequences of edits, widenings, narrowings, new labels, kills and reruns, on one folder.

After each run the result equals a fresh run's to the bit, and every row that was ever saved can still be loaded.
"""

import os
import shutil
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from support import assert_same_result, saddle

import saddlesim as ss
from saddlesim.running.journal import Journal

CHOICES = {
    "eps": [1e-8, 1e-3],
    "seed": [0, 1],
    "etas": [[0.01], [0.01, 0.003], [0.003, 0.02], [0.02, 0.01, 0.003]],
    "runs": [3, 8, 13],
    "max_steps": [300, 700, 1500, 10**5],
    "trace": [None, {"runs": 4, "until": 200, "points": 5}, {"runs": 9, "paths": 1, "until": 200, "points": 5}, True],
    "label": ["a", "b"],
    "measure": ["one", "two"],
}


class Killed(BaseException):
    pass


def run(settings, out=None):
    return saddle(
        ss.RMSProp("eta", eps=settings["eps"], label=settings["label"]),
        sweep={"eta": settings["etas"]},
        measures=ss.MeanSquaredGradient(label=settings["measure"]),
        out=out,
        **{key: settings[key] for key in ("seed", "runs", "max_steps", "trace")},
    )


@contextmanager
def killed_at(change, folder, monkeypatch):
    """The process dies at that change to the folder: no later one reaches the disk. Gives whether it did."""
    changes, died = count(), []

    def guarded(operation):
        def unless_dead(path, *arguments, **options):
            if folder in Path(path).parents and next(changes) >= change:
                died.append(path)
                raise Killed
            return operation(path, *arguments, **options)

        return unless_dead

    with monkeypatch.context() as patch, suppress(Killed):
        for name in ("replace", "rename", "unlink"):
            patch.setattr(Path, name, guarded(getattr(Path, name)))
        # Short slices, and a save after each, leave checkpoints of runs that are under way.
        patch.setattr(Journal, "is_due", lambda journal: True)
        patch.setattr("saddlesim.running.workers._SLICE_SECONDS", 1e-4)
        yield died


def rows_in(folder):
    """Every row and trace that can be loaded, without its names."""
    found = set()
    for path in [folder, *folder.glob("earlier/[0-9]*")]:
        if not (path / "cells.parquet").exists():
            continue
        result = ss.load(path)
        seed = result.manifest["scenario"]["seed"]
        if len(result.runs):
            names = ["eta", "optimizer.eps", "run", "status", "steps", "f", *result.tables.measures]
            found |= {(seed, *row) for row in result.runs[names].itertuples(index=False)}
        if result.tables.traces is not None:
            for name in ("f", "x"):
                found |= {tuple(values) for values in result.tables.traces[name].to_pylist() if values}
    return found


def assert_is_fresh(settings, folder):
    fresh = run(settings)
    for result in (run(settings, folder), ss.load(folder)):
        assert_same_result(result, fresh)
    assert not list(folder.rglob(".draft*"))


@pytest.mark.parametrize("seed", range(4 * int(os.environ.get("SADDLESIM_FUZZ", "1"))))
def test_random_histories(seed, tmp_path, monkeypatch):
    random = np.random.default_rng([seed, int(os.environ.get("SADDLESIM_FUZZ_SEED", "0"))])
    settings, ever_saved = {key: values[0] for key, values in CHOICES.items()}, set()
    for _ in range(14):
        for key in random.choice(list(CHOICES), size=random.integers(4)):
            settings[key] = CHOICES[key][random.integers(len(CHOICES[key]))]
        if random.random() < 0.5:
            with killed_at(random.integers(40), tmp_path, monkeypatch):
                run(settings, tmp_path)
        else:
            assert_is_fresh(settings, tmp_path)
        saved = rows_in(tmp_path)
        assert ever_saved <= saved
        ever_saved = saved
    assert_is_fresh(settings, tmp_path)
    assert ever_saved <= rows_in(tmp_path)


def test_a_kill_at_every_moment_of_a_handover(tmp_path, monkeypatch):
    before = {key: values[1] for key, values in CHOICES.items()}
    after = before | {"etas": [0.01], "runs": 3, "label": "a"}
    run(before, tmp_path / "start")
    saved = rows_in(tmp_path / "start")
    for change in count():
        folder = shutil.copytree(tmp_path / "start", tmp_path / str(change))
        with killed_at(change, folder, monkeypatch) as died:
            run(after, folder)
        if not died:
            break
        assert saved <= rows_in(folder)
        assert_is_fresh([before, after][change % 2], folder)
        assert saved <= rows_in(folder)
    assert change > 20
