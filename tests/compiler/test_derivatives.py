"""Derivatives where the plain rules go wrong: beside NaN and infinity, at saturation and at corners."""

import numpy as np
import pytest
from support import compiled

from saddlesim.compiler.derivatives import gradient, jacobian


def hessian(function, x):
    return jacobian(lambda point: gradient(function, point), x)


def both_ways(derivative, function, point):
    """The derivative at one point, as NumPy evaluates its graph and as a kernel does."""
    point = np.array(point, float)
    (in_a_kernel,) = compiled(lambda x: [derivative(function, x)], [point])
    return derivative(function, point), in_a_kernel[0]


def assert_derivative(derivative, function, point, expected, floor=0.0):
    for found in both_ways(derivative, function, point):
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=floor)


def overwritten(x):
    logarithms = np.log(x)
    logarithms[:2] = 0.0
    return np.sum(logarithms)


POINT = [-1.0, 0.0, 2.0]
# Each is log(x3) near POINT, and on the way computes a NaN or an infinity.
LEFT_OUT = {
    "an untaken branch": lambda x: np.sum(np.where(x > 1, np.log(x), 0.0)),
    "nested branches": lambda x: np.sum(np.where(x > -0.5, np.where(x > 1, np.log(x), 0.0), 0 * np.exp(x))),
    "a branch with an infinite factor": lambda x: np.log(x[2]) + np.where(x[0] > 0, np.inf * x[0], 0.0),
    "a remainder by zero": lambda x: np.where(x[1] > 1, x[0] % x[1], np.log(x[2])),
    "an index": lambda x: np.log(x)[2],
    "a slice of a chain": lambda x: np.sum(2 * np.log(np.sqrt(x))[2:]),
    "a mask": lambda x: np.sum(np.log(x)[x > 1]),
    "an assignment": overwritten,
    "a concatenation": lambda x: np.concatenate([1 / x, np.log(x)])[5],
    "a cumulative sum": lambda x: np.cumsum(np.log(x)[::-1])[0],
    "a row of sums": lambda x: np.sum(np.log(x)[:, None] * np.full(2, 0.5), axis=1)[2],
    "a maximum": lambda x: np.max(np.log(x[1:])),
    "the greater of two": lambda x: np.maximum(np.log(x[1]), np.log(x[2])),
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_what_is_left_out_may_be_nan_or_infinite(name):
    assert_derivative(gradient, LEFT_OUT[name], POINT, [0, 0, 0.5])
    assert_derivative(hessian, LEFT_OUT[name], POINT, np.diag([0, 0, -0.25]))


SATURATING = {
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "sech squared": lambda x: 1 / np.cosh(x) ** 2,
    "tanh of exp": lambda x: np.tanh(np.exp(x)),
    "exp of exp": lambda x: np.exp(-np.exp(x)),
    "arctan of sinh": lambda x: np.arctan(np.sinh(x)),
}


@pytest.mark.parametrize("name", SATURATING)
@pytest.mark.parametrize("derivative", [gradient, hessian])
def test_a_function_that_has_saturated_is_flat(derivative, name):
    for found in both_ways(derivative, lambda x: np.sum(SATURATING[name](x)), [-800, -400, 400, 800]):
        assert np.all(np.abs(found) < 1e-170), found


@pytest.mark.parametrize(
    ("function", "point"),
    [
        (lambda x: np.log(1 + np.exp(x[0])), 800),
        (lambda x: x[0] + np.log(np.floor(x[0])), 0.5),
        (lambda x: np.log(np.floor(x[0])), 0.5),
        (lambda x: x[0] * np.log(np.floor(x[0])), 0.5),
        (lambda x: np.where(x[0] > 1, np.inf, x[0] ** 2), 2),
        (lambda x: x[0] ** 2 + np.where(x[0] > 1, np.inf, 0.0), 2),
        (lambda x: x[0] + np.where(x[0] > 1, np.nan, 0.0), 2),
        (lambda x: np.log(x[0]), -1),
    ],
)
def test_the_gradient_is_not_finite_where_the_function_is_not(function, point):
    for found in both_ways(gradient, function, [point]):
        assert not np.isfinite(found).any()


def test_a_barrier_leaves_the_gradient_inside_it_alone():
    assert_derivative(gradient, lambda x: x[0] ** 2 + np.where(x[0] > 1, np.inf, 0.0), [0.25], [0.5])


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: np.sum(np.sign(x) * np.abs(x)), 1.0),
        (lambda x: np.sum(np.where(x > 0, x, 0) + np.log1p(np.exp(-np.abs(x)))), 0.5),
        (lambda x: np.linalg.norm(x) ** 2, 0.0),
        (lambda x: np.linalg.norm(x) ** 2 + 3 * np.sum(x), 3.0),
        (lambda x: np.sum(x * np.abs(x)), 0.0),
        (lambda x: np.sum(np.abs(x)), 0.0),
        (lambda x: np.sum(np.maximum(x, 0)), 0.5),
    ],
)
def test_the_gradient_at_a_corner(function, expected):
    """A 0 must be exact, since a run without noise that starts on a saddle stays there."""
    assert_derivative(gradient, function, [0, 0], [expected, expected])


@pytest.mark.parametrize("point", [[2, 0, 3, 5, 7], [0, 2, 0, 5, 7], [0, 0, 0, 5, 7]])
def test_a_product_with_zeros(point):
    def without(*indices):
        return np.prod(np.delete(point, indices))

    assert_derivative(gradient, np.prod, point, [without(i) for i in range(5)])
    assert_derivative(hessian, np.prod, point, [[0 if i == j else without(i, j) for j in range(5)] for i in range(5)])
