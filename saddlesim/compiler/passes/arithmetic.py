"""Cheaper arithmetic for the same values: powers as products, and products fused with the sums that take them.

Each choice follows from the expression alone, never from the code around it, so a run's bits do too.
"""

from collections.abc import Sequence

import numpy as np

from saddlesim.compiler.graph import REAL, Node, apply, constant, rewritten
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.functions import FUSED_MULTIPLY_ADD
from saddlesim.compiler.operations.indexing import broadcast
from saddlesim.compiler.operations.leaves import Holds
from saddlesim.compiler.operations.reductions import Reduce, SumOfProducts

_LARGEST_EXPONENT = 16  # beyond it, the products' rounding passes that of `power`


def _is(node: Node, ufunc: np.ufunc) -> bool:
    return isinstance(node.operation, Map) and node.operation.function.meaning is ufunc


def _by_products(base: Node, exponent: float) -> Node:
    """For a whole or a half exponent."""
    if exponent < 0:
        return 1 / _by_products(base, -exponent)
    if exponent == 0:
        return constant(np.ones(base.shape, base.dtype))
    if exponent == 0.5:
        return np.sqrt(base)
    if exponent == 1:
        return base
    if exponent % 2 == 0:
        half = _by_products(base, exponent / 2)
        return half * half
    last = 1 if exponent % 1 == 0 else 0.5
    return _by_products(base, exponent - last) * _by_products(base, last)


def _expanded(node: Node) -> Node:
    exponent = node.inputs[1].uniform if _is(node, np.power) else None
    if exponent is None or abs(exponent) > _LARGEST_EXPONENT or exponent % 0.5 != 0:
        return node
    return broadcast(_by_products(node.inputs[0], exponent), node.shape)


def _is_product(term: Node, total: Node) -> bool:
    return _is(term, np.multiply) and term.shape == total.shape


def _is_scaled(term: Node) -> bool:
    """Whether a product has a factor that is constant over a run, as eta * g has."""
    return any(factor.unknowns <= {Holds.PARAMETER} for factor in term.inputs)


def _fused(node: Node) -> Node:
    if node.dtype != REAL:
        return node
    if isinstance(node.operation, Reduce) and node.operation.ufunc is np.add and _is(node.inputs[0], np.multiply):
        return apply(SumOfProducts(np.add, node.operation.axes), *node.inputs[0].inputs)
    # A fused product is not rounded, so it does not cancel an equal number that was. People rely on v - g^2
    # being 0 where v = g^2, and on x1^2 - x2^2 being 0 where x1 = x2. So few differences are fused.
    if _is(node, np.subtract):
        left, right = node.inputs
        if _is_product(right, node) and _is_scaled(right) and not _is(left, np.multiply):
            return FUSED_MULTIPLY_ADD(-right.inputs[0], right.inputs[1], left)
    elif _is(node, np.add) and not any(_is(term, np.negative) for term in node.inputs):
        left, right = node.inputs
        if _is_product(right, node):
            return FUSED_MULTIPLY_ADD(*right.inputs, left)
        if _is_product(left, node):
            return FUSED_MULTIPLY_ADD(*left.inputs, right)
    return node


def with_cheaper_arithmetic(outputs: Sequence[Node]) -> list[Node]:
    outputs = rewritten(outputs, _expanded)
    # Arithmetic on t, counts and parameters alone lands exactly on ties, as 0.3 * t + 0.1 does under a floor.
    # So it is rounded just as NumPy would, which costs little.
    from_single_numbers: set[Node] = set()

    def fused(node: Node) -> Node:
        if not node.shape and all(
            earlier in from_single_numbers or earlier.known is not None for earlier in node.inputs
        ):
            from_single_numbers.add(node)
            return node
        return _fused(node)

    return rewritten(outputs, fused)
