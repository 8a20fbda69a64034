"""Reverse-mode differentiation, from a graph to the graph of its derivative.

A *cotangent* is the derivative of the output by one node. It is exactly 0 in the entries that do not
reach the output: a branch of `np.where` that was not taken, an entry that a slice leaves out, an
overflow that a division has turned back into 0. The slope at such an entry may be infinite or NaN, and
0 times that would be NaN. So a cotangent carries a mask of its *live* entries, and the others stay 0.
A cotangent that merely happens to be 0 is live, since the second derivative needs it.
"""

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce as fold
from typing import NamedTuple

import numpy as np

from saddlesim.compiler.graph import REAL, Node, Part, apply, as_node, constant, filled, in_order, rewritten
from saddlesim.compiler.operations.control import When
from saddlesim.compiler.operations.elementwise import Map, cast
from saddlesim.compiler.operations.indexing import Scatter, broadcast, concatenate, reshape, select
from saddlesim.compiler.operations.leaves import depends_on
from saddlesim.compiler.operations.reductions import anywhere, reduce

_EVERYWHERE = constant(True)
_SCALING = (np.multiply, np.divide, np.power)  # a fault in one argument shows in the slope by the other


class _Cotangent(NamedTuple):
    value: Node
    live: Node = _EVERYWHERE  # one boolean, or one for each entry


class Hazards:
    """The nodes that may be infinite or NaN at an ordinary point, and those that may be so by overflow."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self.non_finite: set[Node] = set()
        self.overflowing: set[Node] = set()
        for node in nodes:
            function = node.operation.function if isinstance(node.operation, Map) else None
            overflows = function is not None and function.overflows and node.inputs[-1].known is None
            if node.dtype == REAL and (overflows or self.overflowing.intersection(node.inputs)):
                self.overflowing.add(node)
            is_source = function is not None and (function.is_singular or function.overflows)
            is_bad_constant = node.known is not None and not np.isfinite(node.known).all()
            if is_source or is_bad_constant or self.non_finite.intersection(node.inputs):
                self.non_finite.add(node)


def _through_map(node: Node, k: int, after: _Cotangent, hazards: Hazards) -> _Cotangent:
    assert isinstance(node.operation, Map)
    function, argument = node.operation.function, node.inputs[k]
    value, live = node.operation.pullback(node, k, after.value), after.live
    test = function.counts[k] if function.counts else None
    if test is not None:
        picked = as_node(test(*node.inputs))
        value, live = select(picked, value, 0.0), live & picked
    elif node in hazards.non_finite:
        if k in function.saturates and argument in hazards.overflowing:
            live = live & ~(np.isinf(argument) & np.isfinite(node))
        if value is not after.value:
            value = select(live, value, 0.0)
    if argument.shape == node.shape:
        return _Cotangent(value, live)
    return _Cotangent(reduce(np.add, value), anywhere(live))


def _through(node: Node, k: int, after: _Cotangent, hazards: Hazards) -> _Cotangent:
    """What a node's cotangent adds to that of its input k."""
    operation = node.operation
    if isinstance(operation, Map):
        return _through_map(node, k, after, hazards)
    value = operation.pullback(node, k, after.value)
    if node not in hazards.non_finite:
        return _Cotangent(value)
    if operation.only_routes:
        # The live entries go the same way as the cotangent does.
        return _Cotangent(value, operation.pullback(node, k, broadcast(cast(after.live, REAL), node.shape)) > 0)
    live = anywhere(after.live)
    return _Cotangent(select(live, value, 0.0), live)


class _Piece(NamedTuple):
    """Values to be added at some constant positions."""

    positions: np.ndarray
    values: Node


def _as_piece(term: Node) -> _Piece | None:
    """The term as a piece, if it is the cotangent of a gather at constant positions."""
    if term.operation != Scatter(adds=True) or term.inputs[0].uniform != 0 or term.inputs[1].known is None:
        return None
    positions, values = term.inputs[1].known, term.inputs[2]
    # A broadcast repeats a position along whole axes, and a sum over these is faster than adding one by one.
    repeated = [axis for axis, stride in enumerate(positions.strides) if stride == 0]
    first_of_each = tuple(0 if axis in repeated else slice(None) for axis in range(positions.ndim))
    return _Piece(np.asarray(positions[first_of_each]), reduce(np.add, values, repeated))


