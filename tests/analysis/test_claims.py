import numpy as np
import pytest
from support import saddle

import saddlesim as ss
from saddlesim.analysis.curves import Answers
from saddlesim.scenario.queries import Query


def verdict(result):
    return result.claims()["verdict"].tolist()


def test_a_wrong_method_fails_a_shipped_claim():
    smaller = {"runs": 256, "trace": False, "figure": []}
    assert verdict(ss.run("saddle", set=smaller)) == ["holds", "holds"]
    assert verdict(ss.run("saddle", set={**smaller, "optimizer.RMSProp, η = 0.001.power": 0}))[0] == "fails"


def test_each_verdict():
    summary = saddle().summary().iloc[0]
    low, median, high = summary[["median_low", "median", "median_high"]]
    claims = [
        {"between": [low, high]},
        {"between": [median, 1e9]},
        {"between": [0, low - 1]},
        {"between": [0, 1], "where": "d == 3"},
    ]
    assert verdict(saddle(claims=[{"text": "", "predicted": 0, **claim} for claim in claims])) == [
        "holds",
        "unclear",
        "fails",
        "not tested",
    ]


def test_a_slope_is_not_claimed_through_a_censored_cell():
    claim = {"text": "", "kind": "slope", "x": "eta", "predicted": -1, "between": [-5, 5]}
    keys = {"sweep": {"eta": [0.01, 0.005, 0.003, 0.001]}, "claims": claim}
    assert verdict(saddle(ss.RMSProp("eta"), **keys)) == ["holds"]
    assert verdict(saddle(ss.RMSProp("eta"), **keys, max_steps=3000)) == ["unclear"]


def test_quick_does_not_test_what_it_cannot_reach():
    claims = ss.run(
        "tau", quick=True, set={"runs": 8, "where": ["tau > 0.025", "optimizer == 'SGD'"], "figure": []}
    ).claims()
    at_small_tau = claims[claims["claim"].str.contains("last decade|smallest τ")]
    assert at_small_tau["verdict"].tolist() == ["not tested"] * 4


def test_the_ridge_of_best_beta():
    changes = {"where": ["landscape == 'd = 1' and optimizer == 'diagonal'", "eta >= 1e-5"]}
    result = ss.run("beta_ridge", set=changes)
    assert result.fit("eta", over="forgetting")["slope"][0] == pytest.approx(1 / 3, abs=0.05)
    (curve,) = Answers(result.tables, Query(x="eta", over="forgetting")).curves(np.arange(len(result.tables.cells)))
    # The interval of each is about 15% either way.
    np.testing.assert_allclose(curve.best[0, ::2], [0.0007, 0.0031, 0.0127], rtol=0.2)


def test_censored_runs_give_only_a_bound():
    ratio = {
        "text": "",
        "predicted": 0,
        "kind": "ratio",
        "where": "optimizer == 'sgd'",
        "against": "optimizer != 'sgd'",
    }
    claims = [ratio | {"between": between} for between in ([1000, np.inf], [1.5, np.inf], [0, 1.2])]
    result = saddle([ss.SGD(0.003), ss.RMSProp(0.003)], max_steps=5000, claims=claims)
    assert verdict(result) == ["unclear", "holds", "fails"]
    speedup = result.compare("rmsprop", "sgd").iloc[0]
    assert speedup["speedup"] == speedup["speedup_high"] == np.inf
    assert 1.5 < speedup["speedup_low"] < 4


def test_divergence_makes_no_claim_hold():
    claims = [{"text": "", "predicted": 0, "y": y, "between": [0.5, np.inf]} for y in ("f < 1", "-f", "f")]
    assert verdict(saddle(ss.SGD(0.5), stop=None, start=3, max_steps=100, claims=claims)) == ["fails"] * 3
