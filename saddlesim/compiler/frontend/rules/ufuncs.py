"""Element-wise functions, and the methods `reduce`, `accumulate`, `outer` and `at` that each has."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple
from numpy.typing import DTypeLike

from saddlesim.compiler.frontend.array import Traced, result
from saddlesim.compiler.frontend.conversions import node_of, traced
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.frontend.rules.calling import cannot_compile, implements
from saddlesim.compiler.frontend.rules.indexing import storage_positions
from saddlesim.compiler.graph import BOOLEAN, INTEGER, apply
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.functions import elementwise_rule
from saddlesim.compiler.operations.indexing import Scatter, broadcast
from saddlesim.compiler.operations.reductions import CumulativeSum, reduce, reduce_by_halves
from saddlesim.errors import InputError

Axes = int | tuple[int, ...] | None

_ON_BOOLEANS: dict[np.ufunc, np.ufunc] = {np.logical_or: np.maximum, np.logical_and: np.minimum}
_ASSOCIATIVE = (
    np.add, np.multiply, np.maximum, np.minimum, np.fmax, np.fmin, np.logaddexp, np.logaddexp2, np.hypot,
    np.logical_and, np.logical_or, np.logical_xor, np.bitwise_and, np.bitwise_or, np.bitwise_xor,
)  # fmt: skip


@implements(np.ufunc.__call__)
def _call(ufunc: np.ufunc, *operands: object, dtype: DTypeLike | None = None) -> Any:
    rule = elementwise_rule(ufunc)
    if rule is None:
        raise cannot_compile(ufunc)
    nodes = [node_of(operand if dtype is None else traced(operand).astype(dtype)) for operand in operands]
    if ufunc is np.power and np.result_type(*(node.dtype for node in nodes)) == INTEGER:
        require(nodes[1] >= 0, "integers to negative integer powers are not allowed")
    return result(rule(*nodes))


@implements(np.divmod)
def _divmod(a: Any, b: Any) -> tuple[Any, Any]:
    return traced(a) // b, traced(a) % b


@implements(np.modf)
def _modf(a: Any) -> tuple[Any, Any]:
    a = traced(a).astype(float)
    return np.copysign(np.where(np.isinf(a), 0.0, a - np.trunc(a)), a), np.trunc(a)


def _in_working_type(ufunc: np.ufunc, array: object, dtype: DTypeLike | None) -> Any:
    """The array as the type of its reduction, which for the sum of booleans is an integer."""
    if ufunc not in _ASSOCIATIVE:
        raise InputError(f"{ufunc.__name__} compiles only as a plain call; write its reduction as a loop")
    array = traced(array)
    return traced(array.astype(dtype or ufunc.reduce(np.ones(1, array.dtype)).dtype, copy=False))


@implements(np.ufunc.reduce)
def reduction(
    ufunc: np.ufunc,
    array: object,
    axis: Axes = 0,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    initial: object = None,
    where: object = True,
) -> Any:
    values: Any = _in_working_type(ufunc, array, dtype)
    axes = tuple(range(values.ndim)) if axis is None or not values.ndim else normalize_axis_tuple(axis, values.ndim)
    shape = values.shape
    if where is not True:
        if initial is None and ufunc.identity is None:
            raise ValueError(f"a reduction by {ufunc.__name__} needs `initial` to go with `where`")
        neutral = traced(initial if ufunc.identity is None else ufunc.identity).astype(values.dtype)
        values = traced(np.where(traced(where), values, neutral))
    primitive = _ON_BOOLEANS.get(ufunc, ufunc) if values.dtype == BOOLEAN else ufunc
    if primitive in (np.add, np.maximum, np.minimum):
        found = result(reduce(primitive, values.node, axes))
    else:
        kept = [length for axis, length in enumerate(shape) if axis not in axes]
        stacked = np.moveaxis(values, axes, range(len(axes))).reshape(-1, *kept)
        found = result(reduce_by_halves(ufunc, stacked.node))
    if initial is not None:
        found = ufunc(found, traced(initial).astype(values.dtype))
    return np.expand_dims(found, axes) if keepdims else found


@implements(np.ufunc.accumulate)
def accumulation(ufunc: np.ufunc, array: object, axis: int = 0, dtype: DTypeLike | None = None) -> Any:
    values = _in_working_type(ufunc, array, dtype)
    axis = normalize_axis_index(axis, values.ndim)
    running: Any = np.moveaxis(values, axis, -1).copy()
    if ufunc is np.add:
        running = result(apply(CumulativeSum(), running.node))
    else:
        # After each round an entry covers twice as many of those before it.
        for shift in 2 ** np.arange((running.shape[-1] - 1).bit_length()):
            combined = ufunc(running[..., :-shift], running[..., shift:])
            running = np.concatenate([running[..., :shift], combined], axis=-1)
    return np.moveaxis(running, -1, axis)


@implements(np.ufunc.outer)
def _outer(ufunc: np.ufunc, a: Any, b: Any) -> Any:
    a, b = traced(a), traced(b)
    return ufunc(a.reshape(a.shape + (1,) * b.ndim), b)


@implements(np.ufunc.at, aliasing=True)
def _at(ufunc: np.ufunc, array: object, key: object, operand: object) -> None:
    if ufunc not in (np.add, np.subtract) or not isinstance(array, Traced):
        raise InputError("`at` compiles for np.add and np.subtract, into an array that is made inside the method")
    positions, values = storage_positions(array, key), node_of(operand)
    values = broadcast(cast(values if ufunc is np.add else -values, array.dtype), positions.shape)
    array.storage.replace(apply(Scatter(adds=True), array.storage.contents(), positions, values))
