"""The factorisations of `np.linalg`, and what follows from them. Each takes a matrix or a stack of them."""

from math import prod
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import node_of, traced
from saddlesim.compiler.frontend.recording import diverge_unless
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.graph import REAL, Operation, apply, parts
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.elimination import Cholesky, Determinant, LogDeterminant, Solve
from saddlesim.compiler.operations.indexing import reshape
from saddlesim.compiler.operations.orthogonal import QR, SVD, Eigh, SingularValues
from saddlesim.errors import InputError

_EPSILON = np.finfo(float).eps
_PINV_CUTOFF = 1e-15  # NumPy's default
_UNSET = object()


# NumPy does not export its own types for these results.
class EighResult(NamedTuple):
    eigenvalues: np.ndarray
    eigenvectors: np.ndarray


class SVDResult(NamedTuple):
    U: np.ndarray
    S: np.ndarray
    Vh: np.ndarray


class QRResult(NamedTuple):
    Q: np.ndarray
    R: np.ndarray


class SlogdetResult(NamedTuple):
    sign: np.ndarray
    logabsdet: np.ndarray


def _matrices(a: ArrayLike) -> np.ndarray:
    array = traced(a)
    if array.ndim < 2 or not array.size:
        raise np.linalg.LinAlgError(f"this needs a matrix or a stack of them, not an array of shape {array.shape}")
    return array


def _square(a: ArrayLike) -> np.ndarray:
    array = _matrices(a)
    if array.shape[-1] != array.shape[-2]:
        raise np.linalg.LinAlgError(f"this needs a square matrix or a stack of them, not the shape {array.shape}")
    return array


def _on_each(operation: Operation, *arrays: np.ndarray) -> list[np.ndarray]:
    """The results of an operation on stacks, for arrays with any number of leading axes, which they share."""
    leading = arrays[0].shape[:-2]
    stacks = [reshape(cast(node_of(array), REAL), (prod(leading), *array.shape[-2:])) for array in arrays]
    return [result(reshape(each, leading + each.shape[1:])) for each in parts(apply(operation, *stacks))]


def _diverge_at_nan(entries: np.ndarray) -> None:
    """The primitives give NaN where NumPy raises LinAlgError."""
    diverge_unless(node_of(~np.isnan(entries)))


