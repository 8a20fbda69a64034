"""Reading and assigning by an index, and the functions that do so in disguise."""

import operator
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from saddlesim.compiler.frontend.array import Traced, result
from saddlesim.compiler.frontend.conversions import is_varying, node_of, plain, refuse_selection, traced
from saddlesim.compiler.frontend.keys import axes_of, positions_of
from saddlesim.compiler.frontend.rules.calling import implements
from saddlesim.compiler.frontend.selection import Coordinates, Selection
from saddlesim.compiler.frontend.storage import PartOfStorage
from saddlesim.compiler.graph import BOOLEAN, Node, constant
from saddlesim.compiler.operations.elementwise import cast
from saddlesim.compiler.operations.indexing import broadcast, gather, reshape, select
from saddlesim.errors import InputError


def _parts(key: object) -> list[Any]:
    """The parts of an index, with a node for each that differs between runs."""
    parts: list[Any] = list(key) if isinstance(key, tuple) else [key]
    if parts and all(isinstance(part, Coordinates) and part.axis == k for k, part in enumerate(parts)):
        mask = parts[0].mask
        if len(parts) == mask.ndim and all(part.mask is mask for part in parts):
            return [mask]
    return [node_of(part) if is_varying(part) else plain(part) for part in parts]


def _is_mask(part: object) -> bool:
    return isinstance(part, Node) and part.dtype == BOOLEAN


def _under_mask(array: Traced, parts: list[Any]) -> tuple[Traced, Selection]:
    """For an index with a varying mask: the view that its other parts pick, and what the mask picks from that."""
    k = next(k for k, part in enumerate(parts) if _is_mask(part))
    mask, others = parts[k], parts[:k] + parts[k + 1 :]
    if not all(part is Ellipsis or isinstance(part, slice | int | np.integer) for part in others):
        refuse_selection()
    view = array[(*parts[:k], *[slice(None)] * mask.ndim, *parts[k + 1 :])] if mask.ndim else array
    first = axes_of(parts, array.ndim)[k] - sum(isinstance(part, int | np.integer) for part in parts[:k])
    if view.shape[first : first + mask.ndim] != mask.shape:
        raise IndexError(f"a mask of shape {mask.shape} does not match an array of shape {array.shape}")
    spread = broadcast(reshape(mask, mask.shape + (1,) * (view.ndim - first - mask.ndim)), view.shape)
    return view, Selection(Traced.of(view.node), spread, is_flat=mask.ndim == view.ndim)


def storage_positions(array: Traced, key: object) -> Node:
    """The positions, in the array's storage, of the entries that an index picks."""
    parts = _parts(key)
    if any(map(_is_mask, parts)):
        refuse_selection()
    if not any(isinstance(part, Node) for part in parts):
        return constant(array.positions[tuple(parts)])
    positions = positions_of(parts, array.shape)
    is_whole = array.node is array.storage.contents() and np.all(np.diff(array.positions.ravel()) == 1)
    return positions if is_whole else gather(array.positions_node, positions)


@implements(operator.getitem)
def _read(array: Traced, key: object) -> Any:
    parts = _parts(key)
    if any(map(_is_mask, parts)):
        return _under_mask(array, parts)[1]
    if not any(isinstance(part, Node) for part in parts):
        return array.view(lambda positions: positions[tuple(parts)])
    positions = storage_positions(array, key)
    has_array = any(part.shape if isinstance(part, Node) else np.shape(part) for part in parts)
    if positions.shape and not has_array:  # single integers and slices give a view
        return Traced(PartOfStorage(array.storage, positions))
    return result(gather(array.storage.contents(), positions))


@implements(operator.setitem)
def _write(array: Traced, key: object, value: object) -> None:
    parts = _parts(key)
    if not any(map(_is_mask, parts)):
        array.write(storage_positions(array, key), node_of(value))
        return
    view, picked = _under_mask(array, parts)
    view[...] = result(select(picked.mask, cast(node_of(picked.entries_of(value)), array.dtype), view.node))


def writable(array: object) -> Traced:
    if not isinstance(array, Traced):
        raise InputError("this writes into a plain array; make that inside the method, with np.zeros or np.array")
    return array


@implements(np.nonzero)
def nonzero(a: object) -> tuple[Coordinates, ...]:
    mask = cast(node_of(a), BOOLEAN)
    return tuple(Coordinates(mask, axis) for axis in range(mask.ndim))


@implements(np.flatnonzero)
def _flatnonzero(a: object) -> Coordinates:
    return nonzero(traced(a).ravel())[0]


@implements(np.take)
def _take(a: object, indices: Any, axis: int | None = None, *, mode: str = "raise") -> Any:
    array, axis = (traced(a).ravel(), 0) if axis is None else (traced(a), normalize_axis_index(axis, traced(a).ndim))
    length = array.shape[axis]
    if mode != "raise":
        indices = traced(indices) % length if mode == "wrap" else np.clip(traced(indices), 0, length - 1)
    return array[(*[slice(None)] * axis, indices)].copy()


def _along_axis(array: Traced, indices: object, axis: int) -> tuple[object, ...]:
    key: list[object] = list(np.indices(array.shape, sparse=True))
    key[axis] = indices
    return tuple(key)


@implements(np.take_along_axis)
def _take_along_axis(arr: object, indices: object, axis: int | None = -1) -> Any:
    array = traced(arr)
    return array.ravel()[indices] if axis is None else array[_along_axis(array, indices, axis)]


@implements(np.put_along_axis, aliasing=True)
def _put_along_axis(arr: object, indices: object, values: object, axis: int) -> None:
    array = writable(arr)
    array[_along_axis(array, indices, axis)] = values


@implements(np.put, aliasing=True)
def _put(a: object, ind: object, v: object) -> None:
    indices = traced(ind).ravel()
    writable(a).flat[indices] = np.resize(traced(v), indices.size)


@implements(np.putmask, aliasing=True)
def _putmask(a: object, mask: object, values: object) -> None:
    array = writable(a)
    array[...] = np.where(traced(mask), np.resize(traced(values), array.shape), array)


@implements(np.copyto, aliasing=True)
def _copyto(dst: object, src: object, *, where: object = True) -> None:
    array = writable(dst)
    if not np.can_cast(node_of(src).dtype, array.dtype, "same_kind"):
        raise TypeError(f"cannot cast {node_of(src).dtype} to {array.dtype}")
    array[...] = np.where(traced(where), traced(src), array)


@implements(np.fill_diagonal, aliasing=True)
def _fill_diagonal(a: object, val: object) -> None:
    array = writable(a)
    diagonal = np.arange(min(array.shape))
    array[(diagonal,) * array.ndim] = np.resize(traced(val), len(diagonal))
