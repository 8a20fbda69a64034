"""A digest of a graph, which is the same in every process and depends on no name."""

from collections.abc import Sequence
from hashlib import blake2b

from saddlesim.compiler.graph import Node, in_order


def graph_digest(outputs: Sequence[Node]) -> str:
    hasher = blake2b(digest_size=16)
    numbers: dict[Node, int] = {}
    for node in in_order(outputs):
        numbers[node] = len(numbers)
        hasher.update(f"{node.operation!r} {[numbers[earlier] for earlier in node.inputs]};".encode())
    hasher.update(str([numbers[node] for node in outputs]).encode())
    return hasher.hexdigest()
