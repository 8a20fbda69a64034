"""The nodes with no inputs, other than constants: what a kernel reads, and the argument of a traced function."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from math import prod

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import REAL, ArrayType, Node, Operation, apply


class Varies(Enum):
    """How often what a kernel reads can change."""

    BY_RUN = "a parameter"
    BY_STEP = "the state"


@dataclass(frozen=True)
class Slot(Operation):
    """Consecutive rows of a run's column or, if `shared`, of the numbers that all runs have in common."""

    offset: int
    shape: Shape = ()
    dtype: np.dtype = REAL
    varies: Varies = Varies.BY_STEP
    shared: bool = False

    @property
    def rows(self) -> slice:
        return slice(self.offset, self.offset + prod(self.shape))

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(self.shape, self.dtype),)

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return frozenset([self.varies])


@dataclass(frozen=True)
class StepsTaken(Operation):
    """How many steps the kernel has taken since it was called."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType((), REAL),)

    def unknowns(self, *inputs: Node) -> frozenset[Hashable]:
        return frozenset([Varies.BY_STEP])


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
