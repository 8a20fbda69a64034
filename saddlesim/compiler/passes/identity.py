"""A digest of a graph, which is the same in every process and depends on no name."""

from collections.abc import Sequence
from hashlib import blake2b

from saddlesim.compiler.graph import Node, Operation, in_order
from saddlesim.compiler.operations.leaves import Holds, Slot


def _is_parameter(operation: Operation) -> bool:
    return isinstance(operation, Slot) and operation.holds == Holds.PARAMETER


def graph_digest(outputs: Sequence[Node]) -> str:
    """It leaves out where each parameter lies, since that depends on parameters which the graph does not read."""
    hasher = blake2b(digest_size=16)
    numbers: dict[Node, int] = {}
    for node in in_order(outputs):
        numbers[node] = len(numbers)
        what = f"parameter {node.shape}" if _is_parameter(node.operation) else repr(node.operation)
        hasher.update(f"{what} {[numbers[earlier] for earlier in node.inputs]};".encode())
    hasher.update(str([numbers[node] for node in outputs]).encode())
    return hasher.hexdigest()


def parameters_read(outputs: Sequence[Node]) -> list[Operation]:
    """The slots of the parameters that a graph reads, in the order in which its digest meets them."""
    return [node.operation for node in in_order(outputs) if _is_parameter(node.operation)]
