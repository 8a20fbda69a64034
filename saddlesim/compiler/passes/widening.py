"""Lets a narrow kernel compute a long function, such as tanh, on several entries of an array at once.

Such a function is one long chain of instructions, each waiting for the last. A wide block has several registers in
each row, whose chains overlap. A narrow one gets the same from neighbouring rows, with the same bits.
"""

from collections.abc import Sequence

import numpy as np

from saddlesim.compiler.graph import REAL, Node, apply, rewritten
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.leaves import Holds
from saddlesim.compiler.operations.routines import WideMap
lazy from saddlesim.lanes.processor import register_lanes

_LONG_FUNCTIONS = (np.tanh, np.exp, np.expm1, np.log, np.log1p)
_REGISTERS_AT_ONCE = 4
_FEWEST_ENTRIES = 64  # the function leaves the loop that it shared with others, which a few entries do not repay


def with_wide_maps(outputs: Sequence[Node], width: int) -> list[Node]:
    lanes = _REGISTERS_AT_ONCE * register_lanes()

    def widened(node: Node) -> Node:
        operation = node.operation
        if not (isinstance(operation, Map) and operation.function.meaning in _LONG_FUNCTIONS and node.dtype == REAL):
            return node
        # What depends on no state is computed only once, and may lie among the shared numbers.
        is_worthwhile = node.size >= _FEWEST_ENTRIES and Holds.STATE in node.unknowns
        return apply(WideMap(operation.function, lanes), *node.inputs) if is_worthwhile else node

    return rewritten(outputs, widened) if width < lanes else list(outputs)
