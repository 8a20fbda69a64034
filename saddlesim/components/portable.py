"""Linear algebra for what a built-in derives from its parameters, with the same bits on every processor.

BLAS rounds by its build, its threads and the processor. A cell's identity covers its exact arrays, so with BLAS
a sweep could not be resumed on another kind of node.
"""

import numpy as np
lazy from scipy.linalg import eigh_tridiagonal  # slow to import


def norm(vector: np.ndarray) -> float:
    return np.sqrt(np.sum(vector * vector))


def orthonormal_columns(matrix: np.ndarray) -> np.ndarray:
    """By Gram-Schmidt."""
    vectors = matrix.T.copy()
    for k, vector in enumerate(vectors):
        earlier = vectors[:k]
        for _ in range(2):  # the second pass removes what rounding has left of the earlier directions
            vector -= np.einsum("i,ij->j", np.einsum("ij,j->i", earlier, vector), earlier)
        vector /= norm(vector)
    return vectors.T.copy()


def _tridiagonal(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """T and Q with matrix = Q T Q', by Householder's reflections."""
    T, Q = matrix.copy(), np.eye(len(matrix))
    for k in range(1, len(matrix) - 1):
        normal = T[k:, k - 1].copy()
        if not normal[1:].any():
            continue
        normal /= np.abs(normal).max()  # so that no square overflows or vanishes
        normal[0] += np.copysign(norm(normal), normal[0])
        normal /= norm(normal)
        for block in (T[:, k:], T.T[:, k:], Q[:, k:]):
            block -= 2 * np.outer(np.einsum("ij,j->i", block, normal), normal)
    return T, Q


def eigh(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `np.linalg.eigh`: a symmetric matrix's eigenvalues in ascending order, and its eigenvectors as columns."""
    T, Q = _tridiagonal(matrix)
    diagonal, beside = np.diag(T), np.diag(T, -1)
    if not beside.any():
        order = np.argsort(diagonal, kind="stable")
        return diagonal[order], Q[:, order]
    values, vectors = eigh_tridiagonal(diagonal, beside, lapack_driver="stev")  # it does no arithmetic in BLAS
    return values, np.einsum("ij,jk->ik", Q, vectors)
