"""Writes a program as the source of a Numba function."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from saddlesim.arrays import Shape
from saddlesim.compiler.backend.addresses import LOAD, STORE, Addresses, Rows
from saddlesim.compiler.backend.placement import place
from saddlesim.compiler.backend.schedule import schedule
from saddlesim.compiler.backend.statements import (
    Block,
    Branch,
    Instruction,
    Loop,
    RowLoop,
    Schedule,
    Statement,
    Strided,
    Value,
    WhileLoop,
    Whole,
)
from saddlesim.compiler.graph import Constant, in_order
from saddlesim.compiler.operations.elementwise import Map
from saddlesim.compiler.operations.indexing import Concatenate, Gather, Scatter
from saddlesim.compiler.operations.leaves import StepsTaken
from saddlesim.compiler.operations.reductions import CumulativeSum, Fold
from saddlesim.compiler.operations.routines import Routine
from saddlesim.compiler.passes.arithmetic import with_cheaper_arithmetic
from saddlesim.compiler.passes.outer_products import with_fused_outer_products
from saddlesim.compiler.passes.pipelining import pipelined
from saddlesim.compiler.passes.row_gathers import with_row_gathers
from saddlesim.compiler.passes.tape import TapedDraw, taped_draw, with_tape
from saddlesim.compiler.passes.widening import with_wide_maps
from saddlesim.compiler.program import Program

# A short program on small arrays gains from unrolled loops. Otherwise one kernel serves every d.
_MOST_UNROLLED_NODES = 400

_TEMPLATE = """\
from saddlesim.lanes.vocabulary import *


@lowered
def steps(block, shared, sizes, tape, budget):
    b = rows(block, {width}, False)
    s = rows(shared, {width}, True)
    z = rows(tape, {width}, False)
{lines}


@kernel
def advance(block, shared, sizes, tape, budget):
    return steps(block, shared, sizes, tape, budget)
"""

_DRAWING_TEMPLATE = """\
from saddlesim.lanes.vocabulary import *


@kernel
def advance(stream, shared, sizes, tape, pairs):
    normals(rows(tape, {width}, False), rows(stream, {width}, False), pairs)
    return pairs
