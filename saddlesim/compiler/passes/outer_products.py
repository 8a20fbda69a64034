"""Lets an outer product share the loop of the code that reads it, so that it is never stored.

The derivative of a matrix times a vector is one. It comes as a stack of one matrix, and the reshape that follows
would end the loop.
"""

from collections.abc import Sequence

import numpy as np

from saddlesim.compiler.graph import Node, apply, rewritten
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.indexing import Gather, reshape


def _is_view(node: Node) -> bool:
    return isinstance(node.operation, Gather) and node.inputs[1].known is not None


def _unstacked(node: Node) -> Node:
    if not (_is_view(node) and node.inputs[0].shape == (1, *node.shape)):
        return node
    stack = node.inputs[0]
    is_product = isinstance(stack.operation, Map) and stack.operation.function.meaning is np.multiply
    if not (is_product and all(factor.shape and _is_view(factor) for factor in stack.inputs)):
        return node
    if node is not reshape(stack, node.shape):
        return node
    return apply(stack.operation, *(reshape(factor, node.shape) for factor in stack.inputs))


def with_fused_outer_products(outputs: Sequence[Node]) -> list[Node]:
    """It must follow `arithmetic`, which would otherwise fuse the product with a sum, and so change its bits."""
    return rewritten(outputs, _unstacked)
