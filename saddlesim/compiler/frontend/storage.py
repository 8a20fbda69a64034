"""What an array and all its views share."""

from saddlesim.compiler.graph import Node, apply
from saddlesim.compiler.operations.indexing import Scatter, gather
from saddlesim.errors import InputError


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


class BorrowedStorage(Storage):
    """The values of a plain array, as from `np.asarray(TABLE)`. A write would not reach that array's other names."""

    def replace(self, node: Node) -> None:
        raise InputError("this writes into a view of a plain array; copy that first, with np.array(...)")
