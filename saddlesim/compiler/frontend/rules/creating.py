"""Making arrays from traced values, and asking for an array's shape or type."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from saddlesim.arrays import Shape
from saddlesim.compiler.frontend.array import Order, Traced, as_array
from saddlesim.compiler.frontend.conversions import has_stand_ins, node_of, plain, plain_options, stand_in, traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.rules.indexing import writable

_LIKE = (np.zeros_like, np.ones_like, np.empty_like)
_ABOUT = (np.shape, np.ndim, np.size, np.iterable, np.isrealobj, np.iscomplexobj, np.result_type, np.diag_indices_from)
_ABOUT_TRIANGLES = (np.tril_indices_from, np.triu_indices_from)


def _blank(value: object) -> object:
    """An ordinary array of the same shape, type and layout as a value that holds stand-ins."""
    if not has_stand_ins(value):
        return value
    array = stand_in(value)
    return np.zeros_like(array.positions, array.dtype)


def _of_a_blank(function: Callable, /, *args: object, **options: object) -> object:
    # An array that is left empty gets zeros, so that the graph is the same at every trace.
    creator: Callable = np.zeros_like if function is np.empty_like else function
    return creator(*map(_blank, args), **plain_options(options))


for _function in (*_LIKE, *_ABOUT, *_ABOUT_TRIANGLES):
    implements(_function)(partial(_of_a_blank, _function))


@implements(np.isscalar, aliasing=True)
def _isscalar(element: object) -> bool:
    return isinstance(element, Traced) and element.is_scalar


@implements(np.array, aliasing=True)
def _array(
    object: ArrayLike, dtype: DTypeLike | None = None, *, copy: bool | None = True, order: Order = "K", ndmin: int = 0
) -> np.ndarray:
    is_an_array = isinstance(object, Traced) and not object.is_scalar
    array = traced(object) if is_an_array else as_array(node_of(object))
    if dtype is not None:
        array = array.astype(dtype, copy=False)
    if not has_stand_ins(array):  # a constant, of a type that kernels do not have
        return np.array(array, order=order, ndmin=ndmin)
    return stand_in(array).rearranged(lambda positions: np.array(positions, copy=copy, order=order, ndmin=ndmin))


@implements(np.asarray, np.asanyarray, aliasing=True)
def _asarray(
    a: ArrayLike, dtype: DTypeLike | None = None, order: Order = "K", *, copy: bool | None = None
) -> np.ndarray:
    return _array(a, dtype, copy=copy, order=order)


@implements(np.ascontiguousarray, aliasing=True)
def _ascontiguousarray(a: ArrayLike, dtype: DTypeLike | None = None) -> np.ndarray:
    return _array(a, dtype, copy=None, order="C", ndmin=1)


@implements(np.asfortranarray, aliasing=True)
def _asfortranarray(a: ArrayLike, dtype: DTypeLike | None = None) -> np.ndarray:
    return _array(a, dtype, copy=None, order="F", ndmin=1)


@implements(np.imag)
def _imag(val: ArrayLike) -> np.ndarray:
    return traced(val).imag


@implements(np.astype, aliasing=True)
def _astype(x: ArrayLike, dtype: DTypeLike, *, copy: bool = True) -> np.ndarray:
    return traced(x).astype(dtype, copy=copy)


@implements(np.full)
def _full(shape: int | Shape, fill_value: ArrayLike, dtype: DTypeLike | None = None) -> np.ndarray:
    return _array(np.broadcast_to(traced(fill_value), plain(shape)), dtype, order="C")


@implements(np.full_like)
def _full_like(
    a: ArrayLike, fill_value: ArrayLike, dtype: DTypeLike | None = None, *, shape: int | Shape | None = None
) -> np.ndarray:
    array = np.zeros_like(traced(a), dtype, shape=shape)
    writable(array)[...] = fill_value
    return array


@implements(np.linspace)
def _linspace(start: ArrayLike, stop: ArrayLike, num: int = 50, endpoint: bool = True) -> np.ndarray:
    start, stop = np.broadcast_arrays(traced(start).astype(float), traced(stop).astype(float))
    intervals = num - 1 if endpoint else num
    points = np.multiply.outer(np.arange(num), (stop - start) / max(intervals, 1)) + start
    if endpoint and num > 1:
        points[-1] = stop
    return points


@implements(np.logspace)
def _logspace(
    start: ArrayLike, stop: ArrayLike, num: int = 50, endpoint: bool = True, base: float = 10.0
) -> np.ndarray:
    return base ** _linspace(start, stop, num, endpoint)


@implements(np.vander)
def _vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> np.ndarray:
    values = traced(x)
    powers = range(len(values) if N is None else N)
    return np.stack([np.power(values, power) for power in (powers if increasing else reversed(powers))], axis=-1)
