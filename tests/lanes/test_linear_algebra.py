import numpy as np
import pytest
from reference import preconditioner
from support import compiled

from saddlesim.compiler.linalg import eigenvalues_at_least, inverse_root

RANDOM = np.random.default_rng(1)


def with_spectrum(spectrum):
    basis = np.linalg.qr(RANDOM.normal(size=(len(spectrum),) * 2))[0]
    matrix = basis * spectrum @ basis.T
    return (matrix + matrix.T) / 2, basis


def roots(cases):
    d = len(cases[0][1])
    rows = [np.r_[G.ravel(), g, inside, outside] for G, g, inside, outside in cases]
    return compiled(lambda x: [inverse_root(x[: d * d].reshape(d, d), x[d * d : -2], x[-2], x[-1])], rows)[0]


@pytest.mark.parametrize("d", [1, 2, 3, 10, 33])
def test_inverse_root_agrees_with_lapack(d):
    cases = []
    for condition in (1, 1e2, 1e4, 1e6):
        for scale in (1e-24, 1, 1e24):
            for eps in (0, 1e-12, 1e-8, 1e-5, 1e-3, 1, 1e6):
                G, _ = with_spectrum(scale * np.geomspace(1, 1 / condition, d))
                g = np.sqrt(scale) * RANDOM.normal(size=d)
                cases += [(G, g, eps * scale, 0), (G, g, 0, eps * np.sqrt(scale))]
    for ours, (G, g, inside, outside) in zip(roots(cases), cases, strict=True):
        exact = preconditioner(G, False, inside or outside, eps_inside=inside > 0) @ g
        assert np.linalg.norm(ours - exact) <= 1e-9 * np.linalg.norm(exact)


@pytest.mark.parametrize(("d", "rank"), [(2, 1), (3, 1), (10, 4), (10, 0), (2, 0)])
def test_a_singular_matrix_gets_its_pseudo_inverse(d, rank):
    spectrum = np.r_[np.geomspace(1, 0.01, rank), np.zeros(d - rank)]
    G, basis = with_spectrum(spectrum)
    inside_range = RANDOM.normal(size=rank)
    g = basis[:, :rank] @ inside_range + 1e-12 * rank * basis[:, -1]  # the last part must not be amplified
    (ours,) = roots([(G, g, 0, 0)])
    np.testing.assert_allclose(ours, basis[:, :rank] @ (inside_range / np.sqrt(spectrum[:rank])), atol=1e-8)


def test_a_root_does_not_depend_on_its_neighbours():
    easy, hard = ((with_spectrum(np.geomspace(1, low, 10))[0], RANDOM.normal(size=10), 0, 1e-8) for low in (0.1, 1e-12))
    np.testing.assert_array_equal(roots([easy] * 4)[0], roots([easy, hard, hard, easy])[0])


def test_the_semidefinite_test_and_its_witness():
    def run(matrices):
        d = matrices.shape[1]
        rows = np.column_stack([matrices.reshape(len(matrices), -1), np.zeros((len(matrices), d))])
        return compiled(lambda x: eigenvalues_at_least(x[: d * d].reshape(d, d), -0.5, x[-d:]), rows)

    matrices = np.array([with_spectrum(RANDOM.uniform(-0.6, 1, 5) * [1, 1, 1, 1, 1])[0] for _ in range(500)])
    passed, witnesses = run(matrices)
    expected = np.linalg.eigvalsh(matrices)[:, 0] >= -0.5
    assert 50 < expected.sum() < 450
    np.testing.assert_array_equal(passed, expected)
    assert all(v @ H @ v < -0.5 * v @ v for H, v in zip(matrices[~expected], witnesses[~expected], strict=True))
    ties = np.array([[[-0.5, 0], [0, 1]], [[0.5, 1], [1, 0.5]], [[-0.5, 1e-9], [1e-9, 1]]])
    assert run(ties)[0].tolist() == [1, 1, 0]
