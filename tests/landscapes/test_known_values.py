"""Values of the landscapes that can be worked out by hand."""

import numpy as np
import pytest

import saddlesim as ss


@pytest.mark.parametrize(
    ("landscape", "f_star"),
    [
        (ss.CriticalSaddle(tau=0.04), -0.024),
        (ss.DoubleWell(), -0.25),
        (ss.MatrixFactorization(target=[4, 2], rank=1), 1),
        (ss.Octopus(d=2, width=1), -29),
        (ss.OnlineQuadratic(d=4, scatter=0, frequency="1 / i"), 0),
        (ss.Staib(), -0.01264911),
    ],
)
def test_the_least_value(landscape, f_star):
    assert landscape.resolve({}).f_star() == pytest.approx(f_star)


@pytest.mark.parametrize(
    ("landscape", "minimiser"),
    [
        (ss.LongValley(tau=0.01), [0, 100]),
        (ss.PhaseRetrieval(signal=[3, 4]), [0.6, 0.8]),
        (ss.Reddi(stochastic=True), [-1]),
    ],
)
def test_the_minimiser(landscape, minimiser):
    assert landscape.resolve({}).minimiser == pytest.approx(minimiser)


@pytest.mark.parametrize(
    ("landscape", "x", "f"),
    [
        (ss.Formula("(x1^2 + x2 - a)^2 + (x1 + x2^2 - 7)^2", a=11), [3, 2], 0),
        (ss.LinearNetwork(d=3), [1, 2, 2], 9),
        (ss.Quadratic(curvature=[1, -0.1]), [2, 1], 1.95),
        (ss.TensorDecomposition(components=2), [0, -1, 1, 0], 0),
    ],
)
def test_a_value(landscape, x, f):
    assert landscape.resolve({}).value(np.array(x, float)) == pytest.approx(f)


@pytest.mark.parametrize(
    ("landscape", "d"),
    [
        (ss.Formula("sum(c[i] * x[i]^2)", c=[1, 2, -1]), 3),
        (ss.MLP(hidden=4), 22),
        (ss.SoftmaxRegression(([[0.0], [1.0], [2.0]], ["a", "b", "b"])), 4),
    ],
)
def test_the_dimension(landscape, d):
    assert landscape.resolve({}).d == d
