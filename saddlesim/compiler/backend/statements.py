"""A program as a sequence of statements, between its graph and its source text."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.graph import Node


class Strided(NamedTuple):
    """Positions of the form first + i0 * strides[0] + i1 * strides[1] + ..."""

    first: int
    strides: tuple[int, ...]

    @classmethod
    def contiguous(cls, shape: Shape, first: int = 0) -> Strided:
        return cls(first, tuple(prod(shape[axis + 1 :]) if length > 1 else 0 for axis, length in enumerate(shape)))

    @classmethod
    def of(cls, positions: Node) -> Strided | None:
        """None unless the positions are constant and evenly spaced along each axis."""
        known = positions.known
        if known is None:
            return None
        first, strides = int(known.flat[0]), []
        for axis, length in enumerate(known.shape):
            steps = np.diff(known, axis=axis) if length > 1 and known.strides[axis] else np.zeros(1, int)
            if np.any(steps != steps.flat[0]):
                return None
            strides.append(int(steps.flat[0]))
        return cls(first, tuple(strides))


class Memory(StrEnum):
    """Where rows lie, by the name of the kernel's pointer to it."""

    BLOCK = "b"
    SHARED = "s"
    TAPE = "z"  # this pointer moves on at each step


@dataclass(eq=False)
class Buffer:
    """Consecutive rows, and every value that has been given a place in them."""

    offset: int
    memory: Memory = Memory.BLOCK
    occupants: list[Value] = field(default_factory=list)


class Place(NamedTuple):
    buffer: Buffer
    offset: int = 0


@dataclass(eq=False)
class Value:
    """One computation of a node. A node that two branches need is computed in each.

    A single number lives in a variable. An array does so too, an entry at a time, inside the loop that makes
    it; it gets a `place` only if it is read outside that. A view is no more than addresses in its `base`.
    """

    node: Node
    base: Value | None = None
    view: Strided | None = None
    place: Place | None = None
    made_at: int = -1  # times count the statements
    last_read_at: float = -1
    last_random_access_at: float = -1  # the last read that did not go entry by entry with the reader's result

    @cached_property
    def root(self) -> Value:
        """The value whose memory a read of this one touches."""
        return self if self.base is None else self.base


@dataclass(eq=False)
class Instruction:
    node: Node
    operands: list[Value]
    results: list[Value]


@dataclass(eq=False)
class Block:
    """Statements, and then the stores of some values, all at once, into others' places."""

    statements: list[Statement]
    stores: list[tuple[Value, Value]]  # target, source


@dataclass(eq=False)
class Loop:
    """Instructions that take one entry at a time, fused. With no shape, it is plain arithmetic."""

    time: int
    shape: Shape
    instructions: list[Instruction]


@dataclass(eq=False)
class Whole:
    """An instruction that takes whole arrays: a routine, a scatter or a concatenation."""

    time: int
    instruction: Instruction


@dataclass(eq=False)
class Branch:
    """The results start as the defaults. The body stores into them, if any lane meets the condition."""

    end: int
    condition: Value
    defaults: list[Value]
    results: list[Value]
    body: Block


@dataclass(eq=False)
class RowLoop:
    """The body runs for each `row` of the matrix, and stores into the same row of each result."""

    matrix: Value
    row: Value
    results: list[Value]
    body: Block


@dataclass(eq=False)
class WhileLoop:
    """The body stores into the carried values, while the first of them holds in any lane. They become the results."""

    carried: list[Value]
    first_values: list[Value]
    results: list[Value]
    body: Block


Statement = Loop | Whole | Branch | RowLoop | WhileLoop


@dataclass(eq=False)
class Schedule:
    """The parts of a `Program`, after those that are the same at every step."""

    hoisted: Block
    at_entry: Block
    before_exit: Block
    event: Value
    at_exit: Block
    after_exit: Block
    slots: list[Value]
