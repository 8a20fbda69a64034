"""AdamW, Muon and SAM against recordings of torch and optax; the rest against their equations."""

import json
from pathlib import Path

import numpy as np
import pytest
from replayed_noise import replayed
from support import path

import saddlesim as ss

with np.load(Path(__file__).parent / "recorded" / "matrices.npz") as recorded:
    ABOUT, NOISE, PATHS = json.loads(str(recorded["about"])), recorded["noise"], recorded["every_tenth_iterate"]
CURVATURE, START = np.array(ABOUT["curvature"]), np.array(ABOUT["start"])


def ours(optimizer, **keys):
    return path(ss.Staib(CURVATURE), optimizer, len(NOISE), noise=replayed(NOISE), start=START, **keys)


def gradient(x):
    return CURVATURE * x + 10 * x**9


@pytest.mark.parametrize(
    ("case", "theirs"), list(zip(ABOUT["cases"], PATHS, strict=True)), ids=map(str, ABOUT["cases"])
)
def test_the_libraries_take_the_same_steps(case, theirs):
    np.testing.assert_allclose(ours(case)[10::10], theirs, rtol=0, atol=1e-10)


@pytest.mark.parametrize("adaptive", [False, True])
def test_storm(adaptive):
    xs, m, total, eta, a = [START], None, 0.1, 0.01, 0.1
    for z in NOISE:
        g = gradient(xs[-1]) + z
        m = g if m is None else g + (1 - a) * (m - gradient(xs[-2]) - z)
        if adaptive:
            total += g @ g
            eta = 0.01 / total ** (1 / 3)
            a = 100 * eta**2
        xs.append(xs[-1] - eta * m)
    np.testing.assert_allclose(ours(ss.STORM(0.01, adaptive=adaptive)), xs, rtol=0, atol=1e-12)


@pytest.mark.parametrize("rotate", [None, 90])
def test_saddle_free_newton(rotate):
    xs = [START]
    for z in NOISE:
        x = xs[-1]
        xs.append(x - 0.003 * (gradient(x) + z) / (np.abs(CURVATURE + 90 * x**8) + 0.1))
    expected = np.array(xs)
    if rotate:  # the whole Hessian is factorised
        expected[:, [0, -1]] = expected[:, [-1, 0]] * [-1, 1]
    found = ours(ss.SaddleFreeNewton(0.003, damping=0.1), rotate=rotate)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-11)


def test_muon_takes_each_matrix_by_itself():
    together = ours(ss.Muon(0.003, shape=[[2, 2], [1, "d - 4"]]))
    noise = replayed(NOISE[:, :4])
    alone = path(ss.Staib(CURVATURE[:4]), ss.Muon(0.003, shape=[2, 2]), len(NOISE), noise=noise, start=START[:4])
    np.testing.assert_allclose(together[:, :4], alone, rtol=0, atol=1e-12)


@pytest.mark.parametrize(("shape", "message"), [([2, 2], "4 entries in all, but d = 6"), (6, "rows, columns")])
def test_a_wrong_shape_is_refused(shape, message):
    with pytest.raises(ss.InputError, match=f"shape: .*{message}"):
        ours(ss.Muon(shape=shape))


@pytest.mark.parametrize("method", [ss.AdamW, ss.SAM, ss.STORM, ss.Muon, ss.SaddleFreeNewton])
def test_none_leaps_or_gets_another_methods_prediction(method):
    keys = {"noise": ss.Gaussian([1, 0.1]), "stop": ss.ValueBelow(-0.005)}
    with pytest.raises(ss.InputError, match="does not define diffusion_limit"):
        ss.simulate(ss.Staib(), method(1e-6), leap=0.01, **keys)
    (found,) = ss.explain(ss.Staib(), method(1e-4), **keys).values()
    assert found.predictions["steps"].withheld


def test_sam_stays_where_the_gradient_is_zero():
    assert not path(ss.Staib(), ss.SAM(), 3).any()
