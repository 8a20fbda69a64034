"""Rough counts of the arithmetic in a graph, for choices that depend on what is costly."""

from collections.abc import Iterable

from saddlesim.compiler.graph import Node, Part
from saddlesim.compiler.operations.indexing import Gather
from saddlesim.compiler.operations.routines import MatrixProduct


def _work_of(node: Node) -> int:
    if isinstance(node.operation, MatrixProduct):
        return node.size * node.inputs[0].shape[2]
    if isinstance(node.operation, Gather):  # one at constant positions is mostly no more than addresses
        return node.size if node.inputs[1].known is None else 0
    if not node.inputs or isinstance(node.operation, Part):
        return 0
    return max(node.size, *(earlier.size for earlier in node.inputs))


def work(nodes: Iterable[Node]) -> int:
    """About how many operations on single numbers it takes to compute each of these nodes once."""
    return sum(map(_work_of, nodes))
