"""The source text that names memory: pointers, sizes, constants, and the entries of arrays."""

from dataclasses import dataclass
from math import prod

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.backend.statements import Memory, Place, Strided
from saddlesim.compiler.backend.workspaces import Workspaces
from saddlesim.compiler.graph import BOOLEAN, INTEGER, REAL, Constant, Node
from saddlesim.compiler.program import Allocator

# Memory holds floats only. These read and write the other types (see `program.as_rows`).
LOAD = {REAL: "{}", INTEGER: "as_bits({})", BOOLEAN: "({} != 0.0)"}
STORE = {REAL: "{}", INTEGER: "as_real({})", BOOLEAN: "where({}, 1.0, 0.0)"}
_SPREAD = {REAL: "full", INTEGER: "full_integer", BOOLEAN: "full_boolean"}


@dataclass(frozen=True)
class Rows:
    """An array in memory: the source of a pointer to its first entry, and its strides."""

    pointer: str
    strides: tuple[int, ...]


class Addresses:
    """It gathers the lines that come before the kernel's loop.

    With `fixed_sizes`, sizes and offsets are written into the source, so that LLVM can unroll the loops.
    Without, they are passed in `sizes`, so that one kernel serves every d.
    """

    def __init__(self, allocator: Allocator, fixed_sizes: bool) -> None:
        self._allocator, self._fixed_sizes = allocator, fixed_sizes
        self._variables: dict[object, str] = {}
        self._tables: dict[tuple[Constant, bool], Rows] = {}
        self.workspaces = Workspaces(allocator)
        self.sizes: list[int] = []
        self.preamble: list[str] = []

    def _passed(self, value: int) -> str:
        if self._fixed_sizes:
            return str(value)
        self.sizes.append(value)
        return f"sizes[{len(self.sizes) - 1}]"

    def _define(self, key: object, prefix: str, source: str) -> str:
        name = self._variables[key] = f"{prefix}{len(self._variables)}"
        self.preamble.append(f"{name} = {source}")
        return name

    def size(self, value: int) -> str:
        if self._fixed_sizes or abs(value) <= 1:
            return str(value)
        return self._variables.get(value) or self._define(value, "n", self._passed(value))

    def _pointer(self, offset: int, memory: Memory = Memory.BLOCK) -> str:
        if memory == Memory.TAPE:
            return f"({memory} + {self.size(offset)})" if offset else memory
        key = memory, offset
        return self._variables.get(key) or self._define(key, "r", f"{memory} + {self._passed(offset)}")

    def number(self, node: Node) -> str:
        """A variable that holds a constant in every lane."""
        source = f"{_SPREAD[node.dtype]}(b, {node.uniform!r})"
        return self._variables.get(source) or self._define(source, "c", source)

    def at(self, place: Place, shape: Shape, first: int = 0) -> Rows:
        pointer = self._pointer(place.buffer.offset + place.offset + first, place.buffer.memory)
        return Rows(pointer, Strided.contiguous(shape).strides)

    def scratch(self, shape: Shape) -> Rows:
        return Rows(self._pointer(self.workspaces.borrow(shape)), Strided.contiguous(shape).strides)

    def table(self, constant: Constant, contiguous: bool = False) -> Rows:
        """A constant array, among the shared numbers. Unless it must be contiguous, its repeats are left out."""
        key = constant, contiguous and constant.compact.size < prod(constant.shape)
        if key not in self._tables:
            values = np.array(constant.values) if contiguous else constant.compact
            pointer = self._pointer(self._allocator.share(values).offset, Memory.SHARED)
            self._tables[key] = Rows(pointer, Strided.contiguous(values.shape).strides)
        return self._tables[key]

    def index(self, strides: tuple[int, ...], counters: list[str]) -> str:
        """The position of the entry that some nested loops are at."""
        terms = [
            counter if stride == 1 else f"{counter} * {self.size(stride)}"
            for counter, stride in zip(counters, strides, strict=False)
            if stride
        ]
        return " + ".join(terms) or "0"

    def entry(self, rows: Rows, counters: list[str]) -> str:
        return f"{rows.pointer}[{self.index(rows.strides, counters)}]"
