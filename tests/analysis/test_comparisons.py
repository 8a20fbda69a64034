import numpy as np
import pytest
from support import saddle

import saddlesim as ss


def test_no_slope_is_fitted_through_censored_or_instant_cells():
    result = saddle(stop=ss.SecondOrder("tau"), sweep={"tau": [0.1, 0.05, 5e-3, 2e-3, 1e-12]}, max_steps=20_000)
    medians = result.summary()["median"]
    assert medians[[0, 1, 4]].tolist() == [0, 0, np.inf]
    fit = result.fit().iloc[0]
    assert (fit["points"], fit["left_out"]) == (2, 3)
    assert fit["slope"] == pytest.approx(np.log(medians[3] / medians[2]) / np.log(2 / 5))
    assert np.isnan(result.fit(where="tau > 0.01")["slope"][0])


def test_a_paired_comparison():
    result = saddle([ss.SGD("eta"), ss.RMSProp("eta", beta="beta")], sweep={"eta": [0.01, 0.003], "beta": [0.9, 0.99]})
    found = result.compare("rmsprop", "sgd")
    medians = result.summary()["median"].to_numpy()
    assert found[["eta", "beta"]].to_numpy().tolist() == [[0.01, 0.9], [0.01, 0.99], [0.003, 0.9], [0.003, 0.99]]
    np.testing.assert_allclose(found["speedup"], medians[[0, 0, 1, 1]] / medians[2:])
    assert (found["speedup_low"] < found["speedup"]).all()
    assert (found["speedup"] < found["speedup_high"]).all()
    assert result.compare("sgd", "sgd")[["speedup_low", "speedup_high"]].eq(1).all(axis=None)


def test_ahead_is_the_share_of_paired_runs_that_arrive_sooner():
    result = saddle([ss.RMSProp(0.003, label="a"), ss.RMSProp(0.0031, beta=0.9, label="b")])
    steps = result.runs.pivot(index="run", columns="optimizer", values="steps")
    share = (steps["a"] < steps["b"]).mean()
    assert share not in (0, 0.5, 1)  # otherwise a swap, or runs paired wrongly, would not show
    assert result.compare("a", "b")["ahead"].tolist() == [share]
