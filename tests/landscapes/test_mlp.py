import numpy as np
import pytest
from reference import MINIBATCH, Draws
from scipy.special import log_softmax, softmax
from support import path

import saddlesim as ss

RANDOM = np.random.default_rng(0)
FEATURES, LABELS = RANDOM.normal(size=(32, 4)), RANDOM.integers(0, 3, 32)
START = RANDOM.normal(size=(5 + 3) * 6 + 3) / 2


def by_hand(x, rows):
    """The loss and its gradient, by backpropagation."""
    X, right = np.c_[FEATURES, np.ones(32)][rows], np.eye(3)[LABELS[rows]]
    W1, W2, b = x[:30].reshape(5, 6), x[30:48].reshape(6, 3), x[48:]
    H = np.tanh(X @ W1)
    scores = H @ W2 + b + np.log(np.eye(3)[LABELS].mean(axis=0))
    errors = (softmax(scores, axis=1) - right) / len(X)
    gradient = np.concatenate([X.T @ (errors @ W2.T * (1 - H**2)), H.T @ errors, errors.sum(axis=0)], axis=None)
    return -np.sum(right * log_softmax(scores, axis=1)) / len(X) + 0.005 * x @ x, gradient + 0.01 * x


def test_minibatch_steps_and_the_last_row_match_backpropagation():
    landscape = ss.MLP((FEATURES, LABELS), hidden=6, batch=7, l2=0.01, start=START)
    x, draws = START, Draws(0, 1, MINIBATCH)
    for found in path(landscape, ss.SGD(0.5), 30, run=1)[1:]:
        x = x - 0.5 * by_hand(x, (32 * draws.uniform(7)).astype(int))[1]
        np.testing.assert_allclose(found, x, atol=1e-13)

    def gradient(x):
        return by_hand(x, np.arange(32))[1]

    row = ss.simulate(landscape, ss.SGD(0.5), runs=2, max_steps=30, threads=1).runs.iloc[1]
    hessian = np.array([gradient(x + step) - gradient(x - step) for step in 1e-5 * np.eye(len(x))]) / 2e-5
    assert row["f"] == pytest.approx(by_hand(x, np.arange(32))[0])
    assert row["lambda_min"] == pytest.approx(np.linalg.eigvalsh(hessian)[0], rel=1e-6)
    np.testing.assert_allclose(landscape.resolve({}).hessian_times(x, START), hessian @ START, atol=1e-8)


@pytest.mark.parametrize("keys", [{}, {"data": (FEATURES, LABELS)}])
def test_zero_is_a_strict_saddle_also_with_unequal_classes(keys):
    landscape = ss.MLP(hidden=2, **keys).resolve({})
    zero = np.zeros(landscape.d)
    np.testing.assert_allclose(landscape.gradient(zero), 0, atol=1e-15)
    assert np.linalg.eigvalsh(landscape.hessian_at(zero))[0] < -0.05


def test_another_d_is_refused():
    with pytest.raises(ss.InputError, match="d must be 42"):
        ss.MLP(d=5).resolve({})
