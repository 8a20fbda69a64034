"""Making arrays from traced values, and asking for an array's shape or type."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from saddlesim.compiler.frontend.array import Traced, as_array
from saddlesim.compiler.frontend.conversions import node_of, plain, traced
from saddlesim.compiler.frontend.rules.calling import implements

_LIKE = (np.zeros_like, np.ones_like, np.empty_like)
_ABOUT = (np.shape, np.ndim, np.size, np.isrealobj, np.iscomplexobj, np.result_type, np.diag_indices_from)
_ABOUT_TRIANGLES = (np.tril_indices_from, np.triu_indices_from)


def _blank(value: object) -> Any:
    """An ordinary array of the same shape, type and layout."""
    return np.zeros_like(value.positions, value.dtype) if isinstance(value, Traced) else value


def _of_a_blank(function: Callable, /, *args: object, **options: object) -> Any:
    first, *others = args
    # An array that is left empty gets zeros, so that the graph is the same at every trace.
    creator: Callable = np.zeros_like if function is np.empty_like else function
    return creator(_blank(traced(first)), *map(_blank, others), **options)


for _function in (*_LIKE, *_ABOUT, *_ABOUT_TRIANGLES):
    implements(_function)(partial(_of_a_blank, _function))


@implements(np.isscalar)
def _isscalar(element: object) -> bool:
    return isinstance(element, Traced) and element.is_scalar


@implements(np.array, aliasing=True)
def _array(
    object: Any, dtype: DTypeLike | None = None, *, copy: bool | None = True, order: Any = "K", ndmin: int = 0
) -> Any:
    array = object if isinstance(object, Traced) and not object.is_scalar else as_array(node_of(object))
    if dtype is not None and np.dtype(dtype) != array.dtype:
        array = array.astype(dtype)
    if not isinstance(array, Traced):  # a constant, of a type that kernels do not have
        return np.array(array, order=order, ndmin=ndmin)
    return array.view(lambda positions: np.array(positions, copy=copy, order=order, ndmin=ndmin))


@implements(np.asarray, np.asanyarray, aliasing=True)
def _asarray(a: object, dtype: DTypeLike | None = None, order: Any = "K", *, copy: bool | None = None) -> Any:
    return _array(a, dtype, copy=copy, order=order)


@implements(np.ascontiguousarray, aliasing=True)
def _ascontiguousarray(a: object, dtype: DTypeLike | None = None) -> Any:
    return _array(a, dtype, copy=None, order="C", ndmin=1)


@implements(np.astype, aliasing=True)
def _astype(x: object, dtype: DTypeLike, *, copy: bool = True) -> Any:
    return traced(x).astype(dtype, copy)


@implements(np.full)
def _full(shape: object, fill_value: object, dtype: DTypeLike | None = None) -> Any:
    return _array(np.broadcast_to(traced(fill_value), plain(shape)), dtype, order="C")


@implements(np.full_like)
def _full_like(a: object, fill_value: object, dtype: DTypeLike | None = None) -> Traced:
    array = traced(np.zeros_like(_blank(traced(a)), dtype))
    array[...] = fill_value
    return array


@implements(np.linspace)
def _linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    start, stop = np.broadcast_arrays(traced(start).astype(float), traced(stop).astype(float))
    intervals = num - 1 if endpoint else num
    points = np.multiply.outer(np.arange(num), (stop - start) / max(intervals, 1)) + start
    if endpoint and num > 1:
        points[-1] = stop
    return points
