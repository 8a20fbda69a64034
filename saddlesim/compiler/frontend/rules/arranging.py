"""Shaping, joining and splitting. NumPy's own function is applied to the entries' positions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from saddlesim.compiler.frontend.array import Traced, as_array
from saddlesim.compiler.frontend.conversions import node_of, plain, traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.graph import filled
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import concatenate, gather, positions_in
from saddlesim.errors import InputError

_OF_ONE_ARRAY: tuple[Callable, ...] = (
    np.reshape, np.ravel, np.squeeze, np.expand_dims, np.broadcast_to, np.resize, np.copy, np.real,
    np.transpose, np.matrix_transpose, np.swapaxes, np.moveaxis, np.rollaxis, np.diagonal, sliding_window_view,
    np.flip, np.fliplr, np.flipud, np.rot90, np.roll, np.tile, np.repeat, np.delete,
    np.split, np.array_split, np.hsplit, np.vsplit, np.dsplit, np.linalg.diagonal, np.linalg.matrix_transpose,
)  # fmt: skip
_OF_EACH_ARRAY: tuple[Callable, ...] = (np.atleast_1d, np.atleast_2d, np.atleast_3d)
_OF_A_SEQUENCE: tuple[Callable, ...] = (np.concatenate, np.stack, np.hstack, np.vstack, np.dstack, np.column_stack)
_FILLING_WITH_ZEROS: tuple[Callable, ...] = (np.diagflat, np.tril, np.triu)


def _with_plain(function: Callable, args: tuple, options: dict[str, object]) -> Callable[[Any], Any]:
    """The function of its first argument alone."""
    return lambda first: function(first, *plain(args), **{key: plain(value) for key, value in options.items()})


def assembled(arrays: Sequence[object], arrange: Callable[[list[np.ndarray]], np.ndarray]) -> Traced:
    """What `arrange` would make of these arrays, for a function that only copies their entries or fills in zeros."""
    nodes = [node_of(array) for array in arrays]
    # The entries are numbered from 1, so that a 0 in the result is a zero.
    firsts = np.cumsum([1, *(node.size for node in nodes)])
    numbers = np.asarray(
        arrange([first + positions_in(node.shape) for first, node in zip(firsts, nodes, strict=False)])
    )
    dtype = np.result_type(*(node.dtype for node in nodes))
    pieces = [cast(node, dtype) for node in nodes]
    if numbers.all():
        return as_array(gather(concatenate(pieces), numbers - 1))
    return as_array(gather(concatenate([cast(filled((), 0), dtype), *pieces]), numbers))


def _of_one_array(function: Callable, a: object, /, *args: object, **options: object) -> Any:
    return traced(a).view(_with_plain(function, args, options))


def _of_each_array(function: Callable, /, *arrays: object) -> Any:
    views = tuple(traced(array).view(function) for array in arrays)
    return views if len(views) > 1 else views[0]


def _of_a_sequence(function: Callable, arrays: Any, /, *args: object, dtype: Any = None, **options: object) -> Traced:
    joined = assembled(list(arrays), _with_plain(function, args, options))
    return joined if dtype is None else joined.astype(dtype)


def _filling_with_zeros(function: Callable, a: object, /, *args: object, **options: object) -> Traced:
    return assembled([a], lambda numbers: _with_plain(function, args, options)(numbers[0]))


for _function in _OF_ONE_ARRAY:
    implements(_function, aliasing=True)(partial(_of_one_array, _function))
for _function in _OF_EACH_ARRAY:
    implements(_function, aliasing=True)(partial(_of_each_array, _function))
for _function in _OF_A_SEQUENCE:
    implements(_function)(partial(_of_a_sequence, _function))
for _function in _FILLING_WITH_ZEROS:
    implements(_function)(partial(_filling_with_zeros, _function))


@implements(np.diag, aliasing=True)
def _diag(v: object, k: int = 0) -> Traced:
    return (_of_one_array if traced(v).ndim == 2 else _filling_with_zeros)(np.diag, v, k)


@implements(np.append)
def _append(arr: object, values: object, axis: int | None = None) -> Traced:
    return assembled([arr, values], lambda numbers: np.append(numbers[0], numbers[1], axis))


@implements(np.insert)
def _insert(arr: object, obj: object, values: object, axis: int | None = None) -> Traced:
    joined = assembled([arr, values], lambda numbers: np.insert(numbers[0], plain(obj), numbers[1], axis))
    return joined.astype(traced(arr).dtype)


@implements(np.block)
def _block(arrays: object) -> Traced:
    def leaves(value: object) -> list[object]:
        return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]

    def arrange(numbers: list[np.ndarray]) -> np.ndarray:
        def nested(value: object) -> Any:
            return [nested(item) for item in value] if isinstance(value, list) else numbers.pop(0)

        return np.block(nested(arrays))

    return assembled(leaves(arrays), arrange)


@implements(np.pad)
def _pad(array: object, pad_width: object, mode: Any = "constant", *, constant_values: object = 0) -> Traced:
    if mode in ("edge", "wrap", "reflect", "symmetric"):
        return _of_one_array(np.pad, array, pad_width, mode)
    if mode != "constant":
        raise InputError("pad compiles in the modes constant, edge, wrap, reflect and symmetric")
    padded = assembled(
        [array, constant_values], lambda numbers: np.pad(numbers[0], plain(pad_width), constant_values=numbers[1])
    )
    return padded.astype(traced(array).dtype)


@implements(np.broadcast_arrays, aliasing=True)
def _broadcast_arrays(*arrays: object) -> tuple[Any, ...]:
    shape = np.broadcast_shapes(*(traced(array).shape for array in arrays))
    return tuple(np.broadcast_to(traced(array), shape) for array in arrays)


@implements(np.meshgrid)
def _meshgrid(*vectors: object, indexing: Any = "xy", sparse: bool = False) -> tuple[Traced, ...]:
    flat = [traced(vector).ravel() for vector in vectors]
    grids = np.meshgrid(*(np.arange(len(vector)) for vector in flat), indexing=indexing, sparse=sparse)
    return tuple(vector[grid] for vector, grid in zip(flat, grids, strict=True))


@implements(np.apply_along_axis)
def _apply_along_axis(func1d: Callable, axis: int, arr: object, *args: object, **options: object) -> Any:
    vectors: Any = np.moveaxis(traced(arr), axis, -1)
    others = vectors.shape[:-1]
    found: Any = traced([func1d(vectors[index], *args, **options) for index in np.ndindex(others)])
    new_axes = np.arange(found.ndim - 1)
    return np.moveaxis(found.reshape(others + found.shape[1:]), len(others) + new_axes, axis % vectors.ndim + new_axes)
