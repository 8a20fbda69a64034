import numpy as np
import pytest
from support import assert_same_rows, saddle

import saddlesim as ss
from saddlesim.running.journal import Journal


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != ".lock"}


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


def with_data(value):
    return {"landscape": ss.SoftmaxRegression(([[1], [value]], [0, 1])), "noise": [], "stop": None, "max_steps": 2}


def mine(factor):
    class Mine(ss.Optimizer):
        def direction(self, g, here):
            return factor * g

    return Mine(0.01)


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ({}, {"optimizer": ss.RMSProp(0.003, eps=1e-6)}, "optimizer.eps was 1e-08 and is now 1e-06"),
        ({}, {"seed": 1}, "seed was 0 and is now 1"),
        ({}, {"noise": ss.Gaussian([1, 0.2])}, r"noise.std was \[1.0, 0.1\]"),
        ({}, {"runs": 8}, "runs was 32 and is now only 8"),
        ({}, {"max_steps": 10}, "max_steps was 100,000"),
        ({}, {"optimizer": ss.SGD()}, "no such cell"),
        ({}, {"start": [0, 1e-3]}, "start was"),
        ({"optimizer": mine(1)}, {"optimizer": mine(2)}, r"code or the data of a component \(.*Mine"),
        ({"optimizer": mine(np.array([1, 2]))}, {"optimizer": mine(np.array([1, 3]))}, "code or the data"),
        (with_data(2), with_data(3), "landscape.data was"),
    ],
    ids=str,
)
def test_a_change_that_would_make_rows_wrong_is_refused(before, after, message, tmp_path):
    saddle(**before, out=tmp_path)
    saved = contents(tmp_path)
    with pytest.raises(ss.InputError, match=message):
        saddle(**after, out=tmp_path)
    with pytest.raises(ss.InputError, match=message):
        saddle(**after).save(tmp_path)
    assert contents(tmp_path) == saved


def press_ctrl_c(journal, done):
    raise KeyboardInterrupt


def test_an_interrupted_widening_keeps_the_old_rows_and_their_definition(tmp_path, monkeypatch):
    keys = {"stop": None, "out": tmp_path, "max_steps": 1000}
    first = saddle(**keys).runs
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Journal, "note", press_ctrl_c)
        saddle(**keys | {"max_steps": 1e12})
    with pytest.raises(ss.InputError, match=r"optimizer\.eta was"):
        saddle(ss.RMSProp(0.1), **keys)
    with pytest.raises(ss.InputError, match="this result is unfinished"):
        ss.load(tmp_path).save(tmp_path)
    assert_same_rows(saddle(**keys).runs, first)


def test_an_edit_to_a_measures_result_is_refused(tmp_path):
    class Mine(ss.MeanSquaredGradient):
        def result(self, steps):
            return self.total

    saddle(measures=Mine(), out=tmp_path)
    saddle(measures=Mine(), out=tmp_path)  # unedited, it is accepted
    Mine.result = lambda self, steps: self.total / steps
    with pytest.raises(ss.InputError, match="code or the data"):
        saddle(measures=Mine(), out=tmp_path)
