"""The value of a graph, by NumPy."""

from collections import ChainMap
from collections.abc import Mapping, MutableMapping, Sequence
from functools import partial

import numpy as np

from saddlesim.compiler.graph import Node, Part, eager_inputs, in_order
from saddlesim.compiler.operations.control import Region

_Known = MutableMapping[Node, tuple[np.ndarray, ...]]


def _evaluate(outer: _Known, outputs: Sequence[Node], leaves: Mapping[Node, np.ndarray]) -> list[np.ndarray]:
    known: _Known = ChainMap({leaf: (values,) for leaf, values in leaves.items()}, outer)
    for node in in_order(outputs, eager_inputs, given=known):
        operation = node.operation
        if isinstance(operation, Region):
            known[node] = operation.run(node, partial(_evaluate, known))
        elif isinstance(operation, Part):
            known[node] = (known[node.inputs[0]][operation.index],)
        else:
            known[node] = operation.evaluate(*(known[earlier][0] for earlier in node.inputs))
    return [known[node][0] for node in outputs]


def evaluate(outputs: Sequence[Node], leaves: Mapping[Node, np.ndarray]) -> list[np.ndarray]:
    """The outputs' values, given those of the slots and variables that they depend on."""
    with np.errstate(all="ignore"):
        return _evaluate({}, outputs, leaves)
