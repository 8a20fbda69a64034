import numpy as np
import pytest
from scipy import integrate
from support import saddle

import saddlesim as ss
from saddlesim import theory

NOISE = ss.Gaussian([1, 0.1])


def diagnosis(landscape, optimizer, **keys):
    (found,) = ss.explain(landscape, optimizer, **{"noise": NOISE, **keys}).values()
    return found


def test_the_exit_law():
    assert theory.exit_time(1e-3, 1e-3, 0.2) == pytest.approx(2820, abs=1)
    steps = ss.simulate(ss.Quadratic([-1]), ss.SGD(1e-3), noise=ss.Gaussian(), stop=ss.Distance(0.2), runs=16_384).runs[
        "steps"
    ]
    assert abs(steps.mean() - 2820) < 3 * steps.sem()
    far = ss.simulate(ss.Quadratic([-1]), ss.SGD(1e-3), noise=ss.Gaussian(), stop=ss.Distance(5), runs=16_384).runs[
        "steps"
    ]
    assert far.var() == pytest.approx(np.pi**2 / 8 * 1e6, rel=0.06)  # three standard errors


@pytest.mark.parametrize(
    ("optimizer", "escape", "second_order", "settled"),
    [
        (ss.SGD(0.01), 3100, 4950, 2.5e-3),
        (ss.SGD(0.001), 42_000, 53_000, 2.6e-4),
        (ss.RMSProp(0.001, init="exact"), 3100, 5260, 2.8e-4),
        (ss.RMSProp(0.001), 2700, 4840, 2.8e-4),
    ],
)
def test_the_papers_saddle(optimizer, escape, second_order, settled):
    summary = saddle(optimizer, milestones=ss.ValueBelow(-0.005), runs=4096, max_steps=10**6).summary().iloc[0]
    assert summary["steps_value_below_median"] == pytest.approx(escape, rel=0.05)
    assert summary["median"] == pytest.approx(second_order, rel=0.05)
    summary = saddle(optimizer, stop=None, measures="tail_f", runs=512, max_steps=300_000).summary().iloc[0]
    assert summary["tail_f_mean"] - summary["f_star"] == pytest.approx(settled, rel=0.06)


def test_turning_the_saddle_defeats_only_the_diagonal():
    methods = [ss.SGD(0.001), ss.RMSProp(0.001, init="exact"), ss.FullRMSProp(0.001, init="exact")]
    summary = saddle(methods, rotate=45, stop=ss.ValueBelow(-0.005), runs=2048, max_steps=10**6).summary()
    np.testing.assert_allclose(summary["median"], [41_600, 29_000, 3160], rtol=0.05)


def test_a_large_eps_slows_the_escape():
    keys = {"stop": ss.ValueBelow(-0.005), "sweep": {"eps": [1e-8, 0.01, 0.1, 1]}, "runs": 2048, "max_steps": 10**6}
    np.testing.assert_allclose(
        saddle(ss.RMSProp(0.001, eps="eps", init="exact"), **keys).summary()["median"],
        [3130, 3490, 6910, 46_500],
        rtol=0.05,
    )


@pytest.mark.parametrize(
    ("eps", "inside", "floor"), [(1e-8, False, 1.24995e-7), (1e-4, False, 8e-8), (1e-7, True, 7.5e-8)]
)
def test_a_small_eps_leaves_a_floor(eps, inside, floor):
    assert theory.oscillation_floor([1], 1e-3, eps, inside) == pytest.approx(floor)
    rows = ss.simulate(
        ss.Quadratic([1]),
        ss.RMSProp(1e-3, eps=eps, eps_inside=inside),
        start=0.01,
        measures="tail_f",
        runs=1,
        max_steps=1e5,
    ).runs
    assert rows["tail_f"][0] == pytest.approx(floor, rel=0.02)


def test_the_passage_time_is_the_exit_law_on_a_quadratic():
    found = diagnosis(
        ss.Quadratic([1, -0.1]),
        ss.SGD(1e-3, preconditioner=[1, 10]),
        stop=ss.Distance(0.2, direction=[0, 1]),
        rotate=None,
    )
    assert found.predictions["steps"].steps == pytest.approx(theory.exit_time(1e-3, 1e-3, 0.2), rel=2e-3)


def test_the_passage_time_is_the_crossing_time_of_a_long_valley():
    tau, eta = 1e-3, 1e-3**2.5
    crossings = [np.log(3), integrate.quad(lambda s: np.sqrt(0.01 + s**2) / s, tau, 3 * tau)[0]]
    for method, crossing in zip([ss.SGD(eta), ss.IdealRMSProp(eta)], crossings, strict=True):
        found = diagnosis(ss.LongValley(tau), method, stop=ss.SecondOrder(tau))
        assert found.predictions["steps"].steps == pytest.approx(crossing / (3 * eta * tau**2), rel=0.005)


