"""Reading and writing at positions that differ between lanes, and the order that sorts."""

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import intrinsic

from saddlesim.lanes.annotations import Bits, Pointer, Reals
from saddlesim.lanes.datatypes import Definition, Lanes, Rows, Values, routine
from saddlesim.lanes.instructions import as_bits, as_real, full_integer, where
from saddlesim.lanes.registers import INDEX, Registers

_FLOAT, _LANE = ir.DoubleType(), ir.IntType(32)
_SQUARE = 4  # the side of the squares in which rows of data are turned into lanes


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


def _turn_into_lanes(builder: ir.IRBuilder, rows: Values, target: ir.Value, length: ir.Value, width: int) -> None:
    """Copy each row into one of some neighbouring lanes. The last square moves back so as to end with the rows."""
    registers, side = Registers(builder, len(rows)), INDEX(len(rows))
    last = builder.sub(length, side)
    with cgutils.for_range_slice(builder, INDEX(0), length, side) as (column, _):
        first = builder.select(builder.icmp_signed("<", column, last), column, last)
        square = registers.transposed([registers.load(registers.after(row, first)) for row in rows])
        for k, entry in enumerate(square):
            registers.store(entry, registers.after(target, builder.mul(builder.add(first, INDEX(k)), INDEX(width))))


@intrinsic
def take_rows(_: object, out: Rows, data: Rows, starts: Rows, count: types.Type, length: types.Type) -> Definition:
    """`count` rows of shared data, each of `length` entries, which is at least 4, from each lane's own start."""

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        target, source, positions, rows, entries = args
        width, side, floats = out.width, min(out.width, _SQUARE), Registers(builder, 1)

        def row_at(position: ir.Value) -> ir.Value:
            start = builder.load(floats.after(positions, position), typ=_FLOAT)
            return floats.after(source, builder.bitcast(start, INDEX))

        with (
            cgutils.for_range(builder, rows) as loop,
            cgutils.for_range_slice(builder, INDEX(0), INDEX(width), INDEX(side)) as (lane, _),
        ):
            row = builder.mul(loop.index, INDEX(width))
            found = [row_at(builder.add(builder.add(row, lane), INDEX(k))) for k in range(side)]
            home = floats.after(target, builder.add(builder.mul(row, entries), lane))
            if width == 1:
                cgutils.raw_memcpy(builder, home, found[0], entries, 8)
            else:
                _turn_into_lanes(builder, found, home, entries, width)
        return context.get_dummy_value()

    return types.none(out, data, starts, types.intp, types.intp), lower


@intrinsic(prefer_literal=True)
def stretch_of(_: object, array: Rows, k: types.Type, floats: types.Type, lanes: types.IntegerLiteral) -> Definition:
    """Stretch k of an array of so many floats, as one row of `lanes`. The last moves back, to end with the array."""

    def lower(context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Values) -> ir.Value:
        first, last = builder.mul(args[1], args[3]), builder.sub(args[2], args[3])
        return Registers(builder, 1).after(args[0], builder.select(builder.icmp_signed("<", first, last), first, last))

    return Rows(lanes.literal_value, shared=False)(array, types.intp, types.intp, lanes), lower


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
