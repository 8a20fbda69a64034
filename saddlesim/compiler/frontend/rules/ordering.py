"""Sorting, and what depends on the order of the entries."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from saddlesim.compiler.frontend.array import Traced, result
from saddlesim.compiler.frontend.conversions import plain, traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.graph import REAL, apply
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import gather, positions_in
from saddlesim.compiler.operations.routines import ArgSort


def _by_rows(a: object, axis: int | None, each_row: Callable[[Traced], Any]) -> Any:
    """Applies a function of a matrix, which keeps its shape, to the vectors along an axis."""
    vectors: Any = traced(a).ravel() if axis is None else np.moveaxis(traced(a), axis, -1)
    found = each_row(vectors.reshape(-1, vectors.shape[-1])).reshape(vectors.shape)
    return found if axis is None else np.moveaxis(found, -1, axis)


def _order(matrix: Traced) -> Traced:
    return result(apply(ArgSort(), cast(matrix.node, REAL)))


def _sorted(matrix: Traced) -> Traced:
    return result(gather(matrix.node, _order(matrix).node + positions_in(matrix.shape)[:, :1]))


@implements(np.argsort)
def _argsort(a: object, axis: int | None = -1, kind: object = None, *, stable: object = None) -> Any:
    return _by_rows(a, axis, _order)


@implements(np.sort)
def _sort(a: object, axis: int | None = -1, kind: object = None, *, stable: object = None) -> Any:
    return _by_rows(a, axis, _sorted)


# NumPy leaves open how a partition orders each side, so a full sort is one.


@implements(np.argpartition)
def _argpartition(a: object, kth: object, axis: int | None = -1) -> Any:
    return _argsort(a, axis)


@implements(np.partition)
def _partition(a: object, kth: object, axis: int | None = -1) -> Any:
    return _sort(a, axis)


def _first_extreme(extreme: Callable, a: object, axis: int | None = None, *, keepdims: bool = False) -> Any:
    """The index of the first entry that is the extreme, or of the first NaN."""
    values = traced(a)
    counting = positions_in(values.shape) if axis is None else np.indices(values.shape, sparse=True)[axis]
    is_extreme = (values == extreme(values, axis, keepdims=True)) | np.isnan(values)
    return np.min(np.where(is_extreme, counting, values.size), axis, keepdims=keepdims)


implements(np.argmax)(partial(_first_extreme, np.max))
implements(np.argmin)(partial(_first_extreme, np.min))


@implements(np.quantile)
def _quantile(a: object, q: object, axis: int | None = None, *, keepdims: bool = False) -> Any:
    values = traced(a)
    ordered = np.moveaxis(_sort(values, axis), axis or 0, 0).astype(float)
    place = traced(q) * (len(ordered) - 1)
    below = np.floor(place).astype(int)
    above = np.minimum(below + 1, len(ordered) - 1)
    share = traced(place - below).reshape(np.shape(place) + (1,) * (ordered.ndim - 1))
    found = ordered[below] + share * (ordered[above] - ordered[below])
    found = np.where(np.isnan(ordered[-1]), np.nan, found)
    kept = np.zeros(values.shape).sum(axis, keepdims=keepdims).shape
    return found.reshape(np.shape(place) + kept)[()]


@implements(np.percentile)
def _percentile(a: object, q: object, axis: int | None = None, *, keepdims: bool = False) -> Any:
    return _quantile(a, traced(q) / 100, axis, keepdims=keepdims)


@implements(np.median)
def _median(a: object, axis: int | None = None, *, keepdims: bool = False) -> Any:
    ordered = np.moveaxis(_sort(a, axis), axis or 0, 0)
    middle = ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1]
    found = np.where(np.isnan(ordered[-1]), np.nan, middle.mean(axis=0))
    return found.reshape(np.zeros(traced(a).shape).sum(axis, keepdims=keepdims).shape)[()]


@implements(np.searchsorted)
def _searchsorted(a: object, v: object, side: str = "left") -> Any:
    ordered, values = traced(a), traced(v)[..., None]
    if plain(side) == "left":
        return np.sum((ordered < values) | (np.isnan(values) & ~np.isnan(ordered)), axis=-1)
    return np.sum((ordered <= values) | np.isnan(values), axis=-1)


@implements(np.digitize)
def _digitize(x: object, bins: object, right: bool = False) -> Any:
    edges, side = traced(bins), "left" if right else "right"
    falling = len(edges) - _searchsorted(edges[::-1], x, side)
    return np.where(edges[0] <= edges[-1], _searchsorted(edges, x, side), falling)[()]


@implements(np.interp)
def _interp(x: object, xp: object, fp: object, left: Any = None, right: Any = None) -> Any:
    at, points, values = traced(x), traced(xp), traced(fp).astype(float)
    k = np.clip(_searchsorted(points, at, "right") - 1, 0, max(len(points) - 2, 0))
    slopes = np.append(np.diff(values) / np.diff(points), 0.0)
    between = np.where(at == points[-1], values[-1], values[k] + slopes[k] * (at - points[k]))
    found = np.where(at > points[-1], values[-1] if right is None else right, between)
    return np.where(at < points[0], values[0] if left is None else left, found)[()]


@implements(np.isin)
def _isin(element: object, test_elements: object, *, invert: bool = False) -> Any:
    return np.any(traced(element)[..., None] == traced(test_elements).ravel(), axis=-1) != invert
