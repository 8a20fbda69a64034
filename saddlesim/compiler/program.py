"""What a kernel repeats: graphs, and the rows of a run's column that their values go to."""

from dataclasses import dataclass, field, replace
from math import prod

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import BOOLEAN, INTEGER, REAL, Node, constant, in_order
from saddlesim.compiler.operations.leaves import Holds, Slot
from saddlesim.compiler.operations.routines import Routine

Stores = dict[Slot, Node]


def as_rows(values: np.ndarray) -> np.ndarray:
    """Values as memory holds them: integers as their bits, and booleans as 0.0 and 1.0."""
    return np.ascontiguousarray(values).view(REAL) if values.dtype == INTEGER else values.astype(REAL, copy=False)


def from_rows(rows: np.ndarray, dtype: np.dtype) -> np.ndarray:
    return rows != 0 if dtype == BOOLEAN else rows.view(dtype)


@dataclass
class Allocator:
    """Hands out the rows of a run's column, and the numbers that all runs share."""

    rows: int = 0
    shared: list[np.ndarray] = field(default_factory=list)
    shared_size: int = 0
    parameters: list[Slot] = field(default_factory=list)  # of both kinds, in the order of their allocation

    def copy(self) -> Allocator:
        return replace(self, shared=list(self.shared), parameters=list(self.parameters))

    def reserve(self, shape: Shape, dtype: np.dtype = REAL, holds: Holds = Holds.STATE) -> Slot:
        slot = Slot(self.rows, shape, dtype, holds)
        self.rows += prod(shape)
        if holds == Holds.PARAMETER:
            self.parameters.append(slot)
        return slot

    def share(self, values: np.ndarray) -> Slot:
        slot = Slot(self.shared_size, values.shape, values.dtype, Holds.PARAMETER, shared=True)
        self.shared.append(as_rows(values).ravel())
        self.shared_size += values.size
        self.parameters.append(slot)
        return slot


@dataclass
class Program:
    """One turn of a kernel's loop.

    It makes the stores `before_exit`. If any run has an `event`, or the kernel has taken its steps, it makes
    those `at_exit` and returns. Otherwise it makes those `after_exit`. The next call begins at the top, so
    the first stores must be harmless to repeat, and no later graph may read their slots.
    The stores `at_entry` are made once in each call, before its first turn.
    """

    allocator: Allocator
    before_exit: Stores = field(default_factory=dict)
    event: Node = field(default_factory=lambda: constant(False))
    at_exit: Stores = field(default_factory=dict)
    after_exit: Stores = field(default_factory=dict)
    at_entry: Stores = field(default_factory=dict)

    @property
    def outputs(self) -> list[Node]:
        later = [*self.at_exit.values(), *self.after_exit.values(), *self.at_entry.values()]
        return [*self.before_exit.values(), self.event, *later]

    def with_outputs(self, outputs: list[Node]) -> Program:
        """The same program with other graphs, given in the order of `outputs`."""
        remaining = iter(outputs)
        before_exit = {slot: next(remaining) for slot in self.before_exit}
        event = next(remaining)
        at_exit = {slot: next(remaining) for slot in self.at_exit}
        after_exit = {slot: next(remaining) for slot in self.after_exit}
        at_entry = {slot: next(remaining) for slot in self.at_entry}
        return Program(self.allocator, before_exit, event, at_exit, after_exit, at_entry)

    @property
    def needs_a_lone_run(self) -> bool:
        operations = (node.operation for node in in_order(self.outputs))
        return any(isinstance(operation, Routine) and operation.needs_a_lone_run for operation in operations)