@implements(np.linalg.solve)
def _solve(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    matrices, given = _square(a), traced(b)
    sides = given[:, None] if given.ndim == 1 else given
    if sides.ndim < 2 or sides.shape[-2] != matrices.shape[-1] or not sides.size:
        raise ValueError(f"a matrix of shape {matrices.shape} does not fit a right-hand side of shape {given.shape}")
    leading = np.broadcast_shapes(matrices.shape[:-2], sides.shape[:-2])
    (found,) = _on_each(Solve(), *(np.broadcast_to(each, leading + each.shape[-2:]) for each in (matrices, sides)))
    # A NaN that comes from the right-hand side is no failure.
    diverge_unless(node_of(~np.isnan(found[..., 0, 0]) | ~np.isfinite(sides[..., 0]).all(axis=-1)))
    return found[..., 0] if given.ndim == 1 else found


@implements(np.linalg.inv)
def _inv(a: ArrayLike) -> np.ndarray:
    matrices = _square(a)
    return _solve(matrices, np.eye(matrices.shape[-1]))


@implements(np.linalg.det)
def _det(a: ArrayLike) -> np.ndarray:
    return _on_each(Determinant(), _square(a))[0]


@implements(np.linalg.slogdet)
def _slogdet(a: ArrayLike) -> SlogdetResult:
    (both,) = _on_each(LogDeterminant(), _square(a))
    return SlogdetResult(*np.moveaxis(both, -1, 0))


@implements(np.linalg.cholesky)
def _cholesky(a: ArrayLike, *, upper: bool = False) -> np.ndarray:
    matrices = _square(a)
    (lower,) = _on_each(Cholesky(), matrices.mT if upper else matrices)
    _diverge_at_nan(lower[..., -1, -1])
    return lower.mT if upper else lower


@implements(np.linalg.qr)
def _qr(a: ArrayLike, mode: str = "reduced") -> QRResult | np.ndarray:
    if mode not in ("reduced", "complete", "r"):
        raise InputError(f"qr compiles in the modes 'reduced', 'complete' and 'r', not {mode!r}")
    q, r = _on_each(QR(complete=mode == "complete"), _matrices(a))
    return r if mode == "r" else QRResult(q, r)


def _eigh_rows(a: ArrayLike, triangle: str, with_vectors: bool) -> np.ndarray:
    if triangle.upper() not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {triangle!r}")
    matrices = _square(a)
    (rows,) = _on_each(Eigh(with_vectors), matrices if triangle.upper() == "L" else matrices.mT)
    _diverge_at_nan(rows[..., 0, 0])
    return rows


@implements(np.linalg.eigh)
def _eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    rows = _eigh_rows(a, UPLO, with_vectors=True)
    return EighResult(rows[..., 0, :].copy(), rows[..., 1:, :].copy())


@implements(np.linalg.eigvalsh)
def _eigvalsh(a: ArrayLike, UPLO: str = "L") -> np.ndarray:
    return _eigh_rows(a, UPLO, with_vectors=False)[..., 0, :]


def _is_wide(matrices: np.ndarray) -> bool:
    return matrices.shape[-1] > matrices.shape[-2]


def _read(a: ArrayLike, hermitian: bool) -> np.ndarray:
    """Of a matrix that is said to be symmetric, NumPy reads only the lower triangle."""
    if not hermitian:
        return _matrices(a)
    matrices = _square(a)
    return np.where(np.tri(matrices.shape[-1], dtype=bool), matrices, matrices.mT)


@implements(np.linalg.svdvals)
def singular_values(x: ArrayLike) -> np.ndarray:
    matrices = _matrices(x)
    (values,) = _on_each(SingularValues(), matrices.mT if _is_wide(matrices) else matrices)
    _diverge_at_nan(values[..., 0])
    return values


def _decomposed(matrices: np.ndarray, full_matrices: bool) -> SVDResult:
    if _is_wide(matrices):
        v, s, uh = _decomposed(matrices.mT, full_matrices)
        return SVDResult(uh.mT, s, v.mT)
    s, u, vh = _on_each(SVD(full_matrices), matrices)
    _diverge_at_nan(s[..., 0])
    return SVDResult(u, s, vh)


@implements(np.linalg.svd)
def _svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> SVDResult | np.ndarray:
    matrices = _read(a, hermitian)
    return _decomposed(matrices, bool(full_matrices)) if compute_uv else singular_values(matrices)


def _is_significant(values: np.ndarray, cutoff: object) -> np.ndarray:
    """Which singular values are above a share of the largest."""
    return values > traced(cutoff)[..., None] * values[..., :1]


def _reciprocals(values: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return np.where(kept, 1 / values, 0.0)


def _rounding_of(matrices: np.ndarray) -> float:
    return float(max(matrices.shape[-2:]) * _EPSILON)


@implements(np.linalg.pinv)
def _pinv(
    a: ArrayLike, rcond: ArrayLike | None = None, hermitian: bool = False, *, rtol: object = _UNSET
) -> np.ndarray:
    matrices = _read(a, hermitian)
    if rtol is _UNSET:
        rtol = _PINV_CUTOFF if rcond is None else rcond
    elif rcond is not None:
        raise ValueError("give either rtol or rcond")
    u, s, vh = _decomposed(matrices, full_matrices=False)
    kept = _is_significant(s, _rounding_of(matrices) if rtol is None else rtol)
    return vh.mT * _reciprocals(s, kept)[..., None, :] @ u.mT


@implements(np.linalg.lstsq)
def _lstsq(a: ArrayLike, b: ArrayLike, rcond: ArrayLike | None = None) -> tuple[np.ndarray, ...]:
    """NumPy leaves out the residuals if the rank falls short. Here no shape can depend on values, so they stay."""
    matrix, given = _matrices(a), traced(b)
    if matrix.ndim != 2 or given.ndim not in (1, 2) or len(given) != len(matrix):
        raise np.linalg.LinAlgError(f"lstsq cannot fit the shapes {matrix.shape} and {given.shape}")
    sides = given.reshape(len(given), -1)
    u, s, vh = _decomposed(matrix, full_matrices=False)
    cutoff = traced(_rounding_of(matrix) if rcond is None else rcond)
    kept = _is_significant(s, np.where(cutoff < 0, _EPSILON / 2, cutoff))
    found = vh.T @ (_reciprocals(s, kept)[:, None] * (u.T @ sides))
    residuals = np.sum((matrix @ found - sides) ** 2, axis=0) if len(matrix) > len(found) else np.zeros(0)
    return found.reshape(len(found), *given.shape[1:]), residuals, np.sum(kept), s


@implements(np.linalg.matrix_rank)
def _matrix_rank(
    A: ArrayLike, tol: ArrayLike | None = None, hermitian: bool = False, *, rtol: ArrayLike | None = None
) -> np.ndarray:
    if tol is not None and rtol is not None:
        raise ValueError("give either tol or rtol")
    matrices = _read(np.atleast_2d(traced(A)), hermitian)
    values = singular_values(matrices)
    if tol is not None:
        return np.sum(values > traced(tol)[..., None], axis=-1)
    return np.sum(_is_significant(values, _rounding_of(matrices) if rtol is None else rtol), axis=-1)


@implements(np.linalg.cond)
def _cond(x: ArrayLike, p: float | Literal["fro", "nuc"] | None = None) -> np.ndarray:
    matrices = _matrices(x)
    if p is None or p in (2, -2):
        values = singular_values(matrices)
        found = values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    else:
        # Not by `inv`, since a singular matrix is no failure here.
        (inverses,) = _on_each(Solve(), _square(matrices), np.broadcast_to(np.eye(matrices.shape[-1]), matrices.shape))
        found = np.multiply(*(np.linalg.norm(each, p, (-2, -1)) for each in (matrices, inverses)))
    return np.where(np.isnan(found) & ~np.isnan(matrices).any(axis=(-2, -1)), np.inf, found)[()]
