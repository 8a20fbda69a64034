"""Sums, means, norms and differences."""

from functools import partial
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import DTypeLike

from saddlesim.compiler.frontend.array import Traced
from saddlesim.compiler.frontend.conversions import traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.rules.ufuncs import Axes, accumulation, reduction
from saddlesim.errors import InputError


def _total(
    ufunc: np.ufunc,
    a: object,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    initial: object = None,
    where: object = True,
) -> Any:
    return reduction(ufunc, a, axis, dtype, keepdims=keepdims, initial=initial, where=where)


def _running(ufunc: np.ufunc, a: object, axis: int | None = None, dtype: DTypeLike | None = None) -> Any:
    return accumulation(ufunc, traced(a).ravel() if axis is None else a, axis or 0, dtype)


implements(np.sum)(partial(_total, np.add))
implements(np.prod)(partial(_total, np.multiply))
implements(np.max, np.amax)(partial(_total, np.maximum))
implements(np.min, np.amin)(partial(_total, np.minimum))
implements(np.nanmax)(partial(_total, np.fmax))
implements(np.nanmin)(partial(_total, np.fmin))
implements(np.any)(partial(_total, np.logical_or))
implements(np.all)(partial(_total, np.logical_and))
implements(np.cumsum)(partial(_running, np.add))
implements(np.cumprod)(partial(_running, np.multiply))


def _count(a: Traced, axis: Axes, keepdims: bool, where: object) -> Any:
    """How many entries go into each result."""
    if where is not True:
        return np.sum(np.broadcast_to(traced(where), a.shape), axis, keepdims=keepdims)
    return a.size if axis is None else int(np.prod([a.shape[k] for k in normalize_axis_tuple(axis, a.ndim)]))


@implements(np.mean)
def _mean(
    a: object, axis: Axes = None, dtype: DTypeLike = float, *, keepdims: bool = False, where: object = True
) -> Any:
    return _total(np.add, a, axis, dtype, keepdims=keepdims, where=where) / _count(traced(a), axis, keepdims, where)


@implements(np.var)
def _var(a: object, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False, where: object = True) -> Any:
    deviations = traced(a) - _mean(a, axis, keepdims=True, where=where)
    freedom = np.maximum(_count(traced(a), axis, keepdims, where) - ddof, 0)
    return _total(np.add, deviations * deviations, axis, keepdims=keepdims, where=where) / freedom


@implements(np.std)
def _std(a: object, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False, where: object = True) -> Any:
    return np.sqrt(_var(a, axis, ddof=ddof, keepdims=keepdims, where=where))


@implements(np.nansum)
def _nansum(a: object, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return _total(np.add, a, axis, keepdims=keepdims, where=~np.isnan(traced(a)))


@implements(np.nanmean)
def _nanmean(a: object, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return _mean(a, axis, keepdims=keepdims, where=~np.isnan(traced(a)))


@implements(np.average)
def _average(a: object, axis: Axes = None, weights: Any = None, *, keepdims: bool = False) -> Any:
    if weights is None:
        return _mean(a, axis, keepdims=keepdims)
    values, weights = traced(a), traced(weights)
    if weights.shape != values.shape:
        if not isinstance(axis, int) or weights.shape != (values.shape[axis],):
            raise TypeError("weights must have the array's shape, or be a vector along the one axis that is given")
        weights = np.broadcast_to(weights.reshape(-1, *[1] * (values.ndim - axis % values.ndim - 1)), values.shape)
    return np.sum(values * weights, axis, keepdims=keepdims) / np.sum(weights, axis, keepdims=keepdims)


@implements(np.count_nonzero)
def _count_nonzero(a: object, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return _total(np.add, traced(a).astype(bool), axis, keepdims=keepdims)


@implements(np.ptp)
def _ptp(a: object, axis: Axes = None, *, keepdims: bool = False) -> Any:
    return _total(np.maximum, a, axis, keepdims=keepdims) - _total(np.minimum, a, axis, keepdims=keepdims)


@implements(np.trace)
def _trace(a: object, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    return traced(a).diagonal(offset, axis1, axis2).sum(axis=-1)


@implements(np.linalg.vector_norm)
def _vector_norm(x: object, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Any:
    values = traced(x).astype(float)
    if ord == 2:
        return np.sqrt(np.sum(values * values, axis, keepdims=keepdims))
    if ord in (np.inf, -np.inf):
        return _total(np.maximum if ord > 0 else np.minimum, np.abs(values), axis, keepdims=keepdims)
    if ord == 0:
        return np.sum(values != 0, axis, float, keepdims=keepdims)
    return np.sum(np.abs(values) ** ord, axis, keepdims=keepdims) ** (1 / ord)


@implements(np.linalg.norm)
def _norm(x: object, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> Any:
    values = traced(x)
    axes = tuple(range(values.ndim)) if axis is None else normalize_axis_tuple(axis, values.ndim)
    if ord is None or (len(axes) == 2 and isinstance(ord, str) and ord in ("fro", "f")):
        return _vector_norm(values, axis=axes, keepdims=keepdims)
    if len(axes) == 1 and not isinstance(ord, str):
        return _vector_norm(values, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2 or ord not in (1, -1, np.inf, -np.inf):
        raise InputError("the norm of a matrix compiles with ord = None, 'fro', 1 or inf; the others need its SVD")
    summed, compared = axes if abs(ord) == 1 else axes[::-1]
    sums = _vector_norm(values, axis=summed, keepdims=True, ord=1)
    found = _total(np.maximum if ord > 0 else np.minimum, sums, compared, keepdims=True)
    return found if keepdims else found.squeeze(axes)[()]


@implements(np.diff)
def _diff(a: object, n: int = 1, axis: int = -1, prepend: object = None, append: object = None) -> Any:
    values: Any = np.moveaxis(traced(a), axis, 0)

    def as_end(end: Any) -> Any:
        end = traced(end)
        return np.moveaxis(end, axis, 0) if end.ndim else np.broadcast_to(end, (1, *values.shape[1:]))

    before, after = ([] if end is None else [as_end(end)] for end in (prepend, append))
    values = np.concatenate([*before, values, *after])
    for _ in range(n):
        values = values[1:] != values[:-1] if values.dtype == bool else values[1:] - values[:-1]
    return np.moveaxis(values, 0, axis)


@implements(np.ediff1d)
def _ediff1d(ary: object) -> Any:
    return _diff(traced(ary).ravel())


@implements(np.trapezoid)
def _trapezoid(y: object, x: object = None, dx: Any = 1.0, axis: int = -1) -> Any:
    values: Any = np.moveaxis(traced(y), axis, -1)
    if x is not None:
        dx = _diff(np.moveaxis(traced(x), axis, -1) if traced(x).ndim > 1 else x)
    return np.sum(dx * (values[..., 1:] + values[..., :-1]) / 2, axis=-1)


@implements(np.bincount)
def _bincount(x: object, weights: object = None, minlength: int = 0) -> Any:
    """Where the bins differ between runs, their number must be `minlength`."""
    bins = traced(x)
    length = minlength if bins.known is None else max(minlength, int(bins.known.max()) + 1)
    if not length:
        raise InputError("the length of bincount differs between runs; give minlength, above every bin")
    counts = traced(np.zeros(length, int if weights is None else float))
    np.add.at(counts, bins, 1 if weights is None else traced(weights))
    return counts
