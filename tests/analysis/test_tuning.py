from functools import cache

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import saddle
from typer.testing import CliRunner

import saddlesim as ss
from saddlesim.analysis import tuning
from saddlesim.cli.commands import app
from saddlesim.present.text_tables import AT_EDGE, claims_text

CLAIM = {"text": "", "predicted": 0, "between": [0, np.inf]}
RATIO = CLAIM | {"kind": "ratio", "where": "optimizer == 'sgd'", "against": "optimizer == 'rmsprop'"}


@cache
def swept():
    """SGD does not use beta. A larger eta always escapes sooner, so the best is the last."""
    methods = [ss.SGD("eta"), ss.RMSProp("eta", beta="beta")]
    sweep = {"eta": [0.003, 0.006, 0.012], "beta": [0.5, 0.9, 0.99]}
    return saddle(methods, sweep=sweep, stop=ss.ValueBelow(-0.005), claims=[RATIO | {"over": ["eta", "beta"]}])


@cache
def bowl():
    """Without noise, f = (1 - eta)^2 / 2 after a step, which is least at eta = 0.9 on this grid."""
    return ss.simulate(
        ss.Quadratic(curvature=[1.0]), ss.SGD("eta"), start=1, max_steps=1, runs=8, sweep={"eta": [1.5, 0.3, 0.9]}
    )


