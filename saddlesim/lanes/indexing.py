"""Reading and writing at positions that differ between lanes, and the order that sorts."""

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import intrinsic

from saddlesim.lanes.annotations import Bits, Pointer, Reals
from saddlesim.lanes.datatypes import Definition, Lanes, Rows, Values, routine
from saddlesim.lanes.instructions import as_bits, as_real, full_integer, where

_FLOAT, _LANE = ir.DoubleType(), ir.IntType(32)


def _lane(builder: ir.IRBuilder, value: ir.Value, lane: int) -> ir.Value:
    return builder.extract_element(value, _LANE(lane)) if isinstance(value.type, ir.VectorType) else value


def _address(builder: ir.IRBuilder, rows: Rows, pointer: ir.Value, positions: ir.Value, lane: int) -> ir.Value:
    offset = _lane(builder, positions, lane)
    if not rows.shared:
        offset = builder.add(builder.mul(offset, offset.type(rows.width)), offset.type(lane))
    return builder.gep(pointer, [offset], source_etype=_FLOAT)


@intrinsic
def _take(_: object, rows: Rows, positions: Lanes) -> Definition:
    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        values = [
            builder.load(_address(builder, rows, args[0], args[1], lane), typ=_FLOAT) for lane in range(rows.width)
        ]
        if rows.width == 1:
            return values[0]
        vector = rows.row.llvm(ir.Undefined)
        for lane, value in enumerate(values):
            vector = builder.insert_element(vector, value, _LANE(lane))
        return vector

    return rows.row(rows, positions), lower


@intrinsic
def _put(_: object, rows: Rows, positions: Lanes, values: Lanes) -> Definition:
    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        for lane in range(rows.width):
            builder.store(_lane(builder, args[2], lane), _address(builder, rows, args[0], args[1], lane))
        return context.get_dummy_value()

    return types.none(rows, positions, values), lower


@intrinsic
def position(_: object, table: Rows, k: types.Integer) -> Definition:
    """Entry k of a shared table of integers, as a plain number."""

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        entry = builder.load(builder.gep(args[0], [args[1]], source_etype=_FLOAT), typ=_FLOAT)
        return builder.bitcast(entry, ir.IntType(64))

    return types.int64(table, types.int64), lower


# These two are long, so they are compiled once and called.


@routine
def take(array: Pointer, positions: Bits) -> Reals:
    return _take(array, positions)


@routine
def put(array: Pointer, positions: Bits, values: Reals) -> None:
    _put(array, positions, values)


@routine
def _order_pair(order: Pointer, keys: Pointer, i: int, j: int) -> None:
    a, b, first, second = keys[i], keys[j], order[i], order[j]
    is_later = as_bits(first) > as_bits(second)
    swaps = where(a != a, (b == b) | is_later, (a > b) | ((a == b) & is_later))
    keys[i], keys[j] = where(swaps, b, a), where(swaps, a, b)
    order[i], order[j] = where(swaps, second, first), where(swaps, first, second)


@routine
def argsort(out: Pointer, keys: Pointer, matrix: Pointer, rows: int, length: int) -> None:
    """For each row, the stable order, with NaN last. `keys` is scratch.

    It is a bitonic network, whose comparisons are the same in every lane. All of them put the lesser entry
    first, so those that reach past the end can be left out.
    """
    for row in range(rows):
        order = out + row * length
        for i in range(length):
            keys[i], order[i] = matrix[row * length + i], as_real(full_integer(out, i))
        block = 2
        while block < 2 * length:
            flip = block - 1
            reach = block // 2
            while reach > 0:
                for i in range(length):
                    if i < (i ^ flip) < length:
                        _order_pair(order, keys, i, i ^ flip)
                reach //= 2
                flip = reach
            block *= 2
