"""Reading and assigning by an index, and the functions that do so in disguise."""

import operator
from collections.abc import Sequence
from math import prod
from typing import Literal

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import ArrayLike

from saddlesim.arrays import Shape
from saddlesim.compiler.frontend.array import Traced, as_array, result
from saddlesim.compiler.frontend.conversions import is_varying, node_of, plain, refuse_selection, stand_in, traced
from saddlesim.compiler.frontend.keys import axes_of, positions_of, with_zeros
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.selection import Coordinates, Selection
from saddlesim.compiler.frontend.storage import PartOfStorage
from saddlesim.compiler.graph import BOOLEAN, Node, constant
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import broadcast, gather, positions_in, reshape, select
from saddlesim.errors import InputError


def _as_tuple(key: object) -> tuple[object, ...]:
    return key if isinstance(key, tuple) else (key,)


def _mask_behind(parts: Sequence[object]) -> Node | None:
    """The mask, if an index is just what `np.nonzero` made of one."""
    if not parts or not isinstance(parts[0], Coordinates) or len(parts) != parts[0].mask.ndim:
        return None
    mask = parts[0].mask
    for axis, part in enumerate(parts):
        if not (isinstance(part, Coordinates) and part.mask is mask and part.counts_along(axis)):
            return None
    return mask


def _parts(key: object) -> tuple:
    """The parts of an index, with a node for each that differs between runs."""
    mask = _mask_behind(_as_tuple(key))
    if mask is not None:
        return (mask,)
    return tuple(node_of(part) if is_varying(part) else plain(part) for part in _as_tuple(key))


def _is_mask(part: object) -> bool:
    return isinstance(part, Node) and part.dtype == BOOLEAN


def _under_mask(array: Traced, parts: tuple) -> tuple[np.ndarray, Selection]:
    """For an index with a varying mask: the view that its other parts pick, and what the mask picks from that."""
    k = next(k for k, part in enumerate(parts) if _is_mask(part))
    mask, others = parts[k], parts[:k] + parts[k + 1 :]
    if not all(part is Ellipsis or isinstance(part, slice | int | np.integer) for part in others):
        refuse_selection()
    if others and not mask.ndim:
        refuse_selection()
    view = array[(*parts[:k], *[slice(None)] * mask.ndim, *parts[k + 1 :])] if mask.ndim else array.as_numpy()
    first = axes_of(parts, array.ndim)[k] - sum(isinstance(part, int | np.integer) for part in parts[:k])
    if view.shape[first : first + mask.ndim] != mask.shape:
        raise IndexError(f"a mask of shape {mask.shape} does not match an array of shape {array.shape}")
    spread = broadcast(reshape(mask, mask.shape + (1,) * (view.ndim - first - mask.ndim)), view.shape)
    return view, Selection(as_array(node_of(view)), spread, is_flat=mask.ndim == view.ndim)


def storage_positions(array: Traced, key: object) -> Node:
    """The positions, in the array's storage, of the entries that an index picks."""
    parts = _parts(key)
    if any(map(_is_mask, parts)):
        refuse_selection()
    if not any(isinstance(part, Node) for part in parts):
        return constant(array.positions[parts])
    positions = positions_of(parts, array.shape)
    is_whole = array.node is array.storage.contents() and np.all(np.diff(array.positions.ravel()) == 1)
    return positions if is_whole else gather(array.positions_node, positions)


def _with_varying_integers(array: Traced, key: object) -> np.ndarray:
    """NumPy indexes a blank array of the same layout, which shows if the result is a number, a view or a copy."""
    positions = storage_positions(array, key)
    zeros = with_zeros(_parts(key))
    blank_key = tuple(
        0 if isinstance(part, Traced) and part.is_scalar and part.known is None else zero
        for part, zero in zip(_as_tuple(key), zeros, strict=True)
    )
    blank = np.empty_like(array.positions)
    picked = blank[blank_key]
    if not isinstance(picked, np.ndarray):
        return result(gather(array.storage.contents(), positions))
    if not np.may_share_memory(picked, blank):
        return as_array(gather(array.storage.contents(), positions), layout=picked)
    picked[...] = positions_in(picked.shape)
    picked.flags.writeable = array.positions.flags.writeable
    return Traced(PartOfStorage(array.storage, positions), picked).as_numpy()


@implements(operator.getitem)
def _read(array: Traced, key: object) -> np.ndarray | Selection:
    parts = _parts(key)
    if any(map(_is_mask, parts)):
        return _under_mask(array, parts)[1]
    if any(isinstance(part, Node) for part in parts):
        return _with_varying_integers(array, key)
    return array.at_positions(array.positions[parts])


@implements(operator.setitem)
def _write(array: Traced, key: object, value: object) -> None:
    parts = _parts(key)
    if not any(map(_is_mask, parts)):
        array.write(storage_positions(array, key), node_of(value))
        return
    view, picked = _under_mask(array, parts)
    view[...] = result(select(picked.mask, cast(node_of(picked.entries_of(value)), array.dtype), node_of(view)))


