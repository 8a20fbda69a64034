import numpy as np
import pytest

import saddlesim as ss

SADDLE = "x1^2 / 2 + 2 * x1 * x2 + x2^2 / 2"  # its eigenvalues are 3 and -1


@pytest.mark.parametrize(
    ("landscape", "std", "expected"),
    [(ss.Formula(SADDLE), [1, 3], [[2, 3], [3, 18]]), (ss.Staib([4, -1]), 0.5, [[1, 0], [0, 0.25]])],
)
def test_the_draws_have_the_size_of_the_hessian(landscape, std, expected):
    noise = ss.Gaussian(std, cov="hessian")
    result = ss.simulate(landscape, ss.SGD(1), noise=noise, runs=20_000, max_steps=1)
    np.testing.assert_allclose(np.cov(np.stack(result.runs["x"]).T), expected, rtol=0.06, atol=0.02)
    here = ss.Iterate(landscape.resolve({}), noise.resolve({"d": 2}), None, np.zeros(2))
    np.testing.assert_allclose(here.covariance, expected)


def test_leaps_take_as_long_as_steps():
    keys = {"noise": ss.Gaussian(0.3, cov="hessian"), "stop": ss.ValueBelow(-0.005), "runs": 2000, "max_steps": 1e8}
    exact, leapt = (ss.simulate(ss.Staib(), ss.SGD(3e-4), leap=leap, **keys).runs["steps"] for leap in (0, 0.01))
    assert leapt.mean() == pytest.approx(exact.mean(), rel=0.04)
