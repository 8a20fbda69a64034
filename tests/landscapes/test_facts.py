import itertools

import numpy as np
import pytest
from reference import differences
from support import path

import saddlesim as ss

X = np.array([0.3, -0.7])


def at(landscape, x=None):
    landscape = landscape.resolve({})
    return ss.Iterate(landscape, None, None, landscape.default_start() if x is None else np.array(x, float))


def spectrum(here):
    """The Hessian's eigenvalues at a point that must be critical."""
    assert here.grad_norm_squared < 1e-24
    return np.linalg.eigvalsh(here.hessian)


@pytest.mark.parametrize(
    ("landscape", "h", "least"),
    [
        (ss.Staib(), lambda y: -0.05 * y**2 + y**10 + X[0] ** 10, -0.01264911),
        (ss.DoubleWell(), lambda y: -(y**2) / 2 + y**4 / 4, -0.25),
        (ss.CriticalSaddle(0.04), lambda y: -0.2 * y**2 + y**4 / 2.4, -0.024),
        (ss.LongValley(0.04), lambda y: -0.024 * np.log(np.cosh(y / 0.2)) + 0.0024 * y**2, -1.5 + 0.024 * np.log(2)),
    ],
)
def test_the_saddles(landscape, h, least):
    assert at(landscape, X).f == pytest.approx(X[0] ** 2 / 2 + h(X[1]), rel=1e-13)
    assert landscape.resolve({}).f_star() == pytest.approx(least, rel=1e-6)


def test_the_long_valley_does_not_overflow():
    assert at(ss.LongValley(1e-4), [0, 1e4]).f == pytest.approx(-1.5, rel=1e-5)


def test_matrix_factorization():
    landscape = ss.MatrixFactorization([4, 1, 0.25])
    np.testing.assert_allclose(spectrum(at(landscape, [0, 0, 0])), [-4, -1, -0.25])
    np.testing.assert_allclose(spectrum(at(landscape)), [1 - 4, 1 - 0.25, 2 * 1])
    assert landscape.resolve({}).f_star() == pytest.approx((1 + 0.25**2) / 4)


def test_the_covariance_of_a_matrix_factorization_is_that_of_its_probes():
    landscape = ss.MatrixFactorization([[2, 1, 0], [1, 2, 0.5], [0, 0.5, 1]], rank=2).resolve({})
    x = np.linspace(-0.5, 1, 6)
    # Gauss-Hermite quadrature on three nodes is exact for these quartics in the probe.
    nodes, weights = np.polynomial.hermite_e.hermegauss(3)
    gradients = [landscape.batch_gradient(x, np.reshape(z, (3, 1))) for z in itertools.product(nodes, repeat=3)]
    chances = [np.prod(three) for three in itertools.product(weights, repeat=3)]
    np.testing.assert_allclose(np.average(gradients, axis=0, weights=chances), landscape.gradient(x), atol=1e-12)
    exact = np.cov(np.transpose(gradients), aweights=chances, ddof=0)
    np.testing.assert_allclose(landscape.covariance(x), exact, atol=1e-12)


def test_phase_retrieval():
    here = at(ss.PhaseRetrieval([1, 2, 2]))
    assert here.f == pytest.approx(2 / 3)
    np.testing.assert_allclose(spectrum(here), [-2, 0, 2], atol=1e-12)


def sum_of_fourth_powers(rows):
    return np.einsum("ni,nj,nk,nl->ijkl", rows, rows, rows, rows)


def test_tensor_decomposition():
    U = np.random.default_rng(0).normal(size=(3, 3))
    residual = sum_of_fourth_powers(np.eye(3)) - sum_of_fourth_powers(U)
    assert at(ss.TensorDecomposition(), U.ravel()).f == pytest.approx(np.sum(residual**2))
    for order in itertools.permutations(range(3)):
        signed_permutation = np.eye(3)[list(order)] * [1, -1, 1]
        assert at(ss.TensorDecomposition(), signed_permutation.ravel()).f == 0
    assert not spectrum(at(ss.TensorDecomposition(), np.zeros(9))).any()


def test_linear_network():
    np.testing.assert_allclose(spectrum(at(ss.LinearNetwork(), [0, 0])), [-2, 2])
    assert not spectrum(at(ss.LinearNetwork(d=3), [0, 0, 0])).any()


