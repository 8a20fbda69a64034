import numpy as np
import pytest
import reference
from support import RoundedDraws, path, saddle

import saddlesim as ss


def measured(landscape, optimizer, measures, steps, **keys):
    row = ss.simulate(landscape, optimizer, measures=measures, runs=1, max_steps=steps, **keys).runs.iloc[0]
    return row, path(landscape, optimizer, steps, **keys)


def test_tail_f_and_the_mean_squared_gradient():
    row, x = measured(ss.Quadratic([1, 2]), ss.SGD(0.1), ["tail_f", "mean_squared_gradient"], 195, noise=ss.Gaussian())
    assert row["tail_f"] == pytest.approx(np.mean(x[175:195] ** 2 @ [0.5, 1]), rel=1e-13)
    assert row["mean_squared_gradient"] == pytest.approx(np.mean(x[:195] ** 2 @ [1, 4]), rel=1e-13)


def test_tail_f_is_null_for_a_run_that_ended_sooner():
    result = saddle(measures="tail_f", max_steps=1800)
    assert 0 < result.runs["tail_f"].isna().sum() < 32
    assert (result.runs["tail_f"].isna() == (result.runs["status"] == "reached")).all()
    assert result.summary()["tail_f_median"].isna().all()  # the other runs alone would mislead


@pytest.mark.parametrize(("method", "d"), [(ss.RMSProp, 2), (ss.FullRMSProp, 2), (ss.FullRMSProp, 5)])
def test_estimation_error(method, d):
    std = np.linspace(1, 0.3, d)
    row, x = measured(
        ss.Quadratic([1] * d),
        method(0.01, beta=0.9, init="exact"),
        "estimation_error",
        100,
        noise=ss.Gaussian(std),
        start=3,
    )
    draws, estimate, errors = RoundedDraws(0, 0, reference.NOISE), np.outer(x[0], x[0]) + np.diag(std**2), []
    for point in x[:-1]:
        g = point + std * draws.normal(d)
        estimate = 0.9 * estimate + 0.1 * np.outer(g, g)
        ours, true = (
            reference.preconditioner(G, method is ss.RMSProp)
            for G in (estimate, np.outer(point, point) + np.diag(std**2))
        )
        errors.append(np.linalg.norm(ours - true, 2))
    assert row["estimation_error"] == pytest.approx(np.sqrt(np.mean(np.square(errors))), rel=1e-10)


def test_regret_its_bound_and_the_decreases():
    method = ss.Adam("0.5 / sqrt(t)", beta1="0.9 * 0.99^(t-1)", beta2=0.99, bias_correction=False)
    row, x = measured(ss.Reddi(), method, ["regret", "regret_bound", "decrease_share", "decrease_total"], 500)
    t = np.arange(1, 501)
    g, eta = np.where(t % 101 == 1, 1010, -10), 0.5 / np.sqrt(t)
    root = np.sqrt([np.sum(0.01 * 0.99 ** (k - t[:k]) * g[:k] ** 2) for k in t])
    falls = -np.diff(root / eta)
    bound = (
        4 * 500**0.5 / (0.5 * 0.1) * root[-1]
        + 4 / (2 * 0.1) * np.sum(0.9 * 0.99 ** (t - 1) * root / eta)
        + 0.5 * np.sqrt(1 + np.log(500)) / (0.1**2 * (1 - 0.9 / 0.99**0.5) * 0.1) * np.linalg.norm(g)
    )
    expected = [g @ (x[:-1, 0] + 1), bound, np.mean(falls > 0), falls[falls > 0].sum()]
    np.testing.assert_allclose(
        row[["regret", "regret_bound", "decrease_share", "decrease_total"]].astype(float), expected, rtol=1e-10
    )


def test_regret_counts_added_noise_as_a_linear_loss():
    row, x = measured(ss.Quadratic([1]), ss.SGD(0.1), "regret", 100, noise=ss.Gaussian(), start=1)
    noise = -np.diff(x[:, 0]) / 0.1 - x[:-1, 0]
    assert row["regret"] == pytest.approx(np.sum(x[:-1, 0] ** 2 / 2 + noise * x[:-1, 0]), rel=1e-10)


def test_a_measure_that_does_not_apply_is_null_or_refused():
    assert saddle(ss.SGD(), measures="estimation_error", max_steps=5).runs["estimation_error"].isna().all()
    with pytest.raises(ss.InputError, match="minimiser"):
        ss.simulate(ss.Formula("x1^2"), ss.SGD(), measures="regret")


def test_the_bound_takes_the_ordinary_eta_and_the_decreases_take_the_large_step():
    def row(**keys):
        method = ss.AMSGrad(0.1, bias_correction=False, **keys)
        measures = ["regret_bound", "decrease_share"]
        return ss.simulate(ss.Reddi(), method, measures=measures, runs=1, max_steps=11).runs.iloc[0]

    plain, large = row(), row(large_step=0.5, large_step_every=2)
    assert large["regret_bound"] == plain["regret_bound"]  # Reddi's gradients do not depend on x
    assert (plain["decrease_share"], large["decrease_share"]) == (0, 0.5)


def test_the_bound_is_null_for_a_subclass_that_takes_other_steps():
    class Slower(ss.Adam):
        eta = 1e-4

    class Uphill(ss.Adam):
        def direction(self, g, here):
            return -super().direction(g, here)

    result = ss.simulate(ss.Reddi(), [Slower(), Uphill(), ss.AdamW()], measures="regret_bound", runs=1, max_steps=5)
    assert result.runs["regret_bound"].isna().tolist() == [False, True, True]
