"""The nodes with no inputs, other than constants: what a kernel reads, and the argument of a traced function."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from math import prod

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import REAL, ArrayType, Node, Operation, apply


class Holds(Enum):
    """What a kernel reads in a slot."""

    PARAMETER = "constant over a run"
    STATE = "changed by a step"


@dataclass(frozen=True)
class Slot(Operation):
    """Consecutive rows of a run's column or, if `shared`, of the numbers that all runs have in common."""

    offset: int
    shape: Shape = ()
    dtype: np.dtype = REAL
    holds: Holds = Holds.STATE
    shared: bool = False

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + prod(self.shape))

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(self.shape, self.dtype),)

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return frozenset([self.holds])


@dataclass(frozen=True)
class Tape(Slot):
    """Consecutive rows of this step's draws, which the driver has made ahead."""


@dataclass(frozen=True)
class StepsTaken(Operation):
    """How many steps the kernel has taken since it was called."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType((), REAL),)

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return frozenset([Holds.STATE])


_SERIALS = count()


@dataclass(frozen=True)
class Variable(Operation):
    """The argument of a function that is being differentiated, or the row that a loop is at. Each is distinct."""

    shape: Shape
    serial: int = field(default_factory=_SERIALS.__next__, repr=False)

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(self.shape, REAL),)

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return frozenset([self])


def variable(shape: Shape) -> Node:
    return apply(Variable(shape))


def depends_on(node: Node, argument: Node) -> bool:
    """Whether a node depends on a variable."""
    return argument.operation in node.unknowns


def has_variables(node: Node) -> bool:
    return any(isinstance(unknown, Variable) for unknown in node.unknowns)
