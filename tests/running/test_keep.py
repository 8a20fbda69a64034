"""`trace.keep`: what it records, and how that is read, saved and reused."""

import numpy as np
import pytest
from support import assert_same_result, saddle

import saddlesim as ss
from saddlesim.engine.group import Group

KEEP = ["lambda_min", "x", "optimizer.v", "sum(x[i]^2)"]


def traced(keep=KEEP, optimizer=None, max_steps=40, **keys):
    trace = {"scale": "linear", "points": 41, "until": 40, "paths": 1, "keep": keep}
    return saddle(optimizer, trace=trace, max_steps=max_steps, **{"runs": 5, **keys})


@pytest.fixture(scope="module")
def result():
    return traced(optimizer=[ss.RMSProp(0.003, eps=0), ss.SGD(0.003)], stop=ss.Distance(0.15))


def column(result, name, row):
    return np.reshape(result.tables.traces[name][row].as_py(), (41, -1))


def test_each_kept_value_follows_from_the_path(result):
    assert (result.runs["steps"] < 40).any()  # a run that has stopped keeps its last values
    for run in range(5):
        x, v = column(result, "x", run), column(result, "optimizer.v", run)
        np.testing.assert_allclose(column(result, "sum(x[i]^2)", run)[:, 0], (x**2).sum(axis=1))
        np.testing.assert_allclose(column(result, "lambda_min", run)[:, 0], -0.1 + 90 * x[:, 1] ** 8)
        squares = (np.diff(x, axis=0) / 0.003) ** 2 * v[1:]
        steps = result.runs["steps"][run]
        np.testing.assert_allclose(v[1 : steps + 1], (0.99 * v[:-1] + 0.01 * squares)[:steps])
        assert (v[steps:] == v[steps]).all()


def test_bands_take_vectors_their_entries_and_formulas(result):
    v = np.array([column(result, "optimizer.v", run) for run in range(5)])
    whole = result.bands("optimizer.v", 0.5)
    np.testing.assert_allclose(
        whole.query("optimizer == 'rmsprop' and i == 2")["median"], np.median(v[:, :, 1], axis=0)
    )
    assert whole.query("optimizer == 'sgd'")["median"].isna().all()
    x = np.array([column(result, "x", run) for run in range(5)])
    found = result.bands("sqrt(optimizer.v[1]) + x2 * optimizer.eta", 0.5)
    np.testing.assert_allclose(found["median"][:41], np.median(np.sqrt(v[:, :, 0]) + x[:, :, 1] * 0.003, axis=0))
    assert "i" not in found
    with pytest.raises(ss.InputError, match="no entry 3"):
        result.bands("x3")


def test_a_figure_draws_each_entry(result):
    ax = result.plot(kind="trace", y="optimizer.v", where="optimizer == 'rmsprop'")
    medians = result.bands("optimizer.v[2]", 0.5)["median"][:41]
    np.testing.assert_allclose(ax.lines[1].get_ydata(), medians)


def test_a_folder_traces_again_for_another_keep_and_goes_on_under_the_same(tmp_path):
    traced(["x1"], out=tmp_path)
    assert_same_result(traced(out=tmp_path), traced())
    assert "x1" in ss.load(tmp_path / "earlier" / "1").tables.traces.column_names
    assert_same_result(traced(KEEP[::-1], runs=7, out=tmp_path), traced(runs=7))
    assert not (tmp_path / "earlier" / "2").exists()
    assert_same_result(traced(max_steps=60, runs=7, out=tmp_path), traced(max_steps=60, runs=7))


def counting(up, down):
    class Counting(ss.Optimizer):
        def initial_state(self, here):
            return {up: 0.0, down: 0.0}

        def direction(self, g, here):
            setattr(self, up, getattr(self, up) + 1)
            setattr(self, down, getattr(self, down) - 1)
            return g

    return Counting(0.01)


def test_a_folder_traces_again_if_a_name_stands_for_another_entry(tmp_path, notes):
    for names, last in (("ab", 40), ("ba", -40)):
        result = traced("optimizer.a", counting(*names), stop=None, out=tmp_path)
        assert column(result, "optimizer.a", 0)[-1] == last
    assert column(ss.load(tmp_path / "earlier" / "1"), "optimizer.a", 0)[-1] == 40
    assert "trace.keep" in notes()[-1]


def test_a_folder_traces_again_for_a_curvature_that_the_rows_leave_out(tmp_path, monkeypatch):
    monkeypatch.setattr(Group, "reports_curvature", False)  # as on large data

    class Bowl(ss.Landscape):
        bend: float = 1.0

        def value(self, x):
            return x @ x

        def hessian_at(self, x):
            return self.bend * scale * np.eye(2)

    for bend, scale in ((1.0, 1), (2.0, 1), (2.0, 3)):
        result = traced("lambda_min", landscape=Bowl(bend=bend), stop=None, out=tmp_path)
        assert (column(result, "lambda_min", 0) == bend * scale).all()


def test_a_leap_keeps_what_follows_from_x():
    keys = {"optimizer": ss.SGD(1e-6), "leap": 0.01, "max_steps": 1e8, "runs": 3, "stop": None}
    result = saddle(trace={"keep": ["x", "lambda_min"], "points": 20}, **keys)
    expected = result.bands("min(1 + 90 * x1^8, -0.1 + 90 * x2^8)")
    np.testing.assert_allclose(result.bands("lambda_min")["median"], expected["median"])


@pytest.mark.parametrize(
    ("keep", "keys", "message"),
    [
        ("optimizer.m", {}, "no cell has the state optimizer.m; they have optimizer.v"),
        ("lamda_min", {}, 'must be "lambda_min"'),
        ("x1 * t", {}, "in x and d alone"),
        ("x3", {}, "x3 does not exist"),
        ("lambda_min", {"landscape": ss.Staib(d=300), "noise": ss.Gaussian()}, "256"),
        ("optimizer.v", {"landscape": ss.Staib(d=2000), "noise": ss.Gaussian(), "runs": 1000}, "it would hold 82,"),
        ("optimizer.v", {"leap": 0.01, "optimizer": ss.RMSProp(1e-6, beta=0.9999)}, "set leap = 0"),
    ],
)
def test_what_cannot_be_kept_is_refused(keep, keys, message):
    with pytest.raises(ss.InputError, match=f"trace: .*{message}"):
        traced(keep, **keys)