"""


@dataclass
class _Call:
    """What a routine writes its call with; see `operations.routines.Call`."""

    addresses: Addresses
    width: int
    arrays: list[Rows | None]
    inputs: list[str]
    results: list[str]

    def size(self, value: int) -> str:
        return self.addresses.size(value)

    def strides(self, k: int) -> Sequence[str]:
        rows = self.arrays[k]
        assert rows is not None
        return [self.size(stride) for stride in rows.strides]

    def workspace(self, rows: int) -> str:
        return self.addresses.scratch((rows,)).pointer


class _Writer:
    def __init__(self, addresses: Addresses, width: int) -> None:
        self._addresses, self._width = addresses, width
        self._serials = count()
        self._variables: dict[Value, str] = {}  # single numbers, and the entries at hand in the open loop
        self._unplaced: dict[Value, Rows] = {}  # the rows that row loops are at, and values that are set aside
        self._depth = 0
        self.lines: list[str] = []

    def _write(self, line: str) -> None:
        self.lines.append("    " * self._depth + line)

    @contextmanager
    def _indented(self, header: str) -> Iterator[None]:
        self._write(header)
        self._depth += 1
        first = len(self.lines)
        yield
        if len(self.lines) == first:
            self._write("pass")
        self._depth -= 1

    @contextmanager
    def _nest(self, shape: Shape) -> Iterator[list[str]]:
        """Loops over the axes of a shape, which gives their counters."""
        with ExitStack() as stack:
            counters = []
            for length in shape:
                counters.append("0" if length == 1 else f"i{next(self._serials)}")
                if length != 1:
                    stack.enter_context(self._indented(f"for {counters[-1]} in range({self._addresses.size(length)}):"))
            yield counters

    def _variable(self, value: Value) -> str:
        if value not in self._variables:
            self._variables[value] = f"v{next(self._serials)}"
        return self._variables[value]

    def _temporary(self, source: str) -> str:
        name = f"v{next(self._serials)}"
        self._write(f"{name} = {source}")
        return name

    def _rows(self, value: Value) -> Rows:
        root, view = value.root, value.view
        if root in self._unplaced:
            rows = self._unplaced[root]
            return rows if view is None else Rows(f"({rows.pointer} + {view.first})", view.strides)
        if isinstance(root.node.operation, Constant):
            return self._addresses.table(root.node.operation)
        assert root.place is not None
        if view is None:
            return self._addresses.at(root.place, value.node.shape)
        return Rows(self._addresses.at(root.place, (), view.first).pointer, view.strides)

    def _is_in_memory(self, value: Value) -> bool:
        return value.root not in self._variables and value.node.uniform is None

    def _stored(self, value: Value, counters: list[str]) -> str:
        """An entry as memory holds it."""
        if not self._is_in_memory(value):
            return STORE[value.node.dtype].format(self._entry(value, counters))
        if value.view is not None and not value.node.shape:  # a pointer for each entry would be slower to compile
            return f"{self._rows(value.root).pointer}[{value.view.first}]"
        return self._addresses.entry(self._rows(value), counters)

    def _entry(self, value: Value, counters: list[str]) -> str:
        """The entry that some loops are at, or the value of a single number."""
        if value.root in self._variables:
            return self._variables[value.root]
        if value.node.uniform is not None:
            return self._addresses.number(value.node)
        return LOAD[value.node.dtype].format(self._stored(value, counters))

    def _copy(self, target: Rows, source: Value) -> None:
        if not source.node.size or (self._is_in_memory(source) and source.node.shape and self._rows(source) == target):
            return
        with self._nest(source.node.shape) as counters:
            self._write(f"{self._addresses.entry(target, counters)} = {self._stored(source, counters)}")

    def _contiguous(self, value: Value, or_strided: bool = False) -> Rows:
        """An array in consecutive rows, copied there if need be."""
        if isinstance(value.node.operation, Constant):
            return self._addresses.table(value.node.operation, contiguous=not or_strided)
        is_contiguous = value.view is None or value.view.strides == Strided.contiguous(value.node.shape).strides
        if self._is_in_memory(value) and (is_contiguous or or_strided):
            return self._rows(value)
        scratch = self._addresses.scratch(value.node.shape)
        self._copy(scratch, value)
        return scratch

    def _position(self, positions: Value, counters: list[str]) -> str | None:
        """A position that all lanes share, or None if each has its own."""
        if positions.node.known is None:
            return None
        strided = Strided.of(positions.node)
        if strided is None:
            table = self._rows(positions)
            return f"position({table.pointer}, {self._addresses.index(table.strides, counters)})"
        return f"{strided.first} + {self._addresses.index(strided.strides, counters)}"

    def _entry_wise(self, instruction: Instruction, counters: list[str], gathered: dict[Instruction, Rows]) -> None:
        node, (result,) = instruction.node, instruction.results
        operation = node.operation
        if isinstance(operation, Gather):
            array, positions = gathered[instruction].pointer, instruction.operands[1]
            shared = self._position(positions, counters)
            stored = f"{array}[{shared}]" if shared else f"take({array}, {self._entry(positions, counters)})"
            source = LOAD[node.dtype].format(stored)
        elif isinstance(operation, Map):
            source = operation.code(node).format(*(self._entry(value, counters) for value in instruction.operands))
        elif isinstance(operation, Fold):
            source = operation.code(node).format(*(self._entry(v, counters) for v in (result, *instruction.operands)))
        else:
            assert isinstance(operation, StepsTaken)
            source = "full(b, k)"
        self._write(f"{self._variable(result)} = {source}")

    def _keep(self, results: list[Value], counters: list[str]) -> None:
        for result in results:
            if result.place is not None:
                self._write(f"{self._addresses.entry(self._rows(result), counters)} = {self._stored(result, counters)}")

    def _level(self, loop: Loop, counters: list[str], gathered: dict[Instruction, Rows]) -> None:
        """Write the loop over one axis. Reductions that begin at this axis start before it, and are stored after."""
        axes_left = len(loop.shape) - len(counters)
        at_each_entry, at_this_level = [], []
        for instruction in loop.instructions:
            operation, (result,) = instruction.node.operation, instruction.results
            if not isinstance(operation, Fold) or isinstance(operation, CumulativeSum):
                at_each_entry.append(result)
            elif operation.axes == axes_left:
                at_this_level.append(result)
            if isinstance(operation, Fold) and operation.axes == axes_left:
                self._write(f"{self._variable(result)} = {self._addresses.number(operation.initial(result.node))}")
        if axes_left:
            with self._nest((loop.shape[len(counters)],)) as counter:
                self._level(loop, counters + counter, gathered)
            self._keep(at_this_level, counters)
        else:
            for instruction in loop.instructions:
                self._entry_wise(instruction, counters, gathered)
            # All stores come last, so that a result may take the place of an array that the loop reads.
            self._keep(at_each_entry, counters)

    def _loop(self, loop: Loop) -> None:
        gathered = {
            instruction: self._contiguous(instruction.operands[0])
            for instruction in loop.instructions
            if isinstance(instruction.node.operation, Gather)
        }
        self._level(loop, [], gathered)
        for instruction in loop.instructions:
            if instruction.node.shape:
                del self._variables[instruction.results[0]]

    def _scatter(self, operation: Scatter, instruction: Instruction) -> None:
        (array, positions, values), target = instruction.operands, self._rows(instruction.results[0])
        dtype = array.node.dtype
        self._copy(target, array)
        with self._nest(positions.node.shape) as counters:
            shared, own = self._position(positions, counters), None
            if shared is None:
                own = self._entry(positions, counters)
            new = self._stored(values, counters)
            if operation.adds:
                old = LOAD[dtype].format(f"take({target.pointer}, {own})" if own else f"{target.pointer}[{shared}]")
                new = STORE[dtype].format(f"{old} + {self._entry(values, counters)}")
            self._write(f"put({target.pointer}, {own}, {new})" if own else f"{target.pointer}[{shared}] = {new}")

    def _concatenate(self, instruction: Instruction) -> None:
        (joined,), offset = instruction.results, 0
        assert joined.place is not None
        for piece in instruction.operands:
            if piece.node.shape:
                self._copy(self._addresses.at(joined.place, piece.node.shape, offset), piece)
            else:
                self._write(f"{self._rows(joined).pointer}[{offset}] = {self._stored(piece, [])}")
            offset += piece.node.size

    def _call(self, routine: Routine, instruction: Instruction) -> None:
        operands = instruction.operands
        if routine.updates_first_input:
            self._copy(self._rows(instruction.results[0]), operands[0])
            operands = [instruction.results[0], *operands[1:]]
        arrays = [self._contiguous(value, routine.takes_strides) if value.node.shape else None for value in operands]
        inputs = [
            rows.pointer if rows else self._entry(value, []) for rows, value in zip(arrays, operands, strict=True)
        ]
        results = [self._rows(v).pointer if v.node.shape else self._variable(v) for v in instruction.results]
        self._write(routine.code(instruction.node, _Call(self._addresses, self._width, arrays, inputs, results)))

    def _start_as(self, values: list[Value], sources: list[Value]) -> None:
        for value, source in zip(values, sources, strict=True):
            if value.node.shape:
                self._copy(self._rows(value), source)
            else:
                self._write(f"{self._variable(value)} = {self._entry(source, [])}")

    def _while_loop(self, loop: WhileLoop) -> None:
        self._start_as(loop.carried, loop.first_values)
        with self._indented(f"while any_lane({self._variable(loop.carried[0])}):"):
            self._block(loop.body)
        for carried, result in zip(loop.carried, loop.results, strict=True):
            if not carried.node.shape:
                self._variables[result] = self._variable(carried)

    def _branch(self, branch: Branch) -> None:
        self._start_as(branch.results, branch.defaults)
        with self._indented(f"if any_lane({self._entry(branch.condition, [])}):"):
            self._block(branch.body)

    def _row_loop(self, loop: RowLoop) -> None:
        arrays = [self._contiguous(loop.matrix), *map(self._rows, loop.results)]
        rows = [loop.row, *(target for target, _ in loop.body.stores)]
        with self._nest(loop.matrix.node.shape[:1]) as counter:
            for array, row in zip(arrays, rows, strict=True):
                pointer = self._temporary(f"{array.pointer} + {self._addresses.index(array.strides, counter)}")
                self._unplaced[row] = Rows(pointer, array.strides[1:])
            self._block(loop.body)

    def _stores(self, stores: list[tuple[Value, Value]]) -> None:
        """As if all at once: a source that lies in some target is set aside before any target is written."""
        changes = [(target, source) for target, source in stores if not source.place or source.place != target.place]
        written = {target.place.buffer for target, _ in changes if target.place}
        targets = {target for target, _ in changes}
        for k, (target, source) in enumerate(changes):
            if source in targets or (source.root.place and source.root.place.buffer in written):
                aside = Value(source.node)
                if source.node.shape:
                    self._unplaced[aside] = self._addresses.scratch(source.node.shape)
                    self._copy(self._unplaced[aside], source)
                else:
                    self._variables[aside] = self._temporary(self._entry(source, []))
                changes[k] = target, aside
        for target, source in changes:
            if target in self._variables:
                self._write(f"{self._variables[target]} = {self._entry(source, [])}")
            else:
                self._copy(self._rows(target), source)

    def _statement(self, statement: Statement) -> None:
        match statement:
            case Loop():
                self._loop(statement)
            case Branch():
                self._branch(statement)
            case WhileLoop():
                self._while_loop(statement)
            case RowLoop():
                self._row_loop(statement)
            case Whole(instruction=instruction):
                operation = instruction.node.operation
                if isinstance(operation, Scatter):
                    self._scatter(operation, instruction)
                elif isinstance(operation, Concatenate):
                    self._concatenate(instruction)
                else:
                    assert isinstance(operation, Routine)
                    self._call(operation, instruction)

    def _block(self, block: Block) -> None:
        for statement in block.statements:
            with self._addresses.workspaces.statement():
                self._statement(statement)
        with self._addresses.workspaces.statement():
            self._stores(block.stores)

    def kernel(self, schedule: Schedule, taped: TapedDraw | None) -> None:
        self._block(schedule.hoisted)
        self._block(schedule.at_entry)
        self._write("k = -1")
        with self._indented("while True:"):
            self._write("k = k + 1")
            self._block(schedule.before_exit)
            with self._indented(f"if any_lane({self._entry(schedule.event, [])}) | (k == budget):"):
                self._block(schedule.at_exit)
                self._write("return k")
            self._block(schedule.after_exit)
            if taped is not None:
                self._write(f"z = z + {self._addresses.size(taped.normals)}")


class Source(NamedTuple):
    """A kernel's text, the sizes and the shared numbers to call it with, and the rows of the block that it needs.

    `taped` names the draws that it reads from a tape, if any.
    """

    text: str
    sizes: np.ndarray
    shared: np.ndarray
    rows: int
    taped: TapedDraw | None


def drawing(width: int) -> str:
    """The text of a kernel that fills a tape with so many pairs of normals."""
    return _DRAWING_TEMPLATE.format(width=width)


def write(program: Program, width: int, may_unroll: bool = False, may_tape: bool = False) -> Source:
    """The source of a kernel that repeats a program for `width` runs at once."""
    program = program.with_outputs(with_cheaper_arithmetic(program.outputs))
    program = program.with_outputs(with_row_gathers(with_fused_outer_products(program.outputs)))
    taped = taped_draw(program) if may_tape and width > 1 else None
    if taped is not None:
        program = with_tape(program, taped)
    if width > 1:  # a lone run's update is vectorised across its coordinates, which a sum in its loop would prevent
        program = pipelined(program)
    program = program.with_outputs(with_wide_maps(program.outputs, width))
    allocator, scheduled = program.allocator.copy(), schedule(program)
    place(scheduled, allocator)
    addresses = Addresses(allocator, may_unroll and len(in_order(program.outputs)) <= _MOST_UNROLLED_NODES)
    writer = _Writer(addresses, width)
    writer.kernel(scheduled, taped)
    lines = "\n".join("    " + line for line in (*addresses.preamble, *writer.lines))
    text = _TEMPLATE.format(width=width, lines=lines)
    shared = np.concatenate([[], *allocator.shared])
    return Source(text, np.array(addresses.sizes, np.int64), shared, allocator.rows, taped)
