"""Matrix products, `einsum` and their relatives. All come down to a product of stacks of matrices."""

from collections.abc import Sequence
from functools import reduce
from math import prod
from string import ascii_letters

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike

from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import node_of, stand_in, traced
from saddlesim.compiler.frontend.rules.calling import implements, laid_out_as_by_numpy
from saddlesim.compiler.graph import REAL, apply
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.routines import MatrixProduct
from saddlesim.errors import InputError


def _sum_of_products(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Along the last axis, in the operands' own type: for booleans the sum is `any`."""
    products = a * b
    return np.sum(products, axis=-1, dtype=products.dtype)


def _stacked_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """(n, rows, inner) by (n, inner, columns)."""
    if np.result_type(left.dtype, right.dtype) != REAL:
        return _sum_of_products(left[:, :, None, :], right.mT[:, None, :, :])
    return result(apply(MatrixProduct(), cast(node_of(left), REAL), cast(node_of(right), REAL)))


@implements(np.matmul, np.linalg.matmul)
def _matmul(x1: ArrayLike, x2: ArrayLike) -> np.ndarray:
    a, b = traced(x1), traced(x2)
    if not (a.ndim and b.ndim) or a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise ValueError(f"shapes {a.shape} and {b.shape} cannot be multiplied as matrices")
    if a.ndim == b.ndim == 1:
        return _sum_of_products(a, b)
    left = a if a.ndim > 1 else a[None, :]
    right = b if b.ndim > 1 else b[:, None]
    stack = np.broadcast_shapes(left.shape[:-2], right.shape[:-2])

    def stacked(matrices: np.ndarray) -> np.ndarray:
        return np.broadcast_to(matrices, stack + matrices.shape[-2:]).reshape(prod(stack), *matrices.shape[-2:])

    rows = a.shape[-2:-1]
    columns = b.shape[-1:] if b.ndim > 1 else ()
    return _stacked_product(stacked(left), stacked(right)).reshape(stack + rows + columns)


def _contracted(a: np.ndarray, a_labels: str, b: np.ndarray, b_labels: str, kept: set[str]) -> tuple[np.ndarray, str]:
    """The product of two labelled arrays, summed over their common labels that are not kept, and its labels."""
    common = [label for label in a_labels if label in b_labels]
    stack, inner = [label for label in common if label in kept], [label for label in common if label not in kept]
    rows, columns = ([label for label in labels if label not in common] for labels in (a_labels, b_labels))
    lengths = dict(zip(a_labels + b_labels, a.shape + b.shape, strict=True))

    def grouped(array: np.ndarray, labels: str, *groups: list[str]) -> np.ndarray:
        order = [labels.index(label) for group in groups for label in group]
        return array.transpose(order).reshape([prod(lengths[label] for label in group) for group in groups])

    left, right = grouped(a, a_labels, stack, rows, inner), grouped(b, b_labels, stack, inner, columns)
    labels = "".join(stack + rows + columns)
    return _stacked_product(left, right).reshape([lengths[label] for label in labels]), labels


def _explicit(subscripts: str, operands: Sequence[np.ndarray]) -> tuple[list[str], str]:
    """The labels of each operand and of the result, with letters in place of any ellipsis."""
    left, arrow, output = subscripts.replace(" ", "").partition("->")
    terms = left.split(",")
    hidden = [array.ndim - len(term.replace("...", "")) for array, term in zip(operands, terms, strict=True)]
    spare = "".join(letter for letter in ascii_letters if letter not in subscripts)[: max(hidden)]
    if not arrow:
        output = "..." + "".join(sorted(label for label in left if label.isalpha() and left.count(label) == 1))
    terms = [term.replace("...", spare[len(spare) - count :]) for term, count in zip(terms, hidden, strict=True)]
    return terms, output.replace("...", spare)


@implements(np.einsum, aliasing=True)
def _einsum(subscripts: object, *operands: ArrayLike, optimize: object = False) -> np.ndarray:
    if not isinstance(subscripts, str):
        raise InputError("einsum compiles with its subscripts as text, as in 'ij,j->i'")
    arrays = [traced(operand) for operand in operands]
    np.einsum(subscripts, *(np.zeros([min(length, 2) for length in a.shape]) for a in arrays))  # NumPy's own errors
    terms, output = _explicit(subscripts, arrays)
    lengths: dict[str, int] = {}
    for term, array in zip(terms, arrays, strict=True):
        for label, length in zip(term, array.shape, strict=True):
            (lengths[label],) = np.broadcast_shapes((length,), (lengths.get(label, 1),))

    def relabelled(array: ArrayLike, labels: str, wanted: str) -> np.ndarray:
        """Diagonals and transposes, which are views."""
        return stand_in(array).rearranged(lambda positions: np.einsum(f"{labels}->{wanted}", positions))

    def only(array: np.ndarray, labels: str, needed: str) -> tuple[np.ndarray, str]:
        """Without repeated labels, and summed over those that are not needed."""
        distinct = "".join(dict.fromkeys(labels))
        array = relabelled(array, labels, distinct)
        unneeded = tuple(k for k, label in enumerate(distinct) if label not in needed)
        summed = np.sum(array, unneeded, array.dtype) if unneeded else array
        return traced(summed), "".join(label for label in distinct if label in needed)

    dtype = np.result_type(*(array.dtype for array in arrays))
    if len(arrays) > 1:
        shapes = ([lengths[label] for label in term] for term in terms)
        arrays = [np.broadcast_to(traced(a.astype(dtype)), shape) for a, shape in zip(arrays, shapes, strict=True)]
    found, labels = only(arrays[0], terms[0], "".join(terms[1:]) + output)
    for k in range(1, len(arrays)):
        later = "".join(terms[k + 1 :]) + output
        found, labels = _contracted(found, labels, *only(arrays[k], terms[k], labels + later), set(later))
    found = relabelled(found, labels, output)
    if len(operands) == 1 or found.ndim < 2:
        return found
    return traced(laid_out_as_by_numpy(found, np.einsum, (subscripts, *operands), {}))


@implements(np.tensordot, np.linalg.tensordot)
def _tensordot(
    a: ArrayLike, b: ArrayLike, axes: int | tuple[int | Sequence[int], int | Sequence[int]] = 2
) -> np.ndarray:
    left, right = traced(a), traced(b)
    left_axes, right_axes = (range(-axes, 0), range(axes)) if isinstance(axes, int | np.integer) else axes
    left_labels = ascii_letters[: left.ndim]
    right_labels = list(ascii_letters[left.ndim : left.ndim + right.ndim])
    pairs = zip(normalize_axis_tuple(left_axes, left.ndim), normalize_axis_tuple(right_axes, right.ndim), strict=True)
    for left_axis, right_axis in pairs:
        if left.shape[left_axis] != right.shape[right_axis]:
            raise ValueError(f"shapes {left.shape} and {right.shape} do not match along the axes that are summed")
        right_labels[right_axis] = left_labels[left_axis]
    return _contracted(left, left_labels, right, "".join(right_labels), set())[0]


@implements(np.dot)
def _dot(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    left, right = traced(a), traced(b)
    if not (left.ndim and right.ndim):
        return left * right
    return _matmul(left, right) if right.ndim <= 2 else _tensordot(left, right, (-1, -2))


@implements(np.inner)
def _inner(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    right = traced(b)
    return _dot(a, right.mT if right.ndim > 1 else right)


@implements(np.vdot)
def _vdot(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    return _matmul(traced(a).ravel(), traced(b).ravel())


@implements(np.vecdot, np.linalg.vecdot)
def _vecdot(x1: ArrayLike, x2: ArrayLike, *, axis: int = -1) -> np.ndarray:
    return _sum_of_products(np.moveaxis(traced(x1), axis, -1), np.moveaxis(traced(x2), axis, -1))


@implements(np.outer, np.linalg.outer)
def _outer(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    return traced(a).ravel()[:, None] * traced(b).ravel()


@implements(np.kron)
def _kron(a: ArrayLike, b: ArrayLike) -> np.ndarray:
    left, right = traced(a), traced(b)
    # The same product of an array of positions with ones shows which entries meet.
    left_entries = stand_in(left).rearranged(lambda positions: np.kron(positions, np.ones(right.shape, int)))
    return left_entries * stand_in(right).rearranged(lambda positions: np.kron(np.ones(left.shape, int), positions))


@implements(np.cross, np.linalg.cross)
def _cross(a: ArrayLike, b: ArrayLike, *, axis: int = -1) -> np.ndarray:
    left, right = np.moveaxis(traced(a), axis, -1), np.moveaxis(traced(b), axis, -1)
    if left.shape[-1] != 3 or right.shape[-1] != 3:
        raise InputError("cross compiles for vectors of three entries; for two, write a[0] * b[1] - a[1] * b[0]")
    following, last = [1, 2, 0], [2, 0, 1]
    return np.moveaxis(left[..., following] * right[..., last] - left[..., last] * right[..., following], -1, axis)


@implements(np.linalg.multi_dot)
def _multi_dot(arrays: Sequence[ArrayLike]) -> np.ndarray:
    return reduce(_dot, map(traced, arrays))


@implements(np.linalg.matrix_power, aliasing=True)
def _matrix_power(a: ArrayLike, n: int) -> np.ndarray:
    matrix = traced(a)
    if matrix.ndim < 2 or matrix.shape[-1] != matrix.shape[-2]:
        raise np.linalg.LinAlgError(f"only a square matrix has powers, not an array of shape {matrix.shape}")
    if n < 0:
        return _matrix_power(np.linalg.inv(matrix), -n)
    if n == 0:
        return np.broadcast_to(np.eye(matrix.shape[-1], dtype=matrix.dtype), matrix.shape).copy()
    return reduce(_matmul, [matrix] * n)


@implements(np.convolve)
def _convolve(a: ArrayLike, v: ArrayLike, mode: str = "full") -> np.ndarray:
    longer, shorter = sorted((traced(a).ravel(), traced(v).ravel()), key=len, reverse=True)
    reach = len(shorter) - 1
    before, after = {"full": (reach, reach), "same": (reach - reach // 2, reach // 2), "valid": (0, 0)}[mode]
    return np.lib.stride_tricks.sliding_window_view(np.pad(longer, (before, after)), len(shorter)) @ shorter[::-1]


@implements(np.correlate)
def _correlate(a: ArrayLike, v: ArrayLike, mode: str = "valid") -> np.ndarray:
    left, right = traced(a), traced(v)
    if len(left) < len(right):
        return _convolve(right, left[::-1], mode)[::-1].copy()
    return _convolve(left, right[::-1], mode)


@implements(np.cov)
def _cov(
    m: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None
) -> np.ndarray:
    variables = [traced(m)] if y is None else [traced(m), traced(y)]
    samples = np.vstack([each if rowvar else each.T for each in variables])
    centred = samples - samples.mean(axis=1, keepdims=True)
    if ddof is None:
        ddof = 0 if bias else 1
    return (centred @ centred.T / (samples.shape[1] - ddof)).squeeze()


@implements(np.corrcoef)
def _corrcoef(x: ArrayLike, y: ArrayLike | None = None, rowvar: bool = True) -> np.ndarray:
    covariance = _cov(x, y, rowvar)
    if not covariance.ndim:
        return covariance / covariance
    deviations = np.sqrt(np.diag(covariance))
    return np.clip(covariance / deviations[:, None] / deviations, -1, 1)


def _matvec(x1: ArrayLike, x2: ArrayLike) -> np.ndarray:
    return _matmul(x1, traced(x2)[..., None])[..., 0]


def _vecmat(x1: ArrayLike, x2: ArrayLike) -> np.ndarray:
    return _matvec(traced(x2).mT, x1)


implements(np.matvec)(_matvec)
implements(np.vecmat)(_vecmat)
