from functools import partial

import numpy as np
import pytest
import reference
from support import RoundedDraws, path

import saddlesim as ss
from saddlesim.scenario.catalogue import find

STEPS = 300
CASES = [
    ("sgd", {}),
    ("sgd", {"eta": "0.01 / sqrt(t)", "large_step": 0.02, "large_step_every": 7}),
    ("noisy_sgd", {"sigma": 0.5}),
    ("rmsprop", {}),
    ("rmsprop", {"eps": 1e-3, "eps_inside": True, "init": 2.0}),
    ("rmsprop", {"power": 0.3, "init": "exact"}),
    ("rmsprop", {"power": 0.0, "eps": 0.0, "burn_in": 11}),
    ("rmsprop", {"eta": "0.01 / sqrt(t)", "beta": "1 - 0.3 * eta^(2/3)"}),
    ("full_rmsprop", {"burn_in": "3 * d"}),
    ("full_rmsprop", {"burn_in": "3 * d", "eps": 0.0, "large_step": 0.02, "large_step_every": 50}),
    ("full_rmsprop", {"burn_in": "3 * d", "eps": 1e-3}),
    ("full_rmsprop", {"init": "exact", "eps": 1e-5, "eps_inside": True}),
    ("ideal_rmsprop", {}),
    ("ideal_rmsprop", {"diagonal": True, "eps": 1e-2}),
]
MEANINGS = {
    "0.01 / sqrt(t)": lambda t: 0.01 / t**0.5,
    "1 - 0.3 * eta^(2/3)": lambda t: 1 - 0.3 * (0.01 / t**0.5) ** (2 / 3),
}


def compare(name, ours, theirs, d, tolerance):
    """A turned saddle, whose noise has a covariance with the condition number 1e6."""
    curvature, std, q = np.r_[np.geomspace(1e-2, 1e-4, d - 1), -1e-3], np.geomspace(1, 1e-3, d), reference.turn(d, 30)
    mixing = np.linalg.qr(np.random.default_rng(d).normal(size=(d, d)))[0]
    root, start = mixing * std @ mixing.T, np.linspace(-0.1, 0.1, d)
    method = find("optimizer", name)(**{"eta": 1e-3, **ours})
    found = path(
        ss.Staib(curvature), method, STEPS, run=2, noise=ss.Gaussian(cov=root @ root), rotate=30, start=start, seed=5
    )

    def gradient(x):
        return q @ (curvature * (q.T @ x) + 10 * (q.T @ x) ** 9)

    cov = (q @ root @ root @ q.T, q @ root)
    expected = reference.path(
        name, gradient, cov, q @ start, STEPS, draws=partial(RoundedDraws, 5, 2), **{"eta": 1e-3, **theirs}
    )
    steps, expected_steps = np.diff(found, axis=0), np.diff(expected, axis=0)
    assert np.max(np.linalg.norm(steps - expected_steps, axis=1) / np.linalg.norm(expected_steps, axis=1)) < tolerance
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("d", [2, 7])
@pytest.mark.parametrize(("name", "keys"), CASES, ids=str)
def test_every_step_agrees(name, keys, d):
    meanings = {**MEANINGS, "3 * d": 3 * d}
    compare(name, keys, {key: meanings.get(value, value) for key, value in keys.items()}, d, 1e-8)


def test_the_full_matrix_at_d_32():
    compare("full_rmsprop", {"burn_in": 96}, {"burn_in": 96}, 32, 1e-8)


def test_a_fixed_preconditioner():
    A = np.array([[2.0, 0.5], [0.1, 1.0]])
    compare("sgd", {"preconditioner": A}, {"fixed": A}, 2, 1e-9)
    compare("sgd", {"preconditioner": [2, 3]}, {"fixed": np.diag([2, 3])}, 2, 1e-9)


def test_the_comparison_can_fail():
    with pytest.raises(AssertionError):
        compare("rmsprop", {}, {"eps_inside": True}, 2, 1e-8)


def test_full_adagrad():
    H, x, total = np.array([[2.0, 1], [1, 3]]), np.array([1.0, -2]), 0.5 * np.eye(2)
    for found in path(ss.Quadratic(hessian=H), ss.FullAdaGrad(0.1, init=0.5), 50, start=x):
        np.testing.assert_allclose(found, x, atol=1e-12)
        total += np.outer(H @ x, H @ x)
        x = x - 0.1 * reference.preconditioner(total, False, 1e-10) @ H @ x


def test_bias_correction_under_schedules_is_a_weighted_mean():
    method = ss.Adam("0.1 / sqrt(t)", beta1="0.9 * 0.95^(t-1)", beta2="1 - 1/t")
    found = path(ss.Quadratic([1.0]), method, 60, start=2)[:, 0]  # the gradient is x
    beta1 = 0.9 * 0.95 ** np.arange(60)
    for t in range(1, 61):
        weights = [(1 - beta1[s]) * np.prod(beta1[s + 1 : t]) for s in range(t)]
        step = 0.1 / t**0.5 * np.average(found[:t], weights=weights) / (np.sqrt(np.mean(found[:t] ** 2)) + 1e-8)
        assert found[t - 1] - found[t] == pytest.approx(step, rel=1e-11)


def test_perturbed_descent_kicks_only_when_due():
    found = path(
        ss.Quadratic([1.0, 1.0]), ss.PerturbedGD(0.5, radius=0.1, threshold=0.01, t_thresh=20), 200, run=1, start=1
    )
    x, last, draws, kicks = np.ones(2), -np.inf, RoundedDraws(0, 1, reference.OPTIMIZER), 0
    for t in range(1, 201):
        due = np.linalg.norm(x) <= 0.01 and t - last > 20
        x = 0.5 * x
        if due:
            z, last, kicks = draws.normal(4), t, kicks + 1
            x = x + 0.1 * z[:2] / np.linalg.norm(z)
        np.testing.assert_allclose(found[t], x, atol=1e-14)
    assert kicks == 10
