import numpy as np
import pytest

from saddlesim.components import portable

RANDOM = np.random.default_rng(0)
FACTOR = RANDOM.standard_normal((40, 40))
MATRICES = {
    "dense": FACTOR + FACTOR.T,
    "singular": FACTOR[:, :3] @ FACTOR[:, :3].T,
    "repeated": np.eye(5) + np.ones((5, 5)),
    "diagonal": np.diag([3.0, 1, 2, 1]),
    "two by two": np.array([[2.0, 1], [1, 2]]),
    "one by one": np.array([[4.0]]),
    "tiny": 1e-200 * (FACTOR + FACTOR.T),
    "huge": 1e200 * (FACTOR + FACTOR.T),
}


@pytest.mark.parametrize("name", MATRICES)
def test_eigh_agrees_with_lapack(name):
    matrix = MATRICES[name]
    tolerance = 1e-13 * np.abs(matrix).max()
    values, vectors = portable.eigh(matrix)
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix), rtol=0, atol=tolerance)
    np.testing.assert_allclose((vectors * values) @ vectors.T, matrix, rtol=0, atol=tolerance)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(matrix)), rtol=0, atol=1e-13)


def test_orthonormal_columns_are_those_of_qr():
    q, r = np.linalg.qr(FACTOR)
    np.testing.assert_allclose(portable.orthonormal_columns(FACTOR), q * np.sign(np.diag(r)), rtol=0, atol=1e-13)
