"""Element-wise functions, and the methods `reduce`, `accumulate`, `outer` and `at` that each has."""

from math import prod

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import ArrayLike, DTypeLike

from saddlesim.compiler.frontend.array import result
from saddlesim.compiler.frontend.conversions import node_of, traced
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.frontend.rules.calling import cannot_compile, implements
from saddlesim.compiler.frontend.rules.indexing import storage_positions, writable
from saddlesim.compiler.graph import BOOLEAN, INTEGER, apply
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.functions import elementwise_rule
from saddlesim.compiler.operations.indexing import Scatter, broadcast, gather
from saddlesim.compiler.operations.reductions import CumulativeSum, reduce, reduce_by_halves
from saddlesim.errors import InputError

Axes = int | tuple[int, ...] | None

_ON_BOOLEANS: dict[np.ufunc, np.ufunc] = {np.logical_or: np.maximum, np.logical_and: np.minimum}
_ASSOCIATIVE = (
    np.add, np.multiply, np.maximum, np.minimum, np.fmax, np.fmin, np.logaddexp, np.logaddexp2, np.hypot,
    np.logical_and, np.logical_or, np.logical_xor, np.bitwise_and, np.bitwise_or, np.bitwise_xor,
)  # fmt: skip


@implements(np.ufunc.__call__)
def _call(ufunc: np.ufunc, *operands: ArrayLike, dtype: DTypeLike | None = None) -> np.ndarray:
    rule = elementwise_rule(ufunc)
    if rule is None:
        raise cannot_compile(ufunc)
    if dtype is not None:
        given = [node_of(operand).dtype for operand in operands]
        wanted = ufunc.resolve_dtypes((*given, None), signature=(*[None] * ufunc.nin, np.dtype(dtype)))
        operands = tuple(traced(operand).astype(each) for operand, each in zip(operands, wanted, strict=False))
    nodes = [node_of(operand) for operand in operands]
    if ufunc is np.power and np.result_type(*(node.dtype for node in nodes)) == INTEGER:
        require(nodes[1] >= 0, "integers to negative integer powers are not allowed")
    return result(rule(*nodes))


@implements(np.divmod)
def _divmod(a: ArrayLike, b: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    return traced(a) // traced(b), traced(a) % traced(b)


@implements(np.modf)
def _modf(a: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    a = traced(a).astype(float)
    return np.copysign(np.where(np.isinf(a), 0.0, a - np.trunc(a)), a), np.trunc(a)


def _in_working_type(ufunc: np.ufunc, array: ArrayLike, dtype: DTypeLike | None) -> np.ndarray:
    """The array as the type of its reduction, which for the sum of booleans is an integer."""
    if ufunc not in _ASSOCIATIVE:
        raise InputError(f"{ufunc.__name__} compiles only as a plain call; write its reduction as a loop")
    array = traced(array)
    return traced(array.astype(dtype or ufunc.reduce(np.ones(1, array.dtype)).dtype, copy=False))


@implements(np.ufunc.reduce)
def reduction(
    ufunc: np.ufunc,
    array: ArrayLike,
    axis: Axes = 0,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    initial: ArrayLike | None = None,
    where: ArrayLike = True,
) -> np.ndarray:
    values = _in_working_type(ufunc, array, dtype)
    axes = tuple(range(values.ndim)) if axis is None or not values.ndim else normalize_axis_tuple(axis, values.ndim)
    shape = values.shape
    if where is not True:
        if initial is None and ufunc.identity is None:
            raise ValueError(f"a reduction by {ufunc.__name__} needs `initial` to go with `where`")
        neutral = traced(initial if ufunc.identity is None else ufunc.identity).astype(values.dtype)
        values = traced(np.where(traced(where), values, neutral))
    primitive = _ON_BOOLEANS.get(ufunc, ufunc) if values.dtype == BOOLEAN else ufunc
    kept = [length for axis, length in enumerate(shape) if axis not in axes]
    count = prod(shape[axis] for axis in axes)
    if not count:
        if initial is None and ufunc.identity is None:
            raise ValueError(f"a reduction by {ufunc.__name__} of no entries needs `initial`")
        found = traced(initial if ufunc.identity is None else ufunc.identity).astype(values.dtype)
        found = np.broadcast_to(found, kept).copy()[()]
    elif primitive in (np.add, np.maximum, np.minimum):
        found = result(reduce(primitive, node_of(values), axes))
    else:
        values = np.abs(values) if ufunc is np.hypot else values  # a lone entry meets no other
        stacked = np.moveaxis(values, axes, range(len(axes))).reshape(count, *kept)
        found = result(reduce_by_halves(ufunc, node_of(stacked)))
    if initial is not None:
        found = ufunc(found, traced(initial).astype(values.dtype))
    return np.expand_dims(found, axes) if keepdims and axes else found


@implements(np.ufunc.accumulate)
def accumulation(ufunc: np.ufunc, array: ArrayLike, axis: int = 0, dtype: DTypeLike | None = None) -> np.ndarray:
    values = np.atleast_1d(_in_working_type(ufunc, array, dtype))
    axis = normalize_axis_index(axis, values.ndim)
    running = np.moveaxis(values, axis, -1).copy()
    if ufunc is np.add:
        running = result(apply(CumulativeSum(), node_of(running)))
    else:
        # After each round an entry covers twice as many of those before it.
        for shift in 2 ** np.arange((running.shape[-1] - 1).bit_length()):
            combined = ufunc(running[..., :-shift], running[..., shift:])
            running = np.concatenate([running[..., :shift], combined], axis=-1)
    return np.moveaxis(running, -1, axis)


@implements(np.ufunc.outer)
def _outer(ufunc: np.ufunc, a: ArrayLike, b: ArrayLike) -> np.ndarray:
    left, right = traced(a), traced(b)
    return ufunc(left.reshape(left.shape + (1,) * right.ndim), right)


@implements(np.ufunc.at, aliasing=True)
def _at(ufunc: np.ufunc, a: ArrayLike, key: object, operand: ArrayLike) -> None:
    array, values = writable(a), node_of(operand)
    positions, storage = storage_positions(array, key), array.storage
    if ufunc in (np.add, np.subtract) and np.can_cast(values.dtype, array.dtype):
        terms = broadcast(cast(values, array.dtype), positions.shape)
        terms = terms if ufunc is np.add else -terms
        storage.replace(apply(Scatter(adds=True), storage.contents(), positions, terms))
        return
    # One entry at a time, since a position may recur.
    values = broadcast(values, positions.shape)
    for k in range(positions.size):
        position = gather(positions, k)
        combined = _call(ufunc, result(gather(storage.contents(), position)), result(gather(values, k)))
        array.write(position, node_of(combined))
