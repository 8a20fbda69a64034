"""Operations that a kernel performs by calling one function of `lanes`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import ClassVar, Protocol

import numpy as np

from saddlesim.compiler.graph import INTEGER, REAL, ArrayType, Node, Operation, apply, filled
from saddlesim.compiler.operations.elementwise import Function
from saddlesim.compiler.operations.indexing import gather, positions_in, rearranged, transpose
from saddlesim.compiler.operations.tiling import tile_for


class Call(Protocol):
    """What a routine is given to write its call with. Each method returns source text."""

    @property
    def width(self) -> int:
        """The kernel's lanes."""

    @property
    def inputs(self) -> Sequence[str]:
        """A pointer to each input that is an array, and the value of each that is one number."""

    @property
    def results(self) -> Sequence[str]:
        """A pointer to each result that is an array, and a variable to assign for each that is one number."""

    def size(self, value: int) -> str:
        """A size, which need not become part of the kernel's source."""

    def strides(self, k: int) -> Sequence[str]:
        """The strides of input k, for a routine that `takes_strides`."""

    def workspace(self, rows: int) -> str:
        """A pointer to scratch rows."""


@dataclass(frozen=True)
class Routine(Operation):
    takes_strides: ClassVar[bool] = False  # otherwise each input lies in consecutive rows
    updates_first_input: ClassVar[bool] = False  # its first result holds a copy of its first input when it is called
    needs_a_lone_run: ClassVar[bool] = False  # it uses the lanes for something else than runs

    def code(self, node: Node, call: Call) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class MatrixProduct(Routine):
    """A stack of real matrices times another: (n, rows, inner) by (n, inner, columns)."""

    takes_strides = True

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        left, right = inputs
        return (ArrayType((*left.shape[:2], right.shape[2]), REAL),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (values[0] @ values[1],)

    def pullback(self, node: Node, k: int, cotangent: Node) -> Node:
        other = transpose(node.inputs[1 - k], (0, 2, 1))
        return apply(self, cotangent, other) if k == 0 else apply(self, other, cotangent)

    def simplified(self, *inputs: Node) -> Node | None:
        left, right = inputs
        return left * right if left.shape[2] == 1 else None

    def code(self, node: Node, call: Call) -> str:
        left, right = ([call.inputs[k], *call.strides(k)] for k in (0, 1))
        (count, rows, inner), columns = node.inputs[0].shape, node.shape[2]
        arguments = ", ".join([*call.results, *left, *right, *map(call.size, (count, rows, inner, columns))])
        tile = tile_for(rows, inner, columns, call.width)
        return f"matmul({arguments})" if tile is None else f"tiled_matmul({tuple(tile)}, ({arguments}))"


@dataclass(frozen=True)
class TakeRows(Routine):
    """So many consecutive entries of a shared array, from each of some positions. Only the last passes make it."""

    length: int

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType((inputs[1].size, self.length), REAL),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        array, starts = values
        return (np.take(array, starts[:, None] + np.arange(self.length)),)

    def code(self, node: Node, call: Call) -> str:
        return f"take_rows({', '.join([*call.results, *call.inputs, *map(call.size, node.shape)])})"


@dataclass(frozen=True)
class WideMap(Routine):
    """A function of each entry, on so many floats of consecutive rows at a time. Only the last passes make it."""

    function: Function
    lanes: int

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return inputs[0].types

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.asarray(self.function.meaning(*values)),)

    def code(self, node: Node, call: Call) -> str:
        floats = node.size * call.width
        stretches = call.size(ceil(floats / self.lanes))
        place = f"stretch, {call.size(floats)}, {self.lanes}"
        result, argument = (f"stretch_of({rows}, {place})[0]" for rows in (*call.results, *call.inputs))
        return f"for stretch in range({stretches}): {result} = {self.function.reals.format(argument)}"


@dataclass(frozen=True)
class ArgSort(Routine):
    """The order that sorts each row of a real matrix. Ties keep their order, and NaN comes last."""

    def result_types(self, *inputs: Node) -> tuple[ArrayType, ...]:
        return (ArrayType(inputs[0].shape, INTEGER),)

    def evaluate(self, *values: np.ndarray) -> tuple[np.ndarray, ...]:
        return (np.argsort(values[0], kind="stable"),)

    def simplified(self, *inputs: Node) -> Node | None:
        (matrix,) = inputs
        return filled(matrix.shape, 0) if matrix.shape[1] == 1 else None

    def corner(self, node: Node) -> Node | None:
        (matrix,) = node.inputs
        ordered = gather(matrix, node + positions_in(matrix.shape)[:, :1])
        return rearranged(ordered, lambda at: at[:, 1:]) == rearranged(ordered, lambda at: at[:, :-1])

    def code(self, node: Node, call: Call) -> str:
        rows, length = node.shape
        arguments = [*call.results, call.workspace(length), *call.inputs, call.size(rows), call.size(length)]
        return f"argsort({', '.join(arguments)})"
