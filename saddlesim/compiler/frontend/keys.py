"""The positions that an index picks, where some of its integers differ between runs."""

from collections.abc import Sequence

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.frontend.recording import require
from saddlesim.compiler.graph import INTEGER, Node, constant
from saddlesim.compiler.operations.indexing import gather, positions_in, select
from saddlesim.errors import InputError


def axes_of(key: Sequence[object], ndim: int) -> list[int]:
    """The first axis that each part of an index applies to."""

    def axes_used(part: object) -> int:
        if part is None or part is Ellipsis:
            return 0
        array = part if isinstance(part, Node) else np.asarray(part)
        return array.ndim if array.dtype == bool else 1

    used = [axes_used(part) for part in key]
    used = [ndim - sum(used) if part is Ellipsis else count for part, count in zip(key, used, strict=True)]
    return [sum(used[:k]) for k in range(len(key))]


def inside(index: Node, length: int) -> Node:
    """An index counted from the start. One that is out of range ends its run, and reads entry 0 meanwhile."""
    is_inside = (index >= -length) & (index < length)
    require(is_inside, f"an index is outside an axis of length {length}")
    return select(is_inside, select(index < 0, index + length, index), 0)


def with_zeros(key: Sequence[object]) -> tuple:
    """The index with zeros in place of each node. It picks a result of the same shape."""
    return tuple(np.zeros(part.shape, int) if isinstance(part, Node) else part for part in key)


def positions_of(key: Sequence[object], shape: Shape) -> Node:
    """The positions, in an array of this shape, of `array[key]`. The key's nodes are its varying integers."""
    varying = {k: part for k, part in enumerate(key) if isinstance(part, Node)}
    if any(index.dtype != INTEGER for index in varying.values()):
        raise InputError("an index must hold integers or booleans; convert it with astype(int)")
    zeros = with_zeros(key)
    positions = constant(positions_in(shape)[zeros])
    axes = axes_of(key, len(shape))
    for k, index in varying.items():
        # An array that counts along the axis shows which entry of this index each entry of the result uses.
        axis = axes[k]
        counting = np.arange(index.size).reshape(-1, *[1] * (len(shape) - axis - 1))
        counting = np.broadcast_to(counting, (*shape[:axis], index.size, *shape[axis + 1 :]))
        used = counting[(*zeros[:k], positions_in(index.shape), *zeros[k + 1 :])]
        stride = int(np.prod(shape[axis + 1 :]))
        positions = positions + gather(inside(index, shape[axis]) * stride, used)
    return positions
