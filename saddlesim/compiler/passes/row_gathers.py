"""Copies whole rows of shared data, as in `X[rows]`, where a gather would look up each entry by itself."""

from collections.abc import Sequence

import numpy as np

from saddlesim.compiler.graph import REAL, Node, apply, constant, rewritten
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.indexing import Gather, gather, reshape
from saddlesim.compiler.operations.leaves import Slot
from saddlesim.compiler.operations.routines import TakeRows

_SHORTEST_ROW = 4  # `lanes.indexing.take_rows` needs as many entries


def is_shared(array: Node) -> bool:
    if array.known is not None:
        return array.uniform is None
    return isinstance(array.operation, Slot) and array.operation.shared


def _starts_of_rows(positions: Node) -> Node | None:
    """Where each row starts, if the positions count up along their last axis from a start that varies.

    Indexing gives them as a constant plus a gather of the varying part; see `frontend.keys.positions_of`.
    """
    if not (isinstance(positions.operation, Map) and positions.operation.function.meaning is np.add):
        return None
    fixed, varying = positions.inputs[0].known, positions.inputs[1]
    if fixed is None or not fixed.ndim or np.any(np.diff(fixed) != 1):
        return None
    if not varying.shape:
        return constant(fixed[..., 0]) + varying
    used = varying.inputs[1].known if isinstance(varying.operation, Gather) else None
    if used is None or np.any(np.diff(used)):
        return None
    return constant(fixed[..., 0]) + gather(varying.inputs[0], used[..., 0])


def _by_rows(node: Node) -> Node:
    if not (isinstance(node.operation, Gather) and node.dtype == REAL and is_shared(node.inputs[0])):
        return node
    array, positions = node.inputs
    starts = _starts_of_rows(positions) if node.size and node.shape and node.shape[-1] >= _SHORTEST_ROW else None
    if starts is None:
        return node
    return reshape(apply(TakeRows(node.shape[-1]), array, reshape(starts, (starts.size,))), node.shape)


def with_row_gathers(outputs: Sequence[Node]) -> list[Node]:
    return rewritten(outputs, _by_rows)
