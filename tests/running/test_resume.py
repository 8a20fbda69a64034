import pandas as pd
import pytest
from support import assert_same_rows, press_ctrl_c, saddle

import saddlesim as ss
from saddlesim.running.journal import Journal


@pytest.mark.parametrize(
    "change",
    [
        {"runs": 50},
        {"sweep": {"eta": [0.02, 0.01, 0.003]}},
        {"max_steps": 3000},
        {"title": "New", "figures": {"kind": "survival"}},
        {"optimizer": [ss.SGD("eta * C"), ss.RMSProp("eta")], "sweep": {"eta": [0.01, 0.003], "C": [1, 2]}},
    ],
    ids=str,
)
def test_widening_computes_only_what_is_new(change, tmp_path, steps_computed):
    keys = {"optimizer": ss.RMSProp("eta"), "sweep": {"eta": [0.01, 0.003]}, "max_steps": 1500}
    first = saddle(**keys, out=tmp_path).runs
    assert steps_computed() == first["steps"].sum()
    assert set(first["status"]) == {"reached", "censored"}
    second = saddle(**keys | change, out=tmp_path).runs
    assert steps_computed() == second["steps"].sum() - first["steps"].sum()
    assert_same_rows(second, saddle(**keys | change).runs)
    assert_same_rows(ss.load(tmp_path).runs, second)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"measures": "tail_f"}, {"measures": "tail_f", "max_steps": 2500}),
        ({}, {"trace": {"runs": 5}}),
        ({"trace": {"runs": 5}}, {"trace": {"runs": 9, "paths": 6}, "max_steps": 2500}),
        ({"trace": {"until": 1000}}, {"trace": {"until": 1000}, "max_steps": 2500}),
    ],
    ids=str,
)
def test_what_depends_on_the_budget_or_the_trace_is_computed_again(before, after, tmp_path):
    saddle(**{"max_steps": 1500, **before}, out=tmp_path)
    resumed = saddle(**{"max_steps": 1500, **after}, out=tmp_path)
    fresh = saddle(**{"max_steps": 1500, **after})
    assert_same_rows(resumed.runs, fresh.runs)
    assert resumed.tables.traces == fresh.tables.traces


def test_a_run_that_is_no_longer_traced_goes_on_from_its_state(tmp_path, steps_computed):
    first = saddle(max_steps=1500, trace=True, out=tmp_path).runs
    steps_computed()
    second = saddle(max_steps=2500, out=tmp_path).runs
    assert steps_computed() == second["steps"].sum() - first["steps"].sum()
    assert_same_rows(second, saddle(max_steps=2500).runs)


def test_progress_holds_only_live_states(tmp_path):
    for max_steps in (100, 200, 400, 1500, 1500):
        runs = saddle(max_steps=max_steps, out=tmp_path).runs
        states = pd.concat(map(pd.read_parquet, (tmp_path / "progress").iterdir()))
        assert sorted(states["run"]) == runs["run"][runs["steps"] == max_steps].tolist()
    saddle(out=tmp_path)
    assert not list((tmp_path / "progress").iterdir())


def test_an_interrupted_widening_loses_nothing(tmp_path, monkeypatch, steps_computed):
    keys = {"stop": None, "out": tmp_path, "max_steps": 1000}
    first = saddle(**keys).runs
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Journal, "note", press_ctrl_c)
        saddle(**keys | {"max_steps": 1e12})
    assert not (tmp_path / "runs.parquet").exists() and not (tmp_path / "summary.csv").exists()
    ss.load(tmp_path).save(tmp_path)
    assert list(tmp_path.glob("progress/checkpoint-*"))
    steps_computed()
    assert_same_rows(saddle(**keys).runs, first)
    assert steps_computed() == 0
