"""Derivatives are right at a corner, or the row says that they could not be computed."""

import numpy as np
import pytest

import saddlesim as ss


def at(landscape, start, **keys):
    return ss.simulate(landscape, ss.SGD(0), start=start, runs=1, max_steps=1, stop=ss.SecondOrder(0.01), **keys)


def coded(f, d=2, **methods):
    return type("Coded", (ss.Landscape,), {"value": lambda self, x: f(x), **methods})(d=d)


ACKLEY = "-20 * exp(-0.2 * sqrt(sum(x[i]^2) / d)) - exp(sum(cos(2 * pi * x[i])) / d)"


@pytest.mark.parametrize(
    ("landscape", "least"),
    [
        (ss.Formula("x2^2 - abs(exp(x1) - 1)^2"), -2),
        (ss.Formula("2 * x2^2 + abs(exp(x1) - 1)^2"), 2),
        (coded(lambda x: (np.linalg.norm(x) ** 2 - 1) ** 2, d=5), -4),
        (coded(lambda x: (x @ x) ** 1.5 + x @ x), 2),
        # The Hessian differs between the sides, and the way down lies in one of them, or in one orthant.
        (ss.Formula("x2^2 + x1 * abs(x1)"), -2),
        (ss.Formula("x2^2 - x1 * abs(x1)"), -2),
        (coded(lambda x: x @ x * np.where((x[0] > 0) & (x[1] < 0) & (x[2] > 0), -1, 1), d=3), -2),
    ],
)
def test_the_least_curvature_of_all_sides_decides(landscape, least):
    row = at(landscape, 0).runs.iloc[0]
    assert (row["grad_norm"], row["lambda_min"]) == pytest.approx((0, least), abs=1e-6)
    assert row["status"] == ("reached" if least > 0 else "censored")


@pytest.mark.parametrize(
    ("landscape", "steepest"),
    [
        (ss.Formula("x2^2 - abs(x1)"), 1),
        (ss.Formula("x1^2 + x2^2 - (x1 < 0)"), 0),
        (ss.Formula("1e6 * x2^2 - 0.02 * abs(x1)"), 0.02),
        (ss.Formula(ACKLEY, d=2), 2 * np.sqrt(2)),
        (coded(lambda x: -np.abs(x).sum(), gradient=lambda self, x: -np.sign(x)), np.sqrt(2)),
    ],
)
def test_a_kink_or_a_jump_is_neither_stationary_nor_diverged(landscape, steepest):
    result = at(landscape, 0, milestones=ss.FirstOrder(0.01))
    row = result.runs.iloc[0]
    assert row["status"] == "censored" and np.isnan(row["steps_first_order"])
    assert np.isnan(row["lambda_min"]) and row["grad_norm"] == pytest.approx(steepest, abs=1e-6)
    said = " ".join(str(result).split()).replace("because eta is 0", "")  # which it is, to keep the run in place
    assert "corner" in said and "eta" not in said
    (found,) = ss.explain(landscape, ss.SGD(), start=0).values()
    assert found.hessian is None and "corner" in found.remarks[0]


def test_a_curvature_without_a_limit_is_not_reported():
    assert np.isnan(at(ss.Formula("-abs(x1)^1.5"), 0).runs["lambda_min"][0])


def test_a_hessian_that_is_only_rounding_is_not_reported():
    landscape = ss.Formula("(1 if x1 == 0 else sin(x1) / x1) + x2^2")
    row = at(landscape, 0).runs.iloc[0]
    assert row["status"] == "censored" and np.isnan(row["lambda_min"])
    assert ss.critical_points(landscape, radius=0.5, tries=1)["kind"].tolist() == ["corner"]
    (found,) = ss.explain(landscape, ss.SGD()).values()
    assert found.hessian is None


def test_a_saturated_sigmoid_is_flat_and_an_overflow_has_diverged():
    row = at(ss.Formula("1 / (1 + exp(-x1)) + x2^2"), [-800, 1]).runs.iloc[0]
    assert (row["status"], row["grad_norm"], row["lambda_min"]) == ("censored", 2, 0)
    assert at(ss.Formula("log(1 + exp(x1))"), 800).runs["status"][0] == "diverged"


def test_a_hand_written_gradient_does_not_hide_that_f_is_not_finite():
    landscape = coded(lambda x: np.log(x).sum(), gradient=lambda self, x: 1 / x)
    assert at(landscape, -1000).runs["status"][0] == "diverged"


@pytest.mark.parametrize(
    ("f", "point"),
    [
        ("(x1 - 1)^2", [0]),
        ("x1^2 - x2^2", [0, 0]),
        ("x1^3", [0]),
        ("x2^2 - abs(x1)", [0, 0]),
        ("100 * (x2 - x1^2)^2 + (1 - x1)^2", [0.99, 0.9801]),
        ("log(x1)", [-1]),
        ("(x1^2 - 1)^2 + 0.1 * x1", [0.9873]),
    ],
)
def test_a_minimiser_that_is_none_is_refused(f, point):
    with pytest.raises(ss.InputError, match="minimiser: f is"):
        ss.explain(ss.Formula(f, minimiser=point), ss.SGD())


@pytest.mark.parametrize(
    "landscape",
    [
        ss.Formula(ACKLEY, minimiser=[0, 0]),
        ss.Formula("x1^10 - 0.05 * x1^2", minimiser=[0.5623]),
        ss.Formula("x1 + x2^2", box=[-1, 1], minimiser=[-1, 0]),
        ss.Formula("(x1^2 + x2^2 - 1)^2", minimiser=[0.6, 0.8]),
    ],
)
def test_a_true_minimiser_is_taken(landscape):
    assert landscape.resolve({}).f_star() is not None


def test_a_minimiser_that_a_run_beats_is_refused():
    landscape = ss.Formula("1 - exp(-x1^2) - 2 * exp(-(x1 - 30)^2)", minimiser=[0])
    with pytest.raises(ss.InputError, match="minimiser: f is 0 there, but a run has ended at -1"):
        ss.simulate(landscape, ss.SGD(0.1), start=29.5, runs=1, max_steps=100)