def _side_by_side(pieces: list[_Piece], size: int) -> tuple[Node, list[_Piece]]:
    """One vector that holds as many runs of consecutive positions as do not overlap, and the other pieces."""
    joined, others, end = [], [], 0
    for piece in sorted(pieces, key=lambda piece: piece.positions.flat[0]):
        first = int(piece.positions.flat[0])
        if first >= end and np.all(np.diff(piece.positions.ravel()) == 1):
            joined += [filled((first - end,), 0.0), piece.values]
            end = first + piece.values.size
        else:
            others.append(piece)
    return concatenate([*joined, filled((size - end,), 0.0)]), others


def _sum(terms: list[Node]) -> Node:
    """The sum of a node's cotangents. One for a few entries must not cost a pass over all of them."""
    whole: list[Node] = []
    pieces: dict[Node, _Piece] = {}  # by their positions
    for term in terms:
        piece = _as_piece(term)
        if piece is None:
            whole.append(term)
            continue
        key = constant(piece.positions)
        pieces[key] = _Piece(piece.positions, pieces[key].values + piece.values) if key in pieces else piece
    others = list(pieces.values())
    if not whole:
        vector, others = _side_by_side(others, terms[0].size)
        whole.append(reshape(vector, terms[0].shape))
    total = fold(operator.add, whole)
    for piece in others:
        total = apply(Scatter(adds=True), total, constant(piece.positions), piece.values)
    return total


def _without_branches(output: Node, argument: Node) -> Node:
    """A branch only saves time, so its derivative is that of its results."""

    def opened(node: Node) -> Node:
        if isinstance(node.operation, Part) and depends_on(node, argument):
            (whole,) = node.inputs
            if isinstance(whole.operation, When):
                return whole.operation.body(whole)[node.operation.index]
        return node

    return rewritten([output], opened)[0]


def differentiable_inputs(node: Node, argument: Node) -> list[int]:
    """The inputs through which a derivative by a variable flows."""
    operation = node.operation
    return [
        k
        for k, earlier in enumerate(node.inputs)
        if earlier.dtype == REAL
        and depends_on(earlier, argument)
        and (not isinstance(operation, Map) or operation.has_derivative(k))
    ]


def pullback(output: Node, argument: Node, cotangent: Node) -> Node:
    """v'J, where v is `cotangent` and J the Jacobian of a real output by a variable."""
    output = _without_branches(output, argument)
    nodes = in_order([output])
    hazards = Hazards(nodes)
    found: dict[Node, list[_Cotangent]] = defaultdict(list)
    found[output].append(_Cotangent(broadcast(cotangent, output.shape)))
    for node in reversed(nodes):
        if node not in found or not node.size:
            continue
        values, masks = zip(*found.pop(node), strict=True)
        total = _Cotangent(_sum(list(values)), fold(operator.or_, masks))
        if node is argument:
            return total.value
        if isinstance(node.operation, Part):
            (node,) = node.inputs  # no operation with several results has a derivative, and it will say so
        for k in differentiable_inputs(node, argument):
            found[node.inputs[k]].append(_through(node, k, total, hazards))
    return filled(argument.shape, 0.0)


def may_hide_a_fault(output: Node, argument: Node) -> bool:
    """Whether the output could be infinite or NaN while its derivative is finite, as with x + log(floor(x))."""
    output = _without_branches(output, argument)
    nodes = in_order([output])
    hazards = Hazards(nodes)
    sloping = {argument}  # the nodes from which a derivative flows all the way to the variable
    for node in nodes:
        if any(node.inputs[k] in sloping for k in differentiable_inputs(node, argument)):
            sloping.add(node)
    if output not in sloping:
        return output in hazards.non_finite

    def sloping_inputs(node: Node) -> list[Node]:
        return [node.inputs[k] for k in differentiable_inputs(node, argument) if node.inputs[k] in sloping]

    for node in in_order([output], sloping_inputs):
        scales_the_slope = isinstance(node.operation, Map) and node.operation.function.meaning in _SCALING
        others = set(node.inputs).difference(sloping_inputs(node))
        if not scales_the_slope and any(other.dtype == REAL and other in hazards.non_finite for other in others):
            return True
    return False
