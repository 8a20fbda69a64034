"""Holds the factorisations to NumPy on hard matrices."""

from functools import cache

import numpy as np
import pytest
from scipy import linalg

from saddlesim.compiler.frontend.conversions import node_of
from saddlesim.compiler.graph import apply, parts
from saddlesim.compiler.operations.elimination import Cholesky, Determinant, LogDeterminant, Solve
from saddlesim.compiler.operations.orthogonal import QR, SVD, Eigh
from saddlesim.engine.compiled import CompiledFunction

EPS = np.finfo(float).eps
SQUARE = [(d, d) for d in (2, 3, 24)]


def orthogonal(random, d):
    return np.linalg.qr(random.normal(size=(d, d)))[0]


@cache
def hard_matrices(m, n, symmetric=False):
    random, k = np.random.default_rng([m, n]), min(m, n)
    count = np.arange(k)
    spectra = [np.ones(k), count // 2, count == 0, count > 0, 1 + 1e-15 * count, (-1.0) ** count]
    spectra += [np.geomspace(1, least, k) for least in (1e-3, 1e-8, 1e-17, 1e-100)]
    found = [np.zeros((m, n)), np.ones((m, n)), np.eye(m, n, -1), np.eye(m, n)[::-1], -np.eye(m, n)]
    found.append(np.eye(m, n) * abs(np.arange(n) - n // 2) + np.eye(m, n, 1) + np.eye(m, n, -1))  # close pairs
    for spectrum in spectra:
        left = orthogonal(random, m)[:, :k]
        found.append(left * spectrum @ (left if symmetric else orthogonal(random, n)[:, :k]).T)
    for _ in range(6):
        plain = random.normal(size=(m, n))
        graded = plain * np.outer(np.geomspace(1, 1e-40, m), np.geomspace(1, 1e-40, n))
        sparse = plain.round() * (random.random((m, n)) < 0.3)
        wild = plain * 10.0 ** random.integers(-150, 1, (m, n))
        found += [plain, 1e-280 * plain, 1e280 * plain, graded, graded[::-1, ::-1], sparse, np.triu(sparse), wild]
    stack = np.array(found)
    return np.tril(stack) + np.tril(stack, -1).mT if symmetric else stack


def in_a_kernel(operation, *stacks, width=4):
    """The operation's results, with one matrix in each run."""
    shapes = [stack.shape[1:] for stack in stacks]
    ends = np.cumsum([np.prod(shape) for shape in shapes])

    def results(_, row):
        pieces = zip(np.split(row, ends[:-1]), shapes, strict=True)
        return parts(apply(operation, *(node_of(piece.reshape(1, *shape)) for piece, shape in pieces)))

    rows = np.hstack([stack.reshape(len(stack), -1) for stack in stacks])
    return [found[:, 0] for found in CompiledFunction(results, [None], rows.shape[1], width)(rows)]


def size_of(stack):
    return np.abs(stack).reshape(len(stack), -1).max(axis=1)


def assert_within_rounding(errors, sizes, d):
    excess = np.flatnonzero(~(size_of(errors) <= 8 * d * EPS * sizes))
    assert not excess.size, f"matrices {excess}: {size_of(errors)[excess] / (EPS * sizes)[excess]} ulp"


def assert_orthonormal(columns):
    assert_within_rounding(columns.mT @ columns - np.eye(columns.shape[2]), np.ones(len(columns)), columns.shape[1])


@pytest.mark.parametrize("shape", SQUARE, ids=str)
def test_eigh(shape):
    a, d = hard_matrices(*shape, symmetric=True), shape[0]
    (rows,) = in_a_kernel(Eigh(with_vectors=True), np.where(np.tri(d), a, np.nan))
    values, vectors, expected = rows[:, 0], rows[:, 1:], np.linalg.eigvalsh(a)
    assert_within_rounding(values - expected, size_of(expected), d)
    assert_within_rounding(vectors * values[:, None] @ vectors.mT - a, size_of(expected), d)
    assert_orthonormal(vectors)
    np.testing.assert_array_equal(vectors[0], np.eye(d))  # of the zero matrix, as in LAPACK


@pytest.mark.parametrize("shape", [*SQUARE, (9, 4)], ids=str)
def test_svd(shape):
    a, (m, n) = hard_matrices(*shape), shape
    s, u, vh = in_a_kernel(SVD(full_matrices=True), a)
    expected = np.linalg.svdvals(a)
    assert_within_rounding(s - expected, size_of(expected), m)
    assert_within_rounding(u[..., :n] * s[:, None] @ vh - a, size_of(expected), m)
    assert_orthonormal(u)
    assert_orthonormal(vh)
    assert not np.signbit(s).any()
    np.testing.assert_array_equal(u[0, :, :n] @ vh[0], np.eye(m, n))


def test_the_small_values_of_a_graded_matrix_keep_their_digits():
    random = np.random.default_rng(0)
    factor, grades = random.normal(size=(20, 24, 90)), np.geomspace(1, 1e-12, 24)
    a = factor @ factor.mT * np.outer(grades, grades)
    least = 1 / np.linalg.eigvalsh(np.linalg.inv(factor @ factor.mT) / np.outer(grades, grades))[:, -1]
    np.testing.assert_allclose(in_a_kernel(Eigh(with_vectors=True), a)[0][:, 0, 0], least, rtol=1e-10)
    np.testing.assert_allclose(in_a_kernel(SVD(full_matrices=True), a)[0][:, -1], least, rtol=1e-10)


@pytest.mark.parametrize("shape", [(24, 24), (9, 4), (4, 9)], ids=str)
def test_qr_has_lapacks_signs(shape):
    a = hard_matrices(*shape)
    q, r = in_a_kernel(QR(complete=True), a)
    assert_within_rounding(q @ r - a, size_of(r), shape[0])
    assert_orthonormal(q)
    is_determined = np.linalg.cond(a[..., : min(shape)]) < 1e4
    is_determined[[0, 2]] = True  # zero, and a shifted identity
    is_determined &= (a != 0).all(axis=(1, 2)) | (np.arange(len(a)) < 5)  # else rounding may pick the sign of a zero
    np.testing.assert_allclose(q[is_determined], np.linalg.qr(a[is_determined], "complete").Q, atol=1e-10)


@pytest.mark.parametrize("shape", SQUARE[1:], ids=str)
def test_solve(shape):
    a, d = hard_matrices(*shape), shape[0]
    b = a @ np.random.default_rng(0).normal(size=(d, 2))
    (x,) = in_a_kernel(Solve(), a, b)
    solved = ~np.isnan(x).any(axis=(1, 2))
    assert solved[np.linalg.cond(a) < 1e14].all()
    assert np.isnan(x[:3]).all()
    assert_within_rounding((a @ x - b)[solved], (size_of(a) * size_of(x))[solved], d)


@pytest.mark.parametrize("d", [3, 24])
def test_determinants(d):
    overflowing = np.diag(np.resize([1e300, 1e300, 1e-300, 1e-300], d)[::-1])
    a = np.array([*hard_matrices(d, d), overflowing])
    (both,), (plain,) = in_a_kernel(LogDeterminant(), a), in_a_kernel(Determinant(), a)
    is_determined = np.linalg.cond(a) < 1e4
    is_determined[[0, 1, 2, -1]] = True
    with np.errstate(over="ignore"):
        np.testing.assert_allclose(plain[is_determined], np.linalg.det(a[is_determined]), rtol=1e-11)
    np.testing.assert_allclose(both[is_determined].T, np.linalg.slogdet(a[is_determined]), rtol=1e-14, atol=1e-11)


def test_cholesky():
    d = 24
    a = np.array([*hard_matrices(d, d, symmetric=True), 1e-280 * linalg.pascal(d).astype(float), linalg.hilbert(d)])
    (lower,) = in_a_kernel(Cholesky(), np.where(np.tri(d), a, np.nan))
    factorised, spectra = ~np.isnan(lower[:, -1, -1]), np.linalg.eigvalsh(a)
    margin = 1e-13 * size_of(spectra)
    assert factorised[spectra[:, 0] > margin].all()
    assert not factorised[spectra[:, 0] <= -margin].any()
    assert_within_rounding((lower @ lower.mT - a)[factorised], size_of(a)[factorised], d)
    assert not np.triu(lower, 1).any()


@pytest.mark.parametrize("operation", [Eigh(with_vectors=True), SVD(full_matrices=True), LogDeterminant()], ids=str)
def test_bits_depend_neither_on_the_neighbours_nor_on_the_width(operation):
    a = hard_matrices(24, 24).copy()
    a[5::9, 3, 1], a[7::11, 2, 2] = np.nan, np.inf
    finite, order = np.isfinite(a).all(axis=(1, 2)), np.random.default_rng(0).permutation(len(a))
    alone, together = in_a_kernel(operation, a, width=1), in_a_kernel(operation, a[order])
    for one, other in zip(alone, together, strict=True):
        assert one[finite].tobytes() == other[np.argsort(order)][finite].tobytes()
    if operation != LogDeterminant():
        assert np.isnan(together[0].reshape(len(a), -1)[~finite[order], 0]).all()
