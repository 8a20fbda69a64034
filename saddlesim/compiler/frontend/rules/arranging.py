"""Shaping, joining and splitting. NumPy's own function is applied to the entries' positions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, DTypeLike

from saddlesim.compiler.frontend.array import as_array
from saddlesim.compiler.frontend.conversions import is_varying, node_of, plain, plain_options, stand_in, traced
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.graph import filled
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import concatenate, gather, positions_in
from saddlesim.errors import InputError

_OF_ONE_ARRAY: tuple[Callable, ...] = (
    np.reshape, np.ravel, np.squeeze, np.expand_dims, np.broadcast_to, np.copy, np.real,
    np.transpose, np.matrix_transpose, np.swapaxes, np.moveaxis, np.rollaxis, np.diagonal, sliding_window_view,
    np.flip, np.fliplr, np.flipud, np.rot90, np.tile, np.repeat, np.delete,
    np.linalg.diagonal, np.linalg.matrix_transpose,
)  # fmt: skip
_INTO_PIECES: tuple[Callable, ...] = (np.split, np.array_split, np.hsplit, np.vsplit, np.dsplit)
_OF_EACH_ARRAY: tuple[Callable, ...] = (np.atleast_1d, np.atleast_2d, np.atleast_3d)
_OF_A_SEQUENCE: tuple[Callable, ...] = (np.concatenate, np.stack, np.hstack, np.vstack, np.dstack, np.column_stack)
_FILLING_WITH_ZEROS: tuple[Callable, ...] = (np.diagflat, np.tril, np.triu, np.resize)


def _with_plain(function: Callable, args: tuple, options: dict[str, object]) -> Callable[[object], np.ndarray]:
    """The function of its first argument alone."""
    return lambda first: function(first, *plain(args), **plain_options(options))


def assembled(arrays: Sequence[ArrayLike], arrange: Callable[[list[np.ndarray]], np.ndarray]) -> np.ndarray:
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


def _of_one_array(function: Callable, a: ArrayLike, /, *args: object, **options: object) -> np.ndarray:
    return stand_in(a).rearranged(_with_plain(function, args, options))


def _into_pieces(function: Callable, a: ArrayLike, /, *args: object, **options: object) -> list[np.ndarray]:
    array = stand_in(a)
    return [array.at_positions(piece) for piece in _with_plain(function, args, options)(array.positions)]


def _of_each_array(function: Callable, /, *arrays: ArrayLike) -> np.ndarray | tuple[np.ndarray, ...]:
    views = tuple(stand_in(array).rearranged(function) for array in arrays)
    return views if len(views) > 1 else views[0]


def _of_a_sequence(
    function: Callable, arrays: Sequence[ArrayLike], /, *args: object, dtype: DTypeLike | None = None, **options: object
) -> np.ndarray:
    joined = assembled(list(arrays), _with_plain(function, args, options))
    return joined if dtype is None else joined.astype(dtype)


def _filling_with_zeros(function: Callable, a: ArrayLike, /, *args: object, **options: object) -> np.ndarray:
    return assembled([a], lambda numbers: _with_plain(function, args, options)(numbers[0]))


for _function in _OF_ONE_ARRAY:
    implements(_function, aliasing=True)(partial(_of_one_array, _function))
for _function in _INTO_PIECES:
    implements(_function, aliasing=True)(partial(_into_pieces, _function))
for _function in _OF_EACH_ARRAY:
    implements(_function, aliasing=True)(partial(_of_each_array, _function))
for _function in _OF_A_SEQUENCE:
    implements(_function)(partial(_of_a_sequence, _function))
for _function in _FILLING_WITH_ZEROS:
    implements(_function)(partial(_filling_with_zeros, _function))


@implements(np.diag, aliasing=True)
def _diag(v: ArrayLike, k: int = 0) -> np.ndarray:
    if traced(v).ndim == 2:
        return _of_one_array(np.diag, v, k)
    return _filling_with_zeros(np.diag, v, k)


@implements(np.roll)
def _roll(a: ArrayLike, shift: ArrayLike, axis: int | tuple[int, ...] | None = None) -> np.ndarray:
    array = traced(a)
    if not is_varying(shift) or traced(shift).ndim or isinstance(axis, tuple):
        return _of_one_array(np.roll, array, shift, axis)
    length = array.size if axis is None else array.shape[axis]
    return np.take(array, np.arange(length) - traced(shift), axis, mode="wrap").reshape(array.shape)


def joined_by(join: Callable[[tuple], np.ndarray], parts: tuple) -> np.ndarray:
    """`np.r_[parts]` or `np.c_[parts]`. Text at the start says how to join, and a slice stands for a range."""
    directives = tuple(part for part in parts if isinstance(part, str))
    arrays = [np.r_[part] if isinstance(part, slice) else part for part in parts if not isinstance(part, str)]
    if not is_varying(*arrays):
        return traced(join(plain(parts)))
    return assembled(arrays, lambda numbers: join((*directives, *numbers)))


@implements(np.append)
def _append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> np.ndarray:
    return assembled([arr, values], lambda numbers: np.append(numbers[0], numbers[1], axis))


@implements(np.insert)
def _insert(arr: ArrayLike, obj: ArrayLike, values: ArrayLike, axis: int | None = None) -> np.ndarray:
    joined = assembled([arr, values], lambda numbers: np.insert(numbers[0], plain(obj), numbers[1], axis))
    return joined.astype(traced(arr).dtype)


@implements(np.block)
def _block(arrays: ArrayLike) -> np.ndarray:
    def leaves(value: ArrayLike) -> list[ArrayLike]:
        return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]

    def arrange(numbers: list[np.ndarray]) -> np.ndarray:
        def nested(value: object) -> list | np.ndarray:
            if isinstance(value, list):
                return list(map(nested, value))
            return numbers.pop(0)

        return np.block(nested(arrays))

    return assembled(leaves(arrays), arrange)


@implements(np.pad)
def _pad(
    array: ArrayLike, pad_width: ArrayLike, mode: str = "constant", *, constant_values: ArrayLike = 0
) -> np.ndarray:
    if mode in ("edge", "wrap", "reflect", "symmetric"):
        return _of_one_array(np.pad, array, pad_width, mode)
    if mode != "constant":
        raise InputError("pad compiles in the modes constant, edge, wrap, reflect and symmetric")
    padded = assembled(
        [array, constant_values], lambda numbers: np.pad(numbers[0], plain(pad_width), constant_values=numbers[1])
    )
    return padded.astype(traced(array).dtype)


@implements(np.broadcast_arrays, aliasing=True)
def _broadcast_arrays(*arrays: ArrayLike) -> tuple[np.ndarray, ...]:
    shape = np.broadcast_shapes(*(traced(array).shape for array in arrays))
    return tuple(array if array.shape == shape else np.broadcast_to(array, shape) for array in map(traced, arrays))


@implements(np.meshgrid)
def _meshgrid(
    *vectors: ArrayLike, indexing: Literal["xy", "ij"] = "xy", sparse: bool = False
) -> tuple[np.ndarray, ...]:
    flat = [traced(vector).ravel() for vector in vectors]
    grids = np.meshgrid(*(np.arange(len(vector)) for vector in flat), indexing=indexing, sparse=sparse)
    return tuple(vector[grid] for vector, grid in zip(flat, grids, strict=True))


@implements(np.apply_along_axis)
def _apply_along_axis(func1d: Callable, axis: int, arr: ArrayLike, *args: object, **options: object) -> np.ndarray:
    vectors = np.moveaxis(traced(arr), axis, -1)
    others = vectors.shape[:-1]
    found = traced([func1d(vectors[index], *args, **options) for index in np.ndindex(others)])
    new_axes = np.arange(found.ndim - 1)
    found = found.reshape(others + found.shape[1:])
    return np.moveaxis(found, list(len(others) + new_axes), list(axis % vectors.ndim + new_axes))
