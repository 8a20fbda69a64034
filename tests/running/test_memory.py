"""A run under way holds little more than what is kept of it, and how it is held changes no bit."""

import numpy as np
import pandas as pd
import pytest
from support import assert_same_result, assert_same_rows, saddle

import saddlesim as ss
from saddlesim import limits
from saddlesim.running import backlog, trace_buffers
from saddlesim.running.backlog import Backlog


@pytest.fixture
def batches(monkeypatch):
    """Every batch that has gone to a worker."""
    taken = []
    take = Backlog.take

    def take_and_keep(self, workers):
        taken.append(take(self, workers))
        return taken[-1]

    monkeypatch.setattr(Backlog, "take", take_and_keep)
    return taken


def saved_states(folder):
    return pd.concat(map(pd.read_parquet, (folder / "progress").glob("states-*")))


def long_trace(paths, **keys):
    """At d = 2,000, with 200 points."""
    trace = {"scale": "linear", "points": 200, "paths": paths}
    large = {"landscape": ss.Staib(d=2000), "noise": ss.Gaussian(), "stop": None, "runs": 8, "max_steps": 199}
    return saddle(**large | keys, trace=trace)


def test_a_run_without_a_path_never_has_room_for_one(batches, tmp_path):
    long_trace(paths=0, out=tmp_path)
    floats = max((batch.columns.size + batch.traces.size) / len(batch) for batch in batches)
    assert floats < 200 * 2000 / 10
    assert set(saved_states(tmp_path)["trace"].map(len)) == {200 * 3}


def test_few_runs_get_room_for_the_path_of_another(batches, monkeypatch):
    monkeypatch.setattr(backlog, "_MOST_SPARE_FLOATS", 200 * 2000)
    long_trace(paths=1)
    assert max(len(batch) for batch in batches if batch.traces.shape[2] > 2000) <= 2


def test_the_sizes_of_windows_and_batches_change_no_bit(batches, monkeypatch):
    keys = {"max_steps": 1500, "measures": "tail_f", "trace": {"scale": "linear", "points": 100, "paths": 3}}
    roomy = saddle(**keys)
    batches.clear()
    monkeypatch.setattr(trace_buffers, "_FLOATS_IN_A_WINDOW", 1)
    monkeypatch.setattr(trace_buffers, "_SHARE_OF_A_RUN", 0)
    monkeypatch.setattr(backlog, "_FLOATS_IN_A_BATCH", 1)
    monkeypatch.setattr(backlog, "_MOST_SPARE_FLOATS", 0)
    assert_same_result(saddle(**keys), roomy)
    assert len(batches) >= 100 / 4


@pytest.mark.parametrize(("before", "after"), [(0, 3), (1, 3), (3, 1)])
def test_saved_runs_go_on_when_the_number_of_paths_changes(before, after, tmp_path):
    saddle(max_steps=1200, trace={"until": 1000, "paths": before}, out=tmp_path)
    keys = {"max_steps": 1500, "trace": {"until": 1000, "paths": after}}
    assert_same_result(saddle(**keys, out=tmp_path), saddle(**keys))


def full_matrix(**keys):
    return saddle(ss.FullRMSProp(0.001), landscape=ss.Staib(d=24), noise=ss.Gaussian(), stop=None, runs=4, **keys)


@pytest.mark.parametrize(("limit", "kept", "steps_again"), [(10**6, 4, 4 * 10), (1000, 0, 4 * 20)])
def test_large_states_are_kept_only_within_a_limit(limit, kept, steps_again, tmp_path, monkeypatch, steps_computed):
    monkeypatch.setattr(limits, "MAX_LARGE_STATE_NUMBERS", limit)
    full_matrix(max_steps=10, out=tmp_path)
    assert len(saved_states(tmp_path)) == kept
    steps_computed()
    resumed = full_matrix(max_steps=20, out=tmp_path)
    assert steps_computed() == steps_again
    assert_same_rows(resumed.runs, full_matrix(max_steps=20).runs)


def test_small_states_are_always_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LARGE_STATE_NUMBERS", 0)
    saddle(max_steps=10, out=tmp_path)
    assert len(saved_states(tmp_path)) == 32


def test_checkpoints_keep_large_states_whatever_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LARGE_STATE_NUMBERS", 0)
    give_back = Backlog.give_back

    def interrupt(self, batch):
        give_back(self, batch)
        raise KeyboardInterrupt

    monkeypatch.setattr(Backlog, "give_back", interrupt)
    with pytest.raises(KeyboardInterrupt):
        full_matrix(max_steps=10**9, threads=1, out=tmp_path)
    (checkpoint,) = (tmp_path / "progress").glob("checkpoint-*")
    np.testing.assert_array_equal(pd.read_parquet(checkpoint)["steps"] > 0, [True] * 4)
