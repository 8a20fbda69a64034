"""Points at which the rules of differentiation cannot be trusted, and the probes that look around them.

A *corner* is a point exactly on a tie of `abs`, `max`, `sign`, `floor` or a comparison, or at zero
under a root. The function may well be smooth there, as |x|^2 is, but no fixed value for abs'(0) is
right for every function. So a corner is judged by points a little way off.
"""

import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from functools import reduce as fold
from typing import overload

import numpy as np
from numpy.typing import NDArray

from saddlesim.arrays import Array
from saddlesim.compiler.graph import Node, constant, in_order, substituted
from saddlesim.compiler.operations.control import for_each_row, when_nodes
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.indexing import gather, positions_in, select
from saddlesim.compiler.operations.leaves import depends_on
from saddlesim.compiler.operations.reductions import anywhere, reduce

# How far the probes lie from x, relative to max(1, |x|). A gap between the values at x and at a probe
# is a jump if it does not shrink on going from one distance to the next nearer. At the nearest, no curvature
# can hide a jump; but a sum with a large number may round it away, which the others survive.
FAR, NEAR, NEAREST = 2.0**-26, 2.0**-34, 2.0**-48
DISTANCES = (NEAREST, NEAR, FAR)
ROUNDING = 1e-12  # smaller gaps than this, relative to 1 + the value, are no jumps
DIRECTIONS = 16


@lru_cache(maxsize=8)
def directions(d: int) -> np.ndarray:
    """The directions of the probes, as rows. Row 2k + 1 is the opposite of row 2k.

    They enter every orthant of the first four coordinates, and all four quadrants of any two among the
    first 128. No two entries of a row are equally large, so that they also part coordinates that are equal.
    """
    pairs = DIRECTIONS // 2
    # Each column's signs are the bits of one number. These first four make the rows count in binary.
    leading = [0b00000000, 0b10101010, 0b11001100, 0b11110000]
    patterns = np.resize(leading + [bits for bits in range(2, 2**pairs, 2) if bits not in leading], d)
    signs = 1 - 2 * (patterns >> np.arange(pairs)[:, None] & 1)
    half = signs * np.random.default_rng(0).uniform(0.25, 1, (d, pairs)).T
    return np.stack([half, -half], axis=1).reshape(DIRECTIONS, d)


def offsets(d: int, distances: Sequence[float] = DISTANCES) -> np.ndarray:
    """Every direction at the first distance, then every one at the second, and so on."""
    return np.concatenate([distance * directions(d) for distance in distances])


def probe[Values: (Node, Array)](x: Values, offset: Values) -> Values:
    return x + np.maximum(np.abs(x), 1.0) * offset


@overload
def is_jump(near_gap: Node, far_gap: Node, value: Node) -> Node: ...
@overload
def is_jump(near_gap: Array, far_gap: Array, value: Array) -> NDArray[np.bool_]: ...
def is_jump[Values: (Node, Array)](near_gap: Values, far_gap: Values, value: Values) -> Node | NDArray[np.bool_]:
    return (near_gap > 0.5 * far_gap) & (near_gap > ROUNDING * (1 + np.abs(value)))


def _any_corner(nodes: Iterable[Node]) -> Node:
    corners = (node.operation.corner(node) for node in nodes)
    return fold(operator.or_, (anywhere(mask) for mask in corners if mask is not None), constant(False))


def _dependent_nodes(output: Node, argument: Node) -> list[Node]:
    return [node for node in in_order([output]) if depends_on(node, argument)]


def on_corner(output: Node, argument: Node) -> Node:
    """Whether the variable is at a corner of the output. It is the constant false if there are none."""
    return _any_corner(_dependent_nodes(output, argument))


def _is_root(node: Node) -> bool:
    return isinstance(node.operation, Map) and node.operation.function.is_singular


def mended_gradient(f: Node, gradient: Node, argument: Node) -> Node:
    """The gradient, with the mean of its two sides in those entries where a corner has made it wrong.

    That is where it is not finite, or where the sides agree with each other but not with it. At a true
    kink the sides disagree, and the rules' own mean of them stands.
    """
    nodes = _dependent_nodes(f, argument)
    in_doubt = _any_corner(node for node in nodes if not _is_root(node))
    # At the foot of a root the gradient is either right or not finite, which is cheaper to test.
    if _any_corner(filter(_is_root, nodes)).known is None:
        in_doubt = in_doubt | ~np.isfinite(reduce(np.add, gradient))
    if in_doubt.known is not None:
        return gradient

    both_ways = directions(argument.size)[:2]
    four = constant(np.concatenate([NEAR * both_ways, FAR * both_ways]))
    (probed,) = for_each_row(four, lambda offset: substituted([gradient], {argument: probe(argument, offset)}))
    ahead, behind, far_ahead, far_behind = (gather(probed, row) for row in positions_in(probed.shape))
    mean = (ahead + behind) / 2
    gap, far_gap = np.abs(mean - gradient), np.abs((far_ahead + far_behind) / 2 - gradient)
    sides_agree = np.abs(ahead - behind) < 0.01 * gap
    is_wrong = ~np.isfinite(gradient) | (sides_agree & is_jump(gap, far_gap, mean))
    return when_nodes(in_doubt, [select(is_wrong & np.isfinite(f), mean, gradient)], [gradient])[0]
