import json
from pathlib import Path

import numpy as np
import pytest
from replayed_noise import replayed
from support import path

import saddlesim as ss

with np.load(Path(__file__).parent / "recorded" / "libraries.npz") as recorded:
    ABOUT, NOISE, PATHS = json.loads(str(recorded["about"])), recorded["noise"], recorded["every_tenth_iterate"]


def ours(optimizer):
    return path(ss.Staib(ABOUT["curvature"]), optimizer, len(NOISE), noise=replayed(NOISE), start=ABOUT["start"])


@pytest.mark.parametrize(
    ("case", "theirs"), list(zip(ABOUT["cases"], PATHS, strict=True)), ids=list(map(str, ABOUT["cases"]))
)
def test_a_thousand_steps_match(case, theirs):
    np.testing.assert_allclose(ours(case)[10::10], theirs, rtol=0, atol=1e-10)


def test_an_explicit_key_wins_over_the_convention():
    np.testing.assert_array_equal(
        ours(ss.RMSProp(0.003, convention="optax", beta=0.99, eps_inside=False)), ours(ss.RMSProp(0.003))
    )
    assert np.abs(ours(ss.AMSGrad(0.003, convention="optax")) - ours(ss.AMSGrad(0.003))).max() > 1e-3