def marks(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_each_series_is_tuned_over_the_variables_that_it_uses():
    summary, best = swept().summary(), swept().best(over=["eta", "beta"])
    expected = summary.loc[summary.groupby("optimizer", sort=False)["median"].idxmin()]
    names = ["eta", "beta", "median"]
    np.testing.assert_array_equal(best[names].to_numpy(float), expected[names].to_numpy(float))
    assert best["edges"][0] == "eta"
    assert len(swept().best(over="eta")) == 4


def test_an_inner_best_value_is_not_marked():
    best = bowl().best(over="eta").iloc[0]
    assert best[["eta", "eta_low", "eta_high", "at_edge"]].tolist() == [0.9, 0.9, 0.9, False]
    assert best["median"] == pytest.approx(0.005)
    assert bowl().best(over="eta", where="eta < 1")["at_edge"].tolist() == [True]


def test_a_tuned_comparison_and_its_claim_divide_the_best_values():
    sgd, rmsprop = swept().best(over=["eta", "beta"])["median"]
    (found,) = swept().compare("rmsprop", "sgd", over=["eta", "beta"]).itertuples()
    assert found.speedup == pytest.approx(sgd / rmsprop)
    assert "eta of sgd" in found.edges
    assert np.isnan(found.baseline_best_beta)
    (finding,) = swept().claims().itertuples()
    assert (finding.measured, finding.low, finding.high) == (found.speedup, found.speedup_low, found.speedup_high)
    assert AT_EDGE in claims_text(swept().claims())["measured"][0]
    assert swept().compare("rmsprop", "sgd", over="beta")["eta"].tolist() == [0.003, 0.006, 0.012]


def test_each_side_may_have_its_own_variable_at_an_equal_level():
    sweep = {"a": [0.1, 0.4], "b": [0.2, 0.8]}
    methods = [ss.SGD("a", label="A"), ss.SGD("b", label="B")]
    result = ss.simulate(ss.Quadratic(curvature=[1.0]), methods, start=1, max_steps=1, runs=8, sweep=sweep)
    keys = {"y": "(1 - x1)^2", "over": ["a", "b"], "equal": "1 - x1"}  # 1 - x1 is the step size
    found = result.compare("A", "B", **keys, at=0.3).iloc[0]
    assert found[["best_a", "baseline_best_b", "speedup"]].tolist() == pytest.approx([0.3, 0.3, 1])
    assert np.isnan(result.compare("A", "B", **keys, at=0.6)["speedup"][0])


def test_the_first_variable_meets_the_level_and_the_others_are_tuned():
    settings = pd.DataFrame({"eta": [1.0, 4, 1, 4, 1, 4], "beta": [1, 1, 2, 2, 3, 3]})
    levels = np.tile([1.0, 4, 1, 4, 5, 9], (5, 1))  # the last beta has the least y, but misses the level
    y = np.tile([8.0, 2, 4, 1, 0.1, 0.1], (5, 1))
    optimum = tuning.at_level(settings, y, "median", "loss", levels, 2)
    assert optimum.setting == pytest.approx({"eta": 2, "beta": 2})
    assert optimum.y.plain[0] == pytest.approx(2)
    assert (optimum.edges, optimum.unmatched) == ([], ["beta = 3"])
    without_last = tuning.at_level(settings[:4], y[:, :4], "median", "loss", levels[:, :4], 2)
    assert (without_last.edges, without_last.unmatched) == (["beta"], [])


def test_settings_that_miss_the_level_and_a_lacking_interval_are_told(tmp_path):
    sweep = {"a": [0.1, 0.2], "b": [1, 2, 4]}
    result = ss.simulate(ss.Quadratic(curvature=[1.0]), ss.SGD("a * b"), start=1, max_steps=1, runs=2, sweep=sweep)
    (best,) = result.best(["a", "b"], "f", equal="1 - x1", at=0.3).itertuples()  # 1 - x1 is the step size
    assert (best.b, best.at_edge, best.unmatched) == (2, False, "b = 1 or 4")
    result.save(tmp_path)
    options = ["--over", "a", "--over", "b", "--equal", "1 - x1", "--at", "0.3"]
    output = " ".join(CliRunner().invoke(app, ["compare", str(tmp_path), "sgd", "sgd", *options]).output.split())
    assert "1 (no interval)" in output and "may be far off" in output and "b = 1 or 4 of sgd" in output


def test_a_fit_says_whether_its_curve_turns():
    assert bowl().fit("eta")["turns"].tolist() == [True]
    assert bowl().fit("eta", where="eta < 1")["turns"].tolist() == [False]
    assert list(swept().fit("eta").columns[[0, 1, -1]]) == ["optimizer", "beta", "turns"]


@pytest.mark.parametrize(
    ("where", "sought", "nearest"),
    [
        ("beta == 0.95", "beta = 0.95", "0.99"),
        ("0.0061 != eta", "eta = 0.0061", "0.006"),
        ("eta > 0 and beta in [0.9, -1]", "beta = -1", "0.5"),
    ],
)
def test_a_value_that_no_cell_has_is_noted_with_the_nearest(caplog, where, sought, nearest):
    result = swept()
    caplog.clear()
    result.best("eta", where=where)
    assert caplog.messages == [f"saddlesim: where: no cell has {sought}; the nearest value is {nearest}"]


def test_a_value_copied_from_a_rounded_table_can_be_mended_from_the_note(caplog):
    result = saddle(ss.RMSProp("eta"), sweep={"eta": [0.01, 0.02 / 3]})
    assert result.compare("rmsprop", "rmsprop", where=f"eta == {result.table()['eta'][1]}").empty
    nearest = caplog.messages[-1].split()[-1]
    caplog.clear()
    assert len(result.compare("rmsprop", "rmsprop", where=f"eta == {nearest}")) == 1 and not caplog.messages


def test_flags_are_tuned_and_have_no_edge():
    methods = [ss.SGD(0.01), ss.RMSProp(0.01, eps=1e-2, eps_inside="inside")]
    best = saddle(methods, sweep={"inside": [True, False]}, stop=ss.ValueBelow(-0.005)).best(over="inside")
    assert best[["inside", "at_edge"]].iloc[1].tolist() == [False, False]


@pytest.mark.parametrize("kind", ["scaling", "slopes", "ridge", "heatmap"])
def test_figures_mark_an_edge(kind):
    ax = swept().plot(Figure().subplots(), kind=kind, x="beta", over="eta", where="optimizer == 'rmsprop'")
    assert AT_EDGE in marks(ax)


def test_the_command_tunes_and_marks(tmp_path):
    swept().save(tmp_path)
    output = CliRunner().invoke(app, ["compare", str(tmp_path), "rmsprop", "sgd", "--over", "eta", "--over", "beta"])
    assert "eta of sgd" in " ".join(output.output.split())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda result: result.compare("rmsprop", "sgd", x="eta"), "cannot use x"),
        (lambda result: result.compare("sgd", "sgd", over="beta"), "none of these cells uses beta"),
        (lambda result: result.best(over="d"), "not swept"),
        (lambda result: result.best(over="f"), "differs between the runs"),
        (lambda result: result.best(over=[]), "must be a variable"),
        (lambda result: result.best(over="etta"), "did you mean 'eta'"),
        (lambda result: result.fit("eta", over="eta"), "fixed by x"),
        (lambda result: result.fit("f", over="eta", equal="f", at=1), "can only order"),
        (lambda result: result.plot(kind="survival", over="eta"), "cannot use over"),
        (lambda result: result.plot(kind="survival", statistic="mean"), "cannot use statistic"),
        (lambda result: result.plot(kind="ridge", x="beta", over="eta", equal="f", at=1), "cannot use equal"),
        (lambda result: result.plot(kind="heatmap", x="d", over=["eta", "beta"]), "takes one variable"),
        (lambda result: result.plot(x="eta", slope_label="steep"), "needs slope"),
        (lambda result: saddle(claims=[CLAIM | {"against": "d == 2"}]), "cannot use against"),
    ],
)
def test_a_key_that_would_be_ignored_is_refused(call, message):
    with pytest.raises(ss.InputError, match=message):
        call(swept())


def test_methods_that_share_a_value_of_x_stay_apart():
    methods = [ss.SGD("eta", label=label) for label in "abc"]
    result = ss.simulate(ss.Staib(), methods, start=0.1, sweep={"eta": [0.1, 0.2]}, runs=1, max_steps=10)
    ax = result.plot(x="d if optimizer == 'c' else 1", y="f", over="eta")
    legend = ax.get_legend() or ax.figure.legends[0]
    assert {"a", "b", "c"} <= {text.get_text() for text in legend.get_texts()}
