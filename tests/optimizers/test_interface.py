"""What `Optimizer` and `Adaptive` do for every method, a user's included."""

import numpy as np
import pytest
from scipy import linalg
from support import path

import saddlesim as ss


def test_eta_is_the_large_step_when_that_is_due():
    class OwnStep(ss.Optimizer):
        def step(self, g, here):
            return self.eta * g

    found = path(ss.Quadratic([1]), OwnStep("0.1 / t", large_step=0.5, large_step_every=2), 4, start=1)
    np.testing.assert_allclose(found[:, 0], np.cumprod([1, 1 - 0.1, 0.5, 1 - 0.1 / 3, 0.5]))


@pytest.mark.parametrize(
    ("method", "init", "v"),
    [(ss.RMSProp, 0.1, lambda g: 0.1), (ss.RMSProp, "exact", lambda g: g**2), (ss.FullRMSProp, 0.1, lambda g: 0.1)],
)
def test_v_starts_at_init_from_a_random_start(method, init, v):
    (x,), (after,) = path(ss.Quadratic([1]), method(0.01, beta=0.9, eps=0, init=init), 1, start="random")
    assert x != 0
    assert x - after == pytest.approx(0.01 * x / np.sqrt(0.9 * v(x) + 0.1 * x**2), rel=1e-9)


START = np.array([1.0, -2, 3, 0.5, 2, -1])


def first_direction(direction, diagonal):
    method = type("Mine", (ss.Adaptive,), {"diagonal": diagonal, "direction": direction})(1, eps=0.1)
    before, after = path(ss.Quadratic([1] * 6), method, 1, start=START)
    return before - after


@pytest.mark.parametrize("rows", [2, 3])
def test_a_full_matrix_divides_each_column_of_g(rows):
    def direction(self, g, here):
        G = g.reshape(rows, -1)
        return np.ravel(self.divide(G, G @ G.T + np.eye(rows)))

    G = START.reshape(rows, -1)
    expected = linalg.solve(linalg.sqrtm(G @ G.T + np.eye(rows)) + 0.1 * np.eye(rows), G)
    np.testing.assert_allclose(first_direction(direction, diagonal=False), expected.ravel(), rtol=1e-9)


def test_a_diagonal_broadcasts_against_a_matrix():
    def direction(self, g, here):
        return np.ravel(self.divide(g.reshape(2, 3), g[:3] ** 2))

    expected = START.reshape(2, 3) / (abs(START[:3]) + 0.1)
    np.testing.assert_allclose(first_direction(direction, diagonal=True), expected.ravel(), rtol=1e-12)


@pytest.mark.parametrize("moment", [lambda g: g**2, lambda g: np.outer(g[:3], g[:3])], ids=["vector", "too small"])
def test_a_full_matrix_of_the_wrong_shape_is_refused(moment):
    with pytest.raises(ss.InputError, match=r"test_interface.py, line \d+.*v must be n x n"):
        first_direction(lambda self, g, here: self.divide(g, moment(g)), diagonal=False)
