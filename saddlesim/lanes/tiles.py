"""Large matrix products, a tile of the result at a time, so that each number that is loaded serves several sums.

A register holds one entry for several runs or, for a lone run, several neighbouring columns. Either way each
entry is summed in the order of `linalg.matmul`, so the bits are the same.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import intrinsic

from saddlesim.lanes.datatypes import Definition, Rows, Values
from saddlesim.lanes.instructions import emit_fma
from saddlesim.lanes.registers import INDEX, Registers

_PANEL_ROWS = 128  # so that a panel stays in the first cache


class _Tile(NamedTuple):
    rows: int
    registers: int  # in each row
    lanes: int  # in a register


class _Matrix(NamedTuple):
    first: ir.Value
    row_stride: ir.Value
    column_stride: ir.Value
    kind: Rows


class _Product:
    """Emits the product of two matrices."""

    def __init__(self, builder: ir.IRBuilder, tile: _Tile, out: _Matrix, a: _Matrix, b: _Matrix) -> None:
        self._builder, self._tile, self._out, self._a, self._b = builder, tile, out, a, b
        self._registers = Registers(builder, tile.lanes)
        self._is_lone = out.kind.width == 1
        self._panel = self._registers.on_the_stack(_PANEL_ROWS * tile.registers)
        self._sums = [[self._registers.on_the_stack(1) for _ in range(tile.registers)] for _ in range(tile.rows)]

    @contextmanager
    def _range(self, end: ir.Value, step: int = 1) -> Iterator[ir.Value]:
        with cgutils.for_range_slice(self._builder, INDEX(0), end, INDEX(step)) as (index, _):
            yield index

    def _least(self, a: ir.Value, b: ir.Value) -> ir.Value:
        return self._builder.select(self._builder.icmp_signed("<", a, b), a, b)

    def _indices(self, first: ir.Value, count: int, step: int, end: ir.Value) -> list[ir.Value]:
        """A tile that would reach past the edge moves its last parts back, and so computes some entries twice."""
        last = self._builder.sub(end, INDEX(step))
        return [self._least(self._builder.add(first, INDEX(k * step)), last) for k in range(count)]

    def _address(self, matrix: _Matrix, i: ir.Value, j: ir.Value, lane: ir.Value) -> ir.Value:
        builder = self._builder
        offset = builder.add(builder.mul(i, matrix.row_stride), builder.mul(j, matrix.column_stride))
        if not matrix.kind.shared:
            offset = builder.add(builder.mul(offset, INDEX(matrix.kind.width)), lane)
        return self._registers.after(matrix.first, offset)

    def _entry(self, matrix: _Matrix, i: ir.Value, j: ir.Value, lane: ir.Value) -> ir.Value:
        address = self._address(matrix, i, j, lane)
        is_one_number = self._is_lone or matrix.kind.shared
        return self._registers.repeated(address) if is_one_number else self._registers.load(address)

    def _in_panel(self, k: ir.Value, register: int) -> ir.Value:
        row = self._builder.mul(k, INDEX(self._tile.registers * self._tile.lanes))
        return self._registers.after(self._panel, self._builder.add(row, INDEX(register * self._tile.lanes)))

    def _fill_panel(self, first: ir.Value, depth: ir.Value, columns: list[ir.Value], lane: ir.Value) -> None:
        """Copy these columns of b side by side, since every tile below reads them, and wide strides upset a cache."""
        with self._range(depth) as k:
            row = self._builder.add(first, k)
            for register, j in enumerate(columns):
                if self._is_lone:
                    value = self._registers.strided(self._address(self._b, row, j, lane), self._b.column_stride)
                else:
                    value = self._entry(self._b, row, j, lane)
                self._registers.store(value, self._in_panel(k, register))

    def _add_to_tile(
        self, first: ir.Value, depth: ir.Value, rows: list[ir.Value], columns: list[ir.Value], lane: ir.Value
    ) -> None:
        builder, registers = self._builder, self._registers
        homes = [
            (total, self._address(self._out, i, j, lane))
            for i, sums in zip(rows, self._sums, strict=True)
            for j, total in zip(columns, sums, strict=True)
        ]
        for total, _ in homes:
            registers.store(registers.zero, total)
        with builder.if_then(builder.icmp_signed(">", first, INDEX(0))):
            for total, home in homes:
                registers.store(registers.load(home), total)
        with self._range(depth) as k:
            rights = [registers.load(self._in_panel(k, register)) for register in range(len(columns))]
            for i, sums in zip(rows, self._sums, strict=True):
                left = self._entry(self._a, i, builder.add(first, k), lane)
                for right, total in zip(rights, sums, strict=True):
                    registers.store(emit_fma(builder, left, right, registers.load(total)), total)
        for total, home in homes:
            registers.store(registers.load(total), home)

    def emit(self, rows: ir.Value, inner: ir.Value, columns: ir.Value) -> None:
        tile = self._tile
        step = tile.lanes if self._is_lone else 1  # the columns in a register
        with (
            self._range(columns, tile.registers * step) as j,
            self._range(INDEX(self._out.kind.width), tile.lanes) as lane,
            self._range(inner, _PANEL_ROWS) as first,
        ):
            depth = self._least(self._builder.sub(inner, first), INDEX(_PANEL_ROWS))
            these_columns = self._indices(j, tile.registers, step, columns)
            self._fill_panel(first, depth, these_columns, lane)
            with self._range(rows, tile.rows) as i:
                self._add_to_tile(first, depth, self._indices(i, tile.rows, 1, rows), these_columns, lane)


def _define(function: ir.Function, tile: _Tile, kinds: list[Rows]) -> None:
    function.linkage = "internal"
    function.attributes.add("noinline")
    builder = ir.IRBuilder(function.append_basic_block())
    out, a, a_matrix, a_row, a_column, b, b_matrix, b_row, b_column, count, rows, inner, columns = function.args
    stacks = [
        (out, builder.mul(rows, columns), columns, INDEX(1)),
        (a, a_matrix, a_row, a_column),
        (b, b_matrix, b_row, b_column),
    ]
    with cgutils.for_range(builder, count) as loop:
        matrices = []
        for kind, (pointer, stride, *strides) in zip(kinds, stacks, strict=True):
            offset = builder.mul(builder.mul(loop.index, stride), INDEX(1 if kind.shared else kind.width))
            matrices.append(_Matrix(Registers(builder, 1).after(pointer, offset), strides[0], strides[1], kind))
        _Product(builder, tile, *matrices).emit(rows, inner, columns)
    builder.ret_void()


@intrinsic(prefer_literal=True)
def tiled_matmul(_: object, shape: types.BaseTuple, operands: types.BaseTuple) -> Definition:
    """From the three numbers of a tile, and the arguments of `linalg.matmul`."""
    tile = _Tile(*(literal.literal_value for literal in shape))
    kinds = [kind for kind in operands if isinstance(kind, Rows)]

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        values = cgutils.unpack_tuple(builder, args[1])
        name = "_".join(map(str, ["tiled_matmul", *tile, *kinds]))
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        if function.is_declaration:
            _define(function, tile, kinds)
        builder.call(function, values)
        return context.get_dummy_value()

    return types.none(shape, operands), lower
