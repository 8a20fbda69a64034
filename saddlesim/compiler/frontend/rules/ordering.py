"""Sorting, and what depends on the order of the entries."""

from collections.abc import Callable
from functools import partial
from math import prod

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike

from saddlesim.compiler.frontend.array import as_array, result
from saddlesim.compiler.frontend.conversions import node_of, traced
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.rules.ufuncs import Axes
from saddlesim.compiler.graph import REAL, apply
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import gather, positions_in
from saddlesim.compiler.operations.routines import ArgSort
from saddlesim.errors import InputError


def _by_rows(a: ArrayLike, axis: int | None, each_row: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Applies a function of a matrix, which keeps its shape, to the vectors along an axis."""
    vectors = traced(a).ravel() if axis is None else np.moveaxis(traced(a), axis, -1)
    found = each_row(vectors.reshape(-1, vectors.shape[-1])).reshape(vectors.shape)
    return found if axis is None else np.moveaxis(found, -1, axis)


def _order(matrix: np.ndarray) -> np.ndarray:
    return result(apply(ArgSort(), cast(node_of(matrix), REAL)))


def _sorted(matrix: np.ndarray) -> np.ndarray:
    return result(gather(node_of(matrix), node_of(_order(matrix)) + positions_in(matrix.shape)[:, :1]))


@implements(np.argsort)
def _argsort(
    a: ArrayLike, axis: int | None = -1, kind: ArrayLike | None = None, *, stable: ArrayLike | None = None
) -> np.ndarray:
    return _by_rows(np.atleast_1d(traced(a)), axis, _order)


@implements(np.sort)
def _sort(
    a: ArrayLike, axis: int | None = -1, kind: ArrayLike | None = None, *, stable: ArrayLike | None = None
) -> np.ndarray:
    return _by_rows(a, axis, _sorted)


# NumPy leaves open how a partition orders each side, so a full sort is one.


@implements(np.argpartition)
def _argpartition(a: ArrayLike, kth: ArrayLike, axis: int | None = -1, kind: object = None) -> np.ndarray:
    return _argsort(a, axis)


@implements(np.partition)
def _partition(a: ArrayLike, kth: ArrayLike, axis: int | None = -1, kind: object = None) -> np.ndarray:
    return _sort(a, axis)


def _first_extreme(extreme: Callable, a: ArrayLike, axis: int | None = None, *, keepdims: bool = False) -> np.ndarray:
    """The index of the first entry that is the extreme, or of the first NaN."""
    values = traced(a)
    counting = positions_in(values.shape) if axis is None else np.indices(values.shape, sparse=True)[axis]
    is_extreme = (values == extreme(values, axis, keepdims=True)) | np.isnan(values)
    candidates = np.where(is_extreme, counting, values.size)
    return np.min(candidates, axis, keepdims=True) if keepdims else np.min(candidates, axis)


implements(np.argmax)(partial(_first_extreme, np.max))
implements(np.argmin)(partial(_first_extreme, np.min))


def _ordered(a: ArrayLike, axis: Axes, keepdims: bool) -> np.ndarray:
    """The entries along some axes, sorted along a new first axis. The other axes have a reduction's shape."""
    values = traced(a)
    axes = tuple(range(values.ndim)) if axis is None else normalize_axis_tuple(axis, values.ndim)
    kept = [1 if k in axes else size for k, size in enumerate(values.shape) if keepdims or k not in axes]
    count = prod(values.shape[k] for k in axes)
    return _sort(np.moveaxis(values, axes, range(len(axes))).reshape(count, *kept), 0)


@implements(np.quantile)
def _quantile(
    a: ArrayLike, q: ArrayLike, axis: Axes = None, *, method: str = "linear", keepdims: bool = False
) -> np.ndarray:
    if method != "linear":
        raise InputError("quantiles compile with method='linear'; for another, index np.sort(...)")
    ordered, fraction = _ordered(a, axis, keepdims), traced(q)
    require(node_of((fraction >= 0) & (fraction <= 1)), "a quantile must be from 0 to 1, and a percentile up to 100")
    if fraction.dtype != REAL and ordered.dtype != REAL:  # the least or the greatest entry, in its own type
        return np.take(ordered, fraction * (len(ordered) - 1), axis=0)
    ordered = ordered.astype(float)
    place = fraction * (len(ordered) - 1)
    below = np.floor(place).astype(int)
    above = np.minimum(below + 1, len(ordered) - 1)
    share = traced(place - below).reshape(np.shape(place) + (1,) * (ordered.ndim - 1))
    found = ordered[below] + share * (ordered[above] - ordered[below])
    return np.where(np.isnan(ordered[-1]), np.nan, found)[()]


@implements(np.percentile)
def _percentile(
    a: ArrayLike, q: ArrayLike, axis: Axes = None, *, method: str = "linear", keepdims: bool = False
) -> np.ndarray:
    return _quantile(a, traced(q) / 100, axis, method=method, keepdims=keepdims)


@implements(np.median)
def _median(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> np.ndarray:
    ordered = _ordered(a, axis, keepdims)
    middle = ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1]
    return np.where(np.isnan(ordered[-1]), np.nan, middle.mean(axis=0))[()]


@implements(np.searchsorted)
def _searchsorted(a: ArrayLike, v: ArrayLike, side: str = "left") -> np.ndarray:
    ordered, values = traced(a), traced(v)[..., None]
    if side == "left":
        return np.sum((ordered < values) | (np.isnan(values) & ~np.isnan(ordered)), axis=-1)
    return np.sum((ordered <= values) | np.isnan(values), axis=-1)


@implements(np.digitize)
def _digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> np.ndarray:
    edges, side = traced(bins), "left" if right else "right"
    falling = len(edges) - _searchsorted(edges[::-1], x, side)
    return np.where(edges[0] <= edges[-1], _searchsorted(edges, x, side), falling)[()]


@implements(np.interp)
def _interp(
    x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: ArrayLike | None = None, right: ArrayLike | None = None
) -> np.ndarray:
    at, points, values = traced(x), traced(xp), traced(fp).astype(float)
    k = np.clip(_searchsorted(points, at, "right") - 1, 0, max(len(points) - 2, 0))
    slopes = np.append(np.diff(values) / np.diff(points), 0.0)
    between = np.where(at == points[-1], values[-1], values[k] + slopes[k] * (at - points[k]))
    found = np.where(at > points[-1], values[-1] if right is None else right, between)
    return np.where(at < points[0], values[0] if left is None else left, found)[()]


@implements(np.isin)
def _isin(
    element: ArrayLike, test_elements: ArrayLike, assume_unique: bool = False, invert: bool = False
) -> np.ndarray:
    return as_array(node_of(np.any(traced(element)[..., None] == traced(test_elements).ravel(), axis=-1) != invert))
