"""Moves the entry-wise part of the next turn's test into the loop that updates the state.

The test is mostly products, and an adaptive update mostly waits for the divider. In one loop they overlap.
The same operations are done on the same numbers, so no bit changes.
"""

from dataclasses import replace

from saddlesim.compiler.graph import Node, apply, eager_inputs, in_order, substituted, with_inputs
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.leaves import Holds, Slot
from saddlesim.compiler.operations.reductions import Fold
from saddlesim.compiler.program import Program

_MOST_MOVED_NODES = 100  # each is compiled twice, and a longer test keeps the processor busy by itself


def _movable(program: Program) -> list[Node]:
    """The test's arrays that follow entry by entry from the state, and its sums of those, each after its inputs."""
    entry_wise = {apply(slot) for slot in program.after_exit if slot.shape}
    found: list[Node] = []
    for node in in_order([program.event, *program.before_exit.values()], eager_inputs):
        varying = [earlier for earlier in node.inputs if not earlier.unknowns <= {Holds.PARAMETER}]
        is_sum = isinstance(node.operation, Fold) and not node.shape
        if not varying or not (is_sum or isinstance(node.operation, Map)):
            continue
        if all(earlier in entry_wise for earlier in varying):
            found.append(node)
            if not is_sum:
                entry_wise.add(node)
    return found


def _at_next_turn(program: Program, moved: list[Node]) -> dict[Node, Node]:
    """Each of these nodes, computed from the state that this turn leaves."""
    later = {apply(slot): node for slot, node in program.after_exit.items()}
    for node in moved:
        later[node] = with_inputs(node, [later.get(earlier, earlier) for earlier in node.inputs])
    return later


def pipelined(program: Program) -> Program:
    """The program, with rows of its own to carry those values from one turn to the next."""
    moved = _movable(program)
    if not moved or len(moved) > _MOST_MOVED_NODES:
        return program
    # A branch computes again the arrays that it needs, so only those that every turn reads are carried.
    others = in_order(program.outputs, eager_inputs, given=set(moved))
    read = {earlier for node in others for earlier in eager_inputs(node)} | set(program.outputs)
    allocator = program.allocator.copy()
    slots: dict[Node, Slot] = {node: allocator.reserve(node.shape, node.dtype) for node in moved if node in read}

    carrying = program.with_outputs(substituted(program.outputs, {node: apply(slot) for node, slot in slots.items()}))
    later = _at_next_turn(carrying, moved)
    if any(later[node].known is not None for node in moved):
        return program  # NumPy has folded it, and its last bit may not be the kernel's
    return replace(
        carrying,
        allocator=allocator,
        at_entry={slot: node for node, slot in slots.items()},
        after_exit=carrying.after_exit | {slot: later[node] for node, slot in slots.items()},
    )