@pytest.mark.parametrize(
    "landscape", [ss.MatrixFactorization(), ss.PhaseRetrieval(), ss.TensorDecomposition(), ss.LinearNetwork()]
)
def test_sgd_solves_each_problem_from_its_default_start(landscape):
    rows = ss.simulate(landscape, ss.SGD(0.002), stop=ss.ValueBelow("f_star + 0.02"), runs=8, max_steps=50_000).runs
    assert (rows["status"] == "reached").all()
    assert rows["steps"].nunique() > 1, "the runs saw the same batches"


def test_a_swept_d_is_the_dimension_or_is_refused():
    assert ss.Staib(curvature="1 / d").resolve({"d": 5}).d == 5
    assert ss.TensorDecomposition(components="sqrt(d)").resolve({"d": 16}).d == 16
    with pytest.raises(ss.InputError, match="d is the dimension"):
        ss.TensorDecomposition(batch="d").resolve({"d": 16})


def octopus(x, L=2.0, gamma=1.0, w=np.e):
    """f region by region, where the landscape has one expression for all."""
    a, d = np.abs(x), len(x)
    nu = (37 * L + 13 * gamma) * w**2 / 6
    i = next((k for k in range(d) if a[k] <= 2 * w), d)
    done = L * np.sum((a[:i] - 4 * w) ** 2) - i * nu
    if i == d:
        return done
    if a[i] <= w:
        return done - gamma * a[i] ** 2 + L * np.sum(a[i + 1 :] ** 2)
    g1 = (
        -gamma * a[i] ** 2
        + (10 * gamma - 14 * L) * (a[i] - w) ** 3 / (3 * w)
        + (5 * L - 3 * gamma) * (a[i] - w) ** 4 / (2 * w**2)
    )
    s = (a[i] - 2 * w) / w
    g2 = -gamma - (L + gamma) * (10 * s**3 + 15 * s**4 + 6 * s**5)
    return done + g1 + g2 * np.sum(a[i + 1 : i + 2] ** 2) + L * np.sum(a[i + 2 :] ** 2)


def test_the_octopus_in_every_region():
    random = np.random.default_rng(0)
    for done, reach in itertools.product(range(5), [(0, 1), (1, 2)]):
        earlier, leaving, later = random.uniform(2, 6, done), random.uniform(*reach, 1), random.uniform(0, 1, 4)
        widths = np.concatenate([earlier, leaving, later])[:4]
        x = np.e * widths * random.choice([-1, 1], 4)
        here = at(ss.Octopus(d=4), x)
        assert here.f == pytest.approx(octopus(x))
        np.testing.assert_allclose(here.gradient, differences(octopus, x), atol=1e-6)
        np.testing.assert_allclose(
            here.hessian, differences(lambda y: differences(octopus, y, 1e-3), x, 1e-3), atol=1e-3
        )
    np.testing.assert_allclose(spectrum(at(ss.Octopus(d=3), [4 * np.e, 0, 0])), [-2, 4, 4])
    assert np.isnan(at(ss.Octopus(d=2), [1, 3]).gradient).all()


def test_descent_on_the_octopus_waits_as_the_law_says():
    x = path(ss.Octopus(d=6, L=1), ss.SGD(0.25), 1100)
    waits = np.diff(np.argmax(x > 2 * np.e, axis=0))
    assert waits[-1] / waits[-2] == pytest.approx(1 - np.log(0.5) / np.log(1.5), rel=0.02)


def test_the_counterexample():
    rate = "0.5 / sqrt(t)"
    methods = [ss.Adam(rate, beta2="beta2"), ss.AMSGrad(rate, beta2=0.99, convention="paper")]
    landscapes = [ss.Reddi(label="online"), ss.Reddi(True, label="stochastic")]
    keys = {"sweep": {"beta2": [0.99, 0.999, 0.9999]}, "where": "landscape == 'stochastic' or beta2 == 0.99"}
    rows = ss.simulate(
        landscapes, methods, measures="regret", runs="64 if landscape == 'stochastic' else 1", max_steps=1e7, **keys
    ).runs
    rows = rows.assign(x=[x[0] for x in rows["x"]])
    medians = rows.groupby("cell", sort=False)[["x", "regret"]].median()
    # Online: Adam, AMSGrad. Stochastic: Adam at each beta2, AMSGrad.
    np.testing.assert_allclose(medians["x"], [1, -0.99, 1, 0.95, -0.96, -0.99], atol=0.05)
    np.testing.assert_allclose(medians["regret"][:2] / 1e7, [0.208, 0.011], atol=0.001)