def test_gamma_nu_and_the_suggestions():
    sgd, turned, full = (
        diagnosis(ss.Staib(), method, rotate=45) for method in (ss.SGD(), ss.RMSProp(1e-3), ss.FullRMSProp(1e-3))
    )
    np.testing.assert_allclose([*sgd.hessian, *sgd.noise, sgd.gamma, sgd.nu], [-0.1, 1, 0.1, 1, 1.01, 0.01])
    np.testing.assert_allclose([turned.gamma, turned.nu, full.gamma, full.nu], [2, 0.01 / 0.505, 2, 1], rtol=1e-6)
    np.testing.assert_allclose([*full.preconditioner, full.beta, *full.eps_window], [1, 10, 0.99, 5e-4, 0.1], rtol=1e-6)


@pytest.mark.parametrize(
    ("optimizer", "keys", "reason"),
    [
        (ss.SGD("0.01 / sqrt(t)"), {}, "changes with t"),
        (ss.AdaGrad(), {}, "no fixed preconditioner"),
        (ss.SGD(0.01), {}, "jitter"),
        (ss.SGD(), {"start": [0.1, 0]}, "not a critical point"),
        (ss.SGD(), {"noise": ss.Gaussian([1, 0])}, "no noise acts"),
        (ss.RMSProp(1e-3, beta=0.9999), {}, "too rough or too slow"),
        (ss.SGD(), {"noise": ss.StudentT(2)}, "df > 2"),
        (ss.SGD(), {"stop": ss.ValueBelow(-1)}, "follows only a straight line"),
        (ss.SGD(large_step=0.1, large_step_every=10), {}, "large steps"),
    ],
)
def test_a_prediction_is_withheld_where_its_assumptions_fail(optimizer, keys, reason):
    prediction = diagnosis(ss.Staib(), optimizer, **{"stop": ss.ValueBelow(-0.005), **keys}).predictions["steps"]
    assert np.isnan(prediction.steps) and reason in prediction.withheld


@pytest.mark.parametrize(
    ("optimizer", "keys", "remark"),
    [
        (ss.SGD(), {"stop": ss.SecondOrder(0.1)}, "already meets"),
        (ss.SGD(2.1), {}, "unstable"),
        (ss.SGD(), {"max_steps": 1e4}, "too small"),
        (ss.RMSProp(eps=0), {"noise": []}, "Nothing can move"),
        (ss.SGD(1.9), {}, None),
    ],
)
def test_plain_words(optimizer, keys, remark):
    remarks = diagnosis(ss.Staib(), optimizer, **{"stop": ss.ValueBelow(-0.005), **keys}).remarks
    assert [remark in text for text in remarks] == ([True] if remark else [])


class Halving:
    def root(self, v):
        return super().root(v) / 2


@pytest.mark.parametrize(
    ("bases", "body"),
    [
        ((Halving, ss.RMSProp), {}),
        ((ss.RMSProp,), {"divisor": lambda self, v: v + 1}),
        ((ss.Adam,), {"corrections": lambda self: (2.0, 1.0)}),
        ((ss.AMSGrad,), {}),
    ],
)
def test_a_changed_method_gets_no_prediction(bases, body):
    found = diagnosis(ss.Staib(), type("Changed", bases, body)(), stop=ss.ValueBelow(-0.005))
    assert found.gamma is None and "no fixed preconditioner" in found.predictions["steps"].withheld


def test_a_subclass_with_new_defaults_keeps_its_prediction():
    class Slower(ss.RMSProp):
        eta = 1e-4

    ours, built_in = (diagnosis(ss.Staib(), m, stop=ss.ValueBelow(-0.005)) for m in (Slower(), ss.RMSProp(1e-4)))
    assert ours.predictions["steps"].steps == built_in.predictions["steps"].steps


def test_theory_takes_the_ordinary_eta_where_the_first_step_is_large():
    found = diagnosis(ss.Staib(), ss.RMSProp(1e-3, large_step=8, large_step_every=1))
    assert found.beta == pytest.approx(0.99) and not found.remarks


@pytest.mark.parametrize(("nesterov", "limit"), [(False, 3.0), (True, 1.5)])
def test_the_remark_on_stability_comes_where_runs_begin_to_diverge(nesterov, limit):
    for eta, is_stable in [(0.98 * limit, True), (1.02 * limit, False)]:
        method = ss.SGD(eta, momentum=0.5, nesterov=nesterov)
        runs = ss.simulate(ss.Quadratic([1]), method, start=1, runs=1, max_steps=10_000).runs
        assert (abs(runs["x"][0][0]) < 1) == is_stable
        assert bool(diagnosis(ss.Quadratic([1]), method, noise=ss.Gaussian()).remarks) != is_stable
