"""What an array and all its views share."""

from saddlesim.compiler.graph import Node, apply
from saddlesim.compiler.operations.indexing import Scatter, gather


class Storage:
    """It holds the node for its present contents. A write replaces that node, and so reaches every view."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def contents(self) -> Node:
        return self._node

    def replace(self, node: Node) -> None:
        self._node = node

    def write(self, positions: Node, values: Node) -> None:
        self.replace(apply(Scatter(adds=False), self.contents(), positions, values))


class PartOfStorage(Storage):
    """Some entries of another storage, at positions that differ between runs, as with `matrix[np.argmax(v)]`."""

    def __init__(self, whole: Storage, positions: Node) -> None:
        self._whole, self._positions = whole, positions

    def contents(self) -> Node:
        return gather(self._whole.contents(), self._positions)

    def replace(self, node: Node) -> None:
        self._whole.write(self._positions, node)