def writable(array: object) -> Traced:
    if not isinstance(array, Traced):
        raise InputError("this writes into a plain array; make that inside the method, with np.zeros or np.array")
    array.check_writable()
    return array


@implements(np.nonzero)
def nonzero(a: ArrayLike) -> tuple[Coordinates, ...]:
    mask = cast(node_of(a), BOOLEAN)
    return tuple(Coordinates(mask, axis) for axis in range(mask.ndim))


@implements(np.flatnonzero)
def _flatnonzero(a: ArrayLike) -> Coordinates:
    return nonzero(traced(a).ravel())[0]


_Mode = Literal["raise", "wrap", "clip"]


def _as_indices(indices: ArrayLike, length: int, mode: _Mode) -> np.ndarray:
    """Here NumPy reads booleans as 0 and 1, and not as a mask."""
    integers = traced(indices)
    if integers.dtype == BOOLEAN:
        integers = integers.astype(int)
    if mode == "wrap":
        return integers % length
    return np.clip(integers, 0, length - 1) if mode == "clip" else integers


@implements(np.take)
def _take(a: ArrayLike, indices: ArrayLike, axis: int | None = None, *, mode: _Mode = "raise") -> np.ndarray:
    array = traced(a).ravel() if axis is None else np.atleast_1d(traced(a))
    axis = normalize_axis_index(axis or 0, array.ndim)
    whole_axes = (slice(None),) * axis
    return stand_in(array)[(*whole_axes, _as_indices(indices, array.shape[axis], mode))].copy()


@implements(np.choose)
def _choose(a: ArrayLike, choices: Sequence[ArrayLike], *, mode: _Mode = "raise") -> np.ndarray:
    indices = traced(_as_indices(a, len(choices), mode))
    require(node_of((indices >= 0) & (indices < len(choices))), "an index is outside the list of choices")
    found = traced(choices[0])
    for k, choice in enumerate(choices):
        found = np.where(indices == k, traced(choice), found)
    return found[()]


@implements(np.unravel_index)
def _unravel_index(indices: ArrayLike, shape: Shape) -> tuple[np.ndarray, ...]:
    flat, lengths = traced(indices), np.broadcast_shapes(plain(shape))
    require(node_of((flat >= 0) & (flat < prod(lengths))), f"an index is outside an array of shape {lengths}")
    return tuple(flat // prod(lengths[axis + 1 :]) % length for axis, length in enumerate(lengths))


@implements(np.ix_, aliasing=True)
def _ix(*vectors: ArrayLike) -> tuple[np.ndarray, ...]:
    indices = [traced(vector) for vector in vectors]
    if any(vector.dtype == BOOLEAN and is_varying(vector) for vector in indices):
        refuse_selection()
    indices = [np.flatnonzero(vector) if vector.dtype == BOOLEAN else vector for vector in indices]
    grids = np.ix_(*(np.arange(len(vector)) for vector in indices))
    return tuple(vector.reshape(grid.shape) for vector, grid in zip(indices, grids, strict=True))


def _along_axis(shape: Shape, indices: ArrayLike, axis: int) -> tuple[np.ndarray, ...]:
    key = list(np.indices(shape, sparse=True))
    key[axis] = traced(indices)
    return tuple(key)


@implements(np.take_along_axis)
def _take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> np.ndarray:
    array = traced(arr)
    return array.ravel()[traced(indices)] if axis is None else array[_along_axis(array.shape, indices, axis)]


@implements(np.put_along_axis, aliasing=True)
def _put_along_axis(arr: ArrayLike, indices: ArrayLike, values: ArrayLike, axis: int) -> None:
    array = writable(arr)
    array[_along_axis(array.shape, indices, axis)] = values


@implements(np.put, aliasing=True)
def _put(a: ArrayLike, ind: ArrayLike, v: ArrayLike, mode: _Mode = "raise") -> None:
    array = writable(a)
    indices = _as_indices(ind, array.size, mode).ravel()
    array.flat[indices] = np.resize(traced(v), indices.size)


@implements(np.putmask, aliasing=True)
def _putmask(a: ArrayLike, mask: ArrayLike, values: ArrayLike) -> None:
    array = writable(a)
    array[...] = np.where(traced(mask).reshape(array.shape), np.resize(traced(values), array.shape), array)


@implements(np.copyto, aliasing=True)
def _copyto(dst: ArrayLike, src: ArrayLike, *, where: ArrayLike = True) -> None:
    array = writable(dst)
    if not np.can_cast(node_of(src).dtype, array.dtype, "same_kind"):
        raise TypeError(f"cannot cast {node_of(src).dtype} to {array.dtype}")
    array[...] = np.where(traced(where), traced(src), array)


@implements(np.fill_diagonal, aliasing=True)
def _fill_diagonal(a: ArrayLike, val: ArrayLike) -> None:
    array = writable(a)
    diagonal = np.arange(min(array.shape))
    array[(diagonal,) * array.ndim] = np.resize(traced(val), len(diagonal))
