"""Sums, means, norms and differences."""

from collections.abc import Callable
from functools import partial
from math import prod

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, DTypeLike

from saddlesim.compiler.frontend.conversions import is_varying, node_of, plain, traced
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.rules.factorising import singular_values
from saddlesim.compiler.frontend.rules.ufuncs import Axes, accumulation, reduction
from saddlesim.errors import InputError


def _total(
    ufunc: np.ufunc,
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> np.ndarray:
    return reduction(ufunc, a, axis, dtype, keepdims=keepdims, initial=initial, where=where)


def _running(ufunc: np.ufunc, a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None) -> np.ndarray:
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
implements(np.cumulative_sum)(partial(_running, np.add))
implements(np.cumulative_prod)(partial(_running, np.multiply))


def _sum(values: np.ndarray, axis: Axes, keepdims: bool) -> np.ndarray:
    return _total(np.add, values, axis, keepdims=keepdims)


def _count(a: np.ndarray, axis: Axes, keepdims: bool, where: ArrayLike) -> int | np.ndarray:
    """How many entries go into each result."""
    if where is not True:
        return _sum(np.broadcast_to(traced(where), a.shape), axis, keepdims)
    return a.size if axis is None else prod(a.shape[k] for k in normalize_axis_tuple(axis, a.ndim))


def _check_is_real(dtype: DTypeLike | None) -> None:
    if dtype is not None and np.dtype(dtype) != float:
        raise InputError("means and variances compile in float; leave out dtype, and convert the result with astype")


@implements(np.mean)
def _mean(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, *, keepdims: bool = False, where: ArrayLike = True
) -> np.ndarray:
    _check_is_real(dtype)
    return _total(np.add, a, axis, float, keepdims=keepdims, where=where) / _count(traced(a), axis, keepdims, where)


@implements(np.var)
def _var(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    where: ArrayLike = True,
) -> np.ndarray:
    deviations = traced(a) - _mean(a, axis, dtype, keepdims=True, where=where)
    freedom = np.maximum(_count(traced(a), axis, keepdims, where) - ddof, 0)
    return _total(np.add, deviations * deviations, axis, keepdims=keepdims, where=where) / freedom


@implements(np.std)
def _std(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
    where: ArrayLike = True,
) -> np.ndarray:
    return np.sqrt(_var(a, axis, dtype, ddof=ddof, keepdims=keepdims, where=where))


def _without_nans(
    function: Callable[..., np.ndarray], a: ArrayLike, axis: Axes = None, *, keepdims: bool = False
) -> np.ndarray:
    values = traced(a)
    return function(values, axis, keepdims=keepdims, where=~np.isnan(values))


implements(np.nansum)(partial(_without_nans, partial(_total, np.add)))
implements(np.nanprod)(partial(_without_nans, partial(_total, np.multiply)))
implements(np.nanmean)(partial(_without_nans, _mean))


@implements(np.nanvar)
def _nanvar(a: ArrayLike, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False) -> np.ndarray:
    return _without_nans(partial(_var, ddof=ddof), a, axis, keepdims=keepdims)


@implements(np.nanstd)
def _nanstd(a: ArrayLike, axis: Axes = None, *, ddof: float = 0, keepdims: bool = False) -> np.ndarray:
    return np.sqrt(_nanvar(a, axis, ddof=ddof, keepdims=keepdims))


@implements(np.average)
def _average(
    a: ArrayLike, axis: Axes = None, weights: ArrayLike | None = None, *, keepdims: bool = False
) -> np.ndarray:
    if weights is None:
        return _mean(a, axis, keepdims=keepdims)
    values, weights = traced(a), traced(weights)
    if weights.shape != values.shape:
        if not isinstance(axis, int) or weights.shape != (values.shape[axis],):
            raise TypeError("weights must have the array's shape, or be a vector along the one axis that is given")
        weights = np.broadcast_to(weights.reshape(-1, *[1] * (values.ndim - axis % values.ndim - 1)), values.shape)
    return _sum(values * weights, axis, keepdims) / _sum(weights, axis, keepdims)


@implements(np.count_nonzero)
def _count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> np.ndarray:
    return _total(np.add, traced(a).astype(bool), axis, keepdims=keepdims)


@implements(np.ptp)
def _ptp(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> np.ndarray:
    return _total(np.maximum, a, axis, keepdims=keepdims) - _total(np.minimum, a, axis, keepdims=keepdims)


@implements(np.trace)
def _trace(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> np.ndarray:
    return traced(a).diagonal(offset, axis1, axis2).sum(axis=-1)


@implements(np.linalg.trace)
def _trace_of_each(x: ArrayLike, *, offset: int = 0) -> np.ndarray:
    return _trace(x, offset, -2, -1)


@implements(np.linalg.vector_norm)
def _vector_norm(x: ArrayLike, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> np.ndarray:
    values = traced(x).astype(float)
    if ord == 2:
        return np.sqrt(_sum(values * values, axis, keepdims))
    if ord in (np.inf, -np.inf):
        return _total(np.maximum if ord > 0 else np.minimum, np.abs(values), axis, keepdims=keepdims)
    if ord == 0:
        return _sum((values != 0).astype(float), axis, keepdims)
    return _sum(np.abs(values) ** ord, axis, keepdims) ** (1 / ord)


@implements(np.linalg.norm)
def _norm(x: ArrayLike, ord: float | str | None = None, axis: Axes = None, keepdims: bool = False) -> np.ndarray:
    values = traced(x)
    axes = tuple(range(values.ndim)) if axis is None else normalize_axis_tuple(axis, values.ndim)
    if ord is None or (len(axes) == 2 and isinstance(ord, str) and ord in ("fro", "f")):
        return _vector_norm(values, axis=axes, keepdims=keepdims)
    if len(axes) == 1 and not isinstance(ord, str):
        return _vector_norm(values, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2 or ord not in ("nuc", 1, -1, 2, -2, np.inf, -np.inf):
        raise ValueError(f"there is no norm of order {ord!r} over {len(axes)} axes")
    if isinstance(ord, str) or abs(ord) == 2:
        spectrum = singular_values(np.moveaxis(values, axes, (-2, -1)))
        found = spectrum.sum(axis=-1) if ord == "nuc" else np.take(spectrum, 0 if ord == 2 else -1, axis=-1)
        return np.expand_dims(found, axes) if keepdims else found
    summed, compared = axes if abs(ord) == 1 else axes[::-1]
    sums = _vector_norm(values, axis=summed, keepdims=True, ord=1)
    found = _total(np.maximum if ord > 0 else np.minimum, sums, compared, keepdims=True)
    return found if keepdims else found.squeeze(axes)[()]


@implements(np.linalg.matrix_norm)
def _matrix_norm(x: ArrayLike, *, keepdims: bool = False, ord: float | str = "fro") -> np.ndarray:
    return _norm(x, ord, (-2, -1), keepdims)


@implements(np.diff)
def _diff(
    a: ArrayLike, n: int = 1, axis: int = -1, prepend: ArrayLike | None = None, append: ArrayLike | None = None
) -> np.ndarray:
    values = np.moveaxis(traced(a), axis, 0)

    def as_end(end: ArrayLike) -> np.ndarray:
        end = traced(end)
        return np.moveaxis(end, axis, 0) if end.ndim else np.broadcast_to(end, (1, *values.shape[1:]))

    if n and prepend is not None:
        values = np.concatenate([as_end(prepend), values])
    if n and append is not None:
        values = np.concatenate([values, as_end(append)])
    for _ in range(n):
        values = values[1:] != values[:-1] if values.dtype == bool else values[1:] - values[:-1]
    return np.moveaxis(values, 0, axis)


@implements(np.gradient)
def _gradient(f: ArrayLike, spacing: ArrayLike = 1.0, *, axis: Axes = None) -> np.ndarray | tuple[np.ndarray, ...]:
    values, step = traced(f).astype(float), traced(spacing)
    if step.ndim:
        raise InputError("gradient compiles with one number as its spacing; for uneven points, use np.diff")

    def along(axis: int) -> np.ndarray:
        rows = np.moveaxis(values, axis, 0)
        differences = np.concatenate([rows[1:2] - rows[:1], (rows[2:] - rows[:-2]) / 2, rows[-1:] - rows[-2:-1]])
        return np.moveaxis(differences / step, 0, axis)

    axes = range(values.ndim) if axis is None else normalize_axis_tuple(axis, values.ndim)
    return along(axes[0]) if len(axes) == 1 else tuple(map(along, axes))


@implements(np.ediff1d)
def _ediff1d(ary: ArrayLike) -> np.ndarray:
    return _diff(traced(ary).ravel())


@implements(np.trapezoid)
def _trapezoid(y: ArrayLike, x: ArrayLike | None = None, dx: ArrayLike = 1.0, axis: int = -1) -> np.ndarray:
    values = np.moveaxis(traced(y), axis, -1)
    if x is not None:
        dx = _diff(np.moveaxis(traced(x), axis, -1) if traced(x).ndim > 1 else x)
    return np.sum(traced(dx) * (values[..., 1:] + values[..., :-1]) / 2, axis=-1)


@implements(np.bincount)
def _bincount(x: ArrayLike, weights: ArrayLike | None = None, minlength: int = 0) -> np.ndarray:
    """Where the bins differ between runs, their number must be `minlength`."""
    bins = traced(x) + 0  # booleans count as 0 and 1
    length = minlength if is_varying(bins) else len(np.bincount(plain(bins), minlength=minlength))
    require(node_of(bins >= 0), "a bin must not be negative")
    if not length:
        raise InputError("the length of bincount differs between runs; give minlength, above every bin")
    counts = traced(np.zeros(length, int if weights is None else float))
    np.add.at(counts, bins, 1 if weights is None else traced(weights))
    return counts
